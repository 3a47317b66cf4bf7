//! Axis-aligned bounding boxes (AABBs) in `f64`, with overlap, distance and swept (slab) tests.
//!
//! An `Aabb` is never empty, and rounds outward when it becomes an `f32` [`Rect`].

use super::dvec2::DVec2;
use super::rect::Rect;
use super::scalar::{Ordered, round_down, round_up};

/// An AABB as its centre and half extents.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub center: DVec2,
    pub half: DVec2,
}

impl Aabb {
    #[inline]
    pub fn around(center: DVec2, radius: f64) -> Self {
        Self { center, half: DVec2::splat(radius) }
    }

    /// The box with opposite corners `a` and `b`.
    #[inline]
    pub fn spanning(a: DVec2, b: DVec2) -> Self {
        Self { center: (a + b) * 0.5, half: (b - a).abs() * 0.5 }
    }

    #[inline]
    pub fn min(self) -> DVec2 {
        self.center - self.half
    }

    #[inline]
    pub fn max(self) -> DVec2 {
        self.center + self.half
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + DVec2::splat(by), ..self }
    }

    #[inline]
    pub fn moved(self, by: DVec2) -> Self {
        Self { center: self.center + by, ..self }
    }

    /// All that the box covers while it moves `by`.
    #[inline]
    pub fn swept(self, by: DVec2) -> Self {
        Self { center: self.center + by * 0.5, half: self.half + by.abs() * 0.5 }
    }

    /// The squared distance to `other`; 0 if they overlap.
    #[inline]
    pub fn gap_squared(self, other: Self) -> f64 {
        ((self.center - other.center).abs() - self.half - other.half)
            .at_least(DVec2::ZERO)
            .length_squared()
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let gap = (self.center - other.center).abs() - self.half - other.half;
        (gap.x <= 0.0) & (gap.y <= 0.0)
    }

    /// Slab test: the first t in 0..=1 at which the box, moving `by`, touches `other`. It is
    /// infinite for a miss.
    #[inline]
    pub fn time_of_entry(self, by: DVec2, other: Self) -> f64 {
        let (apart, half) = (other.center - self.center, self.half + other.half);
        let (mut enter, mut leave) = (0.0, 1.0);
        for (apart, half, by) in [(apart.x, half.x, by.x), (apart.y, half.y, by.y)] {
            if by != 0.0 {
                let (inverse, half) = (1.0 / by, half.copysign(by));
                enter = ((apart - half) * inverse).at_least(enter);
                leave = ((apart + half) * inverse).at_most(leave);
            } else if apart.abs() > half {
                return f64::INFINITY;
            }
        }
        if enter <= leave { enter } else { f64::INFINITY }
    }

    /// The least `f32` rectangle that holds the box.
    #[inline]
    pub fn outward(self) -> Rect {
        let (min, max) = (self.min(), self.max());
        Rect::new([round_down(min.x), round_down(min.y)], [round_up(max.x), round_up(max.y)])
    }
}

impl Rect {
    #[inline]
    pub(crate) fn to_f64(self) -> Aabb {
        Aabb::spanning(self.min.to_f64(), self.max.to_f64())
    }
}
