//! The layout of the spatial hash. Space is cut into *pages* of 64 × 64 square cells, and only the
//! pages that are asked for get a place in the table, so nothing depends on how far apart they are.
//! Bullets go in, and the number of each one's cell in the table comes out.
//!
//! Pages that lie close together keep their arrangement, as a *window*, and are found by
//! arithmetic. Others are stacked, and found through a hashed directory.

use super::cells::ROUNDER;
use crate::math::simd::{LANES, splat};
use crate::math::{DVec2, Vec2};
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// The cells along each side of a page.
pub const PAGE_SIDE: usize = 64;
const PAGE_CELLS: usize = PAGE_SIDE * PAGE_SIDE;

/// The highest cell number, either way. A page's number then fits an `i16`, and is not its least.
const MAX_CELL: f32 = ((1 << 21) - 2 * PAGE_SIDE) as f32;
/// The key of no page.
const NO_PAGE: u32 = 0x8000_8000;
/// Pages make a window if that takes at most this many times their number.
const MAX_WINDOW: usize = 4;
/// The most pages, so that the number of a cell fits a `u32`.
pub const MAX_PAGES: usize = 1 << 14;

/// A page's column and row, in the low and the high half. That is its key in the directory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Page(u32);

impl Page {
    fn new([x, y]: [u32; 2]) -> Self {
        Self(x & 0xffff | y << 16)
    }

    fn place(self) -> [i32; 2] {
        [self.0 as i16, (self.0 >> 16) as i16].map(i32::from)
    }
}

/// A rectangle of pages.
#[derive(Clone, Copy)]
pub struct Window {
    first: [i32; 2],
    /// The pages across and down.
    pub size: [u32; 2],
}

impl From<Page> for Window {
    fn from(page: Page) -> Self {
        Self { first: page.place(), size: [1; 2] }
    }
}

impl Window {
    /// `None` if the pages fill too little of it.
    fn around(pages: impl Iterator<Item = (Page, bool)>) -> Option<Self> {
        let (mut min, mut max, mut count) = ([i32::MAX; 2], [i32::MIN; 2], 0);
        for page in pages.map(|(page, _)| page.place()) {
            min = [0, 1].map(|axis| min[axis].min(page[axis]));
            max = [0, 1].map(|axis| max[axis].max(page[axis]));
            count += 1;
        }
        let size = [0, 1].map(|axis| max[axis].abs_diff(min[axis]).saturating_add(1));
        let area = u64::from(size[0]) * u64::from(size[1]);
        (area <= (MAX_WINDOW * count) as u64).then_some(Self { first: min, size })
    }
}

#[derive(Clone, Copy)]
struct Entry {
    key: u32,
    /// The number of the page's first cell. The first page of a stack is for all that have no entry.
    first_cell: u32,
}

#[derive(Default)]
pub struct Pages {
    /// One over the side of a cell.
    density: f32,
    /// The cells in a row of the table.
    row_cells: u32,
    /// The table has a column and a row of cells past the window, for all that is outside it.
    pub window: Option<Window>,
    /// Without a window: an open-addressed table whose length is a power of two, and its entries.
    directory: Vec<Entry>,
    stacked: u32,
}

/// The most bullets in one look-up.
pub const LOOKUP: usize = 1024;

/// The cells of some bullets.
pub struct Lookup {
    pub cells: [u32; LOOKUP],
    /// Scratch space for the keys of their pages, and for the states of their cells.
    keys: [u32; LOOKUP],
    pub states: [[u8; 64]; LOOKUP / 64],
}

impl Lookup {
    pub fn new() -> Self {
        Self { cells: [0; _], keys: [0; _], states: [[0; _]; _] }
    }
}

impl Pages {
    /// The least side of a cell with which a point this far from the origin is well in range.
    pub fn least_side(farthest: f32) -> f32 {
        farthest / (0.5 * MAX_CELL)
    }

    pub fn set_side(&mut self, side: f32) {
        self.density = 1.0 / side;
    }

    #[inline(always)]
    pub fn density(&self) -> f64 {
        self.density.into()
    }

    #[inline(always)]
    pub fn row_cells(&self) -> usize {
        self.row_cells as usize
    }

    /// The page of a point; `None` if it is too far from the origin, or NaN.
    #[inline]
    pub fn page_of(&self, point: Vec2) -> Option<Page> {
        let place = (point * self.density).to_array();
        let page = Page::new(place.map(|place| (place + ROUNDER).to_bits() >> 6));
        place.iter().all(|place| place.abs() <= MAX_CELL).then_some(page)
    }

    /// The corner of the first cell. Rounding to the nearest puts it half a cell early.
    pub fn corner(&self, Window { first, .. }: Window) -> DVec2 {
        let [x, y] = first.map(|page| (f64::from(page) * PAGE_SIDE as f64 - 0.5) / self.density());
        DVec2::new(x, y)
    }

    /// Makes room for some pages, of which it may leave out those that are not `needed`. Returns the
    /// number of cells in the table.
    pub fn lay_out(&mut self, pages: impl Iterator<Item = (Page, bool)> + Clone) -> usize {
        self.window = Window::around(pages.clone())
            .or_else(|| Window::around(pages.clone().filter(|page| page.1)));
        if let Some(Window { size: [columns, rows], .. }) = self.window {
            self.row_cells = columns * PAGE_SIDE as u32 + LANES as u32;
            return (PAGE_SIDE * rows as usize + 1) * self.row_cells();
        }
        let count = pages.count();
        (self.row_cells, self.stacked) = (PAGE_SIDE as u32, 0);
        self.directory.clear();
        let vacant = Entry { key: NO_PAGE, first_cell: 0 };
        self.directory.resize((16 * count).next_power_of_two().max(2), vacant);
        (count + 1) * PAGE_CELLS
    }

    /// Gives one page or the whole window its place, and returns the number of its first cell;
    /// `None` if it was left out.
    pub fn place(&mut self, pages: Window) -> Option<u32> {
        if let Some(Window { first, size }) = self.window {
            let [x, y] = [0, 1].map(|axis| (pages.first[axis] - first[axis]) as u32);
            return (x < size[0] && y < size[1]).then(|| (y * self.row_cells + x) << 6);
        }
        self.stacked += 1;
        let (Page(key), first_cell) =
            (Page::new(pages.first.map(i32::cast_unsigned)), self.stacked * PAGE_CELLS as u32);
        let place = probe(&self.directory, key);
        self.directory[place] = Entry { key, first_cell };
        Some(first_cell)
    }

    /// A cell that is in no page.
    pub fn nowhere(&self) -> u32 {
        self.window.map_or(0, |window| window.size[0] << 6)
    }

    /// Finds the cell of each bullet's midpoint. One that moves by more than `max_move` on an axis
    /// is in no page. `moves` is empty for bullets that stand still.
    #[inline(always)]
    pub fn locate<S: Simd>(
        &self,
        simd: S,
        starts: &[[f32; 2]],
        (moves, max_move): (&[[f32; 2]], f32),
        Lookup { cells, keys, .. }: &mut Lookup,
    ) {
        let bullets = Midpoints { starts, moves, max_move, density: self.density };
        let cell_groups = cells.as_chunks_mut::<LANES>().0;
        if let Some(Window { first, size }) = self.window {
            let origin = first.map(|page| ROUNDER.to_bits().wrapping_add_signed(page << 6));
            let (past, row_cells) = (size.map(|pages| pages << 6), self.row_cells);
            return bullets.each_group(
                simd,
                #[inline(always)]
                |group, [x, y]| {
                    // A number before the origin wraps around, and is clamped as one past the end is.
                    let (x, y) = ((x - origin[0]).min(past[0]), (y - origin[1]).min(past[1]));
                    cell_groups[group % (LOOKUP / LANES)] = (y * row_cells + x).to_array();
                },
            );
        }
        let key_groups = keys.as_chunks_mut::<LANES>().0;
        bullets.each_group(
            simd,
            #[inline(always)]
            |group, [x, y]| {
                let origin = (ROUNDER - MAX_CELL).to_bits();
                let is_in_range = (x - origin).max(y - origin).simd_le(2 * MAX_CELL as u32);
                let key = (x >> 6) & 0xffff | (y >> 6) << 16;
                key_groups[group % (LOOKUP / LANES)] =
                    is_in_range.select(key, u32x8::splat(simd, NO_PAGE)).to_array();
                cell_groups[group % (LOOKUP / LANES)] = ((y & 63) << 6 | x & 63).to_array();
            },
        );
        let directory = &self.directory[..];
        for (cell, &key) in cells.iter_mut().zip(&keys[..starts.len()]) {
            *cell += directory[probe(directory, key)].first_cell;
        }
    }
}

/// The place in the directory that has this key, or else the vacant one where it belongs.
#[inline(always)]
fn probe(directory: &[Entry], key: u32) -> usize {
    // Multiplicative hashing. The two halves of this factor spread a patch of pages evenly.
    let hash = u64::from(key.wrapping_mul(0xc13f_91e1));
    let mut place = ((hash * directory.len() as u64) >> 32) as usize;
    while directory[place].key != key && directory[place].key != NO_PAGE {
        place = (place + 1) & (directory.len() - 1);
    }
    place
}

#[derive(Clone, Copy)]
struct Midpoints<'a> {
    starts: &'a [[f32; 2]],
    moves: &'a [[f32; 2]],
    max_move: f32,
    density: f32,
}

impl Midpoints<'_> {
    /// Visits the columns and rows of eight bullets at a time, each plus the bits of [`ROUNDER`].
    #[inline(always)]
    fn each_group<S: Simd>(self, simd: S, mut visit: impl FnMut(usize, [u32x8<S>; 2])) {
        let (starts, last_starts) = self.starts.as_chunks::<LANES>();
        let (moves, last_moves) = self.moves.as_chunks::<LANES>();
        if self.moves.is_empty() {
            for (group, starts) in starts.iter().enumerate() {
                visit(group, self.numbers(simd, starts, None));
            }
        }
        for (group, (starts, moves)) in starts.iter().zip(moves).enumerate() {
            visit(group, self.numbers(simd, starts, Some(moves)));
        }
        if !last_starts.is_empty() {
            let mut last = [[[0.0; 2]; LANES]; 2];
            last[0][..last_starts.len()].copy_from_slice(last_starts);
            last[1][..last_moves.len()].copy_from_slice(last_moves);
            visit(starts.len(), self.numbers(simd, &last[0], Some(&last[1])));
        }
    }

    /// A number is far out of range for NaN, and for a move that is too long.
    #[inline(always)]
    fn numbers<S: Simd>(
        self,
        simd: S,
        starts: &[[f32; 2]; LANES],
        moves: Option<&[[f32; 2]; LANES]>,
    ) -> [u32x8<S>; 2] {
        let mut halves = [splat(simd, 0.0); 2];
        for (half, number) in halves.iter_mut().enumerate() {
            let lanes = half * LANES..(half + 1) * LANES;
            let start = f32x8::from_slice(simd, &starts.as_flattened()[lanes.clone()]);
            *number = match moves {
                None => start * self.density + ROUNDER,
                Some(moves) => {
                    let by = f32x8::from_slice(simd, &moves.as_flattened()[lanes]);
                    let middle = (start + by * 0.5) * self.density + ROUNDER;
                    by.abs().simd_le(self.max_move).select(middle, splat(simd, 0.0))
                }
            };
        }
        let (x, y) = halves[0].deinterleave(halves[1]);
        [x.to_bits(), y.to_bits()]
    }
}
