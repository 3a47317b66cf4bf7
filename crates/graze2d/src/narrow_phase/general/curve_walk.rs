//! Half of a contact curve, walked away from no displacement; and the convex regions that block it.

use super::minkowski::CurveKind;
use super::segment::Segment;
use crate::math::tolerance::{ARC_END, F64_ROUNDING, FLAT};
use crate::math::{DVec2, Ordered, sqrt};

/// The distance from the origin grows with the parameter.
#[derive(Clone, Copy)]
pub enum HalfCurve {
    /// The parameter is the distance along the unit vector `along`.
    Line { start: DVec2, along: DVec2 },
    /// Half a circle from the unit vector `first` through `side`. The parameter is the tangent of
    /// half the angle, which makes every crossing the root of a quadratic.
    Arc { center: DVec2, radius: f64, first: DVec2, side: DVec2 },
}

/// a s² + b s + c.
type Quadratic = [f64; 3];

/// Not finite where there are none.
fn roots([a, b, c]: Quadratic) -> [f64; 2] {
    let q = -0.5 * (b + sqrt(b * b - 4.0 * a * c).copysign(b));
    [q / a, c / q]
}

impl HalfCurve {
    /// The two halves of a curve, each with its first and last parameter. An empty one has them
    /// the wrong way round.
    pub fn halves(track: &CurveKind) -> [(Self, f64, f64); 2] {
        match *track {
            CurveKind::Line { edge, .. } => {
                let (start, along) = (edge.nearest(DVec2::ZERO), edge.along().unit());
                [(along, edge.b), (-along, edge.a)]
                    .map(|(along, end)| (Self::Line { start, along }, 0.0, (end - start).length()))
            }
            CurveKind::Arc { center, radius, wedges } => {
                let first = if center == DVec2::ZERO { DVec2::X } else { -center.unit() };
                [first.left(), -first.left()].map(|side| {
                    let (mut from, mut to) = (0.0, ARC_END);
                    for way in
                        wedges.iter().flat_map(|wedge| wedge.0).filter(|&way| way != DVec2::ZERO)
                    {
                        // The wedge rests on the normal n while way · n is not negative, which
                        // changes once in half a circle.
                        let (now, later) = (way.dot(first), way.dot(side));
                        if now.abs() <= FLAT {
                            to = if later < 0.0 { 2.0 * FLAT } else { to };
                            continue;
                        }
                        let change = (later + 1f64.copysign(now)) / now;
                        if now > 0.0 {
                            to = change.at_most(to)
                        } else {
                            from = change.at_least(from)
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

    /// The change of parameter that moves `length` along the path at `s`.
    pub fn step(&self, s: f64, length: f64) -> f64 {
        match *self {
            Self::Line { .. } => length,
            Self::Arc { radius, .. } => length * (1.0 + s * s) / (2.0 * radius),
        }
    }

    /// Zero where the path crosses the line on which normal · x = level.
    fn across(&self, normal: DVec2, level: f64) -> Quadratic {
        match *self {
            Self::Line { start, along } => [0.0, normal.dot(along), normal.dot(start) - level],
            Self::Arc { center, radius, first, side } => {
                let (offset, now) = (normal.dot(center) - level, radius * normal.dot(first));
                [offset - now, 2.0 * radius * normal.dot(side), offset + now]
            }
        }
    }

    fn crossings(&self, on: DVec2, along: DVec2) -> [f64; 2] {
        roots(self.across(along.left(), along.left().dot(on)))
    }

    /// The first parameter past `after` at which the path crosses `edge`; else infinity.
    pub fn next_crossing(&self, edge: &Segment, after: f64) -> f64 {
        let along = edge.along();
        let on_edge = |s: &f64| {
            (-F64_ROUNDING..=1.0 + F64_ROUNDING)
                .contains(&(along.dot(self.at(*s) - edge.a) / along.squared()))
        };
        first_past(after, self.crossings(edge.a, along).into_iter().filter(on_edge))
    }
}

fn first_past(after: f64, roots: impl IntoIterator<Item = f64>) -> f64 {
    roots.into_iter().filter(|&root| root > after).fold(f64::INFINITY, f64::at_most)
}

/// Displacements at which the shapes are known to penetrate.
#[derive(Clone, Copy)]
pub enum Region {
    Circle { center: DVec2, radius: f64 },
    Parallelogram { corner: DVec2, sides: [DVec2; 2] },
}

impl Region {
    pub fn contains(&self, point: DVec2) -> bool {
        match *self {
            Self::Circle { center, radius } => (point - center).squared() < radius * radius,
            Self::Parallelogram { corner, sides: [u, v] } => {
                let (offset, area) = (point - corner, u.cross(v));
                let within = |share: f64| share * area > 0.0 && share.abs() < area.abs();
                within(offset.cross(v)) && within(u.cross(offset))
            }
        }
    }

    /// The first parameter past `after` at which the path crosses the boundary; else infinity.
    pub fn exit(&self, path: &HalfCurve, after: f64) -> f64 {
        match (*self, *path) {
            (Self::Circle { center, radius }, HalfCurve::Line { start, along }) => {
                let offset = start - center;
                first_past(
                    after,
                    roots([1.0, 2.0 * offset.dot(along), offset.squared() - radius * radius]),
                )
            }
            (
                Self::Circle { center, radius },
                HalfCurve::Arc { center: own, radius: own_radius, .. },
            ) => {
                // Two circles cross on one line.
                let apart = center - own;
                let level = 0.5 * (apart.squared() + own_radius * own_radius - radius * radius);
                first_past(after, roots(path.across(apart, level + apart.dot(own))))
            }
            (Self::Parallelogram { corner, sides: [u, v] }, _) => {
                let lines = [(corner, u), (corner, v), (corner + v, u), (corner + u, v)];
                first_past(
                    after,
                    lines.into_iter().flat_map(|(on, along)| path.crossings(on, along)),
                )
            }
        }
    }
}
