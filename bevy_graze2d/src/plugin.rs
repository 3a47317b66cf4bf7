//! What runs when.

use crate::art::{self, Cache, ColliderFile};
use crate::bodies::{self, Bodies};
use crate::events::{self, CollisionBegin, CollisionEnd, PartBegin, PartEnd};
use bevy_app::{App, Last, Plugin, PostUpdate};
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
    Query,
    /// Bodies catch up again, and the begins and ends are sent.
    Step,
}

impl Graze2dPlugin {
    /// Steps in this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), part_events: false }
    }

    /// Sets whether [`PartBegin`] and [`PartEnd`] are sent too; off by default.
    pub fn with_part_events(self, part_events: bool) -> Self {
        Self { part_events, ..self }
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
        let mut bodies = Bodies::default();
        bodies.world.set_part_events(self.part_events);
        let stages = (Follow, Query, Step).chain().before(TransformSystems::Propagate);
        app.insert_resource(bodies)
            .init_resource::<Cache>()
            .add_message::<CollisionBegin>()
            .add_message::<CollisionEnd>()
            .add_message::<PartBegin>()
            .add_message::<PartEnd>()
            .add_observer(bodies::unlink)
            .configure_sets(self.schedule, stages)
            .add_systems(self.schedule, bodies::follow.in_set(Follow))
            .add_systems(self.schedule, (bodies::follow, events::step).chain().in_set(Step))
            .add_systems(Last, art::forget_changed);
        register_files(app);
    }

    /// Bevy's asset plugin may have been added after this one.
    fn finish(&self, app: &mut App) {
        register_files(app);
    }
}

fn register_files(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>()
        && !world.contains_resource::<Assets<ColliderFile>>()
    {
        app.init_asset::<ColliderFile>().register_asset_loader(art::Loader);
    }
}
