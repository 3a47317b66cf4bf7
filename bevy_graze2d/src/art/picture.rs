//! The collider of a picture, and where that picture lies in an image.

use super::{Lack, warp};
use bevy_math::{IVec2, Rect, UVec2, Vec2};
use graze2d::Shape;
use graze2d_io::{Frame, Place};

/// A collider in pixels with y up, as its picture lies in its sheet. Its origin is the picture's
/// centre, which is Bevy's default anchor, so that most entities share the shape as it is.
#[derive(Clone)]
pub struct Picture {
    pub shape: Shape,
    pub size: Vec2,
    pub pivot: Vec2,
}

/// A picture, stretched over a rectangle of an image.
#[derive(Clone)]
pub struct Patch {
    pub picture: Picture,
    pub rect: Rect,
}

impl Picture {
    /// A frame as it is, or trimmed and turned as a packer left it at `place`.
    pub fn new(frame: &Frame, place: Option<&Place>) -> Result<Self, Lack> {
        let (size, trim, degrees) = match place {
            Some(place) => {
                (UVec2::new(place.rect[2], place.rect[3]), IVec2::from(place.trim), place.rotation)
            }
            None => (frame.size().into(), IVec2::ZERO, 0),
        };
        let size = size.as_vec2();
        let turn = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y][degrees as usize / 90 % 4];
        let upright = if turn.x == 0.0 { Vec2::new(size.y, size.x) } else { size };
        let up = Vec2::new(1.0, -1.0);
        let pivot = turn.rotate((Vec2::from(frame.pivot()) - trim.as_vec2() - upright / 2.0) * up);
        Ok(Self {
            shape: warp::turned(&warp::stretched(frame.shape(), up)?, turn, pivot)?,
            size,
            pivot,
        })
    }

    pub fn at(self, rect: Rect) -> Patch {
        Patch { picture: self, rect }
    }
}
