//! Overlap of centred circles and axis-aligned boxes, in closed form and in `f64`: the distance
//! between two AABBs against the sum of two radii.
//!
//! This kernel is never undecided. It needs only each shape's extent, so a world runs it without
//! reading the shapes.

use crate::math::{DVec2, Rect};
use crate::narrow_phase::placed::Placed;
use crate::shape::ShapeKind;

/// An axis-aligned box with a radius, relative to a position: a centred circle or an unrotated
/// rectangle.
#[derive(Clone, Copy)]
pub struct UprightBox {
    pub min: DVec2,
    pub max: DVec2,
    pub radius: f64,
}

impl UprightBox {
    /// The shape as an upright box, if it is one.
    #[inline]
    pub fn of(shape: &Placed<'_>) -> Option<Self> {
        if let Some(radius) = shape.circle_radius() {
            return Some(Self::circle(radius));
        }
        (shape.kind() == ShapeKind::Box).then(|| {
            let Rect { min, max } = shape.compiled.aabb;
            let [a, b] = [min, max].map(|corner| shape.frame.vector(corner.to_f64()));
            Self { min: a.at_most(b), max: a.at_least(b), radius: 0.0 }
        })
    }

    #[inline]
    pub fn circle(radius: f64) -> Self {
        Self { min: DVec2::ZERO, max: DVec2::ZERO, radius }
    }

    /// [`overlaps`](Self::overlaps), simplified for two circles.
    #[inline]
    pub fn circles_overlap(apart: DVec2, radius: f64, other: f64) -> bool {
        apart.length_squared() <= (radius + other) * (radius + other)
    }

    /// Whether the two share a point. `apart` is this box's position minus the other's.
    #[inline]
    pub fn overlaps(&self, apart: DVec2, other: &Self) -> bool {
        let gap = ((self.min - other.max) + apart).at_least((other.min - self.max) - apart);
        let reach = self.radius + other.radius;
        gap.at_least(DVec2::ZERO).length_squared() <= reach * reach
    }
}
