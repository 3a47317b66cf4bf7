//! What a tile of terrain stores: a bit for each sample, and for each crack the place at which the
//! surface crosses it (Hermite data, without the normals).
//!
//! An edit sets bits, and moves a crossing only away from the side that it adds to. So it is exact
//! at every crack, whatever came before, and a second one like it changes nothing. Tiles that share
//! a side both apply that rule to it, and so always agree.

use super::lattice::{CLEARANCE, SLACK, TILE, UNIT, Window};
use super::spans::Spans;
use crate::math::Hasher;
use crate::support::bit_set::set_bits;

/// A bit for each sample of a tile, by rows.
pub type Bits = [u64; TILE + 1];

#[derive(Clone)]
pub struct Samples {
    pub rows: Bits,
    /// By the axis, the line along it and the lower sample: the distance from that to the
    /// surface, in [`CLEARANCE`]s. Where there is no crack, it means nothing.
    offsets: [[[u8; TILE]; TILE + 1]; 2],
}

pub static EMPTY: Samples = Samples::uniform(false);
pub static SOLID: Samples = Samples::uniform(true);

/// What an edit did to a tile.
#[derive(Default, PartialEq)]
pub struct Change {
    pub pixels: u32,
    /// A bit for each column and each row with a sample that changed, or whose crack did.
    pub touched: [u64; 2],
}

impl Change {
    #[inline(always)]
    pub fn between(old: &Bits, new: &Bits, window: &Window) -> Self {
        let changed = bits_from(|y| old[y] ^ new[y]);
        // The last sample is the next tile's first, and one on a border is no pixel.
        let [left, top] = window.first.map(|first| usize::from(first == 0));
        let columns = window.row() >> 1 & !(left as u64);
        let rows = changed[top..window.last[1] as usize].iter();
        Self {
            pixels: rows.map(|row| (row & columns).count_ones()).sum(),
            touched: lines_of(&changed),
        }
    }
}

/// As `array::from_fn`, which is not always inlined and then loses the caller's vector level.
#[inline(always)]
pub fn bits_from(row: impl Fn(usize) -> u64) -> Bits {
    let mut bits = [0; _];
    for (y, bits) in bits.iter_mut().enumerate() {
        *bits = row(y);
    }
    bits
}

/// A bit for each column, and each row, that has a bit set.
#[inline(always)]
pub fn lines_of(bits: &Bits) -> [u64; 2] {
    let rows = bits.iter().enumerate().fold(0, |all, (y, &row)| all | u64::from(row != 0) << y);
    [bits.iter().fold(0, |all, row| all | row), rows]
}

/// The lower samples of the cracks along each axis.
#[inline(always)]
fn cracks(rows: &Bits, window: &Window) -> [Bits; 2] {
    let mut down = bits_from(|y| if y < TILE { rows[y] ^ rows[y + 1] } else { 0 });
    down[window.last[1] as usize] = 0;
    [bits_from(|y| (rows[y] ^ rows[y] >> 1) & window.row() >> 1), down]
}

/// A brush that makes what it covers `solid`, or empty, on one tile.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    pub window: &'a Window,
    pub brush: &'a Spans,
    pub solid: bool,
}

impl Stamp<'_> {
    /// The samples after it.
    #[inline(always)]
    pub fn rows_after(self, before: &Bits) -> Bits {
        let (mut covered, left) = ([0; TILE + 1], self.window.first[0] * UNIT);
        self.brush.each_span(
            0,
            self.window,
            #[inline(always)]
            |y, [start, end]| {
                let count =
                    |place: i32| ((place - left + UNIT) >> UNIT.ilog2()).clamp(0, TILE as i32 + 1);
                covered[y] |=
                    u64::MAX << count(start - SLACK - 1) & !(u64::MAX << count(end + SLACK));
            },
        );
        let flip = if self.solid { 0 } else { u64::MAX };
        bits_from(|y| ((before[y] ^ flip) | covered[y] & self.window.row()) ^ flip)
    }

    /// Visits each end of a span along an axis that lies in a crack of `rows` and faces as that does:
    /// the lower sample, the offset, and whether the span is on the lower side.
    #[inline(always)]
    fn each_end(self, axis: usize, rows: &Bits, mut visit: impl FnMut([usize; 2], u8, bool)) {
        let Self { window, brush, solid } = self;
        let (first, last) = (window.first[axis] * UNIT, (window.last[axis] as usize).min(TILE));
        let [least, most] =
            [window.bounds[axis][0] + CLEARANCE, window.bounds[axis][1] - CLEARANCE];
        brush.each_span(
            axis,
            window,
            #[inline(always)]
            |line, [start, end]| {
                for (place, is_end) in [(start - first, false), (end - first, true)] {
                    // An end that is on a sample counts in the crack that the span is in.
                    let at =
                        ((place + if is_end { -SLACK } else { SLACK }) >> UNIT.ilog2()) as usize;
                    if at >= last {
                        continue;
                    }
                    let (sample, pair) = match axis {
                        0 => ([at, line], rows[line] >> at & 3),
                        _ => ([line, at], rows[at] >> line & 1 | (rows[at + 1] >> line & 1) << 1),
                    };
                    if pair == if is_end == solid { 1 } else { 2 } {
                        let offset = place.max(least).min(most) - at as i32 * UNIT;
                        visit(
                            sample,
                            ((offset + CLEARANCE / 2) >> CLEARANCE.ilog2()).clamp(1, 255) as u8,
                            is_end,
                        );
                    }
                }
            },
        );
    }

    /// Whether it moves a crossing of a tile in which it changes no sample.
    pub fn moves_any(self, samples: &Samples) -> bool {
        let mut moves = false;
        for axis in 0..2 {
            self.each_end(axis, &samples.rows, |sample, offset, is_end| {
                let old = samples.offsets[axis][sample[1 - axis]][sample[axis]];
                moves |= if is_end { offset > old } else { offset < old };
            });
        }
        moves
    }

    /// Gives a tile the [`rows_after`](Self::rows_after) it, and their crossings.
    #[inline(always)]
    pub fn apply(self, samples: &mut Samples, rows: &Bits, change: &mut Change) {
        let (old, mut unset) = (cracks(&samples.rows, self.window), cracks(rows, self.window));
        unset
            .as_flattened_mut()
            .iter_mut()
            .zip(old.as_flattened())
            .for_each(|(new, old)| *new &= !old);
        samples.rows = *rows;
        self.move_crossings(0, samples, &mut unset[0], change);
        self.move_crossings(1, samples, &mut unset[1], change);
        if unset.as_flattened().iter().fold(0, |all, row| all | row) != 0 {
            self.settle(samples, &unset);
        }
    }

    /// Moves the crossings along an axis to the ends of the spans, and clears those in `unset`.
    #[inline(always)]
    fn move_crossings(
        self,
        axis: usize,
        Samples { rows, offsets }: &mut Samples,
        unset: &mut Bits,
        change: &mut Change,
    ) {
        let mut touched = change.touched;
        self.each_end(
            axis,
            rows,
            #[inline(always)]
            |sample @ [x, y], offset, is_end| {
                let old = &mut offsets[axis][sample[1 - axis]][sample[axis]];
                let moves =
                    (unset[y] >> x & 1 != 0) | if is_end { offset > *old } else { offset < *old };
                *old = if moves { offset } else { *old };
                unset[y] &= !(1 << x);
                touched = [touched[0] | u64::from(moves) << x, touched[1] | u64::from(moves) << y];
            },
        );
        change.touched = touched;
    }

    /// Sets the crossings of the new cracks in which no span ends. The brush only just covers a sample there.
    #[cold]
    fn settle(self, samples: &mut Samples, unset: &[Bits; 2]) {
        for (axis, y) in (0..2).flat_map(|axis| (0..=TILE).map(move |y| (axis, y))) {
            for x in set_bits(unset[axis][y]).map(|x| x as usize) {
                let [start, end] =
                    self.window.bounds[axis].map(|side| side - [x, y][axis] as i32 * UNIT);
                let offset = match (samples.rows[y] >> x & 1 != 0) == self.solid {
                    true => start.max(0) + CLEARANCE,
                    false => end.min(UNIT) - CLEARANCE,
                };
                samples.offsets[axis][[y, x][axis]][[x, y][axis]] = (offset / CLEARANCE) as u8;
            }
        }
    }
}

impl Samples {
    #[inline(always)]
    pub const fn uniform(is_solid: bool) -> Self {
        Self { rows: [if is_solid { (2 << TILE) - 1 } else { 0 }; _], offsets: [[[0; _]; _]; 2] }
    }

    #[inline(always)]
    pub fn is_solid(&self, [x, y]: [i32; 2]) -> bool {
        self.rows.get(y as usize).is_some_and(|row| row.unbounded_shr(x as u32) & 1 != 0)
    }

    /// The places from the lower sample of a crack to the surface.
    #[inline(always)]
    pub fn offset(&self, axis: usize, [x, y]: [i32; 2]) -> i32 {
        let (line, sample) = if axis == 0 { (y, x) } else { (x, y) };
        i32::from(self.offsets[axis][line as usize][sample as usize]) * CLEARANCE
    }

    /// Visits each crack's axis, lower sample and offset. Those of a line come in order.
    #[inline]
    pub fn each_crack(&self, window: &Window, mut visit: impl FnMut(usize, [i32; 2], i32)) {
        for (axis, cracks) in cracks(&self.rows, window).iter().enumerate() {
            for (&row, y) in cracks.iter().zip(0..) {
                set_bits(row)
                    .for_each(|x| visit(axis, [x as i32, y], self.offset(axis, [x as i32, y])));
            }
        }
    }

    pub fn hash(&self, window: &Window) -> u64 {
        let mut hasher = Hasher::new();
        self.rows.iter().fold(&mut hasher, |hasher, &row| hasher.word(row));
        self.each_crack(window, |_, _, offset| _ = hasher.word(offset as u32));
        hasher.finish()
    }
}
