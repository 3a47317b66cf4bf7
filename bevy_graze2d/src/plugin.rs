//! What runs when.

use crate::art::{self, Cache, ColliderFile};
use crate::bodies::{self, CollisionWorld, Moves, note_moves};
use crate::events::{self, CollisionBegin, CollisionEnd, PartBegin, PartEnd, Touching};
use crate::{Collider, Grouping, Teleport, TerrainCollider, TileCollider};
use bevy_app::{App, FixedUpdate, Last, Plugin, PostUpdate, Update};
use bevy_asset::{AssetApp, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;

/// Keeps a body for each [`Collider`](crate::Collider), and steps once a frame in `PostUpdate`.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// // For a game that moves things in `FixedUpdate`, and wants to know which parts meet.
/// App::new().add_plugins(Graze2dPlugin::new(FixedPostUpdate).with_part_events(true));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Graze2dPlugin {
    schedule: InternedScheduleLabel,
    part_events: bool,
    periods: [Option<f32>; 2],
    muted_layers: Vec<[u32; 2]>,
}

/// The stages of a step, in order. All come before Bevy propagates transforms, so whatever a slide
/// moves is drawn there in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionSystems {
    /// Bodies catch up with their entities.
    Follow,
    /// For the game's own slides and bullets. Here bodies are where the game has just put them,
    /// and have their motions, so that platforms carry and moving targets are struck on their way.
    /// That holds in `Update` and `FixedUpdate` too, for whatever moves before this set.
    Query,
    /// Bodies catch up again, and the begins and ends are sent.
    Step,
}

impl Graze2dPlugin {
    /// Steps in this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            part_events: false,
            periods: [None; 2],
            muted_layers: Vec::new(),
        }
    }

    /// Sets whether [`PartBegin`] and [`PartEnd`] are sent too; off by default.
    pub fn with_part_events(self, part_events: bool) -> Self {
        Self { part_events, ..self }
    }

    /// Makes the world wrap around on each axis that is given a size. A transform may then be
    /// anywhere, and [`CollisionWorld::wrapped`] brings it back to the area about the origin, which
    /// is no move. A size that is not above 0 logs an error, and then nothing wraps.
    pub fn with_wrapping(self, width: Option<f32>, height: Option<f32>) -> Self {
        Self { periods: [width, height], ..self }
    }

    /// Sends no events between colliders that meet only through these layers, such as those of a
    /// horde. They still block each other. Calls add up.
    pub fn with_muted_layers(mut self, layers: u32, others: u32) -> Self {
        self.muted_layers.push([layers, others]);
        self
    }

    fn world(&self) -> CollisionWorld {
        let mut world =
            graze2d::World::wrapping(self.periods[0], self.periods[1]).unwrap_or_else(|error| {
                log::error!("the world does not wrap: {error}");
                graze2d::World::new()
            });
        world.set_part_events(self.part_events);
        self.muted_layers.iter().for_each(|&[a, b]| world.set_layers_muted(a, b, true));
        CollisionWorld::new(world)
    }
}

impl Default for Graze2dPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

impl Plugin for Graze2dPlugin {
    fn build(&self, app: &mut App) {
        use CollisionSystems::{Follow, Query, Step};
        let stages = (Follow, Query, Step).chain().before(TransformSystems::Propagate);
        let follow = || (bodies::redraw, bodies::follow).chain();
        app.insert_resource(self.world())
            .init_resource::<Moves>()
            .register_type::<Collider>()
            .register_type::<Grouping>()
            .register_type::<Teleport>()
            .register_type::<TerrainCollider>()
            .register_type::<TileCollider>()
            .register_type::<Touching>()
            .init_resource::<Cache>()
            .add_message::<CollisionBegin>()
            .add_message::<CollisionEnd>()
            .add_message::<PartBegin>()
            .add_message::<PartEnd>()
            .add_observer(bodies::unlink)
            .configure_sets(self.schedule, stages)
            .add_systems(self.schedule, follow().in_set(Follow))
            .add_systems(self.schedule, (follow(), events::step).chain().in_set(Step))
            .add_systems(Last, art::forget_changed);
        app.configure_sets(FixedUpdate, Query.run_if(note_moves::<true>));
        for schedule in [Update.intern(), self.schedule] {
            app.configure_sets(schedule, Query.run_if(note_moves::<false>));
        }
        #[cfg(feature = "levels")]
        app.register_type::<crate::LevelColliders>()
            .add_systems(self.schedule, crate::level::spawn.before(Follow));
        register_files(app);
    }

    /// Bevy's asset plugin may have been added after this one.
    fn finish(&self, app: &mut App) {
        register_files(app);
    }
}

fn register_files(app: &mut App) {
    let world = app.world();
    let Some(server) = world.get_resource::<AssetServer>() else { return };
    if !world.contains_resource::<Assets<ColliderFile>>() {
        let loader = art::Loader::new(server);
        app.init_asset::<ColliderFile>().register_asset_loader(loader);
        #[cfg(feature = "levels")]
        app.init_asset::<crate::LevelFile>().register_asset_loader(crate::level::Loader);
    }
}
