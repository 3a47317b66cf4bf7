//! A tile map and large sensors among many bodies, where the index has them as pieces, held to a
//! world that has them alone.

use crate::common::{ball, seeds, shape, vector};
use fastrand::Rng;
use graze2d::{
    Body, BodyId, BulletHits, Bullets, Events, Filter, Part, Phase, Slid, Slide, Tile, TileMap,
    Vec2, World,
};
use std::collections::BTreeSet;

const CELLS: u32 = 150;
const LEVEL: Filter<'_> = Filter::ALL.with_mask(1);
const RADIUS: f32 = 5.0;

fn anywhere(rng: &mut Rng) -> Vec2 {
    Vec2::new(600.0, 600.0) + vector(rng, 650.0)
}

/// A world with a map, and then two zones.
fn level(rng: &mut Rng) -> (World, [BodyId; 3]) {
    let tiles = [Part::rect([0.0; 2], [8.0; 2]), Part::capsule([4.0, 4.0], [60.0, -90.0], 2.0)];
    let mut map = TileMap::new([CELLS; 2], [8.0; 2], tiles.map(shape)).unwrap();
    for wall in 0..rng.choice([0, 1, 12, 12, 60]).unwrap() {
        let ([left, top], across) = ([(); 2].map(|()| rng.u32(..CELLS - 20)), rng.u32(1..20));
        let tile = Some(Tile::new(usize::from(wall % 8 == 7)));
        (0..20).for_each(|at| map.set([left + at % across, top + at / across], tile).unwrap());
    }
    let zones = [ball(250.0), shape(Part::rect([-300.0, -90.0], [300.0, 90.0]))];
    let [disc, strip] = zones.map(|zone| Body::new(&zone, ()).at(anywhere(rng)).sensor(true));
    let mut world = World::new();
    let ids =
        [Body::tiles(map, ()), disc, strip].map(|it| world.insert(it.with_layers(1)).unwrap());
    (world, ids)
}

/// Moves the level, sets a tile and switches a zone, each only in some frames.
fn play(world: &mut World, [map, disc, strip]: [BodyId; 3], rng: &mut Rng) {
    for id in [map, disc] {
        let speed = rng.choice([0.0, 0.0, 1.0, 40.0]).unwrap();
        if speed > 0.0 {
            world.move_by(id, vector(rng, speed)).unwrap();
        }
    }
    if rng.bool() {
        world.set_tile(map, [(); 2].map(|()| rng.u32(..CELLS)), Some(Tile::new(0))).unwrap();
    }
    if rng.u8(..3) == 0 {
        world.set_sensor(strip, rng.bool()).unwrap();
    }
}

fn answers(world: &mut World, rng: &mut Rng) -> impl PartialEq + std::fmt::Debug + use<> {
    let filter = if rng.bool() { LEVEL } else { LEVEL.solid_only() };
    let path = |_| (anywhere(rng).to_array(), vector(rng, 12.0).to_array());
    let (at, by): (Vec<_>, Vec<_>) = (0..4000).map(path).unzip();
    let rays = Vec::from_iter(at[..300].iter().map(|&from| [from, anywhere(rng).into()]));
    let (view, mut bullets, mut firsts) = (world.view(), BulletHits::new(), Vec::new());
    view.cast_bullets(Bullets::new(&at, &by, 2.0).with_filter(filter), &mut bullets).unwrap();
    view.rays(&rays, filter, &mut firsts).unwrap();
    let (walker, mut slid) = (ball(RADIUS), Slid::new());
    let walks = at.iter().zip(&by).take(200).map(|(&at, &by)| {
        let slide = Slide::new(by).with_filter(filter);
        view.slide_shape(walker.at(at).unwrap(), slide, &mut slid).unwrap();
        (slid.position(), view.nearest(at, filter).unwrap())
    });
    (Vec::from_iter(walks), bullets.hits().to_vec(), firsts)
}

#[test]
fn a_level_among_many_bodies_is_met_as_it_is_alone() {
    let mut begins_on_maps = 0;
    for seed in seeds(10) {
        let rng = &mut Rng::with_seed(seed);
        let (mut alone, ids) = level(rng);
        let (mut world, hull) = (alone.clone(), ball(RADIUS));
        let mut ship = |_| {
            let body = Body::new(&hull, ()).at(anywhere(rng)).with_layers(2).with_mask(1);
            (world.insert(body).unwrap(), vector(rng, 0.8).to_array())
        };
        let (ships, moves): (Vec<_>, Vec<_>) = (0..600).map(&mut ship).unzip();
        let (mut touching, mut events, mut hits) =
            (BTreeSet::new(), Events::new(), BulletHits::new());
        for frame in 0..8 {
            let starts =
                Vec::from_iter(ships.iter().map(|&id| world.pose(id).unwrap().position().into()));
            ships.iter().zip(&moves).for_each(|(&id, &by)| world.move_by(id, by).unwrap());
            let dice = rng.fork();
            let [ours, theirs] = [&mut world, &mut alone].map(|world| {
                let dice = &mut dice.clone();
                play(world, ids, dice);
                answers(world, dice)
            });
            assert!(ours == theirs, "seed {seed}, frame {frame}");

            // A ship meets what a bullet of its size and move would pierce.
            let bullets = Bullets::new(&starts, &moves, RADIUS).piercing(true);
            alone.view().cast_bullets(bullets, &mut hits).unwrap();
            let met = hits.hits().iter().map(|found| [found.hit.body, ships[found.bullet]]);
            let new = BTreeSet::from_iter(met.filter(|pair| !touching.contains(pair)));
            world.step(&mut events);
            world.validate();
            alone.clear_motions();
            let begins = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
            let begins =
                begins.map(|event| [event.a, event.b]).filter(|pair| !ids.contains(&pair[1]));
            assert_eq!(BTreeSet::from_iter(begins), new, "seed {seed}, frame {frame}");
            begins_on_maps += new.iter().filter(|pair| pair[0] == ids[0]).count();
            touching = world.iter_pairs().map(|pair| [pair.a, pair.b]).collect();
        }
    }
    assert!(begins_on_maps > 200, "{begins_on_maps} begins test too little");
}
