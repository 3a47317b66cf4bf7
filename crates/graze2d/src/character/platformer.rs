//! What a slide adds when it has an up direction: floors, walls and ceilings, stepping up ledges,
//! snapping to the ground, and riding moving platforms. All of it is built from shape casts and the
//! collide-and-slide loop, and none of it applies to a mover that is not a character.

use super::solids::Stop;
use super::state::{Character, Slider};
use crate::math::tolerance::{FLOOR_DEPTH, MIN_LEDGE_RISE};
use crate::math::{DVec2, Ordered};
use crate::scene::Hit;

impl Slider<'_> {
    /// Whether a round foot is on the corner of a floor that the character could step up to.
    pub fn is_ledge(&self, stop: &Stop) -> bool {
        let Some(character @ Character { up, .. }) = self.character else { return false };
        let (normal, point, gap) = (stop.toi.normal, stop.toi.point, self.solids.rest_gap);
        if self.slide.step == 0.0 || normal.dot(up) <= MIN_LEDGE_RISE || character.is_floor(normal)
        {
            return false;
        }
        let beyond = point - character.across(normal).unit() * gap + up * (2.0 * gap);
        let top = || self.solids.context.ray(beyond, up * (-4.0 * gap))?.normal;
        self.is_within_a_step(&character, point)
            && top().is_some_and(|top| character.is_floor(top.to_f64()))
    }

    /// Whether a point is at most a step above the character's feet, or above what it stands on.
    fn is_within_a_step(&self, &Character { up, footing, .. }: &Character, point: DVec2) -> bool {
        let mover = &self.solids.mover;
        let heights = mover.compiled.hull.iter().map(|circle| {
            mover.frame.vector(circle.center.to_f64()).dot(up)
                - f64::from(circle.radius) * mover.scale
        });
        let feet = self.at.dot(up) + heights.fold(f64::INFINITY, f64::at_most);
        point.dot(up) - feet.at_least(footing) <= f64::from(self.slide.step) + self.solids.rest_gap
    }

    /// Whether the character can stand on a surface: a floor, or the corner of a ledge.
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

    /// The floor within `depth` below, and the move down to it. On the way the mover may glance off
    /// a wall, as in the corner between a floor and a steep slope.
    fn floor_below(&self, depth: f64) -> Option<(Stop, DVec2)> {
        let character = self.character?;
        let down = character.up * -depth;
        let first = self.solids.first_stop(self.at, down, 0.0)?;
        let fall = down * first.toi.t;
        if self.supports(&first) {
            return Some((first, fall));
        }
        let (normal, rest) = (first.toi.normal, down.unit() * self.solids.rest_gap);
        let glance = rest - normal * rest.dot(normal);
        let mut second = self.solids.first_stop(self.at + fall, glance, 0.0)?;
        if !self.supports(&second) {
            // Two walls that wedge the mover between them count as a level floor.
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
            && self.floor_below(FLOOR_DEPTH * self.solids.rest_gap).is_some();
        if let Some(character) = &mut self.character {
            character.grounded |= grounded;
        }
    }

    /// Lets the bodies that moved in this step carry and shove the character. If any did, returns
    /// how far it may then be moved to get clear of them.
    pub fn ride(&mut self) -> Option<f64> {
        let up = self.character?.up;
        let mut moved = None;
        if self.solids.context.bodies.any_moved() {
            let under =
                self.solids.first_stop_before(self.at, up * (-FLOOR_DEPTH * self.solids.rest_gap));
            // The slots of the bodies already followed: the floor, and up to four that shove.
            let mut followed = [None; 5];
            let floor = under.filter(|under| self.supports(under));
            if let Some(Stop { toi, hit, origin, motion }) = floor {
                let arm = toi.point - origin;
                let by = motion.by + (arm.turned(DVec2::polar(motion.turn)) - arm);
                if by != DVec2::ZERO {
                    (self.solids.carrier, followed[0]) = (Some(hit.body.slot), Some(hit.body.slot));
                    let length = self.follow(hit.body.slot, by);
                    moved = Some(length + motion.turn.abs() * self.solids.mover.reach());
                }
            }
            for round in 1..followed.len() {
                let (slot, by) = if let Some(stop) = self.solids.first_shove(self.at, &followed) {
                    let (normal, hit) = (stop.toi.normal, self.touch(&stop, 0.0));
                    self.classify(&stop, hit);
                    (hit.body.slot, normal * (stop.motion.by.dot(normal) * (1.0 - stop.toi.t)))
                } else if let Some(squeeze) = self.solids.squeeze(self.at, &followed) {
                    squeeze
                } else {
                    break;
                };
                followed[round] = Some(slot);
                let length = self.follow(slot, by);
                moved = Some(length.at_least(moved.unwrap_or(0.0)));
            }
            // If nothing has moved the character, it finds its ground as in a world at rest.
            self.character.as_mut()?.grounded = floor.is_some() && moved.is_some();
        }
        if !self.character?.grounded {
            self.find_ground();
        }
        // The distance is enough to slip off a corner, but too short to cross a wall.
        let size = f64::from(self.solids.mover.compiled.enclosing.radius) * self.solids.mover.scale;
        moved.map(|length| (2.0 * length).at_most(size) + 2.0 * self.solids.rest_gap)
    }

    /// Slides the mover `by` so much, ignoring the body in `slot` that moves it. Returns the length
    /// of `by`.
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
        let room = share(self.at + rise, ahead * left);
        let drop = -rise - character.up * self.solids.rest_gap;
        // After the longest stride, a round foot may come down on the stair after this one.
        let (used, floor) = [room, room * 0.5, room * 0.25].into_iter().find_map(|used| {
            let stride =
                Some(ahead * (left * used)).filter(|stride| stride.largest() > self.epsilon)?;
            let floor = self.solids.first_stop(self.at + rise + stride, drop, 0.0)?;
            (self.is_within_a_step(&character, floor.toi.point) && self.supports(&floor))
                .then_some((used, floor))
        })?;
        for by in [rise, ahead * (left * used), drop * floor.toi.t] {
            self.go(by);
        }
        let hit = self.touch(&floor, 1.0 - left * (1.0 - used));
        self.classify(&floor, hit);
        self.rest_on(floor.toi.normal);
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
        let Some((floor, fall)) =
            self.floor_below(snap.at_least(FLOOR_DEPTH * self.solids.rest_gap))
        else {
            return velocity;
        };
        if snap > 0.0 {
            self.go(fall);
            self.rest_on(floor.toi.normal);
        }
        self.out.floor = Some(self.touch(&floor, 1.0));
        let leaves_floor = rising || self.slide.restitution.is_some();
        if leaves_floor { velocity } else { character.across(velocity) }
    }
}
