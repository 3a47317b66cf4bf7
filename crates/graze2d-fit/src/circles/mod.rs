//! Fits circles by greedy placement and iterated local search. In: a sprite and a number of
//! circles. Out: at most that many circles, whose union has the best match found.
//!
//! A search on a coarse grid finds the circles' arrangement, and finer grids settle their places.

mod circle_set;
mod coverage;
mod hill_climb;
mod inscribe;
mod search;

use circle_set::{CircleSet, MAX_MISS_PENALTY};

use crate::sort::sort_by_key;
use crate::{
    Bound,
    pixels::{Aabb, Mirrors, Point, SAMPLES, Sprite},
};

/// Circle units to a pixel. Centres and radii are whole units, so they print with at most two
/// decimals.
pub const UNITS: i32 = 20;

/// A larger budget counts as this one.
const MAX_CIRCLES: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub center: Point,
    pub radius: i32,
}

impl Circle {
    fn touches(self, other: Self) -> bool {
        distance_squared(self.center, other.center) <= i64::from(self.radius + other.radius).pow(2)
    }

    /// The same circle, grown just enough to have the whole box strictly inside.
    fn enclosing(self, Aabb { min, max }: Aabb) -> Self {
        let far =
            [0, 1].map(|i| if 2 * self.center[i] > min[i] + max[i] { min[i] } else { max[i] });
        let radius = distance_squared(self.center, far).isqrt() as i32 + 1;
        Self { radius: radius.max(self.radius), ..self }
    }
}

fn distance_squared(a: Point, b: Point) -> i64 {
    i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2)
}

/// The best circles found, the largest first. `None` if no set within the budget has this symmetry.
pub fn best_within(sprite: &Sprite, mirrors: Mirrors, budget: u32) -> Option<Vec<Circle>> {
    let budget = budget.min(MAX_CIRCLES);
    let after = |share: f64| sprite.effort.deadline_after(share);
    let covering = sprite.bound == Bound::Cover;
    let mut set = arrange(sprite, mirrors, budget)?;
    // To cover sparse art, circles must take in far more clear cells than solid ones.
    while covering && set.grid.covered_share() < 0.875 && set.miss_penalty < MAX_MISS_PENALTY {
        set.miss_penalty *= 4.0;
        set.search(budget, after(0.05));
    }
    set.regrid(14.0);
    set.miss_penalty *= 3.0;
    set.search(budget, after(0.43));
    // Covering rounds outwards to whole cells, so it needs smaller cells.
    set.regrid(if covering { 120.0 } else { 48.0 });
    for step in [2.0, 2.0, 3.0, 10.0] {
        set.miss_penalty *= step;
        set.polish(after(0.03));
    }
    if covering {
        close_gaps(&mut set);
        set.miss_penalty = 1e30;
        set.polish(after(0.03));
        close_gaps(&mut set);
    }
    set.prune();

    let images = |circle: Circle| {
        set.lines
            .images()
            .map(move |image| Circle { center: image.reflect(circle.center), ..circle })
    };
    let mut circles: Vec<Circle> = set.circles.iter().copied().flat_map(images).collect();
    sort_by_key(&mut circles, |&Circle { center: [x, y], radius }| (-radius, y, x));
    circles.dedup();
    Some(circles)
}

/// The best of a few short searches on a coarse grid. Restarts pay because a small set of circles
/// settles quickly, but into very different arrangements.
fn arrange<'a>(sprite: &'a Sprite, mirrors: Mirrors, budget: u32) -> Option<CircleSet<'a>> {
    // The cell size follows from a guess at the area that the circles will cover.
    let solid = sprite.sums.solid_samples() as f64;
    let area =
        if sprite.bound == Bound::Inside { solid } else { (solid * sprite.bounds.area()).sqrt() };
    let radius = (area / f64::from(budget) / std::f64::consts::PI).sqrt();
    let mut set = CircleSet::new(sprite, mirrors, radius * f64::from(UNITS / SAMPLES) / 5.0);
    let starts = if budget > 64 { 1 } else { (48 / budget).clamp(2, 4) };
    let mut best = (0.0, Vec::new());
    for start in 0..starts {
        set.restore(&[]);
        // Every other start avoids holes, and so does the one start of a large budget, which has
        // circles to spare.
        set.avoid_holes = start % 2 == 1 || starts == 1;
        set.fill(budget, 3, sprite.effort.deadline_after(0.2 + f64::from(budget) / 1024.0));
        set.avoid_holes = false;
        set.search(budget, sprite.effort.deadline_after(0.4 / f64::from(starts)));
        if set.score() >= best.0 && !set.circles.is_empty() {
            best = (set.score(), set.circles.clone());
        }
    }
    set.restore(&best.1);
    (!best.1.is_empty()).then_some(set)
}

/// Covers each solid cell that is still missed, by growing the circle whose area grows least.
fn close_gaps(set: &mut CircleSet) {
    let grid = &set.grid;
    let mut circles = set.circles.clone();
    let mut chosen = 0;
    for &cell in grid.solid_cells.iter().filter(|&&cell| !grid.is_covered(cell)) {
        let bounds = grid.cell_bounds(cell);
        let growth =
            |c: Circle| i64::from(c.enclosing(bounds).radius).pow(2) - i64::from(c.radius).pow(2);
        // The circle that was grown for the last cell often covers this cell too.
        if growth(circles[chosen]) > 0 {
            chosen = (0..circles.len()).min_by_key(|&index| growth(circles[index])).unwrap_or(0);
            circles[chosen] = circles[chosen].enclosing(bounds);
        }
    }
    set.restore(&circles);
}
