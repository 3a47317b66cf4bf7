//! Many boxes against the grid. Listing their cells first lets the waits for memory overlap.

use super::{FIRST, Grid};
use crate::index::meeting::{self, Meeting};
use crate::index::{Key, SLOT};
use crate::math::Rect;
use crate::math::simd::{prefetch, set_lanes, vectorized};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// A box of a body that looks for others on a layer of `mask`.
#[derive(Clone, Copy)]
pub struct Seeker {
    pub rect: Rect,
    pub slot: u32,
    pub mask: u32,
}

#[derive(Default)]
pub struct Batch {
    pub seekers: Vec<Seeker>,
    /// Each seeker with each of its cells. Until it is tested, `lanes` holds the flags to ask for.
    visits: Vec<Meeting>,
}

/// How many cells ahead to ask for memory.
const AHEAD: usize = 12;

impl Batch {
    /// So many seekers and their cells stay in the first cache.
    pub const FULL: usize = 256;

    /// Empties the batch, and appends the pair of each seeker with each other slot that it
    /// overlaps and that is `wanted`.
    #[inline]
    pub fn pair(&mut self, grid: &Grid, keys: &mut Vec<Key>, wanted: impl Fn(u32) -> bool) {
        let mut add = |slot: u32, other: u32| {
            if other != slot && wanted(other) {
                keys.push(Key::new(slot, other));
            }
        };
        let count = self.list(grid, &mut add);
        let count = self.test(grid, count, &mut add);
        meeting::expand(&mut self.visits[..count], keys, |index, packet, lane| {
            let (slot, other) = (self.seekers[index].slot, grid.packets[packet].items[lane] & SLOT);
            (Key::new(slot, other), (other != slot) & wanted(other))
        });
        self.seekers.clear();
    }

    /// Lists the visits and returns how many. Large seekers go straight to `add`.
    fn list(&mut self, grid: &Grid, add: &mut dyn FnMut(u32, u32)) -> usize {
        let visits = crate::index::scratch(&mut self.visits, 5 * self.seekers.len() + 5);
        let (cells, mut count) = (grid.cells, 0);
        for (index, Seeker { rect, slot, mask }) in (0..).zip(&self.seekers) {
            let (low, high) = (cells.of(rect.min.wide()), cells.of(rect.max.wide()));
            let (wide, tall) = (high[0] - low[0], high[1] - low[1]);
            if wide | tall > 1 {
                grid.overlapping(rect, *mask, &mut |other| add(*slot, other));
                continue;
            }
            let (first, row) = (1 + cells.index(low) as u32, cells.count[0]);
            // Written always and kept only if the box reaches the cell: no branch on that.
            for (base, lanes, reaches) in [
                (first, 0, 1),
                (first + 1, FIRST[0], wide),
                (first + row, FIRST[1], tall),
                (first + row + 1, FIRST[0] | FIRST[1], wide & tall),
                (0, 0, u32::from(grid.tally.big > 0)),
            ] {
                visits[count] = Meeting { index, base, lanes };
                count += reaches as usize;
            }
        }
        count
    }

    /// Keeps the visits that met an item, and returns how many. Trees go straight to `add`.
    fn test(&mut self, grid: &Grid, len: usize, add: &mut dyn FnMut(u32, u32)) -> usize {
        let (visits, packets, mut count) = (&mut self.visits[..len], &grid.packets[..], 0);
        visits.iter().take(AHEAD).for_each(|visit| prefetch(&packets[visit.base as usize]));
        vectorized!(simd => for at in 0..len {
            if let Some(later) = visits.get(at + AHEAD) {
                prefetch(&packets[later.base as usize]);
            }
            let visit @ Meeting { index, base, lanes: flags } = visits[at];
            let (Seeker { rect, slot, mask }, packet) = (&self.seekers[index as usize], &packets[base as usize]);
            let (lanes, children) = (packet.overlapping(simd, rect, *mask, flags), packet.children(simd).to_bitmask());
            for lane in set_lanes(lanes & children) {
                grid.overlapping_under(packet.child(lane), rect, [*mask, flags], &mut |other| add(*slot, other));
            }
            visits[count] = Meeting { lanes: (lanes & !children) as u32, ..visit };
            count += usize::from(lanes & !children != 0);
        });
        count
    }
}
