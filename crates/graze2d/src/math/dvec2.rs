//! Vectors and circles in `f64`, for the cases that are too close to decide in `f32`.
//!
//! Differences and products of whole numbers up to a few thousand are exact here, and so are the
//! squares of their cross products.

use super::rect::Circle;
use super::scalar::{Ordered, sqrt};
use super::vec2::Vec2;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A point or a displacement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DVec2 {
    pub x: f64,
    pub y: f64,
}

impl DVec2 {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0);

    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub const fn splat(value: f64) -> Self {
        Self::new(value, value)
    }

    /// The unit vector at `angle` from +x.
    #[inline]
    pub fn polar(angle: f64) -> Self {
        let (sin, cos) = super::trig::sin_cos_f64(angle);
        Self::new(cos, sin)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The squared length.
    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f64 {
        sqrt(self.length_squared())
    }

    /// The larger magnitude of the two coordinates.
    #[inline]
    pub fn largest(self) -> f64 {
        self.x.abs().at_least(self.y.abs())
    }

    /// The normalized vector. Zero stays zero.
    #[inline]
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self::new(self.x / length, self.y / length) } else { Self::ZERO }
    }

    /// A quarter turn from +x towards +y. The solid lies on this side of a ring's edges.
    #[inline]
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned by the angle of the unit vector `by`.
    #[inline]
    pub fn turned(self, by: Self) -> Self {
        Self::new(self.x * by.x - self.y * by.y, self.x * by.y + self.y * by.x)
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline]
    pub fn at_most(self, other: Self) -> Self {
        Self::new(self.x.at_most(other.x), self.y.at_most(other.y))
    }

    #[inline]
    pub fn at_least(self, other: Self) -> Self {
        Self::new(self.x.at_least(other.x), self.y.at_least(other.y))
    }

    /// Rounds to `f32`. Adding zero turns -0 into 0, so that equal results have equal bits.
    #[inline]
    pub fn to_f32(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.0, self.y as f32 + 0.0)
    }
}

super::vec2::vector_arithmetic!(DVec2, f64);

impl Vec2 {
    #[inline]
    pub(crate) fn to_f64(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }
}

/// A circle in `f64`.
#[derive(Clone, Copy)]
pub struct DCircle {
    pub center: DVec2,
    pub radius: f64,
}

impl From<&Circle> for DCircle {
    fn from(circle: &Circle) -> Self {
        Self { center: circle.center.to_f64(), radius: circle.radius.into() }
    }
}
