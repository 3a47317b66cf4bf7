//! Improves an outline within a budget of vertices, by iterated local search: it adds and removes
//! vertices at random, then settles their positions by simulated annealing.

use super::outline::{Edit, Id, Outline, Trial};
use crate::random::Random;

impl Outline<'_> {
    /// Anneals the positions of all vertices, with `moves` tries for each or until the deadline.
    pub fn anneal_all(&mut self, budget: i32, moves: usize, deadline: u64, random: &mut Random) {
        self.anneal(&self.ids().collect::<Vec<_>>(), budget, moves, deadline, random);
    }

    /// Anneals only the edges that differ from `earlier`, and their neighbours.
    fn anneal_changes(
        &mut self,
        earlier: &Self,
        budget: i32,
        moves: usize,
        deadline: u64,
        random: &mut Random,
    ) {
        let is_new = |id: Id| !earlier.has(id) || earlier.segment(id) != self.segment(id);
        let near = |&id: &Id| is_new(id) || is_new(self.next(id)) || is_new(self.previous(id));
        self.anneal(&self.ids().filter(near).collect::<Vec<_>>(), budget, moves, deadline, random);
    }

    /// Simulated annealing of the vertices that end the edges `ids`. Moving a vertex reuses the
    /// slots that it frees, so the ids stay valid.
    fn anneal(
        &mut self,
        ids: &[Id],
        budget: i32,
        moves: usize,
        deadline: u64,
        random: &mut Random,
    ) {
        let moves = moves * ids.len();
        // At first, a move may lose up to about 4% of the error that one edge accounts for.
        let temperature = 0.04 * (1.0 - self.score()) * self.score() / self.len() as f64;
        for left in (0..moves).rev() {
            if !self.target.sprite.effort.is_before(deadline) {
                break;
            }
            let Some(edit) = &self.move_vertex(ids[random.below(ids.len())], random) else {
                continue;
            };
            let cooling = left as f64 / moves as f64;
            let floor = self.score() - temperature * cooling * cooling * random.unit();
            let Some(trial) = self.trial_reaching(edit, floor) else { continue };
            if trial.total.vertices <= budget && self.allows(&trial) {
                self.apply(trial);
            }
        }
    }

    /// Greedily adds vertices up to the budget or the deadline, each time by the best of `tries`
    /// random edits.
    fn grow(&mut self, budget: i32, tries: usize, deadline: u64, random: &mut Random) {
        while self.vertices() < budget && self.target.sprite.effort.is_before(deadline) {
            let grown = self.add_best(budget, tries, |outline| {
                if outline.len() == 0 || random.one_in(8) {
                    outline.add_ring(random)
                } else {
                    Some(outline.add_vertices(random))
                }
            });
            if !grown {
                break;
            }
        }
    }

    /// Makes the proposed edit that gains most for each vertex that it adds, if any is allowed.
    fn add_best(
        &mut self,
        budget: i32,
        tries: usize,
        mut propose: impl FnMut(&Self) -> Option<Edit>,
    ) -> bool {
        let mut best: Option<(f64, Trial)> = None;
        for _ in 0..tries {
            self.target.sprite.effort.spend(30);
            // A proposal adds from 1 to 16 vertices.
            let floor = best.as_ref().map_or(0.0, |best| self.score() + best.0.min(16.0 * best.0));
            let Some(trial) = propose(self).and_then(|edit| self.trial_reaching(&edit, floor))
            else {
                continue;
            };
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
        best.map(|(_, trial)| self.apply(trial)).is_some()
    }

    /// Brings the outline to the budget in stages, annealing after each. `None` if it cannot be
    /// simplified that far.
    pub fn resized(mut self, budget: i32, deadline: u64, random: &mut Random) -> Option<Self> {
        for stage in [budget * 2, budget + budget / 3, budget] {
            if self.vertices() > stage {
                self.simplify_noisily(stage, random);
                self.anneal_all(stage, 30, deadline, random);
            }
        }
        while self.vertices() < budget {
            let before = self.vertices();
            self.grow(budget.min(before + before / 4 + 4), 64, deadline, random);
            self.anneal_all(budget, 30, deadline, random);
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
        while self.score() < enough && effort.is_before(deadline) {
            let next = current.perturbed(budget, deadline, random);
            // Accepting a slightly worse outline lets the search leave a local optimum.
            let slack = 1.2 * (1.0 - self.score()) * self.score() / next.len().max(1) as f64;
            if next.vertices() <= budget && next.score() > current.score() - slack * random.unit() {
                current = next;
                if current.score() > self.score() {
                    self.clone_from(&current);
                }
            }
        }
    }

    /// Tries to remove each vertex in turn, annealing its neighbours to make up for it, until a
    /// whole round removes none. The match stays at `floor` or above.
    pub fn remove_vertices(&mut self, floor: f64, deadline: u64, random: &mut Random) {
        let effort = &self.target.sprite.effort;
        let (mut id, mut failures) = (0, 0);
        while failures < self.slots() && effort.is_before(deadline) {
            id = (id + 1) % self.slots() as Id;
            failures += 1;
            if !self.has(id) {
                continue;
            }
            effort.spend(200 + 20 * self.slots());
            let mut next = self.clone();
            if next.simplify_at(id) {
                // Most tries are hopeless, so stop once a round closes under 30% of the gap to
                // `floor`.
                let mut lack = f64::INFINITY;
                while next.score() < floor && floor - next.score() < 0.7 * lack {
                    lack = floor - next.score();
                    next.anneal_changes(self, next.vertices(), 16, deadline, random);
                }
                if next.score() >= floor {
                    (*self, failures) = (next, 0);
                }
            }
        }
    }

    /// A copy with some vertices moved elsewhere: either added and then the least useful removed,
    /// or the other way round.
    fn perturbed(&self, budget: i32, deadline: u64, random: &mut Random) -> Self {
        self.target.sprite.effort.spend(200 + 20 * self.slots());
        let mut next = self.clone();
        let most = (5 + next.len() / 8) * self.target.mirrors.copies() as usize;
        let change = 1 + random.below(most) as i32;
        if random.one_in(10) {
            next.simplify_noisily(next.vertices() - change, random);
        } else {
            if random.one_in(3) {
                next.add_best(i32::MAX, 150, |outline| outline.add_ring(random));
            }
            next.grow(budget + change, 1 + random.below(32), deadline, random);
            next.anneal_changes(self, next.vertices(), 12, deadline, random);
            next.simplify_noisily(budget, random);
        }
        next.grow(budget, 64, deadline, random);
        next.anneal_changes(self, budget, 24, deadline, random);
        next
    }
}
