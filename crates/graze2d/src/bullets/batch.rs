//! Bullets as a cast reads them, and the checks on their numbers.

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

/// So many bullets and their candidates stay in the first cache.
pub const BATCH: usize = 1024;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The index of the first bullet, if they do not have their own.
    pub first: usize,
    pub at: &'a [[f32; 2]],
    /// Empty if they stand still.
    pub by: &'a [[f32; 2]],
    /// Each bullet's index and traits; empty if they are alike.
    pub own: &'a [(usize, BulletSettings)],
    /// Has the largest radius, in either case; infinity if a bullet has bad traits.
    pub shared: BulletSettings,
}

impl Batch<'_> {
    pub fn part(&self, range: Range<usize>) -> Self {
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
    pub fn flight(&self, index: usize) -> CheckedBullet<'_> {
        let (settings, bullet) =
            (self.settings(index), self.own.get(index).map_or(self.first + index, |own| own.0));
        let shot = CircleCast {
            at: self.at[index].into(),
            by: self.by(index).into(),
            radius: settings.radius.into(),
        };
        CheckedBullet { bullet, shot, settings }
    }
}

/// One bullet.
pub struct CheckedBullet<'a> {
    pub bullet: usize,
    pub shot: CircleCast,
    pub settings: &'a BulletSettings,
}

impl CheckedBullet<'_> {
    #[inline]
    pub fn context<'s>(&'s self, context: &QueryContext<'s>) -> QueryContext<'s> {
        let (BulletSettings { mask, part_mask, .. }, own) =
            (*self.settings, self.settings.ignored.as_slice());
        // Bullets in slices have one filter, and those in a pool only their own.
        let ignored = if own.is_empty() { context.filter.ignored } else { own };
        QueryContext {
            filter: CheckedFilter { mask, part_mask, ignored, ..context.filter },
            ..*context
        }
    }

    #[inline]
    pub fn probe(&self) -> SweptAabb {
        SweptAabb {
            bounds: Aabb::around(self.shot.at, self.shot.radius * f64::from(BULLET_PADDING)),
            by: self.shot.by,
        }
    }
}

/// The most bullets that [`near_boxes`] takes.
pub const FEW: usize = 32;

/// Every second bit is for one bullet: whether it may touch one of the boxes, or has bad numbers.
#[inline(always)]
pub fn near_boxes(batch: &Batch<'_>, boxes: &[Rect]) -> u64 {
    const GROUP: usize = LANES / 2;
    const XS: u64 = 0x5555_5555_5555_5555;
    let (radius, len) = (batch.shared.radius, batch.at.len());
    if len < GROUP || radius == f32::INFINITY {
        return XS >> (64 - 2 * len);
    }
    vectorized!(simd => {
        let mut near = 0;
        for first in (0..len).step_by(GROUP) {
            // The last group overlaps the one before it. Each lane is one axis of one bullet.
            let group = first.min(len - GROUP)..first.min(len - GROUP) + GROUP;
            let at = f32x8::from_slice(simd, batch.at[group.clone()].as_flattened());
            let by = f32x8::from_slice(simd, batch.by.get(group.clone()).unwrap_or(&[[0.0; 2]; GROUP]).as_flattened());
            let (middle, size) = (at + by * 0.5, at.abs() + by.abs() + radius);
            let half = by.abs() * (BULLET_PADDING - 0.5) + size * F32_ROUNDING + radius * BULLET_PADDING;
            let (low, high) = (middle - half, middle + half);
            let is_sound = size.simd_le(limits::COORDINATE).to_bitmask();
            let mut lanes = !(is_sound & is_sound >> 1);
            for Rect { min, max } in boxes {
                let [min, max] = [f32x8::from_slice(simd, [[min.x, min.y]; GROUP].as_flattened()), f32x8::from_slice(simd, [[max.x, max.y]; GROUP].as_flattened())];
                let axes = (low.simd_le(max) & high.simd_ge(min)).to_bitmask();
                lanes |= axes & axes >> 1;
            }
            near |= (lanes & 0xff & XS) << (2 * group.start);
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

/// False for NaN.
#[inline(always)]
pub fn within([x, y]: [f32; 2], Rect { min, max }: &Rect) -> bool {
    (x >= min.x) & (x <= max.x) & (y >= min.y) & (y <= max.y)
}

#[inline(always)]
pub fn all_within<S: Simd>(simd: S, points: &[[f32; 2]], range: &Rect) -> bool {
    let Rect { min, max } = *range;
    let low = f32x8::from_slice(simd, [[min.x, min.y]; LANES / 2].as_flattened());
    let high = f32x8::from_slice(simd, [[max.x, max.y]; LANES / 2].as_flattened());
    let (groups, rest) = points.as_chunks::<{ LANES / 2 }>();
    let mut inside = low.simd_le(high);
    for group in groups {
        let values = f32x8::from_slice(simd, group.as_flattened());
        inside &= values.simd_ge(low) & values.simd_le(high);
    }
    inside.all_true() && rest.iter().all(|&point| within(point, range))
}
