//! Characters on floors that move: alone, in stacks, between two floors, and dropping through.

use super::{Dice, REST_GAP, check, ensure, slide};
use crate::oracle::{Convex, length, minus, plus};
use graze2d::{Body, Motion, Shape, Tile, TileMap};

/// A floor from x = -32 to 32 with its top at y = 0: a body, two parts, or tiles unless it turns.
fn platform(dice: &mut Dice, is_one_way: bool, turns: bool) -> Body {
    let thick = dice.pick(&[0.25, 4.0]);
    let up = dice.vector([0.0, 1.0]);
    let has_one_way_parts = is_one_way && dice.one_in(2);
    let form = dice.rng.u32(..if turns { 2 } else { 3 });
    let part = |left: f32, right: f32| {
        let part = dice.piece(&Convex::rect([left, -thick], [right, 0.0])).part();
        if has_one_way_parts { part.one_way(up) } else { part }
    };
    let body = match form {
        0 => Body::new(&Shape::new([part(-32.0, 32.0)]).unwrap(), ()),
        1 => Body::new(&Shape::new([part(-32.0, 1.0), part(1.0, 32.0)]).unwrap(), ()),
        _ => {
            let tile = Shape::new([part(-32.0, -16.0)]).unwrap();
            let mut map = TileMap::new([4, 1], [16.0; 2], [tile]).unwrap();
            (0..4).for_each(|x| map.set([x, 0], Some(Tile::new(0))).unwrap());
            Body::tiles(map, ())
        }
    };
    let body = body.at(dice.position([0.0, 0.0]));
    if is_one_way && !has_one_way_parts { body.one_way(up) } else { body }
}

fn any_platform(dice: &mut Dice, turns: bool) -> Body {
    let is_one_way = dice.one_in(2);
    platform(dice, is_one_way, turns)
}

fn stroke(dice: &mut Dice) -> [f32; 2] {
    let [x, y] = [dice.speed(), dice.speed()];
    dice.pick(&[[x, 0.0], [0.0, y], [x, y]])
}

/// Slides a stack on a platform for a while, from the bottom up or in any order.
fn stack(mut dice: Dice, is_in_order: bool) -> Result<(), String> {
    let (x, count) = (dice.number(-20.0, 20.0), dice.rng.usize(1..5));
    let mut bodies = vec![any_platform(&mut dice, false)];
    for level in 0..count {
        let (hero, aside) = (dice.hero(), dice.pick(&[0.0, 0.0, 0.5]));
        bodies.push(dice.body(&hero, [x + aside, 12.05 * level as f32]).character(true));
    }
    let (mut world, ids) = dice.build(&bodies);
    let (gravity, snap) = (dice.pick(&[0.25, 2.0]), dice.pick(&[0.0, 4.0]));
    let (mut order, mut by, mut places) = (Vec::from_iter(1..=count), [0.0; 2], Vec::new());
    for step in 0..20 {
        // The stack settles in the first step.
        if step > 0 && dice.one_in(4) {
            by = stroke(&mut dice);
        }
        if step > 0 && !is_in_order && dice.one_in(3) {
            dice.rng.shuffle(&mut order);
        }
        world.move_by(ids[0], dice.vector(by)).unwrap();
        for &level in &order {
            let slid = slide(&mut world, ids[level], dice.walk([0.0, -gravity]).with_snap(snap));
            let floor = slid.floor().map(|floor| floor.body);

            ensure!(
                !slid.is_stuck()
                    && floor.is_some_and(|floor| floor == ids[level - 1] || !is_in_order),
                "step {step}: {level} of {order:?} is off its floor, which moves {by:?}: {slid:?}"
            );
        }
        world.clear_motions();
        let place = |&id| minus(dice.find(&world, id), dice.find(&world, ids[0]));
        let now = Vec::from_iter(ids.iter().map(place));
        let drifts = now.iter().zip(&places).map(|(&now, &first)| length(minus(now, first)));
        let drift = drifts.fold(0.0, f64::max);
        ensure!(drift < REST_GAP, "step {step}: {order:?} drift by {drift} on a move of {by:?}");
        places = if step == 0 { now } else { places };
    }
    Ok(())
}

#[test]
fn a_stack_keeps_its_place_on_a_platform() {
    check(600, |dice| stack(dice, true));
}

#[test]
fn so_does_one_that_is_slid_in_any_order() {
    check(600, |dice| stack(dice, false));
}

#[test]
fn a_character_keeps_its_place_on_a_plank_that_rocks_and_moves() {
    check(600, |mut dice| {
        let (x, hero) = (dice.number(-25.0, 25.0), dice.hero());
        let bodies = [any_platform(&mut dice, true), dice.body(&hero, [x, 0.0])];
        let (mut world, ids) = dice.build(&bodies);
        let (gravity, snap) = (dice.pick(&[0.0, 0.25, 2.0]), dice.pick(&[0.0, 4.0]));
        let (mut angle, mut turn, mut by) = (0.0, 0.0, [0.0; 2]);
        for step in 0..30 {
            if step == 0 || dice.one_in(6) {
                turn = dice.speed() / 80.0;
                by = if dice.one_in(2) { stroke(&mut dice) } else { [0.0; 2] };
            }
            turn = if f32::abs(angle + turn) > 0.7 { -turn } else { turn };
            angle += turn;
            let motion = Motion::new(dice.vector(by)).turning(turn * dice.sign);
            world.move_by(ids[0], motion).unwrap();
            let slid = slide(&mut world, ids[1], dice.walk([0.0, -gravity]).with_snap(snap));
            world.clear_motions();

            let [across, up] = minus(dice.find(&world, ids[1]), dice.find(&world, ids[0]));
            let (sin, cos) = f64::from(angle).sin_cos();
            // On a tilted plank, the middle of a foot is above the place that it started on.
            let (drift, height) = (across * cos + up * sin - f64::from(x), up * cos - across * sin);
            let most = 4.0 * sin.abs() + REST_GAP;
            ensure!(
                slid.floor().is_some() && (-0.01..most).contains(&height) && drift.abs() < REST_GAP,
                "step {step}: {drift} along and {height} over, at {angle} by {turn} and {by:?}: {slid:?}"
            );
        }
        Ok(())
    });
}

#[test]
fn of_two_floors_it_goes_with_the_one_that_ends_higher_or_else_the_slower() {
    check(600, |mut dice| {
        let rise = dice.speed();
        let moves = [(); 2].map(|()| {
            let [x, y] = [dice.speed().clamp(-12.0, 12.0), dice.speed()];
            dice.pick(&[[0.0, 0.0], [x, 0.0], [x, rise], [0.0, y], [x, y]])
        });
        let [speeds, rises] =
            [|[x, y]: [f32; 2]| x.hypot(y), |by: [f32; 2]| by[1]].map(|of| moves.map(of));
        let is_level = rises[0] == rises[1];
        let chosen =
            usize::from(if is_level { speeds[1] < speeds[0] } else { rises[1] > rises[0] });
        if (if is_level { speeds[0] - speeds[1] } else { rises[0] - rises[1] }).abs() < 0.04 {
            return Ok(());
        }
        let hero = dice.hero();
        let floors = [(); 2].map(|()| any_platform(&mut dice, false));
        let bodies = [&floors[..], &[dice.body(&hero, [0.0, 0.0])]].concat();
        let (mut world, ids) = dice.build(&bodies);
        (0..2).for_each(|floor| world.move_by(ids[floor], dice.vector(moves[floor])).unwrap());
        let jump = dice.pick(&[-0.4, -0.4, 0.0, 3.0]);
        let slid = slide(&mut world, ids[2], dice.walk([0.0, jump]));
        let wanted = plus(dice.find(&world, ids[chosen]), [0.0, jump.max(0.0).into()], 1.0);
        let is_told = jump > 0.0
            || (dice.vector(slid.floor_velocity()) - moves[chosen].into()).length() < 0.01;
        ensure!(
            length(minus(dice.find(&world, ids[2]), wanted)) < 0.01
                && (is_told || (rises[0] - rises[1]).abs() < 0.15),
            "floors that move by {moves:?}: {slid:?}"
        );
        Ok(())
    });
}

#[test]
fn a_jump_on_any_lift_lands_and_stays_down() {
    check(600, |mut dice| {
        let (hero, by) = (dice.hero(), [0.0, dice.speed()]);
        let bodies = [any_platform(&mut dice, false), dice.body(&hero, [0.0, 0.0])];
        let (mut world, ids) = dice.build(&bodies);
        let (mut rise, mut has_landed) = (dice.number(1.0, 6.0), false);
        for step in 0..100 {
            world.move_by(ids[0], dice.vector(by)).unwrap();
            let slid = slide(&mut world, ids[1], dice.walk([0.0, rise]));
            world.clear_motions();
            rise = dice.vector(slid.next_move()).y - 1.5;
            let height = dice.find(&world, ids[1])[1] - dice.find(&world, ids[0])[1];
            let is_down = slid.floor().is_some();
            ensure!(height > -0.01 && (is_down || !has_landed), "step {step} at {by:?}: {slid:?}");
            has_landed |= is_down;
        }
        ensure!(has_landed, "never lands on a lift that moves {by:?}");
        Ok(())
    });
}

#[test]
fn one_frame_of_dropping_through_is_enough() {
    check(600, |mut dice| {
        let (hero, turns) = (dice.hero(), dice.one_in(3));
        let x = dice.number(-20.0, 20.0);
        let bodies = [platform(&mut dice, true, turns), dice.body(&hero, [x, 0.0])];
        let (mut world, ids) = dice.build(&bodies);
        let turn = if turns { dice.speed() / 500.0 } else { 0.0 };
        let (by, gravity) = (stroke(&mut dice), dice.pick(&[0.02, 0.25, 2.0]));
        // A floor that tilts away faster than the hero falls would leave it on top again.
        let gravity = gravity + 2.5 * turn.abs() * (by[0].abs() + 40.0 * turn.abs());
        let mut rise = 0.0;
        for step in 0..6 {
            world.move_by(ids[0], Motion::new(dice.vector(by)).turning(turn)).unwrap();
            let walk = dice.walk([0.0, rise - gravity]).with_snap(4.0).drop_through(step == 2);
            let slid = slide(&mut world, ids[1], walk);
            world.clear_motions();
            rise = dice.vector(slid.next_move()).y;
            // Where the plank has moved from under it, a round foot is above the plank's corner.
            let aside = dice.find(&world, ids[1])[0] - dice.find(&world, ids[0])[0];
            if step >= 2 && aside.abs() > 27.0 {
                break;
            }
            ensure!(
                slid.floor().is_some() == (step < 2),
                "step {step} at {by:?}, {turn}: {slid:?}"
            );
        }
        Ok(())
    });
}
