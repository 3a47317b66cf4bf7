//! A direct-mapped cache of edges' tallies. Simplification weighs the same new edges in pass after
//! pass.

use std::cell::Cell;

use super::target::Tally;
use crate::rings::Segment;

const SLOTS: usize = 2048;

pub struct Memo(Vec<Cell<(Segment, Tally)>>);

impl Default for Memo {
    fn default() -> Self {
        Self(vec![Cell::new(([[i32::MIN; 2]; 2], Tally::default())); SLOTS])
    }
}

impl Memo {
    #[inline]
    pub fn get(&self, segment: Segment, compute: impl FnOnce() -> Tally) -> Tally {
        let [a, b] = segment.map(|[x, y]| (x as u64) << 20 ^ y as u64);
        let hash = a.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b.wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let slot = &self.0[(hash >> 40) as usize % SLOTS];
        if slot.get().0 != segment {
            slot.set((segment, compute()));
        }
        slot.get().1
    }
}
