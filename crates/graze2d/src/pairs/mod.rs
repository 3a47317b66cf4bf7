//! All overlapping pairs. They are remembered, and only those of changed bodies are found again.

mod body_pair;
pub mod list;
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
pub const SHARE: usize = 4096;

#[derive(Default)]
pub struct PairFinder {
    /// Right for every two bodies that have not changed since the last update.
    pub list: PairList,
    /// After an update with motions: the pairs, in order, that met on the way but do not overlap.
    pub passing: Vec<PairKey>,
    pub cache: PairCache,
    workers: Vec<PairWorker>,
}

impl PairFinder {
    pub fn copy_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        self.cache.state = None;
    }

    /// Finds the pairs of the changed bodies; with `swept`, also those that pass through each other.
    pub fn update(&mut self, bodies: &mut Bodies, swept: bool) {
        self.passing.clear();
        let swept = swept && bodies.any_moved();
        let mut proxies = BodyProxies::new(bodies, swept);
        let changed = proxies.changed().ids().len();
        if changed == 0 {
            return;
        }

        let cached = self.cache.refresh(&proxies);
        let all = 3 * changed >= proxies.count() && cached.is_none_or(|cached| cached.is_complete);
        if cached.is_none() {
            self.cache.search(&mut proxies, all);
        }
        let context =
            Context { bodies: proxies.bodies(), swept, loose: self.cache.state.is_some() };
        // If the old pairs are of no use, the first worker fills their memory.
        self.swap_lists_if(all);
        let shares = match cached {
            Some(_) if all || changed == self.cache.proxy_count() => {
                self.test_cached(context, None)
            }
            Some(_) => self.test_cached(context, Some(proxies.changed())),
            None => self.test_found(context),
        };
        for share in 0..shares {
            self.passing.extend_from_slice(&self.workers[share].passing);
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
                && proxies.layers(a).interact(proxies.layers(b));
            let has_changed = proxies.changed().contains(a) || proxies.changed().contains(b);
            assert!(can_meet || has_changed || proxies.wrap().is_on(), "{a} and {b} are no pair");
        }
    }

    fn swap_lists_if(&mut self, wanted: bool) {
        if wanted {
            core::mem::swap(&mut self.list, &mut threads::workers(&mut self.workers, 1)[0].found);
        }
    }

    /// Tests the cached pairs, or `only` those of some bodies. Returns how many workers it took.
    fn test_cached(&mut self, context: Context<'_>, only: Option<&IdSet>) -> usize {
        let keys = &self.cache.cached[..];
        let shares = threads::shares(keys.len(), SHARE);
        threads::each(threads::workers(&mut self.workers, shares), |share, worker| {
            let keys = &keys[threads::part(keys.len(), share, shares)];
            match only {
                None => worker.decide(keys, context),
                Some(changed) => worker.decide_changed(keys, changed, context),
            }
        });
        shares
    }

    /// Likewise for the candidates of a search.
    fn test_found(&mut self, context: Context<'_>) -> usize {
        let cache = &mut self.cache;
        let shares = threads::shares(cache.lists().map(<[PairKey]>::len).sum(), SHARE);
        let workers = threads::workers(&mut self.workers, shares);
        if let [worker] = workers
            && cache.sort_in_place(|keys| worker.sort_and_decide(keys, context))
        {
            return shares;
        }
        // The lower of two slots is more often low, so the low shares are narrower.
        let edge = |share: usize| {
            (context.bodies.slots().len() as f64 * (1.0 - sqrt(1.0 - share as f64 / shares as f64)))
                as u32
        };
        threads::each(workers, |share, worker| {
            worker.decide_share(cache.lists(), edge(share)..edge(share + 1), context);
        });
        cache.keep(workers.iter().map(|worker| &worker.share[..]));
        shares
    }
}
