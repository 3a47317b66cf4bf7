//! Nearest-neighbour queries, by an expanding search: test every shape within a radius, and double
//! the radius until enough are found or it reaches the range. A shape or a point goes in, and bodies with their
//! distances come out. Distances are compared as the `f32` values that are reported.

use crate::bodies::BodyKind;
use crate::collider::SweptAabb;
use crate::math::Ordered;
use crate::math::tolerance::{F32_ERROR, F64_ROUNDING, OVERSHOOT, TIE};
use crate::narrow_phase::{DMotion, Limit, Placed, distance};
use crate::scene::{Near, QueryContext, Target};
use alloc::vec::Vec;

/// A factor that widens a distance by more than its rounding to `f32`.
const SLACK: f64 = 1.0 + F32_ERROR as f64;

impl QueryContext<'_> {
    pub fn k_nearest(&self, point: &Placed<'_>, k: usize, range: f64, out: &mut Vec<Near>) {
        out.clear();
        self.search_outward(point, range, |radius| {
            out.clear();
            let region = self.search_region(point, radius);
            self.candidates(region, &Limit::new(1.0), &mut |slot, offset| {
                let body = QueryContext { only: Some((slot, offset)), ..*self };
                if self.bodies.state(slot).kind == BodyKind::Tiles {
                    // A map's own search stops at its nearest tile, however large `radius` gets.
                    out.extend(body.nearest(point, radius));
                } else {
                    body.within(point, &Limit::new(radius), |near| out.push(near));
                }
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
        self.search_outward(query, range, |radius| {
            let radius = Limit::new(radius);
            self.within(query, &radius, |near| {
                if best.is_none_or(|best| near.by_distance(&best).is_lt()) {
                    radius.set(f64::from(near.distance) * (1.0 + TIE));
                    best = Some(near);
                }
            });
            best.is_some()
        });
        best
    }

    /// Calls `done` with a doubling radius, until it returns true, or the radius covers every body
    /// or is the `range`.
    fn search_outward(&self, query: &Placed<'_>, range: f64, mut done: impl FnMut(f64) -> bool) {
        let Some(all) = self.bodies.bounds().map(|all| all.to_f64()) else { return };
        let farthest = OVERSHOOT
            * ((all.center - query.origin()).length() + all.half.length() + query.reach());
        let tiles = self.bodies.maps().iter().map(|map| map.cell_size().to_f64().largest());
        let smallest_cell =
            tiles.chain(self.bodies.grid().cell_size()).fold(farthest, f64::at_most);
        let mut radius = smallest_cell.at_least(farthest * F64_ROUNDING);
        while !done(radius.at_most(range)) && radius < farthest.at_most(range) {
            radius *= 2.0;
        }
    }

    /// An AABB around everything within `radius` of the query shape.
    fn search_region(&self, query: &Placed<'_>, radius: f64) -> SweptAabb {
        let aabb = SweptAabb::of(query, DMotion::NONE).aabb;
        SweptAabb::still(self.bodies.wrap().grow(aabb, radius * SLACK))
    }

    /// Visits the shapes whose reported distance is within `radius`, which `visit` may lower.
    fn within(&self, query: &Placed<'_>, radius: &Limit, mut visit: impl FnMut(Near)) {
        let aabb = SweptAabb::of(query, DMotion::NONE).aabb;
        let region = self.search_region(query, radius.get());
        self.each(region, &Limit::new(1.0), &mut |Target { shape, source, .. }| {
            let max_gap = radius.get() * SLACK;
            if aabb.gap_squared(shape.aabb()) <= max_gap * max_gap
                && let Some(gap) = distance::gap(query, shape, max_gap)
                && f64::from(gap.length as f32) <= radius.get()
            {
                visit(Near::new(source.touch(shape, gap.parts[1]), &gap));
            }
        });
    }
}
