//! All overlapping pairs. They are remembered, and only those of changed bodies are found again.

mod changed;
mod judge;
mod list;
mod meeting;

pub use list::Pair;
pub(super) use meeting::each_meeting;

use super::bodies::Bodies;
use super::marks::Mark;
use crate::index::{Batch, Key, Strips, threads};
use crate::math::sqrt;
use alloc::vec::Vec;
use changed::Changed;
use judge::Judge;
use list::List;

#[derive(Default)]
pub struct Pairing {
    /// Right for every two bodies without the mark [`Mark::Unpaired`].
    pub list: List,
    /// After an update with motions: the pairs, in order, that met on the way but do not overlap.
    pub passing: Vec<Key>,
    strips: Strips,
    batch: Batch,
    from_grid: Vec<Key>,
    judges: Vec<Judge>,
}

impl Pairing {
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
        let everything = 3 * changed >= bodies.slots.len();
        self.find_candidates(bodies, everything, swept);
        if everything {
            // The old pairs are of no use, so the judge fills their memory.
            let judge = &mut threads::workers(&mut self.judges, 1)[0];
            core::mem::swap(&mut self.list, &mut judge.found);
            self.judge(bodies, swept);
            core::mem::swap(&mut self.list, &mut self.judges[0].found);
        } else {
            self.judge(bodies, swept);
            let stale = bodies.marks.tester(Mark::Unpaired);
            self.list.renew(stale, &self.judges[0].found);
        }
        bodies.marks.clear(Mark::Unpaired, None);
    }

    /// Changed bodies are swept against each other, and look the others up in the grid.
    fn find_candidates(&mut self, bodies: &mut Bodies, everything: bool, swept: bool) {
        let finished = self.strips.sweep(&Changed::new(bodies, everything, swept));
        self.from_grid.clear();
        if finished && everything {
            return;
        }
        if !finished {
            self.strips.discard();
        }
        bodies.index(finished.then_some(Mark::Unpaired));
        if bodies.grid.len() > 0 {
            let changed = Changed::new(bodies, everything, swept);
            changed.look_up(&mut self.batch, !finished, &mut self.from_grid);
        }
    }

    /// Leaves the pairs among the candidates with the first judge.
    fn judge(&mut self, bodies: &Bodies, swept: bool) {
        let count = self.strips.keys().map(<[Key]>::len).sum::<usize>() + self.from_grid.len();
        let shares = threads::shares(count, 4096);
        let judges = threads::workers(&mut self.judges, shares);
        if let ([judge], Some(keys)) = (&mut *judges, self.strips.only_keys()) {
            keys.extend_from_slice(&self.from_grid);
            judge.decide(keys, bodies, swept);
        } else {
            // The lower of two slots is more often low, so the low shares are narrower.
            let edge = |share: usize| {
                (bodies.slots.len() as f64 * (1.0 - sqrt(1.0 - share as f64 / shares as f64)))
                    as u32
            };
            threads::each(judges, |share, judge| {
                let lists = self.strips.keys().chain([&self.from_grid[..]]);
                judge.decide_share(lists, edge(share)..edge(share + 1), bodies, swept);
            });
        }
        let Some((first, rest)) = judges.split_first_mut() else { return };
        self.passing.extend_from_slice(&first.passing);
        for judge in rest {
            first.found.append(&judge.found);
            self.passing.extend_from_slice(&judge.passing);
        }
    }
}
