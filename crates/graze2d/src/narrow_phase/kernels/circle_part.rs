//! Overlap of a circle or a point with one part, in `f32`.
//!
//! The part's distance field, if it has one, settles most cases. Otherwise the kernel finds the
//! distance to the nearest edge, eight edges at a time, and tests containment by the even-odd rule.
//! Both read only the edges near the circle. It is undecided within the margin of a touch.

use super::basis::Basis;
use super::operand::Operand;
use super::verdict::Verdict;
use super::wide_walk::{Around, signs};
use crate::math::simd::{LANES, OrderedLanes, load, splat, vectorized};
use crate::math::tolerance::KERNEL_MARGIN;
use crate::math::{Ordered, Pose, Vec2};
use crate::shape::{CompiledShape, EdgeBlock, EdgeSet};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*, u32x8};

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
    if let Some(field) = part.distance_field()
        && let Some(is_hit) = field.look_up(center, reach, margin)
    {
        return Verdict::new(true, is_hit);
    }
    match part.edge_set() {
        // A circle or a capsule is one edge, which is not worth a vector.
        EdgeSet::Few([block]) if block.len <= 2 && !part.filled => {
            let (offset, along) = (center - block.start(0), block.end(0) - block.start(0));
            let gap = offset
                - along
                    * (offset.dot(along) * block.inverse_length_squared[0])
                        .at_least(0.0)
                        .at_most(1.0);
            compare_distance(gap.dot(gap), false, reach, margin)
        }
        EdgeSet::Few(blocks) => {
            let filled = part.filled;
            vectorized!(simd => {
                nearest_in_blocks(simd, blocks, filled, center, reach, margin).verdict
            })
        }
        EdgeSet::Tree(root) => test_tree(part.shape, root, part.filled, center, reach, margin),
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

#[inline(never)]
fn test_tree(
    shape: &CompiledShape,
    root: u32,
    filled: bool,
    center: Vec2,
    reach: f32,
    margin: f32,
) -> Verdict {
    vectorized!(simd => nearest_in_tree(simd, shape, root, filled, center, reach, margin).verdict)
}

/// How a circle lies to a part.
pub struct Nearest {
    pub verdict: Verdict,
    /// For a hit, the centre minus a point of the edges or the inside that is in reach.
    pub offset: Vec2,
}

/// Whether `center` is within `reach` of the edges, or inside them if they are `filled`.
#[inline(always)]
pub fn nearest_in_blocks<S: Simd>(
    simd: S,
    blocks: &[EdgeBlock],
    filled: bool,
    center: Vec2,
    reach: f32,
    margin: f32,
) -> Nearest {
    let mut query = PointQuery::new(simd, center);
    for block in blocks {
        query.add(simd, block);
    }
    query.finish(0, filled, reach, margin)
}

/// [`nearest_in_blocks`] for the blocks under the root of a wide BVH.
#[inline(always)]
pub fn nearest_in_tree<S: Simd>(
    simd: S,
    shape: &CompiledShape,
    root: u32,
    filled: bool,
    center: Vec2,
    reach: f32,
    margin: f32,
) -> Nearest {
    let mut query = PointQuery::new(simd, center);
    let mut walk = Around::new(&shape.wide_nodes, root, center, reach + 2.0 * margin);
    while let Some(block) = walk.next(simd) {
        query.add(simd, &shape.blocks[block]);
        if query.deep_lanes(reach, margin) != 0 {
            break;
        }
    }
    query.finish(walk.crossings, filled, reach, margin)
}

/// Accumulates a point's least offset from edges, and the crossings of a ray towards +x.
struct PointQuery<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    /// The least squared distance in each lane, and the offset that has it.
    nearest: f32x8<S>,
    offset: [f32x8<S>; 2],
    /// The sign bit of each lane is the parity of its crossings.
    crossings: u32x8<S>,
}

impl<S: Simd> PointQuery<S> {
    #[inline(always)]
    fn new(simd: S, point: Vec2) -> Self {
        Self {
            x: splat(simd, point.x),
            y: splat(simd, point.y),
            nearest: splat(simd, f32::INFINITY),
            offset: [splat(simd, 0.0); 2],
            crossings: u32x8::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, block: &EdgeBlock) {
        let (ax, ay, by) = (load(simd, &block.ax), load(simd, &block.ay), load(simd, &block.by));
        // d runs along each edge, w from its start to the point, and e from its nearest point.
        let (dx, dy) = (load(simd, &block.bx) - ax, by - ay);
        let (wx, wy) = (self.x - ax, self.y - ay);
        let t = ((wx * dx + wy * dy) * load(simd, &block.inverse_length_squared))
            .at_least(0.0)
            .at_most(1.0);
        let (ex, ey) = (wx - dx * t, wy - dy * t);
        let squared = ex * ex + ey * ey;
        let is_nearer = squared.simd_lt(self.nearest);
        self.offset = [is_nearer.select(ex, self.offset[0]), is_nearer.select(ey, self.offset[1])];
        self.nearest = self.nearest.at_most(squared);
        // An edge is crossed if its ends straddle the ray's line and it is ahead of the point.
        let (start, end) = (wy.to_bits(), (self.y - by).to_bits());
        self.crossings ^= (start ^ end) & (end ^ (dx * wy - dy * wx).to_bits());
    }

    /// The lanes that have an edge well within reach.
    #[inline(always)]
    fn deep_lanes(&self, reach: f32, margin: f32) -> u64 {
        let inner = (reach - margin).at_least(0.0);
        self.nearest.simd_lt(inner * inner).to_bitmask()
    }

    /// The bits of `crossings` stand for those with edges that were not added. They count only if
    /// no lane is deep.
    #[inline(always)]
    fn finish(&self, crossings: u8, filled: bool, reach: f32, margin: f32) -> Nearest {
        let inside = filled & ((signs(self.crossings) ^ crossings).count_ones() % 2 == 1);
        let (deep, outer) = (self.deep_lanes(reach, margin), reach + margin);
        let near = self.nearest.simd_le(outer * outer).to_bitmask();
        // The parity errs only within a margin of an edge, which is deep if the reach is over two.
        let sure = deep | u64::from(inside & (reach > 2.0 * margin));
        // One comparison, or the compiler would branch on the hit, which is hard to predict.
        let verdict =
            Verdict::new(select_unpredictable(sure == 0, near, 0) == 0, inside | (deep != 0));
        let [x, y] =
            self.offset.map(|lanes| lanes.to_array()[deep.trailing_zeros() as usize % LANES]);
        let share = f32::from(u8::from(deep != 0));
        Nearest { verdict, offset: Vec2::new(x, y) * share }
    }
}
