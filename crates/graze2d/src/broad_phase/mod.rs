//! Finding candidates among many boxes. Nothing here knows of shapes, and no result depends on
//! it: an index may offer too much, but never too little.
//!
//! - [`SweepAndPrune`] finds all pairs among boxes that have all just moved.
//! - [`Grid`] persists, and answers queries.
//! - [`SpatialHash`] lets a stream of bullets skip the empty space between a few targets.

mod cells;
mod grid;
mod oriented_box;
pub mod pair_cache;
mod pair_key;
mod proxy;
mod proxy_source;
mod sample;
mod spatial_hash;
mod subset;
mod sweep_and_prune;

pub use cells::Cells;
pub use grid::{FirstCandidate, Grid, RAYS};

pub use oriented_box::OrientedBox;
pub use pair_cache::PairCache;
pub use pair_key::{PairKey, Sorter, replace_pairs};
pub use proxy::{Layers, Proxy, ProxyId};
pub use proxy_source::ProxySource;
pub use spatial_hash::SpatialHash;
