//! Pairs in order, stored compactly.

use crate::index::{Key, make_room, threads};
use crate::math::simd::prefetch_ahead;
use crate::world::BodyId;
use alloc::vec::Vec;

/// Two bodies that overlap, from [`World::pairs`](crate::World::pairs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// The body in the lower slot.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    pub(super) parts: [u32; 2],
    /// The row and the column.
    pub(super) cell: Option<[u16; 2]>,
}

impl Pair {
    /// The part of `a`, in the lowest two parts that overlap.
    pub fn part_a(&self) -> usize {
        self.parts[0] as usize
    }

    /// The part of `b`, likewise.
    pub fn part_b(&self) -> usize {
        self.parts[1] as usize
    }

    /// If one body is a tile map, its first cell, by rows, that the other overlaps.
    pub fn cell(&self) -> Option<[u32; 2]> {
        self.cell.map(|[y, x]| [x.into(), y.into()])
    }

    /// The first parts of two bodies that are no tile maps.
    #[inline]
    pub(super) fn plain([a, b]: [BodyId; 2]) -> Self {
        Self { a, b, parts: [0; 2], cell: None }
    }

    #[inline]
    pub(super) fn ids(&self) -> [BodyId; 2] {
        [self.a, self.b]
    }
}

#[inline]
pub fn key([a, b]: [BodyId; 2]) -> Key {
    Key::ordered([a.slot, b.slot])
}

#[derive(Default)]
pub struct List {
    pub ids: Vec<[BodyId; 2]>,
    /// Those that are not plain, again.
    pub detailed: Vec<Pair>,
}

impl List {
    pub fn copy_from(&mut self, other: &Self) {
        make_room(&mut self.ids, other.ids.len());
        self.ids.clone_from(&other.ids);
        self.detailed.clone_from(&other.detailed);
    }

    pub fn append(&mut self, other: &Self) {
        self.ids.extend_from_slice(&other.ids);
        self.detailed.extend_from_slice(&other.detailed);
    }

    pub fn write_to(&self, out: &mut Vec<Pair>) {
        make_room(out, self.ids.len());
        out.resize(self.ids.len(), Pair::plain([BodyId::from_bits(0); 2]));
        threads::each_run(out, 8192, |first, pairs| {
            for (index, &ids) in self.ids[first..][..pairs.len()].iter().enumerate() {
                prefetch_ahead(pairs, index);
                pairs[index] = Pair::plain(ids);
            }
        });
        let mut places = out.iter_mut();
        for detailed in &self.detailed {
            places
                .find(|pair| pair.ids() == detailed.ids())
                .into_iter()
                .for_each(|pair| *pair = *detailed);
        }
    }

    /// Replaces the pairs of the slots that are `stale` with the `fresh` ones.
    pub fn renew(&mut self, stale: impl Fn(u32) -> bool, fresh: &Self) {
        renew(&mut self.ids, |ids| *ids, &stale, &fresh.ids);
        renew(&mut self.detailed, Pair::ids, &stale, &fresh.detailed);
    }
}

#[inline]
fn renew<T: Copy>(
    items: &mut Vec<T>,
    ids: impl Fn(&T) -> [BodyId; 2],
    stale: impl Fn(u32) -> bool,
    fresh: &[T],
) {
    let is_stale = |item: &T| {
        let [a, b] = ids(item);
        stale(a.slot) | stale(b.slot)
    };
    // About as many go as come.
    let mut kept = match fresh.len() < items.len() / 32 {
        true => drop_few(items, is_stale),
        false => drop_many(items, is_stale),
    };
    items.truncate(kept);
    make_room(items, kept + fresh.len());
    items.extend_from_slice(fresh);
    // From the back, each fresh item moves the run that comes after it.
    for (before, item) in fresh.iter().enumerate().rev() {
        if kept == 0 {
            return items[..=before].copy_from_slice(&fresh[..=before]);
        }
        let is_earlier = |other: &T| key(ids(other)) < key(ids(item));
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

/// Moves the items that stay to the front, a run at a time, and returns how many.
#[inline]
fn drop_few<T: Copy>(items: &mut [T], goes: impl Fn(&T) -> bool) -> usize {
    const GROUP: usize = 8;
    let (mut kept, mut start) = (0, 0);
    for first in (0..items.len()).step_by(GROUP) {
        prefetch_ahead(items, first);
        prefetch_ahead(items, first + GROUP / 2);
        let group = items[first..].first_chunk::<GROUP>();
        if group.is_some_and(|group| !group.iter().fold(false, |any, item| any | goes(item))) {
            continue;
        }
        for index in first..items.len().min(first + GROUP) {
            if goes(&items[index]) {
                items.copy_within(start..index, kept);
                (kept, start) = (kept + index - start, index + 1);
            }
        }
    }
    items.copy_within(start.., kept);
    kept + items.len() - start
}

/// Likewise, with no branch on whether an item goes.
#[inline]
fn drop_many<T: Copy>(items: &mut [T], goes: impl Fn(&T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        prefetch_ahead(items, index);
        let item = items[index];
        items[kept] = item;
        kept += usize::from(!goes(&item));
    }
    kept
}
