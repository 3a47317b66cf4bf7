//! Closed rings of integer points, and exact predicates on them.
//!
//! Outlines turn from +x towards +y and holes the other way, so the inside of every edge is on the
//! side where [`orient2d`] is positive.

mod contours;
mod convex_hull;
mod nest;
mod scanline;

pub use contours::{Pinch, corner_count, trace_contours};
pub use convex_hull::convex_hull;
pub use nest::{Polygon, nest};
pub use scanline::Scanline;

use crate::pixels::Point;

pub type Ring = Vec<Point>;

/// A directed edge.
pub type Segment = [Point; 2];

/// A ring's edges: each point with the next, and the last with the first.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Twice the signed area of a triangle.
#[inline]
pub fn orient2d(a: Point, b: Point, c: Point) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
        - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0])
}

/// The edge's share of the winding number about a point that is not on it. The point is given
/// doubled, so that it can be a midpoint.
#[inline]
pub fn winding(segment: Segment, doubled: Point) -> i32 {
    let [a, b] = segment.map(|[x, y]| [2 * x, 2 * y]);
    match (a[1] <= doubled[1], b[1] <= doubled[1]) {
        (true, false) => i32::from(orient2d(a, b, doubled) > 0),
        (false, true) => -i32::from(orient2d(a, b, doubled) < 0),
        _ => 0,
    }
}

/// Whether two edges have a point in common. Their boxes must touch, or collinear edges that are
/// apart would count.
#[inline]
pub fn segments_intersect([a, b]: Segment, [c, d]: Segment) -> bool {
    orient2d(a, b, c).signum() * orient2d(a, b, d).signum() <= 0
        && orient2d(c, d, a).signum() * orient2d(c, d, b).signum() <= 0
}

/// Whether the path from `a` through `b` to `c` doubles back on itself.
#[inline]
pub fn doubles_back(a: Point, b: Point, c: Point) -> bool {
    let along = |axis: usize| i64::from(b[axis] - a[axis]) * i64::from(c[axis] - b[axis]);
    orient2d(a, b, c) == 0 && along(0) + along(1) <= 0
}

/// The longer side of an edge's box, which is near enough its length for a heuristic.
#[inline]
pub fn extent([a, b]: Segment) -> i32 {
    (b[0] - a[0]).abs().max((b[1] - a[1]).abs())
}
