//! A brush after scan conversion: on each row and each column of the lattice, the spans of places
//! that it covers. Crossings go in, in any order, and the nonzero rule unites them.
//!
//! Axis 0 holds the rows, which run along x, and axis 1 the columns.

use super::lattice::{Lattice, SLACK, TILE, UNIT, Window};
use crate::check;
use crate::error::Result;
use crate::limits;
use alloc::vec::Vec;

/// The points at which a brush's outline crosses the lines of a lattice.
pub struct Crossings {
    pub lattice: Lattice,
    /// The line, the place, and a last bit that is set where the line leaves the brush.
    keys: [Vec<u64>; 2],
    work: usize,
}

#[inline(always)]
fn decoded(key: u64) -> (i32, bool) {
    ((key as u32 >> 1) as i32, key & 1 != 0)
}

impl Crossings {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, keys: Default::default(), work: 0 }
    }

    /// Makes room for more crossings, unless the brush has too many. A call counts as one.
    pub fn reserve(&mut self, axis: usize, more: usize) -> Result<()> {
        self.work += more + 1;
        let (what, expected) = ("length of a brush's outline", "at most 33554432 pixels");
        check::that(self.work <= limits::TERRAIN_OUTLINE, what, self.work as f32, expected)?;
        self.keys[axis].reserve(more);
        Ok(())
    }

    /// Adds a crossing on a line of the lattice. One beyond a border is moved onto it.
    #[inline(always)]
    pub fn add(&mut self, axis: usize, line: i32, place: i32, leaves: bool) {
        let [low, high] = self.lattice.borders(axis);
        let place = place.max(low).min(high) as u64;
        self.keys[axis].push((line as u64) << 32 | place << 1 | u64::from(leaves));
    }

    /// The places on one line, in order, and whether the line leaves there.
    pub fn on_line(&self, axis: usize, line: i32) -> Vec<(i32, bool)> {
        let mut keys =
            Vec::from_iter(self.keys[axis].iter().copied().filter(|key| key >> 32 == line as u64));
        keys.sort_unstable();
        keys.into_iter().map(decoded).collect()
    }

    pub fn unite(self) -> Spans {
        let Self { lattice, keys: [rows, columns], .. } = self;
        let lines =
            [Lines::united(rows, lattice.borders(0)), Lines::united(columns, lattice.borders(1))];
        let [across, down] = lattice.tiles();
        let mut rows = alloc::vec![[u32::MAX, 0]; down as usize];
        let mut widen = |y: u32, [first, last]: [u32; 2]| {
            if let Some(row) = rows.get_mut(y as usize) {
                *row = [row[0].min(first), row[1].max(last.min(across - 1))];
            }
        };
        lines[0].each_band(&mut widen);
        lines[1].each_band(|x, [first, last]| (first..=last).for_each(|y| widen(y, [x; 2])));
        Spans { lines, first_row: 0, rows }
    }
}

/// A span, which goes on past the sample on a border if it meets that border.
#[inline(always)]
fn extended([start, end]: [i32; 2], [low, high]: [i32; 2]) -> [i32; 2] {
    [
        if start <= low + SLACK { -UNIT } else { start },
        if end >= high - SLACK { high + UNIT } else { end },
    ]
}

/// The tiles along an axis that a span may change.
fn tiles_under([start, end]: [i32; 2]) -> [u32; 2] {
    [(start - SLACK - 1).max(0), end + SLACK].map(|place| (place / (TILE as i32 * UNIT)) as u32)
}

/// The spans along one axis.
struct Lines {
    first: i32,
    /// The index of each line's first span, and then the number of spans. It is empty if each line has one.
    starts: Vec<u32>,
    /// The two ends of each span, in order.
    spans: Vec<[i32; 2]>,
}

impl Lines {
    fn united(mut keys: Vec<u64>, borders: [i32; 2]) -> Self {
        keys.sort_unstable();
        let line_of = |key: Option<&u64>| key.map_or(0, |key| (key >> 32) as usize);
        let (first, last) = (line_of(keys.first()), line_of(keys.last()));
        let mut starts = Vec::with_capacity(last - first + 2);
        let (mut spans, mut depth, mut start) = (Vec::with_capacity(keys.len() / 2), 0, 0);
        for key in &keys {
            while starts.len() <= line_of(Some(key)) - first {
                starts.push(spans.len() as u32);
            }
            let (place, leaves) = decoded(*key);
            depth += if leaves { -1 } else { 1 };
            if !leaves && depth == 1 {
                start = place;
            } else if leaves && depth == 0 && place > start {
                spans.push(extended([start, place], borders));
            }
        }
        starts.push(spans.len() as u32);
        Self { first: first as i32, starts, spans }
    }

    /// Visits each row or column of tiles, with the first and the last tile that the spans in it
    /// may change.
    fn each_band(&self, mut visit: impl FnMut(u32, [u32; 2])) {
        let (side, last) = (TILE as i32, self.first + self.starts.len() as i32 - 2);
        for band in (self.first - 1).max(0) / side..=last / side {
            let index =
                |line: i32| self.starts[(line.clamp(self.first, last + 1) - self.first) as usize];
            let spans =
                &self.spans[index(band * side) as usize..index(band * side + side + 1) as usize];
            let ends = spans.iter().copied().reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
            ends.into_iter().for_each(|ends| visit(band as u32, tiles_under(ends)));
        }
    }
}

pub struct Spans {
    lines: [Lines; 2],
    /// The first and the last tile that the brush may change, in each row of tiles from `first_row`.
    first_row: u32,
    rows: Vec<[u32; 2]>,
}

impl Spans {
    /// A brush that is clear of the borders, and has one span on each line from a first one on.
    pub fn convex(lines: [(i32, Vec<[i32; 2]>); 2], bounds: [[i32; 2]; 2]) -> Self {
        let [columns, [first_row, last_row]] = bounds.map(tiles_under);
        let lines = lines.map(|(first, spans)| Lines { first, starts: Vec::new(), spans });
        Self { lines, first_row, rows: alloc::vec![columns; (last_row + 1 - first_row) as usize] }
    }

    pub fn len(&self) -> usize {
        self.lines[0].spans.len() + self.lines[1].spans.len()
    }

    /// The tiles that the brush may change.
    pub fn tiles(&self) -> impl Iterator<Item = [u32; 2]> {
        let rows = self.rows.iter().zip(self.first_row..);
        rows.flat_map(|(&[first, last], y)| (first..last + 1).map(move |x| [x, y]))
    }

    /// Visits at least the spans along an axis that reach a tile, each with its line in that tile.
    #[inline(always)]
    pub fn each_span(&self, axis: usize, window: &Window, mut visit: impl FnMut(usize, [i32; 2])) {
        let Lines { first, starts, spans } = &self.lines[axis];
        let count = if starts.is_empty() { spans.len() } else { starts.len() - 1 };
        let skipped = window.first[1 - axis] - first;
        let end = (window.last[1 - axis] + 1).min(count as i32 - skipped).clamp(0, TILE as i32 + 1);
        let from = window.first[axis] * UNIT - SLACK;
        for line in (-skipped).max(0) as usize..end as usize {
            let index = line.wrapping_add_signed(skipped as isize);
            if starts.is_empty() {
                visit(line, spans[index]);
                continue;
            }
            let spans = &spans[starts[index] as usize..starts[index + 1] as usize];
            for &span in &spans[spans.partition_point(|span| span[1] < from)..] {
                if span[0] > from + TILE as i32 * UNIT + 2 * SLACK {
                    break;
                }
                visit(line, span);
            }
        }
    }
}
