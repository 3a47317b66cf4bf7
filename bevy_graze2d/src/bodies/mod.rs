//! The library's world, kept in step with the entities.

mod follow;
mod hierarchy;
mod link;
mod placement;
mod shape_body;
mod slide;
mod terrain;
mod tiles;

pub use follow::{Moves, colliders_ready, follow, note_moves, unlink};
pub use terrain::redraw;

use crate::art::Shapes;
use crate::events::Reports;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use graze2d::PixelRect;
use hierarchy::{Frame, Node};
use link::Link;
use slide::Character;
use std::fmt;

type World = graze2d::World<Entity>;

/// The library's vector as Bevy's.
pub fn vec2(vector: graze2d::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// Every collider, for queries in world space. Systems that take it as a `Res` run in parallel.
///
/// It has the colliders as of the last [`Follow`](crate::CollisionSystems::Follow), slide or step,
/// less those despawned since. Calls fail only on bad numbers. For slides and bullets, take
/// [`Collisions`](crate::Collisions), which has these queries too.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn look(colliders: Res<CollisionWorld>) -> Result {
///     let struck = colliders.ray(Vec2::ZERO, Vec2::new(100.0, 0.0), Filter::ALL)?.ok_or("a miss")?;
///     assert_eq!(struck.part, Some("hull"));
///     assert_eq!((struck.point(), struck.normal()), (Vec2::new(42.0, 0.0), Some(Vec2::NEG_X)));
///     Ok(())
/// }
///
/// let ship = Shape::new([Part::circle([0.0, 0.0], 8.0).named("hull")])?;
/// let mut app = App::new();
/// app.add_plugins(Graze2dPlugin::default());
/// app.add_systems(PostUpdate, look.in_set(CollisionSystems::Query));
/// app.world_mut().spawn((Collider::new(&ship), Transform::from_xyz(50.0, 0.0, 0.0)));
/// app.update();
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Resource)]
pub struct CollisionWorld {
    pub(crate) world: World,
    pub(crate) links: EntityHashMap<Link>,
    /// The ancestors of colliders.
    ancestors: EntityHashMap<Ancestor>,
    /// The entities that have been slid.
    characters: EntityHashMap<Character>,
    shapes: Shapes,
    /// The edits of terrains that their images do not show yet.
    pub(crate) carved: Vec<(Entity, PixelRect)>,
    pub(crate) reports: Reports,
    /// The number of steps so far, and that of the rounds in which bodies caught up.
    steps: u64,
    rounds: u64,
    has_slid: bool,
}

struct Ancestor {
    node: Node,
    frame: Frame,
    /// The last round in which it was brought up to date.
    round: u64,
}

impl CollisionWorld {
    pub(crate) fn new(world: World) -> Self {
        let (links, ancestors, characters, shapes, carved, reports) = Default::default();
        Self {
            world,
            links,
            ancestors,
            characters,
            shapes,
            carved,
            reports,
            steps: 1,
            rounds: 0,
            has_slid: false,
        }
    }

    /// Ends the step, and keeps its events until they are sent.
    pub(crate) fn step(&mut self) {
        self.note_late_floors();
        self.reports.step(&mut self.world);
        (self.steps, self.has_slid) = (self.steps + 1, false);
        let links = self.links.values_mut().map(|link| &mut link.node);
        links.for_each(|node| node.role.teleports = false);
        // Whatever catches up before the next round finds its ancestors at rest.
        for Ancestor { node, frame, .. } in self.ancestors.values_mut() {
            (node.role.teleports, *frame) = (false, frame.at_rest());
        }
    }

    fn frame_of(&self, parent: Option<Entity>) -> Frame {
        parent.and_then(|parent| self.ancestors.get(&parent)).map_or(Frame::WORLD, |own| own.frame)
    }

    fn remove(&mut self, entity: Entity) {
        if let Some(mut link) = self.links.remove(&entity) {
            link.leave(&mut self.world);
        }
    }
}

impl fmt::Debug for CollisionWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CollisionWorld").field(&self.world).finish()
    }
}
