//! [`Terrain`]: a solid that is made from a picture, and carved and filled while the game runs.
//!
//! It is sampled on a `lattice`, in tiles of 32 × 32 pixels that are the cells of a tile map. A tile
//! is empty, solid, or has `samples` of its own, from which `contour` traces a shape. So queries meet
//! it as they do any map. An edit turns a `brush` into `spans`, by `scan` or `picture`, and replaces
//! the tiles that those change.

mod brush;
mod contour;
mod edit;
mod islands;
mod lattice;
mod picture;
mod pixels;
#[cfg(feature = "serde")]
mod runs;
mod samples;
mod scan;
mod smoothing;
mod spans;
#[cfg(test)]
mod tests;
mod tile;
mod weld;

pub use brush::Brush;
pub use islands::Island;
pub use pixels::{PixelRect, TerrainEdit};
pub use tile::TerrainTile;

use super::tile_map::TileMap;
use crate::error::Result;
use crate::math::{DVec2, Hasher, Rect, Vec2, Wrap, round_up};
use crate::shape::{Part, Shape};
use crate::{check, limits};
use alloc::vec::Vec;
use core::fmt;
use lattice::{Lattice, TILE};
use picture::Picture;
use spans::{Crossings, Spans};

/// A new terrain with up to this many spans is traced at once, so that no query has to.
const TRACED_AT_ONCE: usize = 1 << 19;

/// Destructible ground with a smooth surface, inserted with [`Body::terrain`](crate::Body::terrain).
///
/// Pixel (x, y) is the square from (x, y) to (x + 1, y + 1), times the cell size. Outside its size
/// nothing is solid. Its memory follows the length of its surface, and clones share all that neither
/// has changed. To queries it is one part of one body.
///
/// ```
/// use graze2d::{Body, Filter, Part, Shape, Terrain, World};
///
/// let ground = Terrain::from_alpha([256, 128], 1.0, |_, y| if y < 64 { 0 } else { 255 })?;
/// let mut world = World::new();
/// let ground = world.insert(Body::terrain(ground, ()))?;
///
/// let blast = Shape::new([Part::circle([0.0, 0.0], 20.0)])?;
/// world.carve(ground, blast.at([90.0, 64.0])?)?;
/// let hit = world.view().ray([90.0, 0.0], [90.0, 128.0], Filter::ALL)?;
/// assert!(hit.is_some_and(|hit| (hit.point.y - 84.0).abs() < 0.25));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias("destructible", "bitmap", "voxels"))]
#[derive(Clone)]
pub struct Terrain {
    lattice: Lattice,
    cell_size: f32,
    map: TileMap,
}

fn check_size(what: &'static str, size: [u32; 2]) -> Result<()> {
    size.into_iter().try_for_each(|side| {
        let is_in_range = (1..=limits::TERRAIN_SIDE).contains(&side);
        check::that(is_in_range, what, side as f32, "from 1 to 16384 pixels")
    })
}

/// Whether an edge of a tile with this `side` lies where another tile adjoins it. A border of the
/// terrain is half a pixel from any such line.
pub fn is_seam([a, b]: [DVec2; 2], side: f64) -> bool {
    [(a.x, b.x), (a.y, b.y)].into_iter().any(|(a, b)| a == b && (a == 0.0 || a == side))
}

impl Terrain {
    /// An empty terrain of `size` pixels, across and down, each `cell_size` wide.
    ///
    /// # Errors
    /// If a side is not from 1 to 16,384 pixels, the cell size is under 1e-6, or the terrain would pass
    /// the limit on coordinates.
    pub fn new(size: [u32; 2], cell_size: f32) -> Result<Self> {
        check_size("side of a terrain", size)?;
        check::that(cell_size >= 1e-6, "cell size of a terrain", cell_size, "at least 1e-6")?;
        let (lattice, side) = (Lattice(size), cell_size * TILE as f32);
        for tiles in lattice.tiles() {
            check::coordinate("extent of a terrain, in whole tiles", tiles as f32 * side)?;
        }
        let solid = Shape::fragment(Part::rect([0.0; 2], [side; 2]));
        let map = TileMap::new(lattice.tiles(), [side; 2], [solid])?;
        let map = map.starting_at(DVec2::splat(-0.5 * f64::from(cell_size)));
        Ok(Self { lattice, cell_size, map })
    }

    /// The terrain of a picture, whose `alpha` is asked for by x and y. A pixel is solid from 128 up.
    /// Soft edges place the surface within a pixel, and the stairs of hard edges become slopes.
    ///
    /// ```
    /// # let (width, height, rgba) = (2, 1, [0, 0, 0, 255, 0, 0, 0, 0]);
    /// let alpha = |x: u32, y: u32| rgba[4 * (y * width + x) as usize + 3];
    /// let level = graze2d::Terrain::from_alpha([width, height], 1.0, alpha)?;
    /// # assert!(level.is_solid([0, 0]) && !level.is_solid([1, 0]));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new), or if the outline is longer than [`limits::TERRAIN_OUTLINE`].
    pub fn from_alpha(
        size: [u32; 2],
        cell_size: f32,
        alpha: impl Fn(u32, u32) -> u8,
    ) -> Result<Self> {
        Self::new(size, cell_size)?.with_picture(&Picture::new(size, &alpha))
    }

    fn with_picture(mut self, picture: &Picture<'_>) -> Result<Self> {
        let mut crossings = Crossings::new(self.lattice);
        picture.add_to(&mut crossings, [0; 2])?;
        let [excess, lack] = weld::patches(&crossings)?;
        let whole = crossings.unite();
        for (brush, solid) in [(&whole, true), (&excess.unite(), false), (&lack.unite(), true)] {
            self.apply(brush, solid);
        }
        Ok(self.traced(&whole))
    }

    /// The terrain of as much of a shape as lies within `size` pixels. The shape is in the terrain's
    /// own units, and not in pixels.
    ///
    /// # Errors
    /// As [`from_alpha`](Self::from_alpha).
    pub fn from_shape(size: [u32; 2], cell_size: f32, shape: &Shape) -> Result<Self> {
        let empty = Self::new(size, cell_size)?;
        let brush = Brush::from(shape.at([0.0; 2])?).on(&empty, DVec2::ZERO, Wrap::default())?;
        Ok(empty.with(&brush))
    }

    /// An empty terrain, filled and ready for queries.
    fn with(mut self, brush: &Spans) -> Self {
        self.apply(brush, true);
        self.traced(brush)
    }

    fn traced(self, made_from: &Spans) -> Self {
        if made_from.len() <= TRACED_AT_ONCE {
            self.map.each_placed(DVec2::ZERO, |_| {});
        }
        self
    }

    /// The pixels across and down.
    pub fn size(&self) -> [u32; 2] {
        self.lattice.0
    }

    /// The side of a pixel.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Empties all that a brush covers. A body's terrain is edited with
    /// [`World::carve`](crate::World::carve).
    ///
    /// # Errors
    /// If a number of the brush is past its limit, or its outline is longer than
    /// [`limits::TERRAIN_OUTLINE`].
    #[doc(alias("dig", "erase", "subtract"))]
    pub fn carve<'a>(&mut self, brush: impl Into<Brush<'a>>) -> Result<TerrainEdit> {
        self.edit(brush.into(), Stroke::Carve, DVec2::ZERO, Wrap::default())
    }

    /// Makes all that a brush covers solid. It fails where [`carve`](Self::carve) does.
    #[doc(alias = "paint")]
    pub fn fill<'a>(&mut self, brush: impl Into<Brush<'a>>) -> Result<TerrainEdit> {
        self.edit(brush.into(), Stroke::Fill, DVec2::ZERO, Wrap::default())
    }

    /// Carves, takes out the pieces that this cut loose, and replaces `islands` with them. The edit's
    /// area and rectangle include them.
    ///
    /// A piece that reaches a border of the terrain is held there. Of a solid that reached none, such
    /// as an asteroid, the largest piece stays.
    ///
    /// # Errors
    /// As [`carve`](Self::carve), or if an island has more edges than a shape can.
    pub fn cut<'a>(
        &mut self,
        brush: impl Into<Brush<'a>>,
        islands: &mut Vec<Island>,
    ) -> Result<TerrainEdit> {
        self.edit(brush.into(), Stroke::Cut(islands), DVec2::ZERO, Wrap::default())
    }

    /// Edits a terrain that is at `origin` in a world.
    pub(crate) fn edit(
        &mut self,
        brush: Brush<'_>,
        stroke: Stroke<'_>,
        origin: DVec2,
        wrap: Wrap,
    ) -> Result<TerrainEdit> {
        let brush = &brush.on(self, origin, wrap)?;
        let Stroke::Cut(islands) = stroke else {
            return Ok(self.apply(brush, matches!(stroke, Stroke::Fill)));
        };
        let mut after = self.clone();
        let mut edit = after.apply(brush, false);
        *islands = after.take_islands(self, &mut edit, origin)?;
        *self = after;
        Ok(edit)
    }

    fn pixel(&self) -> f64 {
        self.cell_size.into()
    }

    #[inline]
    pub(crate) fn map(&self) -> &TileMap {
        &self.map
    }

    pub(crate) fn hash(&self) -> u64 {
        let [width, height] = self.size();
        Hasher::new()
            .word(width)
            .word(height)
            .floats(&[self.cell_size])
            .word(self.map.hash_with_own())
            .finish()
    }

    /// The rectangle of all its pixels, relative to its position.
    pub(crate) fn extent(&self) -> Rect {
        let [width, height] = self.size().map(|pixels| round_up(f64::from(pixels) * self.pixel()));
        Rect::new([0.0; 2], [width, height])
    }

    /// Visits the ends of each edge of the surface, with the terrain at `origin`.
    pub(crate) fn outline(&self, origin: DVec2, mut visit: impl FnMut(Vec2, Vec2)) {
        self.map.each_placed(origin, |tile| {
            for (a, b) in tile.compiled.parts.iter().flat_map(|part| tile.compiled.edges_of(part)) {
                let edge = [a.to_f64(), b.to_f64()];
                if !is_seam(edge, self.pixel() * TILE as f64) {
                    let [a, b] = edge.map(|end| tile.frame.point(end).to_f32());
                    visit(a, b);
                }
            }
        });
    }
}

/// What an edit does under its brush.
pub enum Stroke<'a> {
    Carve,
    Fill,
    /// Carves, and takes out the islands.
    Cut(&'a mut Vec<Island>),
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Terrain");
        fields
            .field("size", &self.size())
            .field("cell_size", &self.cell_size)
            .finish_non_exhaustive()
    }
}
