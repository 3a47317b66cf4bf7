//! The edits that only deserialization makes: the order of the free list, and a step under way.
//!
//! Stored data may be damaged, so each edit checks it as it would a caller's input.

use super::Bodies;
use super::paths::Waypoint;
use super::slot::StepMotion;
use crate::body_id::BodyId;
use crate::check;
use crate::collider::ColliderRef;
use crate::error::Result;
use crate::shape::PartKey;
use alloc::vec::Vec;

impl Bodies {
    /// Sets the order in which vacant slots are reused. Returns false unless `order` lists exactly
    /// the vacant slots.
    pub fn reorder_free_slots(&mut self, order: Vec<u32>) -> bool {
        let mut sorted = order.clone();
        sorted.sort_unstable();
        self.free.sort_unstable();
        let is_same_set = sorted == self.free;
        if is_same_set {
            self.free = order;
        }
        is_same_set
    }

    /// Replaces the list of the parts that were switched in this step. Returns false unless it is
    /// in order, and names only slots that hold a body.
    pub fn restore_switched_parts(&mut self, parts: Vec<(u32, PartKey)>) -> bool {
        self.switched_parts.entries = parts;
        self.are_switched_parts_sound()
    }

    /// Gives a body the motion that has led to its pose, and the corners of its path.
    pub fn restore_motion(
        &mut self,
        id: BodyId,
        step: StepMotion,
        corners: &[Waypoint],
    ) -> Result<()> {
        let collider = self.collider(id)?;
        let (pose, turn) = (self.state(id.slot).pose(), step.motion.turn);
        let start = pose.with_position(step.start).with_angle(step.start_angle);
        match collider {
            // The shape may have been set mid-motion, so its size is not checked at the start.
            ColliderRef::Shape(_) => start.check(0.0)?,
            ColliderRef::Tiles(_) | ColliderRef::Terrain(_) => {
                check::that(turn == 0.0, "turn of a tile map or a terrain", turn, "zero")?;
                collider.check_pose(&start, 0.0, self.wrap)?;
            }
        }
        self.wrap.check_move(step.motion.checked()?.displacement)?;
        collider.check_pose(&pose, turn, self.wrap)?;
        corners.iter().try_fold(0.0, |last, &Waypoint { t, position }| {
            check::that((last..=1.0).contains(&t), "time of a corner", t, "in order, from 0 to 1")?;
            // Moves that follow a slide can take a corner to three times the limit of one move.
            let share = check::point("move to a corner", (position - step.start) * 0.25)?;
            self.wrap.check_move(share).map(|()| t)
        })?;
        self.edit(id)?;
        self.start_motion(id.slot, step);
        self.paths.bend(id.slot, corners, self.slots.len());
        Ok(())
    }
}
