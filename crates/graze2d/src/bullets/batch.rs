//! A batch is a run of bullets as parallel slices, whether from the game's slices or its pool.

use super::BulletSettings;
use super::pool::{Own, Style};
use crate::broad_phase::LOOKUP;
use crate::check;
use crate::collider::SweptAabb;
use crate::error::Result;
use crate::math::Aabb;
use crate::math::simd::prefetch;
use crate::math::tolerance::{BULLET_PADDING, EPSILON};
use crate::narrow_phase::kernels::CircleCast;
use crate::scene::{CheckedFilter, QueryContext};
use core::ops::Range;

/// The most bullets in a batch, few enough that they and their candidates stay in the L1 cache.
pub const BATCH: usize = LOOKUP;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The index of the first bullet. Unused if `own` gives the indices.
    pub first: usize,
    pub at: &'a [[f32; 2]],
    /// The moves; empty if the bullets stand still.
    pub by: &'a [[f32; 2]],
    /// What each bullet of a pool has of its own; empty if all use `shared`.
    pub own: &'a [Own],
    pub styles: &'a [Style],
    /// The settings of all the bullets if `own` is empty. Otherwise the radius and the masks bound
    /// those of the bullets, and the radius is infinite if a bullet has bad settings.
    pub shared: BulletSettings,
}

impl Batch<'_> {
    pub fn slice(&self, range: Range<usize>) -> Self {
        let by = self.by.get(range.clone()).unwrap_or(&[]);
        let own = self.own.get(range.clone()).unwrap_or(&[]);
        Self { first: self.first + range.start, at: &self.at[range], by, own, ..*self }
    }

    /// Starts to bring a range of bullets into the cache, if the batch has them all.
    #[inline(always)]
    pub fn prefetch(&self, range: Range<usize>) {
        self.at.get(range.clone()).into_iter().for_each(prefetch);
        self.by.get(range).into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub fn by(&self, index: usize) -> [f32; 2] {
        self.by.get(index).copied().unwrap_or_default()
    }

    /// The radius is infinite for a bullet whose settings are bad.
    #[inline(always)]
    pub fn radius_and_mask(&self, index: usize) -> (f32, u32) {
        let shared = (self.shared.radius, self.shared.mask);
        self.own.get(index).map_or(shared, |own| (own.radius, own.mask))
    }

    /// A bullet. The settings of one from a pool are put together in `room`.
    #[inline(always)]
    pub fn bullet<'s>(&'s self, index: usize, room: &'s mut BulletSettings) -> BulletCast<'s> {
        let (mut slot, mut settings) = (self.first + index, &self.shared);
        if let Some(own) = self.own.get(index) {
            let style = &self.styles[own.style as usize];
            let radius =
                if own.radius < f32::INFINITY { own.radius } else { style.settings.radius };
            *room = BulletSettings { radius, mask: own.mask, ..style.settings };
            (slot, settings) = (style.first_slot + own.slot as usize, room);
        }
        let (at, by) = (self.at[index].into(), self.by(index).into());
        let cast = CircleCast { at, by, radius: settings.radius.into() };
        BulletCast { index: slot, cast, settings }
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

    /// An AABB around the whole move.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let SweptAabb { aabb, by } = self.swept_aabb();
        aabb.grown(EPSILON * by.largest()).swept(by)
    }

    #[inline]
    pub fn swept_aabb(&self) -> SweptAabb {
        let CircleCast { at, by, radius } = self.cast;
        SweptAabb { aabb: Aabb::around(at, radius * f64::from(BULLET_PADDING)), by }
    }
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
