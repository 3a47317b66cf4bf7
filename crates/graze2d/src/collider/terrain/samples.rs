//! What a tile of terrain stores: a bit for each sample, and for each crack the exact place at
//! which the surface crosses it (Hermite data, without the normals).
//!
//! An edit sets bits, and moves a crossing only away from the side that it adds to. So it is exact
//! at every crack, whatever came before, and a second one like it changes nothing. Tiles that share
//! a side both apply that rule to it, and so always agree.

use super::lattice::{CLEARANCE, TILE, UNIT, Window};
use super::spans::Spans;
use crate::math::Hasher;
use crate::support::bit_set::set_bits;
use alloc::vec::Vec;

/// A bit for each sample of a tile, by rows.
pub type Bits = [u64; TILE + 1];

#[derive(PartialEq)]
pub struct Samples {
    pub rows: Bits,
    /// For each crack, the places from its lower sample to the surface: row by row, first those
    /// along the row, and then those to the next.
    offsets: Vec<u16>,
}

pub static EMPTY: Samples = Samples { rows: [0; _], offsets: Vec::new() };
pub static SOLID: Samples = Samples { rows: [(2 << TILE) - 1; _], offsets: Vec::new() };

/// What an edit did to a tile.
#[derive(Default)]
pub struct Change {
    pub pixels: u32,
    /// A bit for each column and each row with a sample that changed, or whose crack did.
    pub touched: [u64; 2],
}

/// The cracks that start in a row, along each axis.
#[inline(always)]
fn cracks(rows: &Bits, window: &Window, y: usize) -> [u64; 2] {
    let next = if y < window.last[1] as usize { rows[y + 1] } else { rows[y] };
    [(rows[y] ^ rows[y] >> 1) & window.row() >> 1, rows[y] ^ next]
}

impl Samples {
    #[inline(always)]
    pub fn is_solid(&self, [x, y]: [i32; 2]) -> bool {
        self.rows.get(y as usize).is_some_and(|row| row.unbounded_shr(x as u32) & 1 != 0)
    }

    /// Visits each crack's axis, lower sample and offset.
    #[inline(always)]
    pub fn each_crack(&self, window: &Window, mut visit: impl FnMut(usize, [i32; 2], u16)) {
        let mut offsets = self.offsets.iter();
        for y in 0..=window.last[1] {
            for (axis, cracks) in cracks(&self.rows, window, y as usize).into_iter().enumerate() {
                set_bits(cracks)
                    .zip(&mut offsets)
                    .for_each(|(x, &at)| visit(axis, [x as i32, y], at));
            }
        }
    }

    /// The tile with all that a brush covers made `solid`, or empty; `None` if that changes nothing.
    pub fn edited(&self, window: &Window, brush: &Spans, solid: bool) -> Option<(Self, Change)> {
        let ([left, top], mut rows) = (window.first, self.rows);
        for (row, y) in rows.iter_mut().zip(top..=top + window.last[1]) {
            let covered = brush.covered(y, left) & window.row();
            *row = if solid { *row | covered } else { *row & !covered };
        }
        if self.offsets.is_empty() && rows == self.rows {
            return None;
        }
        self.with_rows(window, rows, |axis, [x, y], is_low_solid, old| {
            let (line, low) = if axis == 0 { (top + y, left + x) } else { (left + x, top + y) };
            let offset = match is_low_solid == solid {
                true => (brush.highest(axis, line, low * UNIT) - low * UNIT).max(old.unwrap_or(0)),
                false => {
                    (brush.lowest(axis, line, low * UNIT) - low * UNIT).min(old.unwrap_or(UNIT))
                }
            };
            let [start, end] = window.bounds[axis].map(|side| side - [x, y][axis] * UNIT);
            offset.max(start.max(0) + CLEARANCE).min(end.min(UNIT) - CLEARANCE)
        })
    }

    /// The tile with only some of its islands, whose samples are `kept`; `None` if those are all.
    pub fn keeping(&self, window: &Window, kept: Bits) -> Option<(Self, Change)> {
        self.with_rows(window, kept, |_, _, _, old| old.unwrap_or(UNIT / 2))
    }

    /// `offset` gets each new crack's axis, its lower sample, whether that is solid, and its old offset.
    #[inline(always)]
    fn with_rows(
        &self,
        window: &Window,
        rows: Bits,
        offset: impl Fn(usize, [i32; 2], bool, Option<i32>) -> i32,
    ) -> Option<(Self, Change)> {
        let (mut offsets, mut old_offsets) = (Vec::new(), self.offsets.iter());
        let (mut change, [left, top]) = (Change::default(), window.first);
        // The last sample is the next tile's first, and one on a border is no pixel.
        let pixels = window.row() >> 1 & !u64::from(left == 0);
        for y in 0..=window.last[1] as usize {
            let [old, new] = [&self.rows, &rows].map(|rows| cracks(rows, window, y));
            let mut touched = rows[y] ^ self.rows[y];
            if y < window.last[1] as usize && (top, y) != (0, 0) {
                change.pixels += (touched & pixels).count_ones();
            }
            for axis in 0..2 {
                for x in set_bits(old[axis] | new[axis]) {
                    let was = if old[axis] >> x & 1 != 0 { old_offsets.next() } else { None };
                    if new[axis] >> x & 1 != 0 {
                        let was = was.map(|&offset| offset.into());
                        let now = offset(axis, [x as i32, y as i32], rows[y] >> x & 1 != 0, was);
                        touched |= u64::from(was != Some(now)) << x;
                        if offsets.is_empty() {
                            offsets.reserve_exact(3 * TILE);
                        }
                        offsets.push(now as u16);
                    }
                }
            }
            change.touched =
                [change.touched[0] | touched, change.touched[1] | u64::from(touched != 0) << y];
        }
        (change.touched[0] != 0).then_some((Self { rows, offsets }, change))
    }

    pub fn is_uniform(&self) -> bool {
        self.offsets.is_empty()
    }

    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher::new();
        self.rows.iter().fold(&mut hasher, |hasher, &row| hasher.word(row));
        self.offsets.iter().fold(&mut hasher, |hasher, &offset| hasher.word(offset)).finish()
    }
}
