//! The mid phase for two bodies: from their slots to the pairs of placed shapes that may touch.
//! The swept AABB of one body selects the tiles and the wrap-around images of the other.
//! Two tile maps give no pairs.

use super::context::{QueryContext, When};
use super::filter::CheckedFilter;
use super::target::Target;
use crate::bodies::{Bodies, BodyKind};
use crate::collider::SweptAabb;
use crate::math::DVec2;
use crate::narrow_phase::Limit;

/// Visits the pairs of shapes that may touch. `visit` gets each pair in the order of `slots`.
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
    let swept = SweptAabb::of(&mover.shape, mover.motion);
    let mut visit_image = |offset: DVec2| {
        context.targets(other, offset, swept, &Limit::new(1.0), &mut |target| {
            if swapped { visit(target, &mover) } else { visit(&mover, target) }
        });
    };
    if !bodies.wrap().is_on() {
        return visit_image(DVec2::ZERO);
    }
    let aabb = bodies.aabb(other, when != When::Now);
    if !aabb.is_empty() {
        bodies.wrap().images(swept.aabb.swept(swept.by), aabb.to_f64()).for_each(visit_image);
    }
}
