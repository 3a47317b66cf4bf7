//! Branch and bound over a tile map's regions: for the nearest tile, the first that a large shape
//! meets, or those on the surface of a solid.
//!
//! A region's AABB holds all its tiles. The cheaper half of a region is opened first, and of equal
//! halves the one with the lower cells, so the order depends only on the present tiles.

use super::chunks::{CellRange, Region, Summary};
use super::tile_chunk::{TileChunk, TileFilter, TileSummary};
use super::tile_map::TileMap;
use crate::math::tolerance::EPSILON;
use crate::math::{Aabb, DVec2, Ordered, sqrt};
use crate::narrow_phase::{Limit, Placed};
use crate::shape::CompiledPart;

/// An AABB that covers more cells than this is large: its shape may pass most of them by.
const FEW_CELLS: f64 = 64.0;

/// Some tiles of a map, as a search sees them.
pub struct Patch<'a> {
    /// Holds the tiles, in the world.
    pub aabb: Aabb,
    /// A bound on the reach of the tiles, each from its own cell.
    pub reach: f64,
    cells: CellRange,
    is_solid: bool,
    summary: &'a TileSummary,
}

impl Patch<'_> {
    /// The lowest `[row, column]` that a tile here can have.
    pub fn first_cell(&self) -> [u32; 2] {
        [self.cells.first[1] as u32, self.cells.first[0] as u32]
    }

    /// The layers that parts here may have, with those of sensors or without.
    pub fn layers(&self, sensors: bool) -> u32 {
        self.summary.layers[0] | if sensors { self.summary.layers[1] } else { 0 }
    }

    pub fn may_have_sensors(&self) -> bool {
        self.summary.layers[1] != 0 && !self.is_solid
    }

    /// Whether a test of the whole patch could save more than it costs.
    pub fn has_many_cells(&self) -> bool {
        let CellRange { first, last } = self.cells;
        (last[0] - first[0]) + (last[1] - first[1]) >= 3
    }
}

/// One search. Regions are opened if their cost is within the limit, and they are still wanted.
pub struct TileSearch<'a> {
    /// Tiles that do not touch this AABB may be left out.
    pub within: Aabb,
    pub cost: &'a dyn Fn(&Patch<'_>) -> f64,
    pub limit: &'a Limit,
    pub wanted: &'a dyn Fn(&Patch<'_>) -> bool,
}

type VisitTile<'a, 'v> = &'v mut dyn FnMut(Placed<'a>, [u32; 2]);

impl TileMap {
    #[inline]
    pub(crate) fn is_large(&self, aabb: Aabb) -> bool {
        let cells = self.in_cells(aabb.half) * 2.0 + DVec2::splat(1.0);
        cells.x * cells.y > FEW_CELLS
    }

    /// The region's patch, with its AABB relative to the map's position.
    #[inline(always)]
    fn patch<'a>(&self, region: &Region<'a, TileChunk>) -> Patch<'a> {
        let ((cells, is_solid), summary) = (region.cells(), region.summary());
        let corner = |cell: [i32; 2]| self.corner(cell.map(|at| at as u32));
        let (first, last, size) =
            (corner(cells.first), corner(cells.last), self.cell_size().to_f64());
        let aabb = if is_solid {
            Aabb::spanning(first, last + size)
        } else if let Some((cell, chunk)) = region.cell()
            && let Some(tile) = chunk.get(cell)
        {
            self.aabb(cell, tile, chunk.own(cell))
        } else {
            let (mut min, mut max) = (summary.aabb.min.to_f64(), summary.aabb.max.to_f64());
            if region.overhang() != summary.overhang() {
                let [left, up, right, down] = region.overhang().map(f64::from);
                min = min.at_least(DVec2::new(-left * size.x, -up * size.y));
                max = max.at_most(size + DVec2::new(right * size.x, down * size.y));
            }
            Aabb::spanning(first + min, last + max)
        };
        let farthest = summary.aabb.min.to_f64().abs().at_least(summary.aabb.max.to_f64().abs());
        Patch { aabb, reach: 2.0 * (farthest + size).largest(), cells, is_solid, summary }
    }

    /// Calls `open` from the top down with an AABB, in the map's own frame, of the tiles of each
    /// occupied region, and goes into the region if it returns true. The flag is true where nothing
    /// finer is worth opening: for one tile, or a region that its tiles fill wholly. Last come the
    /// [`TileSummary::layers`] that the region may have.
    pub(crate) fn descend(&self, open: &mut impl FnMut(Aabb, bool, [u32; 2]) -> bool) {
        self.chunks
            .region(&CellRange::ALL)
            .into_iter()
            .for_each(|all| self.descend_into(&all, open));
    }

    /// As [`descend`](Self::descend) but faster, for a map whose tiles stay in their cells and are all
    /// on the same layers. The regions are the nodes of its tree.
    pub(crate) fn descend_by_cells(
        &self,
        filter: TileFilter,
        open: &mut impl FnMut(Aabb, bool) -> bool,
    ) {
        if filter.admits(self.chunks.summary().layers) {
            self.chunks.descend(&mut |corner, [width, height], is_finest| {
                let DVec2 { x, y } = self.cell_size().to_f64() * 0.5;
                let half = DVec2::new(x * f64::from(width), y * f64::from(height));
                open(
                    Aabb { center: self.corner(corner.map(|at| at as u32)) + half, half },
                    is_finest,
                )
            });
        }
    }

    fn descend_into(
        &self,
        region: &Region<'_, TileChunk>,
        open: &mut impl FnMut(Aabb, bool, [u32; 2]) -> bool,
    ) {
        let Patch { aabb, is_solid, summary, .. } = self.patch(region);
        let tile = region.cell().and_then(|(cell, chunk)| chunk.get(cell));
        let layers = tile.map_or(summary.layers, |tile| self.tiles.facts[tile.index()].layers);
        if open(aabb, is_solid || tile.is_some(), layers) {
            region
                .halves(&CellRange::ALL)
                .iter()
                .flatten()
                .for_each(|half| self.descend_into(half, open));
        }
    }

    /// Visits the tiles that a search opens, with the map at `origin`.
    pub(crate) fn search<'a>(
        &'a self,
        origin: DVec2,
        search: &TileSearch<'_>,
        visit: VisitTile<'a, '_>,
    ) {
        let range = self.range(search.within.moved(-origin));
        let walk = Descent { map: self, origin, range, search };
        if let Some(all) = self.chunks.region(&range) {
            walk.open(&all, &walk.costed(&all), visit);
        }
    }

    /// Visits, nearest first, the tiles within `limit`, a squared distance, of a mover. It leaves
    /// out those that solid tiles surround or that only a longer push could bring it to rest on, and
    /// marks the sides that two solid tiles share.
    /// `blocks` tells whether a part with these layers and this mask is solid to the query.
    pub(crate) fn each_exposed<'a>(
        &'a self,
        origin: DVec2,
        mover: &Placed<'_>,
        limit: &Limit,
        blocks: &dyn Fn(u32, u32) -> bool,
        visit: VisitTile<'a, '_>,
    ) {
        let counts = |summary: &TileSummary| blocks(summary.solid_layers, summary.solid_mask);
        let is_solid = |cells: CellRange| self.chunks.is_solid(cells, &counts);
        let aabb = mover.padded_aabb();
        // Of a flat surface, the tile that is nearest to the centre mostly gives the shortest push.
        let cost = |patch: &Patch<'_>| Aabb::around(aabb.center, 0.0).gap_squared(patch.aabb);
        // What overhangs to the right reaches a cell from its left.
        let sides = [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]];
        let buried = |cells: CellRange| sides.map(|side| is_solid(cells.reached_by(side)));
        let convex = mover.convex_aabb();
        let wanted = |patch: &Patch<'_>| {
            let is_in_reach = aabb.gap_squared(patch.aabb) <= limit.get();
            if !(is_in_reach && patch.is_solid) {
                return is_in_reach;
            }
            // A terrain's surface is always clear of its solid tiles.
            let is_in_terrain = self.is_terrain() && counts(patch.summary);
            !(is_in_terrain || is_solid(patch.cells.reached_by([1; 4])))
                && convex.is_none_or(|convex| {
                    let slack =
                        EPSILON * (mover.reach() + mover.travel + patch.reach) + self.margin();
                    let push = push_onto_flat(convex, patch.aabb, buried(patch.cells))
                        - DVec2::splat(slack);
                    push.at_least(DVec2::ZERO).length_squared() <= limit.get()
                })
        };
        let (within, limit) = (aabb.grown(sqrt(limit.get())), &Limit::new(f64::MAX));
        self.search(
            origin,
            &TileSearch { within, cost: &cost, limit, wanted: &wanted },
            &mut |tile, cell| {
                let own =
                    CellRange { first: cell.map(|at| at as i32), last: cell.map(|at| at as i32) };
                visit(Placed { buried: buried(own), ..tile }, cell);
            },
        );
    }

    /// The layers of the tiles' parts that are no sensors.
    pub(crate) fn layers(&self) -> u32 {
        self.chunks.summary().layers[0]
    }

    /// Whether any tile has a sensor part that is on some layer.
    pub(crate) fn has_sensors(&self) -> bool {
        self.chunks.summary().layers[1] != 0
    }

    /// Whether any shape fills its cell with a part that passes a test.
    pub(crate) fn any_filling(&self, test: impl Fn(&CompiledPart) -> bool) -> bool {
        let mut shapes = self.shapes().iter().zip(self.tiles.facts.iter());
        shapes.any(|(shape, facts)| {
            facts.filling.is_some_and(|part| test(&shape.compiled().parts[part]))
        })
    }
}

/// The least push on each axis after which a convex mover with this exact AABB rests on a solid box.
/// A side whose ends are both `buried` is part of a flat, which the mover must be wholly beyond.
fn push_onto_flat(mover: Aabb, solid: Aabb, buried: [bool; 4]) -> DVec2 {
    let (apart, half) = (solid.center - mover.center, solid.half + mover.half);
    let along = |axis: usize, apart: f64, half: f64| {
        let past = |side: usize, push: f64| if buried[side] { f64::INFINITY } else { push.abs() };
        match buried[1 - axis] && buried[3 - axis] && buried != [true; 4] {
            true => past(axis, apart - half).at_most(past(axis + 2, apart + half)),
            false => apart.abs() - half,
        }
    };
    DVec2::new(along(0, apart.x, half.x), along(1, apart.y, half.y))
}

/// A search under way.
struct Descent<'a, 's> {
    map: &'a TileMap,
    origin: DVec2,
    range: CellRange,
    search: &'s TileSearch<'s>,
}

impl<'a> Descent<'a, '_> {
    #[inline(always)]
    fn costed(&self, region: &Region<'a, TileChunk>) -> (Patch<'a>, f64) {
        let mut patch = self.map.patch(region);
        patch.aabb = patch.aabb.moved(self.origin).grown(self.map.margin());
        let cost = (self.search.cost)(&patch);
        (patch, cost)
    }

    fn open(
        &self,
        region: &Region<'a, TileChunk>,
        (patch, cost): &(Patch<'_>, f64),
        visit: VisitTile<'a, '_>,
    ) {
        let TileSearch { limit, wanted, .. } = self.search;
        if *cost > limit.get() || *cost == f64::INFINITY || !wanted(patch) {
            return;
        }
        if let Some((cell, chunk)) = region.cell() {
            return chunk.get(cell).into_iter().for_each(|tile| {
                visit(self.map.placed(self.origin, cell, tile, chunk.own(cell)), cell)
            });
        }
        match &region.halves(&self.range) {
            [Some(lower), Some(higher)] => {
                let halves = [(lower, self.costed(lower)), (higher, self.costed(higher))];
                let first = usize::from(halves[1].1.1 < halves[0].1.1);
                [first, 1 - first]
                    .into_iter()
                    .for_each(|at| self.open(halves[at].0, &halves[at].1, visit));
            }
            halves => {
                halves.iter().flatten().for_each(|half| self.open(half, &self.costed(half), visit))
            }
        }
    }
}
