use crate::game::*;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

fn pose(x: f32, y: f32, angle: f32, [width, height]: [f32; 2]) -> Transform {
    at(x, y).with_rotation(Quat::from_rotation_z(angle)).with_scale(Vec3::new(width, height, 1.0))
}

#[test]
fn a_collider_lies_where_bevys_global_transform_puts_it() {
    let mut game = Game::new();
    let parts = [Part::rect([0.0, 0.0], [8.0, 2.0]), Part::circle([-3.0, 4.0], 2.0)];
    let is_inside = |point: Vec2| {
        Rect::new(0.0, 0.0, 8.0, 2.0).contains(point) || point.distance(Vec2::new(-3.0, 4.0)) < 2.0
    };
    let root = game.spawn(at(100.0, -50.0).with_rotation(Quat::from_rotation_z(0.3)));
    let parent = game.spawn((Transform::IDENTITY, ChildOf(root)));
    let child = game.spawn((collider(parts), ChildOf(parent)));
    let scales = [[1.0, 1.0], [-1.0, 1.0], [2.0, -2.0], [-1.0, -1.0], [3.0, 0.5], [-0.5, 2.0]];
    for (outer, inner) in scales.into_iter().flat_map(|outer| scales.map(|inner| (outer, inner))) {
        for turn in [
            Quat::IDENTITY,
            Quat::from_rotation_z(0.8),
            Quat::from_rotation_y(PI),
            Quat::from_rotation_x(1.0),
        ] {
            game.edit(parent).insert(pose(7.0, 3.0, -2.0, outer));
            game.edit(child).insert(pose(-4.0, 9.0, 0.0, inner).with_rotation(turn));
            game.update();
            let global = *game.world().get::<GlobalTransform>(child).unwrap();
            for index in 0..16 * 9 {
                // No point of this grid is within 0.1 of an edge.
                let local = Vec2::new((index % 16) as f32 - 6.5, (index / 16) as f32 - 1.5);
                let point = global.transform_point(local.extend(0.0)).xy();
                assert_eq!(
                    game.is_solid(point),
                    is_inside(local),
                    "{outer:?} {inner:?} {turn} {local}"
                );
            }
        }
    }
    assert_eq!(warnings(), [""; 0]);
}

#[test]
fn a_move_meets_what_is_on_the_way_and_a_teleport_does_not() {
    let mut game = Game::new();
    let wall = game.spawn(block(0.5, 50.0));
    let parent = game.spawn(at(-100.0, 0.0));
    let mover = game.spawn((ball(1.0), ChildOf(parent)));
    assert_eq!(game.step(), []);
    let passed = [began(wall, mover), ended(wall, mover)];
    game.edit(parent).insert(at(100.0, 0.0));
    assert_eq!(game.step(), passed);
    game.edit(parent).insert((at(-100.0, 0.0), Teleport));
    assert_eq!(game.step(), []);
    game.edit(mover).insert((at(200.0, 0.0), Teleport));
    assert_eq!(game.step(), []);
    game.edit(mover).insert(at(0.0, 0.0));
    assert_eq!(game.step(), passed, "a teleport lasts one step");
}

#[test]
fn a_turn_sweeps_the_shorter_way_and_a_mirror_sweeps_nothing() {
    let mut game = Game::new();
    let apple = game.spawn((ball(1.0), at(-7.0, 7.0)));
    for (x, y) in [(7.0, 7.0), (7.0, -7.0)] {
        game.spawn((ball(1.0), at(x, y)));
    }
    let blade = game.spawn(collider([Part::capsule([0.0, 0.0], [0.0, 12.0], 0.2)]));
    for scale in
        [[1.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
    {
        game.edit(blade).insert(pose(0.0, 0.0, 0.0, scale));
        assert_eq!(game.step(), [], "{scale:?}");
    }
    game.edit(blade).insert(pose(0.0, 0.0, FRAC_PI_2, [1.0, 1.0]));
    assert_eq!(game.step(), [began(apple, blade), ended(apple, blade)]);
    for angle in [3.0, -3.0, 3.0] {
        game.edit(blade).insert(pose(0.0, 0.0, angle, [1.0, 1.0]));
        assert_eq!(game.step(), [], "{angle}");
    }
}

#[test]
fn a_bad_transform_warns_once_and_hits_nothing_until_it_is_mended() {
    let mut game = Game::new();
    let (still, broken) = (game.spawn(ball(5.0)), game.spawn(ball(5.0)));
    assert_eq!(game.step(), [began(still, broken)]);
    for bad in [
        at(f32::NAN, 0.0),
        at(0.0, f32::INFINITY),
        at(1e30, 0.0),
        pose(0.0, 0.0, 0.0, [0.0, 1.0]),
        pose(0.0, 0.0, 0.0, [1.0, 0.0]),
        pose(0.0, 0.0, 0.0, [1e30, 1e30]),
        pose(0.0, 0.0, 0.0, [1e12, 1.0]),
        pose(0.0, 0.0, 0.0, [f32::NAN, 1.0]),
        at(0.0, 0.0).with_rotation(Quat::NAN),
    ] {
        game.edit(broken).insert(bad);
        assert_eq!(game.step(), [ended(still, broken)], "{bad:?}");
        assert_eq!(game.step(), []);
        let warnings = warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(&broken.to_string()), "{warnings:?}");
        game.edit(broken).insert(Transform::IDENTITY);
        assert_eq!(game.step(), [began(still, broken)]);
    }
}

#[test]
fn a_move_too_long_to_sweep_is_a_jump() {
    let mut game = Game::new();
    let mover = game.spawn((ball(8.0), at(-1.6e7, 0.0)));
    game.update();
    game.edit(mover).insert(at(1.6e7, 0.0));
    game.update();
    assert!(game.is_solid([1.6e7, 0.0]));
}
