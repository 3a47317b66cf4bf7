//! Searches by distance, in ever wider surroundings.

use crate::bodies::BodyKind;
use crate::collider::SweptAabb;
use crate::math::Ordered;
use crate::math::tolerance::{F32_ERROR, F64_ROUNDING, OVERSHOOT, TIE};
use crate::narrow_phase::{DMotion, Limit, Placed, distance};
use crate::scene::{Near, QueryContext, Target};
use alloc::vec::Vec;

/// Widens a distance by more than its rounding to `f32`.
const SLACK: f64 = 1.0 + F32_ERROR as f64;

impl QueryContext<'_> {
    pub(crate) fn k_nearest(&self, point: &Placed<'_>, k: usize, out: &mut Vec<Near>) {
        out.clear();
        self.widening(point, |radius| {
            out.clear();
            self.candidates(
                self.surroundings(point, radius),
                &Limit::new(1.0),
                &mut |slot, offset| {
                    let body = QueryContext { only: Some((slot, offset)), ..*self };
                    if self.bodies.state(slot).kind == BodyKind::Tiles {
                        // Its own search stops at the nearest tile, however wide this one gets.
                        out.extend(
                            body.nearest(point).filter(|near| f64::from(near.distance) <= radius),
                        );
                    } else {
                        body.within(point, &Limit::new(radius), |near| out.push(near));
                    }
                },
            );
            out.sort_unstable_by(|a, b| a.body.cmp(&b.body).then_with(|| a.by_distance(b)));
            out.dedup_by_key(|near| near.body);
            out.len() >= k
        });
        out.sort_unstable_by(Near::by_distance);
        out.truncate(k);
    }

    pub(crate) fn nearest(&self, asker: &Placed<'_>) -> Option<Near> {
        let mut best: Option<Near> = None;
        self.widening(asker, |radius| {
            let radius = Limit::new(radius);
            self.within(asker, &radius, |near| {
                if best.is_none_or(|best| near.by_distance(&best).is_lt()) {
                    radius.set(f64::from(near.distance) * (1.0 + TIE));
                    best = Some(near);
                }
            });
            best.is_some()
        });
        best
    }

    /// Calls `done` with ever larger distances, until it is true or all bodies are within one.
    fn widening(&self, asker: &Placed<'_>, mut done: impl FnMut(f64) -> bool) {
        let grid = self.bodies.grid();
        if grid.len() == 0 {
            return;
        }
        let all = grid.bounds().to_f64();
        let farthest = OVERSHOOT
            * ((all.center - asker.origin()).length() + all.half.length() + asker.reach());
        let tiles = self.bodies.maps().iter().map(|map| map.cell_size().to_f64().largest());
        let mut radius = tiles
            .chain(grid.cell_size())
            .fold(farthest, f64::at_most)
            .at_least(farthest * F64_ROUNDING);
        while !done(radius) && radius < farthest {
            radius *= 2.0;
        }
    }

    /// Holds all that is within `radius` of the asker.
    fn surroundings(&self, asker: &Placed<'_>, radius: f64) -> SweptAabb {
        let own = SweptAabb::of(asker, DMotion::NONE).bounds;
        SweptAabb::still(self.bodies.wrap().grow(own, radius * SLACK))
    }

    /// Visits the shapes whose distance, as it is reported, is within `radius`, which may shrink.
    fn within(&self, asker: &Placed<'_>, radius: &Limit, mut visit: impl FnMut(Near)) {
        let own = SweptAabb::of(asker, DMotion::NONE).bounds;
        self.each(
            self.surroundings(asker, radius.get()),
            &Limit::new(1.0),
            &mut |Target { shape, source, .. }| {
                let most = radius.get() * SLACK;
                if own.gap_squared(shape.bounds()) <= most * most
                    && let Some(gap) = distance::gap(asker, shape, most)
                    && f64::from(gap.length as f32) <= radius.get()
                {
                    visit(Near::new(source.touch(shape, gap.parts[1]), &gap));
                }
            },
        );
    }
}
