//! The mid phase for one batch of bullets: a look-up in the spatial hash, and then a SIMD test of each
//! target's bounding circles. Out come the candidates for the exact test, by bullet, and the bullets
//! that the hash has no answer for. No branch depends on whether one bullet is near a target.

use super::batch::{BATCH, Batch};
use super::targets::Targets;
use crate::broad_phase::{Lookup, SpatialHash};
use crate::math::simd::{prefetch, vectorized};
use crate::support::bit_set::set_bits;
use crate::support::buffers::scratch;
use alloc::{boxed::Box, vec::Vec};
use fearless_simd::prelude::*;

/// Up to this many targets stay in the L2 cache, and prefetching them only costs.
pub const CACHED_TARGETS: usize = 2048;

/// A bullet's index in the batch, a target, and a bit for each circle of it that may be hit.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub index: u16,
    pub lanes: u16,
    pub target: u32,
}

#[derive(Default)]
pub struct CandidateFinder {
    lookup: Option<Box<Lookup>>,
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
        // This loop waits on no memory, and so has time for that of the next batch.
        let cells = &lookup.cells[..batch.at.len()];
        for (first, (cells, states)) in
            (0..).step_by(64).zip(cells.chunks(64).zip(&mut lookup.states))
        {
            next.prefetch(first..first + 16);
            spatial_hash.read_states(cells, states);
        }

        if targets.circles.len() > CACHED_TARGETS {
            prefetch_lists(simd, targets, lookup, batch.at.len());
        }

        let (radius, mask, Batch { at, by, own, .. }) =
            (batch.shared.radius, batch.shared.mask, *batch);
        if !own.is_empty() {
            self.test_lists(
                simd,
                targets,
                (at.len(), next),
                #[inline(always)]
                |index| (&at[index], Some(&by[index]), own[index].radius, own[index].mask),
            )
        } else if by.is_empty() && targets.is_still {
            self.test_lists(
                simd,
                targets,
                (at.len(), next),
                #[inline(always)]
                |index| (&at[index], None, radius, mask),
            )
        } else {
            self.test_lists(
                simd,
                targets,
                (at.len(), next),
                #[inline(always)]
                |index| (&at[index], Some(by.get(index).unwrap_or(&[0.0; 2])), radius, mask),
            )
        }
    }

    /// Tests each of `len` bullets against the circles of the targets in its cell. `bullet` gives its
    /// position, its move unless all stands still, its radius and its mask.
    #[inline(always)]
    fn test_lists<'b, S: Simd>(
        &mut self,
        simd: S,
        targets: &Targets,
        (len, next): (usize, &Batch<'_>),
        bullet: impl Fn(usize) -> (&'b [f32; 2], Option<&'b [f32; 2]>, f32, u32),
    ) -> usize {
        let Self { lookup: Some(lookup), candidates, unusual } = self else { return 0 };
        let ((heads, links), circles) = (targets.spatial_hash.lists(), &targets.circles[..]);
        unusual.clear();
        unusual.reserve(BATCH);
        // There is always room for one more candidate of each bullet.
        let (mut room, mut count) = (scratch(candidates, candidates.len().max(4 * BATCH)), 0);
        for (first, states) in (0..len).step_by(64).zip(&lookup.states) {
            next.prefetch(first + 16..first + 64);
            let [covered, closed] = SpatialHash::classify(simd, states);
            set_bits(closed).for_each(|bit| unusual.push(first as u16 + bit as u16));
            for index in set_bits(covered).map(|bit| (first + bit as usize) % BATCH) {
                let (at, by, radius, mask) = bullet(index);
                let mut link = &links[heads[lookup.cells[index] as usize] as usize];
                loop {
                    let lanes = circles[link.target as usize].lanes_hit(simd, at, by, radius);
                    // The test is hard to predict, so always write a candidate, and count it if it passes.
                    room[count] =
                        Candidate { index: index as u16, lanes: lanes.into(), target: link.target };
                    count += usize::from((lanes != 0) & (link.layers & mask != 0));
                    if link.later_layers & mask == 0 {
                        break;
                    }
                    link = &links[link.next as usize];
                    if room.len() <= count + BATCH {
                        room = scratch(candidates, 2 * count + 4 * BATCH);
                    }
                }
            }
        }
        count
    }
}

/// Asks for the memory that the first `len` bullets' tests will read. That is a chain of three loads,
/// so each link of it is fetched for all the bullets before the next.
#[inline(always)]
fn prefetch_lists<S: Simd>(simd: S, targets: &Targets, lookup: &Lookup, len: usize) {
    let ((heads, links), mut places, mut count) = (targets.spatial_hash.lists(), [0; BATCH], 0);
    for (first, states) in (0..len).step_by(64).zip(&lookup.states) {
        for bit in set_bits(SpatialHash::classify(simd, states)[0]) {
            let cell = lookup.cells[(first + bit as usize) % BATCH];
            prefetch(&heads[cell as usize]);
            (places[count % BATCH], count) = (cell, count + 1);
        }
    }
    for place in &mut places[..count] {
        *place = heads[*place as usize];
        prefetch(&links[*place as usize]);
    }
    for &place in &places[..count] {
        let link = &links[place as usize];
        prefetch(&targets.circles[link.target as usize]);
        prefetch(&links[link.next as usize]);
    }
}
