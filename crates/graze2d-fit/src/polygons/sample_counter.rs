//! Counts the samples to the left of an edge, by a fixed-point DDA over row prefix sums. Most of a
//! search's time is spent here.

use crate::{
    pixels::{Aabb, SAMPLE_OFFSET, SAMPLES, Sprite},
    rings::Segment,
};

/// Fractional bits of a position along a row. The error after 2¹⁸ rows is below the sample offset.
const FRACTION: u32 = 42;

/// The most entries in a table, which also keeps each of them within `u16`.
const MAX_TABLE: f64 = 8e6;

pub struct SampleCounter<'a> {
    sprite: &'a Sprite<'a>,
    /// The sprite's prefix sums, unpacked to an entry for each column of samples in each row of
    /// pixels of `bounds`. Empty for a very large sprite.
    table: Vec<u16>,
    bounds: Aabb,
}

impl<'a> SampleCounter<'a> {
    pub fn new(sprite: &'a Sprite<'a>) -> Self {
        let margin = (sprite.bounds.longest_side() / SAMPLES / 6 + 2) * SAMPLES;
        let bounds @ Aabb { min, max } = sprite.bounds.grown(margin);
        let mut table = Vec::new();
        if bounds.area() / f64::from(SAMPLES) <= MAX_TABLE {
            for y in min[1] / SAMPLES..max[1] / SAMPLES {
                let row = sprite.sums.row(y);
                table.extend((min[0]..max[0]).map(|x| row.before(x) as u16));
            }
        }
        Self { sprite, table, bounds }
    }

    /// All the samples, and the solid ones, to the left of an edge that runs down.
    #[inline]
    pub fn left_of(&self, [top, bottom]: Segment) -> [i64; 2] {
        let rows = bottom[1] - top[1];
        let one = (1i64 << FRACTION) as f64;
        let slope = f64::from(bottom[0] - top[0]) / f64::from(rows.max(1));
        let offset = f64::from(SAMPLES) * (slope * SAMPLE_OFFSET[1] - SAMPLE_OFFSET[0]);
        let step = (slope * one) as i64;
        let mut x = (i64::from(top[0]) << FRACTION) + ((0.5 + slope / 2.0 + offset) * one) as i64;
        let (mut area, mut solid) = (0, 0);

        let Aabb { min, max } = self.bounds;
        let is_in_table = !self.table.is_empty()
            & (min[0] <= top[0].min(bottom[0]))
            & (top[0].max(bottom[0]) < max[0])
            & (min[1] <= top[1])
            & (bottom[1] <= max[1]);
        if is_in_table {
            self.sprite.effort.spend(rows as usize / 2 + 24);
            let width = (max[0] - min[0]) as usize;
            x -= i64::from(min[0]) << FRACTION;
            for y in (top[1] - min[1]) as usize..(bottom[1] - min[1]) as usize {
                let column = x >> FRACTION;
                area += column;
                solid += i64::from(self.table[y / SAMPLES as usize * width + column as usize]);
                x += step;
            }
            area += i64::from(min[0]) * i64::from(rows);
        } else {
            self.sprite.effort.spend(rows as usize + 24);
            for y in top[1]..bottom[1] {
                let column = x >> FRACTION;
                area += column;
                solid +=
                    i64::from(self.sprite.sums.row(y >> SAMPLES.ilog2()).before(column as i32));
                x += step;
            }
        }
        [area, solid]
    }
}
