//! Pairs of proxies packed into sortable 64-bit keys, with a radix sort for them and a merge that
//! replaces the pairs of changed proxies. A sorted list is in order of the lower id and then of the
//! higher, with no repeats, so it does not depend on the order in which its pairs were found.

use super::proxy::ProxyId;
use crate::math::simd::prefetch_ahead;
use crate::support::buffers::{into_starts, keep_if, make_ample_room, scratch};
use crate::support::id_set::IdSet;
use alloc::vec::Vec;

/// Two proxies' ids, with the lower in the high bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey(u64);

impl PairKey {
    /// Sorts after every other key.
    pub const LAST: Self = Self(u64::MAX);

    #[inline]
    pub fn new(a: ProxyId, b: ProxyId) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    #[inline]
    pub fn ids(self) -> [ProxyId; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

/// A radix sort, with the buffers that it reuses.
#[derive(Default)]
pub struct Sorter {
    spare: Vec<PairKey>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Sorts keys whose ids are below `id_count`, and drops repeats.
    #[inline]
    pub fn sort(&mut self, keys: &mut Vec<PairKey>, id_count: usize) {
        if keys.len() < 128 || keys.len() > u32::MAX as usize {
            keys.sort_unstable();
        } else {
            let bits = usize::BITS - id_count.leading_zeros();
            let half = bits.div_ceil(2);
            let id_mask = u32::MAX >> (32 - bits);
            let half_mask = id_mask >> (bits - half);
            if keys.len() < 3 * id_count / 2 {
                // Few keys share a lower id, so sorting by that id alone does most of the work.
                self.sort_by_digits(keys, [32, 32 + half], half_mask, 1 << half);
                sort_runs(keys);
            } else if id_count <= 1 << 16 {
                self.sort_by_digits(keys, [0, 32], id_mask, id_count);
            } else {
                self.sort_by_digits(keys, [0, half], half_mask, 1 << half);
                self.sort_by_digits(keys, [32, 32 + half], half_mask, 1 << half);
            }
        }
        let mut last = PairKey::LAST;
        keep_if(keys, 0, |key| core::mem::replace(&mut last, key) != key);
    }

    /// A stable counting sort by two digits, the less significant first. A digit is the bits of
    /// `mask` at one of the `shifts`, and is below `radix`.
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

/// Finishes the sort of keys that are in order of their lower ids. It is fast if few share one.
fn sort_runs(keys: &mut [PairKey]) {
    // Two branch-free passes of bubble sort put runs of up to three keys in order.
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

/// Drops the items whose key has a `stale` id, and merges in the `fresh` ones. Both lists and the
/// set must be sorted.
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
    // Merges from the back. A galloping search finds each fresh item's place.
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

/// Moves the items with no stale id to the front, and returns how many. It is tuned for the usual
/// cases, in which few items are stale or nearly all are.
#[inline(never)]
fn drop_stale<T: Copy>(items: &mut [T], key: impl Fn(&T) -> PairKey, stale: &IdSet) -> usize {
    const GROUP: usize = 8;
    // The items from `start` up to the current group are kept, but not yet moved. `ahead` is the
    // stale ids that the groups' lower ids have not yet passed.
    let (mut kept, mut start, mut ahead) = (0, 0, stale.ids());
    for first in (0..items.len()).step_by(GROUP) {
        prefetch_ahead(items, first);
        if let Some(group) = items[first..].first_chunk::<GROUP>() {
            let [least, most] = [0, GROUP - 1].map(|index| key(&group[index]).ids()[0]);
            while ahead.first().is_some_and(|&id| id < least) {
                ahead = &ahead[1..];
            }
            if ahead.first().is_none_or(|&id| id > most)
                && !stale.contains_any(group.iter().map(|item| key(item).ids()[1]))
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
