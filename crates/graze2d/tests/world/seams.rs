//! Where flat surfaces abut, as parts, cells or bodies, every cast gets the normal of the flat.

use crate::common::{Named, add, ball, level, shape};
use graze2d::{
    Body, Bullet, BulletHits, Bullets, Filter, Hit, Motion, Part, Pose, Shape, Vec2, World,
};

/// Out of a floor whose top is at y = 0 in its own frame.
const UP: Vec2 = Vec2::new(0.0, -1.0);

fn block(left: f32) -> Part {
    Part::rect([left, 0.0], [left + 16.0, 16.0])
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Made {
    Bodies,
    /// Each is inserted before the one on its left.
    Backwards,
    Parts,
    Lines,
    /// A body, a map of two cells and a capsule. A map cannot turn.
    Mixed,
}

/// A floor with seams at x = 16, 32 and 48 in the frame of `pose`.
fn floor(made: Made, pose: Pose) -> Named {
    let (mut world, lefts) = (World::new(), [0.0, 16.0, 32.0, 48.0]);
    let mut put = |body: Body<_>, left: f32| {
        world.insert(body.at(pose.with_position(pose.to_world([left, 0.0])))).unwrap();
    };
    let body = |part: Part| Body::new(&shape(part), "floor");
    match made {
        Made::Bodies => lefts.into_iter().for_each(|left| put(body(block(0.0)), left)),
        Made::Backwards => lefts.into_iter().rev().for_each(|left| put(body(block(0.0)), left)),
        Made::Parts => put(Body::new(&Shape::new(lefts.map(block)).unwrap(), "floor"), 0.0),
        Made::Lines => {
            let line = Part::polyline([[0.0, 0.0], [16.0, 0.0]]);
            lefts.into_iter().for_each(|left| put(body(line.clone()), left));
        }
        Made::Mixed => {
            put(body(block(0.0)), 0.0);
            put(Body::tiles(level(&["##"]), "floor"), 16.0);
            put(body(Part::capsule([0.0, 2.0], [16.0, 2.0], 2.0)), 48.0);
        }
    }
    world
}

/// The hits of every query that can cast a circle, or a point.
fn circle_hits(world: &mut Named, from: Vec2, by: Vec2, radius: f32) -> Vec<Hit> {
    let (mut all, mut out) = (shape_hits(world, &ball(radius), from.into(), by), BulletHits::new());
    let view = world.view();
    // Few bullets ask the grid, and many a hash of the targets.
    for (count, piercing) in [(1, false), (1, true), (64, false)] {
        let (at, moves) = (vec![from.into(); count], vec![by.into(); count]);
        view.cast_bullets(Bullets::new(&at, &moves, radius).piercing(piercing), &mut out).unwrap();
        all.extend(ties(out.hits().iter().map(|found| found.hit)));
    }
    if radius == 0.0 {
        let (to, mut hits, mut firsts) = (from + by, Vec::new(), Vec::new());
        view.ray_all(from, to, Filter::ALL, &mut hits).unwrap();
        view.rays(&[[from.into(), to.into()]; 16], Filter::ALL, &mut firsts).unwrap();
        all.extend(
            ties(hits)
                .chain([view.ray(from, to, Filter::ALL).unwrap(), firsts[0]].map(Option::unwrap)),
        );
    }
    all
}

fn shape_hits(world: &mut Named, mover: &Shape, pose: Pose, by: Vec2) -> Vec<Hit> {
    let (view, mover, mut hits) = (world.view(), mover.at(pose).unwrap(), Vec::new());
    view.sweep_all(mover, by, Filter::ALL, &mut hits).unwrap();
    let firsts = [view.sweep(mover, by, Filter::ALL), view.blocking_sweep(mover, by, Filter::ALL)];
    ties(hits).chain(firsts.map(|hit| hit.unwrap().unwrap())).collect()
}

/// The hits at the surface, which every mover here reaches halfway. Later ones are within the floor.
fn ties(hits: impl IntoIterator<Item = Hit>) -> impl Iterator<Item = Hit> {
    hits.into_iter().filter(|hit| hit.t < 0.5005)
}

#[track_caller]
fn assert_flat(hits: &[Hit], up: Vec2, about: &dyn std::fmt::Debug) {
    assert!(!hits.is_empty(), "{about:?}");
    for hit in hits {
        let is_flat = hit.normal.is_some_and(|normal| (normal - up).length() < 2e-5);
        assert!(is_flat && (hit.t - 0.5).abs() < 0.01, "{hit:?} for {up:?}: {about:?}");
    }
}

#[test]
fn points_circles_and_boxes_get_the_flat_of_any_row() {
    let (mut rng, crate_) =
        (fastrand::Rng::with_seed(1), shape(Part::rect([-3.0, -5.0], [3.0, 0.0])));
    for round in 0..1500 {
        let made =
            [Made::Bodies, Made::Backwards, Made::Parts, Made::Lines, Made::Mixed][round % 5];
        let mut pose = Pose::new([rng.choice([0.0, -700.0, 3000.0]).unwrap(), 100.0]);
        if made != Made::Mixed && rng.bool() {
            pose = pose.with_angle(rng.f32() * 6.0).with_flip(rng.bool());
        }
        let turned = |vector: Vec2| pose.with_position([0.0; 2]).to_world(vector);
        let mut world = floor(made, pose);
        let seam = rng.choice([16.0, 32.0, 48.0]).unwrap();
        let run = rng.choice([-24.0, -8.0, -1.0, 1.0, 8.0, 24.0]).unwrap();
        let (by, up) = (turned(Vec2::new(run, 8.0)), turned(UP));
        let start = |x: f32, y: f32| pose.to_world([x - run / 2.0, y - 4.0]);
        let about = &(round, made, pose, seam, run);

        // A point can slip between lines, or blocks, whose positions are rounded.
        if made != Made::Lines || pose.angle() == 0.0 {
            assert_flat(&circle_hits(&mut world, start(seam, 0.0), by, 0.0), up, about);
        }
        // This near, the hit on the neighbour's corner ties with that on the flat.
        let aside = rng.choice([0.0, 1e-4, 5e-4, 1e-3, 1e-2]).unwrap()
            * if rng.bool() { 1.0 } else { -1.0 };
        assert_flat(&circle_hits(&mut world, start(seam + aside, -2.0), by, 2.0), up, about);
        for corner in [-3.0, 3.0] {
            let pose = pose.with_position(start(seam + corner, 0.0));
            assert_flat(&shape_hits(&mut world, &crate_, pose, by), up, about);
        }
    }
}

#[test]
fn nothing_slips_straight_down_a_seam() {
    let (down, needle) = (Vec2::new(0.0, 8.0), shape(Part::capsule([0.0, -5.0], [0.0; 2], 0.0)));
    for made in [Made::Bodies, Made::Backwards, Made::Parts, Made::Lines, Made::Mixed] {
        let mut world = floor(made, Pose::IDENTITY);
        for from in [16.0, 32.0, 48.0].map(|seam| Vec2::new(seam, -4.0)) {
            assert_flat(&circle_hits(&mut world, from, down, 0.0), UP, &(made, from));
            assert_flat(&shape_hits(&mut world, &needle, from.into(), down), UP, &(made, from));
        }
    }
    let mut world = floor(Made::Bodies, Pose::IDENTITY);
    for (from, by) in [([0.0, -4.0], down), ([-4.0, 0.0], Vec2::new(80.0, 0.0))] {
        assert_eq!(
            world.view().blocking_sweep(needle.at(from).unwrap(), by, Filter::ALL),
            Ok(None)
        );
    }
}

#[test]
fn bullets_get_the_flat_of_bodies_that_move_together() {
    let (by, mut out) = (Vec2::new(40.0, -6.0), BulletHits::new());
    for (made, run) in
        [Made::Bodies, Made::Backwards, Made::Mixed].into_iter().zip([24.0, -24.0, -24.0])
    {
        let mut world = floor(made, Pose::IDENTITY);
        Vec::from_iter(world.ids()).into_iter().for_each(|id| world.move_by(id, by).unwrap());
        for (seam, radius) in
            [(16.0, 0.0), (32.0, 0.0), (48.0, 0.0), (31.9995, 2.0), (32.0005, 2.0)]
        {
            let shot =
                Bullet::new([seam - run / 2.0, -4.0 - radius], by + Vec2::new(run, 8.0), radius);
            world.view().cast_pool([Some(shot), Some(shot.piercing(true))], &mut out);
            let hits = Vec::from_iter(ties(out.hits().iter().map(|found| found.hit)));
            assert_flat(&hits, UP, &(made, seam));
        }
    }
}

#[test]
fn a_turning_mover_gets_the_flat() {
    let mut world = floor(Made::Bodies, Pose::IDENTITY);
    let (wheel, mut hits) = (shape(Part::circle([0.5, 0.0], 2.0)), Vec::new());
    // Its centre is 0.005 short of the seam as it lands.
    let start = wheel.at(Pose::new([31.495, -6.0]).with_angle(-0.25)).unwrap();
    let motion = Motion::new([0.0, 8.0]).turning(0.5);
    world.view().sweep_all(start, motion, Filter::ALL, &mut hits).unwrap();
    assert_eq!(hits.len(), 2);
    assert_flat(&hits, UP, &"wheel");
}

/// A block that is met on its corner at the origin, with `neighbour` to its left.
fn corner_normal(world: &mut Named, neighbour: Body<&'static str>, filter: Filter<'_>) -> Vec2 {
    let struck = add(world, "struck", &shape(block(0.0)), [0.0; 2]);
    world.insert(neighbour.at([-16.0, 0.0])).unwrap();
    let hit = world.view().ray([-8.0, -2.0], [8.0, 2.0], filter).unwrap().unwrap();
    assert_eq!((hit.body, hit.t), (struck, 0.5));
    hit.normal.unwrap()
}

#[test]
fn only_solids_that_the_query_admits_bury_a_solids_face() {
    let (side, body) = (Vec2::new(-1.0, 0.0), |part| Body::new(&shape(part), "neighbour"));
    let step = Part::rect([0.0, 0.01], [16.0, 16.0]);
    for (neighbour, filter, expected) in [
        (body(block(0.0)), Filter::ALL, UP),
        (body(block(0.0)).sensor(true), Filter::ALL, side),
        (body(block(0.0).sensor(true)), Filter::ALL, side),
        (body(block(0.0)).with_layers(2), Filter::ALL.with_mask(1), side),
        (body(block(0.0).with_layers(2)), Filter::ALL.with_part_mask(1), side),
        (body(step), Filter::ALL, side),
    ] {
        assert_eq!(corner_normal(&mut World::new(), neighbour, filter), expected, "{filter:?}");
    }
    let mut wrapped = World::wrapping(Some(64.0), None).unwrap();
    assert_eq!(corner_normal(&mut wrapped, body(block(0.0)), Filter::ALL), UP);
}

#[test]
fn the_top_of_a_ramp_has_the_ramps_normal() {
    let ramp = shape(Part::polygon([[0.0, 2.0], [16.0, 0.0], [16.0, 2.0]]));
    let normal = corner_normal(&mut World::new(), Body::new(&ramp, "ramp"), Filter::ALL);
    assert!((normal - Vec2::new(-1.0, -8.0) / 65f32.sqrt()).length() < 1e-6, "{normal:?}");
}

#[test]
fn a_one_way_neighbour_counts_only_where_it_blocks() {
    let mut world = World::new();
    add(&mut world, "ledge", &shape(block(0.0)), [0.0; 2]);
    add(&mut world, "plank", &shape(block(0.0).one_way(UP)), [-16.0, 0.0]);
    let mut normal = |from: [f32; 2], by: [f32; 2]| {
        let hit = world.view().blocking_sweep(ball(5.0).at(from).unwrap(), by, Filter::ALL);
        hit.unwrap().unwrap().normal.unwrap()
    };
    assert_eq!(normal([-4.001, -9.0], [8.0, 8.0]), UP);
    // This one is passing through the plank.
    let corner = normal([-12.0, -3.0], [16.0, 0.0]);
    assert!((corner - Vec2::new(-0.8, -0.6)).length() < 1e-4, "{corner:?}");
}
