//! The methods of [`World`] that change many bodies in one call. Each checks all its input before
//! it changes a body, so a call that fails changes nothing.

use super::World;
use crate::body_id::BodyId;
use crate::check;
use crate::error::Result;
use crate::math::Pose;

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
            self.bodies.collider(id)?.check_pose(pose, 0.0, self.bodies.wrap())?;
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
