//! [`BodyId`], a generational index: a slot, and how many bodies have been removed from that slot.
//!
//! Removing a body raises its slot's generation, so the old handle no longer matches.

use core::fmt;

/// The handle of a body. Once the body is removed the handle is stale, also if its slot is reused.
///
/// Handles sort by slot.
#[doc(alias = "handle")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// A placeholder that is the handle of no body.
    pub(crate) const UNUSED: Self = Self { slot: u32::MAX, generation: 0 };

    /// The body's place in the world: 0, 1, 2 and so on, with the slots of removed bodies reused.
    /// It suits as an index into the game's own arrays.
    #[inline]
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    /// The handle as one number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Debug for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "body {}v{}", self.slot, self.generation)
    }
}

/// The sort key of a pair: both slots, and then both generations.
#[inline]
pub fn body_order([a, b]: [BodyId; 2]) -> u128 {
    let join = |high: u32, low: u32| u128::from(u64::from(high) << 32 | u64::from(low));
    join(a.slot, b.slot) << 64 | join(a.generation, b.generation)
}
