//! The computer's pilot. It keeps no state: each tick it looks at the game and chooses keys to
//! hold, as a player does.

use anyhow::Result;
use graze2d::{BodyId, Filter, Vec2, trig};

use super::arena::{Arena, layer};
use super::numbers::{cross, heading, perpendicular, turn_towards};
use super::rocks::Rocks;
use super::ship::TURN_RATE;
use super::shots::{SHOT_SPEED, Shots};
use super::{Actor, Controls, Mode, Ship, State, TICKS_PER_SECOND};

/// A shot that would pass closer than this, within [`LOOK_AHEAD_TICKS`], is dodged.
const DODGE_MARGIN: f32 = 18.0;
const LOOK_AHEAD_TICKS: f32 = 45.0;
const FIRING_RANGE: f32 = 170.0;
/// The pilot closes in until it is this many pixels from its target's bounding circle.
const STAND_OFF: f32 = 70.0;
const CRUISING_SPEED: f32 = 1.3;
/// The pilot holds fire for this long at the start, while a player finds the keys.
const TRUCE_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// The parts of a game that the computer's pilot can see.
pub struct GameView<'a> {
    pub mode: Mode,
    pub arena: &'a Arena,
    pub ships: &'a [Ship],
    pub shots: &'a Shots,
    pub rocks: &'a Rocks,
    pub wander_phase: f32,
}

pub fn controls(view: &GameView, ship: &Ship) -> Result<Controls> {
    match ship.actor {
        Actor::Target => Ok(Controls { brake: true, ..Controls::default() }),
        Actor::Drone(index) => {
            let bend = wander(view, index, 0.011);
            let thrust = view.arena.world.data(ship.body)?.velocity.length() < 0.7;
            Ok(Controls { left: bend < -0.97, right: bend > 0.97, thrust, ..Controls::default() })
        }
        _ => dodge(view, ship)?.map_or_else(|| attack(view, ship), Ok),
    }
}

/// A slow wave between -1 and 1 that differs from ship to ship and from seed to seed.
fn wander(view: &GameView, ship: usize, rate: f32) -> f32 {
    trig::sin_cos(view.wander_phase + 2.4 * ship as f32 + rate * view.arena.tick as f32).0
}

fn turning(turn: f32) -> Controls {
    Controls { left: turn < -TURN_RATE / 2.0, right: turn > TURN_RATE / 2.0, ..Controls::default() }
}

/// Flies out of the path of the shot that would arrive first, if any would.
fn dodge(view: &GameView, ship: &Ship) -> Result<Option<Controls>> {
    let arena = view.arena;
    let (pose, velocity) = (arena.world.pose(ship.body)?, arena.world.data(ship.body)?.velocity);
    let hostile = view.shots.iter().filter(|shot| shot.shooter != ship.actor && !shot.exploding);
    let threats = hostile.filter_map(|shot| {
        let offset = arena.field.offset(shot.position, pose.position());
        let closing = shot.velocity - velocity;
        let arrival = offset.dot(closing) / closing.dot(closing);
        let miss = cross(closing, offset) / closing.length();
        ((0.0..LOOK_AHEAD_TICKS).contains(&arrival) && miss.abs() < DODGE_MARGIN)
            .then_some((arrival, closing))
    });
    let threat =
        threats.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| ship.invulnerable_ticks == 0);
    Ok(threat.map(|(_, closing)| {
        // There is no time to turn round, so the ship leaves by the side that it already faces.
        let across = perpendicular(closing);
        let way = if across.dot(heading(pose.angle()) + velocity) < 0.0 { -across } else { across };
        Controls { thrust: true, ..turning(turn_towards(pose.angle(), way)) }
    }))
}

/// Turns to where a shot would meet the nearest target, closes in and fires.
fn attack(view: &GameView, ship: &Ship) -> Result<Controls> {
    let arena = view.arena;
    let (pose, velocity) = (arena.world.pose(ship.body)?, arena.world.data(ship.body)?.velocity);
    let ships = view.ships.iter().filter(|other| {
        let is_prey = match view.mode {
            Mode::Duel | Mode::Dig | Mode::Lab => other.actor != ship.actor,
            Mode::Rocks | Mode::Storm => !other.actor.competes(),
        };
        is_prey && other.state == State::Flying
    });
    let targets = ships.map(|other| other.body).chain(view.rocks.all.iter().map(|rock| rock.body));
    let Some((target, offset)) = nearest(arena, pose.position(), targets) else {
        return Ok(Controls { brake: true, ..Controls::default() });
    };

    let distance = offset.length();
    let lead = offset + arena.world.data(target)?.velocity * (distance / SHOT_SPEED);
    let index = ship.actor.ship().unwrap_or(0);
    // The aim improves as the ship runs out of lives, so that a duel starts gently and ends hard.
    let aim_noise = if view.mode == Mode::Duel { 0.09 * ship.lives as f32 } else { 0.1 };
    let error = turn_towards(pose.angle(), lead) + aim_noise * wander(view, index, 0.043);

    // In a duel the ship breaks off now and then to circle, since a ship at rest cannot dodge in
    // time.
    if view.mode == Mode::Duel && wander(view, index, 0.027) > 0.55 {
        let turn = turn_towards(pose.angle(), perpendicular(offset));
        return Ok(Controls {
            thrust: turn.abs() < 0.9 && velocity.length() < CRUISING_SPEED,
            ..turning(turn)
        });
    }
    let mut stand_off = STAND_OFF
        + arena.world.posed(target)?.enclosing_circle().map_or(0.0, |circle| circle.radius);
    let (approach, mut range) = (velocity.dot(offset) / distance.max(1.0), FIRING_RANGE);
    if view.mode == Mode::Dig {
        // It fires from any distance, and keeps clear of the asteroid if that is in the way.
        let (at, ground) = (pose.position(), Filter::ALL.with_mask(layer::GROUND));
        let wall = arena.world.shared_view().ray(at, at + offset, ground)?;
        (stand_off, range) =
            (stand_off + wall.map_or(0.0, |wall| (1.0 - wall.t) * distance), f32::MAX);
    }
    Ok(Controls {
        thrust: distance > stand_off && error.abs() < 0.6 && approach < CRUISING_SPEED,
        brake: distance < stand_off && approach > 0.3,
        fire: error.abs() < 0.12 && distance < range && arena.tick >= TRUCE_TICKS,
        ..turning(error)
    })
}

fn nearest(
    arena: &Arena,
    from: Vec2,
    bodies: impl Iterator<Item = BodyId>,
) -> Option<(BodyId, Vec2)> {
    let offsets = bodies
        .filter_map(|body| Some((body, arena.field.offset(from, arena.position(body).ok()?))));
    offsets.min_by(|a, b| a.1.dot(a.1).total_cmp(&b.1.dot(b.1)))
}
