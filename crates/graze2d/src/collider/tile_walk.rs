//! The tiles in a query's way: along a swept AABB by a walk over the chunks, or region by region.
//!
//! A tile is offered if its own AABB, padded for rounding, is in the way. So what is offered
//! depends on neither the walk nor the other tiles.

use super::chunks::{CellRange, FARTHEST_CELL, Path, Region};
use super::swept_aabb::SweptAabb;
use super::tile_chunk::TileChunk;
use super::tile_map::TileMap;
use crate::math::tolerance::F32_ERROR;
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::{Limit, Placed, STOP};

/// A move of up to this many cells on each axis is taken as the range of cells that it covers.
const SHORT_MOVE: f64 = 2.0;

/// The cell of a coordinate that is in cells; on a boundary, either neighbour.
#[inline(always)]
fn cell_at(place: f64) -> i32 {
    // Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits.
    let farthest = f64::from(FARTHEST_CELL);
    ((place.at_least(-farthest).at_most(farthest) - 0.5) + (3u64 << 51) as f64).to_bits() as i32
}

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

    /// Visits the tiles that the swept AABB may touch by the time `limit`, with the map at
    /// `origin`. Their order does not depend on which tiles were once set.
    #[inline]
    pub(super) fn along<'a>(
        &'a self,
        origin: DVec2,
        SweptAabb { aabb, by }: SweptAabb,
        limit: &Limit,
        mut visit: impl FnMut(Placed<'a>, [u32; 2]),
    ) {
        let (aabb, middle) =
            (aabb.moved(-origin).grown(self.margin()), self.cell_size().to_f64() * 0.5);
        let mut offer = |cell: [u32; 2], chunk: &TileChunk| {
            let Some(tile) = chunk.get(cell) else { return };
            let tile_aabb = self.tiles.aabb(tile).moved(self.corner(cell) + middle);
            if aabb.time_of_entry(by, tile_aabb) <= limit.get() {
                visit(self.placed(origin, cell, tile), cell);
            }
        };
        let half = self.in_cells(aabb.grown(self.margin()).half);
        let (cells, by) = (Aabb { center: self.in_cells(aabb.center), half }, self.in_cells(by));
        if by.largest() > SHORT_MOVE {
            return self.chunks.each_along(&Path::new(cells, by, limit), offer);
        }
        let swept = cells.swept(by);
        let [first, last] = [swept.min(), swept.max()].map(|at| [cell_at(at.x), cell_at(at.y)]);
        self.chunks.each_in(CellRange { first, last }, |cell, chunk| {
            offer(cell, chunk);
            limit.get() != STOP
        });
    }

    /// An AABB of a region's tiles, relative to the map's position, with its cells and whether they
    /// are all solid.
    #[inline(always)]
    pub(super) fn measure(&self, region: &Region<'_, TileChunk>) -> (Aabb, CellRange, bool) {
        let ((cells, is_solid), size) = (region.cells(), self.cell_size().to_f64());
        let [first, last] =
            [cells.first, cells.last].map(|cell| self.corner(cell.map(|at| at as u32)));
        if is_solid {
            return (Aabb::spanning(first, last + size), cells, true);
        }
        if let Some(tile) = region.cell().and_then(|(cell, chunk)| chunk.get(cell)) {
            return (self.tiles.aabb(tile).moved(first + size * 0.5), cells, false);
        }
        let (all, overhang) = (region.summary().aabb, region.overhang());
        let (mut min, mut max) = (all.min.to_f64(), all.max.to_f64());
        if overhang != super::chunks::Summary::overhang(region.summary()) {
            let [left, up, right, down] = overhang.map(f64::from);
            min = min.at_least(DVec2::new(-left * size.x, -up * size.y));
            max = max.at_most(size + DVec2::new(right * size.x, down * size.y));
        }
        (Aabb::spanning(first + min, last + max), cells, false)
    }

    /// Calls `open` from the top down with an AABB, in the map's own frame, of the tiles of each
    /// occupied region, and goes into the region if it returns true. The flag is true where nothing
    /// finer is worth opening: for one tile, or a region that its tiles fill wholly.
    #[allow(dead_code)]
    pub(crate) fn descend(&self, open: &mut impl FnMut(Aabb, bool) -> bool) {
        self.chunks.region().into_iter().for_each(|all| self.descend_into(&all, open));
    }

    fn descend_into(
        &self,
        region: &Region<'_, TileChunk>,
        open: &mut impl FnMut(Aabb, bool) -> bool,
    ) {
        let (aabb, _, is_solid) = self.measure(region);
        if open(aabb, is_solid || region.cell().is_some()) {
            region.halves().iter().flatten().for_each(|half| self.descend_into(half, open));
        }
    }
}
