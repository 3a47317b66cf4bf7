//! Bodies catch up with their entities: all of them in the plugin's own systems, and those that
//! have moved when a slide or a cast needs them sooner.

use super::hierarchy::{Frame, Node, Role};
use super::link::{Form, Link};
use super::terrain::Ground;
use super::{Ancestor, CollisionWorld};
use crate::art::{Art, Cache, Look};
use crate::{Collider, Grouping, Teleport, TerrainCollider, TileCollider};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_sprite::{Anchor, Sprite, SpriteMesh};
use bevy_transform::components::Transform;
use graze2d::BodyId;
use std::sync::{Mutex, PoisonError};

/// Stops a walk through a hierarchy that is a loop.
const MAX_DEPTH: usize = 1024;

#[derive(QueryData)]
pub struct Place {
    transform: &'static Transform,
    parent: Option<&'static ChildOf>,
    grouping: Option<&'static Grouping>,
    has_children: Has<Children>,
    teleports: Has<Teleport>,
    has_collider: Has<Collider>,
    has_tiles: Has<TileCollider>,
    has_terrain: Has<TerrainCollider>,
}

impl PlaceItem<'_, '_> {
    fn role(&self) -> Role {
        Role {
            parent: self.parent.map(ChildOf::parent),
            grouping: self.grouping.copied(),
            has_shape: self.has_collider && !self.has_tiles && !self.has_terrain,
            has_children: self.has_children,
            teleports: self.teleports,
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Dress {
    collider: Ref<'static, Collider>,
    sprite: Option<Ref<'static, Sprite>>,
    mesh: Option<Ref<'static, SpriteMesh>>,
    anchor: Option<Ref<'static, Anchor>>,
    tiles: Option<&'static mut TileCollider>,
}

/// Takes a body out at once, so that no query names an entity that is gone.
pub fn unlink(removed: On<Remove, Collider>, mut bodies: ResMut<CollisionWorld>) {
    bodies.remove(removed.entity);
}

pub fn follow(
    mut bodies: ResMut<CollisionWorld>,
    mut moves: ResMut<Moves>,
    mut art: Art,
    mut colliders: Query<(Entity, Place, Dress)>,
    places: Query<Place>,
) {
    let bodies = &mut *bodies;
    if moves.take().is_new_tick && bodies.has_slid {
        bodies.step();
    }
    bodies.rounds += 1;
    let mut count = 0;
    for (entity, place, dress) in &mut colliders {
        count += 1;
        let (role, transform) = (place.role(), *place.transform);
        let parent = bodies.ancestry(role.parent, &places);
        let is_slid = bodies.characters.contains_key(&entity);
        let CollisionWorld { world, links, shapes, steps, .. } = bodies;
        let link =
            links.entry(entity).or_insert_with(|| Link::new(entity, Node::new(role, transform)));
        link.node.set(role, transform, *steps);

        let DressItem { collider, sprite, mesh, anchor, mut tiles } = dress;
        let look = Look::of(sprite.as_deref(), mesh.as_deref(), anchor.as_deref());
        let terrain = look.filter(|_| place.has_terrain).map(|look| look.image.id());
        let revision =
            art.cache.revision + terrain.and_then(|id| art.cache.terrains.get(&id)).unwrap_or(&0);
        let seen = (revision, [look.is_some(), place.has_tiles, place.has_terrain]);
        let is_changed = collider.is_changed()
            || sprite.as_ref().is_some_and(Ref::is_changed)
            || mesh.as_ref().is_some_and(Ref::is_changed)
            || anchor.as_ref().is_some_and(Ref::is_changed)
            || tiles
                .as_ref()
                .is_some_and(|own| own.edits.as_ref().is_none_or(|edits| !edits.is_empty()));
        if is_changed || link.seen != Some(seen) {
            let edits = tiles
                .as_mut()
                .and_then(|own| own.bypass_change_detection().edits.replace(Vec::new()));
            let form = match &tiles {
                Some(tiles) => Ok((Form::Tiles(tiles.map().clone()), true)),
                None if place.has_terrain => art.terrain(look.as_ref()).map(|picture| {
                    let (image, flips) =
                        look.map(|own| (own.image.id(), own.flips)).unwrap_or_default();
                    (Form::Terrain(Ground::new(image, picture, flips)), true)
                }),
                None => art
                    .figure(&collider.source, look.as_ref(), shapes)
                    .map(|(own, is_final)| (Form::Shape(own), is_final)),
            };
            link.seen = matches!(form, Ok((_, true))).then_some(seen);
            link.dress(world, &collider.settings, form.map(|(form, _)| form), edits.as_deref());
        }
        link.follow(world, shapes, &parent, is_slid);
    }
    // The rest were disabled, or lost their transforms. Sorted, since slots are reused in order.
    if bodies.links.len() > count {
        let mut gone =
            Vec::from_iter(bodies.links.keys().copied().filter(|&own| !colliders.contains(own)));
        gone.sort_unstable();
        gone.into_iter().for_each(|entity| bodies.remove(entity));
    }
    let round = bodies.rounds;
    bodies.ancestors.retain(|_, own| own.round == round);
    bodies.characters.retain(|&entity, _| places.contains(entity));
    // This updates the indexes, for the queries that can only read.
    bodies.world.view();
}

impl CollisionWorld {
    /// The frame of a collider's parent, once that and its ancestors are up to date.
    fn ancestry(&mut self, parent: Option<Entity>, places: &Query<Place>) -> Frame {
        let (mut stale, mut next) = (Vec::new(), parent);
        while let Some(entity) = next.filter(|_| stale.len() < MAX_DEPTH)
            && self.ancestors.get(&entity).is_none_or(|own| own.round != self.rounds)
        {
            let Ok(place) = places.get(entity) else {
                self.ancestors.remove(&entity);
                break;
            };
            stale.push((entity, place.role(), *place.transform));
            next = place.role().parent;
        }
        for (entity, role, transform) in stale.into_iter().rev() {
            let (parent, is_slid) =
                (self.frame_of(role.parent), self.characters.contains_key(&entity));
            let new = || Ancestor { node: Node::new(role, transform), frame: parent, round: 0 };
            let own = self.ancestors.entry(entity).or_insert_with(new);
            own.node.set(role, transform, self.steps);
            (own.frame, own.round) = (own.node.frame(entity, is_slid, &parent), self.rounds);
        }
        self.frame_of(parent)
    }

    pub(super) fn node(&self, entity: Entity) -> Option<&Node> {
        self.links
            .get(&entity)
            .map(|link| &link.node)
            .or(self.ancestors.get(&entity).map(|own| &own.node))
    }

    /// Gives an entity a new transform, and brings its body and its descendants' to it, but for the
    /// one that a slide has `brought` already. Returns the colliders that it owns, itself first.
    pub(super) fn shift(
        &mut self,
        root: Entity,
        transform: Transform,
        teleports: bool,
        brought: Option<BodyId>,
        children: &Query<&Children>,
    ) -> Vec<Entity> {
        let (mut open, mut owned) = (vec![(root, 0)], Vec::new());
        while let Some((entity, depth)) = open.pop() {
            let Some(node) = self.node(entity) else { continue };
            let role =
                Role { teleports: node.role.teleports || teleports && entity == root, ..node.role };
            let now = if entity == root { transform } else { node.now };
            let (parent, is_slid) =
                (self.frame_of(role.parent), self.characters.contains_key(&entity));
            if let Some(link) = self.links.get_mut(&entity) {
                link.node.set(role, now, self.steps);
                match brought.is_some() && link.body() == brought {
                    true => link.arrive(&parent, is_slid),
                    false => link.follow(&mut self.world, &mut self.shapes, &parent, is_slid),
                }
                owned.extend((link.owner == root).then_some(entity));
            }
            if let Some(own) = self.ancestors.get_mut(&entity).filter(|_| depth < MAX_DEPTH) {
                own.node.set(role, now, self.steps);
                own.frame = own.node.frame(entity, is_slid, &parent);
                open.extend(
                    children
                        .get(entity)
                        .into_iter()
                        .flatten()
                        .rev()
                        .map(|&child| (child, depth + 1)),
                );
            }
        }
        owned
    }

    /// Follows the entities that had moved when [`Query`](crate::CollisionSystems::Query) began.
    pub(crate) fn catch_up(&mut self, moves: &mut Moves, children: &Query<&Children>) {
        let Noted { moved, is_new_tick } = moves.take();
        // Several ticks may come before a step, and a lift must carry its rider once in each.
        if is_new_tick && self.has_slid {
            self.step();
        }
        for (entity, transform, teleports) in moved {
            if self.node(entity).is_some_and(|node| node.now != transform) {
                self.shift(entity, transform, teleports, None, children);
            }
        }
    }
}

/// The transforms that changed before [`Query`](crate::CollisionSystems::Query) began.
///
/// A system that slides has `&mut Transform`, so it cannot also read other entities'. They are noted
/// for it by the set's run condition, since that alone runs after every system that is ordered
/// before the set. A condition may only read, hence the lock.
#[derive(Resource, Default)]
pub struct Moves(Mutex<Noted>);

#[derive(Default)]
struct Noted {
    moved: Vec<(Entity, Transform, bool)>,
    is_new_tick: bool,
}

impl Moves {
    fn take(&mut self) -> Noted {
        std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

type Moved = (Changed<Transform>, Or<(With<Collider>, With<Children>)>);

/// A run condition that is always true.
pub fn note_moves<const IS_TICK: bool>(
    moves: Res<Moves>,
    moved: Query<(Entity, &Transform, Has<Teleport>), Moved>,
) -> bool {
    let mut noted = moves.0.lock().unwrap_or_else(PoisonError::into_inner);
    noted
        .moved
        .extend(moved.iter().map(|(entity, transform, teleports)| (entity, *transform, teleports)));
    noted.is_new_tick |= IS_TICK;
    true
}

/// A run condition for a loading screen: true once every collider has its final shape or has
/// failed, every level has its colliders, and no picture is being fitted.
///
/// To have art fitted before it is used, spawn its sprite hidden, with a collider on no layers. Its
/// fits are kept for as long as its image is.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// fn play() {}
/// App::new().add_plugins(Graze2dPlugin::default()).add_systems(Update, play.run_if(colliders_ready));
/// ```
pub fn colliders_ready(world: &World) -> bool {
    let (Some(bodies), Some(cache)) =
        (world.get_resource::<CollisionWorld>(), world.get_resource::<Cache>())
    else {
        return false;
    };
    let is_done = |entity| bodies.links.get(&entity).is_some_and(|link| !link.is_waiting());
    let colliders = world.try_query_filtered::<Entity, (With<Collider>, With<Transform>)>();
    #[cfg(feature = "levels")]
    if crate::level::is_any_waiting(world) {
        return false;
    }
    cache.fits.is_idle() && colliders.is_none_or(|mut all| all.iter(world).all(is_done))
}
