//! The cast of one batch of bullets.

use super::BulletHit;
use super::batch::{
    BATCH, Batch, CheckedBullet, FEW, all_within, check_bullet, near_boxes, within,
};
use super::targets::{TargetInfo, Targets};
use crate::error::Error;
use crate::math::simd::{LANES, set_lanes, vectorized};
use crate::math::{DVec2, Ordered, Rect, Vec2};
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact, tied_with};
use crate::scene::{Hit, QueryContext, Target, keep_firsts};
use crate::support::threads;
use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use fearless_simd::prelude::*;

/// A bullet of the batch, and the circles of a target that it may touch.
#[derive(Clone, Copy, Default)]
struct Candidate {
    index: u16,
    lanes: u16,
    target: u32,
}

/// One thread's results and scratch space. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct BulletWorker {
    pub hits: Vec<BulletHit>,
    pub rejected: Vec<(usize, Error)>,
    marked: Option<Box<[[u32; 2]; BATCH]>>,
    candidates: Vec<Candidate>,
    /// Each task that it took, and how many hits and rejections it had before that.
    tasks: Vec<[usize; 3]>,
}

impl BulletWorker {
    #[inline]
    pub fn clear(&mut self) {
        self.hits.clear();
        self.rejected.clear();
        self.tasks.clear();
    }

    /// Fires some of `all` the bullets, a batch at a time.
    #[inline(always)]
    pub fn fire_range(
        &mut self,
        context: &QueryContext<'_>,
        targets: Option<&Targets>,
        all: &Batch<'_>,
        range: Range<usize>,
    ) {
        let mut first = range.start;
        while first < range.end {
            self.fire(context, targets, &all.part(first..range.end.min(first + BATCH)));
            first += BATCH;
        }
    }

    pub fn begin(&mut self, task: usize) {
        self.tasks.push([task, self.hits.len(), self.rejected.len()]);
    }

    /// If `task` is the last that it has, moves the results of that to the end of `other`.
    pub fn hand_over(&mut self, task: usize, other: &mut Self) {
        if let Some([_, hits, rejected]) = self.tasks.pop_if(|last| last[0] == task) {
            threads::append(&mut other.hits, &self.hits[hits..]);
            self.hits.truncate(hits);
            other.rejected.extend(self.rejected.drain(rejected..));
        }
    }

    #[inline]
    pub fn fire(
        &mut self,
        context: &QueryContext<'_>,
        targets: Option<&Targets>,
        batch: &Batch<'_>,
    ) {
        match targets {
            Some(targets) => self.fire_through(context, targets, batch),
            None => self.fire_each(context, batch),
        }
    }

    fn fire_through(&mut self, context: &QueryContext<'_>, targets: &Targets, batch: &Batch<'_>) {
        let strides = Rect::new([-targets.stride; 2], [targets.stride; 2]);
        let is_small = |radius: f32| (0.0..=targets.radius).contains(&radius);
        let (usual, count) = vectorized!(simd => (
            is_small(batch.shared.radius) && all_within(simd, batch.at, &targets.range) && all_within(simd, batch.by, &strides),
            self.sift(simd, targets, batch),
        ));
        let candidates = core::mem::take(&mut self.candidates);
        let mut groups = candidates[..count].chunk_by(|a, b| a.index == b.index).peekable();
        if usual {
            groups.for_each(|group| self.fire_at(context, targets, batch, group));
        } else {
            for index in 0..batch.at.len() {
                let group = groups.next_if(|group| usize::from(group[0].index) == index);
                if !(batch.settings(index).radius_if_sound().is_some_and(is_small)
                    && within(batch.at[index], &targets.range)
                    && within(batch.by(index), &strides))
                {
                    self.fire_alone(context, batch, index);
                } else if let Some(group) = group {
                    self.fire_at(context, targets, batch, group);
                }
            }
        }
        self.candidates = candidates;
    }

    /// Finds the batch's candidates, in order, and returns how many.
    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S, targets: &Targets, batch: &Batch<'_>) -> usize {
        let marked = self.marked.get_or_insert_with(|| Box::new([[0; 2]; BATCH]));
        let len = targets.spatial_hash.sift(simd, batch.at, batch.by, marked);
        let len = self.list(targets, len);
        let (candidates, covers, mut count) = (&mut self.candidates[..len], &targets.covers[..], 0);
        let (starts, radius) = (batch.at, batch.shared.radius);
        // Written always and kept only if it has lanes: no branch on the test.
        if batch.by.is_empty() && targets.is_still {
            for at in 0..len {
                let Candidate { index, target, .. } = candidates[at];
                let lanes = covers[target as usize].lanes_hit::<S, true>(
                    simd,
                    starts[usize::from(index)].into(),
                    Vec2::ZERO,
                    radius,
                );
                candidates[count] = Candidate { index, lanes: lanes as u16, target };
                count += usize::from(lanes != 0);
            }
            return count;
        }
        for at in 0..len {
            let Candidate { index, target, .. } = candidates[at];
            let (bullet, cover) = (usize::from(index), &covers[target as usize]);
            let lanes = cover.lanes_hit::<S, false>(
                simd,
                starts[bullet].into(),
                batch.by(bullet).into(),
                batch.settings(bullet).radius,
            );
            candidates[count] = Candidate { index, lanes: lanes as u16, target };
            count += usize::from(lanes != 0);
        }
        count
    }

    /// Makes a candidate of each target in the cell of each of the first `len` marked bullets.
    #[inline(never)]
    fn list(&mut self, targets: &Targets, len: usize) -> usize {
        let (marked, mut count) =
            (self.marked.as_ref().map_or(&[][..], |marked| &marked[..len]), 0);
        let room = |candidates: &mut Vec<Candidate>, count: usize| {
            if candidates.len() < count + 2 * BATCH {
                candidates.resize(count + 4 * BATCH, Candidate::default());
            }
        };
        room(&mut self.candidates, 0);
        for &[index, link] in marked {
            let candidate =
                |target: usize| Candidate { index: index as u16, lanes: 0, target: target as u32 };
            // A second target is common, so it takes no branch either.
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
                room(&mut self.candidates, count);
            }
        }
        count
    }

    /// Tests one bullet exactly against its candidates.
    #[inline(always)]
    fn fire_at(
        &mut self,
        context: &QueryContext<'_>,
        targets: &Targets,
        batch: &Batch<'_>,
        candidates: &[Candidate],
    ) {
        let (flight, start) = (batch.flight(candidates[0].index.into()), self.hits.len());
        let CheckedBullet { bullet, shot, settings } = flight;
        for &Candidate { lanes, target, .. } in candidates {
            let TargetInfo { source, layers, origin, motion, discs, has_sensors } =
                &targets.infos[target as usize];
            if layers & settings.mask == 0 || settings.ignored.as_slice().contains(&source.body) {
                continue;
            }
            let Some(discs) = discs else {
                self.cast_at_body(
                    &flight.context(context),
                    &flight,
                    source.body.slot,
                    source.offset,
                    &Limit::new(1.0),
                );
                continue;
            };
            let mut first: Option<TimeOfImpact> = None;
            for part in set_lanes(lanes.into()).map(|lane| &targets.discs[discs + lane]) {
                if part.layers & settings.part_mask != 0
                    && let Some(toi) = shot.against_circle(*origin, part.disc, *motion, part.part)
                {
                    if part.sensor || settings.piercing {
                        self.hits.push(BulletHit {
                            bullet,
                            hit: Hit::new(source.plain_touch(part.part, part.sensor), toi),
                        });
                    } else if toi.t == 0.0 && !has_sensors {
                        // The lanes are in the order of the parts, so nothing can beat this.
                        first = first.filter(|first| first.t as f32 == 0.0).or(Some(toi));
                        break;
                    } else if first.is_none_or(|first| (toi.t as f32) < first.t as f32) {
                        first = Some(toi);
                    }
                }
            }
            if let Some(toi) = first {
                self.hits.push(BulletHit {
                    bullet,
                    hit: Hit::new(source.plain_touch(toi.parts[1], false), toi),
                });
            }
        }
        self.resolve(start, settings.piercing);
    }

    /// With no gallery. Among a few bodies, most bullets are settled by trying every box.
    fn fire_each(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>) {
        let boxes = context.bodies.grid().boxes();
        if boxes.len() > LANES || context.bodies.wrap().is_on() {
            return (0..batch.at.len()).for_each(|index| self.fire_alone(context, batch, index));
        }
        for first in (0..batch.at.len()).step_by(FEW) {
            let mut near = near_boxes(&batch.part(first..batch.at.len().min(first + FEW)), boxes);
            while near != 0 {
                self.fire_alone(context, batch, first + near.trailing_zeros() as usize / 2);
                near &= near - 1;
            }
        }
    }

    /// Checks one bullet, and asks the world's index what is in its way.
    #[inline(never)]
    fn fire_alone(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, index: usize) {
        let (flight, start) = (batch.flight(index), self.hits.len());
        if let Err(error) = check_bullet(context, batch.at[index], batch.by(index), flight.settings)
        {
            return self.rejected.push((flight.bullet, error));
        }
        let (context, limit) = (flight.context(context), Limit::new(1.0));
        context.candidates(flight.probe(), &limit, &mut |slot, offset| {
            self.cast_at_body(&context, &flight, slot, offset, &limit)
        });
        self.resolve(start, flight.settings.piercing);
    }

    /// Adds a bullet's hits on one image of a body, and lowers `limit` to the first that stops it.
    #[inline(never)]
    fn cast_at_body(
        &mut self,
        context: &QueryContext<'_>,
        flight: &CheckedBullet<'_>,
        slot: u32,
        offset: DVec2,
        limit: &Limit,
    ) {
        let CheckedBullet { bullet, shot, settings } = *flight;
        let mut add = |hit: Hit| {
            if !hit.sensor && !settings.piercing {
                limit.set(tied_with(hit.t.into()).at_most(limit.get()));
            }
            self.hits.push(BulletHit { bullet, hit });
        };
        match context.cast_at_slot(&shot, slot, offset) {
            Verdict::Hit(toi) if settings.part_mask != 0 => {
                return add(context.plain_hit(slot, offset, toi));
            }
            Verdict::Hit(_) | Verdict::Miss => return,
            Verdict::Undecided => {}
        }
        let (ball, motion) = (Placed::circle(shot.at, settings.radius), DMotion::straight(shot.by));
        context.targets(slot, offset, flight.probe(), limit, &mut |target| {
            let each_part = settings.piercing || target.source.sensor;
            if each_part || target.shape.compiled.has_sensors {
                target.each_part(
                    &ball,
                    motion,
                    |sensor| sensor || each_part,
                    |hit| add(context.with_map_normal(hit, &ball, motion, target)),
                );
            }
            if !each_part {
                let shape = Placed {
                    part_filter: PartFilter { sensors: false, ..target.shape.part_filter },
                    ..target.shape
                };
                context
                    .sweep(&ball, motion, &Target { shape, ..*target })
                    .into_iter()
                    .for_each(&mut add);
            }
        });
    }

    /// Puts one bullet's hits, from `start` on, in order, and drops those that it never gets to.
    #[inline(always)]
    fn resolve(&mut self, start: usize, piercing: bool) {
        if self.hits.len() > start + 1 {
            self.resolve_many(start, piercing);
        }
    }

    #[inline(never)]
    fn resolve_many(&mut self, start: usize, piercing: bool) {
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
