//! The first pass of sweep and prune: distributes AABBs into horizontal strips. Each AABB gets an
//! entry in the strip of its bottom edge, and a continued entry in every other strip that it
//! reaches. Strip numbers wrap around, so time and memory do not depend on how far the AABBs are
//! spread.

use crate::broad_phase::cells::ROUNDER;
use crate::broad_phase::oriented_box::OrientedBox;
use crate::broad_phase::proxy::{Layers, PROXY_BITS, ProxyId};
use crate::math::simd::{prefetch, vectorized};
use crate::math::tolerance::{F32_ROUNDING, MAX_CELL_NUMBER};
use crate::math::{Ordered, Rect};
use crate::support::buffers::{make_room, scratch};
use alloc::vec::Vec;
use fearless_simd::{f32x4, prelude::*};

/// Flags the item of an AABB that starts in an earlier strip. Two continued entries are not paired,
/// because they have already met in an earlier strip.
pub const CONTINUED: u32 = 1 << 31;
/// Flags an item that holds, in place of an id, an index into `oriented_boxes`. The bits above the
/// index are the number of the thread whose [`Strips`] has that list.
const ORIENTED: u32 = 1 << 30;

/// The AABB of a proxy, or of one of its sections or images.
#[derive(Clone, Copy, Default)]
pub struct StripEntry {
    /// Min x, min y, max x and max y.
    pub sides: [f32; 4],
    /// The proxy's id, with the flags [`CONTINUED`] and [`ORIENTED`].
    pub item: u32,
}

impl StripEntry {
    #[inline(always)]
    pub fn new(Rect { min, max }: Rect, item: u32) -> Self {
        Self { sides: [min.x, min.y, max.x, max.y], item }
    }
}

/// Each strip is a linked list of runs of this many entries.
const RUN: usize = 32;
/// The most sections that an oriented box is cut into.
const MAX_SECTIONS: u32 = 64;

/// The strips that one thread fills. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Strips {
    /// One over the height of a strip.
    per_height: f32,
    /// Where each strip's next entry goes, in its last run. The number of strips is a power of two.
    ends: Vec<u32>,
    /// All the runs. Run `n` is the first run of strip `n`.
    entries: Vec<StripEntry>,
    /// The run that follows each full one.
    next: Vec<u32>,
    /// How many more continued entries there is room for; negative once some were dropped.
    room: isize,
    /// The layers and the mask bits that all the proxies have.
    pub shared_layers: Layers,
    pub oriented_boxes: Vec<(OrientedBox, ProxyId)>,
    thread: u32,
}

impl Strips {
    pub const GROUP: usize = 128;

    /// Empties the strips, and makes room for about `count` AABBs.
    pub fn reset(&mut self, thread: usize, strips: usize, height: f32, count: usize) {
        self.per_height = 1.0 / height;
        self.room = (8 * (count + 64).min(4096) + 3 * count) as isize;
        (self.shared_layers, self.thread) = (Layers::ALL, thread as u32);
        self.oriented_boxes.clear();
        self.ends.clear();
        self.ends.extend((0..strips).map(|strip| (strip * RUN) as u32));
        self.next.clear();
        self.next.resize(strips, 0);
        make_room(&mut self.entries, count + count / 6 + strips * RUN / 2);
        scratch(&mut self.entries, strips * RUN);
    }

    pub fn height(&self) -> f32 {
        1.0 / self.per_height
    }

    /// Whether the AABBs were too tall for the strips, so that some entries are missing.
    pub fn overflowed(&self) -> bool {
        self.room < 0
    }

    /// The strip at height `y`, offset by the bits of [`ROUNDER`] and not yet wrapped. It is
    /// monotonic in `y`.
    #[inline(always)]
    fn strip_of(&self, y: f32) -> u32 {
        (y * self.per_height + ROUNDER)
            .at_least(ROUNDER - MAX_CELL_NUMBER)
            .at_most(ROUNDER + MAX_CELL_NUMBER)
            .to_bits()
    }

    /// The first and the last strip of an entry.
    #[inline(always)]
    fn span(&self, entry: &StripEntry) -> [u32; 2] {
        [self.strip_of(entry.sides[1]), self.strip_of(entry.sides[3])]
    }

    /// Adds up to [`GROUP`](Self::GROUP) entries, with no branch on which reach a second strip.
    pub fn add_group(&mut self, group: &[StripEntry]) {
        let (mut spans, mut tall, mut len) = ([[0; 2]; Self::GROUP], [0u8; Self::GROUP], 0);
        for (index, (span, entry)) in spans.iter_mut().zip(group).enumerate() {
            *span = self.span(entry);
            tall[len % Self::GROUP] = index as u8;
            len += usize::from(span[0] != span[1]);
        }
        let (mut ends, mut entries) = (&mut self.ends[..], &mut self.entries[..]);
        for (&[first, _], entry) in spans.iter().zip(group) {
            if let Some(full) = put(ends, entries, first, entry) {
                self.chain(full);
                (ends, entries) = (&mut self.ends[..], &mut self.entries[..]);
            }
        }
        for index in tall[..len].iter().map(|&index| usize::from(index) % Self::GROUP) {
            self.add_continuations(spans[index], group[index]);
        }
    }

    pub fn add(&mut self, aabb: Rect, id: ProxyId) {
        let entry = StripEntry::new(aabb, id);
        self.add_over(self.span(&entry), entry);
    }

    /// Adds the part of an oriented box that is in `aabb`, cut into sections where the strips meet.
    /// It may be called only once for each proxy.
    pub fn add_oriented_box(&mut self, aabb: Rect, oriented: &OrientedBox, id: ProxyId) {
        let index = self.oriented_boxes.len() as u32;
        self.oriented_boxes.push((*oriented, id));
        let item = ORIENTED | (self.thread * (PROXY_BITS + 1)) | index;
        let (first, last) = (self.strip_of(aabb.min.y), self.strip_of(aabb.max.y));
        let stride = (last - first) / MAX_SECTIONS + 1;
        let height = 1.0 / f64::from(self.per_height);
        // The height just below (-1) or above (1) a strip, by more than the rounding of `strip_of`.
        let edge = |strip: u32, sign: f64| {
            let middle = f64::from(strip) - f64::from(ROUNDER.to_bits());
            (middle + sign * (0.5 + f64::from(F32_ROUNDING) * (middle.abs() + 1.0))) * height
        };
        for start in (first..=last).step_by(stride as usize) {
            let end = last.min(start + stride - 1);
            let bottom = if start == first { f64::MIN } else { edge(start, -1.0) };
            let top = if end == last { f64::MAX } else { edge(end, 1.0) };
            self.add_over([start, end], StripEntry::new(oriented.cut(&aabb, [bottom, top]), item));
        }
    }

    fn add_over(&mut self, strips: [u32; 2], entry: StripEntry) {
        self.put(strips[0], entry);
        self.add_continuations(strips, entry);
    }

    #[inline(always)]
    fn add_continuations(&mut self, [first, last]: [u32; 2], entry: StripEntry) {
        let more = (last - first).min(self.ends.len() as u32 - 1);
        self.room -= more as isize;
        if !self.overflowed() {
            let continued = StripEntry { item: entry.item | CONTINUED, ..entry };
            (1..more + 1).for_each(|step| self.put(first + step, continued));
        }
    }

    #[inline(always)]
    fn put(&mut self, strip: u32, entry: StripEntry) {
        if let Some(full) = put(&mut self.ends, &mut self.entries, strip, &entry) {
            self.chain(full);
        }
    }

    /// Links a new run after the last of a strip, which is full.
    #[inline(never)]
    fn chain(&mut self, strip: usize) {
        let run = self.next.len();
        self.next[self.ends[strip] as usize / RUN - 1] = run as u32;
        self.next.push(0);
        prefetch(&scratch(&mut self.entries, (run + 1) * RUN)[run * RUN..][..4]);
        self.ends[strip] = (run * RUN) as u32;
    }

    /// An item's oriented box, or the default one, and its proxy's id with the [`CONTINUED`] flag.
    /// `all` is the strips of every thread.
    #[inline]
    pub fn resolve(all: &[Self], item: u32) -> (OrientedBox, u32) {
        if item & ORIENTED == 0 {
            return (OrientedBox::default(), item);
        }
        let strips = &all[((item & (ORIENTED - 1)) / (PROXY_BITS + 1)) as usize];
        let (oriented, id) = strips.oriented_boxes[(item & PROXY_BITS) as usize];
        (oriented, id | (item & CONTINUED))
    }

    /// Visits the items of the entries that overlap `aabb`. Returns the cost: the entries and runs
    /// that it tried.
    pub fn overlapping(&self, aabb: &Rect, mut visit: impl FnMut(u32)) -> usize {
        let strips = (self.strip_of(aabb.min.y)..=self.strip_of(aabb.max.y)).take(self.ends.len());
        let mut tried = 0;
        // With the maxima negated, all four sides are compared one way, in one vector.
        let (signs, bounds) =
            ([1.0, 1.0, -1.0, -1.0], [aabb.max.x, aabb.max.y, -aabb.min.x, -aabb.min.y]);
        vectorized!(simd => for strip in strips {
            let [signs, bounds] = [signs, bounds].map(|sides| f32x4::simd_from(simd, sides));
            for run in self.runs(strip as usize & (self.ends.len() - 1)) {
                tried += run.len() + 1;
                for entry in run {
                    if (f32x4::simd_from(simd, entry.sides) * signs).simd_le(bounds).all_true() {
                        visit(entry.item);
                    }
                }
            }
        });
        tried
    }

    /// The entries of a strip, run by run.
    #[inline]
    pub fn runs(&self, strip: usize) -> impl Iterator<Item = &[StripEntry]> + Clone {
        let end = self.ends[strip] as usize;
        let after = move |&run: &usize| (run != end / RUN).then(|| self.next[run] as usize);
        let runs = core::iter::successors(Some(strip), after);
        runs.map(move |run| &self.entries[run * RUN..end.min((run + 1) * RUN)])
    }
}

/// Appends an entry to a strip. Returns the strip's index if that fills its last run.
#[inline(always)]
fn put(
    ends: &mut [u32],
    entries: &mut [StripEntry],
    strip: u32,
    entry: &StripEntry,
) -> Option<usize> {
    let strip = strip as usize & (ends.len() - 1);
    let at = ends[strip] as usize;
    (entries[at], ends[strip]) = (*entry, at as u32 + 1);
    // Too many strips fill at once for the hardware prefetcher to follow.
    entries.get(at + 4).into_iter().for_each(prefetch);
    (at + 1).is_multiple_of(RUN).then_some(strip)
}
