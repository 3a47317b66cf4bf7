//! The state of the capsule search, and the score that the search raises.

use super::{
    capsule::{Capsule, UNITS},
    coverage::{CoverageGrid, FULL, GainTable},
};
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite},
    random::Random,
};

/// The largest reward for a solid cell, beside which a [`GainTable`]'s sums still tell a few clear cells.
pub const MAX_MISS_PENALTY: f64 = 1e4;

/// A set of capsules. Between steps of the search, exactly these capsules are painted on `grid`.
pub struct CapsuleSet<'a> {
    pub sprite: &'a Sprite<'a>,
    pub mirrors: Mirrors,
    /// The mirror lines in capsule units.
    pub lines: Mirrors,
    /// The capsules centred in the sector. Within the sector a capsule covers all that its mirror
    /// images do, so they need no painting.
    pub capsules: Vec<Capsule>,
    pub grid: CoverageGrid<'a>,
    pub table: GainTable,
    /// Under [`Bound::Cover`]: how many clear cells are worth covering to cover one more solid
    /// cell.
    pub miss_penalty: f64,
    /// Whether to reward solid cells so little that capsules go round holes instead of over them.
    pub avoid_holes: bool,
    /// Whether the ends of a capsule may part. Otherwise all are circles.
    pub may_stretch: bool,
    pub random: Random,
}

impl<'a> CapsuleSet<'a> {
    pub fn new(sprite: &'a Sprite, mirrors: Mirrors, may_stretch: bool, cell_size: f64) -> Self {
        Self {
            sprite,
            mirrors,
            lines: mirrors.scaled(UNITS / SAMPLES),
            capsules: Vec::new(),
            grid: CoverageGrid::new(sprite, mirrors, cell_size),
            table: GainTable::default(),
            miss_penalty: 3.0,
            avoid_holes: false,
            may_stretch,
            random: Random::default(),
        }
    }

    /// Repaints the capsules on a new grid, in which their root-mean-square radius is `cells` cells.
    pub fn regrid(&mut self, cells: f64) {
        let cell_size = self.typical_radius() / cells;
        self.grid = CoverageGrid::new(self.sprite, self.mirrors, cell_size);
        self.capsules.iter().for_each(|&capsule| self.grid.paint(capsule, 1));
    }

    fn typical_radius(&self) -> f64 {
        let squares: f64 =
            self.capsules.iter().map(|c| f64::from(c.radius) * f64::from(c.radius)).sum();
        (squares / self.capsules.len().max(1) as f64).sqrt()
    }

    pub fn count(&self) -> u32 {
        self.capsules.iter().map(|&capsule| capsule.copies(self.lines)).sum()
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
            _ if self.capsules.is_empty() => 1.0,
            _ => 1.0 / self.score().max(0.02),
        }
    }

    pub fn add(&mut self, capsule: Capsule) {
        self.grid.paint(capsule, 1);
        self.capsules.push(capsule);
    }

    pub fn remove(&mut self, index: usize) -> Capsule {
        self.grid.paint(self.capsules[index], -1);
        self.capsules.swap_remove(index)
    }

    /// Replaces the capsules by `saved`, repainting only the ones that differ.
    pub fn restore(&mut self, saved: &[Capsule]) {
        for index in 0..saved.len().max(self.capsules.len()) {
            let (now, then) = (self.capsules.get(index), saved.get(index));
            if now != then {
                now.inspect(|&&capsule| self.grid.paint(capsule, -1));
                then.inspect(|&&capsule| self.grid.paint(capsule, 1));
            }
        }
        saved.clone_into(&mut self.capsules);
    }

    /// The score that would be lost without a capsule, divided among its mirror copies.
    pub fn marginal_score(&mut self, index: usize) -> f64 {
        let capsule = self.capsules[index];
        let with = self.score();
        self.grid.paint(capsule, -1);
        let without = self.score();
        self.grid.paint(capsule, 1);
        (with - without) / f64::from(capsule.copies(self.lines))
    }

    /// Removes the capsules that add nothing to the score, but always keeps one.
    pub fn prune(&mut self) {
        for index in (0..self.capsules.len()).rev() {
            if self.capsules.len() > 1 && self.marginal_score(index) <= 0.0 {
                self.remove(index);
            }
        }
    }
}
