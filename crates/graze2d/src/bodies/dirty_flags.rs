//! Which bodies have changed, for each thing that is kept up to date lazily.

use crate::broad_phase::PairKey;
use crate::support::buffers::{make_ample_room, make_room};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub enum Dirty {
    /// Its pairs are not yet found.
    Unpaired,
    /// Its place in the grid is missing or out of date.
    Unindexed,
    /// It has moved in this step.
    Moved,
    /// Its candidates are kept.
    Leashed,
    /// It was not within a leash at the last update.
    Stray,
}

/// A bit for each mark of each slot, and a list of the slots that have each.
#[derive(Default)]
pub struct DirtyFlags {
    bits: Vec<u8>,
    lists: [Vec<u32>; 5],
}

/// The slots that have a mark.
#[derive(Clone, Copy)]
pub struct Set<'a> {
    bits: &'a [u8],
    bit: u8,
    pub in_order: &'a [u32],
}

impl Set<'_> {
    /// With no branch on each.
    #[inline(always)]
    pub fn has_any(self, slots: impl Iterator<Item = u32>) -> bool {
        slots.fold(0, |bits, slot| bits | self.bits[slot as usize]) & self.bit != 0
    }

    #[inline(always)]
    pub fn has_either(self, key: PairKey) -> bool {
        let [low, high] = key.slots();
        // Where the lower has it, the look at the higher would only miss the cache.
        self.bits[low as usize] & self.bit != 0 || self.bits[high as usize] & self.bit != 0
    }
}

impl DirtyFlags {
    /// Set once an event has named the body. It has no list.
    const ANNOUNCED: u8 = 1 << 7;

    pub fn copy_from(&mut self, other: &Self) {
        self.bits.clone_from(&other.bits);
        self.make_room();
        self.lists.iter_mut().zip(&other.lists).for_each(|(list, other)| list.clone_from(other));
    }

    pub fn add_slot(&mut self) {
        self.bits.push(0);
        self.make_room();
    }

    /// So that no change allocates. Only some games have the other marks, whose lists grow to suit.
    fn make_room(&mut self) {
        let lists = &mut self.lists[..Dirty::Moved as usize];
        lists.iter_mut().for_each(|list| make_room(list, self.bits.len()));
    }

    #[inline]
    pub fn has(&self, mark: Dirty, slot: u32) -> bool {
        self.bits[slot as usize] & (1 << mark as u8) != 0
    }

    #[inline]
    pub fn sorted(&mut self, mark: Dirty) -> Set<'_> {
        let list = &mut self.lists[mark as usize];
        list.sort_unstable();
        Set { bits: &self.bits, bit: 1 << mark as u8, in_order: list }
    }

    #[inline(always)]
    pub fn set(&mut self, mark: Dirty, slot: u32) {
        if !self.has(mark, slot) {
            self.bits[slot as usize] |= 1 << mark as u8;
            let list = &mut self.lists[mark as usize];
            make_ample_room(list, list.len() + 1);
            list.push(slot);
        }
    }

    #[inline(always)]
    pub fn changed(&mut self, slot: u32) {
        let bits = &mut self.bits[slot as usize];
        let old = core::mem::replace(
            bits,
            *bits | 1 << Dirty::Unpaired as u8 | 1 << Dirty::Unindexed as u8,
        );
        for mark in [Dirty::Unpaired, Dirty::Unindexed] {
            if old & (1 << mark as u8) == 0 {
                self.lists[mark as usize].push(slot);
            }
        }
    }

    #[inline]
    pub fn list(&self, mark: Dirty) -> &[u32] {
        &self.lists[mark as usize]
    }

    /// Takes `mark` off every slot, or only off those that lack the mark `unless`.
    #[inline]
    pub fn clear(&mut self, mark: Dirty, unless: Option<Dirty>) {
        let (list, bit) = (&mut self.lists[mark as usize], 1 << mark as u8);
        let Some(unless) = unless else {
            if list.len() > self.bits.len() / 16 {
                self.bits.iter_mut().for_each(|bits| *bits &= !bit);
            } else {
                list.iter().for_each(|&slot| self.bits[slot as usize] &= !bit);
            }
            return list.clear();
        };
        list.retain(|&slot| {
            let bits = &mut self.bits[slot as usize];
            let keep = *bits & (1 << unless as u8) != 0;
            *bits &= if keep { !0 } else { !bit };
            keep
        });
    }

    #[inline]
    pub fn announce(&mut self, slot: u32, begins: bool) {
        self.bits[slot as usize] |= u8::from(begins) * Self::ANNOUNCED;
    }

    /// Whether an event has named the slot's body, which is being removed.
    pub fn retire(&mut self, slot: u32) -> bool {
        let bits = &mut self.bits[slot as usize];
        core::mem::replace(bits, *bits & !Self::ANNOUNCED) & Self::ANNOUNCED != 0
    }
}
