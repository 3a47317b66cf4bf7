//! Rays, one at a time and in bulk.

use super::first_or_all::Earliest;
use crate::broad_phase::{FirstCandidate, RAYS};
use crate::collider::SweptAabb;
use crate::math::simd::prefetch_ahead;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::kernels::{CircleCast, Verdict};
use crate::narrow_phase::{DMotion, Limit, Placed};
use crate::scene::{Hit, QueryContext};
use crate::support::threads;

impl QueryContext<'_> {
    /// The earliest hit of a ray.
    pub(crate) fn ray(&self, at: DVec2, by: DVec2) -> Option<Hit> {
        let (probe, shot) =
            (SweptAabb { bounds: Aabb::around(at, 0.0), by }, CircleCast { at, by, radius: 0.0 });
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        self.candidates(probe, &limit, &mut |slot, offset| {
            let mut offer =
                |hit: Option<Hit>| hit.into_iter().for_each(|hit| first.offer(hit, &limit));
            match self.cast_at_slot(&shot, slot, offset) {
                Verdict::Miss => {}
                Verdict::Hit(toi) => offer(Some(self.plain_hit(slot, offset, toi))),
                Verdict::Undecided => self.targets(slot, offset, probe, &limit, &mut |target| {
                    offer(self.sweep(&Placed::circle(at, 0.0), DMotion::straight(by), target))
                }),
            }
        });
        first.0
    }

    pub(crate) fn rays(&self, rays: &[[[f32; 2]; 2]], out: &mut [Option<Hit>]) {
        threads::each_run(out, 1024, |first, hits| {
            for (batch, rays) in rays[first..][..hits.len()].chunks(RAYS).enumerate() {
                self.ray_batch(rays, &mut hits[batch * RAYS..]);
            }
        });
    }

    /// Mostly a ray's first box is also its hit, and the rest of the index need not be asked.
    /// `hits` may go on past the batch.
    fn ray_batch(&self, rays: &[[[f32; 2]; 2]], hits: &mut [Option<Hit>]) {
        let (grid, slots, wrap) = (self.bodies.grid(), self.bodies.slots(), self.bodies.wrap());
        let mut first_candidates = [FirstCandidate::default(); RAYS];

        if grid.is_even() && !wrap.is_on() {
            grid.first_candidates(rays, self.filter.mask, slots, &mut first_candidates);
        }
        for (index, (&[from, to], lead)) in rays.iter().zip(&first_candidates).enumerate() {
            prefetch_ahead(hits, index);
            let (hit, shot) = (&mut hits[index], CircleCast::ray(from, to));
            // Built in its place: a copy would wait for the stores of its fields.
            if let Some(slot) = lead.proxy.filter(|&slot| self.admits(slot))
                && let Verdict::Hit(toi) = self.cast_at_slot(&shot, slot, DVec2::ZERO)
                && (toi.t as f32) < lead.alone_until
            {
                *hit = Some(self.plain_hit(slot, DVec2::ZERO, toi));
            } else {
                self.finish_ray(CircleCast::ray(from, to), lead, hit);
            }
        }
    }

    /// For a ray whose lead is not a plain circle or box that it strikes first.
    #[inline(never)]
    fn finish_ray(
        &self,
        CircleCast { at, by, .. }: CircleCast,
        lead: &FirstCandidate,
        hit: &mut Option<Hit>,
    ) {
        let target = lead
            .proxy
            .filter(|&slot| self.admits(slot))
            .and_then(|slot| self.target(slot, DVec2::ZERO));
        *hit = match target
            .and_then(|target| self.sweep(&Placed::circle(at, 0.0), DMotion::straight(by), &target))
        {
            Some(found) if found.t < lead.alone_until => Some(found),
            _ if lead.proxy.is_none() && lead.alone_until > 1.0 => None,
            _ => self.ray(at, by),
        };
    }
}
