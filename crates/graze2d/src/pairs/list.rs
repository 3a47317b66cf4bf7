//! Pairs in order, stored compactly.

use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Set;
use crate::body_id::BodyId;
use crate::broad_phase::PairKey;
use crate::math::simd::prefetch_ahead;
use crate::support::buffers::make_ample_room;
use crate::support::threads;
use alloc::vec::Vec;

/// Two bodies that overlap, from [`World::pairs`](crate::World::pairs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// The body in the lower slot.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    detail: PairDetail,
}

/// Where two bodies overlap. The default is the first parts of two that are no tile maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PairDetail {
    pub parts: [u32; 2],
    /// The row and the column.
    pub cell: Option<[u16; 2]>,
}

impl PairDetail {
    /// With no branch.
    #[inline(always)]
    pub fn is_default(&self) -> bool {
        (self.parts[0] | self.parts[1] == 0) & self.cell.is_none()
    }
}

impl Pair {
    /// The part of `a`, in the lowest two parts that overlap.
    pub fn part_a(&self) -> usize {
        self.detail.parts[0] as usize
    }

    /// The part of `b`, likewise.
    pub fn part_b(&self) -> usize {
        self.detail.parts[1] as usize
    }

    /// If one body is a tile map, its first cell, by rows, that the other overlaps.
    pub fn cell(&self) -> Option<[u32; 2]> {
        self.detail.cell.map(|[y, x]| [x.into(), y.into()])
    }

    #[inline]
    fn new([a, b]: [BodyId; 2], detail: PairDetail) -> Self {
        Self { a, b, detail }
    }
}

#[derive(Default)]
pub struct PairList {
    pub keys: Vec<PairKey>,
    /// Those that are not the default, in order.
    pub details: Vec<(PairKey, PairDetail)>,
}

impl PairList {
    pub fn copy_from(&mut self, other: &Self) {
        make_ample_room(&mut self.keys, other.keys.len());
        self.keys.clone_from(&other.keys);
        self.details.clone_from(&other.details);
    }

    pub fn append(&mut self, other: &Self) {
        self.keys.extend_from_slice(&other.keys);
        self.details.extend_from_slice(&other.details);
    }

    #[inline]
    pub fn iter<'a>(&'a self, bodies: &'a Bodies) -> impl ExactSizeIterator<Item = Pair> {
        let mut details = self.details.iter().peekable();
        self.keys.iter().map(move |&key| {
            let detail = details.next_if(|detail| detail.0 == key);
            Pair::new(bodies.ids(key), detail.map_or(PairDetail::default(), |detail| detail.1))
        })
    }

    /// Replaces `out` with what [`iter`](Self::iter) gives, faster and on several threads.
    pub fn write_to(&self, bodies: &Bodies, out: &mut Vec<Pair>) {
        make_ample_room(out, self.keys.len());
        out.resize(self.keys.len(), Pair::new([BodyId::from_bits(0); 2], PairDetail::default()));
        threads::each_run(out, 8192, |first, pairs| {
            for (index, &key) in self.keys[first..][..pairs.len()].iter().enumerate() {
                prefetch_ahead(pairs, index);
                pairs[index] = Pair::new(bodies.ids(key), PairDetail::default());
            }
        });
        let mut places = self.keys.iter().zip(out);
        for &(key, detail) in &self.details {
            if let Some((_, pair)) = places.find(|place| *place.0 == key) {
                pair.detail = detail;
            }
        }
    }

    /// Replaces the pairs of the slots that are `stale` with the `fresh` ones.
    pub fn renew(&mut self, stale: Set<'_>, fresh: &Self) {
        renew(&mut self.keys, |&key| key, stale, &fresh.keys);
        renew(&mut self.details, |detail| detail.0, stale, &fresh.details);
    }
}

/// Replaces the items of the slots that are `stale` with the `fresh` ones. Both are in order.
#[inline]
pub fn renew<T: Copy>(
    items: &mut Vec<T>,
    key: impl Fn(&T) -> PairKey,
    stale: Set<'_>,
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
fn drop_stale<T: Copy>(items: &mut [T], key: impl Fn(&T) -> PairKey, stale: Set<'_>) -> usize {
    const GROUP: usize = 8;
    // All from `start` up to the group stay. The stale slots below its first are behind.
    let (mut kept, mut start, mut ahead) = (0, 0, stale.in_order);
    for first in (0..items.len()).step_by(GROUP) {
        prefetch_ahead(items, first);
        if let Some(group) = items[first..].first_chunk::<GROUP>() {
            let [least, most] = [0, GROUP - 1].map(|index| key(&group[index]).slots()[0]);
            while ahead.first().is_some_and(|&slot| slot < least) {
                ahead = &ahead[1..];
            }
            if ahead.first().is_none_or(|&slot| slot > most)
                && !stale.has_any(group.iter().map(|item| key(item).slots()[1]))
            {
                continue;
            }
        }
        items.copy_within(start..first, kept);
        (kept, start) = (kept + first - start, items.len().min(first + GROUP));
        for index in first..start {
            items[kept] = items[index];
            kept += usize::from(!stale.has_either(key(&items[kept])));
        }
    }
    items.copy_within(start.., kept);
    kept + items.len() - start
}
