//! What the queries about two shapes return: public types in `f32`, and the `f64` forms that the
//! routines work with. Parts are indices into [`Shape::parts`](crate::Shape::parts). Ties are
//! judged on the values as reported in `f32`, and go to the lowest parts.

use crate::math::tolerance::{SAME_NORMAL, TIE};
use crate::math::{DVec2, Ordered, Vec2};

/// Two parts that share a point, one of each shape. A world's queries give a
/// [`BodyOverlap`](crate::BodyOverlap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("intersect", "intersection"))]
pub struct Overlap {
    /// The part of the first shape.
    pub part_a: usize,
    /// The part of the second shape.
    pub part_b: usize,
}

/// The gap between two shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "closest_points")]
pub struct Distance {
    /// The length of the gap. It is 0 when the shapes overlap, and then both points are one that
    /// the shapes share.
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
#[doc(alias("MTV", "penetration"))]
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

/// The first contact of a ray with a shape, or of two moving shapes. A world's queries give a
/// [`Hit`](crate::Hit).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("impact", "time_of_impact", "TOI", "raycast", "ray_cast"))]
pub struct ShapeHit {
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
    pub(crate) fn new(push: Push) -> Self {
        let Push { by, normal, point, parts: [part_a, part_b], shortest } = push;
        let depth = by.dot(normal) as f32 + 0.0;
        let (push, normal, point) = (by.to_f32(), normal.to_f32(), point.to_f32());
        Self { push, depth, normal, point, part_a, part_b, shortest }
    }
}

impl ShapeHit {
    #[inline]
    pub(crate) fn new(toi: TimeOfImpact) -> Self {
        let TimeOfImpact { t, point, normal, parts: [part_a, part_b], .. } = toi;
        let normal = ((normal.x != 0.0) | (normal.y != 0.0)).then_some(normal.to_f32());
        Self { t: t as f32 + 0.0, point: point.to_f32(), normal, part_a, part_b }
    }
}

/// The first contact of a sweep, in `f64`.
#[derive(Clone, Copy)]
pub struct TimeOfImpact {
    pub t: f64,
    /// In the world.
    pub point: DVec2,
    /// Out of the second shape; zero if the shapes started in contact.
    pub normal: DVec2,
    pub parts: [usize; 2],
    /// Whether the contact is at a sharp corner, where the normal depends on all the surfaces that
    /// meet. `corner_normal::resolve` then finds the true normal.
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

    /// Whether this contact comes before `best`. Times are compared in `f32`, and a tie goes to the
    /// lowest parts. Starting in contact comes before meeting a surface at t = 0.
    #[inline]
    pub fn beats(&self, best: &Option<Self>) -> bool {
        let key = |toi: &Self| {
            let has_normal = toi.normal != DVec2::ZERO;
            (toi.t as f32, has_normal, rank(toi.parts), toi.at_corner)
        };
        best.as_ref().is_none_or(|best| key(self) < key(best))
    }

    /// The earlier of two contacts. Two different surfaces met at the same time make a corner.
    #[inline]
    pub fn or_earlier(self, best: Option<Self>) -> Self {
        self.or_earlier_by(0.0, best)
    }

    /// The earlier of two contacts, where times less than `window` apart count as the same.
    #[inline]
    pub fn or_earlier_by(self, window: f64, best: Option<Self>) -> Self {
        let Some(other) = best else { return self };
        let first = if self.beats(&best) { self } else { other };
        let at_once = (self.t as f32 == other.t as f32 || (self.t - other.t).abs() < window)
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

/// A minimum translation vector, in `f64`.
#[derive(Clone, Copy)]
pub struct Push {
    /// The displacement of the mover.
    pub by: DVec2,
    pub normal: DVec2,
    /// Where the shapes touch after the push, in the world.
    pub point: DVec2,
    pub parts: [usize; 2],
    /// False if the search ran out of budget, so that a shorter push may exist.
    pub shortest: bool,
}

impl Push {
    /// The same push, with the shapes in the other order.
    pub fn swapped(self) -> Self {
        let Self { by, normal, point, parts: [i, j], shortest } = self;
        Self { by: -by, normal: -normal, point: point - by, parts: [j, i], shortest }
    }

    /// Whether this push is shorter than `best`. Ties are broken by a total order, so that the
    /// winner does not depend on the order of the obstacles.
    pub fn beats(&self, best: &Option<Self>) -> bool {
        let key = |push: &Self| {
            let Self { by, normal, point, .. } = *push;
            let tie_break = [by.y, by.x, normal.y, normal.x, point.y, point.x];
            (by.length_squared() as f32, rank(push.parts), tie_break)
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
