//! The mid phase for two bodies: from their slots to the pairs of placed shapes that may touch.
//! The swept AABB of one body selects the tiles and the wrap-around images of the other.
//! Two tile maps give no pairs.

use super::context::{QueryContext, When};
use super::filter::CheckedFilter;
use super::target::{Target, Visit};
use crate::bodies::{Bodies, BodyKind, Leg};
use crate::collider::SweptAabb;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::Limit;

type VisitPair<'v> = &'v mut dyn FnMut(&Target<'_>, &Target<'_>);

/// Visits the pairs of shapes that may touch. `visit` gets each pair in the order of `slots`.
pub fn each_shape_pair(bodies: &Bodies, slots: [u32; 2], when: When, visit: VisitPair<'_>) {
    let context = QueryContext::new(bodies, CheckedFilter::ALL, when);
    walk(&context, slots, [None; 2], 0.0, &Limit::new(1.0), visit);
}

/// As [`each_shape_pair`], for the shapes that may come within `margin` by the time `limit`. Each
/// body is on a leg of its path, and both legs take the same time. With none, it rests where it is.
pub fn each_shape_pair_on(
    bodies: &Bodies,
    slots: [u32; 2],
    legs: [Option<&Leg>; 2],
    margin: f64,
    limit: &Limit,
    visit: VisitPair<'_>,
) {
    let context = QueryContext::new(bodies, CheckedFilter::ALL, When::Now);
    walk(&context, slots, legs, margin, limit, visit);
}

fn walk(
    context: &QueryContext<'_>,
    slots: [u32; 2],
    legs: [Option<&Leg>; 2],
    margin: f64,
    limit: &Limit,
    visit: VisitPair<'_>,
) {
    let bodies = context.bodies;
    let is_map = |side: usize| bodies.state(slots[side]).kind == BodyKind::Tiles;
    let [own, other] = if is_map(0) { [1, 0] } else { [0, 1] };
    if is_map(own) {
        return;
    }
    let targets = |side: usize, offset, swept, visit: Visit<'_>| match legs[side] {
        Some(leg) => context.targets_on(slots[side], offset, leg, swept, limit, visit),
        None => context.targets(slots[side], offset, swept, limit, visit),
    };
    // The body that is no map is one shape, which any AABB selects.
    let anywhere = SweptAabb::still(Aabb::around(DVec2::ZERO, 0.0));
    targets(own, DVec2::ZERO, anywhere, &mut |mover| {
        let SweptAabb { aabb, by } = SweptAabb::of(&mover.shape, mover.motion);
        let swept = SweptAabb { aabb: aabb.grown(margin), by };
        let mut visit_image = |offset: DVec2| {
            targets(other, offset, swept, &mut |target| {
                if own == 0 { visit(mover, target) } else { visit(target, mover) }
            });
        };
        if !bodies.wrap().is_on() {
            return visit_image(DVec2::ZERO);
        }
        let aabb = bodies.aabb(slots[other], legs[other].is_some() || context.when != When::Now);
        if !aabb.is_empty() {
            bodies.wrap().images(swept.aabb.swept(by), aabb.to_f64()).for_each(visit_image);
        }
    });
}
