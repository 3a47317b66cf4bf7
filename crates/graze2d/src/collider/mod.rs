//! What a body is made of: a shape, a tile map or a terrain. A new kind goes in `kinds.rs`, and in
//! the `colliders.rs` of `bodies` and of `persist`.

mod chunks;
mod kinds;
mod raster;
mod swept_aabb;
mod terrain;
#[cfg(test)]
mod tests;
mod tile;
mod tile_chunk;
mod tile_map;
mod tile_search;
mod tile_walk;
mod wrap_limits;

pub use kinds::{Collider, ColliderRef};
pub use raster::{Figure, Footprint, RASTER_SIDE, Raster};
pub use swept_aabb::{SweptAabb, turning_margin};
pub use terrain::{Brush, Island, PixelRect, Stroke, Terrain, TerrainEdit, is_seam};
pub use tile::Tile;
pub use tile_chunk::TileFilter;
pub use tile_map::TileMap;
pub use tile_search::{Patch, TileSearch};
