//! Axis-aligned bounding boxes in `f64`.

use super::dvec2::Wide;
use super::rect::Rect;
use super::scalar::{Ordered, round_down, round_up};

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub center: Wide,
    pub half: Wide,
}

impl Bounds {
    #[inline]
    pub fn around(center: Wide, radius: f64) -> Self {
        Self { center, half: Wide::splat(radius) }
    }

    /// The box with opposite corners `a` and `b`.
    #[inline]
    pub fn spanning(a: Wide, b: Wide) -> Self {
        Self { center: (a + b) * 0.5, half: (b - a).abs() * 0.5 }
    }

    #[inline]
    pub fn min(self) -> Wide {
        self.center - self.half
    }

    #[inline]
    pub fn max(self) -> Wide {
        self.center + self.half
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + Wide::splat(by), ..self }
    }

    #[inline]
    pub fn moved(self, by: Wide) -> Self {
        Self { center: self.center + by, ..self }
    }

    /// All that the box covers while it moves `by`.
    #[inline]
    pub fn swept(self, by: Wide) -> Self {
        Self { center: self.center + by * 0.5, half: self.half + by.abs() * 0.5 }
    }

    /// The squared distance to `other`; 0 if they overlap.
    #[inline]
    pub fn gap_squared(self, other: Self) -> f64 {
        ((self.center - other.center).abs() - self.half - other.half).at_least(Wide::ZERO).squared()
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let gap = (self.center - other.center).abs() - self.half - other.half;
        (gap.x <= 0.0) & (gap.y <= 0.0)
    }

    /// The first t in 0..=1 at which the box, moving `by`, touches `other`; else infinity.
    #[inline]
    pub fn entry(self, by: Wide, other: Self) -> f64 {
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
    pub(crate) fn wide(&self) -> Bounds {
        Bounds::spanning(self.min.wide(), self.max.wide())
    }
}
