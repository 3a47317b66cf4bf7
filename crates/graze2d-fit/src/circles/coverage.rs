//! Rasterises circles onto a grid, to score their union against the sprite as they are added and
//! removed.
//!
//! Invariant: `covered_weight` and `covered_cells` always describe the circles that are painted.

use std::ops::Range;

use super::{Circle, UNITS};
use crate::{
    Bound,
    pixels::{Aabb, Mirrors, Point, SAMPLES, Sprite, round_to_i32},
    random::Random,
};

const MAX_CELLS: f64 = 2_000_000.0;

/// The weight of a wholly solid cell.
pub const FULL: i32 = 64;

/// Square cells over the sprite's sector (see [`Mirrors`]) and a margin round it. A cell beyond the
/// grid is clear, and counts once for each circle that covers it.
pub struct CoverageGrid<'a> {
    sprite: &'a Sprite<'a>,
    /// The grid's top left corner and a cell's side, in circle units.
    origin: Point,
    pub cell_size: i32,
    size: [i32; 2],
    /// The column and row at which mirror lines clip circles, or `i32::MAX` with no line.
    end: [i32; 2],
    /// How solid each cell and its mirror images are, up to `FULL`.
    weights: Vec<u8>,
    /// How many circles cover each cell.
    counts: Vec<u16>,
    /// The cells that have any weight.
    pub solid_cells: Vec<u32>,
    pub total_weight: i64,
    /// The total weight and the number of the cells that at least one circle covers.
    pub covered_weight: i64,
    pub covered_cells: i64,
}

impl<'a> CoverageGrid<'a> {
    /// An empty grid with cells of about `cell_size` circle units. The size is rounded to whole
    /// samples, and raised to keep the grid to about [`MAX_CELLS`].
    pub fn new(sprite: &'a Sprite, mirrors: Mirrors, cell_size: f64) -> Self {
        let [width, height] = sprite.bounds.size();
        let area = mirrors.sector(sprite.bounds.grown(width.min(height) / 4));
        let finest = (area.area() / MAX_CELLS).sqrt() as i32 + 1;
        let side = round_to_i32(cell_size / f64::from(UNITS / SAMPLES)).max(finest);
        let size = area.size().map(|size| (size + side - 1) / side);
        let origin = [0, 1].map(|axis| area.max[axis] - size[axis] * side);
        let images: Vec<Mirrors> = mirrors.images().collect();
        let samples = i64::from(side) * i64::from(side) * images.len() as i64;
        let weight = |cell: i32| {
            let min = [origin[0] + cell % size[0] * side, origin[1] + cell / size[0] * side];
            let corners = [min, min.map(|v| v + side)];
            let solid =
                |image: &Mirrors| sprite.sums.within(Aabb::of(corners.map(|p| image.reflect(p))));
            match images.iter().map(solid).sum::<i64>() {
                0 => 0,
                _ if sprite.bound == Bound::Cover => FULL as u8,
                solid => ((solid * i64::from(FULL) + samples / 2) / samples).max(1) as u8,
            }
        };
        let weights: Vec<u8> = (0..size[0] * size[1]).map(weight).collect();
        Self {
            sprite,
            origin: origin.map(|v| v * (UNITS / SAMPLES)),
            cell_size: side * (UNITS / SAMPLES),
            size,
            end: [0, 1].map(|axis| mirrors.0[axis].map_or(i32::MAX, |_| size[axis])),
            counts: vec![0; weights.len()],
            solid_cells: (0..).zip(&weights).filter(|(_, w)| **w > 0).map(|(i, _)| i).collect(),
            total_weight: weights.iter().map(|&weight| i64::from(weight)).sum(),
            weights,
            covered_weight: 0,
            covered_cells: 0,
        }
    }

    pub fn covered_share(&self) -> f64 {
        self.covered_weight as f64 / self.total_weight as f64
    }

    pub fn is_covered(&self, cell: u32) -> bool {
        self.counts[cell as usize] > 0
    }

    /// A cell's box in circle units.
    pub fn cell_bounds(&self, cell: u32) -> Aabb {
        let place = [cell as i32 % self.size[0], cell as i32 / self.size[0]];
        let min = [0, 1].map(|axis| self.origin[axis] + place[axis] * self.cell_size);
        Aabb { min, max: min.map(|v| v + self.cell_size) }
    }

    /// The centre of a random pixel of a cell, in circle units. It is solid unless every try
    /// misses.
    pub fn solid_point(&self, cell: u32, random: &mut Random) -> Point {
        let min = self.cell_bounds(cell).min;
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

    /// The cells that a circle covers, row by row: the cells whose centre is in it, or under
    /// [`Bound::Cover`] the cells wholly in it.
    #[inline]
    fn spans(&self, circle: Circle) -> impl Iterator<Item = (i32, Range<i32>)> + use<> {
        let scale = 1.0 / f64::from(self.cell_size);
        let [x, y] = [0, 1].map(|axis| f64::from(circle.center[axis] - self.origin[axis]) * scale);
        let radius = f64::from(circle.radius) * scale;
        let inset = if self.sprite.bound == Bound::Cover { 0.5 } else { 0.0 };
        let [right, bottom] = self.end;
        let rows = round_to_i32(y - radius)..round_to_i32(y + radius).min(bottom);
        self.sprite.effort.spend(2 * rows.len() + 24);
        rows.map(move |row| {
            let rise = (f64::from(row) + 0.5 - y).abs() + inset;
            let square = radius * radius - rise * rise;
            let half = if square > 0.0 { square } else { 0.0 }.sqrt() - inset;
            let end = round_to_i32(x + half).min(right);
            (row, round_to_i32(x - half).min(end)..end)
        })
    }

    /// Adds a circle (`sign` 1) or takes it away again (-1).
    pub fn paint(&mut self, circle: Circle, sign: i16) {
        let (mut weight, mut cells) = (0, 0);
        // The count, before this call, of a cell that no other circle covers.
        let alone = u16::from(sign < 0);
        for (row, columns) in self.spans(circle) {
            cells += columns.len() as i64;
            if (0..self.size[1]).contains(&row) {
                let [left, right] = [columns.start, columns.end]
                    .map(|column| (row * self.size[0] + column.clamp(0, self.size[0])) as usize);
                let (mut row_weight, mut shared) = (0, 0);
                for (count, &cell) in
                    self.counts[left..right].iter_mut().zip(&self.weights[left..right])
                {
                    row_weight += u32::from(if *count == alone { cell } else { 0 });
                    shared += u32::from(*count != alone);
                    *count = count.wrapping_add_signed(sign);
                }
                weight += i64::from(row_weight);
                cells -= i64::from(shared);
                self.sprite.effort.spend(8 + (right - left) / 4);
            }
        }
        self.covered_weight += i64::from(sign) * weight;
        self.covered_cells += i64::from(sign) * cells;
    }

    /// Fills `table` so that [`Self::gain`] can score circles within the box round `around`.
    /// Covering a solid cell gains `reward` times what covering a clear one costs.
    pub fn prepare_gains(&self, around: Circle, reward: f64, table: &mut GainTable) {
        let cell = |axis: usize, by: i32| {
            let position = around.center[axis] + by - self.origin[axis];
            position.div_euclid(self.cell_size).clamp(0, self.size[axis])
        };
        let min = [0, 1].map(|axis| cell(axis, -around.radius));
        let max = [0, 1].map(|axis| cell(axis, around.radius + self.cell_size));
        table.bounds = Aabb { min, max };
        let [width, height] = table.bounds.size().map(|size| size as usize);
        table.sums.resize((width + 1) * height, 0);
        self.sprite.effort.spend((width + 12) * height / 2 + 40);
        let rate = round_to_i32((1.0 + reward) * f64::from(GainTable::CELL / FULL));
        for (row, sums) in (min[1]..).zip(table.sums.chunks_exact_mut(width + 1)) {
            let first = (row * self.size[0] + min[0]) as usize;
            let cells =
                self.counts[first..first + width].iter().zip(&self.weights[first..first + width]);
            let mut running = 0;
            sums[0] = 0;
            for (sum, (&count, &weight)) in sums[1..].iter_mut().zip(cells) {
                running +=
                    i64::from(if count > 0 { GainTable::CELL } else { rate * i32::from(weight) });
                *sum = running;
            }
        }
    }

    /// The gain from adding a circle that lies within the table's box, in clear cells. It takes two
    /// look-ups for each row.
    pub fn gain(&self, circle: Circle, table: &GainTable) -> f64 {
        let Aabb { min, max } = table.bounds;
        let width = max[0] - min[0];
        let (mut earned, mut cells) = (0, 0);
        for (row, columns) in self.spans(circle) {
            cells += i64::from(columns.end - columns.start);
            if (min[1]..max[1]).contains(&row) {
                let first = (row - min[1]) * (width + 1);
                let sum = |column: i32| {
                    table.sums[(first + (column - min[0]).max(0).min(width)) as usize]
                };
                earned += sum(columns.end) - sum(columns.start);
            }
        }
        earned as f64 / f64::from(GainTable::CELL) - cells as f64
    }
}

/// Prefix sums along the rows of part of the grid. Every cell of a circle is first charged as a
/// clear one, and these sums are the refunds for cells that are solid or already covered.
#[derive(Default)]
pub struct GainTable {
    bounds: Aabb,
    sums: Vec<i64>,
}

impl GainTable {
    /// The charge for one clear cell, in the fixed-point unit of `sums`.
    const CELL: i32 = 64 * FULL;
}
