//! Conservative rasterisation: a moving collider goes in, and a bitmap of 64 × 64 square cells comes
//! out, in which every cell that it may touch is set.
//!
//! The surface is drawn from the collider's BVH, which is opened only where a node is larger than a
//! cell and not yet covered. So the cost follows the cells, and not the edges. Each region that the
//! surface leaves clear is wholly inside or outside, and one point of it tells which.

use super::tile_chunk::TileFilter;
use super::tile_map::TileMap;
use crate::math::tolerance::F64_ROUNDING;
use crate::math::{Aabb, Affine, DVec2, Ordered, sqrt};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{DMotion, Placed};
use crate::shape::{Branch, Tree};
use crate::support::bit_set::{bit_range, lowest_run};
use core::f64::consts::TAU;
use core::ops::Range;

/// The cells along each side of a raster.
pub const RASTER_SIDE: usize = 64;

/// A region of a tile map takes as long to open as this many nodes or edges of a shape.
const REGION_COST: u32 = 8;

/// A circle of up to this many cells is drawn as its AABB.
const MIN_ROUND_RADIUS: f64 = 4.0;

/// A collider as its motion starts.
#[derive(Clone, Copy)]
pub enum Figure<'a> {
    Shape(Placed<'a>),
    /// A map, its position, and which of its tiles count.
    Tiles(&'a TileMap, DVec2, TileFilter),
}

/// All that is within `margin` of a figure, at any angle of its turn and any place of its move.
#[derive(Clone, Copy)]
pub struct Footprint<'a> {
    pub figure: Figure<'a>,
    pub motion: DMotion,
    pub margin: f64,
}

pub struct Raster {
    /// Bit x of row y is the cell that starts at `corner + (x, y) * side`.
    pub rows: [u64; RASTER_SIDE],
    corner: DVec2,
    side: f64,
    budget: u32,
    /// Whether a filled part was drawn by its edges alone.
    is_hollow: bool,
}

/// A stretch of a footprint's move and turn. Its lengths are in cells.
struct Slice {
    /// From the figure's frame to the raster's, in the middle of the stretch.
    frame: Affine,
    /// How far a point may be from there, on each axis, by the move and the margin.
    blur: DVec2,
    /// How much of that is a part's radius.
    radius: f64,
    /// How far by the turn, as a share of its distance from the figure's origin.
    swing: f64,
}

impl Slice {
    /// How far the points within `reach` of the origin may be from where `frame` has them.
    #[inline]
    fn spread(&self, reach: impl FnOnce() -> f64) -> DVec2 {
        if self.swing == 0.0 { self.blur } else { self.blur + DVec2::splat(self.swing * reach()) }
    }

    #[inline]
    fn around(&self, Aabb { center, half }: Aabb) -> Aabb {
        let reach = || ((center - self.frame.origin).abs() + half).length();
        Aabb { center, half: half + self.spread(reach) }
    }
}

/// The cells that the interval from `low` to `high` touches.
#[inline]
fn cells(low: f64, high: f64) -> Range<usize> {
    let clamped = |place: f64| place.at_least(0.0).at_most(RASTER_SIDE as f64) as u8 as usize;
    let first = clamped(low);
    first..clamped(high + 1.0).max(first)
}

#[inline]
fn bits(Range { start, end }: Range<usize>) -> u64 {
    bit_range(start as u32..end as u32)
}

impl Raster {
    /// Draws a footprint in the cells of this `side` that start at `corner`. It opens `budget` nodes
    /// and edges at most, and draws the rest as their AABBs.
    pub fn of(footprint: &Footprint<'_>, corner: DVec2, side: f64, budget: u32) -> Self {
        let rows = [0; RASTER_SIDE];
        let mut raster = Self { rows, corner, side, budget, is_hollow: false };
        let turn = footprint.motion.turn.at_least(-TAU).at_most(TAU);
        raster.draw_motion(footprint, [0.0, 1.0], [0.0, turn]);
        if let (Figure::Shape(shape), true) = (&footprint.figure, raster.is_hollow) {
            raster.fill_inside(shape);
        }
        raster
    }

    /// Visits boxes that together are the set cells.
    pub fn each_box(mut self, mut visit: impl FnMut(Aabb)) {
        for bottom in 0..RASTER_SIDE {
            while self.rows[bottom] != 0 {
                let run = lowest_run(self.rows[bottom]);
                let rows = self.rows[bottom..].iter_mut().take_while(|row| **row & run == run);
                let height = rows.map(|row| *row &= !run).count();
                let [left, width] = [run.trailing_zeros(), run.count_ones()].map(f64::from);
                let min = self.corner + DVec2::new(left, bottom as f64) * self.side;
                visit(Aabb::spanning(min, min + DVec2::new(width, height as f64) * self.side));
            }
        }
    }

    /// Draws the figure over some `shares` of its move and some `angles` of its turn. It halves
    /// whichever blurs the figure more, until neither does so by more than a cell.
    fn draw_motion(&mut self, footprint: &Footprint<'_>, shares: [f64; 2], angles: [f64; 2]) {
        let (frame, bounds) = match &footprint.figure {
            Figure::Shape(shape) => (shape.frame, shape.compiled.aabb),
            &Figure::Tiles(map, origin, _) => {
                (Affine { x: DVec2::X, y: DVec2::X.left(), origin }, map.extent())
            }
        };
        let [share, angle] = [shares, angles].map(|[start, end]| 0.5 * (start + end));
        let (density, by) = (1.0 / self.side, footprint.motion.by);
        let frame = if angle == 0.0 { frame } else { frame.turned(DVec2::polar(angle)) };
        let origin = (frame.origin - self.corner + by * share) * density;
        let moved = by.abs() * ((shares[1] - share) * density);
        let slice = Slice {
            frame: Affine { x: frame.x * density, y: frame.y * density, origin },
            blur: moved + DVec2::splat(footprint.margin * density),
            radius: 0.0,
            swing: (angles[1] - angle).abs(),
        };
        let bounds = slice.frame.aabb(&bounds);
        if !self.opens(slice.around(bounds), true) {
            return;
        }

        let window = Aabb::around(DVec2::splat(0.5 * RASTER_SIDE as f64), 0.5 * RASTER_SIDE as f64);
        let reach = |aabb: Aabb| ((aabb.center - origin).abs() + aabb.half).length();
        let swung = slice.swing * reach(bounds).at_most(reach(window) + moved.length());
        if swung > moved.largest().at_least(1.0) {
            self.draw_motion(footprint, shares, [angles[0], angle]);
            return self.draw_motion(footprint, shares, [angle, angles[1]]);
        } else if moved.largest() > 1.0 {
            self.draw_motion(footprint, [shares[0], share], angles);
            return self.draw_motion(footprint, [share, shares[1]], angles);
        }
        match &footprint.figure {
            Figure::Shape(shape) => self.draw_shape(shape, &slice),
            Figure::Tiles(map, _, filter) if map.is_terrain() => {
                map.descend_by_cells(*filter, &mut |Aabb { center, half }, is_finest| {
                    let aabb = Aabb { center: slice.frame.point(center), half: half * density };
                    self.opens(slice.around(aabb), !is_finest && aabb.half.largest() > 0.5)
                });
            }
            Figure::Tiles(map, _, filter) => map.descend(&mut |region, is_finest, layers| {
                let Aabb { center, half } = region;
                let aabb = Aabb { center: slice.frame.point(center), half: half * density };
                let opens = filter.admits(layers)
                    && self.opens(slice.around(aabb), !is_finest && aabb.half.largest() > 0.5);
                self.budget = self.budget.saturating_sub(u32::from(opens) * (REGION_COST - 1));
                opens
            }),
        }
    }

    fn draw_shape(&mut self, shape: &Placed<'_>, slice: &Slice) {
        let Some(parts) = shape.compiled.part_tree() else { return };
        self.draw_tree(parts, slice, &mut |raster, index| {
            if !shape.admits(index) {
                return;
            }
            let part = &shape.compiled.parts[index];
            raster.is_hollow |= part.filled;
            let radius = f64::from(part.radius) * shape.scale / raster.side;
            let slice = &Slice { blur: slice.blur + DVec2::splat(radius), radius, ..*slice };
            raster.draw_tree(shape.compiled.block_tree(part), slice, &mut |raster, block| {
                let block = &shape.compiled.blocks[block];
                raster.budget = raster.budget.saturating_sub(block.len as u32);
                for lane in 0..block.len {
                    let ends = [block.start(lane), block.end(lane)];
                    raster.draw_edge(ends.map(|end| slice.frame.point(end.to_f64())), slice);
                }
            });
        });
    }

    /// Draws the nodes of a BVH that fit a cell, and hands the larger leaves to `draw_item`.
    fn draw_tree(
        &mut self,
        tree: Tree<'_>,
        slice: &Slice,
        draw_item: &mut impl FnMut(&mut Self, usize),
    ) {
        let aabb = slice.frame.aabb(tree.aabb());
        let is_round = slice.radius > MIN_ROUND_RADIUS && matches!(tree.branch(), Branch::Item(_));
        if self.opens(slice.around(aabb), is_round || aabb.half.largest() > 0.5) {
            match tree.branch() {
                Branch::Item(item) => draw_item(self, item),
                Branch::Children(halves) => {
                    halves.into_iter().for_each(|half| self.draw_tree(half, slice, draw_item));
                }
            }
        }
    }

    /// Whether the caller should draw what is in a box. If not, the box's cells are all set.
    #[inline]
    fn opens(&mut self, aabb: Aabb, is_worth_opening: bool) -> bool {
        let (min, max) = (aabb.min(), aabb.max());
        let (columns, rows) = (bits(cells(min.x, max.x)), &mut self.rows[cells(min.y, max.y)]);
        if columns == 0 || rows.iter().all(|row| row & columns == columns) {
            return false;
        }
        if is_worth_opening && self.budget > 0 {
            self.budget -= 1;
            return true;
        }
        rows.iter_mut().for_each(|row| *row |= columns);
        false
    }

    /// Sets, in each row, the cells beside the stretch of the edge that comes near that row.
    fn draw_edge(&mut self, [a, b]: [DVec2; 2], slice: &Slice) {
        let reach = |end: DVec2| (end - slice.frame.origin).length();
        let spread = slice.spread(|| reach(a).at_least(reach(b)));
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let columns = cells(a.x.at_most(b.x) - spread.x, a.x.at_least(b.x) + spread.x);
        let (rows, slope) =
            (cells(low.y - spread.y, high.y + spread.y), (high.x - low.x) / (high.y - low.y));
        // A level edge has a slope that is huge or NaN, and covers its whole AABB.
        let is_slanted = slope.abs() < 1.0 / F64_ROUNDING;
        if !is_slanted && slice.radius > MIN_ROUND_RADIUS {
            let core = Aabb::spanning(a.at_most(b), a.at_least(b));
            let half = core.half + spread - DVec2::splat(slice.radius);
            return self.draw_rounded(Aabb { half, ..core }, slice.radius, rows);
        } else if !is_slanted || columns.is_empty() {
            let columns = bits(columns);
            return self.rows[rows].iter_mut().for_each(|row| *row |= columns);
        }
        let half = (slope.abs() * (0.5 + spread.y) + spread.x) * (1.0 + F64_ROUNDING);
        let (first, last) = (columns.start as f64, (columns.end - 1) as f64);
        let (mut rise, column) =
            (rows.start as f64 + 0.5 - low.y, |x: f64| x.at_least(first).at_most(last) as i32);
        for row in &mut self.rows[rows] {
            let middle = low.x + slope * rise;
            if middle + half >= first && middle - half < last + 1.0 {
                *row |=
                    u64::MAX << column(middle - half) & u64::MAX >> (63 - column(middle + half));
            }
            rise += 1.0;
        }
    }

    /// Sets the cells of some rows that are within a radius of a box.
    fn draw_rounded(&mut self, Aabb { center, half }: Aabb, radius: f64, rows: Range<usize>) {
        let radius = radius + F64_ROUNDING * (center.largest() + half.largest() + radius);
        for (y, row) in rows.clone().zip(&mut self.rows[rows]) {
            let rise = ((y as f64 + 0.5 - center.y).abs() - 0.5 - half.y).at_least(0.0);
            let run = half.x + sqrt(((radius - rise) * (radius + rise)).at_least(0.0));
            *row |= bits(cells(center.x - run, center.x + run));
        }
    }

    /// Sets the clear cells that are inside the shape. A run of them is on the same side as any
    /// clear cell that it touches in the row before, so few runs need a test.
    fn fill_inside(&mut self, shape: &Placed<'_>) {
        let (mut clear_before, mut inside_before) = (0, 0);
        for (y, row) in self.rows.iter_mut().enumerate() {
            let (mut rest, mut inside) = (!*row, 0);
            while rest != 0 {
                let run = lowest_run(rest);
                let is_inside = if run & clear_before != 0 {
                    run & inside_before != 0
                } else {
                    let cell = DVec2::new(f64::from(run.trailing_zeros()) + 0.5, y as f64 + 0.5);
                    overlap(&Placed::circle(self.corner + cell * self.side, 0.0), shape).is_some()
                };
                inside |= if is_inside { run } else { 0 };
                rest &= !run;
            }
            (clear_before, inside_before) = (!*row, inside);
            *row |= inside;
        }
    }
}
