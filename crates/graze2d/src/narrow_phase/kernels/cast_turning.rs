//! A circle cast at a shape that turns, by conservative advancement. In the shape's frame the path
//! is a curve. Each chord of it is cast in `f32`, padded by its error, until one is short enough.
//! So a hit is never late, and is reported at a gap of at most 100 ε.

use super::cast_edges::{Cast, Found};
use super::edge_entry::Ray;
use super::verdict::Verdict;
use super::wide_walk::{Along, Path};
use crate::math::simd::vectorized;
use crate::math::tolerance::{SHARP_SLOPS, SLOP};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::general::turning_sweep::cast_in_turning_frame;
use crate::narrow_phase::placed::DMotion;
use crate::narrow_phase::results::TimeOfImpact;

/// The first edge that a chord runs into.
#[derive(Clone, Copy)]
struct First {
    /// The length of the chord before it, in the target's units.
    distance: f32,
    part: usize,
    edge: Segment,
}

impl Cast<'_> {
    /// The cast from a start that is clear. Undecided where the padding alone may make the hit, or
    /// its normal.
    #[inline(never)]
    pub(super) fn turning(&self, motion: DMotion) -> Found {
        let &Self { circle, target, apart, .. } = self;
        let cast = |from, chord, padding| self.along_chord(from, chord, padding);
        let Some((t, First { part, edge, .. })) =
            cast_in_turning_frame(apart, circle.by, circle.radius, target.reach(), motion, cast)
        else {
            return Verdict::Miss;
        };
        let (heading, relative) = (DVec2::polar(motion.turn * t), circle.by - motion.by);
        let (center, edge) = (apart + relative * t, edge.map(|end| end.turned(heading)));
        let nearest = edge.nearest(center);
        let part_radius = f64::from(target.compiled.parts[part].radius) * target.scale;
        let is_sharp = circle.radius + part_radius <= SHARP_SLOPS * SLOP * self.size;
        let normal = (center - nearest).unit();
        let closes = normal.dot(relative - center.left() * motion.turn) < 0.0;
        if !closes || (is_sharp && (nearest == edge.a || nearest == edge.b)) {
            return Verdict::Undecided;
        }
        let point = target.frame.origin + motion.by * t + nearest + normal * part_radius;
        Verdict::Hit(TimeOfImpact { t, point, normal, parts: [0, part], at_corner: false })
    }

    /// The share of a chord that is surely clear by `padding`, and what ends it.
    #[inline(always)]
    fn along_chord(&self, from: DVec2, chord: DVec2, padding: f64) -> Option<(f64, First)> {
        let path = Path::new(self.target.local(from), self.target.local(chord), self.margin);
        let reach = self.local_radius + self.margin + (padding / self.target.scale) as f32;
        let mut first = None;
        match self.parts() {
            Ok(part) => self.enter_part(part, &path, reach, &mut first),
            Err(root) => vectorized!(simd => {
                let mut parts = Along::new(&self.target.compiled.wide_nodes, root, &path, reach);
                while let Some(part) = parts.next(simd, limit(&path, &first)) {
                    self.enter_part(part, &path, reach, &mut first);
                }
            }),
        }
        let first @ First { distance, .. } = first?;
        let share = if distance > 0.0 { (distance / path.length).at_most(1.0) } else { 0.0 };
        Some((share.into(), first))
    }

    /// Replaces `first` if the path enters this part sooner. A tie goes to the lower part.
    #[inline(always)]
    fn enter_part(&self, index: usize, path: &Path, reach: f32, first: &mut Option<First>) {
        if !self.can_meet(index) {
            return;
        }
        let (shape, limit) = (self.target.compiled, limit(path, first));
        let part = &shape.parts[index];
        let reach = reach + part.radius;
        let ray = Ray { path, reach, start_reach: Some(reach + 0.5 * self.margin) };
        vectorized!(simd => ray.each_entry_of(simd, shape, part, limit, #[inline(always)] |entry| {
            let distance = entry.distance;
            if first.is_none_or(|first| (distance, index) < (first.distance, first.part)) {
                *first = Some(First { distance, part: index, edge: self.target.edge(entry) });
            }
            distance
        }));
    }
}

#[inline(always)]
fn limit(path: &Path, first: &Option<First>) -> f32 {
    first.as_ref().map_or(path.length, |first| first.distance)
}
