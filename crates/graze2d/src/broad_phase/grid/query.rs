//! One box, at rest or moving, against the grid.

use super::node::{CHILD, SlabRay};
use super::{BRANCH, FIRST, Grid};
use crate::broad_phase::proxy::PROXY_BITS;
use crate::math::simd::{set_lanes, vectorized};
use crate::math::{Aabb, DVec2, Rect};
use core::cell::Cell;
use fearless_simd::prelude::*;

impl Grid {
    /// Checks that the grid holds a proxy in a box around `aabb`, and that a query finds it there.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self, proxy: u32, aabb: &Rect, layers: u32) {
        let stored = self.aabbs.get(proxy as usize).unwrap_or(&Rect::EMPTY);
        if aabb.is_empty() {
            return assert!(stored.is_empty(), "the grid still has proxy {proxy}");
        }
        assert!(stored.holds(aabb) && self.bounds().holds(aabb), "proxy {proxy} has left its box");
        for corner in [aabb.min, aabb.max] {
            let mut is_found = false;
            self.overlapping(&Rect::new(corner, corner), layers, &mut |other| {
                is_found |= other == proxy
            });
            assert!(is_found, "the grid has lost proxy {proxy}");
        }
    }

    /// Visits, once each but for ghosts, the slots on a layer of `mask` whose boxes overlap `rect`.
    pub fn overlapping(&self, rect: &Rect, mask: u32, visit: &mut dyn FnMut(u32)) {
        if self.stats.len == 0 {
            return;
        }
        let [left, bottom] = self.cells.of(rect.min.to_f64());
        let [right, top] = self.cells.of(rect.max.to_f64());
        vectorized!(simd => for y in bottom..top + 1 {
            for x in left..right + 1 {
                let flags = (u32::from(x != left) * FIRST[0]) | (u32::from(y != bottom) * FIRST[1]);
                self.overlapping_in(simd, 1 + self.cells.index([x, y]), rect, [mask, flags], visit);
            }
        });
        if self.stats.big > 0 {
            self.overlapping_under(0, rect, [mask, 0], visit);
        }
    }

    #[inline(always)]
    fn overlapping_in<S: Simd>(
        &self,
        simd: S,
        at: usize,
        rect: &Rect,
        bits: [u32; 2],
        visit: &mut dyn FnMut(u32),
    ) {
        let node = &self.nodes[at];
        for lane in set_lanes(node.overlapping(simd, rect, bits[0], bits[1])) {
            match node.items[lane] {
                item if item & CHILD == 0 => visit(item & PROXY_BITS),
                item => self.overlapping_under((item & !BRANCH) as usize, rect, bits, visit),
            }
        }
    }

    #[inline(never)]
    fn overlapping_under(
        &self,
        at: usize,
        rect: &Rect,
        bits: [u32; 2],
        visit: &mut dyn FnMut(u32),
    ) {
        vectorized!(simd => self.overlapping_in(simd, at, rect, bits, visit));
    }

    /// Visits, perhaps more than once, the slots on a layer of `mask` whose boxes a moving box
    /// touches by the time `limit`, which `visit` may lower.
    pub fn along(
        &self,
        bounds: Aabb,
        by: DVec2,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        if self.stats.len == 0 {
            return;
        }
        let ray_box = SlabRay::new(bounds, by);
        if self.cells.len() == 1 {
            return self.along_under(1, &ray_box, mask, limit, visit);
        }
        vectorized!(simd => for cell in self.cells.walk(bounds, by, limit) {
            self.along_in(simd, 1 + self.cells.index(cell), &ray_box, mask, limit, visit);
        });
        if self.stats.big > 0 {
            self.along_under(0, &ray_box, mask, limit, visit);
        }
    }

    #[inline(always)]
    fn along_in<S: Simd>(
        &self,
        simd: S,
        at: usize,
        ray_box: &SlabRay,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        let node = &self.nodes[at];
        let times = node.entries(simd, ray_box, mask, limit.get() as f32);
        let (mut lanes, times) = (times.simd_le(1.0).to_bitmask(), times.to_array());
        while lanes != 0 {
            // The earliest first, since its hit mostly rules the others out.
            let lane = set_lanes(lanes)
                .reduce(|a, b| if times[b] < times[a] { b } else { a })
                .unwrap_or(0);
            if times[lane] > limit.get() as f32 {
                break;
            }
            lanes &= !(1 << lane);
            match node.items[lane] {
                item if item & CHILD == 0 => visit(item & PROXY_BITS),
                item => self.along_under((item & !BRANCH) as usize, ray_box, mask, limit, visit),
            }
        }
    }

    #[inline(never)]
    fn along_under(
        &self,
        at: usize,
        ray_box: &SlabRay,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        vectorized!(simd => self.along_in(simd, at, ray_box, mask, limit, visit));
    }
}
