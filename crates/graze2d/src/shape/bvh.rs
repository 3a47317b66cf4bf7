//! Binary trees of boxes, over a shape's parts and over each part's blocks of edges.

use crate::math::Rect;
use alloc::vec::Vec;

const LEAF: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Node {
    pub bounds: Rect,
    /// The item of a leaf, or the first child.
    first: u32,
    second: u32,
}

impl Node {
    pub fn leaf(bounds: Rect, item: usize) -> Self {
        Self { bounds, first: item as u32, second: LEAF }
    }
}

/// A node, with the means to reach those under it.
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
    pub fn bounds(self) -> &'a Rect {
        &self.node.bounds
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

    /// Calls `visit` on each item under boxes that `enter` accepts, until it returns true.
    #[inline]
    pub fn any(
        self,
        enter: &impl Fn(&Rect) -> bool,
        visit: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        enter(self.bounds())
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
    let middle = |node: &Node| node.bounds.min + node.bounds.max;
    let (bounds, middles) = leaves.iter().fold((Rect::EMPTY, Rect::EMPTY), |(all, mid), node| {
        (all.union(&node.bounds), mid.union(&Rect::new(middle(node), middle(node))))
    });
    let along_x = middles.size().x >= middles.size().y;
    let key = |node: &Node| if along_x { middle(node).x } else { middle(node).y };
    let half = leaves.len() / 2;
    // A total order, so that the halves do not depend on the selection algorithm.
    leaves
        .select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)).then(a.first.cmp(&b.first)));
    let first = build(nodes, start, start + half);
    let second = build(nodes, start + half, end);
    nodes.push(Node { bounds, first, second });
    nodes.len() as u32 - 1
}
