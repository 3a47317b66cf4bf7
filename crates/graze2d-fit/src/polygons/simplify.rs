//! Greedy polygon simplification, in the manner of Visvalingam-Whyatt: a priority queue always
//! makes the edit that loses the least match for each vertex saved.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    MAX_SEARCHED,
    outline::{Edit, Id, Outline, Trial},
};
use crate::{random::Random, rings::extent};

/// An outline with more edges than this is long: its passes must stay close to linear time.
const SHORT: usize = 256;

/// How often one pass over a long outline may rework the same place. With no limit one edge would
/// swallow a staircase step by step, and be scored along its whole length each time.
const MAX_REWORKS: u8 = 6;

/// How one pass ranks its edits.
#[derive(Clone, Copy)]
struct Ranking {
    /// The match when the pass began, which is the cost of a sample of union in solid samples.
    score: f64,
    /// Multiplies the losses of triangles and quadrilaterals.
    ring_bias: f64,
    /// Whether to look for bridges, which takes a search of every edge.
    bridges: bool,
}

impl Outline<'_> {
    /// Removes vertices until `budget` are left, or until every edit is invalid or would take the
    /// match below `floor`.
    pub fn simplify(&mut self, budget: i32, floor: f64) {
        while self.vertices() > budget && self.simplify_pass(budget, floor, 1.0, &mut || 1.0) {}
    }

    /// Simplifies with each loss scaled at random, for a different result each time.
    pub fn simplify_noisily(&mut self, budget: i32, random: &mut Random) {
        // A hole or an island often pays only once the other vertices have adjusted to it, so half
        // of the calls make small rings costly to remove.
        let ring_bias = if random.one_in(2) { 16.0 } else { 1.0 };
        let mut bias = || random.scale(1.0, 8.0);
        while self.vertices() > budget && self.simplify_pass(budget, 0.0, ring_bias, &mut bias) {}
    }

    /// Makes the least costly edit at this edge that saves a vertex, if any is allowed.
    pub fn simplify_at(&mut self, id: Id) -> bool {
        let mut options = Vec::new();
        let ranking = Ranking { score: self.score(), ring_bias: 1.0, bridges: true };
        self.options(id, ranking, &mut options);
        let saves = |trial: &Trial| trial.total.vertices < self.vertices() && self.allows(trial);
        let best = options.into_iter().map(|(_, trial)| trial).find(saves);
        best.map(|trial| self.apply(trial)).is_some()
    }

    /// Ranks every edge afresh, and removes up to half of them. Returns whether another pass is
    /// worth making.
    fn simplify_pass(
        &mut self,
        budget: i32,
        floor: f64,
        ring_bias: f64,
        bias: &mut dyn FnMut() -> f64,
    ) -> bool {
        let start = self.len();
        let mut changed = false;
        let long = start > SHORT;
        let ranking = Ranking { score: self.score(), ring_bias, bridges: !long };
        // Only an edge's latest entry in the queue counts.
        let mut latest = vec![None; self.slots()];
        let mut reworks = vec![0; self.slots()];
        let mut queue = BinaryHeap::new();
        let mut options = Vec::new();
        let mut entry = |loss: i64, id: Id| Reverse(((loss as f64 * bias()) as i64, loss, id));
        let mut stale: Vec<Id> = self.ids().collect();
        while self.vertices() > budget && 2 * self.len() > start {
            for id in stale.drain(..) {
                self.options(id, ranking, &mut options);
                latest[id as usize] = options.first().map(|option| option.0);
                queue.extend(latest[id as usize].map(|loss| entry(loss, id)));
            }
            let Some(Reverse((_, loss, id))) = queue.pop() else { break };
            if !self.has(id) || latest[id as usize].take_if(|latest| *latest == loss).is_none() {
                continue;
            }
            self.options(id, ranking, &mut options);
            for (option_loss, trial) in options.drain(..) {
                let depth =
                    trial.edit.remove.iter().fold(0, |most, &id| reworks[id as usize].max(most));
                let acceptable = self.target.score(trial.total) >= floor.min(self.score());
                let violates = self.target.penalty(trial.total) > 0.0;
                if !acceptable && !violates && option_loss <= loss && start > MAX_SEARCHED {
                    // Every other edit in the queue loses at least as much.
                    queue.clear();
                    break;
                } else if !(acceptable && depth < MAX_REWORKS && self.allows(&trial)) {
                    continue;
                } else if option_loss > loss {
                    latest[id as usize] = Some(option_loss);
                    queue.push(entry(option_loss, id));
                } else {
                    let depth = depth + u8::from(long);
                    // New edges take the slots of those that they replace.
                    trial.edit.remove.iter().for_each(|&id| reworks[id as usize] = depth);
                    stale.extend(self.apply(trial));
                    changed = true;
                }
                break;
            }
        }
        // A long outline that lost under a sixteenth of its edges is jammed, and each further pass
        // would cost as much for as little.
        let jammed = long && start - self.len() < start / 16;
        self.compact();
        changed && !jammed
    }

    /// Lists the edits at an edge with their losses for each vertex saved, the least first.
    fn options(&self, id: Id, ranking: Ranking, options: &mut Vec<(i64, Trial)>) {
        options.clear();
        let now = self.total();
        let bias = if self.small_ring(id).is_some() { ranking.ring_bias } else { 1.0 };
        let mut offer = |edit: Edit| {
            let fewer_edges = edit.add.len() < edit.remove.len();
            // Breaks ties, in favour of short edges.
            let length: i32 = edit.add.iter().map(|&new| extent(new)).sum();
            let Some(trial) = self.trial(&edit) else { return };
            let saved = now.vertices - trial.total.vertices;
            if saved > 0 || (saved == 0 && fewer_edges) {
                let grown = self.target.union(trial.total) - self.target.union(now);
                let penalty = self.target.penalty(trial.total) - self.target.penalty(now);
                let lost = (now.solid - trial.total.solid) as f64;
                let loss = lost + ranking.score * grown as f64 + penalty;
                let each = 65_536.0 * bias * loss / f64::from(saved).max(0.25);
                options.push((each as i64 + i64::from(length), trial));
            }
        };
        self.collapses(id, &mut offer);
        if ranking.bridges {
            self.bridges(id, &mut offer);
        }
        options.sort_by_key(|option| option.0);
    }
}
