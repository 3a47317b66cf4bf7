//! The shapes of two bodies that may meet.

use super::context::{QueryContext, When};
use super::filter::CheckedFilter;
use super::target::Target;
use crate::bodies::{Bodies, BodyKind};
use crate::collider::SweptAabb;
use crate::math::DVec2;
use crate::narrow_phase::Limit;

/// Visits the shapes of two bodies that may meet, over all images and tiles, in the slots' order.
pub fn each_shape_pair(
    bodies: &Bodies,
    slots: [u32; 2],
    when: When,
    visit: &mut dyn FnMut(&Target<'_>, &Target<'_>),
) {
    let context = QueryContext::new(bodies, CheckedFilter::ALL, when);
    let swapped = bodies.state(slots[0]).kind == BodyKind::Tiles;
    let [own, other] = if swapped { [slots[1], slots[0]] } else { slots };
    let Some(mover) = context.target(own, DVec2::ZERO) else { return };
    let probe = SweptAabb::of(&mover.shape, mover.motion);
    let mut meet = |offset: DVec2| {
        context.targets(other, offset, probe, &Limit::new(1.0), &mut |target| {
            if swapped { visit(target, &mover) } else { visit(&mover, target) }
        });
    };
    if !bodies.wrap().is_on() {
        return meet(DVec2::ZERO);
    }
    let theirs = bodies.aabb(other, when != When::Now);
    if !theirs.is_empty() {
        bodies.wrap().images(probe.bounds.swept(probe.by), theirs.to_f64()).for_each(meet);
    }
}
