//! The broad phase: proxies (AABBs with layers) go in, and candidates for the exact tests come out.
//! It knows nothing of shapes. An index may offer too much but never too little, so no result
//! depends on which index is used.
//!
//! - [`SweepAndPrune`](sweep_and_prune::SweepAndPrune) finds the pairs among the proxies that have
//!   changed. It is built anew for each search.
//! - [`Grid`] persists between steps. It serves AABB queries, raycasts and shape casts, and pairs
//!   the changed proxies with the unchanged ones.
//! - [`Pieces`] holds large, hollow proxies as many small AABBs, in a grid of their own.
//! - [`SpatialHash`] serves bullets: one look-up for each skips the empty space between targets.
//! - [`PairCache`] drives the search for pairs, by sweep and prune and the grid. With fat AABBs, it
//!   reuses one search for several steps.

mod cells;
mod grid;
mod lane_hits;
mod oriented_box;
mod pages;
mod pair_cache;
mod pair_key;
mod pieces;
mod proxy;
mod proxy_source;
mod sample;
mod spatial_hash;
mod subset;
mod sweep_and_prune;

pub use grid::{FirstCandidate, Grid, PACKET_RAYS};
pub use oriented_box::OrientedBox;
pub use pages::{LOOKUP, Lookup, MAX_PAGES, PAGE_SIDE, Page, Pages, Window};
pub use pair_cache::PairCache;
pub use pair_key::{PairKey, Sorter, replace_pairs};
pub use pieces::Pieces;
pub use proxy::{Layers, Proxy, ProxyId};
pub use proxy_source::ProxySource;
pub use sample::{SAMPLES, sample_indices, spacing, spread_out};
pub use spatial_hash::{SpatialHash, Stamp};
