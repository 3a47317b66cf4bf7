//! Begin and end events, by a sorted merge of the last step's touching pairs with this step's.
//! The pair finder's lists go in and [`Events`] come out. The tracker's pairs stay sorted by slot,
//! and it keeps the data of a removed body until the step that reports that body's ends.

use super::parts::{BodyContact, PartChange, PartFinder, TouchingParts};
use super::timeline::Timeline;
use super::{Event, Events, PartEvent, Phase};
use crate::bodies::Bodies;
use crate::body_id::{BodyId, body_order};
use crate::broad_phase::PairKey;
use crate::math::simd::prefetch;
use crate::pairs::PairFinder;
use crate::pairs::onset::{Onset, onset};
use crate::support::bit_set::BitSet;
use crate::support::buffers::{make_ample_room, make_room};
use alloc::vec::Vec;
use core::hint::select_unpredictable;

/// The pairs of bodies and of parts that have begun and not yet ended, in order.
pub struct EventTracker<T> {
    pub bodies: Vec<[BodyId; 2]>,
    pub parts: Vec<TouchingParts>,
    /// The data of removed bodies that may still be owed an end.
    pub departed: Vec<(BodyId, T)>,
    pub part_events: bool,
    /// By slot, whether a begin has named the body, so that its removal may owe an end.
    has_begun: Vec<bool>,
    // Scratch space for one step.
    departed_slots: BitSet,
    new_bodies: Vec<[BodyId; 2]>,
    differences: Vec<([BodyId; 2], Phase)>,
    changes: Vec<Change>,
    part_finder: PartFinder,
    timeline: Timeline,
}

/// A pair of bodies that has begun in this step, or ended, or both.
struct Change {
    ids: [BodyId; 2],
    /// `None` for a pair that began in an earlier step.
    onset: Option<Onset>,
    ends: bool,
}

/// How many changes ahead to prefetch bodies, so that the cache misses overlap.
const AHEAD: usize = 12;

impl<T> Default for EventTracker<T> {
    fn default() -> Self {
        Self {
            bodies: Vec::new(),
            parts: Vec::new(),
            departed: Vec::new(),
            part_events: false,
            has_begun: Vec::new(),
            departed_slots: BitSet::default(),
            new_bodies: Vec::new(),
            differences: Vec::new(),
            changes: Vec::new(),
            part_finder: PartFinder::default(),
            timeline: Timeline::default(),
        }
    }
}

/// Replaces `changes` with the pairs that only one of two sorted lists has, in order.
fn compare(old: &[[BodyId; 2]], now: &[[BodyId; 2]], changes: &mut Vec<([BodyId; 2], Phase)>) {
    const RUN: usize = 256;
    let (mut i, mut j) = (0, 0);
    changes.clear();
    while i < old.len() && j < now.len() {
        let steps = RUN.min(old.len() - i).min(now.len() - j);
        let mut len = changes.len();
        changes.resize(len + steps, (old[i], Phase::End));
        for _ in 0..steps {
            // A change is hard to predict, so always write one and count it only if it is real.
            let (was, is) = (body_order(old[i]), body_order(now[j]));
            let ids = select_unpredictable(was < is, &old[i], &now[j]);
            changes[len] = (*ids, if was < is { Phase::End } else { Phase::Begin });
            len += usize::from(was != is);
            (i, j) = (i + usize::from(was <= is), j + usize::from(is <= was));
        }
        changes.truncate(len);
    }
    changes.extend(old[i..].iter().map(|&ids| (ids, Phase::End)));
    changes.extend(now[j..].iter().map(|&ids| (ids, Phase::Begin)));
}

/// Joins two lists that are sorted by `key`. At a tie, the first list's item comes first.
fn merge<I, K: Ord>(
    first: impl Iterator<Item = I>,
    second: impl Iterator<Item = I>,
    key: impl Fn(&I) -> K,
) -> impl Iterator<Item = I> {
    let (mut first, mut second) = (first.peekable(), second.peekable());
    core::iter::from_fn(move || match first.peek() {
        Some(ours) => second.next_if(|theirs| key(theirs) < key(ours)).or_else(|| first.next()),
        None => second.next(),
    })
}

impl<T> EventTracker<T> {
    /// Keeps the data of a body that is being removed, if an end may name it.
    pub fn remove(&mut self, id: BodyId, data: &T)
    where
        T: Clone,
    {
        if self.has_begun.get_mut(id.slot()).is_some_and(core::mem::take) {
            self.departed.push((id, data.clone()));
        }
    }

    pub fn copy_from(&mut self, other: &Self)
    where
        T: Clone,
    {
        self.bodies.clone_from(&other.bodies);
        self.parts.clone_from(&other.parts);
        self.departed.clone_from(&other.departed);
        self.has_begun.clone_from(&other.has_begun);
        self.part_events = other.part_events;
    }

    /// Replaces `events` with what has begun and ended since the last step. `pairs` must be up to
    /// date, motions included, and `data` is the bodies' by slot.
    pub fn step(
        &mut self,
        bodies: &Bodies,
        data: &[Option<T>],
        pairs: &PairFinder,
        events: &mut Events<T>,
    ) where
        T: Clone,
    {
        self.update_bodies(bodies, pairs);
        self.find_onsets(bodies, &pairs.passing);
        self.update_parts(bodies, &pairs.passing);

        self.departed.sort_unstable_by_key(|entry| entry.0);
        self.departed.iter().for_each(|(id, _)| self.departed_slots.set(id.slot, true));
        // A removed body that an event names has departed, so no slot need be read.
        let departure = |id: BodyId| self.departed.binary_search_by_key(&id, |entry| entry.0).ok();
        let data_of =
            |id: BodyId| match self.departed_slots.contains(id.slot).then(|| departure(id)) {
                Some(Some(at)) => Some(self.departed[at].1.clone()),
                _ => data[id.slot()].clone(),
            };
        let both = |[a, b]: [BodyId; 2]| data_of(a).zip(data_of(b));
        events.bodies.clear();
        let read = |change: &Change| (change.onset, change.ends);
        self.timeline.play(&self.changes, read, |&Change { ids: [a, b], .. }, phase, t, onset| {
            let Some((data_a, data_b)) = both([a, b]) else { return };
            let (point, normal) = (onset.map(|at| at.point), onset.and_then(|at| at.normal));
            events.bodies.push(Event { phase, a, b, data_a, data_b, t, point, normal });
        });
        events.parts.clear();
        let read = |change: &PartChange| (change.onset, change.ends);
        self.timeline.play(&self.part_finder.changes, read, |change, phase, t, onset| {
            let TouchingParts { ids: [a, b], cell, layers: [layers_a, layers_b], .. } = change.pair;
            let Some((data_a, data_b)) = both([a, b]) else { return };
            let [part_a, part_b] = change.pair.labels.clone();
            events.parts.push(PartEvent {
                phase,
                a,
                b,
                data_a,
                data_b,
                part_a,
                part_b,
                layers_a,
                layers_b,
                cell,
                t,
                point: onset.map_or(change.pair.point, |at| at.point),
                normal: onset.and_then(|at| at.normal),
            });
        });
        self.departed.drain(..).for_each(|(id, _)| self.departed_slots.set(id.slot, false));
    }

    /// Replaces the pairs of bodies with those that touch now, and lists the differences.
    fn update_bodies(&mut self, bodies: &Bodies, pairs: &PairFinder) {
        let Self { bodies: before, new_bodies: now, differences, .. } = self;
        let (overlapping, resting) = (&pairs.list.keys, &pairs.resting);
        now.clear();
        make_ample_room(now, overlapping.len() + resting.len());
        if resting.is_empty() && !bodies.any_muted() {
            now.extend(overlapping.iter().map(|&key| bodies.ids(key)));
        } else {
            // The list has muted pairs if they were asked for, or found before they were muted.
            let heard = overlapping.iter().filter(|key| !bodies.are_muted(key.ids()));
            now.extend(merge(heard, resting.iter(), |&&key| key).map(|&key| bodies.ids(key)));
        }
        compare(before, now, differences);
        core::mem::swap(before, now);
    }

    /// Lists the changes, which are the differences and the new pairs that are only `passing`.
    fn find_onsets(&mut self, bodies: &Bodies, passing: &[PairKey]) {
        let Self { differences, changes, has_begun, .. } = self;
        make_room(has_begun, bodies.slots().len());
        has_begun.resize(bodies.slots().len(), false);
        changes.clear();
        make_ample_room(changes, differences.len() + passing.len());
        let change =
            |ids, begins: bool, ends| Change { ids, onset: begins.then(Onset::default), ends };
        let differences = differences.iter();
        changes.extend(merge(
            differences
                .map(|&(ids, phase)| change(ids, phase == Phase::Begin, phase == Phase::End)),
            passing.iter().map(|&key| change(bodies.ids(key), true, true)),
            |change| body_order(change.ids),
        ));
        // A pair that had begun before it passed only ends.
        changes.dedup_by_key(|change| change.ids);

        for index in 0..changes.len() {
            if let Some(Change { ids, onset: Some(_), .. }) = changes.get(index + AHEAD) {
                ids.iter().for_each(|id| bodies.prefetch_moving(id.slot));
            }
            if let Change { ids, onset: Some(found), .. } = &mut changes[index] {
                ids.iter().for_each(|id| has_begun[id.slot()] = true);
                *found = onset(bodies, ids.map(|id| id.slot));
            }
        }
    }

    /// Replaces the pairs of parts with those that touch now, and lists the changes.
    fn update_parts(&mut self, bodies: &Bodies, passing: &[PairKey]) {
        let fetch = |slot: u32| prefetch(&bodies.slots()[slot as usize]);
        let touching = self.bodies.iter().enumerate().map(|(index, &ids)| {
            self.bodies.get(index + AHEAD).into_iter().flatten().for_each(|id| fetch(id.slot));
            (ids, true)
        });
        let passing = passing.iter().enumerate().map(|(index, &key)| {
            passing.get(index + 2).into_iter().flat_map(|later| later.ids()).for_each(fetch);
            (bodies.ids(key), false)
        });
        let pairs = merge(touching, passing, |pair| body_order(pair.0));
        // Both are in the order of their pairs.
        let mut changes = self.changes.iter().peekable();
        let pairs = pairs.take_while(|_| self.part_events).map(|(ids, touches)| {
            while changes.next_if(|change| body_order(change.ids) < body_order(ids)).is_some() {}
            let onset = changes.next_if(|change| change.ids == ids).and_then(|change| change.onset);
            BodyContact { ids, touches, onset }
        });
        self.part_finder.update(bodies, pairs, &mut self.parts);
        core::mem::swap(&mut self.parts, &mut self.part_finder.touching);
    }

    /// Rebuilds `has_begun` from the pairs of a world that was just read.
    #[cfg(feature = "serde")]
    pub fn restore_begun(&mut self, bodies: &Bodies) {
        self.has_begun.resize(bodies.slots().len(), false);
        for id in self.bodies.iter().flatten().filter(|&&id| bodies.get(id).is_ok()) {
            self.has_begun[id.slot()] = true;
        }
    }

    /// Whether the pairs are sorted, and the next step has the data for every end it may report.
    #[cfg(any(feature = "serde", feature = "unstable-validate"))]
    pub fn is_consistent(&mut self, bodies: &Bodies) -> bool {
        self.departed.sort_unstable_by_key(|entry| entry.0);
        let is_known = |id: &BodyId| match bodies.get(*id) {
            Ok(_) => self.has_begun.get(id.slot()) == Some(&true),
            Err(_) => self.departed.binary_search_by_key(id, |entry| entry.0).is_ok(),
        };
        let is_gone = |id: BodyId| id.slot() < bodies.slots().len() && bodies.get(id).is_err();
        let has_begun = |pair: &TouchingParts| {
            self.bodies.binary_search_by_key(&body_order(pair.ids), |&ids| body_order(ids)).is_ok()
        };
        self.bodies.is_sorted_by(|&a, &b| body_order(a) < body_order(b))
            && self.bodies.iter().all(|ids| ids[0].slot < ids[1].slot && ids.iter().all(is_known))
            && self.parts.is_sorted_by(|a, b| a.order() < b.order())
            && self.parts.iter().all(has_begun)
            && self.departed.iter().all(|&(id, _)| is_gone(id))
    }
}
