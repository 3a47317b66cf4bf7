//! The shapes of two bodies that may meet.

use super::filter::Criteria;
use super::{Probe, Scene, Target, When};
use crate::bodies::Bodies;
use crate::bodies::slot::Kind;
use crate::math::Wide;
use crate::narrow_phase::general::shape_pair::Limit;

/// Visits the shapes of two bodies that may meet, over all images and tiles, in the slots' order.
pub fn each_meeting(
    bodies: &Bodies,
    slots: [u32; 2],
    when: When,
    visit: &mut dyn FnMut(&Target<'_>, &Target<'_>),
) {
    let scene = Scene::new(bodies, Criteria::ALL, when);
    let swapped = bodies.state(slots[0]).kind == Kind::Tiles;
    let [own, other] = if swapped { [slots[1], slots[0]] } else { slots };
    let Some(mover) = scene.target(own, Wide::ZERO) else { return };
    let probe = Probe::of(&mover.shape, mover.motion);
    let mut meet = |offset: Wide| {
        scene.targets(other, offset, probe, &Limit::new(1.0), &mut |target| {
            if swapped { visit(target, &mover) } else { visit(&mover, target) }
        });
    };
    if !bodies.wrap.is_on() {
        return meet(Wide::ZERO);
    }
    let theirs = bodies.rect(other, when != When::Now);
    if !theirs.is_empty() {
        bodies.wrap.images(probe.bounds.swept(probe.by), theirs.wide()).for_each(meet);
    }
}
