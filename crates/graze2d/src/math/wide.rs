//! `f64` geometry, in which every near case is decided.
//!
//! Differences and products of whole numbers up to a few thousand are exact here, and so are the
//! squares of their cross products.

use super::{Ordered, Rect, Vec2, round_down, round_up, sqrt};

/// A point or a displacement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wide {
    pub x: f64,
    pub y: f64,
}

impl Wide {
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
        let (sin, cos) = super::trig::wide_sin_cos(angle);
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

    #[inline]
    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f64 {
        sqrt(self.squared())
    }

    /// The larger magnitude of the two coordinates.
    #[inline]
    pub fn largest(self) -> f64 {
        self.x.abs().at_least(self.y.abs())
    }

    /// Zero stays zero.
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
    pub fn narrow(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.0, self.y as f32 + 0.0)
    }
}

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

/// A linear map, given by the images of the two axes, and then a displacement.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub x: Wide,
    pub y: Wide,
    pub origin: Wide,
}

impl Affine {
    #[inline]
    pub fn vector(&self, vector: Wide) -> Wide {
        self.x * vector.x + self.y * vector.y
    }

    #[inline]
    pub fn point(&self, point: Wide) -> Wide {
        self.vector(point) + self.origin
    }

    /// A box around the image of `rect`.
    #[inline]
    pub fn bounds(&self, rect: &Rect) -> Bounds {
        let Bounds { center, half } = rect.wide();
        Bounds { center: self.point(center), half: self.x.abs() * half.x + self.y.abs() * half.y }
    }

    /// Negative for a map that mirrors.
    #[inline]
    pub fn determinant(&self) -> f64 {
        self.x.cross(self.y)
    }

    /// Turned about its own origin by the angle of the unit vector `by`.
    #[inline]
    pub fn turned(&self, by: Wide) -> Self {
        Self { x: self.x.turned(by), y: self.y.turned(by), origin: self.origin }
    }
}
