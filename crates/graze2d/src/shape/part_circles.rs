//! The mid phase of a compound shape: a bounding circle for each part, eight to a SIMD vector.
//!
//! Part `i` is lane `i % 8` of block `i / 8`, both in [`PartCircles`] and in the bit set
//! [`PartSet`]. A circle includes its part's radius.

use crate::math::simd::{LANES, Lanes};

/// Up to this many parts, testing their circles in turn is faster than walking their tree.
pub const MAX_PARTS_WITH_CIRCLES: usize = 16 * LANES;

/// The circles of up to eight consecutive parts, one array per coordinate.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct PartCircles {
    pub x: Lanes,
    pub y: Lanes,
    pub radius: Lanes,
    /// A bit for each lane that has a part.
    pub lanes: u8,
    /// A bit for each part that is itself a circle, so that the bounding test is exact.
    pub exact: u8,
    pub layers: [u32; LANES],
    pub mask: [u32; LANES],
}

/// A bit set of the first [`MAX_PARTS_WITH_CIRCLES`] parts of a shape.
#[derive(Clone, Copy, PartialEq)]
pub struct PartSet([u8; MAX_PARTS_WITH_CIRCLES / LANES]);

impl PartSet {
    pub const NONE: Self = Self([0; _]);
    pub const ALL: Self = Self([u8::MAX; _]);

    #[inline]
    pub fn all_but(part: u32) -> Self {
        Self((!1u128.unbounded_shl(part)).to_le_bytes())
    }

    /// The parts whose flag is true, given a flag for each part. It is [`ALL`](Self::ALL) if there
    /// are more parts than bits.
    pub fn of(flags: impl ExactSizeIterator<Item = bool>) -> Self {
        if flags.len() > MAX_PARTS_WITH_CIRCLES {
            return Self::ALL;
        }
        let bits = flags.enumerate().fold(0, |bits, (part, flag)| bits | u128::from(flag) << part);
        Self(bits.to_le_bytes())
    }

    /// Whether one of the first parts is in the set.
    #[inline]
    pub fn contains(&self, part: usize) -> bool {
        self.block(part / LANES) >> (part % LANES) & 1 != 0
    }

    /// The bits for the lanes of one [`PartCircles`].
    #[inline(always)]
    pub fn block(&self, index: usize) -> u8 {
        self.0[index % self.0.len()]
    }
}
