//! [`TileMap`]: a uniform grid of shapes that is one body, stored in a sparse tree of
//! copy-on-write chunks. This file makes and edits a map, and `tile_walk.rs` finds its tiles.
//!
//! All that a map holds follows from its present tiles, and not from those that were once set.

use super::chunks::{CHUNK_BITS, ChunkTree};
use super::terrain::TerrainTile;
use super::tile::Tile;
use super::tile_chunk::{MAX_SHAPES, TileChunk, TileSet};
use crate::check;
use crate::error::{Error, Result};
use crate::math::{Aabb, Affine, DVec2, Hasher, Rect, Vec2};
use crate::narrow_phase::Placed;
use crate::shape::Shape;
use alloc::sync::Arc;
use core::fmt;

/// A grid of [`Tile`]s, inserted with [`Body::tiles`](crate::Body::tiles).
///
/// It takes four bytes a cell, and none for empty regions. Clones share the cells that neither has
/// changed. One-way and sensor tiles are shapes with such parts.
///
/// ```
/// use graze2d::{Body, Filter, Part, Shape, Tile, TileMap, World};
///
/// let slope = Shape::new([Part::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]])])?;
/// let mut map = TileMap::new([100, 50], [16.0, 16.0], [slope])?;
/// map.set([3, 2], Some(Tile::new(0).flip_x(true)))?;
///
/// let mut world = World::new();
/// world.insert(Body::tiles(map, ()))?;
/// let hit = world.view().ray([56.0, 0.0], [56.0, 100.0], Filter::ALL)?;
/// assert_eq!(hit.and_then(|hit| hit.cell), Some([3, 2]));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias("tilemap", "tile_map", "tile_layer", "grid"))]
#[derive(Clone)]
pub struct TileMap {
    size: [u32; 2],
    pub(super) tiles: TileSet,
    /// One over the size of a cell.
    pub(super) density: DVec2,
    /// The corner of the first cell, which only a terrain's map has off its position.
    pub(super) start: DVec2,
    pub(super) chunks: ChunkTree<TileChunk>,
    /// A hash of the sizes and the shapes, updated by xor as cells change (Zobrist hashing).
    hash: u64,
}

impl TileMap {
    /// An empty map of `size` cells, across and down. Each shape is relative to the corner of its
    /// cell that has the least coordinates, and may reach beyond the cell.
    ///
    /// # Errors
    /// If a side is not from 1 to 65,536 cells, the cell size is not positive, or the map would
    /// pass the limit on coordinates.
    pub fn new(
        size: [u32; 2],
        cell_size: impl Into<[f32; 2]>,
        shapes: impl IntoIterator<Item = Shape>,
    ) -> Result<Self> {
        let cell_size = cell_size.into();
        for (cells, side) in size.into_iter().zip(cell_size) {
            let is_in_range = (1..=1 << 16).contains(&cells);
            check::that(is_in_range, "side of a tile map", cells as f32, "from 1 to 65536 cells")?;
            check::positive("cell size", side)?;
            check::coordinate("extent of a tile map", cells as f32 * side)?;
        }
        let shapes: Arc<[Shape]> = shapes.into_iter().collect();
        let mut hasher = Hasher::new();
        hasher.word(size[0]).word(size[1]).floats(&cell_size);
        for shape in shapes.iter() {
            hasher.word(shape.compiled().fingerprint);
        }
        let density = DVec2::new(1.0 / f64::from(cell_size[0]), 1.0 / f64::from(cell_size[1]));
        let (tiles, chunks) =
            (TileSet::new(shapes, cell_size.into()), ChunkTree::new(size[0].max(size[1])));
        Ok(Self { size, tiles, density, start: DVec2::ZERO, chunks, hash: hasher.finish() })
    }

    pub(super) fn starting_at(self, start: DVec2) -> Self {
        Self { start, ..self }
    }

    /// The cells across and down.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The width and the height of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.tiles.cell_size
    }

    /// The shapes that tiles refer to.
    pub fn shapes(&self) -> &[Shape] {
        &self.tiles.shapes
    }

    /// The tile in a cell; `None` if it is empty or outside the map.
    pub fn get(&self, cell: [u32; 2]) -> Option<Tile> {
        self.has_cell(cell).then(|| self.chunks.chunk(cell))??.get(cell)
    }

    /// Fills or empties a cell.
    ///
    /// # Errors
    /// If the cell is outside the map, or the map has no shape for the tile.
    pub fn set(&mut self, cell: [u32; 2], tile: Option<Tile>) -> Result<()> {
        if !self.has_cell(cell) {
            return Err(Error::NoSuchCell(cell));
        }
        if let Some(tile) = tile.filter(|tile| tile.index() >= self.shapes().len().min(MAX_SHAPES))
        {
            return Err(Error::NoSuchTile(tile.index()));
        }
        let old = self.get(cell);
        if old != tile {
            self.put(cell, tile);
            let term = |tile: Option<Tile>| {
                Hasher::new()
                    .word(cell[0])
                    .word(cell[1])
                    .word(tile.map_or(0, Tile::encode))
                    .finish()
            };
            self.hash ^= term(old) ^ term(tile);
        }
        Ok(())
    }

    /// The tile in a cell of the map, and the cell's own tile if it has one.
    pub(super) fn entry(&self, cell: [u32; 2]) -> (Option<Tile>, Option<&Arc<TerrainTile>>) {
        self.chunks.chunk(cell).map_or((None, None), |chunk| (chunk.get(cell), chunk.shared(cell)))
    }

    /// Sets a cell, with no check and no change to the hash. It is left with no tile of its own.
    pub(super) fn put(&mut self, cell: [u32; 2], tile: Option<Tile>) {
        self.chunks.edit(cell, |header, chunk| {
            if chunk.own(cell).is_some() {
                *chunk.own_mut(cell) = None;
            }
            chunk.set(header, &self.tiles, cell, tile);
        });
    }

    /// Lets `edit` give a cell a tile of its own, or change that. It is told whether the cell is occupied.
    pub(super) fn edit_own(
        &mut self,
        cell: [u32; 2],
        edit: impl FnOnce(bool, &mut Option<Arc<TerrainTile>>),
    ) {
        self.chunks.edit(cell, |header, chunk| {
            edit(chunk.get(cell).is_some(), chunk.own_mut(cell));
            chunk.set(header, &self.tiles, cell, Some(Tile::new(0)));
        });
    }

    /// A hash of the cells and their own tiles. It reads only those that changed since the last.
    pub(super) fn hash_with_own(&self) -> u64 {
        let mut hasher = Hasher::new();
        self.chunks.each_chunk(self.size[1], |[x, y], chunk| {
            _ = hasher.word(x).word(y).word(chunk.hash())
        });
        hasher.finish()
    }

    /// Whether the map is a terrain's, whose tiles make one surface.
    #[inline]
    pub(crate) fn is_terrain(&self) -> bool {
        self.start != DVec2::ZERO
    }

    #[inline(always)]
    pub(super) fn has_cell(&self, [x, y]: [u32; 2]) -> bool {
        x < self.size[0] && y < self.size[1]
    }

    /// Visits each cell that is not empty: chunk by chunk, and in each by rows. Stored maps have
    /// their cells in this order.
    pub(crate) fn each_filled(&self, mut visit: impl FnMut([u32; 2], Tile)) {
        self.chunks.each_chunk(self.size[1], |[left, top], chunk| {
            let span = |first: u32| first..first + (1 << CHUNK_BITS);
            for cell in span(top).flat_map(|y| span(left).map(move |x| [x, y])) {
                chunk.get(cell).into_iter().for_each(|tile| visit(cell, tile));
            }
        });
    }

    /// Visits each tile, in that order, with the map at `origin`.
    pub(super) fn each_placed<'a>(&'a self, origin: DVec2, mut visit: impl FnMut(Placed<'a>)) {
        self.each_filled(|cell, tile| {
            visit(self.placed(origin, cell, tile, self.entry(cell).1.map(Arc::as_ref)))
        });
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// An AABB of all the cells and tiles, relative to the map's position.
    pub(crate) fn extent(&self) -> Rect {
        self.extent_with(self.chunks.summary().aabb)
    }

    /// An AABB of the cells and any tile that they could have.
    pub(crate) fn widest_extent(&self) -> Rect {
        let tiles = (0..self.shapes().len()).flat_map(Tile::orientations);
        let aabbs = tiles.map(|tile| self.tiles.summary(Some(tile)).aabb);
        self.extent_with(aabbs.fold(Rect::EMPTY, |all, aabb| all.union(&aabb)))
    }

    fn extent_with(&self, tiles: Rect) -> Rect {
        let Rect { min, max } = tiles.union(&Rect::new([0.0; 2], self.cell_size()));
        let last_corner = self.corner(self.size.map(|cells| cells - 1));
        Aabb::spanning(self.start + min.to_f64(), last_corner + max.to_f64()).outward()
    }

    #[inline]
    pub(super) fn corner(&self, [x, y]: [u32; 2]) -> DVec2 {
        let size = self.cell_size().to_f64();
        self.start + DVec2::new(f64::from(x) * size.x, f64::from(y) * size.y)
    }

    /// A tile's AABB, relative to the map's position.
    #[inline(always)]
    pub(super) fn aabb(&self, cell: [u32; 2], tile: Tile, own: Option<&TerrainTile>) -> Aabb {
        match own {
            None => {
                self.tiles.aabb(tile).moved(self.corner(cell) + self.cell_size().to_f64() * 0.5)
            }
            Some(own) => own.aabb.moved(self.corner(cell)),
        }
    }

    /// The tile's shape, placed in `cell` of a map whose position is `origin`.
    #[inline]
    pub(super) fn placed<'a>(
        &'a self,
        origin: DVec2,
        cell: [u32; 2],
        tile: Tile,
        own: Option<&'a TerrainTile>,
    ) -> Placed<'a> {
        let frame = tile.frame(self.cell_size().to_f64());
        let frame = Affine { origin: origin + (self.corner(cell) + frame.origin), ..frame };
        let shape = own.map_or(self.tiles.shapes[tile.index()].compiled(), TerrainTile::shape);
        Placed { abuts: true, ..Placed::of_compiled(shape, frame, 1.0) }
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TileMap");
        fields
            .field("size", &self.size)
            .field("cell_size", &self.cell_size())
            .finish_non_exhaustive()
    }
}
