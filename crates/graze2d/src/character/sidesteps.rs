//! Shifts that take no time, and get a mover past what stopped it: ghost corners, corner
//! correction, steps, and the edge of a press. Each is proved free by casts before it is made.
//!
//! Bodies that abut are out of line by the rounding of their positions, so a corner may jut out by
//! less than the rest gap. Such a *ghost corner* must not catch a slide.

use super::casts::Stop;
use super::planes::Planes;
use super::slider::Stride;
use super::solids::Select;
use super::state::Slider;
use super::upright::Upright;
use crate::math::tolerance::{
    GHOST_CORNER, GHOST_CORNER_SPACINGS, GRAZING, IN_LINE, ROUND_A_CORNER, SAME_PLANE,
    SLIP_CLEARANCE,
};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::blocking_sweep::f32_spacing;
use crate::narrow_phase::general::penetration::first_free;
use crate::narrow_phase::general::shape_pair::Skin;
use core::f64::consts::PI;

/// How to get past a ghost corner.
pub enum GhostCorner {
    /// By this step to the side.
    Aside(DVec2),
    /// By first turning along the surface that it juts from.
    Floor(Stop),
}

impl Slider<'_> {
    /// The way past `stop`, if it is only a ghost corner. `leg` is the move still to make.
    pub fn ghost_corner(&self, stop: &Stop, leg: DVec2) -> Option<GhostCorner> {
        // A body that turns was met at a later angle than the one that the casts below see.
        let stop = &match self.solids.turn_of(stop) {
            0.0 => *stop,
            _ => self.solids.first_stop(self.at, leg.unit() * self.solids.rest_gap)?,
        };
        let (heading, normal) = (leg.unit(), stop.toi.normal);
        let on_tile_face = stop.cell.is_some() && !stop.toi.at_corner;
        if on_tile_face || leg.length() <= self.epsilon || normal.dot(heading) > -GRAZING {
            return None;
        }
        let size = (GHOST_CORNER * self.solids.rest_gap)
            .at_least(GHOST_CORNER_SPACINGS * f32_spacing(self.at));
        // However slowly a character walks up a corner, it stays on it.
        let walks_up = |upright: Upright| upright.across(self.own).dot(normal) < 0.0;
        if self.ground.is_grounded && self.upright.is_some_and(walks_up) && self.supports(stop) {
            return None;
        }
        // To pass a rounded corner at this angle takes a sidestep of at least half this.
        if stop.radii * normal.dot(heading) * normal.dot(heading) > 4.0 * size {
            return None;
        }
        // Look far enough ahead that a real surface is hit again, even at a grazing angle.
        let ahead = heading * (2.0 * size / GRAZING);
        let next_stop = |aside: DVec2| self.solids.first_stop(self.at + aside, ahead);
        let is_same_part = |next: &Stop| next.place() == stop.place();
        let is_past = |next: &Stop| {
            let is_same_plane = next.toi.normal.dot(normal) >= SAME_PLANE
                && normal.dot(next.toi.point - stop.toi.point).abs() <= 2.0 * size;
            next.toi.t > 2.0 * GRAZING && !is_same_plane && !is_same_part(next)
        };

        let sidesteps = [size, -size].map(|size| heading.left() * size);
        for aside in sidesteps.into_iter().filter(|aside| aside.dot(normal) > -GRAZING * size) {
            match next_stop(aside).filter(|next| !is_past(next)) {
                None if self.solids.is_clear(self.at, aside) => {
                    // Take the smallest sidestep that passes, so that the mover stays on its line.
                    let passes = |&less: &DVec2| match next_stop(less) {
                        Some(next) => is_past(&next),
                        None => !self.solids.is_penetrating(self.at + less + ahead, Skin::PUSH),
                    };
                    let less = [aside * (1.0 / 64.0), aside * 0.125].into_iter().find(passes);
                    return Some(GhostCorner::Aside(less.unwrap_or(aside)));
                }
                // The cast hit another face of the same part. The corner is a ghost if a
                // neighbouring body's surface is in line with that face.
                Some(next)
                    if is_same_part(&next) && next.toi.normal.dot(normal) < ROUND_A_CORNER =>
                {
                    let (up, others) = (next.toi.normal, Select::Except(stop.hit.body.slot));
                    let floor = self.solids.selecting(others).first_stop(self.at, up * -size);
                    let abuts = |floor: &Stop| {
                        floor.toi.normal.dot(up) > IN_LINE
                            && (floor.velocity - stop.velocity).largest() <= size
                    };
                    if let Some(floor) = floor.filter(abuts) {
                        return Some(GhostCorner::Floor(floor));
                    }
                    // Or it is the tip of a wedge, whose face the mover can go along.
                    let is_wedge = up.dot(heading) > normal.dot(heading) && up.dot(aside) > 0.0;
                    if is_wedge
                        && stop.velocity != DVec2::ZERO
                        && self.solids.is_clear(self.at, aside)
                    {
                        return Some(GhostCorner::Aside(aside));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The shift out of a surface that the mover has sunk a skin into, as it can on a long slope.
    pub fn lift_off(&self) -> Option<DVec2> {
        let gap = self.solids.rest_gap;
        self.solids.way_out(self.at, gap, gap, &|_| true).filter(|&by| by != DVec2::ZERO)
    }

    /// Makes a shift round a corner, and returns a stride that does not fall back behind it.
    pub fn go_round(&mut self, stop: &Stop, aside: DVec2, until: f64) -> Stride {
        self.shift(aside);
        let (relative, side) = (self.wanted() - stop.velocity, aside.unit());
        let relative = relative - side * relative.dot(side).at_most(0.0);
        let until = until.at_most(self.solids.now + self.solids.radius() / relative.length());
        Stride { velocity: stop.velocity + relative, until, climb: 0.0 }
    }

    /// A short shift onwards from planes that seem to stop a mover with no up direction dead. Where a
    /// vertex lies on a vertex, the mover may pass either surface, and a cast names only one.
    pub fn wriggle(&self, planes: &Planes) -> Option<DVec2> {
        let is_doubtful =
            planes.iter().count() == 1 || planes.iter().any(|plane| plane.stop.toi.at_corner);
        if self.upright.is_some() || !is_doubtful || !planes.is_still() {
            return None;
        }
        let ahead = self.wanted().unit() * self.solids.rest_gap;
        let angles = (1..8).flat_map(|step| [step, -step]).map(|step| f64::from(step) * PI / 16.0);
        angles.map(|angle| ahead.turned(DVec2::polar(angle))).find(|&way| {
            !self.solids.is_penetrating(self.at + way, Skin::PUSH)
                && self.solids.is_clear(self.at, way)
        })
    }

    /// The least shift, of at most `farthest` along a unit `side`, that frees the place `ahead`.
    fn shift_to_fit(&self, ahead: DVec2, side: DVec2, farthest: f64) -> Option<DVec2> {
        first_free(&self.solids.mover.at(self.at + ahead), &self.solids, side, farthest)
    }

    /// The least shift to one of the `sides` after which the mover can go on along `leg`.
    fn way_round(
        &self,
        leg: DVec2,
        sides: impl Iterator<Item = DVec2>,
        farthest: f64,
    ) -> Option<DVec2> {
        let Self { solids, at, .. } = self;
        let ahead = leg.unit() * leg.length().at_most(solids.radius()).at_least(solids.rest_gap);
        let shifts = sides.filter_map(|side| self.shift_to_fit(ahead, side, farthest));
        let shifts = shifts
            .filter(|&aside| solids.is_clear(*at, aside) && solids.is_clear(*at + aside, ahead));
        shifts.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// The shift past a corner that the mover's own move only clips. A jump goes round a ceiling, but
    /// not against its heading; a dash goes over or under a wall.
    pub fn correct_corner(&mut self, stop: &Stop, leg: DVec2) -> Option<DVec2> {
        let normal = stop.toi.normal;
        if self.correction <= 0.0 || self.own.dot(normal) >= 0.0 {
            return None;
        }
        let (leg, heading) = match &self.upright {
            None => (leg, DVec2::ZERO),
            Some(upright) if upright.is_floor(normal) => return None,
            Some(upright) if leg.dot(upright.up) > 0.0 && normal.dot(upright.up) < -GRAZING => {
                (upright.up * leg.dot(upright.up), self.own)
            }
            Some(upright) => (upright.across(leg), DVec2::ZERO),
        };
        let sides = [leg.unit().left(), -leg.unit().left()].into_iter();
        let sides =
            sides.filter(|side| side.dot(heading) >= -self.epsilon && leg.dot(normal) < 0.0);
        let aside = self.way_round(leg, sides, self.correction + self.epsilon)?;
        self.correction -= aside.length();
        Some(aside)
    }

    /// The shift out from between jaws that only clip the mover: by a hair, or for a character between a
    /// floor and a ceiling, by less than twice the rest of their stroke. Returns the jaw too.
    pub fn slip_out(&self, jaws: &Planes) -> Option<(Stop, DVec2)> {
        let Self { solids, at, .. } = self;
        let speed: f64 =
            jaws.iter().map(|jaw| jaw.stop.velocity.dot(jaw.normal()).at_least(0.0)).sum();
        let stroke = (speed * (1.0 - solids.now)).at_least(solids.rest_gap);
        jaws.iter().find_map(|jaw| {
            let normal = jaw.normal();
            let is_level =
                self.upright.is_some_and(|it| it.is_floor(normal) || it.is_floor(-normal));
            let clip = if is_level { (2.0 * stroke).at_most(solids.radius()) } else { 0.0 };
            let sides = [normal.left(), -normal.left()].into_iter();
            // Past the corner there may be another face, which leaves more room.
            let is_past = |&aside: &DVec2| {
                let next = solids.first_stop(*at + aside, normal * -solids.rest_gap);
                solids.is_clear(*at, aside)
                    && next.is_none_or(|next| next.toi.normal.dot(normal) < ROUND_A_CORNER)
            };
            let aside = self
                .way_round(normal * -stroke, sides.clone(), clip + solids.rest_gap)
                .or_else(|| sides.map(|side| side * solids.rest_gap).find(is_past))?;
            // A jaw that also moves sideways must meet the mover's side, and not its corner again.
            let clear = aside + aside.unit() * (SLIP_CLEARANCE * solids.rest_gap);
            Some((jaw.stop, if solids.is_clear(*at, clear) { clear } else { aside }))
        })
    }

    /// Lifts a character that comes at the velocity `wanted` to the top of the ledge that stops it.
    /// Returns the level stride from there, at whose end it comes down on a floor.
    pub fn step_up(&mut self, stop: &Stop, wanted: DVec2) -> Option<Stride> {
        let Self { solids, at, .. } = &*self;
        let upright = self.upright.filter(|_| self.slide.step > 0.0 && self.ground.is_grounded)?;
        let (normal, ahead) = (stop.toi.normal, upright.across(wanted - stop.velocity));
        if upright.is_floor(normal)
            || ahead.dot(normal) >= 0.0
            || self.ground.climbed > self.epsilon
        {
            return None;
        }
        let share =
            |from: DVec2, by: DVec2| solids.first_stop(from, by).map_or(1.0, |stop| stop.toi.t);
        let span = self.slice.at_most(1.0 - solids.now);
        let leg = ahead.unit() * (ahead.length() * span).at_least(solids.rest_gap);
        // The share of the leg after which the character comes down on a floor from a rise.
        let stride_after = |rise: DVec2| {
            let (room, drop) = (share(*at + rise, leg), -rise - upright.up * solids.rest_gap);
            // After the longest stride, a round foot may come down on the stair after this one.
            let used = [room, room * 0.5, room * 0.25].into_iter().find(|&used| {
                let floor = || solids.first_stop(*at + rise + leg * used, drop);
                (leg * used).largest() > self.epsilon
                    && floor().is_some_and(|floor| {
                        self.is_within_a_step(floor.toi.point) && self.supports(&floor)
                    })
            })?;
            (rise.largest() > self.epsilon).then_some((rise, used))
        };
        let highest = upright.up * f64::from(self.slide.step);
        let highest = highest * share(*at, highest);
        // In a doorway, the highest rise may be too high.
        let least =
            |ahead: DVec2| stride_after(self.shift_to_fit(ahead, upright.up, highest.length())?);
        let (rise, used) = stride_after(highest).or_else(|| least(leg.unit() * solids.rest_gap))?;

        let until = solids.now + span.at_most(leg.length() * used / ahead.length());
        self.shift(rise);
        (self.ground.climbed, self.next) = (rise.length(), upright.across(self.own));
        let lift = self.ground.carry.dot(upright.up).at_least(stop.velocity.dot(upright.up));
        let velocity = upright.across(wanted) + upright.up * lift;
        Some(Stride { velocity, until: until.at_most(1.0), climb: 0.0 })
    }
}
