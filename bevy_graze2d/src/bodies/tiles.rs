//! A tile map under its entity's scale, which is built into it, since such a body has only a position.

use super::vec2;
use crate::art::{Lack, warp};
use bevy_math::{UVec2, Vec2};
use graze2d::{Tile, TileMap};

#[derive(Clone, Copy, PartialEq)]
pub struct Scaled {
    pub scale: Vec2,
    pub size: [u32; 2],
}

impl Scaled {
    /// The cell of the body for a cell of the entity's map, or the other way round.
    pub fn cell(&self, cell: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| {
            if self.scale[axis] < 0.0 { self.size[axis] - 1 - cell[axis] } else { cell[axis] }
        })
    }

    pub fn tile(&self, tile: Option<Tile>) -> Result<Option<Tile>, Lack> {
        if tile.is_some_and(Tile::is_transposed) && self.scale.x.abs() != self.scale.y.abs() {
            return Err(Lack::fault("a map with turned tiles must have one scale on both axes"));
        }
        let [x, y] = self.scale.to_array().map(|scale| scale < 0.0);
        Ok(tile.map(|tile| tile.flip_x(tile.is_flipped_x() != x).flip_y(tile.is_flipped_y() != y)))
    }

    /// Where the body is, from the entity's origin.
    pub fn corner(&self, map: &TileMap) -> Vec2 {
        (UVec2::from(self.size).as_vec2() * vec2(map.cell_size()) * self.scale).min(Vec2::ZERO)
    }

    pub fn map(&self, map: &TileMap) -> Result<TileMap, Lack> {
        if self.scale == Vec2::ONE {
            return Ok(map.clone());
        }
        let shapes = map.shapes().iter().map(|shape| warp::stretched(shape, self.scale.abs()));
        let cell_size = vec2(map.cell_size()) * self.scale.abs();
        let mut scaled =
            TileMap::new(self.size, cell_size, shapes.collect::<Result<Vec<_>, _>>()?)?;
        for cell in (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| [x, y])) {
            if let tile @ Some(_) = map.get(cell) {
                scaled.set(self.cell(cell), self.tile(tile)?)?;
            }
        }
        Ok(scaled)
    }
}
