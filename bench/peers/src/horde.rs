//! A horde as dynamic bodies, whose velocities are set in every frame. They have no friction, and
//! neither turn nor sleep. Each wall is one box, and nothing is fast enough to need a sweep.

use rapier2d::prelude::*;
use scenes::horde::{Horde, MEMBER_RADIUS};
use scenes::level::Block;
use scenes::{Contender, Entry, Vec2};

use crate::box2d::{self, Bodies};
use crate::{BOX2D, Peers, RAPIER};

/// The length that both engines scale their margins and their speed of recovery by. Of 12, 32, 64
/// and 128, both are fastest with this one.
const METRE: f32 = 32.0;

impl Peers for Horde {
    /// Four substeps are each engine's default. With one, both let members' centres into walls.
    fn peers(&self) -> Vec<Entry<Self>> {
        let usages = |substeps| {
            let usage = |call| format!("{call}, substeps {substeps}");
            [
                Entry::new(BOX2D, usage("b2World_Step"), Box2d::new(self, substeps)),
                Entry::new(RAPIER, usage("PhysicsPipeline"), Rapier::new(self, substeps)),
            ]
        };
        [2, 4].into_iter().flat_map(usages).collect()
    }
}

struct Box2d {
    world: box2d::World,
    substeps: usize,
    at: Vec<Vec2>,
}

impl Box2d {
    fn new(horde: &Horde, substeps: usize) -> Self {
        let (walls, at) = (horde.walls.iter().map(|wall| wall.block()), horde.starts.clone());
        let world =
            box2d::World::new(METRE, walls, Bodies::Dynamic, MEMBER_RADIUS, at.iter().copied());
        Self { world, substeps, at }
    }
}

impl Contender<Horde> for Box2d {
    fn frame(&mut self, horde: &Horde) {
        for (member, &at) in self.at.iter().enumerate() {
            self.world.set_move(member, horde.chase(member, at));
        }
        self.world.step(self.substeps, &mut self.at);
    }

    fn hits(&mut self) -> Vec<Vec2> {
        self.at.clone()
    }
}

struct Rapier {
    world: PhysicsWorld,
    members: Vec<RigidBodyHandle>,
    at: Vec<Vec2>,
}

impl Rapier {
    fn new(horde: &Horde, substeps: usize) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        world.integration_parameters.length_unit = METRE;
        world.integration_parameters.num_solver_iterations = substeps;
        world.integration_parameters.max_ccd_substeps = 0;
        for Block { center, half } in horde.walls.iter().map(|wall| wall.block()) {
            let wall = ColliderBuilder::cuboid(half.x, half.y).translation(center).friction(0.0);
            world.insert_collider(wall, None);
        }
        let member = |&at: &Vec2| {
            let body = RigidBodyBuilder::dynamic().translation(at).lock_rotations();
            world
                .insert(body.can_sleep(false), ColliderBuilder::ball(MEMBER_RADIUS).friction(0.0))
                .0
        };
        let members = horde.starts.iter().map(member).collect();
        Self { world, members, at: horde.starts.clone() }
    }
}

impl Contender<Horde> for Rapier {
    fn frame(&mut self, horde: &Horde) {
        let Self { world, members, at } = self;
        let frames_a_second = world.integration_parameters.inv_dt();
        for (member, (&handle, &at)) in members.iter().zip(&*at).enumerate() {
            world.bodies[handle].set_linvel(horde.chase(member, at) * frames_a_second, false);
        }
        world.step();
        for (&handle, at) in members.iter().zip(at) {
            *at = world.bodies[handle].translation();
        }
    }

    fn hits(&mut self) -> Vec<Vec2> {
        self.at.clone()
    }
}
