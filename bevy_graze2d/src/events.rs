//! Begins and ends. Each is a message, once a pair, and an observer event, once for each side.

use crate::Teleport;
use crate::bodies::{Bodies, vec2};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use graze2d::{Events, PartLabel, Phase};

/// Two colliders began to overlap, or passed through each other. One [`CollisionEnd`] follows.
///
/// As a message it is written once, with the two in either order. As an observer event it is
/// triggered for each of the two, as `entity`.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// let coin = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
/// let mut app = App::new();
/// app.add_plugins(Graze2dPlugin::default());
/// let collect = |begin: On<CollisionBegin>, mut commands: Commands| {
///     commands.entity(begin.entity).try_despawn();
/// };
/// let taken = app.world_mut().spawn(Collider::new(&coin)).observe(collect).id();
/// app.world_mut().spawn((Collider::new(&coin), Transform::from_xyz(7.0, 0.0, 0.0)));
/// app.update();
/// assert!(app.world().get_entity(taken).is_err());
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionBegin {
    /// One of the two.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
}

/// Two colliders no longer overlap or interact, or one was despawned, disabled or removed. It is
/// sent as [`CollisionBegin`] is. Either entity may be gone, and its own observers with it.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// One of the two.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
}

/// As [`CollisionBegin`], for each pair of parts, if the plugin was
/// [asked](crate::Graze2dPlugin::with_part_events). Parts are known by name across frames.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartBegin {
    /// One of the two.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// The part of `entity`.
    pub part: PartLabel,
    /// The part of `other`.
    pub other_part: PartLabel,
    /// A point that both parts have.
    pub point: Vec2,
}

/// As [`CollisionEnd`], for each [`PartBegin`].
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartEnd {
    /// One of the two.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// The part of `entity`.
    pub part: PartLabel,
    /// The part of `other`.
    pub other_part: PartLabel,
}

pub(crate) fn step(
    mut bodies: ResMut<Bodies>,
    mut events: Local<Events<Entity>>,
    teleported: Query<Entity, With<Teleport>>,
    mut commands: Commands,
) {
    // First, so that an observer can teleport the same entity again.
    for entity in &teleported {
        commands.entity(entity).try_remove::<Teleport>();
    }
    bodies.world.step(&mut events);
    for event in events.bodies() {
        let sides = [(event.data_a, event.data_b), (event.data_b, event.data_a)];
        match event.phase {
            Phase::Begin => {
                send(&mut commands, sides.map(|(entity, other)| CollisionBegin { entity, other }))
            }
            Phase::End => {
                send(&mut commands, sides.map(|(entity, other)| CollisionEnd { entity, other }))
            }
        }
    }
    for event in events.parts() {
        let (a, b) = ((event.data_a, &event.part_a), (event.data_b, &event.part_b));
        let point = vec2(event.point);
        let begins = [(a, b), (b, a)].map(|((entity, part), (other, other_part))| PartBegin {
            entity,
            other,
            part: part.clone(),
            other_part: other_part.clone(),
            point,
        });
        let end = |PartBegin { entity, other, part, other_part, .. }| PartEnd {
            entity,
            other,
            part,
            other_part,
        };
        match event.phase {
            Phase::Begin => send(&mut commands, begins),
            Phase::End => send(&mut commands, begins.map(end)),
        }
    }
}

fn send<E>(commands: &mut Commands, [first, second]: [E; 2])
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.queue(move |world: &mut World| {
        world.write_message(first.clone());
        world.trigger(first);
        world.trigger(second);
    });
}
