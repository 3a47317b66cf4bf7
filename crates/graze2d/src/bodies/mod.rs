//! The bodies and their indexes: all of a world that does not depend on the game's data type.

pub mod aabbs;
pub mod body;
pub mod dirty_flags;
pub mod disabled_parts;
pub mod slot;
mod wrap_limits;

use crate::body_id::BodyId;
use crate::broad_phase::{Grid, PairKey};
use crate::collider::{Collider, TileMap};
use crate::error::{Error, Result};
use crate::math::simd::prefetch_ahead;
use crate::math::{DVec2, Motion, Pose, Vec2, Wrap};
use crate::shape::{PartKey, Shape};
use crate::support::buffers::make_room;
use crate::{check, limits};
use alloc::vec::Vec;
use body::Settings;
use dirty_flags::{Dirty, DirtyFlags};
use disabled_parts::DisabledParts;
use slot::{BodyKind, Slot, State, StepMotion};

#[derive(Default)]
pub struct Bodies {
    pub slots: Vec<Slot>,
    /// Those of the slots again, so that naming many pairs reads a sixteenth of the memory. It ends
    /// at the last that ever was not 0.
    generations: Vec<u32>,
    /// Empty until a body moves, rather than being placed.
    pub tracks: Vec<StepMotion>,
    /// As given, or zero for a body that is solid both ways. It ends at the last that ever was not.
    one_way: Vec<Vec2>,
    /// Vacant slots; the last is used first.
    pub free: Vec<u32>,
    /// The tile maps, and their slots in order.
    pub maps: Vec<TileMap>,
    pub map_slots: Vec<u32>,
    pub disabled_parts: DisabledParts,
    pub wrap: Wrap,
    pub dirty: DirtyFlags,
    pub grid: Grid,
}

const RIGID: Error = Error::Unsupported("a tile map cannot turn, scale or flip");
pub const NO_SHAPE: Error = Error::Unsupported("the body is a tile map, which has no one shape");
const NO_TILES: Error = Error::Unsupported("the body is not a tile map");

impl Bodies {
    pub fn copy_from(&mut self, other: &Self) {
        make_room(&mut self.slots, other.slots.len());
        self.slots.clone_from(&other.slots);
        make_room(&mut self.generations, other.slots.len());
        self.generations.clone_from(&other.generations);
        self.tracks.clone_from(&other.tracks);
        self.one_way.clone_from(&other.one_way);
        self.free.clone_from(&other.free);
        self.maps.clone_from(&other.maps);
        self.map_slots.clone_from(&other.map_slots);
        self.disabled_parts.copy_from(&other.disabled_parts);
        self.wrap = other.wrap;
        self.dirty.copy_from(&other.dirty);
        self.grid.copy_from(&other.grid);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    #[inline]
    pub fn state(&self, slot: u32) -> &State {
        &self.slots[slot as usize].state
    }

    #[inline]
    pub fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.state(slot).generation }
    }

    #[inline(always)]
    pub fn ids(&self, key: PairKey) -> [BodyId; 2] {
        let generation = |slot: u32| self.generations.get(slot as usize).copied().unwrap_or(0);
        key.slots().map(|slot| BodyId { slot, generation: generation(slot) })
    }

    pub fn set_generation(&mut self, slot: u32, generation: u32) {
        self.slots[slot as usize].state.generation = generation;
        if generation != 0 || (slot as usize) < self.generations.len() {
            make_room(&mut self.generations, self.slots.len());
            self.generations.resize(self.generations.len().max(slot as usize + 1), 0);
            self.generations[slot as usize] = generation;
        }
    }

    #[inline(always)]
    pub fn get(&self, id: BodyId) -> Result<&Slot> {
        let is_current = |slot: &&Slot| {
            slot.state.generation == id.generation && slot.state.kind != BodyKind::Vacant
        };
        self.slots.get(id.slot()).filter(is_current).ok_or(Error::StaleBody(id))
    }

    #[inline]
    pub fn shape(&self, id: BodyId) -> Result<&Shape> {
        self.get(id)?.shape.as_ref().ok_or(NO_SHAPE)
    }

    /// The slot, for a change that has been checked.
    #[inline(always)]
    pub fn change(&mut self, id: BodyId) -> Result<&mut Slot> {
        self.get(id)?;
        // Games mostly go through their bodies in order.
        prefetch_ahead(&self.slots, id.slot());
        self.dirty.changed(id.slot);
        Ok(&mut self.slots[id.slot()])
    }

    pub fn map_index(&self, slot: u32) -> Result<usize> {
        self.map_slots.binary_search(&slot).map_err(|_| NO_TILES)
    }

    pub fn switch_part(&mut self, slot: u32, key: PartKey, enabled: bool) {
        if self.disabled_parts.switch(slot, key, enabled) {
            self.dirty.changed(slot);
            self.measure(slot);
        }
    }

    #[inline]
    pub fn motion(&self, slot: u32) -> Motion {
        self.track(slot).map_or(Motion::NONE, |track| track.motion)
    }

    /// Checks a pose for a shape, or for a tile map, at the end of a motion that has this `turn`.
    #[inline]
    pub fn check_pose(&self, shape: Option<&Shape>, pose: &Pose, turn: f32) -> Result<()> {
        pose.check(shape.map_or(0.0, |shape| shape.compiled().largest))?;
        match shape {
            Some(shape) => self.wrap.check_shape(shape, pose, turn),
            None if pose.angle != 0.0 || pose.scale != 1.0 || pose.flip => Err(RIGID),
            None => Ok(()),
        }
    }

    pub fn check_one_way(direction: Option<Vec2>) -> Result<Vec2> {
        direction
            .map_or(Ok(Vec2::ZERO), |way| check::direction("one-way direction", way).map(|_| way))
    }

    pub fn insert(&mut self, collider: Collider, settings: Settings) -> Result<BodyId> {
        if self.free.is_empty() && self.slots.len() >= limits::BODIES {
            return Err(Error::TooManyBodies);
        }
        self.check(&collider, &settings)?;
        let slot = self.free.pop().unwrap_or_else(|| self.add_slot());
        self.fill(slot, collider, settings);
        Ok(self.id(slot))
    }

    pub fn check(&self, collider: &Collider, settings: &Settings) -> Result<()> {
        Self::check_one_way(settings.one_way)?;
        match collider {
            Collider::Shape(shape) => self.check_pose(Some(shape), &settings.pose, 0.0),
            Collider::Tiles(map) => {
                let ([across, down], cell) = (map.size(), map.cell_size());
                let span = Vec2::new(across as f32 * cell.x, down as f32 * cell.y);
                self.wrap.check_width("width of a tile map along an axis that wraps", span)?;
                // A tile may be transposed, so its reach counts on both axes.
                let mut reaches = map.shapes().iter().map(|shape| Vec2::from([shape.reach(); 2]));
                reaches.try_for_each(|reaches| self.wrap.check_reach(reaches))?;
                self.check_pose(None, &settings.pose, 0.0)
            }
        }
    }

    pub fn add_slot(&mut self) -> u32 {
        let len = self.slots.len() + 1;
        make_room(&mut self.slots, len);
        self.slots.push(Slot::default());
        self.dirty.add_slot();
        len as u32 - 1
    }

    /// Puts a checked body in a vacant slot.
    pub fn fill(
        &mut self,
        slot: u32,
        collider: Collider,
        Settings { pose, layers, mask, sensor, one_way }: Settings,
    ) {
        let body = &mut self.slots[slot as usize];
        body.state =
            State { layers, mask, sensor, generation: body.state.generation, ..State::default() };
        body.state.set_pose(&pose.with_position(self.wrap.wrap(pose.position)));
        match collider {
            Collider::Shape(shape) => {
                body.shape = Some(shape);
                body.measure(false, false);
            }
            Collider::Tiles(map) => {
                (body.state.kind, body.state.extent) = (BodyKind::Tiles, map.extent());
                let at = self.map_slots.partition_point(|&other| other < slot);
                self.map_slots.insert(at, slot);
                self.maps.insert(at, map);
            }
        }
        self.set_one_way(slot, one_way.unwrap_or(Vec2::ZERO));
        self.dirty.changed(slot);
    }

    #[inline]
    pub fn one_way(&self, slot: u32) -> Vec2 {
        self.one_way.get(slot as usize).copied().unwrap_or(Vec2::ZERO)
    }

    pub fn set_one_way(&mut self, slot: u32, direction: Vec2) {
        if direction != self.one_way(slot) {
            self.one_way.resize(self.one_way.len().max(slot as usize + 1), Vec2::ZERO);
            self.one_way[slot as usize] = direction;
        }
    }

    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        *self.change(id)? = Slot::default();
        self.set_generation(id.slot, id.generation.wrapping_add(1));
        if let Ok(at) = self.map_index(id.slot) {
            self.map_slots.remove(at);
            self.maps.remove(at);
        }
        self.disabled_parts.forget(id.slot);
        self.free.push(id.slot);
        Ok(())
    }

    /// Brings the cached extent up to date, after a change of the shape or of which parts are off.
    #[inline]
    pub fn measure(&mut self, slot: u32) {
        let body = &mut self.slots[slot as usize];
        self.disabled_parts.refit(slot, body.shape.as_ref());
        body.measure(self.disabled_parts.any_of(slot), false);
    }

    /// Checks and sets a pose, and leaves the motion as it is. `turn` is what that will have.
    #[inline(always)]
    pub fn set_pose(&mut self, id: BodyId, pose: Pose, turn: f32) -> Result<&mut State> {
        let state = &self.get(id)?.state;
        if !matches!(state.kind, BodyKind::Circle | BodyKind::Turning)
            || state.scale != pose.scale
            || !self.wrap.holds(state.extent.max.x)
        {
            return self.set_pose_and_measure(id, pose, turn);
        }
        // The extent stays as it is, so the shape need not be read.
        pose.check(0.0)?;
        let pose = pose.with_position(self.wrap.wrap(pose.position));
        let state = &mut self.change(id)?.state;
        state.set_pose(&pose);
        Ok(state)
    }

    fn set_pose_and_measure(&mut self, id: BodyId, pose: Pose, turn: f32) -> Result<&mut State> {
        self.check_pose(self.get(id)?.shape.as_ref(), &pose, turn)?;
        let pose = pose.with_position(self.wrap.wrap(pose.position));
        let state = &mut self.change(id)?.state;
        let turned = state.heading != pose.heading;
        let same = !turned && state.scale == pose.scale && state.flip == pose.flip;
        state.set_pose(&pose);
        if !same {
            self.slots[id.slot()].measure(self.disabled_parts.any_of(id.slot), turned);
        }
        Ok(&mut self.slots[id.slot()].state)
    }

    /// Adds `step` to the body's motion, which takes it to `position`.
    #[inline]
    pub fn extend_motion(&mut self, id: BodyId, step: Motion, position: Vec2) -> Result<()> {
        let state = self.get(id)?.state;
        let so_far = self.motion(id.slot);
        let step = step.checked()?;
        let motion =
            Motion::new(so_far.displacement + step.displacement).turning(so_far.turn + step.turn);
        if let Err(error) = motion.checked().and_then(|_| self.wrap.check_move(motion.displacement))
        {
            self.wrap.check_move(step.displacement)?;
            return Err(unended(error, motion.turn));
        }
        if step.turn == 0.0 {
            let position = self.wrap.wrap(check::point("position", position)?);
            self.change(id)?.state.position = position;
        } else {
            self.set_pose(
                id,
                state.pose().with_position(position).with_angle(turned(state.angle, step.turn)),
                motion.turn,
            )?;
        }
        let track = self.track_mut(id.slot);
        track.motion = motion;
        if !state.moving {
            (track.start, track.start_angle) = (state.position, state.angle);
            self.slots[id.slot()].state.moving = true;
            self.dirty.set(Dirty::Moved, id.slot);
        }
        Ok(())
    }

    #[inline]
    pub fn track_mut(&mut self, slot: u32) -> &mut StepMotion {
        if slot as usize >= self.tracks.len() {
            make_room(&mut self.tracks, self.slots.len());
            self.tracks.resize(self.slots.len(), StepMotion::default());
        }
        &mut self.tracks[slot as usize]
    }

    /// That of a body that has a motion.
    #[inline]
    pub fn track(&self, slot: u32) -> Option<&StepMotion> {
        self.state(slot).moving.then(|| &self.tracks[slot as usize])
    }

    pub fn clear_motions(&mut self) {
        for index in 0..self.dirty.list(Dirty::Moved).len() {
            let slot = self.dirty.list(Dirty::Moved)[index];
            let Motion { displacement, turn } = self.motion(slot);
            let state = &mut self.slots[slot as usize].state;
            state.moving = false;
            // The grid holds the box of the whole motion, which stays right but may be wasteful.
            if turn != 0.0
                || displacement.to_f64().largest() > state.extent.size().to_f64().largest()
            {
                self.dirty.set(Dirty::Unindexed, slot);
            }
        }
        self.dirty.clear(Dirty::Moved, None);
    }
}

/// The error for motions that are each within the limits, but not together. Mostly the game has
/// never ended a frame.
#[cold]
fn unended(error: Error, turn: f32) -> Error {
    let Error::Number { value, expected, .. } = error else { return error };
    let what = match value == turn {
        true => "sum of a body's turns since `step` or `clear_motions` last ended a frame",
        false => "sum of a body's moves since `step` or `clear_motions` last ended a frame",
    };
    Error::Number { what, value, expected }
}

/// The sum, brought back within a circle once it is large enough to lose accuracy.
#[inline]
fn turned(angle: f32, turn: f32) -> f32 {
    let sum = angle + turn;
    if sum.abs() <= 4.0 * core::f32::consts::TAU {
        return sum;
    }
    let heading = DVec2::polar(angle.into()).turned(DVec2::polar(turn.into()));
    libm::atan2(heading.y, heading.x) as f32
}
