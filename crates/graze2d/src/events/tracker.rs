//! Begin and end events, by a sorted merge of the last step's overlapping pairs with this step's.
//! The pair finder's lists go in and [`Events`] come out. The tracker's pairs stay sorted by slot,
//! and it keeps the data of a removed body until the step that reports that body's ends.

use super::parts::PartPair;
use super::{Event, Events, PartEvent, Phase, parts};
use crate::bodies::Bodies;
use crate::body_id::{BodyId, body_order};
use crate::pairs::PairFinder;
use crate::support::buffers::{make_ample_room, make_room};
use alloc::vec::Vec;
use core::hint::select_unpredictable;

/// The pairs of bodies and of parts that have begun and not yet ended, in order.
pub struct EventTracker<T> {
    pub bodies: Vec<[BodyId; 2]>,
    pub parts: Vec<PartPair>,
    /// The data of removed bodies that may still be owed an end.
    pub departed: Vec<(BodyId, T)>,
    pub part_events: bool,
    /// By slot, whether a begin has named the body, so that its removal may owe an end.
    has_begun: Vec<bool>,
    // Scratch space for one step.
    new_bodies: Vec<[BodyId; 2]>,
    new_parts: Vec<PartPair>,
    changes: Vec<([BodyId; 2], Phase)>,
}

impl<T> Default for EventTracker<T> {
    fn default() -> Self {
        Self {
            bodies: Vec::new(),
            parts: Vec::new(),
            departed: Vec::new(),
            part_events: false,
            has_begun: Vec::new(),
            new_bodies: Vec::new(),
            new_parts: Vec::new(),
            changes: Vec::new(),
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
        self.find_parts(bodies, pairs);

        self.departed.sort_unstable_by_key(|entry| entry.0);
        let data_of = |id: BodyId| {
            let departed = || self.departed.binary_search_by_key(&id, |entry| entry.0).ok();
            match bodies.get(id) {
                Ok(_) => data[id.slot()].clone(),
                Err(_) => departed().map(|at| self.departed[at].1.clone()),
            }
        };
        let both = |[a, b]: [BodyId; 2]| data_of(a).zip(data_of(b));
        events.bodies.clear();
        events.bodies.extend(self.changes.iter().filter_map(|&(ids @ [a, b], phase)| {
            both(ids).map(|(data_a, data_b)| Event { phase, a, b, data_a, data_b })
        }));
        events.parts.clear();
        parts::report(&self.parts, &self.new_parts, |phase, pair| {
            let PartPair { ids: [a, b], cell, labels: [part_a, part_b], point, .. } = pair.clone();
            let Some((data_a, data_b)) = both([a, b]) else { return };
            let event = PartEvent { phase, a, b, data_a, data_b, part_a, part_b, cell, point };
            events.parts.push(event);
        });

        self.parts.clear();
        self.parts.extend(self.new_parts.drain(..).filter(|pair| !pair.passing));
        self.departed.clear();
    }

    /// Replaces the pairs of bodies with those that overlap now, and lists the changes.
    fn update_bodies(&mut self, bodies: &Bodies, pairs: &PairFinder) {
        let Self { bodies: before, new_bodies: now, changes, .. } = self;
        now.clear();
        make_ample_room(now, pairs.list.keys.len());
        now.extend(pairs.list.keys.iter().map(|&key| bodies.ids(key)));
        compare(before, now, changes);

        // Bodies that passed through each other get a begin and an end, unless already ending.
        let sorted = changes.len();
        for ids in pairs.passing.iter().map(|&key| bodies.ids(key)) {
            if before.binary_search_by_key(&body_order(ids), |&ids| body_order(ids)).is_err() {
                changes.extend([(ids, Phase::Begin), (ids, Phase::End)]);
            }
        }
        if changes.len() > sorted {
            changes.sort_unstable_by_key(|&(ids, phase)| (body_order(ids), phase == Phase::End));
        }
        core::mem::swap(before, now);

        make_room(&mut self.has_begun, bodies.slots().len());
        self.has_begun.resize(bodies.slots().len(), false);
        for &(ids, phase) in &self.changes {
            ids.into_iter().for_each(|id| self.has_begun[id.slot()] |= phase == Phase::Begin);
        }
    }

    /// Lists, in order, the parts that overlap now or passed through each other.
    fn find_parts(&mut self, bodies: &Bodies, pairs: &PairFinder) {
        if !self.part_events {
            return;
        }
        let mut passing = pairs.passing.iter().map(|&key| bodies.ids(key)).peekable();
        for &ids in &self.bodies {
            while let Some(earlier) = passing.next_if(|&other| body_order(other) < body_order(ids))
            {
                parts::find(bodies, earlier, &mut self.new_parts);
            }
            parts::find(bodies, ids, &mut self.new_parts);
        }
        passing.for_each(|ids| parts::find(bodies, ids, &mut self.new_parts));
        self.new_parts.dedup_by_key(|pair| pair.order());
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
            Err(_) => {
                id.slot() < bodies.slots().len()
                    && self.departed.binary_search_by_key(id, |entry| entry.0).is_ok()
            }
        };
        let has_begun = |pair: &PartPair| {
            self.bodies.binary_search_by_key(&body_order(pair.ids), |&ids| body_order(ids)).is_ok()
        };
        self.bodies.is_sorted_by(|&a, &b| body_order(a) < body_order(b))
            && self.bodies.iter().all(|ids| ids[0].slot < ids[1].slot && ids.iter().all(is_known))
            && self.parts.is_sorted_by(|a, b| a.order() < b.order())
            && self.parts.iter().all(has_begun)
    }
}
