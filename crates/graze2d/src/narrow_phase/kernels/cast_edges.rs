//! A circle cast or raycast against the edges of any shape.
//!
//! Vector code in `f32` tests the start, and then lists the edges in the order that the path may
//! reach them. Those get the `f64` test of the general routine, until none could be earlier. If the
//! shape turns, `cast_turning.rs` takes over after the start.

use super::cast_primitives::CircleCast;
use super::circle_part::{Nearest, nearest_in_blocks, nearest_in_tree};
use super::edge_entry::{Entry, Ray};
use super::verdict::Verdict;
use super::wide_walk::{Along, Path};
use crate::math::simd::vectorized;
use crate::math::tolerance::{KERNEL_MARGIN, KERNEL_SIZES, MIN_DIVISOR, SHARP_SLOPS, SLOP};
use crate::math::{Affine, DVec2, Ordered, Vec2};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::segment::{PointHit, Segment, cast_circle};
use crate::narrow_phase::placed::{DMotion, Placed};
use crate::narrow_phase::results::TimeOfImpact;
use crate::shape::{BoundingCapsule, CompiledPart, CompiledShape, EdgeBlock, EdgeSet};
use fearless_simd::prelude::*;

/// The answer of a cast, so far.
pub(super) type Found = Verdict<TimeOfImpact>;

/// Sweeps a centred circle, which is `mover`, against a `target` that has parts. Undecided if the
/// target is stretched, the sizes are out of range, or the shapes start within rounding of a touch.
#[inline(always)]
pub fn cast(circle: CircleCast, mover: &Placed<'_>, target: &Placed<'_>, motion: DMotion) -> Found {
    let Placed { compiled, ref frame, scale, .. } = *target;
    if frame.x.x.abs() != frame.y.y.abs() {
        return Verdict::Undecided;
    }
    let mut found = Verdict::Miss;
    Solid { compiled, frame, scale }.cast(circle, motion, 1.0, Some([mover, target]), &mut found);
    if let Verdict::Hit(toi @ TimeOfImpact { at_corner: true, .. }) = &mut found {
        let apart = mover.origin() - target.origin();
        let mover = Placed { travel: circle.by.length(), ..mover.at(DVec2::ZERO) };
        let obstacle = Placed { travel: motion.by.length(), ..target.at(-apart) };
        corner_normal::resolve(toi, &mover, circle.by - motion.by, &obstacle);
    }
    found
}

/// A shape that has parts, in a frame that does not stretch it.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub compiled: &'a CompiledShape,
    pub frame: &'a Affine,
    pub scale: f64,
}

impl Solid<'_> {
    /// As [`cast`], but a hit at a corner is left with the normal of one of its edges. Every part
    /// counts, unless the circle and the shape are given with their `filters`. `found` must be a
    /// miss, and may stay one if the hit is later than `until`.
    #[inline(always)]
    pub fn cast(
        self,
        circle: CircleCast,
        motion: DMotion,
        until: f64,
        filters: Option<[&Placed<'_>; 2]>,
        found: &mut Verdict<TimeOfImpact>,
    ) {
        let (apart, moves) = (circle.at - self.frame.origin, circle.by.abs() + motion.by.abs());
        let (size, inverse_scale) =
            ((circle.radius + self.reach()) + (moves.x + moves.y), 1.0 / self.scale);
        let local_size = (size * inverse_scale) as f32;
        if apart.largest() > 2.0 * size {
            return;
        } else if !KERNEL_SIZES.contains(&local_size) {
            return *found = Verdict::Undecided;
        }
        let chord = if motion.turn == 0.0 { circle.by - motion.by } else { DVec2::ZERO };
        let cast = Cast {
            circle,
            target: self,
            filters,
            apart,
            chord,
            until: until as f32,
            size,
            from: self.local(apart),
            local_chord: self.local(chord),
            local_radius: (circle.radius * inverse_scale) as f32,
            margin: KERNEL_MARGIN * local_size,
        };
        if motion.turn == 0.0 && cast.passes_beside() {
            return;
        }
        match cast.parts() {
            Ok(part) => cast.at_part(part, found),
            Err(root) => cast.at_parts(root, found),
        }
        if motion.turn != 0.0 && matches!(found, Verdict::Miss) {
            *found = cast.turning(motion);
        }
    }

    #[inline(always)]
    pub(super) fn reach(&self) -> f64 {
        f64::from(self.compiled.reach) * self.scale
    }

    /// A vector of the world, in the shape's own frame.
    #[inline(always)]
    pub(super) fn local(&self, vector: DVec2) -> Vec2 {
        let (Affine { x, y, .. }, inverse) = (self.frame, 1.0 / self.scale);
        let DVec2 { x, y } = DVec2::new(x.dot(vector), y.dot(vector)) * (inverse * inverse);
        Vec2::new(x as f32, y as f32)
    }

    /// An edge in the world's axes, relative to the shape's position.
    #[inline(always)]
    pub(super) fn edge(&self, Entry { block, lane, .. }: Entry<'_>) -> Segment {
        let place = |end: Vec2| self.frame.vector(end.to_f64());
        Segment { a: place(block.start(lane)), b: place(block.end(lane)) }
    }
}

/// A circle and its target. Lengths in `f64` are the world's, and those in `f32` the target's own.
pub(super) struct Cast<'a> {
    pub circle: CircleCast,
    pub target: Solid<'a>,
    filters: Option<[&'a Placed<'a>; 2]>,
    /// The circle's centre minus the target's position.
    pub apart: DVec2,
    /// The circle's move minus the target's, or zero if the target turns.
    chord: DVec2,
    /// The time after which no hit matters.
    until: f32,
    /// At least the pair's size, and under twice that.
    pub size: f64,
    /// `apart`, `chord` and the circle's radius in the target's frame.
    from: Vec2,
    local_chord: Vec2,
    pub local_radius: f32,
    /// Well above the rounding in the target's frame.
    pub margin: f32,
}

impl Cast<'_> {
    /// The one part that can be met, or else the root of the tree over the parts.
    #[inline(always)]
    pub fn parts(&self) -> Result<usize, u32> {
        let only = self.filters.and_then(|[_, target]| target.part_filter.only);
        match (only, self.target.compiled.wide_root) {
            (None, Some(root)) => Err(root),
            (only, _) => Ok(only.unwrap_or(0) as usize),
        }
    }

    #[inline(always)]
    pub fn can_meet(&self, part: usize) -> bool {
        self.filters.is_none_or(|[circle, target]| circle.can_meet(0, target, part))
    }

    #[inline(always)]
    fn path(&self) -> Path {
        Path::new(self.from, self.local_chord, self.margin)
    }

    /// The length of the path within which a hit could beat or tie with the one that is found.
    #[inline(always)]
    fn limit(&self, path: &Path, found: &Found) -> f32 {
        let time = if let Verdict::Hit(toi) = found { toi.t as f32 } else { self.until };
        time * path.length + self.margin
    }

    /// Whether a straight path stays to one side of the shape's bounding capsule, and clear of it.
    #[inline(always)]
    fn passes_beside(&self) -> bool {
        self.target.compiled.bounding_capsule.is_some_and(|BoundingCapsule { ends, radius }| {
            let (along, reach) =
                (ends[1] - ends[0], radius + self.local_radius + 4.0 * self.margin);
            // Each height above the capsule's axis is multiplied by the axis' length.
            let height = |vector: Vec2| along.x * vector.y - along.y * vector.x;
            let rise = 0.5 * self.until * height(self.local_chord);
            let least = (height(self.from - ends[0]) + rise).abs() - rise.abs();
            least * least.abs() > reach * reach * along.dot(along).at_least(MIN_DIVISOR)
        })
    }

    #[inline(never)]
    fn at_parts(&self, root: u32, found: &mut Found) {
        let (path, reach) = (self.path(), self.local_radius + 2.0 * self.margin);
        vectorized!(simd => {
            let mut parts = Along::new(&self.target.compiled.wide_nodes, root, &path, reach);
            while !matches!(found, Verdict::Undecided)
                && let Some(part) = parts.next(simd, self.limit(&path, found))
            {
                self.at_part(part, found);
            }
        });
    }

    #[inline(always)]
    fn at_part(&self, index: usize, found: &mut Found) {
        if !self.can_meet(index) {
            return;
        }
        let shape = self.target.compiled;
        let part = &shape.parts[index];
        match shape.edge_set(part) {
            EdgeSet::Few(blocks) => {
                vectorized!(simd => self.at_blocks(simd, part, index, blocks, found))
            }
            EdgeSet::Tree(root) => self.at_tree(part, index, root, found),
        }
    }

    #[inline(always)]
    fn at_blocks<S: Simd>(
        &self,
        simd: S,
        part: &CompiledPart,
        index: usize,
        blocks: &[EdgeBlock],
        found: &mut Found,
    ) {
        let (reach, margin) = (self.local_radius + part.radius, 2.0 * self.margin);
        let start = nearest_in_blocks(simd, blocks, part.filled, self.from, reach, margin);
        if self.goes_on(start, index, reach, found) {
            let path = &self.path();
            let ray = Ray { path, reach: reach + self.margin, start_reach: None };
            ray.each_entry(simd, blocks, self.limit(path, found), |entry| {
                self.at_edge(part, index, entry, found);
                self.limit(path, found)
            });
        }
    }

    #[inline(always)]
    fn at_tree(&self, part: &CompiledPart, index: usize, root: u32, found: &mut Found) {
        let (shape, center, margin) = (self.target.compiled, self.from, 2.0 * self.margin);
        let (reach, field) = (self.local_radius + part.radius, shape.distance_fields.get(index));
        let goes_on = match field.and_then(|field| field.settle(center, reach + margin)) {
            Some(is_inside) => {
                let verdict = Verdict::new(true, is_inside);
                self.goes_on(Nearest { verdict, offset: Vec2::ZERO }, index, reach, found)
            }
            None => vectorized!(simd => {
                let start = nearest_in_tree(simd, shape, root, part.filled, center, reach, margin);
                self.goes_on(start, index, reach, found)
            }),
        };
        if goes_on {
            vectorized!(simd => {
                let path = &self.path();
                let ray = Ray { path, reach: reach + self.margin, start_reach: None };
                ray.each_entry_of(simd, shape, part, self.limit(path, found), |entry| {
                    self.at_edge(part, index, entry, found);
                    self.limit(path, found)
                });
            });
        }
    }

    /// Takes in the test of a part at the start, and returns whether the path is to be tested too.
    #[inline(always)]
    fn goes_on(&self, start: Nearest, index: usize, reach: f32, found: &mut Found) -> bool {
        match start.verdict {
            Verdict::Miss => return self.chord != DVec2::ZERO,
            Verdict::Undecided => *found = Verdict::Undecided,
            Verdict::Hit(()) => {
                let back = start.offset * (self.local_radius / reach.at_least(self.margin));
                let point = self.circle.at - self.target.frame.vector(back.to_f64());
                keep(TimeOfImpact::at_start(point, [0, index]), found);
            }
        }
        false
    }

    /// Casts at an edge and the vertex that starts it.
    #[inline(never)]
    fn at_edge(&self, part: &CompiledPart, index: usize, entry: Entry<'_>, found: &mut Found) {
        let &Self { circle: CircleCast { at, by, radius }, target, apart, chord, .. } = self;
        let (edge, slop) = (target.edge(entry).map(|end| end - apart), SLOP * self.size);
        let reach = radius + f64::from(part.radius) * target.scale;
        let solid = if part.filled { 1f64.copysign(target.frame.determinant()) } else { 0.0 };
        let is_sharp = reach <= SHARP_SLOPS * slop;
        let mut report = |PointHit { t, away, from_end }: PointHit| {
            let normal = if is_sharp && from_end.is_none() { -chord } else { away }.unit();
            let point = at + by * t - normal * radius;
            let at_corner =
                is_sharp && from_end.is_none_or(|from_end| from_end <= SHARP_SLOPS * slop);
            keep(TimeOfImpact { t, point, normal, parts: [0, index], at_corner }, found);
        };
        let face = edge.cast_face(DVec2::ZERO, chord, reach, solid, slop, 1.0);
        face.into_iter().for_each(&mut report);
        // A round mover that is stopped by a face cannot have met its ends earlier.
        if is_sharp || face.is_none() {
            cast_circle(-edge.a, chord, reach.at_least(slop), 1.0).into_iter().for_each(report);
        }
    }
}

#[inline(always)]
fn keep(toi: TimeOfImpact, found: &mut Found) {
    // The hit is written in its place at once, since a copy would wait for its fields' stores.
    match found {
        Verdict::Hit(best) => {
            core::hint::cold_path();
            *best = toi.or_earlier(Some(*best));
        }
        _ => *found = Verdict::Hit(toi),
    }
}
