//! All pairs of fitted ships: an index of their bounding circles, and then a test of two ships.

use std::rc::Rc;

use parry2d::math::Pose;
use parry2d::query::DefaultQueryDispatcher;
use parry2d::query::details::intersection_test_composite_shape_shape;
use parry2d::shape::{Compound, SharedShape};
use scenes::ships::{Dogfight, Ship};
use scenes::{Entry, PLAIN_GRID, Pair};

use crate::grid::PointGrid;
use crate::index::{Index, Layout, Method, around};
use crate::masks::Rimmed;
use crate::pieces::Pieces;
use crate::rapier::Sensors;
use crate::{Peers, RAPIER};

const METHODS: [Method; 4] = [
    Method::packed(Layout::Scalar),
    Method::parry(0.0),
    Method::Parry { margin: 12.0, rebuild_every: 30 },
    Method::Box2d { margin: 12.0 },
];

impl Peers for Dogfight {
    fn peers(&self) -> Vec<Entry<Self>> {
        if self.kinds.0[0].circles.is_empty() {
            let masks = entries::<Rimmed>(self).into_iter().map(Entry::right_to_a_pixel);
            masks.chain(entries::<Pieces>(self)).collect()
        } else {
            entries::<Compound>(self).into_iter().chain(entries::<Circles>(self)).collect()
        }
    }

    fn popular_peer(&self) -> Option<Entry<Self>> {
        let shapes = self.kinds.0.iter().map(|ship| {
            (!ship.circles.is_empty()).then(|| SharedShape::new(<Compound as Collider>::new(ship)))
        });
        let (shapes, mut sensors) = (shapes.collect::<Option<Vec<_>>>()?, Sensors::default());
        for (ship, &at) in self.movers.at.iter().enumerate() {
            sensors.add(shapes[self.kinds.of(ship)].clone(), at.into(), None);
        }
        Some(Entry::collecting(RAPIER, Sensors::USAGE, move |scene: &Self, hits| {
            sensors.place(0, &scene.movers);
            hits.extend(sensors.step());
        }))
    }
}

/// A kind of ship, as a peer keeps it.
trait Collider: 'static {
    const USAGE: &str;
    /// Whether it needs parry2d, whichever library has the index.
    const IS_PARRYS: bool;

    fn new(ship: &Ship) -> Self;

    /// `relative` takes the other ship into this one's frame.
    fn touches(&self, other: &Self, relative: &Pose) -> bool;
}

/// Each index with one kind of collider; and a plain grid, if that kind needs no library either.
fn entries<C: Collider>(scene: &Dogfight) -> Vec<Entry<Dogfight>> {
    let kinds: Vec<Rc<C>> = scene.kinds.0.iter().map(|ship| Rc::new(C::new(ship))).collect();
    let ships = 0..scene.movers.count();
    let ships: Rc<[_]> = ships.map(|ship| kinds[scene.kinds.of(ship)].clone()).collect();
    let reach = scene.kinds.0.iter().map(|ship| ship.reach).fold(0.0, f32::max);
    let test = move |Dogfight { movers, .. }: &Dogfight, a: usize, b: usize, hits: &mut Vec<_>| {
        let pose = |ship| Pose::new(movers.position(ship), movers.angle[ship]);
        if movers.position(a).distance_squared(movers.position(b)) <= 4.0 * reach * reach
            && ships[a].touches(&ships[b], &pose(a).inv_mul(&pose(b)))
        {
            hits.push(Pair(a as u32, b as u32));
        }
    };

    let indexed = METHODS.map(|method| {
        let bounds = move |scene: &Dogfight, ship| around(scene.movers.position(ship), reach);
        let mut index = Index::new(method, scene.movers.count(), |ship| bounds(scene, ship));
        let library = match method {
            // Named apart, so that the results also show parry2d with its own shapes.
            Method::Parry { .. } if !C::IS_PARRYS => "parry2d's Bvh",
            _ => method.library_with(C::IS_PARRYS),
        };
        let test = test.clone();
        Entry::collecting(library, format!("{method}, {}", C::USAGE), move |scene, hits| {
            index.update(|ship| bounds(scene, ship));
            index.pairs(|a, b| test(scene, a, b, hits));
        })
    });
    let mut grid = PointGrid::new(&scene.movers, 2.0 * reach, 2.0 * reach);
    let plain = Entry::collecting(PLAIN_GRID, C::USAGE, move |scene: &Dogfight, hits| {
        grid.pairs(&scene.movers, |a, b| test(scene, a, b, hits));
    });
    indexed.into_iter().chain((!C::IS_PARRYS).then_some(plain)).collect()
}

impl Collider for Compound {
    const USAGE: &str = "Compound";
    const IS_PARRYS: bool = true;

    fn new(ship: &Ship) -> Self {
        let ball = |&(at, radius)| (Pose::from_translation(at), SharedShape::ball(radius));
        Self::new(ship.circles.iter().map(ball).collect())
    }

    #[inline]
    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        intersection_test_composite_shape_shape(&DefaultQueryDispatcher, relative, self, other)
            .intersecting
    }
}

/// Circle tests with no library.
struct Circles(Ship);

impl Collider for Circles {
    const USAGE: &str = "inlined circles";
    const IS_PARRYS: bool = false;

    fn new(ship: &Ship) -> Self {
        Self(Ship { circles: ship.circles.clone(), reach: ship.reach, ..Ship::default() })
    }

    #[inline]
    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        other.0.circles.iter().any(|&(center, radius)| {
            let center = relative * center;
            let meets =
                |&(at, reach): &(_, f32)| center.distance_squared(at) <= (reach + radius).powi(2);
            meets(&(Default::default(), self.0.reach)) && self.0.circles.iter().any(meets)
        })
    }
}

impl Collider for Pieces {
    const USAGE: &str = "convex pieces";
    const IS_PARRYS: bool = true;

    fn new(ship: &Ship) -> Self {
        Self::new(ship)
    }

    #[inline]
    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        self.touches(other, relative)
    }
}

impl Collider for Rimmed {
    const USAGE: &str = "rim pixels against a mask";
    const IS_PARRYS: bool = false;

    fn new(ship: &Ship) -> Self {
        Self::new(ship, ship.pixels.as_ref().expect("the outline is exact"))
    }

    #[inline]
    fn touches(&self, other: &Self, relative: &Pose) -> bool {
        self.touches(other, relative)
    }
}
