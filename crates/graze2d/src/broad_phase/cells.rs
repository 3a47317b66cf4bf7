//! The geometry of a uniform grid: maps a point to its cell, and walks a moving AABB through the
//! cells by a DDA, one column at a time. The walk may give a cell that the AABB only comes near,
//! but never skips one that it touches. The border cells extend outwards without end.

use crate::math::tolerance::{F64_ROUNDING, NEVER_CROSSED};
use crate::math::{Aabb, DVec2, Ordered};
use core::cell::Cell;

/// Adding this to an `f32` of magnitude up to 2²² leaves the nearest whole number in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// The position, cell size and cell counts of a grid.
#[derive(Clone, Copy)]
pub struct Cells {
    pub origin: DVec2,
    /// One over the size of a cell.
    pub density: DVec2,
    /// The columns and the rows; at least one of each.
    pub count: [u32; 2],
    /// In world units: an AABB is also stored in the cells within this distance of it. That covers
    /// the AABB's own rounding to `f32`, and the rounding of a walk of 50,000 cells.
    pub padding: f64,
}

/// The number of the cell at `place`, which is in cells, clamped to `0..count`.
#[inline(always)]
fn clamped(place: f64, count: u32) -> u32 {
    // Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits, which is faster than a
    // cast. Subtracting 0.5 first makes that round down.
    let place = place.at_least(0.25).at_most(f64::from(count) - 0.75);
    ((place - 0.5) + (3u64 << 51) as f64).to_bits() as u32
}

impl Cells {
    pub const ONE: Self =
        Self { origin: DVec2::ZERO, density: DVec2::ZERO, count: [1, 1], padding: 0.0 };

    /// Converts a vector from world units to cells.
    #[inline(always)]
    fn scaled(&self, vector: DVec2) -> DVec2 {
        DVec2::new(vector.x * self.density.x, vector.y * self.density.y)
    }

    /// The cell of a point; on a boundary, either neighbour. It is monotonic in each coordinate.
    #[inline(always)]
    pub fn of(&self, point: DVec2) -> [u32; 2] {
        let place = self.scaled(point - self.origin);
        [clamped(place.x, self.count[0]), clamped(place.y, self.count[1])]
    }

    #[inline(always)]
    pub fn index(&self, [x, y]: [u32; 2]) -> usize {
        y as usize * self.count[0] as usize + x as usize
    }

    pub fn len(&self) -> usize {
        self.count[0] as usize * self.count[1] as usize
    }

    /// The cells that an AABB touches as it moves `by`, a row or column at a time in order of time.
    /// Times run from 0 to 1, and the caller may lower `limit` during the walk.
    #[inline(always)]
    pub fn walk<'a>(&self, aabb: Aabb, by: DVec2, limit: &'a Cell<f64>) -> Walk<'a> {
        let (from, by) = (self.scaled(aabb.center - self.origin), self.scaled(by));
        let half = self.scaled(aabb.half)
            + DVec2::splat(F64_ROUNDING * (1.0 + from.largest() + by.largest()));
        // From here on, x is the axis along which the AABB moves most.
        let swapped = by.y.abs() > by.x.abs();
        let pick = |v: DVec2| core::hint::select_unpredictable(swapped, DVec2::new(v.y, v.x), v);
        let (from, by, half) = (pick(from), pick(by), pick(half));
        let count = [self.count[usize::from(swapped)], self.count[usize::from(!swapped)]];
        let front = half.x.copysign(by.x);
        let column = clamped(from.x - front, count[0]);
        let last = clamped(from.x + by.x + front, count[0]);
        let step = if by.x.is_sign_negative() { u32::MAX } else { 1 };
        let inverse = (1.0 / by.x.abs()).at_most(NEVER_CROSSED);
        let exit_line = f64::from(column) + 0.5 + 0.5f64.copysign(by.x);
        let mut walk = Walk {
            limit,
            swapped,
            column,
            last,
            step,
            exit_time: (exit_line - from.x) * inverse.copysign(by.x),
            inverse,
            half_time: half.x * inverse,
            from_y: from.y,
            by_y: by.y,
            half_y: half.y,
            height: count[1],
            rows: 0..0,
        };
        walk.enter(0.0);
        walk
    }
}

/// The cells on a moving AABB's path. It ends at the first column reached after the time `limit`.
pub struct Walk<'a> {
    limit: &'a Cell<f64>,
    /// Whether x and y are exchanged, so that the walk's columns are the grid's rows.
    swapped: bool,
    column: u32,
    /// The last column.
    last: u32,
    /// 1, or -1 as a wrapping `u32`.
    step: u32,
    /// When the centre reaches the next column.
    exit_time: f64,
    /// One over the move along x: the time to cross a column.
    inverse: f64,
    /// The time to move by half the AABB's width.
    half_time: f64,
    /// The start, the move and the half size across the columns, in cells.
    from_y: f64,
    by_y: f64,
    half_y: f64,
    height: u32,
    /// The rows of the current column that are still to come.
    rows: core::ops::Range<u32>,
}

impl Walk<'_> {
    /// Finds the rows that the AABB covers in the current column, which it enters at time `t`.
    #[inline(always)]
    fn enter(&mut self, t: f64) {
        let leave = if self.column == self.last { 1.0 } else { self.exit_time + self.half_time };
        let leave = leave.at_most(self.limit.get()).at_least(t);
        let (a, b) = (self.from_y + self.by_y * t, self.from_y + self.by_y * leave);
        let bottom = clamped(a.at_most(b) - self.half_y, self.height);
        self.rows = bottom..clamped(a.at_least(b) + self.half_y, self.height) + 1;
    }
}

impl Iterator for Walk<'_> {
    type Item = [u32; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[u32; 2]> {
        if self.rows.is_empty() {
            let t = (self.exit_time - self.half_time).at_least(0.0);
            if self.column == self.last || t > self.limit.get() {
                return None;
            }
            self.column = self.column.wrapping_add(self.step);
            self.exit_time += self.inverse;
            self.enter(t);
        }
        let row = self.rows.next()?;
        Some(core::hint::select_unpredictable(self.swapped, [row, self.column], [self.column, row]))
    }
}
