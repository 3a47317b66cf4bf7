//! Collide and slide, by relative motion. The mover is freed from the solids as they start. Then it
//! is cast to the next contact, takes the nearest velocity that its contacts allow, and repeats to
//! the end of the step. If they allow none, it steps up, or a character or a one-way surface gives
//! way, or it is crushed. Last it snaps to the floor, and its position is rounded to `f32`.

use super::blocks::Ball;
use super::casts::{Cast, Firmness, Stop, slice_of};
use super::nearby::Nearby;
use super::planes::{Plane, Planes};
use super::sensors::cross_sensors;
use super::sidesteps::GhostCorner;
use super::solids::{Select, Solids};
use super::state::Slider;
use super::{Slid, Slide};
use crate::check;
use crate::error::Result;
use crate::math::tolerance::{
    EPSILON, F64_ROUNDING, FINER_SLICES, GHOST_CORNER, MAX_STRIDES, SLIDE_NOISE, STRIDE,
};
use crate::math::{DVec2, Ordered, Vec2};
use crate::narrow_phase::Placed;
use crate::narrow_phase::blocking_sweep::rest_gap;
use crate::narrow_phase::general::shape_pair::Skin;
use crate::scene::{OneWay, QueryContext, When};

/// The most casts in one slide, and the most more for each slice of a turn. A mover that needs more
/// ends where the last one stopped.
const MAX_CASTS: usize = 2048;
const CASTS_PER_SLICE: usize = 16;
/// Most of the casts of a slide stay within this many rest gaps of its move.
const NEARBY_GAPS: f64 = 4.0;

/// Checks a slide's numbers, runs it, and fills `out`. If the context's time is [`When::Now`], all
/// bodies are at rest where they end.
pub fn move_and_slide(
    context: &QueryContext<'_>,
    mover: &Placed<'_>,
    is_sensor: bool,
    slide: &Slide<'_>,
    out: &mut Slid,
) -> Result<()> {
    slide.check()?;
    let (wrap, by) = (context.bodies.wrap(), slide.by.to_f64());
    wrap.check_move(slide.by)?;
    wrap.check_move(Vec2::new(1.0, 1.0) * (slide.snap + slide.step + slide.corner_correction))?;
    if !wrap.is_on() {
        check::point("end of the move", (mover.origin() + by).to_f32())?;
    }

    let blockers = QueryContext {
        filter: context.filter.solid_only(),
        one_way: if slide.drop_through { OneWay::Skipped } else { OneWay::Blocking },
        ..*context
    };
    let travel = by.length() + f64::from(slide.snap + slide.step);
    let at_rest = &QueryContext { when: When::Now, ..*context };
    let margin = travel + NEARBY_GAPS * rest_gap(mover, travel);
    let is_short = travel <= 4.0 * mover.reach();
    let ball = Ball::of(&Placed { travel, ..mover.solid(is_sensor) });
    let mut nearby = Nearby::new(mover.aabb().grown(margin), ball);
    let nearby = is_short.then(|| nearby.gather(context)).map(|()| &nearby);
    if let Some(nearby) = nearby.filter(|_| slide.up.is_none() && !wrap.is_on())
        && let Some(end) = nearby.unhindered_end(
            mover.origin(),
            by,
            SLIDE_NOISE * EPSILON * (mover.reach() + travel),
        )
    {
        out.go_straight(mover.origin().to_f32(), end, by.to_f32());
        return Ok(());
    }
    let mut run_from = |start: DVec2| {
        let solid = Placed { travel, ..mover.at(start).solid(is_sensor) };
        let solid = if ball.is_some() { solid } else { blockers.with_fitting_skin(solid) };
        let mut slider = Slider::new(Solids::new(blockers, solid), slide, out);
        slider.solids.nearby = nearby;
        slider.run();
        slider.finish(start)
    };
    // A mover that was freed into a gap that holds no `f32` position starts again from elsewhere.
    if let Some(elsewhere) = run_from(mover.origin()) {
        run_from(elsewhere.to_f64());
    }
    cross_sensors(at_rest, nearby, mover, out);
    Ok(())
}

/// A straight stretch of the move.
#[derive(Clone, Copy)]
pub struct Stride {
    pub velocity: DVec2,
    /// The time at which it ends, and the mover tries for its wanted velocity again.
    pub until: f64,
    /// The height in a step that it gains by climbing a floor.
    pub climb: f64,
}

/// What a mover has met and tried since it last moved.
#[derive(Default)]
struct Contacts {
    planes: Planes,
    /// How often a plane has stopped it again.
    repeats: u32,
    has_sidestepped: bool,
    has_unjammed: bool,
    has_slipped: bool,
}

impl Contacts {
    fn clear(&mut self) {
        self.planes.clear();
        self.forget_tries();
    }

    fn forget_tries(&mut self) {
        self.repeats = 0;
        (self.has_sidestepped, self.has_unjammed, self.has_slipped) = (false, false, false);
    }
}

impl Slider<'_> {
    fn run(&mut self) {
        if !self.recover() {
            return;
        }
        self.find_ground();
        if self.travel() {
            self.land();
            self.out.velocity = self.next.to_f32();
        } else {
            (self.out.stuck, self.out.crushed) = (true, true);
        }
    }

    /// The stride of a mover that has met nothing yet.
    fn free_stride(&mut self) -> Stride {
        let until = (self.solids.now + self.slice).at_most(1.0);
        self.renew_carry(until);
        Stride { velocity: self.wanted(), until, climb: 0.0 }
    }

    /// Moves to the end of the step. Returns false if the mover is crushed before that.
    fn travel(&mut self) -> bool {
        let (mut stride, mut contacts) = (self.free_stride(), Contacts::default());
        let mut casts = 0;
        while casts < MAX_CASTS + CASTS_PER_SLICE * (1.0 / self.slice) as usize {
            casts += 1;
            let (now, span) = (self.solids.now, stride.until - self.solids.now);
            let leg = stride.velocity * span;
            let stop = match self.solids.cast(self.at, leg, span) {
                Cast::Slice(slice) => {
                    (self.slice, stride.until) = (slice, now + slice);
                    continue;
                }
                Cast::Clear => {
                    self.advance(leg, stride.until);
                    self.ground.climbed += stride.climb * span;
                    if stride.until >= 1.0 {
                        return true;
                    }
                    self.settle();
                    contacts.clear();
                    stride = self.free_stride();
                    continue;
                }
                Cast::Stopped(stop) if self.foresee(&stop) => continue,
                Cast::Stopped(stop) => stop,
            };

            let taken = span * stop.toi.t;
            self.advance(leg * stop.toi.t, (now + taken).at_most(stride.until));
            self.ground.climbed += stride.climb * taken;
            let speed = stride.velocity.largest().at_least(stop.velocity.largest());
            if speed * taken > self.epsilon {
                // Between two moving surfaces, the mover may creep from one to the other and back.
                let creeps = !contacts.planes.is_still()
                    && speed * taken < GHOST_CORNER * self.solids.rest_gap;
                if !creeps {
                    contacts.planes.clear();
                }
                let has_sidestepped = creeps && contacts.has_sidestepped;
                contacts.forget_tries();
                if self.has_overshot(&stop) {
                    // Coming down undoes a sidestep, so the same one would follow for ever.
                    contacts = Contacts { has_sidestepped, ..Contacts::default() };
                    stride = self.free_stride();
                    continue;
                }
            }
            match self.respond(stop, stride, &mut contacts) {
                Some(next) => stride = next,
                None => {
                    self.touch_again(&stop);
                    return false;
                }
            }
        }
        (self.solids.now, self.next) = (1.0, DVec2::ZERO);
        !self.solids.selecting(Select::NoCharacters).is_penetrating(self.at, Skin::BLOCK)
    }

    /// The stride that goes on from a stop; `None` if the mover is crushed.
    fn respond(
        &mut self,
        mut stop: Stop,
        stride: Stride,
        contacts: &mut Contacts,
    ) -> Option<Stride> {
        if stop.toi.normal == DVec2::ZERO {
            // Rounding has left the mover in a solid. If it cannot get out, it goes along with that.
            contacts.repeats += 1;
            return self.unjam(contacts).or_else(|| {
                self.next = DVec2::ZERO;
                (contacts.repeats < 4).then_some(Stride {
                    velocity: stop.velocity,
                    climb: 0.0,
                    ..stride
                })
            });
        }
        // At its true angle, a one-way surface that turns may be in the mover, and stop no sidestep.
        let is_unseen = stop.firmness == Firmness::OneWay && self.solids.turn_of(&stop) != 0.0;
        if !contacts.has_sidestepped && !is_unseen {
            let leg = (stride.velocity - stop.velocity) * (1.0 - self.solids.now);
            match self.ghost_corner(&stop, leg) {
                Some(GhostCorner::Aside(aside)) => {
                    self.shift(aside);
                    contacts.has_sidestepped = true;
                    return Some(stride);
                }
                Some(GhostCorner::Floor(floor)) => stop = floor,
                None => {}
            }
            if let Some(aside) = self.correct_corner(&stop, leg) {
                contacts.has_sidestepped = true;
                return Some(self.go_round(&stop, aside, stride.until));
            }
        }
        if !is_unseen && let Some(stride) = self.step_up(&stop, self.wanted()) {
            contacts.clear();
            return Some(stride);
        }

        let plane = Plane { stop, supports: self.supports(&stop) };
        self.meet(&plane);
        let is_new = contacts.planes.add(plane);
        contacts.repeats += u32::from(!is_new);
        if let Some(restitution) = self.slide.restitution
            && (is_new || (contacts.repeats == 1 && contacts.planes.is_still()))
        {
            return Some(self.bounce(&stop, restitution.into(), stride.until));
        }
        // Between surfaces that turn or close in, a shift off one only leads to the next.
        let is_exact = self.solids.turn_of(&stop) == 0.0
            && contacts.planes.iter().all(|other| other.stop.velocity == stop.velocity);
        if !is_new
            && is_exact
            && let Some(stride) = self.unjam(contacts)
        {
            return Some(stride);
        }

        // A surface deflects the wanted velocity alone, and only the next cast can rule the result
        // out. So a surface that the mover is leaving does not hold it back.
        let (wanted, upright) = (self.wanted(), self.upright.as_ref());
        let velocity = match contacts.repeats {
            0 => Some(plane.deflect(wanted, upright)),
            1 | 2 => contacts.planes.solve(wanted, upright),
            // The planes do not describe this corner well, but going along with it is safe.
            3 | 4 => Some(stop.velocity),
            _ => None,
        };
        match velocity {
            Some(velocity) => Some(self.stride_along(&contacts.planes, velocity, stride.until)),
            None => self.make_room(contacts, stride.until),
        }
    }

    /// Shifts a mover that is held only by rounding, once in one place, and starts afresh.
    fn unjam(&mut self, contacts: &mut Contacts) -> Option<Stride> {
        let is_first = !core::mem::replace(&mut contacts.has_unjammed, true);
        let aside =
            is_first.then(|| self.lift_off().or_else(|| self.wriggle(&contacts.planes)))??;
        self.shift(aside);
        contacts.planes.clear();
        contacts.repeats = 0;
        Some(self.free_stride())
    }

    fn bounce(&mut self, stop: &Stop, restitution: f64, until: f64) -> Stride {
        let into = (self.wanted() - stop.velocity).dot(stop.toi.normal).at_most(0.0);
        self.own -= stop.toi.normal * (into * (1.0 + restitution));
        self.next = self.own;
        Stride { velocity: self.wanted(), until, climb: 0.0 }
    }

    /// The stride at a velocity that `planes` gave. If they push or lift the mover, it is short, so
    /// that the mover is not flung on past their ends.
    fn stride_along(&mut self, planes: &Planes, velocity: DVec2, until: f64) -> Stride {
        let carry = self.ground.carry;
        self.next = match carry == DVec2::ZERO && planes.is_still() {
            true => velocity,
            false => {
                let own_planes = planes.without_pushes(carry);
                own_planes.solve(self.own, self.upright.as_ref()).unwrap_or(DVec2::ZERO)
            }
        };
        let mut stride = Stride { velocity, until, climb: 0.0 };
        for Plane { stop, supports } in planes.iter() {
            let relative = velocity - stop.velocity;
            let climb = self.upright.filter(|_| *supports).map_or(0.0, |it| relative.dot(it.up));
            let push = (stop.velocity - carry).dot(stop.toi.normal);
            let speed = self.own.largest() + stop.velocity.largest() + carry.largest();
            if climb.at_least(push) > F64_ROUNDING * speed {
                let length = (STRIDE * self.solids.radius()).at_least(speed / MAX_STRIDES);
                stride.until = stride.until.at_most(self.solids.now + length / relative.length());
                stride.climb = stride.climb.at_least(climb);
            }
        }
        stride
    }

    /// The stride of a mover whose contacts leave it no velocity; `None` if it is crushed.
    fn make_room(&mut self, contacts: &mut Contacts, until: f64) -> Option<Stride> {
        let planes = contacts.planes;
        contacts.planes.clear();
        contacts.repeats = 0;
        for ledge in planes.iter() {
            let others = planes.filter(|other| other.stop.hit != ledge.stop.hit);
            let pushed = others.solve(self.wanted(), self.upright.as_ref());
            if let Some(stride) = pushed.and_then(|pushed| self.step_up(&ledge.stop, pushed)) {
                return Some(stride);
            }
        }
        if let Some(&Plane { stop, .. }) = planes.weakest(self.wanted(), self.upright.as_ref()) {
            self.pass_through(&stop);
            return Some(self.free_stride());
        }
        let jaws = planes.filter(|plane| plane.stop.firmness == Firmness::Solid);
        if !core::mem::replace(&mut contacts.has_slipped, true)
            && let Some((jaw, aside)) = self.slip_out(&jaws)
        {
            return Some(self.go_round(&jaw, aside, until));
        }
        self.refine(&jaws).then(|| self.free_stride())
    }

    /// Cuts the turn of the jaws into finer slices, if it has not yet been, and returns whether it did.
    /// A body that only grazes the mover may seem to crush it in a coarse one.
    fn refine(&mut self, jaws: &Planes) -> bool {
        let turns = jaws.iter().map(|jaw| self.solids.turn_of(&jaw.stop));
        let fine = turns.map(|turn| slice_of(FINER_SLICES * turn)).fold(self.slice, f64::at_most);
        fine < core::mem::replace(&mut self.slice, fine)
    }

    /// Leaves a character or a one-way surface out for the rest of the step.
    pub fn pass_through(&mut self, stop: &Stop) {
        let passed = self.solids.passed.with((stop.hit.body.slot, stop.cell));
        match stop.firmness {
            _ if passed.fits() => self.solids.passed = passed,
            Firmness::Character => self.solids.select = Select::NoCharacters,
            _ => self.solids = self.solids.with_one_way(false),
        }
    }
}
