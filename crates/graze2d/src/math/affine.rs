//! Affine maps in `f64`. A *frame* is such a map, from a shape's own coordinates to those of the
//! world or of a query. It may scale and mirror as well as turn.

use super::aabb::Aabb;
use super::dvec2::DVec2;
use super::rect::Rect;

/// Maps the point p to `x * p.x + y * p.y + origin`.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub x: DVec2,
    pub y: DVec2,
    pub origin: DVec2,
}

impl Affine {
    #[inline]
    pub fn vector(&self, vector: DVec2) -> DVec2 {
        self.x * vector.x + self.y * vector.y
    }

    #[inline]
    pub fn point(&self, point: DVec2) -> DVec2 {
        self.vector(point) + self.origin
    }

    /// The AABB of `rect` after the map.
    #[inline]
    pub fn aabb(&self, rect: &Rect) -> Aabb {
        let Aabb { center, half } = rect.to_f64();
        Aabb { center: self.point(center), half: self.x.abs() * half.x + self.y.abs() * half.y }
    }

    /// Negative for a map that mirrors.
    #[inline]
    pub fn determinant(&self) -> f64 {
        self.x.cross(self.y)
    }

    /// Turned about its own origin by the angle of the unit vector `by`.
    #[inline]
    pub fn turned(&self, by: DVec2) -> Self {
        Self { x: self.x.turned(by), y: self.y.turned(by), origin: self.origin }
    }
}
