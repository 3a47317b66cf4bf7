//! Placing (teleporting) and moving bodies.
//!
//! A body has one straight motion in a step: moving extends it, placing resets it, and the step
//! clears it. A slide gives it corners (`paths.rs`). The stored pose is always the one at the end.

use super::Bodies;
use super::slot::{BodyKind, State, StepMotion};
use crate::body_id::BodyId;
use crate::check;
use crate::error::{Error, Result};
use crate::math::simd::prefetch_ahead;
use crate::math::{Motion, Pose, Vec2};
use crate::support::buffers::make_room;

impl Bodies {
    #[inline(always)]
    pub fn place(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.set_pose(id, pose, 0.0)?.moving = false;
        Ok(())
    }

    #[inline(always)]
    pub fn place_at(&mut self, id: BodyId, position: [f32; 2]) -> Result<()> {
        let position = self.wrap.wrap(check::point("position", position)?);
        let state = &mut self.edit(id)?.state;
        (state.position, state.moving) = (position, false);
        Ok(())
    }

    /// Changes the pose, and leaves the motion as it is.
    pub fn change_pose(&mut self, id: BodyId, change: impl FnOnce(Pose) -> Pose) -> Result<()> {
        let pose = change(self.get(id)?.state.pose());
        self.set_pose(id, pose, self.motion(id.slot).turn).map(drop)
    }

    /// Checks and sets a pose. `turn` is the turn of the motion that the body will have.
    #[inline(always)]
    fn set_pose(&mut self, id: BodyId, pose: Pose, turn: f32) -> Result<&mut State> {
        if !self.keeps_extent(id, &pose)? {
            return self.set_pose_and_measure(id, pose, turn);
        }
        pose.check(0.0)?;
        let pose = pose.with_position(self.wrap.wrap(pose.position));
        let state = &mut self.edit(id)?.state;
        state.set_pose(&pose);
        Ok(state)
    }

    /// Whether the body's extent stays as it is at this pose, so that its shape need not be read.
    #[inline(always)]
    fn keeps_extent(&self, id: BodyId, pose: &Pose) -> Result<bool> {
        let state = &self.get(id)?.state;
        let is_round = matches!(state.kind, BodyKind::Circle | BodyKind::Turning);
        Ok(is_round && state.scale == pose.scale && self.wrap.fits_radius(state.extent.max.x))
    }

    /// Fails if the body would be refused this pose, at the end of this turn.
    #[inline(always)]
    pub fn check_pose(&self, id: BodyId, pose: &Pose, turn: f32) -> Result<()> {
        match self.keeps_extent(id, pose)? {
            true => pose.check(0.0),
            false => self.collider(id)?.check_pose(pose, turn, self.wrap),
        }
    }

    fn set_pose_and_measure(&mut self, id: BodyId, pose: Pose, turn: f32) -> Result<&mut State> {
        self.collider(id)?.check_pose(&pose, turn, self.wrap)?;
        let pose = pose.with_position(self.wrap.wrap(pose.position));
        let disabled = self.disabled_parts.set_of(id.slot);
        let body = self.edit(id)?;
        let has_turned = body.state.heading != pose.heading;
        let has_new_extent =
            has_turned || body.state.scale != pose.scale || body.state.flip != pose.flip;
        body.state.set_pose(&pose);
        if has_new_extent {
            body.measure(disabled, has_turned);
        }
        Ok(&mut body.state)
    }

    /// Adds `step` to the body's motion, which takes it to `position` and `angle`.
    #[inline]
    pub fn extend_motion(
        &mut self,
        id: BodyId,
        step: Motion,
        position: Vec2,
        angle: f32,
    ) -> Result<()> {
        let state = self.get(id)?.state;
        let motion = self.extended_motion(id.slot, step)?;
        if step.turn == 0.0 && angle == state.angle {
            let position = self.wrap.wrap(check::point("position", position)?);
            self.edit(id)?.state.position = position;
        } else {
            self.set_pose(id, state.pose().with_position(position).with_angle(angle), motion.turn)?;
        }
        if state.moving {
            self.motions[id.slot()].motion = motion;
            self.paths.shear(id.slot, step.displacement);
        } else {
            let first = StepMotion { start: state.position, start_angle: state.angle, motion };
            self.start_motion(id.slot, first);
        }
        Ok(())
    }

    /// The motion that a body would have with one more step, if both are within the limits.
    #[inline]
    pub fn extended_motion(&self, slot: u32, step: Motion) -> Result<Motion> {
        let so_far = self.motion(slot);
        let step = step.checked()?;
        let displacement = so_far.displacement + step.displacement;
        let motion = Motion { displacement, turn: so_far.turn + step.turn };
        if let Err(error) = motion.checked().and_then(|_| self.wrap.check_move(displacement)) {
            self.wrap.check_move(step.displacement)?;
            return Err(motion_sum_error(error, motion.turn));
        }
        Ok(motion)
    }

    #[cold]
    fn grow_motions(&mut self) {
        make_room(&mut self.motions, self.slots.len());
        self.motions.resize(self.slots.len(), StepMotion::default());
    }

    #[inline(always)]
    pub(super) fn start_motion(&mut self, slot: u32, step: StepMotion) {
        if slot as usize >= self.motions.len() {
            self.grow_motions();
        }
        prefetch_ahead(&self.motions, slot as usize);
        self.motions[slot as usize] = step;
        self.paths.straighten(slot);
        self.slots[slot as usize].state.moving = true;
        self.dirty.moved.insert(slot);
    }

    /// Whether a body's swept AABB is much larger than that of its pose.
    fn has_loose_aabb(&self, slot: u32) -> bool {
        let Motion { displacement, turn } = self.motion(slot);
        let sweep = displacement.to_f64().largest() + self.detour(slot).largest();
        turn != 0.0 || sweep > self.state(slot).extent.size().to_f64().largest()
    }

    /// Ends a frame: no body has a motion any more, and no part is new.
    pub fn clear_motions(&mut self) {
        for &slot in self.dirty.moved.ids() {
            prefetch_ahead(&self.slots, slot as usize);
            // The grid keeps the swept AABB. That stays valid, so refit it only if it is loose.
            if !self.dirty.grid.contains(slot) && self.has_loose_aabb(slot) {
                self.dirty.grid.insert(slot);
            }
            self.slots[slot as usize].state.moving = false;
        }
        self.dirty.moved.clear();
        self.paths.clear();
        self.switched_parts.clear();
    }
}

/// The error for motions that are each within the limits, but whose sum is not. The usual cause is
/// a game that never ends a frame.
#[cold]
fn motion_sum_error(error: Error, turn: f32) -> Error {
    let Error::Number { value, expected, .. } = error else { return error };
    let what = match value == turn {
        true => "sum of a body's turns since `step` or `clear_motions` last ended a frame",
        false => "sum of a body's moves since `step` or `clear_motions` last ended a frame",
    };
    Error::Number { what, value, expected }
}
