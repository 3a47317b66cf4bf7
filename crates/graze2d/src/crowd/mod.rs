//! Crowds: soft separation of overlapping bodies, by position-based dynamics. A [`Crowd`] goes in,
//! and a new position for each member comes out. `separator` holds the main loop, `neighbours`
//! the search for pairs, `overlap` the way
//! out for one pair, `contact` the solver's constraint, and `walls` the moves among other bodies.
//! A member only moves by a slide, a glide or where no wall is near, so it enters and crosses none.

mod contact;
mod member;
mod neighbours;
mod overlap;
mod separator;
#[cfg(test)]
mod tests;
mod walls;

pub use separator::Separator;

use crate::body_id::BodyId;
use crate::check;
use crate::error::{Error, Result};
use crate::math::Vec2;

/// Bodies that push each other apart, such as a horde or two fighters; see
/// [`World::separate`](crate::World::separate).
///
/// ```
/// use graze2d::Crowd;
///
/// # let (ids, moves, weights) = ([], [], []);
/// let horde = Crowd::new(&ids).moving(&moves).with_weights(&weights);
/// let fighters = Crowd::new(&ids).along([1.0, 0.0]).with_share(1.0);
/// ```
#[doc(alias("horde", "pushbox", "separation"))]
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Crowd<'a> {
    members: &'a [BodyId],
    moves: Option<&'a [[f32; 2]]>,
    weights: Option<&'a [f32]>,
    share: f32,
    axis: Option<Vec2>,
    part_mask: u32,
}

impl<'a> Crowd<'a> {
    /// Members of equal weight, in any order, that lose half of each overlap in a call.
    pub fn new(members: &'a [BodyId]) -> Self {
        Self { members, moves: None, weights: None, share: 0.5, axis: None, part_mask: u32::MAX }
    }

    /// Gives each member a move to make before the pushes. It slides along walls, and other members
    /// do not stop it.
    pub fn moving(self, moves: &'a [[f32; 2]]) -> Self {
        Self { moves: Some(moves), ..self }
    }

    /// Gives each member a positive weight. Of two members, one that is three times as heavy moves
    /// a third as far. One of infinite weight is never pushed.
    #[doc(alias = "mass")]
    pub fn with_weights(self, weights: &'a [f32]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Sets the share of each overlap that a call takes away, from 0 to 1; by default a half.
    #[doc(alias("softness", "stiffness"))]
    pub fn with_share(self, share: f32) -> Self {
        Self { share, ..self }
    }

    /// Pushes only along this direction or against it, whichever is shorter. So a fighter that
    /// lands on another's head slips off sideways. A slope stops such a push as a wall does.
    pub fn along(self, axis: impl Into<[f32; 2]>) -> Self {
        Self { axis: Some(axis.into().into()), ..self }
    }

    /// Only parts on one of these layers count, of members and of walls: a pushbox, but no hitbox.
    pub fn with_part_mask(self, part_mask: u32) -> Self {
        Self { part_mask, ..self }
    }

    fn check(&self) -> Result<()> {
        if self.moves.is_some_and(|moves| moves.len() != self.members.len()) {
            return Err(Error::Unsupported("a crowd needs as many moves as it has members"));
        }
        if self.weights.is_some_and(|weights| weights.len() != self.members.len()) {
            return Err(Error::Unsupported("a crowd needs as many weights as it has members"));
        }
        for &by in self.moves.unwrap_or_default() {
            check::point("move", by)?;
        }
        for &weight in self.weights.unwrap_or_default() {
            check::that(weight > 0.0, "weight", weight, "positive, or infinite")?;
        }
        self.axis.map(|axis| check::direction("axis of a crowd", axis)).transpose()?;
        let share = self.share;
        check::that((0.0..=1.0).contains(&share), "share of an overlap", share, "from 0 to 1")
    }
}
