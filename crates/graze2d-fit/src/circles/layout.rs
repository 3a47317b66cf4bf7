//! A set of circles on a canvas, and the steps that improve it.

use std::collections::VecDeque;

use super::{
    Circle, UNITS,
    canvas::{Canvas, FULL, Survey},
    inscribe::inscribed_radius,
};
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite, nearest},
    random::Random,
};

pub struct Layout<'a> {
    sprite: &'a Sprite<'a>,
    mirrors: Mirrors,
    /// The mirror lines in circle units.
    lines: Mirrors,
    /// Circles centred in the sector. There a circle holds all that its images do.
    pub circles: Vec<Circle>,
    pub canvas: Canvas<'a>,
    survey: Survey,
    /// When covering: how many clear cells it is worth holding to reach one more solid cell.
    pub strictness: f64,
    random: Random,
}

impl<'a> Layout<'a> {
    pub fn new(sprite: &'a Sprite, mirrors: Mirrors, pitch: f64) -> Self {
        Self {
            sprite,
            mirrors,
            lines: mirrors.scaled(UNITS / SAMPLES),
            circles: Vec::new(),
            canvas: Canvas::new(sprite, mirrors, pitch),
            survey: Survey::default(),
            strictness: 1.0,
            random: Random::default(),
        }
    }

    /// Moves to a canvas on which a typical circle's radius is this many cells.
    pub fn refine(&mut self, cells: f64) {
        let pitch = self.typical_radius() / cells;
        self.canvas = Canvas::new(self.sprite, self.mirrors, pitch);
        self.circles.iter().for_each(|&circle| self.canvas.paint(circle, 1));
    }

    fn typical_radius(&self) -> f64 {
        let squares: f64 =
            self.circles.iter().map(|c| f64::from(c.radius) * f64::from(c.radius)).sum();
        (squares / self.circles.len().max(1) as f64).sqrt()
    }

    /// How many circles this one stands for: a circle on a mirror line is its own image.
    fn copies(&self, circle: Circle) -> u32 {
        1 << self.lines.lines().filter(|&(axis, line)| circle.center[axis] != line).count()
    }

    pub fn count(&self) -> u32 {
        self.circles.iter().map(|&circle| self.copies(circle)).sum()
    }

    /// The match. When covering, a measure like it in which missed cells weigh more.
    pub fn merit(&self) -> f64 {
        let Canvas { total_weight, held_weight, held_cells, .. } = self.canvas;
        let (held, missed) =
            ((held_cells * i64::from(FULL)) as f64, (total_weight - held_weight) as f64);
        match self.sprite.bound {
            Bound::Cover => total_weight as f64 / (held + (1.0 + self.strictness) * missed),
            _ => held_weight as f64 / (held + missed),
        }
    }

    /// What a solid cell earns, in clear cells, so that earning more raises the merit.
    fn reward(&self) -> f64 {
        match self.sprite.bound {
            Bound::Cover => self.strictness,
            _ if self.circles.is_empty() => 1.0,
            _ => 1.0 / self.merit().max(0.02),
        }
    }

    fn add(&mut self, circle: Circle) {
        self.canvas.paint(circle, 1);
        self.circles.push(circle);
    }

    fn remove(&mut self, index: usize) -> Circle {
        self.canvas.paint(self.circles[index], -1);
        self.circles.swap_remove(index)
    }

    pub fn replace(&mut self, index: usize, circle: Circle) {
        self.canvas.paint(self.circles[index], -1);
        self.canvas.paint(circle, 1);
        self.circles[index] = circle;
    }

    /// Goes back to an earlier set, repainting only what differs.
    fn restore(&mut self, saved: &[Circle]) {
        for index in 0..saved.len().max(self.circles.len()) {
            let (now, then) = (self.circles.get(index), saved.get(index));
            if now != then {
                now.inspect(|&&circle| self.canvas.paint(circle, -1));
                then.inspect(|&&circle| self.canvas.paint(circle, 1));
            }
        }
        saved.clone_into(&mut self.circles);
    }

    /// The best place found nearby for a circle that is not painted, what it earns there, and how
    /// much of that is new.
    fn climb(&mut self, start: Circle, reward: f64) -> (Circle, f64, f64) {
        let pitch = f64::from(self.canvas.pitch);
        let reach = (f64::from(start.radius) * 0.25).min(8.0 * pitch) + 2.0 * pitch;
        let limit = start.radius + reach as i32;
        self.canvas.survey(Circle { radius: limit, ..start }, reward, &mut self.survey);
        let first = self.canvas.price(start, &self.survey);
        let (mut best, mut earned, mut repeat) = (start, first, None);
        for _ in 0..20 {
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
            _ => [dx, dy, (dx * dx + dy * dy).sqrt().copysign(dr) * 0.8],
        };
        step.map(nearest)
    }

    /// Lets the circles that touch `changed` climb, and their neighbours in turn, while it pays.
    fn relax(&mut self, changed: &[Circle], deadline: u64) {
        let mut waiting = vec![false; self.circles.len()];
        let mut queue = VecDeque::new();
        let mut changed = changed.to_vec();
        let error = (1.0 - self.merit()) * self.canvas.held_cells as f64;
        let worthwhile = 0.02 * error / self.circles.len() as f64;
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

    /// A circle grown from a random solid pixel, preferably one not yet held, that stands for at
    /// most `room` circles; and what it earns for each of them.
    fn sprout(&mut self, room: u32) -> Option<(Circle, f64)> {
        let cells = &self.canvas.solid_cells;
        let mut picks = (0..64).map(|_| cells[self.random.below(cells.len())]);
        let cell = picks.find(|&cell| !self.canvas.is_held(cell)).unwrap_or(cells[0]);
        self.sprite.effort.spend(100);
        let mut center = self.canvas.solid_point(cell, &mut self.random);
        let first = self.random.below(2);
        for axis in [first, 1 - first] {
            if let Some(line) = self.lines.0[axis] {
                center[axis] = center[axis].min(line - 1);
                let too_many = self.copies(Circle { center, radius: 0 }) > room;
                if too_many || self.random.one_in(3) {
                    center[axis] = line;
                }
            }
        }
        let pitch = f64::from(self.canvas.pitch);
        let radius = match self.sprite.bound {
            Bound::Inside => inscribed_radius(self.sprite, self.mirrors, center, i32::MAX / 2),
            _ => self.random.scale(pitch, 8.0 * pitch) as i32,
        };
        let mut circle = Circle { center, radius };
        let (reward, mut earned) = (self.reward(), 0.0);
        for _ in 0..if radius > 0 { 12 } else { 0 } {
            let gain;
            (circle, earned, gain) = self.climb(circle, reward);
            if gain <= 0.1 * earned.abs() {
                break;
            }
        }
        let worth_having = earned > 0.0 || (self.circles.is_empty() && radius > 0);
        (worth_having && self.copies(circle) <= room)
            .then(|| (circle, earned / f64::from(self.copies(circle))))
    }

    /// Adds circles up to the budget, each the best of `tries`, and gives them.
    pub fn fill(&mut self, budget: u32, tries: usize, deadline: u64) -> Vec<Circle> {
        let (first, mut count) = (self.circles.len(), self.count());
        while count < budget && self.sprite.effort.before(deadline) {
            let sprouts = (0..8 * tries).filter_map(|_| self.sprout(budget - count)).take(tries);
            let Some((circle, _)) = sprouts.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            count += self.copies(circle);
            self.add(circle);
        }
        self.circles[first..].to_vec()
    }

    /// What the merit would lose without a circle, for each circle that it stands for.
    fn worth(&mut self, index: usize) -> f64 {
        let (circle, with) = (self.circles[index], self.merit());
        self.canvas.paint(circle, -1);
        let without = self.merit();
        self.canvas.paint(circle, 1);
        (with - without) / f64::from(self.copies(circle))
    }

    /// Removes the least useful of a few random circles.
    fn thin(&mut self) -> Circle {
        let picks = 1 + self.random.below(6);
        let mut worst = (f64::INFINITY, 0);
        for _ in 0..picks {
            let index = self.random.below(self.circles.len());
            let worth = self.worth(index);
            if worth < worst.0 {
                worst = (worth, index);
            }
        }
        self.remove(worst.1)
    }

    /// Removes the circles that add nothing, but for the last.
    pub fn prune(&mut self) {
        for index in (0..self.circles.len()).rev() {
            if self.circles.len() > 1 && self.worth(index) <= 0.0 {
                self.remove(index);
            }
        }
    }

    /// Moves a circle or two elsewhere and lets the rest adjust, over and over, keeping the best.
    pub fn search(&mut self, budget: u32, deadline: u64) {
        self.relax(&self.circles.clone(), deadline);
        let mut best = (self.merit(), self.circles.clone());
        while best.0 < 1.0 && self.sprite.effort.before(deadline) {
            self.sprite.effort.spend(200 + 8 * self.circles.len());
            let (before, saved) = (self.merit(), self.circles.clone());
            let mut changed = Vec::new();
            if self.random.one_in(2) {
                let extra = 1 + self.random.below(self.mirrors.copies() as usize) as u32;
                let added = self.fill(budget + extra, 1, deadline);
                self.relax(&added, deadline);
            } else {
                for _ in 0..self.circles.len().min(1 + self.random.below(2)) {
                    changed.push(self.thin());
                }
            }
            while self.count() > budget {
                changed.push(self.thin());
            }
            changed.extend(self.fill(budget, 1, deadline));
            self.relax(&changed, deadline);
            // Going on from a slightly worse set lets the search leave a local best.
            let slack = 0.1 * (1.0 - before) * before / saved.len().max(1) as f64;
            if self.merit() < before - slack * self.random.unit() {
                self.restore(&saved);
            } else if self.merit() > best.0 {
                best = (self.merit(), self.circles.clone());
            }
        }
        self.restore(&best.1);
    }
}
