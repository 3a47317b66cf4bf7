//! Rasterises a capsule onto a grid, four columns at a time. The cells that it covers are one
//! run of rows in each column.

use std::ops::Range;

use wide::f32x4;

/// A *strip* is this many columns of a grid.
pub const STRIP: i32 = 4;

/// Adding this to a float under 2²² rounds it to a whole number, which is left in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// More than the error of a position, in cells.
pub const ROUNDING: f32 = 0.004;

/// A capsule in cells, from the grid's top left corner.
pub struct Raster {
    /// The left end, and the step from it to the right end.
    start: [f32; 2],
    axis: [f32; 2],
    radius: f32,
    /// How far right of the axis the upper side lies, and the lower one left of it.
    lean: f32,
    /// The column and the row from which nothing is covered.
    end: [i32; 2],
    /// Whether it covers only the cells that are wholly in it, and not all whose centre is.
    is_inset: bool,
}

impl Raster {
    pub fn new([a, b]: [[f32; 2]; 2], radius: f32, end: [i32; 2], is_inset: bool) -> Self {
        let radius = if is_inset { (radius - ROUNDING).max(0.0) } else { radius };
        let (start, axis) = match a[0] <= b[0] {
            true => (a, [b[0] - a[0], b[1] - a[1]]),
            false => (b, [a[0] - b[0], a[1] - b[1]]),
        };
        let lean = match axis[1] {
            0.0 => 0.0,
            down => radius * down / (axis[0] * axis[0] + down * down).sqrt(),
        };
        Self { start, axis, radius, lean, end, is_inset }
    }

    /// The strips that may have a covered cell. They may lie beyond the grid.
    #[inline]
    pub fn strips(&self) -> Range<i32> {
        let [left, right] = [-self.radius, self.axis[0] + self.radius]
            .map(|x| whole(f32x4::splat(self.start[0] + x))[0]);
        left.div_euclid(STRIP)..(right.min(self.end[0]) + STRIP - 1).div_euclid(STRIP)
    }

    /// For each column of a strip, the first covered row and the row after the last.
    #[inline(always)]
    pub fn runs(&self, strip: i32) -> [f32x4; 2] {
        let splat = f32x4::splat;
        let columns = splat((strip * STRIP) as f32) + f32x4::from_array([0.5, 1.5, 2.5, 3.5]);
        let [top, bottom] = if self.is_inset {
            let [left, right] =
                [self.heights(columns - f32x4::HALF), self.heights(columns + f32x4::HALF)];
            [left[0].fast_max(right[0]) + f32x4::HALF, left[1].fast_min(right[1]) - f32x4::HALF]
        } else {
            self.heights(columns)
        };
        let round = |rows: f32x4| (rows + splat(ROUNDER)) - splat(ROUNDER);
        let bottom = round(bottom).fast_min(splat(self.end[1] as f32));
        let is_clipped = columns.simd_gt(splat(self.end[0] as f32));
        [is_clipped.select(bottom, round(top).fast_min(bottom)), bottom]
    }

    /// The capsule's top and bottom at each `x`. They are equal beyond its ends.
    #[inline(always)]
    fn heights(&self, x: f32x4) -> [f32x4; 2] {
        let splat = f32x4::splat;
        let (x, y) = (x - splat(self.start[0]), splat(self.start[1]));
        let half_chord =
            |x: f32x4| (splat(self.radius * self.radius) - x * x).fast_max(f32x4::ZERO).sqrt();
        if self.axis == [0.0; 2] {
            let half = half_chord(x);
            return [y - half, y + half];
        }
        // At each `x`, a side is that of the one circle along the axis that touches it there.
        let side = |lean: f32, sign: f32| {
            let t = (x - splat(lean)) * splat(1.0 / self.axis[0].max(1e-6));
            let t = t.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
            y + t * splat(self.axis[1]) + splat(sign) * half_chord(x - t * splat(self.axis[0]))
        };
        [side(self.lean, -1.0), side(-self.lean, 1.0)]
    }
}

/// Each lane, rounded to the nearest integer.
#[inline(always)]
pub fn whole(values: f32x4) -> [i32; 4] {
    let bits = (values + f32x4::splat(ROUNDER)).to_array().map(f32::to_bits);
    bits.map(|bits| bits.wrapping_sub(ROUNDER.to_bits()) as i32)
}

/// The sum of the lanes, in an order that is the same on every machine.
pub fn total(values: f32x4) -> f64 {
    values.to_array().into_iter().map(f64::from).sum()
}
