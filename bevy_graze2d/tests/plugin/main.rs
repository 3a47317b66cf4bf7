//! The plugin in an app with no window and no renderer.

mod assets;
mod components;
mod drawn;
mod events;
#[cfg(feature = "gizmos")]
mod examples;
mod fits;
mod game;
mod ground;
mod hierarchy;
#[cfg(feature = "levels")]
mod levels;
mod queries;
mod slides;
mod sprites;
mod transforms;
