//! Slides, and the events that follow them.

use crate::game::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_graze2d::prelude::*;

#[test]
fn walking_into_a_solid_begins_whatever_its_shape() {
    let diamond = collider([Part::polygon([[9.0, 0.5], [0.0, 9.0], [-9.0, -0.5], [0.0, -9.0]])]);
    let counts = [block(8.0, 8.0), ball(8.0), diamond].map(|shape| {
        let (mut game, mut count) = (walking(), 0);
        for trial in 0..100 {
            let (x, y) = (100.0 + 7.3 * trial as f32, 0.061 * trial as f32 - 3.0);
            let foe = game.spawn((shape.clone(), at(x, 0.0)));
            let hero = game.spawn((shape.clone(), at(x - 30.0, y), Walker(Vec2::new(3.3, 0.0))));
            let events: Vec<_> = (0..10).flat_map(|_| game.step()).collect();
            assert!(position(&game, hero).distance(Vec2::new(x + 3.0, y)) > 1.0, "it met nothing");
            count += usize::from(events.contains(&began(hero, foe)));
            game.edit(hero).despawn();
            game.edit(foe).despawn();
        }
        count
    });
    assert_eq!(counts, [100; 3], "begins in 100 bumps: boxes, balls, polygons");
}

#[test]
fn a_dash_collects_the_coins_on_its_way() {
    let counts = [false, true].map(|slides| {
        let mut game = walking();
        for coin in 0..100 {
            game.spawn((ball(4.0).sensor(true), at(50.0 + 37.0 * coin as f32, 0.0)));
        }
        let by = if slides { 30.0 } else { 0.0 }; // 900 px/s at 30 Hz
        let hero = game.spawn((block(6.0, 8.0), at(0.0, 0.0)));
        if slides {
            game.edit(hero).insert(Walker(Vec2::new(by, 0.0)));
        }
        let mut begins = 0;
        for frame in 0..130 {
            if !slides {
                game.edit(hero).insert(at(30.0 * frame as f32, 0.0));
            }
            begins += game.step().iter().filter(|event| event.0).count();
        }
        begins
    });
    assert_eq!(counts, [100, 100], "moved by Transform, and by slide");
}

#[test]
fn a_platform_carries_a_slide_in_fixed_update() {
    #[derive(Component)]
    struct Lift;
    fn lift(mut lift: Single<&mut Transform, With<Lift>>) {
        lift.translation.x += 1.0;
    }
    let lags = [FixedPostUpdate.intern(), FixedUpdate.intern()].map(|schedule| {
        let mut game = Game::with(App::new(), Graze2dPlugin::new(FixedPostUpdate));
        game.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        game.add_systems(FixedUpdate, lift.before(CollisionSystems::Query));
        game.add_systems(schedule, walk.in_set(CollisionSystems::Query));
        let lift = game.spawn((Lift, block(100.0, 4.0), at(0.0, -12.0)));
        let hero = game.spawn((block(8.0, 8.0), at(1.0, 0.0), Walker(Vec2::NEG_Y)));
        (0..61).for_each(|_| game.update());
        (position(&game, lift).x - position(&game, hero).x).round()
    });
    assert_eq!(lags, [0.0, 0.0], "px left behind: sliding in FixedPostUpdate, and in FixedUpdate");
}

#[test]
fn a_lift_carries_its_rider_under_the_default_plugin_at_any_ticks_a_frame() {
    #[derive(Component)]
    struct Lift;
    fn lift(mut lift: Single<&mut Transform, With<Lift>>) {
        lift.translation += Vec3::new(1.0, 0.5, 0.0);
    }
    for ticks in [1, 3] {
        let mut game = Game::new();
        game.insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks));
        game.add_systems(FixedUpdate, lift.before(CollisionSystems::Query));
        game.add_systems(FixedUpdate, walk.in_set(CollisionSystems::Query));
        let lift = game.spawn((Lift, block(100.0, 4.0), at(0.0, -12.0)));
        let hero = game.spawn((block(8.0, 8.0), Walker(Vec2::NEG_Y)));
        (0..60).for_each(|_| game.update());
        let apart = position(&game, hero) - position(&game, lift);
        assert!(apart.abs_diff_eq(Vec2::new(0.0, 12.0), 0.1), "{apart} at {ticks} ticks");
    }
}
