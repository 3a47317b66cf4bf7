//! A rectangle of cells, and the walk of a moving box through it.

use crate::math::tolerance::{F64_ROUNDING, NEVER_CROSSED};
use crate::math::{Aabb, DVec2, Ordered};
use core::cell::Cell;

/// The cells on the border take all that lies beyond it.
#[derive(Clone, Copy)]
pub struct Cells {
    pub origin: DVec2,
    /// One over the size of a cell.
    pub density: DVec2,
    /// At least one each way.
    pub count: [u32; 2],
    /// A box is also in the cells this near to it. That is more than its own rounding to `f32`,
    /// and than that of a walk of 50,000 cells.
    pub rounding: f64,
}

#[inline(always)]
fn clamped(place: f64, count: u32) -> u32 {
    // Rounds down, by way of the nearest whole number in the low bits of a sum with 2⁵².
    let place = place.at_least(0.25).at_most(f64::from(count) - 0.75);
    ((place - 0.5) + (3u64 << 51) as f64).to_bits() as u32
}

impl Cells {
    pub const ONE: Self =
        Self { origin: DVec2::ZERO, density: DVec2::ZERO, count: [1, 1], rounding: 0.0 };

    #[inline(always)]
    pub fn scaled(&self, vector: DVec2) -> DVec2 {
        DVec2::new(vector.x * self.density.x, vector.y * self.density.y)
    }

    /// The cell of a point; on a boundary, either. It never falls as a coordinate rises.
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

    /// The cells that a box touches as it moves `by`, a row or column at a time in order of time.
    #[inline(always)]
    pub fn walk<'a>(&self, bounds: Aabb, by: DVec2, limit: &'a Cell<f64>) -> Walk<'a> {
        let (from, by) = (self.scaled(bounds.center - self.origin), self.scaled(by));
        let half = self.scaled(bounds.half)
            + DVec2::splat(F64_ROUNDING * (1.0 + from.largest() + by.largest()));
        // From here on, x is the axis along which it moves most.
        let swapped = by.y.abs() > by.x.abs();
        let pick = |v: DVec2| core::hint::select_unpredictable(swapped, DVec2::new(v.y, v.x), v);
        let (from, by, half) = (pick(from), pick(by), pick(half));
        let count = [self.count[usize::from(swapped)], self.count[usize::from(!swapped)]];
        let lead = half.x.copysign(by.x);
        let (column, last) =
            (clamped(from.x - lead, count[0]), clamped(from.x + by.x + lead, count[0]));
        let step = if by.x.is_sign_negative() { u32::MAX } else { 1 };
        let pace = (1.0 / by.x.abs()).at_most(NEVER_CROSSED);
        // When the centre leaves the first column.
        let next = (f64::from(column) + 0.5 + 0.5f64.copysign(by.x) - from.x) * pace.copysign(by.x);
        let mut walk = Walk {
            limit,
            swapped,
            column,
            last,
            step,
            next,
            pace,
            lag: half.x * pace,
            across: [from.y, by.y, half.y],
            height: count[1],
            rows: 0..0,
        };
        walk.enter(0.0);
        walk
    }
}

/// Ends at the first column that the box reaches after the time `limit`.
pub struct Walk<'a> {
    limit: &'a Cell<f64>,
    swapped: bool,
    column: u32,
    last: u32,
    step: u32,
    /// When the centre reaches the next column.
    next: f64,
    /// The time to cross a column.
    pace: f64,
    /// The time between the box's front, its centre and its back.
    lag: f64,
    /// The start, the move and the half size on the other axis.
    across: [f64; 3],
    height: u32,
    rows: core::ops::Range<u32>,
}

impl Walk<'_> {
    #[inline(always)]
    fn enter(&mut self, t: f64) {
        let leave = if self.column == self.last { 1.0 } else { self.next + self.lag };
        let [from, by, half] = self.across;
        let (a, b) = (from + by * t, from + by * leave.at_most(self.limit.get()).at_least(t));
        self.rows = clamped(a.at_most(b) - half, self.height)
            ..clamped(a.at_least(b) + half, self.height) + 1;
    }
}

impl Iterator for Walk<'_> {
    type Item = [u32; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[u32; 2]> {
        if self.rows.is_empty() {
            let t = (self.next - self.lag).at_least(0.0);
            if self.column == self.last || t > self.limit.get() {
                return None;
            }
            self.column = self.column.wrapping_add(self.step);
            self.next += self.pace;
            self.enter(t);
        }
        let row = self.rows.next()?;
        Some(core::hint::select_unpredictable(self.swapped, [row, self.column], [self.column, row]))
    }
}
