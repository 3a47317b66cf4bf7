//! Tighter bounds for long, thin proxies, which fill little of their AABBs. An oriented box is
//! stored as the slab between two parallel lines, and the proxy's AABB closes its ends. It can be
//! cut into small AABBs, or tested against an AABB on its one separating axis. Both err towards
//! overlap.

use crate::math::simd::splat;
use crate::math::tolerance::{F32_ERROR, MIN_CUT_SLOPE, ROUND_UP};
use crate::math::{Aabb, DVec2, Ordered, Rect, round_down, round_up};
use fearless_simd::{f32x8, mask32x8, prelude::*};

/// The slab between two parallel lines that holds a proxy. The default holds everything.
#[derive(Clone, Copy, Default)]
pub struct OrientedBox {
    /// The unit normal's x and y, twice the middle line's offset along the normal, and the width.
    /// They are an array so that vector code can keep each in a column.
    pub terms: [f32; 4],
}

impl OrientedBox {
    /// Holds all that is within `radius` of the line through two points, as the line moves `by`.
    pub fn around([from, to]: [DVec2; 2], radius: f64, by: DVec2) -> Self {
        let normal = (to - from).unit().left();
        let rounding =
            f64::from(F32_ERROR) * (from.largest() + to.largest() + by.largest() + radius);
        let width = 2.0 * (radius + rounding) + normal.dot(by).abs();
        let middle = normal.dot(from * 2.0 + by);
        Self { terms: [normal.x, normal.y, middle, width].map(|term| term as f32) }
    }

    /// An AABB around the part of the slab that is in `aabb` and between two heights.
    #[inline]
    pub fn cut(&self, aabb: &Rect, [bottom, top]: [f64; 2]) -> Rect {
        let [nx, ny, middle, width] = self.terms.map(f64::from);
        let (bottom, top) = (bottom.at_least(aabb.min.y.into()), top.at_most(aabb.max.y.into()));
        let (mut left, mut right) = (aabb.min.x, aabb.max.x);
        if nx.abs() > MIN_CUT_SLOPE {
            let center = (middle - ny * (bottom + top)) * (0.5 / nx);
            let half = (width + ny.abs() * (top - bottom)) * (0.5 / nx).abs();
            left = round_down(center - half).at_least(left).at_most(right);
            right = round_up(center + half).at_most(right).at_least(left);
        }
        Rect::new([left, round_down(bottom)], [right, round_up(top)])
    }

    /// Visits AABBs that together hold the part of the slab that is in `aabb`. They reach past it by
    /// half of `slack` if 64 are enough for that, and else by twice `slack` if 1,024 are.
    pub fn each_section(&self, aabb: &Rect, slack: f32, mut visit: impl FnMut(Rect)) {
        let slacks = aabb.size().x.at_most(aabb.size().y) / slack;
        let count = ((2.0 * slacks) as u32).clamp(1, 64).max((0.5 * slacks) as u32).min(1024);
        let (bottom, top) = (f64::from(aabb.min.y), f64::from(aabb.max.y));
        let level = |index: u32| bottom + (top - bottom) * (f64::from(index) / f64::from(count));
        (0..count).for_each(|index| visit(self.cut(aabb, [level(index), level(index + 1)])));
    }

    /// Whether an AABB may touch the slab as it moves `by`.
    #[inline(always)]
    pub fn is_on_the_way(&self, Aabb { center, half }: Aabb, by: DVec2) -> bool {
        let [nx, ny, middle, width] = self.terms.map(f64::from);
        let (normal, rounding) = (DVec2::new(nx, ny), f64::from(F32_ERROR) * by.largest());
        let extent = 2.0 * (normal.abs().dot(half) + rounding) + normal.dot(by).abs();
        (normal.dot(center * 2.0 + by) - middle).abs() <= width + extent
    }

    #[inline(always)]
    pub fn splat<S: Simd>(simd: S, [a, b, c, d]: [f32; 4]) -> [f32x8<S>; 4] {
        [splat(simd, a), splat(simd, b), splat(simd, c), splat(simd, d)]
    }

    /// The separating-axis test along each lane's normal: whether its slab may meet its AABB.
    #[inline(always)]
    pub fn meets<S: Simd>(
        [nx, ny, middle, width]: [f32x8<S>; 4],
        [min_x, min_y, max_x, max_y]: [f32x8<S>; 4],
    ) -> mask32x8<S> {
        // Both sides of the comparison are doubled, which saves halving the sums.
        let apart = nx * (min_x + max_x) + ny * (min_y + max_y) - middle;
        let extent = nx.abs() * (max_x - min_x) + ny.abs() * (max_y - min_y);
        apart.abs().simd_le(width + extent * ROUND_UP)
    }
}
