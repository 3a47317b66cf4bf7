//! Overlap of a circle or a point with one part, in `f32`.
//!
//! The shape's distance field, if it has one, settles most cases. Otherwise the kernel finds the
//! distance to the nearest edge, eight edges at a time, and tests containment by the even-odd rule.
//! It is undecided within the margin of a touch.

use super::basis::Basis;
use super::operand::Operand;
use super::verdict::Verdict;
use crate::math::simd::{LANES, load, set_lanes, splat, vectorized};
use crate::math::tolerance::KERNEL_MARGIN;
use crate::math::{Ordered, Pose, Vec2};
use crate::shape::{BlockAabbs, EdgeBlock};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// Above this many blocks, walking the part's BVH is faster than testing their AABBs in turn.
const MAX_BLOCKS: usize = 2048;

/// Whether a circle at `offset` from a shape's position overlaps one of its parts. `size` is the
/// sum of the two reaches.
#[inline(always)]
pub fn circle_overlap(offset: Vec2, radius: f32, part: &Operand<'_>, size: f32) -> Verdict {
    // Mapping from the world takes longer than the distance field look-up, so skip it if possible.
    let (in_range, inverse_scale, center) = match part.is_unturned {
        true => (Basis::from(&Pose::IDENTITY).is_in_range(size), 1.0, offset),
        false => {
            (part.basis.is_in_range(size), part.basis.inverse_scale(), part.basis.local(offset))
        }
    };
    if !in_range {
        return Verdict::Undecided;
    }
    let reach = radius * inverse_scale + part.radius;
    let margin = KERNEL_MARGIN * size * inverse_scale;
    if let Some(is_hit) = part.shape.distance_field.look_up(center, reach, margin) {
        return Verdict::new(true, is_hit);
    }
    match part.blocks() {
        // A circle or a capsule is one edge, which is not worth a vector.
        [block] if block.len <= 2 && !part.filled => {
            let (offset, along) = (center - block.start(0), block.end(0) - block.start(0));
            let gap = offset
                - along
                    * (offset.dot(along) * block.inverse_length_squared[0])
                        .at_least(0.0)
                        .at_most(1.0);
            compare_distance(gap.dot(gap), false, reach, margin)
        }
        blocks if blocks.len() > MAX_BLOCKS => Verdict::Undecided,
        blocks => {
            let rightwards = center.x >= part.center().x;
            test_edges(blocks, part.block_aabbs(), center, reach, margin, part.filled, rightwards)
        }
    }
}

/// The verdict for a point at the squared distance `nearest` from the edges: a hit if the point is
/// `inside` or within `reach`, and undecided if an error of `margin` could change that.
#[inline(always)]
pub fn compare_distance(nearest: f32, inside: bool, reach: f32, margin: f32) -> Verdict {
    let (inner, outer) = ((reach - margin).at_least(0.0), reach + margin);
    let (depth, outer) = (inner * inner - nearest, select_unpredictable(inside, margin, outer));
    // One comparison, or the compiler would branch on the hit, which is hard to predict.
    Verdict::new(depth.at_least(nearest - outer * outer) > 0.0, inside | (depth > 0.0))
}

/// Whether `center` is within `reach` of the edges, or inside them if they are `filled`. The
/// even-odd ray goes towards +x if `rightwards`, and otherwise towards -x.
#[inline(never)]
fn test_edges(
    blocks: &[EdgeBlock],
    block_aabbs: &[BlockAabbs],
    center: Vec2,
    reach: f32,
    margin: f32,
    filled: bool,
    rightwards: bool,
) -> Verdict {
    let outer = reach + margin;
    let (nearest, odd) = vectorized!(simd => {
        let mut query = PointQuery::new(simd, center, rightwards);
        if block_aabbs.is_empty() {
            for block in blocks {
                query.add(simd, block);
            }
        }
        // Only the blocks that are within reach, or on the even-odd ray, can matter.
        let left = select_unpredictable(rightwards | !filled, center.x - outer, f32::NEG_INFINITY);
        let right = select_unpredictable(rightwards & filled, f32::INFINITY, center.x + outer);
        for ([min_x, min_y, max_x, max_y], blocks) in block_aabbs.iter().zip(blocks.chunks(LANES)) {
            let near = load(simd, min_x).simd_le(right)
                & load(simd, max_x).simd_ge(left)
                & load(simd, min_y).simd_le(center.y + outer)
                & load(simd, max_y).simd_ge(center.y - outer);
            for lane in set_lanes(near.to_bitmask()) {
                query.add(simd, &blocks[lane]);
            }
        }
        let odd_lanes = query.crossings.cast_signed().simd_lt(0).to_bitmask();
        (query.nearest.reduce_min(), odd_lanes.count_ones() % 2 == 1)
    });
    compare_distance(nearest, odd & filled, reach, margin)
}

/// Accumulates a point's least squared distance from edges, and a horizontal ray's crossings.
struct PointQuery<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    /// The sign bit, if the ray goes left.
    leftwards: u32x8<S>,
    nearest: f32x8<S>,
    /// The sign bit of each lane is the parity of its crossings.
    crossings: u32x8<S>,
}

impl<S: Simd> PointQuery<S> {
    #[inline(always)]
    fn new(simd: S, point: Vec2, rightwards: bool) -> Self {
        Self {
            x: splat(simd, point.x),
            y: splat(simd, point.y),
            leftwards: u32x8::splat(simd, u32::from(!rightwards) << 31),
            nearest: splat(simd, f32::INFINITY),
            crossings: u32x8::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, block: &EdgeBlock) {
        let (ax, ay, by) = (load(simd, &block.ax), load(simd, &block.ay), load(simd, &block.by));
        // d runs along each edge, w from its start to the point, and e from its nearest point.
        let (dx, dy) = (load(simd, &block.bx) - ax, by - ay);
        let (wx, wy) = (self.x - ax, self.y - ay);
        let t = ((wx * dx + wy * dy) * load(simd, &block.inverse_length_squared)).max(0.0).min(1.0);
        let (ex, ey) = (wx - dx * t, wy - dy * t);
        self.nearest = self.nearest.min(ex * ex + ey * ey);
        // An edge is crossed if its ends straddle the ray's line and it is ahead of the point.
        let (start, end) = (wy.to_bits(), (self.y - by).to_bits());
        self.crossings ^= (start ^ end) & (end ^ self.leftwards ^ (dx * wy - dy * wx).to_bits());
    }
}
