//! Overlap queries and shape casts: run a narrow-phase test on each shape in a swept AABB's way,
//! and keep the earliest result, or one for each body or cell. Ties are broken by slot, cell and
//! part, so the broad phase's order never shows.

use crate::collider::SweptAabb;
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{DMotion, Limit, Placed, tied_with};
use crate::scene::body_pair::each_pair_to_first_cell;
use crate::scene::{
    BodyOverlap, Found, Hit, LowestOverlap, QueryContext, Seeker, Target, keep_firsts,
};
use alloc::vec::Vec;
use core::cell::Cell;
use core::cmp::Ordering;

impl QueryContext<'_> {
    /// Replaces `out` with the first result of `test` for each body or cell, sorted by `order`.
    pub fn collect<F: Found + Copy>(
        &self,
        seeker: &Seeker<'_>,
        out: &mut Vec<F>,
        order: fn(&F, &F) -> Ordering,
        test: impl Fn(&Target<'_>) -> Option<F>,
    ) {
        out.clear();
        let (swept, limit) = (seeker.swept_aabb(), Limit::new(1.0));
        self.candidates(swept, &limit, &mut |slot, offset| {
            // For a seeker at rest, any tile that it overlaps stands for a whole terrain.
            let is_done = Cell::new(false);
            let seeker = Seeker { wanted: &|_| !is_done.get(), ..*seeker };
            self.targets_met((slot, offset), None, &seeker, swept, &limit, &mut |target| {
                let Some(found) = test(target) else { return };
                is_done.set(
                    target.shape.compiled.is_fragment
                        && swept.by == DVec2::ZERO
                        && seeker.motion.turn == 0.0,
                );
                out.push(found);
            });
        });
        let kept = keep_firsts(out, |found| found, false, order);
        out.truncate(kept);
    }

    /// The earliest hit that `test` finds. Each hit shortens the rest of the search.
    pub fn first(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        test: impl Fn(&Target<'_>) -> Option<Hit>,
    ) -> Option<Hit> {
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        let swept = SweptAabb::of(mover, motion);
        self.candidates(swept, &limit, &mut |slot, offset| {
            let lowest =
                LowestOverlap::new(slot, first.0.filter(|hit| hit.t == 0.0).map(BodyOverlap::from));
            let seeker =
                Seeker { wanted: &|patch| lowest.may_lose_to(patch), ..Seeker::new(mover, motion) };
            self.targets_met((slot, offset), None, &seeker, swept, &limit, &mut |target| {
                let hit = test(target);
                first.offer(hit, &limit);
                hit.filter(|hit| hit.t == 0.0).inspect(|_| lowest.add(target));
            });
        });
        first.0
    }

    pub fn touching(&self, query: &Placed<'_>, out: &mut Vec<BodyOverlap>) {
        let seeker = Seeker::new(query, DMotion::NONE);
        self.collect(&seeker, out, Found::by_place, |Target { shape, source, .. }| {
            overlap(query, shape).map(|[_, part]| source.part(shape, part))
        });
    }

    pub fn all_hits(&self, mover: &Placed<'_>, motion: DMotion, out: &mut Vec<Hit>) {
        self.collect(&Seeker::new(mover, motion), out, Hit::by_time, |target| {
            self.sweep(mover, motion, target)
        });
    }

    /// The bodies that overlap the map in `slot`, each with its first cell.
    pub fn touching_tiles(&self, slot: u32, out: &mut Vec<BodyOverlap>) {
        out.clear();
        let mut test = |tile: &Target<'_>, Target { shape, source, .. }: &Target<'_>| {
            let (cell, offset) = (tile.shown_cell(), (source.offset - tile.source.offset).to_f32());
            let touch =
                |[_, part]: [usize; 2]| BodyOverlap { cell, offset, ..source.part(shape, part) };
            overlap(&tile.shape, shape).map(|parts| out.push(touch(parts))).is_some()
        };
        let swept = SweptAabb::still(self.bodies.state(slot).aabb().to_f64());
        self.candidates(swept, &Limit::new(1.0), &mut |other, _| {
            each_pair_to_first_cell(self.bodies, [slot, other], &mut test)
        });
        out.sort_unstable_by(Found::by_place);
        out.dedup_by_key(|touch| touch.body);
    }
}

/// The earliest of the hits offered so far.
#[derive(Default)]
pub struct Earliest(pub Option<Hit>);

impl Earliest {
    /// Keeps `hit` if it is the earliest, and lowers `limit` to the last time that could tie.
    #[inline]
    pub fn offer(&mut self, hit: Option<Hit>, limit: &Limit) {
        if let Some(hit) = hit
            && self.0.as_ref().is_none_or(|best| hit.by_time(best).is_lt())
        {
            limit.set(tied_with(hit.t.into()).at_most(limit.get()));
            self.0 = Some(hit);
        }
    }
}
