//! A [`ChunkTree`] seen as a binary tree of regions, for searches by branch and bound.
//!
//! A region is some occupied children of one node. It splits across the longer side of their
//! bounds, and a lone child stands for its own children. So each region is one cell or has two
//! halves, and the tree depends only on the present contents.

use super::masks::{BLOCK_BITS, BRANCH_BITS, CellRange, Overhang};
use super::masks::{columns, corner_of, rows, usual_overhang};
use super::{Chunk, ChunkTree, Header, Link, Summary};

pub struct Region<'a, C: Chunk> {
    /// The node; for cells, their chunk.
    link: &'a Link<C>,
    header: &'a Header<C::Summary>,
    /// The first cell of the node, or of the cells' block.
    corner: [i32; 2],
    /// The children are `1 << shift` cells a side.
    shift: u32,
    /// The region's children, and which children are solid and far.
    bits: u64,
    solid: u64,
    far: u64,
}

impl<C: Chunk> Clone for Region<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Chunk> Copy for Region<'_, C> {}

impl<C: Chunk> ChunkTree<C> {
    /// The region of all that may reach a range, if anything does.
    pub fn region(&self, range: &CellRange) -> Option<Region<'_, C>> {
        Region::of(&self.root, [0; 2], self.shift, range)?.narrowed(range)
    }
}

impl<'a, C: Chunk> Region<'a, C> {
    #[inline(always)]
    fn of(link: &'a Link<C>, corner: [i32; 2], shift: u32, range: &CellRange) -> Option<Self> {
        let header @ Header { masks, summary } = link.header()?;
        let bits = masks.occupied & range.reached_by(summary.overhang()).select(corner, shift);
        Some(Self { link, header, corner, shift, bits, solid: masks.solid, far: masks.far })
    }

    /// The same cells, in the lowest node that holds them all; `None` if none may reach the range.
    #[inline(always)]
    fn narrowed(mut self, range: &CellRange) -> Option<Self> {
        while self.shift != 0 && self.bits.is_power_of_two() {
            let child = self.bits.trailing_zeros() as usize & 63;
            let corner = corner_of(child, self.corner, self.shift);
            self = match self.link {
                Link::Absent => return None,
                Link::Branch(node) => {
                    Self::of(&node.contents[child], corner, self.shift - BRANCH_BITS, range)?
                }
                Link::Chunk(node) => {
                    let near = range.reached_by(self.overhang()).select(corner, 0);
                    let (bits, solid) =
                        (node.contents.occupied(child) & near, node.contents.solid(child));
                    let far = if self.far & self.bits != 0 { bits } else { 0 };
                    Self { corner, shift: 0, bits, solid, far, ..self }
                }
            };
        }
        (self.bits != 0).then_some(self)
    }

    /// The cell and its chunk, if the region is one cell.
    #[inline(always)]
    pub fn cell(&self) -> Option<([u32; 2], &'a C)> {
        let Link::Chunk(node) = self.link else { return None };
        let cell = || corner_of(self.bits.trailing_zeros() as usize, self.corner, 0);
        self.bits.is_power_of_two().then(|| (cell().map(|at| at as u32), &node.contents))
    }

    /// What may reach a range of the two halves, the one with the lower rows or columns first. One
    /// cell has none.
    #[inline(always)]
    pub fn halves(&self, range: &CellRange) -> [Option<Self>; 2] {
        if self.bits.is_power_of_two() {
            return [None; 2];
        }
        let CellRange { first, last } = CellRange::around(self.bits);
        let lower = match last[0] - first[0] > last[1] - first[1] {
            true => columns(0, (first[0] + last[0]) >> 1),
            false => rows(0, (first[1] + last[1]) >> 1),
        };
        let half = |bits: u64| Self { bits: self.bits & bits, ..*self }.narrowed(range);
        [half(lower), half(!lower)]
    }

    /// A range that holds the region's cells, and whether all the cells in it are solid.
    #[inline(always)]
    pub fn cells(&self) -> (CellRange, bool) {
        let (CellRange { first, last }, Self { corner, shift, .. }) =
            (CellRange::around(self.bits), *self);
        let all = columns(first[0], last[0]) & rows(first[1], last[1]);
        let first = [0, 1].map(|axis| corner[axis] + (first[axis] << shift));
        let last = [0, 1].map(|axis| corner[axis] + ((last[axis] + 1) << shift) - 1);
        (CellRange { first, last }, self.bits & self.solid == all)
    }

    /// A summary of the region's cells, and perhaps of others near them.
    #[inline(always)]
    pub fn summary(&self) -> &'a C::Summary {
        &self.header.summary
    }

    /// A bound on the overhang of the region's cells.
    #[inline(always)]
    pub fn overhang(&self) -> Overhang {
        let overhang = self.summary().overhang();
        match self.bits & self.far {
            0 => usual_overhang(overhang, self.shift.max(BLOCK_BITS)),
            _ => overhang,
        }
    }
}
