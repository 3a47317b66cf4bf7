//! The mask of solid pixels, and what is built on it: row prefix sums, a quadtree, a distance
//! transform and mirror lines.

mod distance_transform;
mod mask;
mod mirrors;
mod pyramid;
mod row_sums;
mod source_image;
mod sprite;

pub use distance_transform::squared_distances;
pub use mask::Mask;
pub use mirrors::Mirrors;
pub use pyramid::Pyramid;
pub use row_sums::RowSums;
pub use sprite::Sprite;

/// Samples along a pixel's side. Matches are counted in samples, and polygon vertices lie on the
/// corners of the samples' squares.
pub const SAMPLES: i32 = 4;

/// Samples lie this many pixels off centre, so that none is exactly on a diagonal edge.
pub const SAMPLE_OFFSET: [f64; 2] = [1e-7, 3e-8];

/// A position in quarter pixels (samples), except where a name or a comment gives another unit.
pub type Point = [i32; 2];

/// An axis-aligned box with integer corners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aabb {
    pub min: Point,
    pub max: Point,
}

impl Aabb {
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (mut min, mut max) = (first, first);
        for [x, y] in points {
            (min, max) = ([min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]);
        }
        Self { min, max }
    }

    pub fn size(self) -> [i32; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    pub fn longest_side(self) -> i32 {
        self.size()[0].max(self.size()[1])
    }

    pub fn area(self) -> f64 {
        f64::from(self.size()[0]) * f64::from(self.size()[1])
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min.map(|v| v - margin), max: self.max.map(|v| v + margin) }
    }

    pub fn scaled(self, factor: i32) -> Self {
        Self { min: self.min.map(|v| v * factor), max: self.max.map(|v| v * factor) }
    }

    pub fn touches(self, other: Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }
}

/// Rounds to the nearest integer, ties to even, for magnitudes below 2³¹. Adding 1.5 × 2⁵² leaves
/// the integer in the low bits, which avoids a library call on processors with no rounding
/// instruction.
#[inline]
pub fn round_to_i32(value: f64) -> i32 {
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}
