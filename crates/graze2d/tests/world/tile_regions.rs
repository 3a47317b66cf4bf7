//! Large shapes on tile maps, which are searched region by region, against the same tiles as
//! bodies of their own.

use crate::common::{ball, seeds, shape};
use fastrand::Rng;
use graze2d::{
    Body, BodyId, BodyOverlap, BulletHits, Bullets, Events, Filter, Motion, Part, Shape, Tile,
    TileMap, Vec2, World,
};

const SIDE: u32 = 48;
const CELL: f32 = 4.0;

/// A map, and a world with a body for each of its tiles. Their slots are in the order of the cells.
struct Twins {
    map: World<[u32; 2]>,
    bodies: World<[u32; 2]>,
}

impl Twins {
    fn new(rng: &mut Rng) -> Self {
        let block = || Part::rect([0.0; 2], [CELL; 2]);
        let slope = Part::polygon([[0.0, CELL], [CELL, 0.0], [CELL; 2]]);
        let tall = Part::rect([1.0, -30.0], [3.0, CELL]);
        let shapes =
            [block(), block().with_layers(2), block().sensor(true), slope, tall].map(shape);
        let mut map = TileMap::new([SIDE; 2], [CELL; 2], shapes.clone()).unwrap();
        for round in 0..12 {
            let ([left, top], [across, down]) =
                ([(); 2].map(|_| rng.u32(..SIDE)), [(); 2].map(|_| rng.u32(1..30 - 2 * round)));
            let tile = [Some(0), Some(0), Some(1), Some(2), None][rng.usize(..5)].map(Tile::new);
            (0..across * down)
                .for_each(|at| _ = map.set([left + at % across, top + at / across], tile));
            map.set([rng.u32(..SIDE), rng.u32(..SIDE)], Some(Tile::new(rng.usize(3..5)))).unwrap();
        }
        let mut twins = Self { map: World::new(), bodies: World::new() };
        let origin = [-70.0, 10.0][rng.usize(..2)];
        for cell in (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE]) {
            let Some(tile) = map.get(cell) else { continue };
            let body = Body::new(&shapes[tile.index()], cell);
            twins.bodies.insert(body.at(cell.map(|at| origin + at as f32 * CELL))).unwrap();
        }
        twins.map.insert(Body::tiles(map, [0; 2]).at([origin; 2])).unwrap();
        twins
    }

    /// Asks both worlds. `ask` gets a world and a function that gives the cell of a result.
    fn both<R>(
        &mut self,
        ask: impl Fn(&mut World<[u32; 2]>, &dyn Fn(BodyOverlap) -> [u32; 2]) -> R,
    ) -> [R; 2] {
        [&mut self.map, &mut self.bodies].map(|world| {
            let cells = world.clone();
            ask(world, &|touch| touch.cell.unwrap_or_else(|| *cells.data(touch.body).unwrap()))
        })
    }
}

fn mover(rng: &mut Rng) -> Shape {
    let size = 5.0 + 40.0 * rng.f32();
    shape(match rng.u8(..5) {
        0 => return ball(size),
        1 => Part::rect([-size, -0.7 * size], [size, size]),
        2 => Part::capsule([-size, -size], [size, size], 1.0),
        3 => Part::polygon([[-size, -size], [size, 0.0], [-size, size], [0.0, 0.0]]),
        _ => Part::circle([3.0, 0.0], size).with_mask(1),
    })
}

fn point(rng: &mut Rng, spread: f32) -> [f32; 2] {
    [(); 2].map(|_| (rng.f32() - 0.4) * spread)
}

fn each_case(mut check: impl FnMut(&mut Twins, &mut Rng)) {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let twins = &mut Twins::new(rng);
        (0..12).for_each(|_| check(twins, rng));
    }
}

#[test]
fn overlaps_sweeps_and_nearest_tiles_are_those_of_separate_bodies() {
    each_case(|twins, rng| {
        let (mover, at, by) = (mover(rng), point(rng, 400.0), point(rng, 300.0));
        let (posed, turn) = (mover.at(at).unwrap(), [0.0, 0.0, 1.0][rng.usize(..3)]);
        let filter = Filter::ALL.with_part_mask([u32::MAX, 1, 2][rng.usize(..3)]);
        let [ours, theirs] = twins.both(|world, cell| {
            let (view, mut touches, mut hits) = (world.view(), Vec::new(), Vec::new());
            view.in_shape(posed, filter, &mut touches).unwrap();
            view.sweep_all(posed, by, filter, &mut hits).unwrap();
            let first = view.sweep(posed, Motion::new(by).turning(turn), filter).unwrap();
            let nearest = [view.nearest_to(posed, filter), view.nearest(at, filter)];
            (
                Vec::from_iter(touches.into_iter().map(cell)),
                Vec::from_iter(hits.into_iter().map(|hit| (hit.t, cell(hit.into())))),
                first.map(|hit| (hit.t, cell(hit.into()))),
                nearest.map(|near| near.unwrap().map(|near| (near.distance, cell(near.into())))),
                view.fits(posed, filter),
            )
        });
        assert_eq!(ours, theirs, "{mover:?} at {at:?} by {by:?}");
    });
}

#[test]
fn a_large_bullet_stops_at_the_same_cell() {
    each_case(|twins, rng| {
        let (at, by, radius) = ([point(rng, 400.0)], [point(rng, 300.0)], 60.0 * rng.f32());
        let [ours, theirs] = twins.both(|world, cell| {
            let mut hits = BulletHits::new();
            world.view().cast_bullets(Bullets::new(&at, &by, radius), &mut hits).unwrap();
            Vec::from_iter(hits.hits().iter().map(|found| (found.hit.t, cell(found.hit.into()))))
        });
        assert_eq!(ours, theirs, "radius {radius} at {at:?} by {by:?}");
    });
}

#[test]
fn a_large_body_begins_at_the_first_tile() {
    each_case(|twins, rng| {
        let (mover, at, by) = (mover(rng), point(rng, 400.0), point(rng, 100.0));
        let [ours, theirs] = twins.both(|world, cell| {
            let (mut events, mut touches) = (Events::new(), Vec::new());
            world.step(&mut events);
            let id: BodyId = world.insert(Body::new(&mover, [0; 2]).at(at)).unwrap();
            world.move_by(id, by).unwrap();
            world.step(&mut events);
            let bits = |point: Vec2| [point.x, point.y].map(f32::to_bits);
            let begins = events
                .bodies()
                .iter()
                .filter_map(|event| Some((event.t, event.normal, event.point?)));
            let first = begins
                .map(|(t, normal, point)| (t.to_bits(), normal.is_none().then(|| bits(point))))
                .min();
            world.view().overlaps_of(id, &mut touches).unwrap();
            world.remove(id).unwrap();
            (first, touches.first().copied().map(cell))
        });
        assert_eq!(ours, theirs, "{mover:?} at {at:?} by {by:?}");
    });
}

#[test]
fn a_buried_shape_is_pushed_as_far_as_out_of_separate_bodies() {
    each_case(|twins, rng| {
        let (mover, at) = (mover(rng), point(rng, 200.0));
        let pose = graze2d::Pose::from(at)
            .with_scale(0.15)
            .with_angle(rng.choice([0.0, 0.4, 2.0]).unwrap());
        let filter = Filter::ALL.with_part_mask([u32::MAX, 1][rng.usize(..2)]);
        let pushes = twins.both(|world, _| world.view().push_out(mover.at(pose).unwrap(), filter));
        let [ours, theirs] = pushes.map(|push| push.unwrap().unwrap());
        // The search among bodies may run out of budget, and then settles for a longer push.
        assert!(
            ours.length() <= theirs.length() + 1e-3,
            "{ours:?} {theirs:?}: {mover:?} at {at:?}"
        );
        // Rounding may leave it a hair inside, and going a hair on may meet another tile.
        let view = twins.bodies.view();
        let fits = [1.0, 1.0001].map(|share| {
            let freed = pose.with_position(Vec2::from(at) + ours * share).with_scale(0.1499);
            view.fits(mover.at(freed).unwrap(), filter).unwrap()
        });
        assert_ne!(fits, [false; 2], "{ours:?}: {mover:?} at {pose:?}");
    });
}

#[test]
fn the_way_out_of_a_huge_solid_is_straight_up() {
    let mut map =
        TileMap::new([1024; 2], [1.0; 2], [shape(Part::rect([0.0; 2], [1.0; 2]))]).unwrap();
    (0..1 << 20).for_each(|at| map.set([at % 1024, at / 1024], Some(Tile::new(0))).unwrap());
    let mut world = World::new();
    world.insert(Body::tiles(map, ())).unwrap();
    for mover in [ball(40.0), shape(Part::rect([-6.0, -40.0], [6.0, 40.0]))] {
        let push = world.view().push_out(mover.at([500.25, 300.0]).unwrap(), Filter::ALL);
        assert_eq!(push, Ok(Some(Vec2::new(0.0, -340.0))));
    }
}
