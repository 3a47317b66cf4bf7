//! rapier2d's collision pipeline, without its dynamics.

use rapier2d::prelude::*;
use scenes::{Movers, Pair};

/// Parentless sensors, numbered in the order in which they were added.
#[derive(Default)]
pub struct Sensors {
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    handles: Vec<ColliderHandle>,
}

impl Sensors {
    pub const USAGE: &str = "CollisionPipeline";

    /// Adds a sensor. One that takes a side meets only the other side.
    pub fn add(&mut self, shape: SharedShape, at: Vector, side: Option<bool>) {
        let group = |side| if side { Group::GROUP_1 } else { Group::GROUP_2 };
        let groups = side.map_or(InteractionGroups::all(), |side| {
            InteractionGroups::new(group(side), group(!side), InteractionTestMode::And)
        });
        let collider = ColliderBuilder::new(shape)
            .translation(at)
            .sensor(true)
            .collision_groups(groups)
            .active_collision_types(ActiveCollisionTypes::all());
        self.handles.push(self.colliders.insert(collider));
    }

    /// Writes the poses of the sensors numbered from `first`.
    pub fn place(&mut self, first: usize, movers: &Movers) {
        for (index, &handle) in self.handles[first..][..movers.count()].iter().enumerate() {
            let (collider, at) = (&mut self.colliders[handle], movers.position(index));
            match movers.angle.get(index) {
                Some(&angle) => collider.set_position(Pose::new(at, angle)),
                None => collider.set_translation(at),
            }
        }
    }

    /// The overlapping pairs, lower number first.
    pub fn step(&mut self) -> impl Iterator<Item = Pair> {
        let Self { pipeline, islands, broad_phase, narrow_phase, bodies, colliders, .. } = self;
        pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &(), &());
        let overlapping = narrow_phase.intersection_pairs().filter(|&(_, _, overlap)| overlap);
        overlapping.map(|(a, b, _)| Pair(a.into_raw_parts().0, b.into_raw_parts().0).sorted())
    }
}
