//! A shape with a scale of its own on each axis.

use super::bounding_volumes;
use super::compiled::{CompiledPart, CompiledShape};
use super::part::{Geometry, Part};
use super::rings::order;
use super::tessellate::stadium;
use crate::math::{DVec2, Vec2, orientation};
use alloc::vec::Vec;

/// The parts scaled by `scale`, or `None` once they have more than `limit` points.
///
/// Each keeps its index. A rounded part that needs several polygons adds the rest at the end.
pub fn stretch(
    parts: &[Part],
    compiled: &CompiledShape,
    scale: DVec2,
    tolerance: f64,
    limit: usize,
) -> Option<Vec<Part>> {
    let map = |point: DVec2| -> [f32; 2] {
        DVec2::new(point.x * scale.x, point.y * scale.y).to_f32().into()
    };
    let (mut stretched, mut extras, mut points) = (Vec::new(), Vec::new(), 0);
    for (part, piece) in parts.iter().zip(&compiled.parts) {
        // The direction is a surface's normal, which scales by the inverse.
        let one_way = part.one_way.map(|way| way.to_f64());
        let one_way =
            one_way.map(|way| DVec2::new(way.x / scale.x, way.y / scale.y).unit().to_f32());
        let with =
            |geometry, radius| Part { geometry, radius, one_way, name: part.name.clone(), ..*part };
        let split = split_at_touches(&part.geometry, compiled, piece);
        let core = mapped(split.as_ref().unwrap_or(&part.geometry), |point| map(point.into()));
        if part.radius == 0.0 || scale.x.abs() == scale.y.abs() {
            stretched.push(with(core, part.radius * scale.x.abs() as f32));
            continue;
        }
        let mut pieces = Vec::from_iter(piece.filled.then(|| with(core, 0.0)));
        for (a, b) in compiled.edges_of(piece).filter(|(a, b)| a != b || piece.is_circle()) {
            let ring =
                stadium(a.to_f64(), b.to_f64(), part.radius.into(), tolerance / scale.largest());
            // Rounding to `f32` can fold a fine ring over itself, but not its hull.
            let outline = bounding_volumes::convex_hull(&mut ring.map(map).collect::<Vec<_>>());
            points += outline.len();
            if points > limit {
                return None;
            }
            let geometry = match outline.len() {
                ..3 => Geometry::Polyline { points: outline },
                _ => Geometry::Polygon { outline, holes: Vec::new() },
            };
            pieces.push(with(geometry, 0.0));
        }
        let mut pieces = pieces.into_iter();
        stretched.extend(pieces.next());
        extras.extend(pieces);
    }
    stretched.append(&mut extras);
    Some(stretched)
}

/// A polygon with a vertex wherever another lies on its edge. Rounding keeps two equal vertices
/// together, but could push one across an edge.
fn split_at_touches(
    geometry: &Geometry,
    compiled: &CompiledShape,
    piece: &CompiledPart,
) -> Option<Geometry> {
    /// More than this are diagonal pixels, which touch only at vertices.
    const MOST: usize = 2048;
    let Geometry::Polygon { outline, holes } = geometry else { return None };
    let lanes =
        piece.blocks.clone().flat_map(|i| (0..compiled.blocks[i].len).map(move |lane| (i, lane)));
    let touched =
        lanes.filter(|&(block, lane)| compiled.adjacency(block, lane).inward[0] == Vec2::ZERO);
    let mut touches =
        Vec::from_iter(touched.map(|(i, lane)| compiled.blocks[i].start(lane).to_array()));
    touches.sort_by(|&a, &b| order(a, b));
    touches.dedup();
    let split = |ring: &Vec<[f32; 2]>| {
        let mut points = Vec::new();
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            points.push(a);
            let place = |end| touches.binary_search_by(|&touch| order(touch, end));
            let (Ok(from), Ok(to)) = (place(a), place(b)) else { continue };
            let (start, between) = (points.len(), touches.get(from.min(to) + 1..from.max(to)));
            points.extend(between.into_iter().flatten().filter(|&&c| orientation(a, b, c).is_eq()));
            if to < from {
                points[start..].reverse();
            }
        }
        points
    };
    (1..=MOST).contains(&touches.len()).then(|| Geometry::Polygon {
        outline: split(outline),
        holes: holes.iter().map(split).collect(),
    })
}

fn mapped(geometry: &Geometry, map: impl Fn([f32; 2]) -> [f32; 2]) -> Geometry {
    let all = |points: &Vec<[f32; 2]>| points.iter().copied().map(&map).collect();
    match geometry {
        Geometry::Circle { center } => Geometry::Circle { center: map(*center) },
        Geometry::Capsule { a, b } => Geometry::Capsule { a: map(*a), b: map(*b) },
        Geometry::Rect { min, max } => {
            let (a, b) = (DVec2::from(map(*min)), DVec2::from(map(*max)));
            Geometry::Rect { min: a.at_most(b).to_f32().into(), max: a.at_least(b).to_f32().into() }
        }
        Geometry::Polygon { outline, holes } => {
            Geometry::Polygon { outline: all(outline), holes: holes.iter().map(all).collect() }
        }
        Geometry::Polyline { points } => Geometry::Polyline { points: all(points) },
    }
}
