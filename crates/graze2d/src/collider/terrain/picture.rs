//! From a picture's alpha to its crossings with the lattice. A pixel is solid from 128 up.
//!
//! Each contour is walked once. The sum of the alphas across a crack says where the edge is, and
//! `smoothing` then takes out the stairs and the noise.

use super::lattice::{BACKWARDS, CLEARANCE, Crack, FORWARDS, UNIT, stepped};
use super::smoothing::{ALIKE, HARD_REACH, Reading, fitted};
use super::spans::Crossings;
use crate::error::Result;
use crate::math::Ordered;
use alloc::vec::Vec;

/// The surface cannot pass the middle of a pixel, so the fit must keep to one that it is on.
const PINNED_WEIGHT: f64 = 3.0;
/// The most pixels each way that a soft edge is summed over. A wider one is nearly linear.
const RAMP: i32 = 3;
const NEAR: usize = (2 * HARD_REACH + 1).next_power_of_two();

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
        // Every contour has a crack that faces -x, at the start of a run of solid pixels.
        let (mut unvisited, mut carry) = (self.bits.clone(), 0);
        for word in &mut unvisited {
            (*word, carry) = (*word & !(*word << 1 | carry), *word >> 63);
        }
        for index in 0..unvisited.len() {
            while unvisited[index] != 0 {
                let x = (index % self.words * 64) as i32 + unvisited[index].trailing_zeros() as i32;
                let start = Crack { solid: [x, (index / self.words) as i32], facing: 2 };
                self.each_on_contour(start, |crack @ Crack { solid: [x, y], facing }, offset| {
                    unvisited[y as usize * self.words + x as usize / 64] &=
                        !(u64::from(facing == 2) << (x % 64));
                    Self::add_crack(crossings, crack, offset, corner)
                })?;
            }
        }
        Ok(())
    }

    /// Visits each crack of a contour, with how far the edge is from its solid pixel.
    fn each_on_contour(
        &self,
        start: Crack,
        mut visit: impl FnMut(Crack, f64) -> Result<()>,
    ) -> Result<()> {
        let next = |reading: Reading, way| {
            self.read(reading.crack.next(way, |pixel| self.is_solid(pixel)))
        };
        // A ring buffer of the cracks within reach of the one at `middle`.
        let (mut near, mut middle) = ([self.read(start); NEAR], HARD_REACH);
        for step in 0..HARD_REACH {
            near[middle - step - 1] = next(near[middle - step], BACKWARDS);
            near[middle + step + 1] = next(near[middle + step], FORWARDS);
        }
        loop {
            visit(
                near[middle % NEAR].crack,
                fitted(|index| &near[(middle - HARD_REACH + index) % NEAR]),
            )?;
            near[(middle + HARD_REACH + 1) % NEAR] =
                next(near[(middle + HARD_REACH) % NEAR], FORWARDS);
            middle += 1;
            if near[middle % NEAR].crack == start {
                return Ok(());
            }
        }
    }

    fn add_crack(
        crossings: &mut Crossings,
        crack: Crack,
        offset: f64,
        corner: [i32; 2],
    ) -> Result<()> {
        let (axis, leaves) = (crack.axis(), crack.facing < 2);
        let [sample, line] = [axis, 1 - axis].map(|axis| crack.solid[axis] + corner[axis] + 1);
        let last = crossings.lattice.last(1 - axis);
        if (1..last).contains(&line) {
            let offset = (offset * f64::from(UNIT)) as i32;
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
    fn has(&self, [x, y]: [i32; 2]) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)
    }

    #[inline(always)]
    fn is_solid(&self, pixel @ [x, y]: [i32; 2]) -> bool {
        self.has(pixel) && self.bits[y as usize * self.words + x as usize / 64] >> (x % 64) & 1 != 0
    }

    #[inline(always)]
    fn alpha(&self, pixel @ [x, y]: [i32; 2]) -> Option<u8> {
        self.has(pixel).then(|| (self.alpha)(x as u32, y as u32))
    }

    fn read(&self, crack: Crack) -> Reading {
        let alphas = self.alpha(crack.solid).zip(self.alpha(crack.empty())).map(<[u8; 2]>::from);
        let is_pinned = alphas.iter().flatten().any(|alpha| alpha.abs_diff(128) <= ALIKE);
        let offset = alphas.map_or(0.5, |alphas| self.measured(crack, alphas));
        Reading { crack, alphas, offset, weight: if is_pinned { PINNED_WEIGHT } else { 1.0 } }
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
}
