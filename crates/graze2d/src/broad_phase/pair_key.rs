//! Pairs of slots, and their sorting.

use crate::support::buffers::{into_starts, keep_if, scratch};
use alloc::vec::Vec;

/// Two slots, the lower first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey(u64);

impl PairKey {
    /// After every other key.
    pub const LAST: Self = Self(u64::MAX);

    #[inline]
    pub fn ordered([low, high]: [u32; 2]) -> Self {
        Self(u64::from(low) << 32 | u64::from(high))
    }
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self::ordered([a.min(b), a.max(b)])
    }

    #[inline]
    pub fn slots(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

#[derive(Default)]
pub struct Sorter {
    spare: Vec<PairKey>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Sorts keys whose slots are below `slots`, and drops repeats.
    #[inline]
    pub fn sort(&mut self, keys: &mut Vec<PairKey>, slots: usize) {
        // A pass costs as much for each slot as for each key, and its counts must stay in cache.
        let is_dense = (slots.max(128)..=u32::MAX as usize).contains(&keys.len());
        if is_dense && slots <= 1 << 16 {
            self.radix_sort(keys, slots);
        } else {
            keys.sort_unstable();
        }
        let mut last = PairKey::LAST;
        keep_if(keys, 0, |key| core::mem::replace(&mut last, key) != key);
    }

    /// Two counting sorts: by the higher slot, and then by the lower.
    fn radix_sort(&mut self, keys: &mut [PairKey], radix: usize) {
        let digit = |key: PairKey, pass: usize| key.slots()[1 - pass] as usize;
        let spare = scratch(&mut self.spare, keys.len());
        let counts = scratch(&mut self.counts, 2 * radix);
        counts.fill(0);
        let (low, high) = counts.split_at_mut(radix);
        for &key in &*keys {
            low[digit(key, 0)] += 1;
            high[digit(key, 1)] += 1;
        }
        let pass = |from: &[PairKey], to: &mut [PairKey], places: &mut [u32], pass: usize| {
            into_starts(places);
            for &key in from {
                let place = &mut places[digit(key, pass)];
                to[*place as usize] = key;
                *place += 1;
            }
        };
        pass(keys, spare, low, 0);
        pass(spare, keys, high, 1);
    }
}
