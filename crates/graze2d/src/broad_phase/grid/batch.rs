//! Many AABB queries against the grid at once. Boxes go in, and the keys of the pairs that they
//! overlap come out. Every query's cells are listed before any is tested, so that the waits for
//! their memory overlap.

use super::Grid;
use super::node::cell_flags;
use crate::broad_phase::lane_hits;
use crate::broad_phase::lane_hits::LaneHits;
use crate::broad_phase::pair_key::PairKey;
use crate::broad_phase::proxy::{PROXY_BITS, ProxyId};
use crate::math::Rect;
use crate::math::simd::{prefetch, set_lanes, vectorized};
use crate::support::buffers;
use crate::support::buffers::scratch;
use alloc::vec::Vec;
use core::cell::Cell;
use fearless_simd::prelude::*;

/// How many cells ahead to prefetch.
const AHEAD: usize = 12;

/// An AABB of a proxy that looks for others on a layer of `mask`.
#[derive(Clone, Copy)]
pub struct BoxQuery {
    pub aabb: Rect,
    pub id: ProxyId,
    pub mask: u32,
}

#[derive(Default)]
pub struct Batch {
    pub queries: Vec<BoxQuery>,
    /// Each query with the root node of each of its cells. Until that is tested, `lanes` holds the
    /// cell flags that an item must have.
    visits: Vec<LaneHits>,
}

type AddPair<'a> = &'a mut dyn FnMut(ProxyId, ProxyId);

impl Batch {
    /// The number of queries that stay in the first cache, with their cells.
    pub const FULL: usize = 256;

    /// Appends each query's pair with each other proxy that it overlaps. `proxy_of` maps an id in the
    /// grid to its proxy, and whether that is wanted.
    #[inline]
    pub fn run(
        &mut self,
        grid: &Grid,
        out: &mut Vec<PairKey>,
        proxy_of: impl Fn(u32) -> (ProxyId, bool),
    ) {
        if grid.len() == 0 {
            return;
        }
        let mut add = |id: ProxyId, item: u32| {
            if let (other, true) = proxy_of(item)
                && other != id
            {
                buffers::push(out, PairKey::new(id, other));
            }
        };
        let count = self.list_visits(grid, &mut add);
        let count = self.test_visits(grid, count, &mut add);
        lane_hits::expand(&mut self.visits[..count], out, |index, node, lane| {
            let id = self.queries[index].id;
            let (other, is_wanted) = proxy_of(grid.nodes[node].items[lane] & PROXY_BITS);
            (PairKey::new(id, other), (other != id) & is_wanted)
        });
    }

    /// Lists the visits, and returns how many. A query of more than two cells a side is run at once.
    fn list_visits(&mut self, grid: &Grid, add: AddPair<'_>) -> usize {
        let visits = scratch(&mut self.visits, 5 * self.queries.len() + 5);
        let (cells, mut count) = (grid.cells, 0);
        for (index, BoxQuery { aabb, id, mask }) in (0..).zip(&self.queries) {
            let (low, high) = (cells.of(aabb.min.to_f64()), cells.of(aabb.max.to_f64()));
            let (is_wide, is_tall) = (high[0] - low[0], high[1] - low[1]);
            if is_wide | is_tall > 1 {
                grid.overlapping(aabb, *mask, &mut |other| add(*id, other));
                continue;
            }
            let (first, row) = (1 + cells.index(low) as u32, cells.count[0]);
            // Always written, but kept only if the AABB reaches the cell, which is hard to predict.
            for (base, lanes, is_reached) in [
                (first, 0, 1),
                (first + 1, cell_flags(true, false), is_wide),
                (first + row, cell_flags(false, true), is_tall),
                (first + row + 1, cell_flags(true, true), is_wide & is_tall),
                (0, 0, u32::from(grid.stats.big > 0)),
            ] {
                visits[count] = LaneHits { index, base, lanes };
                count += is_reached as usize;
            }
        }
        count
    }

    /// Keeps the visits that met an item, and returns how many. A cell's subtrees are searched at once.
    fn test_visits(&mut self, grid: &Grid, len: usize, add: AddPair<'_>) -> usize {
        let (visits, nodes, mut count) = (&mut self.visits[..len], &grid.nodes[..], 0);
        visits.iter().take(AHEAD).for_each(|visit| prefetch(&nodes[visit.base as usize]));
        vectorized!(simd => for at in 0..len {
            if let Some(later) = visits.get(at + AHEAD) {
                prefetch(&nodes[later.base as usize]);
            }
            let visit @ LaneHits { index, base, lanes: flags } = visits[at];
            let BoxQuery { aabb, id, mask } = &self.queries[index as usize];
            let node = &nodes[base as usize];
            let lanes = node.overlapping(simd, aabb, *mask, flags);
            let children = node.children(simd).to_bitmask();
            for lane in set_lanes(lanes & children) {
                let add = &mut |other| add(*id, other);
                grid.overlapping_tree(node.child(lane), aabb, [*mask, flags], &Cell::new(1.0), add);
            }
            visits[count] = LaneHits { lanes: (lanes & !children) as u32, ..visit };
            count += usize::from(lanes & !children != 0);
        });
        count
    }
}
