//! What a body is made of.

mod tile;
mod tile_map;

pub use tile::Tile;
pub use tile_map::TileMap;

use crate::shape::Shape;

#[derive(Clone, Debug)]
pub(crate) enum Collider {
    Shape(Shape),
    Tiles(TileMap),
}
