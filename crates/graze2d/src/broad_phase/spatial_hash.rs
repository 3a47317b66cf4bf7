//! A spatial hash of the bullets' targets. The cells that targets cover go in, and one look-up of a
//! bullet's midpoint gives the targets that it may hit. The caller must grow each target by the
//! bullets' radius and half their move.
//!
//! Only the [`Pages`] that the caller opens have cells. A byte says whether a cell is covered, so
//! that most look-ups stay in the CPU's cache. A covered cell has a linked list of its targets, and
//! cells that have the same targets share one list.

use super::pages::{PAGE_SIDE, Page, Pages, Window};
use crate::math::simd::LANES;
use crate::math::{Aabb, DVec2};
use crate::support::bit_set::set_bits;
use crate::support::buffers::{push, scratch};
use alloc::vec::Vec;
use core::iter::repeat;
use fearless_simd::{prelude::*, u8x32};

/// The states of a cell.
const EMPTY: u8 = 0;
const COVERED: u8 = 1;
const CLOSED: u8 = 2;

/// The first target of a list. Link 0 is the empty list, and has no layers.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub target: u32,
    pub layers: u32,
    pub next: u32,
    /// The layers of all the later links.
    pub later_layers: u32,
}

#[derive(Default)]
pub struct SpatialHash {
    pub pages: Pages,
    /// The state of each cell, by rows, and a vector's worth to spare.
    states: Vec<u8>,
    /// The list of each covered cell. What other cells have is left over from earlier casts.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// For each list, the last one that was made by putting a target before it.
    longer: Vec<u32>,
    /// The first cell of the pages that were opened last, and their cells on each axis.
    first_cell: usize,
    size: DVec2,
}

/// A target that is being added.
#[derive(Clone, Copy)]
pub struct Stamp {
    target: u32,
    layers: u32,
    /// The list of this target alone. Its other lists come later.
    alone: u32,
}

impl SpatialHash {
    /// Closes every page, and makes room for these. It may leave out those that are not `needed`.
    pub fn reset(&mut self, pages: impl Iterator<Item = (Page, bool)> + Clone) {
        let cells = self.pages.lay_out(pages) + LANES;
        scratch(&mut self.states, cells).fill(CLOSED);
        scratch(&mut self.heads, cells);
        self.links.clear();
        self.longer.clear();
        self.link(Link::default());
    }

    /// Opens one page or the whole window, for the targets that are added next. Returns false if
    /// [`reset`](Self::reset) left it out.
    pub fn open(&mut self, pages: Window) -> bool {
        let Some(first_cell) = self.pages.place(pages) else { return false };
        let [width, height] = pages.size.map(|pages| pages as usize * PAGE_SIDE);
        (self.first_cell, self.size) =
            (first_cell as usize, DVec2::new(width as f64, height as f64));
        let rows = self.states[self.first_cell..].chunks_mut(self.pages.row_cells());
        rows.take(height).for_each(|row| row[..width].fill(EMPTY));
        true
    }

    /// Starts on a target, which must cover its cells before the next is started.
    #[inline(always)]
    pub fn start(&mut self, target: u32, layers: u32) -> Stamp {
        let alone = self.link(Link { target, layers, next: 0, later_layers: 0 });
        Stamp { target, layers, alone }
    }

    /// Covers the cells of an AABB, which is relative to the corner of the open pages.
    #[inline(always)]
    pub fn cover_aabb(&mut self, aabb: Aabb, stamp: Stamp) {
        let (density, row_cells) = (self.pages.density(), self.pages.row_cells());
        let cell = |place: DVec2| {
            let DVec2 { x, y } = place.at_least(DVec2::ZERO).at_most(self.size);
            (x as i32 as usize, y as i32 as usize)
        };
        let (left, bottom) = cell(aabb.min() * density);
        let (right, top) = cell(aabb.max() * density + DVec2::splat(1.0));
        let mut column = left;
        while column < right {
            let (width, first) = ((right - column).min(LANES), self.first_cell + column);
            let covered = u64::from_le_bytes([COVERED; LANES]);
            for row in bottom..top {
                let at = first + row * row_cells;
                let Some(states) = self.states[at..].first_chunk_mut() else { return };
                let old = u64::from_le_bytes(*states);
                if old & covered == 0 {
                    // None of these eight cells has a list to lose.
                    *states = (old | covered >> (8 * (LANES - width))).to_le_bytes();
                    self.heads[at..at + LANES].fill(stamp.alone);
                } else {
                    self.cover_cells(at, (1 << width) - 1, stamp);
                }
            }
            column += LANES;
        }
    }

    /// Covers the cells that are set in `rows`, in this column and row of the open pages.
    pub fn cover_rows(&mut self, [x, y]: [u32; 2], rows: &[u64; PAGE_SIDE], stamp: Stamp) {
        let row_cells = self.pages.row_cells();
        let first = self.first_cell + (y as usize * row_cells + x as usize) * PAGE_SIDE;
        for (row, &columns) in rows.iter().enumerate().filter(|row| *row.1 != 0) {
            self.cover_cells(first + row * row_cells, columns, stamp);
        }
    }

    /// Covers some of the 64 cells from `first` on.
    #[inline(never)]
    fn cover_cells(&mut self, first: usize, columns: u64, stamp: Stamp) {
        for cell in set_bits(columns).map(|column| first + column as usize) {
            self.heads[cell] = match core::mem::replace(&mut self.states[cell], COVERED) {
                EMPTY => stamp.alone,
                _ => self.before(self.heads[cell], stamp),
            };
        }
    }

    /// The list that is the stamp's target, and then another list.
    #[inline(always)]
    fn before(&mut self, next: u32, Stamp { target, layers, alone }: Stamp) -> u32 {
        if self.longer[next as usize] < alone {
            let later = &self.links[next as usize];
            let later_layers = later.layers | later.later_layers;
            self.longer[next as usize] = self.link(Link { target, layers, next, later_layers });
        }
        self.longer[next as usize]
    }

    #[inline(always)]
    fn link(&mut self, link: Link) -> u32 {
        push(&mut self.links, link);
        push(&mut self.longer, 0);
        self.links.len() as u32 - 1
    }

    /// Writes the state of each of some cells, for [`classify`](Self::classify).
    #[inline(always)]
    pub fn read_states(&self, cells: &[u32], out: &mut [u8; 64]) {
        let states = &self.states[..];
        // Runs of a fixed length are unrolled.
        let (runs, rest) = cells.as_chunks::<LANES>();
        for (out, run) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(runs) {
            (0..LANES).for_each(|at| out[at] = states[run[at] as usize]);
        }
        if cells.len() < out.len() {
            let last = rest.iter().map(|&cell| states[cell as usize]).chain(repeat(EMPTY));
            out[runs.len() * LANES..].iter_mut().zip(last).for_each(|(out, state)| *out = state);
        }
    }

    /// A bit for each state that is of a covered cell, and one for each that is in no open page.
    #[inline(always)]
    pub fn classify<S: Simd>(simd: S, states: &[u8; 64]) -> [u64; 2] {
        let (low, high) =
            (u8x32::from_slice(simd, &states[..32]), u8x32::from_slice(simd, &states[32..]));
        [
            low.simd_eq(COVERED).to_bitmask() | high.simd_eq(COVERED).to_bitmask() << 32,
            low.simd_eq(CLOSED).to_bitmask() | high.simd_eq(CLOSED).to_bitmask() << 32,
        ]
    }

    /// For each covered cell, the index of its list's first link; and the links.
    #[inline(always)]
    pub fn lists(&self) -> (&[u32], &[Link]) {
        (&self.heads, &self.links)
    }
}
