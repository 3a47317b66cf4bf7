//! A transform, split into a pose and the rest.

use crate::art::{Figure, Lack};
use bevy_math::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles};
use graze2d::{Pose, trig};

/// Differences below this share are the rounding of a quaternion, and are not worth a new shape.
const NOISE: f32 = 4e-6;

/// The scale of each axis of a transform that does not turn, for the bodies that cannot.
pub fn upright(transform: &Affine3A) -> Result<Vec2, Lack> {
    let (x_axis, y_axis) = (transform.x_axis.xy(), transform.y_axis.xy());
    let (scale, slant) = (Vec2::new(x_axis.x, y_axis.y), Vec2::new(x_axis.y, y_axis.x));
    match (slant / scale).abs().cmple(Vec2::splat(NOISE)).all() {
        true => Ok(scale),
        false => Err(Lack::fault("a tile map or a terrain cannot be turned or flat")),
    }
}

pub struct Placement {
    pub pose: Pose,
    /// What must be built into the shape before the pose. Turning the entity leaves it as it is.
    pub warp: Affine2,
    /// Whether the transform itself mirrors, whatever the sprite does.
    pub mirrored: bool,
}

impl Placement {
    /// The pose's origin is the entity's, so that turns are about it. Its angle is that of the
    /// y axis, so that facing the other way is only a flip.
    pub fn new(transform: &Affine3A, figure: &Figure) -> Result<Self, Lack> {
        let (x_axis, y_axis) = (transform.x_axis.xy(), transform.y_axis.xy());
        let position = transform.translation.xy();
        if !(position.is_finite() && x_axis.is_finite() && y_axis.is_finite()) {
            return Err(Lack::fault("its transform is not finite"));
        }
        let height = y_axis.length();
        let up = y_axis / height;
        let right = -up.perp();
        let scale = height * figure.scale.y.abs();
        let across = Vec2::new(x_axis.dot(right), x_axis.dot(up)) * figure.scale.x / scale;
        if !(across.is_finite() && across.x.abs() > NOISE && figure.offset.is_finite()) {
            return Err(Lack::fault("its scale or its sprite's size is zero or not finite"));
        }
        let snap = |value: f32, to: f32| {
            if (value - to).abs() <= NOISE * across.length().max(1.0) { to } else { value }
        };
        let linear = Mat2::from_cols(
            Vec2::new(snap(across.x.abs(), 1.0), snap(across.y, 0.0)),
            Vec2::Y * figure.scale.y.signum(),
        );
        Ok(Self {
            pose: Pose::new(position)
                .with_angle(trig::atan2(right.y, right.x))
                .with_scale(scale)
                .with_flip(across.x < 0.0),
            warp: Affine2::from_mat2_translation(linear, linear * figure.offset),
            mirrored: x_axis.dot(right) < 0.0,
        })
    }

    pub fn has_warp(&self, other: &Affine2) -> bool {
        let near = |a: Vec2, b: Vec2| a.abs_diff_eq(b, NOISE * a.length());
        let Affine2 { matrix2, translation } = self.warp;
        near(matrix2.x_axis, other.matrix2.x_axis)
            && matrix2.y_axis == other.matrix2.y_axis
            && near(translation, other.translation)
    }
}
