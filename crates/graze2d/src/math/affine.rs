//! Affine maps in `f64`.

use super::aabb::Bounds;
use super::dvec2::Wide;
use super::rect::Rect;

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
