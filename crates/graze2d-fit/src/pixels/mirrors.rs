//! Mirror symmetry: detects a sprite's vertical and horizontal mirror lines, and reflects points
//! and edges in them.

use super::{Aabb, Mask, Point, SAMPLES, mask::Run};
use crate::sort::sort_by_key;

/// A sprite is symmetric if at most one solid pixel in this many lacks a mirror image. Drawn
/// shapes are rarely centred on the pixel grid, so their two edges round differently.
const UNMATCHED_ONE_IN: u64 = 80;

/// The lines that a collider is mirrored in: x = `self.0[0]` and y = `self.0[1]`, in quarter pixels.
///
/// A search works only on the *sector*, the half or quarter of the plane to the left of and above
/// the lines. It scores the sector's mirror *images* along with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirrors(pub [Option<i32>; 2]);

impl Mirrors {
    /// The mirror lines of a mask that has solid pixels. Any such line passes through the centroid.
    pub fn detect(mask: &Mask) -> Self {
        let count = mask.solid_count();
        let sums = mask.runs().fold([0, 0], |sums, (y, columns)| {
            let (length, ends) = (columns.len() as u64, (columns.start + columns.end - 1) as u64);
            [sums[0] + length * ends / 2, sums[1] + length * y as u64]
        });
        Self([0, 1].map(|axis| {
            let mut mirror = Self::default();
            mirror.0[axis] =
                Some((((4 * sums[axis] + count) / (2 * count)) as i32 + 1) * SAMPLES / 2);
            let mut unmatched = 0;
            for (y, mut columns) in mask.runs().map(|run| mirror.reflect_run(run)) {
                while !columns.is_empty()
                    && let Some(x) = mask.first_clear(y, columns.start, columns.end - 1)
                {
                    (unmatched, columns.start) = (unmatched + 1, x + 1);
                    let beside = |i| mask.at([x + i % 3 - 1, y + i / 3 - 1]);
                    if unmatched > count / UNMATCHED_ONE_IN || !(0..9).any(beside) {
                        return None;
                    }
                }
            }
            mirror.0[axis]
        }))
    }

    /// The run of pixels mirrored in each line.
    pub fn reflect_run(self, (y, columns): Run) -> Run {
        let corners = [[columns.start, y], [columns.end, y + 1]];
        let Aabb { min, max } = Aabb::of(corners.map(|at| self.reflect(at.map(|v| v * SAMPLES))));
        (min[1] / SAMPLES, min[0] / SAMPLES..max[0] / SAMPLES)
    }

    /// Every subset of the lines, the largest first, to fall back on when a budget or a bound rules
    /// out a symmetry.
    pub fn subsets(self) -> Vec<Self> {
        let [x, y] = self.0;
        let mut all = Vec::from([[x, y], [x, None], [None, y], [None, None]].map(Self));
        sort_by_key(&mut all, |mirrors| -mirrors.copies());
        all.dedup();
        all
    }

    /// The same lines in a unit that is `factor` times smaller.
    pub fn scaled(self, factor: i32) -> Self {
        Self(self.0.map(|line| line.map(|line| line * factor)))
    }

    /// Each line, with the axis that it cuts.
    #[inline]
    pub fn lines(self) -> impl Iterator<Item = (usize, i32)> {
        (0..2).filter_map(move |axis| Some((axis, self.0[axis]?)))
    }

    /// The number of copies of the sector: 1, 2 or 4.
    #[inline]
    pub fn copies(self) -> i32 {
        1 << self.lines().count()
    }

    /// Every copy of the sector, as the lines that it is mirrored in; the sector itself first.
    #[inline]
    pub fn images(self) -> impl Iterator<Item = Self> {
        let [x, y] = self.0;
        let all = [
            Some([None, None]),
            x.map(|_| [x, None]),
            y.map(|_| [None, y]),
            x.and(y).map(|_| [x, y]),
        ];
        all.into_iter().flatten().map(Self)
    }

    /// The point mirrored in each line.
    #[inline]
    pub fn reflect(self, point: Point) -> Point {
        [0, 1].map(|axis| self.0[axis].map_or(point[axis], |line| 2 * line - point[axis]))
    }

    /// The edge mirrored in each line, and directed so that the inside stays on the same side.
    #[inline]
    pub fn reflect_edge(self, [a, b]: [Point; 2]) -> [Point; 2] {
        let (a, b) = (self.reflect(a), self.reflect(b));
        if self.copies() == 2 { [b, a] } else { [a, b] }
    }

    /// The nearest point of the sector.
    pub fn clamp(self, point: Point) -> Point {
        [0, 1].map(|axis| self.0[axis].map_or(point[axis], |line| line.min(point[axis])))
    }

    /// The box round the part of the sector that `bounds` or its mirror images reach.
    pub fn sector(self, bounds: Aabb) -> Aabb {
        let corners = [bounds.min, bounds.max];
        Aabb::of(corners.into_iter().flat_map(|p| [p, self.reflect(p)]).map(|p| self.clamp(p)))
    }

    /// Whether the edge lies along a mirror line. There it meets its own image, and so is no part
    /// of the collider's outline.
    #[inline]
    pub fn is_seam(self, [a, b]: [Point; 2]) -> bool {
        self.lines().any(|(axis, line)| a[axis] == line && b[axis] == line)
    }
}
