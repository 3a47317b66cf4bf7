#[expect(dead_code, reason = "its main")]
#[path = "../../../examples/platformer.rs"]
mod example;

use super::{launch, set_key, title};
use crate::game::{Game, position};
use bevy::input::ButtonState::{Pressed, Released};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use example::{Hero, Lift};

fn only<C: Component>(game: &mut Game) -> Entity {
    let world = game.world_mut();
    world.query_filtered::<Entity, With<C>>().single(world).unwrap()
}

/// Holds keys until the condition holds, which must be within ten seconds of the game's time.
fn hold(game: &mut Game, keys: &[KeyCode], done: impl Fn(&Game) -> bool) {
    keys.iter().for_each(|&key| set_key(game, key, Pressed));
    let has_happened = (0..640).any(|_| {
        game.update();
        done(game)
    });
    assert!(has_happened, "holding {keys:?}");
    keys.iter().for_each(|&key| set_key(game, key, Released));
}

#[test]
fn the_hero_climbs_the_slope_rides_the_lift_and_collects_coins() {
    use KeyCode::{ArrowRight, Space};
    let game = &mut launch(example::game);
    game.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    game.settle();
    let (hero, lift) = (only::<Hero>(game), only::<Lift>(game));

    hold(game, &[ArrowRight], |game| position(game, hero).x > 400.0);
    assert!((position(game, hero).y + 245.0).abs() < 0.1, "{}", position(game, hero));
    assert_eq!(title(game), "Coins: 2");

    hold(game, &[], |game| position(game, lift).y < -251.9);
    hold(game, &[ArrowRight, Space], |game| position(game, hero).x > 430.0);
    hold(game, &[], |game| position(game, lift).y > -128.1);
    assert!((position(game, hero).y - position(game, lift).y - 14.0).abs() < 0.1);

    hold(game, &[ArrowRight], |game| position(game, hero).x > 600.0);
    assert_eq!(title(game), "Coins: 4");
}
