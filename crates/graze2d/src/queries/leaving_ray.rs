//! A raycast that leaves the surface it starts on, as a ricochet does.
//!
//! A hit's point is rounded to `f32`, so it lies a little in or off its surface. The ray is cast
//! from just past that rounding. If it still meets a surface through its start, it is cast again a
//! little to each side, where one that runs along the surface is free. One that points in is not.

use crate::collider::SweptAabb;
use crate::math::tolerance::{F32_ERROR, F32_ROUNDING};
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{Limit, Placed};
use crate::scene::{Hit, QueryContext};

impl QueryContext<'_> {
    /// The earliest hit of a ray, other than on a surface that it starts on and does not point into.
    pub fn leaving_ray(&self, at: DVec2, by: DVec2) -> Option<Hit> {
        let Some(rounding) = self.surface_rounding(at) else { return self.ray(at, by) };
        // The ray's end is rounded too, so its direction is known only to a small angle.
        let (length, left) = (by.length(), by.unit().left());
        let error = |t: f64| rounding + f64::from(F32_ERROR) * length * t;
        let skipped = if length > rounding { rounding / length } else { 1.0 };
        let cast = |side: f64| {
            let [from, to] = [skipped, 1.0].map(|t| at + by * t + left * (side * error(t)));
            self.ray(from, to - from).map(|hit| match hit.normal {
                Some(_) => Hit { t: (skipped + (1.0 - skipped) * f64::from(hit.t)) as f32, ..hit },
                None => Hit { point: at.to_f32(), ..hit },
            })
        };
        let has_left = |hit: &Option<Hit>| {
            let Some(Hit { t, point, normal, .. }) = *hit else { return true };
            let height = |normal: DVec2| (at - point.to_f64()).dot(normal).abs();
            normal.is_some_and(|normal| height(normal.to_f64()) > error(t.into()))
        };
        let ahead = cast(0.0);
        let beside = [1.0, -1.0].into_iter().map(cast);
        [ahead].into_iter().chain(beside).find(has_left).unwrap_or(ahead)
    }

    /// A bound on the rounding of a point on the shapes at `at`; `None` if none is within its own.
    fn surface_rounding(&self, at: DVec2) -> Option<f64> {
        let rounding = |reach: f64| f64::from(F32_ROUNDING) * (at.largest() + reach);
        // The padding of each shape's AABB covers the share of its reach.
        let (region, mut widest) = (Aabb::around(at, 2.0 * rounding(0.0)), None::<f64>);
        self.each(SweptAabb::still(region), &Limit::new(1.0), &mut |target| {
            let rounding = rounding(target.shape.reach());
            if overlap(&Placed::circle(at, rounding as f32), &target.shape).is_some() {
                widest = Some(rounding.at_least(widest.unwrap_or(0.0)));
            }
        });
        widest
    }
}
