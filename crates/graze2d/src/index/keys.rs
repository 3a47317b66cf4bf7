//! Pairs of slots, and their sorting.

use super::scratch;
use alloc::vec::Vec;

/// Two slots, the lower first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    #[inline]
    pub fn slots(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

#[derive(Default)]
pub struct Sorter {
    spare: Vec<Key>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Sorts keys whose slots are below `slots`, and drops repeats.
    #[inline]
    pub fn sort(&mut self, keys: &mut Vec<Key>, slots: usize) {
        if keys.len() < 128 || keys.len() > u32::MAX as usize {
            keys.sort_unstable();
        } else {
            let bits = usize::BITS - slots.leading_zeros();
            if keys.len() > 2 * slots {
                self.radix_sort(keys, 0, bits);
                self.radix_sort(keys, 32, bits);
            } else {
                self.radix_sort(keys, 32, bits);
                sort_runs(keys);
            }
        }
        keys.dedup();
    }

    /// A stable sort by the slot at `shift`, in two passes.
    fn radix_sort(&mut self, keys: &mut [Key], shift: u32, bits: u32) {
        let width = bits.div_ceil(2);
        let digit =
            |key: Key, pass: u32| (key.0 >> (shift + pass * width)) as usize & ((1 << width) - 1);
        let spare = scratch(&mut self.spare, keys.len());
        let counts = scratch(&mut self.counts, 2 << width);
        counts.fill(0);
        let (low, high) = counts.split_at_mut(1 << width);
        for &key in &*keys {
            low[digit(key, 0)] += 1;
            high[digit(key, 1)] += 1;
        }
        let pass = |from: &[Key], to: &mut [Key], places: &mut [u32], pass: u32| {
            super::strip::into_starts(places);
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

/// Sorts keys that are in order of their first slots, of which few share one.
fn sort_runs(keys: &mut [Key]) {
    // Two rounds of bubbling, with no branch, sort runs of up to three.
    for _ in 0..2 {
        let mut carried = keys[0];
        for index in 1..keys.len() {
            (keys[index - 1], carried) = (carried.min(keys[index]), carried.max(keys[index]));
        }
        keys[keys.len() - 1] = carried;
    }
    let mut index = 1;
    while index < keys.len() {
        if keys[index - 1] > keys[index] {
            let same = |key: &&Key| key.slots()[0] == keys[index].slots()[0];
            let start = index - keys[..index].iter().rev().take_while(same).count();
            index += keys[index..].iter().take_while(same).count();
            keys[start..index].sort_unstable();
        }
        index += 1;
    }
}
