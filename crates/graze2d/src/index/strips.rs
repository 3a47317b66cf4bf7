//! All overlapping pairs among boxes: cut the plane into horizontal strips, and sweep each.

use super::strip::{Rules, Sweeper};
use super::{Bins, Key, Typical, threads};
use crate::math::{Ordered, Rect};
use alloc::vec::Vec;
use core::ops::Range;

/// The bodies to be paired, numbered from 0.
pub trait Source: Sync {
    fn count(&self) -> usize;
    /// A box around a body, or an empty one.
    fn sample(&self, index: usize) -> Rect;
    /// A body's layers, and below them its mask.
    fn layers(&self, index: usize) -> u64;
    fn fill(&self, range: Range<usize>, bins: &mut Bins);
    /// Whether the bodies in two slots interact.
    fn interact(&self, a: u32, b: u32) -> bool;
}

#[derive(Default)]
pub struct Strips {
    bins: Vec<Bins>,
    sweepers: Vec<Sweeper>,
    shares: usize,
}

impl Strips {
    /// Up to this many bodies, every pair is tried.
    const FEW: usize = 24;

    /// Finds the pairs that interact and whose boxes overlap, some more than once.
    ///
    /// Returns false if it gave up on a crowd in which layers may rule most pairs out.
    pub fn sweep(&mut self, source: &impl Source) -> bool {
        let (count, interacts) = (source.count(), |bits: u64| bits & (bits >> 32) != 0);
        let mut some = 0;
        self.discard();
        if !(0..count).any(|index| {
            some |= source.layers(index);
            interacts(some)
        }) {
            return true;
        }
        let shares = threads::shares(count, 4096);
        self.shares = shares;
        let bins = threads::workers(&mut self.bins, shares);
        let sweepers = threads::workers(&mut self.sweepers, shares);

        let typical = (count > Self::FEW).then(|| Typical::of(count, |index| source.sample(index)));
        let Typical { bounds, size } = typical.unwrap_or_default();
        let far = bounds.min.y.abs().at_least(bounds.max.y.abs());
        let mut height = (6.0 * size[1]).at_least(far * 1e-6).at_least(1e-20);
        let spanned = (2.0 * bounds.size().y / height) as usize;
        let strips = (count / 128).min(spanned.max(count / 1024)).min(2048).next_power_of_two();
        loop {
            threads::each(bins, |share, bins| {
                let range = threads::part(count, share, shares);
                bins.reset(
                    share,
                    strips,
                    if strips == 1 { f32::INFINITY } else { height },
                    range.len(),
                );
                source.fill(range, bins);
            });
            if !bins.iter().any(Bins::overflowed) {
                break;
            }
            height *= 4.0;
        }

        let all = bins.iter().fold(u64::MAX, |all, bins| all & bins.shared_layers);
        let (bins, interact) = (&*bins, |a, b| source.interact(a, b));
        let rules = Rules {
            typical,
            admit: if interacts(all) { None } else { Some(&interact) },
            bands: bins.iter().any(|bins| !bins.bands.is_empty()).then_some(bins),
        };

        threads::each(sweepers, |share, sweeper| {
            sweeper.keys.clear();
            sweeper.finished = (share..strips)
                .step_by(shares)
                .all(|strip| sweeper.sweep(bins.iter().flat_map(|bins| bins.runs(strip)), &rules));
        });
        sweepers.iter().all(|sweeper| sweeper.finished)
    }

    /// What the last sweep found.
    pub fn keys(&self) -> impl Iterator<Item = &[Key]> {
        self.sweepers[..self.shares].iter().map(|sweeper| &sweeper.keys[..])
    }

    /// What it found, if one thread did, to be worked on in place.
    pub fn only_keys(&mut self) -> Option<&mut Vec<Key>> {
        match &mut self.sweepers[..self.shares] {
            [only] => Some(&mut only.keys),
            _ => None,
        }
    }

    /// Forgets what the last sweep found.
    pub fn discard(&mut self) {
        self.shares = 0;
    }
}
