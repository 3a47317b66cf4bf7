//! All overlapping pairs among boxes: cut the plane into horizontal strips, and sweep each.
//!
//! Strip numbers wrap around, so time and memory do not depend on how far the boxes are spread.

use super::strip::{Admit, GUEST, Sweeper, into_starts};
use super::{Key, Typical, make_room, scratch, threads};
use crate::math::simd::prefetch;
use crate::math::{Ordered, Rect};
use alloc::vec::Vec;
use core::ops::Range;

/// A box that stands for a body, or for a stretch or an image of one.
#[derive(Clone, Copy, Default)]
pub struct Proxy {
    pub rect: Rect,
    pub slot: u32,
}

/// The bodies to be paired, numbered from 0.
pub trait Source: Sync {
    fn count(&self) -> usize;
    /// A box around a body, or an empty one.
    fn sample(&self, index: usize) -> Rect;
    /// Appends the bodies' proxies. Returns the layers and mask bits that some have, and that all have.
    fn proxies(&self, range: Range<usize>, out: &mut Vec<Proxy>) -> [u64; 2];
    fn interact(&self, a: u32, b: u32) -> bool;
}

#[derive(Default)]
pub struct Strips {
    bins: Vec<Bins>,
    sweepers: Vec<Sweeper>,
    shares: usize,
}

/// One thread's proxies, sorted by strip. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Bins {
    proxies: Vec<Proxy>,
    sorted: Vec<Proxy>,
    /// Where each strip ends in `sorted`.
    ends: Vec<u32>,
    entries: usize,
    layers: [u64; 2],
}

#[derive(Clone, Copy)]
struct Layout {
    per_height: f32,
    /// A power of two.
    strips: usize,
}

impl Layout {
    /// The first strip of a box, not yet wrapped, and how many more it reaches.
    #[inline]
    fn span(&self, rect: &Rect) -> (usize, usize) {
        // Adding 2⁵² leaves the rounded number in the low bits, which is faster than a cast.
        let strip = |y: f32| {
            (f64::from((y * self.per_height).at_least(-1e15).at_most(1e15)) + (3u64 << 51) as f64)
                .to_bits()
        };
        let (first, last) = (strip(rect.min.y), strip(rect.max.y));
        (first as usize, (last - first).min(self.strips as u64 - 1) as usize)
    }
}

impl Bins {
    fn count(&mut self, layout: Layout) {
        let ends = scratch(&mut self.ends, layout.strips);
        ends.fill(0);
        let (wrap, mut entries) = (ends.len() - 1, self.proxies.len());
        for proxy in &self.proxies {
            let (first, more) = layout.span(&proxy.rect);
            ends[first & wrap] += 1;
            // Most reach at most one more strip, and that is a coin's toss: no branch for it.
            ends[first.wrapping_add(1) & wrap] += u32::from(more > 0);
            (2..more + 1).for_each(|step| ends[first.wrapping_add(step) & wrap] += 1);
            entries = entries.saturating_add(more);
        }
        self.entries = entries;
    }

    fn fill(&mut self, layout: Layout) {
        let ends = &mut self.ends[..layout.strips];
        into_starts(ends);
        let (sorted, wrap) = (scratch(&mut self.sorted, self.entries + 1), ends.len() - 1);
        for proxy in &self.proxies {
            let (first, more) = layout.span(&proxy.rect);
            let mut put = |step: usize, wanted: bool, slot: u32| {
                let end = &mut ends[first.wrapping_add(step) & wrap];
                let place = core::hint::select_unpredictable(wanted, *end as usize, self.entries);
                sorted[place] = Proxy { slot, ..*proxy };
                // Too many strips fill at once for the machine to foresee.
                sorted.get(place + 6).into_iter().for_each(prefetch);
                *end += u32::from(wanted);
            };
            put(0, true, proxy.slot);
            put(1, more > 0, proxy.slot | GUEST);
            (2..more + 1).for_each(|step| put(step, true, proxy.slot | GUEST));
        }
    }

    #[inline]
    fn strip(&self, strip: usize) -> &[Proxy] {
        let start = strip.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.sorted[start as usize..self.ends[strip] as usize]
    }
}

impl Strips {
    /// Up to this many proxies, every pair is tried.
    const FEW: usize = 24;

    /// Finds the pairs that interact and whose boxes overlap, some more than once.
    ///
    /// Returns false if it gave up on a crowd in which layers may rule most pairs out.
    pub fn sweep(&mut self, source: &impl Source) -> bool {
        let count = source.count();
        let shares = threads::shares(count, 4096);
        self.shares = shares;
        let bins = threads::workers(&mut self.bins, shares);
        let sweepers = threads::workers(&mut self.sweepers, shares);
        sweepers.iter_mut().for_each(|sweeper| sweeper.keys.clear());

        threads::each(bins, |share, bins| {
            let range = threads::part(count, share, shares);
            bins.proxies.clear();
            make_room(&mut bins.proxies, range.len());
            bins.layers = source.proxies(range, &mut bins.proxies);
        });
        let [some, all] = bins
            .iter()
            .fold([0, u64::MAX], |[some, all], bins| [some | bins.layers[0], all & bins.layers[1]]);
        let interacts = |bits: u64| bits & (bits >> 32) != 0;
        if !interacts(some) {
            return true;
        }
        let interact = |a: u32, b: u32| source.interact(a, b);
        let admit: Admit<'_> = if interacts(all) { None } else { Some(&interact) };

        if count <= Self::FEW {
            sweepers[0].try_all(&bins[0].proxies, admit);
            return true;
        }
        let Typical { bounds, size } = Typical::of(count, |index| source.sample(index));
        let far = bounds.min.y.abs().at_least(bounds.max.y.abs());
        let height = (6.0 * size[1]).at_least(far * 1e-6).at_least(1e-20);
        let layout = &mut Layout {
            per_height: 1.0 / height,
            strips: (count / 96).next_power_of_two().min(4096),
        };
        let proxies: usize = bins.iter().map(|bins| bins.proxies.len()).sum();
        let room = |bins: &Bins| 4 * bins.proxies.len() + 8 * 4096.min(proxies);
        loop {
            threads::each(bins, |_, bins| {
                bins.count(*layout);
                if bins.entries <= room(bins) {
                    bins.fill(*layout);
                }
            });
            if bins.iter().all(|bins| bins.entries <= room(bins)) {
                break;
            }
            layout.per_height /= 4.0;
        }

        let (bins, strips) = (&*bins, layout.strips);
        threads::each(sweepers, |share, sweeper| {
            sweeper.finished = (share..strips).step_by(shares).all(|strip| {
                let runs = bins.iter().map(|bins| bins.strip(strip));
                sweeper.sweep(runs, [bounds.min.x, bounds.max.x], admit)
            });
        });
        sweepers.iter().all(|sweeper| sweeper.finished)
    }

    /// What the last sweep found.
    pub fn keys(&self) -> impl Iterator<Item = &[Key]> {
        self.sweepers[..self.shares].iter().map(|sweeper| &sweeper.keys[..])
    }

    /// Forgets what the last sweep found.
    pub fn discard(&mut self) {
        self.shares = 0;
    }
}
