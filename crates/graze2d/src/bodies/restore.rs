//! The edits that only deserialization makes: the order of the free list, and motions under way.
//!
//! Stored data may be damaged, so each edit checks it as it would a caller's input.

use super::Bodies;
use super::slot::StepMotion;
use crate::body_id::BodyId;
use crate::check;
use crate::collider::ColliderRef;
use crate::error::Result;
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

    /// Gives a body the motion that has led to its pose.
    pub fn restore_motion(&mut self, id: BodyId, step: StepMotion) -> Result<()> {
        let collider = self.collider(id)?;
        let (pose, turn) = (self.state(id.slot).pose(), step.motion.turn);
        let start = pose.with_position(step.start).with_angle(step.start_angle);
        match collider {
            // The shape may have been set mid-motion, so its size is not checked at the start.
            ColliderRef::Shape(_) => start.check(0.0)?,
            ColliderRef::Tiles(_) => {
                check::that(turn == 0.0, "turn of a tile map", turn, "zero")?;
                collider.check_pose(&start, 0.0, self.wrap)?;
            }
        }
        self.wrap.check_move(step.motion.checked()?.displacement)?;
        collider.check_pose(&pose, turn, self.wrap)?;
        self.edit(id)?;
        self.start_motion(id.slot, step);
        Ok(())
    }
}
