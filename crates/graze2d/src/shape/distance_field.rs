//! A coarse map of the signed distance to a polygon of many edges. One look settles most points
//! and circles; the rest go on to the edges.

use crate::math::tolerance::{MIN_DIVISOR, MIN_FIELD_SIDE};
use crate::math::{Ordered, Rect, Vec2, sqrt};
use alloc::vec::Vec;

/// Fewer edges are quicker to test than to map, and more are too fine for the cells.
const EDGES: core::ops::RangeInclusive<usize> = 40..=2048;

/// Distances are in sixteenths of a cell, and so go up to eight cells.
const STEPS: f32 = 16.0;
const BAND: usize = 8;

/// In steps: the rounding of a stored distance, and of a place on the map.
const DOUBT: f32 = 1.25;

/// So many steps are more than the doubt, half a cell's diagonal, a rounded reach's half step, and
/// the vector routines' margin for a shape as far off its origin as a mapped one may be (0.6).
const CLEAR: i32 = 14;

/// Adding this leaves a number rounded to a whole one in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Default)]
pub struct DistanceField {
    /// At the centre of each cell, by rows; negative inside. Under 2¹⁶ of them, or none for a shape
    /// that has no map.
    heights: Vec<i8>,
    /// Cells to a unit, and steps.
    density: f32,
    steps: f32,
    /// The [`ROUNDER`] plus the whole column and row of the shape's origin.
    origin: Vec2,
    /// Likewise of the last cell.
    last: Vec2,
    columns: u32,
}

impl DistanceField {
    /// The map of rings of `count` edges that lie in `bounds`.
    pub fn new(edges: impl Iterator<Item = (Vec2, Vec2)>, count: usize, bounds: &Rect) -> Self {
        let (size, side) = (bounds.size(), (count * 2).min(128) as f32);
        let longest = size.x.at_least(size.y);
        // Rounding must be far below a step.
        let far = bounds.to_f64().center.largest() as f32;
        if !EDGES.contains(&count) || longest < MIN_FIELD_SIDE || far > 100.0 * longest {
            return Self::default();
        }
        let (density, rounder) = (side / longest, Vec2::new(ROUNDER, ROUNDER));
        let border = Vec2::new(BAND as f32 + 1.5, BAND as f32 + 1.5);
        let origin = (border - bounds.min * density) + rounder;
        let place = |point: Vec2| point * density + (origin - rounder);
        let [columns, rows] = [size.x, size.y].map(|span| (span * density) as usize + 2 * BAND + 5);

        let mut squares = alloc::vec![(BAND * BAND) as f32; columns * rows];
        let mut crossings = alloc::vec![false; columns * rows];
        for (a, b) in edges.map(|(a, b)| (place(a), place(b))) {
            let along = b - a;
            let inverse = 1.0 / along.dot(along).at_least(MIN_DIVISOR);
            let near = |a: f32, b: f32| {
                (a.at_most(b) as usize).saturating_sub(BAND - 1)..a.at_least(b) as usize + BAND + 1
            };
            for row in near(a.y, b.y) {
                let (y, xs) = (row as f32 - a.y, near(a.x, b.x));
                for (column, square) in (xs.start as i32..).zip(&mut squares[row * columns..][xs]) {
                    let offset = Vec2::new(column as f32 - a.x, y);
                    let gap =
                        offset - along * (offset.dot(along) * inverse).at_least(0.0).at_most(1.0);
                    *square = square.at_most(gap.dot(gap));
                }
                if (a.y > row as f32) != (b.y > row as f32) {
                    let x = a.x + along.x * (y / along.y).at_least(0.0).at_most(1.0);
                    crossings[row * columns + x as usize + 1] ^= true;
                }
            }
        }
        let mut inside = false;
        let heights = squares.iter().zip(crossings).map(|(&square, crossing)| {
            inside ^= crossing;
            (sqrt(square.into()) as f32 * if inside { -STEPS } else { STEPS }) as i8
        });
        let last = Vec2::new((columns - 1) as f32, (rows - 1) as f32) + rounder;
        let (heights, steps) = (heights.collect(), density * STEPS);
        Self { heights, density, steps, origin, last, columns: columns as u32 }
    }

    /// Whether `point` is inside or within `reach`; `None` if the map leaves it within `margin`.
    #[inline(always)]
    pub fn look_up(&self, point: Vec2, reach: f32, margin: f32) -> Option<bool> {
        if self.heights.is_empty() {
            return None;
        }
        // A point beyond the border is farther than the border, which is as far as the map can say.
        let (scaled, first) = (point * self.density, Vec2::new(ROUNDER, ROUNDER));
        let cell = clamped(scaled + self.origin, first, self.last);
        let index = cell.y.to_bits().wrapping_mul(self.columns).wrapping_add(cell.x.to_bits());
        let (height, reach) = (*self.heights.get(usize::from(index as u16))?, reach * self.steps);
        // The greatest height stands for any greater one.
        if reach < f32::from(i8::MAX) {
            let beyond = i32::from(height) - i32::from((reach + ROUNDER).to_bits() as u8);
            if beyond.abs() >= CLEAR {
                return Some(beyond < 0);
            }
        } else if height == i8::MAX {
            return None;
        }
        // The point's own distance is within `aside` of that of its cell's centre.
        let place = clamped(scaled, first - self.origin, self.last - self.origin);
        let (beyond, aside) = (f32::from(height) - reach, (place - (cell - self.origin)) * STEPS);
        let spare = beyond.abs() - (margin * self.steps + DOUBT);
        (spare * spare.abs() > aside.dot(aside)).then_some(beyond.is_sign_negative())
    }
}

#[inline(always)]
fn clamped(Vec2 { x, y }: Vec2, min: Vec2, max: Vec2) -> Vec2 {
    Vec2::new(x.at_least(min.x).at_most(max.x), y.at_least(min.y).at_most(max.y))
}
