//! Where entities are in the world and how they got there in this step, from their ancestors'
//! transforms. `GlobalTransform` is the same product, but is a frame old until Bevy propagates it.

use crate::Grouping;
use bevy_ecs::entity::Entity;
use bevy_math::{Affine3A, Vec3Swizzles};
use bevy_transform::components::Transform;

/// What an entity is to its parent and its children.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Role {
    pub parent: Option<Entity>,
    pub grouping: Option<Grouping>,
    /// Whether it has a collider that is not a tile map or a terrain.
    pub has_shape: bool,
    pub has_children: bool,
    pub teleports: bool,
}

/// An entity's own transform, at the last step and now.
pub struct Node {
    pub role: Role,
    pub now: Transform,
    before: Transform,
    step: u64,
}

/// The maps from an entity's own frame to the world in this step.
#[derive(Clone, Copy)]
pub struct Frame {
    /// At the last step, but with any mirroring since, as that takes no time.
    pub start: Affine3A,
    pub middle: Affine3A,
    pub end: Affine3A,
    /// How far its origin is, along its ancestors, from the outermost one that turned. `None` if
    /// neither one of them nor itself did.
    pub lever: Option<f32>,
    pub is_mirrored: bool,
    pub teleports: bool,
    /// The entity whose thing it is part of, and the one whose thing its children are part of.
    pub owner: Option<Entity>,
    pub children_owner: Option<Entity>,
}

impl Frame {
    pub const WORLD: Self = Self {
        start: Affine3A::IDENTITY,
        middle: Affine3A::IDENTITY,
        end: Affine3A::IDENTITY,
        lever: None,
        is_mirrored: false,
        teleports: false,
        owner: None,
        children_owner: None,
    };

    /// The frame of a step in which nothing moves.
    pub fn at_rest(&self) -> Self {
        let Self { end, owner, children_owner, .. } = *self;
        Self { start: end, middle: end, end, owner, children_owner, ..Self::WORLD }
    }
}

impl Node {
    pub fn new(role: Role, now: Transform) -> Self {
        Self { role, now, before: now, step: 0 }
    }

    pub fn set(&mut self, role: Role, now: Transform, step: u64) {
        if role.parent != self.role.parent {
            self.before = now;
        } else if step != self.step {
            self.before = self.now;
        }
        (self.role, self.now, self.step) = (role, now, step);
    }

    /// The owner of the entity, and that of its children.
    pub fn owners(&self, entity: Entity, is_slid: bool, parent: &Frame) -> [Option<Entity>; 2] {
        let Role { grouping, has_shape, .. } = self.role;
        let is_root = is_slid || grouping == Some(Grouping::Together);
        let owner = if is_root {
            Some(entity)
        } else {
            parent.children_owner.or(has_shape.then_some(entity))
        };
        [owner, owner.filter(|_| grouping != Some(Grouping::Apart))]
    }

    pub fn frame(&self, entity: Entity, is_slid: bool, parent: &Frame) -> Frame {
        let (now, local) = (self.now, self.now.compute_affine());
        let end = if self.role.parent.is_some() { parent.end * local } else { local };
        let is_mirrored = self.before != now && mirrors(&self.before) != mirrors(&now);
        let before = match is_mirrored {
            true => Transform { translation: self.before.translation, ..now },
            false => Transform { scale: now.scale, ..self.before },
        };
        let [start, middle] = if before == now && parent.start == parent.end {
            [end; 2]
        } else {
            let translation = before.translation.midpoint(now.translation);
            let halfway =
                Transform { translation, rotation: before.rotation.lerp(now.rotation, 0.5), ..now };
            [parent.start * before.compute_affine(), parent.middle * halfway.compute_affine()]
        };
        let arm = (end.translation - parent.end.translation).xy().length();
        let [owner, children_owner] = self.owners(entity, is_slid, parent);
        Frame {
            start,
            middle,
            end,
            lever: parent
                .lever
                .map(|lever| lever + arm)
                .or((before.rotation != now.rotation).then_some(0.0)),
            is_mirrored: parent.is_mirrored || is_mirrored,
            teleports: parent.teleports || self.role.teleports,
            owner,
            children_owner,
        }
    }
}

/// Whether x is mirrored, whether y is, and whether the plane is turned over.
fn mirrors(transform: &Transform) -> [bool; 3] {
    let [x, y] = [transform.rotation.x, transform.rotation.y];
    [transform.scale.x < 0.0, transform.scale.y < 0.0, x * x + y * y > 0.5]
}
