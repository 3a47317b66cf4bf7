//! Fits circles: a search on a coarse grid finds their arrangement, and finer grids their places.

mod canvas;
mod inscribe;
mod layout;

use layout::Layout;

use crate::{
    Bound,
    pixels::{Bounds, Mirrors, Point, SAMPLES, Sprite},
};

/// Centres and radii are whole numbers of this many units to a pixel: two decimals at most.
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
    fn enclosing(self, Bounds { min, max }: Bounds) -> Self {
        let far =
            [0, 1].map(|i| if 2 * self.center[i] > min[i] + max[i] { min[i] } else { max[i] });
        let radius = distance_squared(self.center, far).isqrt() as i32 + 1;
        Self { radius: radius.max(self.radius), ..self }
    }
}

fn distance_squared(a: Point, b: Point) -> i64 {
    i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2)
}

/// The best circles found, the largest first; `None` if none has this symmetry.
pub fn best_within(sprite: &Sprite, mirrors: Mirrors, budget: u32) -> Option<Vec<Circle>> {
    let budget = budget.min(MAX_CIRCLES);
    let after = |share: f64| sprite.effort.after(share);
    // A guess at the area that the circles will hold, which sizes the first grid.
    let (solid, boxed) = (sprite.sums.solid_samples() as f64, sprite.bounds.area());
    let area = match sprite.bound {
        Bound::Inside => solid,
        _ => (solid * boxed).sqrt(),
    };
    let radius =
        (area / f64::from(budget) / std::f64::consts::PI).sqrt() * f64::from(UNITS / SAMPLES);
    let mut layout = Layout::new(sprite, mirrors, radius / 8.0);
    layout.strictness = 4.0;
    layout.fill(budget, 3, after(0.2 + f64::from(budget) / 1024.0));
    layout.search(budget, after(0.5));
    layout.refine(20.0);
    layout.strictness = 12.0;
    layout.search(budget, after(0.7 - 0.5));
    layout.refine(56.0);
    for strictness in [16.0, 32.0, 100.0, 1000.0] {
        layout.strictness = strictness;
        layout.polish(after(0.06));
    }
    if sprite.bound == Bound::Cover {
        layout.strictness = f64::MAX / 1e20;
        close_gaps(&mut layout);
    }
    layout.prune();

    let lines = mirrors.scaled(UNITS / SAMPLES);
    let mut circles: Vec<Circle> = (layout.circles.iter())
        .flat_map(|&c| {
            lines.images().map(move |image| Circle { center: image.reflect(c.center), ..c })
        })
        .collect();
    circles.sort_by_key(|&Circle { center: [x, y], radius }| (-radius, y, x));
    circles.dedup();
    (!circles.is_empty()).then_some(circles)
}

/// Gives each solid cell that is still missed to the circle that it adds least area to.
fn close_gaps(layout: &mut Layout) {
    for index in 0..layout.canvas.solid_cells.len() {
        let cell = layout.canvas.solid_cells[index];
        if !layout.canvas.is_held(cell) {
            let bounds = layout.canvas.cell_bounds(cell);
            let growth = |c: &Circle| {
                i64::from(c.enclosing(bounds).radius).pow(2) - i64::from(c.radius).pow(2)
            };
            if let Some((index, circle)) =
                layout.circles.iter().enumerate().min_by_key(|c| growth(c.1))
            {
                layout.replace(index, circle.enclosing(bounds));
            }
        }
    }
}
