//! Begins and ends. Each is a message, once a pair, and an observer event, once for each side.

use crate::Teleport;
use crate::bodies::{CollisionWorld, vec2};
use crate::queries::nearest_image;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use graze2d::{Events, PartLabel, Phase};

/// Two colliders began to overlap, or passed through each other. One [`CollisionEnd`] follows.
///
/// As a message it is written once, with the two in either order. As an observer event it is
/// triggered for each of the two, as `entity`. A step's begins come in order of time.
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
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollisionBegin {
    /// One of the two.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// When they first touched, from 0 at the last step to 1 at this one.
    pub t: f32,
    /// Where they first touched.
    pub point: Vec2,
    /// The unit normal out of `other` at that point; `None` if no motion led to the contact.
    pub normal: Option<Vec2>,
}

/// Its numbers are never NaN.
impl Eq for CollisionBegin {}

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
    /// When they first touched, from 0 at the last step to 1 at this one.
    pub t: f32,
    /// Where they first touched.
    pub point: Vec2,
    /// The unit normal out of `other_part` at that point; `None` if no motion led to the contact.
    pub normal: Option<Vec2>,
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

/// Add this to an entity to have it list the colliders that its own has begun with and not ended.
///
/// It is up to date before the step's events are sent.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(no_auto_register, Component, Default, Clone, Debug)]
#[doc(alias = "CollidingEntities")]
pub struct Touching(Vec<Entity>);

impl std::ops::Deref for Touching {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.0
    }
}

/// An event as each of its two entities has it.
enum Report {
    Begin([CollisionBegin; 2]),
    End([CollisionEnd; 2]),
    PartBegin([PartBegin; 2]),
    PartEnd([PartEnd; 2]),
}

/// The events that have yet to be sent, and what touches what after them.
#[derive(Default)]
pub(crate) struct Reports {
    events: Events<Entity>,
    unsent: Vec<Report>,
    touching: EntityHashMap<Vec<Entity>>,
}

impl Reports {
    pub fn step(&mut self, world: &mut graze2d::World<Entity>) {
        world.step(&mut self.events);
        let place = |point| nearest_image(world.periods(), vec2(point), Vec2::ZERO);
        for event in self.events.bodies() {
            let (t, point) = (event.t, event.point.map(place).unwrap_or_default());
            let sides = [(event.data_a, event.data_b, 1.0), (event.data_b, event.data_a, -1.0)];
            let begins = sides.map(|(entity, other, sign)| CollisionBegin {
                entity,
                other,
                t,
                point,
                normal: event.normal.map(|way| vec2(way) * sign),
            });
            for (entity, other, _) in sides {
                let all = self.touching.entry(entity).or_default();
                match (event.phase, all.iter().position(|&own| own == other)) {
                    (Phase::End, Some(at)) => _ = all.remove(at),
                    _ => all.push(other),
                }
                if all.is_empty() {
                    self.touching.remove(&entity);
                }
            }
            self.unsent.push(match event.phase {
                Phase::Begin => Report::Begin(begins),
                Phase::End => {
                    Report::End(sides.map(|(entity, other, _)| CollisionEnd { entity, other }))
                }
            });
        }
        for event in self.events.parts() {
            let (a, b) = ((event.data_a, &event.part_a), (event.data_b, &event.part_b));
            let begins =
                [(a, b, 1.0), (b, a, -1.0)].map(|((entity, part), (other, other_part), sign)| {
                    PartBegin {
                        entity,
                        other,
                        part: part.clone(),
                        other_part: other_part.clone(),
                        t: event.t,
                        point: place(event.point),
                        normal: event.normal.map(|way| vec2(way) * sign),
                    }
                });
            let end = |PartBegin { entity, other, part, other_part, .. }| PartEnd {
                entity,
                other,
                part,
                other_part,
            };
            self.unsent.push(match event.phase {
                Phase::Begin => Report::PartBegin(begins),
                Phase::End => Report::PartEnd(begins.map(end)),
            });
        }
    }
}

pub(crate) fn step(
    mut bodies: ResMut<CollisionWorld>,
    mut lists: Query<(Entity, &mut Touching)>,
    teleported: Query<Entity, With<Teleport>>,
    mut commands: Commands,
) {
    // First, so that an observer can teleport the same entity again.
    for entity in &teleported {
        commands.entity(entity).try_remove::<Teleport>();
    }
    bodies.step();
    for (entity, mut list) in &mut lists {
        let now = bodies.reports.touching.get(&entity).map_or(&[][..], Vec::as_slice);
        if list.0 != now {
            now.clone_into(&mut list.0);
        }
    }
    for report in bodies.reports.unsent.drain(..) {
        match report {
            Report::Begin(sides) => send(&mut commands, sides),
            Report::End(sides) => send(&mut commands, sides),
            Report::PartBegin(sides) => send(&mut commands, sides),
            Report::PartEnd(sides) => send(&mut commands, sides),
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
