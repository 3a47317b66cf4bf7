//! Range checks on the numbers that callers pass in. NaN fails every check.
//!
//! A failure is an [`Error::Number`], in which `what` names the number and `expected` its range.

use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DVec2, Motion, Pose, Vec2};

/// Fails, with an error about `value`, unless the condition `holds`.
#[inline(always)]
pub fn that(holds: bool, what: &'static str, value: f32, expected: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Number { what, value, expected }) }
}

#[inline(always)]
pub fn is_coordinate(value: f32) -> bool {
    value.abs() <= limits::COORDINATE
}

#[inline(always)]
pub fn coordinate(what: &'static str, value: f32) -> Result<()> {
    that(is_coordinate(value), what, value, "finite and at most 16777216 in magnitude")
}

#[inline(always)]
pub fn point(what: &'static str, point: impl Into<[f32; 2]>) -> Result<Vec2> {
    let [x, y] = point.into();
    coordinate(what, x)?;
    coordinate(what, y)?;
    Ok(Vec2::new(x, y))
}

#[inline(always)]
pub fn length(what: &'static str, value: f32) -> Result<()> {
    that(value >= 0.0 && is_coordinate(value), what, value, "from 0 to 16777216")
}

#[inline(always)]
pub fn positive(what: &'static str, value: f32) -> Result<()> {
    that(value > 0.0 && is_coordinate(value), what, value, "positive and at most 16777216")
}

/// Returns the direction as a unit vector.
pub fn direction(what: &'static str, direction: impl Into<[f32; 2]>) -> Result<Vec2> {
    let [x, y] = direction.into();
    let expected = "finite and not zero";
    that(x.is_finite(), what, x, expected)?;
    that(y.is_finite() && (x != 0.0 || y != 0.0), what, y, expected)?;
    Ok(DVec2::from([x, y]).unit().to_f32())
}

impl Pose {
    /// Checks the pose for a shape whose largest coordinate or radius is `largest`.
    #[inline(always)]
    pub(crate) fn check(&self, largest: f32) -> Result<()> {
        point("position", self.position)?;
        that(self.angle.is_finite(), "angle", self.angle, "finite")?;
        let scale = self.scale;
        that(scale > 0.0 && scale.is_finite(), "scale", scale, "positive and finite")?;
        coordinate("size of the scaled shape", largest * scale)
    }
}

impl Motion {
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        point("move", self.displacement)?;
        let expected = "finite and at most 64π in magnitude";
        that(self.turn.abs() <= limits::TURN, "turn in one motion", self.turn, expected)?;
        Ok(self)
    }
}
