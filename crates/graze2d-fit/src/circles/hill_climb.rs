//! Hill climbing, the search's small steps: one circle at a time tries random changes of centre and
//! radius and keeps each one that gains, while the other circles stand still.

use std::collections::VecDeque;

use super::{Circle, circle_set::CircleSet, inscribe::inscribed_radius};
use crate::{Bound, pixels::round_to_i32};

/// Where a hill climb ended. Gains are in clear cells.
pub struct Climb {
    pub circle: Circle,
    pub gain: f64,
    /// How much more `circle` gains than the circle that the climb started from.
    pub improvement: f64,
}

impl CircleSet<'_> {
    /// Tries 12 random steps from `start`, which must not be painted. A circle on a mirror line
    /// stays on it, and any other circle stays off it.
    pub fn hill_climb(&mut self, start: Circle, reward: f64) -> Climb {
        let cell_size = f64::from(self.grid.cell_size);
        let reach = (f64::from(start.radius) * 0.15).min(8.0 * cell_size) + 2.0 * cell_size;
        let limit = start.radius + reach as i32;
        self.grid.prepare_gains(Circle { radius: limit, ..start }, reward, &mut self.table);
        let start_gain = self.grid.gain(start, &self.table);
        let (mut best, mut best_gain) = (start, start_gain);
        // A step that helped is tried again.
        let mut repeat = None;
        for _ in 0..12 {
            let step @ [dx, dy, dr] =
                repeat.take().unwrap_or_else(|| self.random_step(cell_size, reach));
            let mut center = [best.center[0] + dx, best.center[1] + dy];
            for (axis, line) in self.lines.lines() {
                center[axis] =
                    if start.center[axis] == line { line } else { center[axis].min(line - 1) };
            }
            let [moved_x, moved_y] = [0, 1].map(|axis| (center[axis] - start.center[axis]).abs());
            let room = limit - moved_x.max(moved_y);
            let radius = match self.sprite.bound {
                Bound::Inside => inscribed_radius(self.sprite, self.mirrors, center, room.max(0)),
                _ => (best.radius + dr).min(room),
            };
            let circle = Circle { center, radius };
            if radius > 0 && circle != best {
                let gain = self.grid.gain(circle, &self.table);
                if gain > best_gain {
                    (best, best_gain) = (circle, gain);
                    repeat = Some(step);
                }
            }
        }
        Climb { circle: best, gain: best_gain, improvement: best_gain - start_gain }
    }

    /// A change of centre and radius. Half of them keep one side of the circle where it is.
    fn random_step(&mut self, cell_size: f64, reach: f64) -> [i32; 3] {
        self.sprite.effort.spend(16);
        let size = self.random.scale((cell_size * 0.25).max(1.0), reach);
        let [dx, dy, dr] = [(); 3].map(|()| size * self.random.signed());
        let step = match self.random.below(6) {
            0 => [0.0, 0.0, dr / 2.0],
            1 | 2 => [dx, dy, dr / 3.0],
            _ => [dx, dy, (dx * dx + dy * dy).sqrt().copysign(dr)],
        };
        step.map(round_to_i32)
    }

    /// Hill-climbs the circles that touch `changed`. A circle that improves enough queues its own
    /// neighbours in turn.
    pub fn relax(&mut self, changed: &[Circle], deadline: u64) {
        let mut waiting = vec![false; self.circles.len()];
        let mut queue = VecDeque::new();
        let mut changed = changed.to_vec();
        let error = (1.0 - self.score()) * self.grid.covered_cells as f64;
        let worthwhile = 0.03 * error / self.circles.len() as f64;
        while self.sprite.effort.is_before(deadline) {
            for circle in changed.drain(..) {
                self.sprite.effort.spend(2 * self.circles.len());
                for (index, other) in self.circles.iter().enumerate() {
                    if circle.touches(*other) && !std::mem::replace(&mut waiting[index], true) {
                        queue.push_back(index);
                    }
                }
            }
            let Some(index) = queue.pop_front() else { break };
            waiting[index] = false;
            if self.improve(index) > worthwhile {
                changed.push(self.circles[index]);
            }
        }
    }

    /// Hill-climbs one circle of the set, and returns the improvement in clear cells.
    fn improve(&mut self, index: usize) -> f64 {
        let reward = self.reward();
        self.grid.paint(self.circles[index], -1);
        let Climb { circle, improvement, .. } = self.hill_climb(self.circles[index], reward);
        self.grid.paint(circle, 1);
        self.circles[index] = circle;
        improvement
    }

    /// Hill-climbs every circle in turn until the deadline.
    pub fn polish(&mut self, deadline: u64) {
        for index in (0..self.circles.len()).cycle() {
            if !self.sprite.effort.is_before(deadline) {
                break;
            }
            self.improve(index);
        }
    }
}
