//! The slide itself: free the mover, travel, and round the end towards free space.

use super::character::Character;
use super::solids::{Solids, Stop};
use super::{Slid, Slide};
use crate::limits;
use crate::math::{Ordered, Vec2, Wide};
use crate::query::blocking::{rest_gap, spacing};
use crate::query::pair::Limit;
use crate::query::placed::{Move, Placed, Selection};
use crate::world::Hit;
use crate::world::hits::keep_firsts;
use crate::world::scene::{Probe, Scene};

/// The most surfaces that one move meets. It ends at the last.
const LEGS: usize = 128;

pub struct Walker<'a> {
    pub solids: Solids<'a>,
    pub slide: &'a Slide<'a>,
    pub character: Option<Character>,
    pub at: Wide,
    /// A length below which the mover has not moved.
    pub tiny: f64,
    /// The sum of the normals of the surfaces that it is resting on.
    pub clear_way: Wide,
    pub out: &'a mut Slid,
}

pub fn walk(
    scene: &Scene<'_>,
    mover: &Placed<'_>,
    is_sensor: bool,
    slide: &Slide<'_>,
    out: &mut Slid,
) {
    let (start, by) = (mover.origin(), slide.by.wide());
    let travel = by.length() + f64::from(slide.snap + slide.step);
    let parts =
        Selection { sensors: false, mask: if is_sensor { 0 } else { u32::MAX }, ..mover.parts };
    let solid = Placed { parts, travel, ..*mover };
    let blockers =
        Scene { filter: scene.filter.solid_only(), one_way: Some(!slide.drop_through), ..*scene };
    let solids = Solids {
        scene: blockers,
        mover: solid,
        rest: rest_gap(&solid, travel),
        except: None,
        carrier: None,
    };

    out.touched.clear();
    out.sensors.clear();
    out.path.clear();
    out.path.push(start.narrow());
    (out.floor, out.wall, out.ceiling, out.crushed, out.velocity) =
        (None, None, None, false, Vec2::ZERO);
    let (character, tiny) = (Character::new(slide), 1e-5 * (solid.reach() + travel));
    let mut walker =
        Walker { solids, slide, character, at: start, tiny, clear_way: Wide::ZERO, out };

    let shoved = walker.ride();
    let farthest = shoved.unwrap_or(f64::INFINITY).at_most(slide.max_recovery.into());
    let way_out = blockers.way_out(&solid.at(walker.at), farthest);
    (walker.out.stuck, walker.out.crushed) =
        (way_out.is_none(), way_out.is_none() && shoved.is_some());
    if let Some(way_out) = way_out {
        if way_out != Wide::ZERO {
            walker.go(way_out);
            walker.clear_way = way_out.unit();
            if shoved.is_none() {
                walker.out.path.drain(..walker.out.path.len() - 1);
                walker.find_ground();
            }
        }
        let velocity = walker.travel(by, true);
        walker.out.velocity = walker.land(velocity).narrow();
    }
    let end = walker.rounded_end();
    out.position = scene.bodies.wrap.home(end);
    if out.path.len() > 1 {
        out.path.pop();
    }
    if out.path.last() != Some(&end) {
        out.path.push(end);
    }
    cross_sensors(scene, mover, out);
}

impl Walker<'_> {
    pub fn go(&mut self, by: Wide) {
        if by != Wide::ZERO {
            self.at += by;
            self.out.path.push(self.at.narrow());
            if by.dot(self.clear_way).abs() > self.tiny {
                self.clear_way = Wide::ZERO;
            }
        }
    }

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

    /// Moves `by` so much, along whatever is met, and returns the move as the surfaces turned it.
    /// Only the mover's `own` move bounces, steps up and meets one-way bodies on their way.
    ///
    /// Each surface turns the wanted move, not the last one, and only a sweep can rule the result
    /// out. So a surface that the mover has left holds it no longer.
    pub fn travel(&mut self, by: Wide, own: bool) -> Wide {
        let (mut wanted, mut velocity, mut left) = (by, by, 1.0);
        // The normals met since the mover last moved.
        let (mut met, mut count, mut nudged) = ([Wide::ZERO; 6], 0, false);
        for _ in 0..LEGS {
            let leg = velocity * left;
            let Some(stop) = self.solids.first_stop(self.at, leg, if own { left } else { 0.0 })
            else {
                self.go(leg);
                return velocity;
            };
            let (t, normal) = (stop.strike.t, stop.strike.normal);
            let surface = if left > 0.0 { stop.motion.by * (1.0 / left) } else { Wide::ZERO };
            self.go(leg * t);
            left *= 1.0 - t;
            if (leg * t).largest() > self.tiny {
                (count, nudged) = (0, false);
            }
            if normal == Wide::ZERO {
                break;
            }
            if stop.strike.cornered
                && !core::mem::replace(&mut nudged, true)
                && self.nudge(velocity * left)
            {
                continue;
            }
            if own && let Some((ahead, used)) = self.step_up(&stop, wanted, left) {
                (wanted, velocity, left, count) = (ahead, ahead, left * (1.0 - used), 0);
                continue;
            }
            let hit = self.touch(&stop, if own { 1.0 - left } else { 0.0 });
            self.classify(&stop, hit);
            self.clear_way += normal;
            let again = met[..count].iter().any(|earlier| earlier.dot(normal) > 1.0 - 1e-12);
            if count == met.len() || (again && self.slide.restitution.is_none()) {
                break;
            }
            met[count] = normal;
            count += 1;

            let relative = wanted - surface;
            let into = normal * relative.dot(normal).at_most(0.0);
            velocity = surface
                + match (self.slide.restitution, &self.character) {
                    (Some(restitution), _) if own => {
                        relative - into * (1.0 + f64::from(restitution))
                    }
                    (_, Some(character)) if own => {
                        character.redirect(relative, normal, self.is_ledge(&stop))
                    }
                    _ => relative - into,
                };
            if own && self.slide.restitution.is_some() {
                wanted = velocity;
            }
        }
        Wide::ZERO
    }

    /// Steps aside, by less than the rest gap, from a corner that juts out by no more: bodies that
    /// abut are out of line by the rounding of their positions.
    fn nudge(&mut self, leg: Wide) -> bool {
        let size = (0.4 * self.solids.rest).at_least(spacing(self.at));
        let ahead = leg.unit() * (4.0 * size).at_most(leg.length());
        let is_clear = |from: Wide, by: Wide| self.solids.first_stop(from, by, 0.0).is_none();
        let mut ways = [size, -size].into_iter().map(|size| leg.unit().left() * size);
        let way = ways.find(|&aside| {
            leg.length() > self.tiny && is_clear(self.at, aside) && is_clear(self.at + aside, ahead)
        });
        // As little as will do, so that the mover stays on its line.
        let least = |aside: Wide| {
            [aside * (1.0 / 64.0), aside * 0.125]
                .into_iter()
                .find(|&less| is_clear(self.at + less, ahead))
                .unwrap_or(aside)
        };
        way.map(least).map(|aside| self.go(aside)).is_some()
    }

    /// An `f32` position near the end that is as free as the end itself.
    fn rounded_end(&self) -> Vec2 {
        let bound = Wide::splat(if self.solids.scene.bodies.wrap.is_on() {
            f64::MAX
        } else {
            limits::COORDINATE.into()
        });
        let end = self.at.at_most(bound).at_least(-bound);
        let wrap = self.solids.scene.bodies.wrap;
        // Rounding happens where the position is stored, which is within a wrapped world's span.
        let laps = wrap.laps(end - wrap.wide_home(end).wide());
        let end = end - laps;
        let noise = 1e-4 * self.tiny;
        if self.out.stuck || (end.narrow().wide() - end).largest() <= noise {
            return end.narrow();
        }
        let options = |value: f64, clear: f64| {
            let nearest = value as f32;
            let error = f64::from(nearest) - value;
            let other = if error > 0.0 { nearest.next_down() } else { nearest.next_up() };
            if error.abs() > noise && error * clear < 0.0 {
                [other, nearest]
            } else {
                [nearest, other]
            }
        };
        let free_near = |point: Wide| {
            let (xs, ys) = (options(point.x, self.clear_way.x), options(point.y, self.clear_way.y));
            let mut corners =
                [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().map(|(x, y)| Vec2::new(xs[x], ys[y]));
            corners.find(|corner| !self.solids.scene.holds(&self.solids.mover.at(corner.wide())))
        };
        // The tip of a wedge may have no free position: back out of it, and then back along the path.
        let out_of_wedge = (0..12).map(|doubling| {
            end + self.clear_way.unit() * (spacing(end) * f64::from((1 << doubling) - 1))
        });
        let earlier = self.out.path.iter().rev().map(|corner| corner.wide() - laps);
        out_of_wedge.chain(earlier).find_map(free_near).unwrap_or(end.narrow())
    }
}

fn cross_sensors(scene: &Scene<'_>, mover: &Placed<'_>, Slid { path, sensors, .. }: &mut Slid) {
    if !scene.filter.sensors {
        return;
    }
    let legs = (0..path.len().max(2) - 1).map(|index| {
        let from = path[index].wide();
        (from, path.get(index + 1).map_or(Wide::ZERO, |to| to.wide() - from))
    });
    let (total, mut before) = (legs.clone().map(|(_, by)| by.length()).sum::<f64>(), 0.0);
    for (from, by) in legs {
        let (mover, motion) = (mover.at(from), Move::straight(by));
        scene.each(Probe::of(&mover, motion), &Limit::new(1.0), &mut |target| {
            if target.site.sensor || target.shape.mesh.sensors {
                target.each_part(
                    &mover,
                    motion,
                    |sensor| sensor,
                    |hit| {
                        let t = if total > 0.0 {
                            (before + by.length() * f64::from(hit.t)) / total
                        } else {
                            0.0
                        };
                        sensors.push(Hit { t: t as f32, ..hit });
                    },
                );
            }
        });
        before += by.length();
    }
    // Where one leg ends on a sensor and the next starts there, the first has the normal.
    let kept = keep_firsts(
        sensors,
        |hit| hit,
        true,
        |a, b| a.by_time(b).then(a.normal.is_none().cmp(&b.normal.is_none())),
    );
    sensors.truncate(kept);
}
