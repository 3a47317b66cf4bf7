//! Where a sprite draws its picture.

use super::{Lack, warp};
use bevy_math::{Affine2, Vec2};
use bevy_sprite::{Anchor, Sprite, SpriteScalingMode};
use graze2d::Shape;

/// A shape on an entity: its point p lies at `(p + offset) * scale`, in the entity's own units.
#[derive(Clone)]
pub struct Figure {
    pub shape: Shape,
    pub offset: Vec2,
    pub scale: Vec2,
}

impl Figure {
    pub fn plain(shape: Shape) -> Self {
        Self { shape, offset: Vec2::ZERO, scale: Vec2::ONE }
    }

    /// The shape with the sprite's flips, about the sprite's `center`.
    pub fn mirrored(shape: Shape, sprite: &Sprite, center: Vec2) -> Self {
        let scale = flips(sprite);
        Self { shape, offset: center * (scale - 1.0), scale }
    }
}

/// The collider of a picture, in pixels with y up. Its origin is the picture's centre, which is
/// Bevy's default anchor, so that most entities share the shape as it is.
#[derive(Clone)]
pub struct Picture {
    shape: Shape,
    size: Vec2,
    pivot: Vec2,
}

impl Picture {
    /// From a shape with y down, whose origin is `pivot` from the top left corner.
    pub fn new(shape: &Shape, size: Vec2, pivot: Vec2) -> Result<Self, Lack> {
        let up = Vec2::new(1.0, -1.0);
        let pivot = (pivot - size / 2.0) * up;
        let shape = warp::apply(shape, Affine2::from_scale_angle_translation(up, 0.0, pivot))?;
        Ok(Self { shape, size, pivot })
    }

    pub fn on(self, sprite: Option<&Sprite>, Anchor(anchor): Anchor) -> Figure {
        let Self { shape, size, pivot } = self;
        let Some(sprite) = sprite else {
            return Figure { shape, offset: -pivot, scale: Vec2::ONE };
        };
        // A frame written by hand may have no size.
        if size.min_element() == 0.0 {
            return Figure { shape, offset: -pivot, scale: flips(sprite) };
        }
        let room = sprite.custom_size.unwrap_or(size);
        let fitted = size * (room / size).min_element();
        let (drawn, shift) = match sprite.image_mode.scale() {
            Some(SpriteScalingMode::FitCenter) => (fitted, Vec2::ZERO),
            Some(SpriteScalingMode::FitStart) => (fitted, Vec2::new(1.0, -1.0)),
            Some(SpriteScalingMode::FitEnd) => (fitted, Vec2::new(-1.0, 1.0)),
            _ => (room, Vec2::ZERO),
        };
        let center = -anchor * drawn - (anchor + 0.5) * shift * (room - drawn);
        let scale = drawn / size * flips(sprite);
        Figure { shape, offset: center / scale, scale }
    }
}

fn flips(sprite: &Sprite) -> Vec2 {
    Vec2::from([sprite.flip_x, sprite.flip_y].map(|flip| if flip { -1.0 } else { 1.0 }))
}
