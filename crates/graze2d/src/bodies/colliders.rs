//! Where the store keeps each kind of collider.
//!
//! A shape is one pointer, and lies in its body's slot. Each other kind has a side table, and a
//! [`BodyKind`] that says so.

use super::Bodies;
use super::slot::{BodyKind, Slot};
use crate::body_id::BodyId;
use crate::collider::{Collider, ColliderRef, Tile, TileFilter, TileMap};
use crate::error::{Error, Result};
use crate::math::Aabb;
use crate::math::tolerance::F32_ROUNDING;
use crate::shape::{PartSet, Shape};
use alloc::vec::Vec;

/// The colliders that do not fit in a slot.
#[derive(Default)]
pub struct SideTables {
    /// The tile maps, in the order of `map_slots`.
    pub maps: Vec<TileMap>,
    /// The sorted slots of the bodies that are tile maps.
    pub map_slots: Vec<u32>,
}

impl SideTables {
    pub fn copy_from(&mut self, Self { maps, map_slots }: &Self) {
        self.maps.clone_from(maps);
        self.map_slots.clone_from(map_slots);
    }
}

pub const NO_SHAPE: Error = Error::Unsupported("the body is a tile map, which has no one shape");

const NO_TILES: Error = Error::Unsupported("the body is not a tile map");

impl Bodies {
    /// The tile maps, in the order of their slots.
    pub fn maps(&self) -> &[TileMap] {
        &self.side_tables.maps
    }

    /// The collider in a slot; `None` if the slot is vacant.
    #[inline]
    pub fn collider_at(&self, slot: u32) -> Option<ColliderRef<'_>> {
        let body = &self.slots[slot as usize];
        match body.state.kind {
            BodyKind::Tiles => {
                Some(ColliderRef::Tiles(&self.side_tables.maps[self.map_index(slot).ok()?]))
            }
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
        self.get(id)?;
        Ok(&self.side_tables.maps[self.map_index(id.slot)?])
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
        let is_map = |slot| self.state(slot).kind == BodyKind::Tiles;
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
        let (state, Ok(index)) = (self.state(map), self.map_index(map)) else { return false };
        let (tiles, origin) = (&self.side_tables.maps[index], state.position.to_f64());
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

    fn map_index(&self, slot: u32) -> Result<usize> {
        self.side_tables.map_slots.binary_search(&slot).map_err(|_| NO_TILES)
    }

    /// Gives a slot that has a pose its collider, and with that its kind and extent.
    pub(super) fn attach(&mut self, slot: u32, collider: Collider) {
        let body = &mut self.slots[slot as usize];
        match collider {
            Collider::Shape(shape) => {
                body.shape = Some(shape);
                body.measure(PartSet::NONE, false);
            }
            Collider::Tiles(map) => {
                (body.state.kind, body.state.extent) = (BodyKind::Tiles, map.extent());
                let at = self.side_tables.map_slots.partition_point(|&other| other < slot);
                self.side_tables.map_slots.insert(at, slot);
                self.side_tables.maps.insert(at, map);
            }
        }
    }

    /// Drops a slot's collider, and leaves the slot vacant.
    pub(super) fn detach(&mut self, slot: u32) {
        self.slots[slot as usize] = Slot::default();
        if let Ok(at) = self.map_index(slot) {
            self.side_tables.map_slots.remove(at);
            self.side_tables.maps.remove(at);
        }
    }

    pub fn set_tile(&mut self, id: BodyId, cell: [u32; 2], tile: Option<Tile>) -> Result<()> {
        self.get(id)?;
        let at = self.map_index(id.slot)?;
        self.side_tables.maps[at].set(cell, tile)?;
        self.edit(id)?.state.extent = self.side_tables.maps[at].extent();
        self.dirty.altered.insert(id.slot);
        Ok(())
    }

    /// Updates a body's disabled set, kind and extent, after a change of shape or disabled parts.
    pub(super) fn remeasure(&mut self, slot: u32) {
        let body = &mut self.slots[slot as usize];
        match body.state.kind {
            BodyKind::Tiles => self.disabled_parts.refit_any_shape(slot),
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
