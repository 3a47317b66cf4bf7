//! Keeping to the ground: hills, steps, doorways and seams, at rest or on the move.

use super::{Dice, REST_GAP, check, ensure, slide};
use crate::oracle::{Convex, Forbidden, minus, spacing, wide};
use graze2d::{Body, BodyId, Slide, Vec2, World};

/// A level whose pieces all move by the same amount in a step, which is often nothing.
struct Level {
    world: World,
    pieces: Vec<BodyId>,
    hero: BodyId,
    by: Vec2,
}

impl Level {
    fn new(dice: &mut Dice, pieces: &[Convex], hero: Body) -> Self {
        let bodies = pieces.iter().map(|piece| dice.body(piece, [0.0, 0.0]));
        let bodies = Vec::from_iter(bodies.chain([hero]));
        let (world, mut pieces) = dice.build(&bodies);
        let by = if dice.one_in(3) { [dice.speed(), dice.speed()] } else { [0.0; 2] };
        Self { world, hero: pieces.pop().unwrap(), pieces, by: by.into() }
    }

    fn next_step(&mut self) {
        self.world.clear_motions();
        for &id in self.pieces.iter().filter(|_| self.by != Vec2::ZERO) {
            self.world.move_by(id, self.by).unwrap();
        }
    }

    fn hero_at(&self, dice: &Dice) -> [f64; 2] {
        minus(dice.find(&self.world, self.hero), dice.find(&self.world, self.pieces[0]))
    }
}

#[test]
fn a_runner_stays_on_hills_and_gains_no_rise_from_them() {
    check(600, |mut dice| {
        let speed = dice.speed().abs().max(0.3);
        let snap = dice.pick(&[0.01, 1.0, 4.0]);
        let (mut x, mut y, mut pieces) = (-20.0, 0.0, Vec::new());
        while x < 30.0 * speed + 20.0 {
            let length =
                dice.number(4.0, 40.0).round() + if pieces.is_empty() { 30.0 } else { 0.0 };
            let (rising, falling) =
                (dice.number(0.0, 1.0), dice.number(-0.9, 0.0) * (snap / speed).min(1.0));
            let slope =
                if pieces.is_empty() { 0.0 } else { dice.pick(&[0.0, 1.0, rising, falling]) };
            let [right, top] = [x + length, y + slope * length];
            pieces
                .push(Convex::new(&[[x, y], [x, y - 60.0], [right, y - 60.0], [right, top]], 0.0));
            (x, y) = (right, top);
        }
        let hero = dice.hero();
        let (body, forbidden) = (dice.body(&hero, [0.0, 0.0]), Forbidden::new(&[hero], &pieces));
        let mut level = Level::new(&mut dice, &pieces, body);
        for step in 1..=30 {
            level.next_step();
            let slid =
                slide(&mut level.world, level.hero, dice.walk([speed, -0.3]).with_snap(snap));
            let at = level.hero_at(&dice);
            ensure!(
                slid.floor().is_some()
                    && (-0.01..REST_GAP).contains(&forbidden.gap(at))
                    && (at[0] - f64::from(speed) * f64::from(step)).abs() < 0.1
                    && (slid.next_move() - Vec2::new(speed, 0.0)).length() < 1e-4 * speed,
                "step {step}: at {at:?} by {speed} on {:?} with a snap of {snap}: {slid:?}",
                level.by
            );
        }
        Ok(())
    });
}

#[test]
fn it_takes_a_step_within_its_step_height_if_it_fits_on_top() {
    check(600, |mut dice| {
        let (height, speed) = (dice.number(1.0, 6.0), dice.speed().abs());
        // A bevelled foot walks up 1.5 with no step at all.
        let is_low = !dice.one_in(4);
        let sill =
            if is_low { dice.number(0.2, height) } else { height.max(1.5) + dice.number(0.3, 4.0) };
        let headroom = dice.pick(&[-0.5, 0.05, 0.5, 2.0, 50.0]);
        let pieces = [
            Convex::rect([-200.0, -9.0], [600.0, 0.0]),
            Convex::rect([0.0, 0.0], [600.0, sill]),
            Convex::rect([0.0, sill + 12.0 + headroom], [600.0, 90.0]),
            // A wall behind it, which may push it.
            Convex::rect([-20.0, 0.0], [-8.0, 90.0]),
        ];
        let (hero, is_pushed) = (dice.hero(), dice.one_in(3));
        let body = dice.body(&hero, [-4.0, 0.0]);
        let mut level = Level::new(&mut dice, &pieces, body);
        let (steps, mut is_crushed) = ((9.0 / speed).ceil().min(400.0), false);
        for _ in 0..steps as u32 {
            level.next_step();
            if is_pushed {
                level.world.move_by(level.pieces[3], [speed, 0.0]).unwrap();
            }
            let walk = dice.walk([if is_pushed { 0.0 } else { speed }, -0.3]).with_step(height);
            is_crushed = slide(&mut level.world, level.hero, walk).is_crushed();
            if is_crushed {
                break;
            }
        }
        let ([x, y], way) = (level.hero_at(&dice), f64::from(steps * speed));
        // Each step ends on an `f32` position, rounded away from the ledge.
        let ends = [dice.position([0.0, 0.0]), level.world.pose(level.hero).unwrap().position()];
        let rounding = f64::from(steps) * spacing(wide(ends[0])).max(spacing(wide(ends[1])));
        let holds = match is_low && headroom > 0.0 {
            true => {
                !is_crushed
                    && (x + 4.0 - way).abs() < rounding + 0.02 * way + 0.05
                    && y < f64::from(sill) + REST_GAP
            }
            // A press can force a round foot up a ledge that is too high to step on.
            false => {
                x < 0.0 || is_crushed || (is_pushed && headroom > 0.0 && hero.tilt_on(0.5) > 0.0)
            }
        };
        ensure!(
            holds,
            "at {:?} of {way} by {speed} on {:?}, pushed: {is_pushed}, crushed: {is_crushed}; a sill of {sill}, \
             a step of {height}, headroom of {headroom}, {hero:?}",
            [x, y],
            level.by
        );
        Ok(())
    });
}

#[test]
fn a_ball_leaves_a_seam_as_it_leaves_the_flat() {
    check(600, |mut dice| {
        let pieces = [-16.0, 0.0].map(|x| Convex::rect([x, -16.0], [x + 16.0, 0.0]));
        let radius = dice.pick(&[0.0, 0.5, 2.0, 8.0]);
        let square = Convex::rect([-2.0, 0.0], [2.0, 4.0]);
        let ball = dice.pick(&[Convex::new(&[[0.0, radius]], radius), square]);
        let spread = dice.pick(&[0.0, 0.002, 0.03, 0.3]);
        let x = dice.number(-spread, spread) + dice.pick(&[0.0, 0.0, 2.0, -2.0]);
        let by = [dice.number(-8.0, 8.0), -dice.number(0.5, 20.0)];
        let body = dice.body(&ball, [x - by[0] / 2.0, -by[1] / 2.0]);
        let mut level = Level::new(&mut dice, &pieces, body);
        let slid = slide(&mut level.world, level.hero, Slide::new(dice.vector(by)).bouncing(1.0));
        let error = (dice.vector(slid.next_move()) - Vec2::new(by[0], -by[1])).length();
        ensure!(error < 0.002, "{ball:?} at {x} by {by:?}: {slid:?}");
        Ok(())
    });
}
