//! The poses of many bodies in one call. Without angles, the bodies keep theirs.

use graze2d::BodyId;

use crate::error::check_count;
use crate::records::{Id, Point};
use crate::{Context, Handle, Result};

/// Converts handles in a buffer that is kept.
pub(crate) fn to_ids<'a>(bodies: &[Id], ids: &'a mut Vec<BodyId>) -> &'a [BodyId] {
    ids.clear();
    ids.extend(bodies.iter().map(|&body| BodyId::from(body)));
    ids
}

/// # Many bodies at once
impl Context {
    /// Each body keeps its scale and flip.
    pub fn place_many(
        &mut self,
        world: Handle,
        bodies: &[Id],
        positions: &[Point],
        angles: Option<&[f32]>,
    ) -> Result<()> {
        let (world, ids) = (self.worlds.get_mut(world)?, to_ids(bodies, &mut self.scratch.ids));
        let Some(angles) = angles else { return Ok(world.place_many_at(ids, positions)?) };
        check_count(positions.len(), "positions", ids.len(), "bodies")?;
        check_count(angles.len(), "angles", ids.len(), "bodies")?;
        let poses = &mut self.scratch.poses;
        poses.clear();
        for ((&id, &position), &angle) in ids.iter().zip(positions).zip(angles) {
            poses.push(world.pose(id)?.with_position(position).with_angle(angle));
        }
        Ok(world.place_many(ids, poses)?)
    }

    pub fn move_many(
        &mut self,
        world: Handle,
        bodies: &[Id],
        positions: &[Point],
        angles: Option<&[f32]>,
    ) -> Result<()> {
        let ids = to_ids(bodies, &mut self.scratch.ids);
        Ok(self.worlds.get_mut(world)?.move_many(ids, positions, angles)?)
    }

    /// The positions and the angles.
    pub fn read_poses(&mut self, world: Handle, bodies: &[Id]) -> Result<(&[Point], &[f32])> {
        let (world, [positions, angles, _]) = (self.worlds.get(world)?, &mut self.lists);
        positions.clear();
        angles.clear();
        for &body in bodies {
            let pose = world.pose(body.into())?;
            positions.push(pose.position().to_array());
            angles.push(pose.angle());
        }
        Ok((positions.records(), angles.records()))
    }
}
