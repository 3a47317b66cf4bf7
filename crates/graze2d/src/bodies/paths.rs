//! The paths of bodies that have had a slide applied: motions with corners.
//!
//! Such a body has a [`StepMotion`] from the path's start to its end, as any moving body does. The
//! corners between lie in one list for all bodies, which the end of the step empties. A path is
//! read as [`Leg`]s, and a straight motion is one leg.

use super::Bodies;
use super::slot::StepMotion;
use crate::body_id::BodyId;
use crate::check;
use crate::error::Result;
use crate::math::{DVec2, Motion, Ordered, Vec2};
use crate::support::buffers::make_room;
use alloc::vec::Vec;
use core::ops::Range;

/// Where a body is at a time of the step, from 0 to 1. The position is not wrapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub t: f32,
    pub position: Vec2,
}

/// A straight piece of a body's path. A step up or a snap down is a leg that takes no time.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The times at which it starts and ends.
    pub times: [f64; 2],
    /// The body's position at the first time, on the image of [`Bodies::start`].
    pub from: DVec2,
    pub by: DVec2,
}

impl Leg {
    /// The piece of the leg between two of its times; all of it, if it takes no time.
    pub fn during(&self, times: [f64; 2]) -> Self {
        let [start, end] = self.times;
        if start == end {
            return *self;
        }
        let [first, last] = times.map(|t| (t - start) / (end - start));
        Self { times, from: self.from + self.by * first, by: self.by * (last - first) }
    }
}

#[derive(Default)]
pub struct Paths {
    /// The corners of all paths, each with its body's slot. Those of a replaced path are garbage.
    corners: Vec<(u32, Waypoint)>,
    /// By slot, where a moving body's corners lie. Slots past the end have none.
    ranges: Vec<Range<u32>>,
}

impl Paths {
    pub fn copy_from(&mut self, other: &Self) {
        self.corners.clone_from(&other.corners);
        self.ranges.clone_from(&other.ranges);
    }

    #[inline]
    fn range(&self, slot: u32) -> Range<usize> {
        self.ranges.get(slot as usize).map_or(0..0, |range| range.start as _..range.end as _)
    }

    /// Makes a body's motion straight.
    #[inline]
    pub fn straighten(&mut self, slot: u32) {
        if let Some(range) = self.ranges.get_mut(slot as usize) {
            *range = 0..0;
        }
    }

    /// Adds a move to a body's path, spread evenly over the step.
    #[inline]
    pub fn shear(&mut self, slot: u32, by: Vec2) {
        let range = self.range(slot);
        for (_, corner) in &mut self.corners[range] {
            corner.position += by * corner.t;
        }
    }

    pub fn clear(&mut self) {
        self.corners.drain(..).for_each(|(slot, _)| self.ranges[slot as usize] = 0..0);
    }

    /// Gives corners to a body whose motion is straight, in a store of so many `slots`.
    pub fn bend(&mut self, slot: u32, corners: &[Waypoint], slots: usize) {
        if corners.is_empty() {
            return;
        }
        if self.corners.len() + corners.len() > self.corners.capacity() {
            self.collect_garbage();
            self.corners.reserve(self.corners.len() + corners.len());
        }
        make_room(&mut self.ranges, slots);
        self.ranges.resize(slots, 0..0);
        let start = self.corners.len() as u32;
        // Rounding must not let time run backwards, or past the end of the step.
        self.corners.extend(corners.iter().scan(0.0, |t: &mut f32, corner| {
            *t = if corner.t > *t { corner.t.at_most(1.0) } else { *t };
            Some((slot, Waypoint { t: *t, ..*corner }))
        }));
        self.ranges[slot as usize] = start..self.corners.len() as u32;
    }

    /// Panics unless each range holds its own slot's corners, in order of time.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self) {
        for slot in 0..self.ranges.len() as u32 {
            let corners = &self.corners[self.range(slot)];
            let is_sound = |(owner, at): &(u32, Waypoint)| {
                *owner == slot && (0.0..=1.0).contains(&at.t) && at.position.length().is_finite()
            };
            assert!(corners.iter().all(is_sound), "a corner of slot {slot}");
            assert!(corners.is_sorted_by_key(|corner| corner.1.t), "the times of slot {slot}");
        }
    }

    /// Drops the corners of replaced paths, which pile up in a game that never ends a frame.
    fn collect_garbage(&mut self) {
        let (mut index, mut kept) = (0, 0);
        while let Some(&(slot, _)) = self.corners.get(index) {
            let range = self.range(slot);
            if range.start == index && !range.is_empty() {
                self.corners.copy_within(range.clone(), kept);
                self.ranges[slot as usize] = kept as u32..(kept + range.len()) as u32;
                (index, kept) = (range.end, kept + range.len());
            } else {
                index += 1;
            }
        }
        self.corners.truncate(kept);
    }
}

impl Bodies {
    /// The corners of a body's path in this step, without its two ends.
    #[inline]
    pub fn corners(&self, slot: u32) -> impl ExactSizeIterator<Item = Waypoint> + Clone {
        let range = if self.state(slot).moving { self.paths.range(slot) } else { 0..0 };
        self.paths.corners[range].iter().map(|corner| corner.1)
    }

    /// Whether a body's motion has corners.
    #[inline]
    pub fn is_bent(&self, slot: u32) -> bool {
        self.corners(slot).len() > 0
    }

    /// The straight line from the start of a body's path to its end.
    #[inline]
    pub fn chord(&self, slot: u32) -> Leg {
        let by = self.motion(slot).displacement.to_f64();
        Leg { times: [0.0, 1.0], from: self.start(slot), by }
    }

    /// The legs of a body's path, which cover the step in order. A body at rest has one.
    pub fn legs(&self, slot: u32) -> impl Iterator<Item = Leg> + Clone {
        let Leg { from: start, by, .. } = self.chord(slot);
        let unwrapped = self.step_motion(slot).map_or(start, |step| step.start.to_f64());
        let corners = self.corners(slot).map(move |at| (at.t, at.position.to_f64() - unwrapped));
        corners.chain([(1.0, by)]).scan((0.0, DVec2::ZERO), move |last, next| {
            let ((earlier, from), (later, to)) = (core::mem::replace(last, next), next);
            Some(Leg { times: [earlier, later].map(f64::from), from: start + from, by: to - from })
        })
    }

    /// How far, on each axis, a body strays from where a straight motion would have it.
    #[inline]
    pub fn detour(&self, slot: u32) -> DVec2 {
        let Some(&StepMotion { start, motion, .. }) = self.step_motion(slot) else {
            return DVec2::ZERO;
        };
        let straight = |t: f32| start.to_f64() + motion.displacement.to_f64() * f64::from(t);
        let strays = self.corners(slot).map(|at| (at.position.to_f64() - straight(at.t)).abs());
        strays.fold(DVec2::ZERO, DVec2::at_least)
    }

    /// Makes a body a character, and replaces its motion with a path. That runs from time 0 to
    /// time 1, and ends at an image of `position`.
    pub fn follow_path(&mut self, id: BodyId, path: &[Waypoint], position: Vec2) -> Result<()> {
        self.place_at(id, position.into())?;
        self.change_traits(id, |traits| traits.character = true)?;
        let [first, corners @ .., last] = path else { return Ok(()) };
        let motion = Motion::new(last.position - first.position);
        // Moving bodies can carry a character past the limits of a motion. It is then placed.
        let is_within_limits = |at: &Waypoint| {
            let by = check::point("move", at.position - first.position);
            by.and_then(|by| self.wrap.check_move(by)).is_ok()
                && check::point("position", at.position).is_ok()
        };
        if path.iter().all(is_within_limits) {
            let start_angle = self.state(id.slot).angle;
            self.start_motion(id.slot, StepMotion { start: first.position, start_angle, motion });
            self.paths.bend(id.slot, corners, self.slots.len());
        }
        Ok(())
    }
}
