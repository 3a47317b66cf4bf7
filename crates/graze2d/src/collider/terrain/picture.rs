//! From a picture's alpha to its crossings with the lattice. A pixel is solid from 128 up.
//!
//! The sum of the alphas across an edge says where it is, but a hard edge then is a staircase, and a
//! soft one has noise. So the stretch of contour around a crack that is a digital straight segment
//! gets a line by least squares, or a parabola if it is soft. No such stretch goes round a corner,
//! so corners and thin walls stay.

use super::lattice::{BACKWARDS, CLEARANCE, Crack, FORWARDS, UNIT, stepped};
use super::spans::Crossings;
use crate::error::Result;
use crate::math::{DVec2, Ordered};
use crate::support::bit_set::set_bits;
use alloc::vec::Vec;

/// The most cracks each way that a fit looks at, on a hard edge and on a soft one. A step of one
/// pixel is spread over the first, and so tilts a flat by 5° at most.
const HARD_REACH: usize = 13;
const SOFT_REACH: usize = 7;
/// Alphas this close are alike: they differ by noise, and say nothing of a slope.
const ALIKE: u8 = 8;
/// The surface cannot pass the middle of a pixel, so the fit must keep to one that it is on.
const PINNED_WEIGHT: f64 = 8.0;
/// The most pixels each way that a soft edge is summed over. A wider one is nearly linear.
const RAMP: i32 = 3;

pub struct Picture<'a> {
    size: [i32; 2],
    alpha: &'a dyn Fn(u32, u32) -> u8,
    /// A bit for each solid pixel, in rows of `words`. At least one bit after a row is clear.
    bits: Vec<u64>,
    words: usize,
}

impl<'a> Picture<'a> {
    /// Generic, so that the loop over all the pixels is compiled with `alpha` in it.
    pub fn new(size @ [width, height]: [u32; 2], alpha: &'a impl Fn(u32, u32) -> u8) -> Self {
        let words = width as usize / 64 + 1;
        let mut bits = Vec::with_capacity(words * height as usize);
        for y in 0..height {
            bits.extend((0..=width).step_by(64).map(|first| {
                let pixels = (first..width.min(first + 64)).rev();
                pixels.fold(0, |word, x| word << 1 | u64::from(alpha(x, y) >> 7))
            }));
        }
        Self { size: size.map(|side| side as i32), alpha, bits, words }
    }

    /// Adds the picture's crossings, with its first pixel on this pixel of the terrain.
    pub fn add_to(&self, crossings: &mut Crossings, corner: [i32; 2]) -> Result<()> {
        for y in 0..=self.size[1] {
            let mut carry = 0;
            for index in 0..self.words {
                let word = self.word(y, index);
                let before = [word << 1 | carry, self.word(y - 1, index)];
                carry = word >> 63;
                for (axis, before) in (0..).zip(before) {
                    for bit in set_bits(word ^ before) {
                        let pixel = [(index * 64) as i32 + bit as i32, y];
                        let crack = match word >> bit & 1 {
                            0 => Crack { solid: stepped(pixel, axis, -1), facing: axis },
                            _ => Crack { solid: pixel, facing: axis + 2 },
                        };
                        self.add_crack(crossings, crack, corner)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add_crack(&self, crossings: &mut Crossings, crack: Crack, corner: [i32; 2]) -> Result<()> {
        let (axis, leaves) = (crack.axis(), crack.facing < 2);
        let [sample, line] = [axis, 1 - axis].map(|axis| crack.solid[axis] + corner[axis] + 1);
        let last = crossings.lattice.last(1 - axis);
        if (1..last).contains(&line) {
            let offset = (self.fitted(crack) * f64::from(UNIT)) as i32;
            let offset = offset.clamp(CLEARANCE, UNIT - CLEARANCE);
            let place = sample * UNIT + if leaves { offset } else { -offset };
            // A line on a border repeats its neighbour.
            let lines = line - i32::from(line == 1)..=line + i32::from(line == last - 1);
            crossings.reserve(axis, 0)?;
            lines.for_each(|line| crossings.add(axis, line, place, leaves));
        }
        Ok(())
    }

    #[inline(always)]
    fn word(&self, y: i32, index: usize) -> u64 {
        if (0..self.size[1]).contains(&y) { self.bits[y as usize * self.words + index] } else { 0 }
    }

    #[inline(always)]
    fn has(&self, [x, y]: [i32; 2]) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)
    }

    #[inline(always)]
    fn is_solid(&self, pixel @ [x, y]: [i32; 2]) -> bool {
        self.has(pixel) && self.word(y, x as usize / 64) >> (x % 64) & 1 != 0
    }

    #[inline(always)]
    fn alpha(&self, pixel @ [x, y]: [i32; 2]) -> Option<u8> {
        self.has(pixel).then(|| (self.alpha)(x as u32, y as u32))
    }

    /// The alphas of a crack's solid pixel and its empty one; `None` on the picture's border.
    #[inline(always)]
    fn alphas(&self, crack: Crack) -> Option<[u8; 2]> {
        Some([self.alpha(crack.solid)?, self.alpha(crack.empty())?])
    }

    /// How far the edge is from a crack's solid pixel, by the alphas on their line alone.
    #[inline(always)]
    fn measured(&self, crack: Crack, alphas @ [solid, empty]: [u8; 2]) -> f64 {
        // The sum of what the pixels on one side lack of being wholly solid, or wholly empty.
        let lack = |from: [i32; 2], direction: u8, whole: u8| {
            let (mut sum, mut last) = (0.0, u8::MAX);
            for step in 0..=RAMP {
                let lack = self.alpha(stepped(from, direction, step))?.abs_diff(whole);
                if lack == 0 {
                    return Some(sum / 255.0);
                }
                (sum, last) = (sum + f64::from(lack), Some(lack).filter(|&lack| lack < last)?);
            }
            None
        };
        let summed = || {
            Some(
                0.5 + lack(crack.empty(), crack.facing, 0)?
                    - lack(crack.solid, crack.facing + 2, 255)?,
            )
        };
        let linear = || (f64::from(solid) - 127.5) / f64::from(solid.abs_diff(empty).max(1));
        if alphas == [255, 0] {
            0.5
        } else {
            summed().unwrap_or_else(linear).at_least(0.0).at_most(1.0)
        }
    }

    /// How far the edge is from a crack's solid pixel, by a line through the cracks around it.
    fn fitted(&self, crack: Crack) -> f64 {
        let Some(own) = self.alphas(crack) else { return 0.5 };
        // Each point is relative to the solid pixel: towards the empty one, and along the contour.
        let point = |other: Crack, alphas: [u8; 2]| {
            let vector = |[x, y]: [i32; 2]| DVec2::new(x.into(), y.into());
            let [out, facing] = [other, crack].map(|it| vector(stepped([0; 2], it.facing, 1)));
            let at = vector(other.solid) - vector(crack.solid) + out * self.measured(other, alphas);
            let is_pinned = alphas.iter().any(|alpha| alpha.abs_diff(128) <= ALIKE);
            (
                DVec2::new(facing.dot(at), facing.cross(at)),
                if is_pinned { PINNED_WEIGHT } else { 1.0 },
            )
        };
        let mut points = [(DVec2::ZERO, 0.0); 2 * HARD_REACH + 1];
        points[HARD_REACH] = point(crack, own);
        let (mut segment, mut ends, mut counts) = (Segment::new(crack), [Some(crack); 2], [0; 2]);
        let mut is_soft = false;
        for step in 1..=HARD_REACH {
            for (side, way) in [BACKWARDS, FORWARDS].into_iter().enumerate() {
                let Some(end) = ends[side].take() else { continue };
                let next = end.next(way, |pixel| self.is_solid(pixel));
                let Some(alphas) = self.alphas(next) else { continue };
                let is_alike = (0..2).all(|at| alphas[at].abs_diff(own[at]) <= ALIKE);
                if (is_alike || step <= SOFT_REACH) && segment.extend(side, next) {
                    points[if side == 0 { HARD_REACH - step } else { HARD_REACH + step }] =
                        point(next, alphas);
                    // The last crack is left out, since the first round a corner looks like a stair.
                    (ends[side], counts[side]) = (Some(next), step - 1);
                    is_soft |= !is_alike;
                }
            }
        }
        fitted_crossing(
            &points[HARD_REACH - counts[0]..=HARD_REACH + counts[1]],
            counts[0],
            is_soft,
        )
    }
}

/// The x at which a line through some points has y = 0, or a parabola if it `may_bend`. Their own
/// weights fall away from the `middle` one.
fn fitted_crossing(points: &[(DVec2, f64)], middle: usize, may_bend: bool) -> f64 {
    let reach = middle.max(points.len() - 1 - middle) as f64 + 1.0;
    let weighted = || {
        (0..).zip(points).map(|(index, &(point, weight))| {
            let index = f64::from(index) - middle as f64;
            (index, weight * (reach - index.abs()), point)
        })
    };
    let (mut sums, mut total, mut moment) = ([0.0; 2], DVec2::ZERO, DVec2::ZERO);
    for (index, weight, point) in weighted() {
        sums = [sums[0] + weight, sums[1] + weight * index];
        (total, moment) = (total + point * weight, moment + point * (weight * index));
    }
    let (mean, along) = (total * (1.0 / sums[0]), (moment * sums[0] - total * sums[1]).unit());
    if along.y <= 0.0 || (may_bend && points.len() < 5) {
        return points[middle].0.x;
    }
    let on_line = DVec2::new(mean.x - along.x * (mean.y / along.y), 0.0);
    if !may_bend {
        return on_line.x;
    }
    // The normal equations for the height above the line, as a parabola in the distance along it.
    let (mut s, mut h) = ([0.0; 5], [0.0; 3]);
    for (_, weight, point) in weighted() {
        let (run, height) = (along.dot(point - on_line), along.cross(point - on_line));
        let powers = [1.0, run, run * run, run * run * run, run * run * run * run];
        s = core::array::from_fn(|power| s[power] + weight * powers[power]);
        h = core::array::from_fn(|power| h[power] + weight * powers[power] * height);
    }
    let minors = [s[2] * s[4] - s[3] * s[3], s[2] * s[3] - s[1] * s[4], s[1] * s[3] - s[2] * s[2]];
    let expand =
        |column: &[f64]| column[0] * minors[0] + column[1] * minors[1] + column[2] * minors[2];
    // Where the contour runs nearly along the line of samples, the parabola may miss that.
    let shift = expand(&h) / expand(&s) / along.y;
    if shift.abs() < 1.0 { on_line.x - shift } else { points[middle].0.x }
}

/// A digital straight segment, which grows at both ends. Its cracks face two ways at most, and
/// evenly: any two runs of one length differ by one crack of each way at most.
struct Segment {
    facings: [u8; 2],
    /// A bit for each crack that faces the second way.
    word: u32,
    len: usize,
    /// For runs of each length, a bit for each number of such cracks that one has.
    counts: [u32; 2 * HARD_REACH + 1],
}

impl Segment {
    fn new(crack: Crack) -> Self {
        let mut counts = [0; _];
        counts[0] = 1;
        Self { facings: [crack.facing; 2], word: 0, len: 1, counts }
    }

    /// Adds a crack before the first or after the last, if the segment stays straight.
    fn extend(&mut self, side: usize, crack: Crack) -> bool {
        let ([first, second], is_second) = (self.facings, crack.facing != self.facings[0]);
        if is_second && crack.facing != second && (first != second || crack.facing ^ first == 2) {
            return false;
        }
        let bit = u32::from(is_second);
        let word = if side == 0 { self.word << 1 | bit } else { self.word | bit << self.len };
        let (mut counts, mut count) = (self.counts, 1);
        for (step, seen) in counts[..=self.len].iter_mut().enumerate() {
            count <<= word >> if side == 0 { step } else { self.len - step } & 1;
            *seen |= count;
            if *seen & *seen >> 2 != 0 {
                return false;
            }
        }
        let facings = [first, if is_second { crack.facing } else { second }];
        *self = Self { facings, word, len: self.len + 1, counts };
        true
    }
}
