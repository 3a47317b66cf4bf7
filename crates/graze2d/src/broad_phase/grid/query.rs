//! Queries of the grid with one AABB. An AABB at rest visits the cells that it covers. A moving one
//! walks the cells by a DDA, and descends each cell's BVH by the slab test, nearest first. Both
//! visit every proxy whose AABB they touch, and may also visit a proxy that was removed.

use super::Grid;
use super::node::{BRANCH, CHILD, SlabRay, cell_flags};
use crate::broad_phase::proxy::{PROXY_BITS, ProxyId};
use crate::math::simd::{LANES, set_lanes, vectorized};
use crate::math::{Aabb, DVec2, Ordered, Rect};
use core::cell::Cell;
use fearless_simd::{prelude::*, u32x8};

type Visit<'a> = &'a mut dyn FnMut(ProxyId);

impl Grid {
    /// Checks that the grid stores an AABB around `aabb` for a proxy, and that a query finds it.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self, id: ProxyId, aabb: &Rect, layers: u32) {
        let stored = self.aabbs.get(id as usize).unwrap_or(&Rect::EMPTY);
        if aabb.is_empty() {
            return assert!(stored.is_empty(), "the grid still has proxy {id}");
        }
        assert!(
            stored.contains(aabb) && self.bounds().contains(aabb),
            "proxy {id} has left its box"
        );
        for corner in [aabb.min, aabb.max] {
            let mut is_found = false;
            self.overlapping(&Rect::new(corner, corner), layers, &mut |hit| is_found |= hit == id);
            assert!(is_found, "the grid has lost proxy {id}");
        }
    }

    /// Visits the proxies on a layer of `mask` whose AABBs overlap `aabb`. Each comes once, unless
    /// a removal left a stale item of it behind.
    pub fn overlapping(&self, aabb: &Rect, mask: u32, visit: Visit<'_>) {
        self.overlapping_until(aabb, mask, &Cell::new(1.0), visit);
    }

    /// As [`overlapping`](Self::overlapping), but it ends soon after `visit` makes `limit` negative.
    pub fn overlapping_until(&self, aabb: &Rect, mask: u32, limit: &Cell<f64>, visit: Visit<'_>) {
        if self.stats.len == 0 {
            return;
        }
        let [left, bottom] = self.cells.of(aabb.min.to_f64());
        let [right, top] = self.cells.of(aabb.max.to_f64());
        vectorized!(simd => for y in (bottom..top + 1).take_while(|_| limit.get() >= 0.0) {
            for x in left..right + 1 {
                // Past the query's first column or row, only the proxies that start there are new.
                let wanted = [mask, cell_flags(x != left, y != bottom)];
                let root = 1 + self.cells.index([x, y]);
                self.overlapping_node(simd, root, aabb, wanted, limit, visit);
            }
        });
        if self.stats.big > 0 {
            self.overlapping_tree(0, aabb, [mask, 0], limit, visit);
        }
    }

    /// Whether an AABB may overlap that of any proxy on a layer of `mask`. An AABB that is over two
    /// cells wide or tall is tested only against the bounds of them all.
    #[inline(always)]
    pub fn may_overlap<S: Simd>(&self, simd: S, aabb: &Rect, mask: u32) -> bool {
        let (low, high) = (self.cells.of(aabb.min.to_f64()), self.cells.of(aabb.max.to_f64()));
        if low == high && self.stats.big == 0 {
            return self.any_under(simd, 1 + self.cells.index(low), aabb, mask);
        } else if (high[0] - low[0]) | (high[1] - low[1]) > 1 {
            return self.bounds().overlaps(aabb);
        }
        let corners = [low, [low[0], high[1]], [high[0], low[1]], high];
        let roots = corners.map(|cell| 1 + self.cells.index(cell));
        let (mut found, mut has_children) = (false, false);
        for root in roots.into_iter().chain([0]) {
            let node = &self.nodes[root];
            let lanes = node.overlapping(simd, aabb, mask, 0);
            found |= lanes & !node.children(simd).to_bitmask() != 0;
            has_children |= lanes != 0;
        }
        found
            || (has_children
                && roots.into_iter().chain([0]).any(|root| self.any_in_tree(root, aabb, mask)))
    }

    #[inline(always)]
    fn any_under<S: Simd>(&self, simd: S, at: usize, aabb: &Rect, mask: u32) -> bool {
        let node = &self.nodes[at];
        let lanes = node.overlapping(simd, aabb, mask, 0);
        let children = lanes & node.children(simd).to_bitmask();
        (lanes != children)
            | set_lanes(children).any(|lane| self.any_in_tree(node.child(lane), aabb, mask))
    }

    #[inline(never)]
    fn any_in_tree(&self, at: usize, aabb: &Rect, mask: u32) -> bool {
        vectorized!(simd => self.any_under(simd, at, aabb, mask))
    }

    /// The number of cells that a query with this AABB reads.
    pub fn cells_under(&self, aabb: Aabb) -> usize {
        let ([left, bottom], [right, top]) = (self.cells.of(aabb.min()), self.cells.of(aabb.max()));
        (right - left + 1) as usize * (top - bottom + 1) as usize
    }

    #[inline(always)]
    fn overlapping_node<S: Simd>(
        &self,
        simd: S,
        at: usize,
        aabb: &Rect,
        wanted @ [mask, flags]: [u32; 2],
        limit: &Cell<f64>,
        visit: Visit<'_>,
    ) {
        let node = &self.nodes[at];
        for lane in set_lanes(node.overlapping(simd, aabb, mask, flags)) {
            match node.items[lane] {
                item if item & CHILD == 0 => visit(item & PROXY_BITS),
                _ => self.overlapping_tree(node.child(lane), aabb, wanted, limit, visit),
            }
        }
    }

    #[inline(never)]
    pub(super) fn overlapping_tree(
        &self,
        at: usize,
        aabb: &Rect,
        wanted: [u32; 2],
        limit: &Cell<f64>,
        visit: Visit<'_>,
    ) {
        if limit.get() >= 0.0 {
            vectorized!(simd => self.overlapping_node(simd, at, aabb, wanted, limit, visit));
        }
    }

    /// Visits, perhaps more than once, the proxies on a layer of `mask` that `aabb` touches as it
    /// moves `by`, up to the time `limit`. `visit` may lower the limit.
    pub fn along(&self, aabb: Aabb, by: DVec2, mask: u32, limit: &Cell<f64>, visit: Visit<'_>) {
        if self.stats.len == 0 {
            return;
        }
        let ray = SlabRay::new(aabb, by);
        if self.cells.len() == 1 {
            return self.along_tree(1, &ray, mask, limit, visit);
        }
        vectorized!(simd => for cell in self.cells.walk(aabb, by, limit) {
            self.along_node(simd, 1 + self.cells.index(cell), &ray, mask, limit, visit);
        });
        if self.stats.big > 0 {
            self.along_tree(0, &ray, mask, limit, visit);
        }
    }

    #[inline(always)]
    fn along_node<S: Simd>(
        &self,
        simd: S,
        at: usize,
        ray: &SlabRay,
        mask: u32,
        limit: &Cell<f64>,
        visit: Visit<'_>,
    ) {
        let node = &self.nodes[at];
        let times = node.entry_times(simd, ray, mask, limit.get() as f32);
        if !times.simd_le(1.0).any_true() {
            return;
        }
        // The bits of a time sort as it does. The lane replaces the lowest, which only rounds it down.
        let lanes = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut keys = times.abs().to_bits() & !(LANES as u32 - 1) | lanes;
        loop {
            // Takes the earliest lane first, since a hit there usually rules out the others.
            let key = keys.reduce_min();
            let lane = key as usize % LANES;
            if f32::from_bits(key - lane as u32) > limit.get().at_most(1.0) as f32 {
                break;
            }
            keys = keys.simd_eq(key).select(u32x8::splat(simd, f32::INFINITY.to_bits()), keys);
            match node.items[lane] {
                item if item & CHILD == 0 => visit(item & PROXY_BITS),
                item => self.along_tree((item & !BRANCH) as usize, ray, mask, limit, visit),
            }
        }
    }

    #[inline(never)]
    fn along_tree(&self, at: usize, ray: &SlabRay, mask: u32, limit: &Cell<f64>, visit: Visit<'_>) {
        vectorized!(simd => self.along_node(simd, at, ray, mask, limit, visit));
    }
}
