//! Concave stars, each cut into twelve convex kites, with circle tests ahead of the polygon tests.

use parry2d::math::Pose;
use parry2d::query::details::intersection_test_support_map_support_map;
use parry2d::shape::{ConvexPolygon, SharedShape};
use scenes::polygons::Stars;
use scenes::{Entry, Pair, Vec2};

use crate::index::{Index, Layout, Method, around};
use crate::rapier::Sensors;
use crate::{BOX2D, PARRY, Peers, RAPIER, box2d};

const KITES: usize = 12;

impl Peers for Stars {
    fn peers(&self) -> Vec<Entry<Self>> {
        let packed = Method::packed(Layout::Scalar);
        vec![
            entry::<box2d::Polygon>(self, "packed_spatial_index + Box2D", packed),
            entry::<box2d::Polygon>(self, BOX2D, Method::Box2d { margin: 12.0 }),
            entry::<ConvexPolygon>(self, PARRY, Method::parry(0.0)),
        ]
    }

    fn popular_peer(&self) -> Option<Entry<Self>> {
        let mut sensors = Sensors::default();
        for (outline, &at) in self.outlines.iter().zip(&self.movers.at) {
            let part =
                |kite| (Pose::IDENTITY, SharedShape::new(<ConvexPolygon as Kite>::new(kite)));
            sensors.add(SharedShape::compound(kites(outline).map(part).into()), at.into(), None);
        }
        Some(Entry::collecting(RAPIER, Sensors::USAGE, move |stars: &Stars, hits| {
            sensors.place(0, &stars.movers);
            hits.extend(sensors.step());
        }))
    }
}

fn entry<K: Kite>(stars: &Stars, library: &'static str, method: Method) -> Entry<Stars> {
    let shapes: Vec<Star<K>> = stars.outlines.iter().map(|outline| Star::new(outline)).collect();
    let reach: Vec<f32> = shapes.iter().map(|star| star.reach).collect();
    let bounds = |star| around(stars.movers.position(star), reach[star]);
    let mut index = Index::new(method, shapes.len(), bounds);
    Entry::collecting(library, format!("{method}, convex pieces"), move |stars: &Stars, hits| {
        let movers = &stars.movers;
        let pose = |star| Pose::new(movers.position(star), movers.angle[star]);
        index.update(|star| around(movers.position(star), reach[star]));
        index.pairs(|a, b| {
            let distance = movers.position(a).distance(movers.position(b));
            if distance <= reach[a] + reach[b]
                && (distance <= shapes[a].core + shapes[b].core
                    || shapes[a].touches(&shapes[b], &pose(a).inv_mul(&pose(b))))
            {
                hits.push(Pair(a as u32, b as u32));
            }
        });
    })
}

/// Each kite runs from the centre to a tip, between the notches on either side.
fn kites(outline: &[Vec2]) -> [[Vec2; 4]; KITES] {
    let vertex = |index: usize| outline[index % outline.len()];
    std::array::from_fn(|i| [Vec2::ZERO, vertex(2 * i + 1), vertex(2 * i + 2), vertex(2 * i + 3)])
}

/// A library's convex polygon.
trait Kite: 'static {
    fn new(corners: [Vec2; 4]) -> Self;
    fn touches(&self, other: &Self, relative: &Pose) -> bool;
}

impl Kite for box2d::Polygon {
    fn new(corners: [Vec2; 4]) -> Self {
        Self::new(&corners)
    }

    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        self.collide(other, relative).is_some()
    }
}

impl Kite for ConvexPolygon {
    fn new(corners: [Vec2; 4]) -> Self {
        Self::from_convex_hull(&corners).expect("a kite has an area")
    }

    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        intersection_test_support_map_support_map(relative, self, other)
    }
}

struct Star<K> {
    kites: [K; KITES],
    /// A circle around each kite.
    circles: [(Vec2, f32); KITES],
    /// The radii of the circles about the centre that hold the star and that it holds.
    reach: f32,
    core: f32,
}

impl<K: Kite> Star<K> {
    fn new(outline: &[Vec2]) -> Self {
        let corners = kites(outline);
        let lengths = || outline.iter().map(|vertex| vertex.length());
        Self {
            kites: corners.map(K::new),
            circles: corners.map(|[_, _, tip, _]| (tip / 2.0, tip.length() / 2.0)),
            reach: lengths().fold(0.0, f32::max),
            core: lengths().fold(f32::MAX, f32::min),
        }
    }

    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        let meet =
            |(a, r): (Vec2, f32), (b, s): (Vec2, f32)| a.distance_squared(b) <= (r + s) * (r + s);
        let theirs = other.circles.map(|(center, radius)| (*relative * center, radius));
        let near = |circles: &[(Vec2, f32); KITES], circle| {
            (0..KITES).fold(0, |mask, kite| mask | u32::from(meet(circles[kite], circle)) << kite)
        };
        let theirs_near_us = near(&theirs, (Vec2::ZERO, self.reach));
        bits(near(&self.circles, (relative.translation, other.reach))).any(|a| {
            bits(theirs_near_us).any(|b| {
                meet(self.circles[a], theirs[b]) && self.kites[a].touches(&other.kites[b], relative)
            })
        })
    }
}

fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
