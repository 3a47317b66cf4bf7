//! The tiles in the way of a swept AABB: a range of cells for a short move, and a DDA for a long
//! one.
//!
//! A tile is offered if its own AABB, padded for rounding, is in the way, and in a terrain only if
//! it has a solid sample near. So what is offered depends on neither the walk nor the other tiles.

use super::chunks::{CellRange, Path, cell_at};
use super::swept_aabb::SweptAabb;
use super::tile::Tile;
use super::tile_chunk::{TileChunk, TileFilter, TileSummary};
use super::tile_map::TileMap;
use crate::math::tolerance::F32_ERROR;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::{Limit, Placed, STOP};

/// A move of up to this many cells on each axis is taken as the range of cells that it covers.
const SHORT_MOVE: f64 = 2.0;
/// Up to this many, that range is mostly empty in a sparse map, and is tried before the DDA.
const MEDIUM_MOVE: f64 = 256.0;

impl TileMap {
    /// The padding of a tile's AABB, in world units.
    #[inline(always)]
    pub(super) fn margin(&self) -> f64 {
        f64::from(F32_ERROR) * self.cell_size().to_f64().largest()
    }

    #[inline(always)]
    pub(super) fn in_cells(&self, vector: DVec2) -> DVec2 {
        DVec2::new(vector.x * self.density.x, vector.y * self.density.y)
    }

    /// The cells that an AABB, relative to the map's position, touches or nearly does.
    #[inline(always)]
    pub(super) fn range(&self, aabb: Aabb) -> CellRange {
        let aabb = aabb.grown(2.0 * self.margin());
        let [first, last] = [aabb.min(), aabb.max()].map(|at| self.in_cells(at - self.start));
        CellRange {
            first: [cell_at(first.x), cell_at(first.y)],
            last: [cell_at(last.x), cell_at(last.y)],
        }
    }

    /// The tile in a chunk's cell, if it passes a filter and may touch an AABB.
    #[inline(always)]
    fn admitted(
        &self,
        (filter, aabb): (TileFilter, &Aabb),
        cell: [u32; 2],
        chunk: &TileChunk,
    ) -> Option<Tile> {
        let tile =
            chunk.get(cell).filter(|tile| filter.admits(self.tiles.facts[tile.index()].layers));
        let aabb = || aabb.moved(-self.corner(cell)).grown(self.margin());
        tile.filter(|_| chunk.own(cell).is_none_or(|own| own.may_touch(aabb())))
    }

    /// Whether no tile that passes a filter is near an AABB, which is relative to the map's position.
    #[inline(always)]
    pub(crate) fn is_clear(&self, aabb: Aabb, filter: TileFilter) -> bool {
        let (counts, mut is_clear) = (move |all: &TileSummary| filter.admits(all.layers), true);
        self.chunks.each_in(self.range(aabb), counts, |cell, chunk| {
            is_clear = self.admitted((filter, &aabb), cell, chunk).is_none();
            is_clear
        });
        is_clear
    }

    /// Visits the tiles that pass a filter and that the swept AABB may touch by the time `limit`, with
    /// the map at `origin`. Their order does not depend on which tiles were once set.
    #[inline]
    pub(super) fn along<'a>(
        &'a self,
        origin: DVec2,
        SweptAabb { aabb, by }: SweptAabb,
        (filter, limit): (TileFilter, &Limit),
        mut visit: impl FnMut(Placed<'a>, [u32; 2]),
    ) {
        let aabb = aabb.moved(-origin).grown(self.margin());
        let (counts, swept) = (move |all: &TileSummary| filter.admits(all.layers), aabb.swept(by));
        let mut offer = |cell: [u32; 2], chunk: &'a TileChunk| {
            let Some(tile) = self.admitted((filter, &swept), cell, chunk) else { return };
            if aabb.time_of_entry(by, self.aabb(cell, tile, chunk.own(cell))) <= limit.get() {
                visit(self.placed(origin, cell, tile, chunk.own(cell)), cell);
            }
        };
        if self.in_cells(by).largest() > SHORT_MOVE {
            if self.in_cells(by).largest() < MEDIUM_MOVE && self.is_clear(swept, filter) {
                return;
            }
            let half = self.in_cells(aabb.grown(self.margin()).half);
            let cells = Aabb { center: self.in_cells(aabb.center - self.start), half };
            let path = Path::new(cells, self.in_cells(by), limit);
            return self.chunks.each_along(self.range(swept), &path, counts, offer);
        }
        self.chunks.each_in(self.range(swept), counts, |cell, chunk| {
            offer(cell, chunk);
            limit.get() != STOP
        });
    }
}
