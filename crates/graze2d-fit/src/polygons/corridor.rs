//! The distance constraint of a fit to a match: the corridor about the art's edge within which an
//! outline must stay. It is built from distance transforms of the mask.
//!
//! On a grid of cells, the *core* lies deeper in the art than the allowed distance, and the
//! *outskirts* lie farther than that outside it. *Anchors* are solid points near whatever the core
//! is too far from: corners, gun barrels and islands. An outline that encloses the core and the
//! anchors and avoids the outskirts is within the distance both ways. An outline's violation of
//! this is a sum over its edges, as the match is.

use std::cmp::Reverse;

use crate::sort::sort_by_key;
use crate::{
    Mask,
    pixels::{Aabb, Point, SAMPLES, Sprite, round_to_i32, squared_distances},
    rings::{Segment, winding},
};

/// The allowed distance spans from this many cells to twice as many, but a cell is at least a
/// sample. Finer cells would widen the corridor little, and add rows to every trial.
const CELLS: f64 = 10.0;

/// Taken off the distance, in pixels, for the rounding of vertices to `f32`.
const ROUNDING: f64 = 1.0 / 64.0;

/// Keeps an edge along a cell's side from counting as in the cell, in cells.
const CELL_INSET: f64 = 1e-7;

pub struct Corridor {
    /// The grid's top left corner and a cell's side, in quarter pixels. The cells on the grid's
    /// border are all outskirts.
    origin: Point,
    cell: i32,
    size: [i32; 2],
    /// Prefix sums, `size[0] + 1` to a row: the core cells and the outskirts cells before each
    /// column.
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
        let is_beyond = |squared: &i32| f64::from(*squared) > radius * radius;
        let field = |set: &mut dyn Iterator<Item = bool>| squared_distances(size[0] as usize, set);
        let gaps = field(&mut cells.pooled(sprite.mask, 1));
        let depths = field(&mut cells.pooled(sprite.mask, 4).map(|is_full| !is_full));
        let to_core = field(&mut depths.iter().map(is_beyond));
        let to_outskirts = field(&mut gaps.iter().map(is_beyond));

        // An anchor far from the outskirts and deep in the art leaves an outline the most room.
        let room = cells.pooled(&kept, 1).zip(depths.iter().zip(&to_outskirts));
        let room = Vec::from_iter(room.map(|(is_solid, (&depth, &clearance))| {
            if is_solid { (depth as f32).sqrt() + (clearance as f32).sqrt() } else { 0.0 }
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
                counts[0] += i16::from(is_beyond(depth));
                counts[1] += i16::from(is_beyond(gap));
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
        let in_cells = |point: Point| {
            [0, 1].map(|i| f64::from(point[i] - self.origin[i]) / f64::from(self.cell))
        };
        let ([x0, y0], [x1, y1]) = (in_cells(top), in_cells(bottom));
        let floor = |v: f64| round_to_i32(v - 0.5);
        let slope = if y0 < y1 { (x1 - x0) / (y1 - y0) } else { 0.0 };
        let [width, height] = self.size;
        let rows = floor(y0 + CELL_INSET)..floor(y1 - CELL_INSET) + 1;
        let (mut from, mut share) = (x0, 0);
        for y in rows.clone() {
            let below = f64::from(y + 1);
            let to = if below < y1 { x0 + (below - y0) * slope } else { x1 };
            let (least, most) = if from < to { (from, to) } else { (to, from) };
            let row = (y.max(0).min(height - 1) * (width + 1)) as usize;
            let left = self.before[row + floor(least + CELL_INSET).max(0).min(width - 1) as usize];
            let right =
                self.before[row + (floor(most - CELL_INSET) + 1).max(1).min(width) as usize];
            // A cut cell counts twice, since the signed sum below may subtract it once.
            share += 2 * i32::from(right[0] - left[0] + right[1] - left[1]);
            if y0 <= below - 0.5 && below - 0.5 < y1 {
                share += sign * i32::from(left[1] - left[0]);
            }
            from = to;
        }
        let above = |y: i32| self.anchors.partition_point(|anchor| anchor[1] < 2 * y);
        let beside = &self.anchors[above(top[1])..above(bottom[1])];
        let held: i32 = beside.iter().map(|&anchor| winding(segment, anchor)).sum();
        let work = 2 * rows.len() + beside.len() + 12;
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
    fn pooled(&self, mask: &Mask, min_solid: u32) -> impl Iterator<Item = bool> + use<> {
        let halvings = (self.side / SAMPLES).max(1).ilog2();
        let blocks = (0..halvings).fold(mask.clone(), |mask, _| mask.downsampled(min_solid));
        let shift = (SAMPLES / self.side).max(1).ilog2();
        let [columns, rows] = [0, 1].map(|i| self.first[i]..self.first[i] + self.size[i]);
        let cells = rows.flat_map(move |y| columns.clone().map(move |x| [x >> shift, y >> shift]));
        cells.map(move |block| blocks.at(block))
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
