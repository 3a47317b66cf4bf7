//! A tile of terrain that has some of the surface: its samples, and the shape that is traced from
//! them when a query first comes near.
//!
//! The shape follows from the samples alone, so no result depends on when it was traced.

use super::contour::{each_ring, twice_area};
use super::lattice::{TILE, UNIT, Window};
use super::samples::Samples;
use crate::math::{Aabb, DVec2, Ordered, Winding, quadrant_winding};
use crate::shape::{Geometry, Part, Shape};
use crate::support::bit_set::bit_range;
use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

pub struct TerrainTile {
    pub(super) samples: Samples,
    pub(super) hash: u64,
    window: Window,
    /// The side of a pixel, in world units.
    pixel: f64,
    /// Holds the shape. Like the shape, it is relative to the tile's first sample.
    pub aabb: Aabb,
    shape: OnceBox<Shape>,
}

impl TerrainTile {
    /// Some sample must be solid.
    pub(super) fn new(samples: Samples, window: Window, pixel: f64) -> Self {
        let columns = samples.rows.iter().fold(0, |all, row| all | row);
        let rows = samples.rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
        let first = [columns, rows].map(|bits| bits.trailing_zeros() as i32 - 1);
        let last = [columns, rows].map(|bits| 64 - bits.leading_zeros() as i32);
        let [min, max] = [first, last].map(|sample| {
            let [x, y] = window.place(sample);
            DVec2::new(x.into(), y.into()) * (pixel / f64::from(UNIT))
        });
        let (hash, aabb) = (samples.hash(), Aabb::spanning(min, max));
        Self { samples, hash, window, pixel, aabb, shape: OnceBox::new() }
    }

    /// False if the shape is clear of an AABB, since no sample is solid in the squares under that.
    #[inline]
    pub fn may_touch(&self, aabb: Aabb) -> bool {
        let sample = |at: f64| (at / self.pixel).at_least(0.0).at_most(TILE as f64) as u32;
        let (min, max) = (aabb.min(), aabb.max());
        let columns = bit_range(sample(min.x)..sample(max.x) + 2);
        let rows = sample(min.y) as usize..(sample(max.y) as usize + 2).min(TILE + 1);
        self.samples.rows[rows].iter().fold(0, |all, row| all | row) & columns != 0
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Box::new(self.trace()))
    }

    #[inline(never)]
    fn trace(&self) -> Shape {
        let (mut outlines, mut holes) = (Vec::new(), Vec::new());
        each_ring(&self.samples, &self.window, |ring| {
            let scale = self.pixel / f64::from(UNIT);
            let ring =
                Vec::from_iter(ring.iter().map(|&point| (point * scale).to_f32().to_array()));
            if twice_area(&ring) > 0.0 { &mut outlines } else { &mut holes }.push(ring);
        });
        let mut parts = Vec::from_iter(outlines.into_iter().map(Part::polygon));
        for hole in holes {
            // Rings come from the top down, so the last one around a hole is the innermost.
            let owner = parts.iter_mut().rev().find_map(|part| match &mut part.geometry {
                Geometry::Polygon { outline, holes } => {
                    (quadrant_winding(outline, hole[0]) != Winding::Turns(0)).then_some(holes)
                }
                _ => None,
            });
            owner.into_iter().for_each(|holes| holes.push(hole.clone()));
        }
        Shape::fragment(parts)
    }
}
