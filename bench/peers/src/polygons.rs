//! Points and circles against one concave polygon, and pushes between convex ones.

use geo::indexed::IntervalTreeMultiPolygon;
use geo::{Coord, Intersects, MonotonicPolygons, MultiPolygon};
use parry2d::math::Pose;
use parry2d::query::PointQuery;
use parry2d::query::details::contact_support_map_support_map;
use parry2d::shape::{Compound, ConvexPolygon, SharedShape, TriMesh, Triangle};
use parry2d::transformation::hertel_mehlhorn;
use parry2d::utils::point_in_poly2d;
use scenes::polygons::{Convex, Probes};
use scenes::{Entry, Push, Vec2};

use crate::index::around;
use crate::{BOX2D, GEO, PARRY, Peers, box2d};

impl Peers for Probes {
    fn peers(&self) -> Vec<Entry<Self>> {
        let mesh = TriMesh::from_polygon(self.outline.clone()).expect("the outline is simple");
        if self.radius == 0.0 { points(&self.outline, mesh) } else { circles(self.radius, mesh) }
    }
}

fn probing(
    library: &'static str,
    usage: &str,
    hit: impl Fn(Vec2) -> bool + 'static,
) -> Entry<Probes> {
    Entry::collecting(library, usage, move |probes: &Probes, hits| {
        probes.collect(hits, |at| hit(at.into()));
    })
}

fn points(outline: &[Vec2], mesh: TriMesh) -> Vec<Entry<Probes>> {
    let coord = |point: Vec2| Coord { x: point.x, y: point.y };
    let polygon = geo::Polygon::new(outline.iter().copied().map(coord).collect(), Vec::new());
    let intervals = IntervalTreeMultiPolygon::new(&MultiPolygon::from(polygon.clone()));
    let monotone = MonotonicPolygons::from(polygon);
    let outline = outline.to_vec();
    vec![
        probing(GEO, "MonotonicPolygons", move |at| monotone.intersects(&coord(at))),
        probing(GEO, "IntervalTreeMultiPolygon", move |at| intervals.intersects(&coord(at))),
        probing(PARRY, "TriMesh", move |at| mesh.contains_local_point(at)),
        probing(PARRY, "point_in_poly2d", move |at| point_in_poly2d(at, &outline)),
    ]
}

fn circles(radius: f32, mesh: TriMesh) -> Vec<Entry<Probes>> {
    // `Compound::decompose_trimesh` drops nearly collinear vertices, and so errs by over a graze.
    let pieces: Vec<ConvexPolygon> = hertel_mehlhorn(mesh.vertices(), mesh.indices())
        .into_iter()
        .map(|ring| ConvexPolygon::from_convex_polyline_unmodified(ring).expect("a convex piece"))
        .collect();
    let placed = pieces.iter().map(|piece| (Pose::IDENTITY, SharedShape::new(piece.clone())));
    let compound = Compound::new(placed.collect());
    let triangles: Vec<Triangle> = mesh.triangles().collect();
    let polygons: Vec<_> = triangles.iter().map(|t| box2d::Polygon::new(t.vertices())).collect();
    let tree = box2d::Tree::new(&Vec::from_iter(triangles.iter().map(Triangle::local_aabb)));
    vec![
        probing(PARRY, "a Compound's Bvh", move |at| {
            let touches =
                |piece: u32| pieces[piece as usize].distance_to_local_point(at, true) <= radius;
            compound.bvh().intersect_aabb(&around(at, radius)).any(touches)
        }),
        probing(PARRY, "a TriMesh's Bvh", move |at| {
            let touches =
                |piece: u32| triangles[piece as usize].distance_to_local_point(at, true) <= radius;
            mesh.bvh().intersect_aabb(&around(at, radius)).any(touches)
        }),
        probing(BOX2D, "tree of triangles", move |at| {
            tree.any(around(at, radius), |piece| polygons[piece].touches_circle(at, radius))
        }),
    ]
}

impl Peers for Convex {
    fn peers(&self) -> Vec<Entry<Self>> {
        let hull = |outline: &[Vec2]| ConvexPolygon::from_convex_hull(outline).expect("an octagon");
        let penetration = |a: &ConvexPolygon, b: &ConvexPolygon, relative: &Pose| {
            let contact = contact_support_map_support_map(relative, a, b, 0.0)?;
            Some((contact.normal1, -contact.dist))
        };
        vec![
            pushing(self, BOX2D, "b2CollidePolygons", box2d::Polygon::new, box2d::Polygon::collide),
            pushing(self, PARRY, "GJK and EPA", hull, penetration),
        ]
    }
}

/// `collide` gives the depth, and the normal out of the first polygon in that polygon's frame.
fn pushing<P: 'static>(
    scene: &Convex,
    library: &'static str,
    usage: &str,
    build: impl Fn(&[Vec2]) -> P,
    collide: impl Fn(&P, &P, &Pose) -> Option<(Vec2, f32)> + 'static,
) -> Entry<Convex> {
    let polygons: Vec<P> = scene.outlines.iter().map(|outline| build(outline)).collect();
    Entry::collecting(library, usage, move |Convex { outline_of, movers, .. }: &Convex, hits| {
        let body =
            |i: usize| (&polygons[outline_of[i]], Pose::new(movers.position(i), movers.angle[i]));
        for pair in 0..movers.count() / 2 {
            let ((a, pose_a), (b, pose_b)) = (body(2 * pair), body(2 * pair + 1));
            if let Some((normal, depth)) = collide(a, b, &pose_a.inv_mul(&pose_b)) {
                hits.push(Push { pair: pair as u32, normal: pose_a.rotation * -normal, depth });
            }
        }
    })
}
