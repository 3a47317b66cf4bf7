//! Depth-first walks over a wide BVH in `f32`: to the items around a point, and to the items along
//! a path, nearest first. Each gives one block or part at a time, and leaves out only those whose
//! AABBs are out of reach. The order depends on the tree and the query alone.

use crate::math::simd::{LANES, OrderedLanes, load, splat};
use crate::math::tolerance::MIN_SLOPE;
use crate::math::{Ordered, Rect, Vec2, sqrt_f32};
use crate::shape::{Link, MAX_DEPTH, WideNode};
use fearless_simd::{f32x8, prelude::*, u32x8};

/// The nodes that have lanes left to visit. Each entry is a node's index above a byte of lanes.
struct Stack {
    entries: [u32; MAX_DEPTH],
    len: usize,
}

impl Stack {
    const EMPTY: Self = Self { entries: [0; MAX_DEPTH], len: 0 };

    /// Pushes the node if it has any lanes left, with no branch on that.
    #[inline(always)]
    fn push(&mut self, node: u32, lanes: u8) {
        self.entries[self.len % MAX_DEPTH] = node << LANES | u32::from(lanes);
        self.len += usize::from(lanes != 0);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u32, u8)> {
        self.len = self.len.checked_sub(1)?;
        let entry = self.entries[self.len % MAX_DEPTH];
        Some((entry >> LANES, entry as u8))
    }
}

/// A walk to the items that are within reach of a point.
pub struct Around<'a> {
    nodes: &'a [WideNode],
    point: Vec2,
    reach: f32,
    stack: Stack,
    /// The node to enter next, if it is not on the stack.
    root: Option<u32>,
    /// The parity of the bits is that of the crossings of a ray towards +x, with the edges that the
    /// walk has passed by.
    pub crossings: u8,
}

impl<'a> Around<'a> {
    #[inline(always)]
    pub fn new(nodes: &'a [WideNode], root: u32, point: Vec2, reach: f32) -> Self {
        Self { nodes, point, reach, stack: Stack::EMPTY, root: Some(root), crossings: 0 }
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Option<usize> {
        Some(self.next_with_aabb(simd)?.0)
    }

    #[inline(always)]
    pub fn next_with_aabb<S: Simd>(&mut self, simd: S) -> Option<(usize, Rect)> {
        let (mut index, mut lanes) = match self.root.take() {
            Some(root) => (root, self.enter(simd, root)),
            None => (0, 0),
        };
        loop {
            if lanes == 0 {
                (index, lanes) = self.stack.pop()?;
            }
            self.stack.push(index, lanes & (lanes - 1));
            let (node, lane) = (&self.nodes[index as usize], lanes.trailing_zeros() as usize);
            match node.link(lane) {
                Link::Item(item) => return Some((item, node.aabb(lane))),
                Link::Node(child) => (index, lanes) = (child, self.enter(simd, child)),
            }
        }
    }

    /// Returns the node's lanes that are in reach, and counts the crossings of the others.
    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, index: u32) -> u8 {
        let node = &self.nodes[index as usize];
        let (x, y) = (splat(simd, self.point.x), splat(simd, self.point.y));
        let ahead = load(simd, &node.min_x) - x;
        let dx = ahead.at_least(x - load(simd, &node.max_x)).at_least(0.0);
        let dy = (load(simd, &node.min_y) - y).at_least(y - load(simd, &node.max_y)).at_least(0.0);
        let near = (dx * dx + dy * dy).simd_le(self.reach * self.reach).to_bitmask() as u8;
        let (start, end) = (y - load(simd, &node.end_ys[0]), y - load(simd, &node.end_ys[1]));
        self.crossings ^= signs((start.to_bits() ^ end.to_bits()) & !ahead.to_bits()) & !near;
        near & node.lanes
    }
}

/// A bit for each lane whose sign bit is set.
#[inline(always)]
pub fn signs<S: Simd>(bits: u32x8<S>) -> u8 {
    bits.cast_signed().simd_lt(0).to_bitmask() as u8
}

/// A straight path in a shape's frame.
#[derive(Clone, Copy)]
pub struct Path {
    pub from: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    pub length: f32,
}

impl Path {
    /// A move of well under the `margin` gets any heading, since its own may be only rounding.
    #[inline(always)]
    pub fn new(from: Vec2, by: Vec2, margin: f32) -> Self {
        let length = sqrt_f32(by.dot(by));
        let heading =
            if length > 0.25 * margin { by * (1.0 / length) } else { Vec2::new(1.0, 0.0) };
        Self { from, heading, length }
    }
}

/// Distances along a path as sort keys. The low bits of each hold its place in a list, and what
/// they replace only rounds the distance down.
pub struct Keys;

impl Keys {
    const PLACES: u32 = 4 * LANES as u32 - 1;
    /// Above the key of any distance.
    pub const NONE: u32 = u32::MAX;

    /// The keys of the `group`th eight distances. A negative one sorts after any limit.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, distances: f32x8<S>, group: usize) -> u32x8<S> {
        let places = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (group * LANES) as u32;
        distances.to_bits() & !Self::PLACES | places
    }

    #[inline(always)]
    pub fn place(key: u32) -> usize {
        (key & Self::PLACES) as usize
    }

    #[inline(always)]
    pub fn distance(key: u32) -> f32 {
        f32::from_bits(key & !Self::PLACES)
    }

    /// The greatest key of a distance of up to `limit`, which is not negative.
    #[inline(always)]
    pub fn last_within(limit: f32) -> u32 {
        limit.to_bits() | Self::PLACES
    }
}

/// A walk to the items that are within reach of a path, by the slab test.
pub struct Along<'a> {
    nodes: &'a [WideNode],
    from: Vec2,
    /// One over each coordinate of the heading.
    inverse: Vec2,
    reach: f32,
    stack: Stack,
}

impl<'a> Along<'a> {
    #[inline(always)]
    pub fn new(nodes: &'a [WideNode], root: u32, path: &Path, reach: f32) -> Self {
        let invert = |value: f32| 1.0 / value.abs().at_least(MIN_SLOPE).copysign(value);
        let inverse = Vec2::new(invert(path.heading.x), invert(path.heading.y));
        let mut walk = Self { nodes, from: path.from, inverse, reach, stack: Stack::EMPTY };
        walk.stack.push(root, u8::MAX);
        walk
    }

    /// The next item that the path reaches within a length of `limit`. A node is tested again each
    /// time that the walk returns to it, since the limit may have fallen.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, limit: f32) -> Option<usize> {
        let Self { from, inverse, reach, .. } = *self;
        let (low, high) = (from + Vec2::new(reach, reach), from - Vec2::new(reach, reach));
        let (mut index, mut lanes) = self.stack.pop()?;
        loop {
            let node = &self.nodes[index as usize];
            let x0 = (load(simd, &node.min_x) - low.x) * inverse.x;
            let x1 = (load(simd, &node.max_x) - high.x) * inverse.x;
            let y0 = (load(simd, &node.min_y) - low.y) * inverse.y;
            let y1 = (load(simd, &node.max_y) - high.y) * inverse.y;
            let enter = x0.at_most(x1).at_least(y0.at_most(y1)).at_least(0.0);
            let leave = x0.at_least(x1).at_most(y0.at_least(y1)).at_most(limit);
            lanes &= enter.simd_le(leave).to_bitmask() as u8 & node.lanes;
            if lanes == 0 {
                (index, lanes) = self.stack.pop()?;
                continue;
            }
            let mut lane = lanes.trailing_zeros() as usize;
            if lanes & (lanes - 1) != 0 {
                // The absolute value makes 0 and -0 alike.
                let bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]) & u32::from(lanes);
                let enter = bits.simd_eq(0).select(splat(simd, -1.0), enter.abs());
                lane = Keys::place(Keys::of(simd, enter, 0).reduce_min()) % LANES;
                self.stack.push(index, lanes & !(1 << lane));
            }
            match node.link(lane) {
                Link::Item(item) => return Some(item),
                Link::Node(child) => (index, lanes) = (child, u8::MAX),
            }
        }
    }
}
