//! Greedy simplification: always the edit that loses the least match for each vertex saved.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::outline::{Edit, Id, Outline, Trial};
use crate::pixels::Bounds;

/// Bridges search every edge, so they are tried only once there are this few.
const BRIDGE_BELOW: usize = 160;

impl Outline<'_> {
    /// Saves vertices until `budget` are left, or until every edit is invalid or would take the
    /// match below `floor`.
    pub fn shrink(&mut self, budget: i32, floor: f64) {
        while self.vertices() > budget && self.shrink_pass(budget, floor) {}
    }

    /// Removes up to half of the edges, ranking each afresh. Says whether it did anything.
    fn shrink_pass(&mut self, budget: i32, floor: f64) -> bool {
        let (start, bridge) = (self.len(), self.len() < BRIDGE_BELOW);
        let (mut options, mut changed) = (Vec::new(), false);
        let score = self.score();
        // Only an edge's latest entry in the queue counts.
        let mut latest = vec![None; self.slots()];
        let mut queue = BinaryHeap::new();
        let mut stale: Vec<Id> = self.ids().collect();
        while self.vertices() > budget && 2 * self.len() > start {
            for id in stale.drain(..) {
                self.options(id, score, bridge, &mut options);
                latest[id as usize] = options.first().map(|option| option.0);
                queue.extend(latest[id as usize].map(|loss| Reverse((loss, id))));
            }
            let Some(Reverse((loss, id))) = queue.pop() else { break };
            if !self.has(id) || latest[id as usize].take_if(|latest| *latest == loss).is_none() {
                continue;
            }
            self.options(id, score, bridge, &mut options);
            for (option_loss, trial) in options.drain(..) {
                let acceptable = self.target.score(trial.total) >= floor.min(self.score());
                if !(acceptable && self.allows(&trial)) {
                    continue;
                } else if option_loss > loss {
                    latest[id as usize] = Some(option_loss);
                    queue.push(Reverse((option_loss, id)));
                } else {
                    stale.extend(self.apply(trial));
                    changed = true;
                }
                break;
            }
        }
        self.compact();
        changed
    }

    /// The edits at an edge with their losses, the least first. `score` prices a change in union.
    fn options(&self, id: Id, score: f64, bridge: bool, options: &mut Vec<(i64, Trial)>) {
        options.clear();
        let now = self.total();
        let mut offer = |edit: Edit| {
            let fewer_edges = edit.add.len() < edit.remove.len();
            // Breaks ties towards short edges; otherwise one long edge is rescored over and over.
            let length: i32 = edit.add.iter().map(|&new| Bounds::of(new).longest_side()).sum();
            let Some(trial) = self.trial(edit) else { return };
            let saved = now.vertices - trial.total.vertices;
            if saved > 0 || (saved == 0 && fewer_edges) {
                let grown = self.target.union(trial.total) - self.target.union(now);
                let loss = (now.solid - trial.total.solid) as f64 + score * grown as f64;
                let each = 65_536.0 * loss / f64::from(saved).max(0.25);
                options.push((each as i64 + i64::from(length), trial));
            }
        };
        self.reductions(id, &mut offer);
        if bridge {
            self.bridges(id, &mut offer);
        }
        options.sort_by_key(|option| option.0);
    }
}
