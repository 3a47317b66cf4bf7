//! Shapes as unions of convex pieces.

use super::convex::sides;
use super::{Convex, Point, hull};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Circle,
    Capsule,
    Rect,
    Polygon,
    Polyline,
}

/// A part as a user would write it. Only a polygon has more than one list of points.
#[derive(Clone, Debug)]
pub struct Outline {
    pub kind: Kind,
    pub points: Vec<Vec<[f32; 2]>>,
    pub radius: f32,
}

impl Outline {
    pub fn new(kind: Kind, points: Vec<[f32; 2]>, radius: f32) -> Self {
        Self { kind, points: vec![points], radius }
    }

    pub fn is_filled(&self) -> bool {
        matches!(self.kind, Kind::Rect | Kind::Polygon)
    }

    pub fn edges(&self) -> Vec<(Point, Point)> {
        let mut edges = Vec::new();
        for points in &self.points {
            let points: Vec<Point> = points.iter().map(|&p| Point::of(p)).collect();
            match (self.kind, &points[..]) {
                (Kind::Rect, &[min, max]) => {
                    edges.extend(sides(&[min, Point(max.0, min.1), max, Point(min.0, max.1)]))
                }
                (Kind::Polygon, _) | (_, [_]) => edges.extend(sides(&points)),
                _ => edges.extend(points.windows(2).map(|pair| (pair[0], pair[1]))),
            }
        }
        edges
    }

    fn cores(&self) -> Vec<Vec<Point>> {
        let edges = self.edges();
        if self.is_filled() {
            trapezoids(edges)
        } else {
            edges.iter().map(|&(p, q)| hull(vec![p, q])).collect()
        }
    }
}

/// Cuts a polygon at the height of each vertex, and fills between alternate edges.
fn trapezoids(mut edges: Vec<(Point, Point)>) -> Vec<Vec<Point>> {
    edges.retain(|(p, q)| p.1 != q.1);
    let mut heights: Vec<f64> = edges.iter().flat_map(|(p, q)| [p.1, q.1]).collect();
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    let at = |edge: usize, y: f64| {
        let (p, q) = edges[edge];
        if y == q.1 { q } else { Point(p.0 + (q.0 - p.0) * (y - p.1) / (q.1 - p.1), y) }
    };
    let mut spans = std::collections::BTreeMap::<(usize, usize), Vec<(f64, f64)>>::new();
    for slab in heights.windows(2) {
        let y = (slab[0] + slab[1]) / 2.0;
        let mut crossing: Vec<usize> =
            (0..edges.len()).filter(|&i| (edges[i].0.1 < y) != (edges[i].1.1 < y)).collect();
        crossing.sort_by(|&i, &j| at(i, y).0.total_cmp(&at(j, y).0));
        for pair in crossing.chunks(2) {
            let runs = spans.entry((pair[0], pair[1])).or_default();
            match runs.last_mut() {
                Some(run) if run.1 == slab[0] => run.1 = slab[1],
                _ => runs.push((slab[0], slab[1])),
            }
        }
    }
    let corners = |(l, r), &(low, high): &(f64, f64)| {
        hull(vec![at(l, low), at(r, low), at(r, high), at(l, high)])
    };
    spans
        .iter()
        .flat_map(|(&walls, runs)| runs.iter().map(move |run| corners(walls, run)))
        .collect()
}

/// Flip, scale, rotation and position, in that order.
#[derive(Clone, Copy)]
pub struct Placement {
    pub flip: bool,
    pub scale: f64,
    /// The image of (1, 0) under the rotation.
    pub heading: Point,
    pub at: Point,
}

impl Placement {
    pub fn apply(&self, p: Point) -> Point {
        (Point(if self.flip { -p.0 } else { p.0 }, p.1) * self.scale).times(self.heading) + self.at
    }

    pub fn piece(&self, piece: &Convex) -> Convex {
        Convex {
            core: piece.core.iter().map(|&p| self.apply(p)).collect(),
            radius: piece.radius * self.scale,
            middle: self.apply(piece.middle),
            extent: piece.extent * self.scale,
        }
    }
}

/// Convex pieces, each with the index of its part.
#[derive(Clone, Default)]
pub struct Figure(pub Vec<(usize, Convex)>);

impl Figure {
    pub fn new(parts: &[Outline]) -> Self {
        let mut pieces = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            pieces.extend(
                part.cores().into_iter().map(|core| (index, Convex::new(core, part.radius.into()))),
            );
        }
        Self(pieces)
    }

    pub fn point(at: Point) -> Self {
        Self(vec![(0, Convex::new(vec![at], 0.0))])
    }

    pub fn placed(&self, placement: Placement) -> Self {
        Self(self.0.iter().map(|(part, piece)| (*part, placement.piece(piece))).collect())
    }

    pub fn part(&self, index: usize) -> Self {
        Self(self.0.iter().filter(|(part, _)| *part == index).cloned().collect())
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Convex> + Clone {
        self.0.iter().map(|(_, piece)| piece)
    }

    /// The corners of all pieces, with their radii.
    pub fn discs(&self) -> impl Iterator<Item = (Point, f64)> + Clone {
        self.pieces().flat_map(|piece| piece.core.iter().map(|&p| (p, piece.radius)))
    }

    pub fn reach_from(&self, center: Point) -> f64 {
        self.discs().map(|(p, radius)| (p - center).length() + radius).fold(0.0, f64::max)
    }

    /// How far the figure extends in a direction.
    pub fn support(&self, direction: Point) -> f64 {
        self.discs().map(|(p, radius)| p.dot(direction) + radius).fold(f64::MIN, f64::max)
    }

    /// The gap; or, if negative, the depth of the deepest two pieces, which the true depth is at least.
    pub fn separation(&self, other: &Self) -> f64 {
        let mut least = f64::INFINITY;
        for a in self.pieces() {
            for b in other.pieces() {
                if a.least_separation(b) < least {
                    least = least.min(a.separation(b));
                }
            }
        }
        least
    }

    pub fn separation_from(&self, point: Point) -> f64 {
        self.separation(&Self::point(point))
    }
}
