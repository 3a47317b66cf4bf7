//! Nearest-neighbour queries, by an expanding search: test every body within a radius, and widen
//! the radius until enough are found or it reaches the range. The grid and a tile map are each
//! searched by branch and bound. A shape or a point goes in, and bodies with their distances come out. Distances are
//! compared as the `f32` values that are reported.

use crate::collider::SweptAabb;
use crate::math::tolerance::{F32_ERROR, F64_ROUNDING, OVERSHOOT, TIE};
use crate::math::{Aabb, DVec2, Ordered, sqrt};
use crate::narrow_phase::{DMotion, Limit, Placed, distance};
use crate::scene::{BodyOverlap, LowestOverlap, Near, QueryContext, Seeker, Target};
use alloc::vec::Vec;

/// A factor that widens a distance by more than its rounding to `f32`.
const SLACK: f64 = 1.0 + F32_ERROR as f64;

impl QueryContext<'_> {
    pub fn k_nearest(&self, point: &Placed<'_>, k: usize, range: f64, out: &mut Vec<Near>) {
        out.clear();
        self.search_outward(point, range, 2.0, |radius| {
            out.clear();
            let (boxes, limit) = (self.search_boxes(point, radius), Limit::new(radius * SLACK));
            self.candidates_near(boxes, &limit, &mut |slot, offset| {
                out.extend(self.nearest_of((slot, offset), point, radius, None));
            });
            out.sort_unstable_by(|a, b| a.body.cmp(&b.body).then_with(|| a.by_distance(b)));
            out.dedup_by_key(|near| near.body);
            out.len() >= k
        });
        out.sort_unstable_by(Near::by_distance);
        out.truncate(k);
    }

    pub fn nearest(&self, query: &Placed<'_>, range: f64) -> Option<Near> {
        let mut best: Option<Near> = None;
        // A radius that is far too large costs little, since the first body found lowers it.
        self.search_outward(query, range, 64.0, |radius| {
            let limit = Limit::new(radius * SLACK);
            self.candidates_near(self.search_boxes(query, radius), &limit, &mut |slot, offset| {
                best = self.nearest_of((slot, offset), query, radius, best);
                best.inspect(|best| limit.set(f64::from(best.distance) * (1.0 + TIE) * SLACK));
            });
            best.is_some()
        });
        best
    }

    /// Calls `done` with a growing radius, until it returns true, or the radius covers every body
    /// or is the `range`.
    fn search_outward(
        &self,
        query: &Placed<'_>,
        range: f64,
        growth: f64,
        mut done: impl FnMut(f64) -> bool,
    ) {
        let Some(all) = self.bodies.bounds().map(|all| all.to_f64()) else { return };
        let farthest = OVERSHOOT
            * ((all.center - query.origin()).length() + all.half.length() + query.reach());
        let cell_size = self.bodies.grid().cell_size().unwrap_or(farthest);
        // Cells are far wider than the spacing where rooms lie far apart.
        let first = cell_size.at_most(self.bodies.spacing().into());
        let mut excess = first.at_most(farthest).at_least(farthest * F64_ROUNDING);
        // Nothing is nearer than the world's bounds are.
        let aabb = SweptAabb::of(query, DMotion::NONE).aabb;
        let least = if self.bodies.wrap().is_on() { 0.0 } else { sqrt(aabb.gap_squared(all)) };
        while !done((least + excess).at_most(range)) && least + excess < farthest.at_most(range) {
            excess *= growth;
        }
    }

    /// An AABB around the query shape, and one around everything within `radius` of it.
    fn search_boxes(&self, query: &Placed<'_>, radius: f64) -> [Aabb; 2] {
        let aabb = SweptAabb::of(query, DMotion::NONE).aabb;
        [aabb, self.bodies.wrap().grow(aabb, radius * SLACK)]
    }

    /// The nearer of `best` and the shapes of one image whose reported distance is within `radius`.
    fn nearest_of(
        &self,
        image @ (slot, _): (u32, DVec2),
        query: &Placed<'_>,
        radius: f64,
        mut best: Option<Near>,
    ) -> Option<Near> {
        let allowed = |best: &Option<Near>| {
            best.map_or(radius, |best| f64::from(best.distance) * (1.0 + TIE))
        };
        let lowest = LowestOverlap::new(
            slot,
            best.filter(|best| best.distance == 0.0).map(BodyOverlap::from),
        );
        let limit = Limit::new(allowed(&best) * SLACK);
        let seeker = Seeker {
            wanted: &|patch| lowest.may_lose_to(patch),
            ..Seeker::new(query, DMotion::NONE)
        };
        let aabb = seeker.swept_aabb().aabb;
        self.targets_near(
            image,
            &seeker,
            &limit,
            &mut |target @ Target { shape, source, .. }| {
                if aabb.gap_squared(shape.aabb()) <= limit.get() * limit.get()
                    && let Some(gap) = distance::gap(query, shape, limit.get())
                    && f64::from(gap.length as f32) <= allowed(&best)
                {
                    let near = Near::new(source.part(shape, gap.parts[1]), &gap);
                    if near.distance == 0.0 {
                        lowest.add(target);
                    }
                    if best.is_none_or(|best| near.by_distance(&best).is_lt()) {
                        best = Some(near);
                        limit.set(allowed(&best) * SLACK);
                    }
                }
            },
        );
        best
    }
}
