//! Fits capsules or circles by greedy placement and iterated local search. In: a sprite and a
//! budget. Out: at most that many capsules, whose union has the best match found.
//!
//! A search on a coarse grid finds their arrangement, and finer grids settle their places.

mod capsule;
mod capsule_set;
mod coverage;
mod hill_climb;
mod inscribe;
mod raster;
mod search;

pub use capsule::{Capsule, UNITS};
use capsule_set::{CapsuleSet, MAX_MISS_PENALTY};
use raster::ROUNDING;

use crate::sort::sort_by_key;
use crate::{
    Bound,
    pixels::{Mirrors, SAMPLES, Sprite},
};

/// A larger budget counts as this one.
const MAX_CAPSULES: u32 = 4096;

/// The best capsules found, the widest first: circles, unless they `may_stretch`.
/// There are none if no set within the budget has this symmetry.
pub fn best_within(
    sprite: &Sprite,
    mirrors: Mirrors,
    budget: u32,
    may_stretch: bool,
) -> Vec<Capsule> {
    let budget = budget.min(MAX_CAPSULES);
    let after = |share: f64| sprite.effort.deadline_after(share);
    let covering = sprite.bound == Bound::Cover;
    let Some(mut set) = arrange(sprite, mirrors, budget, may_stretch) else { return Vec::new() };
    // To cover sparse art, capsules must take in far more clear cells than solid ones.
    while covering && set.grid.covered_share() < 0.875 && set.miss_penalty < MAX_MISS_PENALTY {
        set.miss_penalty *= 4.0;
        set.search(budget, after(0.05));
    }
    set.regrid(14.0);
    set.search(budget, after(0.33));
    set.regrid(48.0);
    for step in [3.0, 3.0, 4.0, 10.0] {
        set.miss_penalty *= step;
        set.polish(after(0.045));
    }
    if covering {
        // Covering rounds outwards to whole cells, so it ends on smaller ones.
        set.regrid(120.0);
        close_gaps(&mut set);
        set.miss_penalty = 1e30;
        set.polish(after(0.07));
        close_gaps(&mut set);
    }
    set.prune();

    let mut capsules = Vec::from_iter(set.capsules.iter().flat_map(|c| c.unfolded(set.lines)));
    sort_by_key(&mut capsules, |&Capsule { ends, radius }| (-radius, ends.map(|[x, y]| [y, x])));
    capsules.dedup();
    capsules
}

/// The best of a few short searches on a coarse grid. Restarts pay because a small set of capsules
/// settles quickly, but into very different arrangements.
fn arrange<'a>(
    sprite: &'a Sprite,
    mirrors: Mirrors,
    budget: u32,
    may_stretch: bool,
) -> Option<CapsuleSet<'a>> {
    // The cell size follows from a guess at the area that the capsules will cover.
    let solid = sprite.sums.solid_samples() as f64;
    let area =
        if sprite.bound == Bound::Inside { solid } else { (solid * sprite.bounds.area()).sqrt() };
    let radius = (area / f64::from(budget) / std::f64::consts::PI).sqrt();
    let mut set =
        CapsuleSet::new(sprite, mirrors, may_stretch, radius * f64::from(UNITS / SAMPLES) / 5.0);
    let starts = if budget > 64 { 1 } else { (48 / budget).clamp(2, 4) };
    let mut best = (0.0, Vec::new());
    for start in 0..starts {
        set.restore(&[]);
        // Every other start avoids holes, and so does the one start of a large budget, which has
        // capsules to spare.
        set.avoid_holes = start % 2 == 1 || starts == 1;
        set.fill(budget, 3, sprite.effort.deadline_after(0.2 + f64::from(budget) / 512.0));
        set.avoid_holes = false;
        set.search(budget, sprite.effort.deadline_after(0.3 / f64::from(starts)));
        if set.score() >= best.0 && !set.capsules.is_empty() {
            best = (set.score(), set.capsules.clone());
        }
    }
    set.restore(&best.1);
    (!best.1.is_empty()).then_some(set)
}

/// Covers each solid cell that is still missed, by growing the capsule whose area grows least.
fn close_gaps(set: &mut CapsuleSet) {
    let grid = &set.grid;
    let mut capsules = set.capsules.clone();
    let mut chosen = 0;
    for &cell in grid.solid_cells.iter().filter(|&&cell| !grid.is_covered(cell)) {
        let ([x, y], size) = (grid.corner(cell).map(f64::from), f64::from(grid.cell_size));
        let corners = [[x, y], [x + size, y], [x, y + size], [x + size, y + size]];
        let needed = |c: Capsule| {
            let farthest = corners.into_iter().map(|at| c.axis_distance(at)).fold(0.0, f64::max);
            (farthest + 2.0 * f64::from(ROUNDING) * size) as i32 + 1
        };
        let growth = |c: Capsule| {
            let [old, new] = [c.radius, needed(c).max(c.radius)].map(i64::from);
            (new - old) * (3 * (new + old) + 2 * c.length() as i64)
        };
        // The capsule that was grown for the last cell often covers this cell too.
        if growth(capsules[chosen]) > 0 {
            chosen = (0..capsules.len()).min_by_key(|&index| growth(capsules[index])).unwrap_or(0);
            capsules[chosen].radius = capsules[chosen].radius.max(needed(capsules[chosen]));
        }
    }
    set.restore(&capsules);
}
