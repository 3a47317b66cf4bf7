//! Convex pieces, and the signed distance between two of them.

use super::Point;

/// All points within `radius` of a point, a segment or a convex polygon.
#[derive(Clone, Debug)]
pub struct Convex {
    pub core: Vec<Point>,
    pub radius: f64,
    /// With `extent`, a disc that holds the piece.
    pub middle: Point,
    pub extent: f64,
}

impl Convex {
    pub fn new(core: Vec<Point>, radius: f64) -> Self {
        let middle = mean(&core);
        let farthest = core.iter().map(|&p| (p - middle).dot(p - middle)).fold(0.0, f64::max);
        Self { core, radius, middle, extent: farthest.sqrt() + radius }
    }

    pub fn has_no_width(&self) -> bool {
        self.radius == 0.0 && self.core.len() < 3
    }

    /// The gap to `other`, or minus the depth.
    pub fn separation(&self, other: &Self) -> f64 {
        separation(&self.core, &other.core) - self.radius - other.radius
    }

    /// The same, to a point or a segment.
    pub fn separation_from(&self, points: &[Point]) -> f64 {
        separation(&self.core, points) - self.radius
    }

    /// A cheap lower bound of `separation`.
    pub fn least_separation(&self, other: &Self) -> f64 {
        (self.middle - other.middle).length() - self.extent - other.extent
    }

    /// The moves that would make `mover` overlap this piece.
    pub fn minus(&self, mover: &Self) -> Self {
        let mut differences = Vec::with_capacity(self.core.len() * mover.core.len());
        for &p in &self.core {
            differences.extend(mover.core.iter().map(|&q| p - q));
        }
        Self::new(hull(differences), self.radius + mover.radius)
    }
}

pub fn mean(points: &[Point]) -> Point {
    points.iter().fold(Point::ZERO, |sum, &p| sum + p) * (1.0 / points.len() as f64)
}

/// The sides of a closed ring; a segment has one, and a point one of no length.
pub fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let count = if ring.len() == 2 { 1 } else { ring.len() };
    (0..count).map(|i| (ring[i], *ring.get(i + 1).unwrap_or(&ring[0])))
}

fn separation(a: &[Point], b: &[Point]) -> f64 {
    let span = |points: &[Point], axis: Point| {
        points
            .iter()
            .map(|p| p.dot(axis))
            .fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)))
    };
    let mut depth = f64::INFINITY;
    for (from, to) in sides(a).chain(sides(b)) {
        let axis = (to - from).left();
        if axis == Point::ZERO {
            continue;
        }
        let ((low_a, high_a), (low_b, high_b)) = (span(a, axis), span(b, axis));
        depth = depth.min((high_a - low_b).min(high_b - low_a) / axis.length());
        if depth <= 0.0 {
            break;
        }
    }
    // Segments in one line have no axis along it, and may show a depth of mere rounding.
    let in_one_line = a.len() < 3 && b.len() < 3 && depth < 1e-10;
    if depth > 0.0 && depth.is_finite() && !in_one_line {
        return -depth;
    }
    let nearest = |points: &[Point], ring: &[Point]| {
        let offsets =
            sides(ring).flat_map(|(from, to)| points.iter().map(move |&p| p - p.onto(from, to)));
        offsets.map(|offset| offset.dot(offset)).fold(f64::MAX, f64::min)
    };
    nearest(a, b).min(nearest(b, a)).sqrt()
}

/// The convex hull, turning from +x towards +y, without points that only rounding put on it.
pub fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable_by(|p, q| (p.0, p.1).partial_cmp(&(q.0, q.1)).expect("no NaN"));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let size = points.iter().map(|p| p.0.abs().max(p.1.abs())).fold(0.0, f64::max);
    let mut ring: Vec<Point> = Vec::with_capacity(points.len() + 1);
    for _ in 0..2 {
        let floor = ring.len();
        for &p in &points {
            while let [.., o, q] = ring[floor..]
                && (q - o).cross(p - q) <= 0.0
            {
                ring.pop();
            }
            ring.push(p);
        }
        ring.pop();
        points.reverse();
    }
    let same = |p: Point, q: Point| (p.0 - q.0).abs() + (p.1 - q.1).abs() < size * 1e-13;
    ring.dedup_by(|p, q| same(*p, *q));
    if ring.len() > 1 && same(ring[0], ring[ring.len() - 1]) {
        ring.pop();
    }
    ring
}
