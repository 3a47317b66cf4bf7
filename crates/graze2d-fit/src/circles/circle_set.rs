use super::{
    Circle, UNITS,
    coverage::{CoverageGrid, FULL, GainTable},
};
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite},
    random::Random,
};

/// The most that a solid cell earns, which keeps a survey's sums in range.
pub const MAX_MISS_PENALTY: f64 = 1e5;

/// A set of circles, kept painted on a canvas.
pub struct CircleSet<'a> {
    pub sprite: &'a Sprite<'a>,
    pub mirrors: Mirrors,
    /// The mirror lines in circle units.
    pub lines: Mirrors,
    /// Circles centred in the sector. There a circle holds all that its images do.
    pub circles: Vec<Circle>,
    pub grid: CoverageGrid<'a>,
    pub table: GainTable,
    /// When covering: how many clear cells it is worth holding to reach one more solid cell.
    pub miss_penalty: f64,
    /// Shun clear cells, so that circles go round holes instead of over them.
    pub avoid_holes: bool,
    pub random: Random,
}

impl<'a> CircleSet<'a> {
    pub fn new(sprite: &'a Sprite, mirrors: Mirrors, cell_size: f64) -> Self {
        Self {
            sprite,
            mirrors,
            lines: mirrors.scaled(UNITS / SAMPLES),
            circles: Vec::new(),
            grid: CoverageGrid::new(sprite, mirrors, cell_size),
            table: GainTable::default(),
            miss_penalty: 3.0,
            avoid_holes: false,
            random: Random::default(),
        }
    }

    /// Moves to a canvas on which a typical circle's radius is this many cells.
    pub fn regrid(&mut self, cells: f64) {
        let cell_size = self.typical_radius() / cells;
        self.grid = CoverageGrid::new(self.sprite, self.mirrors, cell_size);
        self.circles.iter().for_each(|&circle| self.grid.paint(circle, 1));
    }

    fn typical_radius(&self) -> f64 {
        let squares: f64 =
            self.circles.iter().map(|c| f64::from(c.radius) * f64::from(c.radius)).sum();
        (squares / self.circles.len().max(1) as f64).sqrt()
    }

    /// How many circles this one stands for: a circle on a mirror line is its own image.
    pub fn copies(&self, circle: Circle) -> u32 {
        1 << self.lines.lines().filter(|&(axis, line)| circle.center[axis] != line).count()
    }

    pub fn count(&self) -> u32 {
        self.circles.iter().map(|&circle| self.copies(circle)).sum()
    }

    /// The match. When covering, a measure like it in which missed cells weigh more.
    pub fn score(&self) -> f64 {
        let CoverageGrid { total_weight, covered_weight, covered_cells, .. } = self.grid;
        let covered = (covered_cells * i64::from(FULL)) as f64;
        let missed = (total_weight - covered_weight) as f64;
        match self.sprite.bound {
            Bound::Cover => total_weight as f64 / (covered + (1.0 + self.miss_penalty) * missed),
            _ => covered_weight as f64 / (covered + missed),
        }
    }

    /// What a solid cell earns, in clear cells, so that earning more raises the merit.
    pub fn reward(&self) -> f64 {
        match self.sprite.bound {
            Bound::Cover => self.miss_penalty.min(MAX_MISS_PENALTY),
            _ if self.avoid_holes => 0.05,
            _ if self.circles.is_empty() => 1.0,
            _ => 1.0 / self.score().max(0.02),
        }
    }

    pub fn add(&mut self, circle: Circle) {
        self.grid.paint(circle, 1);
        self.circles.push(circle);
    }

    pub fn remove(&mut self, index: usize) -> Circle {
        self.grid.paint(self.circles[index], -1);
        self.circles.swap_remove(index)
    }

    /// Goes back to an earlier set, repainting only what differs.
    pub fn restore(&mut self, saved: &[Circle]) {
        for index in 0..saved.len().max(self.circles.len()) {
            let (now, then) = (self.circles.get(index), saved.get(index));
            if now != then {
                now.inspect(|&&circle| self.grid.paint(circle, -1));
                then.inspect(|&&circle| self.grid.paint(circle, 1));
            }
        }
        saved.clone_into(&mut self.circles);
    }

    /// What the merit would lose without a circle, for each circle that it stands for.
    pub fn marginal_score(&mut self, index: usize) -> f64 {
        let circle = self.circles[index];
        let with = self.score();
        self.grid.paint(circle, -1);
        let without = self.score();
        self.grid.paint(circle, 1);
        (with - without) / f64::from(self.copies(circle))
    }

    /// Removes the circles that add nothing, but for the last.
    pub fn prune(&mut self) {
        for index in (0..self.circles.len()).rev() {
            if self.circles.len() > 1 && self.marginal_score(index) <= 0.0 {
                self.remove(index);
            }
        }
    }
}
