#![doc = include_str!("../README.md")]
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | Describe a collider | [`Part`] and [`Shape`], or [`TileMap`] |
//! | Ask about two shapes | [`Shape::at`], then [`overlap`], [`distance`], [`contact`], [`ray`], [`sweep`] or [`blocking_sweep`] |
//! | Keep many bodies | [`World`] and [`Body`] |
//! | Learn what began or ended touching | [`World::step`], or [`World::pairs`] for all that touches |
//! | Ask what is somewhere, or in the way | [`World::view`], then the queries of [`View`] |
//! | Fire bullets | [`View::cast_bullets`] or [`View::cast_pool`] |
//! | Move a character | [`View::slide`] |
//! | Roll back | [`World::clone_from`](Clone::clone_from) and [`World::state_hash`] |
//!
//! Coordinates are `f32` in any unit, with y up or down. A positive angle, in radians, turns +x
//! towards +y. Shapes are solid, and touching counts as overlapping. Bad input is an [`Error`],
//! never a panic.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod index;
pub mod limits;
mod math;
mod query;
mod shape;
mod world;

pub use error::{Error, PartFault};
#[cfg(feature = "unstable-simd-levels")]
#[doc(hidden)]
pub use math::simd::levels as simd_levels;
pub use math::{Circle, Motion, Pose, Rect, Vec2, Winding, trig, winding_number};
pub use query::{Contact, Distance, Impact, Overlap};
pub use query::{
    blocking_sweep, contact, contains, distance, overlap, overlapping_parts, ray, sweep,
};
pub use shape::{Geometry, Part, PartKey, Posed, Shape};
pub use world::{Body, BodyContact, BodyId, Filter, Hit, Near, Pair, Touch, View, World};
pub use world::{Bullet, BulletHit, BulletHits, Bullets};
pub use world::{Event, Events, PartEvent, PartLabel, Phase};
pub use world::{Slid, Slide, Tile, TileMap};
