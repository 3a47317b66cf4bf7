//! Tile maps. One exists only as a body, so no edit can go to a copy by mistake.

use graze2d::{Body, TileMap};

use crate::error::check_count;
use crate::records::{Entry, Id, NONE, Point, Tile};
use crate::{BodyDef, Context, Handle, Result};

impl From<Tile> for Option<graze2d::Tile> {
    fn from(Tile { index, flips }: Tile) -> Self {
        let tile = (index != NONE).then(|| graze2d::Tile::new(index as usize))?;
        Some(tile.flip_x(flips & 1 != 0).flip_y(flips & 2 != 0).transposed(flips & 4 != 0))
    }
}

impl From<graze2d::Tile> for Tile {
    fn from(tile: graze2d::Tile) -> Self {
        let [x, y, transposed] =
            [tile.is_flipped_x(), tile.is_flipped_y(), tile.is_transposed()].map(u32::from);
        Self { index: tile.index() as u32, flips: x | y << 1 | transposed << 2 }
    }
}

/// # Tile maps
impl Context {
    /// `tiles` has every cell, by rows.
    pub fn insert_tiles(
        &mut self,
        world: Handle,
        size: [u32; 2],
        cell_size: Point,
        shapes: &[Handle],
        tiles: Option<&[Tile]>,
        body: BodyDef,
    ) -> Result<Entry> {
        let shapes = shapes.iter().map(|&shape| self.shapes.get(shape).cloned());
        let mut map = TileMap::new(size, cell_size, shapes.collect::<Result<Vec<_>>>()?)?;
        if let Some(tiles) = tiles {
            let [across, down] = size.map(|side| side as usize);
            check_count(tiles.len(), "tiles", across.saturating_mul(down), "cells")?;
            for (&tile, index) in tiles.iter().zip(0..) {
                map.set([index % size[0], index / size[0]], tile.into())?;
            }
        }
        body.insert(Body::tiles(map, 0), self.worlds.get_mut(world)?)
    }

    /// The cells of a tile map or the pixels of a terrain, across and down, and the size of one.
    pub fn grid(&self, world: Handle, body: Id) -> Result<([u32; 2], Point)> {
        let world = self.worlds.get(world)?;
        if let Ok(terrain) = world.terrain(body.into()) {
            return Ok((terrain.size(), [terrain.cell_size(); 2]));
        }
        let map = world.tiles(body.into())?;
        Ok((map.size(), map.cell_size().into()))
    }

    pub fn tile(&self, world: Handle, body: Id, cell: [u32; 2]) -> Result<Option<Tile>> {
        Ok(self.worlds.get(world)?.tiles(body.into())?.get(cell).map(Tile::from))
    }

    pub fn set_tile(&mut self, world: Handle, body: Id, cell: [u32; 2], tile: Tile) -> Result<()> {
        Ok(self.worlds.get_mut(world)?.set_tile(body.into(), cell, tile.into())?)
    }
}
