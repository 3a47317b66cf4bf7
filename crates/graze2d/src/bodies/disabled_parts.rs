//! The parts that are switched off, for all the bodies of a world.
//!
//! A sorted list of (slot, key) entries is the truth, and outlasts changes of shape. Each body also
//! caches a bit set of the matching parts of its current shape, which the kernels read.

use crate::shape::{CompiledPart, PartKey, PartSet, Shape};
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Default)]
pub struct DisabledParts {
    /// The slot and the key of each disabled part, sorted.
    disabled: Vec<(u32, PartKey)>,
    /// By slot, the disabled parts of the body's current shape; all parts, for a tile map that has
    /// any entry. The list ends at the last body that ever had an entry.
    sets: Vec<PartSet>,
}

impl DisabledParts {
    pub fn copy_from(&mut self, other: &Self) {
        self.disabled.clone_from(&other.disabled);
        self.sets.clone_from(&other.sets);
    }

    /// The slot and the key of each part that is off, in order.
    pub fn all(&self) -> &[(u32, PartKey)] {
        &self.disabled
    }

    pub fn is_disabled(&self, slot: u32, key: PartKey) -> bool {
        self.disabled.binary_search(&(slot, key)).is_ok()
    }

    /// The parts of a body's current shape that are off.
    #[inline(always)]
    pub fn set_of(&self, slot: u32) -> PartSet {
        self.sets.get(slot as usize).copied().unwrap_or(PartSet::NONE)
    }

    /// Whether a part of the body's current shape may be off.
    #[inline(always)]
    pub fn any_of(&self, slot: u32) -> bool {
        self.sets.get(slot as usize).is_some_and(|set| *set != PartSet::NONE)
    }

    /// Whether every part of the body's current shape is off.
    #[inline]
    pub fn has_all_of(&self, slot: u32, shape: &Shape) -> bool {
        self.any_of(slot) && shape.compiled().parts.iter().all(|it| self.is_disabled(slot, it.key))
    }

    /// A body's entries; empty if none of them matches its current shape.
    #[inline]
    pub fn of(&self, slot: u32) -> &[(u32, PartKey)] {
        if self.any_of(slot) { &self.disabled[self.range_of(slot)] } else { &[] }
    }

    fn range_of(&self, slot: u32) -> Range<usize> {
        let first = self.disabled.partition_point(|entry| entry.0 < slot);
        first..first + self.disabled[first..].iter().take_while(|entry| entry.0 == slot).count()
    }

    /// Returns whether anything changed. If so, the caller must [`refit`](Self::refit) the body.
    pub fn set_enabled(&mut self, slot: u32, key: PartKey, enabled: bool) -> bool {
        match (self.disabled.binary_search(&(slot, key)), enabled) {
            (Ok(at), true) => drop(self.disabled.remove(at)),
            (Err(at), false) => self.disabled.insert(at, (slot, key)),
            _ => return false,
        }
        self.sets.resize(self.sets.len().max(slot as usize + 1), PartSet::NONE);
        true
    }

    /// Recomputes a body's bit set for its current shape.
    #[inline]
    pub fn refit(&mut self, slot: u32, shape: &Shape) {
        if (slot as usize) < self.sets.len() {
            let disabled = &self.disabled[self.range_of(slot)];
            let is_disabled =
                |part: &CompiledPart| disabled.binary_search(&(slot, part.key)).is_ok();
            self.sets[slot as usize] = if disabled.is_empty() {
                PartSet::NONE
            } else {
                PartSet::of(shape.compiled().parts.iter().map(is_disabled))
            };
        }
    }

    /// [`refit`](Self::refit) for a collider of several shapes. One bit set cannot describe them
    /// all, so it holds every part if the body has any entry.
    pub fn refit_any_shape(&mut self, slot: u32) {
        let is_any_off = !self.range_of(slot).is_empty();
        if let Some(set) = self.sets.get_mut(slot as usize) {
            *set = if is_any_off { PartSet::ALL } else { PartSet::NONE };
        }
    }

    pub fn forget(&mut self, slot: u32) {
        self.disabled.drain(self.range_of(slot));
        self.refit_any_shape(slot);
    }
}
