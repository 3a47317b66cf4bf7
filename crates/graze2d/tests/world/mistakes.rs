//! Calls that are easy to get wrong give an error or the answer that was meant.

use crate::common::{Named, add, ball, shape, step};
use graze2d::{
    Body, BodyId, Bullet, BulletHits, Bullets, Error, Filter, Motion, Part, Pose, Shape, Slid,
    Slide, Tile, TileMap, Vec2, World,
};
use std::f32::consts::{PI, TAU};

fn is_blocked(world: &mut Named) -> bool {
    world.view().ray([-20.0, 0.0], [20.0, 0.0], Filter::ALL).unwrap().is_some()
}

#[test]
fn a_mistyped_part_name_is_refused() {
    let (mut world, shield) = (World::new(), shape(Part::circle([0.0, 0.0], 8.0).named("shield")));
    let mut map = TileMap::new([1, 1], [8.0; 2], [ball(1.0), shield.clone()]).unwrap();
    map.set([0, 0], Some(Tile::new(1))).unwrap();
    for body in [Body::new(&shield, "ship"), Body::tiles(map, "map")] {
        let id = world.insert(body).unwrap();
        let (before, refusal) = (world.state_hash(), Error::NoSuchName(id));
        for enabled in [false, true] {
            assert_eq!(world.set_part_enabled(id, "Shield", enabled), Err(refusal.clone()));
        }
        assert_eq!(world.is_part_enabled(id, "sheild"), Err(refusal));
        assert!(world.state_hash() == before && is_blocked(&mut world));
        world.set_part_enabled(id, "shield", false).unwrap();
        assert!(!is_blocked(&mut world));
    }
}

#[test]
fn a_part_of_a_later_frame_can_be_preset_and_switched_on_again() {
    let (mut world, shield) = (World::new(), shape(Part::circle([0.0, 0.0], 8.0).named("shield")));
    let id = add(&mut world, "ship", &Shape::default(), [0.0, 0.0]);
    world.preset_part_enabled(id, "shield", false).unwrap();
    assert_eq!(world.is_part_enabled(id, "shield"), Ok(false));
    world.set_shape(id, &shield).unwrap();
    assert!(!is_blocked(&mut world));
    world.set_shape(id, &Shape::default()).unwrap();
    world.set_part_enabled(id, "shield", true).unwrap();
    world.set_shape(id, &shield).unwrap();
    assert!(is_blocked(&mut world));
}

#[test]
fn a_posed_body_has_no_part_that_is_off() {
    let fist = Part::rect([-4.0, -4.0], [4.0, 4.0]).named("fist");
    let (lone, far) = (shape(fist.clone()), Part::circle([90.0, 0.0], 1.0));
    for frame in [lone.clone(), Shape::new([fist, far]).unwrap()] {
        let mut world = World::new();
        let id = add(&mut world, "red", &frame, [0.0, 0.0]);
        for is_on in [true, false, true] {
            world.set_part_enabled(id, "fist", is_on).unwrap();
            let (red, other) = (world.posed(id).unwrap(), lone.at([5.0, 1.0]).unwrap());
            let (mut parts, mut is_drawn) = (Vec::new(), false);
            graze2d::overlapping_parts(red, other, &mut parts);
            red.outline(0.1, |part, _, _| is_drawn |= part == 0);
            let met = [
                graze2d::overlap(red, other).is_some(),
                graze2d::overlap(other, red).is_some(),
                graze2d::contact(red, other).is_some(),
                graze2d::contains(red, [1.0, 1.0]).unwrap().is_some(),
                graze2d::distance(red, other).is_some_and(|gap| gap.distance == 0.0),
                graze2d::ray(red, [-9.0, 0.0], [9.0, 0.0]).unwrap().is_some(),
                graze2d::sweep(red, [1.0, 0.0], other, Vec2::ZERO).unwrap().is_some(),
                graze2d::blocking_sweep(red, [1.0, 0.0], other, Vec2::ZERO).unwrap().is_some(),
                !parts.is_empty(),
                is_drawn,
            ];
            assert_eq!(met, [is_on; 10]);
        }
    }
}

#[test]
fn a_sensor_neither_blocks_nor_is_blocked() {
    let block = Part::rect([-10.0, -10.0], [10.0, 10.0]);
    let bodies = [
        (Body::new(&shape(block.clone()), "solid"), true),
        (Body::new(&shape(block.clone()), "sensor body").sensor(true), false),
        (Body::new(&shape(block.sensor(true)), "sensor part"), false),
    ];
    for ((zone, is_solid), (mover, moves_solid)) in
        bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)))
    {
        let (mut world, mut slid, by) = (World::new(), Slid::new(), [100.0, 0.0]);
        let zone = world.insert(zone.clone()).unwrap();
        let [outside, inside] =
            [-50.0, 5.0].map(|x| world.insert(mover.clone().at([x, 0.0])).unwrap());
        let (view, filter) = (world.view(), Filter::ALL.ignoring(outside).ignoring(inside));
        let [zone, outside, inside] = [zone, outside, inside].map(|id| view.posed(id).unwrap());
        view.slide_shape(outside, Slide::new(by).with_filter(filter), &mut slid).unwrap();
        let blocked = [
            view.blocking_sweep(outside, by, filter).unwrap().is_some(),
            graze2d::blocking_sweep(outside, by, zone, Vec2::ZERO).unwrap().is_some(),
            view.push_out(inside, filter) != Ok(Some(Vec2::ZERO)),
            slid.position().x < 0.0,
        ];
        assert_eq!(blocked, [is_solid & moves_solid; 4]);
        assert!(view.sweep(outside, by, filter).unwrap().is_some(), "it is still reported");
    }
}

fn row(count: u8) -> (Named, Vec<BodyId>) {
    let mut world = World::new();
    let ids =
        (1..=count).map(|x| add(&mut world, "", &ball(1.0), [10.0 * f32::from(x), 0.0])).collect();
    (world, ids)
}

#[test]
fn what_a_filter_leaves_out_adds_up() {
    let (mut world, ids) = row(20);
    let (view, mut hits) = (world.view(), BulletHits::new());
    let first = |filter| view.ray([0.0, 0.0], [300.0, 0.0], filter).map(|hit| hit.unwrap().body);
    let mut filter = Filter::ALL;
    for count in 1..=16 {
        filter = filter.ignoring(ids[count - 1]);
        assert_eq!(first(filter), Ok(ids[count]));
        // A few bullets ask the index, and many stream past the targets.
        for bullets in [1, 500] {
            let (at, by) = (vec![[0.0; 2]; bullets], vec![[300.0, 0.0]; bullets]);
            view.cast_bullets(Bullets::new(&at, &by, 0.5).with_filter(filter), &mut hits).unwrap();
            assert!(hits.hits().iter().map(|hit| hit.hit.body).eq(vec![ids[count]; bullets]));
        }
    }
    assert!(first(filter.ignoring(ids[16])).unwrap_err().to_string().contains("at most 16"));

    let (is_odd, is_late) = (|id: BodyId| id.slot() % 2 == 1, |id: BodyId| id.slot() >= 4);
    let both = Filter::ALL.only(&is_odd).only(&is_late);
    assert_eq!(first(both), Ok(ids[5]));
    assert!(first(both.only(&is_odd).only(&is_odd).only(&is_odd)).is_err());
}

#[test]
fn what_a_bullet_ignores_adds_up() {
    let ((mut world, ids), mut hits) = (row(7), BulletHits::new());
    let ignoring = |count: usize| {
        let bullet = Bullet::new([0.0, 0.0], [300.0, 0.0], 0.5);
        Some(ids[..count].iter().fold(bullet, |bullet, &id| bullet.ignoring(id)))
    };
    for rounds in [1, 100] {
        world.view().cast_pool((0..6 * rounds).map(|index| ignoring(index % 6)), &mut hits);
        assert!(hits.hits().iter().map(|hit| hit.hit.body).eq(ids[..5].repeat(rounds)));
        assert!(hits.rejected().iter().map(|bad| bad.0).eq((5..6 * rounds).step_by(6)));
    }
}

#[test]
fn a_radius_of_negative_zero_spoils_no_other_bullet() {
    let (mut world, mut hits) = (World::new(), BulletHits::new());
    add(&mut world, "ship", &ball(8.0), [0.0, 0.0]);
    let bullet = |at: [f32; 2], radius| Some(Bullet::new(at, [0.0, 0.0], radius));
    let far = (0..60u8).map(|index| bullet([500.0 + f32::from(index), 500.0], 1.0));
    let near = [bullet([33.0, 13.0], 50.0), bullet([1.0, 1.0], -0.0)];
    world.view().cast_pool(far.chain(near), &mut hits);
    assert!(hits.hits().iter().map(|hit| hit.bullet).eq([60, 61]), "{hits:?}");
}

#[test]
fn only_a_slide_of_the_body_can_be_applied_to_it() {
    let ((mut world, ids), mut slid) = (row(2), Slid::new());
    let before = world.state_hash();
    assert!(world.apply_slide(ids[0], &slid).unwrap_err().to_string().contains("no slide"));
    assert!(world.view().slide(ids[0], Slide::new([f32::NAN, 0.0]), &mut slid).is_err());
    assert!(world.apply_slide(ids[0], &slid).is_err());
    world.view().slide(ids[1], Slide::new([0.0, 5.0]), &mut slid).unwrap();
    assert!(world.apply_slide(ids[0], &slid).unwrap_err().to_string().contains("another body"));
    assert_eq!(world.state_hash(), before);

    let stand_in = ball(1.0);
    world
        .view()
        .slide_shape(stand_in.at([0.0; 2]).unwrap(), Slide::new([0.0, 5.0]), &mut slid)
        .unwrap();
    world.apply_slide(ids[0], &slid).unwrap();
    assert_eq!(world.pose(ids[0]).unwrap().position(), Vec2::new(0.0, 5.0));
}

#[test]
fn a_game_that_never_ends_a_frame_is_told_of_step() {
    for motion in [Motion::new([90.0, 0.0]), Motion::NONE.turning(0.5)] {
        let mut world = World::wrapping(Some(320.0), None).unwrap();
        let id = add(&mut world, "ship", &ball(1.0), [0.0, 0.0]);
        let error = (0..999).find_map(|_| world.move_by(id, motion).err()).unwrap().to_string();
        assert!(
            error.contains("`step`") && error.contains("turns") == (motion.turn() != 0.0),
            "{error}"
        );
        world.clear_motions();
        world.move_by(id, motion).unwrap();
        assert!(!world.move_by(id, [9999.0, 0.0]).unwrap_err().to_string().contains("`step`"));
    }
}

#[test]
fn a_body_turns_to_an_angle_by_the_shorter_way_and_sweeps_that_arc() {
    let blade = shape(Part::capsule([0.0, 0.0], [10.0, 0.0], 0.5));
    // The apple lies at an angle of π/2. Whole circles in either angle change nothing.
    for (from, to, is_cut) in
        [(0.5, 2.5, true), (0.5, 4.0, false), (2.5, 0.5 - 3.0 * TAU, true), (1000.0, 3.0, true)]
    {
        let mut world = World::new();
        let start = Pose::new([3.0, 0.0]).with_angle(from);
        let id = world.insert(Body::new(&blade, "blade").at(start)).unwrap();
        add(&mut world, "apple", &ball(0.5), [0.0, 8.0]);
        world.turn_to(id, to).unwrap();
        world.move_to(id, [0.0, 0.0]).unwrap();
        assert_eq!(world.pose(id), Ok(Pose::IDENTITY.with_angle(to)));
        let turn = world.motion(id).unwrap().turn();
        assert!(turn.abs() < PI && ((from + turn - to) / 2.0).sin().abs() < 1e-4, "{turn}");
        assert_eq!(step(&mut world).len(), if is_cut { 2 } else { 0 }, "from {from} to {to}");
    }
}
