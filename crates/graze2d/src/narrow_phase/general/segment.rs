//! Primitive tests in `f64`: the closest point on a segment, the crossing of two segments, and a
//! ray against a capsule's side or a circle. Every general query reduces to these.

use crate::math::{Aabb, DVec2, Ordered, sqrt};

#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub a: DVec2,
    pub b: DVec2,
}

/// Where a moving point first comes within reach of an edge or a vertex.
#[derive(Clone, Copy)]
pub struct PointHit {
    pub t: f64,
    /// The normal out of the edge or vertex. It is not of unit length.
    pub away: DVec2,
    /// The distance along the edge to its nearer end; `None` when a vertex was reached.
    pub from_end: Option<f64>,
}

impl Segment {
    #[inline]
    pub fn along(&self) -> DVec2 {
        self.b - self.a
    }

    #[inline]
    pub fn map(&self, end: impl Fn(DVec2) -> DVec2) -> Self {
        Self { a: end(self.a), b: end(self.b) }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        Aabb::spanning(self.a, self.b)
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let along = self.along();
        match (point - self.a).dot(along) {
            ahead if ahead <= 0.0 => self.a,
            ahead if ahead >= along.length_squared() => self.b,
            ahead => self.a + along * (ahead / along.length_squared()),
        }
    }

    /// Whether `point` is within `reach` of the edge. It does not divide, so it is exact on small
    /// whole numbers.
    #[inline]
    pub fn is_within(&self, reach: f64, point: DVec2) -> bool {
        let (along, from_a) = (self.along(), point - self.a);
        match from_a.dot(along) {
            ahead if ahead <= 0.0 => from_a.length_squared() <= reach * reach,
            ahead if ahead >= along.length_squared() => {
                (point - self.b).length_squared() <= reach * reach
            }
            _ => {
                along.cross(from_a) * along.cross(from_a) <= reach * reach * along.length_squared()
            }
        }
    }

    /// Where the edges cross, away from the ends of both. Their AABBs must overlap, or rounding
    /// could make two collinear edges cross.
    #[inline]
    pub fn crossing(&self, other: &Self) -> Option<DVec2> {
        let sides =
            |of: &Self, ends: &Self| [ends.a, ends.b].map(|end| of.along().cross(end - of.a));
        let splits = |[a, b]: [f64; 2]| (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0);
        let ends = sides(other, self);
        (splits(ends) && splits(sides(self, other)))
            .then(|| self.a + self.along() * (ends[0] / (ends[0] - ends[1])))
    }

    /// When `point`, moving `by`, comes within `reach` of the edge between its ends, by t =
    /// `until`.
    ///
    /// `solid` is the sign of the cross product on the solid side, from which the point cannot hit,
    /// or 0 for a line. The ends are stretched by `slop`, so that nothing slips between two edges.
    #[inline]
    pub fn cast_face(
        &self,
        point: DVec2,
        by: DVec2,
        reach: f64,
        solid: f64,
        slop: f64,
        until: f64,
    ) -> Option<PointHit> {
        let along = self.along();
        let closing = along.cross(by);
        if closing == 0.0 || closing * solid < 0.0 {
            return None;
        }
        let (length, sign) = (along.length(), 1f64.copysign(closing));
        let height = along.cross(self.a - point) * sign;
        let t = ((height - reach * length) / closing.abs()).at_least(0.0);
        if height < -slop * length || t > until {
            return None;
        }
        let ahead = along.dot(point + by * t - self.a) / length;
        let from_end = ahead.at_most(length - ahead);
        let away = along.left() * -sign;
        (from_end >= -slop).then_some(PointHit { t, away, from_end: Some(from_end) })
    }
}

/// When a point at `offset` from a centre, moving `by`, comes within `reach` of that centre. A
/// point that starts within reach hits at t = 0 if it moves inwards, and otherwise misses.
#[inline]
pub fn cast_circle(offset: DVec2, by: DVec2, reach: f64, until: f64) -> Option<PointHit> {
    let (closing, aside) = (-offset.dot(by), offset.cross(by));
    // The cross-product form keeps its accuracy on a long move, where b² - ac does not.
    let discriminant = reach * reach * by.length_squared() - aside * aside;
    if (closing <= 0.0) | (discriminant < 0.0) {
        return None;
    }
    let t =
        ((offset.length_squared() - reach * reach) / (closing + sqrt(discriminant))).at_least(0.0);
    (t <= until).then(|| PointHit { t, away: offset + by * t, from_end: None })
}
