//! Casts bullets one batch at a time: the candidates that the spatial hash gives get the exact time
//! of impact, and a bullet that it has no answer for queries the world's grid instead. Hits are
//! appended by bullet and then by time, and a bullet that does not pierce has none after its first
//! solid hit.

use super::batch::{BATCH, Batch, BulletCast, check_bullet};
use super::body_cast::cast_at_body;
use super::candidates::{CACHED_TARGETS, Candidate, CandidateFinder};
use super::near::{MAX_NEAR_BULLETS, keep_near, near_aabbs};
use super::targets::Targets;
use super::{BulletHit, BulletSettings};
use crate::error::Error;
use crate::math::simd::{LANES, prefetch};
use crate::narrow_phase::Limit;
use crate::scene::{Hit, QueryContext, keep_firsts};
use crate::support::threads;
use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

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
    finder: CandidateFinder,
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
        let batch = |first: usize| all.slice(first.min(range.end)..range.end.min(first + BATCH));
        let mut first = range.start;
        while first < range.end {
            match targets {
                Some(targets) => {
                    self.cast_hashed(context, targets, [&batch(first), &batch(first + BATCH)])
                }
                None => self.cast_unhashed(context, &batch(first)),
            }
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

    fn cast_hashed(
        &mut self,
        context: &QueryContext<'_>,
        targets: &Targets,
        batches @ [batch, _]: [&Batch<'_>; 2],
    ) {
        let mut finder = take(&mut self.finder);
        let (candidates, unusual) = finder.find(targets, batches);
        if targets.infos.len() > CACHED_TARGETS {
            let info = |candidate: &Candidate| &targets.infos[candidate.target as usize];
            candidates.iter().map(info).for_each(prefetch);
            let slots = candidates.iter().map(|candidate| info(candidate).source.body.slot());
            slots.for_each(|slot| prefetch(&context.bodies.slots()[slot]));
        }
        keep_near(context, batch, unusual);
        let mut rest = unusual.iter().copied().peekable();
        let room = &mut { BulletSettings::ALL };
        for group in candidates.chunk_by(|a, b| a.index == b.index) {
            while let Some(index) = rest.next_if(|&index| index < group[0].index) {
                self.cast_via_grid(context, batch, index.into());
            }
            self.hits.spare_capacity_mut().get(8).into_iter().for_each(prefetch);
            let bullet = batch.bullet(group[0].index.into(), room);
            self.cast_at_candidates(context, targets, &bullet, group);
        }
        rest.for_each(|index| self.cast_via_grid(context, batch, index.into()));
        self.finder = finder;
    }

    /// Tests one bullet exactly against its candidates.
    #[inline(always)]
    fn cast_at_candidates(
        &mut self,
        context: &QueryContext<'_>,
        targets: &Targets,
        bullet: &BulletCast<'_>,
        candidates: &[Candidate],
    ) {
        let start = self.hits.len();
        for &Candidate { lanes, target, .. } in candidates {
            targets.infos[target as usize].cast(&mut self.hits, context, bullet, lanes.into());
        }
        self.sort_hits(start, bullet.settings.piercing);
    }

    /// Casts a batch without the spatial hash. A quick test of AABBs first rules out most bullets,
    /// which in a world of a few bodies is by brute force.
    fn cast_unhashed(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>) {
        let aabbs = context.bodies.grid().aabbs();
        if context.bodies.slots().len() > LANES
            || context.bodies.wrap().is_on()
            || !context.bodies.unindexed().is_empty()
        {
            let mut all = take(&mut self.finder.unusual);
            all.clear();
            all.extend(0..batch.at.len() as u16);
            keep_near(context, batch, &mut all);
            all.iter().for_each(|&index| self.cast_via_grid(context, batch, index.into()));
            self.finder.unusual = all;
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
        if !piercing && hits.iter().all(|found| !found.hit.sensor) {
            let first = (0..hits.len()).min_by(|&a, &b| hits[a].hit.by_time(&hits[b].hit));
            hits.swap(0, first.unwrap_or(0));
            return self.hits.truncate(start + 1);
        }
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
