//! Serialization (the stored forms), and the state hash.
//!
//! A stored form is a type of its own, so that no change to the library's types can change a file.
//! The names of these types and of their fields, and the order of the fields and variants, are
//! released formats; `tests/data` pins them. Types with public fields derive their forms.
//!
//! Binary formats know no optional field, so the forms grow in these ways only:
//!
//! - A part grows by a last variant of `StoredGeometry` that wraps a geometry and the new fields.
//! - A body, or the kinds of collider, grow by such a last variant of `StoredCollider`.
//! - A world, its events, a tile map or a terrain grow by a new [`Version`](values::Version). The new fields
//!   come after the old ones, and are read only if the version has them.
//!
//! What an older form can hold is written in that form. A variant that wraps its own enum is a type
//! parameter of it, which is [`Never`](values::Never) inside, so damaged data cannot nest deeply.

#[cfg(feature = "serde")]
mod body;
#[cfg(feature = "serde")]
mod colliders;
mod state_hash;
#[cfg(feature = "serde")]
mod terrain;
#[cfg(feature = "serde")]
mod tile_map;
#[cfg(feature = "serde")]
mod values;
#[cfg(feature = "serde")]
mod world;

pub use state_hash::state_hash;
#[cfg(feature = "serde")]
pub use world::StoredWorld;
