//! A brush after scan conversion: on each row and each column of the lattice, the spans of places
//! that it covers. Crossings go in, in any order, and the nonzero rule unites them.
//!
//! Axis 0 holds the rows, which run along x, and axis 1 the columns.

use super::lattice::{Lattice, SLACK, TILE, UNIT};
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

    /// The places on one line, in the order that they were added, and whether the line leaves there.
    pub fn on_line(&self, axis: usize, line: i32) -> Vec<(i32, bool)> {
        self.keys[axis]
            .iter()
            .filter(|&&key| key >> 32 == line as u64)
            .map(|&key| decoded(key))
            .collect()
    }

    pub fn len(&self) -> usize {
        self.keys[0].len() + self.keys[1].len()
    }

    pub fn unite(self) -> Spans {
        let Self { lattice, keys: [rows, columns], .. } = self;
        Spans([Lines::new(rows, lattice.borders(0)), Lines::new(columns, lattice.borders(1))])
    }
}

/// The spans along one axis.
struct Lines {
    first: i32,
    /// The index of each line's first span, and then the number of spans.
    starts: Vec<u32>,
    /// The two ends of each span, in order. One that meets a border goes on past the sample there.
    spans: Vec<[i32; 2]>,
}

impl Lines {
    fn new(mut keys: Vec<u64>, [low, high]: [i32; 2]) -> Self {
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
                let start = if start <= low + SLACK { 0 } else { start };
                spans.push([start, if place >= high - SLACK { high + UNIT / 2 } else { place }]);
            }
        }
        starts.push(spans.len() as u32);
        Self { first: first as i32, starts, spans }
    }

    #[inline(always)]
    fn of(&self, line: i32) -> &[[i32; 2]] {
        match self.starts.get((line - self.first) as usize..) {
            Some(&[start, end, ..]) => &self.spans[start as usize..end as usize],
            _ => &[],
        }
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
            if let Some([start, end]) = ends {
                let tile = |place: i32| (place / (side * UNIT)) as u32;
                visit(band as u32, [tile((start - SLACK - 1).max(0)), tile(end + SLACK)]);
            }
        }
    }
}

pub struct Spans([Lines; 2]);

impl Spans {
    /// A bit for each sample of a tile's row that the brush covers, counting from sample `first`.
    #[inline(always)]
    pub fn covered(&self, row: i32, first: i32) -> u64 {
        let (spans, from) = (self.0[0].of(row), first * UNIT);
        let mut bits = 0;
        for &[start, end] in &spans[spans.partition_point(|span| span[1] + SLACK < from)..] {
            let before = (start - SLACK - from + UNIT - 1).max(0) / UNIT;
            if before > TILE as i32 {
                break;
            }
            let last = ((end + SLACK - from) / UNIT).min(TILE as i32);
            bits |= u64::MAX << before & ((2 << last) - 1);
        }
        bits
    }

    /// The highest place that the brush covers between the samples at `low` and after it, or else a
    /// place that is no higher than `low`.
    #[inline(always)]
    pub fn highest(&self, axis: usize, line: i32, low: i32) -> i32 {
        let spans = self.0[axis].of(line);
        let count = spans.partition_point(|span| span[0] < low + UNIT - SLACK);
        spans[..count].last().map_or(low, |span| span[1])
    }

    /// The lowest such place, or else one that is no lower than the second sample.
    #[inline(always)]
    pub fn lowest(&self, axis: usize, line: i32, low: i32) -> i32 {
        let spans = self.0[axis].of(line);
        let count = spans.partition_point(|span| span[1] <= low + SLACK);
        spans.get(count).map_or(low + UNIT, |span| span[0])
    }

    /// The tiles that the brush may change, as the first and the last of each row that has any.
    pub fn tiles(&self, [across, down]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> + use<> {
        let mut rows = alloc::vec![[u32::MAX, 0]; down as usize];
        let mut widen = |y: u32, [first, last]: [u32; 2]| {
            if let Some(row) = rows.get_mut(y as usize) {
                *row = [row[0].min(first), row[1].max(last.min(across - 1))];
            }
        };
        self.0[0].each_band(&mut widen);
        self.0[1].each_band(|x, [first, last]| (first..=last).for_each(|y| widen(y, [x; 2])));
        rows.into_iter()
            .zip(0..)
            .flat_map(|([first, last], y)| (first..last + 1).map(move |x| [x, y]))
    }
}
