//! The plugin in an app with no window and no renderer.

mod assets;
mod events;
mod game;
mod queries;
#[cfg(feature = "gizmos")]
mod shooter;
mod sprites;
mod transforms;
