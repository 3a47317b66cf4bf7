//! A BVH with eight children to a node, one array per coordinate, so that one vector tests them
//! all.
//!
//! Over a part's blocks it is a strip tree: each child is a run of consecutive edges, or some whole
//! rings. A run that lies to one side of a point crosses the point's even-odd ray as the segment
//! between its ends does, so a containment test enters only the nodes around the point. Over parts
//! and over rings it is the binary BVH, with three levels to a node.

use super::bvh::{self, Branch, Node, Tree};
use super::compiled::EdgeBlock;
use crate::math::Rect;
use crate::math::simd::{LANES, Lanes};
use alloc::vec::Vec;
use core::ops::Range;

/// The most levels of a tree. Within the limit on edges, rings need seven and a ring's blocks six.
pub const MAX_DEPTH: usize = 16;

/// The bit that marks a link to a block or a part.
const ITEM: u32 = 1 << 31;

#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct WideNode {
    pub min_x: Lanes,
    pub min_y: Lanes,
    pub max_x: Lanes,
    pub max_y: Lanes,
    links: [u32; LANES],
    /// A bit for each lane that has a child.
    pub lanes: u8,
    /// The y of each run's first and last vertex. They are equal for whole rings, and for parts.
    pub end_ys: [Lanes; 2],
}

/// What is under one lane of a node.
pub enum Link {
    Node(u32),
    /// A block, or a part.
    Item(usize),
}

impl WideNode {
    #[inline(always)]
    pub fn link(&self, lane: usize) -> Link {
        let link = self.links[lane % LANES];
        if link & ITEM == 0 { Link::Node(link) } else { Link::Item((link & !ITEM) as usize) }
    }

    #[inline(always)]
    pub fn aabb(&self, lane: usize) -> Rect {
        let lane = lane % LANES;
        Rect::new([self.min_x[lane], self.min_y[lane]], [self.max_x[lane], self.max_y[lane]])
    }

    fn add(&mut self, Child { aabb, end_ys, link }: Child) {
        let lane = self.lanes.count_ones() as usize;
        [self.min_x[lane], self.min_y[lane]] = aabb.min.into();
        [self.max_x[lane], self.max_y[lane]] = aabb.max.into();
        [self.end_ys[0][lane], self.end_ys[1][lane]] = end_ys;
        self.links[lane] = link;
        self.lanes |= 1 << lane;
    }
}

#[derive(Clone, Copy)]
struct Child {
    aabb: Rect,
    end_ys: [f32; 2],
    link: u32,
}

/// Adds the tree over the `count` parts of a binary BVH, at least two, and returns its root.
pub fn over_parts(nodes: &mut Vec<WideNode>, tree: Tree<'_>, count: usize) -> u32 {
    let leaf = |part: usize, aabb| Child { aabb, end_ys: [0.0; 2], link: ITEM | part as u32 };
    collapse(nodes, tree, height(count), &leaf).link
}

/// Adds the tree over the blocks of a part, at least two, and returns its root. Only a polygon of
/// several rings needs scratch memory.
pub fn over_blocks(
    nodes: &mut Vec<WideNode>,
    blocks: &[EdgeBlock],
    Range { mut start, end }: Range<usize>,
    filled: bool,
) -> u32 {
    let mut rings = Vec::new();
    while start < end {
        let closes =
            |&last: &usize| filled && blocks[last].end(LANES - 1) == blocks[start].start(0);
        let next = (start..end).find(closes).map_or(end, |last| last + 1);
        let ring = run(nodes, blocks, start..next);
        if next == end && rings.is_empty() {
            return ring.link;
        }
        rings.push(ring);
        start = next;
    }
    let mut binary =
        Vec::from_iter((0..rings.len()).map(|ring| Node::leaf(rings[ring].aabb, ring)));
    let root = bvh::build(&mut binary, 0, rings.len());
    collapse(nodes, Tree::new(&binary, root), height(rings.len()), &|ring, _| rings[ring]).link
}

/// The subtree over consecutive blocks of one ring or line.
fn run(
    nodes: &mut Vec<WideNode>,
    blocks: &[EdgeBlock],
    Range { start, end }: Range<usize>,
) -> Child {
    let end_ys = [blocks[start].start(0).y, blocks[end - 1].end(LANES - 1).y];
    if end - start == 1 {
        return Child { aabb: blocks[start].aabb(), end_ys, link: ITEM | start as u32 };
    }
    let stride = LANES.pow((end - start - 1).ilog(LANES));
    let (mut node, mut aabb) = (WideNode::default(), Rect::EMPTY);
    for first in (start..end).step_by(stride) {
        let child = run(nodes, blocks, first..end.min(first + stride));
        aabb = aabb.union(&child.aabb);
        node.add(child);
    }
    nodes.push(node);
    Child { aabb, end_ys, link: nodes.len() as u32 - 1 }
}

/// The levels under the root of a balanced binary tree with this many leaves.
fn height(leaves: usize) -> u32 {
    leaves.next_power_of_two().ilog2()
}

/// The subtree for a binary tree of this `height`. The top node takes the odd levels, so that the
/// many nodes at the bottom are at least half full.
fn collapse(
    nodes: &mut Vec<WideNode>,
    tree: Tree<'_>,
    height: u32,
    leaf: &dyn Fn(usize, Rect) -> Child,
) -> Child {
    if let Branch::Item(item) = tree.branch() {
        return leaf(item, *tree.aabb());
    }
    let (mut node, levels) = (WideNode::default(), (height - 1) % LANES.ilog2() + 1);
    each_below(tree, levels, &mut |child| node.add(collapse(nodes, child, height - levels, leaf)));
    nodes.push(node);
    Child { aabb: *tree.aabb(), end_ys: [0.0; 2], link: nodes.len() as u32 - 1 }
}

/// Visits the subtrees that are this many levels down, and any leaves above them.
fn each_below(tree: Tree<'_>, levels: u32, visit: &mut dyn FnMut(Tree<'_>)) {
    match tree.branch() {
        Branch::Children(halves) if levels > 0 => {
            halves.into_iter().for_each(|half| each_below(half, levels - 1, visit));
        }
        _ => visit(tree),
    }
}
