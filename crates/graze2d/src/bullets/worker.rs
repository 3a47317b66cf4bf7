//! Casts one batch of bullets in three stages: a spatial hash look-up, a SIMD test of each target's
//! bounding circles, and the exact time of impact. A bullet that the hash is not valid for queries
//! the world's grid instead. Hits are appended by bullet and then by time, and a bullet that does
//! not pierce has none after its first solid hit.

use super::BulletHit;
use super::batch::{
    BATCH, Batch, BulletCast, MAX_NEAR_BULLETS, all_within, check_bullet, near_aabbs, within,
};
use super::body_cast::cast_at_body;
use super::targets::{TargetInfo, Targets};
use crate::error::Error;
use crate::math::simd::{LANES, set_lanes, vectorized};
use crate::math::{Rect, Vec2};
use crate::narrow_phase::{Limit, TimeOfImpact};
use crate::scene::{Hit, QueryContext, keep_firsts};
use crate::support::threads;
use alloc::{boxed::Box, vec::Vec};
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
    /// For each bullet in an occupied cell of the hash, its index and the cell's first link.
    cell_links: Option<Box<[[u32; 2]; BATCH]>>,
    candidates: Vec<Candidate>,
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
        let moves = Rect::new([-targets.max_move; 2], [targets.max_move; 2]);
        let is_small = |radius: f32| (0.0..=targets.max_radius).contains(&radius);
        let (all_fit, count) = vectorized!(simd => (
            is_small(batch.shared.radius)
                && all_within(simd, batch.at, &targets.range)
                && all_within(simd, batch.by, &moves),
            self.find_candidates(simd, targets, batch),
        ));
        let candidates = core::mem::take(&mut self.candidates);
        let mut groups = candidates[..count].chunk_by(|a, b| a.index == b.index).peekable();
        if all_fit {
            groups.for_each(|group| self.cast_at_candidates(context, targets, batch, group));
        } else {
            for index in 0..batch.at.len() {
                let group = groups.next_if(|group| usize::from(group[0].index) == index);
                if !(batch.settings(index).radius_if_sound().is_some_and(is_small)
                    && within(batch.at[index], &targets.range)
                    && within(batch.by(index), &moves))
                {
                    self.cast_via_grid(context, batch, index);
                } else if let Some(group) = group {
                    self.cast_at_candidates(context, targets, batch, group);
                }
            }
        }
        self.candidates = candidates;
    }

    /// Writes the batch's candidates to `self.candidates`, by bullet, and returns their number.
    #[inline(always)]
    fn find_candidates<S: Simd>(&mut self, simd: S, targets: &Targets, batch: &Batch<'_>) -> usize {
        let cell_links = self.cell_links.get_or_insert_with(|| Box::new([[0; 2]; BATCH]));
        let len = targets.spatial_hash.find_occupied(simd, batch.at, batch.by, cell_links);
        let len = self.expand_cells(targets, len);
        let (candidates, circles) = (&mut self.candidates[..len], &targets.circles[..]);
        let (starts, radius) = (batch.at, batch.shared.radius);
        let mut count = 0;
        // The test is hard to predict, so always write a candidate and count it only if it passes.
        if batch.by.is_empty() && targets.is_still {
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
            let (start, by) = (starts[bullet].into(), batch.by(bullet).into());
            let lanes =
                circles.lanes_hit::<S, false>(simd, start, by, batch.settings(bullet).radius);
            candidates[count] = Candidate { index, lanes: lanes as u16, target };
            count += usize::from(lanes != 0);
        }
        count
    }

    /// Expands the first `len` of `cell_links` into a candidate for each target in the cell, and
    /// returns the number of candidates.
    #[inline(never)]
    fn expand_cells(&mut self, targets: &Targets, len: usize) -> usize {
        let cell_links = self.cell_links.as_ref().map_or(&[][..], |links| &links[..len]);
        let mut count = 0;
        let make_room = |candidates: &mut Vec<Candidate>, count: usize| {
            if candidates.len() < count + 2 * BATCH {
                candidates.resize(count + 4 * BATCH, Candidate::default());
            }
        };
        make_room(&mut self.candidates, 0);
        for &[index, link] in cell_links {
            let candidate =
                |target: usize| Candidate { index: index as u16, lanes: 0, target: target as u32 };
            // A second target is common, so always write two and count the second if it is real.
            let (first, link) = targets.spatial_hash.follow(link);
            let (second, mut next) = targets.spatial_hash.follow(link);
            self.candidates[count..count + 2]
                .copy_from_slice(&[candidate(first), candidate(second)]);
            count += 1 + usize::from(link != 0);
            while next != 0 {
                let target;
                (target, next) = targets.spatial_hash.follow(next);
                self.candidates[count] = candidate(target);
                count += 1;
                make_room(&mut self.candidates, count);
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
        let (bullet, start) = (batch.bullet(candidates[0].index.into()), self.hits.len());
        let BulletCast { index, cast, settings } = bullet;
        for &Candidate { lanes, target, .. } in candidates {
            let TargetInfo { source, layers, origin, motion, first_part, has_sensors } =
                &targets.infos[target as usize];
            if layers & settings.mask == 0 || settings.ignored.as_slice().contains(&source.body) {
                continue;
            }
            let Some(first_part) = first_part else {
                let (context, limit) = (bullet.context(context), Limit::new(1.0));
                cast_at_body(
                    &mut self.hits,
                    &context,
                    &bullet,
                    source.body.slot,
                    source.offset,
                    &limit,
                );
                continue;
            };
            let mut first: Option<TimeOfImpact> = None;
            for part in set_lanes(lanes.into()).map(|lane| &targets.circle_parts[first_part + lane])
            {
                if part.layers & settings.part_mask != 0
                    && let Some(toi) =
                        cast.against_circle(*origin, part.circle, *motion, part.index)
                {
                    if part.sensor || settings.piercing {
                        let hit = Hit::new(source.plain_touch(part.index, part.sensor), toi);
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

    /// Casts a batch without the spatial hash. In a world of a few bodies, a brute-force test of
    /// every AABB first rules out most bullets.
    fn cast_unhashed(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>) {
        let aabbs = context.bodies.grid().aabbs();
        if aabbs.len() > LANES
            || context.bodies.wrap().is_on()
            || !context.bodies.unindexed().is_empty()
        {
            return (0..batch.at.len()).for_each(|index| self.cast_via_grid(context, batch, index));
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
        let (bullet, start) = (batch.bullet(index), self.hits.len());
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
