//! A batch is a run of bullets as parallel slices, whether from the game's slices or its pool.
//! This file also checks their numbers, one by one or in SIMD lanes, and holds the brute-force AABB
//! test for worlds of a few bodies. A bullet with a bad number never passes as a miss.

use super::BulletSettings;
use crate::collider::SweptAabb;
use crate::error::Result;
use crate::math::simd::{LANES, vectorized};
use crate::math::tolerance::{BULLET_PADDING, F32_ROUNDING};
use crate::math::{Aabb, Rect};
use crate::narrow_phase::kernels::CircleCast;
use crate::scene::{CheckedFilter, QueryContext};
use crate::{check, limits};
use core::ops::Range;
use fearless_simd::{f32x8, prelude::*};

/// The most bullets in a batch, few enough that they and their candidates stay in the L1 cache.
pub const BATCH: usize = 1024;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The index of the first bullet. Unused if `own` gives the indices.
    pub first: usize,
    pub at: &'a [[f32; 2]],
    /// The moves; empty if the bullets stand still.
    pub by: &'a [[f32; 2]],
    /// Each bullet's index and settings; empty if all use `shared`.
    pub own: &'a [(usize, BulletSettings)],
    /// The settings of all the bullets if `own` is empty. Otherwise only the radius counts: it is
    /// the largest in the batch, or infinity if a bullet has bad settings.
    pub shared: BulletSettings,
}

impl Batch<'_> {
    pub fn slice(&self, range: Range<usize>) -> Self {
        let by = self.by.get(range.clone()).unwrap_or(&[]);
        Self { first: range.start, at: &self.at[range], by, ..*self }
    }

    #[inline(always)]
    pub fn by(&self, index: usize) -> [f32; 2] {
        self.by.get(index).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn settings(&self, index: usize) -> &BulletSettings {
        self.own.get(index).map_or(&self.shared, |own| &own.1)
    }

    #[inline(always)]
    pub fn bullet(&self, index: usize) -> BulletCast<'_> {
        let settings = self.settings(index);
        let (at, by) = (self.at[index].into(), self.by(index).into());
        let cast = CircleCast { at, by, radius: settings.radius.into() };
        let index = self.own.get(index).map_or(self.first + index, |own| own.0);
        BulletCast { index, cast, settings }
    }
}

/// One bullet of a batch, as the narrow phase takes it.
pub struct BulletCast<'a> {
    /// The index that its hits report.
    pub index: usize,
    pub cast: CircleCast,
    pub settings: &'a BulletSettings,
}

impl BulletCast<'_> {
    /// `context` with this bullet's masks and ignored bodies.
    #[inline]
    pub fn context<'s>(&'s self, context: &QueryContext<'s>) -> QueryContext<'s> {
        let BulletSettings { mask, part_mask, .. } = *self.settings;
        let own = self.settings.ignored.as_slice();
        // At most one list has entries: the filter's for slices, the bullet's own for a pool.
        let ignored = if own.is_empty() { context.filter.ignored } else { own };
        let filter = CheckedFilter { mask, part_mask, ignored, ..context.filter };
        QueryContext { filter, ..*context }
    }

    #[inline]
    pub fn swept_aabb(&self) -> SweptAabb {
        let CircleCast { at, by, radius } = self.cast;
        SweptAabb { aabb: Aabb::around(at, radius * f64::from(BULLET_PADDING)), by }
    }
}

/// The most bullets that [`near_aabbs`] takes.
pub const MAX_NEAR_BULLETS: usize = 32;

/// A mask in which bit `2 * i` is set if bullet `i` may touch one of the AABBs, or has bad numbers.
#[inline(always)]
pub fn near_aabbs(batch: &Batch<'_>, aabbs: &[Rect]) -> u64 {
    const GROUP: usize = LANES / 2;
    const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
    let (radius, len) = (batch.shared.radius, batch.at.len());
    if len < GROUP || radius == f32::INFINITY {
        return EVEN_BITS >> (64 - 2 * len);
    }
    vectorized!(simd => {
        let mut near = 0;
        for first in (0..len).step_by(GROUP) {
            // The last group overlaps the one before it. Each lane is one axis of one bullet.
            let group = first.min(len - GROUP)..first.min(len - GROUP) + GROUP;
            let at = f32x8::from_slice(simd, batch.at[group.clone()].as_flattened());
            let by = batch.by.get(group.clone()).unwrap_or(&[[0.0; 2]; GROUP]);
            let by = f32x8::from_slice(simd, by.as_flattened());
            let (middle, size) = (at + by * 0.5, at.abs() + by.abs() + radius);
            let half =
                by.abs() * (BULLET_PADDING - 0.5) + size * F32_ROUNDING + radius * BULLET_PADDING;
            let (low, high) = (middle - half, middle + half);
            let is_sound = size.simd_le(limits::COORDINATE).to_bitmask();
            let mut lanes = !(is_sound & is_sound >> 1);
            for aabb in aabbs {
                let [min, max] = corner_lanes(simd, aabb);
                let axes = (low.simd_le(max) & high.simd_ge(min)).to_bitmask();
                lanes |= axes & axes >> 1;
            }
            near |= (lanes & 0xff & EVEN_BITS) << (2 * group.start);
        }
        near
    })
}

#[inline]
pub fn check_bullet(
    context: &QueryContext<'_>,
    at: [f32; 2],
    by: [f32; 2],
    settings: &BulletSettings,
) -> Result<()> {
    let radius = settings.radius;
    settings.ignored.check("number of bodies that a bullet ignores", "at most 4")?;
    check::point("bullet's position", at)?;
    check::length("bullet's radius", radius)?;
    context.bodies.wrap().check_move(check::point("bullet's move", by)?)?;
    context.bodies.wrap().check_radius(radius)
}

/// Whether the point is in or on the rectangle. False for NaN.
#[inline(always)]
pub fn within([x, y]: [f32; 2], Rect { min, max }: &Rect) -> bool {
    (x >= min.x) & (x <= max.x) & (y >= min.y) & (y <= max.y)
}

/// The two corners of an AABB, each repeated across the lanes as x, y, x, y and so on.
#[inline(always)]
fn corner_lanes<S: Simd>(simd: S, &Rect { min, max }: &Rect) -> [f32x8<S>; 2] {
    let low = f32x8::from_slice(simd, [[min.x, min.y]; LANES / 2].as_flattened());
    [low, f32x8::from_slice(simd, [[max.x, max.y]; LANES / 2].as_flattened())]
}

#[inline(always)]
pub fn all_within<S: Simd>(simd: S, points: &[[f32; 2]], range: &Rect) -> bool {
    let [low, high] = corner_lanes(simd, range);
    let (groups, rest) = points.as_chunks::<{ LANES / 2 }>();
    let mut inside = low.simd_le(high);
    for group in groups {
        let values = f32x8::from_slice(simd, group.as_flattened());
        inside &= values.simd_ge(low) & values.simd_le(high);
    }
    inside.all_true() && rest.iter().all(|&point| within(point, range))
}
