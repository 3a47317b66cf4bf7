//! Bitboards: the 8 × 8 children of a node as the bits of a `u64`, with child (x, y) at bit 8y + x.
//!
//! Also the ranges of cells that select them. A range holds both its ends.

use crate::math::Ordered;

/// A node has `1 << BRANCH_BITS` children each way.
pub const BRANCH_BITS: u32 = 3;
/// A block, which is the child of a chunk, has `1 << BLOCK_BITS` cells each way.
pub const BLOCK_BITS: u32 = 2;
/// A chunk has `1 << CHUNK_BITS` cells each way.
pub const CHUNK_BITS: u32 = BRANCH_BITS + BLOCK_BITS;

/// The children whose x is 0.
pub const COLUMN: u64 = 0x0101_0101_0101_0101;
/// The children whose y is 0.
pub const ROW: u64 = 0xff;
/// The cells of a block.
pub const BLOCK: u64 = 0x0f0f_0f0f;

/// By how many cells the contents of a cell reach beyond it: towards -x, -y, +x and +y.
pub type Overhang = [i32; 4];

/// Ranges are clamped to this many cells either way, which is past the side of any map.
pub const FARTHEST_CELL: i32 = 1 << 18;
/// An overhang this long reaches every range, so a longer one need not be told from it.
pub const MAX_OVERHANG: i32 = 2 * FARTHEST_CELL;

/// What each child of a node holds. A child that is occupied and not solid is mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Masks {
    /// The children that hold anything.
    pub occupied: u64,
    /// The children that are filled wholly, and from which nothing overhangs.
    pub solid: u64,
    /// The children whose overhang passes [`usual_overhang`].
    pub far: u64,
}

impl Masks {
    /// Records what a child of `1 << shift` cells a side holds.
    #[inline]
    pub fn set(&mut self, child: usize, shift: u32, [occupied, solid]: [bool; 2], by: Overhang) {
        let with = |mask: u64, on: bool| mask & !(1 << child) | u64::from(on) << child;
        *self = Self {
            occupied: with(self.occupied, occupied),
            solid: with(self.solid, solid),
            far: with(self.far, usual_overhang(by, shift) != by),
        };
    }
}

/// An overhang, cut to a quarter of a child of `1 << shift` cells. A query is widened by this for
/// all children, and by the whole overhang only for the far ones.
#[inline(always)]
pub fn usual_overhang(overhang: Overhang, shift: u32) -> Overhang {
    overhang.map(|cells| cells.min(1 << shift >> 2))
}

/// The cell of a coordinate that is in cells; on a boundary, either neighbour.
#[inline(always)]
pub fn cell_at(place: f64) -> i32 {
    // Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits.
    let farthest = f64::from(FARTHEST_CELL);
    ((place.at_least(-farthest).at_most(farthest) - 0.5) + (3u64 << 51) as f64).to_bits() as i32
}

/// The child that holds a cell, in a node whose children are `1 << shift` cells a side.
#[inline(always)]
pub fn child_of([x, y]: [u32; 2], shift: u32) -> usize {
    ((y >> shift & 7) << 3 | x >> shift & 7) as usize
}

/// The first cell of a child, in a node whose first cell is `corner`.
#[inline(always)]
pub fn corner_of(child: usize, corner: [i32; 2], shift: u32) -> [i32; 2] {
    [corner[0] + ((child as i32 & 7) << shift), corner[1] + ((child as i32 >> 3) << shift)]
}

/// The set bits, from the lowest.
#[inline(always)]
pub fn children(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let child = (bits != 0).then(|| bits.trailing_zeros() as usize & 63);
        bits &= bits.wrapping_sub(1);
        child
    })
}

/// The columns from `first` to `last`, which may lie outside the node.
#[inline(always)]
pub fn columns(first: i32, last: i32) -> u64 {
    (ROW << first.clamp(0, 8) & ROW >> (7 - last).clamp(0, 8)) * COLUMN
}

/// The rows from `first` to `last`, which may lie outside the node.
#[inline(always)]
pub fn rows(first: i32, last: i32) -> u64 {
    // Two shifts each way, because one of 64 would overflow.
    let (above, below) = (4 * first.clamp(0, 8), 4 * (7 - last).clamp(0, 8));
    u64::MAX << above << above & u64::MAX >> below >> below
}

/// A rectangle of cells, or of a node's children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRange {
    pub first: [i32; 2],
    pub last: [i32; 2],
}

impl CellRange {
    pub const ALL: Self = Self { first: [-FARTHEST_CELL; 2], last: [FARTHEST_CELL; 2] };

    /// The least range that holds the set bits, of which there must be one.
    #[inline(always)]
    pub fn around(bits: u64) -> Self {
        let folded = bits | bits >> 32;
        let folded = folded | folded >> 16;
        let columns = (folded | folded >> 8) as u8;
        Self {
            first: [columns.trailing_zeros() as i32, bits.trailing_zeros() as i32 >> 3],
            last: [7 - columns.leading_zeros() as i32, 7 - (bits.leading_zeros() as i32 >> 3)],
        }
    }

    /// The cells whose contents may reach this range.
    #[inline(always)]
    pub fn reached_by(self, [left, up, right, down]: Overhang) -> Self {
        let Self { first, last } = self;
        Self { first: [first[0] - right, first[1] - down], last: [last[0] + left, last[1] + up] }
    }

    /// The children that share a cell with the range, in a node whose first cell is `corner`.
    #[inline(always)]
    pub fn select(self, corner: [i32; 2], shift: u32) -> u64 {
        let child = |cell: [i32; 2], axis: usize| (cell[axis] - corner[axis]) >> shift;
        columns(child(self.first, 0), child(self.last, 0))
            & rows(child(self.first, 1), child(self.last, 1))
    }
}
