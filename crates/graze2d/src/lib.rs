#![doc = include_str!("../README.md")]
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | Describe a collider | [`Part`] and [`Shape`], [`TileMap`] or [`Terrain`] |
//! | Ask about two shapes | [`Shape::at`], then [`overlap`], [`distance`], [`contact`], [`ray`], [`sweep`] or [`blocking_sweep`] |
//! | Keep many bodies | [`World`] and [`Body`] |
//! | Learn what began or ended touching | [`World::step`], or [`World::pairs`] for all that touches |
//! | Ask what is somewhere, or in the way | [`World::view`], then the queries of [`View`] |
//! | Fire bullets | [`View::cast_bullets`] or [`View::cast_pool`] |
//! | Move a character | [`View::slide`] |
//! | Push a horde, or two fighters, apart | [`World::separate`] |
//! | Roll back | [`World::clone_from`](Clone::clone_from) and [`World::state_hash`] |
//!
//! # What a query gives
//!
//! | Question | Of two shapes | Of a world's [`View`] |
//! |---|---|---|
//! | What overlaps? | [`Overlap`] | [`BodyOverlap`] |
//! | What is struck first? | [`ShapeHit`] | [`Hit`] |
//! | Which way is out? | [`Contact`] | [`BodyContact`] |
//! | How far is it? | [`Distance`] | [`Near`] |
//!
//! Among a world's own bodies, a [`Pair`] or a [`PartPair`] overlaps now, and an [`Event`] or a
//! [`PartEvent`] began or ended.
//!
//! # Conventions
//!
//! An argument called `to` or `at` is a point, and one called `by` is a move. A ray joins two
//! points; whatever moves, be it a body, a bullet, a sweep or a slide, takes its move.
//!
//! Coordinates are `f32` in any unit, with y up or down. A positive angle, in radians, turns +x
//! towards +y. Shapes are solid, and touching counts as overlapping. Bad input is an [`Error`],
//! never a panic.
//!
//! # Accuracy
//!
//! **ε** is 1e-5 times the sum of each shape's [reach](Shape::reach) after scaling, the length of
//! any move, and any turn in radians times the reach. For two 32-pixel sprites at rest it is under
//! 0.0005 pixels. A yes-or-no answer is right whenever the gap or the depth exceeds ε, and a length
//! is right to ε, however far the shapes are from the origin.
//!
//! The **rest gap** is the farthest that a slide leaves its mover from a surface that stopped it,
//! and the deepest that a mover may start in a one-way surface and still be blocked by it. It is
//! the largest of 0.5% of the mover's bounding diameter, 4 ε, and two `f32` spacings at its
//! position.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod bodies;
mod body_id;
mod broad_phase;
mod bullets;
mod character;
mod check;
mod collider;
mod crowd;
mod error;
mod events;
pub mod limits;
mod math;
mod narrow_phase;
mod pairs;
mod persist;
mod queries;
mod scene;
mod shape;
mod support;
mod world;

pub use bodies::Body;
pub use body_id::BodyId;
pub use bullets::{Bullet, BulletHit, BulletHits, Bullets};
pub use character::{Slid, Slide};
pub use collider::{Brush, Island, PixelRect, Terrain, TerrainEdit, Tile, TileMap};
pub use crowd::Crowd;
pub use error::{Error, PartFault};
pub use events::{Event, Events, PartEvent, PartLabel, PartPair, Phase};
#[cfg(feature = "unstable-simd-levels")]
#[doc(hidden)]
pub use math::simd::levels as simd_levels;
pub use math::{Circle, Motion, Pose, Rect, Vec2, Winding, trig};
pub use narrow_phase::api::{
    blocking_sweep, contact, contains, distance, overlap, overlapping_parts, ray, sweep,
    winding_number,
};
pub use narrow_phase::{Contact, Distance, Overlap, ShapeHit};
pub use pairs::Pair;
pub use scene::{BodyContact, BodyOverlap, Filter, Hit, Near};
pub use shape::{Geometry, Part, PartKey, Posed, Shape};
pub use world::{View, World};
