//! Properties of random crowds.

use super::oracle::{Piece, Point, depth, length, minus};
use super::{X, at, stage};
use crate::common::{Named, add, ball, level, seeds, shape, step};
use fastrand::Rng;
use graze2d::{Body, Crowd, Part, Shape, World};

fn within(rng: &mut Rng, reach: f64) -> f64 {
    (((2.0 * rng.f64() - 1.0) * reach) as f32).into()
}

/// A figure that holds its own position and reaches under 12 from it. The fifth kind is concave.
fn figure(rng: &mut Rng, kinds: u8) -> Vec<Piece> {
    let [w, h] = [5.0 + within(rng, 2.0), 5.0 + within(rng, 2.0)];
    match rng.u8(..kinds) {
        0 => vec![Piece::new(&[[0.0, 0.0]], w)],
        1 => vec![Piece::rect([-w, -h], [3.0, h])],
        2 => vec![Piece::new(&[[-w, -1.0], [w, 1.0]], 3.0)],
        3 => vec![Piece::new(&[[-w, -h], [w, -2.0], [0.0, h]], 0.0)],
        _ => vec![Piece::rect([-w, -2.0], [w, 2.0]), Piece::new(&[[0.0, h]], 4.0)],
    }
}

fn shape_of(figure: &[Piece]) -> Shape {
    Shape::new(figure.iter().map(Piece::part)).unwrap()
}

#[test]
fn a_pair_loses_its_share_of_the_overlap_by_weight() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let (figures, mut world) = ([figure(rng, 4), figure(rng, 4)], World::new());
        let offset = [0.0, 9.0, 9.0][rng.usize(..3)];
        let starts = [[0.0; 2], [within(rng, offset), within(rng, offset)]];
        let ids = [0, 1]
            .map(|i| add(&mut world, "", &shape_of(&figures[i]), starts[i].map(|x| x as f32)));
        let weights = [[0.01, 1.0, 3.0, 1e6, f32::INFINITY][rng.usize(..5)], 1.0];
        let share = [1.0, 0.5, rng.f32()][rng.usize(..3)];
        let axis = rng.bool().then(|| [within(rng, 2.0), within(rng, 2.0)]);
        let crowd = Crowd::new(&ids).with_weights(&weights).with_share(share);
        world.separate(axis.map_or(crowd, |axis| crowd.along(axis.map(|x| x as f32)))).unwrap();

        let depth_at = |apart: Point| depth((&figures[0], apart), (&figures[1], [0.0; 2]));
        let apart = minus(starts[0], starts[1]);
        let [a, b] = [0, 1].map(|i| minus(at(&world, ids[i]), starts[i]));
        if depth_at(apart) <= 0.0 {
            assert_eq!([a, b], [[0.0; 2]; 2], "seed {seed}: they were apart");
            continue;
        }
        // The whole push would just part them, and no shorter one would.
        let whole = minus(a, b).map(|x| x / f64::from(share));
        let slack = 0.01 + 1e-5 / f64::from(share);
        assert!(depth_at(minus(apart, whole.map(|x| -x))).abs() < slack, "seed {seed}");
        if let Some(axis) = axis {
            let off_axis = |by: Point| (by[0] * axis[1] - by[1] * axis[0]).abs();
            assert!(off_axis(a) < 1e-4 && off_axis(b) < 1e-4, "seed {seed}: the axis");
            assert!(depth_at(minus(apart, whole)) > -slack, "seed {seed}: the shorter way");
        } else {
            assert!((length(whole) - depth_at(apart)).abs() < 2.0 * slack, "seed {seed}: shortest");
        }
        let expected = minus(a, b).map(|x| x / (1.0 + f64::from(weights[0])));
        assert!(length(minus(a, expected)) < 1e-4, "seed {seed}: the weights");
    }
}

#[test]
fn nobody_enters_or_crosses_a_wall_and_no_result_depends_on_order_or_history() {
    let rows = ["########", "#      #", "#      #", "#      #", "#     /#", "########"];
    let mut walls = vec![Piece::new(&[[96.0, 80.0], [112.0, 64.0], [112.0, 80.0]], 0.0)];
    walls
        .extend([[0.0, 0.0], [0.0, 80.0]].map(|at| Piece::rect([0.0; 2], [128.0, 16.0]).moved(at)));
    walls
        .extend([[0.0, 0.0], [112.0, 0.0]].map(|at| Piece::rect([0.0; 2], [16.0, 96.0]).moved(at)));
    // A line of no width makes two rooms, and one has a pillar.
    let bodies = [Piece::new(&[[60.0, 0.0], [60.0, 96.0]], 0.0), Piece::new(&[[16.0, 80.0]], 6.0)];
    walls.extend(bodies.clone());

    for seed in seeds(24) {
        let rng = &mut Rng::with_seed(seed);
        let period = rng.bool().then_some(200.0);
        let corner = [[0.0, 0.0], [160.0, 150.0], [-3000.0, 5000.0]][rng.usize(..3)];
        let mut world = World::wrapping(period, period).unwrap();
        world.insert(Body::tiles(level(&rows), "").at(corner)).unwrap();
        bodies.iter().for_each(|body| _ = add(&mut world, "", &shape(body.part()), corner));
        let local = |world: &Named, id| {
            let at = minus(at(world, id), corner.map(f64::from));
            at.map(|x| period.map_or(x, |period| x.rem_euclid(period.into())))
        };

        let kinds = [1, 2, 5][rng.usize(..3)];
        let figures = Vec::from_iter((0..rng.usize(2..16)).map(|_| figure(rng, kinds)));
        let spread = [0.0, 8.0][rng.usize(..2)];
        let ids = Vec::from_iter(figures.iter().enumerate().map(|(index, figure)| {
            let at = [[38.0, 82.0][index % 2] + within(rng, spread), 40.0 + within(rng, spread)];
            add(&mut world, "", &shape_of(figure), [0, 1].map(|i| corner[i] + at[i] as f32))
        }));
        let weights = Vec::from_iter(ids.iter().map(|_| [1.0, 1.0, 50.0, 1e9][rng.usize(..4)]));
        let (axis, share) = (rng.u8(..3) == 0, 0.2 + 0.8 * rng.f32());

        let mut twin = world.clone();
        for frame in 0..16 {
            let speed = if axis && frame % 2 == 0 { 0.0 } else { [1.0, 8.0, 90.0][rng.usize(..3)] };
            let drift = [within(rng, speed), within(rng, speed)];
            let moves = ids.iter().map(|_| drift.map(|x| (x + within(rng, speed / 4.0)) as f32));
            let moves = Vec::from_iter(moves);
            let before = Vec::from_iter(ids.iter().map(|&id| local(&world, id)));

            let mut order = Vec::from_iter(0..ids.len());
            for world in [&mut world, &mut twin] {
                let (ids, (moves, weights)): (Vec<_>, (Vec<_>, Vec<_>)) =
                    order.iter().map(|&i| (ids[i], (moves[i], weights[i]))).unzip();
                let crowd = Crowd::new(&ids).moving(&moves).with_weights(&weights);
                world
                    .separate(if axis { crowd.along(X) } else { crowd }.with_share(share))
                    .unwrap();
                rng.shuffle(&mut order);
            }
            assert_eq!(world.state_hash(), twin.state_hash(), "seed {seed}");

            for (index, (&id, figure)) in ids.iter().zip(&figures).enumerate() {
                let (at, place) =
                    (local(&world, id), format!("seed {seed}, frame {frame}, {id:?}"));
                let is_inside = (16.0..112.0).contains(&at[0]) && (16.0..80.0).contains(&at[1]);
                assert!(is_inside && (at[0] < 60.0) == (index % 2 == 0), "{place}: through a wall");
                assert!(depth((figure, at), (&walls, [0.0; 2])) < 2e-3, "{place}: in a wall");
                let by = minus(at, before[index]);
                assert!(!axis || speed > 0.0 || by[1].abs() < 0.06, "{place}: off the axis");
                let motion = <[f32; 2]>::from(world.motion(id).unwrap().displacement());
                assert!(length(minus(motion.map(f64::from), by)) < 2e-3, "{place}: the motion");
            }
            step(&mut world);
            world.validate();
            // A clone has none of the crowd's buffers.
            twin = world.clone();
        }
    }
}

#[test]
fn a_heap_spreads_without_bursting_and_then_rests() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let (mut world, spread) = (World::new(), [0.0, 0.01, 10.0][seed as usize % 3]);
        let figures =
            Vec::from_iter((0..20).map(|_| figure(rng, [1, 2, 4][seed as usize / 3 % 3])));
        let ids = Vec::from_iter(figures.iter().map(|figure| {
            add(&mut world, "", &shape_of(figure), [0; 2].map(|_| within(rng, spread) as f32))
        }));
        let places = |world: &Named| Vec::from_iter(ids.iter().map(|&id| at(world, id)));
        let overlap = |places: &[Point]| {
            let pairs = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let depths =
                pairs.map(|(a, b)| depth((&figures[a], places[a]), (&figures[b], places[b])));
            depths.map(|depth| depth.max(0.0)).sum::<f64>()
        };
        let mut last = overlap(&places(&world));
        for _ in 0..8 {
            (0..4).for_each(|_| world.separate(Crowd::new(&ids)).unwrap());
            let now = overlap(&places(&world));
            assert!(now <= 0.5 * last + 0.01, "seed {seed}: from {last} to {now}");
            last = now;
        }
        let rested = places(&world);
        world.separate(Crowd::new(&ids)).unwrap();
        for (a, after) in places(&world).into_iter().enumerate() {
            assert!(length(minus(rested[a], after)) < 0.01, "seed {seed}: still moving");
            // The smallest figure is 6 wide, and none would fit between a member and the heap.
            let is_near =
                |b: usize| b != a && depth((&figures[a], after), (&figures[b], rested[b])) > -6.0;
            assert!((0..ids.len()).any(is_near), "seed {seed}: thrown clear, to {after:?}");
        }
    }
}

#[test]
fn a_pile_under_pressure_comes_to_rest() {
    let square = shape(Part::rect([-4.0, -4.0], [4.0, 4.0]));
    for (member, share, has_walls) in [
        (ball(4.0), 0.5, false),
        (ball(4.0), 1.0, false),
        (ball(4.0), 0.5, true),
        (ball(4.0), 1.0, true),
        (square.clone(), 0.5, false),
        (square, 0.5, true),
    ] {
        let (mut world, rng) =
            (if has_walls { stage() } else { World::new() }, &mut Rng::with_seed(1));
        let mut place = || [80.0 + within(rng, 70.0), -60.0 + within(rng, 45.0)].map(|x| x as f32);
        let ids = Vec::from_iter((0..150).map(|_| add(&mut world, "", &member, place())));
        let mut speeds = Vec::new();
        for _ in 0..400 {
            // They make for the stage's corner.
            let chase = |at: Point| at.map(|x| (-x / length(at).max(8.0)) as f32);
            let moves = Vec::from_iter(ids.iter().map(|&id| chase(at(&world, id))));
            world.separate(Crowd::new(&ids).moving(&moves).with_share(share)).unwrap();
            speeds.extend(ids.iter().map(|&id| world.motion(id).unwrap().displacement().length()));
            world.clear_motions();
        }
        let late = &speeds[speeds.len() - 20 * ids.len()..];
        let mean = late.iter().sum::<f32>() / late.len() as f32;
        let max = late.iter().fold(0.0f32, |a, &b| a.max(b));
        let pairs =
            ids.iter().flat_map(|&a| ids.iter().filter(move |&&b| a != b).map(move |&b| (a, b)));
        let nearest = pairs
            .map(|(a, b)| length(minus(at(&world, a), at(&world, b))))
            .fold(f64::MAX, f64::min);
        assert!(
            mean < 0.02 && max < 0.2,
            "{share}, {has_walls}: it jitters by {mean}, up to {max}"
        );
        assert!(nearest > 5.0, "{share}, {has_walls}: it is crushed to {nearest}");
    }
}

#[test]
fn a_horde_keeps_out_of_tiles_and_takes_no_notice_of_far_walls() {
    let rows = ["          ", "  ###  #  ", "       #  ", " #     ## ", " ##  /    ", "          "];
    let cells = (0..)
        .zip(rows)
        .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, sign)| ([x, y], sign)));
    let blocks =
        cells.filter(|cell| cell.1 == '#').map(|(cell, _)| cell.map(|at| 16.0 * f64::from(at)));
    let walls = Vec::from_iter(blocks.map(|at| Piece::rect([0.0; 2], [16.0; 2]).moved(at)));
    for seed in seeds(4) {
        let (rng, mut world) = (&mut Rng::with_seed(seed), World::new());
        let corner = [0.0, 3000.0][seed as usize % 2];
        world.insert(Body::tiles(level(&rows), "").at([corner; 2])).unwrap();
        let mut place = || [160.0, 96.0].map(|side| corner + side * rng.f32());
        let ids = Vec::from_iter((0..80).map(|_| add(&mut world, "", &ball(4.0), place())));
        // With many walls, members find them through the world's grid.
        let mut twin = world.clone();
        (0..20).for_each(|_| _ = add(&mut twin, "", &ball(9.0), [-900.0; 2]));
        for frame in 0..60 {
            let goal =
                [80.0 + 50.0 * f64::from(frame / 20 - 1), 50.0].map(|at| at + f64::from(corner));
            let chase = |to: Point| to.map(|x| (2.0 * x / length(to).max(2.0)) as f32);
            let moves = Vec::from_iter(ids.iter().map(|&id| chase(minus(goal, at(&world, id)))));
            for world in [&mut world, &mut twin] {
                world.separate(Crowd::new(&ids).moving(&moves).with_share(1.0)).unwrap();
                world.clear_motions();
            }
            for &id in &ids {
                let (figure, place) = ([Piece::new(&[[0.0; 2]], 4.0)], at(&world, id));
                assert_eq!(place, at(&twin, id), "seed {seed}");
                assert!(
                    depth((&figure, place), (&walls, [corner.into(); 2])) < 1e-3,
                    "seed {seed}"
                );
            }
        }
    }
}
