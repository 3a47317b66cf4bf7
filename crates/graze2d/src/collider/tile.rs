//! [`Tile`]: the index of a tile map's shape, and one of its eight orientations.
//!
//! A cell stores a tile as the code `(index + 1) << 3 | flips`, and 0 if it is empty. Stored tile
//! maps hold these codes, so the packing must not change.

use crate::math::{Affine, DVec2};

/// One of a [`TileMap`](crate::TileMap)'s shapes, mirrored about the middle of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Tile {
    index: usize,
    flips: u32,
}

impl Tile {
    const FLIP_X: u32 = 1;
    const FLIP_Y: u32 = 2;
    const TRANSPOSED: u32 = 4;

    /// The map's shape of this index, as drawn.
    pub const fn new(index: usize) -> Self {
        Self { index, flips: 0 }
    }

    /// Sets whether left and right are swapped.
    pub const fn flip_x(self, flip: bool) -> Self {
        self.with(Self::FLIP_X, flip)
    }

    /// Sets whether top and bottom are swapped.
    pub const fn flip_y(self, flip: bool) -> Self {
        self.with(Self::FLIP_Y, flip)
    }

    /// Sets whether x and y are swapped, before the flips. With them it gives the quarter turns.
    pub const fn transposed(self, transposed: bool) -> Self {
        self.with(Self::TRANSPOSED, transposed)
    }

    /// The index of the tile's shape.
    pub const fn index(self) -> usize {
        self.index
    }

    /// Whether left and right are swapped.
    pub const fn is_flipped_x(self) -> bool {
        self.flips & Self::FLIP_X != 0
    }

    /// Whether top and bottom are swapped.
    pub const fn is_flipped_y(self) -> bool {
        self.flips & Self::FLIP_Y != 0
    }

    /// Whether x and y are swapped.
    pub const fn is_transposed(self) -> bool {
        self.flips & Self::TRANSPOSED != 0
    }

    const fn with(self, bit: u32, on: bool) -> Self {
        Self { flips: if on { self.flips | bit } else { self.flips & !bit }, ..self }
    }

    /// The shape of this index in its eight orientations.
    pub(crate) fn orientations(index: usize) -> impl Iterator<Item = Self> {
        (0..8).map(move |flips| Self { index, flips })
    }

    /// The tile's code, which is never 0.
    pub(crate) fn encode(self) -> u32 {
        (self.index as u32 + 1) << 3 | self.flips
    }

    pub(crate) fn decode(code: u32) -> Option<Self> {
        (code >> 3).checked_sub(1).map(|index| Self { index: index as usize, flips: code & 7 })
    }

    /// The affine map from the tile's shape to its cell.
    #[inline]
    pub(crate) fn frame(self, cell_size: DVec2) -> Affine {
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let x = DVec2::new(sign(self.is_flipped_x()), 0.0);
        let y = DVec2::new(0.0, sign(self.is_flipped_y()));
        let (x, y) = if self.is_transposed() { (y, x) } else { (x, y) };
        let middle = cell_size * 0.5;
        Affine { x, y, origin: middle - (x * middle.x + y * middle.y) }
    }
}
