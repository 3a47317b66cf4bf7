//! Where the store keeps each kind of collider.
//!
//! A shape is one pointer, and lies in its body's slot. The *maps*, which are tile maps and
//! terrains, lie in a side table, and have a [`BodyKind`] that says so.

use super::Bodies;
use super::slot::{BodyKind, Slot};
use crate::body_id::BodyId;
use crate::collider::{Brush, Collider, ColliderRef, Stroke, Terrain, TerrainEdit};
use crate::collider::{Tile, TileFilter, TileMap};
use crate::error::{Error, Result};
use crate::math::Aabb;
use crate::math::tolerance::F32_ROUNDING;
use crate::shape::{PartSet, Shape};
use alloc::vec::Vec;

/// The colliders that do not fit in a slot.
#[derive(Default)]
pub struct SideTables {
    /// The maps, in the order of `map_slots`.
    pub maps: Vec<Collider>,
    /// The sorted slots of the bodies that are maps.
    pub map_slots: Vec<u32>,
}

impl SideTables {
    pub fn copy_from(&mut self, Self { maps, map_slots }: &Self) {
        self.maps.clone_from(maps);
        self.map_slots.clone_from(map_slots);
    }
}

pub const NO_SHAPE: Error =
    Error::Unsupported("the body is a tile map or a terrain, which has no one shape");

const NO_TILES: Error = Error::Unsupported("the body is not a tile map");

const NO_TERRAIN: Error = Error::Unsupported("the body is not a terrain");

impl Bodies {
    /// The maps, in the order of their slots.
    pub fn maps(&self) -> &[Collider] {
        &self.side_tables.maps
    }

    /// The collider in a slot; `None` if the slot is vacant.
    #[inline]
    pub fn collider_at(&self, slot: u32) -> Option<ColliderRef<'_>> {
        let body = &self.slots[slot as usize];
        match body.state.kind {
            BodyKind::Map => Some(self.side_tables.maps[self.map_index(slot)?].as_ref()),
            _ => body.shape().map(ColliderRef::Shape),
        }
    }

    #[inline]
    pub fn collider(&self, id: BodyId) -> Result<ColliderRef<'_>> {
        self.get(id)?;
        self.collider_at(id.slot).ok_or(Error::StaleBody(id))
    }

    #[inline]
    pub fn shape(&self, id: BodyId) -> Result<&Shape> {
        self.get(id)?.shape().ok_or(NO_SHAPE)
    }

    pub fn tiles(&self, id: BodyId) -> Result<&TileMap> {
        if let ColliderRef::Tiles(map) = self.collider(id)? { Ok(map) } else { Err(NO_TILES) }
    }

    pub fn terrain(&self, id: BodyId) -> Result<&Terrain> {
        if let ColliderRef::Terrain(it) = self.collider(id)? { Ok(it) } else { Err(NO_TERRAIN) }
    }

    /// The tiles of a slot that holds a tile map or a terrain.
    #[inline]
    pub fn map(&self, slot: u32) -> Option<&TileMap> {
        self.collider_at(slot)?.map()
    }

    #[inline]
    pub fn is_terrain(&self, slot: u32) -> bool {
        self.map(slot).is_some_and(TileMap::is_terrain)
    }

    /// False if two bodies are shapes of which no two parts interact.
    #[inline(always)]
    pub fn may_parts_meet(&self, slots: [u32; 2]) -> bool {
        match slots.map(|slot| self.slots[slot as usize].compiled_unless_plain()) {
            [Some(a), Some(b)] => a.may_interact(b),
            _ => true,
        }
    }

    /// Whether one of two bodies is a map that has no tile in the other's AABB. A map's own AABB
    /// holds nearly every body, so this settles most of its candidates.
    #[inline(always)]
    pub fn is_clear_of_map(&self, [a, b]: [u32; 2], swept: bool) -> bool {
        let is_map = |slot| self.state(slot).kind == BodyKind::Map;
        let [map, other] = if is_map(a) { [a, b] } else { [b, a] };
        if !is_map(map) {
            return false;
        }
        let aabb = self.aabb(other, swept);
        let shape = self.slots[other as usize].compiled_unless_plain();
        let filter = TileFilter::new(shape.map_or(u32::MAX, |shape| shape.masks), true);
        aabb.is_empty() || self.has_no_tile_in(map, aabb.to_f64(), swept, filter)
    }

    /// Whether a slot has a map, in which no tile that passes a filter is in an AABB now, or if
    /// `swept` at any time of the step.
    #[inline(never)]
    pub fn has_no_tile_in(&self, map: u32, aabb: Aabb, swept: bool, filter: TileFilter) -> bool {
        let (state, Some(tiles)) = (self.state(map), self.map(map)) else { return false };
        let origin = state.position.to_f64();
        let mut aabb =
            aabb.grown(f64::from(F32_ROUNDING) * (aabb.center.largest() + aabb.half.largest()));
        if swept && state.moving {
            // The map is taken where it ends, so the other is taken as far ahead.
            aabb = aabb.swept(origin - self.start(map));
        }
        if !self.wrap.is_on() {
            return tiles.is_clear(aabb.moved(-origin), filter);
        }
        let mut images = self.wrap.images(aabb, state.aabb().to_f64());
        images.all(|offset| tiles.is_clear(aabb.moved(-origin - offset), filter))
    }

    fn map_index(&self, slot: u32) -> Option<usize> {
        self.side_tables.map_slots.binary_search(&slot).ok()
    }

    fn map_mut(&mut self, id: BodyId) -> Result<Option<&mut Collider>> {
        self.get(id)?;
        Ok(self.map_index(id.slot).map(|at| &mut self.side_tables.maps[at]))
    }

    /// Gives a slot that has a pose its collider, and with that its kind and extent.
    pub(super) fn attach(&mut self, slot: u32, collider: Collider) {
        let body = &mut self.slots[slot as usize];
        match collider {
            Collider::Shape(shape) => {
                body.shape = Some(shape);
                body.measure(PartSet::NONE, false);
            }
            map => {
                let extent = map.as_ref().map_extent().unwrap_or_default();
                (body.state.kind, body.state.extent) = (BodyKind::Map, extent);
                let at = self.side_tables.map_slots.partition_point(|&other| other < slot);
                self.side_tables.map_slots.insert(at, slot);
                self.side_tables.maps.insert(at, map);
            }
        }
    }

    /// Drops a slot's collider, and leaves the slot vacant.
    pub(super) fn detach(&mut self, slot: u32) {
        self.slots[slot as usize] = Slot::default();
        if let Some(at) = self.map_index(slot) {
            self.side_tables.map_slots.remove(at);
            self.side_tables.maps.remove(at);
        }
    }

    pub fn set_tile(&mut self, id: BodyId, cell: [u32; 2], tile: Option<Tile>) -> Result<()> {
        let Some(Collider::Tiles(map)) = self.map_mut(id)? else { return Err(NO_TILES) };
        map.set(cell, tile)?;
        self.edit(id)?.state.extent = map.extent();
        self.dirty.altered.insert(id.slot);
        Ok(())
    }

    pub fn edit_terrain(
        &mut self,
        id: BodyId,
        brush: Brush<'_>,
        stroke: Stroke<'_>,
    ) -> Result<TerrainEdit> {
        let (origin, wrap) = (self.get(id)?.state.position.to_f64(), self.wrap);
        let Some(Collider::Terrain(terrain)) = self.map_mut(id)? else { return Err(NO_TERRAIN) };
        let edit = terrain.edit(brush, stroke, origin, wrap)?;
        if edit.redraw.is_some() {
            self.edit(id)?;
            self.dirty.altered.insert(id.slot);
        }
        Ok(edit)
    }

    /// Updates a body's disabled set, kind and extent, after a change of shape or disabled parts.
    pub(super) fn remeasure(&mut self, slot: u32) {
        let body = &mut self.slots[slot as usize];
        match body.state.kind {
            BodyKind::Map => self.disabled_parts.refit_any_shape(slot),
            _ => {
                let Some(shape) = body.shape() else { return };
                self.disabled_parts.refit(slot, shape);
                let is_off = self.disabled_parts.has_all_of(slot, shape);
                body.state.kind = if is_off { BodyKind::Off } else { BodyKind::Shape };
            }
        }
        body.measure(self.disabled_parts.set_of(slot), false);
    }
}
