//! The mid phase for one batch of bullets: a look-up in the spatial hash, and then a SIMD test of each
//! target's bounding circles. Out come the candidates for the exact test, by bullet, and the bullets
//! that the hash has no answer for. No branch depends on whether one bullet is near a target.

use super::batch::{BATCH, Batch};
use super::targets::Targets;
use crate::broad_phase::{Link, Lookup};
use crate::math::Vec2;
use crate::math::simd::vectorized;
use crate::support::bit_set::set_bits;
use crate::support::buffers::scratch;
use alloc::{boxed::Box, vec::Vec};
use fearless_simd::prelude::*;

/// A bullet's index in the batch, a target, and a bit for each circle of it that may be hit.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub index: u16,
    pub lanes: u16,
    pub target: u32,
}

#[derive(Default)]
pub struct CandidateFinder {
    lookup: Option<Box<Lookup<BATCH>>>,
    candidates: Vec<Candidate>,
    /// The bullets of the batch that are unusual or in no open page, in order.
    pub unusual: Vec<u16>,
}

impl CandidateFinder {
    /// Returns the candidates of a batch, and the unusual bullets. It prefetches the `next` batch.
    pub fn find(
        &mut self,
        targets: &Targets,
        [batch, next]: [&Batch<'_>; 2],
    ) -> (&[Candidate], &mut Vec<u16>) {
        let count = vectorized!(simd => self.find_candidates(simd, targets, [batch, next]));
        (&self.candidates[..count], &mut self.unusual)
    }

    /// Writes the batch's candidates to `self.candidates`, by bullet, and returns their number.
    #[inline(always)]
    fn find_candidates<S: Simd>(
        &mut self,
        simd: S,
        targets: &Targets,
        [batch, next]: [&Batch<'_>; 2],
    ) -> usize {
        let Targets { plan, spatial_hash, .. } = targets;
        let lookup = self.lookup.get_or_insert_with(|| Box::new(Lookup::new()));
        spatial_hash.pages.locate(simd, batch.at, (batch.by, plan.max_move), lookup);
        if !plan.admits_all(&batch.shared) {
            let nowhere = spatial_hash.pages.nowhere();
            for (index, cell) in lookup.cells[..batch.at.len()].iter_mut().enumerate() {
                *cell = if plan.admits(batch.radius_and_mask(index)) { *cell } else { nowhere };
            }
        }
        let len = self.expand_cells(targets, [batch, next]);

        let (candidates, circles) = (&mut self.candidates[..len], &targets.circles[..]);
        let mut count = 0;
        // The test is hard to predict, so always write a candidate and count it only if it passes.
        if batch.by.is_empty() && targets.is_still {
            let (starts, radius) = (batch.at, batch.shared.radius);
            for at in 0..len {
                let Candidate { index, target, .. } = candidates[at];
                let (circles, start) = (&circles[target as usize], starts[usize::from(index)]);
                let lanes = circles.lanes_hit::<S, true>(simd, start.into(), Vec2::ZERO, radius);
                candidates[count] = Candidate { index, lanes: lanes as u16, target };
                count += usize::from(lanes != 0);
            }
            return count;
        }
        for at in 0..len {
            let Candidate { index, target, .. } = candidates[at];
            let (bullet, circles) = (usize::from(index), &circles[target as usize]);
            let (start, by) = (batch.at[bullet].into(), batch.by(bullet).into());
            let lanes =
                circles.lanes_hit::<S, false>(simd, start, by, batch.radius_and_mask(bullet).0);
            candidates[count] = Candidate { index, lanes: lanes as u16, target };
            count += usize::from(lanes != 0);
        }
        count
    }

    /// Writes a candidate for each target in each bullet's cell and mask, and returns how many.
    #[inline(always)]
    fn expand_cells(&mut self, targets: &Targets, [batch, next]: [&Batch<'_>; 2]) -> usize {
        let Self { lookup, candidates, unusual, .. } = self;
        let cells = lookup.as_ref().map_or(&[][..], |lookup| &lookup.cells[..batch.at.len()]);
        let (hash, links, mut count) = (&targets.spatial_hash, targets.spatial_hash.links(), 0);
        let mut covered = [0; BATCH / 64];
        for (run, (bits, cells)) in covered.iter_mut().zip(cells.chunks(64)).enumerate() {
            // This loop waits on no memory, and so has time for that of the next batch.
            next.prefetch(64 * run..64 * (run + 1));
            *bits = hash.covered_among(cells);
        }
        unusual.clear();
        unusual.reserve(BATCH);
        // There is always room for two more candidates of each bullet.
        let mut room = scratch(candidates, candidates.len().max(4 * BATCH));
        for (first, &bits) in (0..).step_by(64).zip(&covered) {
            for index in set_bits(bits).map(|bit| first + bit as usize) {
                let ((head, cell), mask) =
                    (hash.list_of(cells[index]), batch.radius_and_mask(index).1);
                if head == 0 {
                    unusual.push(index as u16);
                }
                let mut offer = |room: &mut [Candidate], link: &Link| {
                    room[count] = Candidate { index: index as u16, lanes: 0, target: link.target };
                    count += usize::from(link.is_met(cell, mask));
                    count
                };
                // A second link is common, so always follow two, and count each only if it is met.
                let first = &links[head as usize];
                let mut link = &links[first.next as usize];
                offer(room, first);
                offer(room, link);
                while link.later_layers & mask != 0 {
                    link = &links[link.next as usize];
                    let count = offer(room, link);
                    if room.len() <= count + 2 * BATCH {
                        room = scratch(candidates, 2 * count + 4 * BATCH);
                    }
                }
            }
        }
        count
    }
}
