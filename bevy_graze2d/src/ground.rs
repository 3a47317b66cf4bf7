//! The components for ground that is more than a shape: tile maps and terrain.

use crate::Collider;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use graze2d::{Error, Tile, TileMap};

/// Makes an entity a grid of tiles, at the cost of one collider. Cell (0, 0) starts at the entity's
/// origin, and rows go up.
///
/// The entity's [`Collider`] gives its layers and flags. It can move, scale and mirror, but not turn.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// let block = Shape::new([Part::rect([0.0, 0.0], [16.0, 16.0])])?;
/// let mut tiles = TileCollider::new(TileMap::new([100, 100], [16.0, 16.0], [block])?);
/// tiles.set([3, 0], Some(Tile::new(0)))?;
/// World::new().spawn((tiles, Collider::default().with_layers(1)));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Component, Reflect, Debug)]
#[reflect(opaque, no_auto_register, Component, Clone, Debug)]
#[require(Collider)]
pub struct TileCollider {
    map: TileMap,
    /// The cells that were set since the body caught up; `None` if it has yet to see this map.
    pub(crate) edits: Option<Vec<[u32; 2]>>,
}

impl TileCollider {
    /// The shapes of the map's tiles have y up, from the bottom left corner of their cell.
    pub fn new(map: TileMap) -> Self {
        Self { map, edits: None }
    }

    /// The map as it is now.
    pub fn map(&self) -> &TileMap {
        &self.map
    }

    /// Fills or clears a cell.
    ///
    /// # Errors
    /// The map has no such cell, or no such shape.
    pub fn set(&mut self, cell: impl Into<[u32; 2]>, tile: Option<Tile>) -> Result<(), Error> {
        let cell = cell.into();
        self.map.set(cell, tile)?;
        self.edits.iter_mut().for_each(|edits| edits.push(cell));
        Ok(())
    }
}

impl Clone for TileCollider {
    fn clone(&self) -> Self {
        Self::new(self.map.clone())
    }
}

/// Makes the solid pixels of an entity's sprite destructible ground.
///
/// The ground follows every change to the image, and the image follows
/// [`Collisions::carve`](crate::Collisions::carve) and [`fill`](crate::Collisions::fill). The
/// entity's [`Collider`] gives its layers and flags. It can move, mirror and scale both axes alike,
/// but not turn.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(no_auto_register, Component, Default, Clone, Debug)]
#[require(Collider)]
pub struct TerrainCollider;
