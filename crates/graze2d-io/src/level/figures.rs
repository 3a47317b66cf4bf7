//! The rectangles, ellipses and capsules that editors draw, as parts under any transform.

use std::f64::consts::PI;

use graze2d::{Geometry, Part};

use super::repair;
use crate::Result;
use crate::import::{Affine, Import};

/// How far a polygon may be from the curve that it stands for, in pixels.
const TOLERANCE: f64 = 0.05;

pub(crate) fn rectangle(
    [w, h]: [f64; 2],
    to: &Affine,
    place: &str,
    import: &mut Import,
) -> Result<Vec<Part>> {
    let corners = [[0.0, 0.0], [w, 0.0], [w, h], [0.0, h]].map(|corner| round(to.point(corner)));
    let [a, b, c, _] = corners;
    let is_upright = (a[1] == b[1] && b[0] == c[0] || a[0] == b[0] && b[1] == c[1])
        && (a[0] != c[0] && a[1] != c[1]);
    if is_upright {
        return Ok(vec![Part::rect(
            [0, 1].map(|i| a[i].min(c[i])),
            [0, 1].map(|i| a[i].max(c[i])),
        )]);
    }
    repair::polygon(corners.into(), place, import)
}

/// An ellipse or a capsule: two half ellipses of `radii`, at the ends of a box of `size`.
pub(crate) fn rounded(
    size: [f64; 2],
    radii: [f64; 2],
    to: &Affine,
    place: &str,
    import: &mut Import,
) -> Result<Vec<Part>> {
    let ends = [radii, [size[0] - radii[0], size[1] - radii[1]]];
    let [u, v] = [to.vector([radii[0], 0.0]), to.vector([0.0, radii[1]])];
    let [across, down] = [u, v].map(|[x, y]| (x * x + y * y).sqrt());
    if (across - down).abs() < 1e-3 && (u[0] * v[0] + u[1] * v[1]).abs() < 1e-3 * across {
        let [a, b] = ends.map(|end| round(to.point(end)));
        let [radius, _] = round([across, 0.0]);
        return Ok(vec![if a == b {
            Part::circle(a, radius)
        } else {
            Part::capsule(a, b, radius)
        }]);
    }
    // A chord over an angle t strays r t² / 8 from its arc. An even count puts a vertex on each axis.
    let half_turn = PI / (8.0 * TOLERANCE / across.max(down)).sqrt();
    let steps = 2 * ((half_turn / 2.0).ceil() as u32).clamp(4, 256);
    import.spend(steps, 256)?;
    let start = if ends[0][1] == ends[1][1] { PI / 2.0 } else { PI };
    let mut ring = Vec::new();
    for (half, end) in [0.0, 1.0].into_iter().zip(ends) {
        // An ellipse's halves share their ends.
        ring.extend((0..steps + u32::from(ends[0] != ends[1])).map(|step| {
            let (sin, cos) = libm::sincos(start + PI * (half + f64::from(step) / f64::from(steps)));
            round(to.point([end[0] + radii[0] * cos, end[1] + radii[1] * sin]))
        }));
    }
    repair::polygon(ring, place, import)
}

/// A part with its points moved by a transform that keeps the axes. Its radius and directions stay
/// as they are.
pub(crate) fn moved(part: &Part, to: &Affine) -> Part {
    let place = |point: &[f32; 2]| round(to.point(point.map(f64::from)));
    let ring = |points: &Vec<[f32; 2]>| points.iter().map(place).collect();
    part.with_geometry(match part.geometry() {
        Geometry::Circle { center } => Geometry::Circle { center: place(center) },
        Geometry::Capsule { a, b } => Geometry::Capsule { a: place(a), b: place(b) },
        Geometry::Rect { min, max } => {
            let [a, b] = [min, max].map(place);
            let [min, max] = [f32::min, f32::max].map(|end| [0, 1].map(|i| end(a[i], b[i])));
            Geometry::Rect { min, max }
        }
        Geometry::Polygon { outline, holes } => {
            Geometry::Polygon { outline: ring(outline), holes: holes.iter().map(ring).collect() }
        }
        Geometry::Polyline { points } => Geometry::Polyline { points: ring(points) },
        other => other.clone(),
    })
}

/// Rounds to four decimals. Tiled saves six digits, so this loses nothing and keeps files readable.
pub(crate) fn round(point: [f64; 2]) -> [f32; 2] {
    point.map(|value| ((value * 1e4).round() / 1e4) as f32)
}
