//! Move and slide: a kinematic character controller. A [`Slide`] goes in and a [`Slid`] comes out.
//! Unless the mover is reported as stuck, it ends in no solid.
//!
//! Start at `slider`, the solver's loop. `solids` says where the bodies are at a time of the step,
//! `overlaps` whether the mover is in one, `casts` where it next meets one, and `planes` its next
//! velocity. `blocks` and `surface` are the kernels for a ball. `recovery` comes before the loop,
//! `floors` and `sidesteps` serve it, and `rounding` and `sensors` come after.

pub mod blocks;
mod casts;
mod floors;
mod nearby;
mod overlaps;
mod planes;
mod recovery;
mod rounding;
mod seams;
mod sensors;
mod sidesteps;
mod slid;
pub mod slider;
mod solids;
mod state;
mod surface;
mod upright;

pub(crate) use slid::Mover;
pub use slid::Slid;

use crate::check;
use crate::error::Result;
use crate::math::Vec2;
use crate::scene::Filter;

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
    corner_correction: f32,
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
            corner_correction: 0.0,
            drop_through: false,
            max_recovery: crate::limits::COORDINATE,
            restitution: None,
        }
    }

    /// Sets what it may meet, besides a body's own layers and mask.
    pub fn with_filter(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }

    /// Sets which way is up, so that surfaces are floors, walls and ceilings.
    ///
    /// The mover then stands still on a floor, keeps its speed across it, goes where the floor goes,
    /// and climbs no wall.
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

    /// Shifts the mover by up to this far, to get past a corner that it only clips: round a ceiling
    /// in a jump, and over or under a wall in a dash.
    #[doc(alias = "nudge")]
    pub fn with_corner_correction(self, distance: f32) -> Self {
        Self { corner_correction: distance, ..self }
    }

    /// Sets whether the mover passes through all that is one-way. One frame is enough to drop through
    /// a floor, if the game goes on from [`Slid::next_move`].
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
        check::that(
            (0.0..core::f32::consts::FRAC_PI_2).contains(&slope),
            "steepest slope",
            slope,
            "from 0 to under π/2",
        )?;
        check::that((0.0..=1.0).contains(&bounce), "restitution", bounce, "from 0 to 1")?;
        check::length("snap distance", self.snap)?;
        check::length("step height", self.step)?;
        check::length("corner correction", self.corner_correction)?;
        let recovery = self.max_recovery;
        check::that(recovery >= 0.0, "recovery distance", recovery, "zero or more")
    }
}
