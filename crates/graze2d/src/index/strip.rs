//! The sweep of one strip, along x, eight candidates at a time.

use super::{Key, Proxy, make_room, scratch};
use crate::math::Ordered;
use crate::math::simd::{LANES, vectorized};
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};

/// Marks the slot of a box that starts in another strip. Two guests have already met there.
pub const GUEST: u32 = 1 << 31;

/// Whether two slots interact; `None` if all do.
pub type Admit<'a> = Option<&'a (dyn Fn(u32, u32) -> bool + Sync)>;

#[inline]
fn admits(admit: Admit<'_>, a: u32, b: u32) -> bool {
    (a != b) & admit.is_none_or(|admit| admit(a, b))
}

/// Turns counts into the place where each starts.
#[inline]
pub fn into_starts(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
}

/// Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Sweeper {
    pub keys: Vec<Key>,
    pub finished: bool,
    /// Min x, min y, max x and max y, in order of the bucket of min x.
    sides: [Vec<f32>; 4],
    slots: Vec<u32>,
    /// Where each bucket ends.
    ends: Vec<u32>,
    in_order: Vec<Proxy>,
    meetings: Vec<Meeting>,
}

/// The lanes of the eight boxes from `base` that overlap box `index`.
#[derive(Clone, Copy, Default)]
struct Meeting {
    index: u32,
    base: u32,
    lanes: u32,
}

const MEETINGS: usize = 512;

/// Equal stretches of x. Those at the ends take all that lies beyond.
#[derive(Clone, Copy)]
struct Buckets {
    start: f32,
    per_width: f32,
    last: f32,
}

impl Buckets {
    #[inline(always)]
    fn of(&self, x: f32) -> usize {
        // Adding 2²³ leaves the rounded number in the low bits, which is faster than a cast.
        let bucket = ((x - self.start) * self.per_width).at_least(0.0).at_most(self.last);
        ((bucket + 8_388_608.0).to_bits() & 0x7f_ffff) as usize
    }
}

impl Sweeper {
    pub fn try_all(&mut self, proxies: &[Proxy], admit: Admit<'_>) {
        for (index, a) in proxies.iter().enumerate() {
            let near = proxies[..index]
                .iter()
                .filter(|b| a.rect.overlaps(&b.rect) && admits(admit, a.slot, b.slot));
            self.keys.extend(near.map(|b| Key::new(a.slot, b.slot)));
        }
    }

    /// Appends the pairs of one strip, most of which lies within `range` of x. If not all
    /// slots interact, it returns false rather than try very many.
    pub fn sweep<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [Proxy]> + Clone,
        range: [f32; 2],

        admit: Admit<'_>,
    ) -> bool {
        let len: usize = runs.clone().map(<[Proxy]>::len).sum();
        if len < 2 {
            return true;
        }
        // Sorting into buckets is enough, unless the boxes crowd into a few of them.
        let count = len.min(1 << 22);
        let per_width = count as f32 / (range[1] - range[0]).at_least(1e-20);
        let buckets = Buckets { start: range[0], per_width, last: (count - 1) as f32 };
        self.arrange(runs.clone(), len, buckets);
        let found = self.keys.len();
        if vectorized!(simd => self.scan::<_, false>(simd, len, buckets, 12 * len, admit)) {
            return true;
        }

        self.keys.truncate(found);
        let mut in_order = core::mem::take(&mut self.in_order);
        in_order.clear();
        in_order.extend(runs.flatten());
        in_order.sort_unstable_by(|a, b| a.rect.min.x.total_cmp(&b.rect.min.x));
        self.arrange([&in_order[..]].into_iter(), len, buckets);
        self.in_order = in_order;
        let patience = if admit.is_some() { 32 * len } else { usize::MAX };
        vectorized!(simd => self.scan::<_, true>(simd, len, buckets, patience, admit))
    }

    /// A stable counting sort.
    fn arrange<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [Proxy]> + Clone,
        len: usize,
        buckets: Buckets,
    ) {
        let ends = scratch(&mut self.ends, buckets.last as usize + 1);
        ends.fill(0);
        runs.clone()
            .for_each(|run| run.iter().for_each(|proxy| ends[buckets.of(proxy.rect.min.x)] += 1));
        into_starts(ends);
        let [min_x, min_y, max_x, max_y] =
            self.sides.each_mut().map(|side| scratch(side, len + LANES));
        let slots = scratch(&mut self.slots, len + LANES);
        for run in runs {
            for &Proxy { rect, slot } in run {
                let end = &mut ends[buckets.of(rect.min.x)];
                let at = *end as usize;
                *end += 1;
                (min_x[at], min_y[at], max_x[at], max_y[at]) =
                    (rect.min.x, rect.min.y, rect.max.x, rect.max.y);
                slots[at] = slot;
            }
        }
        min_x[len..].fill(f32::INFINITY);
    }

    /// Returns false after `patience` extra vectors.
    #[inline(always)]
    fn scan<S: Simd, const SORTED: bool>(
        &mut self,
        simd: S,
        len: usize,
        buckets: Buckets,
        mut patience: usize,
        admit: Admit<'_>,
    ) -> bool {
        let [min_x, min_y, max_x, max_y] = self.sides.each_ref().map(|side| &side[..len + LANES]);
        let meetings = scratch(&mut self.meetings, MEETINGS);
        let mut count = 0;
        for index in 0..len {
            let (left, bottom, right, top) =
                (min_x[index], min_y[index], max_x[index], max_y[index]);
            let (mut base, end) = (index + 1, self.ends[buckets.of(right)] as usize);
            loop {
                let lanes = f32x8::from_slice(simd, &min_x[base..base + LANES]).simd_le(right)
                    & f32x8::from_slice(simd, &max_x[base..base + LANES]).simd_ge(left)
                    & f32x8::from_slice(simd, &min_y[base..base + LANES]).simd_le(top)
                    & f32x8::from_slice(simd, &max_y[base..base + LANES]).simd_ge(bottom);
                // Written always and kept only if it has lanes: no branch on the candidates.
                let lanes = lanes.to_bitmask() as u32;
                meetings[count] = Meeting { index: index as u32, base: base as u32, lanes };
                count += usize::from(lanes != 0);
                if count == MEETINGS {
                    expand(meetings, &self.slots, &mut self.keys, admit);
                    count = 0;
                }
                base += LANES;
                if base >= end || (SORTED && min_x[base] > right) {
                    break;
                }
                let Some(left) = patience.checked_sub(1) else { return false };
                patience = left;
            }
        }
        expand(&mut meetings[..count], &self.slots, &mut self.keys, admit);
        true
    }
}

/// Takes one lane from each meeting a round, which needs no branch on how many it has.
#[inline(never)]
fn expand(mut meetings: &mut [Meeting], slots: &[u32], keys: &mut Vec<Key>, admit: Admit<'_>) {
    while !meetings.is_empty() {
        let (start, mut found, mut kept) = (keys.len(), 0, 0);
        if start + meetings.len() > keys.capacity() {
            make_room(keys, (start + meetings.len()) * 9 / 8);
        }
        keys.resize(start + meetings.len(), Key::default());
        let fresh = &mut keys[start..];
        for at in 0..meetings.len() {
            let Meeting { index, base, lanes } = meetings[at];
            let (a, b) = (slots[index as usize], slots[(base + lanes.trailing_zeros()) as usize]);
            fresh[found] = Key::new(a & !GUEST, b & !GUEST);
            found += usize::from((a & b & GUEST == 0) & admits(admit, a & !GUEST, b & !GUEST));
            let lanes = lanes & (lanes - 1);
            meetings[kept] = Meeting { index, base, lanes };
            kept += usize::from(lanes != 0);
        }
        keys.truncate(start + found);
        meetings = &mut meetings[..kept];
    }
}
