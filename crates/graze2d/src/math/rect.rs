//! [`Rect`], the `f32` AABB that is stored and returned, and [`Circle`].
//!
//! Both are closed sets, so rectangles that only touch overlap.

use super::scalar::Ordered;
use super::vec2::Vec2;

/// An upright rectangle, its edges included.
#[doc(alias("AABB", "bounding_box"))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The corner with the least coordinates.
    pub min: Vec2,
    /// The corner with the greatest coordinates.
    pub max: Vec2,
}

impl Rect {
    /// Overlaps nothing, and leaves a union as it is.
    pub(crate) const EMPTY: Self = Self {
        min: Vec2::new(f32::INFINITY, f32::INFINITY),
        max: Vec2::new(f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    /// The rectangle from `min` to `max`.
    #[inline]
    pub fn new(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self { min: min.into().into(), max: max.into().into() }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub(crate) fn size(&self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::new(
            [self.min.x.at_most(other.min.x), self.min.y.at_most(other.min.y)],
            [self.max.x.at_least(other.max.x), self.max.y.at_least(other.max.y)],
        )
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        ((self.min.x <= other.max.x) & (self.min.y <= other.max.y))
            & ((other.min.x <= self.max.x) & (other.min.y <= self.max.y))
    }

    /// Whether `self` contains `other`. It is false for an empty `other`.
    #[inline]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        ((self.min.x <= other.min.x) & (self.min.y <= other.min.y))
            & ((other.max.x <= self.max.x) & (other.max.y <= self.max.y))
            & !other.is_empty()
    }
}

/// A filled circle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Circle {
    /// The centre.
    pub center: Vec2,
    /// The radius.
    pub radius: f32,
}
