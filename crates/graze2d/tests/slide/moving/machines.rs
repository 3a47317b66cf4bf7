//! A character in a room full of lifts, presses and planks that turn, judged along its timed path.

use super::{Dice, REST_GAP, check, ensure, slide};
use crate::oracle::{Convex, Forbidden, Point, dot, length, minus, plus, spacing, wide};
use graze2d::{BodyId, Motion, Pose, Slid, Slide, Vec2, World};

/// A body of the level, in the world's coordinates.
#[derive(Debug)]
struct Machine {
    id: BodyId,
    piece: Convex,
    one_way: Option<Point>,
    /// Its motion in a step, which it reverses after so many steps.
    stroke: (Motion, u32),
    /// Its position and angle at the start of the step, and at the end.
    poses: [(Point, f64); 2],
}

impl Machine {
    fn pose(&self, t: f64) -> (Point, f64) {
        let [(from, early), (to, late)] = self.poses;
        (plus(from, minus(to, from), t), early + (late - early) * t)
    }

    fn turn(&self) -> f64 {
        self.poses[1].1 - self.poses[0].1
    }

    /// The most that any of its points moves in the step.
    fn speed(&self) -> f64 {
        length(minus(self.poses[1].0, self.poses[0].0)) + self.turn().abs() * self.piece.reach()
    }

    /// The gap at a time to a hero at a position, or minus the depth; at most 2.
    fn gap(&self, hero: &Convex, t: f64, at: Point) -> f64 {
        let (position, angle) = self.pose(t);
        if length(minus(at, position)) > self.piece.reach() + hero.reach() + 2.0 {
            return 2.0;
        }
        Forbidden::new(std::slice::from_ref(hero), &[self.piece.placed(position, angle)]).gap(at)
    }
}

struct Room {
    world: World,
    machines: Vec<Machine>,
    hero: Convex,
    /// The characters, which all have that shape.
    heroes: Vec<BodyId>,
}

impl Room {
    fn new(dice: &mut Dice, heroes: usize) -> Self {
        let still = |piece, at| (piece, at, false, (Motion::NONE, 1));
        let mut plans = vec![
            still(Convex::rect([-90.0, -20.0], [90.0, 0.0]), [0.0, 0.0]),
            still(Convex::rect([-90.0, 0.0], [90.0, 20.0]), [0.0, 90.0]),
            still(Convex::rect([-20.0, 0.0], [0.0, 90.0]), [-70.0, 0.0]),
            still(Convex::rect([0.0, 0.0], [20.0, 90.0]), [70.0, 0.0]),
        ];
        for _ in 0..dice.rng.u32(2..9) {
            let (long, thick) = (dice.number(6.0, 30.0), dice.pick(&[0.1, 2.0, 2.0, 8.0]));
            let piece = dice.pick(&[
                Convex::rect([-long, -thick], [long, 0.0]),
                Convex::rect([-long, -thick], [long, 0.0]),
                Convex::rect([-thick, 0.0], [0.0, long]),
                Convex::new(&[[-long, 0.0], [long, 0.0]], thick / 2.0),
                Convex::new(&[[-long, 0.0], [long, 0.0], [long, long]], 0.0),
                Convex::new(&[[0.0, 0.0]], long / 2.0),
            ]);
            let height = dice.number(0.0, 60.0);
            let at = [dice.number(-60.0, 60.0), dice.pick(&[0.0, height, height])];
            let [x, y] = [dice.speed(), dice.speed()];
            let by = dice.pick(&[[0.0, 0.0], [x, 0.0], [0.0, y], [0.0, y], [x, y]]);
            let turn = if dice.one_in(3) { dice.speed() / 40.0 } else { 0.0 };
            let steps = (dice.number(20.0, 60.0) / Vec2::from(by).length()).clamp(1.0, 25.0);
            let motion = Motion::new(dice.vector(by)).turning(turn);
            plans.push((piece, at, dice.one_in(3), (motion, steps as u32)));
        }

        let (hero, up) = (dice.hero(), dice.vector([0.0, 1.0]));
        let bodies = plans.iter().map(|(piece, at, is_one_way, _)| {
            let body = dice.body(piece, *at);
            if *is_one_way { body.one_way(up) } else { body }
        });
        let bodies = Vec::from_iter(
            bodies.chain(vec![dice.body(&hero, [0.0, 0.0]).character(true); heroes]),
        );
        let (world, ids) = dice.build(&bodies);
        let machine = |((piece, at, is_one_way, stroke), &id): ((_, _, bool, _), _)| {
            let (piece, poses) = (dice.piece(&piece), [(wide(dice.position(at)), 0.0); 2]);
            Machine { id, piece, one_way: is_one_way.then_some(wide(up)), stroke, poses }
        };
        let machines = plans.into_iter().zip(&ids).map(machine).collect();
        Self {
            world,
            machines,
            hero: dice.piece(&hero),
            heroes: ids[ids.len() - heroes..].to_vec(),
        }
    }

    fn solids(&self) -> impl Iterator<Item = &Machine> + Clone {
        self.machines.iter().filter(|machine| machine.one_way.is_none())
    }

    fn gap(&self, t: f64, at: Point) -> f64 {
        self.solids().map(|solid| solid.gap(&self.hero, t, at)).fold(2.0, f64::min)
    }

    /// Puts a hero somewhere clear of the solids, between steps.
    fn respawn(&mut self, id: BodyId, dice: &mut Dice) {
        let mut anywhere = || {
            let at = [dice.number(-60.0, 60.0), dice.number(-20.0, 70.0).max(0.01)];
            dice.position(at)
        };
        let places = std::iter::repeat_with(&mut anywhere).take(100);
        let at = places.into_iter().find(|&at| self.gap(1.0, wide(at)) > 0.0);
        self.world.place(id, Pose::new(at.unwrap_or(dice.position([0.0, 500.0])))).unwrap();
    }

    fn run_machines(&mut self, step: u32) {
        for Machine { id, stroke: (motion, steps), poses, .. } in &mut self.machines {
            let way = if (step / *steps).is_multiple_of(2) { 1.0 } else { -1.0 };
            let motion = Motion::new(motion.displacement() * way).turning(motion.turn());
            if motion != Motion::NONE {
                self.world.move_by(*id, motion).unwrap();
            }
            let pose = self.world.pose(*id).unwrap();
            let angle = f64::from(pose.angle());
            *poses =
                [(poses[1].0, angle - f64::from(motion.turn())), (wide(pose.position()), angle)];
        }
    }

    /// Times and positions along a path, so close that nothing moves by a pixel between them.
    fn samples(&self, slid: &Slid) -> Vec<(f64, Point)> {
        let path = Vec::from_iter(slid.timed_path().map(|(t, at)| (f64::from(t), wide(at))));
        let fastest = self.machines.iter().map(Machine::speed).fold(0.0, f64::max);
        let leg = |&[(early, from), (late, to)]: &[(f64, Point); 2]| {
            let count = (length(minus(to, from)) + fastest * (late - early)) as u32 + 1;
            let shares = (0..=count).map(move |index| f64::from(index) / f64::from(count));
            shares.map(move |share| {
                (early + (late - early) * share, plus(from, minus(to, from), share))
            })
        };
        path.array_windows().flat_map(leg).collect()
    }

    /// Nothing solid passes through a character, and it is crushed only where it has no room.
    fn check_solids(&self, slid: &Slid, samples: &[(f64, Point)]) -> Result<(), String> {
        let end = wide(slid.position());
        let last = samples.iter().rposition(|sample| sample.1 != end).map_or(0, |index| index + 1);
        let rounding = 0.003 + 2.0 * spacing(end);
        let lived = if slid.is_crushed() { last } else { samples.len() };
        for &(t, at) in &samples[..lived] {
            for solid in self.solids() {
                let slack = if solid.turn() == 0.0 { rounding } else { 3.0 * REST_GAP };
                let gap = solid.gap(&self.hero, t, at);
                ensure!(gap > -slack, "is {} deep at {t} in {solid:?}", -gap);
            }
        }
        ensure!(slid.is_stuck() == slid.is_crushed(), "is stuck");
        ensure!(slid.is_crushed() || self.gap(1.0, end) > -0.003, "ends in a solid");
        if slid.is_crushed() {
            let last_touch = slid.touched().last().ok_or("is crushed by nothing")?.t;
            let t = samples[last].0.max(last_touch.into());
            let jaws = self.solids().filter(|solid| solid.gap(&self.hero, t, end) < 3.0 * REST_GAP);
            ensure!(jaws.clone().count() >= 2, "is crushed at {t} by {:?}", Vec::from_iter(jaws));
            // Once the jaws have closed by a little, there is no room for as far as they squirt it.
            let mut times = (0..=1000).map(|step| t + (1.0 - t) * f64::from(step) / 1000.0);
            let Some(later) = times.find(|&later| self.gap(later, end) < -0.2) else {
                return Ok(());
            };
            let near = (0..21 * 21).map(|cell| [cell % 21, cell / 21].map(|at| f64::from(at - 10)));
            let room = near
                .map(|way| plus(end, way, 0.05))
                .filter(|&at| self.gap(later, at) > 0.02)
                .find(|&at| {
                    // Closest at the start, where a corner may hold it by a hair.
                    (0..=100).all(|step| {
                        let share = (f64::from(step) / 100.0).powi(2);
                        self.gap(t + (later - t) * share, plus(end, minus(at, end), share)) > -1e-4
                    })
                });
            let jaws = Vec::from_iter(jaws);
            ensure!(
                room.is_none(),
                "is crushed at {t}, with room at {room:?} at {later}: {jaws:?}"
            );
        }
        Ok(())
    }

    /// A character goes into the open side of a one-way surface only if another body presses it.
    fn check_one_way(&self, samples: &[(f64, Point)]) -> Result<(), String> {
        for shelf in &self.machines {
            let Some(facing) = shelf.one_way else { continue };
            let gap = |(t, at): (f64, Point)| shelf.gap(&self.hero, t, at);
            let Some(clear) = samples.iter().position(|&sample| gap(sample) > -0.01) else {
                continue;
            };
            let Some(deep) =
                samples[clear..].iter().position(|&sample| gap(sample) < -4.0 * REST_GAP)
            else {
                continue;
            };
            let samples = &samples[clear..=clear + deep];
            let entry = samples.iter().rposition(|&sample| gap(sample) > -0.01).unwrap_or(0);
            // Near a corner, it may come in through a closed side between two samples.
            let [(early, from), (late, to)] = [samples[entry], samples[entry + 1]];
            let between = (0..=100)
                .map(|step| f64::from(step) / 100.0)
                .map(|share| (early + (late - early) * share, plus(from, minus(to, from), share)));
            // A turn is followed to the rest gap, within which a path may pass either side of a corner.
            let doubt = if shelf.turn() == 0.0 { 0.0 } else { REST_GAP };
            let ways = [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
            let first_inside = ways.map(|way| {
                let mut beside = between.clone().map(|(t, at)| (t, plus(at, way, doubt)));
                beside.find(|&sample| gap(sample) < 0.0)
            });
            let is_open_side = |&(t, at): &(f64, Point)| {
                let slope = |way| (gap((t, plus(at, way, 1e-3))) - gap((t, at))) / 1e-3;
                let facing = Convex::new(&[facing.map(|at| at as f32)], 0.0)
                    .placed([0.0; 2], shelf.pose(t).1);
                dot([slope([1.0, 0.0]), slope([0.0, 1.0])], Convex::center(&[facing])) > 0.2
            };
            let is_pressed = |&(t, at): &(f64, Point)| {
                let mut others = self.machines.iter().filter(|other| other.id != shelf.id);
                others.any(|other| other.gap(&self.hero, t, at) < 3.0 * REST_GAP)
            };
            ensure!(
                !samples[entry.max(1) - 1..]
                    .iter()
                    .chain(first_inside.iter().flatten())
                    .all(is_open_side)
                    || samples.iter().any(is_pressed),
                "sinks at {:?} into {shelf:?}",
                samples[entry]
            );
        }
        Ok(())
    }
}

/// Counts the slides on a moving floor, those that end in a crush, and those that meet a character.
fn wander(
    mut dice: Dice,
    has_up: bool,
    heroes: usize,
    counts: &mut [u32; 3],
) -> Result<(), String> {
    let mut room = Room::new(&mut dice, heroes);
    let (snap, step_height) = (dice.pick(&[0.0, 4.0]), dice.pick(&[0.0, 3.0]));
    let correction = dice.pick(&[0.0, 0.0, 2.0]);
    let (mut moves, mut dead) = (vec![[0.0; 2]; heroes], room.heroes.clone());
    for step in 0..30 {
        dead.drain(..).for_each(|id| room.respawn(id, &mut dice));
        room.run_machines(step);
        for (&id, [run, rise]) in room.heroes.iter().zip(&mut moves) {
            if dice.one_in(6) {
                *run = if dice.one_in(3) { 0.0 } else { dice.speed() };
                *rise = if dice.one_in(2) { dice.speed() } else { *rise };
            }
            let by = [*run, if has_up { *rise - 0.4 } else { *rise }];
            let walk = match has_up {
                true => dice.walk(by).with_snap(snap).with_step(step_height),
                false => Slide::new(dice.vector(by)),
            };
            let from = room.world.pose(id).unwrap().position();
            let slid = slide(&mut room.world, id, walk.with_corner_correction(correction));

            let (samples, next) = (room.samples(&slid), dice.vector(slid.next_move()));
            let check = || {
                ensure!(heroes > 1 || (slid.path()[0] - from).length() < 0.01, "jumps");
                room.check_solids(&slid, &samples)?;
                if !slid.is_crushed() {
                    room.check_one_way(&samples)?;
                }
                ensure!(!has_up || next.y <= by[1].max(0.0), "gains a rise");
                ensure!(slid.floor().is_none() || next.y == 0.0, "is on a floor, but not level");
                ensure!(next.length() <= 1.5 * Vec2::from(by).length() + 1e-4, "gains speed");
                Ok(())
            };
            let by = dice.vector(by);
            check().map_err(|fault| {
                format!("step {step}: {fault}, from {from:?} by {by:?}: {slid:?}")
            })?;

            counts[0] += u32::from(slid.floor_velocity() != Vec2::ZERO);
            counts[1] += u32::from(slid.is_crushed());
            counts[2] +=
                u32::from(slid.touched().iter().any(|hit| room.heroes.contains(&hit.body)));
            *rise = if has_up { next.y } else { *rise };
            dead.extend(slid.is_crushed().then_some(id));
        }
        room.world.clear_motions();
    }
    Ok(())
}

#[test]
fn a_platformer_is_pushed_or_crushed_and_nothing_passes_through_it() {
    let mut counts = [0; 3];
    check(300, |dice| wander(dice, true, 1, &mut counts));
    assert!(counts[0] > 0 && counts[1] > 0, "rides and crushes: {counts:?}");
}

#[test]
fn so_is_a_character_with_no_up() {
    let mut counts = [0; 3];
    check(300, |dice| wander(dice, false, 1, &mut counts));
    assert!(counts[0] == 0 && counts[1] > 0, "rides and crushes: {counts:?}");
}

#[test]
fn characters_crush_no_other_and_push_none_through_a_solid_or_a_floor() {
    let mut counts = [0; 3];
    check(150, |mut dice| {
        let has_up = !dice.one_in(4);
        wander(dice, has_up, 4, &mut counts)
    });
    assert!(counts.iter().all(|&count| count > 0), "rides, crushes and meetings: {counts:?}");
}
