//! The grid's search by distance: branch and bound over ranges of cells, and then over each cell's
//! BVH, the nearer branch first. An AABB and a distance go in, and every proxy that is still within
//! that distance comes out, perhaps more than once.

use super::Grid;
use super::node::CHILD;
use crate::broad_phase::proxy::{PROXY_BITS, ProxyId};
use crate::math::simd::{set_lanes, vectorized};
use crate::math::tolerance::{F32_ERROR, F32_ROUNDING};
use crate::math::{Aabb, DVec2, Ordered, Rect};
use core::cell::Cell;
use fearless_simd::prelude::*;

/// The first and the last cell of a range.
type CellRange = [[u32; 2]; 2];

struct Search<'a> {
    grid: &'a Grid,
    aabb: Aabb,
    outer: Rect,
    mask: u32,
    limit: &'a Cell<f64>,
    visit: &'a mut dyn FnMut(ProxyId),
}

impl Grid {
    /// Visits the proxies on a layer of `mask` that are within `limit` of `aabb`, and in `region`.
    /// `visit` may lower the limit.
    pub fn near(
        &self,
        [aabb, region]: [Aabb; 2],
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(ProxyId),
    ) {
        if self.stats.len == 0 {
            return;
        }
        // An AABB in the grid may have been rounded inwards.
        let rounding =
            f64::from(F32_ROUNDING) * (aabb.center.largest() + aabb.half.largest() + limit.get());
        let aabb = aabb.grown(rounding);
        let search = &mut Search { grid: self, aabb, outer: aabb.outward(), mask, limit, visit };
        let region = region.grown(rounding);
        search.cells([self.cells.of(region.min()), self.cells.of(region.max())]);
        if self.stats.big > 0 {
            search.node(0);
        }
    }
}

impl Search<'_> {
    /// The squared distance to a range of cells. Those of the border reach to the grid's bounds.
    fn gap_squared(&self, [first, last]: CellRange) -> f64 {
        let Grid { cells, stats, .. } = self.grid;
        let (min, max) = (stats.bounds.min.to_f64(), stats.bounds.max.to_f64());
        let side = 1.0 / cells.density.x;
        let line = |axis: usize, line: u32, origin: f64, [min, max]: [f64; 2]| match line {
            0 => min,
            _ if line == cells.count[axis] => max,
            _ => origin + f64::from(line) * side,
        };
        let corner = |[x, y]: [u32; 2]| {
            DVec2::new(
                line(0, x, cells.origin.x, [min.x, max.x]),
                line(1, y, cells.origin.y, [min.y, max.y]),
            )
        };
        let range = Aabb::spanning(corner(first), corner(last.map(|cell| cell + 1)));
        self.aabb.gap_squared(range.grown(cells.padding))
    }

    fn cells(&mut self, [first, last]: CellRange) {
        let differences = [0, 1].map(|axis| first[axis] ^ last[axis]);
        let axis = usize::from(differences[1] > differences[0]);
        let Some(level) = differences[axis].checked_ilog2() else {
            return self.node(1 + self.grid.cells.index(first));
        };
        if self.grid.pyramid.layers(level, first) & self.mask == 0 {
            return;
        }
        // The range is split where the least square of the pyramid that holds it is.
        let (mut halves, middle) = ([[first, last]; 2], last[axis] >> level << level);
        (halves[0][1][axis], halves[1][0][axis]) = (middle - 1, middle);
        let gaps = halves.map(|half| self.gap_squared(half));
        let nearer = usize::from(gaps[1] < gaps[0]);
        for half in [nearer, 1 - nearer] {
            if gaps[half] <= self.limit.get() * self.limit.get() {
                self.cells(halves[half]);
            }
        }
    }

    fn node(&mut self, at: usize) {
        let node = &self.grid.nodes[at];
        let (gaps, mut lanes) = vectorized!(simd => {
            let (gaps, lanes) = node.gaps_squared(simd, &self.outer, self.mask);
            (gaps.to_array(), lanes)
        });
        while lanes != 0 {
            let nearer = |a: usize, b: usize| if gaps[b] < gaps[a] { b } else { a };
            let lane = set_lanes(lanes).reduce(nearer).unwrap_or(0);
            let limit = (self.limit.get() * self.limit.get()) as f32;
            if gaps[lane] > (limit * (1.0 + F32_ERROR)).at_least(f32::MIN_POSITIVE) {
                return;
            }
            lanes &= !(1 << lane);
            match node.items[lane] {
                item if item & CHILD == 0 => (self.visit)(item & PROXY_BITS),
                _ => self.node(node.child(lane)),
            }
        }
    }
}
