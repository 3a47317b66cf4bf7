//! One ship: flying, exploding and coming back.

use std::f32::consts::PI;

use anyhow::Result;
use graze2d::{Body, BodyId, Part, Pose, Shape, Vec2};

use super::arena::{Arena, BodyData, layer};
use super::numbers::{StateHasher, clamp_length, heading};
use super::shots::Shots;
use super::{Actor, Controls, Design, EXPLOSION_TICKS, Mode, TICKS_PER_SECOND};

/// Radians a tick.
pub const TURN_RATE: f32 = 0.065;
/// Pixels a tick.
pub const TOP_SPEED: f32 = 2.5;
const THRUST: f32 = 0.06;
const BRAKE: f32 = 0.08;
/// One shot per 300 ms.
const RELOAD_TICKS: u32 = TICKS_PER_SECOND * 3 / 10;
/// How far ahead of its ship's middle a shot appears.
const MUZZLE: f32 = 10.0;
/// A ship that comes back cannot be shot for this long, so that nobody wins by aiming at its start.
const INVULNERABLE_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// The sensor around a ship in the Storm.
const GRAZE_RADIUS: f32 = 22.0;
/// Grazes for each point of shield that they mend. A ship that does not dodge has more grazes than
/// hits, so they must mend less than hits take.
const GRAZES_TO_MEND: u32 = 2;
pub const FULL_SHIELD: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Flying,
    Exploding {
        ticks: u32,
        by: Actor,
    },
    /// Out of lives.
    Gone,
}

pub struct Ship {
    pub actor: Actor,
    pub body: BodyId,
    pub state: State,
    pub controls: Controls,
    pub score: u32,
    pub lives: u32,
    pub grazes: u32,
    /// Health: the storm's bullets wear it down, and a shot or a crash takes all of it.
    pub shield: u32,
    /// Ticks until the ship can be hit.
    pub invulnerable_ticks: u32,
    reload: u32,
    start: Pose,
    mode: Mode,
}

impl Ship {
    /// A ship facing down, with no collider until [`Ship::set_design`] is called.
    pub fn new(
        arena: &mut Arena,
        mode: Mode,
        actor: Actor,
        at: impl Into<[f32; 2]>,
    ) -> Result<Ship> {
        let start = Pose::new(at).with_angle(PI);
        let mass = if actor == Actor::Target { 30.0 } else { 1.0 };
        let data = BodyData { actor, velocity: Vec2::ZERO, spin: 0.0, mass };
        let ship = Ship {
            actor,
            body: arena
                .world
                .insert(Body::new(&Shape::default(), data).at(start).with_mask(layer::SOLID))?,
            state: State::Flying,
            controls: Controls::default(),
            score: 0,
            lives: if mode.is_duel() { 5 } else { 3 },
            grazes: 0,
            shield: FULL_SHIELD,
            invulnerable_ticks: if mode == Mode::Storm && actor.competes() {
                INVULNERABLE_TICKS
            } else {
                0
            },
            reload: 0,
            start,
            mode,
        };
        ship.update_layers(arena)?;
        Ok(ship)
    }

    /// Takes a design's collider. The Lab scales any picture to a size that can be flown.
    pub fn set_design(&mut self, arena: &mut Arena, design: &Design) -> Result<()> {
        let mut shape = design.shape.clone();
        if self.mode == Mode::Storm && self.actor.competes() {
            let sensor = Part::circle([0.0, 0.0], GRAZE_RADIUS).named("graze").sensor(true);
            shape = Shape::new(shape.parts().iter().cloned().chain([sensor]))?;
        }
        if self.mode == Mode::Lab {
            let span = if self.actor == Actor::Target { 80.0 } else { 32.0 };
            // The new shape at the old scale, or the old at the new, may be too big for the field.
            arena.world.set_shape(self.body, &Shape::default())?;
            arena.world.set_scale(self.body, span / design.sheet().span())?;
        }
        Ok(arena.world.set_shape(self.body, &shape)?)
    }

    /// Obeys `self.controls` for one tick.
    pub fn fly(&mut self, arena: &mut Arena, shots: &mut Shots) -> Result<()> {
        if self.state != State::Flying {
            return Ok(());
        }
        let Controls { left, right, thrust, brake, fire } = self.controls;
        let pose = arena.world.pose(self.body)?;
        let forward = heading(pose.angle());
        let data = arena.world.data_mut(self.body)?;
        data.spin = match self.actor {
            Actor::Target => TURN_RATE / 16.0,
            _ => TURN_RATE * f32::from(i8::from(right) - i8::from(left)),
        };
        if thrust {
            data.velocity += forward * THRUST;
        }
        if brake {
            data.velocity = data.velocity - clamp_length(data.velocity, BRAKE);
        }
        data.velocity = clamp_length(data.velocity, TOP_SPEED);

        self.reload = self.reload.saturating_sub(1);
        if fire && self.reload == 0 {
            self.reload = RELOAD_TICKS;
            let muzzle = arena.field.wrap(pose.position() + forward * MUZZLE);
            shots.fire(self.actor, self.body, muzzle, forward);
        }
        arena.advance(self.body)
    }

    pub fn damage(&mut self, arena: &mut Arena, amount: u32, by: Actor) -> Result<()> {
        if self.state != State::Flying || self.invulnerable_ticks > 0 || self.mode == Mode::Lab {
            return Ok(());
        }
        self.shield = self.shield.saturating_sub(amount);
        if self.shield == 0 {
            self.state = State::Exploding { ticks: 0, by };
            let data = arena.world.data_mut(self.body)?;
            (data.velocity, data.spin) = (Vec2::ZERO, 0.0);
            self.update_layers(arena)?;
        }
        Ok(())
    }

    pub fn graze(&mut self) {
        self.grazes += 1;
        self.score += 1;
        let mended = u32::from(self.grazes.is_multiple_of(GRAZES_TO_MEND));
        self.shield = FULL_SHIELD.min(self.shield + mended);
    }

    /// Makes the ship safe from shots and crashes for [`INVULNERABLE_TICKS`].
    pub fn make_invulnerable(&mut self) {
        self.invulnerable_ticks = INVULNERABLE_TICKS;
    }

    /// Runs the timers. As an explosion ends, returns who caused it and where it was.
    pub fn age(&mut self, arena: &mut Arena) -> Result<Option<(Actor, Vec2)>> {
        let mut ended = None;
        match self.state {
            State::Flying if self.invulnerable_ticks > 0 => self.invulnerable_ticks -= 1,
            State::Flying | State::Gone => return Ok(None),
            State::Exploding { ticks, by } if ticks + 1 < EXPLOSION_TICKS => {
                self.state = State::Exploding { ticks: ticks + 1, by };
            }
            State::Exploding { by, .. } => {
                ended = Some((by, arena.position(self.body)?));
                self.respawn(arena)?;
            }
        }
        self.update_layers(arena)?;
        Ok(ended)
    }

    fn respawn(&mut self, arena: &mut Arena) -> Result<()> {
        self.lives -= u32::from(self.actor.competes());
        self.state = if self.lives == 0 { State::Gone } else { State::Flying };
        (self.shield, self.invulnerable_ticks, self.reload) = (FULL_SHIELD, INVULNERABLE_TICKS, 0);
        Ok(arena.world.place(self.body, self.start)?)
    }

    fn update_layers(&self, arena: &mut Arena) -> Result<()> {
        let layers = match self.state {
            State::Flying if self.invulnerable_ticks > 0 => layer::SHIP | layer::SOLID,
            State::Flying => layer::SHIP | layer::SOLID | layer::TARGET,
            State::Exploding { .. } | State::Gone => 0,
        };
        Ok(arena.world.set_layers(self.body, layers)?)
    }

    pub fn hash_into(&self, hasher: &mut StateHasher) {
        let state = match self.state {
            State::Flying => 0,
            State::Gone => 1,
            State::Exploding { ticks, .. } => 2 + ticks,
        };
        for value in [
            state,
            self.score,
            self.lives,
            self.grazes,
            self.shield,
            self.invulnerable_ticks,
            self.reload,
        ] {
            hasher.add(value);
        }
    }
}
