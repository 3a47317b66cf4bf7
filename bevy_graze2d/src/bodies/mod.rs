//! The library's world, kept in step with the entities.

mod link;
mod placement;

use crate::art::Art;
use crate::{Collider, Teleport};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec2};
use bevy_sprite::{Anchor, Sprite};
use bevy_transform::components::Transform;
use link::Link;

type World = graze2d::World<Entity>;

/// The library's vector as Bevy's.
pub fn vec2(vector: graze2d::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

#[derive(Resource, Default)]
pub struct Bodies {
    pub world: World,
    pub links: EntityHashMap<Link>,
}

impl Bodies {
    fn remove(&mut self, entity: Entity) {
        if let Some(mut link) = self.links.remove(&entity) {
            link.leave(&mut self.world);
        }
    }
}

/// Takes a body out at once, so that no query names an entity that is gone.
pub fn unlink(removed: On<Remove, Collider>, mut bodies: ResMut<Bodies>) {
    bodies.remove(removed.entity);
}

type Node<'a> = (&'a Transform, Option<&'a ChildOf>, Has<Teleport>);
type Look<'a> = (Ref<'a, Collider>, Option<Ref<'a, Sprite>>, Option<Ref<'a, Anchor>>);

pub fn follow(
    mut bodies: ResMut<Bodies>,
    mut art: Art,
    colliders: Query<(Entity, Node, Look)>,
    nodes: Query<Node>,
) {
    let Bodies { world, links } = &mut *bodies;
    let mut count = 0;
    for (entity, (transform, parent, teleport), (collider, sprite, anchor)) in &colliders {
        count += 1;
        let link = links.entry(entity).or_insert_with(|| Link::new(entity));
        let seen = (art.cache.revision, sprite.is_some());
        let changed = collider.is_changed()
            || sprite.as_ref().is_some_and(Ref::is_changed)
            || anchor.as_ref().is_some_and(Ref::is_changed);
        if changed || link.is_outdated(seen) {
            let anchor = anchor.as_deref().copied().unwrap_or_default();
            link.dress(&collider, art.figure(&collider.source, sprite.as_deref(), anchor), seen);
        }
        let (parent, carried) = ancestry(parent, &nodes);
        link.follow(world, parent, transform, teleport || carried);
    }
    // The rest were disabled, or lost their transforms. Sorted, since slots are reused in order.
    if links.len() > count {
        let mut gone: Vec<_> =
            links.keys().copied().filter(|&entity| !colliders.contains(entity)).collect();
        gone.sort_unstable();
        gone.into_iter().for_each(|entity| bodies.remove(entity));
    }
}

/// Stops the walk up a hierarchy that is a loop.
const MAX_DEPTH: usize = 1024;

/// The map from a parent's frame to the world, and whether the parent or an ancestor teleports.
///
/// `GlobalTransform` is the same product, but is a frame old until Bevy propagates it.
fn ancestry<'a>(
    mut parent: Option<&'a ChildOf>,
    nodes: &'a Query<Node>,
) -> (Option<Affine3A>, bool) {
    let (mut map, mut teleports) = (None, false);
    for _ in 0..MAX_DEPTH {
        let Some(Ok((transform, next, teleport))) = parent.map(|parent| nodes.get(parent.parent()))
        else {
            break;
        };
        let outer = transform.compute_affine();
        map = Some(map.map_or(outer, |inner| outer * inner));
        (parent, teleports) = (next, teleports || teleport);
    }
    (map, teleports)
}
