//! From candidates to the pairs that truly overlap.

use super::list::{Detail, List};
use super::meeting::{are_whole, name_parts, pass_through, quick_verdict};
use crate::index::{Key, Sorter, keep_if, make_ample_room};
use crate::math::simd::prefetch;
use crate::query::placed::Simple;
use crate::shape::Mesh;
use crate::world::bodies::Bodies;
use crate::world::marks::Mark;
use crate::world::slot::{Kind, Slot};
use alloc::vec::Vec;
use core::ops::Range;

/// How many candidates ahead to ask for memory, so that the waits for it overlap.
const AHEAD: usize = 24;

/// So many candidates' slots stay in the first cache until their shapes are tested.
const BATCH: usize = 256;

/// What all the judges of an update share.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub bodies: &'a Bodies,
    /// Whether to find also the pairs that only pass through each other.
    pub swept: bool,
    /// Whether the candidates were found by their leashes, so that their own boxes may be apart.
    pub loose: bool,
}

/// One thread's share of the exact tests. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Judge {
    pub found: List,
    pub passing: Vec<Key>,
    /// The keys that it last gathered.
    pub share: Vec<Key>,
    sorter: Sorter,
}

impl Judge {
    /// Decides the keys of the lists whose lower slot is in a range.
    pub fn decide_share<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [Key]>,
        Range { start, end }: Range<u32>,
        brief: Brief<'_>,
    ) {
        let mut keys = self.gather(lists, |key| key.slots()[0].wrapping_sub(start) < end - start);
        self.sort_and_decide(&mut keys, brief);
        self.share = keys;
    }

    /// Decides those of some sorted keys that have a changed body.
    pub fn decide_changed(&mut self, keys: &[Key], brief: Brief<'_>) {
        let has_changed = |slot: u32| brief.bodies.marks.has(Mark::Unpaired, slot);
        let keys =
            self.gather([keys].into_iter(), |key| key.slots().map(has_changed) != [false; 2]);
        self.decide(&keys, brief);
        self.share = keys;
    }

    /// The `wanted` keys of the lists, in the memory of the share.
    fn gather<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [Key]>,
        wanted: impl Fn(Key) -> bool,
    ) -> Vec<Key> {
        let mut keys = core::mem::take(&mut self.share);
        keys.clear();
        for run in lists.flat_map(|list| list.chunks(1024)) {
            let start = keys.len();
            keys.extend_from_slice(run);
            keep_if(&mut keys, start, &wanted);
        }
        keys
    }

    pub fn sort_and_decide(&mut self, keys: &mut Vec<Key>, brief: Brief<'_>) {
        self.sorter.sort(keys, brief.bodies.slots.len());
        self.decide(keys, brief);
    }

    /// Decides sorted keys.
    pub fn decide(&mut self, keys: &[Key], brief: Brief<'_>) {
        let List { keys: hits, details } = &mut self.found;
        hits.clear();
        details.clear();
        let (mut found, mut doubts) = ([Key::LAST; BATCH], Doubts { places: [0; BATCH], len: 0 });
        for start in (0..keys.len()).step_by(BATCH) {
            let mut count = by_slots(brief, &keys[start..], &mut found, &mut doubts);
            if doubts.len > 0 {
                let doubts = &doubts.places[..doubts.len];
                count = by_shapes(brief.bodies, &mut found[..count], doubts, details);
            }
            if hits.len() + count > hits.capacity() {
                make_ample_room(hits, hits.len() + (keys.len() - start));
            }
            hits.extend_from_slice(&found[..count]);
        }
        self.passing.clear();
        if brief.swept {
            self.find_passing(keys, brief.bodies);
        }
    }

    fn find_passing(&mut self, keys: &[Key], bodies: &Bodies) {
        let (overlapping, missed, mut next) = (&self.found.keys[..], &mut self.passing, 0);
        make_ample_room(missed, keys.len());
        missed.extend_from_slice(keys);
        keep_if(missed, 0, |key| {
            let is_hit = overlapping.get(next).copied().unwrap_or(Key::LAST) == key;
            next += usize::from(is_hit);
            !is_hit
        });
        let mut len = 0;
        for index in 0..missed.len() {
            for slot in missed.get(index + AHEAD / 2).into_iter().flat_map(|later| later.slots()) {
                prefetch(&bodies.slots[slot as usize]);
                bodies.tracks.get(slot as usize).into_iter().for_each(prefetch);
            }
            missed[len] = missed[index];
            len += usize::from(pass_through(bodies, missed[index].slots()));
        }
        missed.truncate(len);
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
    Brief { bodies, loose, .. }: Brief<'_>,
    keys: &[Key],
    found: &mut [Key; BATCH],
    doubts: &mut Doubts,
) -> usize {
    let (wraps, mut len, mut doubted) = (bodies.wrap.is_on(), 0, 0);
    for (index, key) in keys.iter().take(BATCH).enumerate() {
        if let Some(later) = keys.get(index + AHEAD) {
            slots(bodies, later.slots()).into_iter().for_each(prefetch);
        }
        let [Slot { state: a, .. }, Slot { state: b, .. }] = slots(bodies, key.slots());
        let (kinds, apart) = (a.kind.bit() | b.kind.bit(), a.position.wide() - b.position.wide());
        let are_round = kinds & !(Kind::Ball.bit() | Kind::Round.bit()) == 0;
        let (may_hit, is_sure) = if wraps {
            (true, false)
        } else if kinds & Kind::Box.bit() != 0
            && let (Some(a), Some(b)) = (a.simple(), b.simple())
        {
            (a.overlaps(apart, &b), true)
        } else if loose && !are_round {
            (a.rect().overlaps(&b.rect()), false)
        } else {
            // The circle of a turning shape is rounded up by more than this test rounds.
            let near = Simple::balls_overlap(apart, a.extent.max.x.into(), b.extent.max.x.into());
            (near | !are_round, kinds == Kind::Ball.bit())
        };
        // Written always and kept only on a hit: no branch on a coin's toss.
        let may_hit = may_hit & a.interacts(b);
        found[len % BATCH] = *key;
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
    found: &mut [Key],
    doubts: &[u8],
    details: &mut Vec<(Key, Detail)>,
) -> usize {
    let (mut misses, are_whole) = ([false; BATCH], are_whole(bodies));
    // A shape's vertices are two steps from its slot, so it is asked for in two stages.
    const STAGE: usize = 4;
    let mut coming = [[None::<&Mesh>; 2]; STAGE];
    for index in 0..doubts.len() + 2 * STAGE {
        let meshes = &mut coming[index % STAGE];
        meshes.iter().flatten().for_each(|mesh| mesh.prefetch_vertices());
        if let Some(&later) = doubts.get(index) {
            *meshes = slots(bodies, found[usize::from(later)].slots()).map(Slot::mesh);
            meshes.iter().flatten().for_each(|mesh| mesh.prefetch_head());
        }
        let Some(&place) = doubts.get(index.wrapping_sub(2 * STAGE)) else { continue };
        let key = found[usize::from(place)];
        let quick = if are_whole { quick_verdict(slots(bodies, key.slots())) } else { None };
        misses[usize::from(place)] = !quick.unwrap_or_else(|| {
            let detail = name_parts(bodies, key.slots());
            details.extend(
                detail.filter(|&detail| detail != Detail::default()).map(|detail| (key, detail)),
            );
            detail.is_some()
        });
    }
    let mut len = 0;
    for (index, &missed) in misses[..found.len()].iter().enumerate() {
        found[len] = found[index];
        len += usize::from(!missed);
    }
    len
}
