//! Branch and bound over two BVHs at once. Each step splits the larger node, and takes the cheaper
//! half first. Every pair of items whose cost stays within the limit is visited.
//!
//! A small shape beside a large one would pay a cost for each level of the large one's tree. If the
//! caller bounds the region, the large one's wide BVH lists the few items there instead.

use super::shape_pair::Limit;
use crate::math::simd::vectorized;
use crate::math::tolerance::KERNEL_MARGIN;
use crate::math::{Affine, Circle, DVec2, Rect, Vec2};
use crate::narrow_phase::kernels::Around;
use crate::narrow_phase::placed::Placed;
use crate::shape::{Branch, CompiledPart, Node, Tree};

/// The most items that are listed. For more, it pays to take them in order of cost.
const MAX_LISTED: usize = 24;

/// One side of a walk: the parts of a shape, or the blocks of a part.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    shape: &'a Placed<'a>,
    tree: Tree<'a>,
    /// The root of the wide BVH over the same items, and a circle around them in their own frame.
    wide_root: Option<u32>,
    circle: Circle,
}

impl<'a> Side<'a> {
    /// `tree` is the one over all the shape's parts.
    #[inline(always)]
    pub fn of_parts(shape: &'a Placed<'a>, tree: Tree<'a>) -> Self {
        let (compiled, only) = (shape.compiled, shape.part_filter.only);
        let tree = only.map_or(tree, |part| compiled.part_leaf(part));
        let wide_root = compiled.wide_root.filter(|_| only.is_none());
        Self { shape, tree, wide_root, circle: compiled.enclosing }
    }

    #[inline(always)]
    pub fn of_blocks(shape: &'a Placed<'a>, part: &CompiledPart) -> Self {
        let tree = shape.compiled.block_tree(part);
        Self { shape, tree, wide_root: part.wide_root, circle: part.circle }
    }
}

/// A bound on what a walk is after: items that come within `gap` while the first side moves.
#[derive(Clone, Copy)]
pub struct Region {
    /// The map from a point of the first side, in its own frame, to its straight move.
    pub motion: Affine,
    pub gap: f64,
}

impl Region {
    #[inline]
    pub fn along(by: DVec2, gap: f64) -> Self {
        Self { motion: Affine { x: DVec2::ZERO, y: DVec2::ZERO, origin: by }, gap }
    }

    /// A circle in the frame of the `large` side, outside which none of its points can matter.
    /// `None` if that would leave out little.
    fn circle_in(&self, sides: &[Side<'_>; 2], large: usize) -> Option<(Vec2, f32)> {
        let (Side { shape, circle, .. }, frame) = (sides[1 - large], sides[large].shape.frame);
        let (inverse, own) = (1.0 / frame.determinant(), circle.center.to_f64());
        let local = |at: DVec2| DVec2::new(at.cross(frame.y), frame.x.cross(at)) * inverse;
        let center = shape.frame.point(own) - frame.origin;
        let by =
            if large == 0 { -self.motion.point(local(center)) } else { self.motion.point(own) };
        // The moves of two points differ by at most `spread` times the distance between them.
        let Affine { x, y, .. } = self.motion;
        let spread = x.x.abs() + x.y.abs() + y.x.abs() + y.y.abs();
        let spread = if spread == 0.0 { 0.0 } else { spread / sides[0].shape.scale };
        let (radius, length) = (f64::from(circle.radius) * shape.scale + self.gap, by.length());
        let radius = radius + 0.5 * length + 2.0 * spread * (radius + length);
        let Placed { scale, compiled, .. } = sides[large].shape;
        let rounding = f64::from(KERNEL_MARGIN) * (shape.reach() + radius) / scale;
        let radius = (radius / scale + rounding) as f32 + KERNEL_MARGIN * compiled.reach;
        (spread < 0.5 && radius < 0.5 * sides[large].circle.radius)
            .then(|| (local(center + by * 0.5).to_f32(), radius))
    }
}

/// It is not generic, since a copy for each query would add 45 kB to a wasm build.
pub struct TreeWalk<'a> {
    pub sides: [Side<'a>; 2],
    /// A lower bound for the items in two AABBs, each in its own frame.
    pub cost: &'a dyn Fn(&Rect, &Rect) -> f64,
    pub limit: &'a Limit,
}

impl TreeWalk<'_> {
    #[inline]
    pub fn run(&self, region: Option<Region>, visit: &mut dyn FnMut(usize, usize)) {
        let [a, b] = &self.sides;
        let radius = |side: &Side<'_>| f64::from(side.circle.radius) * side.shape.scale;
        let large = usize::from(radius(b) >= radius(a));
        if let (Some(region), Some(root)) = (region, self.sides[large].wide_root) {
            let mut leaves = [Node::leaf(Rect::EMPTY, 0); MAX_LISTED];
            if let Some(count) = list(&self.sides, large, root, &region, &mut leaves) {
                for leaf in (0..count).map(|leaf| Tree::new(&leaves, leaf)) {
                    self.start(if large == 0 { [leaf, b.tree] } else { [a.tree, leaf] }, visit);
                }
                return;
            }
        }
        self.start([a.tree, b.tree], visit);
    }

    fn start(&self, [a, b]: [Tree<'_>; 2], visit: &mut dyn FnMut(usize, usize)) {
        if (self.cost)(a.aabb(), b.aabb()) <= self.limit.get() {
            self.descend(a, b, visit);
        }
    }

    fn descend(&self, a: Tree<'_>, b: Tree<'_>, visit: &mut dyn FnMut(usize, usize)) {
        let size = |tree: Tree<'_>, side: usize| {
            tree.aabb().size().to_f64().largest() * self.sides[side].shape.scale
        };
        let pairs = match (a.branch(), b.branch()) {
            (Branch::Item(a), Branch::Item(b)) => return visit(a, b),
            (Branch::Children([p, q]), Branch::Item(_)) => [(p, b), (q, b)],
            (Branch::Children([p, q]), _) if size(a, 0) > size(b, 1) => [(p, b), (q, b)],
            (_, Branch::Children([p, q])) => [(a, p), (a, q)],
        };
        let cost = |(a, b): (Tree<'_>, Tree<'_>)| (self.cost)(a.aabb(), b.aabb());
        let costs = [cost(pairs[0]), cost(pairs[1])];
        let first = usize::from(costs[1] < costs[0]);
        for next in [first, 1 - first] {
            if costs[next] <= self.limit.get() {
                self.descend(pairs[next].0, pairs[next].1, visit);
            }
        }
    }
}

/// Fills `leaves` with the items of the `large` side in the region, and returns how many. `None` if
/// they are too many, or the region is too large to be worth it.
fn list(
    sides: &[Side<'_>; 2],
    large: usize,
    root: u32,
    region: &Region,
    leaves: &mut [Node; MAX_LISTED],
) -> Option<u32> {
    let (center, radius) = region.circle_in(sides, large)?;
    vectorized!(simd => {
        let mut walk = Around::new(&sides[large].shape.compiled.wide_nodes, root, center, radius);
        let mut count = 0;
        while let Some((item, aabb)) = walk.next_with_aabb(simd) {
            *leaves.get_mut(count as usize)? = Node::leaf(aabb, item);
            count += 1;
        }
        Some(count)
    })
}
