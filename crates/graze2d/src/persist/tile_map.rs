//! The stored form of a tile map: its shapes, and its filled cells run-length encoded.
//!
//! Reading goes through `TileMap::new` and `TileMap::set`, so damaged data is an error.

use super::values::Version;
use crate::collider::{Tile, TileMap};
use crate::math::Vec2;
use crate::shape::Shape;
use alloc::vec::Vec;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct StoredMap {
    version: Version<1>,
    size: [u32; 2],
    cell_size: Vec2,
    shapes: Vec<Shape>,
    /// Runs along x: the first cell, the length, and the tile's code.
    runs: Vec<([u32; 2], u8, u32)>,
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<([u32; 2], u8, u32)> = Vec::new();
        self.each_filled(|cell, tile| {
            let code = tile.encode();
            match runs.last_mut() {
                Some(([x, y], len @ 0..=254, last))
                    if [*x + u32::from(*len), *y] == cell && *last == code =>
                {
                    *len += 1
                }
                _ => runs.push((cell, 1, code)),
            }
        });
        let (size, cell_size, shapes) = (self.size(), self.cell_size(), self.shapes().to_vec());
        StoredMap { version: Version(1), size, cell_size, shapes, runs }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let StoredMap { size, cell_size, shapes, runs, .. } = StoredMap::deserialize(from)?;
        let mut map = Self::new(size, cell_size, shapes).map_err(D::Error::custom)?;
        for ([x, y], len, code) in runs {
            for step in 0..u32::from(len) {
                map.set([x.saturating_add(step), y], Tile::decode(code))
                    .map_err(D::Error::custom)?;
            }
        }
        Ok(map)
    }
}
