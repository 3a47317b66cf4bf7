//! Slides an entity together with the colliders of its descendants.

use super::shape_body::shorter;
use super::{CollisionWorld, vec2};
use crate::art::warp::{self, direction};
use bevy_ecs::prelude::*;
use bevy_math::{Mat2, Vec2, Vec3Swizzles};
use bevy_transform::components::Transform;
use graze2d::{BodyId, Error, Pose, Shape, Slid, Slide};

/// An entity that has been slid.
#[derive(Default)]
pub struct Character {
    /// What it stood on after its slide in this step.
    floor: Option<Floor>,
    /// How far that floor went after the slide, and so has yet to carry it.
    owed: Vec2,
    compound: Option<Compound>,
}

struct Floor {
    body: BodyId,
    pose: Pose,
    jumps: u32,
    point: Vec2,
}

/// The shapes of several colliders as one, and each one's shape and pose in the first one's frame.
struct Compound {
    members: Vec<(Shape, Pose)>,
    shape: Shape,
}

impl CollisionWorld {
    pub(crate) fn slide(
        &mut self,
        entity: Entity,
        transform: &mut Transform,
        slide: Slide<'_>,
        out: &mut Slid,
        children: &Query<&Children>,
    ) -> Result<bool, Error> {
        let Some(parent) = self.node(entity).map(|node| node.role.parent) else { return Ok(false) };
        let owed = std::mem::take(&mut self.characters.entry(entity).or_default().owed);
        let owned = self.shift(entity, *transform, false, None, children);
        let bodies = Vec::from_iter(
            owned
                .iter()
                .filter_map(|own| self.links[own].shape_body())
                .map(|(id, body)| (id, body.pose)),
        );
        let is_solid = |id: BodyId| {
            self.world.is_sensor(id) == Ok(false)
                && self
                    .world
                    .shape(id)
                    .is_ok_and(|own| own.parts().iter().any(|part| !part.is_sensor()))
        };
        let Some(&(id, start)) = bodies.iter().find(|(id, _)| is_solid(*id)).or(bodies.first())
        else {
            return Ok(false);
        };
        // A child that is to meet other things than its parent does, such as a shield that only
        // stops shots, must not stop the parent at a wall.
        let joins = |own: &BodyId| {
            *own == id || is_solid(*own) && self.world.mask(*own) == self.world.mask(id)
        };
        let members = Vec::from_iter(bodies.iter().map(|(own, _)| *own).filter(joins));

        let (own_shape, compound) =
            (self.world.shape(id)?.clone(), self.compound(entity, id, &members));
        compound.iter().try_for_each(|shape| self.world.set_shape(id, shape))?;
        let slid = self.carry(id, owed).and_then(|()| self.world.view().slide(id, slide, out));
        self.world.set_shape(id, &own_shape)?;
        slid?;
        self.world.apply_slide(id, out)?;

        let (frame, start) = (self.frame_of(parent).end, vec2(start.position()));
        let end = self.nearest_image(vec2(out.position()), start);
        let position = match parent {
            None if start == transform.translation.xy() => end,
            _ => {
                transform.translation.xy()
                    + Mat2::from_cols(frame.x_axis.xy(), frame.y_axis.xy()).inverse()
                        * (end - start)
            }
        };
        transform.translation = position.extend(transform.translation.z);
        self.shift(entity, *transform, false, Some(id), children);
        let floor = out.floor().and_then(|hit| {
            Some(Floor {
                body: hit.body,
                pose: self.world.pose(hit.body).ok()?,
                jumps: self.jumps(hit.body)?,
                point: vec2(hit.point - hit.offset),
            })
        });
        self.characters.entry(entity).or_default().floor = floor;
        self.has_slid = true;
        // This updates the indexes, for the queries that can only read.
        self.world.view();
        Ok(true)
    }

    /// A floor that moves after its rider's slide carries it at the start of the next.
    pub(super) fn note_late_floors(&mut self) {
        let mut characters = std::mem::take(&mut self.characters);
        for character in characters.values_mut() {
            if let Some(Floor { body, pose, jumps, point }) = character.floor.take()
                && let Ok(now) = self.world.pose(body)
                && now != pose
                && self.jumps(body) == Some(jumps)
            {
                let (from, to) = (vec2(pose.position()), vec2(now.position()));
                let turned = direction(now.angle() - pose.angle()).rotate(point - from);
                character.owed = self.nearest_image(to, from) - from + turned - (point - from);
            }
        }
        self.characters = characters;
    }

    fn jumps(&self, body: BodyId) -> Option<u32> {
        Some(self.links.get(self.world.data(body).ok()?)?.jumps())
    }

    /// Puts a body further on, if there is room for it.
    fn carry(&mut self, id: BodyId, by: Vec2) -> Result<(), Error> {
        if by == Vec2::ZERO {
            return Ok(());
        }
        let (shape, pose) = (self.world.shape(id)?.clone(), self.world.pose(id)?);
        let pose = pose.with_position(vec2(pose.position()) + by);
        if self.world.view().body_fits(id, shape.at(pose)?)? {
            self.world.place(id, pose)
        } else {
            Ok(())
        }
    }

    /// The members' parts in the frame of the body `id`. `None` if that is the only one.
    fn compound(&mut self, entity: Entity, id: BodyId, members: &[BodyId]) -> Option<Shape> {
        let base = self.world.pose(id).ok().filter(|_| members.len() > 1)?;
        let flip = if base.is_flipped() { -1.0 } else { 1.0 };
        let relative = |&own: &BodyId| {
            let posed = self.world.posed(own).ok()?;
            let (pose, shape) = (posed.pose(), posed.shape());
            let offset = self.nearest_image(vec2(pose.position()), vec2(base.position()))
                - vec2(base.position());
            let pose = Pose::new(
                direction(-base.angle()).rotate(offset) / base.scale() * Vec2::new(flip, 1.0),
            )
            .with_angle(shorter(pose.angle() - base.angle()) * flip)
            .with_scale(pose.scale() / base.scale())
            .with_flip(pose.is_flipped() != base.is_flipped());
            let is_on = |index: &usize| self.world.is_part_enabled(own, *index) == Ok(true);
            let parts = Vec::from_iter(
                (0..shape.parts().len()).filter(is_on).map(|index| &shape.parts()[index]),
            );
            let shape = if parts.len() < shape.parts().len() {
                Shape::new(parts.into_iter().cloned()).ok()?
            } else {
                shape.clone()
            };
            Some((shape, pose))
        };
        let members = members.iter().map(relative).collect::<Option<Vec<_>>>()?;

        // Poses that differ only by the rounding of their positions need no new shape.
        let noise = 1e-6 * vec2(base.position()).length() / base.scale();
        let is_like = |(a, b): (&(Shape, Pose), &(Shape, Pose))| {
            let apart = |at: [f32; 2]| vec2(a.1.to_world(at)).distance(vec2(b.1.to_world(at)));
            let reach = a.0.reach();
            a.0 == b.0 && apart([reach, 0.0]).max(apart([0.0, reach])) <= noise + 1e-5 * reach
        };
        let kept = &mut self.characters.get_mut(&entity)?.compound;
        if kept.as_ref().is_none_or(|old| {
            old.members.len() != members.len() || !old.members.iter().zip(&members).all(is_like)
        }) {
            let mut parts = Vec::new();
            for (shape, pose) in &members {
                let scale =
                    Vec2::new(if pose.is_flipped() { -1.0 } else { 1.0 }, 1.0) * pose.scale();
                let posed = warp::turned(
                    &warp::stretched(shape, scale).ok()?,
                    direction(pose.angle()),
                    vec2(pose.position()),
                );
                parts.extend_from_slice(posed.ok()?.parts());
            }
            *kept = Some(Compound { shape: Shape::new(parts).ok()?, members });
        }
        kept.as_ref().map(|own| own.shape.clone())
    }
}
