//! The examples, played under Bevy's default plugins.

#[cfg(feature = "levels")]
mod platformer;
mod shooter;

use crate::game::Game;
use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::log::LogPlugin;
use bevy::prelude::*;

fn launch(example: fn(&mut App)) -> Game {
    let mut game = Game(App::new());
    game.add_plugins((DefaultPlugins.build().disable::<LogPlugin>(), example));
    // Bevy leaves this to its renderer.
    game.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE)).finish();
    game
}

fn set_key(game: &mut Game, key_code: KeyCode, state: ButtonState) {
    let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
    let input = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
    game.world_mut().write_message(input);
}

fn title(game: &mut Game) -> String {
    let world = game.world_mut();
    world.query::<&Window>().single(world).unwrap().title.clone()
}
