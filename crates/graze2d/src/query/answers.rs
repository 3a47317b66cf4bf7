//! What the queries about two shapes return. Parts are indices into [`Shape::parts`].
//!
//! [`Shape::parts`]: crate::Shape::parts

use super::cast::Strike;
use super::push::Push;
use crate::math::Vec2;

/// Two parts that share a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Overlap {
    /// The part of the first shape.
    pub part_a: usize,
    /// The part of the second shape.
    pub part_b: usize,
}

/// The gap between two shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// The length of the gap; 0 when the shapes overlap, and then the points are one that they share.
    pub distance: f32,
    /// The nearest point of the first shape.
    pub point_a: Vec2,
    /// The nearest point of the second shape.
    pub point_b: Vec2,
    /// The part of the first shape.
    pub part_a: usize,
    /// The part of the second shape.
    pub part_b: usize,
}

/// How two overlapping shapes come apart.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The shortest move of the first shape that ends penetration; zero when they only touch.
    pub push: Vec2,
    /// The length of the push.
    pub depth: f32,
    /// The unit vector along the push; for a touch, the normal of the second shape there.
    pub normal: Vec2,
    /// The point of the second shape that the first touches after the push.
    pub point: Vec2,
    /// The part of the first shape at that point.
    pub part_a: usize,
    /// The part of the second shape at that point.
    pub part_b: usize,
    /// False if a shorter push may exist, which needs a shape of more than 64 edges.
    pub shortest: bool,
}

/// The first contact of a ray or a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The time, from 0 to 1.
    pub t: f32,
    /// Where the shapes then touch, in the world.
    pub point: Vec2,
    /// The unit normal out of the second shape; `None` if they started in contact.
    pub normal: Option<Vec2>,
    /// The part of the first shape; 0 for a ray.
    pub part_a: usize,
    /// The part of the second shape, which for a ray is the one struck.
    pub part_b: usize,
}

impl Overlap {
    #[inline]
    pub(crate) fn new([part_a, part_b]: [usize; 2]) -> Self {
        Self { part_a, part_b }
    }
}

impl Contact {
    #[inline]
    pub(crate) fn new(Push { by, normal, point, parts: [part_a, part_b], shortest }: Push) -> Self {
        let depth = by.dot(normal) as f32 + 0.0;
        Self {
            push: by.narrow(),
            depth,
            normal: normal.narrow(),
            point: point.narrow(),
            part_a,
            part_b,
            shortest,
        }
    }
}

impl Impact {
    #[inline]
    pub(crate) fn new(Strike { t, point, normal, parts: [part_a, part_b], .. }: Strike) -> Self {
        let normal = ((normal.x != 0.0) | (normal.y != 0.0)).then_some(normal.narrow());
        Self { t: t as f32 + 0.0, point: point.narrow(), normal, part_a, part_b }
    }
}
