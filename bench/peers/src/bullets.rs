//! Bullets against ships: index either, and query with the other.

use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::math::Pose;
use parry2d::shape::SharedShape;
use scenes::bullets::{BULLET_RADIUS, SHIP, Storm};
use scenes::{Entry, Pair, Strike, Vec2};

use crate::index::{Index, Layout, Method, around};
use crate::rapier::Sensors;
use crate::{Peers, RAPIER};

impl Peers for Storm {
    fn peers(&self) -> Vec<Entry<Self>> {
        if self.swept { entries::<true>(self) } else { entries::<false>(self) }
    }

    fn popular_peer(&self) -> Option<Entry<Self>> {
        // The pipeline sweeps nothing.
        if self.swept {
            return None;
        }
        let circles =
            SHIP.map(|(at, radius)| (Pose::from_translation(at), SharedShape::ball(radius)));
        let sides = [
            (&self.bullets, SharedShape::ball(BULLET_RADIUS), true),
            (&self.ships, SharedShape::compound(circles.into()), false),
        ];
        let mut sensors = Sensors::default();
        for (movers, shape, side) in sides {
            movers.at.iter().for_each(|&at| sensors.add(shape.clone(), at.into(), Some(side)));
        }
        let bullets = self.bullets.count();
        let mut earliest = Earliest::new(bullets);
        Some(Entry::collecting(RAPIER, Sensors::USAGE, move |storm: &Storm, hits| {
            sensors.place(0, &storm.bullets);
            sensors.place(bullets, &storm.ships);
            for Pair(mover, ship) in sensors.step() {
                earliest.offer(hits, Strike { mover, target: ship - bullets as u32, t: 0.0 });
            }
        }))
    }
}

fn entries<const SWEPT: bool>(storm: &Storm) -> Vec<Entry<Storm>> {
    let of_bullets = [Layout::Scalar, Layout::SimdF32]
        .map(|layout| index_bullets::<SWEPT>(storm, Method::Packed { layout, node_size: 64 }));
    let of_ships =
        [Method::packed(Layout::SimdF32), Method::parry(0.0), Method::Box2d { margin: 2.0 }]
            .map(|method| index_ships::<SWEPT>(storm, method));
    of_bullets.into_iter().chain(of_ships).collect()
}

fn index_bullets<const SWEPT: bool>(storm: &Storm, method: Method) -> Entry<Storm> {
    let count = storm.bullets.count();
    let mut index = Index::new(method, count, |bullet| bullet_bounds::<SWEPT>(storm, bullet));
    let mut earliest = Earliest::new(count);
    Entry::collecting(
        method.library(),
        format!("{method}, of bullets"),
        move |storm: &Storm, hits| {
            index.update(|bullet| bullet_bounds::<SWEPT>(storm, bullet));
            for ship in Ship::<SWEPT>::all(storm) {
                index.query(ship.bounds(), |bullet| {
                    if let Some(strike) = ship.struck_by(storm, bullet) {
                        earliest.offer(hits, strike);
                    }
                });
            }
        },
    )
}

fn index_ships<const SWEPT: bool>(storm: &Storm, method: Method) -> Entry<Storm> {
    let mut ships: Vec<_> = Ship::<SWEPT>::all(storm).collect();
    let mut index = Index::new(method, ships.len(), |ship| ships[ship].bounds());
    let mut earliest = Earliest::new(storm.bullets.count());
    Entry::collecting(
        method.library(),
        format!("{method}, of ships"),
        move |storm: &Storm, hits| {
            ships.clear();
            ships.extend(Ship::all(storm));
            index.update(|ship| ships[ship].bounds());
            for bullet in 0..storm.bullets.count() {
                index.query(bullet_bounds::<SWEPT>(storm, bullet), |ship| {
                    if let Some(strike) = ships[ship].struck_by(storm, bullet) {
                        earliest.offer(hits, strike);
                    }
                });
            }
        },
    )
}

#[inline]
fn along<const SWEPT: bool>(start: Aabb, step: Vec2) -> Aabb {
    if SWEPT { start.merged(&start.translated(step)) } else { start }
}

#[inline]
fn bullet_bounds<const SWEPT: bool>(storm: &Storm, bullet: usize) -> Aabb {
    let start = around(storm.bullets.position(bullet), BULLET_RADIUS);
    along::<SWEPT>(start, storm.bullets.velocity(bullet))
}

/// A ship's circles in world space, worked out once a frame.
struct Ship<const SWEPT: bool> {
    number: u32,
    circles: [(Vec2, f32); 3],
    step: Vec2,
}

impl<const SWEPT: bool> Ship<SWEPT> {
    #[inline]
    fn all(Storm { ships, .. }: &Storm) -> impl Iterator<Item = Self> {
        (0..ships.count()).map(|ship| {
            let pose = Pose::new(ships.position(ship), ships.angle[ship]);
            let circles = SHIP.map(|(center, radius)| (pose * center, radius));
            Self { number: ship as u32, circles, step: ships.velocity(ship) }
        })
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.circles.map(|(center, radius)| around(center, radius));
        along::<SWEPT>(a.merged(&b).merged(&c), self.step)
    }

    #[inline]
    fn struck_by(&self, Storm { bullets, .. }: &Storm, bullet: usize) -> Option<Strike> {
        let mut t = f32::INFINITY;
        for (center, radius) in self.circles {
            let offset = bullets.position(bullet) - center;
            let excess = offset.length_squared() - (radius + BULLET_RADIUS).powi(2);
            if excess <= 0.0 {
                t = 0.0;
            } else if SWEPT {
                let step = bullets.velocity(bullet) - self.step;
                let closing = -offset.dot(step);
                let discriminant = closing * closing - step.length_squared() * excess;
                if closing > 0.0 && discriminant >= 0.0 {
                    t = t.min(excess / (closing + discriminant.sqrt()));
                }
            }
        }
        (t <= 1.0).then_some(Strike { mover: bullet as u32, target: self.number, t })
    }
}

/// Keeps one hit a bullet. A bullet's place in the hits is checked before use, so never cleared.
struct Earliest {
    place: Vec<u32>,
}

impl Earliest {
    fn new(bullets: usize) -> Self {
        Self { place: vec![0; bullets] }
    }

    #[inline]
    fn offer(&mut self, hits: &mut Vec<Strike>, strike: Strike) {
        let place = &mut self.place[strike.mover as usize];
        match hits.get_mut(*place as usize).filter(|known| known.mover == strike.mover) {
            Some(known) if strike.t < known.t => *known = strike,
            Some(_) => {}
            None => {
                *place = hits.len() as u32;
                hits.push(strike);
            }
        }
    }
}
