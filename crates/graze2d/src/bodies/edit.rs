//! Inserting, removing and changing bodies. Each edit checks its input first, so that an error
//! changes no result, and reaches its slot through [`Bodies::edit`], which sets the dirty flags.

use super::Bodies;
use super::body::Settings;
use super::colliders::NO_SHAPE;
use super::slot::{Slot, State};
use super::traits::Traits;
use crate::body_id::BodyId;
use crate::broad_phase::Layers;
use crate::collider::{Collider, ColliderRef};
use crate::error::{Error, Result};
use crate::math::simd::prefetch_ahead;
use crate::math::{Circle, Ordered};
use crate::shape::{CompiledShape, PartKey, Shape};
use crate::support::buffers::make_room;
use crate::{check, limits};

impl Bodies {
    /// Sets the dirty flags of a body that is about to change, and returns its slot.
    #[inline(always)]
    pub(super) fn edit(&mut self, id: BodyId) -> Result<&mut Slot> {
        self.get(id)?;
        // Games mostly go through their bodies in order.
        prefetch_ahead(&self.slots, id.slot());
        self.dirty.pairs.insert(id.slot);
        self.dirty.grid.insert(id.slot);
        Ok(&mut self.slots[id.slot()])
    }

    pub fn copy_from(&mut self, other: &Self) {
        make_room(&mut self.slots, other.slots.len());
        self.slots.clone_from(&other.slots);
        make_room(&mut self.generations, other.slots.len());
        self.generations.clone_from(&other.generations);
        self.motions.clone_from(&other.motions);
        self.paths.copy_from(&other.paths);
        self.traits.clone_from(&other.traits);
        self.census.copy_from(&other.census);
        self.muted_layers = other.muted_layers;
        self.free.clone_from(&other.free);
        self.occupied.copy_from(&other.occupied);
        self.side_tables.copy_from(&other.side_tables);
        self.disabled_parts.copy_from(&other.disabled_parts);
        self.switched_parts.copy_from(&other.switched_parts);
        self.wrap = other.wrap;
        self.dirty.copy_from(&other.dirty);
        (self.scale, self.watchers) = (other.scale, other.watchers);
        self.grid.copy_from(&other.grid);
        self.indexed_large.copy_from(&other.indexed_large);
        self.pieces.iter_mut().zip(&other.pieces).for_each(|(own, other)| own.copy_from(other));
    }

    pub fn insert(&mut self, collider: Collider, settings: Settings) -> Result<BodyId> {
        if self.free.is_empty() && self.slots.len() >= limits::BODIES {
            return Err(Error::TooManyBodies);
        }
        let Settings { pose, layers, mask, sensor, traits } = settings;
        traits.check()?;
        collider.as_ref().check_size(self.wrap)?;
        collider.as_ref().check_pose(&pose, 0.0, self.wrap)?;

        if self.free.is_empty() {
            self.add_vacant_slot(0);
        }
        let id = self.free.pop().map_or(BodyId::UNUSED, |slot| self.id(slot));
        let body = &mut self.slots[id.slot()];
        body.state = State { sensor, generation: id.generation, ..State::default() };
        body.state.set_pose(&pose.with_position(self.wrap.wrap(pose.position)));
        self.attach(id.slot, collider);
        self.occupied.set(id.slot, true);
        self.set_layers(id, Layers { on: layers, mask })?;
        self.change_traits(id, |old| *old = traits)?;
        Ok(id)
    }

    /// Appends a slot, which the next insertion will use.
    pub fn add_vacant_slot(&mut self, generation: u32) {
        let slot = self.slots.len();
        make_room(&mut self.slots, slot + 1);
        self.slots.push(Slot::default());
        self.dirty.grow(slot + 1);
        self.set_generation(slot, generation);
        self.free.push(slot as u32);
    }

    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        self.change_traits(id, |traits| *traits = Traits::NONE)?;
        self.edit(id)?;
        self.detach(id.slot);
        self.set_generation(id.slot(), id.generation.wrapping_add(1));

        self.disabled_parts.forget(id.slot);
        self.switched_parts.forget(id.slot);
        self.free.push(id.slot);
        self.occupied.set(id.slot, false);
        self.indexed_large.set(id.slot, false);
        Ok(())
    }

    fn set_generation(&mut self, slot: usize, generation: u32) {
        self.slots[slot].state.generation = generation;
        if generation != 0 || slot < self.generations.len() {
            make_room(&mut self.generations, self.slots.len());
            self.generations.resize(self.generations.len().max(slot + 1), 0);
            self.generations[slot] = generation;
        }
    }

    pub fn set_layers(&mut self, id: BodyId, Layers { on, mask }: Layers) -> Result<()> {
        let state = &mut self.edit(id)?.state;
        (state.layers, state.mask) = (on, mask);
        self.watchers.add(Layers { on, mask });
        self.dirty.altered.insert(id.slot);
        Ok(())
    }

    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<()> {
        self.edit(id).map(|body| body.state.sensor = sensor)
    }

    pub fn set_shape(&mut self, id: BodyId, shape: &Shape) -> Result<()> {
        if self.shape(id)?.identity() != shape.identity() {
            let (pose, turn) = (self.state(id.slot).pose(), self.motion(id.slot).turn);
            ColliderRef::Shape(shape).check_pose(&pose, turn, self.wrap)?;
            self.switch_shape(id.slot, shape);
            let layers = |shape: &Shape| (shape.compiled().layers, shape.compiled().masks);
            if layers(self.shape(id)?) != layers(shape) {
                self.dirty.altered.insert(id.slot);
            }
            self.edit(id)?.shape = Some(shape.clone());
            self.remeasure(id.slot);
        }
        Ok(())
    }

    /// Gives a capsule or a polyline of the body's shape new points and a new radius.
    pub fn reshape_line(
        &mut self,
        id: BodyId,
        part: usize,
        points: &[[f32; 2]],
        radius: f32,
    ) -> Result<()> {
        let (pose, turn, wrap) = (self.get(id)?.state.pose(), self.motion(id.slot).turn, self.wrap);
        let check = |old: &CompiledShape| {
            let largest = points.iter().flatten().fold(radius, |max, x| max.at_least(x.abs()));
            check::coordinate("size of the scaled shape", largest * pose.scale)?;
            if !wrap.is_on() {
                return Ok(());
            }
            let line = points.iter().map(|&point| Circle { center: point.into(), radius });
            let others = old.parts.iter().enumerate().filter(|other| other.0 != part);
            let others = others.flat_map(|(_, other)| {
                old.edges_of(other).map(|(center, _)| Circle { center, radius: other.radius })
            });
            wrap.check_circles(others.chain(line), &pose, turn)
        };
        self.edit(id)?.shape.as_mut().ok_or(NO_SHAPE)?.reshape_line(part, points, radius, check)?;
        self.remeasure(id.slot);
        Ok(())
    }

    pub fn set_part_enabled(&mut self, id: BodyId, key: PartKey, enabled: bool) -> Result<()> {
        self.get(id)?;
        if self.disabled_parts.set_enabled(id.slot, key, enabled) {
            self.switch_part(id.slot, key);
            self.edit(id)?;
            self.remeasure(id.slot);
        }
        Ok(())
    }
}
