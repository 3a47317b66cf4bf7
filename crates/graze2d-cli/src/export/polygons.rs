//! Any part as polygons, for the formats that lack its kind.

use std::f64::consts::{PI, TAU};

use graze2d::{Geometry, Part};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::decimal;

pub type Point = [f64; 2];
pub type Ring = Vec<Point>;

/// How far a polygon may be from the curve that it stands for, in pixels.
const TOLERANCE: f64 = 0.05;

pub fn wide(point: [f32; 2]) -> Point {
    point.map(decimal)
}

pub fn edges(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

pub fn distance(a: Point, b: Point) -> f64 {
    (b[0] - a[0]).hypot(b[1] - a[1])
}

/// Twice the area of a triangle, which is positive if it turns from +x towards +y.
pub fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// A ring's signed area.
pub fn area(ring: &[Point]) -> f64 {
    edges(ring).map(|[a, b]| turn(ring[0], a, b)).sum::<f64>() / 2.0
}

/// The centre of mass of a ring that has an area.
pub fn centroid(ring: &[Point]) -> Point {
    let moment = |i: usize| {
        edges(ring).map(|[a, b]| turn(ring[0], a, b) * (ring[0][i] + a[i] + b[i])).sum::<f64>()
    };
    [0, 1].map(|axis| moment(axis) / (6.0 * area(ring)))
}

/// The outline and then the holes of a rectangle or a polygon, without its radius. Other parts have
/// none.
pub fn rings(part: &Part) -> Vec<Ring> {
    let rings = match part.geometry() {
        Geometry::Rect { min, max } => vec![vec![*min, [max[0], min[1]], *max, [min[0], max[1]]]],
        Geometry::Polygon { outline, holes } => {
            [outline].into_iter().chain(holes).cloned().collect()
        }
        _ => Vec::new(),
    };
    rings.into_iter().map(|ring| ring.into_iter().map(wide).collect()).collect()
}

/// The points along which a circle, a capsule or a polyline runs. Other parts have none.
pub fn line(part: &Part) -> Vec<Point> {
    let points = match part.geometry() {
        Geometry::Circle { center } => &[*center][..],
        Geometry::Capsule { a, b } => &[*a, *b],
        Geometry::Polyline { points } => points,
        _ => &[],
    };
    let mut points = Vec::from_iter(points.iter().copied().map(wide));
    points.dedup();
    points
}

/// Convex pieces of an outline and its holes.
pub fn pieces(rings: &[Ring], max_vertices: usize) -> Result<Vec<Ring>, String> {
    let narrow =
        |ring: &Ring| Vec::from_iter(ring.iter().map(|point| point.map(|value| value as f32)));
    let Some((outline, holes)) = rings.split_first() else { return Ok(Vec::new()) };
    let part = holes.iter().map(narrow).fold(Part::polygon(narrow(outline)), Part::with_hole);
    let pieces =
        graze2d_io::convex_pieces(&part, max_vertices).map_err(|error| error.to_string())?;
    Ok(pieces.iter().flat_map(self::rings).collect())
}

/// The area of a part, with `radius` in place of its own, as outlines with their holes. No ring
/// repeats a point or touches itself.
pub fn polygons(part: &Part, radius: f64) -> Vec<Vec<Ring>> {
    let (mut rings, line) = (rings(part), line(part));
    for (index, ring) in rings.iter_mut().enumerate() {
        if (area(ring) > 0.0) != (index == 0) {
            ring.reverse();
        }
    }
    if radius > 0.0 {
        // A line is a ring that runs there and back.
        rings.extend(
            (!line.is_empty()).then(|| line.iter().chain(line.iter().rev()).copied().collect()),
        );
        rings = rings.into_iter().map(|ring| offset(ring, radius)).collect();
    }
    rings.simplify_shape(FillRule::Positive)
}

/// A ring moved outwards by `radius`, with an arc at each convex corner. It may cross itself, and
/// winds positively round just what lies within the radius.
fn offset(mut ring: Ring, radius: f64) -> Ring {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    // A chord over an angle t strays r t² / 8 from its arc. With 48, a circle loses 0.3% of its area.
    let step = (8.0 * TOLERANCE / radius).sqrt().clamp(TAU / 256.0, TAU / 48.0);
    let outwards = |from: Point, to: Point| (from[0] - to[0]).atan2(to[1] - from[1]);
    let mut moved = Ring::new();
    for (index, &at) in ring.iter().enumerate() {
        let [before, after] =
            [index + ring.len() - 1, index + 1].map(|index| ring[index % ring.len()]);
        let on_arc = |angle: f64| [at[0] + radius * angle.cos(), at[1] + radius * angle.sin()];
        let (first, last) = (outwards(before, at), outwards(at, after));
        let sweep = if ring.len() == 1 { TAU } else { (last - first).rem_euclid(TAU) };
        if ring.len() == 1 || sweep <= PI + 1e-9 {
            let steps = (sweep / step).ceil().max(1.0);
            moved.extend(
                (0..=steps as u32).map(|count| on_arc(first + sweep * f64::from(count) / steps)),
            );
        } else {
            moved.extend([on_arc(first), at, on_arc(last)]);
        }
    }
    moved
}

/// A part's area as rings with no holes: its own outlines where it can, and else convex pieces.
/// The flag says which are pieces.
pub fn outlines(part: &Part) -> Result<Vec<(Ring, bool)>, String> {
    let mut all = Vec::new();
    for mut rings in polygons(part, decimal(part.radius())) {
        if rings.len() == 1 {
            all.push((rings.remove(0), false));
        } else {
            all.extend(pieces(&rings, usize::MAX)?.into_iter().map(|piece| (piece, true)));
        }
    }
    Ok(all)
}
