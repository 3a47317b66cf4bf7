//! The sorted list of overlapping pairs, and the public [`Pair`] that is read from it. A pair is
//! stored as an 8-byte key. Its parts and cell go in a second sorted list only if they are not the
//! default, so every detail's key is also in the list of keys.

use crate::bodies::Bodies;
use crate::body_id::BodyId;
use crate::broad_phase::{PairKey, replace_pairs};
use crate::math::simd::prefetch_ahead;
use crate::support::buffers::make_ample_room;
use crate::support::id_set::IdSet;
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

/// Where two bodies overlap. The default is part 0 of each, with no tile map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PairDetail {
    pub parts: [u32; 2],
    /// A tile map's cell, as row and then column, so that cells sort by rows.
    pub cell: Option<[u16; 2]>,
}

impl PairDetail {
    /// Compares with the default, without a branch.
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

    /// The part of `b`, in the lowest two parts that overlap.
    pub fn part_b(&self) -> usize {
        self.detail.parts[1] as usize
    }

    /// If one body is a tile map, its first cell, by rows, that the other overlaps.
    pub fn cell(&self) -> Option<[u32; 2]> {
        self.detail.cell.map(|[y, x]| [x.into(), y.into()])
    }

    fn new([a, b]: [BodyId; 2], detail: PairDetail) -> Self {
        Self { a, b, detail }
    }
}

#[derive(Default)]
pub struct PairList {
    pub keys: Vec<PairKey>,
    /// The details that are not the default, sorted by key.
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
    pub fn renew(&mut self, stale: &IdSet, fresh: &Self) {
        replace_pairs(&mut self.keys, |&key| key, stale, &fresh.keys);
        replace_pairs(&mut self.details, |detail| detail.0, stale, &fresh.details);
    }
}
