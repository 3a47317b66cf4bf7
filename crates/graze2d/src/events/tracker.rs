//! The step: the difference between the sorted overlaps of two moments.

use super::parts::PartPair;
use super::{Event, Events, PartEvent, Phase, parts};
use crate::body_id::BodyId;
use crate::support::buffers::make_ample_room;
use crate::world::World;
use alloc::vec::Vec;
use core::hint::select_unpredictable;

/// Orders by the slots first, and then puts the earlier bodies of reused slots first.
#[inline]
pub fn body_order([a, b]: [BodyId; 2]) -> u128 {
    let join = |high: u32, low: u32| u128::from(u64::from(high) << 32 | u64::from(low));
    join(a.slot, b.slot) << 64 | join(a.generation, b.generation)
}

/// What has begun and not yet ended, in order.
pub struct EventTracker<T> {
    pub bodies: Vec<[BodyId; 2]>,
    pub parts: Vec<PartPair>,
    /// The data of removed bodies that may still be owed an end.
    pub departed: Vec<(BodyId, T)>,
    pub part_events: bool,
    fresh_bodies: Vec<[BodyId; 2]>,
    fresh_parts: Vec<PartPair>,
    changes: Vec<([BodyId; 2], Phase)>,
}

impl<T> Default for EventTracker<T> {
    fn default() -> Self {
        Self {
            bodies: Vec::new(),
            parts: Vec::new(),
            departed: Vec::new(),
            part_events: false,
            fresh_bodies: Vec::new(),
            fresh_parts: Vec::new(),
            changes: Vec::new(),
        }
    }
}

/// Replaces `changes` with the pairs that only one of two sorted lists has, in order.
fn compare(old: &[[BodyId; 2]], now: &[[BodyId; 2]], changes: &mut Vec<([BodyId; 2], Phase)>) {
    const RUN: usize = 256;
    let (mut before, mut after) = (0, 0);
    changes.clear();
    while before < old.len() && after < now.len() {
        let steps = RUN.min(old.len() - before).min(now.len() - after);
        let (mut len, filler) = (changes.len(), (old[before], Phase::End));
        changes.resize(len + steps, filler);
        for _ in 0..steps {
            // Written always and kept only on a change: no branch on a coin's toss.
            let (was, is) = (body_order(old[before]), body_order(now[after]));
            let ids = select_unpredictable(was < is, &old[before], &now[after]);
            changes[len] = (*ids, if was < is { Phase::End } else { Phase::Begin });
            len += usize::from(was != is);
            (before, after) = (before + usize::from(was <= is), after + usize::from(is <= was));
        }
        changes.truncate(len);
    }
    changes.extend(old[before..].iter().map(|&ids| (ids, Phase::End)));
    changes.extend(now[after..].iter().map(|&ids| (ids, Phase::Begin)));
}

impl<T> World<T> {
    /// Sets whether steps also report every pair of parts that begins or ends; off by default.
    ///
    /// Parts are known by name across changes of shape, so a sword that stays in a head over two
    /// frames of an animation begins once, and a kick that follows it begins anew.
    pub fn set_part_events(&mut self, wanted: bool) {
        self.tracker.part_events = wanted;
    }

    /// Replaces `events` with the overlaps that began or ended since the last step, and ends
    /// every motion. Bodies that passed through each other get both a begin and an end.
    ///
    /// ```
    /// use graze2d::{Body, Events, Part, Phase, Shape, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 1.0)])?;
    /// let (mut world, mut events) = (World::new(), Events::new());
    /// let arrow = world.insert(Body::new(&ball, "arrow"))?;
    /// world.insert(Body::new(&ball, "apple").at([50.0, 0.0]))?;
    ///
    /// world.move_by(arrow, [100.0, 0.0])?;
    /// world.step(&mut events);
    /// let phases: Vec<_> = events.bodies().iter().map(|event| event.phase).collect();
    /// assert_eq!(phases, [Phase::Begin, Phase::End]);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn step(&mut self, events: &mut Events<T>)
    where
        T: Clone,
    {
        let Self { bodies, data, pair_finder, tracker } = self;
        pair_finder.update(bodies, true);
        let passing = pair_finder.passing.iter().map(|&key| bodies.ids(key));
        let EventTracker { bodies: begun, fresh_bodies: overlapping, changes, departed, .. } =
            tracker;
        overlapping.clear();
        make_ample_room(overlapping, pair_finder.list.keys.len());
        overlapping.extend(pair_finder.list.keys.iter().map(|&key| bodies.ids(key)));
        compare(begun, overlapping, changes);
        // A pair that had begun is already ending.
        let has_begun = |ids| begun.binary_search_by_key(&body_order(ids), |&ids| body_order(ids));
        let unsorted = changes.len();
        for ids in passing.clone().filter(|&ids| has_begun(ids).is_err()) {
            changes.extend([(ids, Phase::Begin), (ids, Phase::End)]);
        }
        if changes.len() > unsorted {
            changes.sort_unstable_by_key(|&(ids, phase)| (body_order(ids), phase == Phase::End));
        }
        core::mem::swap(begun, overlapping);

        let rank = |id: BodyId| id.to_bits().rotate_left(32);
        departed.sort_unstable_by_key(|entry| rank(entry.0));
        let data_of = |id: BodyId| {
            let live = data.get(id.slot()).and_then(Option::as_ref);
            let gone = || departed.binary_search_by_key(&rank(id), |entry| rank(entry.0)).ok();
            if bodies.get(id).is_ok() { live } else { gone().map(|at| &departed[at].1) }.cloned()
        };
        let both = |[a, b]: [BodyId; 2]| data_of(a).zip(data_of(b));
        events.bodies.clear();
        events.bodies.extend(changes.iter().filter_map(|&(ids @ [a, b], phase)| {
            both(ids).map(|(data_a, data_b)| Event { phase, a, b, data_a, data_b })
        }));

        let fresh = &mut tracker.fresh_parts;
        if tracker.part_events {
            let mut passing = passing.peekable();
            for ids in begun.iter().copied().map(Some).chain([None]) {
                let is_earlier =
                    |&other: &_| ids.is_none_or(|ids| body_order(other) < body_order(ids));
                let earlier = core::iter::from_fn(|| passing.next_if(is_earlier));
                earlier.chain(ids).for_each(|ids| parts::find(bodies, ids, fresh));
            }
            fresh.dedup_by_key(|pair| pair.order());
        }
        events.parts.clear();
        parts::report(&tracker.parts, fresh, |phase, pair| {
            let PartPair { ids: ids @ [a, b], cell, labels: [part_a, part_b], point, .. } =
                pair.clone();
            let event = |(data_a, data_b)| PartEvent {
                phase,
                a,
                b,
                data_a,
                data_b,
                part_a,
                part_b,
                cell,
                point,
            };
            events.parts.extend(both(ids).map(event));
        });
        tracker.parts.clear();
        tracker.parts.extend(fresh.drain(..).filter(|pair| !pair.passing));

        for &(ids, phase) in &tracker.changes {
            ids.into_iter().for_each(|id| bodies.dirty.announce(id.slot, phase == Phase::Begin));
        }
        tracker.departed.clear();
        bodies.clear_motions();
    }
}
