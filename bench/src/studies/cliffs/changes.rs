//! The changes that a real game might make to the ordinary scene.

use std::f32::consts::TAU;

use graze2d::{Body, BodyId, Filter, Motion, Part, Pose, Shape, Tile, TileMap, World};
use scenes::Vec2;

use super::game::{Actor, Plan, SOLID};
use crate::ours::circle;

/// A layer that no job meets.
const UNSEEN: u32 = 2;

type Change = (&'static str, fn(&mut Plan));

pub const CHANGES: &[Change] = &[
    ("two rooms 1,000,000 apart", |plan| rooms(plan, 2, 1e6)),
    ("sixteen rooms 50,000 apart", |plan| rooms(plan, 16, 5e4)),
    ("a hundred rooms 5,000 apart", |plan| rooms(plan, 100, 5e3)),
    ("the same, each with an outline", |plan| {
        rooms(plan, 100, 5e3);
        let room = plan.side / 10.0;
        let outline = outline(room + 30.0, 32);
        for index in 0..100u8 {
            let corner = Vec2::new((index % 10).into(), (index / 10).into()) * (5e3 + room);
            scenery(plan, &outline).at = corner + room / 2.0;
        }
    }),
    ("a corridor 200 wide", corridor),
    ("all of it 4,000,000 from the origin", |plan| shift(plan, |_| Vec2::splat(4e6))),
    ("one in a hundred strayed far away", strays),
    ("a wrapped world", |plan| plan.wraps = true),
    ("100,000 resting bodies elsewhere", |plan| {
        let (side, rock) = (plan.side, circle(8.0));
        add(plan, 50 * plan.actors.len(), |at| {
            Actor::resting(Body::new(&rock, ()), at * 10.0 + Vec2::new(2.0 * side, 0.0))
        });
    }),
    ("100,000 bodies removed before", |plan| plan.removed = 50 * plan.actors.len()),
    ("20,000 resting bodies on an unseen layer", |plan| {
        let leaf = circle(4.0);
        add(plan, 10 * plan.actors.len(), |at| unseen(Actor::resting(Body::new(&leaf, ()), at)));
    }),
    ("all but two ships on an unseen layer", |plan| {
        plan.actors[2..].iter_mut().for_each(|ship| *ship = unseen(ship.clone()));
    }),
    ("the ships far from all that asks about them", |plan| {
        plan.actors.iter_mut().for_each(|ship| ship.at += Vec2::splat(1e5));
    }),
    ("1,000 bodies at one point, with their parts off", |plan| {
        park(plan, |actor| Actor { is_off: true, ..actor });
    }),
    ("1,000 bodies at one point, which never meet each other", |plan| {
        park(plan, |actor| Actor { body: actor.body.with_layers(4).with_mask(SOLID), ..actor });
    }),
    ("1,000 bodies at one point, all of one group", |plan| {
        park(plan, |actor| Actor { body: actor.body.with_group(1), ..actor });
    }),
    ("100 large zones on an unseen layer", zones),
    ("the same, and one bullet in 1,000 sees them", |plan| {
        zones(plan);
        plan.shots.iter_mut().step_by(1000).for_each(|shot| shot.1 = u32::MAX);
    }),
    ("the same, and queries that see every layer but no sensor", |plan| {
        zones(plan);
        plan.filter = Filter::ALL.solid_only();
    }),
    ("50 large zones on a part layer that nothing meets", |plan| {
        let zone = shape([Part::circle([0.0; 2], 0.2 * plan.side).with_layers(UNSEEN)]);
        let hull = shape([Part::circle([0.0; 2], 8.0).with_mask(SOLID)]);
        let hull = Body::new(&hull, ()).with_layers(SOLID);
        plan.actors.iter_mut().for_each(|ship| ship.body = hull.clone());
        add(plan, 50, |at| Actor::resting(Body::new(&zone, ()).with_group(1), at));
        plan.part_mask = SOLID;
    }),
    ("100 large zones that drift, and look at no ship", |plan| {
        zones(plan);
        for zone in plan.actors.iter_mut().rev().take(100) {
            (zone.body, zone.motion) = (zone.body.clone().with_mask(4), Motion::new([1.0, 0.0]));
        }
    }),
    ("12 long lasers that swing between frames", |plan| {
        let (laser, mut angle) = (line(0.4 * plan.side, 2.0), 0.0);
        add(plan, 12, |at| {
            angle += 1.0;
            let body = Body::new(&laser, ()).at(Pose::IDENTITY.with_angle(angle));
            Actor { edit: Some(swing), ..Actor::resting(body, at) }
        });
    }),
    ("a rope of 200 edges, reshaped in every frame", |plan| {
        let point = |index: u8| Vec2::splat((f32::from(index) / 200.0 - 0.5) * plan.side);
        let rope = shape([Part::polyline((0..=200).map(point))]);
        scenery(plan, &rope).edit = Some(|world, id, frame| {
            let bounds = world.shape(id).unwrap().bounds().unwrap();
            let (start, span) = (bounds.min.x + 1.0, bounds.max.x - bounds.min.x - 2.0);
            let point = |index: u8| {
                let x = start + span * f32::from(index) / 200.0;
                [x, x + 0.1 * span * (0.05 * f32::from(index) + 0.002 * frame as f32).sin()]
            };
            world.reshape_line(id, 0, &Vec::from_iter((0..=200).map(point)), 1.0).unwrap();
        });
    }),
    ("100 long diagonal wires across the arena", |plan| {
        let wire = shape([Part::capsule([0.0; 2], [0.7 * plan.side; 2], 0.5)]);
        wires(plan, &wire, Vec2::new(0.01 * plan.side, 0.0));
    }),
    ("100 long diagonal wires past its corner", |plan| {
        let wire = shape([Part::capsule([-plan.side, plan.side], [plan.side, -plan.side], 0.5)]);
        wires(plan, &wire, Vec2::splat(-2.0));
    }),
    ("a map-long blade that turns within the step", |plan| {
        let blade = rect(Vec2::new(plan.side, 8.0));
        scenery(plan, &blade).motion = Motion::NONE.turning(0.02);
    }),
    ("one body that crosses the map in each step", |plan| {
        (plan.actors[0].at, plan.actors[0].motion) = (Vec2::ZERO, Motion::new([plan.side; 2]));
    }),
    ("a wrapped world, and one body that moves 10 periods", |plan| {
        (plan.wraps, plan.actors[0].motion) = (true, Motion::new([10.0 * plan.side; 2]));
    }),
    ("an outline of 64 edges around the arena", |plan| {
        scenery(plan, &cave(plan.side, 64, 0.0));
    }),
    ("twelve such lines, one within another", |plan| {
        for index in 0..12u8 {
            scenery(plan, &outline(plan.side + 4.0 * f32::from(index), 64));
        }
    }),
    ("a cave of 100,000 edges", |plan| {
        scenery(plan, &cave(plan.side, 50 * plan.actors.len(), 6.0));
    }),
    ("the same, drifting", |plan| {
        let cave = cave(plan.side, 50 * plan.actors.len(), 6.0);
        scenery(plan, &cave).motion = Motion::new([0.2, 0.1]);
    }),
    ("the same, turning within the step", |plan| {
        let cave = cave(plan.side, 50 * plan.actors.len(), 6.0);
        scenery(plan, &cave).motion = Motion::NONE.turning(1e-4);
    }),
    ("a wall of 5,000 parts in one body", |plan| {
        let brick = |at: Vec2| Part::rect(at - 2.0, at + 2.0);
        let bricks = rim(plan.side, 5 * plan.actors.len() / 2, 30.0).into_iter().map(brick);
        scenery(plan, &shape(bricks));
    }),
    ("1,000 rocks across the arena, in one body", |plan| {
        let rock =
            |_| Part::circle((Vec2::new(plan.rng.f32(), plan.rng.f32()) - 0.5) * plan.side, 6.0);
        let rocks = shape((0..plan.actors.len() / 2).map(rock));
        scenery(plan, &rocks);
    }),
    ("100 bodies of two parts far apart, which turn", |plan| {
        let twins = shape([-1.0, 1.0].map(|way| Part::circle([way * plan.side / 6.0, 0.0], 8.0)));
        let (motion, mut angle) = (Motion::new([1.0, 0.0]).turning(0.002), 0.0);
        add(plan, plan.actors.len() / 20, |at| {
            angle += 1.0;
            let body = Body::new(&twins, ()).at(Pose::IDENTITY.with_angle(angle));
            Actor { motion, ..Actor::resting(body, at) }
        });
    }),
    ("a floor 1,000,000 long, on a slope", |plan| {
        let pose = Pose::IDENTITY.with_angle(0.02);
        let floor = Body::new(&rect(Vec2::new(1e6, 1000.0)), ()).at(pose);
        plan.actors.push(Actor::resting(floor, Vec2::new(plan.side, -500.0)));
    }),
    ("a planet of 4,096 edges, 100 times the arena's size", |plan| {
        let (radius, vertex) =
            (50.0 * plan.side, |index| Vec2::from_angle(TAU * index as f32 / 4096.0));
        let planet = shape([Part::polygon((0..4096).map(|index| vertex(index) * radius))]);
        scenery(plan, &planet).at = Vec2::splat(-radius / 2f32.sqrt()) + 100.0;
    }),
    ("a round one", |plan| {
        let radius = 50.0 * plan.side;
        scenery(plan, &circle(radius)).at = Vec2::splat(-radius / 2f32.sqrt()) + 100.0;
    }),
    ("a tile map", |plan| _ = tiles(plan, 16.0, None)),
    ("the same, with one large tile", |plan| _ = tiles(plan, 16.0, Some(200.0))),
    ("the same, with a tile set in every frame", |plan| {
        tiles(plan, 16.0, None).edit = Some(|world, id, frame| {
            world.set_tile(id, [3, 5], frame.is_multiple_of(2).then_some(Tile::new(0))).unwrap();
        });
    }),
    ("the same, scrolling", |plan| tiles(plan, 16.0, None).motion = Motion::new([0.2, 0.0])),
    ("three tile maps, one over another", |plan| (0..3).for_each(|_| _ = tiles(plan, 16.0, None))),
    ("the same, all scrolling", |plan| {
        (0..3).for_each(|_| tiles(plan, 16.0, None).motion = Motion::new([0.2, 0.0]));
    }),
    ("a tile map in 36 bodies", |plan| {
        let (side, block) = (plan.side / 6.0, shape([Part::rect([0.0; 2], [16.0; 2])]));
        let cells = (side / 16.0) as u32;
        for index in 0..36u8 {
            let mut map = TileMap::new([cells; 2], [16.0; 2], [block.clone()]).unwrap();
            let [x, y] = [(); 2].map(|()| plan.rng.u32(..cells - cells / 4));
            let walls = (0..cells / 4).flat_map(|step| [[x + step, y], [y, x + step]]);
            walls.for_each(|cell| map.set(cell, Some(Tile::new(0))).unwrap());
            let corner = Vec2::new((index % 6).into(), (index / 6).into()) * side;
            plan.actors.push(Actor::resting(Body::tiles(map, ()), corner));
        }
    }),
    ("a map full of tiles whose part meets nothing", |plan| {
        let (cells, part) = ((plan.side / 16.0) as u32, Part::rect([0.0; 2], [16.0; 2]));
        let mut map = TileMap::new([cells; 2], [16.0; 2], [shape([part.with_mask(0)])]).unwrap();
        (0..cells * cells)
            .for_each(|at| map.set([at % cells, at / cells], Some(Tile::new(0))).unwrap());
        plan.actors.push(Actor::resting(Body::tiles(map, ()), Vec2::ZERO));
    }),
    ("a tile map of 1-unit cells", |plan| _ = tiles(plan, 1.0, None)),
    ("the same, and 1% of the slides start deep in its floor", |plan| {
        tiles(plan, 1.0, None);
        let bury = |&[at, by]: &[Vec2; 2]| [Vec2::new(at.x, 14.0), by];
        plan.buried_walks = plan.walks.iter().step_by(100).map(bury).collect();
    }),
    ("ships of 16 vertices that turn within the step", |plan| {
        let vertex = |index: u8| {
            Vec2::from_angle(TAU * f32::from(index) / 16.0) * [9.0, 6.0][usize::from(index % 2)]
        };
        let star = Body::new(&shape([Part::polygon((0..16).map(vertex))]), ()).with_layers(SOLID);
        for ship in &mut plan.actors {
            (ship.body, ship.motion) = (star.clone(), ship.motion.turning(0.03));
        }
    }),
    ("ships of 200 edges", |plan| {
        let vertex = |index: u8| {
            Vec2::from_angle(TAU * f32::from(index) / 200.0) * [8.0, 7.5][usize::from(index % 2)]
        };
        let gear = Body::new(&shape([Part::polygon((0..200).map(vertex))]), ()).with_layers(SOLID);
        plan.actors.iter_mut().for_each(|ship| ship.body = gear.clone());
    }),
    ("ships of 8 circles", |plan| {
        let part =
            |index: u8| Part::circle(Vec2::from_angle(TAU * f32::from(index) / 8.0) * 5.0, 3.0);
        let ring = Body::new(&shape((0..8).map(part)), ()).with_layers(SOLID);
        plan.actors.iter_mut().for_each(|ship| ship.body = ring.clone());
    }),
    ("ships that are needles, 30 long", |plan| {
        let needle = Body::new(&line(30.0, 0.5), ()).with_layers(SOLID);
        for ship in &mut plan.actors {
            ship.body = needle.clone().at(Pose::IDENTITY.with_angle(TAU * plan.rng.f32()));
        }
    }),
    ("ships that are characters", |plan| {
        plan.actors.iter_mut().for_each(|ship| ship.body = ship.body.clone().character(true));
    }),
    ("one ship in ten blinks off and on", |plan| {
        for ship in plan.actors.iter_mut().step_by(10) {
            ship.edit =
                Some(|world, id, frame| world.set_part_enabled(id, 0, frame % 16 < 8).unwrap());
        }
    }),
    ("one ship in ten has a blast of radius 200, switched off", |plan| {
        let hull = shape([200.0, 8.0].map(|radius| Part::circle([0.0; 2], radius)));
        for ship in plan.actors.iter_mut().step_by(10) {
            (ship.body, ship.is_off) = (Body::new(&hull, ()).with_layers(SOLID), true);
        }
    }),
    ("one ship in ten 50 times as fast", |plan| {
        let fast = plan.actors.iter_mut().step_by(10);
        fast.for_each(|ship| ship.motion = Motion::new(ship.motion.displacement() * 50.0));
    }),
    ("nine bullets in ten near one point", |plan| {
        let near = plan.bullets.chunks_mut(10).flat_map(|run| &mut run[1..]);
        near.for_each(|it| it[0] *= 0.1);
    }),
    ("15% of the bullets 50 times as fast", |plan| {
        plan.bullets.chunks_mut(20).flat_map(|run| &mut run[..3]).for_each(|it| it[1] *= 50.0);
    }),
    ("half the bullets leave the arena at 10,000 a frame", |plan| {
        for [at, by] in plan.bullets.iter_mut().step_by(2) {
            (at.x, *by) = (plan.side + 50.0, Vec2::new(1e4, 1e3 * by.y));
        }
    }),
    ("1% of the bullets and rays cross the map", |plan| {
        let (bullets, rays) = (plan.bullets.iter_mut(), plan.rays.iter_mut());
        bullets.chain(rays).step_by(100).for_each(|it| it[1] = it[1].normalize() * plan.side);
    }),
    ("1% of the pool's bullets 50 times as wide", |plan| {
        plan.shots.iter_mut().step_by(100).for_each(|shot| shot.0 *= 50.0);
    }),
    ("half the bullets parked at one far point", |plan| {
        plan.bullets.iter_mut().step_by(2).for_each(|it| *it = [Vec2::splat(-1e5), Vec2::ZERO]);
    }),
    ("one bullet in 1,000 is NaN", |plan| {
        plan.bullets.iter_mut().step_by(1000).for_each(|it| it[0] = Vec2::NAN);
    }),
    ("the bullets in ten casts", |plan| plan.casts = 10),
    ("the same, in sixteen rooms", |plan| {
        plan.casts = 10;
        rooms(plan, 16, 5e4);
    }),
    ("the bullets in a hundred casts", |plan| plan.casts = 100),
];

fn shape(parts: impl IntoIterator<Item = Part>) -> Shape {
    Shape::new(parts).unwrap()
}

fn rect(size: Vec2) -> Shape {
    shape([Part::rect(-size / 2.0, size / 2.0)])
}

fn line(length: f32, radius: f32) -> Shape {
    shape([Part::capsule([-length / 2.0, 0.0], [length / 2.0, 0.0], radius)])
}

fn unseen(actor: Actor) -> Actor {
    Actor { body: actor.body.with_layers(UNSEEN).with_mask(0), ..actor }
}

/// Adds actors, each made from a random point of the arena.
fn add(plan: &mut Plan, count: usize, mut actor: impl FnMut(Vec2) -> Actor) {
    for _ in 0..count {
        let at = Vec2::new(plan.rng.f32(), plan.rng.f32()) * plan.side;
        plan.actors.push(actor(at));
    }
}

/// Adds a resting body in the middle of the arena.
fn scenery<'a>(plan: &'a mut Plan, shape: &Shape) -> &'a mut Actor {
    plan.actors.push(Actor::resting(Body::new(shape, ()), Vec2::splat(plan.side / 2.0)));
    plan.actors.last_mut().unwrap()
}

/// Moves each ship, bullet, ray and slide by a function of where it is.
fn shift(plan: &mut Plan, mut by: impl FnMut(Vec2) -> Vec2) {
    let paths = [&mut plan.bullets, &mut plan.rays, &mut plan.walks].into_iter().flatten();
    let ships = plan.actors.iter_mut().map(|actor| &mut actor.at);
    paths.map(|path| &mut path[0]).chain(ships).for_each(|at| *at += by(*at));
}

/// Cuts the arena into rooms, in a square or nearly so, and pulls them apart.
fn rooms(plan: &mut Plan, count: u8, apart: f32) {
    let across = f32::from(count).sqrt().ceil();
    let density = Vec2::new(across, f32::from(count) / across) / plan.side;
    shift(plan, |at| (at * density).floor() * apart);
}

fn corridor(plan: &mut Plan) {
    let side = plan.side;
    shift(plan, |at| Vec2::new(side, -200.0) * (at.y / 200.0).floor());
}

fn strays(plan: &mut Plan) {
    let (mut rng, mut index) = (plan.rng.fork(), 0);
    shift(plan, |_| {
        index += 1;
        Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5) * if index % 100 == 0 { 1e6 } else { 0.0 }
    });
}

/// Adds a pool of spare bodies, which rest at one point just outside the arena.
fn park(plan: &mut Plan, actor: impl Fn(Actor) -> Actor) {
    let spare = actor(Actor::resting(Body::new(&circle(8.0), ()), Vec2::splat(-100.0)));
    add(plan, plan.actors.len() / 2, |_| spare.clone());
}

/// Adds a hundred wires, each this far from the last.
fn wires(plan: &mut Plan, wire: &Shape, apart: Vec2) {
    let wire = |index: u8| Actor::resting(Body::new(wire, ()), apart * f32::from(index));
    plan.actors.extend((0..100).map(wire));
}

fn swing(world: &mut World, id: BodyId, _: u32) {
    let pose = world.pose(id).unwrap();
    world.place(id, pose.with_angle(pose.angle() + 0.002)).unwrap();
}

fn zones(plan: &mut Plan) {
    let zone = circle(0.3 * plan.side);
    add(plan, 100, |at| unseen(Actor::resting(Body::new(&zone, ()).sensor(true), at)));
}

/// Points about the origin on a rounded square, which leaves out the arena's very corners. Each
/// lies up to `roughness` farther out.
fn rim(side: f32, count: usize, roughness: f32) -> Vec<Vec2> {
    let mut rng = fastrand::Rng::with_seed(91);
    let point = |index: usize| {
        let way = Vec2::from_angle(TAU * index as f32 / count as f32);
        let squareness = (way.x.powi(16) + way.y.powi(16)).powf(1.0 / 16.0);
        way * (side / 2.0 / squareness + roughness * rng.f32())
    };
    (0..count).map(point).collect()
}

/// A closed line about the origin.
fn outline(side: f32, edges: usize) -> Shape {
    let points = rim(side, edges, 0.0);
    shape([Part::polyline(points.iter().chain(&points[..1]).copied())])
}

/// Rock all around the arena.
fn cave(side: f32, edges: usize, roughness: f32) -> Shape {
    let rock = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    shape([Part::polygon(rock.map(|corner| corner * side)).with_hole(rim(side, edges, roughness))])
}

/// A map over the arena, with a floor 32 deep and forty short walls.
fn tiles(plan: &mut Plan, cell: f32, large: Option<f32>) -> &mut Actor {
    let square = |side: f32| shape([Part::rect([0.0; 2], [side; 2])]);
    let cells = |length: f32| (length / cell) as u32;
    let shapes = [square(cell), square(large.unwrap_or(cell))];
    let mut map = TileMap::new([cells(plan.side); 2], [cell; 2], shapes).unwrap();
    let mut fill = |[left, top]: [f32; 2], [width, height]: [f32; 2]| {
        for y in cells(top)..cells(top) + cells(height) {
            let row = cells(left)..cells(left) + cells(width);
            row.for_each(|x| map.set([x, y], Some(Tile::new(0))).unwrap());
        }
    };
    fill([0.0; 2], [plan.side, 32.0]);
    for wall in 0..plan.actors.len() / 50 {
        let corner = [(); 2].map(|()| plan.rng.f32() * (plan.side - 100.0));
        fill(corner, [[96.0, 16.0], [16.0, 96.0]][wall % 2]);
    }
    if large.is_some() {
        map.set([cells(plan.side / 2.0); 2], Some(Tile::new(1))).unwrap();
    }
    plan.actors.push(Actor::resting(Body::tiles(map, ()), Vec2::ZERO));
    plan.actors.last_mut().unwrap()
}
