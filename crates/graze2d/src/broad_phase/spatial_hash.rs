//! A spatial hash of the bullets' targets, small enough to stay in the CPU's cache. The cells that
//! targets cover go in, and one look-up of a bullet's midpoint gives the targets that it may hit.
//! The caller must grow each target by the bullets' radius and half their move.
//!
//! Only the [`Pages`] that the caller opens have cells. One bitmap says which cells any target
//! covers, and each *block* of 8 × 8 cells has a linked list of those targets.

use super::pages::{PAGE_SIDE, Page, Pages};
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
    /// The first word and the first block of the page that was opened last.
    first_word: usize,
    first_block: usize,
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

    /// Opens an empty page, which the targets that are added next go in. Returns false if
    /// [`reset`](Self::reset) left it out.
    pub fn open(&mut self, page: Page) -> bool {
        let Some(first_cell) = self.pages.place(page) else { return false };
        (self.first_word, self.first_block) =
            (first_cell as usize / 64, self.block_of(first_cell).0);
        let row_words = self.row_words();
        self.covered[self.first_word..]
            .iter_mut()
            .step_by(row_words)
            .take(PAGE_SIDE)
            .for_each(|row| *row = 0);
        true
    }

    /// Adds a target over an AABB, which is relative to the last page's corner.
    #[inline]
    pub fn add_aabb(&mut self, aabb: Aabb, target: u32, layers: u32) {
        let (min, max) = (aabb.min() * self.pages.density(), aabb.max() * self.pages.density());
        let cell = |place: f64| place.at_least(0.0).at_most(PAGE_SIDE as f64) as u32;
        let (xs, ys) = (cell(min.x)..cell(max.x + 1.0), cell(min.y)..cell(max.y + 1.0));
        if xs.is_empty() || ys.is_empty() {
            return;
        }
        let (columns, row_words) = (bit_range(xs.clone()), self.row_words());
        for y in ys.clone() {
            self.covered[self.first_word + y as usize * row_words] |= columns;
        }
        for y in ys.start / 8..ys.end.div_ceil(8) {
            let band = bit_range(8 * ys.start.saturating_sub(8 * y)..8 * (ys.end - 8 * y));
            for x in xs.start / 8..xs.end.div_ceil(8) {
                let cells = u64::from_le_bytes([(columns >> (8 * x)) as u8; 8]) & band;
                self.link([x, y], cells, target, layers);
            }
        }
    }

    /// Adds a target over the cells of the last page that are set in `rows`.
    pub fn add_rows(&mut self, rows: &[u64; PAGE_SIDE], target: u32, layers: u32) {
        let row_words = self.row_words();
        for (y, band) in (0..).zip(rows.as_chunks::<8>().0) {
            let columns = band.iter().fold(0, |all, row| all | row).to_le_bytes();
            if columns == [0; 8] {
                continue;
            }
            for (index, row) in (8 * y as usize..).zip(band) {
                self.covered[self.first_word + index * row_words] |= row;
            }
            for x in set_bits((0..8).fold(0, |used, x| used | u64::from(columns[x] != 0) << x)) {
                let cells = u64::from_le_bytes(band.map(|row| (row >> (8 * x)) as u8));
                self.link([x, y], cells, target, layers);
            }
        }
    }

    /// Puts a target first in the list of a block of the last page.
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
        cells.iter().rfold(0, |bits, &cell| bits + bits + is_covered(cell))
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
