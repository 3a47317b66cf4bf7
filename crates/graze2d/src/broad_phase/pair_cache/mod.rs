//! The pairs that may overlap. Where bodies are slow, one search serves several updates: each body
//! gets a leash, and only those that stray from theirs are searched for again.

mod fat_aabbs;
mod margin_tuner;

use super::pair_key::PairKey;
use super::proxy::Changed;
use super::sweep_and_prune::{Source, SweepAndPrune};
use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Dirty;
use crate::pairs::list::renew;
use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;
use fat_aabbs::FatAabbs;
use margin_tuner::{MarginTuner, Plan};

/// About how many bodies a whole search covers in the time that it takes to place one stray.
const STRAY_COST: usize = 6;

/// The candidates of a search with leashes.
#[derive(Clone, Copy)]
pub struct Lease {
    plan: Plan,
    /// Whether every body has a leash. If not, the rest are in the grid.
    pub is_complete: bool,
    /// The updates that it has served.
    pub age: usize,
}

#[derive(Default)]
pub struct PairCache {
    /// While there is a lease: the candidates of all the bodies that have a leash, in order.
    pub kept: Vec<PairKey>,
    pub lease: Option<Lease>,
    pub fat_aabbs: FatAabbs,
    pace: MarginTuner,
    strips: SweepAndPrune,

    /// Those of the last search that are not from a sweep of the strips.
    looked_up: Vec<PairKey>,
}

impl PairCache {
    /// Brings the kept ones up to date, unless there are none or a new search is cheaper.
    pub fn follow(&mut self, bodies: &mut Bodies, swept: bool) -> Option<Lease> {
        self.pace.watch(bodies, swept);
        self.fat_aabbs.clock = self.fat_aabbs.clock.wrapping_add(1);
        let lease = self.lease.take()?;
        if self.take_in_strays(bodies, swept, &lease) {
            self.lease = Some(Lease { age: lease.age + 1, ..lease });
        } else {
            self.pace.review(lease.age);
        }
        self.lease
    }

    fn take_in_strays(&mut self, bodies: &mut Bodies, swept: bool, lease: &Lease) -> bool {
        // More strays cost more than a search does, spread over the updates that it has served.
        let changed = bodies.dirty.list(Dirty::Unpaired).len();
        if !self.fat_aabbs.mark_strays(bodies, swept, changed / STRAY_COST / lease.age) {
            return false;
        } else if bodies.dirty.list(Dirty::Stray).is_empty() {
            return true;
        }
        self.fat_aabbs.tie(bodies, Some(Dirty::Stray), swept, &lease.plan);
        let strays = Changed::new(bodies, Some(Dirty::Stray), swept, &self.fat_aabbs.boxes);
        let (found, most) = (&mut self.looked_up, self.kept.len() + changed);
        found.clear();
        if !self.strips.join(&strays, found, 16 * most)
            || !(lease.is_complete || strays.look_up(true, found, most))
        {
            return false;
        }
        // The indexes still hold the old boxes of the bodies that have changed since the search.
        found.retain(|key| key.slots().iter().all(|&slot| bodies.state(slot).is_present()));
        found.sort_unstable();
        found.dedup();
        renew(&mut self.kept, |&key| key, bodies.dirty.sorted(Dirty::Stray), found);
        true
    }

    /// Finds those of the changed bodies, or of all. The caller must then
    /// [sort them in place](Self::sort_in_place), or sort them itself and [`keep`](Self::keep) them.
    pub fn search(&mut self, bodies: &mut Bodies, everything: bool, swept: bool) {
        let which = (!everything).then_some(Dirty::Unpaired);
        let count = Changed::new(bodies, which, swept, &[]).count();
        let mut plan = self.pace.plan(count);
        while !self.try_search(bodies, which, swept, plan) {
            plan = None;
            self.pace.review(0);
        }
        if plan.is_none() {
            self.pace.found(self.lists().map(<[PairKey]>::len).sum(), count);
        }
        self.lease = plan.map(|plan| Lease { plan, is_complete: everything, age: 1 });
    }

    /// Changed bodies are swept against each other, and look the others up in the grid. Only a
    /// search with a plan can fail.
    fn try_search(
        &mut self,
        bodies: &mut Bodies,
        which: Option<Dirty>,
        swept: bool,
        plan: Option<Plan>,
    ) -> bool {
        let (mut fat_aabbs, mut most) = (&[][..], usize::MAX);
        if let Some(plan) = &plan {
            bodies.dirty.clear(Dirty::Leashed, None);
            self.fat_aabbs.tie(bodies, which, swept, plan);
            (fat_aabbs, most) = (&self.fat_aabbs.boxes, plan.most);
        }
        let finished = self.strips.sweep(&Changed::new(bodies, which, swept, fat_aabbs), most);
        self.looked_up.clear();
        if (finished && which.is_none()) || (!finished && plan.is_some()) {
            return finished;
        }
        bodies.index(finished.then_some(Dirty::Unpaired));
        let changed = Changed::new(bodies, which, swept, fat_aabbs);
        changed.look_up(!finished, &mut self.looked_up, most)
    }

    /// What the last search found, in no order and with repeats.
    pub fn lists(&self) -> impl Iterator<Item = &[PairKey]> {
        self.strips.keys().chain([&self.looked_up[..]])
    }

    /// Runs `job`, which must sort them, on the same as one list, and keeps that. Returns false
    /// instead if several threads found them.
    pub fn sort_in_place(&mut self, job: impl FnOnce(&mut Vec<PairKey>)) -> bool {
        let list = match self.strips.sweepers() {
            [] => &mut self.looked_up,
            [only] => {
                only.keys.append(&mut self.looked_up);
                &mut only.keys
            }
            _ => return false,
        };
        job(list);
        gather(&mut self.kept, self.lease.map(|_| &list[..]));
        true
    }

    /// Keeps what the last search found, if it started a lease. Together the lists are in order.
    pub fn keep<'k>(&mut self, lists: impl Iterator<Item = &'k [PairKey]>) {
        gather(&mut self.kept, lists.filter(|_| self.lease.is_some()));
    }
}

fn gather<'k>(all: &mut Vec<PairKey>, lists: impl IntoIterator<Item = &'k [PairKey]>) {
    all.clear();
    for keys in lists {
        make_ample_room(all, all.len() + keys.len());
        all.extend_from_slice(keys);
    }
}
