//! Parametric lines and arcs for the penetration search, and their crossings with convex regions.
//!
//! A contact curve is split in two at its point nearest to zero displacement. Along each half the
//! distance from zero only grows, so the first free point of a half is its shortest push. Every
//! crossing is a root of a quadratic.

use super::minkowski::CurveKind;
use super::segment::Segment;
use crate::math::tolerance::{ARC_END, F64_ROUNDING, FLAT};
use crate::math::{DVec2, Ordered, sqrt};

/// Half of a contact curve. Its distance from the origin grows with its parameter, `s`.
#[derive(Clone, Copy)]
pub enum HalfCurve {
    /// The parameter is the distance along the unit vector `along`.
    Line { start: DVec2, along: DVec2 },
    /// Half a circle from the unit vector `first` through `side`. The parameter is the tangent of
    /// half the angle, which makes every crossing the root of a quadratic.
    Arc { center: DVec2, radius: f64, first: DVec2, side: DVec2 },
}

/// The coefficients of a s² + b s + c.
type Quadratic = [f64; 3];

/// The two roots, in the form that avoids cancellation. A missing root is NaN or infinite.
fn roots([a, b, c]: Quadratic) -> [f64; 2] {
    let q = -0.5 * (b + sqrt(b * b - 4.0 * a * c).copysign(b));
    [q / a, c / q]
}

impl HalfCurve {
    /// The two halves of a curve, each with its first and last parameter. The first is the greater
    /// if the half is empty.
    pub fn halves(kind: &CurveKind) -> [(Self, f64, f64); 2] {
        match *kind {
            CurveKind::Line { edge, .. } => {
                let (start, along) = (edge.nearest(DVec2::ZERO), edge.along().unit());
                [(along, edge.b), (-along, edge.a)]
                    .map(|(along, end)| (Self::Line { start, along }, 0.0, (end - start).length()))
            }
            CurveKind::Arc { center, radius, wedges } => {
                let first = if center == DVec2::ZERO { DVec2::X } else { -center.unit() };
                [first.left(), -first.left()].map(|side| {
                    let (mut from, mut to) = (0.0, ARC_END);
                    let directions = wedges.iter().flat_map(|wedge| wedge.0);
                    for direction in directions.filter(|&direction| direction != DVec2::ZERO) {
                        // The wedge rests on a normal n while direction · n ≥ 0. That product
                        // changes sign once in half a circle.
                        let (at_first, at_side) = (direction.dot(first), direction.dot(side));
                        if at_first.abs() <= FLAT {
                            to = if at_side < 0.0 { 2.0 * FLAT } else { to };
                            continue;
                        }
                        let change = (at_side + 1f64.copysign(at_first)) / at_first;
                        match at_first > 0.0 {
                            true => to = change.at_most(to),
                            false => from = change.at_least(from),
                        }
                    }
                    (Self::Arc { center, radius, first, side }, from, to)
                })
            }
        }
    }

    pub fn at(&self, s: f64) -> DVec2 {
        match *self {
            Self::Line { start, along } => start + along * s,
            Self::Arc { center, radius, first, side } => {
                center + (first * (1.0 - s * s) + side * (2.0 * s)) * (radius / (1.0 + s * s))
            }
        }
    }

    /// The change of parameter that moves `length` along the curve at `s`.
    pub fn step(&self, s: f64, length: f64) -> f64 {
        match *self {
            Self::Line { .. } => length,
            Self::Arc { radius, .. } => length * (1.0 + s * s) / (2.0 * radius),
        }
    }

    /// The quadratic whose roots are where the curve crosses the line normal · x = level.
    fn across(&self, normal: DVec2, level: f64) -> Quadratic {
        match *self {
            Self::Line { start, along } => [0.0, normal.dot(along), normal.dot(start) - level],
            Self::Arc { center, radius, first, side } => {
                let (offset, at_first) = (normal.dot(center) - level, radius * normal.dot(first));
                [offset - at_first, 2.0 * radius * normal.dot(side), offset + at_first]
            }
        }
    }

    /// The parameters at which the curve crosses the line through `on` with the direction `along`.
    fn crossings(&self, on: DVec2, along: DVec2) -> [f64; 2] {
        roots(self.across(along.left(), along.left().dot(on)))
    }

    /// The first parameter past `after` at which the curve crosses `edge`, or infinity.
    pub fn next_crossing(&self, edge: &Segment, after: f64) -> f64 {
        let along = edge.along();
        let on_edge = |s: &f64| {
            let share = along.dot(self.at(*s) - edge.a) / along.length_squared();
            (-F64_ROUNDING..=1.0 + F64_ROUNDING).contains(&share)
        };
        first_past(after, self.crossings(edge.a, along).into_iter().filter(on_edge))
    }
}

fn first_past(after: f64, roots: impl IntoIterator<Item = f64>) -> f64 {
    roots.into_iter().filter(|&root| root > after).fold(f64::INFINITY, f64::at_most)
}

/// A convex set of displacements at which the shapes are known to penetrate.
#[derive(Clone, Copy)]
pub enum Region {
    Circle { center: DVec2, radius: f64 },
    Parallelogram { corner: DVec2, sides: [DVec2; 2] },
}

impl Region {
    /// The part of the capsule around `core` that holds `point`: an end's circle, or the middle.
    pub fn of_capsule(core @ Segment { a, b }: Segment, radius: f64, point: DVec2) -> Self {
        let center = core.nearest(point);
        if center == a || center == b {
            return Self::Circle { center, radius };
        }
        let across = core.along().unit().left() * radius;
        Self::Parallelogram { corner: a - across, sides: [b - a, across * 2.0] }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        match *self {
            Self::Circle { center, radius } => (point - center).length_squared() < radius * radius,
            Self::Parallelogram { corner, sides: [u, v] } => {
                let (offset, area) = (point - corner, u.cross(v));
                let within = |share: f64| share * area > 0.0 && share.abs() < area.abs();
                within(offset.cross(v)) && within(u.cross(offset))
            }
        }
    }

    /// The first parameter past `after` at which `curve` crosses the boundary, or infinity.
    pub fn exit(&self, curve: &HalfCurve, after: f64) -> f64 {
        match (*self, *curve) {
            (Self::Circle { center, radius }, HalfCurve::Line { start, along }) => {
                let offset = start - center;
                let excess = offset.length_squared() - radius * radius;
                first_past(after, roots([1.0, 2.0 * offset.dot(along), excess]))
            }
            (Self::Circle { center, radius }, HalfCurve::Arc { center: hub, radius: arm, .. }) => {
                // Two circles cross on their radical line.
                let apart = center - hub;
                let level = 0.5 * (apart.length_squared() + arm * arm - radius * radius);
                first_past(after, roots(curve.across(apart, level + apart.dot(hub))))
            }
            (Self::Parallelogram { corner, sides: [u, v] }, _) => {
                let lines = [(corner, u), (corner, v), (corner + v, u), (corner + u, v)];
                let roots = lines.into_iter().flat_map(|(on, along)| curve.crossings(on, along));
                first_past(after, roots)
            }
        }
    }
}
