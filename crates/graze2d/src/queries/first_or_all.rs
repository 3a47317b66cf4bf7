//! The first or all of the results of a test on the shapes in a query's way.

use crate::collider::SweptAabb;
use crate::math::Ordered;
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{DMotion, Limit, Placed, tied_with};
use crate::scene::body_pair::each_shape_pair;
use crate::scene::{Found, Hit, QueryContext, Target, Touch, When, keep_firsts};
use alloc::vec::Vec;
use core::cmp::Ordering;

impl QueryContext<'_> {
    pub(crate) fn collect<F: Found + Copy>(
        &self,
        probe: SweptAabb,
        out: &mut Vec<F>,
        order: fn(&F, &F) -> Ordering,
        test: impl Fn(&Target<'_>) -> Option<F>,
    ) {
        out.clear();
        self.each(probe, &Limit::new(1.0), &mut |target| out.extend(test(target)));
        let kept = keep_firsts(out, |found| found, false, order);
        out.truncate(kept);
    }

    pub(crate) fn first(
        &self,
        probe: SweptAabb,
        test: impl Fn(&Target<'_>) -> Option<Hit>,
    ) -> Option<Hit> {
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        self.each(probe, &limit, &mut |target| {
            test(target).into_iter().for_each(|hit| first.offer(hit, &limit))
        });
        first.0
    }

    pub(crate) fn touching(&self, asker: &Placed<'_>, out: &mut Vec<Touch>) {
        self.collect(
            SweptAabb::of(asker, DMotion::NONE),
            out,
            Found::by_place,
            |Target { shape, source, .. }| {
                overlap(asker, shape).map(|[_, part]| source.touch(shape, part))
            },
        );
    }

    pub(crate) fn all_hits(&self, mover: &Placed<'_>, motion: DMotion, out: &mut Vec<Hit>) {
        self.collect(SweptAabb::of(mover, motion), out, Hit::by_time, |target| {
            self.sweep(mover, motion, target)
        });
    }

    /// The bodies that overlap the tile map in `slot`, each with its first cell.
    pub(crate) fn touching_tiles(&self, slot: u32, out: &mut Vec<Touch>) {
        out.clear();
        let mut meet = |tile: &Target<'_>, Target { shape, source, .. }: &Target<'_>| {
            let (cell, offset) = (tile.source.cell, (source.offset - tile.source.offset).to_f32());
            let touch = |[_, part]: [usize; 2]| Touch { cell, offset, ..source.touch(shape, part) };
            out.extend(overlap(&tile.shape, shape).map(touch));
        };
        let probe = SweptAabb::still(self.bodies.state(slot).aabb().to_f64());
        self.candidates(probe, &Limit::new(1.0), &mut |other, _| {
            each_shape_pair(self.bodies, [slot, other], When::Now, &mut meet)
        });
        out.sort_unstable_by(Found::by_place);
        out.dedup_by_key(|touch| touch.body);
    }
}

/// The first of the hits offered.
#[derive(Default)]
pub struct Earliest(pub Option<Hit>);

impl Earliest {
    /// Lowers `limit` to the times that could still win.
    #[inline]
    pub fn offer(&mut self, hit: Hit, limit: &Limit) {
        if self.0.as_ref().is_none_or(|best| hit.by_time(best).is_lt()) {
            limit.set(tied_with(hit.t.into()).at_most(limit.get()));
            self.0 = Some(hit);
        }
    }
}
