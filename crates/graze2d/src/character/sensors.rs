//! The sensors on a slide's path: a sweep of the mover along each leg, against the sensor parts
//! where they end.

use super::Slid;
use super::nearby::Nearby;
use crate::bodies::Waypoint;
use crate::collider::SweptAabb;
use crate::math::Vec2;
use crate::narrow_phase::{DMotion, Limit, Placed};
use crate::scene::{Hit, QueryContext, keep_firsts};

pub fn cross_sensors(
    context: &QueryContext<'_>,
    nearby: Option<&Nearby>,
    mover: &Placed<'_>,
    out: &mut Slid,
) {
    let Slid { waypoints, sensors, .. } = out;
    let aabb = mover.padded_aabb();
    let is_clear = |nearby: &Nearby| {
        let around =
            |at: &Waypoint| SweptAabb::still(aabb.moved(at.position.to_f64() - mover.origin()));
        waypoints.iter().all(|at| nearby.has_no_sensor_along(around(at)))
    };
    if !context.filter.sensors || nearby.is_some_and(is_clear) {
        return;
    }
    for (index, [from, to]) in waypoints.array_windows().enumerate() {
        let by = to.position.to_f64() - from.position.to_f64();
        if index > 0 && from.position == to.position {
            continue;
        }
        let (mover, motion) = (mover.at(from.position.to_f64()), DMotion::straight(by));
        let swept = SweptAabb::of(&mover, motion);
        if nearby.is_some_and(|nearby| nearby.has_no_sensor_along(swept)) {
            continue;
        }
        context.each(swept, &Limit::new(1.0), &mut |target| {
            if target.source.sensor || target.shape.compiled.has_sensors {
                target.sweep_each_part(&mover, motion, true, |hit| {
                    sensors.push(Hit { t: (from.t + (to.t - from.t) * hit.t).min(to.t), ..hit });
                });
            }
        });
    }
    // Where one leg ends on a sensor and the next starts there, the first has the normal.
    // The rest of the key makes the order total, so that the broad phase's order never shows.
    let tie = |&Hit { normal, own_part, point, .. }: &Hit| {
        let Vec2 { x, y } = normal.unwrap_or(Vec2::ZERO);
        (normal.is_none(), own_part, [point.x, point.y, x, y].map(f32::to_bits))
    };
    let kept = keep_firsts(sensors, |hit| hit, true, |a, b| a.by_time(b).then(tie(a).cmp(&tie(b))));
    sensors.truncate(kept);
}
