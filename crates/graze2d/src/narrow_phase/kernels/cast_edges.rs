//! The fast sweep of a centred circle against edges: vector code picks the few near its path.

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

/// The sweep of `ball` against a `target` that does not turn, as each makes its move. `None` if
/// the target does not suit, or if they start near a mere touch.
#[inline]
pub fn cast(
    ball: &Placed<'_>,
    radius: f64,
    by: DVec2,
    target: &Placed<'_>,
    target_by: DVec2,
) -> Verdict<TimeOfImpact> {
    let (compiled, apart, relative) =
        (target.compiled, ball.origin() - target.origin(), by - target_by);
    let size = radius + target.reach() + by.length() + target_by.length();
    let Some(frame) = Basis::of(target).filter(|frame| frame.suits(size as f32)) else {
        return Verdict::Undecided;
    };
    let path = Path {
        target,
        apart,
        from: frame.undo(apart.to_f32()),
        margin: 2.0 * KERNEL_MARGIN * size as f32 * frame.shrink(),
    };
    let parts =
        || compiled.parts.iter().enumerate().filter(|&(part, _)| ball.meets(0, target, part));
    let rounding = |piece: &CompiledPart| f64::from(piece.radius) * target.scale;

    for (part, piece) in parts() {
        let at_start = part_overlap(ball, target, [0, part]);
        if at_start == Verdict::Undecided {
            return Verdict::Undecided;
        } else if at_start != Verdict::Miss {
            let reach = radius + rounding(piece);
            let mut point = None;
            path.each_edge(piece, Vec2::ZERO, reach, |edge| {
                let shared = || {
                    point_of_both(DVec2::ZERO, radius, edge.nearest(DVec2::ZERO), rounding(piece))
                };
                point = point.or_else(|| edge.is_within(reach, DVec2::ZERO).then(shared));
            });
            // With no edge in reach, the centre is inside.
            let point = ball.origin() + point.unwrap_or(DVec2::ZERO);
            return Verdict::Hit(TimeOfImpact::at_start(point, [0, part]));
        }
    }
    if relative == DVec2::ZERO {
        return Verdict::Miss;
    }

    let (slop, mut best) = (SLOP * size, None);
    for (part, piece) in parts() {
        let reach = radius + rounding(piece);
        let solid = if piece.filled { 1f64.copysign(target.frame.determinant()) } else { 0.0 };
        let pointed = reach <= SHARP_SLOPS * slop;
        let mut arrive = |PointHit { t, away, from_end }: PointHit| {
            let normal = if pointed && from_end.is_none() { -relative } else { away }.unit();
            let point = ball.origin() + by * t - normal * radius;
            let at_corner =
                pointed && from_end.is_none_or(|from_end| from_end <= SHARP_SLOPS * slop);
            best = Some(
                TimeOfImpact { t, point, normal, parts: [0, part], at_corner }.or_earlier(best),
            );
        };
        path.each_edge(piece, frame.undo(relative.to_f32()), reach, |edge| {
            let face = edge.cast_face(DVec2::ZERO, relative, reach, solid, slop, 1.0);
            let vertex = cast_circle(-edge.a, relative, reach.at_least(slop), 1.0);
            face.into_iter().chain(vertex).for_each(&mut arrive);
        });
    }
    if let Some(toi) = &mut best {
        let mover = Placed { travel: by.length(), ..ball.at(DVec2::ZERO) };
        corner_normal::resolve(
            toi,
            &mover,
            relative,
            &Placed { travel: target_by.length(), ..target.at(-apart) },
        );
    }
    best.into()
}

/// Where a circle starts.
struct Path<'a> {
    target: &'a Placed<'a>,
    /// From the target's position, in the world.
    apart: DVec2,
    /// The same in the target's frame, and well above the rounding there.
    from: Vec2,
    margin: f32,
}

impl Path<'_> {
    /// Visits, relative to the start, the edges that may come within `reach` of a move `by` so
    /// much in the target's frame.
    #[inline(always)]
    fn each_edge(
        &self,
        piece: &CompiledPart,
        by: Vec2,
        reach: f64,
        mut visit: impl FnMut(Segment),
    ) {
        let (blocks, mut near) = (self.target.compiled.blocks_of(piece), [0; MAX_CAST_BLOCKS]);
        let reach = (reach / self.target.scale) as f32 + self.margin;
        let mut marked = mark(blocks, self.from, by, reach, &mut near);
        while marked != 0 {
            let index = marked.trailing_zeros() as usize;
            marked &= marked - 1;
            for lane in set_lanes(near[index].into()) {
                let place = |end: Vec2| self.target.frame.vector(end.to_f64()) - self.apart;
                visit(Segment {
                    a: place(blocks[index].start(lane)),
                    b: place(blocks[index].end(lane)),
                });
            }
        }
    }
}

/// Marks the lanes that are wholly beyond no side of the path's box, nor beside its line. Returns
/// a bit for each block that has any.
#[inline(never)]
fn mark(
    blocks: &[EdgeBlock],
    from: Vec2,
    way: Vec2,
    reach: f32,
    near: &mut [u8; MAX_CAST_BLOCKS],
) -> u64 {
    let (beside, mut marked) = (reach * (way.x.abs() + way.y.abs()), 0);
    vectorized!(simd => for (index, (block, near)) in blocks.iter().zip(near).enumerate() {
        let (ax, ay) = (load(simd, &block.ax) - from.x, load(simd, &block.ay) - from.y);
        let (bx, by) = (load(simd, &block.bx) - from.x, load(simd, &block.by) - from.y);
        let (start, end) = (ay * way.x - ax * way.y, by * way.x - bx * way.y);
        let lanes = ax.min(bx).simd_le(way.x.at_least(0.0) + reach)
            & ax.max(bx).simd_ge(way.x.at_most(0.0) - reach)
            & ay.min(by).simd_le(way.y.at_least(0.0) + reach)
            & ay.max(by).simd_ge(way.y.at_most(0.0) - reach)
            & start.min(end).simd_le(beside)
            & start.max(end).simd_ge(-beside);
        *near = lanes.to_bitmask() as u8 & (0xff >> (LANES - block.len));
        marked |= u64::from(*near != 0) << index;
    });
    marked
}
