//! All overlapping pairs. They are remembered, and only those of changed bodies are found again.

mod body_pair;
pub mod list;
mod worker;

pub use list::Pair;

use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Dirty;
use crate::broad_phase::PairKey;
use crate::broad_phase::pair_cache::PairCache;
use crate::math::sqrt;
use crate::support::threads;
use alloc::vec::Vec;
use list::PairList;
use worker::{Context, PairWorker};

/// The fewest candidates that are worth a thread.
pub const SHARE: usize = 4096;

#[derive(Default)]
pub struct PairFinder {
    /// Right for every two bodies without the mark [`Dirty::Unpaired`].
    pub list: PairList,
    /// After an update with motions: the pairs, in order, that met on the way but do not overlap.
    pub passing: Vec<PairKey>,
    pub candidates: PairCache,
    workers: Vec<PairWorker>,
}

impl PairFinder {
    pub fn copy_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        self.candidates.lease = None;
    }

    /// Must be told of a body that is new, or has new layers or a new mask.
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.candidates.fat_aabbs.cut(slot);
    }

    /// Finds the pairs of the changed bodies; with `swept`, also those that pass through each other.
    pub fn update(&mut self, bodies: &mut Bodies, swept: bool) {
        self.passing.clear();
        let swept = swept && !bodies.dirty.list(Dirty::Moved).is_empty();
        if swept {
            (0..bodies.dirty.list(Dirty::Moved).len()).for_each(|index| {
                bodies.dirty.set(Dirty::Unpaired, bodies.dirty.list(Dirty::Moved)[index])
            });
        }
        let changed = bodies.dirty.list(Dirty::Unpaired).len();
        if changed == 0 {
            return;
        }
        let lease = self.candidates.follow(bodies, swept);
        let everything =
            3 * changed >= bodies.slots.len() && lease.is_none_or(|lease| lease.is_complete);
        // If the old pairs are of no use, the first judge fills their memory.
        self.swap_lists_if(everything);
        let shares = if lease.is_some() {
            let whole = everything || changed == bodies.dirty.list(Dirty::Leashed).len();
            self.test_cached(Context { bodies, swept, loose: true }, whole)
        } else {
            self.candidates.search(bodies, everything, swept);
            self.test_found(Context { bodies, swept, loose: self.candidates.lease.is_some() })
        };
        for share in 0..shares {
            self.passing.extend_from_slice(&self.workers[share].passing);
            if let [first, .., worker] = &mut self.workers[..=share] {
                first.found.append(&worker.found);
            }
        }
        self.swap_lists_if(everything);
        if !everything {
            self.list.renew(bodies.dirty.sorted(Dirty::Unpaired), &self.workers[0].found);
        }
        bodies.dirty.clear(Dirty::Unpaired, None);
    }

    fn swap_lists_if(&mut self, wanted: bool) {
        if wanted {
            core::mem::swap(&mut self.list, &mut threads::workers(&mut self.workers, 1)[0].found);
        }
    }

    /// Judges the `whole` of the kept candidates, or those of changed bodies. Returns how many
    /// judges it took.
    fn test_cached(&mut self, context: Context<'_>, whole: bool) -> usize {
        let keys = &self.candidates.kept[..];
        let shares = threads::shares(keys.len(), SHARE);
        threads::each(threads::workers(&mut self.workers, shares), |share, worker| {
            let keys = &keys[threads::part(keys.len(), share, shares)];
            match whole {
                true => worker.decide(keys, context),
                false => worker.decide_changed(keys, context),
            }
        });
        shares
    }

    /// Likewise for the candidates of a search.
    fn test_found(&mut self, context: Context<'_>) -> usize {
        let candidates = &mut self.candidates;
        let shares = threads::shares(candidates.lists().map(<[PairKey]>::len).sum(), SHARE);
        let workers = threads::workers(&mut self.workers, shares);
        if let [worker] = workers
            && candidates.sort_in_place(|keys| worker.sort_and_decide(keys, context))
        {
            return shares;
        }
        // The lower of two slots is more often low, so the low shares are narrower.
        let edge = |share: usize| {
            (context.bodies.slots.len() as f64 * (1.0 - sqrt(1.0 - share as f64 / shares as f64)))
                as u32
        };
        threads::each(workers, |share, worker| {
            worker.decide_share(candidates.lists(), edge(share)..edge(share + 1), context);
        });
        candidates.keep(workers.iter().map(|worker| &worker.share[..]));
        shares
    }
}
