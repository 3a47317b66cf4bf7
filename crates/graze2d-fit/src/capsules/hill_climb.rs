//! Hill climbing, the search's small steps: one capsule at a time tries random changes of ends and
//! radius and keeps each one that gains, while the other capsules stand still.

use std::collections::VecDeque;

use super::{capsule::Capsule, capsule_set::CapsuleSet, inscribe::inscribed_radius};
use crate::{Bound, pixels::round_to_i32};

/// Where a hill climb ended. Gains are in clear cells.
pub struct Climb {
    pub capsule: Capsule,
    pub gain: f64,
    /// How much more `capsule` gains than the capsule that the climb started from.
    pub improvement: f64,
}

impl CapsuleSet<'_> {
    /// Tries random steps from `start`, which must not be painted. A capsule on a mirror line stays
    /// on it, and any other stays off it.
    pub fn hill_climb(&mut self, start: Capsule, reward: f64) -> Climb {
        let cell_size = f64::from(self.grid.cell_size);
        let size = f64::from(start.radius) + start.length() * 0.2;
        let reach = (size * 0.15).min(8.0 * cell_size) + 3.0 * cell_size;
        let limit = start.radius + reach as i32;
        self.grid.prepare_gains(
            Capsule { radius: limit, ..start }.bounds(),
            reward,
            &mut self.table,
        );
        let start_gain = self.grid.gain(start, &self.table);
        let (mut best, mut best_gain) = (start, start_gain);
        // A step that helped is tried again.
        let mut repeat = None;
        for _ in 0..if self.may_stretch { 28 } else { 20 } {
            let step = repeat.take().unwrap_or_else(|| self.random_step(cell_size, reach));
            let ends = [0, 1].map(|end| [0, 1].map(|i| best.ends[end][i] + step.ends[end][i]));
            let mut capsule = Capsule { ends, ..best }.constrained(start, self.lines);
            let moved = |end: usize, i: usize| (capsule.ends[end][i] - start.ends[end][i]).abs();
            let room = limit - moved(0, 0).max(moved(0, 1)).max(moved(1, 0)).max(moved(1, 1));
            capsule.radius = match self.sprite.bound {
                Bound::Inside => inscribed_radius(
                    self.sprite,
                    self.mirrors,
                    Capsule { radius: room.max(0), ..capsule },
                ),
                _ => (best.radius + step.radius).min(room),
            };
            if capsule.radius > 0 && capsule != best {
                let gain = self.grid.gain(capsule, &self.table);
                if gain > best_gain {
                    (best, best_gain) = (capsule, gain);
                    repeat = Some(step);
                }
            }
        }
        Climb { capsule: best, gain: best_gain, improvement: best_gain - start_gain }
    }

    /// A change of both ends, or one, and of the radius. Half of those of both keep one side of the
    /// capsule where it is.
    fn random_step(&mut self, cell_size: f64, reach: f64) -> Capsule {
        self.sprite.effort.spend(16);
        let size = self.random.scale((cell_size * 0.75).max(1.0), reach);
        let [dx, dy, dr] = [(); 3].map(|()| size * self.random.signed());
        let (by, still) = ([dx, dy].map(round_to_i32), [0, 0]);
        let (ends, radius) = match self.random.below(if self.may_stretch { 14 } else { 6 }) {
            0 => ([still; 2], dr / 2.0),
            1 | 2 => ([by; 2], dr / 3.0),
            3..6 => ([by; 2], (dx * dx + dy * dy).sqrt().copysign(dr)),
            6..9 => ([by, still], dr / 8.0),
            9..12 => ([still, by], dr / 8.0),
            _ => ([by, by.map(|v| -v)], dr / 3.0),
        };
        Capsule { ends, radius: round_to_i32(radius) }
    }

    /// Hill-climbs the capsules that touch `changed`. A capsule that improves enough queues its own
    /// neighbours in turn.
    pub fn relax(&mut self, changed: &[Capsule], deadline: u64) {
        let mut waiting = vec![false; self.capsules.len()];
        let mut queue = VecDeque::new();
        let mut changed = changed.to_vec();
        let error = (1.0 - self.score()) * self.grid.covered_cells as f64;
        let worthwhile = 0.03 * error / self.capsules.len() as f64;
        while self.sprite.effort.is_before(deadline) {
            for capsule in changed.drain(..) {
                self.sprite.effort.spend(2 * self.capsules.len());
                for (index, other) in self.capsules.iter().enumerate() {
                    if capsule.touches(*other) && !std::mem::replace(&mut waiting[index], true) {
                        queue.push_back(index);
                    }
                }
            }
            let Some(index) = queue.pop_front() else { break };
            waiting[index] = false;
            if self.improve(index) > worthwhile {
                changed.push(self.capsules[index]);
            }
        }
    }

    /// Hill-climbs one capsule of the set, and returns the improvement in clear cells.
    fn improve(&mut self, index: usize) -> f64 {
        let reward = self.reward();
        self.grid.paint(self.capsules[index], -1);
        let Climb { capsule, improvement, .. } = self.hill_climb(self.capsules[index], reward);
        self.grid.paint(capsule, 1);
        self.capsules[index] = capsule;
        improvement
    }

    /// Hill-climbs every capsule in turn until the deadline.
    pub fn polish(&mut self, deadline: u64) {
        for index in (0..self.capsules.len()).cycle() {
            if !self.sprite.effort.is_before(deadline) {
                break;
            }
            self.improve(index);
        }
    }
}
