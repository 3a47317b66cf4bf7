//! Builds the tree of one cell.

use super::BRANCH;
use super::node::Node;
use crate::broad_phase::proxy::PROXY_BITS;
use crate::math::Rect;
use crate::math::simd::LANES;
use crate::support::buffers::make_room;
use alloc::vec::Vec;

/// An item, and the packet of its cell.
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

impl<L: Fn(u32) -> u32> Builder<'_, L> {
    /// Makes the packet the root of a tree of `items`.
    pub fn fill(&mut self, at: usize, items: &mut [Entry]) {
        if items.len() <= LANES {
            for (lane, &Entry { item, .. }) in items.iter().enumerate() {
                let proxy = item & PROXY_BITS;
                self.nodes[at].set(lane, self.aabbs[proxy as usize], (self.layers_of)(proxy), item);
            }
            return;
        }
        // A cell that is just too full keeps seven of its items, and so needs only one packet more.
        if items.len() < 2 * LANES {
            let (own, rest) = items.split_at_mut(LANES - 1);
            self.fill(at, own);
            return self.split(at, LANES - 1..LANES, rest);
        }
        let each = LANES.pow((items.len() - 1).ilog(LANES));
        self.split(at, 0..items.len().div_ceil(each), items);
    }

    /// Shares `items` among `lanes`, halving along the longer side.
    fn split(&mut self, at: usize, lanes: core::ops::Range<usize>, items: &mut [Entry]) {
        if lanes.len() == 1 {
            let child = self.nodes.len();
            make_room(self.nodes, child + 1);
            self.nodes.push(Node::EMPTY);
            self.fill(child, items);
            let (rect, layers) = self.nodes[child].summary();
            return self.nodes[at].set(lanes.start, rect, layers, child as u32 | BRANCH);
        }
        let aabbs = self.aabbs;
        let middle = |Entry { item, .. }: &Entry| {
            aabbs[(item & PROXY_BITS) as usize].min + aabbs[(item & PROXY_BITS) as usize].max
        };
        let spread = items
            .iter()
            .map(middle)
            .fold(Rect::EMPTY, |all, at| all.union(&Rect::new(at, at)))
            .size();
        let key = |item: &Entry| if spread.x >= spread.y { middle(item).x } else { middle(item).y };
        let (lane, half) =
            (lanes.start + lanes.len() / 2, items.len() * (lanes.len() / 2) / lanes.len());
        items.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = items.split_at_mut(half);
        self.split(at, lanes.start..lane, low);
        self.split(at, lane..lanes.end, high);
    }
}
