//! What the queries about two shapes return. Parts are indices into [`Shape::parts`].
//!
//! [`Shape::parts`]: crate::Shape::parts

use crate::math::tolerance::{SAME_NORMAL, TIE};
use crate::math::{DVec2, Ordered, Vec2};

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
            push: by.to_f32(),
            depth,
            normal: normal.to_f32(),
            point: point.to_f32(),
            part_a,
            part_b,
            shortest,
        }
    }
}

impl Impact {
    #[inline]
    pub(crate) fn new(
        TimeOfImpact { t, point, normal, parts: [part_a, part_b], .. }: TimeOfImpact,
    ) -> Self {
        let normal = ((normal.x != 0.0) | (normal.y != 0.0)).then_some(normal.to_f32());
        Self { t: t as f32 + 0.0, point: point.to_f32(), normal, part_a, part_b }
    }
}

/// The first contact of a sweep.
#[derive(Clone, Copy)]
pub struct TimeOfImpact {
    pub t: f64,
    /// In the world.
    pub point: DVec2,
    /// Out of the second shape; zero if the shapes started in contact.
    pub normal: DVec2,
    pub parts: [usize; 2],
    /// Whether it is at a sharp corner, where the normal depends on all the surfaces that meet.
    pub at_corner: bool,
}

impl TimeOfImpact {
    pub fn at_start(point: DVec2, parts: [usize; 2]) -> Self {
        Self { t: 0.0, point, normal: DVec2::ZERO, parts, at_corner: false }
    }

    /// The same contact, with the shapes in the other order.
    pub fn swapped(self) -> Self {
        Self { normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }

    /// Times are compared as they are reported, so that equal ones go to the lowest part. Starting
    /// in contact comes before meeting a surface at once.
    #[inline]
    pub fn beats(&self, best: &Option<Self>) -> bool {
        let key = |toi: &Self| {
            let has_normal = toi.normal != DVec2::ZERO;
            (toi.t as f32, has_normal, rank(toi.parts), toi.at_corner)
        };
        best.as_ref().is_none_or(|best| key(self) < key(best))
    }

    /// The earlier of two strikes. Two surfaces that are met at once make a corner.
    #[inline]
    pub fn or_earlier(self, best: Option<Self>) -> Self {
        self.or_earlier_by(0.0, best)
    }

    /// Likewise, if times that differ by `moment` count as at once.
    #[inline]
    pub fn or_earlier_by(self, moment: f64, best: Option<Self>) -> Self {
        let Some(other) = best else { return self };
        let first = if self.beats(&best) { self } else { other };
        let at_once = (self.t as f32 == other.t as f32 || (self.t - other.t).abs() < moment)
            && first.normal != DVec2::ZERO;
        let differ =
            self.at_corner || other.at_corner || self.normal.dot(other.normal) < 1.0 - SAME_NORMAL;
        Self { at_corner: first.at_corner || (at_once && differ), ..first }
    }
}

/// The latest time that could tie with `t`.
#[inline]
pub fn tied_with(t: f64) -> f64 {
    (t * (1.0 + TIE)).at_most(1.0)
}

#[derive(Clone, Copy)]
pub struct Push {
    /// The displacement of the mover.
    pub by: DVec2,
    pub normal: DVec2,
    /// Where the shapes touch after the push, in the world.
    pub point: DVec2,
    pub parts: [usize; 2],
    pub shortest: bool,
}

impl Push {
    /// A total order, so that the winner does not depend on the order of the obstacles.
    pub fn beats(&self, best: &Option<Self>) -> bool {
        let key = |push: &Self| {
            let Self { by, normal, point, .. } = *push;
            (
                by.squared() as f32,
                rank(push.parts),
                [by.y, by.x, normal.y, normal.x, point.y, point.x],
            )
        };
        best.as_ref().is_none_or(|best| key(self) < key(best))
    }
}

/// The order in which tied pairs of parts win. It is the same for either order of the shapes
/// whenever one pair has the lowest part of both.
#[inline]
pub fn rank([a, b]: [usize; 2]) -> (usize, usize) {
    (a + b, a)
}
