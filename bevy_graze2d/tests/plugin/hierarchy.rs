//! An entity and its children are one thing.

use crate::game::*;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;

#[test]
fn a_character_is_not_pushed_by_its_own_child() {
    let mut game = walking();
    game.spawn((block(5000.0, 8.0), at(0.0, -24.0)));
    let hero = game.spawn((block(8.0, 16.0), at(0.0, 0.0), Walker(Vec2::new(0.0, -1.0))));
    game.spawn((block(10.0, 2.0), at(14.0, 0.0), ChildOf(hero))); // a sword in the hand
    (0..60).for_each(|_| game.update());
    assert!(position(&game, hero).length() < 0.1, "standing still: {}", position(&game, hero));
}

#[test]
fn a_character_is_not_blocked_by_its_own_child() {
    let mut game = walking();
    let hero = game.spawn((block(8.0, 16.0), at(0.0, 0.0), Walker(Vec2::new(5.0, 0.0))));
    game.spawn((block(2.0, 12.0), at(11.0, 0.0), ChildOf(hero))); // a shield, 1 px in front
    (0..60).for_each(|_| game.update());
    assert!((position(&game, hero).x - 300.0).abs() < 0.1, "{}", position(&game, hero));
}

#[test]
fn a_character_whose_collider_is_on_a_child_slides() {
    let mut game = walking();
    let hero = game.spawn((at(0.0, 0.0), Walker(Vec2::new(5.0, 0.0))));
    game.spawn((block(8.0, 16.0), ChildOf(hero)));
    (0..60).for_each(|_| game.update());
    assert!(position(&game, hero).x > 299.0, "frozen");
}

#[test]
fn a_character_does_not_hit_its_own_sensor() {
    let mut game = walking();
    let hero = game.spawn((block(8.0, 16.0), at(0.0, 0.0), Walker(Vec2::ZERO)));
    game.spawn((block(10.0, 2.0).sensor(true), at(14.0, 0.0), ChildOf(hero)));
    let events: Vec<_> = (0..60).flat_map(|_| game.step()).collect();
    assert_eq!(position(&game, hero), Vec2::ZERO);
    assert_eq!(events, []);
}

#[test]
fn a_child_of_a_turning_parent_sweeps_its_arc() {
    let mut game = Game::new();
    let arm = game.spawn(at(0.0, 0.0));
    let head = game.spawn((ball(6.0), at(100.0, 0.0), ChildOf(arm)));
    let way = Vec2::from_angle(30f32.to_radians());
    let on_arc = game.spawn((ball(4.0), at(way.x * 100.0, way.y * 100.0)));
    let inside = game.spawn((ball(4.0), at(way.x * 80.0, way.y * 80.0)));
    game.step();
    game.edit(arm).insert(Transform::from_rotation(Quat::from_rotation_z(60f32.to_radians())));
    let events = game.step();
    let hit = [on_arc, inside].map(|it| events.contains(&began(head, it)));
    assert_eq!(hit, [true, false], "on the arc, and 20 px inside it");
}

#[test]
fn turning_round_by_scale_strikes_nothing_in_between() {
    let mut game = Game::new();
    let hero = game.spawn(at(0.0, 0.0));
    game.spawn((block(8.0, 4.0).sensor(true), at(40.0, 0.0), ChildOf(hero)));
    game.spawn((ball(6.0), at(0.0, 0.0))); // 26 px from the blade, either way
    game.step();
    game.edit(hero).insert(Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    assert_eq!(game.step(), []);
}

#[test]
fn the_things_under_a_levels_root_meet_each_other() {
    let mut game = walking();
    let level = game.spawn(at(500.0, 0.0).with_scale(Vec3::splat(2.0)));
    let wall = game.spawn((block(2.0, 50.0), at(50.0, 0.0), ChildOf(level)));
    let coin = game.spawn((ball(2.0).sensor(true), at(20.0, 0.0), ChildOf(level)));
    let hero = game.spawn((block(8.0, 8.0), Walker(Vec2::new(5.0, 0.0)), ChildOf(level)));
    let hat = game.spawn((ball(4.0), at(0.0, 8.0), ChildOf(hero)));
    let events: Vec<_> = (0..60).flat_map(|_| game.step()).collect();
    assert_eq!(events, [began(hero, coin), ended(hero, coin), began(hero, wall)]);
    assert!((position(&game, hero).x - 40.0).abs() < 0.1, "{}", position(&game, hero));
    assert_eq!(game.ask(|it| [hat, wall].map(|own| it.owner(own))), [hero, wall]);
}

#[test]
fn grouping_overrules_the_default_either_way() {
    use Grouping::{Apart, Together};
    for (has_body, grouping, meet) in [
        (false, None, true),
        (false, Some(Together), false),
        (true, None, false),
        (true, Some(Apart), true),
    ] {
        let mut game = Game::new();
        let root = game.spawn(at(0.0, 0.0));
        if has_body {
            game.edit(root).insert(ball(1.0));
        }
        if let Some(grouping) = grouping {
            game.edit(root).insert(grouping);
        }
        let [a, b] = [20.0, 22.0].map(|x| game.spawn((ball(2.0), at(x, 0.0), ChildOf(root))));
        assert_eq!(
            game.step(),
            Vec::from_iter(meet.then(|| began(a, b))),
            "{has_body} {grouping:?}"
        );
    }
}

#[test]
fn a_dropped_sword_meets_its_hero() {
    let mut game = Game::new();
    let hero = game.spawn(ball(8.0));
    let sword = game.spawn((ball(2.0), at(8.0, 0.0), ChildOf(hero)));
    assert_eq!(game.step(), []);
    game.edit(sword).remove::<ChildOf>();
    assert_eq!(game.step(), [began(hero, sword)]);
    game.edit(sword).insert(ChildOf(hero));
    assert_eq!(game.step(), [ended(hero, sword)]);
}

#[test]
fn a_wall_stops_a_character_by_its_solid_child_but_not_by_its_sensor() {
    for (is_sensor, x) in [(false, 84.0), (true, 90.0)] {
        let mut game = walking();
        game.spawn((block(2.0, 50.0), at(100.0, 0.0)));
        let hero = game.spawn((block(8.0, 16.0), Walker(Vec2::new(5.0, 0.0))));
        game.spawn((block(2.0, 12.0).sensor(is_sensor), at(12.0, 0.0), ChildOf(hero)));
        (0..60).for_each(|_| game.update());
        assert!((position(&game, hero).x - x).abs() < 0.1, "{}", position(&game, hero));
    }
}
