//! All overlapping pairs among boxes: cut the plane into horizontal strips, and sweep each.

mod lane_hits;
pub mod strips;
mod sweep;

use super::PROXY_BITS;
use super::pair_key::PairKey;
use super::sample::TypicalBoxes;
use crate::math::{Ordered, Rect};
use crate::support::buffers::make_ample_room;
use crate::support::threads;
use alloc::vec::Vec;
use core::ops::Range;
use strips::Strips;
use sweep::{Rules, Sweeper};

/// The bodies to be paired, numbered from 0.
pub trait Source: Sync {
    fn count(&self) -> usize;
    /// A box around a body, or an empty one.
    fn sample(&self, index: usize) -> Rect;
    /// A body's layers, and below them its mask.
    fn layers(&self, index: usize) -> u64;
    fn fill(&self, range: Range<usize>, bins: &mut Strips);
    /// Visits boxes that together hold each body, with its slot.
    fn each_box(&self, visit: &mut dyn FnMut(Rect, u32));
    /// Whether the bodies in two slots interact.
    fn interact(&self, a: u32, b: u32) -> bool;
}

#[derive(Default)]
pub struct SweepAndPrune {
    bins: Vec<Strips>,
    sweepers: Vec<Sweeper>,
    /// How many of each the last sweep filled.
    shares: usize,
    /// The layers and masks of its bodies together, as far as needed to tell whether any interact.
    layers: u64,
}

#[inline]
fn interacts(layers: u64) -> bool {
    layers & (layers >> 32) != 0
}

impl SweepAndPrune {
    /// Finds the pairs that interact and whose boxes overlap, some more than once.
    ///
    /// Returns false, and keeps nothing, if it gave up: on a crowd in which layers may rule most
    /// pairs out, or because there are more than the `most`.
    pub fn sweep(&mut self, source: &impl Source, most: usize) -> bool {
        (self.shares, self.layers) = (0, 0);
        if !self.may_interact(source) {
            return true;
        }
        let count = source.count();
        let shares = threads::shares(count, 4096);
        let bins = threads::workers(&mut self.bins, shares);
        let sweepers = threads::workers(&mut self.sweepers, shares);

        let typical = TypicalBoxes::of(count, |index| source.sample(index));
        let TypicalBoxes { bounds, size } = typical;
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
            if !bins.iter().any(Strips::overflowed) {
                break;
            }
            height *= 4.0;
        }

        let all = bins.iter().fold(u64::MAX, |all, bins| all & bins.shared_layers);
        let (bins, interact) = (&*bins, |a, b| source.interact(a, b));
        let rules = Rules {
            typical,
            most,
            admit: if interacts(all) { None } else { Some(&interact) },
            bands: bins.iter().any(|bins| !bins.bands.is_empty()).then_some(bins),
        };

        threads::each(sweepers, |share, sweeper| {
            sweeper.keys.clear();
            sweeper.finished = (share..strips)
                .step_by(shares)
                .all(|strip| sweeper.sweep(bins.iter().flat_map(|bins| bins.runs(strip)), &rules));
        });
        let finished = sweepers.iter().all(|sweeper| sweeper.finished);
        self.shares = if finished { shares } else { 0 };
        finished
    }

    /// Adds more bodies to those of a finished sweep, and appends their pairs. The boxes that they
    /// had before stay. Returns false if it gave up, as it does after trying `patience` boxes.
    pub fn join(&mut self, source: &impl Source, keys: &mut Vec<PairKey>, budget: usize) -> bool {
        if !self.may_interact(source) {
            return true;
        }
        let (all, mut tried) = (&mut self.bins[..self.shares], 0);
        let has_room = |all: &[Strips]| all.first().is_some_and(|bins| !bins.overflowed());
        source.each_box(&mut |rect, proxy| {
            if tried > budget || !has_room(all) {
                return;
            }
            for bins in &*all {
                tried += bins.overlapping(&rect, |other| {
                    let other = Strips::band_of(all, other).1 & PROXY_BITS;
                    if other != proxy && source.interact(proxy, other) {
                        make_ample_room(keys, keys.len() + 1);
                        keys.push(PairKey::new(proxy, other));
                    }
                });
            }
            all[0].add(rect, proxy);
        });
        tried <= budget && has_room(all)
    }

    /// Whether any two bodies might interact, among those so far and these.
    fn may_interact(&mut self, source: &impl Source) -> bool {
        interacts(self.layers)
            || (0..source.count()).any(|index| {
                self.layers |= source.layers(index);
                interacts(self.layers)
            })
    }

    /// What the last sweep found.
    pub fn keys(&self) -> impl Iterator<Item = &[PairKey]> {
        self.sweepers[..self.shares].iter().map(|sweeper| &sweeper.keys[..])
    }

    /// The threads that found it.
    pub fn sweepers(&mut self) -> &mut [Sweeper] {
        &mut self.sweepers[..self.shares]
    }
}
