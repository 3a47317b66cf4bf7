//! When, where and with what normal two bodies, or two of their parts, first touch in a step.
//!
//! The step is cut at the corners of both paths into *stretches*, in which both bodies move
//! straight, and those are swept in order. A character touches what is within its rest gap.
//!
//! A new part does not move with its body. It stands where it ends, and is met by what runs into it
//! or touches it at the end, but not by what only leaves that place.

use crate::bodies::{Bodies, BodyKind, Leg};
use crate::collider::Patch;
use crate::math::tolerance::EPSILON;
use crate::math::{DCircle, DVec2, Ordered, Vec2};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::kernels::CircleCast;
use crate::narrow_phase::proximity::{each_part_pair, first_touch, touch};
use crate::narrow_phase::{DMotion, Limit, Placed, ShapeHit, TimeOfImpact, tied_with};
use crate::scene::body_pair::{each_shape_pair_on, each_wanted_pair};
use crate::scene::{CheckedFilter, QueryContext, Target, When};
use core::cell::Cell;

/// The start of a contact.
#[derive(Clone, Copy, Default)]
pub struct Onset {
    /// The time of the step, from 0 to 1.
    pub t: f32,
    /// The stretch's number. It orders the legs that take no time.
    stretch: u32,
    /// In the world's span.
    pub point: Vec2,
    /// Out of the second body; `None` if no motion led to the contact.
    pub normal: Option<Vec2>,
}

impl Onset {
    /// The onset of a contact at the end of the step that no sweep has found. It comes after any
    /// that a sweep finds.
    pub fn unswept(bodies: &Bodies, slots: [u32; 2], point: Vec2) -> Self {
        let t = if needs_sweep(bodies, slots) { 1.0 } else { 0.0 };
        Self { t, stretch: u32::MAX, point, normal: None }
    }

    /// Orders onsets by time, and breaks every tie.
    pub fn order(&self) -> impl Ord + use<> {
        let bits = |vector: Vec2| vector.to_array().map(f32::to_bits);
        (self.t.to_bits(), self.stretch, self.normal.map(bits), bits(self.point))
    }

    fn keep_if_first(self, first: &mut Option<Self>) {
        if first.is_none_or(|first| self.order() < first.order()) {
            *first = Some(self);
        }
    }
}

/// Whether a tile of a patch may give an onset at the start that comes before one at `point`, or ties
/// with it. Such onsets differ only in their points, which lie on their tiles.
fn may_come_before(
    bodies: &Bodies,
    slots: [u32; 2],
    patch: &Patch<'_>,
    point: Option<Vec2>,
) -> bool {
    let Some(point) = point else { return true };
    let reach = |slot: u32| {
        let body = &bodies.slots()[slot as usize];
        body.shape().map_or(0.0, |shape| f64::from(shape.reach() * body.state.scale))
    };
    let size = reach(slots[0]) + reach(slots[1]) + patch.reach;
    let aabb = patch.aabb.grown(bodies.touching_gap(slots) + EPSILON * size);
    let [min, max] = [aabb.min(), aabb.max()].map(|at| bodies.wrap().wrap(at.to_f32()).x);
    let is_in_one_piece = f64::from(max - min) > aabb.half.x && (min > 0.0 || max < 0.0);
    !is_in_one_piece || min.to_bits().min(max.to_bits()) <= point.x.to_bits()
}

/// A span of the step in which two bodies both move straight.
struct Stretch {
    number: u32,
    times: [f64; 2],
    legs: [Leg; 2],
}

impl Stretch {
    #[inline]
    fn onset(&self, bodies: &Bodies, toi: TimeOfImpact) -> Onset {
        let [start, end] = self.times;
        let t = start + (end - start) * toi.t;
        let ShapeHit { t, point, normal, .. } = ShapeHit::new(TimeOfImpact { t, ..toi });
        Onset { t, stretch: self.number, point: bodies.wrap().wrap(point), normal }
    }
}

/// The first result of `test` on the stretches of two bodies, which it gets in order.
#[inline]
fn find_stretch<R>(
    bodies: &Bodies,
    slots @ [a, b]: [u32; 2],
    mut test: impl FnMut(&Stretch) -> Option<R>,
) -> Option<R> {
    if !(bodies.is_bent(a) | bodies.is_bent(b)) {
        let legs = [bodies.chord(a), bodies.chord(b)];
        return test(&Stretch { number: 0, times: [0.0, 1.0], legs });
    }
    let mut paths = slots.map(|slot| bodies.legs(slot));
    let mut legs = [paths[0].next()?, paths[1].next()?];
    let (mut number, mut start) = (0, 0.0);
    loop {
        let end = legs[0].times[1].at_most(legs[1].times[1]);
        let times = [start, end];
        let found = test(&Stretch { number, times, legs: legs.map(|leg| leg.during(times)) });
        let mut goes_on = end < 1.0;
        for (leg, path) in legs.iter_mut().zip(&mut paths).filter(|(leg, _)| leg.times[1] == end) {
            // A body waits at the end of its path for the other's legs that take no time.
            let wait = Leg { times: [1.0; 2], from: leg.from + leg.by, by: DVec2::ZERO };
            *leg = path.next().inspect(|_| goes_on = true).unwrap_or(wait);
        }
        if found.is_some() || !goes_on {
            return found;
        }
        (number, start) = (number + 1, end);
    }
}

/// Whether two bodies may differ at some time of the step from what they are at its end.
#[inline]
pub fn needs_sweep(bodies: &Bodies, slots: [u32; 2]) -> bool {
    slots.iter().any(|&slot| bodies.state(slot).moving || bodies.has_switched_parts(slot))
}

/// The onset of two bodies that touch now, or did on their way.
#[inline]
pub fn onset(bodies: &Bodies, slots: [u32; 2]) -> Onset {
    first_contact(bodies, slots).unwrap_or_else(|| {
        let (margin, mut first) = (bodies.touching_gap(slots), None);
        let at = |point| Onset::unswept(bodies, slots, bodies.wrap().wrap(point));
        let lowest = Cell::new(None);
        let wanted = |patch: &Patch<'_>| may_come_before(bodies, slots, patch, lowest.get());
        each_wanted_pair(
            bodies,
            slots,
            [None; 2],
            margin,
            &Limit::new(1.0),
            &wanted,
            &mut |a, b| {
                if let Some((_, point)) = touch(&a.shape, &b.shape, margin) {
                    at(point.to_f32()).keep_if_first(&mut first);
                    lowest.set(first.map(|first| first.point));
                }
            },
        );
        first.unwrap_or_else(|| at(bodies.state(slots[0]).position))
    })
}

/// The first contact of two bodies along their paths. It may leave out bodies that are at rest.
#[inline]
pub fn first_contact(bodies: &Bodies, slots @ [first, second]: [u32; 2]) -> Option<Onset> {
    let (a, b) = (bodies.state(first), bodies.state(second));
    if bodies.has_switched_parts(first) || bodies.has_switched_parts(second) {
        let mut found = None;
        each_part_contact(bodies, slots, |_, _| true, |_, _, it| it.keep_if_first(&mut found));
        return found;
    }
    let margin = bodies.touching_gap(slots);
    if a.kind == BodyKind::Circle && b.kind == BodyKind::Circle && !bodies.wrap().is_on() {
        // This is the kernel that the route names for two circles, run from their slots alone.
        let circle = DCircle { center: DVec2::ZERO, radius: b.extent.max.x.into() };
        let radius = f64::from(a.extent.max.x) + margin;
        return find_stretch(bodies, slots, |stretch @ Stretch { legs: [ours, theirs], .. }| {
            let cast = CircleCast { at: ours.from, by: ours.by, radius };
            let toi = cast.against_circle(theirs.from, circle, DMotion::straight(theirs.by), 0)?;
            Some(stretch.onset(bodies, toi))
        });
    }
    (a.moving | b.moving).then(|| first_contact_of_shapes(bodies, slots, margin))?
}

#[inline(never)]
fn first_contact_of_shapes(bodies: &Bodies, slots: [u32; 2], margin: f64) -> Option<Onset> {
    find_stretch(bodies, slots, |stretch| {
        let (limit, mut first) = (Limit::new(1.0), None);
        let legs = stretch.legs.each_ref().map(Some);
        let lowest = Cell::new(None);
        let wanted = |patch: &Patch<'_>| may_come_before(bodies, slots, patch, lowest.get());
        each_wanted_pair(bodies, slots, legs, margin, &limit, &wanted, &mut |a, b| {
            let Some(toi) = sweep_targets(bodies, legs, [a, b], [&a.shape, &b.shape], margin)
            else {
                return;
            };
            limit.set(tied_with(toi.t).at_most(limit.get()));
            // Times are compared within the stretch, which may take no time of the step.
            let found = ((toi.t as f32 + 0.0).to_bits(), stretch.onset(bodies, toi));
            let order = |(t, onset): &(u32, Onset)| (*t, onset.order());
            if first.is_none_or(|first| order(&found) < order(&first)) {
                first = Some(found);
                lowest.set((toi.t == 0.0 && found.1.normal.is_none()).then_some(found.1.point));
            }
        });
        first.map(|(_, onset)| onset)
    })
}

/// Visits the `wanted` pairs of parts that touch at some time of the step. A pair may be visited
/// more than once, and then its onset is the lowest.
pub fn each_part_contact(
    bodies: &Bodies,
    slots: [u32; 2],
    wanted: impl Fn([&Target<'_>; 2], [usize; 2]) -> bool,
    mut visit: impl FnMut([&Target<'_>; 2], [usize; 2], Onset),
) {
    let margin = bodies.touching_gap(slots);
    // `new` is the side whose new parts meet the other side's old ones. With none, old meets old.
    let mut sweep_parts = |stretch: &Stretch, new: Option<usize>| {
        let legs = [0, 1].map(|side| (new != Some(side)).then_some(&stretch.legs[side]));
        each_shape_pair_on(bodies, slots, legs, margin, &Limit::new(1.0), &mut |a, b| {
            each_part_pair([&a.shape, &b.shape], [a.motion, b.motion], margin, |parts| {
                let is_in_turn = |side: usize| {
                    let key = [a, b][side].shape.compiled.parts[parts[side]].key;
                    bodies.is_switched(slots[side], key) == (new == Some(side))
                };
                let shapes = [&a.shape.only(parts[0]), &b.shape.only(parts[1])];
                if (is_in_turn(0) && is_in_turn(1) && wanted([a, b], parts))
                    && let Some(toi) = sweep_targets(bodies, legs, [a, b], shapes, margin)
                    && (new.is_none() || toi.normal != DVec2::ZERO)
                {
                    visit([a, b], parts, stretch.onset(bodies, toi));
                }
            });
        });
    };
    let switched = [0, 1].map(|side| bodies.has_switched_parts(slots[side]).then_some(side));
    find_stretch(bodies, slots, |stretch| {
        sweep_parts(stretch, None);
        switched.into_iter().flatten().for_each(|side| sweep_parts(stretch, Some(side)));
        None::<()>
    });
}

/// Sweeps `shapes`, which are the targets' own or parts of them. The normal at a tile's corner is
/// that of the whole map, because the seams between tiles are not surfaces.
fn sweep_targets(
    bodies: &Bodies,
    legs: [Option<&Leg>; 2],
    targets @ [a, b]: [&Target<'_>; 2],
    shapes: [&Placed<'_>; 2],
    margin: f64,
) -> Option<TimeOfImpact> {
    let toi = first_touch(shapes, [a.motion, b.motion], margin)?;
    let side = targets.iter().position(|target| target.source.cell.is_some());
    let Some(side) = side.filter(|_| toi.at_corner) else { return Some(toi) };
    let turned = |toi: TimeOfImpact| if side == 0 { toi.swapped() } else { toi };
    let (mut toi, tile, mover) = (turned(toi), targets[side], targets[1 - side]);

    // A sensor tile, such as water on a floor, must not change a solid tile's normal.
    let is_sensor = tile.source.part(&tile.shape, toi.parts[1]).sensor;
    let filter = if is_sensor { CheckedFilter::ALL } else { CheckedFilter::ALL.solid_only() };
    let only = Some((tile.source.body.slot, tile.source.offset));
    let map = QueryContext { only, ..QueryContext::new(bodies, filter, When::Now) };
    // The map is taken where it ends, so the mover is taken as far ahead.
    let end = bodies.state(tile.source.body.slot).position.to_f64();
    let ahead = legs[side].map_or(DVec2::ZERO, |leg| end - leg.from);
    let shape = Placed { travel: mover.motion.by.length(), ..shapes[1 - side].moved(ahead) };
    corner_normal::resolve(&mut toi, &shape, mover.motion.by - tile.motion.by, &map);
    Some(turned(toi))
}
