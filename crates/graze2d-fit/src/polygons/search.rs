//! Improves an outline within a budget, by turns of shaking it up and letting it settle.

use super::outline::{Outline, Trial};
use crate::random::Random;

impl Outline<'_> {
    /// Anneals the vertices' positions, with `moves` tries for each or until the deadline.
    pub fn polish(&mut self, budget: i32, moves: usize, deadline: u64, random: &mut Random) {
        let moves = moves * self.len();
        // A move may lose a small part of the error that one edge accounts for.
        let heat = 0.02 * (1.0 - self.score()) * self.score() / self.len() as f64;
        for left in (0..moves).rev() {
            if !self.target.sprite.effort.before(deadline) {
                break;
            }
            let Some(trial) = self.nudge(random).and_then(|edit| self.trial(edit)) else {
                continue;
            };
            let cooling = left as f64 / moves as f64;
            let floor = self.score() - heat * cooling * cooling * random.unit();
            // Moves that change nothing are refused, so that edges do not drift between samples.
            let score = self.target.score(trial.total);
            if score > floor && trial.total.vertices <= budget && self.allows(&trial) {
                self.apply(trial);
            }
        }
    }

    /// Adds the best of some random vertices, again and again, up to the budget or the deadline.
    pub fn grow(&mut self, budget: i32, tries: usize, deadline: u64, random: &mut Random) {
        while self.vertices() < budget && self.target.sprite.effort.before(deadline) {
            let mut best: Option<(f64, Trial)> = None;
            let only_seeds = self.len() == 0 || random.one_in(8);
            for _ in 0..tries {
                self.target.sprite.effort.spend(30);
                let edit = if only_seeds { self.seed(random) } else { Some(self.sprout(random)) };
                let Some(trial) = edit.and_then(|edit| self.trial(edit)) else { continue };
                let added = trial.total.vertices - self.vertices();
                let gain = (self.target.score(trial.total) - self.score()) / f64::from(added);
                if added > 0
                    && trial.total.vertices <= budget
                    && best.as_ref().is_none_or(|best| gain > best.0)
                    && self.allows(&trial)
                {
                    best = Some((gain, trial));
                }
            }
            match best {
                Some((_, trial)) => drop(self.apply(trial)),
                None if only_seeds && self.len() > 0 => {}
                None => break,
            }
        }
    }

    /// Brings the outline to the budget in stages, settling it after each. `None` if it jams.
    pub fn resized(mut self, budget: i32, deadline: u64, random: &mut Random) -> Option<Self> {
        for stage in [budget * 2, budget + budget / 3, budget] {
            if self.vertices() > stage {
                self.shrink(stage, 0.0);
                self.polish(stage, 30, deadline, random);
            }
        }
        while self.vertices() < budget {
            let before = self.vertices();
            self.grow(budget.min(before + before / 4 + 4), 64, deadline, random);
            self.polish(budget, 30, deadline, random);
            if self.vertices() <= before {
                break;
            }
        }
        (self.vertices() <= budget).then_some(self)
    }

    /// Searches on from an outline within the budget, until the deadline or a match of `enough`.
    pub fn improve(&mut self, budget: i32, enough: f64, deadline: u64, random: &mut Random) {
        let effort = &self.target.sprite.effort;
        let mut current = self.clone();
        let (moves, tries) = (40, 32);
        while self.score() < enough && effort.before(deadline) {
            effort.spend(200 + 20 * current.slots());
            let mut next = current.clone();
            let most = (3 + next.len() / 8) * self.target.mirrors.copies() as usize;
            let change = 1 + random.below(most) as i32;
            if random.one_in(4) {
                next.shrink(next.vertices() - change, 0.0);
            } else {
                next.grow(budget + change, 1 + random.below(tries), deadline, random);
                next.polish(budget + change, moves / 2, deadline, random);
                next.shrink(budget, 0.0);
            }
            next.grow(budget, 2 * tries, deadline, random);
            next.polish(budget, moves, deadline, random);
            // Going on from a slightly worse outline lets the search leave a local best.
            let slack = 0.3 * (1.0 - self.score()) * self.score() / next.len().max(1) as f64;
            if next.vertices() <= budget && next.score() > current.score() - slack * random.unit() {
                current = next;
                if current.score() > self.score() {
                    self.clone_from(&current);
                }
            }
        }
    }
}
