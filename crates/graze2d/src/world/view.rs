//! [`View`] and its queries: overlaps, nearest bodies, depenetration, raycasts and shape casts.
//! Each method checks its arguments and hands over to [`QueryContext`], which is not generic and so
//! is compiled only once. A view borrows the world, so no body changes while it lives.

use super::World;
use crate::bodies::NO_SHAPE;
use crate::body_id::BodyId;
use crate::check;
use crate::collider::ColliderRef;
use crate::error::Result;
use crate::math::{Aabb, Affine, DVec2, Motion, Rect, Vec2};
use crate::narrow_phase::api::checked_ray;
use crate::narrow_phase::{DMotion, PartFilter, Placed};
use crate::scene::{
    BodyContact, BodyOverlap, CheckedFilter, Filter, Hit, Near, OneWay, QueryContext, When,
};
use crate::shape::{Posed, Shape};
use alloc::vec::Vec;
use core::{fmt, ops::Deref};

/// A world that is ready for queries, from [`World::view`] or [`World::shared_view`]. Threads can
/// share it.
///
/// A query that fills a vector clears it first, and gives one result for each body, or for each
/// cell of a tile map. Ties go to the lowest slot, then the lowest part. Queries fail only on bad
/// numbers, stale handles and a [`Filter`] that was given too much.
///
/// Where flat surfaces abut, as parts, cells or bodies, a hit has the normal of the flat. In this
/// it may differ from the pair function for the one body.
///
/// ```
/// use graze2d::{Body, Filter, Part, Shape, World};
///
/// let crate_ = Shape::new([Part::rect([-8.0, -8.0], [8.0, 8.0])])?;
/// let mut world = World::new();
/// let id = world.insert(Body::new(&crate_, ()).at([50.0, 0.0]))?;
///
/// let view = world.view();
/// let mut found = Vec::new();
/// view.at_point([45.0, 3.0], Filter::ALL, &mut found)?;
/// assert_eq!(found[0].body, id);
/// assert_eq!(view.nearest([0.0, 0.0], Filter::ALL)?.map(|near| near.distance), Some(42.0));
/// # Ok::<(), graze2d::Error>(())
/// ```
pub struct View<'a, T = ()>(pub(super) &'a World<T>);

impl<T> View<'_, T> {
    #[inline]
    fn context<'f>(&'f self, filter: &'f Filter<'f>) -> Result<QueryContext<'f>> {
        Ok(QueryContext::new(&self.0.bodies, filter.checked()?, When::Now))
    }

    /// Checks a shape and its move against the limits of a wrapped world.
    pub(super) fn mover<'s>(&self, shape: Posed<'s>, motion: Motion) -> Result<Placed<'s>> {
        self.bodies.wrap().check_shape(shape.shape, &shape.pose, motion.turn)?;
        self.bodies.wrap().check_move(motion.displacement)?;
        Ok(shape.into())
    }

    #[inline]
    fn checked_ray(&self, from: [f32; 2], to: [f32; 2]) -> Result<(DVec2, DVec2)> {
        let (from, by) = checked_ray(from, to)?;
        self.bodies.wrap().check_move(by.to_f32())?;
        Ok((from, by))
    }

    /// The bodies that a point is in or on, by slot.
    pub fn at_point(
        &self,
        point: impl Into<[f32; 2]>,
        filter: Filter<'_>,
        out: &mut Vec<BodyOverlap>,
    ) -> Result<()> {
        self.context(&filter)?.touching(&checked_point(point.into())?, out);
        Ok(())
    }

    /// The bodies that overlap a rectangle, by slot. Its corners may come in either order.
    #[doc(alias("AABB", "query_aabb"))]
    pub fn in_rect(
        &self,
        rect: Rect,
        filter: Filter<'_>,
        out: &mut Vec<BodyOverlap>,
    ) -> Result<()> {
        let a = check::point("corner", rect.min)?.to_f64();
        let b = check::point("corner", rect.max)?.to_f64();
        let region = self.bodies.wrap().clip(Aabb::spanning(a, b));
        let size = region.half * 2.0;
        let frame =
            Affine { x: DVec2::new(size.x, 0.0), y: DVec2::new(0.0, size.y), origin: a.at_most(b) };
        let shape = Placed::mapped(Shape::unit_square(), frame, size.largest());
        self.context(&filter)?.touching(&shape, out);
        Ok(())
    }

    /// The bodies that overlap a shape, by slot. For a body of this world, use
    /// [`overlaps_of`](Self::overlaps_of), which leaves that body out and applies its layers.
    #[doc(alias("overlap_shape", "intersect_shape"))]
    pub fn in_shape(
        &self,
        shape: Posed<'_>,
        filter: Filter<'_>,
        out: &mut Vec<BodyOverlap>,
    ) -> Result<()> {
        self.context(&filter)?.touching(&self.mover(shape, Motion::NONE)?, out);
        Ok(())
    }

    /// The bodies that a body interacts with and overlaps now, by slot. For a tile map, each
    /// result names the first cell of the map that the other body overlaps.
    pub fn overlaps_of(&self, id: BodyId, out: &mut Vec<BodyOverlap>) -> Result<()> {
        let collider = self.bodies.collider(id)?;
        let context = QueryContext::around(&self.bodies, id.slot, CheckedFilter::ALL);
        match collider {
            ColliderRef::Shape(_) => {
                let own = context.target(id.slot, DVec2::ZERO).ok_or(NO_SHAPE)?;
                context.touching(&own.shape, out);
            }
            ColliderRef::Tiles(_) | ColliderRef::Terrain(_) => context.touching_tiles(id.slot, out),
        }
        Ok(())
    }

    /// The body nearest to a point, within any [range](Filter::with_range) of the filter.
    pub fn nearest(&self, point: impl Into<[f32; 2]>, filter: Filter<'_>) -> Result<Option<Near>> {
        Ok(self.context(&filter)?.nearest(&checked_point(point.into())?, filter.checked_range()?))
    }

    /// The body nearest to a shape.
    pub fn nearest_to(&self, shape: Posed<'_>, filter: Filter<'_>) -> Result<Option<Near>> {
        Ok(self
            .context(&filter)?
            .nearest(&self.mover(shape, Motion::NONE)?, filter.checked_range()?))
    }

    /// The `k` bodies nearest to a point, the nearest first. A tile map counts once.
    pub fn k_nearest(
        &self,
        point: impl Into<[f32; 2]>,
        k: usize,
        filter: Filter<'_>,
        out: &mut Vec<Near>,
    ) -> Result<()> {
        let point = checked_point(point.into())?;
        self.context(&filter)?.k_nearest(&point, k, filter.checked_range()?, out);
        Ok(())
    }

    /// The way out of each body that a shape overlaps, by slot. Each ignores the other bodies; see
    /// [`push_out`](Self::push_out).
    #[doc(alias("MTV", "depenetration"))]
    pub fn contacts(
        &self,
        shape: Posed<'_>,
        filter: Filter<'_>,
        out: &mut Vec<BodyContact>,
    ) -> Result<()> {
        self.context(&filter)?.contacts(&self.mover(shape, Motion::NONE)?, out);
        Ok(())
    }

    /// The way out of each solid body that a body interacts with and overlaps now, by slot, as for
    /// a fighter's pushbox. Sensors, one-way solids and parts that are switched off give none. A
    /// tile map gives one, which leads out of all its tiles.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, Vec2, World};
    ///
    /// let pushbox = Part::rect([-12.0, -60.0], [12.0, 0.0]);
    /// let hurtbox = Part::rect([-14.0, -70.0], [14.0, 0.0]).sensor(true);
    /// let fighter = Shape::new([pushbox, hurtbox])?;
    /// let (mut world, mut contacts) = (World::new(), Vec::new());
    /// let red = world.insert(Body::new(&fighter, ()))?;
    /// world.insert(Body::new(&fighter, ()).at([20.0, 0.0]))?;
    ///
    /// world.view().contacts_of(red, &mut contacts)?;
    /// assert_eq!(contacts[0].contact.push, Vec2::new(-4.0, 0.0));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body is itself a tile map.
    #[doc(alias("MTV", "pushbox"))]
    pub fn contacts_of(&self, id: BodyId, out: &mut Vec<BodyContact>) -> Result<()> {
        self.bodies.get(id)?;
        let context = QueryContext::around(&self.bodies, id.slot, CheckedFilter::ALL);
        let own = context.two_way_solids().target(id.slot, DVec2::ZERO).ok_or(NO_SHAPE)?;
        context.solid_contacts(&own.shape.solid(own.source.sensor), out);
        Ok(())
    }

    /// Whether a shape fits here: it may touch solids, but penetrates none. Sensors, the shape's
    /// own included, and one-way bodies and parts do not count.
    #[doc(alias("is_free", "place_free"))]
    pub fn fits(&self, shape: Posed<'_>, filter: Filter<'_>) -> Result<bool> {
        Ok(self.context(&filter)?.fits(&self.mover(shape, Motion::NONE)?.solid(shape.sensor)))
    }

    /// Whether a body would [fit](Self::fits) with this shape and pose, among the other bodies that
    /// it interacts with. The parts that it has switched off stay off.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, World};
    ///
    /// let tall = |height: f32| Shape::new([Part::rect([-4.0, 0.0], [4.0, height])]);
    /// let (crouching, standing) = (tall(8.0)?, tall(16.0)?);
    /// let mut world = World::new();
    /// let hero = world.insert(Body::new(&crouching, "hero"))?;
    /// world.insert(Body::new(&standing, "roof").at([0.0, 10.0]))?;
    ///
    /// let pose = world.pose(hero)?;
    /// assert!(!world.view().body_fits(hero, standing.at(pose)?)?);
    /// assert!(world.view().body_fits(hero, standing.at([8.0, 0.0])?)?);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("stand_up", "uncrouch"))]
    pub fn body_fits(&self, id: BodyId, shape: Posed<'_>) -> Result<bool> {
        let mover = self.mover(shape, Motion::NONE)?.solid(self.is_sensor(id)?);
        // All the body's switches, since this shape may have parts that its own lacks.
        let all = self.bodies.disabled_parts().all();
        let [first, end] = [0, 1].map(|next| all.partition_point(|off| off.0 < id.slot + next));
        let part_filter = PartFilter { disabled: &all[first..end], ..mover.part_filter };
        let context = QueryContext::around(&self.bodies, id.slot, CheckedFilter::ALL);
        Ok(context.fits(&Placed { part_filter, ..mover }))
    }

    /// The shortest move that takes a shape out of all solid bodies at once, so that no seam is a
    /// way out. Sensors, the shape's own included, and one-way bodies do not count.
    ///
    /// It is zero if the shape penetrates nothing, and `None` if no way out was found. In a very
    /// dense scene the move still frees the shape, but may not be the shortest.
    #[doc(alias("MTV", "depenetration"))]
    pub fn push_out(&self, shape: Posed<'_>, filter: Filter<'_>) -> Result<Option<Vec2>> {
        let mover = self.mover(shape, Motion::NONE)?.solid(shape.sensor);
        Ok(self.context(&filter)?.push_out(&mover, f64::INFINITY).map(DVec2::to_f32))
    }

    /// The first hit of the segment from `from` to `to`; see [`ray`](crate::ray). Both are points:
    /// for a direction, pass `from + direction * range`.
    #[doc(alias("raycast", "ray_cast"))]
    #[inline]
    pub fn ray(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let (from, by) = self.checked_ray(from.into(), to.into())?;
        Ok(self.context(&filter)?.ray(from, by))
    }

    /// As [`ray`](Self::ray), but it leaves a surface that it starts on, such as at an earlier
    /// hit's point, if it points away from that or along it. It may hit the same body later.
    ///
    /// One that points into the surface or starts inside still hits. A line has no inside, so a ray
    /// leaves it either way. Only the rounding of `f32` is forgiven: a few parts in ten million.
    ///
    /// ```
    /// use graze2d::{Body, Filter, Part, Shape, World};
    ///
    /// let floor = Part::rect([-50.0, -9.0], [50.0, 0.0]);
    /// let roof = Part::rect([-50.0, 10.0], [50.0, 19.0]);
    /// let mut world = World::new();
    /// world.insert(Body::new(&Shape::new([floor, roof])?, ()))?;
    ///
    /// let bounce = world.view().ray_leaving([0.0, 0.0], [20.0, 20.0], Filter::ALL)?;
    /// assert_eq!(bounce.map(|hit| hit.part), Some(1));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    #[doc(alias("ricochet", "reflect", "raycast"))]
    pub fn ray_leaving(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let (from, by) = self.checked_ray(from.into(), to.into())?;
        Ok(self.context(&filter)?.leaving_ray(from, by))
    }

    /// The first hit on each body along a segment, in order of time.
    #[doc(alias("raycast", "ray_cast"))]
    pub fn ray_all(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        filter: Filter<'_>,
        out: &mut Vec<Hit>,
    ) -> Result<()> {
        let (from, by) = self.checked_ray(from.into(), to.into())?;
        self.context(&filter)?.all_hits(&Placed::circle(from, 0.0), DMotion::straight(by), out);
        Ok(())
    }

    /// The first hit of each segment, given as its start and its end. One bad segment fails the
    /// call, and leaves `out` as it was.
    #[doc(alias("raycast", "ray_cast"))]
    pub fn rays(
        &self,
        rays: &[[[f32; 2]; 2]],
        filter: Filter<'_>,
        out: &mut Vec<Option<Hit>>,
    ) -> Result<()> {
        rays.iter().try_for_each(|&[from, to]| self.checked_ray(from, to).map(drop))?;
        let context = self.context(&filter)?;
        out.resize(rays.len(), None);
        context.rays(rays, out);
        Ok(())
    }

    /// The first hit of a moving shape on the bodies at their current poses; see
    /// [`sweep`](crate::sweep).
    #[doc(alias("shape_cast", "shapecast", "CCD"))]
    pub fn sweep(
        &self,
        shape: Posed<'_>,
        motion: impl Into<Motion>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let motion = motion.into().checked()?;
        let (context, mover) = (self.context(&filter)?, self.mover(shape, motion)?);
        Ok(context
            .first(&mover, motion.into(), |target| context.sweep(&mover, motion.into(), target)))
    }

    /// The first hit of a moving shape on each body, in order of time.
    #[doc(alias("shape_cast", "shapecast", "CCD"))]
    pub fn sweep_all(
        &self,
        shape: Posed<'_>,
        motion: impl Into<Motion>,
        filter: Filter<'_>,
        out: &mut Vec<Hit>,
    ) -> Result<()> {
        let motion = motion.into().checked()?;
        self.context(&filter)?.all_hits(&self.mover(shape, motion)?, motion.into(), out);
        Ok(())
    }

    /// The first solid body that a moving shape would penetrate; see
    /// [`blocking_sweep`](crate::blocking_sweep).
    #[doc(alias("shape_cast", "shapecast", "CCD"))]
    pub fn blocking_sweep(
        &self,
        shape: Posed<'_>,
        by: impl Into<[f32; 2]>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let (by, context) = (check::point("move", by)?, self.context(&filter)?);
        let filter = context.filter.solid_only();
        let context = QueryContext { filter, one_way: OneWay::Blocking, ..context };
        let (mover, by) = (self.mover(shape, Motion::new(by))?.solid(shape.sensor), by.to_f64());
        Ok(context.first(&mover, DMotion::straight(by), |target| {
            context.blocking_sweep(&mover, by, target)
        }))
    }
}

/// A point as a shape, if its coordinates are sound.
#[inline]
fn checked_point(point: [f32; 2]) -> Result<Placed<'static>> {
    Ok(Placed::circle(check::point("point", point)?.to_f64(), 0.0))
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

impl<T> Deref for View<'_, T> {
    type Target = World<T>;

    fn deref(&self) -> &World<T> {
        self.0
    }
}

impl<T> fmt::Debug for View<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(self.0).finish()
    }
}
