//! A tile of terrain that has some of the surface: its samples, and the shape that is traced from
//! them when a query first comes near.
//!
//! The shape follows from the samples alone, so no result depends on when it was traced.

use super::contour::{each_ring, twice_area};
use super::lattice::{TILE, UNIT, Window, point};
use super::samples::{Samples, lines_of};
use crate::collider::SweptAabb;
use crate::math::{Aabb, DVec2, LazyHash, Ordered, Winding, quadrant_winding};
use crate::shape::{CompiledShape, Geometry, Part};
use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

/// A move is tested against the samples in stretches of up to this many pixels.
const STRETCH: f64 = 12.0;

/// What a query reads comes first.
#[repr(C)]
pub struct TerrainTile {
    /// Holds the shape. Like the shape, it is relative to the tile's first sample.
    pub aabb: Aabb,
    /// The side of a pixel in world units, and one over that.
    pixel: f64,
    density: f64,
    shape: OnceBox<CompiledShape>,
    /// Its `first` is not read, so cells may share a tile.
    window: Window,
    hash: LazyHash,
    samples: Samples,
}

/// A copy is made only to be edited, so it leaves out what follows from the samples.
impl Clone for TerrainTile {
    fn clone(&self) -> Self {
        Self::new(self.samples.clone(), self.window, self.pixel)
    }
}

impl TerrainTile {
    /// It must then be edited.
    #[inline(always)]
    pub(super) fn new(samples: Samples, window: Window, pixel: f64) -> Self {
        let (aabb, shape, hash) = (Aabb::around(DVec2::ZERO, 0.0), OnceBox::new(), LazyHash::new());
        Self { aabb, pixel, density: 1.0 / pixel, shape, window, hash, samples }
    }

    pub(super) fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Changes the samples, of which some must stay solid.
    #[inline(always)]
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Samples)) {
        edit(&mut self.samples);
        let lines = lines_of(&self.samples.rows);
        let first = lines.map(|bits| bits.trailing_zeros() as i32 - 1);
        let last = lines.map(|bits| 64 - bits.leading_zeros() as i32);
        let [min, max] = [first, last]
            .map(|sample| point(self.window.place(sample)) * (self.pixel / f64::from(UNIT)));
        (self.aabb, self.shape, self.hash) =
            (Aabb::spanning(min, max), OnceBox::new(), LazyHash::new());
    }

    pub fn hash(&self) -> u64 {
        self.hash.get_or(|| self.samples.hash(&self.window))
    }

    /// False if the shape is clear of an AABB, since no sample is solid in the squares under that.
    #[inline(always)]
    pub fn may_touch(&self, aabb: Aabb) -> bool {
        let sample = |at: f64| (at * self.density).at_least(0.0).at_most(TILE as f64 - 1.0) as u8;
        let (min, max) = (aabb.min(), aabb.max());
        self.aabb.overlaps(aabb) && {
            let columns = u64::MAX << sample(min.x) & !(u64::MAX << (sample(max.x) + 2));
            let rows = &self.samples.rows[sample(min.y).into()..usize::from(sample(max.y)) + 2];
            rows.iter().fold(0, |all, row| all | row) & columns != 0
        }
    }

    /// [`may_touch`](Self::may_touch), for an AABB that moves.
    #[inline(never)]
    pub fn may_meet(&self, SweptAabb { aabb, by }: SweptAabb) -> bool {
        let half = by * 0.5;
        self.may_touch(aabb.swept(by))
            && (by.x.abs().at_most(by.y.abs()) * self.density <= STRETCH
                || [aabb, aabb.moved(half)]
                    .into_iter()
                    .any(|aabb| self.may_meet(SweptAabb { aabb, by: half })))
    }

    #[inline]
    pub fn shape(&self) -> &CompiledShape {
        self.shape.get_or_init(|| Box::new(CompiledShape::fragment(&self.parts())))
    }

    #[inline(never)]
    pub(super) fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::<Part>::new();
        each_ring(&self.samples, &self.window, |ring| {
            let scale = self.pixel / f64::from(UNIT);
            let ring =
                Vec::from_iter(ring.iter().map(|&point| (point * scale).to_f32().to_array()));
            if twice_area(&ring) > 0.0 {
                return parts.push(Part::polygon(ring));
            }
            // Rings come from the top down, so the last outline around a hole is the innermost.
            for part in parts.iter_mut().rev() {
                if let Geometry::Polygon { outline, holes } = &mut part.geometry
                    && quadrant_winding(outline, ring[0]) != Winding::Turns(0)
                {
                    return holes.push(ring);
                }
            }
        });
        parts
    }
}
