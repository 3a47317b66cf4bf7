//! Shapes' frames in `f32`, for the vector routines.

use crate::math::tolerance::{KERNEL_SCALES, KERNEL_SIZES};
use crate::math::{Affine, Pose, Vec2};
use crate::narrow_phase::placed::Placed;

/// The images of the axes, each `scale` long.
#[derive(Clone, Copy)]
pub struct Basis {
    pub x: Vec2,
    pub y: Vec2,
    pub scale: f32,
}

impl From<&Pose> for Basis {
    #[inline(always)]
    fn from(pose: &Pose) -> Self {
        let Pose { heading, scale, flip, .. } = *pose;
        let across = f32::from_bits(scale.to_bits() ^ u32::from(flip) << 31);
        Self { x: heading * across, y: Vec2::new(-heading.y, heading.x) * scale, scale }
    }
}

impl Basis {
    /// `None` if the shape is stretched more on one axis.
    #[inline(always)]
    pub fn of(shape: &Placed<'_>) -> Option<Self> {
        let Affine { x, y, .. } = shape.frame;
        (x.x.abs() == y.y.abs()).then(|| Self::rounded(shape))
    }

    /// For a stretched shape, `scale` is the length of the longer axis.
    #[inline(always)]
    pub fn rounded(Placed { frame, scale, .. }: &Placed<'_>) -> Self {
        Self { x: frame.x.to_f32(), y: frame.y.to_f32(), scale: *scale as f32 }
    }

    /// Whether world lengths of `size` keep the squares of their squares within `f32` here.
    #[inline(always)]
    pub fn suits(&self, size: f32) -> bool {
        (size > KERNEL_SIZES.start * self.scale)
            & (size < KERNEL_SIZES.end * self.scale)
            & (self.scale > KERNEL_SCALES.start)
            & (self.scale < KERNEL_SCALES.end)
    }

    #[inline(always)]
    pub fn shrink(&self) -> f32 {
        1.0 / self.scale
    }

    #[inline(always)]
    pub fn vector(&self, vector: Vec2) -> Vec2 {
        self.x * vector.x + self.y * vector.y
    }

    /// The factors of a point's coordinates in its height along a world vector.
    #[inline(always)]
    pub fn back(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.x.dot(vector), self.y.dot(vector))
    }

    /// [`back`](Self::back) for each axis of another frame.
    #[inline(always)]
    pub fn back_axes(&self, other: &Self) -> [Vec2; 2] {
        [self.back(other.x), self.back(other.y)]
    }

    /// A world vector along the frame's axes, in its units.
    #[inline(always)]
    pub fn undo(&self, vector: Vec2) -> Vec2 {
        let shrink = self.shrink() * self.shrink();
        Vec2::new((self.x * shrink).dot(vector), (self.y * shrink).dot(vector))
    }
}
