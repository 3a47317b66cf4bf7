//! Round parts as straight edges: for drawing, and for scaling each axis on its own.

use super::mesh::Mesh;
use super::{Geometry, Part, extent};
use crate::math::{Affine, Ordered, Vec2, Wide, sqrt};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

/// The points of an arc from the unit vector `from` through `angle`, both ends included, close
/// enough that the chords stay within `tolerance` of it. A full circle has at most 4,096 chords.
fn arc(
    center: Wide,
    radius: f64,
    from: Wide,
    angle: f64,
    tolerance: f64,
) -> impl Iterator<Item = Wide> {
    // A chord over the angle a leaves a gap of at most r a² / 8.
    let step = sqrt(8.0 * tolerance / radius).at_least(TAU / 4095.0).at_most(PI / 3.0);
    let chords = (angle / step) as u32 + 1;
    let turn = move |index: u32| Wide::polar(angle * f64::from(index) / f64::from(chords));
    (0..=chords).map(move |index| center + from.turned(turn(index)) * radius)
}

/// The outline of a capsule, ending where it starts.
fn stadium(a: Wide, b: Wide, radius: f64, tolerance: f64) -> impl Iterator<Item = Wide> {
    let side = if a == b { Wide::X } else { (b - a).unit().left() };
    let caps = arc(a, radius, side, PI, tolerance).chain(arc(b, radius, -side, PI, tolerance));
    caps.chain([a + side * radius])
}

/// Calls `segment` with the part and the ends of each straight piece of the outline.
pub fn outline(
    mesh: &Mesh,
    frame: &Affine,
    tolerance: f64,
    mut segment: impl FnMut(usize, Vec2, Vec2),
) {
    let tolerance = tolerance.at_least(0.0);
    for (part, piece) in mesh.pieces.iter().enumerate() {
        let radius = f64::from(piece.radius);
        let mut chain = |points: &mut dyn Iterator<Item = Wide>| {
            points.reduce(|from, to| {
                if from != to {
                    segment(part, frame.point(from).narrow(), frame.point(to).narrow());
                }
                to
            });
        };
        for index in piece.blocks.clone() {
            let block = &mesh.blocks[index];
            for lane in 0..block.len {
                let (a, b) = (block.start(lane).wide(), block.end(lane).wide());
                if radius == 0.0 {
                    chain(&mut [a, b].into_iter());
                } else if piece.filled {
                    let before = mesh.joint(index, lane).before.wide();
                    let (was, now) = ((before - a).unit().left(), (a - b).unit().left());
                    let corner = libm::atan2(was.cross(now), was.dot(now));
                    if corner > 0.0 {
                        chain(&mut arc(a, radius, was, corner, tolerance));
                    }
                    chain(&mut [a + now * radius, b + now * radius].into_iter());
                } else if a != b || piece.is_disc {
                    chain(&mut stadium(a, b, radius, tolerance));
                }
            }
        }
    }
}

/// The parts scaled by `scale`, or `None` once they have more than `limit` points.
///
/// Each keeps its index. A rounded part that needs several polygons adds the rest at the end.
pub fn stretch(
    parts: &[Part],
    mesh: &Mesh,
    scale: Wide,
    tolerance: f64,
    limit: usize,
) -> Option<Vec<Part>> {
    let map = |point: Wide| -> [f32; 2] {
        Wide::new(point.x * scale.x, point.y * scale.y).narrow().into()
    };
    let (mut stretched, mut extras, mut points) = (Vec::new(), Vec::new(), 0);
    for (part, piece) in parts.iter().zip(&mesh.pieces) {
        // The direction is a surface's normal, which scales by the inverse.
        let one_way = part.one_way.map(|way| way.wide());
        let one_way =
            one_way.map(|way| Wide::new(way.x / scale.x, way.y / scale.y).unit().narrow());
        let with =
            |geometry, radius| Part { geometry, radius, one_way, name: part.name.clone(), ..*part };
        let core = mapped(&part.geometry, |point| map(point.into()));
        if part.radius == 0.0 || scale.x.abs() == scale.y.abs() {
            stretched.push(with(core, part.radius * scale.x.abs() as f32));
            continue;
        }
        let mut pieces = Vec::from_iter(piece.filled.then(|| with(core, 0.0)));
        for (a, b) in mesh.edges_of(piece).filter(|(a, b)| a != b || piece.is_disc) {
            let ring = stadium(a.wide(), b.wide(), part.radius.into(), tolerance / scale.largest());
            // Rounding to `f32` can fold a fine ring over itself, but not its hull.
            let outline = extent::convex_hull(&mut ring.map(map).collect::<Vec<_>>());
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

fn mapped(geometry: &Geometry, map: impl Fn([f32; 2]) -> [f32; 2]) -> Geometry {
    let all = |points: &Vec<[f32; 2]>| points.iter().copied().map(&map).collect();
    match geometry {
        Geometry::Circle { center } => Geometry::Circle { center: map(*center) },
        Geometry::Capsule { a, b } => Geometry::Capsule { a: map(*a), b: map(*b) },
        Geometry::Rect { min, max } => {
            let (a, b) = (Wide::from(map(*min)), Wide::from(map(*max)));
            Geometry::Rect { min: a.at_most(b).narrow().into(), max: a.at_least(b).narrow().into() }
        }
        Geometry::Polygon { outline, holes } => {
            Geometry::Polygon { outline: all(outline), holes: holes.iter().map(all).collect() }
        }
        Geometry::Polyline { points } => Geometry::Polyline { points: all(points) },
    }
}
