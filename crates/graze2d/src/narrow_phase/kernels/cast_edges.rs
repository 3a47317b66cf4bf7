//! A circle cast or raycast against a shape of few edges that does not turn.
//!
//! Vector code in `f32` culls the edges that are clear of the path, with a margin for its rounding.
//! The rest get the same `f64` test as in the general routine, which gives the time of impact.

use super::basis::Basis;
use super::part_overlap::part_overlap;
use super::verdict::Verdict;
use crate::math::simd::{LANES, load, set_lanes, vectorized};
use crate::math::tolerance::{KERNEL_MARGIN, SHARP_SLOPS, SLOP};
use crate::math::{DVec2, Ordered, Vec2};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::intersection::point_of_both;
use crate::narrow_phase::general::segment::{PointHit, Segment, cast_circle};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::TimeOfImpact;
use crate::narrow_phase::route::MAX_CAST_BLOCKS;
use crate::shape::{CompiledPart, EdgeBlock};
use fearless_simd::prelude::*;

/// Sweeps a centred `circle` against a `target` that does not turn. Undecided if the target is
/// stretched, the sizes are out of range, or the shapes start within rounding of a touch.
#[inline]
pub fn cast(
    circle: &Placed<'_>,
    radius: f64,
    by: DVec2,
    target: &Placed<'_>,
    target_by: DVec2,
) -> Verdict<TimeOfImpact> {
    let (apart, relative) = (circle.origin() - target.origin(), by - target_by);
    let size = radius + target.reach() + by.length() + target_by.length();
    let Some(basis) = Basis::of(target).filter(|basis| basis.is_in_range(size as f32)) else {
        return Verdict::Undecided;
    };
    let margin = 2.0 * KERNEL_MARGIN * size as f32 * basis.inverse_scale();
    let start = CastStart { target, apart, local: basis.local(apart.to_f32()), margin };
    let parts = target.compiled.parts.iter().enumerate();
    let parts = parts.filter(|&(index, _)| circle.can_meet(0, target, index));

    for (index, part) in parts.clone() {
        match part_overlap(circle, target, [0, index]) {
            Verdict::Miss => continue,
            Verdict::Undecided => return Verdict::Undecided,
            Verdict::Hit(()) => {}
        }
        let part_radius = f64::from(part.radius) * target.scale;
        let (reach, mut point) = (radius + part_radius, None);
        start.each_edge(part, Vec2::ZERO, reach, |edge| {
            let shared =
                || point_of_both(DVec2::ZERO, radius, edge.nearest(DVec2::ZERO), part_radius);
            point = point.or_else(|| edge.is_within(reach, DVec2::ZERO).then(shared));
        });
        // With no edge in reach, the centre is inside.
        let point = circle.origin() + point.unwrap_or(DVec2::ZERO);
        return Verdict::Hit(TimeOfImpact::at_start(point, [0, index]));
    }
    if relative == DVec2::ZERO {
        return Verdict::Miss;
    }

    let (slop, mut best) = (SLOP * size, None);
    for (index, part) in parts {
        let reach = radius + f64::from(part.radius) * target.scale;
        let solid = if part.filled { 1f64.copysign(target.frame.determinant()) } else { 0.0 };
        let is_sharp = reach <= SHARP_SLOPS * slop;
        let mut report = |PointHit { t, away, from_end }: PointHit| {
            let normal = if is_sharp && from_end.is_none() { -relative } else { away }.unit();
            let point = circle.origin() + by * t - normal * radius;
            let at_corner =
                is_sharp && from_end.is_none_or(|from_end| from_end <= SHARP_SLOPS * slop);
            let toi = TimeOfImpact { t, point, normal, parts: [0, index], at_corner };
            best = Some(toi.or_earlier(best));
        };
        start.each_edge(part, basis.local(relative.to_f32()), reach, |edge| {
            let face = edge.cast_face(DVec2::ZERO, relative, reach, solid, slop, 1.0);
            let vertex = cast_circle(-edge.a, relative, reach.at_least(slop), 1.0);
            face.into_iter().chain(vertex).for_each(&mut report);
        });
    }
    if let Some(toi) = &mut best {
        let mover = Placed { travel: by.length(), ..circle.at(DVec2::ZERO) };
        let obstacle = Placed { travel: target_by.length(), ..target.at(-apart) };
        corner_normal::resolve(toi, &mover, relative, &obstacle);
    }
    best.into()
}

/// Where the circle starts, relative to the target.
struct CastStart<'a> {
    target: &'a Placed<'a>,
    /// The circle's centre minus the target's position, in the world.
    apart: DVec2,
    /// The circle's centre in the target's frame.
    local: Vec2,
    /// A length in the target's frame that is well above the rounding there.
    margin: f32,
}

impl CastStart<'_> {
    /// Visits the edges that may come within `reach` of the path, relative to its start. `by` is in
    /// the target's frame, and `reach` and the edges are in world units.
    #[inline(always)]
    fn each_edge(&self, part: &CompiledPart, by: Vec2, reach: f64, mut visit: impl FnMut(Segment)) {
        let (blocks, mut near) = (self.target.compiled.blocks_of(part), [0; MAX_CAST_BLOCKS]);
        let reach = (reach / self.target.scale) as f32 + self.margin;
        let mut near_blocks = cull_edges(blocks, self.local, by, reach, &mut near);
        while near_blocks != 0 {
            let index = near_blocks.trailing_zeros() as usize;
            near_blocks &= near_blocks - 1;
            for lane in set_lanes(near[index].into()) {
                let place = |end: Vec2| self.target.frame.vector(end.to_f64()) - self.apart;
                let block = &blocks[index];
                visit(Segment { a: place(block.start(lane)), b: place(block.end(lane)) });
            }
        }
    }
}

/// Sets a bit in `near` for each edge that neither the path's AABB nor its line separates from the
/// path by more than `reach`. Returns a bit for each block that has such an edge.
#[inline(never)]
fn cull_edges(
    blocks: &[EdgeBlock],
    from: Vec2,
    delta: Vec2,
    reach: f32,
    near: &mut [u8; MAX_CAST_BLOCKS],
) -> u64 {
    let (beside, mut near_blocks) = (reach * (delta.x.abs() + delta.y.abs()), 0);
    vectorized!(simd => for (index, (block, near)) in blocks.iter().zip(near).enumerate() {
        let (ax, ay) = (load(simd, &block.ax) - from.x, load(simd, &block.ay) - from.y);
        let (bx, by) = (load(simd, &block.bx) - from.x, load(simd, &block.by) - from.y);
        let (start, end) = (ay * delta.x - ax * delta.y, by * delta.x - bx * delta.y);
        let lanes = ax.min(bx).simd_le(delta.x.at_least(0.0) + reach)
            & ax.max(bx).simd_ge(delta.x.at_most(0.0) - reach)
            & ay.min(by).simd_le(delta.y.at_least(0.0) + reach)
            & ay.max(by).simd_ge(delta.y.at_most(0.0) - reach)
            & start.min(end).simd_le(beside)
            & start.max(end).simd_ge(-beside);
        *near = lanes.to_bitmask() as u8 & (0xff >> (LANES - block.len));
        near_blocks |= u64::from(*near != 0) << index;
    });
    near_blocks
}
