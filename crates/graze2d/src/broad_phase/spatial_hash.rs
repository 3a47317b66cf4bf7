//! A spatial hash of the bullets' targets, small enough to stay in the CPU's cache. The cells that
//! targets cover go in, and one look-up of a bullet's midpoint gives the targets that it may hit.
//! The caller must grow each target by the bullets' radius and half their move.
//!
//! Only the [`Pages`] that the caller opens have cells. One bitmap says which cells any target
//! covers, and each *block* of 8 × 8 cells has a linked list of those targets.

use super::pages::{PAGE_SIDE, Page, Pages, Window};
use crate::math::{Aabb, Ordered};
use crate::support::bit_set::{bit_range, set_bits};
use alloc::vec::Vec;

/// An element of a block's linked list. Link 0 ends every list, and has no cells or layers.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// The cells of the block that the target covers, a byte for each row.
    cells: u64,
    pub target: u32,
    pub next: u32,
    layers: u32,
    /// The layers of all the later links.
    pub later_layers: u32,
}

impl Link {
    /// Whether the target covers this cell of the block, and is on a layer of `mask`.
    #[inline(always)]
    pub fn is_met(&self, cell: u32, mask: u32) -> bool {
        (self.cells >> (cell % 64) & 1 != 0) & (self.layers & mask != 0)
    }
}

#[derive(Default)]
pub struct SpatialHash {
    pub pages: Pages,
    /// A bit for each cell, by rows. In a page that is not open every cell is set, and no block has
    /// a link.
    covered: Vec<u64>,
    /// The first link of each block, by rows.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// The first word and the first block of the pages that were opened last, and their cells on each
    /// axis.
    first_word: usize,
    first_block: usize,
    size: [u32; 2],
}

impl SpatialHash {
    /// Closes every page, and makes room for these. It may leave out those that are not `needed`.
    pub fn reset(&mut self, pages: impl Iterator<Item = (Page, bool)> + Clone) {
        let words = self.pages.lay_out(pages) / 64;
        self.covered.clear();
        self.covered.resize(words, u64::MAX);
        self.heads.clear();
        self.heads.resize(words, 0);
        self.links.clear();
        self.links.push(Link::default());
    }

    /// The words in a row of `covered`.
    #[inline(always)]
    fn row_words(&self) -> usize {
        1 << (self.pages.row_bits() - 6)
    }

    /// Opens one page or the whole window, for the targets that are added next. Returns false if
    /// [`reset`](Self::reset) left it out.
    pub fn open(&mut self, pages: Window) -> bool {
        let Some(first_cell) = self.pages.place(pages) else { return false };
        self.first_word = first_cell as usize / 64;
        self.first_block = self.block_of(first_cell).0;
        self.size = pages.size.map(|pages| pages * PAGE_SIDE as u32);
        let (row_words, [columns, _]) = (self.row_words(), pages.size);
        let rows = self.covered[self.first_word..].chunks_mut(row_words);
        rows.take(self.size[1] as usize).for_each(|row| row[..columns as usize].fill(0));
        true
    }

    /// Adds a target over an AABB, which is relative to the corner of the open pages.
    #[inline]
    pub fn add_aabb(&mut self, aabb: Aabb, target: u32, layers: u32) {
        let (min, max) = (aabb.min() * self.pages.density(), aabb.max() * self.pages.density());
        let span = |low: f64, high: f64, cells: u32| {
            let cell = |place: f64| place.at_least(0.0).at_most(cells.into()) as i32 as u32;
            cell(low)..cell(high + 1.0)
        };
        let (xs, ys) = (span(min.x, max.x, self.size[0]), span(min.y, max.y, self.size[1]));
        if xs.is_empty() || ys.is_empty() {
            return;
        }
        let columns_from = |first: u32| bit_range(xs.start.saturating_sub(first)..xs.end - first);
        for word in xs.start / 64..xs.end.div_ceil(64) {
            let (first, row_words) = (self.first_word + word as usize, self.row_words());
            let columns = columns_from(64 * word);
            ys.clone().for_each(|y| self.covered[first + y as usize * row_words] |= columns);
        }
        for y in ys.start / 8..ys.end.div_ceil(8) {
            let band = bit_range(8 * ys.start.saturating_sub(8 * y)..8 * (ys.end - 8 * y));
            for x in xs.start / 8..xs.end.div_ceil(8) {
                let cells = u64::from_le_bytes([columns_from(8 * x) as u8; 8]) & band;
                self.link([x, y], cells, target, layers);
            }
        }
    }

    /// Adds a target over the cells that are set in `rows`, in this column and row of the open pages.
    pub fn add_rows(&mut self, page: [u32; 2], rows: &[u64; PAGE_SIDE], target: u32, layers: u32) {
        let (first_word, row_words) = (self.first_word + page[0] as usize, self.row_words());
        for (y, band) in (8 * page[1]..).zip(rows.as_chunks::<8>().0) {
            let columns = band.iter().fold(0, |all, row| all | row).to_le_bytes();
            if columns == [0; 8] {
                continue;
            }
            for (index, row) in (8 * y as usize..).zip(band) {
                self.covered[first_word + index * row_words] |= row;
            }
            for x in set_bits((0..8).fold(0, |used, x| used | u64::from(columns[x] != 0) << x)) {
                let cells = u64::from_le_bytes(band.map(|row| (row >> (8 * x)) as u8));
                self.link([8 * page[0] + x, y], cells, target, layers);
            }
        }
    }

    /// Puts a target first in the list of a block of the open pages.
    #[inline(always)]
    fn link(&mut self, [x, y]: [u32; 2], cells: u64, target: u32, layers: u32) {
        let block = self.first_block + 8 * self.row_words() * y as usize + x as usize;
        let next = core::mem::replace(&mut self.heads[block], self.links.len() as u32);
        let later = &self.links[next as usize];
        let later_layers = later.layers | later.later_layers;
        self.links.push(Link { cells, target, next, layers, later_layers });
    }

    /// A bit for each of up to 64 cells that a target covers, or that is in no open page.
    #[inline(always)]
    pub fn covered_among(&self, cells: &[u32]) -> u64 {
        let covered = &self.covered[..];
        let is_covered = |cell: u32| covered[cell as usize / 64] >> (cell % 64) & 1;
        let add = |bits: u64, &cell: &u32| bits + bits + is_covered(cell);
        // Runs of a fixed length are unrolled.
        let (runs, rest) = cells.as_chunks::<16>();
        runs.iter().rfold(rest.iter().rfold(0, add), |bits, run| run.iter().rfold(bits, add))
    }

    /// The index of a cell's block, and the cell's number in that block.
    #[inline(always)]
    fn block_of(&self, cell: u32) -> (usize, u32) {
        let bits = self.pages.row_bits();
        let (x, y) = (cell & ((1 << bits) - 1), cell >> bits);
        (((y / 8) << (bits - 3) | (x / 8)) as usize, y % 8 * 8 + x % 8)
    }

    /// The first link of a covered cell's block, which is 0 if it is in no open page, and the
    /// cell's number in that block.
    #[inline(always)]
    pub fn list_of(&self, cell: u32) -> (u32, u32) {
        let (block, cell) = self.block_of(cell);
        (self.heads[block], cell)
    }

    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        &self.links
    }
}
