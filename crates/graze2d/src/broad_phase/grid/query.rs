//! One box, at rest or moving, against the grid.

use super::node::{Beam, CHILD};
use super::{BRANCH, FIRST, Grid};
use crate::broad_phase::SLOT;
use crate::math::simd::{set_lanes, vectorized};
use crate::math::{Bounds, Rect, Wide};
use core::cell::Cell;
use fearless_simd::prelude::*;

impl Grid {
    /// Visits, once each but for ghosts, the slots on a layer of `mask` whose boxes overlap `rect`.
    pub fn overlapping(&self, rect: &Rect, mask: u32, visit: &mut dyn FnMut(u32)) {
        if self.tally.len == 0 {
            return;
        }
        let [left, bottom] = self.cells.of(rect.min.wide());
        let [right, top] = self.cells.of(rect.max.wide());
        vectorized!(simd => for y in bottom..top + 1 {
            for x in left..right + 1 {
                let flags = (u32::from(x != left) * FIRST[0]) | (u32::from(y != bottom) * FIRST[1]);
                self.overlapping_in(simd, 1 + self.cells.index([x, y]), rect, [mask, flags], visit);
            }
        });
        if self.tally.big > 0 {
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
        let packet = &self.packets[at];
        for lane in set_lanes(packet.overlapping(simd, rect, bits[0], bits[1])) {
            match packet.items[lane] {
                item if item & CHILD == 0 => visit(item & SLOT),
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
        bounds: Bounds,
        by: Wide,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        if self.tally.len == 0 {
            return;
        }
        let beam = Beam::new(bounds, by);
        if self.cells.len() == 1 {
            return self.along_under(1, &beam, mask, limit, visit);
        }
        vectorized!(simd => for cell in self.cells.walk(bounds, by, limit) {
            self.along_in(simd, 1 + self.cells.index(cell), &beam, mask, limit, visit);
        });
        if self.tally.big > 0 {
            self.along_under(0, &beam, mask, limit, visit);
        }
    }

    #[inline(always)]
    fn along_in<S: Simd>(
        &self,
        simd: S,
        at: usize,
        beam: &Beam,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        let packet = &self.packets[at];
        let times = packet.entries(simd, beam, mask, limit.get() as f32);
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
            match packet.items[lane] {
                item if item & CHILD == 0 => visit(item & SLOT),
                item => self.along_under((item & !BRANCH) as usize, beam, mask, limit, visit),
            }
        }
    }

    #[inline(never)]
    fn along_under(
        &self,
        at: usize,
        beam: &Beam,
        mask: u32,
        limit: &Cell<f64>,
        visit: &mut dyn FnMut(u32),
    ) {
        vectorized!(simd => self.along_in(simd, at, beam, mask, limit, visit));
    }
}
