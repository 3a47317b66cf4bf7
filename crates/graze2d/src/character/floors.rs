//! What a character stands on: finding its floor, going with that floor, and keeping to the ground.
//! None of it applies to a mover with no up direction.

use super::casts::{Firmness, Stop, slice_of};
use super::nearby::Blocks;
use super::planes::Plane;
use super::solids::{Rider, Solids};
use super::state::Slider;
use super::upright::Upright;
use crate::math::tolerance::{DROP_DEPTH, FLOOR_DEPTH, GHOST_CORNER, MIN_LEDGE_RISE};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::Limit;
use crate::narrow_phase::kernels::Verdict;
use crate::scene::{CheckedFilter, OneWay, QueryContext};

/// The most characters under one another through which a floor's motion is foreseen.
const MAX_STACK: usize = 64;

impl Solids<'_> {
    /// The velocity, over `span` from now, that a floor gives a character placed `at` a position.
    fn carry(&self, floor: &Stop, at: DVec2, up: DVec2, span: f64) -> DVec2 {
        let course = self.course(floor.hit.body.slot, floor.offset);
        let belt = floor.belt();
        let (normal, turn) = (floor.toi.normal, course.motion.turn);
        if turn == 0.0 {
            return course.motion.by + belt;
        }
        // As the floor tilts, the middle of the foot stays over its place, but rises or sinks.
        let foot = self.foot(up);
        let height = |normal: DVec2| self.support(-normal) + foot.dot(normal);
        let tilted = normal.turned(DVec2::polar(turn * span));
        let rise = if span > 0.0 { (height(tilted) - height(normal)) / span } else { 0.0 };
        course.velocity(at + foot, self.now, span) + tilted * rise + belt
    }

    /// Of the floors under a character, the one that ends highest; if level, the slowest.
    fn best_floor(&self, at: DVec2, upright: &Upright) -> Option<Stop> {
        let (up, left) = (upright.up, 1.0 - self.now);
        let down = up * (-FLOOR_DEPTH * self.rest_gap);
        // All that the kernels answer for is at rest, so their first stop is their best if it is a floor.
        let settled = self.blocks_along(at, down).and_then(|near| match near.cast(at, down) {
            Verdict::Miss => Some((near, None)),
            Verdict::Hit(strike) if upright.is_floor(strike.normal) => Some((
                near,
                Some(self.stop_on_block(&strike, at + down * strike.t, near.ball.radius)),
            )),
            _ => None,
        });
        if let Some((Blocks { has_others: false, .. }, floor)) = settled {
            return floor;
        }
        let slowest_above = |least: f64| {
            let (mut slowest, mut highest) = (None::<(Stop, f64, f64)>, f64::MIN);
            let offer = &mut |stop| {
                let floor = self.with_true_normal(stop, at, down, 0.0);
                let carry = self.carry(&floor, at, up, left);
                let (height, speed) = ((down * floor.toi.t + carry * left).dot(up), carry.length());
                let is_better = |(best, best_speed, _): &(Stop, f64, f64)| {
                    speed.total_cmp(best_speed).then(floor.hit.by_time(&best.hit)).is_lt()
                };
                if upright.is_floor(floor.toi.normal) && height >= least {
                    highest = highest.at_least(height);
                    slowest =
                        slowest.filter(|best| !is_better(best)).or(Some((floor, speed, height)));
                }
            };
            settled.and_then(|it| it.1).into_iter().for_each(&mut *offer);
            self.each_stop(
                (at, down),
                0.0,
                settled.as_ref().map(|it| &it.0),
                &Limit::new(1.0),
                offer,
            );
            slowest.map(|(floor, _, height)| (floor, height, highest))
        };
        let (floor, height, highest) = slowest_above(f64::MIN)?;
        let level = highest - GHOST_CORNER * self.rest_gap;
        if height >= level { Some(floor) } else { Some(slowest_above(level)?.0) }
    }

    /// The move that a character which is still to be slid will get from what is under it.
    fn ride_of(&self, mut slot: u32, upright: &Upright) -> Option<DVec2> {
        for _ in 0..MAX_STACK {
            let around =
                QueryContext::around(self.context.bodies, slot, CheckedFilter::ALL.solid_only());
            let mover = around.target(slot, DVec2::ZERO)?.shape;
            let context =
                QueryContext { when: self.context.when, one_way: OneWay::Blocking, ..around };
            let solids = Solids { follows_characters: true, ..Solids::new(context, mover) };
            let floor = solids.best_floor(mover.origin(), upright)?;
            slot = floor.hit.body.slot;
            if !solids.is_waiting(slot) {
                return Some(solids.carry(&floor, mover.origin(), upright.up, 1.0));
            }
        }
        None
    }
}

impl Slider<'_> {
    /// Whether a character can stand on a surface: a floor, or the corner of a ledge.
    pub fn supports(&self, stop: &Stop) -> bool {
        self.upright.is_some_and(|it| it.is_floor(stop.toi.normal) || self.is_ledge(stop, &it))
    }

    /// Whether a round foot is on the corner of a floor that the character could step up to.
    fn is_ledge(&self, stop: &Stop, upright @ &Upright { up, .. }: &Upright) -> bool {
        let (normal, point, gap) = (stop.toi.normal, stop.toi.point, self.solids.rest_gap);
        if self.slide.step == 0.0 || normal.dot(up) <= MIN_LEDGE_RISE || self.is_rising() {
            return false;
        }
        let beyond = point - upright.across(normal).unit() * gap + up * (2.0 * gap);
        let top = || self.solids.for_point().first_stop(beyond, up * (-4.0 * gap));
        self.is_within_a_step(point) && top().is_some_and(|top| upright.is_floor(top.toi.normal))
    }

    /// Whether a point is at most a step above the character's feet, or above what it stands on.
    pub fn is_within_a_step(&self, point: DVec2) -> bool {
        let Some(Upright { up, .. }) = self.upright else { return false };
        let feet = self.at.dot(up) - self.solids.support(-up);
        let base = self.ground.footing.map_or(feet, |footing| footing.at_least(feet));
        point.dot(up) - base <= f64::from(self.slide.step) + self.solids.rest_gap
    }

    /// The floor within `depth` below, and the move down to it. On the way the mover may glance off
    /// a wall, as in the corner between a floor and a steep slope.
    fn floor_below(&self, depth: f64) -> Option<(Stop, DVec2)> {
        let upright = self.upright?;
        let down = upright.up * -depth.at_least(FLOOR_DEPTH * self.solids.rest_gap);
        let first = self.solids.first_stop(self.at, down)?;
        let fall = down * first.toi.t;
        if self.supports(&first) {
            return Some((first, fall));
        }
        let (normal, rest) = (first.toi.normal, down.unit() * self.solids.rest_gap);
        let glance = rest - normal * rest.dot(normal);
        let mut second = self.solids.first_stop(self.at + fall, glance)?;
        if !self.supports(&second) {
            // Two walls that wedge the mover between them count as a level floor.
            if upright.across(normal).dot(second.toi.normal) >= 0.0 {
                return None;
            }
            (second.toi.normal, second.hit.normal) = (upright.up, Some(upright.up.to_f32()));
        }
        Some((second, fall + glance * second.toi.t))
    }

    /// Finds the floor that a character starts on, and starts to go with it or drop through it.
    pub fn find_ground(&mut self) {
        let Some(upright) = self.upright else { return };
        let followed = core::mem::replace(&mut self.solids.follows_characters, true);
        let floor = self.solids.best_floor(self.at, &upright);
        if let Some(floor) = floor.or_else(|| Some(self.floor_below(0.0)?.0)) {
            self.foresee_ride(&floor);
            self.board(&floor);
            self.ground.is_grounded = !self.is_rising();
        }
        self.solids.follows_characters = followed || self.ground.carry != DVec2::ZERO;
        if self.slide.drop_through && self.ground.floor.is_none() && !self.is_rising() {
            self.drop_through(&upright);
        }
    }

    /// Makes a character on a one-way floor sink past the rest gap, and fall as fast as the floor.
    fn drop_through(&mut self, upright @ &Upright { up, .. }: &Upright) {
        let solids = self.solids.with_one_way(true);
        let Some(floor) = solids.best_floor(self.at, upright) else { return };
        let velocity = solids.carry(&Stop { conveyor: DVec2::ZERO, ..floor }, self.at, up, 1.0);
        let normal = floor.toi.normal;
        self.own += up * (velocity.dot(normal) / normal.dot(up)).at_most(0.0);
        self.next = self.own;
        let turn = solids.turn_of(&floor);
        let gaps = DROP_DEPTH * if turn == 0.0 { 1.0 } else { 2.0 } + FLOOR_DEPTH * floor.toi.t;
        let depth = gaps * solids.rest_gap + turn.abs().at_most(1.0) * solids.radius();
        let short = depth + (self.own - velocity).dot(normal);
        self.ground.carry = up * (-short.at_least(0.0) / normal.dot(up));
    }

    /// Lets a character that is still to be slid ride along, if a carried mover meets it. Returns
    /// whether it does so from now on.
    pub fn foresee(&mut self, stop: &Stop) -> bool {
        self.ground.carry != DVec2::ZERO && self.foresee_ride(stop)
    }

    fn foresee_ride(&mut self, &Stop { hit, offset, firmness, .. }: &Stop) -> bool {
        let slot = hit.body.slot;
        let is_waiting = firmness == Firmness::Character && self.solids.is_waiting(slot);
        let ride =
            self.upright.filter(|_| is_waiting).and_then(|it| self.solids.ride_of(slot, &it));
        let riders = ride.map(|by| self.solids.riders.with(Rider { slot, offset, by }));
        riders.filter(|riders| riders.fits()).map(|riders| self.solids.riders = riders).is_some()
    }

    /// Makes a floor the one that the character goes with.
    fn board(&mut self, floor: &Stop) {
        let turn = self.solids.turn_of(floor);
        (self.ground.floor, self.slice) = (Some(*floor), self.slice.at_most(slice_of(turn)));
        self.renew_carry((self.solids.now + self.slice).at_most(1.0));
    }

    /// Sets the floor's velocity for the time up to `until`.
    pub fn renew_carry(&mut self, until: f64) {
        if let (Some(floor), Some(Upright { up, .. })) = (&self.ground.floor, self.upright) {
            // Up a belt the character climbs, as on any slope, so that a wall can stop it.
            let climb = up * floor.belt().dot(up).at_least(0.0);
            self.ground.carry =
                self.solids.carry(floor, self.at, up, until - self.solids.now) - climb;
        }
    }

    /// Records a contact, for a character as a floor, a wall or a ceiling. A floor ends a jump, and
    /// takes the character along unless the one that it goes with rises as fast.
    pub fn meet(&mut self, plane @ Plane { stop, supports }: &Plane) {
        let hit = self.touch(stop);
        self.rest_on(plane.normal());
        let Some(upright) = self.upright else { return };
        if !supports {
            let is_ceiling = upright.is_floor(-plane.normal());
            *(if is_ceiling { &mut self.out.ceiling } else { &mut self.out.wall }) = Some(hit);
            return;
        }
        self.ground.footing = Some(stop.toi.point.dot(upright.up));
        if self.slide.restitution.is_none() {
            let carry = self.solids.carry(stop, self.at, upright.up, 0.0);
            let rise = |carry: DVec2| carry.dot(upright.up);
            let is_other = self.ground.floor.is_none_or(|floor| floor.hit.body != stop.hit.body);
            let is_higher = is_other && rise(carry) > rise(self.ground.carry) + self.epsilon;
            if is_higher || !self.ground.is_grounded {
                self.board(stop);
            }
            (self.own, self.ground.climbed) = (upright.capped(self.own, 0.0), 0.0);
            self.ground.is_grounded = true;
        }
    }

    /// How far a character is taken down to a floor, besides its snap: what it has climbed, and
    /// what a floor that turns can tilt away from its foot in a slice.
    fn overshoot(&self) -> f64 {
        let turn = self.ground.floor.as_ref().map_or(0.0, |floor| self.solids.turn_of(floor));
        let tilt = turn.abs() * self.slice;
        self.ground.climbed + 2.0 * tilt * self.solids.radius()
    }

    /// Takes a character down to a floor within `depth`, and returns that floor and the fall.
    fn snap(&mut self, depth: f64) -> Option<(Stop, DVec2)> {
        let (floor, fall) = self.floor_below(depth + self.solids.rest_gap)?;
        self.shift(fall);
        self.meet(&Plane { stop: floor, supports: true });
        if let Some(old) = self.ground.floor.as_mut().filter(|old| old.hit.body == floor.hit.body) {
            old.toi.normal = floor.toi.normal;
        }
        Some((floor, fall))
    }

    /// Between strides, brings a character that has overshot back to the ground, and returns how
    /// far. It leaves a turning floor that is no longer under it, or has become too steep.
    pub fn settle(&mut self) -> f64 {
        let overshoot = self.overshoot();
        if overshoot == 0.0 || !self.ground.is_grounded {
            return 0.0;
        }
        let found = self.snap(overshoot + f64::from(self.slide.snap));
        if found.is_none() && overshoot > self.ground.climbed {
            (self.ground.floor, self.ground.carry) = (None, DVec2::ZERO);
            self.ground.is_grounded = false;
        }
        found.map_or(0.0, |(_, fall)| fall.largest())
    }

    /// Whether a character met `stop` only because it had climbed too high. It is then back down.
    pub fn has_overshot(&mut self, stop: &Stop) -> bool {
        let is_floor = self.upright.is_some_and(|upright| upright.is_floor(stop.toi.normal));
        self.ground.climbed > 0.0 && !is_floor && self.settle() > self.epsilon
    }

    /// Finds the floor at the end of the step, and snaps down to it.
    pub fn land(&mut self) {
        let Some(upright) = self.upright else { return };
        let is_ball = self.slide.restitution.is_some();
        if !is_ball {
            self.next = upright.capped(self.next, self.own.dot(upright.up).at_least(0.0));
        }
        if self.is_rising() && self.ground.footing.is_none() {
            return;
        }
        let depth = self.overshoot() + f64::from(self.slide.snap);
        let found = match self.ground.is_grounded && depth > 0.0 && !self.is_rising() {
            true => self.snap(depth),
            false => self.floor_below(0.0),
        };
        let Some((mut floor, _)) = found else { return };
        // The floor's velocity is its true one, also if the slide met it where it ends.
        let solids = Solids { follows_characters: true, ..self.solids };
        let velocity = |floor: &Stop| solids.carry(floor, self.at, upright.up, 0.0);
        if velocity(&floor) != DVec2::ZERO {
            floor = solids.best_floor(self.at, &upright).unwrap_or(floor);
        }
        self.out.floor_velocity = velocity(&floor).to_f32();
        self.out.floor = Some(self.touch(&floor));
        if !is_ball {
            self.next = upright.across(self.next);
        }
    }
}
