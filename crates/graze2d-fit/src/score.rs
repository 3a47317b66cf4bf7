//! The match of any parts with a mask: intersection over union, by scanline rasterisation with
//! winding numbers.

use graze2d::{Geometry, Part};

use crate::{
    Mask,
    pixels::{RowSums, SAMPLE_OFFSET, SAMPLES},
    rings::{Scanline, edges},
};

/// Every row of samples is visited up to this many rows beyond the image. Further out, one row
/// stands for several, which bounds the time.
const EVERY_ROW_WITHIN: i64 = 1 << 14;

/// No valid shape reaches further than this, in samples; it keeps casts and sums in range.
const FAR: f64 = (1u32 << 28) as f64;

type Point = [f64; 2];

/// The match between parts and a mask's solid pixels: intersection over union, from 0 to 1.
///
/// `pivot` is where the parts' origin lies in the image. Areas are counted at 4×4 samples a pixel,
/// and whatever lies outside the image counts against the match. Nothing matches nothing at 1.
/// Coordinates that are not finite give 0.
///
/// ```
/// use graze2d::Part;
/// use graze2d_fit::{Mask, score};
///
/// let square = Mask::from_fn(8, 8, |_, _| true)?;
/// let left_half = Part::rect([-4.0, -4.0], [0.0, 4.0]);
/// assert_eq!(score(&square, &[left_half], [4.0, 4.0]), 0.5);
/// # Ok::<(), graze2d_fit::Error>(())
/// ```
pub fn score(mask: &Mask, parts: &[Part], pivot: impl Into<[f32; 2]>) -> f64 {
    score_with(&RowSums::new(mask), mask.height(), parts, pivot.into())
}

pub(crate) fn score_with(sums: &RowSums, height: u32, parts: &[Part], pivot: [f32; 2]) -> f64 {
    let primitives = primitives(parts, pivot);
    if !primitives.iter().all(Primitive::is_in_range) {
        return 0.0;
    }
    let image_end = i64::from(height) * i64::from(SAMPLES);
    let mut scanline = Scanline::new(primitives, Primitive::heights);
    let (mut area, mut intersection) = (0, 0);
    let mut crossings = Vec::new();
    let mut row = i64::MIN;
    while let Some(top) = scanline.resume() {
        row = row.max(top.ceil() as i64);
        let rows = 1 + (-row).max(row - image_end).max(0) / EVERY_ROW_WITHIN;
        let y = row as f64 + (rows - 1) as f64 / 2.0;
        crossings.clear();
        scanline.advance(y).iter().for_each(|primitive| primitive.cross(y, &mut crossings));
        crossings.sort_unstable();
        let solid = sums.row(row.div_euclid(SAMPLES.into()) as i32);
        let mut depth = 0;
        for pair in crossings.windows(2) {
            let ((left, winding), (right, _)) = (pair[0], pair[1]);
            depth += winding;
            if depth > 0 {
                area += i64::from(right - left) * rows;
                intersection += i64::from(solid.before(right) - solid.before(left));
            }
        }
        row += rows;
    }
    let union = area + sums.solid_samples() - intersection;
    if union == 0 { 1.0 } else { intersection as f64 / union as f64 }
}

/// An edge of a filled ring, or a disc: every part is a union of such rings and discs. The unit is
/// a sample, and samples are at whole coordinates.
enum Primitive {
    /// `winding` is +1 where a row enters the filled side and -1 where it leaves.
    Edge {
        top: Point,
        bottom: Point,
        winding: i32,
    },
    Disc {
        center: Point,
        radius: f64,
    },
}

impl Primitive {
    fn is_in_range(&self) -> bool {
        let values = match *self {
            Self::Edge { top, bottom, .. } => [top, bottom],
            Self::Disc { center, radius } => [center, [radius; 2]],
        };
        values.as_flattened().iter().all(|v| v.abs() <= FAR)
    }

    fn heights(&self) -> [f64; 2] {
        match *self {
            Self::Edge { top, bottom, .. } => [top[1], bottom[1]],
            Self::Disc { center, radius } => [center[1] - radius, center[1] + radius],
        }
    }

    /// For each place where row `y` enters or leaves, adds the first column past it and the change
    /// in winding number.
    fn cross(&self, y: f64, crossings: &mut Vec<(i32, i32)>) {
        match *self {
            Self::Edge { top, bottom, winding } => {
                let x = top[0] + (y - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1]);
                crossings.push((x.ceil() as i32, winding));
            }
            Self::Disc { center: [x, middle], radius } => {
                let half = (radius * radius - (y - middle) * (y - middle)).max(0.0).sqrt();
                crossings.extend([((x - half).ceil() as i32, 1), ((x + half).ceil() as i32, -1)]);
            }
        }
    }
}

fn primitives(parts: &[Part], pivot: [f32; 2]) -> Vec<Primitive> {
    let samples = f64::from(SAMPLES);
    let place = |point: &[f32; 2]| {
        [0, 1]
            .map(|i| (f64::from(point[i]) + f64::from(pivot[i]) - SAMPLE_OFFSET[i]) * samples - 0.5)
    };
    let mut primitives = Vec::new();
    for part in parts {
        let radius = f64::from(part.radius()) * samples;
        // `fill` is +1 for an outline, -1 for a hole and 0 for an open line.
        let mut add = |points: &[[f32; 2]], fill: i32| {
            let points: Vec<Point> = points.iter().map(place).collect();
            if fill != 0 {
                add_ring(&points, fill, &mut primitives);
            }
            if radius > 0.0 {
                primitives.extend(points.iter().map(|&center| Primitive::Disc { center, radius }));
                let sides =
                    edges(&points).take(points.len().saturating_sub(usize::from(fill == 0)));
                sides.for_each(|side| add_thick_segment(side, radius, &mut primitives));
            }
        };
        match part.geometry() {
            Geometry::Circle { center, .. } => add(&[*center], 0),
            Geometry::Capsule { a, b, .. } => add(&[*a, *b], 0),
            Geometry::Rect { min, max, .. } => {
                add(&[*min, [max[0], min[1]], *max, [min[0], max[1]]], 1);
            }
            Geometry::Polygon { outline, holes, .. } => {
                add(outline, 1);
                holes.iter().for_each(|hole| add(hole, -1));
            }
            Geometry::Polyline { points, .. } => add(points, 0),
            _ => {}
        }
    }
    primitives
}

fn add_ring(ring: &[Point], fill: i32, primitives: &mut Vec<Primitive>) {
    let area: f64 = edges(ring).map(|[a, b]| (a[0] + b[0]) * (b[1] - a[1])).sum();
    let rising = if area < 0.0 { -fill } else { fill };
    primitives.extend(edges(ring).filter(|[a, b]| a[1] != b[1]).map(|[a, b]| {
        let (top, bottom, winding) = if a[1] < b[1] { (a, b, -rising) } else { (b, a, rising) };
        Primitive::Edge { top, bottom, winding }
    }));
}

/// Adds the rectangle that reaches `radius` to either side of a segment.
fn add_thick_segment([a, b]: [Point; 2], radius: f64, primitives: &mut Vec<Primitive>) {
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let length = (dx * dx + dy * dy).sqrt();
    if length > 0.0 {
        let beside = |[x, y]: Point, by: f64| [x - dy * by / length, y + dx * by / length];
        let ring = [beside(a, radius), beside(b, radius), beside(b, -radius), beside(a, -radius)];
        add_ring(&ring, 1, primitives);
    }
}
