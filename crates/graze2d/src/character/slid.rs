//! [`Slid`]: where a slide ended, its path, and what it met.

use crate::bodies::Waypoint;
use crate::body_id::BodyId;
use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::scene::Hit;
use alloc::vec::Vec;

/// Where a slide ended and what it met. Use one for every slide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slid {
    pub(crate) mover: Mover,
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) touched: Vec<Hit>,
    pub(super) sensors: Vec<Hit>,
    pub(super) path: Vec<Vec2>,
    /// The path with its times, which has a corner also where the mover waits.
    pub(crate) waypoints: Vec<Waypoint>,
    pub(super) floor: Option<Hit>,
    pub(super) floor_velocity: Vec2,
    pub(super) wall: Option<Hit>,
    pub(super) ceiling: Option<Hit>,
    pub(super) stuck: bool,
    pub(super) crushed: bool,
}

/// Whose slide filled a [`Slid`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mover {
    #[default]
    Nobody,
    Shape,
    Body(BodyId),
}

impl Slid {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the last slide, and starts a path.
    pub(super) fn restart(&mut self, position: Vec2) {
        self.touched.clear();
        self.sensors.clear();
        self.waypoints.clear();
        self.waypoints.push(Waypoint { t: 0.0, position });
        (self.floor, self.wall, self.ceiling) = (None, None, None);
        (self.velocity, self.floor_velocity) = (Vec2::ZERO, Vec2::ZERO);
        (self.stuck, self.crushed) = (false, false);
    }

    /// Records a slide that made its move `by` and met nothing.
    pub(super) fn go_straight(&mut self, from: Vec2, to: Vec2, by: Vec2) {
        self.restart(from);
        self.waypoints.push(Waypoint { t: 1.0, position: to });
        self.path.clear();
        self.path.push(from);
        self.path.extend((to != from).then_some(to));
        (self.position, self.velocity) = (to, by);
    }

    /// Adds a corner to the path, or makes a wait longer.
    pub(super) fn extend_path(&mut self, next: Waypoint) {
        match &mut self.waypoints[..] {
            [.., last] if *last == next => {}
            [.., before, last] if [before.position, last.position] == [next.position; 2] => {
                *last = next
            }
            _ => self.waypoints.push(next),
        }
    }

    /// Where the mover ends; in a wrapped world, within the world's span.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The position, if the slide can have been this body's.
    pub(crate) fn position_for(&self, id: BodyId) -> Result<Vec2> {
        match self.mover {
            Mover::Nobody => {
                Err(Error::Unsupported("no slide has filled this `Slid`; call `slide` first"))
            }
            Mover::Body(other) if other != id => {
                Err(Error::Unsupported("this `Slid` was last filled by the slide of another body"))
            }
            _ => Ok(self.position),
        }
    }

    /// The mover's own move as the surfaces turned it: what it would make next, with no forces. It
    /// gains nothing from a floor that carries it, a body that pushes it, a slope or a step.
    pub fn next_move(&self) -> Vec2 {
        self.velocity
    }

    /// The solid surfaces that it met, in order. Each `t` is a time of the step.
    pub fn touched(&self) -> &[Hit] {
        &self.touched
    }

    /// The sensor parts that its path crossed, in order. Each `t` is a time of the step.
    /// A body is named once for each of its parts.
    pub fn sensors(&self) -> &[Hit] {
        &self.sensors
    }

    /// The corners of its path, from where it was freed to where it ends, not wrapped.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }

    /// The path's corners with their times, for the tests' oracle.
    #[cfg(feature = "unstable-validate")]
    #[doc(hidden)]
    pub fn timed_path(&self) -> impl Iterator<Item = (f32, Vec2)> {
        self.waypoints.iter().map(|corner| (corner.t, corner.position))
    }

    /// The floor that a character stands on at the end.
    pub fn floor(&self) -> Option<&Hit> {
        self.floor.as_ref()
    }

    /// The move in a step of the floor under a character, conveyor included; zero in the air. Add it
    /// to a jump that should keep the floor's speed.
    #[doc(alias = "platform_velocity")]
    pub fn floor_velocity(&self) -> Vec2 {
        self.floor_velocity
    }

    /// The last wall that a character met, and did not step up.
    pub fn wall(&self) -> Option<&Hit> {
        self.wall.as_ref()
    }

    /// The last ceiling that a character met.
    pub fn ceiling(&self) -> Option<&Hit> {
        self.ceiling.as_ref()
    }

    /// Whether the mover is in a solid and could not be freed, so that it made no move of its own.
    pub fn is_stuck(&self) -> bool {
        self.stuck
    }

    /// Whether it is stuck because two solids, of which one moved, left it no room. The last of
    /// [`Slid::touched`] has the time of the crush.
    pub fn is_crushed(&self) -> bool {
        self.crushed
    }
}
