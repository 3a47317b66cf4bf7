//! The store's invariants, as assertions that the model tests run after every edit.
//!
//! Each cached value is compared with one computed afresh from the slots.

use super::Bodies;
use super::slot::{BodyKind, Slot, State};
use super::traits::Traits;
use crate::broad_phase::PairKey;
use crate::collider::ColliderRef;
use crate::math::{Aabb, Rect};
use crate::narrow_phase::route;
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::CompiledPart;
use alloc::vec::Vec;

impl Bodies {
    /// Panics unless the side tables, the cached extents and the grid agree with the slots.
    pub fn validate(&self) {
        let slots = || 0..self.slots.len() as u32;
        let of_kind = |kind| Vec::from_iter(slots().filter(|&slot| self.state(slot).kind == kind));
        let mut free = self.free.clone();
        free.sort_unstable();
        assert_eq!(free, of_kind(BodyKind::Vacant), "the free list");
        assert_eq!(self.side_tables.map_slots, of_kind(BodyKind::Map), "the slots of the maps");
        assert_eq!(
            self.side_tables.maps.len(),
            self.side_tables.map_slots.len(),
            "the number of maps"
        );
        assert!(self.dirty.altered.ids().iter().all(|&slot| self.dirty.pairs.contains(slot)));
        let count = |has: fn(&Traits) -> bool| self.traits.iter().filter(|all| has(all)).count();
        assert_eq!(self.census.grouped, count(|traits| traits.group != 0), "the grouped bodies");
        assert_eq!(self.census.muted, count(|traits| traits.muted), "the muted bodies");
        assert!(self.traits.len() <= self.slots.len(), "the number of traits");
        assert!(self.muted_layers.is_symmetric(), "the muted layers");
        assert!(self.are_switched_parts_sound(), "the parts that were switched");
        let occupied = slots().filter(|&slot| self.state(slot).kind != BodyKind::Vacant);
        assert!(self.occupied.iter().eq(occupied), "the occupied slots");
        self.paths.validate();
        self.pieces.iter().for_each(|pieces| pieces.validate());
        slots().for_each(|slot| self.validate_slot(slot));
    }

    fn validate_slot(&self, slot: u32) {
        let body @ Slot { state, .. } = &self.slots[slot as usize];
        let [copied_id, _] = self.ids(PairKey::new(slot, slot));
        assert_eq!(copied_id, self.id(slot), "the copy of a generation");
        let wrapped = self.wrap.wrap(state.position);
        assert_eq!(wrapped, state.position, "slot {slot} is outside the world");
        assert!(!state.moving || self.dirty.moved.contains(slot), "slot {slot} moves unlisted");

        assert!(self.watchers.has(state.filter()), "slot {slot} among the watchers");

        let traits = self.traits(slot);
        assert!(traits.check().is_ok(), "the traits of slot {slot}");
        assert!(state.kind != BodyKind::Vacant || *traits == Traits::NONE, "slot {slot} is vacant");
        assert_eq!(self.is_character(slot), traits.character, "slot {slot} among the characters");
        let padding = self.rest_gap_padding(slot, &state.aabb()).into();
        assert!(!state.is_present() || self.rest_gap(slot) <= padding, "the gap of slot {slot}");

        let is_disabled = |part: &CompiledPart| self.disabled_parts.is_disabled(slot, part.key);
        match self.collider_at(slot) {
            None => {
                assert!(state.kind == BodyKind::Vacant && self.disabled_parts.of(slot).is_empty())
            }
            Some(map @ (ColliderRef::Tiles(_) | ColliderRef::Terrain(_))) => {
                assert_eq!(Some(state.extent), map.map_extent(), "slot {slot}")
            }
            Some(ColliderRef::Shape(shape)) => {
                let has_disabled = self.disabled_parts.any_of(slot);
                assert!(
                    has_disabled || !shape.compiled().parts.iter().any(is_disabled),
                    "slot {slot}"
                );
                let parts = &shape.compiled().parts;
                let is_off = !parts.is_empty() && parts.iter().all(is_disabled);
                assert_eq!(state.kind == BodyKind::Off, is_off, "the parts of slot {slot}");
                // The world runs this route's kernel from the slot alone.
                let kind = shape.compiled().kind_at(&state.pose());
                let is_upright = route::overlap(kind, kind) == OverlapRoute::UprightBoxes;
                assert!(
                    is_upright || state.upright_box().is_none(),
                    "slot {slot} is off its route"
                );
                let mut fresh = body.clone();
                fresh.measure(self.disabled_parts.set_of(slot), state.kind == BodyKind::Turning);
                // A box that was turned back to upright may not yet count as one.
                let State { kind, extent, .. } = fresh.state;
                let is_kind_right = kind == state.kind || kind == BodyKind::Box;
                assert!(is_kind_right, "slot {slot} is {:?}", state.kind);
                assert!(extent == state.extent || kind != state.kind, "the extent of slot {slot}");
            }
        }
        if self.dirty.grid.contains(slot) {
            return;
        }
        let is_in_grid = self.grid.aabbs().get(slot as usize).is_some_and(|aabb| !aabb.is_empty());
        // A body with nothing to meet, such as a map with no tiles, is cut into no pieces.
        let has_pieces =
            self.pieces(true, u32::MAX).flat_map(|it| it.owners()).any(|owner| owner == slot)
                || (state.is_present() && !is_in_grid);
        let aabb = if has_pieces { Rect::EMPTY } else { self.aabb(slot, true) };
        self.grid.validate(slot, &aabb, state.layers);
        if has_pieces {
            self.validate_pieces(slot);
        }
    }

    /// Checks that a query finds a body's pieces at some vertices of each of its shapes.
    fn validate_pieces(&self, slot: u32) {
        let state = self.state(slot);
        assert!(state.is_present(), "slot {slot} still has pieces");
        let Some(collider) = self.collider_at(slot) else { return };
        collider.each_shape(&state.pose(), |shape| {
            let parts = shape.compiled.parts.iter();
            let parts = parts.filter(|part| !self.disabled_parts.is_disabled(slot, part.key));
            let vertices = |part| shape.compiled.edges_of(part).map(move |edge| (part, edge.0));
            for (part, vertex) in
                parts.filter(|part| part.layers != 0 && part.mask != 0).flat_map(vertices).take(64)
            {
                let (at, mut is_found) = (shape.frame.point(vertex.to_f64()), false);
                let point = Aabb::around(at, 0.0);
                for pieces in self.pieces(state.sensor | part.sensor, part.layers) {
                    for offset in self.wrap.images(point, pieces.grid().bounds().to_f64()) {
                        let visit = &mut |piece| is_found |= pieces.owner(piece) == slot;
                        let point = point.moved(-offset).outward();
                        pieces.grid().overlapping(&point, state.layers, visit);
                    }
                }
                assert!(is_found, "slot {slot} has left its pieces");
            }
        });
    }
}
