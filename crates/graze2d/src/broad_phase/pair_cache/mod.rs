//! The pair cache: finds the candidate pairs of the changed proxies, and keeps them while it can.
//! Changed proxies meet each other by sweep and prune, and the unchanged ones through the grid. If
//! they are slow, a search uses fat AABBs and serves several updates, in which only the proxies
//! that escape their fat AABBs are searched for again.
//!
//! Invariant: the candidates include every pair of a changed proxy that interacts and overlaps.

mod fat_aabbs;
mod margin_tuner;

use super::grid::Batch;
use super::pair_key::{PairKey, replace_pairs};
use super::proxy_source::ProxySource;
use super::subset::Subset;
use super::sweep_and_prune::SweepAndPrune;
use crate::support::buffers::make_ample_room;
use crate::support::id_set::IdSet;
use alloc::vec::Vec;
use fat_aabbs::FatAabbs;
use margin_tuner::{MarginTuner, Margins};

/// Adding one escaped proxy costs about as much as this many proxies do in a whole search.
const ESCAPE_COST: usize = 6;

/// Proxies that have more candidates each than this are a crowd.
const CROWD_PAIRS: usize = 8;
/// After the sweep gives up on a crowd, so many searches avoid it.
const CROWD_SEARCHES: u8 = 64;

/// Describes the cached pairs.
#[derive(Clone, Copy)]
pub struct CacheState {
    margins: Margins,
    /// Whether every proxy has a fat AABB. If not, the rest are in the grid.
    pub is_complete: bool,
    /// The updates that the pairs have served.
    pub age: usize,
}

#[derive(Default)]
pub struct PairCache {
    /// `None` while nothing is cached.
    pub state: Option<CacheState>,
    /// The candidate pairs of all the proxies that have a fat AABB, in order.
    pub cached: Vec<PairKey>,
    /// The proxies that were outside their fat AABBs at the last update.
    pub escaped: IdSet,
    fat_aabbs: FatAabbs,
    tuner: MarginTuner,
    sweep: SweepAndPrune,
    batch: Batch,
    /// The pairs of the last search that are not from the sweep.
    from_grid: Vec<PairKey>,
    /// Whether the last search among all the proxies met a crowd, which may be at rest.
    pub is_crowded: bool,
    was_among_all: bool,
    /// For how many more searches to do without the sweep.
    searches_by_grid: u8,
}

impl PairCache {
    /// Brings the cached pairs up to date. `None` if there are none, or a new search is cheaper.
    pub fn refresh(&mut self, proxies: &impl ProxySource) -> Option<CacheState> {
        self.tuner.sample(proxies);
        self.fat_aabbs.time = self.fat_aabbs.time.wrapping_add(1);
        let state = self.state.take()?;
        if self.find_escaped(proxies, state.age) && self.add_escaped(proxies, &state) {
            self.state = Some(CacheState { age: state.age + 1, ..state });
        } else {
            self.tuner.record_lifetime(&state.margins, state.age);
        }
        self.state
    }

    /// The number of proxies whose pairs are cached.
    pub fn proxy_count(&self) -> usize {
        self.fat_aabbs.members.ids().len()
    }

    /// Finds the proxies that have left their fat AABBs. Returns false as soon as they cost more
    /// than a search does, spread over the `age` updates that the last search has served.
    fn find_escaped(&mut self, proxies: &impl ProxySource, age: usize) -> bool {
        let changed = proxies.changed().ids();
        let max_escaped = changed.len() / ESCAPE_COST / age;
        self.escaped.clear();
        self.escaped.grow(proxies.count());
        changed.iter().all(|&id| {
            proxies.prefetch_ahead(id);
            self.fat_aabbs.holds(proxies, id) || {
                self.escaped.insert(id);
                self.escaped.ids().len() <= max_escaped
            }
        })
    }

    /// Replaces the cached pairs of the escaped proxies. Returns false if that takes too long.
    fn add_escaped(&mut self, proxies: &impl ProxySource, state: &CacheState) -> bool {
        if self.escaped.ids().is_empty() {
            return true;
        }
        self.escaped.sort();
        let escaped = Subset { proxies, ids: Some(self.escaped.ids()), fat_aabbs: &[] };
        self.fat_aabbs.renew(&escaped, &state.margins);
        let escaped = Subset { fat_aabbs: &self.fat_aabbs.aabbs, ..escaped };
        let max_pairs = self.cached.len() + proxies.changed().ids().len();
        let found = &mut self.from_grid;
        found.clear();
        if !self.sweep.add_to_last_sweep(&escaped, found, 16 * max_pairs)
            || !(state.is_complete || escaped.query_grid(&mut self.batch, true, found, max_pairs))
        {
            return false;
        }
        // The indexes still hold the old AABBs of proxies that have since become empty.
        found.retain(|pair| pair.ids().iter().all(|&id| !proxies.aabb(id).is_empty()));
        found.sort_unstable();
        found.dedup();
        replace_pairs(&mut self.cached, |&pair| pair, &self.escaped, found);
        true
    }

    /// Finds the candidates of the changed proxies, or of `all`. The caller must then call
    /// [`sort_in_place`](Self::sort_in_place), or sort the [`lists`](Self::lists) itself and
    /// [`keep`](Self::keep) the result.
    pub fn search(&mut self, proxies: &mut impl ProxySource, all: bool) {
        let count = if all { proxies.count() } else { proxies.changed().ids().len() };
        // The crowd may have been among the proxies that are now left out.
        if core::mem::replace(&mut self.was_among_all, all) && !all {
            self.searches_by_grid = 0;
        }
        self.searches_by_grid = self.searches_by_grid.saturating_sub(1);
        let mut margins = self.tuner.margins(count).filter(|_| self.searches_by_grid == 0);
        while !self.try_search(proxies, all, margins) {
            if let Some(failed) = margins.take() {
                self.tuner.record_lifetime(&failed, 0);
            }
        }
        if margins.is_none() {
            let pairs = self.lists().map(<[PairKey]>::len).sum();
            self.tuner.record_search(pairs, count);
            if all {
                self.is_crowded = pairs > CROWD_PAIRS * count || self.searches_by_grid > 0;
            }
        }
        self.state = margins.map(|margins| CacheState { margins, is_complete: all, age: 1 });
    }

    /// Returns false if the search gave up, which only one with margins does. If the sweep gives up
    /// on a search without margins, the grid finds all the pairs.
    fn try_search(
        &mut self,
        proxies: &mut impl ProxySource,
        all: bool,
        margins: Option<Margins>,
    ) -> bool {
        let (mut fat_aabbs, mut max_pairs) = (&[][..], usize::MAX);
        if let Some(margins) = &margins {
            self.fat_aabbs.members.clear();
            self.fat_aabbs.renew(&Subset::changed_or_all(proxies, all, &[]), margins);
            (fat_aabbs, max_pairs) = (&self.fat_aabbs.aabbs, margins.max_pairs);
        }
        let subset = Subset::changed_or_all(proxies, all, fat_aabbs);
        self.sweep.clear();
        let is_swept = self.searches_by_grid == 0;
        let has_finished = is_swept && self.sweep.sweep(&subset, max_pairs);
        if is_swept && !has_finished && margins.is_none() {
            self.searches_by_grid = CROWD_SEARCHES;
        }
        self.from_grid.clear();
        if (has_finished && all) || (!has_finished && margins.is_some()) {
            return has_finished;
        }
        proxies.update_grid(has_finished);
        let subset = Subset::changed_or_all(proxies, all, fat_aabbs);
        subset.query_grid(&mut self.batch, !has_finished, &mut self.from_grid, max_pairs)
    }

    /// Checks that the cached pairs are in order, and include those of every two unchanged proxies
    /// that have fat AABBs and overlap. It takes quadratic time.
    #[cfg(feature = "unstable-validate")]
    pub fn validate(&self, proxies: &impl ProxySource) {
        if self.state.is_none() {
            return;
        }
        assert!(self.cached.is_sorted_by(|a, b| a < b), "the cached pairs are out of order");
        let is_checked = |&id: &u32| {
            let is_whole = !proxies.get(id).is_cut && !proxies.get(id).is_rigid;
            !proxies.changed().contains(id)
                && !self.fat_aabbs.aabbs[id as usize].is_empty()
                && is_whole
        };
        let ids = self.fat_aabbs.members.ids().iter().copied().filter(is_checked);
        let aabbs = Vec::from_iter(ids.map(|id| (id, proxies.aabb(id))));
        for (index, &(a, aabb)) in aabbs.iter().enumerate() {
            for &(b, _) in aabbs[..index].iter().filter(|(_, other)| aabb.overlaps(other)) {
                let is_cached = self.cached.binary_search(&PairKey::new(a, b)).is_ok();
                let interact =
                    proxies.layers(a).interact(proxies.layers(b)) && proxies.may_meet([a, b]);
                assert!(is_cached || !interact, "{a} and {b} are not cached");
            }
        }
    }

    /// The candidates of the last search, in no order and with repeats.
    pub fn lists(&self) -> impl Iterator<Item = &[PairKey]> {
        self.sweep.keys().chain([&self.from_grid[..]])
    }

    /// Joins the last search's candidates into one list, and runs `job`, which must sort it. The
    /// list is cached if the search used fat AABBs. Does nothing and returns false if several
    /// threads found the candidates.
    pub fn sort_in_place(&mut self, job: impl FnOnce(&mut Vec<PairKey>)) -> bool {
        let list = match self.sweep.sweepers() {
            [] => &mut self.from_grid,
            [only] => {
                only.keys.append(&mut self.from_grid);
                &mut only.keys
            }
            _ => return false,
        };
        job(list);
        gather(&mut self.cached, self.state.map(|_| &list[..]));
        true
    }

    /// Caches the last search's candidates, if it used fat AABBs. Joined, `lists` must be sorted.
    pub fn keep<'k>(&mut self, lists: impl Iterator<Item = &'k [PairKey]>) {
        gather(&mut self.cached, lists.filter(|_| self.state.is_some()));
    }
}

/// Replaces `all` with the lists, joined.
fn gather<'k>(all: &mut Vec<PairKey>, lists: impl IntoIterator<Item = &'k [PairKey]>) {
    all.clear();
    for keys in lists {
        make_ample_room(all, all.len() + keys.len());
        all.extend_from_slice(keys);
    }
}
