//! The kinds of collider, and all that differs between them.
//!
//! This is the one place that turns a collider into placed shapes, which are what the narrow phase
//! tests.

use super::swept_aabb::SweptAabb;
use super::terrain::Terrain;
use super::tile_chunk::TileFilter;
use super::tile_map::TileMap;
use crate::error::{Error, Result};
use crate::math::{DVec2, Pose, Rect, Vec2, Wrap};
use crate::narrow_phase::{Limit, Placed};
use crate::shape::Shape;

#[derive(Clone, Debug)]
pub enum Collider {
    Shape(Shape),
    Tiles(TileMap),
    Terrain(Terrain),
}

/// A borrowed [`Collider`].
#[derive(Clone, Copy)]
pub enum ColliderRef<'a> {
    Shape(&'a Shape),
    Tiles(&'a TileMap),
    Terrain(&'a Terrain),
}

/// The cell of a map that a placed shape lies in; `None` for a collider that has no cells.
pub type MapCell = Option<[u32; 2]>;

impl Collider {
    pub fn as_ref(&self) -> ColliderRef<'_> {
        match self {
            Self::Shape(shape) => ColliderRef::Shape(shape),
            Self::Tiles(map) => ColliderRef::Tiles(map),
            Self::Terrain(terrain) => ColliderRef::Terrain(terrain),
        }
    }
}

impl<'a> ColliderRef<'a> {
    /// The collider as queries meet it: one shape, or else a map of tiles.
    #[inline(always)]
    pub fn shape_or_map(self) -> core::result::Result<&'a Shape, &'a TileMap> {
        match self {
            Self::Shape(shape) => Ok(shape),
            Self::Tiles(map) => Err(map),
            Self::Terrain(terrain) => Err(terrain.map()),
        }
    }

    #[inline(always)]
    pub fn map(self) -> Option<&'a TileMap> {
        self.shape_or_map().err()
    }

    /// The shapes that the collider is made of, each once. A terrain's solid tile stands for all.
    pub fn shapes(self) -> &'a [Shape] {
        self.shape_or_map().map_or_else(TileMap::shapes, core::slice::from_ref)
    }

    /// The shape that a result with this cell names a part of.
    pub fn shape_in(self, cell: MapCell) -> Option<&'a Shape> {
        match self {
            Self::Tiles(map) => Some(&map.shapes()[map.get(cell?)?.index()]),
            Self::Shape(_) | Self::Terrain(_) => self.shapes().first(),
        }
    }

    /// The AABB that a tile map or a terrain has now, relative to its position.
    pub fn map_extent(self) -> Option<Rect> {
        match self {
            Self::Shape(_) => None,
            Self::Tiles(map) => Some(map.extent()),
            Self::Terrain(terrain) => Some(terrain.extent()),
        }
    }

    /// A hash of all that affects a query.
    pub fn hash(self) -> u64 {
        match self {
            Self::Shape(shape) => shape.compiled().fingerprint,
            Self::Tiles(map) => map.hash(),
            Self::Terrain(terrain) => terrain.hash(),
        }
    }

    /// Visits the collider's shapes that the swept AABB `path` may touch `within` a filter of
    /// tiles and a time. Its move is relative to the collider. `origin` replaces the position in `pose`.
    #[inline]
    pub fn each_shape_along(
        self,
        pose: &Pose,
        origin: DVec2,
        path: SweptAabb,
        within: (TileFilter, &Limit),
        mut visit: impl FnMut(Placed<'a>, MapCell),
    ) {
        match self.shape_or_map() {
            Ok(shape) => visit(Placed::new(shape, pose, origin), None),
            Err(map) => map.along(origin, path, within, |tile, at| visit(tile, Some(at))),
        }
    }

    /// Visits all the collider's shapes.
    pub fn each_shape(self, pose: &Pose, mut visit: impl FnMut(Placed<'a>)) {
        let origin = pose.position.to_f64();
        match self.shape_or_map() {
            Ok(shape) => visit(Placed::new(shape, pose, origin)),
            Err(map) => map.each_placed(origin, visit),
        }
    }

    /// Checks that the collider can have a pose, at one end of a motion that has this `turn`.
    #[inline]
    pub fn check_pose(self, pose: &Pose, turn: f32, wrap: Wrap) -> Result<()> {
        match self {
            Self::Shape(shape) => {
                pose.check(shape.compiled().largest)?;
                wrap.check_shape(shape, pose, turn)
            }
            Self::Tiles(_) | Self::Terrain(_) => {
                pose.check(0.0)?;
                let is_upright = pose.angle == 0.0 && pose.scale == 1.0 && !pose.flip;
                let error =
                    Error::Unsupported("a tile map or a terrain cannot turn, scale or flip");
                if is_upright { Ok(()) } else { Err(error) }
            }
        }
    }

    /// Checks a map's size against the limits of a wrapped world. A shape's size depends on
    /// its pose, so [`check_pose`](Self::check_pose) checks that.
    pub fn check_size(self, wrap: Wrap) -> Result<()> {
        let map = match self {
            Self::Shape(_) => return Ok(()),
            Self::Tiles(map) => map,
            Self::Terrain(terrain) => {
                let what = "width of a terrain along an axis that wraps";
                return wrap.check_width(what, terrain.extent().max);
            }
        };
        let ([across, down], cell) = (map.size(), map.cell_size());
        let span = Vec2::new(across as f32 * cell.x, down as f32 * cell.y);
        wrap.check_width("width of a tile map along an axis that wraps", span)?;
        // A tile may be transposed, so its reach counts on both axes.
        map.shapes().iter().try_for_each(|shape| wrap.check_reach([shape.reach(); 2].into()))
    }
}
