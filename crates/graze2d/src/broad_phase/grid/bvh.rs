//! Builds the eight-wide BVH of one crowded cell, top down, by splitting at the median of the
//! AABBs' centres along their longer spread. The cell's items go in, and nodes are appended to the
//! grid's. Each child's lane gets the union of the AABBs and layers under it.

use super::node::{BRANCH, Node};
use crate::broad_phase::proxy::{PROXY_BITS, ProxyId};
use crate::math::Rect;
use crate::math::simd::LANES;
use crate::support::buffers::make_room;
use alloc::vec::Vec;

/// An item, and the root node of its cell.
#[derive(Clone, Copy)]
pub struct Entry {
    pub root: u32,
    pub item: u32,
}

pub struct Builder<'a, L> {
    pub nodes: &'a mut Vec<Node>,
    pub aabbs: &'a [Rect],
    pub layers_of: L,
}

impl<L: Fn(ProxyId) -> u32> Builder<'_, L> {
    /// Makes node `at` the root of a tree of `items`.
    pub fn fill(&mut self, at: usize, items: &mut [Entry]) {
        if items.len() <= LANES {
            for (lane, &Entry { item, .. }) in items.iter().enumerate() {
                let id = item & PROXY_BITS;
                self.nodes[at].set(lane, self.aabbs[id as usize], (self.layers_of)(id), item);
            }
            return;
        }
        // A node that is only a little too full keeps seven items, and so needs just one child.
        if items.len() < 2 * LANES {
            let (own, rest) = items.split_at_mut(LANES - 1);
            self.fill(at, own);
            return self.split(at, LANES - 1..LANES, rest);
        }
        let per_child = LANES.pow((items.len() - 1).ilog(LANES));
        self.split(at, 0..items.len().div_ceil(per_child), items);
    }

    /// Divides `items` among some lanes of node `at`, and gives each of those lanes a child.
    fn split(&mut self, at: usize, lanes: core::ops::Range<usize>, items: &mut [Entry]) {
        if lanes.len() == 1 {
            let child = self.nodes.len();
            make_room(self.nodes, child + 1);
            self.nodes.push(Node::EMPTY);
            self.fill(child, items);
            let (aabb, layers) = self.nodes[child].summary();
            return self.nodes[at].set(lanes.start, aabb, layers, child as u32 | BRANCH);
        }
        let aabbs = self.aabbs;
        // Twice the centre, which sorts the same.
        let center = |entry: &Entry| {
            let Rect { min, max } = aabbs[(entry.item & PROXY_BITS) as usize];
            min + max
        };
        let points = items.iter().map(center).map(|point| Rect::new(point, point));
        let spread = points.fold(Rect::EMPTY, |all, point| all.union(&point)).size();
        let key = |item: &Entry| if spread.x >= spread.y { center(item).x } else { center(item).y };
        let lane = lanes.start + lanes.len() / 2;
        let half = items.len() * (lanes.len() / 2) / lanes.len();
        items.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = items.split_at_mut(half);
        self.split(at, lanes.start..lane, low);
        self.split(at, lane..lanes.end, high);
    }
}
