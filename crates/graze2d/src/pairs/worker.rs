//! The exact tests in bulk: sorted candidates go in, and the pairs that overlap come out in order.
//!
//! Each batch takes up to three passes. `test_slots` settles centred circles and upright boxes from
//! the slots alone, and `test_shapes` the rest. For a step, the misses are then swept.

use super::list::PairList;
use super::near_misses::{are_within_rest_gap, meet_in_motion};
use super::shape_tests::{BATCH, Pending, test_shapes};
use crate::bodies::{Bodies, BodyKind, Slot};
use crate::broad_phase::{PairKey, Sorter};
use crate::math::simd::prefetch;
use crate::narrow_phase::kernels::UprightBox;
use crate::narrow_phase::route::OverlapRoute;
use crate::support::buffers::{keep_if, make_ample_room, push};
use crate::support::id_set::IdSet;
use alloc::vec::Vec;
use core::ops::Range;

/// How many candidates ahead to prefetch, so that the cache misses overlap.
const AHEAD: usize = 24;

/// Up to this many slots stay in the L2 cache, and prefetching them only costs.
const CACHED_SLOTS: usize = 4096;

/// What all the workers of an update share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub bodies: &'a Bodies,
    /// Whether to find also the pairs that only pass through each other, or are within a rest gap.
    pub swept: bool,
    /// Whether to leave out the muted pairs.
    pub mutes: bool,
    /// Whether the candidates were found with fat AABBs, so that their own AABBs may be apart. It
    /// is never true in a wrapped world.
    pub from_fat_aabbs: bool,
}

/// One thread's share of the exact tests. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct PairWorker {
    pub found: PairList,
    /// The pairs that do not overlap now, but are within a character's rest gap.
    pub resting: Vec<PairKey>,
    /// The pairs that met during their motions but do not touch now.
    pub passing: Vec<PairKey>,
    /// The lower slots of the muted pairs that were left out.
    pub untested: Vec<u32>,
    /// Scratch space for the candidates that are neither grouped, muted nor clear of a map.
    admitted: Vec<PairKey>,
    /// The candidates that this worker last gathered.
    pub candidates: Vec<PairKey>,
    sorter: Sorter,
}

impl PairWorker {
    /// Gathers, sorts and tests the keys of the lists whose lower slot is in a range.
    pub fn test_share<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [PairKey]>,
        Range { start, end }: Range<u32>,
        context: Context<'_>,
    ) {
        let mut keys = self.gather(lists, |key| key.ids()[0].wrapping_sub(start) < end - start);
        self.sort_and_test(&mut keys, context);
        self.candidates = keys;
    }

    /// Tests the sorted keys that have a changed body.
    pub fn test_changed(&mut self, keys: &[PairKey], changed: &IdSet, context: Context<'_>) {
        let has_changed = |slot: u32| changed.contains(slot);
        let keys = self.gather([keys].into_iter(), |key| key.ids().map(has_changed) != [false; 2]);
        self.test(&keys, context);
        self.candidates = keys;
    }

    /// Copies the `wanted` keys of the lists into the vector that it takes from `candidates`.
    fn gather<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [PairKey]>,
        wanted: impl Fn(PairKey) -> bool,
    ) -> Vec<PairKey> {
        let mut keys = core::mem::take(&mut self.candidates);
        keys.clear();
        for run in lists.flat_map(|list| list.chunks(1024)) {
            let start = keys.len();
            keys.extend_from_slice(run);
            keep_if(&mut keys, start, &wanted);
        }
        keys
    }

    pub fn sort_and_test(&mut self, keys: &mut Vec<PairKey>, context: Context<'_>) {
        self.sorter.sort(keys, context.bodies.slots().len());
        self.test(keys, context);
    }

    /// Tests sorted keys, and replaces the worker's lists with the results.
    pub fn test(&mut self, keys: &[PairKey], context @ Context { bodies, mutes, .. }: Context<'_>) {
        self.untested.clear();
        if !(mutes || bodies.any_grouped() || !bodies.maps().is_empty()) {
            return self.test_admitted(keys, context);
        }
        let mut admitted = core::mem::take(&mut self.admitted);
        admitted.clear();
        make_ample_room(&mut admitted, keys.len());
        for (index, &key) in keys.iter().enumerate() {
            if let Some(later) = keys.get(index + AHEAD) {
                slots(bodies, later.ids()).into_iter().for_each(prefetch);
            }
            if mutes && bodies.are_muted(key.ids()) {
                push(&mut self.untested, key.ids()[0]);
            } else if !bodies.are_grouped(key.ids())
                && !bodies.is_clear_of_map(key.ids(), context.swept)
            {
                admitted.push(key);
            }
        }
        self.test_admitted(&admitted, context);
        self.admitted = admitted;
    }

    fn test_admitted(&mut self, keys: &[PairKey], context: Context<'_>) {
        self.found.keys.clear();
        self.found.details.clear();
        self.resting.clear();
        self.passing.clear();
        let Some(any) = context.bodies.slots().first() else { return };
        let mut found = [PairKey::LAST; BATCH];
        let mut pending =
            [Pending { slots: [any; 2], place: 0, route: OverlapRoute::PartTrees }; BATCH];
        for start in (0..keys.len()).step_by(BATCH) {
            let PairList { keys: hits, details } = &mut self.found;
            let [mut count, pending_len] = match context.bodies.wrap().is_on() {
                true => test_slots::<true>(context, &keys[start..], &mut found, &mut pending),
                false => test_slots::<false>(context, &keys[start..], &mut found, &mut pending),
            };
            if pending_len > 0 {
                let pending = &mut pending[..pending_len];
                count = test_shapes(context.bodies, &mut found[..count], pending, details);
            }
            if hits.len() + count > hits.capacity() {
                make_ample_room(hits, hits.len() + (keys.len() - start));
            }
            hits.extend_from_slice(&found[..count]);
            if context.swept {
                let batch = &keys[start..keys.len().min(start + BATCH)];
                self.find_passing(batch, &found[..count], context.bodies);
            }
        }
    }

    /// Of a batch's candidates that do not overlap now, keeps those that rest or that met on the
    /// way.
    fn find_passing(&mut self, keys: &[PairKey], overlapping: &[PairKey], bodies: &Bodies) {
        let (mut missed, mut len, mut next) = ([PairKey::LAST; BATCH], 0, 0);
        for &key in keys {
            let is_hit = overlapping.get(next).copied().unwrap_or(PairKey::LAST) == key;
            missed[len % BATCH] = key;
            (len, next) = (len + usize::from(!is_hit), next + usize::from(is_hit));
        }
        let missed = &missed[..len];
        missed.iter().flat_map(|key| key.ids()).for_each(|slot| bodies.prefetch_moving(slot));
        for &key in missed {
            if are_within_rest_gap(bodies, key.ids()) {
                push(&mut self.resting, key);
            } else if meet_in_motion(bodies, key.ids()) {
                push(&mut self.passing, key);
            }
        }
    }
}

#[inline(always)]
fn slots(bodies: &Bodies, [a, b]: [u32; 2]) -> [&Slot; 2] {
    [&bodies.slots()[a as usize], &bodies.slots()[b as usize]]
}

/// Copies the first [`BATCH`] keys to `found`, except those that their slots alone rule out.
/// Returns how many it copied, and how many of those it also put in `pending`.
#[inline(never)]
fn test_slots<'a, const WRAPS: bool>(
    Context { bodies, from_fat_aabbs, .. }: Context<'a>,
    keys: &[PairKey],
    found: &mut [PairKey; BATCH],
    pending: &mut [Pending<'a>; BATCH],
) -> [usize; 2] {
    let (wrap, mut len, mut pending_len) = (bodies.wrap(), 0, 0);
    let ahead = keys.get(AHEAD..).filter(|_| bodies.slots().len() > CACHED_SLOTS).unwrap_or(&[]);
    for (index, key) in keys.iter().take(BATCH).enumerate() {
        if let Some(later) = ahead.get(index) {
            slots(bodies, later.ids()).into_iter().for_each(prefetch);
        }
        let both @ [Slot { state: a, .. }, Slot { state: b, .. }] = slots(bodies, key.ids());
        let kinds = a.kind.bit() | b.kind.bit();
        let mut apart = a.position.to_f64() - b.position.to_f64();
        if WRAPS {
            // Two circles that meet at any image do so at the nearest.
            apart =
                a.position.to_f64() - (b.position.to_f64() + wrap.nearest_periods_in_span(apart));
        }
        // Always written, but kept only on a hit, since a branch on that is hard to predict.
        found[len % BATCH] = *key;
        let circles_overlap =
            || UprightBox::circles_overlap(apart, a.extent.max.x.into(), b.extent.max.x.into());
        if kinds == BodyKind::Circle.bit() {
            len += usize::from(circles_overlap() & a.interacts(b));
            continue;
        } else if kinds & BodyKind::Box.bit() != 0
            && let (Some(ours), Some(theirs)) = (a.upright_box(), b.upright_box())
            && (!WRAPS || wrap.has_one_image(a.axis_reaches() + b.axis_reaches()))
        {
            len += usize::from(ours.overlaps(apart, &theirs) & a.interacts(b));
            continue;
        }
        let are_round = kinds & !(BodyKind::Circle.bit() | BodyKind::Turning.bit()) == 0;
        // A turning shape's bounding circle is padded by more than that test's rounding error.
        let is_near = match are_round {
            true => circles_overlap(),
            false => !from_fat_aabbs || a.aabb().overlaps(&b.aabb()),
        };
        let next = &mut pending[pending_len % BATCH];
        (next.slots, next.place) = (both, len as u8);
        let may_hit = usize::from(is_near & a.interacts(b));
        (len, pending_len) = (len + may_hit, pending_len + may_hit);
    }
    [len, pending_len]
}
