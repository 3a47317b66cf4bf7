//! Move and slide: a kinematic character controller. A [`Slide`] goes in and a [`Slid`] comes out.
//! `slider` holds the main loop, `solids` its shape casts, `platformer` floors, steps and moving
//! platforms, `ghost_corners` the seams between bodies, and `rounding` the final `f32` position.
//! Unless the mover is reported as stuck, it ends in no solid.

mod ghost_corners;
mod platformer;
mod rounding;
pub mod slider;
mod solids;
mod state;

use crate::bodies::Waypoint;
use crate::body_id::BodyId;
use crate::check;
use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::scene::{Filter, Hit};
use alloc::vec::Vec;

/// A move that goes as far as it can, and then along what it meets; see
/// [`View::slide`](crate::View::slide).
///
/// ```
/// use graze2d::Slide;
///
/// let top_down = Slide::new([3.0, 1.0]);
/// let platformer = Slide::new([3.0, 1.0]).with_up([0.0, -1.0]).with_snap(4.0).with_step(4.0);
/// let ball = Slide::new([3.0, 1.0]).bouncing(0.8);
/// ```
#[doc(alias("move_and_slide", "character_controller"))]
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Slide<'a> {
    by: Vec2,
    pub(crate) filter: Filter<'a>,
    up: Option<Vec2>,
    max_slope: f32,
    snap: f32,
    step: f32,
    drop_through: bool,
    max_recovery: f32,
    restitution: Option<f32>,
}

impl<'a> Slide<'a> {
    /// A plain slide: every surface takes away the part of the move that goes into it.
    pub fn new(by: impl Into<[f32; 2]>) -> Self {
        Self {
            by: by.into().into(),
            filter: Filter::ALL,
            up: None,
            max_slope: 0.8,
            snap: 0.0,
            step: 0.0,
            drop_through: false,
            max_recovery: crate::limits::COORDINATE,
            restitution: None,
        }
    }

    /// Sets what it may meet, besides a body's own layers and mask.
    pub fn with_filter(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }

    /// Makes the mover a character, for which this direction is up.
    ///
    /// Surfaces are then floors, walls and ceilings. A character stands still on a floor, keeps
    /// its speed across it, and climbs no wall. Bodies that moved in this step carry it, push it
    /// and may crush it: so move the platforms, slide each character once, and then step.
    pub fn with_up(self, up: impl Into<[f32; 2]>) -> Self {
        Self { up: Some(up.into().into()), ..self }
    }

    /// Sets the steepest floor of a character, in radians; by default 0.8, just over 45°.
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Keeps a character that started on a floor, and is not moving up, on a floor up to this far
    /// below where it ends.
    pub fn with_snap(self, distance: f32) -> Self {
        Self { snap: distance, ..self }
    }

    /// Lets a character on a floor step up ledges of up to this height.
    pub fn with_step(self, height: f32) -> Self {
        Self { step: height, ..self }
    }

    /// Sets whether the mover passes through all that is one-way.
    pub fn drop_through(self, drop_through: bool) -> Self {
        Self { drop_through, ..self }
    }

    /// Leaves a mover stuck rather than move it farther than this to free it.
    pub fn with_max_recovery(self, distance: f32) -> Self {
        Self { max_recovery: distance, ..self }
    }

    /// Makes the mover a ball that rebounds with this share, from 0 to 1, of its speed into each
    /// surface. [`Slid::next_move`] is then its next move.
    pub fn bouncing(self, restitution: f32) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    fn check(&self) -> Result<()> {
        check::point("move", self.by)?;
        self.up.map(|up| check::direction("up direction", up)).transpose()?;
        let (slope, bounce) = (self.max_slope, self.restitution.unwrap_or(0.0));
        check::that((0.0..1.57).contains(&slope), "steepest slope", slope, "from 0 to under π/2")?;
        check::that((0.0..=1.0).contains(&bounce), "restitution", bounce, "from 0 to 1")?;
        check::length("snap distance", self.snap)?;
        check::length("step height", self.step)?;
        let recovery = self.max_recovery;
        check::that(recovery >= 0.0, "recovery distance", recovery, "zero or more")
    }
}

/// Where a slide ended and what it met. Use one for every slide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slid {
    pub(crate) mover: Mover,
    position: Vec2,
    velocity: Vec2,
    touched: Vec<Hit>,
    sensors: Vec<Hit>,
    path: Vec<Vec2>,
    /// The path with its times, which has a corner also where the mover waits.
    pub(crate) waypoints: Vec<Waypoint>,
    floor: Option<Hit>,
    wall: Option<Hit>,
    ceiling: Option<Hit>,
    stuck: bool,
    crushed: bool,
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

    /// The whole move as the surfaces turned it: what the mover would make next, with no forces.
    pub fn next_move(&self) -> Vec2 {
        self.velocity
    }

    /// The solid surfaces that it met, in order. Each `t` is the share of the move used by then.
    pub fn touched(&self) -> &[Hit] {
        &self.touched
    }

    /// The sensor parts that its path crossed, in order. Each `t` is a share of the path's length.
    /// A body is named once for each of its parts.
    pub fn sensors(&self) -> &[Hit] {
        &self.sensors
    }

    /// The corners of its path, from where it was freed to where it ends, not wrapped.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }

    /// The floor that a character stands on at the end.
    pub fn floor(&self) -> Option<&Hit> {
        self.floor.as_ref()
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

    /// Whether it is stuck because a moving body pressed it against another.
    pub fn is_crushed(&self) -> bool {
        self.crushed
    }
}
