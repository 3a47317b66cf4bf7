//! Pairs of slots, and their sorting.

use crate::math::simd::prefetch_ahead;
use crate::support::buffers::{into_starts, keep_if, make_ample_room, scratch};
use crate::support::id_set::IdSet;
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
    pub fn ids(self) -> [u32; 2] {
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
        if keys.len() < 128 || keys.len() > u32::MAX as usize {
            keys.sort_unstable();
        } else {
            let bits = usize::BITS - slots.leading_zeros();
            let (half, all) = (bits.div_ceil(2), u32::MAX >> (32 - bits));
            if keys.len() < 3 * slots / 2 {
                self.sort_by_digits(keys, [32, 32 + half], all >> (bits - half), 1 << half);
                sort_runs(keys);
            } else if slots <= 1 << 16 {
                self.sort_by_digits(keys, [0, 32], all, slots);
            } else {
                self.sort_by_digits(keys, [0, half], all >> (bits - half), 1 << half);
                self.sort_by_digits(keys, [32, 32 + half], all >> (bits - half), 1 << half);
            }
        }
        let mut last = PairKey::LAST;
        keep_if(keys, 0, |key| core::mem::replace(&mut last, key) != key);
    }

    /// A stable sort by two digits below `radix`, the lesser first: the bits of `mask` at each shift.
    fn sort_by_digits(&mut self, keys: &mut [PairKey], shifts: [u32; 2], mask: u32, radix: usize) {
        let digit = |key: PairKey, pass: usize| ((key.0 >> shifts[pass]) as u32 & mask) as usize;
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

/// Sorts keys that are in order of their first slots, of which few share one.
fn sort_runs(keys: &mut [PairKey]) {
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
            let same = |key: &&PairKey| key.ids()[0] == keys[index].ids()[0];
            let start = index - keys[..index].iter().rev().take_while(same).count();
            index += keys[index..].iter().take_while(same).count();
            keys[start..index].sort_unstable();
        }
        index += 1;
    }
}

/// Replaces the items of the slots that are `stale` with the `fresh` ones. The two lists and
/// the set must be sorted.
#[inline]
pub fn replace_pairs<T: Copy>(
    items: &mut Vec<T>,
    key: impl Fn(&T) -> PairKey,
    stale: &IdSet,
    fresh: &[T],
) {
    let mut kept = drop_stale(items, &key, stale);
    items.truncate(kept);
    make_ample_room(items, kept + fresh.len());
    items.extend_from_slice(fresh);
    // From the back, each fresh item moves the run that comes after it.
    for (before, item) in fresh.iter().enumerate().rev() {
        if kept == 0 {
            return items[..=before].copy_from_slice(&fresh[..=before]);
        }
        let is_earlier = |other: &T| key(other) < key(item);
        let mut span = 1;
        while span < kept && !is_earlier(&items[kept - span]) {
            span *= 4;
        }
        let start = kept.saturating_sub(span);
        let at = start + items[start..kept].partition_point(is_earlier);
        items.copy_within(at..kept, at + before + 1);
        (items[at + before], kept) = (*item, at);
    }
}

/// Moves the items that stay to the front, and returns how many. Mostly few go, or nearly all.
#[inline(never)]
fn drop_stale<T: Copy>(items: &mut [T], key: impl Fn(&T) -> PairKey, stale: &IdSet) -> usize {
    const GROUP: usize = 8;
    // All from `start` up to the group stay. The stale slots below its first are behind.
    let (mut kept, mut start, mut ahead) = (0, 0, stale.ids());
    for first in (0..items.len()).step_by(GROUP) {
        prefetch_ahead(items, first);
        if let Some(group) = items[first..].first_chunk::<GROUP>() {
            let [least, most] = [0, GROUP - 1].map(|index| key(&group[index]).ids()[0]);
            while ahead.first().is_some_and(|&slot| slot < least) {
                ahead = &ahead[1..];
            }
            if ahead.first().is_none_or(|&slot| slot > most)
                && !group.iter().fold(false, |any, item| any | stale.contains(key(item).ids()[1]))
            {
                continue;
            }
        }
        items.copy_within(start..first, kept);
        (kept, start) = (kept + first - start, items.len().min(first + GROUP));
        for index in first..start {
            items[kept] = items[index];
            let [low, high] = key(&items[kept]).ids();
            kept += usize::from(!(stale.contains(low) || stale.contains(high)));
        }
    }
    items.copy_within(start.., kept);
    kept + items.len() - start
}
