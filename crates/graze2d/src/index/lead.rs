//! The first box on each of many rays. Asking for all of a batch, and only then reading the bodies,
//! lets the waits for memory overlap.

use super::Grid;
use super::grid::{BRANCH, SLOT};
use super::packet::{Beam, CHILD, Packet};
use crate::math::simd::{LANES, prefetch, set_lanes, splat, vectorized};
use crate::math::{Bounds, Ordered, Wide};
use core::cell::Cell;
use core::hint::select_unpredictable;
use fearless_simd::prelude::*;

/// The slot whose box a ray enters first.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub slot: Option<u32>,
    /// The ray touches no other box before this time.
    pub alone_until: f32,
}

/// How long after entering a box a hit is still expected, as a share of the ray.
const GRACE: f32 = 1e-3;

struct Race {
    slot: u32,
    first: f32,
    second: f32,
}

impl Race {
    #[inline(always)]
    fn offer(&mut self, slot: u32, first: f32, second: f32) {
        let other =
            select_unpredictable(slot == self.slot, f32::INFINITY, first.at_least(self.first));
        self.second = self.second.at_most(second).at_most(other);
        self.slot = select_unpredictable(first < self.first, slot, self.slot);
        self.first = self.first.at_most(first);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, packets: &[Packet], at: usize, beam: &Beam, mask: u32) {
        let packet = &packets[at];
        let mut times = packet.entries(simd, beam, mask, 1.0);
        let children = packet.children(simd);
        let branches = (children & times.simd_le(1.0)).to_bitmask();
        if branches != 0 {
            times = children.select(splat(simd, f32::INFINITY), times);
            for lane in set_lanes(branches) {
                self.descend(packets, (packet.items[lane] & !BRANCH) as usize, beam, mask);
            }
        }
        let first = times.reduce_min();
        let lanes = times.simd_eq(first);
        let (bits, rest) =
            (lanes.to_bitmask(), lanes.select(splat(simd, f32::INFINITY), times).reduce_min());
        let item = packet.items[bits.trailing_zeros() as usize % LANES];
        self.offer(
            item & (SLOT | CHILD),
            first,
            select_unpredictable(bits & bits.wrapping_sub(1) == 0, rest, first),
        );
    }

    #[inline(never)]
    fn descend(&mut self, packets: &[Packet], at: usize, beam: &Beam, mask: u32) {
        vectorized!(simd => self.add(simd, packets, at, beam, mask));
    }
}

impl Grid {
    /// Whether leads are worth finding: they search the trees whole, so those must be small.
    pub fn is_even(&self) -> bool {
        self.len() > 0
            && self.tally.big <= LANES
            && self.tally.deepest <= LANES * LANES
            && self.cells.len() > 1
    }

    /// Starts to bring the first cells of a ray into the cache.
    #[inline(always)]
    fn prefetch_ray(&self, [from, to]: [[f32; 2]; 2], side: f64) {
        let (from, by) = (Wide::from(from), Wide::from(to) - from.into());
        let stride = by * (side / (by.x.abs() + by.y.abs())).at_most(0.5);
        for point in [from, from + stride * 0.9, from + stride * 1.8] {
            prefetch(&self.packets[1 + self.cells.index(self.cells.of(point))]);
        }
    }

    /// The leads of the first of `rays`, among the slots on a layer of `mask`. It starts to bring
    /// each lead's item of `bodies` into the cache.
    pub fn leads<B>(&self, rays: &[[[f32; 2]; 2]], mask: u32, bodies: &[B], out: &mut [Lead]) {
        let side = self.cell_size().unwrap_or(0.0);
        vectorized!(simd => for (index, (&[from, to], lead)) in rays.iter().zip(out).enumerate() {
                    if let Some(&later) = rays.get(index + 4) {
                        self.prefetch_ray(later, side);
                    }
                    let (start, by) = (Bounds::around(from.into(), 0.0), Wide::from(to) - from.into());
                    let (beam, limit) = (Beam::new(start, by), Cell::new(1.0));
                    let mut race = Race { slot: u32::MAX, first: f32::INFINITY, second: f32::INFINITY };
                    for cell in self.cells.walk(Self::widened(start, by), by, &limit) {
                        race.add(simd, &self.packets, 1 + self.cells.index(cell), &beam, mask);
                        limit.set((race.first + GRACE).at_most(1.0).into());
                    }
                    bodies.get(race.slot as usize).into_iter().for_each(prefetch);
        let walked = race.first + GRACE;
                    if self.tally.big > 0 {
                        race.descend(&self.packets, 0, &beam, mask);
                    }
                    *lead = Lead { slot: (race.first <= 1.0).then_some(race.slot), alone_until: race.second.at_most(walked) };
                });
    }
}
