//! What ships, rocks and bullets share: the field, the collision world and this tick's events.

use std::fmt;

use anyhow::Result;
use graze2d::{BodyId, Motion, Pose, Shape, Vec2, World};

use super::numbers::{heading, perpendicular};
use super::places::side;
use super::{Mode, Random};

/// Collision layers. An exploding ship is on none of them.
pub mod layer {
    /// Bodies that shots and bullets hit.
    pub const TARGET: u32 = 1;
    /// Bodies that bounce off one another.
    pub const SOLID: u32 = 2;
    /// Bodies that pick up crystals.
    pub const SHIP: u32 = 4;
    /// The asteroid.
    pub const GROUND: u32 = 8;
}

/// The size of a playing field, which wraps at every edge.
#[derive(Clone, Copy)]
pub struct Field(pub Vec2);

impl Field {
    fn of(mode: Mode) -> Field {
        Field(Vec2::from(match mode {
            Mode::Duel => [320.0, 200.0],
            Mode::Rocks | Mode::Dig => [640.0, 400.0],
            Mode::Storm => [5120.0, 3200.0],
            Mode::Lab => [200.0, 200.0],
        }))
    }

    pub fn wrap(self, point: Vec2) -> Vec2 {
        Vec2::new(point.x.rem_euclid(self.0.x), point.y.rem_euclid(self.0.y))
    }

    /// The shortest way from one point to another, which may be across an edge.
    pub fn offset(self, from: Vec2, to: Vec2) -> Vec2 {
        let half = self.0 * 0.5;
        self.wrap(to - from + half) - half
    }
}

/// Whoever hits or is hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Player,
    Enemy,
    /// The Lab's copy of the picture, there to be shot at.
    Target,
    /// One of the Storm's crowd, by its place among the game's ships.
    Drone(usize),
    Rock,
    Asteroid,
    Storm,
}

impl Actor {
    /// The actor's index among the game's ships.
    pub fn ship(self) -> Option<usize> {
        match self {
            Actor::Player => Some(0),
            Actor::Enemy | Actor::Target => Some(1),
            Actor::Drone(index) => Some(index),
            Actor::Rock | Actor::Asteroid | Actor::Storm => None,
        }
    }

    /// Whether the actor has a score and lives.
    pub fn competes(self) -> bool {
        matches!(self, Actor::Player | Actor::Enemy)
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Actor::Drone(index) => write!(f, "drone {index}"),
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

/// The game's data on each body of the world.
#[derive(Clone, Copy)]
pub struct BodyData {
    pub actor: Actor,
    pub velocity: Vec2,
    pub spin: f32,
    pub mass: f32,
}

/// A shot, a bullet or a crash, on one part of a body.
#[derive(Clone)]
pub struct Hit {
    pub shooter: Actor,
    pub target: Actor,
    /// A rock's body is gone by the end of the tick, so the hit keeps its shape and pose too.
    pub body: BodyId,
    pub shape: Shape,
    pub pose: Pose,
    pub part: usize,
    pub point: Vec2,
    pub normal: Option<Vec2>,
    /// The point from the body's middle, as if the body faced up.
    local: [f32; 2],
}

impl Hit {
    /// The struck part's name. A ship of one part has the place of the hit named instead.
    pub fn part_name(&self) -> &str {
        let parts = self.shape.parts();
        let is_one_part = parts.iter().filter(|part| !part.is_sensor()).count() == 1;
        match parts[self.part].name() {
            Some(name) if !is_one_part || self.target.ship().is_none() => name,
            _ => side(self.local),
        }
    }
}

#[derive(Clone)]
pub enum Event {
    Hit(Hit),
    Bounce { point: Vec2, normal: Vec2 },
    Dig { point: Vec2, normal: Option<Vec2> },
    Graze { by: Actor, point: Vec2 },
    Crystal { point: Vec2 },
    Scored { by: Actor, points: u32, point: Vec2 },
}

pub struct Arena {
    pub field: Field,
    pub world: World<BodyData>,
    pub random: Random,
    /// Ticks since the round began.
    pub tick: u32,
    /// What happened in the last tick.
    pub events: Vec<Event>,
}

impl Arena {
    pub fn new(mode: Mode, seed: u64) -> Result<Arena> {
        let field = Field::of(mode);
        let world = World::wrapping(Some(field.0.x), Some(field.0.y))?;
        Ok(Arena { field, world, random: Random::new(seed), tick: 0, events: Vec::new() })
    }

    pub fn position(&self, body: BodyId) -> Result<Vec2> {
        Ok(self.world.pose(body)?.position())
    }

    /// Gives a body its motion for this tick, against which shots are then swept.
    pub fn advance(&mut self, body: BodyId) -> Result<()> {
        let &BodyData { velocity, spin, .. } = self.world.data(body)?;
        Ok(self.world.move_by(body, Motion::new(velocity).turning(spin))?)
    }

    pub fn report_hit(
        &mut self,
        shooter: Actor,
        (body, part): (BodyId, usize),
        point: Vec2,
        normal: Option<Vec2>,
    ) -> Result<()> {
        let target = self.world.data(body)?.actor;
        if target == Actor::Asteroid {
            self.events.push(Event::Dig { point, normal });
            return Ok(());
        }
        let (shape, pose) = (self.world.shape(body)?.clone(), self.world.pose(body)?);
        let (offset, nose) = (self.field.offset(pose.position(), point), heading(pose.angle()));
        let local = [offset.dot(perpendicular(nose)), -offset.dot(nose)];
        self.events.push(Event::Hit(Hit {
            shooter,
            target,
            body,
            shape,
            pose,
            part,
            point,
            normal,
            local,
        }));
        Ok(())
    }
}
