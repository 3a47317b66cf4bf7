//! The mid phase for two bodies: from their slots to the pairs of placed shapes that may touch.
//! The swept AABB of one body selects the tiles and the wrap-around images of the other.
//! Two maps give no pairs.

use super::context::{QueryContext, When};
use super::filter::CheckedFilter;
use super::target::Target;
use super::tile_targets::{LowestOverlap, Seeker, Wanted};
use crate::bodies::{Bodies, BodyKind, Leg};
use crate::collider::{Patch, SweptAabb};
use crate::math::tolerance::{EPSILON, F32_ROUNDING};
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::Limit;

type VisitPair<'v> = &'v mut dyn FnMut(&Target<'_>, &Target<'_>);

/// Visits the pairs of shapes, in the order of `slots`, that may come within `margin` by the time
/// `limit`. Each body is on a leg of its path, and both legs take the same time. With none, it
/// rests where it is.
pub fn each_shape_pair_on(
    bodies: &Bodies,
    slots: [u32; 2],
    legs: [Option<&Leg>; 2],
    margin: f64,
    limit: &Limit,
    visit: VisitPair<'_>,
) {
    each_wanted_pair(bodies, slots, legs, margin, limit, &|_| true, visit);
}

/// As [`each_shape_pair_on`], but it may leave out tiles that are not `wanted`.
pub fn each_wanted_pair(
    bodies: &Bodies,
    slots: [u32; 2],
    legs: [Option<&Leg>; 2],
    margin: f64,
    limit: &Limit,
    wanted: Wanted<'_>,
    visit: VisitPair<'_>,
) {
    let context = QueryContext::new(bodies, CheckedFilter::ALL, When::Now);
    let is_map = |side: usize| bodies.state(slots[side]).kind == BodyKind::Map;
    let [own, other] = if is_map(0) { [1, 0] } else { [0, 1] };
    if is_map(own) {
        return;
    }
    let mut pair_with = |mover: &Target<'_>| {
        let seeker = Seeker { margin, wanted, ..Seeker::new(&mover.shape, mover.motion) };
        let swept = seeker.swept_aabb();
        let mut visit_image = |offset: DVec2| {
            let image = (slots[other], offset);
            context.targets_met(image, legs[other], &seeker, swept, limit, &mut |target| {
                if own == 0 { visit(mover, target) } else { visit(target, mover) }
            });
        };
        if !bodies.wrap().is_on() {
            return visit_image(DVec2::ZERO);
        }
        let aabb = bodies.aabb(slots[other], legs[other].is_some());
        if aabb.is_empty() {
            return;
        }
        // A long move passes by most of the images that its AABB holds.
        let (start, by) = match legs[other] {
            Some(_) if !bodies.is_bent(slots[other]) && !bodies.is_bent(slots[own]) => {
                (bodies.start_aabb(slots[other]), bodies.chord(slots[other]).by)
            }
            _ => (aabb.to_f64(), DVec2::ZERO),
        };
        let rounding = f64::from(F32_ROUNDING) * (start.center.largest() + start.half.largest());
        let (start, by) = (start.grown(rounding + EPSILON * by.largest()), swept.by - by);
        let images = bodies.wrap().images_along(swept.aabb, by, start);
        let is_in_time = |&offset: &DVec2| {
            limit.get() >= 1.0 || swept.aabb.time_of_entry(by, start.moved(offset)) <= limit.get()
        };
        images.filter(is_in_time).for_each(visit_image);
    };
    // The body that is no map is one shape, which any AABB selects.
    let anywhere = SweptAabb::still(Aabb::around(DVec2::ZERO, 0.0));
    match legs[own] {
        Some(leg) => {
            context.targets_on(slots[own], DVec2::ZERO, leg, anywhere, limit, &mut pair_with)
        }
        None => context.targets(slots[own], DVec2::ZERO, anywhere, limit, &mut pair_with),
    }
}

/// Visits the pairs of shapes that may overlap now, up to the first cell for which `visit` returns
/// true. Later cells may be visited too.
pub fn each_pair_to_first_cell(
    bodies: &Bodies,
    slots: [u32; 2],
    visit: &mut dyn FnMut(&Target<'_>, &Target<'_>) -> bool,
) {
    let lowest = LowestOverlap::new(slots[0], None);
    let wanted = |patch: &Patch<'_>| lowest.may_lose_to(patch);
    each_wanted_pair(bodies, slots, [None; 2], 0.0, &Limit::new(1.0), &wanted, &mut |a, b| {
        let tile = if a.source.cell.is_some() { a } else { b };
        if lowest.may_lose_at(tile) && visit(a, b) {
            lowest.add(tile);
        }
    });
}
