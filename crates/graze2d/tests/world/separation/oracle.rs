//! The depth between figures of convex pieces, by separating axes.

use graze2d::Part;

pub type Point = [f64; 2];

/// A convex polygon, a segment or a point, grown by a radius.
#[derive(Clone)]
pub struct Piece {
    points: Vec<Point>,
    radius: f64,
}

impl Piece {
    pub fn new(points: &[Point], radius: f64) -> Self {
        Self { points: points.to_vec(), radius }
    }

    pub fn rect([left, top]: Point, [right, bottom]: Point) -> Self {
        Self::new(&[[left, top], [right, top], [right, bottom], [left, bottom]], 0.0)
    }

    pub fn moved(&self, by: Point) -> Self {
        Self { points: self.points.iter().map(|p| [p[0] + by[0], p[1] + by[1]]).collect(), ..*self }
    }

    pub fn part(&self) -> Part {
        let points = Vec::from_iter(self.points.iter().map(|point| point.map(|x| x as f32)));
        match points[..] {
            [center] => Part::circle(center, self.radius as f32),
            [a, b] => Part::capsule(a, b, self.radius as f32),
            [min, _, max, _] => Part::rect(min, max),
            _ => Part::polygon(points),
        }
    }

    /// The least overlap of the two pieces' shadows on any line; negative for a gap.
    fn depth(&self, other: &Self) -> f64 {
        let all = || self.points.iter().chain(&other.points);
        let spans =
            all().flat_map(|&a| all().map(move |&b| minus(a, b))).filter(|&d| d != [0.0; 2]);
        let overlap = |axis: Point| {
            let shadow = |p: &Point| (p[0] * axis[0] + p[1] * axis[1]) / length(axis);
            self.points.iter().map(shadow).fold(f64::MIN, f64::max)
                - other.points.iter().map(shadow).fold(f64::MAX, f64::min)
        };
        let axes = spans.flat_map(|[x, y]| [[x, y], [-y, x]]).chain([[1.0, 0.0]]);
        axes.map(overlap).fold(f64::MAX, f64::min) + self.radius + other.radius
    }
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn length([x, y]: Point) -> f64 {
    x.hypot(y)
}

/// The deepest overlap of any two pieces of two figures.
pub fn depth((a, at_a): (&[Piece], Point), (b, at_b): (&[Piece], Point)) -> f64 {
    let depths = a.iter().flat_map(|a| b.iter().map(|b| a.moved(minus(at_a, at_b)).depth(b)));
    depths.fold(f64::MIN, f64::max)
}
