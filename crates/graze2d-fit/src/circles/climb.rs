//! Small steps: each circle moves to a better place nearby while the others stand still.

use std::collections::VecDeque;

use super::{Circle, inscribe::inscribed_radius, layout::Layout};
use crate::{Bound, pixels::nearest};

impl Layout<'_> {
    /// The best place found nearby for a circle that is not painted, what it earns there, and how
    /// much of that is new.
    pub fn climb(&mut self, start: Circle, reward: f64) -> (Circle, f64, f64) {
        let pitch = f64::from(self.canvas.pitch);
        let reach = (f64::from(start.radius) * 0.15).min(8.0 * pitch) + 2.0 * pitch;
        let limit = start.radius + reach as i32;
        self.canvas.survey(Circle { radius: limit, ..start }, reward, &mut self.survey);
        let first = self.canvas.price(start, &self.survey);
        let (mut best, mut earned, mut repeat) = (start, first, None);
        for _ in 0..12 {
            let step @ [dx, dy, dr] =
                repeat.take().unwrap_or_else(|| self.random_step(pitch, reach));
            let mut center = [best.center[0] + dx, best.center[1] + dy];
            for (axis, line) in self.lines.lines() {
                center[axis] =
                    if start.center[axis] == line { line } else { center[axis].min(line - 1) };
            }
            let room = limit
                - (center[0] - start.center[0]).abs().max((center[1] - start.center[1]).abs());
            let radius = match self.sprite.bound {
                Bound::Inside => inscribed_radius(self.sprite, self.mirrors, center, room.max(0)),
                _ => (best.radius + dr).min(room),
            };
            let circle = Circle { center, radius };
            if radius > 0 && circle != best {
                let price = self.canvas.price(circle, &self.survey);
                if price > earned {
                    (best, earned, repeat) = (circle, price, Some(step));
                }
            }
        }
        (best, earned, earned - first)
    }

    /// A change of centre and radius. Half of them keep one side of the circle where it is.
    fn random_step(&mut self, pitch: f64, reach: f64) -> [i32; 3] {
        self.sprite.effort.spend(16);
        let size = self.random.scale((pitch * 0.25).max(1.0), reach);
        let [dx, dy, dr] = [(); 3].map(|()| size * self.random.signed());
        let step = match self.random.below(6) {
            0 => [0.0, 0.0, dr / 2.0],
            1 | 2 => [dx, dy, dr / 3.0],
            _ => [dx, dy, (dx * dx + dy * dy).sqrt().copysign(dr) * 1.0],
        };
        step.map(nearest)
    }

    /// Lets the circles that touch `changed` climb, and their neighbours in turn, while it pays.
    pub fn relax(&mut self, changed: &[Circle], deadline: u64) {
        let mut waiting = vec![false; self.circles.len()];
        let mut queue = VecDeque::new();
        let mut changed = changed.to_vec();
        let error = (1.0 - self.merit()) * self.canvas.held_cells as f64;
        let worthwhile = 0.03 * error / self.circles.len() as f64;
        while self.sprite.effort.before(deadline) {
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

    /// Lets one circle climb, and gives the gain.
    fn improve(&mut self, index: usize) -> f64 {
        let reward = self.reward();
        self.canvas.paint(self.circles[index], -1);
        let (circle, _, gain) = self.climb(self.circles[index], reward);
        self.canvas.paint(circle, 1);
        self.circles[index] = circle;
        gain
    }

    /// Lets every circle climb in turn until the deadline.
    pub fn polish(&mut self, deadline: u64) {
        for index in (0..self.circles.len()).cycle() {
            if !self.sprite.effort.before(deadline) {
                break;
            }
            self.improve(index);
        }
    }
}
