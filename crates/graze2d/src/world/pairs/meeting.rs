//! The exact tests of two bodies, over all their images and tiles.

use super::list::Detail;
use crate::math::Wide;
use crate::query::edge::Edge;
use crate::query::lanes::{quick_ball, quick_overlap};
use crate::query::overlap::{overlap, placed_overlap};
use crate::query::pair::{Limit, rank};
use crate::query::sweep::sweep;
use crate::world::Filter;
use crate::world::bodies::Bodies;
use crate::world::scene::{Probe, Scene, Target, When};
use crate::world::slot::{Kind, Slot};

/// Whether each body is just its shape, with no images and no part switched off.
#[inline]
pub fn are_whole(bodies: &Bodies) -> bool {
    !bodies.wrap.is_on() && bodies.off.is_empty()
}

/// Whether two [whole](are_whole) bodies of one plain part each overlap; `None` for others, or if
/// it is near.
#[inline(always)]
pub fn quick_verdict([a, b]: [&Slot; 2]) -> Option<bool> {
    let (ball, other) = if a.state.kind == Kind::Ball { (a, b) } else { (b, a) };
    if ball.state.kind == Kind::Ball {
        let (offset, radius) =
            (ball.state.position - other.state.position, ball.state.extent.max.x);
        return quick_ball(offset, radius, other.mesh()?, &other.state.pose());
    }
    quick_overlap(a.mesh()?, &a.state.pose(), b.mesh()?, &b.state.pose())
}

/// Where the bodies overlap, if they do.
#[inline(never)]
pub fn name_parts(bodies: &Bodies, slots: [u32; 2]) -> Option<Detail> {
    let [a, b] = slots.map(|slot| &bodies.slots[slot as usize]);
    if let (Some(first), Some(second), true) = (&a.shape, &b.shape, are_whole(bodies)) {
        let parts = placed_overlap(first, a.state.pose(), second, b.state.pose())?;
        return Some(Detail { parts: parts.map(|part| part as u32), cell: None });
    }
    let mut best = None;
    each_meeting(bodies, slots, When::Now, &mut |a, b| {
        let cell = a.site.cell.or(b.site.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.is_none_or(|(first, _)| cell <= first)
            && let Some(parts) = overlap(&a.shape, &b.shape)
            && best.is_none_or(|(first, lowest)| (cell, rank(parts)) < (first, rank(lowest)))
        {
            best = Some((cell, parts));
        }
    });
    best.map(|(cell, parts)| Detail { parts: parts.map(|part| part as u32), cell })
}

/// Whether the bodies meet during their motions.
pub fn pass_through(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> bool {
    let (a, b) = (bodies.state(first), bodies.state(second));
    if !((a.moving | b.moving) && a.interacts(b)) {
        return false;
    }
    if !bodies.wrap.is_on() {
        let (ours, theirs) = (bodies.motion(first), bodies.motion(second));
        let by = ours.displacement.wide() - theirs.displacement.wide();
        let is_near = if a.kind == Kind::Ball && b.kind == Kind::Ball {
            let apart = bodies.start(second) - bodies.start(first);
            let reach = f64::from(a.extent.max.x + b.extent.max.x) * 1.000_01 + 1e-9 * by.largest();
            Edge { a: Wide::ZERO, b: by }.is_within(reach, apart)
        } else {
            let rounding = 1e-9 * by.largest();
            bodies.start_bounds(first).grown(rounding).entry(by, bodies.start_bounds(second)) <= 1.0
        };
        if !is_near {
            return false;
        }
    }
    let mut met = false;
    each_meeting(bodies, slots, When::Moving, &mut |a, b| {
        met = met || sweep(&a.shape, a.motion, &b.shape, b.motion).is_some();
    });
    met
}

/// Visits the shapes of two bodies that may meet, over all images and tiles, in the slots' order.
pub fn each_meeting(
    bodies: &Bodies,
    slots: [u32; 2],
    when: When,
    visit: &mut dyn FnMut(&Target<'_>, &Target<'_>),
) {
    let scene = Scene::new(bodies, Filter::ALL, when);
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
