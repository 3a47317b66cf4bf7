//! A shape cut to a rectangle, by Sutherland-Hodgman clipping of its convex pieces.

use super::Lack;
use crate::bodies::vec2;
use bevy_math::{Rect, Vec2};
use graze2d::{Geometry, Part, Pose, Shape};

/// How far a polygon may stray from the curve that it stands for, as a share of its radius.
const TOLERANCE: f32 = 0.002;

/// What lies of a shape in a window, whose sides may be infinite. Parts that it does not cut stay
/// as they are.
pub fn to(shape: &Shape, window: Rect) -> Result<Shape, Lack> {
    let mut parts = Vec::new();
    for part in shape.parts() {
        if is_within(&Shape::new([part.clone()])?, window) {
            parts.push(part.clone());
            continue;
        }
        for piece in pieces(part)? {
            let ring = clipped(outline(&piece)?, window);
            let cut = match ring[..] {
                [] => continue,
                [a, ..] if is_thin(&piece) => {
                    let far = ring
                        .iter()
                        .copied()
                        .max_by(|b, c| a.distance(*b).total_cmp(&a.distance(*c)));
                    Part::capsule(a, far.unwrap_or(a), 0.0)
                }
                _ => Part::polygon(ring),
            };
            // The outline already has the rounding.
            let cut = part.with_geometry(cut.geometry().clone()).rounded(0.0);
            // A piece that only touches the window has no area left.
            parts.extend(Shape::new([cut.clone()]).is_ok().then_some(cut));
        }
    }
    Ok(Shape::new(parts)?)
}

fn is_within(shape: &Shape, window: Rect) -> bool {
    shape
        .bounds()
        .is_none_or(|own| window.contains(vec2(own.min)) && window.contains(vec2(own.max)))
}

fn is_thin(piece: &Part) -> bool {
    piece.radius() == 0.0
        && matches!(piece.geometry(), Geometry::Capsule { .. } | Geometry::Circle { .. })
}

fn pieces(part: &Part) -> Result<Vec<Part>, Lack> {
    Ok(match part.geometry() {
        Geometry::Polyline { points } => {
            points.windows(2).map(|ends| Part::capsule(ends[0], ends[1], part.radius())).collect()
        }
        _ => graze2d_io::convex_pieces(part, usize::MAX)?,
    })
}

/// The corners of a convex piece, in order.
fn outline(piece: &Part) -> Result<Vec<Vec2>, Lack> {
    let mut ring = Vec::new();
    let tolerance = (TOLERANCE * piece.radius()).max(1e-4);
    Shape::new([piece.clone()])?
        .at(Pose::IDENTITY)?
        .outline(tolerance, |_, from, to| ring.extend([from, to].map(vec2)));
    let middle = ring.iter().sum::<Vec2>() / ring.len() as f32;
    let angle = |point: &Vec2| graze2d::trig::atan2(point.y - middle.y, point.x - middle.x);
    ring.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    ring.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-4));
    Ok(ring)
}

fn clipped(mut ring: Vec<Vec2>, window: Rect) -> Vec<Vec2> {
    for (axis, border, sign) in [
        (0, window.min.x, 1.0),
        (1, window.min.y, 1.0),
        (0, window.max.x, -1.0),
        (1, window.max.y, -1.0),
    ] {
        let depth = |point: Vec2| (point[axis] - border) * sign;
        let edges = ring.iter().zip(ring.iter().cycle().skip(1));
        ring = Vec::from_iter(edges.flat_map(|(&a, &b)| {
            let crossing = (depth(a) * depth(b) < 0.0).then(|| {
                let mut point = a.lerp(b, depth(a) / (depth(a) - depth(b)));
                point[axis] = border;
                point
            });
            (depth(a) >= 0.0).then_some(a).into_iter().chain(crossing)
        }));
    }
    ring
}
