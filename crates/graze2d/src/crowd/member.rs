//! A member of a crowd during one call: where it has got to, and how it may still be pushed.
//! The body itself is not changed until every member's place is known.

use crate::body_id::BodyId;
use crate::broad_phase::Layers;
use crate::math::tolerance::ALONG_A_WALL;
use crate::math::{Aabb, DCircle, DVec2, Vec2};

/// Members are neighbours within this share of their radii, and a push passes on to neighbours.
pub const MARGIN: f64 = 0.25;

pub struct Member {
    pub id: BodyId,
    /// Where it is now; in a wrapped world, within the world's span.
    pub position: Vec2,
    /// The bounding circle, relative to the position.
    pub bounds: DCircle,
    /// Its own move: at first the one that it wants, and then the one that it made.
    pub own_move: DVec2,
    /// Its whole move in this call, not wrapped.
    pub moved: DVec2,
    pub survey: Survey,
    /// Whether it is a solid, plain circle about its position.
    pub is_ball: bool,
    /// Its layers, with no mask unless it pushes and is pushed.
    pub layers: Layers,
    /// The farthest that this call pushes it, which keeps a dense pile from bursting.
    pub max_push: f64,
    pub inverse_weight: f64,
    pub freedom: Freedom,
}

/// What a member knows of the walls around it.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    /// How far the member had moved when it was made.
    pub from: DVec2,
    /// It holds for this distance from there.
    pub clearance: f64,
    /// Whether there is a wall that takes a slide. If not, the walls are this range of blocks.
    pub must_slide: bool,
    pub blocks: [u32; 2],
}

impl Member {
    /// An AABB that overlaps those of its neighbours.
    pub fn neighbourhood(&self) -> Aabb {
        let DCircle { center, radius } = self.bounds;
        Aabb::around(self.position.to_f64() + center, radius * (1.0 + MARGIN))
    }

    /// How far a unit of force along `direction` moves it.
    #[inline]
    pub fn response(&self, direction: DVec2) -> DVec2 {
        match self.freedom {
            Freedom::Plane => direction * self.inverse_weight,
            Freedom::Line(along) => along * (along.dot(direction) * self.inverse_weight),
            Freedom::Fixed => DVec2::ZERO,
        }
    }
}

/// The directions in which a member gives way. A wall that stops a push takes one away for the rest
/// of the call, so the member's neighbours take the push instead, whatever they weigh.
#[derive(Clone, Copy, PartialEq)]
pub enum Freedom {
    Plane,
    /// Either way along this unit vector.
    Line(DVec2),
    Fixed,
}

impl Freedom {
    /// What is left against a wall with this normal.
    pub fn against(self, normal: DVec2) -> Self {
        match self {
            Self::Plane => Self::Line(normal.left().unit()),
            Self::Line(along) if along.dot(normal).abs() <= ALONG_A_WALL => self,
            _ => Self::Fixed,
        }
    }
}
