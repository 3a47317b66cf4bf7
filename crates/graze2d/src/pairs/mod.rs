//! Finds all the pairs of bodies that overlap, incrementally. The broad phase's pair cache gives
//! the candidates of the changed bodies, workers run the exact tests on them, and the hits replace
//! those bodies' old pairs. After an update the list is complete and sorted, whatever the number of
//! threads. An update for a step may leave out muted pairs, which the next plain update finds.

mod body_pair;
pub mod list;
mod near_misses;
pub mod onset;
mod shape_tests;
mod worker;

pub use list::Pair;

use crate::bodies::{Bodies, BodyProxies};
use crate::broad_phase::{PairCache, PairKey, ProxySource};
use crate::math::sqrt;
use crate::support::id_set::IdSet;
use crate::support::threads;
use alloc::vec::Vec;
use list::PairList;
use worker::{Context, PairWorker};

/// The fewest candidates that are worth a thread.
pub const MIN_CANDIDATES_PER_THREAD: usize = 4096;

#[derive(Default)]
pub struct PairFinder {
    /// The overlapping pairs. It is correct for any two bodies unchanged since the last update.
    pub list: PairList,
    /// For a step: the sorted pairs that do not overlap, but are within a character's rest gap.
    pub resting: Vec<PairKey>,
    /// For a step: the sorted pairs that met during their motions but do not touch now.
    pub passing: Vec<PairKey>,
    pub cache: PairCache,
    workers: Vec<PairWorker>,
}

impl PairFinder {
    pub fn copy_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        self.cache.state = None;
    }

    /// Finds the pairs of the changed bodies. `for_step` adds the resting and the passing pairs,
    /// and spares the tests of muted ones.
    pub fn update(&mut self, bodies: &mut Bodies, for_step: bool) {
        self.resting.clear();
        self.passing.clear();
        let swept = for_step && (bodies.flag_characters() || bodies.any_moved());
        let mutes = for_step && bodies.any_muted();
        if !for_step {
            bodies.flag_untested();
        }
        let mut proxies = BodyProxies::new(bodies, swept);
        let changed = proxies.changed().ids().len();
        if changed == 0 {
            return;
        }

        let cached = self.cache.refresh(&proxies);
        // Once a third of the bodies have changed, finding every pair anew is cheaper than merging.
        // That is not so if the resting ones may be large or in a crowd, and so have many candidates.
        let is_costly = proxies.bodies().has_large_bodies() || self.cache.is_crowded;
        let spares_resting = is_costly && changed < proxies.bodies().len();
        let all = 3 * changed >= proxies.count()
            && cached.map_or(!spares_resting, |cached| cached.is_complete);
        if cached.is_none() {
            self.cache.search(&mut proxies, all);
        }
        let from_fat_aabbs = self.cache.state.is_some();
        let context = Context { bodies: proxies.bodies(), swept, mutes, from_fat_aabbs };
        // When all the pairs are found anew, the first worker reuses the old list's memory.
        self.swap_lists_if(all);
        let shares = match cached {
            Some(_) if all || changed == self.cache.proxy_count() => {
                self.test_cached(context, None)
            }
            Some(_) => self.test_cached(context, Some(proxies.changed())),
            None => self.test_found(context),
        };
        for share in 0..shares {
            let PairWorker { resting, passing, untested, .. } = &self.workers[share];
            self.resting.extend_from_slice(resting);
            self.passing.extend_from_slice(passing);
            untested.iter().for_each(|&slot| proxies.mark_untested(slot));
            if let [first, .., worker] = &mut self.workers[..=share] {
                first.found.append(&worker.found);
            }
        }
        self.swap_lists_if(all);
        if !all {
            proxies.sort_changed();
            self.list.renew(proxies.changed(), &self.workers[0].found);
        }
        proxies.clear_changed();
    }

    /// Checks the cache, and that the pairs are in order and their unchanged bodies can meet.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self, bodies: &mut Bodies) {
        let proxies = BodyProxies::new(bodies, false);
        self.cache.validate(&proxies);
        assert!(self.list.keys.is_sorted_by(|a, b| a < b), "the pairs are out of order");
        for [a, b] in self.list.keys.iter().map(|key| key.ids()) {
            let can_meet = proxies.get(a).aabb.overlaps(&proxies.get(b).aabb)
                && proxies.layers(a).interact(proxies.layers(b))
                && !proxies.bodies().are_grouped([a, b]);
            let has_changed = proxies.changed().contains(a) || proxies.changed().contains(b);
            assert!(can_meet || has_changed || proxies.wrap().is_on(), "{a} and {b} are no pair");
        }
    }

    /// Swaps the list of pairs with the first worker's.
    fn swap_lists_if(&mut self, wanted: bool) {
        if wanted {
            core::mem::swap(&mut self.list, &mut threads::workers(&mut self.workers, 1)[0].found);
        }
    }

    /// Tests the cached pairs, or `only` those of some bodies. Returns how many workers it used.
    fn test_cached(&mut self, context: Context<'_>, only: Option<&IdSet>) -> usize {
        let keys = &self.cache.cached[..];
        let shares = threads::shares(keys.len(), MIN_CANDIDATES_PER_THREAD);
        threads::each(threads::workers(&mut self.workers, shares), |share, worker| {
            let keys = &keys[threads::share_range(keys.len(), share, shares)];
            match only {
                None => worker.test(keys, context),
                Some(changed) => worker.test_changed(keys, changed, context),
            }
        });
        shares
    }

    /// Sorts and tests the candidates of a new search. Returns how many workers it used.
    fn test_found(&mut self, context: Context<'_>) -> usize {
        let cache = &mut self.cache;
        let shares =
            threads::shares(cache.lists().map(<[PairKey]>::len).sum(), MIN_CANDIDATES_PER_THREAD);
        let workers = threads::workers(&mut self.workers, shares);
        if let [worker] = workers
            && cache.sort_in_place(|keys| worker.sort_and_test(keys, context))
        {
            return shares;
        }
        // Each worker takes a range of lower slots. The lower of two random slots is below x with
        // probability 1 - (1 - x)², for x in 0..1. Inverting that gives the workers equal shares.
        let slots = context.bodies.slots().len() as f64;
        let edge = |share: usize| (slots * (1.0 - sqrt(1.0 - share as f64 / shares as f64))) as u32;
        threads::each(workers, |share, worker| {
            worker.test_share(cache.lists(), edge(share)..edge(share + 1), context);
        });
        cache.keep(workers.iter().map(|worker| &worker.candidates[..]));
        shares
    }
}
