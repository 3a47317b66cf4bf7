//! A static bounding volume hierarchy (BVH) of AABBs, over a shape's parts or a part's edge blocks.
//!
//! It is built top down from the leaves' AABBs, by a median split of their centres along the
//! longer axis. A node's AABB contains its children's, and equal leaves give an equal tree.

use crate::math::Rect;
use alloc::vec::Vec;

const LEAF: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Node {
    pub aabb: Rect,
    /// The item of a leaf, or the first child.
    first: u32,
    /// The second child, or [`LEAF`].
    second: u32,
}

impl Node {
    pub fn leaf(aabb: Rect, item: usize) -> Self {
        Self { aabb, first: item as u32, second: LEAF }
    }
}

/// The subtree under one node.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    nodes: &'a [Node],
    node: &'a Node,
}

/// What is under a node.
pub enum Branch<'a> {
    Item(usize),
    Children([Tree<'a>; 2]),
}

impl<'a> Tree<'a> {
    #[inline]
    pub fn new(nodes: &'a [Node], root: u32) -> Self {
        Self { nodes, node: &nodes[root as usize] }
    }

    #[inline]
    pub fn aabb(self) -> &'a Rect {
        &self.node.aabb
    }

    #[inline]
    pub fn branch(self) -> Branch<'a> {
        match *self.node {
            Node { first, second: LEAF, .. } => Branch::Item(first as usize),
            Node { first, second, .. } => {
                Branch::Children([Self::new(self.nodes, first), Self::new(self.nodes, second)])
            }
        }
    }

    /// Calls `open` from the top down with each node's AABB and a leaf's item, and goes into the node
    /// if it returns true.
    pub fn descend(self, open: &mut impl FnMut(&Rect, Option<usize>) -> bool) {
        match self.branch() {
            Branch::Item(item) => _ = open(self.aabb(), Some(item)),
            Branch::Children(halves) if open(self.aabb(), None) => {
                halves.into_iter().for_each(|half| half.descend(open));
            }
            Branch::Children(_) => {}
        }
    }

    /// Calls `visit` on each item under AABBs that `enter` accepts. Stops and returns true as soon
    /// as `visit` does.
    #[inline]
    pub fn any(
        self,
        enter: &impl Fn(&Rect) -> bool,
        visit: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        enter(self.aabb())
            && match self.branch() {
                Branch::Item(item) => visit(item),
                Branch::Children([a, b]) => a.any(enter, visit) || b.any(enter, visit),
            }
    }
}

/// Joins the leaves `nodes[start..end]`, at least one, into a balanced tree and returns its root.
/// It sorts them in place and appends the inner nodes, so it needs no other memory.
pub fn build(nodes: &mut Vec<Node>, start: usize, end: usize) -> u32 {
    let leaves = &mut nodes[start..end];
    if leaves.len() == 1 {
        return start as u32;
    }
    // Twice the centre, which sorts the same.
    let center = |node: &Node| node.aabb.min + node.aabb.max;
    let (aabb, centers) = leaves.iter().fold((Rect::EMPTY, Rect::EMPTY), |(all, centers), node| {
        (all.union(&node.aabb), centers.union(&Rect::new(center(node), center(node))))
    });
    let along_x = centers.size().x >= centers.size().y;
    let key = |node: &Node| if along_x { center(node).x } else { center(node).y };
    let half = leaves.len() / 2;
    // A total order, so that the halves do not depend on the selection algorithm.
    let order = |a: &Node, b: &Node| key(a).total_cmp(&key(b)).then(a.first.cmp(&b.first));
    leaves.select_nth_unstable_by(half, order);
    let first = build(nodes, start, start + half);
    let second = build(nodes, start + half, end);
    nodes.push(Node { aabb, first, second });
    nodes.len() as u32 - 1
}
