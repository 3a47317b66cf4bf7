//! Rays, one at a time and in bulk.

use crate::index::{Lead, RAYS, threads};
use crate::math::simd::prefetch_ahead;
use crate::math::{Bounds, Wide};
use crate::query::pair::Limit;
use crate::query::placed::{Move, Placed};
use crate::query::shot::Shot;
use crate::world::Hit;
use crate::world::bodies::Bodies;
use crate::world::scene::{Earliest, Probe, Scene};

impl Scene<'_> {
    /// The earliest hit of a ray.
    pub(in crate::world) fn ray(&self, at: Wide, by: Wide) -> Option<Hit> {
        let (probe, shot) =
            (Probe { bounds: Bounds::around(at, 0.0), by }, Shot { at, by, radius: 0.0 });
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        self.candidates(probe, &limit, &mut |slot, offset| {
            let mut offer =
                |hit: Option<Hit>| hit.into_iter().for_each(|hit| first.offer(hit, &limit));
            match self.quick_hit(&shot, slot, offset) {
                Some(hit) => offer(hit),
                None => self.targets(slot, offset, probe, &limit, &mut |target| {
                    offer(self.strike(&Placed::ball(at, 0.0), Move::straight(by), target))
                }),
            }
        });
        first.0
    }

    pub(super) fn rays(&self, rays: &[[[f32; 2]; 2]], out: &mut [Option<Hit>]) {
        threads::each_run(out, 1024, |first, hits| {
            for (batch, rays) in rays[first..][..hits.len()].chunks(RAYS).enumerate() {
                self.ray_batch(rays, &mut hits[batch * RAYS..]);
            }
        });
    }

    /// Mostly a ray's first box is also its hit, and the rest of the index need not be asked.
    /// `hits` may go on past the batch.
    fn ray_batch(&self, rays: &[[[f32; 2]; 2]], hits: &mut [Option<Hit>]) {
        let Bodies { grid, slots, wrap, .. } = self.bodies;
        let mut leads = [Lead::default(); RAYS];

        if grid.is_even() && !wrap.is_on() {
            grid.leads(rays, self.filter.mask, slots, &mut leads);
        }
        for (index, (&[from, to], lead)) in rays.iter().zip(&leads).enumerate() {
            prefetch_ahead(hits, index);
            let hit = &mut hits[index];
            let shot = Shot { at: from.into(), by: Wide::from(to) - from.into(), radius: 0.0 };
            let found = lead.slot.filter(|&slot| self.admits(slot)).and_then(|slot| {
                self.quick_hit(&shot, slot, Wide::ZERO)
                    .unwrap_or_else(|| self.slow_hit(&shot, slot))
            });
            match found {
                Some(found) if found.t < lead.alone_until => *hit = Some(found),
                _ if lead.slot.is_none() && lead.alone_until > 1.0 => *hit = None,
                _ => *hit = self.ray(shot.at, shot.by),
            }
        }
    }

    /// The hit on a body of one shape.
    #[inline(never)]
    fn slow_hit(&self, shot: &Shot, slot: u32) -> Option<Hit> {
        let ball = Placed::ball(shot.at, 0.0);
        self.strike(&ball, Move::straight(shot.by), &self.target(slot, Wide::ZERO)?)
    }
}
