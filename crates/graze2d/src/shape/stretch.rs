//! Non-uniform scaling: parts go in, and come out with a scale of their own on each axis.
//!
//! A stretched circle is an ellipse, which no part can be, so round parts are tessellated into
//! convex polygons. Every part keeps its index.

use super::bounding_volumes;
use super::compiled::{CompiledPart, CompiledShape};
use super::part::{Geometry, Part};
use super::rings::{order, sort};
use super::tessellate::capsule;
use crate::limits;
use crate::math::{DVec2, Vec2, orientation};
use alloc::vec::Vec;

/// The parts scaled by `scale`; `None` if the tessellation makes more edges than a shape can have.
///
/// A rounded part that needs several polygons adds all but the first at the end of the list.
pub fn stretch(
    parts: &[Part],
    compiled: &CompiledShape,
    scale: DVec2,
    tolerance: f64,
) -> Option<Vec<Part>> {
    let map = |point: DVec2| -> [f32; 2] {
        DVec2::new(point.x * scale.x, point.y * scale.y).to_f32().into()
    };
    let tolerance = tolerance / scale.largest();
    let (mut stretched, mut extras, mut points) = (Vec::new(), Vec::new(), 0);
    for (part, compiled_part) in parts.iter().zip(&compiled.parts) {
        // The direction is a surface's normal, which scales by the inverse.
        let unscale = |way: DVec2| DVec2::new(way.x / scale.x, way.y / scale.y).unit().to_f32();
        let one_way = part.one_way.map(|way| unscale(way.to_f64()));
        let conveyor = map(part.conveyor.to_f64()).into();
        let with = |geometry, radius| Part {
            geometry,
            radius,
            one_way,
            conveyor,
            name: part.name.clone(),
            ..*part
        };
        let split = split_at_touches(&part.geometry, compiled, compiled_part);
        let core = mapped(split.as_ref().unwrap_or(&part.geometry), |point| map(point.into()));
        if part.radius == 0.0 || scale.x.abs() == scale.y.abs() {
            stretched.push(with(core, part.radius * scale.x.abs() as f32));
            continue;
        }
        let mut polygons = Vec::from_iter(compiled_part.filled.then(|| with(core, 0.0)));
        let edges = compiled.edges_of(compiled_part);
        for (a, b) in edges.filter(|(a, b)| a != b || compiled_part.is_circle()) {
            let ring = capsule(a.to_f64(), b.to_f64(), part.radius.into(), tolerance);
            // Rounding to `f32` can fold a fine ring over itself, but not its hull.
            let outline = bounding_volumes::convex_hull(&mut ring.map(map).collect::<Vec<_>>());
            points += outline.len();
            if points > limits::EDGES {
                return None;
            }
            let geometry = match outline.len() {
                ..3 => Geometry::Polyline { points: outline },
                _ => Geometry::Polygon { outline, holes: Vec::new() },
            };
            polygons.push(with(geometry, 0.0));
        }
        let mut polygons = polygons.into_iter();
        stretched.extend(polygons.next());
        extras.extend(polygons);
    }
    stretched.append(&mut extras);
    Some(stretched)
}

/// The polygon with a new vertex wherever another vertex lies on an edge; `None` to use it as it
/// is. Rounding keeps two equal vertices together, but could push a vertex across an edge.
fn split_at_touches(
    geometry: &Geometry,
    compiled: &CompiledShape,
    part: &CompiledPart,
) -> Option<Geometry> {
    /// Bounds the quadratic work. A polygon with more touches is taken to be traced pixels, which
    /// touch only at vertices.
    const MAX_TOUCHES: usize = 2048;
    let Geometry::Polygon { outline, holes } = geometry else { return None };
    let mut touches = Vec::new();
    for (index, block) in part.blocks.clone().zip(compiled.blocks_of(part)) {
        let is_touch = |&lane: &usize| compiled.adjacency(index, lane).inward[0] == Vec2::ZERO;
        touches.extend((0..block.len).filter(is_touch).map(|lane| block.start(lane).to_array()));
    }
    sort(&mut touches);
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
    (1..=MAX_TOUCHES).contains(&touches.len()).then(|| Geometry::Polygon {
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
