//! The methods of [`World`] that change many bodies in one call. Each checks all its input before
//! it changes a body, so a call that fails changes nothing.

use super::World;
use crate::body_id::BodyId;
use crate::check;
use crate::error::{Error, Result};
use crate::math::{Pose, shorter_turn};

/// # Many bodies at once
impl<T> World<T> {
    /// [Places](Self::place) each body at the pose of the same index.
    ///
    /// # Errors
    /// If the slices differ in length, or any body or pose would be refused. No body is then placed.
    #[doc(alias = "set_poses")]
    pub fn place_many(&mut self, ids: &[BodyId], poses: &[Pose]) -> Result<()> {
        check_count("number of poses", poses.len(), ids)?;
        for (&id, pose) in ids.iter().zip(poses) {
            self.bodies.check_pose(id, pose, 0.0)?;
        }
        ids.iter().zip(poses).try_for_each(|(&id, &pose)| self.place(id, pose))
    }

    /// [Places](Self::place_at) each body at the position of the same index, and keeps its angle,
    /// scale and flip.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, Vec2, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
    /// let mut world = World::new();
    /// let ids = [world.insert(Body::new(&ball, ()))?, world.insert(Body::new(&ball, ()))?];
    /// world.place_many_at(&ids, &[[10.0, 0.0], [30.0, 5.0]])?;
    /// assert_eq!(world.pose(ids[1])?.position(), Vec2::new(30.0, 5.0));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the slices differ in length, or any body or position would be refused. No body is then
    /// placed.
    #[doc(alias = "set_positions")]
    pub fn place_many_at(&mut self, ids: &[BodyId], positions: &[[f32; 2]]) -> Result<()> {
        check_count("number of positions", positions.len(), ids)?;
        for (&id, &position) in ids.iter().zip(positions) {
            self.bodies.get(id)?;
            check::point("position", position)?;
        }
        ids.iter().zip(positions).try_for_each(|(&id, &position)| self.place_at(id, position))
    }

    /// [Moves](Self::move_to) each body to the position of the same index, and with `angles`
    /// [turns](Self::turn_to) it too.
    ///
    /// # Errors
    /// If the slices differ in length, a body is listed twice, or any move or turn would be refused.
    /// No body is then moved.
    pub fn move_many(
        &mut self,
        ids: &[BodyId],
        positions: &[[f32; 2]],
        angles: Option<&[f32]>,
    ) -> Result<()> {
        check_count("number of positions", positions.len(), ids)?;
        check_count("number of angles", angles.map_or(ids.len(), <[f32]>::len), ids)?;
        self.listed.clear();
        self.listed.grow(self.data.len());
        for (index, &id) in ids.iter().enumerate() {
            self.check_move(id, positions[index], angles.map(|angles| angles[index]))?;
            // A second move would start from the first, which the check has not seen.
            if self.listed.contains(id.slot) {
                return Err(Error::Unsupported("a body is listed twice among those to move"));
            }
            self.listed.insert(id.slot);
        }
        ids.iter().enumerate().try_for_each(|(index, &id)| {
            self.move_to(id, positions[index])?;
            angles.map_or(Ok(()), |angles| self.turn_to(id, angles[index]))
        })
    }

    fn check_move(&self, id: BodyId, position: [f32; 2], angle: Option<f32>) -> Result<()> {
        let pose = self.pose(id)?;
        let step = self.shortest_move(pose.position, check::point("position", position)?);
        let Some(angle) = angle else {
            return self.bodies.extended_motion(id.slot, step).map(drop);
        };
        check::that(angle.is_finite(), "angle", angle, "finite")?;
        let step = step.turning(shorter_turn(pose.angle, angle));
        let turn = self.bodies.extended_motion(id.slot, step)?.turn;
        self.bodies.check_pose(id, &pose.with_angle(angle), turn)
    }

    /// [Removes](Self::remove) every body, as for a new level. The old handles stay stale, and the
    /// next step ends the overlaps that had begun. The world keeps its settings and its memory.
    #[doc(alias = "reset")]
    pub fn clear(&mut self)
    where
        T: Clone,
    {
        // The slot that is freed last is used first, so new bodies get rising slots.
        for slot in (0..self.data.len() as u32).rev() {
            // Only a vacant slot is refused.
            self.remove(self.bodies.id(slot)).ok();
        }
    }
}

fn check_count(what: &'static str, count: usize, ids: &[BodyId]) -> Result<()> {
    check::that(count == ids.len(), what, count as f32, "that of the bodies")
}
