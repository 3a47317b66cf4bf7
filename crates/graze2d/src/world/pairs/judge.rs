//! From candidates to the pairs that truly overlap.

use super::list::{List, Pair, key};
use super::meeting::{name_parts, pass_through};
use crate::index::{Key, Sorter, make_room};
use crate::math::simd::prefetch;
use crate::query::placed::Simple;
use crate::shape::Mesh;
use crate::world::BodyId;
use crate::world::bodies::Bodies;
use crate::world::slot::{Kind, Slot};
use alloc::vec::Vec;
use core::ops::Range;

/// How many candidates ahead to ask for memory, so that the waits for it overlap.
const AHEAD: usize = 24;

/// So many candidates' slots stay in the first cache until their shapes are tested.
const BATCH: usize = 256;

/// One thread's share of the exact tests. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Judge {
    pub found: List,
    pub passing: Vec<Key>,
    share: Vec<Key>,
    sorter: Sorter,
}

impl Judge {
    /// Decides the keys of the lists whose lower slot is in a range.
    pub fn decide_share<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [Key]>,
        Range { start, end }: Range<u32>,
        bodies: &Bodies,
        swept: bool,
    ) {
        let mut keys = core::mem::take(&mut self.share);
        keys.clear();
        for run in lists.flat_map(|list| list.chunks(1024)) {
            let mut len = keys.len();
            keys.extend_from_slice(run);
            let room = &mut keys[..];
            for &key in run {
                room[len] = key;
                len += usize::from(key.slots()[0].wrapping_sub(start) < end - start);
            }
            keys.truncate(len);
        }
        self.decide(&mut keys, bodies, swept);
        self.share = keys;
    }

    /// With `swept`, it also finds the pairs that only pass through each other.
    pub fn decide(&mut self, keys: &mut Vec<Key>, bodies: &Bodies, swept: bool) {
        self.sorter.sort(keys, bodies.slots.len());
        let List { ids, detailed } = &mut self.found;
        make_room(ids, keys.len());
        ids.resize(keys.len(), [BodyId::from_bits(0); 2]);
        detailed.clear();
        let (mut len, mut doubts) = (0, Doubts { places: [0; BATCH], len: 0 });
        for start in (0..keys.len()).step_by(BATCH) {
            let found = &mut ids[len..][..BATCH.min(keys.len() - start)];
            let count = by_slots(bodies, &keys[start..], found, &mut doubts);
            len += match &doubts.places[..doubts.len] {
                [] => count,
                places => by_shapes(bodies, &mut found[..count], places, detailed),
            };
        }
        ids.truncate(len);

        self.passing.clear();
        if swept {
            self.find_passing(keys, bodies);
        }
    }

    fn find_passing(&mut self, keys: &mut [Key], bodies: &Bodies) {
        let overlapping = &self.found.ids[..];
        let (mut next, mut len) = (0, 0);
        for index in 0..keys.len() {
            let is_hit = overlapping.get(next).map_or(Key::LAST, |&ids| key(ids)) == keys[index];
            keys[len] = keys[index];
            (next, len) = (next + usize::from(is_hit), len + usize::from(!is_hit));
        }
        let missed = &keys[..len];
        for (index, &key) in missed.iter().enumerate() {
            for slot in missed.get(index + AHEAD / 2).into_iter().flat_map(|later| later.slots()) {
                prefetch(&bodies.slots[slot as usize]);
                bodies.tracks.get(slot as usize).into_iter().for_each(prefetch);
            }
            if pass_through(bodies, key.slots()) {
                self.passing.push(key);
            }
        }
    }
}

#[inline(always)]
fn slots(bodies: &Bodies, [a, b]: [u32; 2]) -> [&Slot; 2] {
    [&bodies.slots[a as usize], &bodies.slots[b as usize]]
}

/// The places of the pairs that only their shapes can settle.
struct Doubts {
    places: [u8; BATCH],
    len: usize,
}

/// Fills `found` from as many of the first keys, but for those that their slots alone rule out.
/// Returns how many are left.
#[inline(never)]
fn by_slots(
    bodies: &Bodies,
    keys: &[Key],
    found: &mut [[BodyId; 2]],
    doubts: &mut Doubts,
) -> usize {
    let (wraps, mut len, mut doubted) = (bodies.wrap.is_on(), 0, 0);
    for (index, key) in keys[..found.len()].iter().enumerate() {
        if let Some(later) = keys.get(index + AHEAD) {
            slots(bodies, later.slots()).into_iter().for_each(prefetch);
        }
        let [Slot { state: a, .. }, Slot { state: b, .. }] = slots(bodies, key.slots());
        let (kinds, apart) = (a.kind.bit() | b.kind.bit(), a.position.wide() - b.position.wide());
        let (may_hit, is_sure) = if wraps {
            (true, false)
        } else if kinds & Kind::Box.bit() != 0
            && let (Some(a), Some(b)) = (a.simple(), b.simple())
        {
            (a.overlaps(apart, &b), true)
        } else {
            // The circle of a turning shape is rounded up by more than this test rounds.
            let near = Simple::balls_overlap(apart, a.extent.max.x.into(), b.extent.max.x.into());
            (
                near | (kinds & !(Kind::Ball.bit() | Kind::Round.bit()) != 0),
                kinds == Kind::Ball.bit(),
            )
        };
        // Written always and kept only on a hit: no branch on a coin's toss.
        let may_hit = may_hit & a.interacts(b);
        found[len] = [bodies.id(key.slots()[0]), bodies.id(key.slots()[1])];
        doubts.places[doubted % BATCH] = len as u8;
        (len, doubted) = (len + usize::from(may_hit), doubted + usize::from(may_hit & !is_sure));
    }
    doubts.len = doubted;
    len
}

/// Keeps the pairs that overlap at the front, and returns how many.
#[inline(never)]
fn by_shapes(
    bodies: &Bodies,
    found: &mut [[BodyId; 2]],
    doubts: &[u8],
    detailed: &mut Vec<Pair>,
) -> usize {
    let mut misses = [false; BATCH];
    for (index, &place) in doubts.iter().enumerate() {
        // A shape's edges are two steps from its slot.
        for (ahead, prefetch) in [(6, Mesh::prefetch_head as fn(&Mesh)), (3, Mesh::prefetch_edges)]
        {
            if let Some(&later) = doubts.get(index + ahead) {
                let [a, b] = found[usize::from(later)];
                slots(bodies, [a.slot, b.slot])
                    .into_iter()
                    .filter_map(Slot::mesh)
                    .for_each(prefetch);
            }
        }
        let mut pair = Pair::plain(found[usize::from(place)]);
        misses[usize::from(place)] = !name_parts(bodies, &mut pair);
        if pair.parts != [0; 2] || pair.cell.is_some() {
            detailed.push(pair);
        }
    }
    let mut len = 0;
    for (index, &missed) in misses[..found.len()].iter().enumerate() {
        found[len] = found[index];
        len += usize::from(!missed);
    }
    len
}
