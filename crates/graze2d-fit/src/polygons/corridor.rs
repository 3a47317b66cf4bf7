//! The distance constraint of a fit to a match: the corridor about the art's edge within which an
//! outline must stay. It is built from distance transforms of the mask.
//!
//! On a grid of cells, the *core* lies deeper in the art than the allowed distance, and the
//! *outskirts* lie farther than that outside it. *Anchors* are solid points near whatever the core
//! is too far from: corners, gun barrels and islands. An outline that encloses the core and the
//! anchors and avoids the outskirts is within the distance both ways. An outline's violation of
//! this is a sum over its edges, as the match is.

use std::{borrow::Cow, cmp::Reverse};

use crate::sort::sort_by_key;
use crate::{
    Mask,
    pixels::{Aabb, Point, SAMPLES, Sprite, squared_distances},
    rings::{Segment, winding},
};

/// The allowed distance spans from this many cells to twice as many, but a cell is at least a
/// sample. Finer cells would widen the corridor little, and add rows to every trial.
const CELLS: f64 = 10.0;

/// Taken off the distance, in pixels, for the rounding of vertices to `f32`.
const ROUNDING: f64 = 1.0 / 64.0;

/// Fractional bits of a position in cells.
const FRACTION: u32 = 40;

/// Keeps an edge along a cell's side from counting as in the cell: about 1e-7 cells.
const CELL_INSET: i64 = 1 << 17;

pub struct Corridor {
    /// The grid's top left corner and a cell's side, in quarter pixels. The cells on the grid's
    /// border are all outskirts.
    origin: Point,
    cell: i32,
    size: [i32; 2],
    /// Prefix sums, `size[0] + 1` to a row: the outskirts cells before each column, plus the core
    /// cells, and minus them.
    before: Vec<[i16; 2]>,
    /// The anchors in eighths of a pixel, sorted from the top down.
    anchors: Vec<Point>,
    /// How many cells of violation a missed anchor counts as.
    anchor_weight: i64,
    /// The violation of an empty outline, in cells: the whole core and every anchor.
    empty_cost: i64,
}

impl Corridor {
    /// Builds the corridor for `distance` pixels. That must be at least 1.5 and at least 2% of the
    /// sprite's longer side, which keeps the grid to about a thousand cells a side.
    pub fn new(sprite: &Sprite, distance: f64) -> Self {
        let distance = (distance - ROUNDING) * f64::from(SAMPLES);
        let cell = 1 << ((distance / CELLS) as i32).max(1).ilog2();
        // A cell of several pixels may be solid in one corner only.
        let slack = f64::from((cell - SAMPLES).max(0)) * std::f64::consts::SQRT_2;
        let radius = (distance - slack) / f64::from(cell);
        let Aabb { min, max } = sprite.bounds;
        let margin = radius as i32 + 2;
        let first = min.map(|v| v / cell - margin);
        let size = [0, 1].map(|i| max[i] / cell + margin + 1 - first[i]);
        let cells = Cells { first, size, side: cell };

        let kept = sprite.mask.without_specks();
        let farthest = (radius * radius) as i16;
        let is_beyond = |squared: &i16| *squared > farthest;
        let beyond = |field: &[i16]| Vec::from_iter(field.iter().map(is_beyond));
        // Distances far past the radius make no difference to the choice of anchors.
        let field = |set: &[bool]| squared_distances(size[0] as usize, set, 2 * margin as i16);
        let gaps = field(&cells.pooled(sprite.mask, 1));
        let mut has_clear = cells.pooled(sprite.mask, 4);
        has_clear.iter_mut().for_each(|is_full| *is_full = !*is_full);
        let depths = field(&has_clear);
        let (to_core, to_outskirts) = (field(&beyond(&depths)), field(&beyond(&gaps)));

        // An anchor far from the outskirts and deep in the art leaves an outline the most room.
        let room = cells.pooled(&kept, 1).into_iter().zip(depths.iter().zip(&to_outskirts));
        let room = Vec::from_iter(room.map(|(is_solid, (&depth, &clearance))| {
            if is_solid { f32::from(depth).sqrt() + f32::from(clearance).sqrt() } else { 0.0 }
        }));
        let is_uncovered = |&at: &usize| room[at] > 0.0 && is_beyond(&to_core[at]);
        let mut uncovered = Vec::from_iter((0..room.len()).filter(is_uncovered));
        // The tips of thin parts come first, since an anchor for a tip also serves the cells behind
        // it.
        sort_by_key(&mut uncovered, |&at| (to_outskirts[at], Reverse(to_core[at])));
        let chosen = cells.cover(&uncovered, &room, radius);
        let mut anchors =
            Vec::from_iter(chosen.into_iter().filter_map(|at| cells.point(&kept, at)));
        sort_by_key(&mut anchors, |&[x, y]| (y, x));

        let mut before = Vec::with_capacity(gaps.len() + size[1] as usize);
        let width = size[0] as usize;
        for (depths, gaps) in depths.chunks(width).zip(gaps.chunks(width)) {
            let mut counts = [0, 0];
            before.push(counts);
            for (depth, gap) in depths.iter().zip(gaps) {
                let [core, outskirts] = [is_beyond(depth), is_beyond(gap)].map(i16::from);
                counts = [counts[0] + outskirts + core, counts[1] + outskirts - core];
                before.push(counts);
            }
        }
        let anchor_weight = radius as i64;
        let core = depths.iter().filter(|depth| is_beyond(depth)).count();
        let empty_cost = core as i64 + anchor_weight * anchors.len() as i64;
        Self {
            origin: first.map(|v| v * cell),
            cell,
            size,
            before,
            anchors,
            anchor_weight,
            empty_cost,
        }
    }

    /// An outline's violation in samples, from the sum of [`Self::share`] over its edges. It is 0
    /// for an outline within the corridor.
    pub fn violation(&self, shares: i64) -> i64 {
        (self.empty_cost + shares) * i64::from(self.cell * self.cell)
    }

    /// An edge's term in the count of core and outskirts cells that the outline cuts or has on the
    /// wrong side, and of missed anchors. Also returns the effort that this took.
    pub fn share(&self, segment @ [a, b]: Segment) -> (i64, usize) {
        let (top, bottom, sign) = if a[1] <= b[1] { (a, b, 1) } else { (b, a, -1) };
        let shift = FRACTION - self.cell.ilog2();
        let in_cells = |point: Point| [0, 1].map(|i| i64::from(point[i] - self.origin[i]) << shift);
        let ([x0, y0], [x1, y1]) = (in_cells(top), in_cells(bottom));
        let (one, [width, height]) = (1i64 << FRACTION, self.size.map(i64::from));
        let slope = if y0 < y1 { (x1 - x0) as f64 / (y1 - y0) as f64 } else { 0.0 };
        let rows = (y0 + CELL_INSET) >> FRACTION..((y1 - CELL_INSET) >> FRACTION) + 1;
        // The rows whose middle the edge crosses.
        let crossed = (y0 + one / 2 - 1) >> FRACTION..(y1 + one / 2 - 1) >> FRACTION;
        let step = (slope * one as f64) as i64;
        let mut below = x0 + ((((rows.start + 1) << FRACTION) - y0) as f64 * slope) as i64;
        // The cells that the edge cuts in a row count twice, since the signed sum may subtract them
        // once.
        let clamped = |y: i64, [from, to]: [i64; 2]| {
            let row = y.max(0).min(height - 1) * (width + 1);
            let left = ((from.min(to) + CELL_INSET) >> FRACTION).max(0).min(width - 1);
            let right = (((from.max(to) - CELL_INSET) >> FRACTION) + 1).max(1).min(width);
            let [left, right] =
                [self.before[(row + left) as usize], self.before[(row + right) as usize]];
            2 * i32::from(right[0] - left[0])
                + sign * i32::from(crossed.contains(&y)) * i32::from(left[1])
        };
        let mut share = 0;
        if rows.end - rows.start == 1 {
            share += clamped(rows.start, [x0, x1]);
        } else if !rows.is_empty() {
            let whole = rows.start + 1..rows.end - 1;
            let count = whole.end - whole.start;
            share +=
                clamped(rows.start, [x0, below]) + clamped(whole.end, [below + count * step, x1]);
            let is_in_grid = (0 <= rows.start)
                & (rows.end <= height)
                & (one <= x0.min(x1))
                & (x0.max(x1) <= (width - 1) * one);
            if is_in_grid {
                let (mut left, span) =
                    (below + step.min(0) + CELL_INSET, step.abs() + one - 2 * CELL_INSET);
                let (mut row, mut cut, mut beside) = (whole.start * (width + 1), 0, 0);
                for _ in whole {
                    let at = |x: i64| self.before[(row + (x >> FRACTION)) as usize];
                    cut += i32::from(at(left + span)[0] - at(left)[0]);
                    beside += i32::from(at(left)[1]);
                    (row, left) = (row + width + 1, left + step);
                }
                share += 2 * cut + sign * beside;
            } else {
                for y in whole {
                    share += clamped(y, [below, below + step]);
                    below += step;
                }
            }
        }
        let above = |y: i32| self.anchors.partition_point(|anchor| anchor[1] < 2 * y);
        let beside = &self.anchors[above(top[1])..above(bottom[1])];
        let held: i32 = beside.iter().map(|&anchor| winding(segment, anchor)).sum();
        let work = (rows.end - rows.start).max(0) as usize + 2 * beside.len() + 40;
        (i64::from(share) - self.anchor_weight * i64::from(held), work)
    }
}

/// A grid over the image, whose cells are numbered in reading order.
struct Cells {
    /// The top left cell, counted from the image's corner.
    first: Point,
    size: [i32; 2],
    /// A cell's side in quarter pixels, which is a power of two.
    side: i32,
}

impl Cells {
    /// For each cell, whether any pixel is solid (`min_solid` 1) or all pixels are (4).
    fn pooled(&self, mask: &Mask, min_solid: u32) -> Vec<bool> {
        let halvings = (self.side / SAMPLES).max(1).ilog2();
        let blocks = (0..halvings)
            .fold(Cow::Borrowed(mask), |mask, _| Cow::Owned(mask.downsampled(min_solid)));
        let shift = (SAMPLES / self.side).max(1).ilog2();
        let [columns, rows] = [0, 1].map(|i| self.first[i]..self.first[i] + self.size[i]);
        let mut cells = Vec::new();
        for y in rows {
            if y > self.first[1] && y >> shift == (y - 1) >> shift {
                cells.extend_from_within(cells.len() - columns.len()..);
            } else {
                cells.extend(columns.clone().map(|x| blocks.at([x >> shift, y >> shift])));
            }
        }
        cells
    }

    /// A solid point in a cell, in eighths of a pixel: the cell's centre, or that of one of its
    /// pixels.
    fn point(&self, mask: &Mask, at: usize) -> Option<Point> {
        let cell = [at as i32 % self.size[0], at as i32 / self.size[0]];
        let [left, top] = [0, 1].map(|i| (self.first[i] + cell[i]) * self.side);
        let step = self.side.min(SAMPLES);
        let across = self.side / step;
        let corners =
            (0..across * across).map(|i| [left + i % across * step, top + i / across * step]);
        let solid = corners.filter(|corner| mask.at(corner.map(|v| v / SAMPLES)));
        solid.map(|corner| corner.map(|v| 2 * v + step)).next()
    }

    /// Greedy set cover: picks the cells with the most room, until every point of each `uncovered`
    /// cell is within `radius` cells of a picked cell's centre.
    fn cover(&self, uncovered: &[usize], room: &[f32], radius: f64) -> Vec<usize> {
        let most = radius as i32;
        let offsets = (-most..=most).flat_map(|y| (-most..=most).map(move |x| [x, y]));
        let reaches = |offset: &Point| {
            let [x, y] = offset.map(|v| f64::from(v.abs()) + 0.5);
            x * x + y * y <= radius * radius
        };
        let disc = Vec::from_iter(offsets.filter(reaches).map(|[x, y]| y * self.size[0] + x));
        let around = |at: usize| disc.iter().map(move |&by| at.wrapping_add_signed(by as isize));
        let mut is_covered = vec![false; room.len()];
        let mut picked = Vec::new();
        for &at in uncovered {
            if !is_covered[at] {
                let best =
                    around(at).fold(at, |best, at| if room[at] > room[best] { at } else { best });
                around(best).for_each(|at| is_covered[at] = true);
                picked.push(best);
            }
        }
        picked
    }
}
