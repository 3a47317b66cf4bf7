//! Walks over a [`ChunkTree`]: the cells in a range, by masking each node's bitboard, and the cells
//! on a moving box's path, by a hierarchical DDA that takes each node a column at a time.
//!
//! A walk may offer a cell that is only near, but never skips one whose contents it
//! touches. It offers each cell once, in an order that depends only on the present contents.

use super::masks::{BLOCK, BLOCK_BITS, BRANCH_BITS, COLUMN, CellRange, Masks, Overhang, ROW};
use super::masks::{cell_at, child_of, children, columns, corner_of, rows, usual_overhang};
use super::{Chunk, ChunkTree, Link, Summary};
use crate::math::tolerance::{F64_ROUNDING, NEVER_CROSSED};
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::Limit;
use crate::support::bit_set::lowest_run;

/// The overhang that a block's cells may have.
#[inline(always)]
fn overhang_in(masks: &Masks, block: usize, overhang: Overhang) -> Overhang {
    if masks.far >> block & 1 != 0 { overhang } else { usual_overhang(overhang, BLOCK_BITS) }
}

impl<C: Chunk> ChunkTree<C> {
    /// A low node that holds all that may reach a range, with its first cell and its shift; `None`
    /// if it is clear that nothing does. Most ranges lie in one child, which takes no bitboard.
    #[inline(always)]
    fn node_around(&self, range: CellRange) -> Option<(&Link<C>, [i32; 2], u32)> {
        let (mut link, mut shift) = (&self.root, self.shift);
        let range = range.reached_by(link.header()?.summary.overhang());
        let [first, last] = [range.first, range.last].map(|cell| cell.map(|at| at as u32));
        let spread = (first[0] ^ last[0]) | (first[1] ^ last[1]);
        if (first[0] | first[1] | spread) >> shift >> BRANCH_BITS != 0 {
            return Some((link, [0; 2], shift));
        }
        while let Link::Branch(node) = link
            && spread >> shift == 0
        {
            (link, shift) = (&node.contents[child_of(first, shift)], shift - BRANCH_BITS);
        }
        let (occupied, corner) =
            (link.header()?.masks.occupied, range.first.map(|at| at & -1 << (shift + BRANCH_BITS)));
        (occupied & range.select(corner, shift) != 0).then_some((link, corner, shift))
    }

    /// Offers the cells whose contents may reach a range, in chunks whose summaries pass `counts`,
    /// until `visit` returns false.
    #[inline(always)]
    pub fn each_in<'a>(
        &'a self,
        range: CellRange,
        counts: impl Fn(&C::Summary) -> bool + Copy,
        mut visit: impl FnMut([u32; 2], &'a C) -> bool,
    ) {
        if let Some((link, corner, shift)) = self.node_around(range) {
            link.each_in(&range, (corner, shift), counts, &mut visit);
        }
    }

    /// Calls `open` from the top down with the first cell and the size of each occupied rectangle, and
    /// goes into it if that returns true. The flag marks one in which every cell is occupied.
    pub fn descend(&self, open: &mut impl FnMut([i32; 2], [i32; 2], bool) -> bool) {
        self.root.descend([0; 2], self.shift, open);
    }

    /// Whether every cell of a range is solid, in chunks whose summaries pass `counts`.
    pub fn is_solid(&self, range: CellRange, counts: &impl Fn(&C::Summary) -> bool) -> bool {
        let side = 1 << (self.shift + BRANCH_BITS);
        let is_inside = range.first.iter().chain(&range.last).all(|at| (0..side).contains(at));
        is_inside && self.root.is_solid(&range, [0; 2], self.shift, counts)
    }

    /// Offers the cells whose contents a path may touch by its limit, roughly in order of time.
    /// `range` holds the path, and `counts` is as for [`each_in`](Self::each_in).
    #[inline]
    pub fn each_along<'a>(
        &'a self,
        range: CellRange,
        path: &Path<'_>,
        counts: impl Fn(&C::Summary) -> bool + Copy,
        mut visit: impl FnMut([u32; 2], &'a C),
    ) {
        if let Some((link, corner, shift)) = self.node_around(range) {
            link.each_along(path, (corner, shift), counts, &mut visit);
        }
    }
}

impl<C: Chunk> Link<C> {
    fn descend(
        &self,
        corner: [i32; 2],
        shift: u32,
        open: &mut impl FnMut([i32; 2], [i32; 2], bool) -> bool,
    ) {
        let Some(Masks { occupied, solid, .. }) = self.header().map(|it| it.masks) else { return };
        for child in children(occupied) {
            let corner = corner_of(child, corner, shift);
            match self {
                _ if !open(corner, [1 << shift; 2], solid >> child & 1 != 0) => {}
                Self::Absent => {}
                Self::Branch(node) => {
                    node.contents[child].descend(corner, shift - BRANCH_BITS, open)
                }
                Self::Chunk(node) => {
                    let mut cells = node.contents.occupied(child);
                    while cells != 0 {
                        let (first, run) = (cells.trailing_zeros() as usize, lowest_run(cells));
                        let height = (0..4)
                            .take_while(|row| cells & run << (8 * row) == run << (8 * row))
                            .count();
                        (0..height).for_each(|row| cells &= !(run << (8 * row)));
                        open(
                            corner_of(first, corner, 0),
                            [run.count_ones() as i32, height as i32],
                            true,
                        );
                    }
                }
            }
        }
    }

    fn each_in<'a>(
        &'a self,
        range: &CellRange,
        (corner, shift): ([i32; 2], u32),
        counts: impl Fn(&C::Summary) -> bool + Copy,
        visit: &mut impl FnMut([u32; 2], &'a C) -> bool,
    ) -> bool {
        let Some(header) = self.header().filter(|it| counts(&it.summary)) else { return true };
        let (masks, overhang) = (&header.masks, header.summary.overhang());
        let reached = |overhang| range.reached_by(overhang).select(corner, shift);
        let selected = match overhang {
            [0, 0, 0, 0] => masks.occupied & range.select(corner, shift),
            _ => {
                masks.occupied & reached(usual_overhang(overhang, shift))
                    | masks.far & reached(overhang)
            }
        };
        children(selected).all(|child| {
            let corner = corner_of(child, corner, shift);
            match self {
                Self::Absent => true,
                Self::Branch(node) => node.contents[child].each_in(
                    range,
                    (corner, shift - BRANCH_BITS),
                    counts,
                    visit,
                ),
                Self::Chunk(node) => {
                    let range = range.reached_by(overhang_in(masks, child, overhang));
                    children(node.contents.occupied(child) & range.select(corner, 0)).all(|cell| {
                        visit(corner_of(cell, corner, 0).map(|at| at as u32), &node.contents)
                    })
                }
            }
        })
    }

    fn is_solid(
        &self,
        range: &CellRange,
        corner: [i32; 2],
        shift: u32,
        counts: &impl Fn(&C::Summary) -> bool,
    ) -> bool {
        let Some(header) = self.header() else { return false };
        let (selected, is_counted) = (range.select(corner, shift), counts(&header.summary));
        let unsure = if is_counted { selected & !header.masks.solid } else { selected };
        selected & !header.masks.occupied == 0
            && children(unsure).all(|child| {
                let corner = corner_of(child, corner, shift);
                match self {
                    Self::Absent => false,
                    Self::Branch(node) => {
                        node.contents[child].is_solid(range, corner, shift - BRANCH_BITS, counts)
                    }
                    Self::Chunk(node) => {
                        let cells = BLOCK & range.select(corner, 0);
                        is_counted && cells & !node.contents.solid(child) == 0
                    }
                }
            })
    }

    fn each_along<'a>(
        &'a self,
        path: &Path<'_>,
        (corner, shift): ([i32; 2], u32),
        counts: impl Fn(&C::Summary) -> bool + Copy,
        visit: &mut impl FnMut([u32; 2], &'a C),
    ) {
        let Some(header) = self.header().filter(|it| counts(&it.summary)) else { return };
        let (masks, overhang) = (&header.masks, header.summary.overhang());
        let usual = (masks.occupied & !masks.far, usual_overhang(overhang, shift));
        for (bits, overhang) in [(masks.far, overhang), usual] {
            path.each_child(bits, corner, shift, overhang, |child| {
                let corner = corner_of(child, corner, shift);
                match self {
                    Self::Absent => {}
                    Self::Branch(node) => {
                        node.contents[child].each_along(
                            path,
                            (corner, shift - BRANCH_BITS),
                            counts,
                            visit,
                        );
                    }
                    Self::Chunk(node) => {
                        let cells = node.contents.occupied(child);
                        let mut offer = |cell| {
                            visit(corner_of(cell, corner, 0).map(|at| at as u32), &node.contents)
                        };
                        // One or two cells cost less to offer than to walk.
                        match children(cells).nth(2) {
                            None => children(cells).for_each(offer),
                            Some(_) => path.each_child(cells, corner, 0, overhang, &mut offer),
                        }
                    }
                }
            });
        }
    }
}

/// A moving box, in cells. Its x is the axis along which it moves most, and each axis is mirrored
/// if need be so that the box moves forwards on it.
pub struct Path<'a> {
    /// Whether x and y are exchanged, so that the path's columns are the grid's rows.
    swapped: bool,
    mirrored: [bool; 2],
    /// The box's corners at the start.
    min: DVec2,
    max: DVec2,
    by: DVec2,
    /// The time to cross a cell, on each axis.
    inverse: DVec2,
    limit: &'a Limit,
}

impl<'a> Path<'a> {
    /// Times run from 0 to 1, and the caller may lower `limit` during a walk.
    #[inline]
    pub fn new(aabb: Aabb, by: DVec2, limit: &'a Limit) -> Self {
        let size = 1.0 + aabb.center.largest() + aabb.half.largest() + by.largest();
        let swapped = by.y.abs() > by.x.abs();
        let pick = |v: DVec2| if swapped { DVec2::new(v.y, v.x) } else { v };
        let (at, half, by) =
            (pick(aabb.center), pick(aabb.grown(F64_ROUNDING * size).half), pick(by));
        let mirrored = [by.x < 0.0, by.y < 0.0];
        let at = DVec2::new(
            if mirrored[0] { -at.x } else { at.x },
            if mirrored[1] { -at.y } else { at.y },
        );
        let by = by.abs();
        let inverse = DVec2::new(1.0 / by.x, 1.0 / by.y).at_most(DVec2::splat(NEVER_CROSSED));
        Self { swapped, mirrored, min: at - half, max: at + half, by, inverse, limit }
    }

    /// Visits those of `bits` that the box may touch, in a node whose first cell is `corner`.
    #[inline(always)]
    fn each_child(
        &self,
        bits: u64,
        corner: [i32; 2],
        shift: u32,
        overhang: Overhang,
        mut visit: impl FnMut(usize),
    ) {
        if bits == 0 {
            return;
        }
        // The box's ends on one of its axes, widened by the overhang, from the node's near side.
        let ends = |axis: usize, min: f64, max: f64| {
            let real = axis ^ usize::from(self.swapped);
            let (start, before, after) = match self.mirrored[axis] {
                false => (corner[real], overhang[real], overhang[real + 2]),
                true => (-corner[real] - (8 << shift), overhang[real + 2], overhang[real]),
            };
            (min - f64::from(start + after), max - f64::from(start - before))
        };
        let ((back, front), (low, high)) =
            (ends(0, self.min.x, self.max.x), ends(1, self.min.y, self.max.y));
        let (side, density) =
            (f64::from(1 << shift), f64::from_bits(u64::from(1023 - shift) << 52));
        let line = |at: f64| cell_at(at * density);

        let enter = (-high * self.inverse.y).at_least(0.0);
        let leave = ((8.0 * side - low) * self.inverse.y).at_most(self.limit.get());
        if enter > leave {
            return;
        }
        let (first, last) = (line(back + self.by.x * enter), line(front + self.by.x * leave));
        for column in first.max(0)..last.min(7) + 1 {
            let real = if self.mirrored[0] { 7 - column } else { column };
            let bits = bits & if self.swapped { ROW << (8 * real) } else { COLUMN << real };
            if bits == 0 {
                continue;
            }
            let near = f64::from(column) * side;
            let enter = ((near - front) * self.inverse.x).at_least(0.0);
            if enter > self.limit.get() {
                return;
            }
            let leave = ((near + side - back) * self.inverse.x).at_most(self.limit.get());
            let (from, to) = (line(low + self.by.y * enter), line(high + self.by.y * leave));
            let (from, to) = if self.mirrored[1] { (7 - to, 7 - from) } else { (from, to) };
            let mut bits = bits & if self.swapped { columns(from, to) } else { rows(from, to) };
            while bits != 0 {
                let child = if self.mirrored[1] { bits.ilog2() } else { bits.trailing_zeros() };
                bits ^= 1 << child;
                visit(child as usize & 63);
            }
        }
    }
}
