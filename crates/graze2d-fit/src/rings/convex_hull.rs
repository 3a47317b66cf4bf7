//! The convex hull, by Andrew's monotone chain in exact integer arithmetic.

use super::{Ring, orient2d};
use crate::pixels::Point;
use crate::sort::sort_by_key;

/// The convex hull of points that are not all collinear. It has no collinear vertices.
pub fn convex_hull(points: impl IntoIterator<Item = Point>) -> Ring {
    let mut points: Vec<Point> = points.into_iter().collect();
    sort_by_key(&mut points, |&[x, y]| (y, x));
    let mut ring = Ring::new();
    for _side in 0..2 {
        let start = ring.len();
        for &point in &points {
            while matches!(ring[start..], [.., a, b] if orient2d(a, b, point) <= 0) {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }
    ring
}
