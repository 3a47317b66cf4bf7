//! Paints capsules onto a grid, to score their union against the sprite as they are added and
//! removed.
//!
//! Invariant: `covered_weight` and `covered_cells` always describe the capsules that are painted.

use std::ops::Range;

use wide::f32x4;

use super::{
    capsule::{Capsule, UNITS},
    raster::{Raster, STRIP, total, whole},
};
use crate::{
    Bound,
    pixels::{Aabb, Mirrors, Point, SAMPLES, Sprite, round_to_i32},
    random::Random,
};

const MAX_CELLS: f64 = 1_000_000.0;

/// The most cells along a side, which keeps positions in `f32` accurate to 0.001 cells.
const MAX_SIDE: i32 = 4096;

/// The weight of a wholly solid cell.
pub const FULL: i32 = 64;

/// Square cells over the sprite's sector (see [`Mirrors`]) and a margin round it. A cell beyond the
/// grid is clear, and counts once for each capsule that covers it.
///
/// Cells are numbered strip by strip, and each strip row by row.
pub struct CoverageGrid<'a> {
    sprite: &'a Sprite<'a>,
    /// The grid's top left corner and a cell's side, in capsule units.
    origin: Point,
    pub cell_size: i32,
    strips: i32,
    rows: i32,
    /// The column and row at which mirror lines clip capsules, or `i32::MAX / 2` with no line.
    end: [i32; 2],
    /// How solid each cell and its mirror images are, up to `FULL`.
    weights: Vec<f32x4>,
    /// How many capsules cover each cell.
    counts: Vec<f32x4>,
    /// The cells that have any weight.
    pub solid_cells: Vec<u32>,
    pub total_weight: i64,
    /// The total weight and the number of the cells that at least one capsule covers.
    pub covered_weight: i64,
    pub covered_cells: i64,
}

impl<'a> CoverageGrid<'a> {
    /// An empty grid with cells of about `cell_size` capsule units. The size is rounded to whole
    /// samples, and raised to keep the grid to about [`MAX_CELLS`] and [`MAX_SIDE`].
    pub fn new(sprite: &'a Sprite, mirrors: Mirrors, cell_size: f64) -> Self {
        let [width, height] = sprite.bounds.size();
        let area = mirrors.sector(sprite.bounds.grown(width.min(height) / 4));
        let finest =
            ((area.area() / MAX_CELLS).sqrt() as i32).max(area.longest_side() / MAX_SIDE) + 1;
        let side = round_to_i32(cell_size / f64::from(UNITS / SAMPLES)).max(finest);
        let [columns, rows] = area.size().map(|size| (size + side - 1) / side);
        let strips = (columns + STRIP - 1) / STRIP;
        let size = [strips * STRIP, rows];
        let origin = [0, 1].map(|axis| area.max[axis] - size[axis] * side);

        let samples = i64::from(side) * i64::from(side) * i64::from(mirrors.copies());
        let mut weights = vec![f32x4::ZERO; (strips * rows) as usize];
        let mut solid = vec![0; size[0] as usize];
        for row in 0..rows {
            solid.fill(0);
            let min = [origin[0], origin[1] + row * side];
            for image in mirrors.images() {
                let [from, to] = [min, min.map(|v| v + side)].map(|corner| image.reflect(corner));
                sprite.sums.add_cells(
                    [from[1].min(to[1]), from[1].max(to[1])],
                    from[0],
                    to[0] - from[0],
                    &mut solid,
                );
            }
            for (column, &solid) in (0..).zip(&solid).filter(|(_, solid)| **solid > 0) {
                let share = ((solid * i64::from(FULL) + samples / 2) / samples).max(1) as i32;
                let weight = if sprite.bound == Bound::Cover { FULL } else { share };
                let strip = &mut weights[(column / STRIP * rows + row) as usize];
                strip.as_mut_array()[(column % STRIP) as usize] = weight as f32;
            }
        }
        let cells = weights.iter().flat_map(|strip| strip.to_array());
        Self {
            sprite,
            origin: origin.map(|v| v * (UNITS / SAMPLES)),
            cell_size: side * (UNITS / SAMPLES),
            strips,
            rows,
            end: [0, 1].map(|axis| mirrors.0[axis].map_or(i32::MAX / 2, |_| size[axis])),
            counts: vec![f32x4::ZERO; weights.len()],
            solid_cells: (0..).zip(cells).filter(|(_, w)| *w > 0.0).map(|(i, _)| i).collect(),
            total_weight: weights.iter().map(|&strip| total(strip) as i64).sum(),
            weights,
            covered_weight: 0,
            covered_cells: 0,
        }
    }

    pub fn covered_share(&self) -> f64 {
        self.covered_weight as f64 / self.total_weight as f64
    }

    pub fn is_covered(&self, cell: u32) -> bool {
        self.counts[cell as usize / STRIP as usize].as_array()[cell as usize % STRIP as usize] > 0.0
    }

    /// A cell's top left corner, in capsule units.
    pub fn corner(&self, cell: u32) -> Point {
        let (at, lane) = (cell as i32 / STRIP, cell as i32 % STRIP);
        let place = [at / self.rows * STRIP + lane, at % self.rows];
        [0, 1].map(|axis| self.origin[axis] + place[axis] * self.cell_size)
    }

    /// The centre of a random pixel of a cell, in capsule units. It is solid unless every try
    /// misses.
    pub fn solid_point(&self, cell: u32, random: &mut Random) -> Point {
        let min = self.corner(cell);
        let mut pixel = [0, 0];
        for _ in 0..4 * self.cell_size {
            self.sprite.effort.spend(8);
            pixel =
                min.map(|v| (v + random.below(self.cell_size as usize) as i32).div_euclid(UNITS));
            if self.sprite.mask.at(pixel) {
                break;
            }
        }
        pixel.map(|v| v * UNITS + UNITS / 2)
    }

    /// The cells that a capsule covers: those whose centre is in it, or under [`Bound::Cover`]
    /// those wholly in it.
    #[inline]
    fn raster(&self, Capsule { ends, radius }: Capsule) -> Raster {
        let scale = 1.0 / self.cell_size as f32;
        let ends =
            ends.map(|end| [0, 1].map(|axis| (end[axis] - self.origin[axis]) as f32 * scale));
        Raster::new(ends, radius as f32 * scale, self.end, self.sprite.bound == Bound::Cover)
    }

    fn cells(&self, strip: i32, rows: &Range<i32>) -> Range<usize> {
        (strip * self.rows + rows.start) as usize..(strip * self.rows + rows.end) as usize
    }

    /// Adds a capsule (`sign` 1) or takes it away again (-1).
    pub fn paint(&mut self, capsule: Capsule, sign: i16) {
        let (mut weight, mut cells) = (0.0, 0.0);
        // The count, before this call, of a cell that no other capsule covers.
        let (alone, step) = (f32x4::splat((sign < 0).into()), f32x4::splat(sign.into()));
        let raster = self.raster(capsule);
        for strip in raster.strips() {
            let [top, bottom] = raster.runs(strip);
            let (mut weights, mut own) = (f32x4::ZERO, bottom - top);
            let first = whole(top).into_iter().fold(self.rows, i32::min).max(0);
            let rows = first..whole(bottom).into_iter().fold(first, i32::max).min(self.rows);
            if (0..self.strips).contains(&strip) {
                let (at, mut row) = (self.cells(strip, &rows), f32x4::splat(first as f32));
                for (count, &weight) in self.counts[at.clone()].iter_mut().zip(&self.weights[at]) {
                    let is_covered = row.simd_ge(top) & row.simd_lt(bottom);
                    weights += weight & is_covered & count.simd_eq(alone);
                    own -= f32x4::ONE & is_covered & count.simd_gt(alone);
                    *count += step & is_covered;
                    row += f32x4::ONE;
                }
            }
            self.sprite.effort.spend(14 + rows.len());
            (weight, cells) = (weight + total(weights), cells + total(own));
        }
        self.covered_weight += i64::from(sign) * weight as i64;
        self.covered_cells += i64::from(sign) * cells as i64;
    }

    /// Fills `table` so that [`Self::gain`] can score capsules within `bounds`. Covering a solid
    /// cell gains `reward` times what covering a clear one costs.
    pub fn prepare_gains(&self, bounds: Aabb, reward: f64, table: &mut GainTable) {
        let span = |axis: usize, unit: i32, count: i32| {
            let at = |corner: Point| (corner[axis] - self.origin[axis]).div_euclid(unit);
            at(bounds.min).clamp(0, count)..(at(bounds.max) + 1).clamp(0, count)
        };
        table.strips = span(0, self.cell_size * STRIP, self.strips);
        table.rows = span(1, self.cell_size, self.rows);
        let height = table.rows.len() + 1;
        if table.sums.len() < table.strips.len() * height {
            table.sums.resize(table.strips.len() * height, f32x4::ZERO);
        }
        self.sprite.effort.spend(table.strips.len() * (height + 12) * 2 / 3 + 40);
        let rate = f32x4::splat(((1.0 + reward) / f64::from(FULL)) as f32);
        for (strip, sums) in table.strips.clone().zip(table.sums.chunks_mut(height)) {
            let at = self.cells(strip, &table.rows);
            let cells = self.counts[at.clone()].iter().zip(&self.weights[at]);
            let mut running = f32x4::ZERO;
            sums[0] = running;
            for (sum, (&count, &weight)) in sums[1..].iter_mut().zip(cells) {
                running += count.simd_gt(f32x4::ZERO).select(f32x4::ONE, rate * weight);
                *sum = running;
            }
        }
    }

    /// The gain from adding a capsule that lies within the table's box, in clear cells. It takes
    /// two look-ups for each column.
    pub fn gain(&self, capsule: Capsule, table: &GainTable) -> f64 {
        let (raster, height) = (self.raster(capsule), table.rows.len() + 1);
        let [first, last] = [table.rows.start, table.rows.end].map(|row| f32x4::splat(row as f32));
        let (strips, mut gains) = (raster.strips(), f32x4::ZERO);
        self.sprite.effort.spend(5 * strips.len() + 16);
        for strip in strips {
            let [top, bottom] = raster.runs(strip);
            gains -= bottom - top;
            if table.strips.contains(&strip) {
                let sums = &table.sums[(strip - table.strips.start) as usize * height..][..height];
                let above = |rows: f32x4| {
                    let rows = whole(rows.fast_max(first).fast_min(last) - first);
                    f32x4::from_array(std::array::from_fn(|lane| {
                        sums[rows[lane] as usize].as_array()[lane]
                    }))
                };
                gains += above(bottom) - above(top);
            }
        }
        total(gains)
    }
}

/// Prefix sums down the columns of part of the grid, in clear cells. Every cell of a capsule is
/// first charged as a clear one, and these sums are the refunds for cells that are solid or already
/// covered.
#[derive(Default)]
pub struct GainTable {
    strips: Range<i32>,
    rows: Range<i32>,
    sums: Vec<f32x4>,
}
