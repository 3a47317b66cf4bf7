//! Overlap of any two parts in `f32`, by the edges that are near each other.
//!
//! The larger part's BVH gives its blocks within the smaller one's bounding circle. One vertex of
//! each is looked up in the smaller part's distance field, which proves most deep overlaps. Then
//! each block meets those of the smaller part near it, one edge against eight. With no edges in
//! reach, only the smaller part can be inside the other. Undecided within the margin of a touch.

use super::circle_part::circle_overlap;
use super::operand::Operand;
use super::verdict::Verdict;
use super::wide_walk::Around;
use crate::math::simd::{LANES, OrderedLanes, load, set_lanes, splat, vectorized};
use crate::math::tolerance::KERNEL_MARGIN;
use crate::math::{Circle, Ordered, Vec2};
use crate::shape::{EdgeBlock, EdgeSet};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*};

/// The most blocks of the larger part that are tried in turn. For more, the general routine's walk
/// down both trees is faster.
const MAX_NEAR_BLOCKS: usize = 64;

/// Whether two parts overlap. `apart` is the first shape's position minus the second's, and `size`
/// the sum of their reaches.
#[inline(never)]
pub fn outlines_overlap(a: &Operand<'_>, b: &Operand<'_>, apart: Vec2, size: f32) -> Verdict {
    if !(a.basis.is_in_range(size) & b.basis.is_in_range(size)) {
        return Verdict::Undecided;
    }
    let radius = |part: &Operand<'_>| part.circle().radius * part.basis.scale;
    let (small, large, apart) =
        select_unpredictable(radius(a) <= radius(b), (a, b, apart), (b, a, -apart));
    vectorized!(simd => match edges_meet(simd, small, large, apart, size) {
        Verdict::Miss if large.filled => is_inside(small, large, apart, size),
        verdict => verdict,
    })
}

/// Whether the small part is inside the large one, given that no edges are in reach.
#[inline(always)]
fn is_inside(small: &Operand<'_>, large: &Operand<'_>, apart: Vec2, size: f32) -> Verdict {
    let vertex = apart + small.basis.vector(small.blocks()[0].start(0));
    let Circle { center, radius } = large.circle();
    let offset = large.basis.local(vertex) - center;
    if offset.dot(offset) > radius * radius {
        return Verdict::Miss;
    }
    circle_overlap(vertex, 0.0, large, size)
}

/// `apart` is the small part's position minus the large one's.
#[inline(always)]
fn edges_meet<S: Simd>(
    simd: S,
    small: &Operand<'_>,
    large: &Operand<'_>,
    apart: Vec2,
    size: f32,
) -> Verdict {
    let ratio = large.basis.scale * small.basis.inverse_scale();
    let map = Map {
        x: small.basis.local(large.basis.x),
        y: small.basis.local(large.basis.y),
        origin: small.basis.local(-apart),
        ratio,
    };
    let margin = KERNEL_MARGIN * size * small.basis.inverse_scale();
    let reach = small.radius + large.radius * ratio;
    let (bounds, outer) = (small.circle(), reach + 3.0 * margin);

    // Lists a block if it is near the small part's AABB, and returns whether it proves an overlap.
    let (mut near, mut count) = ([0; MAX_NEAR_BLOCKS], 0);
    let (aabb, field) = (small.aabb(), small.distance_field());
    let mut list = core::convert::identity(
        #[inline(always)]
        |index: usize, block: &EdgeBlock| {
            let Circle { center, radius } = map.circle(block.circle);
            let gap = |at: f32, min: f32, max: f32| (min - at).at_least(at - max).at_least(0.0);
            let gap = Vec2::new(
                gap(center.x, aabb.min.x, aabb.max.x),
                gap(center.y, aabb.min.y, aabb.max.y),
            );
            near[count % MAX_NEAR_BLOCKS] = index as u32;
            count += usize::from(gap.dot(gap) <= (radius + outer) * (radius + outer));
            let is_inside =
                field.is_some_and(|field| field.is_deeper(map.point(block.start(0)), margin));
            if count < MAX_NEAR_BLOCKS { Verdict::new(true, is_inside) } else { Verdict::Undecided }
        },
    );
    let blocks = match large.edge_set() {
        EdgeSet::Few(blocks) => {
            for (index, block) in blocks.iter().enumerate() {
                if list(index, block) != Verdict::Miss {
                    return Verdict::Hit(());
                }
            }
            blocks
        }
        EdgeSet::Tree(root) => {
            let center = large.basis.local(apart + small.basis.vector(bounds.center));
            let radius = (bounds.radius + outer) / ratio;
            let mut walk = Around::new(&large.shape.wide_nodes, root, center, radius);
            while let Some(index) = walk.next(simd) {
                let verdict = list(index, &large.shape.blocks[index]);
                if verdict != Verdict::Miss {
                    return verdict;
                }
            }
            &large.shape.blocks[..]
        }
    };
    let near = near[..count].iter().map(|&index| &blocks[index as usize]);

    let mut nearest = splat(simd, f32::INFINITY);
    let inner = (reach - margin).at_least(0.0);
    for block in near {
        let circle = map.circle(block.circle);
        let is_hit = match small.edge_set() {
            EdgeSet::Few(others) => {
                let (edges, mut is_hit) = (map.edges(simd, block), false);
                for other in others {
                    is_hit |= edges.meet(simd, other, outer, margin, &mut nearest);
                }
                is_hit
            }
            EdgeSet::Tree(root) => {
                let radius = circle.radius + outer;
                let mut walk = Around::new(&small.shape.wide_nodes, root, circle.center, radius);
                let mut is_hit = false;
                while !is_hit && let Some(other) = walk.next(simd) {
                    let (edges, other) = (map.edges(simd, block), &small.shape.blocks[other]);
                    is_hit = edges.meet(simd, other, outer, margin, &mut nearest);
                }
                is_hit
            }
        };
        if is_hit | nearest.simd_lt(inner * inner).any_true() {
            return Verdict::Hit(());
        }
    }
    // Edges that cross, but not surely, have an end within two margins of each other.
    let touch = reach + 2.0 * margin;
    Verdict::new(!nearest.simd_le(touch * touch).any_true(), false)
}

/// The map from the large part's frame to the small one's, which multiplies lengths by `ratio`.
struct Map {
    x: Vec2,
    y: Vec2,
    origin: Vec2,
    ratio: f32,
}

impl Map {
    #[inline(always)]
    fn point(&self, point: Vec2) -> Vec2 {
        self.x * point.x + self.y * point.y + self.origin
    }

    #[inline(always)]
    fn circle(&self, Circle { center, radius }: Circle) -> Circle {
        Circle { center: self.point(center), radius: radius * self.ratio }
    }

    #[inline(always)]
    fn edges<S: Simd>(&self, simd: S, block: &EdgeBlock) -> Edges<S> {
        let Edges { start: [x, y], along: [dx, dy], inverse } = Edges::of(simd, block);
        let Self { x: u, y: v, origin, ratio } = *self;
        Edges {
            start: [x * u.x + y * v.x + origin.x, x * u.y + y * v.y + origin.y],
            along: [dx * u.x + dy * v.x, dx * u.y + dy * v.y],
            inverse: inverse * (1.0 / (ratio * ratio)),
        }
    }
}

/// Eight edges, and one over each squared length.
struct Edges<S: Simd> {
    start: [f32x8<S>; 2],
    along: [f32x8<S>; 2],
    inverse: f32x8<S>,
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    fn of(simd: S, block: &EdgeBlock) -> Self {
        let (x, y) = (load(simd, &block.ax), load(simd, &block.ay));
        let along = [load(simd, &block.bx) - x, load(simd, &block.by) - y];
        Self { start: [x, y], along, inverse: load(simd, &block.inverse_length_squared) }
    }

    /// The squared distances to the points that are `offset` from the starts.
    #[inline(always)]
    fn squared_to(&self, [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
        let [dx, dy] = self.along;
        let t = ((x * dx + y * dy) * self.inverse).at_least(0.0).at_most(1.0);
        let (x, y) = (x - dx * t, y - dy * t);
        x * x + y * y
    }

    /// Whether one of these edges surely crosses one of a block. It lowers `nearest` to the squared
    /// distances between the starts of either and the edges of the other, where within `outer`.
    #[inline(always)]
    fn meet(
        &self,
        simd: S,
        block: &EdgeBlock,
        outer: f32,
        margin: f32,
        nearest: &mut f32x8<S>,
    ) -> bool {
        let (Circle { center, radius }, [x, y]) = (block.circle, self.start);
        let squared = self.squared_to([-x + center.x, -y + center.y]);
        let lanes = squared.simd_le((radius + outer) * (radius + outer)).to_bitmask();
        let ours = [x, y, self.along[0], self.along[1], self.inverse];
        let ours = [0, 1, 2, 3, 4].map(
            #[inline(always)]
            |index| ours[index].to_array(),
        );
        let theirs = Self::of(simd, block);
        let ([ax, ay], [dx, dy]) = (theirs.start, theirs.along);
        let (slack, mut depth) = ((dx.abs() + dy.abs()) * (2.0 * margin), splat(simd, 0.0));
        for lane in set_lanes(lanes) {
            let (x, y) = (splat(simd, ours[0][lane % LANES]), splat(simd, ours[1][lane % LANES]));
            let (ex, ey) = (splat(simd, ours[2][lane % LANES]), splat(simd, ours[3][lane % LANES]));
            let edge = Self {
                start: [x, y],
                along: [ex, ey],
                inverse: splat(simd, ours[4][lane % LANES]),
            };
            let (wx, wy) = (x - ax, y - ay);
            *nearest =
                nearest.at_most(theirs.squared_to([wx, wy])).at_most(edge.squared_to([-wx, -wy]));
            // Each side is a start's area with the other edge, and the end's differs by the turn.
            let turn = dx * ey - dy * ex;
            let (our_side, their_side) = (dx * wy - dy * wx, ex * wy - ey * wx);
            let ours = (our_side + our_side + turn).abs() + slack;
            let theirs =
                (their_side + their_side + turn).abs() + (ex.abs() + ey.abs()) * (2.0 * margin);
            depth = depth.at_least(turn.abs() - ours.at_least(theirs));
        }
        depth.simd_gt(0.0).any_true()
    }
}
