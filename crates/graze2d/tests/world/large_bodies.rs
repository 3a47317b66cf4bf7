//! Worlds of many small bodies and a few large, hollow, long or fast ones, which the indexes cut into
//! pieces. Every answer is held to the pair functions, tried on every body and image.

use crate::common::{ball, seeds, shape};
use fastrand::Rng;
use graze2d::{
    Body, BodyId, Bullet, BulletHits, Bullets, Events, Filter, Motion, Part, Phase, Pose, Shape,
    Vec2, World,
};
use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;

const SIDE: f32 = 1024.0;
const SMALL_BODIES: usize = 300;

struct Thing {
    id: BodyId,
    shape: Shape,
    /// Where its motion starts.
    start: Pose,
    motion: Motion,
    layers: u32,
}

struct Scene {
    rng: Rng,
    world: World,
    things: Vec<Thing>,
    wraps: bool,
    /// The corners of the rooms.
    rooms: Vec<Vec2>,
}

/// A multiple of 1/8, so that sums of places, moves and periods are exact.
fn length(rng: &mut Rng, most: f32) -> f32 {
    ((2.0 * rng.f32() - 1.0) * most * 8.0).round() / 8.0
}

fn vector(rng: &mut Rng, most: f32) -> Vec2 {
    Vec2::new(length(rng, most), length(rng, most))
}

fn ring(rng: &mut Rng, count: usize, radius: f32, roughness: f32) -> Vec<Vec2> {
    let point = |index: usize| {
        let (sin, cos) = (TAU * index as f32 / count as f32).sin_cos();
        Vec2::new(cos, sin) * (radius - roughness * rng.f32())
    };
    (0..count).map(point).collect()
}

fn large_shape(rng: &mut Rng) -> Shape {
    let (radius, edges) = (360.0 + 100.0 * rng.f32(), rng.choice([3, 9, 64, 2000]).unwrap());
    let (rim, rounding) = (ring(rng, edges, radius, 20.0), rng.choice([0.0, 5.0, 40.0]).unwrap());
    match rng.u32(..8) {
        0 => shape(Part::polygon(rim).rounded(rounding)),
        1 => shape(Part::polygon(rim).with_hole(ring(rng, edges, 0.4 * radius, 20.0))),
        2 => shape(Part::polyline(rim).rounded(rounding)),
        3 => shape(Part::capsule([-radius, 30.0], [radius, 0.0], 0.25 * rounding)),
        4 => shape(Part::rect([-radius, -60.0], [radius, 0.0])),
        5 => Shape::new(rim.iter().take(12).map(|&at| Part::circle(at, 3.0 + rounding))).unwrap(),
        6 => shape(Part::circle([rounding, 0.0], radius - rounding)),
        _ => Shape::new(rim.iter().take(300).map(|&at| Part::rect(at, at + Vec2::new(9.0, 5.0))))
            .unwrap(),
    }
}

impl Scene {
    fn new(seed: u64) -> Self {
        let (rng, wraps) = (Rng::with_seed(seed), seed % 4 == 1);
        let rooms = match seed % 4 {
            2 => vec![Vec2::ZERO, Vec2::new(65_536.0, -32_768.0), Vec2::new(-8192.0, 131_072.0)],
            3 => vec![Vec2::new(-500_000.0, 700_000.0)],
            _ => vec![Vec2::ZERO],
        };
        let world = World::wrapping(wraps.then_some(SIDE), wraps.then_some(SIDE)).unwrap();
        let mut scene = Self { rng, world, things: Vec::new(), wraps, rooms };
        (0..6 + SMALL_BODIES * scene.rooms.len()).for_each(|index| scene.insert(index < 6));
        scene
    }

    fn point(&mut self) -> Vec2 {
        let room = self.rooms[self.rng.usize(..self.rooms.len())];
        room + Vec2::new(SIDE, SIDE) * 0.5 + vector(&mut self.rng, SIDE / 2.0 - 1.0)
    }

    fn insert(&mut self, is_large: bool) {
        let (at, rng) = (self.point(), &mut self.rng);
        let shape = if is_large { large_shape(rng) } else { ball(1.0 + 4.0 * rng.f32()) };
        let start = Pose::new(at).with_angle(rng.f32() * TAU).with_flip(rng.bool());
        let layers = rng.choice([1, 1, 2, 4]).unwrap();
        let id = self.world.insert(Body::new(&shape, ()).at(start).with_layers(layers)).unwrap();
        self.things.push(Thing { id, shape, start, motion: Motion::NONE, layers });
    }

    /// Replaces a body, and moves a share of the rest. The others keep their pieces.
    fn play(&mut self) {
        let index = self.rng.usize(..12);
        let gone = self.things.remove(index);
        self.world.remove(gone.id).unwrap();
        self.insert(gone.shape.reach() > 100.0);
        let (share, rng) = (self.rng.choice([0.05, 0.6, 1.0]).unwrap(), &mut self.rng);
        for thing in &mut self.things {
            (thing.start, thing.motion) = (self.world.pose(thing.id).unwrap(), Motion::NONE);
            let is_large = thing.shape.reach() > 100.0;
            if rng.f32() < if is_large { 0.4 } else { share } {
                let is_fast = rng.u32(..if is_large { 6 } else { 40 }) == 0;
                let turn = if is_large { rng.choice([0.0, 0.0, 0.03, -0.3, 7.0]) } else { None };
                let by = vector(rng, if is_fast { 700.0 } else { 3.0 });
                thing.motion = Motion::new(by).turning(turn.unwrap_or(0.0));
                self.world.move_by(thing.id, thing.motion).unwrap();
            }
        }
    }

    /// The start poses of a thing's images that may meet a circle as it moves.
    fn images(&self, thing: &Thing, at: Vec2, by: Vec2, radius: f32) -> Vec<Pose> {
        let periods = if self.wraps { -3..=3 } else { 0..=0 };
        let offsets = periods.clone().flat_map(|y| periods.clone().map(move |x| [x, y]));
        let places =
            offsets.map(|[x, y]| thing.start.position() + Vec2::new(x as f32, y as f32) * SIDE);
        let by = by - thing.motion.displacement();
        let reach = 1.1 * (thing.shape.reach() + radius + 0.5 * by.length()) + 1.0;
        let near = places.filter(|&place| (at + by * 0.5 - place).length() <= reach);
        near.map(|place| thing.start.with_position(place)).collect()
    }

    /// The first time at which a moving shape meets a thing.
    fn time(&self, mover: &Thing, thing: &Thing) -> Option<f32> {
        let (at, by) = (mover.start.position(), mover.motion.displacement());
        let images = self.images(thing, at, by, mover.shape.reach()).into_iter();
        let impacts = images.filter_map(|pose| {
            let [a, b] = [mover.shape.at(mover.start), thing.shape.at(pose)].map(Result::unwrap);
            graze2d::sweep(a, mover.motion, b, thing.motion).unwrap()
        });
        impacts.map(|impact| impact.t).reduce(f32::min)
    }

    /// The same things at rest, where they are now.
    fn at_rest(&self) -> Vec<Thing> {
        let rest = |thing: &Thing| {
            let start = self.world.pose(thing.id).unwrap();
            Thing { shape: thing.shape.clone(), start, motion: Motion::NONE, ..*thing }
        };
        self.things.iter().map(rest).collect()
    }

    fn probe(&self, at: Vec2, by: Vec2, radius: f32) -> Thing {
        let (id, start, motion) = (self.things[0].id, Pose::new(at), Motion::new(by));
        Thing { id, shape: ball(radius), start, motion, layers: 0 }
    }

    /// Returns the number of hits on large bodies.
    fn check_bullets(&mut self) -> usize {
        let speed = self.rng.choice([0.0, 4.0, 12.0]).unwrap();
        let shots = Vec::from_iter((0..3000).map(|index| {
            let by = vector(&mut self.rng, if index % 50 == 7 { 400.0 } else { speed });
            let radius = if index % 100 == 3 { 60.0 } else { self.rng.choice([0.0, 1.5]).unwrap() };
            (self.point(), by, radius, if index % 500 == 0 { 7 } else { self.rng.u32(1..4) })
        }));
        let bullet = |(at, by, radius, mask)| Some(Bullet::new(at, by, radius).with_mask(mask));
        let mut out = BulletHits::new();
        self.world.view().cast_pool(shots.iter().copied().map(bullet), &mut out);
        let found = BTreeMap::from_iter(out.hits().iter().map(|it| (it.bullet, it.hit)));
        for (index, &(at, by, radius, mask)) in shots.iter().enumerate() {
            let (probe, things) = (self.probe(at, by, radius), self.things.iter());
            let times =
                things.filter(|it| it.layers & mask != 0).filter_map(|it| self.time(&probe, it));
            assert_eq!(
                found.get(&index).map(|hit| hit.t),
                times.reduce(f32::min),
                "{:?}",
                shots[index]
            );
        }

        // Slices must give the hits of a pool of the same bullets.
        let (at, by): (Vec<_>, Vec<_>) =
            shots.iter().map(|it| (it.0.to_array(), it.1.to_array())).unzip();
        let (view, mut same) = (self.world.view(), BulletHits::new());
        view.cast_bullets(
            Bullets::new(&at, &by, 1.5).with_filter(Filter::ALL.with_mask(3)),
            &mut out,
        )
        .unwrap();
        view.cast_pool(shots.iter().map(|it| bullet((it.0, it.1, 1.5, 3))), &mut same);
        assert_eq!(out.hits(), same.hits());
        found.values().filter(|hit| view.shape(hit.body).unwrap().reach() > 100.0).count()
    }

    fn check_queries(&mut self) {
        let things = self.at_rest();
        let rays = Vec::from_iter((0..150).map(|_| {
            let from = self.point();
            [from, from + vector(&mut self.rng, 150.0)].map(Vec2::to_array)
        }));
        let (mut hits, mut touches) = (Vec::new(), Vec::new());
        self.world.view().rays(&rays, Filter::ALL, &mut hits).unwrap();
        for (&[from, to], hit) in rays.iter().zip(hits) {
            let [ray, zone] = [(Vec2::from(to) - from.into(), 0.0), (Vec2::ZERO, 20.0)]
                .map(|(by, radius)| self.probe(from.into(), by, radius));
            let first = things.iter().filter_map(|thing| self.time(&ray, thing)).reduce(f32::min);
            assert_eq!(hit.map(|hit| hit.t), first, "{from:?} to {to:?}");
            let near = things.iter().filter(|thing| self.time(&zone, thing).is_some());
            let near = BTreeSet::from_iter(near.map(|thing| thing.id));

            let view = self.world.view();
            assert_eq!(view.ray(from, to, Filter::ALL).unwrap(), hit);
            view.in_shape(zone.shape.at(from).unwrap(), Filter::ALL, &mut touches).unwrap();
            assert_eq!(BTreeSet::from_iter(touches.iter().map(|touch| touch.body)), near);
            let nearest = view.nearest(from, Filter::ALL).unwrap().unwrap();
            assert_eq!(near.contains(&nearest.body), !near.is_empty(), "{from:?}");
        }
    }

    /// The pairs of things that meet, leaving out those of two large ones.
    fn meetings(&self, things: &[Thing]) -> BTreeSet<[BodyId; 2]> {
        let small = things.iter().filter(|thing| thing.shape.reach() < 100.0);
        let pairs = small.flat_map(|a| things.iter().map(move |b| (a, b)));
        let met = pairs.filter(|(a, b)| a.id != b.id && self.time(a, b).is_some());
        met.map(|(a, b)| [a.id.min(b.id), a.id.max(b.id)]).collect()
    }

    /// `touching` is the pairs after the last step.
    fn check_pairs_and_events(&mut self, touching: &mut BTreeSet<[BodyId; 2]>) {
        let (now, on_the_way) = (self.meetings(&self.at_rest()), self.meetings(&self.things));
        let is_small = |world: &World, id| world.shape(id).is_ok_and(|shape| shape.reach() < 100.0);
        let counts = |world: &World, pair: &[BodyId; 2]| pair.iter().any(|&id| is_small(world, id));
        if self.rng.bool() {
            let pairs = Vec::from_iter(self.world.iter_pairs().map(|pair| [pair.a, pair.b]));
            let pairs = pairs.into_iter().filter(|pair| counts(&self.world, pair));
            assert_eq!(BTreeSet::from_iter(pairs), now);
        }
        let mut events = Events::new();
        self.world.step(&mut events);
        let begins = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
        let begins =
            begins.map(|event| [event.a, event.b]).filter(|pair| counts(&self.world, pair));
        assert_eq!(BTreeSet::from_iter(begins), &(&now | &on_the_way) - touching);
        *touching = now;
    }
}

#[test]
fn large_and_fast_bodies_are_met_wherever_the_pair_functions_meet_them() {
    let mut hits_on_large_bodies = 0;
    for seed in seeds(8) {
        println!("seed {seed}");
        let (mut scene, mut touching) = (Scene::new(seed), BTreeSet::new());
        for _ in 0..4 {
            scene.play();
            hits_on_large_bodies += scene.check_bullets();
            scene.check_queries();
            scene.world.validate();
            scene.check_pairs_and_events(&mut touching);
            scene.world.validate();
        }
    }
    assert!(hits_on_large_bodies > 5000, "{hits_on_large_bodies}");
}
