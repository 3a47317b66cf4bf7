//! Tests that the pair cache gives the same pairs and events as a search from scratch.
//! They are unit tests so that they can also check that the cache was really in use.

use super::World;
use crate::bodies::Body;
use crate::body_id::BodyId;
use crate::collider::{Tile, TileMap};
use crate::events::Events;
use crate::math::{Motion, Pose, Vec2};
use crate::shape::{Part, Shape};
use fastrand::Rng;
use std::{vec, vec::Vec};

const SIDE: f32 = 1500.0;

struct Crowd {
    rng: Rng,
    shapes: Vec<Shape>,
    world: World,
    /// Each mover and its velocity.
    movers: Vec<(BodyId, Vec2)>,
    resting: Vec<BodyId>,
}

impl Crowd {
    fn new(seed: u64) -> Self {
        let hook = [[-14.0, -14.0], [14.0, -14.0], [0.0, 0.0], [14.0, 14.0], [-14.0, 14.0]];
        let parts = [
            vec![Part::circle([0.0, 0.0], 15.0)],
            vec![Part::rect([-12.0, -10.0], [14.0, 16.0])],
            vec![Part::polygon(hook)],
            vec![Part::circle([-8.0, 0.0], 9.0), Part::circle([8.0, 0.0], 9.0)],
            vec![Part::capsule([-90.0, -60.0], [90.0, 60.0], 1.0)],
            vec![],
            vec![Part::circle([0.0, 0.0], 15.0).with_layers(1).with_mask(2)],
        ];
        let shapes = Vec::from_iter(parts.map(|parts| Shape::new(parts).unwrap()));
        let world = World::wrapping((seed % 13 == 12).then_some(SIDE), None).unwrap();
        let (rng, movers, resting) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        let mut crowd = Self { rng, shapes, world, movers, resting };

        // A map that rests keeps all resting bodies out of the cache, so only some seeds have one.
        let mut map = TileMap::new([20; 2], [30.0, 30.0], [crowd.shapes[1].clone()]).unwrap();
        (0..20).for_each(|at| map.set([at, at * 7 % 20], Some(Tile::new(0))).unwrap());
        let has_map = seed % 6 == 1 || seed % 3 == 2;
        let level = if has_map { Body::tiles(map, ()) } else { Body::new(&crowd.shapes[1], ()) };
        crowd.resting.push(crowd.world.insert(level).unwrap());
        for _ in 0..[0, 100, 900][seed as usize % 3] {
            let id = crowd.spawn(1, 3);
            crowd.resting.push(id);
        }
        for _ in 0..400 {
            // For some seeds no mover meets another. Some movers meet nothing until they change.
            let usual = (2, if seed % 4 == 1 { 1 } else { 3 });
            let (layers, mask) = [usual, usual, (4, usual.1), (2, 0)][crowd.rng.usize(..4)];
            let mover = (crowd.spawn(layers, mask), crowd.point(-1.0, 1.0));
            crowd.movers.push(mover);
        }
        crowd
    }

    fn point(&mut self, low: f32, high: f32) -> Vec2 {
        [(); 2].map(|()| low + self.rng.f32() * (high - low)).into()
    }

    fn shape(&mut self) -> Shape {
        // Two of the last kind pass through each other.
        let kind = match self.rng.u8(..20) {
            0 => self.rng.usize(..6),
            1..6 => 6,
            _ => self.rng.usize(..4),
        };
        self.shapes[kind].clone()
    }

    fn spawn(&mut self, layers: u32, mask: u32) -> BodyId {
        let body = Body::new(&self.shape(), ()).at(self.point(0.0, SIDE));
        self.world.insert(body.with_layers(layers).with_mask(mask)).unwrap()
    }

    fn advance(&mut self, swept: bool) {
        for (index, &(id, by)) in self.movers.iter().enumerate() {
            let (pose, turn) = (self.world.pose(id).unwrap(), [0.0, 0.02][index % 2]);
            let moved = match self.rng.u8(..200) {
                0 => Ok(()),
                _ if swept => self.world.move_by(id, Motion::new(by).turning(turn)),
                _ => {
                    let next = pose.with_position(pose.position() + by);
                    self.world.place(id, next.with_angle(pose.angle() + turn))
                }
            };
            moved.unwrap();
        }
    }

    /// Makes one random edit: a teleport, new layers, shape or velocity, a removal or an insertion.
    fn random_edit(&mut self) {
        let (index, anywhere) = (self.rng.usize(..self.movers.len()), self.point(0.0, SIDE));
        let resting = self.resting[self.rng.usize(..self.resting.len())];
        let id = if self.rng.u8(..4) == 0 { resting } else { self.movers[index].0 };
        let (shape, bits) = (self.shape(), self.rng.u32(..4));
        match self.rng.u8(..8) {
            0 => self.world.place_at(id, anywhere).unwrap(),
            1 => self.world.set_layers(id, bits).unwrap(),
            2 => self.world.set_mask(id, bits).unwrap(),
            3 => self.world.set_shape(self.movers[index].0, &shape).unwrap(),
            4 => self.movers[index].1 = self.point(-3.0, 3.0),
            5 => {
                // In the same slot and place, where only its handle and its mask are new.
                let at = self.world.pose(self.movers[index].0).unwrap();
                self.world.remove(self.movers[index].0).unwrap();
                self.movers[index].0 = self.world.insert(Body::new(&shape, ()).at(at)).unwrap();
            }
            6 => self.world.remove(self.movers.swap_remove(index).0).unwrap(),
            _ => {
                let mover = (self.spawn(2, 1), self.point(-1.0, 1.0));
                self.movers.push(mover);
            }
        }
    }
}

/// The number of updates that the cached pairs have served; 0 if nothing is cached.
fn age(world: &World) -> usize {
    world.pair_finder.cache.state.map_or(0, |state| state.age)
}

#[test]
fn cached_pairs_give_the_pairs_and_events_of_a_new_search() {
    let seeds = std::env::var("GRAZE_SEEDS").map_or(15, |text| text.parse().unwrap());
    let (mut served, mut escaped) = ([0; 2], 0);
    for seed in 0..seeds {
        let (mut crowd, mut fresh) = (Crowd::new(seed), World::new());
        let (mut pairs, mut events) = (Vec::new(), [Events::new(), Events::new()]);
        for frame in 0..60 {
            crowd.advance(seed % 2 == 0);
            (0..crowd.rng.u8(..3)).for_each(|_| crowd.random_edit());
            if crowd.rng.u8(..6) == 0 {
                let _ = crowd.world.view();
            }
            // A copy has no cached pairs, and setting each mask marks all its bodies as dirty.
            fresh.clone_from(&crowd.world);
            for id in crowd.world.ids() {
                fresh.set_mask(id, crowd.world.mask(id).unwrap()).unwrap();
            }
            if frame % 3 == 0 {
                crowd.world.pairs(&mut pairs);
                assert!(fresh.iter_pairs().eq(pairs.iter().copied()), "seed {seed}, frame {frame}");
            }
            crowd.world.step(&mut events[0]);
            crowd.world.validate();
            fresh.pair_finder.cache = Default::default();
            fresh.step(&mut events[1]);
            assert_eq!(events[0].bodies(), events[1].bodies(), "seed {seed}, frame {frame}");
            assert!(crowd.world.iter_pairs().eq(fresh.iter_pairs()), "seed {seed}, frame {frame}");
            if let Some(state) = crowd.world.pair_finder.cache.state.filter(|state| state.age > 1) {
                served[usize::from(state.is_complete)] += 1;
                escaped += crowd.world.pair_finder.cache.escaped.ids().len();
            }
        }
    }
    let least = 5 * seeds as usize;
    assert!(served[0].min(served[1]).min(escaped) > least, "{served:?}, {escaped} test too little");
}

#[test]
fn a_map_that_scrolls_keeps_its_cached_pairs_until_a_tile_is_set() {
    let (mut held, mut touches) = (0, 0);
    for seed in 0..8 {
        let (mut crowd, mut fresh) = (Crowd::new(6 * seed), World::new());
        let mut map = TileMap::new([50; 2], [30.0; 2], [crowd.shapes[1].clone()]).unwrap();
        (0..25).for_each(|at| map.set([2 * at, at * 14 % 50], Some(Tile::new(0))).unwrap());
        let (map, by) = (crowd.world.insert(Body::tiles(map, ())).unwrap(), crowd.point(-1.0, 1.0));
        let mut events = [Events::new(), Events::new()];
        for frame in 0..80 {
            crowd.advance(seed % 2 == 0);
            crowd.world.move_by(map, by).unwrap();
            if frame % 10 == 9 {
                let under = crowd.world.pose(crowd.movers[frame].0).unwrap().position();
                let cell = (under - crowd.world.pose(map).unwrap().position()) * (1.0 / 30.0);
                let cell = cell.to_array().map(|at| (at as u32).min(49));
                crowd.world.set_tile(map, cell, Some(Tile::new(0))).unwrap();
            }
            fresh.clone_from(&crowd.world);
            crowd.world.step(&mut events[0]);
            fresh.step(&mut events[1]);
            assert_eq!(events[0].bodies(), events[1].bodies(), "seed {seed}, frame {frame}");
            touches += events[0].bodies().iter().filter(|event| event.b == map).count();
            let has_escaped = crowd.world.pair_finder.cache.escaped.contains(map.slot);
            held += u32::from(age(&crowd.world) > 1 && !has_escaped);
        }
    }
    assert!(held > 200 && touches > 200, "{held} and {touches} test too little");
}

#[test]
fn a_rollback_drops_the_cached_pairs() {
    let (mut crowd, mut pairs) = (Crowd::new(0), Vec::new());
    crowd.world.pairs(&mut pairs);
    let saved = crowd.world.clone();
    for _ in 0..99 {
        crowd.advance(false);
        crowd.world.iter_pairs().count();
    }
    assert!(age(&crowd.world) > 0);
    crowd.world.clone_from(&saved);
    assert_eq!(age(&crowd.world), 0);
    assert!(crowd.world.iter_pairs().eq(pairs));
}

/// Fat AABBs with margins that suit the large bodies would pair every two of the tiny ones.
#[test]
fn pairs_of_crowded_tiny_bodies_among_large_ones_are_not_cached() {
    let circle = |radius: f32| Shape::new([Part::circle([0.0, 0.0], radius)]).unwrap();
    let (large, tiny, mut world) = (circle(20.0), circle(0.01), World::new());
    let place = |index: usize, frame: usize| {
        let pitch = if index < 3000 { 200.0 } else { 0.03 };
        let [x, y] = [index % 60, index / 60].map(|at| at as f32 * pitch);
        Pose::new([x + frame as f32, y - if index < 3000 { 0.0 } else { 500.0 }])
    };
    let body = |index: usize| Body::new(if index < 3000 { &large } else { &tiny }, ());
    let ids = Vec::from_iter((0..5000).map(|index| world.insert(body(index)).unwrap()));
    for frame in 0..20 {
        (0..5000).for_each(|index| world.place(ids[index], place(index, frame)).unwrap());
        assert_eq!(world.iter_pairs().len(), 0);
        let cache = &world.pair_finder.cache;
        assert!(cache.cached.len() + cache.lists().flatten().count() < 4 * ids.len());
    }
}

#[test]
fn threads_give_the_same_pairs_from_the_cache_as_one() {
    let play = |threads: usize| {
        let mut crowd = Crowd::new(0);
        for _ in 0..9000 {
            let body = Body::new(&crowd.shapes[0], ()).at(crowd.point(0.0, 3600.0));
            let mover = (crowd.world.insert(body).unwrap(), crowd.point(-1.0, 1.0));
            crowd.movers.push(mover);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let frames = (0..12).map(|_| {
            crowd.advance(false);
            crowd.random_edit();
            (pool.install(|| Vec::from_iter(crowd.world.iter_pairs())), age(&crowd.world))
        });
        Vec::from_iter(frames)
    };
    let (alone, shared) = (play(1), play(3));
    assert!(
        shared
            .iter()
            .any(|(pairs, age)| pairs.len() > 2 * crate::pairs::MIN_CANDIDATES_PER_THREAD
                && *age > 2)
    );
    assert!(alone.iter().zip(&shared).all(|(alone, shared)| alone.0 == shared.0));
}

#[test]
fn a_shape_whose_parts_meet_other_layers_finds_its_pairs_at_once() {
    let shape = |part: Part| Shape::new([part]).unwrap();
    let [blind, seeing] = [1, 3].map(|mask| shape(Part::circle([0.0; 2], 15.0).with_mask(mask)));
    let mut world = World::new();
    let zone = shape(Part::circle([0.0; 2], 2.0 * SIDE).with_layers(2));
    let zone = world.insert(Body::new(&zone, ())).unwrap();
    let place = |index: u8| [index % 15, index / 15].map(|number| 60.0 * f32::from(number));
    let ship = |index| world.insert(Body::new(&blind, ()).at(place(index))).unwrap();
    let ships = Vec::from_iter((0..225).map(ship));
    let mut served = 0;
    for frame in 0..30 {
        ships.iter().for_each(|&ship| world.move_by(ship, [0.1, 0.0]).unwrap());
        world.set_shape(ships[frame], &seeing).unwrap();
        let pairs = Vec::from_iter(world.iter_pairs().map(|pair| [pair.a, pair.b]));
        assert_eq!(pairs, Vec::from_iter(ships[..=frame].iter().map(|&ship| [zone, ship])));
        served += usize::from(age(&world) > 1);
        world.clear_motions();
    }
    assert!(served > 15, "{served} updates test too little");
}
