//! A circle cast or raycast against any shape, which may turn.
//!
//! Vector code in `f32` tests the start, and then lists the edges in the order that the path may
//! reach them. On a straight path those get the `f64` test of the general routine, until none could
//! be earlier. With a turn the path is a curve in the target's frame, and is cast chord by chord.

use super::circle_part::{Nearest, nearest_in_blocks, nearest_in_tree};
use super::edge_entry::{Entry, Ray};
use super::verdict::Verdict;
use super::wide_walk::{Along, Path};
use crate::math::simd::vectorized;
use crate::math::tolerance::{KERNEL_MARGIN, KERNEL_SIZES, SHARP_SLOPS, SLOP};
use crate::math::{Affine, DVec2, Ordered, Vec2};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::segment::{PointHit, Segment, cast_circle};
use crate::narrow_phase::general::turning_sweep::cast_in_turning_frame;
use crate::narrow_phase::placed::{DMotion, Placed};
use crate::narrow_phase::results::TimeOfImpact;
use crate::shape::{CompiledPart, EdgeSet};
use fearless_simd::prelude::*;

/// The answer of a cast, so far.
type Found = Verdict<TimeOfImpact>;

/// Sweeps a centred `circle` against a `target` that has parts. Undecided if the target is
/// stretched, the sizes are out of range, or the shapes start within rounding of a touch.
#[inline(always)]
pub fn cast(
    circle: &Placed<'_>,
    radius: f64,
    by: DVec2,
    target: &Placed<'_>,
    motion: DMotion,
) -> Found {
    let (apart, relative) = (circle.origin() - target.origin(), by - motion.by);
    let moves = by.abs() + motion.by.abs();
    let size = (radius + target.reach()) + (moves.x + moves.y);
    let (inverse_scale, Affine { x, y, .. }) = (1.0 / target.scale, &target.frame);
    let local_size = (size * inverse_scale) as f32;
    if apart.largest() > 2.0 * size {
        return Verdict::Miss;
    } else if x.x.abs() != y.y.abs() || !KERNEL_SIZES.contains(&local_size) {
        return Verdict::Undecided;
    }
    let (local_radius, margin) = ((radius * inverse_scale) as f32, KERNEL_MARGIN * local_size);
    let is_straight = motion.turn == 0.0;
    let chord = if is_straight { relative } else { DVec2::ZERO };
    let [from, local_chord] = to_local(target, [apart, chord]);
    let cast = Cast {
        circle,
        target,
        radius,
        by,
        apart,
        chord,
        size,
        from,
        local_chord,
        local_radius,
        margin,
    };

    let mut found = Verdict::Miss;
    match cast.parts() {
        Ok(part) => cast.at_part(part, &mut found),
        Err(root) => cast.at_parts(root, &mut found),
    }
    match &mut found {
        Verdict::Miss if !is_straight => found = cast.turning(motion),
        Verdict::Hit(toi) if toi.at_corner => cast.resolve_corner(toi, motion.by),
        _ => {}
    }
    found
}

/// Vectors of the world, in the target's own frame.
#[inline(always)]
fn to_local(target: &Placed<'_>, [a, b]: [DVec2; 2]) -> [Vec2; 2] {
    let (Affine { x, y, .. }, inverse) = (&target.frame, 1.0 / target.scale);
    let local = |vector| DVec2::new(x.dot(vector), y.dot(vector)) * (inverse * inverse);
    [local(a), local(b)].map(|DVec2 { x, y }| Vec2::new(x as f32, y as f32))
}

/// A circle and its target. Lengths in `f64` are the world's, and those in `f32` the target's own.
struct Cast<'a> {
    circle: &'a Placed<'a>,
    target: &'a Placed<'a>,
    radius: f64,
    by: DVec2,
    /// The circle's centre minus the target's position.
    apart: DVec2,
    /// The circle's move minus the target's, or zero if the target turns.
    chord: DVec2,
    /// At least the pair's size, and under twice that.
    size: f64,
    /// `apart`, `chord` and `radius` in the target's frame.
    from: Vec2,
    local_chord: Vec2,
    local_radius: f32,
    /// Well above the rounding in the target's frame.
    margin: f32,
}

impl Cast<'_> {
    /// The one part that can be met, or else the root of the tree over the parts.
    #[inline(always)]
    fn parts(&self) -> Result<usize, u32> {
        match (self.target.part_filter.only, self.target.compiled.wide_root) {
            (None, Some(root)) => Err(root),
            (only, _) => Ok(only.unwrap_or(0) as usize),
        }
    }

    #[inline(always)]
    fn path(&self) -> Path {
        Path::new(self.from, self.local_chord, self.margin)
    }

    /// The length of the path within which a hit could beat or tie with the one that is found.
    #[inline(always)]
    fn limit(&self, path: &Path, found: &Found) -> f32 {
        let Verdict::Hit(toi) = found else { return path.length };
        toi.t as f32 * path.length + self.margin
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
        if !self.circle.can_meet(0, self.target, index) {
            return;
        }
        let shape = self.target.compiled;
        let part = &shape.parts[index];
        match shape.edge_set(part) {
            EdgeSet::Few(blocks) => vectorized!(simd => {
                            let (center, reach) = (self.from, self.local_radius + part.radius);
                            let path = self.path();
                            let start = nearest_in_blocks(simd, blocks, part.filled, center, reach, 2.0 * self.margin);
                            if self.goes_on(start, index, reach, found) {
                                let ray = Ray { path: &path, reach: reach + self.margin, start_reach: None };
                                let limit = self.limit(&path, found);
                                ray.each_entry(simd, blocks, limit, |entry| {
                                    self.at_edge(part, index, entry, found);
            self.limit(&path, found)
                                });
                            }
                        }),
            EdgeSet::Tree(root) => self.at_tree(part, index, root, found),
        }
    }

    #[inline(never)]
    fn at_tree(&self, part: &CompiledPart, index: usize, root: u32, found: &mut Found) {
        let (shape, center, margin) = (self.target.compiled, self.from, 2.0 * self.margin);
        let (reach, field) = (self.local_radius + part.radius, shape.distance_fields.get(index));
        let start = match field.and_then(|field| field.settle(center, reach + margin)) {
            Some(is_inside) => {
                Nearest { verdict: Verdict::new(true, is_inside), offset: Vec2::ZERO }
            }
            None => vectorized!(simd => {
                nearest_in_tree(simd, shape, root, part.filled, center, reach, margin)
            }),
        };
        if self.goes_on(start, index, reach, found) {
            let path = self.path();
            let ray = Ray { path: &path, reach: reach + self.margin, start_reach: None };
            let limit = self.limit(&path, found);
            vectorized!(simd => self.each_entry(simd, part, ray, limit, |entry| {
                self.at_edge(part, index, entry, found);
                self.limit(&path, found)
            }));
        }
    }

    /// Takes in the test of a part at the start, and returns whether the path is to be tested too.
    #[inline(always)]
    fn goes_on(&self, start: Nearest, index: usize, reach: f32, found: &mut Found) -> bool {
        match start.verdict {
            Verdict::Miss => return self.chord != DVec2::ZERO,
            Verdict::Undecided => *found = Verdict::Undecided,
            Verdict::Hit(()) => {
                let share = self.local_radius / reach.at_least(self.margin);
                let point = self.circle.origin()
                    - self.target.frame.vector((start.offset * share).to_f64());
                Self::keep(TimeOfImpact::at_start(point, [0, index]), found);
            }
        }
        false
    }

    #[inline(always)]
    fn keep(toi: TimeOfImpact, found: &mut Found) {
        match found {
            Verdict::Hit(best) => Self::keep_earlier(toi, best),
            _ => *found = Verdict::Hit(toi),
        }
    }

    #[cold]
    fn keep_earlier(toi: TimeOfImpact, best: &mut TimeOfImpact) {
        *best = toi.or_earlier(Some(*best));
    }

    /// [`Ray::each_entry`] for all the edges of a part.
    #[inline(always)]
    fn each_entry<S: Simd>(
        &self,
        simd: S,
        part: &CompiledPart,
        ray: Ray<'_>,
        mut limit: f32,
        mut visit: impl FnMut(Entry<'_>) -> f32,
    ) -> f32 {
        let shape = self.target.compiled;
        let root = match shape.edge_set(part) {
            EdgeSet::Few(blocks) => return ray.each_entry(simd, blocks, limit, &mut visit),
            EdgeSet::Tree(root) => root,
        };
        let mut blocks = Along::new(&shape.wide_nodes, root, ray.path, ray.reach);
        while let Some(block) = blocks.next(simd, limit) {
            limit = ray.each_entry(simd, &shape.blocks[block..=block], limit, &mut visit);
        }
        limit
    }

    /// An edge in the world's axes, relative to the target's position.
    #[inline(always)]
    fn edge(&self, Entry { block, lane, .. }: Entry<'_>) -> Segment {
        let place = |end: Vec2| self.target.frame.vector(end.to_f64());
        Segment { a: place(block.start(lane)), b: place(block.end(lane)) }
    }

    /// Casts at an edge and the vertex that starts it.
    #[inline(never)]
    fn at_edge(&self, part: &CompiledPart, index: usize, entry: Entry<'_>, found: &mut Found) {
        let &Self { circle, target, radius, by, apart, chord, .. } = self;
        let (edge, slop) = (self.edge(entry).map(|end| end - apart), SLOP * self.size);
        let reach = radius + f64::from(part.radius) * target.scale;
        let solid = if part.filled { 1f64.copysign(target.frame.determinant()) } else { 0.0 };
        let is_sharp = reach <= SHARP_SLOPS * slop;
        let mut report = |PointHit { t, away, from_end }: PointHit| {
            let normal = if is_sharp && from_end.is_none() { -chord } else { away }.unit();
            let point = circle.origin() + by * t - normal * radius;
            let at_corner =
                is_sharp && from_end.is_none_or(|from_end| from_end <= SHARP_SLOPS * slop);
            Self::keep(TimeOfImpact { t, point, normal, parts: [0, index], at_corner }, found);
        };
        let face = edge.cast_face(DVec2::ZERO, chord, reach, solid, slop, 1.0);
        face.into_iter().for_each(&mut report);
        // A round mover that is stopped by a face cannot have met its ends earlier.
        if is_sharp || face.is_none() {
            cast_circle(-edge.a, chord, reach.at_least(slop), 1.0).into_iter().for_each(report);
        }
    }

    #[cold]
    fn resolve_corner(&self, toi: &mut TimeOfImpact, target_by: DVec2) {
        let mover = Placed { travel: self.by.length(), ..self.circle.at(DVec2::ZERO) };
        let obstacle = Placed { travel: target_by.length(), ..self.target.at(-self.apart) };
        corner_normal::resolve(toi, &mover, self.chord, &obstacle);
    }

    /// The cast from a start that is clear. Undecided where the padding alone may make the hit, or
    /// its normal.
    #[inline(never)]
    fn turning(&self, motion: DMotion) -> Found {
        let &Self { target, radius, apart, by, .. } = self;
        let cast = |from, chord, padding| self.first_entry(from, chord, padding);
        let Some((t, (index, edge))) =
            cast_in_turning_frame(apart, by, radius, target, motion, cast)
        else {
            return Verdict::Miss;
        };
        let (heading, relative) = (DVec2::polar(motion.turn * t), by - motion.by);
        let (center, edge) = (apart + relative * t, edge.map(|end| end.turned(heading)));
        let nearest = edge.nearest(center);
        let part_radius = f64::from(target.compiled.parts[index].radius) * target.scale;
        let is_sharp = radius + part_radius <= SHARP_SLOPS * SLOP * self.size;
        let normal = (center - nearest).unit();
        let closes = normal.dot(relative - center.left() * motion.turn) < 0.0;
        if !closes || (is_sharp && (nearest == edge.a || nearest == edge.b)) {
            return Verdict::Undecided;
        }
        let point = target.origin() + motion.by * t + nearest + normal * part_radius;
        Verdict::Hit(TimeOfImpact { t, point, normal, parts: [0, index], at_corner: false })
    }

    /// The share of a chord that is surely clear by `padding`, and the part and the edge that end it.
    #[inline(always)]
    fn first_entry(
        &self,
        from: DVec2,
        chord: DVec2,
        padding: f64,
    ) -> Option<(f64, (usize, Segment))> {
        let [from, chord] = to_local(self.target, [from, chord]);
        let (shape, path) = (self.target.compiled, Path::new(from, chord, self.margin));
        let reach = self.local_radius + self.margin + (padding / self.target.scale) as f32;
        let mut first = None::<((f32, usize), Segment)>;
        match self.parts() {
            Ok(part) => self.enter_part(part, &path, reach, &mut first),
            Err(root) => vectorized!(simd => {
                let mut parts = Along::new(&shape.wide_nodes, root, &path, reach);
                while let Some(part) = parts.next(simd, first.map_or(path.length, |(key, _)| key.0)) {
                    self.enter_part(part, &path, reach, &mut first);
                }
            }),
        }
        let ((distance, index), edge) = first?;
        let share = if distance > 0.0 { (distance / path.length).at_most(1.0) } else { 0.0 };
        Some((share.into(), (index, edge)))
    }

    /// Lowers `first`, a distance and a part with their edge, to the first entry into this part.
    #[inline(always)]
    fn enter_part(
        &self,
        index: usize,
        path: &Path,
        reach: f32,
        first: &mut Option<((f32, usize), Segment)>,
    ) {
        if !self.circle.can_meet(0, self.target, index) {
            return;
        }
        let part = &self.target.compiled.parts[index];
        let reach = reach + part.radius;
        let ray = Ray { path, reach, start_reach: Some(reach + 0.5 * self.margin) };
        let limit = first.map_or(path.length, |(key, _)| key.0);
        vectorized!(simd => self.each_entry(simd, part, ray, limit, #[inline(always)] |entry| {
            if first.is_none_or(|(key, _)| (entry.distance, index) < key) {
                *first = Some(((entry.distance, index), self.edge(entry)));
            }
            entry.distance
        }));
    }
}
