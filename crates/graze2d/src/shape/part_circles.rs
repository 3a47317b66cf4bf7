//! A bounding circle for each part of a shape, eight to a vector.

use super::compiled::CompiledPart;
use crate::math::simd::{LANES, Lanes};

/// Up to this many parts, testing their circles in turn is faster than walking their tree.
pub const CIRCLED_PARTS: usize = 16 * LANES;

/// The circles of up to eight consecutive parts, one array per coordinate.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct PartCircles {
    pub x: Lanes,
    pub y: Lanes,
    pub radius: Lanes,
    /// A bit for each lane that has a part.
    pub lanes: u8,
    /// A bit for each part that is its circle, and not just within it.
    pub exact: u8,
    pub layers: [u32; LANES],
    pub mask: [u32; LANES],
}

impl PartCircles {
    pub fn of(pieces: &[CompiledPart]) -> Self {
        let mut circles = Self::default();
        for (lane, piece) in (0..LANES).zip(pieces) {
            [circles.x[lane], circles.y[lane]] = piece.circle.center.into();
            circles.radius[lane] = piece.circle.radius + piece.radius;
            (circles.layers[lane], circles.mask[lane]) = (piece.layers, piece.mask);
            circles.lanes |= 1 << lane;
            circles.exact |= u8::from(piece.is_circle()) << lane;
        }
        circles
    }
}

/// Some of the first [`CIRCLED_PARTS`] parts of a shape, a bit each.
#[derive(Clone, Copy, PartialEq)]
pub struct PartSet([u8; CIRCLED_PARTS / LANES]);

impl PartSet {
    pub const NONE: Self = Self([0; _]);
    pub const ALL: Self = Self([u8::MAX; _]);

    #[inline]
    pub fn all_but(part: u32) -> Self {
        Self((!1u128.unbounded_shl(part)).to_le_bytes())
    }

    /// The parts that pass a test; all, if there are too many to tell apart.
    pub fn of(pieces: &[CompiledPart], test: impl Fn(&CompiledPart) -> bool) -> Self {
        if pieces.len() > CIRCLED_PARTS {
            return Self::ALL;
        }
        Self(
            pieces.iter().rfold(0, |bits, piece| bits << 1 | u128::from(test(piece))).to_le_bytes(),
        )
    }

    /// The bits for the lanes of one [`PartCircles`].
    #[inline(always)]
    pub fn block(&self, index: usize) -> u8 {
        self.0[index % self.0.len()]
    }
}
