//! All overlapping pairs. They are remembered, and only those of changed bodies are found again.

mod body_pair;
pub mod list;
mod worker;

pub use list::Pair;

use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Mark;
use crate::broad_phase::Key;
use crate::broad_phase::pair_cache::Candidates;
use crate::math::sqrt;
use crate::support::threads;
use alloc::vec::Vec;
use list::List;
use worker::{Brief, Judge};

/// The fewest candidates that are worth a thread.
pub const SHARE: usize = 4096;

#[derive(Default)]
pub struct Pairing {
    /// Right for every two bodies without the mark [`Mark::Unpaired`].
    pub list: List,
    /// After an update with motions: the pairs, in order, that met on the way but do not overlap.
    pub passing: Vec<Key>,
    pub candidates: Candidates,
    judges: Vec<Judge>,
}

impl Pairing {
    pub fn copy_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        self.candidates.lease = None;
    }

    /// Must be told of a body that is new, or has new layers or a new mask.
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.candidates.leashes.cut(slot);
    }

    /// Finds the pairs of the changed bodies; with `swept`, also those that pass through each other.
    pub fn update(&mut self, bodies: &mut Bodies, swept: bool) {
        self.passing.clear();
        let swept = swept && !bodies.marks.list(Mark::Moved).is_empty();
        if swept {
            (0..bodies.marks.list(Mark::Moved).len()).for_each(|index| {
                bodies.marks.set(Mark::Unpaired, bodies.marks.list(Mark::Moved)[index])
            });
        }
        let changed = bodies.marks.list(Mark::Unpaired).len();
        if changed == 0 {
            return;
        }
        let lease = self.candidates.follow(bodies, swept);
        let everything =
            3 * changed >= bodies.slots.len() && lease.is_none_or(|lease| lease.is_complete);
        // If the old pairs are of no use, the first judge fills their memory.
        self.swap_lists_if(everything);
        let shares = if lease.is_some() {
            let whole = everything || changed == bodies.marks.list(Mark::Leashed).len();
            self.judge_kept(Brief { bodies, swept, loose: true }, whole)
        } else {
            self.candidates.search(bodies, everything, swept);
            self.judge_found(Brief { bodies, swept, loose: self.candidates.lease.is_some() })
        };
        for share in 0..shares {
            self.passing.extend_from_slice(&self.judges[share].passing);
            if let [first, .., judge] = &mut self.judges[..=share] {
                first.found.append(&judge.found);
            }
        }
        self.swap_lists_if(everything);
        if !everything {
            self.list.renew(bodies.marks.sorted(Mark::Unpaired), &self.judges[0].found);
        }
        bodies.marks.clear(Mark::Unpaired, None);
    }

    fn swap_lists_if(&mut self, wanted: bool) {
        if wanted {
            core::mem::swap(&mut self.list, &mut threads::workers(&mut self.judges, 1)[0].found);
        }
    }

    /// Judges the `whole` of the kept candidates, or those of changed bodies. Returns how many
    /// judges it took.
    fn judge_kept(&mut self, brief: Brief<'_>, whole: bool) -> usize {
        let keys = &self.candidates.kept[..];
        let shares = threads::shares(keys.len(), SHARE);
        threads::each(threads::workers(&mut self.judges, shares), |share, judge| {
            let keys = &keys[threads::part(keys.len(), share, shares)];
            match whole {
                true => judge.decide(keys, brief),
                false => judge.decide_changed(keys, brief),
            }
        });
        shares
    }

    /// Likewise for the candidates of a search.
    fn judge_found(&mut self, brief: Brief<'_>) -> usize {
        let candidates = &mut self.candidates;
        let shares = threads::shares(candidates.lists().map(<[Key]>::len).sum(), SHARE);
        let judges = threads::workers(&mut self.judges, shares);
        if let [judge] = judges
            && candidates.sort_in_place(|keys| judge.sort_and_decide(keys, brief))
        {
            return shares;
        }
        // The lower of two slots is more often low, so the low shares are narrower.
        let edge = |share: usize| {
            (brief.bodies.slots.len() as f64 * (1.0 - sqrt(1.0 - share as f64 / shares as f64)))
                as u32
        };
        threads::each(judges, |share, judge| {
            judge.decide_share(candidates.lists(), edge(share)..edge(share + 1), brief);
        });
        candidates.keep(judges.iter().map(|judge| &judge.share[..]));
        shares
    }
}
