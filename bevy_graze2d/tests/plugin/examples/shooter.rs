#[expect(dead_code, reason = "its main")]
#[path = "../../../examples/shooter.rs"]
mod example;

use super::{launch, set_key, title};
use crate::game::{Game, at};
use bevy::gizmos::GizmoHandles;
use bevy::input::ButtonState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_graze2d::{ColliderGizmos, Teleport};
use example::{Rock, Score, Ship};
use std::any::TypeId;
use std::time::Duration;

fn start() -> (Game, Entity, Entity) {
    let mut game = launch(example::game);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    game.settle();
    let world = game.world_mut();
    let ship = world.query_filtered::<Entity, With<Ship>>().single(world).unwrap();
    let rock = world.query_filtered::<Entity, With<Rock>>().iter(world).next().unwrap();
    (game, ship, rock)
}

#[test]
fn a_shot_scores_and_a_crash_takes_the_score() {
    let (mut game, ship, rock) = start();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
    set_key(&mut game, KeyCode::Space, ButtonState::Pressed);
    (0..30).for_each(|_| game.update());
    assert_eq!(title(&mut game), "Score: 1");

    game.edit(ship).insert((at(300.0, -200.0), Teleport));
    game.edit(rock).insert((at(330.0, -200.0), Teleport));
    game.update();
    assert_eq!(game.world().resource::<Score>().0, 0);
    assert_eq!(game.world().get::<Transform>(ship), Some(&at(0.0, -280.0)));
}

#[test]
fn gizmos_trace_the_colliders() {
    let (mut game, ..) = start();
    game.update();
    let handles = game.world().resource::<GizmoHandles>().handles();
    let handle = handles[&TypeId::of::<ColliderGizmos>()].as_ref().unwrap();
    let lines = game.world().resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer();
    let points = lines.list_positions.iter().map(|point| point.xy());
    let ship =
        points.filter(|point| point.y < -200.0).map(|point| Rect::from_corners(point, point));
    let bounds = ship.reduce(|a, b| a.union(b)).unwrap();
    // The ship's solid pixels span 45 of its 48 each way.
    assert!(bounds.center().distance(Vec2::new(0.0, -280.0)) < 3.0, "{bounds:?}");
    assert!(bounds.size().abs_diff_eq(Vec2::splat(45.0), 3.0), "{bounds:?}");
}
