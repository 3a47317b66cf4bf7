//! The exact tests of one candidate pair of bodies: overlap now, and contact during their motions.
//! Two slots go in, and their shapes go to the narrow phase, for every image in a wrapped world and
//! the tiles of a map. An overlap is reported at its first cell by rows, then at its lowest parts.

use super::list::PairDetail;
use super::onset::first_contact;
use crate::bodies::{Bodies, BodyKind, DisabledParts, Slot, State};
use crate::math::tolerance::{EPSILON, F64_ROUNDING, ROUND_UP};
use crate::math::{DVec2, Ordered, Vec2, Wrap};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::kernels::{Compound, CompoundPair, UprightBox, Verdict, whole_overlap};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::proximity::touch;
use crate::narrow_phase::route::OverlapRoute;
use crate::narrow_phase::{Limit, Placed, STOP, rank, route};
use crate::scene::body_pair::{each_pair_to_first_cell, each_shape_pair_on};
use fearless_simd::prelude::*;

/// Two bodies, and the one image of the second that can meet the first.
#[derive(Clone, Copy)]
pub struct BodyPair<'a> {
    slots: [u32; 2],
    bodies: [&'a Slot; 2],
    /// The offset from the second body to that image.
    offset: DVec2,
    /// The first body's position less the image's.
    apart: Vec2,
}

impl<'a> BodyPair<'a> {
    /// `None` if the bodies are large enough to meet at several images.
    #[inline(always)]
    pub fn new(wrap: Wrap, slots: [u32; 2], bodies @ [a, b]: [&'a Slot; 2]) -> Option<Self> {
        let (at, other_at) = (a.state.position, b.state.position);
        if !wrap.is_on() {
            return Some(Self { slots, bodies, offset: DVec2::ZERO, apart: at - other_at });
        }
        let offset = wrap.nearest_periods_in_span(at.to_f64() - other_at.to_f64());
        let apart = (at.to_f64() - (other_at.to_f64() + offset)).to_f32();
        let has_one_image = wrap.has_one_image(a.state.axis_reaches() + b.state.axis_reaches());
        has_one_image.then_some(Self { slots, bodies, offset, apart })
    }

    /// The kernel's verdict on two bodies of one part each; undecided for any other bodies.
    #[inline(always)]
    pub fn whole_overlap(&self, route: OverlapRoute, disabled: &DisabledParts) -> Verdict {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        match (a.compiled(), b.compiled()) {
            (Some(ours), Some(theirs))
                if !(disabled.any_of(slots[0]) || disabled.any_of(slots[1])) =>
            {
                whole_overlap(route, [ours, theirs], [&a.state.pose(), &b.state.pose()], apart)
            }
            _ => Verdict::Undecided,
        }
    }

    /// The kernel's verdict on two bodies made of circles, with their lowest parts that overlap.
    #[inline(always)]
    pub fn lowest_circles<S: Simd>(&self, simd: S, disabled: &DisabledParts) -> Verdict<[u32; 2]> {
        let Self { slots, bodies: [a, b], apart, .. } = *self;
        let (Some(ours), Some(theirs)) = (a.compiled(), b.compiled()) else {
            return Verdict::Undecided;
        };
        let ours = Compound::new(ours, &a.state.pose(), disabled.set_of(slots[0]));
        let theirs = Compound::new(theirs, &b.state.pose(), disabled.set_of(slots[1]));
        match CompoundPair::new([ours, theirs], apart) {
            Some(compounds) => compounds.lowest(simd),
            None => Verdict::Undecided,
        }
    }
}

/// The overlap route for two bodies. If either is not one shape, it is a route that has no kernel
/// for whole bodies, and each pair of their shapes is routed later.
#[inline(always)]
pub fn route_of([a, b]: [&Slot; 2]) -> OverlapRoute {
    match (a.compiled(), b.compiled()) {
        (Some(ours), Some(theirs)) => {
            route::overlap(ours.kind_at(&a.state.pose()), theirs.kind_at(&b.state.pose()))
        }
        _ => OverlapRoute::PartTrees,
    }
}

/// The general test of two bodies: the parts and the cell where they overlap, if they do.
#[inline(never)]
pub fn find_overlap(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let both @ [a, b] = slots.map(|slot| &bodies.slots()[slot as usize]);
    if let (Some(first), Some(second)) = (a.shape(), b.shape())
        && let Some(BodyPair { offset, .. }) = BodyPair::new(bodies.wrap(), slots, both)
    {
        let mut ours = Placed::new(first, &a.state.pose(), a.state.position.to_f64());
        let mut theirs = Placed::new(second, &b.state.pose(), b.state.position.to_f64() + offset);
        [ours.part_filter.disabled, theirs.part_filter.disabled] =
            slots.map(|slot| bodies.disabled_parts().of(slot));
        let parts = overlap(&ours, &theirs)?;
        return Some(PairDetail { parts: parts.map(|part| part as u32), cell: None });
    }
    over_images_and_tiles(bodies, slots)
}

/// Tests the pairs of the bodies' placed shapes, and keeps the overlap that ranks first.
#[inline(never)]
fn over_images_and_tiles(bodies: &Bodies, slots: [u32; 2]) -> Option<PairDetail> {
    let mut best = None;
    each_pair_to_first_cell(bodies, slots, &mut |a, b| {
        let Some(parts) = overlap(&a.shape, &b.shape) else { return false };
        let cell = a.source.cell.or(b.source.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.is_none_or(|(first, lowest)| (cell, rank(parts)) < (first, rank(lowest))) {
            best = Some((cell, parts));
        }
        true
    });
    best.map(|(cell, parts)| PairDetail { parts: parts.map(|part| part as u32), cell })
}

/// Whether one of two bodies is a character, and the other is within its rest gap now.
#[inline(always)]
pub fn are_within_rest_gap(bodies: &Bodies, slots: [u32; 2]) -> bool {
    let margin = bodies.touching_gap(slots);
    margin > 0.0 && are_within(bodies, slots, margin)
}

#[inline(never)]
fn are_within(bodies: &Bodies, slots: [u32; 2], margin: f64) -> bool {
    let [a, b] = slots.map(|slot| bodies.state(slot));
    if !a.interacts(b) {
        return false;
    }
    if !bodies.wrap().is_on() {
        let apart = a.position.to_f64() - b.position.to_f64();
        if let (Some(ours), Some(theirs)) = (a.upright_box(), b.upright_box()) {
            return UprightBox { radius: ours.radius + margin, ..ours }.overlaps(apart, &theirs);
        }
        let ours = a.padded_extent().to_f64().grown(margin).moved(apart);
        if !ours.overlaps(b.padded_extent().to_f64()) {
            return false;
        }
    }
    let limit = Limit::new(1.0);
    each_shape_pair_on(bodies, slots, [None; 2], margin, &limit, &mut |a, b| {
        if limit.get() != STOP && touch(&a.shape, &b.shape, margin).is_some() {
            limit.set(STOP);
        }
    });
    limit.get() == STOP
}

/// Whether the bodies touch at some time of their motions.
#[inline(always)]
pub fn meet_in_motion(bodies: &Bodies, slots: [u32; 2]) -> bool {
    circles_meet(bodies, slots).or_else(|| shapes_meet(bodies, slots).then_some(())).is_some()
}

/// [`meet_in_motion`] for two plain circles, by their closest approach. Undecided for other bodies,
/// and within the rounding of a touch.
#[inline(always)]
fn circles_meet(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> Verdict {
    let (a, b) = (bodies.state(first), bodies.state(second));
    let is_plain = |slot| {
        !(bodies.is_bent(slot) || bodies.has_switched_parts(slot) || bodies.is_character(slot))
    };
    let are_circles = a.kind.bit() | b.kind.bit() == BodyKind::Circle.bit();
    if !(are_circles && !bodies.wrap().is_on() && slots.into_iter().all(is_plain)) {
        return Verdict::Undecided;
    }
    let start_and_move = |slot, state: &State| match bodies.step_motion(slot) {
        Some(step) => (step.start.to_f64(), step.motion.displacement.to_f64()),
        None => (state.position.to_f64(), DVec2::ZERO),
    };
    let ((from, by), (other_from, other_by)) =
        (start_and_move(first, a), start_and_move(second, b));
    let (apart, by) = (other_from - from, by - other_by);
    let t = (apart.dot(by) / by.length_squared()).at_least(0.0).at_most(1.0);
    let reach = f64::from(a.extent.max.x) + f64::from(b.extent.max.x);
    let gap = (apart - by * t).length() - reach;
    let is_decided = gap.abs() > EPSILON * (reach + by.largest());
    Verdict::new(is_decided, (gap < 0.0) & (a.moving | b.moving) & a.interacts(b))
}

#[inline(never)]
fn shapes_meet(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> bool {
    let (a, b) = (bodies.state(first), bodies.state(second));
    if !((a.moving | b.moving) && a.interacts(b)) {
        return false;
    }
    // Most pairs are rejected by a cheap sweep of their circles or AABBs. That does not hold new
    // parts, which stand still.
    let has_new_parts = bodies.has_switched_parts(first) || bodies.has_switched_parts(second);
    if !bodies.wrap().is_on() && !has_new_parts {
        let (ours, theirs) = (bodies.motion(first), bodies.motion(second));
        let by = ours.displacement.to_f64() - theirs.displacement.to_f64();
        let margin = bodies.touching_gap(slots) + F64_ROUNDING * by.largest();
        let is_bent = bodies.is_bent(first) | bodies.is_bent(second);
        let is_near = if a.kind == BodyKind::Circle && b.kind == BodyKind::Circle && !is_bent {
            let apart = bodies.start(second) - bodies.start(first);
            let reach = f64::from(a.extent.max.x + b.extent.max.x) * f64::from(ROUND_UP) + margin;
            Segment { a: DVec2::ZERO, b: by }.is_within(reach, apart)
        } else {
            // These AABBs are as much wider as the paths stray from their chords.
            let ours = bodies.start_aabb(first).grown(margin);
            ours.time_of_entry(by, bodies.start_aabb(second)) <= 1.0
        };
        if !is_near {
            return false;
        }
    }
    first_contact(bodies, slots).is_some()
}
