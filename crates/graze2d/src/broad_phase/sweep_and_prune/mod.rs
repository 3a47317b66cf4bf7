//! All overlapping pairs among boxes: cut the plane into horizontal strips, and sweep each.

mod lane_hits;
mod strips;
mod sweep;

use super::pair_key::PairKey;
use super::proxy::{Layers, PROXY_BITS, Proxy, ProxyId};
use super::proxy_source::ProxySource;
use super::sample::TypicalBoxes;
use super::subset::{Subset, image};
use crate::math::tolerance::{F32_ERROR, MIN_CELL};
use crate::math::{Aabb, DVec2, Ordered};
use crate::support::{buffers, threads};
use alloc::vec::Vec;
use core::ops::Range;
use strips::{StripEntry, Strips};
use sweep::{Rules, Sweeper};

#[derive(Default)]
pub struct SweepAndPrune {
    bins: Vec<Strips>,
    sweepers: Vec<Sweeper>,
    /// How many of each the last sweep filled.
    shares: usize,
    /// The layers and masks of its bodies together, as far as needed to tell whether any interact.
    layers: Layers,
}

impl SweepAndPrune {
    /// Finds the pairs that interact and whose boxes overlap, some more than once.
    ///
    /// Returns false, and keeps nothing, if it gave up: on a crowd in which layers may rule most
    /// pairs out, or because there are more than the `most`.
    pub fn sweep(&mut self, source: &Subset<'_, impl ProxySource>, most: usize) -> bool {
        (self.shares, self.layers) = (0, Layers::default());
        if !self.may_interact(source) {
            return true;
        }
        let count = source.len();
        let shares = threads::shares(count, 4096);
        let bins = threads::workers(&mut self.bins, shares);
        let sweepers = threads::workers(&mut self.sweepers, shares);

        let typical = TypicalBoxes::of(count, |index| source.get(source.id(index)).aabb);
        let TypicalBoxes { bounds, size } = typical;
        let far = bounds.min.y.abs().at_least(bounds.max.y.abs());
        let mut height = (6.0 * size[1]).at_least(far * F32_ERROR).at_least(MIN_CELL);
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
                fill(bins, source, range);
            });
            if !bins.iter().any(Strips::overflowed) {
                break;
            }
            height *= 4.0;
        }

        let bins = &*bins;
        let shared = bins.iter().fold(Layers::ALL, |all, bins| all.shared_with(bins.shared_layers));
        let interact = |a, b| source.proxies.layers(a).interact(source.proxies.layers(b));
        let rules = Rules {
            typical,
            most,
            admit: if shared.interact(shared) { None } else { Some(&interact) },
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
    pub fn join(
        &mut self,
        source: &Subset<'_, impl ProxySource>,
        keys: &mut Vec<PairKey>,
        budget: usize,
    ) -> bool {
        if !self.may_interact(source) {
            return true;
        }
        let (all, mut tried) = (&mut self.bins[..self.shares], 0);
        let has_room = |all: &[Strips]| all.first().is_some_and(|bins| !bins.overflowed());
        for id in source.iter() {
            let layers = source.proxies.layers(id);
            source.each_box(id, |rect| {
                if tried > budget || !has_room(all) {
                    return;
                }
                for bins in &*all {
                    tried += bins.overlapping(&rect, |other| {
                        let other = Strips::oriented_box_of(all, other).1 & PROXY_BITS;
                        if other != id && layers.interact(source.proxies.layers(other)) {
                            buffers::push(keys, PairKey::new(id, other));
                        }
                    });
                }
                all[0].add(rect, id);
            });
        }
        tried <= budget && has_room(all)
    }

    /// Whether any two bodies might interact, among those so far and these.
    fn may_interact(&mut self, source: &Subset<'_, impl ProxySource>) -> bool {
        let all = &mut self.layers;
        all.interact(*all)
            || source.iter().any(|id| {
                let Layers { on, mask } = source.proxies.layers(id);
                *all = Layers { on: all.on | on, mask: all.mask | mask };
                all.interact(*all)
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

/// Adds a range of the subset to one thread's strips.
fn fill(bins: &mut Strips, source: &Subset<'_, impl ProxySource>, range: Range<usize>) {
    let wrap = source.proxies.wrap();
    let (wraps, interior) = (wrap.is_on(), wrap.interior());
    let mut shared = Layers::ALL;
    let mut group = [StripEntry::default(); Strips::GROUP];
    for start in range.clone().step_by(Strips::GROUP) {
        let mut len = 0;
        for id in (start..range.end.min(start + Strips::GROUP)).map(|index| source.id(index)) {
            source.proxies.prefetch_ahead(id);
            let Proxy { aabb, is_elongated, .. } = source.get(id);
            if aabb.is_empty() {
                continue;
            }
            shared = shared.shared_with(source.proxies.layers(id));
            if is_elongated || (wraps && !interior.holds(&aabb)) {
                add_several(bins, source, id);
            } else {
                group[len % Strips::GROUP] = StripEntry::new(aabb, id);
                len += 1;
            }
        }
        bins.add_group(&group[..len]);
    }
    bins.shared_layers = shared;
}

/// Adds a proxy that has several boxes: its stretches, or its images in a wrapped world.
#[inline(never)]
fn add_several(bins: &mut Strips, source: &Subset<'_, impl ProxySource>, id: ProxyId) {
    let (aabb, wrap) = (source.get(id).aabb, source.proxies.wrap());
    for offset in wrap.images(Aabb::spanning(DVec2::ZERO, wrap.0.into()), aabb.to_f64()) {
        match source.proxies.oriented_box(id).filter(|_| offset == DVec2::ZERO) {
            Some(band) => bins.add_oriented_box(image(&aabb, offset), &band, id),
            None => source.each_box(id, |aabb| bins.add(image(&aabb, offset), id)),
        }
    }
}
