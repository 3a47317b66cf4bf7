//! What a slide does besides when it knows which way is up.

use super::Slide;
use super::solids::Stop;
use super::walker::Walker;
use crate::math::{Ordered, Wide};
use crate::world::Hit;

#[derive(Clone, Copy)]
pub struct Character {
    up: Wide,
    /// The least share of up in a floor's normal.
    level: f64,
    /// Whether it started on a floor, and whether it has met one since.
    grounded: bool,
    met_floor: bool,
}

impl Character {
    pub fn new(slide: &Slide<'_>) -> Option<Self> {
        let level = Wide::polar(slide.max_slope.into()).x - 1e-6;
        slide.up.map(|up| Self { up: up.wide().unit(), level, grounded: false, met_floor: false })
    }

    fn is_floor(&self, normal: Wide) -> bool {
        normal.dot(self.up) >= self.level
    }

    fn across(&self, vector: Wide) -> Wide {
        vector - self.up * vector.dot(self.up)
    }

    /// The move along a surface.
    pub fn redirect(&self, wanted: Wide, normal: Wide, is_ledge: bool) -> Wide {
        let along = |by: Wide| by - normal * by.dot(normal).at_most(0.0);
        let (across, rise) = (self.across(wanted), wanted.dot(self.up));
        if wanted.dot(normal) >= 0.0 {
            wanted
        } else if self.is_floor(normal) {
            across - self.up * (across.dot(normal) / normal.dot(self.up))
        } else if is_ledge {
            along(across)
        } else if along(wanted).dot(self.up) > rise && normal.dot(self.up) > 0.0 {
            // Walking into a steep slope neither climbs it nor slows a fall.
            along(self.up * rise)
        } else {
            along(wanted)
        }
    }
}

impl Walker<'_> {
    /// Whether a round foot is on the corner of a floor that the character could step up to.
    pub fn is_ledge(&self, stop: &Stop) -> bool {
        let Some(character @ Character { up, .. }) = self.character else { return false };
        let (normal, point, mover) = (stop.strike.normal, stop.strike.point, &self.solids.mover);
        if self.slide.step == 0.0 || normal.dot(up) <= 1e-3 || character.is_floor(normal) {
            return false;
        }
        let heights = mover.mesh.hull.iter().map(|disc| {
            mover.frame.vector(disc.center.wide()).dot(up) - f64::from(disc.radius) * mover.scale
        });
        let feet = heights.fold(f64::INFINITY, f64::at_most);
        let gap = self.solids.rest;
        let beyond = point - character.across(normal).unit() * gap + up * (2.0 * gap);
        (point - self.at).dot(up) - feet <= f64::from(self.slide.step) + gap
            && self
                .solids
                .scene
                .ray(beyond, up * (-4.0 * gap))
                .and_then(|hit| hit.normal)
                .is_some_and(|top| character.is_floor(top.wide()))
    }

    fn supports(&self, stop: &Stop) -> bool {
        self.character.is_some_and(|character| character.is_floor(stop.strike.normal))
            || self.is_ledge(stop)
    }

    /// Records a surface as a floor, a wall or a ceiling.
    pub fn classify(&mut self, stop: &Stop, hit: Hit) {
        let supports = self.supports(stop);
        match &mut self.character {
            None => {}
            Some(character) if supports => character.met_floor = true,
            Some(character) if character.is_floor(-stop.strike.normal) => {
                self.out.ceiling = Some(hit)
            }
            Some(_) => self.out.wall = Some(hit),
        }
    }

    /// The floor within `depth` below. On its way down the mover may glance off a wall, as in the
    /// corner between a floor and a steep slope.
    fn floor_below(&self, depth: f64) -> Option<(Stop, Wide)> {
        let down = self.character?.up * -depth;
        let first = self.solids.first_stop(self.at, down, 0.0)?;
        let fall = down * first.strike.t;
        if self.supports(&first) {
            return Some((first, fall));
        }
        let (normal, rest) = (first.strike.normal, down.unit() * self.solids.rest);
        let glance = rest - normal * rest.dot(normal);
        let second = self
            .solids
            .first_stop(self.at + fall, glance, 0.0)
            .filter(|second| self.supports(second))?;
        Some((second, fall + glance * second.strike.t))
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
            if let Some(Stop { strike, hit, origin, motion }) =
                under.filter(|under| self.supports(under))
            {
                self.character =
                    self.character.map(|character| Character { grounded: true, ..character });
                let arm = strike.point - origin;
                let by = motion.by + (arm.turned(Wide::polar(motion.turn)) - arm);
                if by != Wide::ZERO {
                    (self.solids.carrier, done[0]) = (Some(hit.body.slot), Some(hit.body.slot));
                    moved = Some(
                        self.follow(hit.body.slot, by)
                            + motion.turn.abs() * self.solids.mover.reach(),
                    );
                }
            }
            for round in 1..done.len() {
                let Some(stop) = self.solids.first_shove(self.at, &done) else { break };
                let (normal, slot) = (stop.strike.normal, stop.hit.body.slot);
                let hit = self.touch(&stop, 0.0);
                self.classify(&stop, hit);
                done[round] = Some(slot);
                let length = self
                    .follow(slot, normal * (stop.motion.by.dot(normal) * (1.0 - stop.strike.t)));
                moved = Some(length.at_least(moved.unwrap_or(0.0)));
            }
        }
        if !self.character?.grounded {
            self.find_ground();
        }
        // Far enough to slip off a corner, and never through a wall.
        let size = f64::from(self.solids.mover.mesh.enclosing.radius) * self.solids.mover.scale;
        moved.map(|length| (2.0 * length).at_most(size) + 2.0 * self.solids.rest)
    }

    /// Goes along with a moving body, and returns how far that moved.
    fn follow(&mut self, slot: u32, by: Wide) -> f64 {
        self.solids.except = Some(slot);
        self.travel(by, false);
        self.solids.except = None;
        by.length()
    }

    /// Climbs the ledge that stops the character: up, ahead and down on to a floor. Returns the
    /// level move that goes on from there, and the share of what was `left` that the climb used.
    pub fn step_up(&mut self, stop: &Stop, wanted: Wide, left: f64) -> Option<(Wide, f64)> {
        let character =
            self.character.filter(|character| character.grounded || character.met_floor)?;
        let (normal, ahead) = (stop.strike.normal, character.across(wanted));
        if self.slide.step == 0.0
            || character.is_floor(normal)
            || ahead.dot(normal) >= 0.0
            || wanted.dot(character.up) > 0.0
        {
            return None;
        }
        let share = |from: Wide, by: Wide| {
            self.solids.first_stop(from, by, 0.0).map_or(1.0, |stop| stop.strike.t)
        };
        let rise = character.up * f64::from(self.slide.step);
        let rise = rise * share(self.at, rise);
        let used = share(self.at + rise, ahead * left);
        let stride = ahead * (left * used);
        let drop = -rise - character.up * self.solids.rest;
        let landing = self
            .solids
            .first_stop(self.at + rise + stride, drop, 0.0)
            .filter(|_| stride.largest() > self.tiny)?;

        // A ledge is judged from where the character stands, so that it is no higher than a step.
        let is_low = (landing.strike.point - stop.strike.point).dot(character.up)
            <= f64::from(self.slide.step) + self.solids.rest;
        (is_low && self.supports(&landing)).then(|| {
            for by in [rise, stride, drop * landing.strike.t] {
                self.go(by);
            }
            self.touch(&landing, 1.0 - left * (1.0 - used));
            self.clear_way = landing.strike.normal;
            (ahead, used)
        })
    }

    /// Finds the floor at the end, and snaps down to it. Returns the velocity, level if on a floor.
    pub fn land(&mut self, velocity: Wide) -> Wide {
        let Some(character) = self.character else { return velocity };
        let rising = self.slide.by.wide().dot(character.up) > 0.0;
        if rising && !character.met_floor {
            return velocity;
        }
        let snap = if character.grounded && !rising { f64::from(self.slide.snap) } else { 0.0 };
        let Some((floor, fall)) = self.floor_below(snap.at_least(2.0 * self.solids.rest)) else {
            return velocity;
        };
        if snap > 0.0 {
            self.go(fall);
            self.clear_way += floor.strike.normal;
        }
        self.out.floor = Some(self.touch(&floor, 1.0));
        if rising || self.slide.restitution.is_some() {
            velocity
        } else {
            character.across(velocity)
        }
    }
}
