//! The state of the circle search, and the score that the search raises.

use super::{
    Circle, UNITS,
    coverage::{CoverageGrid, FULL, GainTable},
};
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite},
    random::Random,
};

/// The largest reward for a solid cell, which keeps a [`GainTable`]'s sums in range.
pub const MAX_MISS_PENALTY: f64 = 1e5;

/// A set of circles. Between steps of the search, exactly these circles are painted on `grid`.
pub struct CircleSet<'a> {
    pub sprite: &'a Sprite<'a>,
    pub mirrors: Mirrors,
    /// The mirror lines in circle units.
    pub lines: Mirrors,
    /// The circles centred in the sector. Within the sector a circle covers all that its mirror
    /// images do, so they need no painting.
    pub circles: Vec<Circle>,
    pub grid: CoverageGrid<'a>,
    pub table: GainTable,
    /// Under [`Bound::Cover`]: how many clear cells are worth covering to cover one more solid
    /// cell.
    pub miss_penalty: f64,
    /// Whether to reward solid cells so little that circles go round holes instead of over them.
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

    /// Repaints the circles on a new grid, in which their root-mean-square radius is `cells` cells.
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

    /// How many circles this one becomes in the collider: 1, 2 or 4. A circle on a mirror line is
    /// its own image.
    pub fn copies(&self, circle: Circle) -> u32 {
        1 << self.lines.lines().filter(|&(axis, line)| circle.center[axis] != line).count()
    }

    pub fn count(&self) -> u32 {
        self.circles.iter().map(|&circle| self.copies(circle)).sum()
    }

    /// Intersection over union on the grid. Under [`Bound::Cover`], a similar ratio in which missed
    /// solid cells weigh more.
    pub fn score(&self) -> f64 {
        let CoverageGrid { total_weight, covered_weight, covered_cells, .. } = self.grid;
        let covered = (covered_cells * i64::from(FULL)) as f64;
        let missed = (total_weight - covered_weight) as f64;
        match self.sprite.bound {
            Bound::Cover => total_weight as f64 / (covered + (1.0 + self.miss_penalty) * missed),
            _ => covered_weight as f64 / (covered + missed),
        }
    }

    /// The gain for covering a solid cell, in clear cells. It is chosen so that a step that gains
    /// also raises the score, unless `avoid_holes` is set.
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

    /// Replaces the circles by `saved`, repainting only the ones that differ.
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

    /// The score that would be lost without a circle, divided among its mirror copies.
    pub fn marginal_score(&mut self, index: usize) -> f64 {
        let circle = self.circles[index];
        let with = self.score();
        self.grid.paint(circle, -1);
        let without = self.score();
        self.grid.paint(circle, 1);
        (with - without) / f64::from(self.copies(circle))
    }

    /// Removes the circles that add nothing to the score, but always keeps one.
    pub fn prune(&mut self) {
        for index in (0..self.circles.len()).rev() {
            if self.circles.len() > 1 && self.marginal_score(index) <= 0.0 {
                self.remove(index);
            }
        }
    }
}
