//! Large bodies of which a query meets only some parts, among many small bodies: parts that lie far
//! apart, sense, have layers or are switched off, and tiles likewise. The indexes leave such parts
//! out or keep them apart. Every answer is held to the pair functions, tried on each part alone.

use crate::common::{ball, seeds, shape, vector};
use fastrand::Rng;
use graze2d::{
    Body, BodyId, BulletHits, Bullets, Events, Filter, Motion, Part, Phase, Pose, Shape, Tile,
    TileMap, Vec2, World,
};
use std::collections::BTreeSet;
use std::iter::once;

const RADIUS: f32 = 4.0;
/// More than the gap at which a sweep of these bodies may report a hit.
const UNSURE: f32 = 1.0;
/// The layers of the large bodies and of the small ones.
const LARGE: u32 = 1;
const SMALL: u32 = 2;

/// One part or tile as a shape of its own, and its place in the body.
struct Lone {
    shape: Shape,
    offset: Vec2,
    layers: u32,
    is_sensor: bool,
    is_on: bool,
}

struct Large {
    id: BodyId,
    parts: Vec<Lone>,
    is_map: bool,
    start: Pose,
    motion: Motion,
}

/// Gives a part random layers, and may make it a sensor.
fn dress(part: Part, rng: &mut Rng) -> (Part, Lone) {
    let (layers, is_sensor) = (rng.u32(1..4), rng.u8(..3) == 0);
    let lone =
        Lone { shape: shape(part.clone()), offset: Vec2::ZERO, layers, is_sensor, is_on: true };
    (part.with_layers(layers).sensor(is_sensor), lone)
}

fn insert_large(world: &mut World, rng: &mut Rng) -> Large {
    let start = Pose::new(vector(rng, 400.0));
    let block = |at: Vec2| Part::rect(at, at + Vec2::new(8.0, 8.0));
    let parts = match rng.u8(..8) {
        0 => Vec::from_iter((0..rng.u8(2..200)).map(|_| block(vector(rng, 250.0)))),
        1 => vec![block(Vec2::new(-250.0, 0.0)), Part::circle([250.0, 0.0], 6.0)],
        2 => vec![Part::circle([0.0; 2], 150.0), block(vector(rng, 30.0))],
        3 => vec![Part::capsule([0.0; 2], [280.0, 0.0], 1.0), block(vector(rng, 4.0))],
        4 => vec![Part::polyline((0..9).map(|_| vector(rng, 120.0)))],
        5 => vec![Part::capsule([-280.0, 0.0], [280.0, 0.0], 0.5)],
        6 => vec![Part::circle([0.0; 2], rng.choice([120.0, 400.0]).unwrap())],
        _ => return insert_map(world, start, rng),
    };
    let (parts, lones): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| dress(part, rng)).unzip();
    let start = start.with_angle(7.0 * rng.f32()).with_flip(rng.bool());
    let body = Body::new(&Shape::new(parts).unwrap(), ()).at(start);
    let id = world.insert(body.with_layers(LARGE).with_mask(0)).unwrap();
    Large { id, parts: lones, is_map: false, start, motion: Motion::NONE }
}

/// Each kind of tile lies mostly in a stripe of its own.
fn insert_map(world: &mut World, start: Pose, rng: &mut Rng) -> Large {
    let kinds = [(); 3].map(|()| dress(Part::rect([0.0; 2], [8.0; 2]), rng));
    let side = rng.choice([6, 96]).unwrap();
    let shapes = kinds.iter().map(|kind| shape(kind.0.clone()));
    let mut map = TileMap::new([side; 2], [8.0; 2], shapes).unwrap();
    let cells = BTreeSet::from_iter((0..side).map(|_| [rng.u32(..side), rng.u32(..side)]));
    let mut tile = |cell @ [x, y]: [u32; 2]| {
        let kind = if rng.u8(..20) == 0 { rng.usize(..3) } else { (3 * x / side) as usize };
        map.set(cell, Some(Tile::new(kind))).unwrap();
        let (lone, offset) = (&kinds[kind].1, Vec2::new(x as f32, y as f32) * 8.0);
        Lone { shape: lone.shape.clone(), offset, ..*lone }
    };
    let parts = cells.into_iter().map(&mut tile).collect();
    let id = world.insert(Body::tiles(map, ()).at(start).with_layers(LARGE).with_mask(0)).unwrap();
    Large { id, parts, is_map: true, start, motion: Motion::NONE }
}

impl Large {
    /// Whether a moving ball meets a part that is on, is on a layer of `mask`, and is no sensor
    /// unless `sensors` count.
    fn meets(&self, (at, by, radius): (Vec2, Vec2, f32), (mask, sensors): (u32, bool)) -> bool {
        let mover = ball(radius);
        let counts = |it: &&Lone| it.is_on && it.layers & mask != 0 && (sensors || !it.is_sensor);
        self.parts.iter().filter(counts).any(|part| {
            let pose = self.start.with_position(self.start.position() + part.offset);
            let [a, b] = [mover.at(at), part.shape.at(pose)].map(Result::unwrap);
            graze2d::sweep(a, Motion::new(by), b, self.motion).unwrap().is_some()
        })
    }

    /// Checks an answer, unless the ball only grazes. Returns whether it is a hit.
    fn check(&self, is_hit: bool, [at, by]: [Vec2; 2], filter: (u32, bool)) -> bool {
        let radius = RADIUS + if is_hit { UNSURE } else { -UNSURE };
        assert_eq!(self.meets((at, by, radius), filter), is_hit, "{:?}, {at:?} by {by:?}", self.id);
        is_hit
    }

    /// A point of some part's outline, where the motion starts.
    fn vertex(&self, rng: &mut Rng) -> Vec2 {
        let (part, mut points) = (&self.parts[rng.usize(..self.parts.len())], Vec::new());
        part.shape.at(self.start).unwrap().outline(1.0, |_, point, _| points.push(point));
        rng.choice(points).unwrap() + part.offset
    }

    fn play(&mut self, world: &mut World, rng: &mut Rng) {
        let turn = if self.is_map { 0.0 } else { rng.choice([0.0, 0.04, -0.3]).unwrap() };
        if rng.bool() {
            self.motion = Motion::new(vector(rng, 15.0)).turning(turn);
            world.move_by(self.id, self.motion).unwrap();
        }
    }

    /// Comes to rest after a step, and may switch its first part.
    fn settle(&mut self, world: &mut World, rng: &mut Rng) {
        (self.start, self.motion) = (world.pose(self.id).unwrap(), Motion::NONE);
        if !self.is_map && rng.u8(..3) == 0 {
            let (part, bounds) = (&mut self.parts[0], world.bounds(self.id).unwrap());
            part.is_on = !part.is_on;
            world.preset_part_enabled(self.id, 0, part.is_on).unwrap();
            assert_eq!(world.bounds(self.id).unwrap(), bounds);
        }
    }
}

/// Casts bullets at the bodies as they move. Returns the hits.
fn check_bullets(world: &mut World, all: &[Large], rng: &mut Rng) -> usize {
    let choice @ (mask, sensors) = (rng.u32(1..4), rng.bool());
    let filter = Filter::ALL.with_mask(LARGE).with_part_mask(mask);
    let filter = if sensors { filter } else { filter.solid_only() };
    let mut path = |index: usize| match all.get(index % (2 * all.len())) {
        Some(large) => [large.vertex(rng) + vector(rng, 8.0), vector(rng, 2.0)],
        None => [vector(rng, 500.0), vector(rng, 10.0)],
    };
    let paths = Vec::from_iter((0..1500).map(&mut path));
    let [at, by] = [0, 1].map(|end| Vec::from_iter(paths.iter().map(|it| it[end].to_array())));
    let (mut out, mut hits) = (BulletHits::new(), 0);
    // A hundred at a time are cast without the spatial hash.
    for range in (0..15).map(|run| 100 * run..100 * (run + 1)).chain(once(0..paths.len())) {
        let bullets =
            Bullets::new(&at[range.clone()], &by[range.clone()], RADIUS).with_filter(filter);
        world.view().cast_bullets(bullets.piercing(true), &mut out).unwrap();
        let found = BTreeSet::from_iter(out.hits().iter().map(|it| (it.bullet, it.hit.body)));
        for (index, &path) in paths[range].iter().enumerate() {
            let is_hit =
                |large: &&Large| large.check(found.contains(&(index, large.id)), path, choice);
            hits += all.iter().filter(is_hit).count();
        }
    }
    hits
}

#[test]
fn a_large_body_is_met_at_each_part_that_counts_and_at_no_other() {
    let (mut bullet_hits, mut begins) = (0, 0);
    for seed in seeds(6) {
        println!("seed {seed}");
        let (rng, mut world, mut events) = (&mut Rng::with_seed(seed), World::new(), Events::new());
        let mut all = Vec::from_iter((0..12).map(|_| insert_large(&mut world, rng)));
        let hulls = [1, 2, 3].map(|mask| shape(Part::circle([0.0; 2], RADIUS).with_mask(mask)));
        let ships = Vec::from_iter((0..600).map(|index| {
            let body = Body::new(&hulls[index % 3], ()).at(vector(rng, 500.0));
            (world.insert(body.with_layers(SMALL).with_mask(LARGE)).unwrap(), index as u32 % 3 + 1)
        }));
        world.step(&mut events);
        // Until now no large body has looked at the small ones.
        all.iter().for_each(|large| world.set_mask(large.id, SMALL).unwrap());
        for _ in 0..4 {
            all.iter_mut().for_each(|large| large.settle(&mut world, rng));
            world.step(&mut events);
            let touching = BTreeSet::from_iter(world.iter_pairs().map(|pair| [pair.a, pair.b]));
            let starts = ships.iter().map(|ship| world.pose(ship.0).unwrap().position());
            let paths = Vec::from_iter(starts.map(|at| [at, vector(rng, 2.0)]));
            for (&(ship, mask), &[at, by]) in ships.iter().zip(&paths) {
                for large in &all {
                    large.check(
                        touching.contains(&[large.id, ship]),
                        [at, Vec2::ZERO],
                        (mask, true),
                    );
                }
                world.move_by(ship, by).unwrap();
            }

            all.iter_mut().for_each(|large| large.play(&mut world, rng));
            bullet_hits += check_bullets(&mut world, &all, rng);
            world.validate();
            world.step(&mut events);
            let begun = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
            let begun = BTreeSet::from_iter(begun.map(|event| [event.a, event.b]));
            for (&(ship, mask), &path) in ships.iter().zip(&paths) {
                for large in all.iter().filter(|large| !touching.contains(&[large.id, ship])) {
                    let is_hit = large.check(begun.contains(&[large.id, ship]), path, (mask, true));
                    begins += usize::from(is_hit);
                }
            }
        }
    }
    assert!(bullet_hits > 2000 && begins > 300, "{bullet_hits} and {begins} test too little");
}
