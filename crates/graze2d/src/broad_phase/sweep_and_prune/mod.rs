//! Sweep and prune in strips: cuts the plane into horizontal strips, then sorts and sweeps each
//! strip, on several threads if there are many proxies. A subset of the proxies goes in, and pair
//! keys come out, unsorted and with repeats. They include every two proxies that interact and
//! overlap.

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
    /// One set of strips, and one sweeper, for each thread.
    strips: Vec<Strips>,
    sweepers: Vec<Sweeper>,
    /// The threads that the last sweep used; 0 if it gave up or no proxies could interact.
    shares: usize,
    /// The union of the proxies' layers and masks, gathered only until it interacts with itself.
    layers: Layers,
}

impl SweepAndPrune {
    /// Forgets the last sweep, as each new one needs.
    pub fn clear(&mut self) {
        (self.shares, self.layers) = (0, Layers::default());
    }

    /// Finds the pairs that interact and whose AABBs overlap, some more than once.
    ///
    /// Returns false and keeps nothing if it gives up: in a crowd where layers may rule out most
    /// pairs, or when a thread finds over `max_pairs`.
    pub fn sweep(&mut self, subset: &Subset<'_, impl ProxySource>, max_pairs: usize) -> bool {
        if !self.may_interact(subset) {
            return true;
        }
        let count = subset.len();
        let shares = threads::shares(count, 4096);
        let strips = threads::workers(&mut self.strips, shares);
        let sweepers = threads::workers(&mut self.sweepers, shares);

        let typical = TypicalBoxes::of(count, |index| subset.get(subset.id(index)).aabb);
        let TypicalBoxes { bounds, size } = typical;
        let far = bounds.min.y.abs().at_least(bounds.max.y.abs());
        let mut height = (6.0 * size[1]).at_least(far * F32_ERROR).at_least(MIN_CELL);
        let spanned = (2.0 * bounds.size().y / height) as usize;
        let strip_count =
            (count / 128).min(spanned.max(count / 1024)).min(2048).next_power_of_two();
        // Taller strips are tried until few enough AABBs cross from one into the next.
        loop {
            let strip_height = if strip_count == 1 { f32::INFINITY } else { height };
            threads::each(strips, |share, strips| {
                let range = threads::share_range(count, share, shares);
                strips.reset(share, strip_count, strip_height, range.len());
                fill(strips, subset, range);
            });
            if !strips.iter().any(Strips::overflowed) {
                break;
            }
            height *= 4.0;
        }

        let strips = &*strips;
        let shared = strips.iter().fold(Layers::ALL, |all, one| all.shared_with(one.shared_layers));
        let layers = |id| subset.proxies.layers(id);
        let rules = Rules {
            typical,
            max_pairs,
            layers: if shared.interact(shared) { None } else { Some(&layers) },
            oriented: strips.iter().any(|one| !one.oriented_boxes.is_empty()).then_some(strips),
        };

        threads::each(sweepers, |share, sweeper| {
            sweeper.keys.clear();
            sweeper.finished = (share..strip_count)
                .step_by(shares)
                .all(|strip| sweeper.sweep(strips.iter().flat_map(|one| one.runs(strip)), &rules));
        });
        let finished = sweepers.iter().all(|sweeper| sweeper.finished);
        self.shares = if finished { shares } else { 0 };
        finished
    }

    /// Adds more proxies to a finished sweep, and appends their pairs. Their old entries stay in
    /// the strips. Gives up and returns false after trying `budget` entries, or if the strips are
    /// full.
    pub fn add_to_last_sweep(
        &mut self,
        subset: &Subset<'_, impl ProxySource>,
        keys: &mut Vec<PairKey>,
        budget: usize,
    ) -> bool {
        if !self.may_interact(subset) {
            return true;
        }
        let (all, mut tried) = (&mut self.strips[..self.shares], 0);
        let has_room = |all: &[Strips]| all.first().is_some_and(|strips| !strips.overflowed());
        let height = all.first().map_or(f32::INFINITY, Strips::height);
        for id in subset.iter() {
            let layers = subset.proxies.layers(id);
            // Each piece reads a whole strip, so pieces that are shorter than one would gain nothing.
            subset.each_aabb(id, 2.0 * height, |aabb| {
                if tried > budget || !has_room(all) {
                    return;
                }
                for strips in &*all {
                    tried += strips.overlapping(&aabb, |other| {
                        let other = Strips::resolve(all, other).1 & PROXY_BITS;
                        if other != id && layers.interact(subset.proxies.layers(other)) {
                            buffers::push(keys, PairKey::new(id, other));
                        }
                    });
                }
                all[0].add(aabb, id);
            });
        }
        tried <= budget && has_room(all)
    }

    /// Whether any two proxies might interact, among those added so far and the subset.
    fn may_interact(&mut self, subset: &Subset<'_, impl ProxySource>) -> bool {
        let all = &mut self.layers;
        all.interact(*all)
            || subset.iter().any(|id| {
                let Layers { on, mask } = subset.proxies.layers(id);
                *all = Layers { on: all.on | on, mask: all.mask | mask };
                all.interact(*all)
            })
    }

    /// The pairs that the last sweep found, as one list for each thread.
    pub fn keys(&self) -> impl Iterator<Item = &[PairKey]> {
        self.sweepers[..self.shares].iter().map(|sweeper| &sweeper.keys[..])
    }

    /// The sweepers that hold the last sweep's pairs.
    pub fn sweepers(&mut self) -> &mut [Sweeper] {
        &mut self.sweepers[..self.shares]
    }
}

/// Adds a range of the subset to one thread's strips.
fn fill(strips: &mut Strips, subset: &Subset<'_, impl ProxySource>, range: Range<usize>) {
    let wrap = subset.proxies.wrap();
    let (wraps, interior) = (wrap.is_on(), wrap.interior());
    let mut shared = Layers::ALL;
    let mut group = [StripEntry::default(); Strips::GROUP];
    for start in range.clone().step_by(Strips::GROUP) {
        let mut len = 0;
        for id in (start..range.end.min(start + Strips::GROUP)).map(|index| subset.id(index)) {
            subset.proxies.prefetch_ahead(id);
            let Proxy { aabb, is_cut, .. } = subset.get(id);
            let layers = subset.proxies.layers(id);
            if aabb.is_empty() | (layers.mask == 0) {
                continue;
            }
            shared = shared.shared_with(layers);
            if is_cut || (wraps && !interior.contains(&aabb)) {
                add_several(strips, subset, id);
            } else {
                group[len % Strips::GROUP] = StripEntry::new(aabb, id);
                len += 1;
            }
        }
        strips.add_group(&group[..len]);
    }
    strips.shared_layers = shared;
}

/// Adds a proxy that has several AABBs: its pieces, or its images in a wrapped world.
#[inline(never)]
fn add_several(strips: &mut Strips, subset: &Subset<'_, impl ProxySource>, id: ProxyId) {
    let (aabb, wrap) = (subset.get(id).aabb, subset.proxies.wrap());
    let is_inside = !wrap.is_on() || wrap.interior().contains(&aabb);
    if let Some(oriented) = subset.proxies.oriented_box(id).filter(|_| is_inside) {
        return strips.add_oriented_box(aabb, &oriented, id);
    }
    let span = Aabb::spanning(DVec2::ZERO, wrap.0.into());
    let interior = wrap.interior();
    subset.each_aabb(id, 0.0, |aabb| match interior.contains(&aabb) {
        true => strips.add(aabb, id),
        false => (wrap.images(span, aabb.to_f64()))
            .for_each(|offset| strips.add(image(&aabb, offset), id)),
    });
}
