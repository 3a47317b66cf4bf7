//! Walkers that slide along the ground, and then keep to it.

use std::hint::black_box;

use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::DefaultQueryDispatcher;
use rapier2d::control::{CharacterCollision, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::*;
use scenes::Vec2;
use scenes::terrain::{Battlefield, Mover, SNAP, WALKER_RADIUS};

use crate::box2d::{self, Bodies, Planes};
use crate::crowd::{METRE, slide_mover};

pub trait Walkers {
    /// Moves a walker, and returns when it first met the ground.
    fn walk(&mut self, index: usize, walker: Mover) -> Option<f32>;
}

/// Box2D's mover among segments. Like its sample, it finds the floor with one more cast.
pub struct Movers {
    world: box2d::World,
    planes: Planes,
}

impl Movers {
    pub fn new(scene: &Battlefield, segments: impl Iterator<Item = [Vec2; 2]>) -> Self {
        let centers = scene.walkers.iter().map(|walker| walker.at);
        let mut world =
            box2d::World::new(METRE, [].into_iter(), Bodies::Kinematic, WALKER_RADIUS, centers);
        world.add_segments(segments);
        Self { world, planes: Planes::default() }
    }
}

impl Walkers for Movers {
    fn walk(&mut self, index: usize, Mover { at, by }: Mover) -> Option<f32> {
        let (end, first) = slide_mover(&self.world, &mut self.planes, index, [at, by], true);
        let down = Vec2::Y * SNAP;
        let share = self.world.cast_mover(index, end, down);
        self.world.place(index, if share < 1.0 { end + down * share } else { end });
        first.map(|strike| strike.t)
    }
}

/// rapier2d's controller. The walkers never meet, so it is spared their colliders.
pub struct Controller {
    controller: KinematicCharacterController,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    bvh: Bvh,
}

impl Controller {
    pub fn new(ground: impl Iterator<Item = SharedShape>) -> Self {
        let mut colliders = ColliderSet::new();
        ground.for_each(|shape| _ = colliders.insert(ColliderBuilder::new(shape)));
        let leaves = colliders.iter().map(|(_, collider)| collider.compute_aabb()).enumerate();
        let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        let controller = KinematicCharacterController {
            up: Vec2::NEG_Y,
            offset: CharacterLength::Absolute(0.01 * WALKER_RADIUS),
            snap_to_ground: Some(CharacterLength::Absolute(SNAP)),
            ..Default::default()
        };
        Self { controller, bodies: RigidBodySet::new(), colliders, bvh }
    }
}

impl Walkers for Controller {
    fn walk(&mut self, _: usize, Mover { at, by }: Mover) -> Option<f32> {
        let Self { controller, bodies, colliders, bvh } = self;
        let queries = QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh,
            bodies,
            colliders,
            filter: QueryFilter::new(),
        };
        let mut first = None;
        let note = |collision: CharacterCollision| {
            _ = first.get_or_insert(collision.hit.time_of_impact / by.length())
        };
        black_box(controller.move_shape(
            1.0,
            &queries,
            &Ball::new(WALKER_RADIUS),
            &Pose::from_translation(at),
            by,
            note,
        ));
        first
    }
}
