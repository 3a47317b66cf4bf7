//! The rules: a game is a function of its setup, its commands and the keys held at each tick.
//!
//! Nothing here draws or reads a device. Lengths are in the field's pixels and times in ticks, and
//! all trigonometry is `graze2d::trig`, so that a game ends in the same bits on every machine.

mod arena;
mod asteroid;
mod bounce;
mod design;
mod game;
mod hangar;
mod input;
mod numbers;
mod picture;
mod pilot;
mod places;
mod rocks;
mod ship;
mod shots;
mod storm;
#[cfg(test)]
mod tests;
mod timings;

pub use arena::{Actor, Event, Field, Hit};
pub use design::Design;
pub use game::{Game, Outcome};
pub use input::{Command, Controls, Mode, Setup};
pub use numbers::{Random, cross, heading, perpendicular};
pub use rocks::CRYSTAL_RADIUS;
pub use ship::{FULL_SHIELD, Ship, State};
pub use shots::SHOT_RADIUS;
pub use storm::{BULLET_RADIUS, DEFAULT_BULLETS, MAX_BULLETS, Storm};

/// The fixed time step.
pub const TICKS_PER_SECOND: u32 = 60;
/// An explosion shows each frame for 100 ms.
pub const EXPLOSION_FRAME_TICKS: u32 = TICKS_PER_SECOND / 10;
/// Both explosions have six frames.
const EXPLOSION_TICKS: u32 = 6 * EXPLOSION_FRAME_TICKS;

/// A number of ticks in seconds.
pub fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}
