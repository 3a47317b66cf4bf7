//! The tests, for a step, of two bodies that do not overlap now: whether they are within a
//! character's rest gap, and whether they touched during their motions. Cheap bounds rule out most
//! pairs, and the rest are swept.

use super::onset::first_contact;
use crate::bodies::{Bodies, BodyKind, State};
use crate::math::tolerance::{EPSILON, F64_ROUNDING, ROUND_UP};
use crate::math::{DVec2, Ordered, Vec2};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::kernels::{Compound, CompoundPair, UprightBox, Verdict, wholes_apart};
use crate::narrow_phase::proximity::touch;
use crate::narrow_phase::{Limit, STOP};
use crate::scene::body_pair::each_shape_pair_on;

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
    if !((a.moving | b.moving) && a.interacts(b) && bodies.may_parts_meet(slots)) {
        return false;
    }
    // No bound on a motion holds new parts, which stand still.
    let has_new_parts = bodies.has_switched_parts(first) || bodies.has_switched_parts(second);
    if !has_new_parts && stay_apart(bodies, slots) {
        return false;
    }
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

/// Whether two slow bodies are surely farther apart, halfway through the step, than the rest of their
/// motions can make up.
#[inline(always)]
fn stay_apart(bodies: &Bodies, slots: [u32; 2]) -> bool {
    let [a, b] = slots.map(|slot| &bodies.slots()[slot as usize]);
    let (Some(ours), Some(theirs)) = (a.compiled(), b.compiled()) else { return false };
    let reaches = [ours.reach * a.state.scale, theirs.reach * b.state.scale].map(f64::from);
    let [by, other_by] = slots.map(|slot| bodies.motion(slot).displacement.to_f64());
    let (wrap, by) = (bodies.wrap(), by - other_by);
    let strays = bodies.stray(slots[0], reaches[0]) + bodies.stray(slots[1], reaches[1]);
    let gap = (0.5 + EPSILON) * by.length() + strays + bodies.touching_gap(slots);
    let mut apart = bodies.start(slots[0]) - bodies.start(slots[1]) + by * 0.5;
    if wrap.is_on() {
        let reaches = a.state.axis_reaches() + b.state.axis_reaches();
        if !wrap.has_one_image(reaches + Vec2::new(1.0, 1.0) * gap as f32) {
            return false;
        }
        apart -= wrap.nearest_periods(apart);
    }
    let (poses, apart) = ([&a.state.pose(), &b.state.pose()], apart.to_f32());
    let compound = |side: usize| {
        let disabled = bodies.disabled_parts().set_of(slots[side]);
        Compound::new([ours, theirs][side], poses[side], disabled)
    };
    match CompoundPair::new([compound(0), compound(1)], apart) {
        Some(compounds) => compounds.are_apart(gap as f32),
        None => {
            gap <= reaches[0].at_most(reaches[1])
                && wholes_apart([ours, theirs], poses, apart, gap as f32)
        }
    }
}
