//! A signed distance field (SDF): a coarse grid of the distances to a polygon of many edges.
//!
//! One look-up decides whether most points and circles overlap the polygon. Where the grid's error
//! could change the answer it gives none, and the caller tests the edges.

use super::compiled::{CompiledPart, CompiledShape};
use crate::math::tolerance::{MIN_DIVISOR, MIN_FIELD_SIDE};
use crate::math::{Ordered, Vec2, sqrt};
use alloc::vec::Vec;

/// The polygons that get a field. Fewer edges are faster to test directly, and more make detail
/// that is too fine for the cells.
const EDGE_COUNTS: core::ops::RangeInclusive<usize> = 40..=2048;

/// The most parts of a shape that has fields, each of which takes up to 22 KB.
const MAX_PARTS: usize = 16;

/// Distances are stored in *steps*, which are sixteenths of a cell.
const STEPS_PER_CELL: f32 = 16.0;
/// The greatest distance that an `i8` of steps holds, in cells.
const RANGE: usize = 8;

/// The rounding of a stored distance plus that of a point's grid position, in steps.
const ROUNDING_STEPS: f32 = 1.25;

/// A gap of this many steps decides a look-up wherever the point is in its cell. It exceeds the sum
/// of [`ROUNDING_STEPS`], half a cell's diagonal (11.3), the rounding of the reach (0.5), and the
/// kernels' margin for the most off-centre polygon that gets a field (0.6).
const DECISIVE_STEPS: i32 = 14;

/// Adding this rounds to a whole number, which is then in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Default)]
pub struct DistanceField {
    /// The distance in steps at each cell's centre, row by row; negative inside. There are under
    /// 2¹⁶ cells, and none for a shape that has no field.
    distances: Vec<i8>,
    /// Cells per unit of the shape.
    density: f32,
    steps_per_unit: f32,
    /// The column and row of the shape's origin, each plus [`ROUNDER`].
    origin: Vec2,
    /// The column and row of the last cell, each plus [`ROUNDER`].
    last: Vec2,
    columns: u32,
}

impl DistanceField {
    /// A field for each part of a shape, or none at all if no part suits one.
    pub fn of_parts(shape: &CompiledShape) -> Vec<Self> {
        let suits = |part: &CompiledPart| {
            let longest = part.core_aabb.size().to_f64().largest() as f32;
            // In a shape that reaches far, the rounding of a coordinate would approach a step.
            part.filled
                && EDGE_COUNTS.contains(&shape.edges_of(part).take(EDGE_COUNTS.end() + 1).count())
                && longest >= MIN_FIELD_SIDE
                && shape.reach <= 140.0 * longest
        };
        if shape.parts.len() > MAX_PARTS || !shape.parts.iter().any(suits) {
            return Vec::new();
        }
        let field = |part| if suits(part) { Self::new(shape, part) } else { Self::default() };
        shape.parts.iter().map(field).collect()
    }

    fn new(shape: &CompiledShape, part: &CompiledPart) -> Self {
        let (edges, aabb) = (shape.edges_of(part), &part.core_aabb);
        let (size, cells) = (aabb.size(), (shape.edges_of(part).count() * 2).min(128) as f32);
        let longest = size.x.at_least(size.y);
        let (density, rounder) = (cells / longest, Vec2::new(ROUNDER, ROUNDER));
        let border = Vec2::new(RANGE as f32 + 1.5, RANGE as f32 + 1.5);
        let origin = (border - aabb.min * density) + rounder;
        let to_grid = |point: Vec2| point * density + (origin - rounder);
        let [columns, rows] =
            [size.x, size.y].map(|span| (span * density) as usize + 2 * RANGE + 5);

        // Each edge lowers the squared distances near it, and marks where it crosses each row.
        let mut squares = alloc::vec![(RANGE * RANGE) as f32; columns * rows];
        let mut crossings = alloc::vec![false; columns * rows];
        for (a, b) in edges.map(|(a, b)| (to_grid(a), to_grid(b))) {
            let along = b - a;
            let inverse = 1.0 / along.dot(along).at_least(MIN_DIVISOR);
            let near = |a: f32, b: f32| {
                let (min, max) = (a.at_most(b) as usize, a.at_least(b) as usize);
                min.saturating_sub(RANGE - 1)..max + RANGE + 1
            };
            for row in near(a.y, b.y) {
                let (y, xs) = (row as f32 - a.y, near(a.x, b.x));
                for (column, square) in (xs.start as i32..).zip(&mut squares[row * columns..][xs]) {
                    let offset = Vec2::new(column as f32 - a.x, y);
                    let t = (offset.dot(along) * inverse).at_least(0.0).at_most(1.0);
                    let gap = offset - along * t;
                    *square = square.at_most(gap.dot(gap));
                }
                if (a.y > row as f32) != (b.y > row as f32) {
                    let x = a.x + along.x * (y / along.y).at_least(0.0).at_most(1.0);
                    crossings[row * columns + x as usize + 1] ^= true;
                }
            }
        }
        // The even-odd rule gives the sign. A row has an even number of crossings.
        let mut inside = false;
        let distances = squares.iter().zip(crossings).map(|(&square, crossing)| {
            inside ^= crossing;
            let scale = if inside { -STEPS_PER_CELL } else { STEPS_PER_CELL };
            (sqrt(square.into()) as f32 * scale) as i8
        });
        let last = Vec2::new((columns - 1) as f32, (rows - 1) as f32) + rounder;
        let (distances, steps_per_unit) = (distances.collect(), density * STEPS_PER_CELL);
        Self { distances, density, steps_per_unit, origin, last, columns: columns as u32 }
    }

    /// The column and row of a point, each plus [`ROUNDER`], and the distance there. A point off
    /// the grid is clamped to the border, where every cell has the greatest value.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> Option<(Vec2, i8)> {
        let cell =
            clamped(point * self.density + self.origin, Vec2::new(ROUNDER, ROUNDER), self.last);
        // The low 16 bits of `ROUNDER` are zero, so those of this sum are the index of the cell.
        let index = cell.y.to_bits().wrapping_mul(self.columns).wrapping_add(cell.x.to_bits());
        Some((cell, *self.distances.get(usize::from(index as u16))?))
    }

    /// Whether `point` is surely inside the polygon by more than `depth`.
    #[inline(always)]
    pub fn is_deeper(&self, point: Vec2, depth: f32) -> bool {
        let least = DECISIVE_STEPS as f32 + depth * self.steps_per_unit;
        self.cell(point).is_some_and(|(_, distance)| -f32::from(distance) >= least)
    }

    /// True if `point` is surely inside the polygon, and false if it is surely not within `reach`.
    #[inline(always)]
    pub fn settle(&self, point: Vec2, reach: f32) -> Option<bool> {
        let distance = f32::from(self.cell(point)?.1);
        let beyond = distance - reach * self.steps_per_unit;
        (beyond.at_least(-distance) >= DECISIVE_STEPS as f32).then_some(distance < 0.0)
    }

    /// Whether `point` is inside the polygon or within `reach` of it. `None` if there is no field,
    /// or if the gap may be within `margin` of zero.
    #[inline(always)]
    pub fn look_up(&self, point: Vec2, reach: f32, margin: f32) -> Option<bool> {
        let (cell, distance) = self.cell(point)?;
        let reach = reach * self.steps_per_unit;
        // A distance of `i8::MAX` is only a lower bound, so it decides nothing for a longer reach.
        if reach < f32::from(i8::MAX) {
            let gap = i32::from(distance) - i32::from((reach + ROUNDER).to_bits() as u8);
            if gap.abs() >= DECISIVE_STEPS {
                return Some(gap < 0);
            }
        } else if distance == i8::MAX {
            return None;
        }
        // The point's distance differs from the stored one by at most the length of `from_center`.
        let first = Vec2::new(ROUNDER, ROUNDER) - self.origin;
        let place = clamped(point * self.density, first, self.last - self.origin);
        let gap = f32::from(distance) - reach;
        let from_center = (place - (cell - self.origin)) * STEPS_PER_CELL;
        let clearance = gap.abs() - (margin * self.steps_per_unit + ROUNDING_STEPS);
        let is_decided = clearance * clearance.abs() > from_center.dot(from_center);
        is_decided.then_some(gap.is_sign_negative())
    }
}

#[inline(always)]
fn clamped(Vec2 { x, y }: Vec2, min: Vec2, max: Vec2) -> Vec2 {
    Vec2::new(x.at_least(min.x).at_most(max.x), y.at_least(min.y).at_most(max.y))
}
