//! A ship's polygons cut into parry2d's convex pieces, with circle tests ahead of each piece.

use geo::{Coord, LineString, TriangulateEarcut};
use parry2d::math::Pose;
use parry2d::query::PointQuery;
use parry2d::query::details::intersection_test_support_map_support_map;
use parry2d::shape::{ConvexPolygon, SupportMap};
use parry2d::transformation::hertel_mehlhorn;
use scenes::Vec2;
use scenes::ships::{Polygon, Ship};

use crate::casts::{capsule_time, circle_time};

struct Piece {
    polygon: ConvexPolygon,
    /// The start, the direction and the length of each edge, counterclockwise.
    edges: Vec<(Vec2, Vec2, f32)>,
    /// A circle around it.
    center: Vec2,
    radius: f32,
}

pub struct Pieces {
    pieces: Vec<Piece>,
    pub reach: f32,
}

impl Pieces {
    pub fn new(ship: &Ship) -> Self {
        let piece = |polygon: ConvexPolygon| {
            let center = polygon.local_aabb().center();
            let radius = polygon.points().iter().map(|at| at.distance(center)).fold(0.0, f32::max);
            let ends = polygon.points().iter().cycle().skip(1);
            let edges = polygon.points().iter().zip(ends).map(|(&start, &end)| {
                let (axis, length) = (end - start).normalize_and_length();
                (start, axis, length)
            });
            Piece { edges: edges.collect(), polygon, center, radius }
        };
        let pieces = ship.polygons.iter().flat_map(convex_pieces).map(piece).collect();
        Self { pieces, reach: ship.reach }
    }

    /// When a circle that starts at `from` first touches the ship, in the ship's frame; infinity
    /// if it does not within its `step`. The cast is inlined, edge by edge: parry2d's own gives up
    /// on about one hit in a million, and so would not agree.
    #[inline]
    pub fn time(&self, from: Vec2, step: Vec2, radius: f32) -> f32 {
        let mut first = f32::INFINITY;
        if circle_time(from, step, self.reach + radius) > 1.0 {
            return first;
        }
        for Piece { polygon, edges, center, radius: around } in &self.pieces {
            let near = circle_time(from - center, step, around + radius);
            if near == 0.0 && polygon.distance_to_local_point(from, true) <= radius {
                return 0.0;
            } else if near <= first.min(1.0) && step != Vec2::ZERO {
                for &(start, axis, length) in
                    edges.iter().filter(|edge| edge.1.perp_dot(step) > 0.0)
                {
                    first = first.min(capsule_time(from - start, step, axis, length, radius));
                }
            }
        }
        first
    }

    /// Whether a convex shape touches the ship. `pose` takes the shape into the ship's frame, and
    /// `is_near` says whether a circle there may touch it.
    #[inline]
    pub fn touches_convex(
        &self,
        shape: &impl SupportMap,
        pose: &Pose,
        is_near: impl Fn(Vec2, f32) -> bool,
    ) -> bool {
        is_near(Vec2::ZERO, self.reach)
            && self.pieces.iter().any(|Piece { polygon, center, radius, .. }| {
                is_near(*center, *radius)
                    && intersection_test_support_map_support_map(pose, polygon, shape)
            })
    }

    /// `relative` takes the other ship into this one's frame.
    #[inline]
    pub fn touches(&self, other: &Self, relative: &Pose) -> bool {
        other.pieces.iter().any(|Piece { polygon, center, radius, .. }| {
            let center = relative * *center;
            self.touches_convex(polygon, relative, |at, reach| {
                at.distance_squared(center) <= (reach + radius).powi(2)
            })
        })
    }
}

/// geo triangulates, since parry2d cannot with holes, and parry2d joins the triangles.
fn convex_pieces(rings: &Polygon) -> Vec<ConvexPolygon> {
    let line = |ring: &Vec<Vec2>| -> LineString<f64> {
        ring.iter().map(|at| Coord { x: at.x.into(), y: at.y.into() }).collect()
    };
    let polygon = geo::Polygon::new(line(&rings[0]), rings[1..].iter().map(line).collect());
    let mesh = polygon.earcut_triangulation();
    let vertices =
        Vec::from_iter(mesh.vertices.iter().map(|&[x, y]| Vec2::new(x as f32, y as f32)));
    let counterclockwise = |&[a, b, c]: &[usize; 3]| {
        let area = (vertices[b] - vertices[a]).perp_dot(vertices[c] - vertices[a]);
        (area != 0.0).then(|| if area > 0.0 { [a, b, c] } else { [a, c, b] }.map(|i| i as u32))
    };
    let triangles = mesh.triangle_indices.as_chunks().0.iter().filter_map(counterclockwise);
    let pieces = hertel_mehlhorn(&vertices, &Vec::from_iter(triangles));
    pieces.into_iter().filter_map(ConvexPolygon::from_convex_polyline_unmodified).collect()
}
