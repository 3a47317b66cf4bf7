//! The moves of one figure that make it overlap another: a union of convex regions.

use super::convex::{mean, sides};
use super::{Convex, Figure, Point, hull};

pub struct Obstacles(Vec<Convex>);

impl Obstacles {
    /// The regions that come within `range` of the moves between `from` and `to`.
    pub fn near(mover: &Figure, fixed: &Figure, [from, to]: [Point; 2], range: f64) -> Self {
        let mut regions = Vec::new();
        for a in mover.pieces() {
            for b in fixed.pieces() {
                let middle = b.middle - a.middle;
                if (middle - middle.onto(from, to)).length() <= a.extent + b.extent + range {
                    regions.push(b.minus(a));
                }
            }
        }
        regions.retain(|region| region.separation_from(&[from, to]) <= range);
        Self(regions)
    }

    /// The least gap, or minus the greatest depth, after one move or on the way between two.
    /// Passing through a piece counts as deep, however thin it is.
    pub fn separation(&self, moves: &[Point]) -> f64 {
        self.0.iter().map(|region| region.separation_from(moves)).fold(f64::INFINITY, f64::min)
    }

    /// A move within `range` of `center` that leaves a gap above `clearance`. `None` proves that
    /// none leaves twice that: the regions, cut from the disc one by one, left nothing of it.
    pub fn free_move(&self, center: Point, range: f64, clearance: f64) -> Option<Point> {
        let corners = [Point(-1.0, -1.0), Point(1.0, -1.0), Point(1.0, 1.0), Point(-1.0, 1.0)];
        let mut left = vec![corners.map(|corner| center + corner * range).to_vec()];
        for _ in 0..1_000_000 {
            let mut cell = left.pop()?;
            if cell.len() < 3 || area(&cell) < clearance * clearance * 0.01 {
                continue;
            }
            let middle = mean(&cell);
            if let Some(out) =
                (middle - center).unit().filter(|_| (middle - center).length() > range)
            {
                let rim = center + out * (range - clearance * 0.01);
                left.push(clip(&cell, rim, rim + out.left() * range));
                continue;
            }
            let (mut gap, mut deepest) = (2.0 * clearance, None);
            for region in &self.0 {
                if (region.middle - middle).length() - region.extent < gap {
                    let here = region.separation_from(&[middle]);
                    if here < gap {
                        (gap, deepest) = (here, Some(region));
                    }
                }
            }
            let Some(region) = deepest.filter(|_| gap <= clearance) else { return Some(middle) };
            if cell.iter().all(|&p| region.separation_from(&[p]) <= 2.0 * clearance) {
                continue;
            }
            let cutter = if region.radius == 0.0 && gap < -clearance {
                region.core.clone()
            } else {
                inscribed(region, region.radius + 2.0 * clearance, middle)
            };
            for (from, to) in sides(&cutter) {
                left.push(clip(&cell, to, from));
                cell = clip(&cell, from, to);
            }
        }
        panic!("the oracle did not finish");
    }

    /// Whether the regions have a surface with this normal that reaches `at`, and is not a seam.
    /// For whole-number grids, whose features are far larger than the probe.
    pub fn has_surface(&self, at: Point, normal: Point) -> bool {
        [1e-3, -1e-3].into_iter().any(|aside| {
            let [above, below] =
                [4e-6, -4e-6].map(|lift| at + normal.left() * aside + normal * lift);
            self.separation(&[above]) > 1e-6 && self.separation(&[above, below]) <= 0.0
        })
    }

    /// The distinct normals of the flat surfaces that reach `at`, on the regions that `counts` picks.
    pub fn flat_surfaces(&self, at: Point, counts: impl Fn(&Convex) -> bool) -> Vec<Point> {
        let mut normals: Vec<Point> = Vec::new();
        for (from, to) in
            self.0.iter().filter(|region| counts(region)).flat_map(|region| sides(&region.core))
        {
            if (at - at.onto(from, to)).length() > 1e-6 {
                continue;
            }
            for normal in (to - from).left().unit().into_iter().flat_map(|n| [n, -n]) {
                if normals.iter().all(|&seen| (seen - normal).length() > 1e-6)
                    && self.has_surface(at, normal)
                {
                    normals.push(normal);
                }
            }
        }
        normals
    }
}

/// A polygon within `radius` of a region's core that follows the rim closely towards `target`.
fn inscribed(region: &Convex, radius: f64, target: Point) -> Vec<Point> {
    let mut points = Vec::new();
    let mut nearest = region.core[0];
    for (from, to) in sides(&region.core) {
        if let Some(out) = (from - to).left().unit() {
            points.extend([from + out * radius, to + out * radius]);
        }
        let foot = target.onto(from, to);
        if (target - foot).length() < (target - nearest).length() {
            nearest = foot;
        }
    }
    if let [from, to] = region.core[..] {
        let out = (to - from).left().unit().unwrap_or_default() * radius;
        points.extend([from + out, to + out]);
    }
    let towards = (target - nearest).unit().unwrap_or(Point(1.0, 0.0)) * radius;
    points.extend(
        [towards, towards.left(), -towards, -towards.left()].map(|offset| nearest + offset),
    );
    hull(points)
}

fn area(ring: &[Point]) -> f64 {
    sides(ring).map(|(p, q)| (p - ring[0]).cross(q - ring[0])).sum::<f64>() / 2.0
}

/// What lies to the left of a line.
fn clip(ring: &[Point], from: Point, to: Point) -> Vec<Point> {
    let mut kept = Vec::new();
    for (p, q) in sides(ring) {
        let [side_p, side_q] = [p, q].map(|point| (to - from).cross(point - from));
        if side_p >= 0.0 {
            kept.push(p);
        }
        if side_p * side_q < 0.0 {
            kept.push(p + (q - p) * (side_p / (side_p - side_q)));
        }
    }
    kept
}
