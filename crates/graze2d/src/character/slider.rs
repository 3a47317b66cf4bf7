//! Collide and slide: cast the mover along its move, stop at the first surface, project the rest of
//! the move on to that surface, and repeat. Before that, moving bodies carry or push the mover and
//! it is freed from any solid. Afterwards it snaps to the floor, its position is rounded to `f32`,
//! and its path is swept for sensors. Everything is written to a [`Slid`].

use super::ghost_corners::GhostCorner;
use super::solids::{Solids, Stop};
use super::state::{Character, Slider};
use super::{Slid, Slide};
use crate::check;
use crate::collider::SweptAabb;
use crate::error::Result;
use crate::math::tolerance::{EPSILON, F64_ROUNDING, SAME_NORMAL};
use crate::math::{DVec2, Ordered, Vec2};
use crate::narrow_phase::blocking_sweep::rest_gap;
use crate::narrow_phase::{DMotion, Limit, Placed};
use crate::scene::{Hit, OneWay, QueryContext, keep_firsts};

/// The most casts in one move. A move that needs more ends where the last one stopped.
const MAX_CASTS: usize = 1024;

/// Checks a slide's numbers, runs it, and fills `out`.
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
    wrap.check_move(Vec2::new(1.0, 1.0) * (slide.snap + slide.step))?;
    if !wrap.is_on() {
        check::point("end of the move", (mover.origin() + by).to_f32())?;
    }

    if let Some(elsewhere) = try_slide(context, mover, is_sensor, slide, out) {
        try_slide(context, &mover.at(elsewhere.to_f64()), is_sensor, slide, out);
    }
    cross_sensors(context, mover, out);
    let total: f32 = out.path.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum();
    let (mut last, mut gone) = (out.path[0], 0.0);
    out.waypoints.clear();
    for &position in &out.path {
        gone += (position - core::mem::replace(&mut last, position)).length();
        out.waypoints.push(crate::bodies::Waypoint {
            t: if total > 0.0 { gone / total } else { 0.0 },
            position,
        });
    }
    if out.path.len() == 1 {
        out.waypoints.push(crate::bodies::Waypoint { t: 1.0, position: last });
    }
    Ok(())
}

/// Runs a slide once. Returns a position to start again from, if the mover was freed into a gap
/// that holds no `f32` position.
fn try_slide(
    context: &QueryContext<'_>,
    mover: &Placed<'_>,
    is_sensor: bool,
    slide: &Slide<'_>,
    out: &mut Slid,
) -> Option<Vec2> {
    let (start, by) = (mover.origin(), slide.by.to_f64());
    let travel = by.length() + f64::from(slide.snap + slide.step);
    let blockers = QueryContext {
        filter: context.filter.solid_only(),
        one_way: if slide.drop_through { OneWay::Skipped } else { OneWay::Blocking },
        ..*context
    };
    let solid = blockers.with_fitting_skin(Placed { travel, ..mover.solid(is_sensor) });
    let rest_gap = rest_gap(&solid, travel);
    let solids = Solids { context: blockers, mover: solid, rest_gap, except: None, carrier: None };

    out.touched.clear();
    out.sensors.clear();
    out.path.clear();
    out.path.push(start.to_f32());
    (out.floor, out.wall, out.ceiling) = (None, None, None);
    (out.crushed, out.velocity) = (false, Vec2::ZERO);
    let (character, epsilon) = (Character::new(slide), EPSILON * (solid.reach() + travel));
    let mut slider =
        Slider { solids, slide, character, at: start, epsilon, resting: [DVec2::ZERO; 2], out };

    let shoved = slider.ride().filter(|_| !slider.solids.is_embedded(slider.at));
    let freed = match shoved {
        Some(farthest) => slider.slip_out(farthest),
        None => slider.recover(),
    };
    (slider.out.stuck, slider.out.crushed) = (!freed, !freed && shoved.is_some());
    if freed {
        let velocity = slider.travel(by, true);
        slider.out.velocity = slider.land(velocity).to_f32();
    }
    slider.finish(start)
}

impl Slider<'_> {
    /// Moves without a test, extends the path, and forgets the surfaces that the move leaves.
    pub fn go(&mut self, by: DVec2) {
        if by != DVec2::ZERO {
            self.at += by;
            self.out.path.push(self.at.to_f32());
            let leaves = |normal| by.dot(normal).abs() > self.epsilon;
            self.resting = self.resting.map(|old| if leaves(old) { DVec2::ZERO } else { old });
        }
    }

    /// Records a surface that the mover now rests on.
    pub fn rest_on(&mut self, normal: DVec2) {
        let [last, earlier] = self.resting;
        if normal != DVec2::ZERO {
            let is_new = last != DVec2::ZERO && last.dot(normal) < 1.0 - F64_ROUNDING;
            self.resting = [normal, if is_new { last } else { earlier }];
        }
    }

    fn push_out(&self, farthest: f64) -> Option<DVec2> {
        let farthest = farthest.at_most(self.slide.max_recovery.into());
        self.solids.context.push_out(&self.solids.mover.at(self.at), farthest)
    }

    /// Jumps to the nearest free place, where the path then starts. Returns whether there is one.
    fn recover(&mut self) -> bool {
        let Some(by) = self.push_out(f64::INFINITY) else { return false };
        if by != DVec2::ZERO {
            self.out.path.clear();
            self.go(by);
            self.rest_on(by.unit());
            self.find_ground();
        }
        true
    }

    /// Slides the mover out of the moving bodies that it is in, around corners but through no wall.
    /// Returns whether it got free.
    fn slip_out(&mut self, farthest: f64) -> bool {
        let Some(by) = self.push_out(farthest) else { return false };
        let (from, corners) = (self.at, self.out.path.len());
        for _ in 0..8 {
            let left = from + by - self.at;
            if left.largest() <= self.epsilon {
                self.go(left);
                self.rest_on(by.unit());
                return true;
            }
            self.travel(left, false);
        }
        self.at = from;
        self.out.path.truncate(corners);
        false
    }

    /// Records a surface as touched at time `t`, unless it just was, and returns the hit.
    pub fn touch(&mut self, stop: &Stop, t: f64) -> Hit {
        let hit = Hit { t: t as f32, ..stop.hit };
        let same = |other: &Hit| {
            (other.body, other.cell, other.part, other.normal)
                == (hit.body, hit.cell, hit.part, hit.normal)
        };
        if !self.out.touched.iter().rev().take(4).any(same) {
            self.out.touched.push(hit);
        }
        hit
    }

    /// The collide-and-slide loop. Moves `by` so much, and returns the move as the surfaces turned
    /// it. `own` is false if another body carries or pushes the mover, which then does not bounce
    /// or step up, and meets one-way bodies only at their current poses.
    ///
    /// Each surface deflects the wanted move, not the last deflected one, and only the next cast
    /// can rule the result out. So a surface that the mover has left no longer constrains it.
    pub fn travel(&mut self, by: DVec2, own: bool) -> DVec2 {
        let (mut wanted, mut velocity, mut left) = (by, by, 1.0);
        // The normals met since the mover last moved.
        let (mut normals, mut count, mut nudged) = ([DVec2::ZERO; 6], 0, false);
        for _ in 0..MAX_CASTS {
            let leg = velocity * left;
            let Some(mut stop) = self.solids.first_stop(self.at, leg, if own { left } else { 0.0 })
            else {
                self.go(leg);
                return velocity;
            };
            let t = stop.toi.t;
            let surface_velocity =
                if left > 0.0 { stop.motion.by * (1.0 / left) } else { DVec2::ZERO };
            self.go(leg * t);
            left *= 1.0 - t;
            if (leg * t).largest() > self.epsilon {
                (count, nudged) = (0, false);
            }
            if stop.toi.normal == DVec2::ZERO {
                break;
            }
            match (!nudged).then(|| self.ghost_corner(&stop, velocity * left)).flatten() {
                Some(GhostCorner::Aside(aside)) => {
                    self.go(aside);
                    nudged = true;
                    continue;
                }
                Some(GhostCorner::Floor(floor)) => stop = floor,
                None => {}
            }
            let normal = stop.toi.normal;
            if own && let Some((ahead, used)) = self.step_up(&stop, wanted, left) {
                (wanted, velocity, left, count) = (ahead, ahead, left * (1.0 - used), 0);
                continue;
            }
            let hit = self.touch(&stop, if own { 1.0 - left } else { 0.0 });
            self.classify(&stop, hit);
            self.rest_on(normal);
            let again =
                normals[..count].iter().any(|earlier| earlier.dot(normal) > 1.0 - SAME_NORMAL);
            if count == normals.len() || (again && self.slide.restitution.is_none()) {
                break;
            }
            normals[count] = normal;
            count += 1;

            let relative = wanted - surface_velocity;
            let into = normal * relative.dot(normal).at_most(0.0);
            let deflected = match (self.slide.restitution, &self.character) {
                (Some(restitution), _) if own => relative - into * (1.0 + f64::from(restitution)),
                (_, Some(character)) if own => {
                    character.redirect(relative, normal, self.is_ledge(&stop))
                }
                _ => relative - into,
            };
            velocity = surface_velocity + deflected;
            if own && self.slide.restitution.is_some() {
                wanted = velocity;
            }
        }
        DVec2::ZERO
    }
}

/// Sweeps the mover along the finished path, and lists the sensor parts that it crosses.
fn cross_sensors(context: &QueryContext<'_>, mover: &Placed<'_>, out: &mut Slid) {
    let Slid { path, sensors, .. } = out;
    if !context.filter.sensors {
        return;
    }
    let legs = (0..path.len().max(2) - 1).map(|index| {
        let from = path[index].to_f64();
        (from, path.get(index + 1).map_or(DVec2::ZERO, |to| to.to_f64() - from))
    });
    let (total, mut before) = (legs.clone().map(|(_, by)| by.length()).sum::<f64>(), 0.0);
    for (from, by) in legs {
        let (mover, motion) = (mover.at(from), DMotion::straight(by));
        context.each(SweptAabb::of(&mover, motion), &Limit::new(1.0), &mut |target| {
            if target.source.sensor || target.shape.compiled.has_sensors {
                target.sweep_each_part(&mover, motion, true, |hit| {
                    let distance = before + by.length() * f64::from(hit.t);
                    let t = if total > 0.0 { distance / total } else { 0.0 };
                    sensors.push(Hit { t: t as f32, ..hit });
                });
            }
        });
        before += by.length();
    }
    // Where one leg ends on a sensor and the next starts there, the first has the normal.
    // The rest of the key makes the order total, so that the broad phase's order never shows.
    let tie = |&Hit { normal, own_part, point, .. }: &Hit| {
        let Vec2 { x, y } = normal.unwrap_or(Vec2::ZERO);
        (normal.is_none(), own_part, [point.x, point.y, x, y].map(f32::to_bits))
    };
    let kept = keep_firsts(sensors, |hit| hit, true, |a, b| a.by_time(b).then(tie(a).cmp(&tie(b))));
    sensors.truncate(kept);
}
