//! What a slide does besides when it knows which way is up.

use super::solids::Stop;
use super::state::{Character, Slider};
use crate::math::tolerance::MIN_LEDGE_RISE;
use crate::math::{DVec2, Ordered};
use crate::scene::Hit;

impl Slider<'_> {
    /// Whether a round foot is on the corner of a floor that the character could step up to.
    pub fn is_ledge(&self, stop: &Stop) -> bool {
        let Some(character @ Character { up, .. }) = self.character else { return false };
        let (normal, point, gap) = (stop.toi.normal, stop.toi.point, self.solids.rest);
        if self.slide.step == 0.0 || normal.dot(up) <= MIN_LEDGE_RISE || character.is_floor(normal)
        {
            return false;
        }
        let beyond = point - character.across(normal).unit() * gap + up * (2.0 * gap);
        self.is_within_a_step(&character, point)
            && self
                .solids
                .context
                .ray(beyond, up * (-4.0 * gap))
                .and_then(|hit| hit.normal)
                .is_some_and(|top| character.is_floor(top.to_f64()))
    }

    /// Whether a point is at most a step above the character's feet, or above what it stands on.
    fn is_within_a_step(&self, &Character { up, footing, .. }: &Character, point: DVec2) -> bool {
        let mover = &self.solids.mover;
        let heights = mover.compiled.hull.iter().map(|disc| {
            mover.frame.vector(disc.center.to_f64()).dot(up) - f64::from(disc.radius) * mover.scale
        });
        let feet = self.at.dot(up) + heights.fold(f64::INFINITY, f64::at_most);
        point.dot(up) - feet.at_least(footing) <= f64::from(self.slide.step) + self.solids.rest
    }

    fn supports(&self, stop: &Stop) -> bool {
        self.character.is_some_and(|character| character.is_floor(stop.toi.normal))
            || self.is_ledge(stop)
    }

    /// Records a surface as a floor, a wall or a ceiling.
    pub fn classify(&mut self, stop: &Stop, hit: Hit) {
        let supports = self.supports(stop);
        match &mut self.character {
            None => {}
            Some(character) if supports => {
                (character.met_floor, character.footing) = (true, stop.toi.point.dot(character.up))
            }
            Some(character) if character.is_floor(-stop.toi.normal) => self.out.ceiling = Some(hit),
            Some(_) => self.out.wall = Some(hit),
        }
    }

    /// The floor within `depth` below. On its way down the mover may glance off a wall, as in the
    /// corner between a floor and a steep slope.
    fn floor_below(&self, depth: f64) -> Option<(Stop, DVec2)> {
        let character = self.character?;
        let down = character.up * -depth;
        let first = self.solids.first_stop(self.at, down, 0.0)?;
        let fall = down * first.toi.t;
        if self.supports(&first) {
            return Some((first, fall));
        }
        let (normal, rest) = (first.toi.normal, down.unit() * self.solids.rest);
        let glance = rest - normal * rest.dot(normal);
        let mut second = self.solids.first_stop(self.at + fall, glance, 0.0)?;
        if !self.supports(&second) {
            // Two walls that hold it between them are a level floor.
            if character.across(normal).dot(second.toi.normal) >= 0.0 {
                return None;
            }
            (second.toi.normal, second.hit.normal) = (character.up, Some(character.up.to_f32()));
        }
        Some((second, fall + glance * second.toi.t))
    }

    /// Notes whether the character is on a floor now.
    pub fn find_ground(&mut self) {
        let grounded = (self.slide.snap > 0.0 || self.slide.step > 0.0)
            && self.floor_below(2.0 * self.solids.rest).is_some();
        self.character = self
            .character
            .map(|character| Character { grounded: character.grounded || grounded, ..character });
    }

    /// Lets the bodies that moved in this step carry and shove the character. If any did, returns
    /// how far it may then be moved to get clear of them.
    pub fn ride(&mut self) -> Option<f64> {
        let up = self.character?.up;
        let mut moved = None;
        if self.solids.any_moving() {
            let under = self.solids.first_stop_before(self.at, up * (-2.0 * self.solids.rest));
            let mut done = [None; 5];
            let floor = under.filter(|under| self.supports(under));
            if let Some(Stop { toi, hit, origin, motion }) = floor {
                let arm = toi.point - origin;
                let by = motion.by + (arm.turned(DVec2::polar(motion.turn)) - arm);
                if by != DVec2::ZERO {
                    (self.solids.carrier, done[0]) = (Some(hit.body.slot), Some(hit.body.slot));
                    moved = Some(
                        self.follow(hit.body.slot, by)
                            + motion.turn.abs() * self.solids.mover.reach(),
                    );
                }
            }
            for round in 1..done.len() {
                let (slot, by) = if let Some(stop) = self.solids.first_shove(self.at, &done) {
                    let (normal, hit) = (stop.toi.normal, self.touch(&stop, 0.0));
                    self.classify(&stop, hit);
                    (hit.body.slot, normal * (stop.motion.by.dot(normal) * (1.0 - stop.toi.t)))
                } else if let Some(squeeze) = self.solids.squeeze(self.at, &done) {
                    squeeze
                } else {
                    break;
                };
                done[round] = Some(slot);
                let length = self.follow(slot, by);
                moved = Some(length.at_least(moved.unwrap_or(0.0)));
            }
            // If nothing has moved the character, it finds its ground as in a world at rest.
            self.character.as_mut()?.grounded = floor.is_some() && moved.is_some();
        }
        if !self.character?.grounded {
            self.find_ground();
        }
        // Far enough to slip off a corner, and never through a wall.
        let size = f64::from(self.solids.mover.compiled.enclosing.radius) * self.solids.mover.scale;
        moved.map(|length| (2.0 * length).at_most(size) + 2.0 * self.solids.rest)
    }

    /// Goes along with a moving body, and returns how far that moved.
    fn follow(&mut self, slot: u32, by: DVec2) -> f64 {
        self.solids.except = Some(slot);
        self.travel(by, false);
        self.solids.except = None;
        by.length()
    }

    /// Climbs the ledge that stops the character: up, ahead and down on to a floor. Returns the
    /// level move that goes on from there, and the share of what was `left` that the climb used.
    pub fn step_up(&mut self, stop: &Stop, wanted: DVec2, left: f64) -> Option<(DVec2, f64)> {
        let character =
            self.character.filter(|character| character.grounded || character.met_floor)?;
        let (normal, ahead) = (stop.toi.normal, character.across(wanted));
        if self.slide.step == 0.0
            || character.is_floor(normal)
            || ahead.dot(normal) >= 0.0
            || wanted.dot(character.up) > 0.0
        {
            return None;
        }
        let share = |from: DVec2, by: DVec2| {
            self.solids.first_stop(from, by, 0.0).map_or(1.0, |stop| stop.toi.t)
        };
        let rise = character.up * f64::from(self.slide.step);
        let rise = rise * share(self.at, rise);
        let (room, drop) =
            (share(self.at + rise, ahead * left), -rise - character.up * self.solids.rest);
        // After the longest stride, a round foot may come down on the stair after this one.
        let (used, landing) = [room, room * 0.5, room * 0.25].into_iter().find_map(|used| {
            let stride =
                Some(ahead * (left * used)).filter(|stride| stride.largest() > self.tiny)?;
            let landing = self.solids.first_stop(self.at + rise + stride, drop, 0.0)?;
            (self.is_within_a_step(&character, landing.toi.point) && self.supports(&landing))
                .then_some((used, landing))
        })?;
        for by in [rise, ahead * (left * used), drop * landing.toi.t] {
            self.go(by);
        }
        let hit = self.touch(&landing, 1.0 - left * (1.0 - used));
        self.classify(&landing, hit);
        self.rest_on(landing.toi.normal);
        Some((ahead, used))
    }

    /// Finds the floor at the end, and snaps down to it. Returns the velocity, level if on a floor.
    pub fn land(&mut self, velocity: DVec2) -> DVec2 {
        let Some(character) = self.character else { return velocity };
        let rising = self.slide.by.to_f64().dot(character.up) > 0.0;
        if rising && !character.met_floor {
            return velocity;
        }
        let snap = if character.grounded && !rising { f64::from(self.slide.snap) } else { 0.0 };
        let Some((floor, fall)) = self.floor_below(snap.at_least(2.0 * self.solids.rest)) else {
            return velocity;
        };
        if snap > 0.0 {
            self.go(fall);
            self.rest_on(floor.toi.normal);
        }
        self.out.floor = Some(self.touch(&floor, 1.0));
        if rising || self.slide.restitution.is_some() {
            velocity
        } else {
            character.across(velocity)
        }
    }
}
