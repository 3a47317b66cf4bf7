//! Iterated local search, the large steps: capsules are added and removed anywhere on the sprite,
//! and their neighbours hill-climb to adjust.

use super::{capsule::Capsule, capsule_set::CapsuleSet, inscribe::inscribed_radius};
use crate::Bound;

impl CapsuleSet<'_> {
    /// Hill-climbs a new capsule from a circle on a random solid pixel, preferably an uncovered one. Returns the
    /// capsule and its gain for each mirror copy, or `None` if it is useless or has more than `room`
    /// copies.
    fn grow_candidate(&mut self, room: u32) -> Option<(Capsule, f64)> {
        let cells = &self.grid.solid_cells;
        let mut picks = (0..64).map(|_| cells[self.random.below(cells.len())]);
        let cell = picks.find(|&cell| !self.grid.is_covered(cell)).unwrap_or(cells[0]);
        self.sprite.effort.spend(100);
        let mut center = self.grid.solid_point(cell, &mut self.random);
        let first = self.random.below(2);
        for axis in [first, 1 - first] {
            if let Some(line) = self.lines.0[axis] {
                center[axis] = center[axis].min(line - 1);
                let too_many = Capsule::circle(center, 0).copies(self.lines) > room;
                if too_many || self.random.one_in(3) {
                    center[axis] = line;
                }
            }
        }
        let cell_size = f64::from(self.grid.cell_size);
        let radius = match self.sprite.bound {
            Bound::Inside => {
                inscribed_radius(self.sprite, self.mirrors, Capsule::circle(center, i32::MAX / 2))
            }
            _ => self.random.scale(cell_size, 8.0 * cell_size) as i32,
        };
        let mut capsule = Capsule::circle(center, radius);
        let reward = self.reward();
        let mut gain = 0.0;
        for _ in 0..if radius > 0 { 12 } else { 0 } {
            let climb = self.hill_climb(capsule, reward);
            (capsule, gain) = (climb.capsule, climb.gain);
            if climb.improvement <= 0.25 * gain.abs() {
                break;
            }
        }
        let worth_having = gain > 0.0 || (self.capsules.is_empty() && radius > 0);
        (worth_having && capsule.copies(self.lines) <= room)
            .then(|| (capsule, gain / f64::from(capsule.copies(self.lines))))
    }

    /// Greedily adds capsules up to the budget, each the best of `tries` candidates. Returns the new
    /// capsules.
    pub fn fill(&mut self, budget: u32, tries: usize, deadline: u64) -> Vec<Capsule> {
        let first = self.capsules.len();
        let mut count = self.count();
        while count < budget && self.sprite.effort.is_before(deadline) {
            let candidates =
                (0..8 * tries).filter_map(|_| self.grow_candidate(budget - count)).take(tries);
            let Some((capsule, _)) = candidates.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            count += capsule.copies(self.lines);
            self.add(capsule);
        }
        self.capsules[first..].to_vec()
    }

    /// Removes the least useful of a few random capsules.
    fn remove_weakest(&mut self) -> Capsule {
        let picks = 1 + self.random.below(6);
        let mut worst = (f64::INFINITY, 0);
        for _ in 0..picks {
            let index = self.random.below(self.capsules.len());
            let marginal_score = self.marginal_score(index);
            if marginal_score < worst.0 {
                worst = (marginal_score, index);
            }
        }
        self.remove(worst.1)
    }

    /// Until the deadline, moves a few capsules elsewhere and lets the rest adjust. Ends with the
    /// best set that it saw.
    pub fn search(&mut self, budget: u32, deadline: u64) {
        self.relax(&self.capsules.clone(), deadline);
        let mut best = (self.score(), self.capsules.clone());
        while best.0 < 1.0 && self.sprite.effort.is_before(deadline) {
            self.sprite.effort.spend(200 + 8 * self.capsules.len());
            let (before, saved) = (self.score(), self.capsules.clone());
            let mut changed = Vec::new();
            if self.random.one_in(2) {
                let extra = 1 + self.random.below(self.mirrors.copies() as usize) as u32;
                let added = self.fill(budget + extra, 1, deadline);
                self.relax(&added, deadline);
            } else {
                for _ in 0..self.capsules.len().min(1 + self.random.below(2)) {
                    changed.push(self.remove_weakest());
                }
            }
            while self.count() > budget {
                changed.push(self.remove_weakest());
            }
            changed.extend(self.fill(budget, 1, deadline));
            self.relax(&changed, deadline);
            // Accepting a slightly worse set lets the search leave a local optimum.
            let slack = 0.2 * (1.0 - before) * before / saved.len().max(1) as f64;
            if self.capsules.is_empty() || self.score() < before - slack * self.random.unit() {
                self.restore(&saved);
            } else if self.score() > best.0 {
                best = (self.score(), self.capsules.clone());
            }
        }
        self.restore(&best.1);
    }
}
