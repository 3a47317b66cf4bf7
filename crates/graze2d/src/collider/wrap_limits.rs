//! The limits on bodies and moves in a world that wraps around.
//!
//! Along an axis that wraps, a body is at most one period wide, and its reach and its move are
//! each at most 16 periods. That bounds the number of images that a query has to test.

use crate::check;
use crate::error::Result;
use crate::math::tolerance::ROUND_UP;
use crate::math::{Circle, Ordered, Pose, Rect, Vec2, Wrap};
use crate::shape::{Shape, extent_of};

impl Wrap {
    pub fn checked(periods: [Option<f32>; 2]) -> Result<Self> {
        periods.into_iter().flatten().try_for_each(|period| check::positive("period", period))?;
        Ok(Self(periods.map(|period| period.unwrap_or(0.0))))
    }

    /// Whether a circle of this radius is at most a period wide.
    #[inline(always)]
    pub fn fits_radius(&self, radius: f32) -> bool {
        !self.is_on() || self.0.iter().all(|&period| period == 0.0 || radius <= period * 0.5)
    }

    #[inline]
    pub fn check_radius(&self, radius: f32) -> Result<()> {
        let what = "radius in a wrapped world";
        check::that(self.fits_radius(radius), what, radius, "at most half a period")
    }

    /// Checks a shape at one end of a motion that has this `turn`.
    #[inline]
    pub fn check_shape(&self, shape: &Shape, pose: &Pose, turn: f32) -> Result<()> {
        if self.fits_radius(shape.reach() * pose.scale) {
            return Ok(());
        }
        self.check_circles(shape.compiled().hull.iter().copied(), pose, turn)
    }

    /// [`check_shape`](Self::check_shape) for a shape given as one or more circles that have its
    /// convex hull.
    #[inline(never)]
    pub fn check_circles(
        &self,
        circles: impl Iterator<Item = Circle>,
        pose: &Pose,
        turn: f32,
    ) -> Result<()> {
        let mut reach = 0f32;
        let measure =
            |circle: &Circle| reach = reach.at_least(circle.center.length() + circle.radius);
        let Rect { min, max } = extent_of(circles.inspect(measure), pose);
        self.check_width("width of a body along an axis that wraps", max - min)?;
        let reach = reach * pose.scale;
        let along = |min: f32, max: f32| (max.at_least(-min) + reach * turn.abs()).at_most(reach);
        self.check_reach(Vec2::new(along(min.x, max.x), along(min.y, max.y)))
    }

    /// Checks that `size` is at most a period, with room for the rounding of an AABB.
    pub fn check_width(&self, what: &'static str, size: Vec2) -> Result<()> {
        self.check_span(what, size, ROUND_UP, "at most a period")
    }

    pub fn check_reach(&self, reaches: Vec2) -> Result<()> {
        let what = "reach of a shape along an axis that wraps, with its turn";
        self.check_span(what, reaches, 16.0, "at most 16 periods")
    }

    #[inline]
    pub fn check_move(&self, by: Vec2) -> Result<()> {
        self.check_span("move in a wrapped world", by, 16.0, "at most 16 periods")
    }

    #[inline]
    fn check_span(
        &self,
        what: &'static str,
        span: Vec2,
        periods: f32,
        expected: &'static str,
    ) -> Result<()> {
        let mut axes = self.0.into_iter().zip([span.x, span.y]);
        axes.try_for_each(|(period, span)| {
            check::that(period == 0.0 || span.abs() <= periods * period, what, span, expected)
        })
    }
}
