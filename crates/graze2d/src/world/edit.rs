//! The methods of [`World`] that move and change bodies. They resolve part names and targets of
//! moves, and hand over to the body store, which sets the dirty flags.
//! A call that fails changes nothing.

use super::World;
use crate::body_id::BodyId;
use crate::broad_phase::Layers;
use crate::character::Slid;
use crate::check;
use crate::collider::Tile;
use crate::error::{Error, Result};
use crate::math::{Motion, Pose, Vec2, add_angles, shorter_turn};
use crate::shape::{PartKey, Shape};

/// # Moving
///
/// A body has one straight motion a step, from its pose at the last step, insertion or placing to
/// its current pose. Bullets and events use the motion; other queries use the current pose.
impl<T> World<T> {
    /// Puts the body at `pose`, with no motion. That sets its angle, scale and flip too.
    #[inline(always)]
    pub fn place(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.bodies.place(id, pose)
    }

    /// Puts the body at `position`, with no motion, and keeps its angle, scale and flip.
    #[inline(always)]
    pub fn place_at(&mut self, id: BodyId, position: impl Into<[f32; 2]>) -> Result<()> {
        self.bodies.place_at(id, position.into())
    }

    /// Moves and turns the body, which extends its motion.
    ///
    /// Motions add up until [`step`](Self::step) or [`clear_motions`](Self::clear_motions), so a
    /// game that moves bodies calls one of those every frame. An angle past four full circles is
    /// brought back within one.
    #[inline]
    pub fn move_by(&mut self, id: BodyId, motion: impl Into<Motion>) -> Result<()> {
        let motion = motion.into();
        let state = &self.bodies.get(id)?.state;
        let position = state.position + motion.displacement;
        self.bodies.extend_motion(id, motion, position, add_angles(state.angle, motion.turn))
    }

    /// Moves the body to exactly `position`, which extends its motion, and keeps its angle. In a
    /// wrapped world it goes the shortest way.
    #[inline]
    pub fn move_to(&mut self, id: BodyId, position: impl Into<[f32; 2]>) -> Result<()> {
        let position = check::point("position", position)?;
        let state = &self.bodies.get(id)?.state;
        let step = self.shortest_move(state.position, position);
        self.bodies.extend_motion(id, step, position, state.angle)
    }

    #[inline]
    pub(super) fn shortest_move(&self, from: Vec2, to: Vec2) -> Motion {
        let apart = to.to_f64() - from.to_f64();
        Motion::new((apart - self.bodies.wrap().nearest_periods(apart)).to_f32())
    }

    /// Turns the body the shorter way to exactly `angle`, which extends its motion.
    ///
    /// ```
    /// use graze2d::{Body, Part, Pose, Shape, World};
    ///
    /// let blade = Shape::new([Part::capsule([0.0, 0.0], [10.0, 0.0], 1.0)])?;
    /// let mut world = World::new();
    /// let id = world.insert(Body::new(&blade, ()).at(Pose::IDENTITY.with_angle(3.0)))?;
    ///
    /// world.move_to(id, [5.0, 0.0])?;
    /// world.turn_to(id, -3.0)?;
    /// assert_eq!(world.pose(id)?, Pose::new([5.0, 0.0]).with_angle(-3.0));
    /// assert!((world.motion(id)?.turn() - 0.283).abs() < 0.001);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("set_rotation", "rotate"))]
    #[inline]
    pub fn turn_to(&mut self, id: BodyId, angle: f32) -> Result<()> {
        check::that(angle.is_finite(), "angle", angle, "finite")?;
        let state = &self.bodies.get(id)?.state;
        let turn = Motion::NONE.turning(shorter_turn(state.angle, angle));
        self.bodies.extend_motion(id, turn, state.position, angle)
    }

    /// Puts the body where a slide ended, and replaces its motion with that slide's path. Bullets and
    /// events meet it along that path. From then on the body is a [character](Self::set_character).
    ///
    /// # Errors
    /// If no slide has filled `slid`, or if the slide of another body has.
    pub fn apply_slide(&mut self, id: BodyId, slid: &Slid) -> Result<()> {
        self.bodies.follow_path(id, &slid.waypoints, slid.position_for(id)?)
    }

    /// Ends a frame without reporting events: no body has a motion any more, and no part is new.
    pub fn clear_motions(&mut self) {
        self.bodies.clear_motions();
    }
}

/// # Changing
///
/// None of these resets the body's motion, and none causes an event while a pair still overlaps,
/// interacts and is not muted.
impl<T> World<T> {
    /// Swaps the body's shape, as for the next frame of an animation. It allocates nothing.
    pub fn set_shape(&mut self, id: BodyId, shape: &Shape) -> Result<()> {
        self.bodies.set_shape(id, shape)
    }

    /// Gives a capsule or polyline part of the body, by name or by index, new points and a new
    /// radius, as for a laser that grows or bends.
    ///
    /// The first call gives the body a copy of a shared shape. After that it allocates nothing,
    /// unless the line has more points than ever or the shape has a polygon.
    pub fn reshape_line(
        &mut self,
        id: BodyId,
        part: impl Into<PartKey>,
        points: &[[f32; 2]],
        radius: f32,
    ) -> Result<()> {
        let (key, parts) = (part.into(), &self.shape(id)?.compiled().parts);
        let named = || parts.iter().position(|part| part.key == key);
        let part = key.index().or_else(named).ok_or(Error::NoSuchName(id))?;
        self.bodies.reshape_line(id, part, points, radius)
    }

    /// Sets whether the body's x becomes -x.
    pub fn set_flip(&mut self, id: BodyId, flip: bool) -> Result<()> {
        self.bodies.change_pose(id, |pose| pose.with_flip(flip))
    }

    /// Sets the body's scale.
    pub fn set_scale(&mut self, id: BodyId, scale: f32) -> Result<()> {
        self.bodies.change_pose(id, |pose| pose.with_scale(scale))
    }

    /// Sets the layers that the body is on.
    #[doc(alias = "collision_groups")]
    pub fn set_layers(&mut self, id: BodyId, layers: u32) -> Result<()> {
        self.bodies.set_layers(id, Layers { on: layers, mask: self.mask(id)? })
    }

    /// Sets the layers of the bodies that it meets.
    #[doc(alias = "collision_groups")]
    pub fn set_mask(&mut self, id: BodyId, mask: u32) -> Result<()> {
        self.bodies.set_layers(id, Layers { on: self.layers(id)?, mask })
    }

    /// Puts the body in a [group](crate::Body::with_group), or with 0 in none. The next step ends
    /// its overlaps with the group's other bodies.
    pub fn set_group(&mut self, id: BodyId, group: u32) -> Result<()> {
        self.bodies.change_traits(id, |traits| traits.group = group)
    }

    /// The body's group; 0 if it is in none.
    pub fn group(&self, id: BodyId) -> Result<u32> {
        self.bodies.get(id).map(|_| self.bodies.traits(id.slot).group)
    }

    /// Sets whether steps leave the body out; see [`Body::muted`](crate::Body::muted). The next
    /// step ends the overlaps of a body that was muted, and begins those of one that was unmuted.
    pub fn set_muted(&mut self, id: BodyId, muted: bool) -> Result<()> {
        self.bodies.change_traits(id, |traits| traits.muted = muted)
    }

    /// Whether the body itself is muted, whatever its layers are.
    pub fn is_muted(&self, id: BodyId) -> Result<bool> {
        self.bodies.get(id).map(|_| self.bodies.traits(id.slot).muted)
    }

    /// Sets whether the body is only reported, and blocks no slide and stops no bullet.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<()> {
        self.bodies.set_sensor(id, sensor)
    }

    /// Makes the body block only on surfaces that face along `direction`, or on all.
    pub fn set_one_way(&mut self, id: BodyId, direction: Option<[f32; 2]>) -> Result<()> {
        self.bodies.change_traits(id, |traits| traits.one_way = direction.map(Vec2::from))
    }

    /// Sets how far the body's surface carries a character in a step; see
    /// [`Body::conveyor`](crate::Body::conveyor).
    pub fn set_conveyor(&mut self, id: BodyId, by: impl Into<[f32; 2]>) -> Result<()> {
        self.bodies.change_traits(id, |traits| traits.conveyor = by.into().into())
    }

    /// How far the body's surface carries a character in a step; zero if it is no conveyor.
    pub fn conveyor(&self, id: BodyId) -> Result<Vec2> {
        self.bodies.get(id).map(|_| self.bodies.traits(id.slot).conveyor)
    }

    /// Sets whether the body is a character; see [`Body::character`](crate::Body::character).
    pub fn set_character(&mut self, id: BodyId, character: bool) -> Result<()> {
        self.bodies.change_traits(id, |traits| traits.character = character)
    }

    /// Whether the body has had a slide applied, or was marked as a character.
    pub fn is_character(&self, id: BodyId) -> Result<bool> {
        self.bodies.get(id).map(|_| self.bodies.is_character(id.slot))
    }

    /// Switches a part of this body off or on, by name or by index. The switch stays with the name
    /// across changes of shape. An index stands for that part's name, if it has one.
    ///
    /// # Errors
    /// If the body's shape, or every shape of its tile map, lacks the part, unless that is off. So
    /// a mistyped name is an error; see [`preset_part_enabled`](Self::preset_part_enabled).
    pub fn set_part_enabled(
        &mut self,
        id: BodyId,
        part: impl Into<PartKey>,
        enabled: bool,
    ) -> Result<()> {
        self.bodies.set_part_enabled(id, self.known_key(id, part.into())?, enabled)
    }

    /// As [`set_part_enabled`](Self::set_part_enabled), for a name that the body's shape may lack
    /// until a later frame of its animation. Nothing can then tell if the name is mistyped.
    pub fn preset_part_enabled(
        &mut self,
        id: BodyId,
        part: impl Into<PartKey>,
        enabled: bool,
    ) -> Result<()> {
        self.bodies.set_part_enabled(id, self.key(id, part.into())?, enabled)
    }

    /// Whether a part of this body is switched on. It fails where
    /// [`set_part_enabled`](Self::set_part_enabled) does.
    pub fn is_part_enabled(&self, id: BodyId, part: impl Into<PartKey>) -> Result<bool> {
        Ok(!self.bodies.disabled_parts().is_disabled(id.slot, self.known_key(id, part.into())?))
    }

    /// Resolves a part's index to that part's key. A name is returned unchecked.
    fn key(&self, id: BodyId, part: PartKey) -> Result<PartKey> {
        self.bodies.get(id)?;
        let Some(index) = part.index() else { return Ok(part) };
        Ok(self.shape(id)?.compiled().parts.get(index).ok_or(Error::NoSuchPart(index))?.key)
    }

    /// As [`key`](Self::key), but a name must be one that the body has or has switched off.
    fn known_key(&self, id: BodyId, part: PartKey) -> Result<PartKey> {
        let key = self.key(id, part)?;
        let shapes = self.bodies.collider(id)?.shapes();
        let mut parts = shapes.iter().flat_map(|shape| &shape.compiled().parts);
        let is_known = part.index().is_some()
            || self.bodies.disabled_parts().is_disabled(id.slot, key)
            || parts.any(|compiled| compiled.key == key);
        if is_known { Ok(key) } else { Err(Error::NoSuchName(id)) }
    }

    /// Fills or empties a cell of the body's tile map.
    pub fn set_tile(&mut self, id: BodyId, cell: [u32; 2], tile: Option<Tile>) -> Result<()> {
        self.bodies.set_tile(id, cell, tile)
    }
}
