//! The cull of the general linear cast: which of eight moving vertices may come within reach of
//! which of eight edges. It works in `f32`, with a margin for its rounding, and leaves out a pair
//! only if the path's AABB or its line separates the two.

use super::part_pairs::PartPairs;
use crate::math::simd::{LANES, Lanes, OrderedLanes, load, vectorized};
use crate::math::tolerance::{KERNEL_MARGIN, KERNEL_SCALES, MIN_EDGE, SQUARABLE_SIZES};
use crate::math::{Affine, Vec2};
use crate::narrow_phase::placed::Placed;
use crate::shape::EdgeBlock;
use fearless_simd::{f32x8, prelude::*};

/// A shape whose vertices move, and a target at rest. Positions are relative to the target's.
pub struct VertexPaths {
    /// The maps from the mover's frame to the starts and the moves, and from the target's frame.
    maps: [[Vec2; 3]; 3],
    /// With the margin; `None` if the sizes are out of range, and nothing is culled.
    reach: Option<f32>,
}

impl VertexPaths {
    /// `motion` maps each vertex of the mover to its move.
    #[inline]
    pub fn new(mover: &Placed<'_>, motion: &Affine, target: &Placed<'_>, reach: f64) -> Self {
        let from = Affine { origin: mover.origin() - target.origin(), ..mover.frame };
        let arm = f64::from(mover.compiled.reach) * (motion.x.largest() + motion.y.largest());
        let moves = arm + motion.origin.largest() + from.origin.largest();
        let size = (mover.reach() + target.reach() + reach + moves) as f32;
        // A point is a circle of scale zero.
        let fits = |shape: &Placed<'_>| {
            shape.scale == 0.0 || KERNEL_SCALES.contains(&(shape.scale as f32))
        };
        let is_in_range = SQUARABLE_SIZES.contains(&size) && fits(mover) && fits(target);
        let rounded = |map: &Affine| [map.x, map.y, map.origin].map(|vector| vector.to_f32());
        let [x, y, _] = rounded(&target.frame);
        Self {
            maps: [rounded(&from), rounded(motion), [x, y, Vec2::ZERO]],
            reach: is_in_range.then_some(reach as f32 + KERNEL_MARGIN * size),
        }
    }

    /// Bit 8i + j is set if vertex i may come within reach of edge j by the time `until`.
    #[inline(never)]
    pub fn near(&self, vertices: &EdgeBlock, edges: &EdgeBlock, until: f32) -> u64 {
        let all =
            PartPairs::product(u8::MAX >> (LANES - vertices.len), u8::MAX >> (LANES - edges.len));
        let Some(reach) = self.reach else { return all };
        vectorized!(simd => {
            let [starts, moves, target] = &self.maps;
            let [x, y] = place(simd, starts, &vertices.ax, &vertices.ay);
            let [dx, dy] = place(simd, moves, &vertices.ax, &vertices.ay);
            let [ax, ay] = place(simd, target, &edges.ax, &edges.ay);
            let [bx, by] = place(simd, target, &edges.bx, &edges.by);
            let (end_x, end_y) = (x + dx * until, y + dy * until);
            let (min_x, min_y) = (x.at_most(end_x).to_array(), y.at_most(end_y).to_array());
            let (max_x, max_y) = (x.at_least(end_x).to_array(), y.at_least(end_y).to_array());
            let (left, right) = (ax.at_most(bx) - reach, ax.at_least(bx) + reach);
            let (low, high) = (ay.at_most(by) - reach, ay.at_least(by) + reach);
            // The areas that a point makes with each move, between which it is beside that move.
            let (area, length) = (y * dx - x * dy, dx.abs() + dy.abs());
            let beside = length.at_least(MIN_EDGE as f32) * reach;
            let (least, most) = ((area - beside).to_array(), (area + beside).to_array());
            let (dx, dy, mut near) = (dx.to_array(), dy.to_array(), 0);
            for lane in 0..vertices.len.min(LANES) {
                let (start, end) = (ay * dx[lane] - ax * dy[lane], by * dx[lane] - bx * dy[lane]);
                let lanes = left.simd_le(max_x[lane])
                    & right.simd_ge(min_x[lane])
                    & low.simd_le(max_y[lane])
                    & high.simd_ge(min_y[lane])
                    & start.at_most(end).simd_le(most[lane])
                    & start.at_least(end).simd_ge(least[lane]);
                near |= lanes.to_bitmask() << (lane * LANES);
            }
            near & all
        })
    }
}

#[inline(always)]
fn place<S: Simd>(simd: S, [u, v, origin]: &[Vec2; 3], x: &Lanes, y: &Lanes) -> [f32x8<S>; 2] {
    let (x, y) = (load(simd, x), load(simd, y));
    [x * u.x + y * v.x + origin.x, x * u.y + y * v.y + origin.y]
}
