//! Bullets against ships: index either, and query with the other.

use std::rc::Rc;

use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::math::{Pose, Rotation};
use parry2d::shape::SharedShape;
use scenes::bullets::{BULLET_RADIUS, SHIP, Storm};
use scenes::ships::SpriteStorm;
use scenes::{Entry, PLAIN_GRID, Pair, Scene, Strike, Vec2};

use crate::casts::circle_time;
use crate::grid::BoxGrid;
use crate::index::{Index, Layout, Method, around};
use crate::masks::{Mask, Reader};
use crate::pieces::Pieces;
use crate::rapier::Sensors;
use crate::{Peers, RAPIER};

impl Peers for Storm {
    fn peers(&self) -> Vec<Entry<Self>> {
        if self.swept {
            entries::<true, _, _>(self, ThreeCircles)
        } else {
            entries::<false, _, _>(self, ThreeCircles)
        }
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

impl Peers for SpriteStorm {
    fn peers(&self) -> Vec<Entry<Self>> {
        let pieces: Rc<[Pieces]> = self.kinds.0.iter().map(Pieces::new).collect();
        if self.storm.swept {
            return entries::<true, _, _>(self, pieces);
        }
        let masks = self.kinds.0.iter().map(|ship| {
            let pixels = ship.pixels.as_ref().expect("the outline is exact");
            (Mask::grown(pixels, BULLET_RADIUS), ship.reach)
        });
        let masks = entries::<false, _, _>(self, masks.collect::<Rc<[_]>>());
        let masks = masks.into_iter().map(Entry::right_to_a_pixel);
        masks.chain(entries::<false, _, _>(self, pieces)).collect()
    }
}

/// The ships' colliders, as a peer keeps them.
trait Fleet: Clone + 'static {
    /// What follows the index in the name of the usage.
    const USAGE: &str;
    /// Whether it needs parry2d, whichever library has the index.
    const IS_PARRYS: bool;

    /// What is worked out once a frame for a ship.
    type Posed;

    /// With a box around the ship.
    fn posed(&self, ship: usize, pose: Pose) -> (Self::Posed, Aabb);

    /// When a bullet first touches the ship; past 1 if it does not within its step.
    fn time(&self, ship: &Self::Posed, from: Vec2, step: Vec2) -> f32;
}

/// Each index, and a plain grid, with one kind of fleet.
fn entries<const SWEPT: bool, S: Scene<Hit = Strike> + AsRef<Storm>, F: Fleet>(
    scene: &S,
    fleet: F,
) -> Vec<Entry<S>> {
    let caster = || Caster::<SWEPT, F>::new(scene.as_ref(), fleet.clone());
    let of_bullets = [Layout::Scalar, Layout::SimdF32]
        .map(|layout| caster().index_bullets(scene, Method::Packed { layout, node_size: 64 }));
    let of_ships =
        [Method::packed(Layout::SimdF32), Method::parry(0.0), Method::Box2d { margin: 2.0 }]
            .map(|method| caster().index_ships(method));
    let sides = [8.0, 16.0, 32.0].into_iter().filter(|_| scene.batch() == 1);
    let grids = sides.map(|side| caster().plain_grid(scene, side));
    of_bullets.into_iter().chain(of_ships).chain(grids).collect()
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

struct Caster<const SWEPT: bool, F: Fleet> {
    fleet: F,
    /// Each ship in this frame, and a box around its move.
    ships: Vec<(F::Posed, Aabb)>,
    earliest: Earliest,
}

impl<const SWEPT: bool, F: Fleet> Caster<SWEPT, F> {
    fn new(storm: &Storm, fleet: F) -> Self {
        let earliest = Earliest::new(storm.bullets.count());
        let mut caster = Self { fleet, ships: Vec::new(), earliest };
        caster.pose_ships(storm);
        caster
    }

    #[inline]
    fn pose_ships(&mut self, Storm { ships, .. }: &Storm) {
        self.ships.clear();
        self.ships.extend((0..ships.count()).map(|ship| {
            let pose = Pose::new(ships.position(ship), ships.angle[ship]);
            let (posed, bounds) = self.fleet.posed(ship, pose);
            (posed, along::<SWEPT>(bounds, ships.velocity(ship)))
        }));
    }

    #[inline(always)]
    fn test(&mut self, storm: &Storm, bullet: usize, ship: usize, hits: &mut Vec<Strike>) {
        let Storm { bullets, ships, .. } = storm;
        let step = if SWEPT { bullets.velocity(bullet) - ships.velocity(ship) } else { Vec2::ZERO };
        let t = self.fleet.time(&self.ships[ship].0, bullets.position(bullet), step);
        if t <= 1.0 {
            self.earliest.offer(hits, Strike { mover: bullet as u32, target: ship as u32, t });
        }
    }

    fn index_bullets<S: Scene<Hit = Strike> + AsRef<Storm>>(
        mut self,
        scene: &S,
        method: Method,
    ) -> Entry<S> {
        let (storm, usage) = (scene.as_ref(), format!("{method}, of bullets{}", F::USAGE));
        let bounds = |bullet| bullet_bounds::<SWEPT>(storm, bullet);
        let mut index = Index::new(method, storm.bullets.count(), bounds);
        Entry::collecting(method.library_with(F::IS_PARRYS), usage, move |scene: &S, hits| {
            let storm = scene.as_ref();
            self.pose_ships(storm);
            index.update(|bullet| bullet_bounds::<SWEPT>(storm, bullet));
            for ship in 0..self.ships.len() {
                index.query(self.ships[ship].1, |bullet| self.test(storm, bullet, ship, hits));
            }
        })
    }

    fn index_ships<S: Scene<Hit = Strike> + AsRef<Storm>>(mut self, method: Method) -> Entry<S> {
        let mut index = Index::new(method, self.ships.len(), |ship| self.ships[ship].1);
        let usage = format!("{method}, of ships{}", F::USAGE);
        Entry::collecting(method.library_with(F::IS_PARRYS), usage, move |scene: &S, hits| {
            let storm = scene.as_ref();
            self.pose_ships(storm);
            index.update(|ship| self.ships[ship].1);
            for bullet in 0..storm.bullets.count() {
                let bounds = bullet_bounds::<SWEPT>(storm, bullet);
                index.query(bounds, |ship| self.test(storm, bullet, ship, hits));
            }
        })
    }

    /// The ships' boxes are grown by a bullet and half its move, so that each bullet reads one cell.
    fn plain_grid<S: Scene<Hit = Strike> + AsRef<Storm>>(
        mut self,
        scene: &S,
        side: f32,
    ) -> Entry<S> {
        let bullets = &scene.as_ref().bullets;
        let share = if SWEPT { 0.5 } else { 0.0 };
        let speeds = (0..bullets.count()).map(|bullet| bullets.velocity(bullet).length());
        let margin = BULLET_RADIUS + share * speeds.fold(0.0, f32::max);
        let (mut grid, usage) =
            (BoxGrid::new(bullets.walls(), side), format!("cells of {side}{}", F::USAGE));
        Entry::collecting(PLAIN_GRID, usage, move |scene: &S, hits| {
            let storm @ Storm { bullets, .. } = scene.as_ref();
            self.pose_ships(storm);
            grid.update(self.ships.len(), |ship| self.ships[ship].1.loosened(margin));
            for bullet in 0..bullets.count() {
                let at = bullets.position(bullet);
                for &ship in grid.at(if SWEPT { at + bullets.velocity(bullet) * 0.5 } else { at }) {
                    self.test(storm, bullet, ship as usize, hits);
                }
            }
        })
    }
}

#[derive(Clone)]
struct ThreeCircles;

impl Fleet for ThreeCircles {
    const USAGE: &str = "";
    const IS_PARRYS: bool = false;

    /// The centres, in world space.
    type Posed = [Vec2; 3];

    #[inline]
    fn posed(&self, _: usize, pose: Pose) -> ([Vec2; 3], Aabb) {
        let centers = SHIP.map(|(center, _)| pose * center);
        let [a, b, c] = [0, 1, 2].map(|circle| around(centers[circle], SHIP[circle].1));
        (centers, a.merged(&b).merged(&c))
    }

    #[inline(always)]
    fn time(&self, centers: &[Vec2; 3], from: Vec2, step: Vec2) -> f32 {
        let mut first = f32::INFINITY;
        for (center, (_, radius)) in centers.iter().zip(SHIP) {
            let t = circle_time(from - center, step, radius + BULLET_RADIUS);
            first = if t < first { t } else { first };
        }
        first
    }
}

impl Fleet for Rc<[Pieces]> {
    const USAGE: &str = ", convex pieces";
    const IS_PARRYS: bool = true;

    /// The kind, the position, and the turn into the ship's frame.
    type Posed = (usize, Vec2, Rotation);

    #[inline]
    fn posed(&self, ship: usize, pose: Pose) -> (Self::Posed, Aabb) {
        let (kind, at) = (ship % self.len(), pose.translation);
        ((kind, at, pose.rotation.inverse()), around(at, self[kind].reach))
    }

    #[inline]
    fn time(&self, &(kind, at, back): &Self::Posed, from: Vec2, step: Vec2) -> f32 {
        self[kind].time(back * (from - at), back * step, BULLET_RADIUS)
    }
}

/// Masks that are grown by the bullets' radius, each with its ship's reach. They sweep nothing.
impl Fleet for Rc<[(Mask, f32)]> {
    const USAGE: &str = ", pixel masks";
    const IS_PARRYS: bool = false;

    type Posed = (usize, Reader);

    #[inline]
    fn posed(&self, ship: usize, pose: Pose) -> (Self::Posed, Aabb) {
        let kind = ship % self.len();
        ((kind, self[kind].0.reader(&pose.inverse())), around(pose.translation, self[kind].1))
    }

    #[inline]
    fn time(&self, (kind, reader): &Self::Posed, from: Vec2, _: Vec2) -> f32 {
        if self[*kind].0.is_solid(reader, from) { 0.0 } else { f32::INFINITY }
    }
}

/// Keeps one hit a bullet. A bullet's place in the hits is checked before use, so never cleared.
pub struct Earliest {
    place: Vec<u32>,
}

impl Earliest {
    pub fn new(bullets: usize) -> Self {
        Self { place: vec![0; bullets] }
    }

    #[inline]
    pub fn offer(&mut self, hits: &mut Vec<Strike>, strike: Strike) {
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
