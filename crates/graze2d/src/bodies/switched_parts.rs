//! The parts that have come or gone since a body's last step, or its insertion.
//!
//! A part is *in play* if it is switched on and, if it has a name, the body's shape has it. Each
//! change of that toggles an entry, so a part that goes and comes back within a step has none. A
//! part that is in play and has an entry is *new*, and is met only where it ends.

use super::Bodies;
use crate::shape::{PartKey, Shape};
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Default)]
pub struct SwitchedParts {
    /// The slot and the key of each part, sorted.
    pub entries: Vec<(u32, PartKey)>,
    /// Scratch space: keys, each with the number of the list that it came from.
    keys: Vec<(PartKey, usize)>,
}

impl SwitchedParts {
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn forget(&mut self, slot: u32) {
        self.entries.drain(self.range_of(slot));
    }

    fn range_of(&self, slot: u32) -> Range<usize> {
        let first = self.entries.partition_point(|entry| entry.0 < slot);
        first..first + self.entries[first..].partition_point(|entry| entry.0 == slot)
    }

    /// Toggles the entry of each key, once for each of the numbered lists that has it.
    fn toggle(&mut self, slot: u32, lists: impl Iterator<Item = (PartKey, usize)>) {
        let range = self.range_of(slot);
        let Self { entries, keys } = self;
        keys.clear();
        keys.extend(entries[range.clone()].iter().map(|entry| (entry.1, usize::MAX)).chain(lists));
        keys.sort_unstable();
        keys.dedup();
        // Equal keys cancel in twos.
        let mut kept = 0;
        for index in 0..keys.len() {
            let cancels = kept > 0 && keys[kept - 1].0 == keys[index].0;
            keys[kept] = keys[index];
            kept = if cancels { kept - 1 } else { kept + 1 };
        }
        entries.splice(range, keys[..kept].iter().map(|&(key, _)| (slot, key)));
    }
}

fn names(shape: &Shape) -> impl Iterator<Item = PartKey> {
    shape.compiled().parts.iter().map(|part| part.key).filter(|key| key.index().is_none())
}

impl Bodies {
    /// The slot and the key of each part that has come or gone, in order.
    pub fn switched_parts(&self) -> &[(u32, PartKey)] {
        &self.switched_parts.entries
    }

    #[inline(always)]
    pub fn has_switched_parts(&self, slot: u32) -> bool {
        let entries = self.switched_parts();
        !entries.is_empty() && entries.binary_search_by_key(&slot, |entry| entry.0).is_ok()
    }

    /// Whether a part has come or gone. For one that is in play, that is whether it is new.
    #[inline]
    pub fn is_switched(&self, slot: u32, key: PartKey) -> bool {
        self.switched_parts().binary_search(&(slot, key)).is_ok()
    }

    /// Records that a body is about to get another shape.
    pub(super) fn switch_shape(&mut self, slot: u32, new: &Shape) {
        let Some(old) = self.slots[slot as usize].shape() else { return };
        if !names(old).eq(names(new)) {
            let lists = names(old).map(|key| (key, 0)).chain(names(new).map(|key| (key, 1)));
            let disabled = &self.disabled_parts;
            self.switched_parts.toggle(slot, lists.filter(|it| !disabled.is_disabled(slot, it.0)));
        }
    }

    /// Records that a part was switched on or off.
    pub(super) fn switch_part(&mut self, slot: u32, key: PartKey) {
        let shapes = self.collider_at(slot).map_or(&[][..], |collider| collider.shapes());
        if key.index().is_some() || shapes.iter().flat_map(names).any(|name| name == key) {
            let entries = &mut self.switched_parts.entries;
            match entries.binary_search(&(slot, key)) {
                Ok(at) => drop(entries.remove(at)),
                Err(at) => entries.insert(at, (slot, key)),
            }
        }
    }

    /// Whether the entries are in order, and name only slots that hold a body.
    #[cfg(any(feature = "serde", feature = "unstable-validate"))]
    pub(super) fn are_switched_parts_sound(&self) -> bool {
        let is_held = |slot| (slot as usize) < self.slots.len() && self.collider_at(slot).is_some();
        let entries = self.switched_parts();
        entries.is_sorted_by(|a, b| a < b) && entries.iter().all(|entry| is_held(entry.0))
    }
}
