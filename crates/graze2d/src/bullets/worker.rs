//! Casts one batch of bullets in three stages: a spatial hash look-up, a SIMD test of each target's
//! bounding circles, and the exact time of impact. A bullet that is unusual, or in no open page,
//! queries the world's grid instead. Hits are appended by bullet and then by time, and a bullet that does
//! not pierce has none after its first solid hit.

use super::batch::{BATCH, Batch, BulletCast, check_bullet};
use super::body_cast::cast_at_body;
use super::near::{MAX_NEAR_BULLETS, keep_near, near_aabbs};
use super::target::TargetInfo;
use super::targets::Targets;
use super::{BulletHit, BulletSettings};
use crate::broad_phase::{Link, Lookup};
use crate::error::Error;
use crate::math::Vec2;
use crate::math::simd::{LANES, set_lanes, vectorized};
use crate::narrow_phase::kernels::circle_of;
use crate::narrow_phase::{Limit, Placed, TimeOfImpact};
use crate::scene::{Hit, HitSource, QueryContext, keep_firsts};
use crate::shape::CompiledShape;
use crate::support::bit_set::set_bits;
use crate::support::buffers::scratch;
use crate::support::threads;
use alloc::{boxed::Box, vec::Vec};
use core::mem::take;
use core::ops::Range;
use fearless_simd::prelude::*;

/// A bullet's index in the batch, a target, and a bit for each circle of it that may be hit.
#[derive(Clone, Copy, Default)]
struct Candidate {
    index: u16,
    lanes: u16,
    target: u32,
}

/// A task that a worker took, and the lengths of the worker's results before it.
struct TaskStart {
    task: usize,
    hits: usize,
    rejected: usize,
}

/// One thread's results and scratch space. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct BulletWorker {
    pub hits: Vec<BulletHit>,
    pub rejected: Vec<(usize, Error)>,
    lookup: Option<Box<Lookup<BATCH>>>,
    candidates: Vec<Candidate>,
    /// The bullets of the batch that the spatial hash has no answer for, in order.
    unusual: Vec<u16>,
    tasks: Vec<TaskStart>,
}

impl BulletWorker {
    #[inline]
    pub fn clear(&mut self) {
        self.hits.clear();
        self.rejected.clear();
        self.tasks.clear();
    }

    /// Casts a range of `all` the bullets, a batch at a time.
    #[inline(always)]
    pub fn cast_range(
        &mut self,
        context: &QueryContext<'_>,
        targets: Option<&Targets>,
        all: &Batch<'_>,
        range: Range<usize>,
    ) {
        let mut first = range.start;
        while first < range.end {
            self.cast(context, targets, &all.slice(first..range.end.min(first + BATCH)));
            first += BATCH;
        }
    }

    pub fn begin(&mut self, task: usize) {
        self.tasks.push(TaskStart { task, hits: self.hits.len(), rejected: self.rejected.len() });
    }

    /// If `task` is this worker's last, moves that task's results to the end of `other`.
    pub fn hand_over(&mut self, task: usize, other: &mut Self) {
        if let Some(TaskStart { hits, rejected, .. }) = self.tasks.pop_if(|last| last.task == task)
        {
            threads::append(&mut other.hits, &self.hits[hits..]);
            self.hits.truncate(hits);
            other.rejected.extend(self.rejected.drain(rejected..));
        }
    }

    #[inline]
    pub fn cast(
        &mut self,
        context: &QueryContext<'_>,
        targets: Option<&Targets>,
        batch: &Batch<'_>,
    ) {
        match targets {
            Some(targets) => self.cast_hashed(context, targets, batch),
            None => self.cast_unhashed(context, batch),
        }
    }

    fn cast_hashed(&mut self, context: &QueryContext<'_>, targets: &Targets, batch: &Batch<'_>) {
        let count = vectorized!(simd => self.find_candidates(simd, targets, batch));
        keep_near(context.bodies, batch, &mut self.unusual);
        let (candidates, unusual) = (take(&mut self.candidates), take(&mut self.unusual));
        let mut rest = unusual.iter().copied().peekable();
        for group in candidates[..count].chunk_by(|a, b| a.index == b.index) {
            while let Some(index) = rest.next_if(|&index| index < group[0].index) {
                self.cast_via_grid(context, batch, index.into());
            }
            self.cast_at_candidates(context, targets, batch, group);
        }
        rest.for_each(|index| self.cast_via_grid(context, batch, index.into()));
        (self.candidates, self.unusual) = (candidates, unusual);
    }

    /// Writes the batch's candidates to `self.candidates`, by bullet, and returns their number.
    #[inline(always)]
    fn find_candidates<S: Simd>(&mut self, simd: S, targets: &Targets, batch: &Batch<'_>) -> usize {
        let Targets { plan, spatial_hash, .. } = targets;
        let lookup = self.lookup.get_or_insert_with(|| Box::new(Lookup::new()));
        spatial_hash.pages.locate(simd, batch.at, (batch.by, plan.max_move), lookup);
        if !plan.admits_all(&batch.shared) {
            let nowhere = spatial_hash.pages.nowhere();
            for (index, cell) in lookup.cells[..batch.at.len()].iter_mut().enumerate() {
                *cell = if plan.admits(batch.radius_and_mask(index)) { *cell } else { nowhere };
            }
        }
        let len = self.expand_cells(targets, batch);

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
    fn expand_cells(&mut self, targets: &Targets, batch: &Batch<'_>) -> usize {
        let Self { lookup, candidates, unusual, .. } = self;
        let cells = lookup.as_ref().map_or(&[][..], |lookup| &lookup.cells[..batch.at.len()]);
        let (hash, links, mut count) = (&targets.spatial_hash, targets.spatial_hash.links(), 0);
        let mut covered = [0; BATCH / 64];
        for (bits, cells) in covered.iter_mut().zip(cells.chunks(64)) {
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

    /// Tests one bullet exactly against its candidates.
    #[inline(always)]
    fn cast_at_candidates(
        &mut self,
        context: &QueryContext<'_>,
        targets: &Targets,
        batch: &Batch<'_>,
        candidates: &[Candidate],
    ) {
        let (room, start) = (&mut { BulletSettings::ALL }, self.hits.len());
        let bullet = batch.bullet(candidates[0].index.into(), room);
        let BulletCast { index, cast, settings } = bullet;
        for &Candidate { lanes, target, .. } in candidates {
            let TargetInfo { source, frame, motion, first_part } = &targets.infos[target as usize];
            if settings.ignored.as_slice().contains(&source.body) {
                continue;
            }
            let body = &context.bodies.slots()[source.body.slot()];
            let (Some(first_part), Some(shape)) = (first_part, body.shape()) else {
                let (context, limit) = (bullet.context(context), Limit::new(1.0));
                let HitSource { body, offset, .. } = *source;
                cast_at_body(&mut self.hits, &context, &bullet, body.slot, offset, &limit);
                continue;
            };
            let shape = &Placed::mapped(shape, *frame, body.state.scale.into());
            let CompiledShape { is_plain, has_sensors, ref parts, .. } = *shape.compiled;
            let mut first: Option<TimeOfImpact> = None;
            for part in set_lanes(lanes.into()).map(|lane| usize::from(*first_part) + lane) {
                if (if is_plain { u32::MAX } else { parts[part].layers }) & settings.part_mask != 0
                    && let Some(toi) =
                        cast.against_circle(frame.origin, circle_of(shape, part), *motion, part)
                {
                    let is_sensor = source.sensor || (has_sensors && parts[part].sensor);
                    if is_sensor || settings.piercing {
                        let hit = Hit::new(source.plain_touch(part, is_sensor), toi);
                        self.hits.push(BulletHit { bullet: index, hit });
                    } else if toi.t == 0.0 && !has_sensors {
                        // Lanes are in part order, so no later lane can beat a hit at time 0.
                        first = first.filter(|first| first.t as f32 == 0.0).or(Some(toi));
                        break;
                    } else if first.is_none_or(|first| (toi.t as f32) < first.t as f32) {
                        first = Some(toi);
                    }
                }
            }
            if let Some(toi) = first {
                let hit = Hit::new(source.plain_touch(toi.parts[1], false), toi);
                self.hits.push(BulletHit { bullet: index, hit });
            }
        }
        self.sort_hits(start, settings.piercing);
    }

    /// Casts a batch without the spatial hash. A quick test of AABBs first rules out most bullets,
    /// which in a world of a few bodies is by brute force.
    fn cast_unhashed(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>) {
        let aabbs = context.bodies.grid().aabbs();
        if context.bodies.slots().len() > LANES
            || context.bodies.wrap().is_on()
            || !context.bodies.unindexed().is_empty()
        {
            let mut all = take(&mut self.unusual);
            all.clear();
            all.extend(0..batch.at.len() as u16);
            keep_near(context.bodies, batch, &mut all);
            all.iter().for_each(|&index| self.cast_via_grid(context, batch, index.into()));
            self.unusual = all;
            return;
        }
        for first in (0..batch.at.len()).step_by(MAX_NEAR_BULLETS) {
            let mut near = near_aabbs(
                &batch.slice(first..batch.at.len().min(first + MAX_NEAR_BULLETS)),
                aabbs,
            );
            // Each bullet has two bits, of which the lower is its own.
            while near != 0 {
                self.cast_via_grid(context, batch, first + near.trailing_zeros() as usize / 2);
                near &= near - 1;
            }
        }
    }

    /// Checks one bullet's numbers, and casts it through the world's grid.
    #[inline(never)]
    fn cast_via_grid(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, index: usize) {
        let (room, start) = (&mut { BulletSettings::ALL }, self.hits.len());
        let bullet = batch.bullet(index, room);
        if let Err(error) = check_bullet(context, batch.at[index], batch.by(index), bullet.settings)
        {
            return self.rejected.push((bullet.index, error));
        }
        let (context, limit) = (bullet.context(context), Limit::new(1.0));
        context.candidates(bullet.swept_aabb(), &limit, &mut |slot, offset| {
            cast_at_body(&mut self.hits, &context, &bullet, slot, offset, &limit)
        });
        self.sort_hits(start, bullet.settings.piercing);
    }

    /// Sorts one bullet's hits, from `start` on, and drops repeats and hits past where it stops.
    #[inline(always)]
    fn sort_hits(&mut self, start: usize, piercing: bool) {
        if self.hits.len() > start + 1 {
            self.sort_many_hits(start, piercing);
        }
    }

    #[inline(never)]
    fn sort_many_hits(&mut self, start: usize, piercing: bool) {
        let hits = &mut self.hits[start..];
        // A sensor comes before the solid hit that it ties with.
        let order = |a: &Hit, b: &Hit| {
            a.t.total_cmp(&b.t)
                .then((b.sensor && !piercing).cmp(&(a.sensor && !piercing)))
                .then_with(|| a.by_time(b))
        };
        let kept = keep_firsts(hits, |hit| &hit.hit, true, order);
        let stop = hits[..kept].iter().position(|hit| !piercing && !hit.hit.sensor);
        self.hits.truncate(start + stop.map_or(kept, |stop| stop + 1));
    }
}
