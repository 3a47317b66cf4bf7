//! Boxes sorted into horizontal strips, in one pass.
//!
//! Strip numbers wrap around, so time and memory do not depend on how far the boxes are spread.

use crate::broad_phase::oriented_box::OrientedBox;
use crate::broad_phase::proxy::{Layers, PROXY_BITS};
use crate::math::simd::prefetch;
use crate::math::tolerance::{F32_ROUNDING, MAX_CELL_NUMBER};
use crate::math::{Ordered, Rect};
use crate::support::buffers::{make_room, scratch};
use alloc::vec::Vec;

/// Marks the slot of a box that starts in another strip. Two guests have already met there.
pub const CONTINUED: u32 = 1 << 31;
/// Marks a slot that is the number of some bins and, in its low bits, an index into their bands.
const BANDED: u32 = 1 << 30;

/// A box that stands for a body, or for a stretch or an image of one.
#[derive(Clone, Copy, Default)]
pub struct StripEntry {
    /// Min x, min y, max x and max y.
    pub sides: [f32; 4],
    pub proxy: u32,
}

impl StripEntry {
    #[inline(always)]
    pub fn new(Rect { min, max }: Rect, proxy: u32) -> Self {
        Self { sides: [min.x, min.y, max.x, max.y], proxy }
    }
}

/// Each strip is a chain of runs of this many proxies.
const RUN: usize = 32;
/// The most pieces that a band is cut into.
const PIECES: u32 = 64;
/// Adding this leaves a number of up to 2²² in magnitude rounded to a whole one in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// One thread's proxies. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Strips {
    per_height: f32,
    /// Where each strip's next proxy goes, at the end of its last run. There is a power of two.
    ends: Vec<u32>,
    /// The first run of each strip has that strip's number.
    entries: Vec<StripEntry>,
    /// The run that follows each full one.
    next: Vec<u32>,
    /// How many more guests there is room for; negative once some were turned away.
    room: isize,
    /// The layers and the mask bits that all the proxies have.
    pub shared_layers: Layers,
    pub bands: Vec<(OrientedBox, u32)>,
    number: u32,
}

impl Strips {
    pub const GROUP: usize = 128;

    /// Empties the bins, for about `count` boxes.
    pub fn reset(&mut self, number: usize, strips: usize, height: f32, count: usize) {
        (self.per_height, self.room) = (1.0 / height, 8 * (count + 64).min(4096) as isize);
        (self.shared_layers, self.number) = (Layers::ALL, number as u32);
        self.bands.clear();
        self.ends.clear();
        self.ends.extend((0..strips).map(|strip| (strip * RUN) as u32));
        self.next.clear();
        self.next.resize(strips, 0);
        self.room += 3 * count as isize;
        make_room(&mut self.entries, count + count / 6 + strips * RUN / 2);
        scratch(&mut self.entries, strips * RUN);
    }

    /// Whether the boxes were too tall for the strips, so that some are missing.
    pub fn overflowed(&self) -> bool {
        self.room < 0
    }

    /// Not yet wrapped. It never falls as `y` rises.
    #[inline(always)]
    fn strip_of(&self, y: f32) -> u32 {
        (y * self.per_height + ROUNDER)
            .at_least(ROUNDER - MAX_CELL_NUMBER)
            .to_bits()
            .min((ROUNDER + MAX_CELL_NUMBER).to_bits())
    }

    /// Adds up to [`GROUP`](Self::GROUP) boxes, with no branch on which reach a second strip.
    pub fn add_group(&mut self, group: &[StripEntry]) {
        let (mut tall, mut len) = ([0u8; Self::GROUP], 0);
        for (index, entry) in group.iter().enumerate() {
            let (first, last) = (self.strip_of(entry.sides[1]), self.strip_of(entry.sides[3]));
            self.put(first, *entry);
            tall[len % Self::GROUP] = index as u8;
            len += usize::from(first != last);
        }
        for entry in tall[..len].iter().map(|&index| group[usize::from(index)]) {
            self.add_continuations(
                [self.strip_of(entry.sides[1]), self.strip_of(entry.sides[3])],
                entry,
            );
        }
    }

    pub fn add(&mut self, rect: Rect, proxy: u32) {
        self.add_over([self.strip_of(rect.min.y), self.strip_of(rect.max.y)], rect, proxy);
    }

    /// Adds the part of `band` that is in `rect`, cut where the strips meet. Once for a slot.
    pub fn add_oriented_box(&mut self, rect: Rect, band: &OrientedBox, proxy: u32) {
        let index = self.bands.len() as u32;
        self.bands.push((*band, proxy));
        let proxy = BANDED | (self.number * (PROXY_BITS + 1)) | index;
        let (first, last) = (self.strip_of(rect.min.y), self.strip_of(rect.max.y));
        let (stride, height) = ((last - first) / PIECES + 1, 1.0 / f64::from(self.per_height));
        // Just past where a strip starts or ends, by more than the rounding of `strip_of`.
        let edge = |strip: u32, way: f64| {
            let middle = f64::from(strip) - f64::from(ROUNDER.to_bits());
            (middle + way * (0.5 + f64::from(F32_ROUNDING) * (middle.abs() + 1.0))) * height
        };
        for start in (first..=last).step_by(stride as usize) {
            let end = last.min(start + stride - 1);
            let bottom = if start == first { f64::MIN } else { edge(start, -1.0) };
            let top = if end == last { f64::MAX } else { edge(end, 1.0) };
            self.add_over([start, end], band.cut(&rect, [bottom, top]), proxy);
        }
    }

    fn add_over(&mut self, strips: [u32; 2], rect: Rect, proxy: u32) {
        self.put(strips[0], StripEntry::new(rect, proxy));
        self.add_continuations(strips, StripEntry::new(rect, proxy));
    }

    #[inline(always)]
    fn add_continuations(
        &mut self,
        [first, last]: [u32; 2],
        StripEntry { sides, proxy }: StripEntry,
    ) {
        let more = (last - first).min(self.ends.len() as u32 - 1);
        self.room -= more as isize;
        if !self.overflowed() {
            (1..more + 1).for_each(|step| {
                self.put(first + step, StripEntry { sides, proxy: proxy | CONTINUED })
            });
        }
    }

    #[inline(always)]
    fn put(&mut self, strip: u32, entry: StripEntry) {
        let strip = strip as usize & (self.ends.len() - 1);
        let at = self.ends[strip] as usize;
        self.entries[at] = entry;
        // Too many strips fill at once for the machine to foresee.
        self.entries.get(at + 4).into_iter().for_each(prefetch);
        self.ends[strip] =
            if (at + 1).is_multiple_of(RUN) { self.chain(at) } else { at as u32 + 1 };
    }

    /// Adds a run after the one that ends `at` a place, and returns where it starts.
    #[inline(never)]
    fn chain(&mut self, at: usize) -> u32 {
        let run = self.next.len();
        self.next[at / RUN] = run as u32;
        self.next.push(0);
        prefetch(&scratch(&mut self.entries, (run + 1) * RUN)[run * RUN..][..4]);
        (run * RUN) as u32
    }

    /// The band and the true slot of a proxy in one of these bins.
    #[inline]
    pub fn oriented_box_of(all: &[Self], proxy: u32) -> (OrientedBox, u32) {
        if proxy & BANDED == 0 {
            return (OrientedBox::default(), proxy);
        }
        let bins = &all[((proxy & (BANDED - 1)) / (PROXY_BITS + 1)) as usize];
        let (band, own) = bins.bands[(proxy & PROXY_BITS) as usize];
        (band, own | (proxy & CONTINUED))
    }

    /// Visits the slots of the proxies that overlap `rect`, and returns how many it tried.
    pub fn overlapping(&self, rect: &Rect, mut visit: impl FnMut(u32)) -> usize {
        let strips = (self.strip_of(rect.min.y)..=self.strip_of(rect.max.y)).take(self.ends.len());
        let mut tried = 0;
        for run in strips.flat_map(|strip| self.runs(strip as usize & (self.ends.len() - 1))) {
            tried += run.len() + 1;
            for &StripEntry { sides: [left, bottom, right, top], proxy } in run {
                if rect.overlaps(&Rect::new([left, bottom], [right, top])) {
                    visit(proxy);
                }
            }
        }
        tried
    }

    /// The proxies of a strip.
    #[inline]
    pub fn runs(&self, strip: usize) -> impl Iterator<Item = &[StripEntry]> + Clone {
        let end = self.ends[strip] as usize;
        let after = move |&run: &usize| (run != end / RUN).then(|| self.next[run] as usize);
        let runs = core::iter::successors(Some(strip), after);
        runs.map(move |run| &self.entries[run * RUN..end.min((run + 1) * RUN)])
    }
}
