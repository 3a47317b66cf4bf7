//! [`TileMap`]: a uniform grid of shapes that is one body, stored in copy-on-write chunks.
//!
//! A query gives a swept AABB and gets the tiles that it may touch, by a grid walk (DDA) over the
//! cells, or over whole chunks for a large box. A tile may overhang its cell, so the walk is
//! widened by an AABB that contains every tile relative to its cell.

use super::swept_aabb::SweptAabb;
use super::tile::Tile;
use crate::broad_phase::Cells;
use crate::check;
use crate::error::{Error, Result};
use crate::math::tolerance::F32_ERROR;
use crate::math::{Aabb, Affine, DVec2, Hasher, Rect, Vec2};
use crate::narrow_phase::{Limit, Placed};
use crate::shape::Shape;
use alloc::{sync::Arc, vec, vec::Vec};
use core::fmt;

/// The side of a chunk, in cells. Clones share whole chunks.
const CHUNK: u32 = 32;
type Chunk = [u32; (CHUNK * CHUNK) as usize];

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
pub struct TileMap {
    layout: Layout,
    shapes: Arc<[Shape]>,
    chunks: Vec<Option<Arc<Chunk>>>,
}

/// The fields of a map that are plain values.
#[derive(Clone, Copy)]
struct Layout {
    size: [u32; 2],
    cell_size: Vec2,
    /// Contains a cell and every tile that was ever set, relative to the corner of the cell.
    tile_aabb: Rect,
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
        let tile_aabb = Rect::new([0.0; 2], cell_size);
        let layout = Layout { size, cell_size: cell_size.into(), tile_aabb, hash: hasher.finish() };
        let chunks = vec![None; (size[0].div_ceil(CHUNK) * size[1].div_ceil(CHUNK)) as usize];
        Ok(Self { layout, shapes, chunks })
    }

    /// The cells across and down.
    pub fn size(&self) -> [u32; 2] {
        self.layout.size
    }

    /// The width and the height of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.layout.cell_size
    }

    /// The shapes that tiles refer to.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The tile in a cell; `None` if it is empty or outside the map.
    pub fn get(&self, cell: [u32; 2]) -> Option<Tile> {
        Tile::decode(self.code(self.locate(cell)?))
    }

    /// Fills or empties a cell.
    ///
    /// # Errors
    /// If the cell is outside the map, or the map has no shape for the tile.
    pub fn set(&mut self, cell: [u32; 2], tile: Option<Tile>) -> Result<()> {
        let (chunk, index) = self.locate(cell).ok_or(Error::NoSuchCell(cell))?;
        let tile_aabb = self.tile_aabb_with(tile)?;
        let (old, new) = (self.code((chunk, index)), tile.map_or(0, Tile::encode));
        if old != new {
            let chunk = self.chunks[chunk].get_or_insert_with(|| Arc::new([0; _]));
            Arc::make_mut(chunk)[index] = new;
            let term = |code: u32| Hasher::new().word(cell[0]).word(cell[1]).word(code).finish();
            self.layout.hash ^= term(old) ^ term(new);
            self.layout.tile_aabb = tile_aabb;
        }
        Ok(())
    }

    /// The layout's `tile_aabb`, grown to contain `tile`. Fails if the map has no shape for the
    /// tile.
    fn tile_aabb_with(&self, tile: Option<Tile>) -> Result<Rect> {
        let Some(tile) = tile else { return Ok(self.layout.tile_aabb) };
        // The index must leave room for the flips in a cell's code.
        let shape = self.shapes.get(tile.index()).filter(|_| tile.index() < 1 << 28);
        let shape = shape.ok_or(Error::NoSuchTile(tile.index()))?;
        let frame = tile.frame(self.cell_size().to_f64());
        let aabb = shape.bounds().map_or(Rect::EMPTY, |aabb| frame.aabb(&aabb).outward());
        Ok(self.layout.tile_aabb.union(&aabb))
    }

    /// The index of a cell's chunk, and the cell's index in that chunk; `None` outside the map.
    fn locate(&self, [x, y]: [u32; 2]) -> Option<(usize, usize)> {
        let [width, height] = self.layout.size;
        (x < width && y < height).then(|| {
            let chunk = y / CHUNK * width.div_ceil(CHUNK) + x / CHUNK;
            (chunk as usize, (y % CHUNK * CHUNK + x % CHUNK) as usize)
        })
    }

    fn code(&self, (chunk, index): (usize, usize)) -> u32 {
        self.chunks[chunk].as_ref().map_or(0, |chunk| chunk[index])
    }

    /// Each cell that is not empty, with its tile's code.
    pub(crate) fn filled(&self) -> impl Iterator<Item = ([u32; 2], u32)> {
        let across = self.layout.size[0].div_ceil(CHUNK);
        let chunks =
            (0..).zip(&self.chunks).filter_map(|(index, chunk)| Some((index, chunk.as_ref()?)));
        chunks.flat_map(move |(index, chunk): (u32, _)| {
            let (left, top) = (index % across * CHUNK, index / across * CHUNK);
            let codes = (0..).zip(chunk.iter()).filter(|(_, code)| **code != 0);
            codes.map(move |(at, &code)| ([left + at % CHUNK, top + at / CHUNK], code))
        })
    }

    pub(crate) fn hash(&self) -> u64 {
        self.layout.hash
    }

    /// An AABB of all the cells and tiles, relative to the map's position.
    pub(crate) fn extent(&self) -> Rect {
        self.extent_with(self.layout.tile_aabb)
    }

    /// An AABB of the cells and any tile that they could have. Unlike [`extent`](Self::extent), it
    /// does not depend on which tiles were once set, so storing and reading a map keeps it.
    pub(crate) fn widest_extent(&self) -> Rect {
        let tiles = (0..self.shapes.len()).flat_map(Tile::orientations);
        let aabbs = tiles.filter_map(|tile| self.tile_aabb_with(Some(tile)).ok());
        self.extent_with(aabbs.fold(self.layout.tile_aabb, |all, aabb| all.union(&aabb)))
    }

    fn extent_with(&self, Rect { min, max }: Rect) -> Rect {
        let last_corner = self.corner(self.layout.size.map(|cells| cells - 1));
        Aabb::spanning(min.to_f64(), last_corner + max.to_f64()).outward()
    }

    #[inline]
    fn corner(&self, [x, y]: [u32; 2]) -> DVec2 {
        let size = self.cell_size().to_f64();
        DVec2::new(f64::from(x) * size.x, f64::from(y) * size.y)
    }

    /// The tile's shape, placed in `cell` of a map whose position is `origin`.
    #[inline]
    pub(super) fn placed(&self, origin: DVec2, cell: [u32; 2], tile: Tile) -> Placed<'_> {
        let frame = tile.frame(self.cell_size().to_f64());
        let frame = Affine { origin: origin + (self.corner(cell) + frame.origin), ..frame };
        Placed { abuts: true, ..Placed::mapped(&self.shapes[tile.index()], frame, 1.0) }
    }

    /// Visits the tiles that the swept AABB may touch by the time `limit`, with the map at
    /// `origin`. For a box at rest, their order does not depend on which tiles were once set.
    pub(super) fn along<'a>(
        &'a self,
        origin: DVec2,
        SweptAabb { aabb, by }: SweptAabb,
        limit: &Limit,
        mut visit: impl FnMut(Placed<'a>, [u32; 2]),
    ) {
        let (size, tiles) = (self.cell_size().to_f64(), self.layout.tile_aabb.to_f64());
        let margin = f64::from(F32_ERROR) * size.largest();
        // The box grown by the overhang of the tiles, to reach the cell of each tile it touches.
        let search = Aabb {
            center: aabb.center - tiles.center + size * 0.5,
            half: aabb.half + tiles.half - size * 0.5 + DVec2::splat(2.0 * margin),
        };
        let density = DVec2::new(1.0 / size.x, 1.0 / size.y);
        let mut visit_cell = |cell: [u32; 2]| {
            let Some(tile) = self.get(cell) else { return };
            let placed = self.placed(origin, cell, tile);
            if aabb.time_of_entry(by, placed.aabb().grown(margin)) <= limit.get() {
                visit(placed, cell);
            }
        };
        let cells = Cells { origin, density, count: self.layout.size, ..Cells::ONE };
        let is_large =
            search.half.x * density.x * search.half.y * density.y >= f64::from(CHUNK * CHUNK);
        if by != DVec2::ZERO && !is_large {
            return cells.walk(search, by, limit).for_each(visit_cell);
        }
        // A still or large box goes a chunk at a time, and so skips empty chunks whole.
        let swept = search.swept(by);
        let (first, last) = (cells.of(swept.min()), cells.of(swept.max()));
        let count = self.layout.size.map(|cells| cells.div_ceil(CHUNK));
        let chunks = Cells { density: density * (1.0 / f64::from(CHUNK)), count, ..cells };
        let visit_chunk = |chunk: [u32; 2]| {
            let min = chunk.map(|index| index * CHUNK);
            let span = |i: usize| first[i].max(min[i])..(last[i] + 1).min(min[i] + CHUNK);
            if self.chunks[chunks.index(chunk)].is_some() {
                span(1).for_each(|y| span(0).for_each(|x| visit_cell([x, y])));
            }
        };
        if by == DVec2::ZERO {
            let span = |axis: usize| first[axis] / CHUNK..last[axis] / CHUNK + 1;
            span(1).flat_map(|y| span(0).map(move |x| [x, y])).for_each(visit_chunk);
        } else {
            chunks.walk(search, by, limit).for_each(visit_chunk);
        }
    }
}

impl Clone for TileMap {
    fn clone(&self) -> Self {
        Self { layout: self.layout, shapes: self.shapes.clone(), chunks: self.chunks.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        (self.layout, self.shapes) = (other.layout, other.shapes.clone());
        self.chunks.resize(other.chunks.len(), None);
        for (ours, theirs) in self.chunks.iter_mut().zip(&other.chunks) {
            if ours.as_ref().map(Arc::as_ptr) != theirs.as_ref().map(Arc::as_ptr) {
                ours.clone_from(theirs);
            }
        }
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { size, cell_size, .. } = &self.layout;
        let mut fields = f.debug_struct("TileMap");
        fields.field("size", size).field("cell_size", cell_size).finish_non_exhaustive()
    }
}
