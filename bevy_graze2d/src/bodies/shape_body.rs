//! The body of a collider that is a shape: its form, and its motion in a step.
//!
//! A body turns about its own position. So that the child of a turning parent sweeps an arc, its
//! position is moved to the arc's centre, and its shape is shifted to make up for that.

use super::hierarchy::Frame;
use super::placement::Placement;
use super::{World, vec2};
use crate::art::warp::direction;
use crate::art::{Figure, Lack, Shapes};
use bevy_math::{Affine2, Vec2, Vec3Swizzles};
use graze2d::{BodyId, Error, Pose, Shape};
use std::f32::consts::{PI, TAU};

/// How far a path may stray from the true one, as a share of the shape's reach.
const TOLERANCE: f32 = 0.002;

/// The rounding of a position that is made of several transforms, as a share of its size.
const NOISE: f32 = 2e-6;

pub struct ShapeBody {
    source: Shape,
    pub warp: Affine2,
    /// Where the entity's origin is in the body's own frame.
    origin: Vec2,
    /// The pose that was asked for. The body's own angle is a sum of turns, which rounds.
    pub pose: Pose,
    mirrored: bool,
    /// Goes up whenever the body is placed to start its motion again.
    pub restarts: u32,
}

impl ShapeBody {
    pub fn new() -> Self {
        let (source, warp, origin, pose) =
            (Shape::default(), Affine2::IDENTITY, Vec2::ZERO, Pose::IDENTITY);
        Self { source, warp, origin, pose, mirrored: false, restarts: 0 }
    }

    /// Brings the body to the end of `frame`. `is_flung` says that an ancestor was mirrored, which
    /// put it on the other side at once. Returns whether its shape changed.
    pub fn update(
        &mut self,
        (world, id): (&mut World, BodyId),
        figure: &Figure,
        frame: &Frame,
        [jump, is_flung]: [bool; 2],
        shapes: &mut Shapes,
    ) -> Result<bool, Lack> {
        let end = Placement::new(&frame.end, figure)?;
        let start = || Placement::new(&frame.start, figure);
        let is_steady = (end.pose.scale(), end.pose.is_flipped())
            == (self.pose.scale(), self.pose.is_flipped());
        let origin = match frame.lever {
            _ if jump => Vec2::ZERO,
            Some(lever) if lever > 0.0 || self.origin != Vec2::ZERO => start()
                .map_or(Vec2::ZERO, |start| {
                    self.origin_for(frame, lever, &start.pose, &end.pose, figure)
                }),
            _ if is_steady => self.origin,
            _ => Vec2::ZERO,
        };
        let is_warped = !end.has_warp(&self.warp);
        let is_reshaped = is_warped || origin != self.origin || self.source != figure.shape;
        let restart = match is_flung {
            true => Some(start().map_or(end.pose, |start| start.pose)),
            false => (origin != self.origin).then(|| self.start(world, id)).transpose()?,
        };
        if is_reshaped {
            self.warp = if is_warped { end.warp } else { self.warp };
            world.set_shape(
                id,
                &shapes.warped(&figure.shape, Affine2::from_translation(origin) * self.warp)?,
            )?;
            (self.source, self.origin) = (figure.shape.clone(), origin);
        }
        if let Some(start) = restart.filter(|_| !jump) {
            let start = if is_flung { start } else { start.with_scale(end.pose.scale()) };
            self.place(world, id, self.shifted(start))?;
            self.mirrored = if is_flung { end.mirrored } else { self.mirrored };
        }
        let pose = self.shifted(end.pose);
        // A move past the library's limit can only be a jump.
        if jump || self.travel(world, id, pose, end.mirrored).is_err() {
            self.place(world, id, pose)?;
        }
        (self.pose, self.mirrored) = (pose, end.mirrored);
        Ok(is_reshaped)
    }

    /// Takes note of a frame that a slide has already brought the body to.
    pub fn arrive(&mut self, figure: &Figure, frame: &Frame) {
        if let Ok(end) = Placement::new(&frame.end, figure) {
            self.pose = self.shifted(end.pose);
        }
    }

    fn place(&mut self, world: &mut World, id: BodyId, pose: Pose) -> Result<(), Error> {
        (self.pose, self.restarts) = (pose, self.restarts.wrapping_add(1));
        world.place(id, pose)
    }

    /// The body's pose, given that of the entity's origin.
    fn shifted(&self, pose: Pose) -> Pose {
        match self.origin {
            Vec2::ZERO => pose,
            origin => pose.with_position(pose.to_world(-origin)),
        }
    }

    /// The pose of the entity's origin at the start of the body's motion.
    fn start(&self, world: &World, id: BodyId) -> Result<Pose, Error> {
        let (now, motion) = (world.pose(id)?, world.motion(id)?);
        let start = now
            .with_position(now.position() - motion.displacement())
            .with_angle(now.angle() - motion.turn());
        Ok(start.with_position(start.to_world(self.origin)))
    }

    /// Where the entity's origin must be in the body's frame, to be in its true place halfway
    /// through the step. The present one stays if it will do, since another needs a new shape.
    fn origin_for(
        &self,
        frame: &Frame,
        lever: f32,
        start: &Pose,
        end: &Pose,
        figure: &Figure,
    ) -> Vec2 {
        let [from, middle, to] =
            [frame.start, frame.middle, frame.end].map(|own| own.translation.xy());
        let bulge = middle - from.midpoint(to);
        let tolerance =
            TOLERANCE * figure.shape.reach() * end.scale() + NOISE * (to.length() + lever);
        // A point at the end of an arm bulges from its chord by this share of the arm, as that is
        // halfway through the turn.
        let turn = shorter(end.angle() - start.angle());
        let (share, half) = (2.0 * direction(turn / 4.0).y.powi(2), direction(turn / 2.0));
        let arm = vec2(end.with_position([0.0; 2]).to_world(self.origin));
        if (arm * share).distance(half.rotate(bulge)) <= tolerance || share == 0.0 {
            return self.origin;
        } else if bulge.length() <= tolerance {
            return Vec2::ZERO;
        }
        let arm = (half.rotate(bulge) / share).clamp_length_max(4.0 * lever);
        direction(-end.angle()).rotate(arm) / end.scale()
            * Vec2::new(if end.is_flipped() { -1.0 } else { 1.0 }, 1.0)
    }

    /// Extends the body's motion to `pose`, turning the shorter way.
    fn travel(
        &self,
        world: &mut World,
        id: BodyId,
        pose: Pose,
        mirrored: bool,
    ) -> Result<(), Error> {
        let mut now = world.pose(id)?;
        // A mirror in y looks like one in x and half a turn, which must sweep nothing.
        if mirrored != self.mirrored && shorter(pose.angle() - now.angle()).abs() > PI / 2.0 {
            now = now.with_angle(now.angle() - PI.copysign(now.angle()));
            world.place(id, now)?;
        }
        if now.is_flipped() != pose.is_flipped() {
            world.set_flip(id, pose.is_flipped())?;
        }
        if now.scale() != pose.scale() {
            world.set_scale(id, pose.scale())?;
        }
        let steady = pose.angle() == self.pose.angle() && mirrored == self.mirrored;
        if !steady || self.pose.position() != pose.position() {
            world.move_to(id, pose.position())?;
        }
        if !steady {
            world.turn_to(id, pose.angle())?;
        }
        Ok(())
    }
}

/// The same turn, by at most half a circle.
pub fn shorter(turn: f32) -> f32 {
    turn - (turn / TAU).round() * TAU
}
