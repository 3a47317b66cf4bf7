//! Prefix sums along each row of a mask, which count the solid samples of any span in constant
//! time.

use super::{Mask, Point, SAMPLES};

/// For each pattern of eight pixels, the solid samples before each of their 32 columns of samples.
static SOLID_BEFORE: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut index = 0;
    while index < 256 * 32 {
        let (bits, column) = (index / 32, index % 32);
        if column > 0 {
            table[bits][column] = table[bits][column - 1] + (bits >> ((column - 1) / 4) & 1) as u8;
        }
        index += 1;
    }
    table
};

/// The prefix sums of every row. The four rows of samples in a pixel share one row.
pub struct RowSums {
    /// For each group of eight pixels: 256 × the solid samples before the group + the group's bits.
    /// There is a clear row above the image and one below.
    groups: Vec<u32>,
    stride: usize,
    size: [i32; 2],
    /// The solid pixels up to and including each row.
    running: Vec<u32>,
}

/// One row of [`RowSums`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    groups: &'a [u32],
    end: i32,
}

impl Row<'_> {
    /// The solid samples to the left of `x`, which is in quarter pixels and may be anywhere.
    #[inline]
    pub fn before(self, x: i32) -> i32 {
        let x = x.max(0).min(self.end) as usize;
        let group = self.groups[x / 32];
        (group >> 8) as i32 + i32::from(SOLID_BEFORE[group as u8 as usize][x % 32])
    }

    /// How many of the pixels `left..right` are solid.
    pub fn solid_pixels(self, left: i32, right: i32) -> i32 {
        (self.before(right * SAMPLES) - self.before(left * SAMPLES)) / SAMPLES
    }
}

impl RowSums {
    pub fn new(mask: &Mask) -> Self {
        let size = [mask.width() as i32, mask.height() as i32];
        let stride = mask.width() as usize / 8 + 1;
        let mut groups = vec![0; stride * (mask.height() as usize + 2)];
        let (mut running, mut total) = (Vec::new(), 0);
        for (y, row) in (0..size[1]).zip(groups.chunks_mut(stride).skip(1)) {
            let mut solid = 0;
            let bytes = mask.row(y).iter().flat_map(|word| word.to_le_bytes());
            for (group, bits) in row.iter_mut().zip(bytes) {
                *group = (solid * SAMPLES as u32) << 8 | u32::from(bits);
                solid += bits.count_ones();
            }
            total += solid;
            running.push(total);
        }
        Self { groups, stride, size, running }
    }

    /// The row of pixels at `y`, which may be anywhere.
    #[inline]
    pub fn row(&self, y: i32) -> Row<'_> {
        let start = (y.max(-1).min(self.size[1]) + 1) as usize * self.stride;
        Row { groups: &self.groups[start..start + self.stride], end: self.size[0] * SAMPLES }
    }

    pub fn solid_pixels(&self) -> usize {
        self.running.last().map_or(0, |&count| count as usize)
    }

    pub fn solid_samples(&self) -> i64 {
        self.solid_pixels() as i64 * i64::from(SAMPLES * SAMPLES)
    }

    /// Adds the solid samples of each of a row of cells to `cells`. They reach from `top` to
    /// `bottom`, and start at `x` and each `step` from it, which may be negative.
    pub fn add_cells(&self, [top, bottom]: [i32; 2], x: i32, step: i32, cells: &mut [i64]) {
        for y in top.div_euclid(SAMPLES)..=(bottom - 1).div_euclid(SAMPLES) {
            let (row, height) = (self.row(y), bottom.min((y + 1) * SAMPLES) - top.max(y * SAMPLES));
            let mut before = row.before(x);
            for (count, cell) in (1..).zip(&mut *cells) {
                let after = row.before(x + count * step);
                *cell += i64::from(height * (after - std::mem::replace(&mut before, after)).abs());
            }
        }
    }

    /// The solid pixel that has this index in reading order.
    pub fn solid_pixel(&self, index: usize) -> Point {
        let y = self.running.partition_point(|&count| count as usize <= index);
        let rank = (index - y.checked_sub(1).map_or(0, |y| self.running[y] as usize)) as i32;
        let (mut low, mut high) = (0, self.size[0]);
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.row(y as i32).solid_pixels(0, middle) <= rank {
                low = middle;
            } else {
                high = middle;
            }
        }
        [low, y as i32]
    }
}
