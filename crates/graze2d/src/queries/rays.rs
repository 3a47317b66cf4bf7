//! Raycasts against a world: a segment goes in, and its earliest hit comes out.
//! A single ray walks the grid's cells (DDA), and stops once no later cell can hold an earlier hit.
//! In bulk, the grid first finds each ray's *first candidate*, the AABB that it enters first. That
//! settles most rays; the rest are cast singly, and both ways give the same hit.

use super::first_or_all::Earliest;
use crate::broad_phase::{FirstCandidate, PACKET_RAYS, Pieces};
use crate::collider::SweptAabb;
use crate::math::simd::{prefetch_ahead, vectorized};
use crate::math::tolerance::F32_ERROR;
use crate::math::{Aabb, DVec2, Rect, Vec2};
use crate::narrow_phase::kernels::{CircleCast, Verdict};
use crate::narrow_phase::{DMotion, Limit, Placed};
use crate::scene::{Hit, QueryContext};
use crate::support::threads;

impl QueryContext<'_> {
    /// The earliest hit of a ray.
    pub fn ray(&self, at: DVec2, by: DVec2) -> Option<Hit> {
        let swept = SweptAabb { aabb: Aabb::around(at, 0.0), by };
        let cast = CircleCast { at, by, radius: 0.0 };
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        self.candidates(swept, &limit, &mut |slot, offset| {
            self.offer_body(&cast, slot, offset, &mut first, &limit);
        });
        first.0
    }

    /// Offers a ray's hits on one image of a body.
    #[inline(always)]
    fn offer_body(
        &self,
        cast @ &CircleCast { at, by, .. }: &CircleCast,
        slot: u32,
        offset: DVec2,
        first: &mut Earliest,
        limit: &Limit,
    ) {
        let swept = SweptAabb { aabb: Aabb::around(at, 0.0), by };
        let mut offer = |hit| first.offer(hit, limit);
        match self.cast_at_slot(cast, slot, offset) {
            Verdict::Miss => {}
            Verdict::Hit(toi) => offer(Some(self.plain_hit(slot, offset, toi))),
            Verdict::Undecided
                if self.cast_at_plain(cast, slot, offset, limit.get(), |hit| offer(Some(hit))) => {}
            Verdict::Undecided => self.targets(slot, offset, swept, limit, &mut |target| {
                offer(self.sweep(&Placed::circle(at, 0.0), DMotion::straight(by), target))
            }),
        }
    }

    /// Writes each ray's earliest hit to `out`, which is as long as `rays`.
    pub fn rays(&self, rays: &[[[f32; 2]; 2]], out: &mut [Option<Hit>]) {
        threads::each_run(out, 1024, |first, hits| {
            for (batch, rays) in rays[first..][..hits.len()].chunks(PACKET_RAYS).enumerate() {
                self.ray_batch(rays, &mut hits[batch * PACKET_RAYS..]);
            }
        });
    }

    /// Casts up to [`PACKET_RAYS`] rays, trying each one's first candidate before the rest of the
    /// grid. `hits` may be longer than `rays`.
    fn ray_batch(&self, rays: &[[[f32; 2]; 2]], hits: &mut [Option<Hit>]) {
        let (grid, slots, wrap) = (self.bodies.grid(), self.bodies.slots(), self.bodies.wrap());
        if !grid.suits_ray_packets() || wrap.is_on() || !self.bodies.unindexed().is_empty() {
            for (&[from, to], hit) in rays.iter().zip(hits) {
                let CircleCast { at, by, .. } = CircleCast::ray(from, to);
                *hit = self.ray(at, by);
            }
            return;
        }
        let mut first_candidates = [FirstCandidate::default(); PACKET_RAYS];
        grid.first_candidates(rays, self.filter.mask, slots, &mut first_candidates);
        for (index, (&[from, to], first)) in rays.iter().zip(&first_candidates).enumerate() {
            prefetch_ahead(hits, index);
            let (hit, cast) = (&mut hits[index], CircleCast::ray(from, to));
            // The hit is built in place, because a copy would stall on the stores of its fields.
            if let Some(slot) = first.proxy.filter(|&slot| self.admits(slot))
                && let Verdict::Hit(toi) = self.cast_at_slot(&cast, slot, DVec2::ZERO)
                && (toi.t as f32) < first.first_if_before
            {
                *hit = Some(self.plain_hit(slot, DVec2::ZERO, toi));
            } else {
                self.finish_ray(CircleCast::ray(from, to), first, hit);
            }
        }
        for pieces in self.pieces() {
            vectorized!(simd => for (&[from, to], hit) in rays.iter().zip(&mut *hits) {
                let (start, end) = (Vec2::from(from), Vec2::from(to));
                let last = start + (end - start) * hit.map_or(1.0, |hit| hit.t);
                let slack = |start: f32, end: f32| F32_ERROR * (start.abs() + end.abs());
                let slack = Vec2::new(1.0, 1.0) * (slack(start.x, end.x) + slack(start.y, end.y));
                let Rect { min, max } = Rect::new(start, start).union(&Rect::new(last, last));
                let aabb = Rect::new(min - slack, max + slack);
                if pieces.grid().may_overlap(simd, &aabb, self.filter.mask) {
                    self.offer_pieces(pieces, CircleCast::ray(from, to), hit);
                }
            });
        }
    }

    /// Replaces a ray's hit with any earlier one on a body that has pieces, which packets pass by.
    #[inline(never)]
    fn offer_pieces(&self, pieces: &Pieces, cast: CircleCast, hit: &mut Option<Hit>) {
        let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
        first.offer(*hit, &limit);
        let swept = SweptAabb { aabb: Aabb::around(cast.at, 0.0), by: cast.by };
        self.search_pieces(pieces, swept, &limit, |slot, _| {
            if self.admits(slot) {
                self.offer_body(&cast, slot, DVec2::ZERO, &mut first, &limit);
            }
        });
        *hit = first.0;
    }

    /// The slow path, for a ray that is not settled by a hit on a plain circle or box. Like a
    /// packet, it passes by the bodies that have pieces.
    #[inline(never)]
    fn finish_ray(&self, cast: CircleCast, first: &FirstCandidate, hit: &mut Option<Hit>) {
        let CircleCast { at, by, .. } = cast;
        let slot = first.proxy.filter(|&slot| self.admits(slot));
        let target = slot.and_then(|slot| self.target(slot, DVec2::ZERO));
        let sweep = |target| self.sweep(&Placed::circle(at, 0.0), DMotion::straight(by), &target);
        *hit = match target.and_then(sweep) {
            Some(found) if found.t < first.first_if_before => Some(found),
            _ if first.proxy.is_none() && first.first_if_before > 1.0 => None,
            _ => {
                let (mut first, limit) = (Earliest::default(), Limit::new(1.0));
                let (start, mask) = (Aabb::around(at, 0.0), self.filter.mask);
                self.bodies.grid().along(start, by, mask, &limit, &mut |slot| {
                    if self.admits(slot) {
                        self.offer_body(&cast, slot, DVec2::ZERO, &mut first, &limit);
                    }
                });
                first.0
            }
        };
    }
}
