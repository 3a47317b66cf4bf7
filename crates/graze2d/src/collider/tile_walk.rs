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
/// The same in a terrain, whose tiles cost more to test and so are better met in order.
const SHORT_TERRAIN_MOVE: f64 = 0.5;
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

    /// The tile in a chunk's cell, if it passes a filter.
    #[inline(always)]
    fn admitted(&self, filter: TileFilter, cell: [u32; 2], chunk: &TileChunk) -> Option<Tile> {
        chunk.get(cell).filter(|tile| filter.admits(self.tiles.facts[tile.index()].layers))
    }

    /// Offers at least the cells whose tiles may reach a range and pass a filter, until `visit`
    /// returns false.
    #[inline(always)]
    fn each_in<'a>(
        &'a self,
        range: CellRange,
        filter: TileFilter,
        mut visit: impl FnMut([u32; 2], &'a TileChunk) -> bool,
    ) {
        let (counts, CellRange { first, last }) =
            (move |all: &TileSummary| filter.admits(all.layers), range);
        // No tile of a terrain overhangs, and a few cost less to look up than to walk to.
        if !self.is_terrain() || (last[0] - first[0]) | (last[1] - first[1]) > 1 {
            return self.chunks.each_in(range, counts, visit);
        }
        for y in first[1]..last[1] + 1 {
            for x in first[0]..last[0] + 1 {
                let cell = [x as u32, y as u32];
                if self.has_cell(cell)
                    && let Some(chunk) = self.chunks.chunk(cell)
                    && !visit(cell, chunk)
                {
                    return;
                }
            }
        }
    }

    /// Whether no tile that passes a filter is near an AABB, which is relative to the map's position.
    #[inline(always)]
    pub(crate) fn is_clear(&self, aabb: Aabb, filter: TileFilter) -> bool {
        let mut is_clear = true;
        self.each_in(
            self.range(aabb),
            filter,
            #[inline(always)]
            |cell, chunk| {
                let in_tile = || aabb.moved(-self.corner(cell)).grown(2.0 * self.margin());
                is_clear = self.admitted(filter, cell, chunk).is_none()
                    || chunk.own(cell).is_some_and(|own| !own.may_touch(in_tile()));
                is_clear
            },
        );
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
            let (Some(tile), own) = (self.admitted(filter, cell, chunk), chunk.own(cell)) else {
                return;
            };
            let in_tile =
                || SweptAabb { aabb: aabb.moved(-self.corner(cell)), by: by * limit.get() };
            if aabb.time_of_entry(by, self.aabb(cell, tile, own)) <= limit.get()
                && own.is_none_or(|own| own.may_meet(in_tile()))
            {
                visit(self.placed(origin, cell, tile, own), cell);
            }
        };
        if self.in_cells(by).largest()
            > if self.is_terrain() { SHORT_TERRAIN_MOVE } else { SHORT_MOVE }
        {
            if self.in_cells(by).largest() < MEDIUM_MOVE
                && !self.is_terrain()
                && self.is_clear(swept, filter)
            {
                return;
            }
            let half = self.in_cells(aabb.grown(self.margin()).half);
            let cells = Aabb { center: self.in_cells(aabb.center - self.start), half };
            let path = Path::new(cells, self.in_cells(by), limit);
            return self.chunks.each_along(self.range(swept), &path, counts, offer);
        }
        self.each_in(self.range(swept), filter, |cell, chunk| {
            offer(cell, chunk);
            limit.get() != STOP
        });
    }
}
