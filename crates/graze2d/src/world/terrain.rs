//! Reading and editing a body's [`Terrain`]. Brushes and islands are in the world's coordinates.

use super::World;
use crate::body_id::BodyId;
use crate::collider::{Brush, Island, Stroke, Terrain, TerrainEdit};
use crate::error::Result;
use alloc::vec::Vec;

impl<T> World<T> {
    /// The body's terrain. It is an error if it has none.
    pub fn terrain(&self, id: BodyId) -> Result<&Terrain> {
        self.bodies.terrain(id)
    }

    /// [`Terrain::carve`] for a body's terrain, where it is now. In a wrapped world, the brush
    /// reaches across the edges.
    pub fn carve<'a>(&mut self, id: BodyId, brush: impl Into<Brush<'a>>) -> Result<TerrainEdit> {
        self.bodies.edit_terrain(id, brush.into(), Stroke::Carve)
    }

    /// [`Terrain::fill`], likewise. A character that this buries is freed by its next slide.
    pub fn fill<'a>(&mut self, id: BodyId, brush: impl Into<Brush<'a>>) -> Result<TerrainEdit> {
        self.bodies.edit_terrain(id, brush.into(), Stroke::Fill)
    }

    /// [`Terrain::cut`], likewise.
    pub fn cut<'a>(
        &mut self,
        id: BodyId,
        brush: impl Into<Brush<'a>>,
        islands: &mut Vec<Island>,
    ) -> Result<TerrainEdit> {
        self.bodies.edit_terrain(id, brush.into(), Stroke::Cut(islands))
    }
}
