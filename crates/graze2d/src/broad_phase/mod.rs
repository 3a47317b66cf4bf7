//! Finding candidates among many boxes. Nothing here knows of shapes, and no result depends on
//! it: an index may offer too much, but never too little.
//!
//! - [`Strips`] finds all pairs among boxes that have all just moved.
//! - [`Grid`] persists, and answers queries.
//! - [`Screen`] lets a stream of bullets skip the empty space between a few targets.

mod cells;
mod grid;
mod oriented_box;
pub mod pair_cache;
mod pair_key;
mod proxy;
mod sample;
mod spatial_hash;
mod sweep_and_prune;

pub use cells::Cells;
pub use grid::{Grid, Lead, RAYS};

pub use pair_key::{Key, Sorter};
pub use spatial_hash::Screen;

/// The bits of a slot. Those above it are free for flags.
const SLOT: u32 = crate::limits::BODIES as u32 - 1;
