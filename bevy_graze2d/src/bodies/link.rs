//! One entity's body.

use super::placement::Placement;
use super::{World, vec2};
use crate::Collider;
use crate::art::{Figure, Lack, warp};
use bevy_ecs::entity::Entity;
use bevy_math::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles};
use bevy_transform::components::Transform;
use graze2d::{Body, BodyId, Error, PartKey, Pose, Shape, Slid, Slide};
use std::f32::consts::{PI, TAU};

pub struct Link {
    entity: Entity,
    /// What the body should be.
    wanted: Result<(Settings, Figure), Lack>,
    /// The revision of the art, and whether there was a sprite, when that was worked out.
    seen: (u64, bool),
    parent: Option<Affine3A>,
    /// The transform that the body was last made to follow, unless `wanted` has changed since.
    followed: Option<Transform>,
    built: Option<Built>,
    warned: bool,
}

/// A collider without its source, whose handle would keep the asset alive.
#[derive(Clone, PartialEq)]
struct Settings {
    layers: u32,
    mask: u32,
    sensor: bool,
    one_way: Option<Vec2>,
    parts_off: Vec<PartKey>,
}

/// What the body is.
struct Built {
    id: BodyId,
    source: Shape,
    warp: Affine2,
    settings: Option<Settings>,
    /// The angle that was asked for. The body's own is a sum of turns, which rounds.
    angle: f32,
    mirrored: bool,
}

impl Link {
    pub fn new(entity: Entity) -> Self {
        let wanted = Err(Lack::Loading);
        Self {
            entity,
            wanted,
            seen: (0, false),
            parent: None,
            followed: None,
            built: None,
            warned: false,
        }
    }

    pub fn body(&self) -> Option<BodyId> {
        self.built.as_ref().map(|built| built.id)
    }

    pub fn is_outdated(&self, seen: (u64, bool)) -> bool {
        self.wanted.is_err() || self.seen != seen
    }

    pub fn dress(&mut self, collider: &Collider, figure: Result<Figure, Lack>, seen: (u64, bool)) {
        let settings = Settings {
            layers: collider.layers(),
            mask: collider.mask(),
            sensor: collider.is_sensor(),
            one_way: collider.one_way_direction(),
            parts_off: collider.parts_off.clone(),
        };
        (self.wanted, self.seen, self.followed) =
            (figure.map(|figure| (settings, figure)), seen, None);
    }

    pub fn leave(&mut self, world: &mut World) {
        if let Some(built) = self.built.take() {
            // It fails only for a body that is gone already.
            world.remove(built.id).ok();
        }
    }

    pub fn follow(
        &mut self,
        world: &mut World,
        parent: Option<Affine3A>,
        transform: &Transform,
        jump: bool,
    ) {
        if !jump && self.parent == parent && self.followed.as_ref() == Some(transform) {
            return;
        }
        (self.parent, self.followed) = (parent, Some(*transform));
        let local = transform.compute_affine();
        match self.update(world, &parent.map_or(local, |parent| parent * local), jump) {
            Ok(()) => self.warned = false,
            Err(lack) => {
                self.leave(world);
                if let (Lack::Fault(cause), false) = (lack, self.warned) {
                    log::warn!("the collider of {} hits nothing: {cause}", self.entity);
                    self.warned = true;
                }
            }
        }
    }

    fn update(
        &mut self,
        world: &mut World,
        transform: &Affine3A,
        mut jump: bool,
    ) -> Result<(), Lack> {
        let (settings, figure) = self.wanted.as_ref().map_err(Lack::clone)?;
        let placement = Placement::new(transform, figure)?;
        let Placement { pose, warp, mirrored } = placement;
        let built = match &mut self.built {
            Some(built) => built,
            none => {
                jump = true;
                let id = world.insert(Body::new(&Shape::default(), self.entity))?;
                none.insert(Built {
                    id,
                    source: Shape::default(),
                    warp,
                    settings: None,
                    angle: 0.0,
                    mirrored,
                })
            }
        };
        let reshaped = built.source != figure.shape || !placement.has_warp(&built.warp);
        if reshaped {
            world.set_shape(built.id, &warp::apply(&figure.shape, warp)?)?;
            (built.source, built.warp) = (figure.shape.clone(), warp);
        }
        if reshaped || built.settings.as_ref() != Some(settings) {
            built.configure(world, settings)?;
        }
        // A move past the library's limit can only be a jump.
        if jump || built.travel(world, pose, mirrored).is_err() {
            world.place(built.id, pose)?;
        }
        (built.angle, built.mirrored) = (pose.angle(), mirrored);
        Ok(())
    }

    pub fn slide(
        &mut self,
        world: &mut World,
        transform: &mut Transform,
        slide: Slide<'_>,
        out: &mut Slid,
    ) -> Result<bool, Error> {
        self.follow(world, self.parent, transform, false);
        let Some(id) = self.body() else { return Ok(false) };
        let start = world.pose(id)?.position();
        world.view().slide(id, slide, out)?;
        world.apply_slide(id, out)?;
        let position = match self.parent {
            None => vec2(out.position()),
            Some(parent) => {
                let inward = Mat2::from_cols(parent.x_axis.xy(), parent.y_axis.xy()).inverse();
                transform.translation.xy() + inward * vec2(out.position() - start)
            }
        };
        transform.translation = position.extend(transform.translation.z);
        // The body stays exactly where the slide left it, whatever the way through a parent rounds.
        self.followed = Some(*transform);
        Ok(true)
    }
}

impl Built {
    fn configure(&mut self, world: &mut World, settings: &Settings) -> Result<(), Error> {
        world.set_layers(self.id, settings.layers)?;
        world.set_mask(self.id, settings.mask)?;
        world.set_sensor(self.id, settings.sensor)?;
        let one_way = settings.one_way.map(|way| warp::normal(self.warp.matrix2, way));
        world.set_one_way(self.id, one_way.map(|way| way.to_array()))?;
        for part in
            self.settings.replace(settings.clone()).into_iter().flat_map(|old| old.parts_off)
        {
            world.preset_part_enabled(self.id, part, true)?;
        }
        settings
            .parts_off
            .iter()
            .try_for_each(|&part| world.preset_part_enabled(self.id, part, false))
    }

    /// Extends the body's motion to `pose`, turning the shorter way.
    fn travel(&self, world: &mut World, pose: Pose, mirrored: bool) -> Result<(), Error> {
        let mut now = world.pose(self.id)?;
        let turn_from = |angle: f32| {
            let turn = pose.angle() - angle;
            turn - (turn / TAU).round() * TAU
        };
        // A mirror in y looks like one in x and half a turn, which must sweep nothing.
        if mirrored != self.mirrored && turn_from(now.angle()).abs() > PI / 2.0 {
            now = now.with_angle(now.angle() - PI.copysign(now.angle()));
            world.place(self.id, now)?;
        }
        if now.is_flipped() != pose.is_flipped() {
            world.set_flip(self.id, pose.is_flipped())?;
        }
        if now.scale() != pose.scale() {
            world.set_scale(self.id, pose.scale())?;
        }
        let steady = pose.angle() == self.angle && mirrored == self.mirrored;
        if !steady || now.position() != pose.position() {
            world.move_to(
                self.id,
                pose.position(),
                if steady { 0.0 } else { turn_from(now.angle()) },
            )?;
        }
        Ok(())
    }
}
