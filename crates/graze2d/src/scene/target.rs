//! A target is one placed shape of a body, as a query meets it: a whole shape or a single tile,
//! with its motion and with the source that a hit on it will name. A plain target gives the same
//! hits of a circle with no walk and no filters.

use super::context::QueryContext;
use super::hits::{Hit, HitSource};
use super::seams::Approach;
use crate::bodies::{Bodies, Slot};
use crate::collider::SweptAabb;
use crate::math::tolerance::F32_ERROR;
use crate::math::{Affine, DVec2};
use crate::narrow_phase::kernels::cast_edges::Solid;
use crate::narrow_phase::kernels::{CircleCast, Verdict};
use crate::narrow_phase::route::{self, SweepRoute};
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Placed, TimeOfImpact};

/// One shape of one image of a body.
pub struct Target<'a> {
    pub shape: Placed<'a>,
    pub motion: DMotion,
    pub source: HitSource,
}

impl Target<'_> {
    #[inline]
    pub fn hit(&self, toi: TimeOfImpact) -> Hit {
        Hit::new(self.source.part(&self.shape, toi.parts[1]), toi)
    }

    /// The cell that results name.
    #[inline]
    pub fn shown_cell(&self) -> Option<[u32; 2]> {
        self.source.shown_cell(&self.shape)
    }

    /// Sweeps a mover against each part, or each sensor part, on its own, and visits every hit.
    pub fn sweep_each_part(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        sensors_only: bool,
        mut visit: impl FnMut(Hit),
    ) {
        self.each_part_impact(mover, motion, sensors_only, |toi| visit(self.hit(toi)));
    }

    /// As [`sweep_each_part`](Self::sweep_each_part), for the times of impact.
    pub fn each_part_impact(
        &self,
        mover: &Placed<'_>,
        motion: DMotion,
        sensors_only: bool,
        mut visit: impl FnMut(TimeOfImpact),
    ) {
        let Self { shape, source, .. } = self;
        let swept = SweptAabb::of(mover, motion);
        let padding = f64::from(F32_ERROR) * (shape.reach() + self.motion.by.largest());
        let (aabb, by) = (swept.aabb.grown(padding), swept.by - self.motion.by);
        let near = |node: &_| {
            self.motion.turn != 0.0 || aabb.time_of_entry(by, shape.frame.aabb(node)) <= 1.0
        };
        let Some(tree) = shape.compiled.part_tree() else { return };
        tree.any(&near, &mut |part| {
            if (!sensors_only || source.sensor || shape.compiled.parts[part].sensor)
                && let Some(toi) = sweep(mover, motion, &shape.only(part), self.motion)
            {
                visit(toi);
            }
            false
        });
    }
}

/// A body that is one shape, placed once for the many circles that are cast at it.
#[derive(Clone, Copy)]
pub struct PlainTarget<'a> {
    pub source: &'a HitSource,
    pub frame: &'a Affine,
    pub motion: DMotion,
}

impl PlainTarget<'_> {
    /// Whether a body suits: the kernel for edges is its route for any circle, and it has one
    /// straight motion and no part that a filter could single out.
    pub fn suits(bodies: &Bodies, Target { shape, motion, source }: &Target<'_>) -> bool {
        let slot = source.body.slot;
        route::sweep(true, shape, motion.turn != 0.0) == SweepRoute::Edges
            && shape.compiled.is_plain
            && shape.part_filter.disabled.is_empty()
            && !(source.sensor || bodies.is_bent(slot) || bodies.has_switched_parts(slot))
    }

    /// Visits the first hit of a circle, as [`QueryContext::sweep`] gives it in the `context`.
    /// Returns false, with no visit, if that must be asked instead. It may leave out a hit that is
    /// later than `until`.
    #[inline(always)]
    pub fn cast<'c>(
        self,
        body: &Slot,
        (circle, until): (CircleCast, f64),
        context: impl FnOnce() -> QueryContext<'c>,
        visit: impl FnOnce(Hit),
    ) -> bool {
        let (Self { source, frame, motion }, Some(shape)) = (self, body.shape()) else {
            return false;
        };
        let (scale, mut found) = (body.state.scale.into(), Verdict::Miss);
        Solid { compiled: shape.compiled(), frame, scale }
            .cast(circle, motion, until, None, &mut found);
        let toi = match &mut found {
            Verdict::Miss => return true,
            Verdict::Hit(toi) if !toi.at_corner => toi,
            _ => return false,
        };
        if toi.normal != DVec2::ZERO {
            let mover = Placed::circle(circle.at, circle.radius as f32);
            let target =
                Target { shape: Placed::mapped(shape, *frame, scale), motion, source: *source };
            let approach = Approach::whole(&mover, DMotion::straight(circle.by));
            toi.normal = context().mended(*toi, &approach, &target).normal;
        }
        visit(Hit::new(source.plain_part(toi.parts[1], false), *toi));
        true
    }
}

impl QueryContext<'_> {
    /// [`PlainTarget::cast`] at one image of a body. Returns false too if the body does not suit.
    #[inline(always)]
    pub fn cast_at_plain(
        &self,
        circle: &CircleCast,
        slot: u32,
        offset: DVec2,
        until: f64,
        visit: impl FnOnce(Hit),
    ) -> bool {
        self.target(slot, offset).is_some_and(|target @ Target { shape, motion, source }| {
            let plain = PlainTarget { source: &source, frame: &shape.frame, motion };
            (self.filter.part_mask != 0 && PlainTarget::suits(self.bodies, &target))
                && plain.cast(
                    &self.bodies.slots()[slot as usize],
                    (*circle, until),
                    || *self,
                    visit,
                )
        })
    }
}

pub type Visit<'v> = &'v mut dyn FnMut(&Target<'_>);
