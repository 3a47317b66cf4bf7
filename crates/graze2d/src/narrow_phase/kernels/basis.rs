//! A shape's rotation, scale and flip as a 2×2 matrix in `f32`, for the kernels. It maps vectors
//! between the shape's frame and the world. Unless the shape is stretched, the axes are
//! perpendicular and of equal length, so the inverse is the transpose over the squared scale.

use crate::math::tolerance::{KERNEL_SCALES, KERNEL_SIZES};
use crate::math::{Affine, Pose, Vec2};
use crate::narrow_phase::placed::Placed;

/// The shape's axes in the world, each `scale` long.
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
        // A flip negates the x axis, by its sign bit so that there is no branch.
        let signed_scale = f32::from_bits(scale.to_bits() ^ u32::from(flip) << 31);
        Self { x: heading * signed_scale, y: Vec2::new(-heading.y, heading.x) * scale, scale }
    }
}

impl Basis {
    /// `None` if the shape is stretched more on one axis.
    #[inline(always)]
    pub fn of(shape: &Placed<'_>) -> Option<Self> {
        let Affine { x, y, .. } = shape.frame;
        (x.x.abs() == y.y.abs()).then(|| Self::rounded(shape))
    }

    /// The basis of any shape. If the shape is stretched, `scale` is the length of the longer axis.
    #[inline(always)]
    pub fn rounded(Placed { frame, scale, .. }: &Placed<'_>) -> Self {
        Self { x: frame.x.to_f32(), y: frame.y.to_f32(), scale: *scale as f32 }
    }

    /// Whether a world length of `size`, in the shape's units, has a fourth power within `f32`, and
    /// the scale is safe to divide by.
    #[inline(always)]
    pub fn is_in_range(&self, size: f32) -> bool {
        (size > KERNEL_SIZES.start * self.scale)
            & (size < KERNEL_SIZES.end * self.scale)
            & (self.scale > KERNEL_SCALES.start)
            & (self.scale < KERNEL_SCALES.end)
    }

    #[inline(always)]
    pub fn inverse_scale(&self) -> f32 {
        1.0 / self.scale
    }

    /// Maps a vector from the shape's frame to the world.
    #[inline(always)]
    pub fn vector(&self, vector: Vec2) -> Vec2 {
        self.x * vector.x + self.y * vector.y
    }

    /// Multiplies a world vector by the transpose. The result's dot product with a local point is
    /// the vector's dot product with that point in the world.
    #[inline(always)]
    pub fn transposed(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.x.dot(vector), self.y.dot(vector))
    }

    /// Maps a vector from the world to the shape's frame.
    #[inline(always)]
    pub fn local(&self, vector: Vec2) -> Vec2 {
        let factor = self.inverse_scale() * self.inverse_scale();
        Vec2::new((self.x * factor).dot(vector), (self.y * factor).dot(vector))
    }
}
