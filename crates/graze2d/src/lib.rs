//! Exact, deterministic and fast 2D collision detection for games.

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
#[cfg(feature = "simd-levels")]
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
