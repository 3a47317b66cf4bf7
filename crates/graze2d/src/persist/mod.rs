//! The stored forms, and the state hash.
//!
//! A stored form is a type of its own, so that no change to the library's types can change a file.
//! The names of these types and of their fields, and the order of the fields and variants, are
//! released formats; `tests/data` pins them. Types whose fields are public derive theirs.
//!
//! Binary formats know no optional field, so the forms grow in these ways only:
//!
//! | To add to | Add |
//! |---|---|
//! | A part | A last variant of `StoredGeometry` that wraps a geometry and the new fields |
//! | A body, or a kind of collider | A last variant of `StoredCollider`, likewise |
//! | A world, its events or a tile map | A new [`Version`](values::Version), with its fields after the old ones and read only if the version has them |

mod state_hash;
#[cfg(feature = "serde")]
mod tile_map;
#[cfg(feature = "serde")]
mod values;
#[cfg(feature = "serde")]
mod world;

pub use state_hash::state_hash;
#[cfg(feature = "serde")]
pub use world::StoredWorld;
