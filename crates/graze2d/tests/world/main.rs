//! The world, held to a brute-force model and to named scenes.
//!
//! `GRAZE_SEEDS=1000 cargo test --release -p graze2d --test world` runs the random tests for longer.

mod asking;
mod begins;
mod common;
mod costs;
mod crowds;
mod events;
mod fighting;
mod large_bodies;
mod large_parts;
mod levels;
mod limits;
mod machines;
mod mistakes;
mod model;
mod muting;
mod rollback;
mod seams;
mod separation;
mod stored;
mod tile_regions;
mod tiles;
mod wrapping;
