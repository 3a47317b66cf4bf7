//! The walk from a swept AABB, through the broad phase's grid, to the placed shapes in its way.
//! Wrap-around, tile maps, layers and motions are dealt with here, so a query sees only one
//! [`Target`] after another. Targets come in no fixed order and may repeat, so each query must
//! break its own ties. An *image* is a copy of a body, offset by whole periods of a wrapped world.

use super::filter::CheckedFilter;
use super::hits::{Hit, HitSource};
use super::seams::{Approach, may_be_at_seam};
use super::target::{Target, Visit};
use crate::bodies::{Bodies, BodyKind, Leg};
use crate::broad_phase::{Grid, OrientedBox, Pieces};
use crate::collider::SweptAabb;
use crate::math::tolerance::F32_ROUNDING;
use crate::math::{Aabb, DCircle, DVec2, Pose, Vec2};
use crate::narrow_phase::kernels::{CircleCast, Verdict};
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, STOP, TimeOfImpact};

/// Where the bodies are during a query.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// At rest in their current poses.
    Now,
    /// Moving from their poses at the start of the step to their current poses.
    Moving,
}

/// How a query treats one-way bodies and parts.
#[derive(Clone, Copy, PartialEq)]
pub enum OneWay {
    /// Their direction is ignored, as in overlap tests and raycasts.
    Solid,
    /// They block on the surfaces that face along their direction.
    Blocking,
    /// They are left out.
    Skipped,
}

/// The bodies as one query sees them: which of them count, and where they are.
#[derive(Clone, Copy)]
pub struct QueryContext<'a> {
    pub bodies: &'a Bodies,
    pub filter: CheckedFilter<'a>,
    pub when: When,
    /// The slot of the querying body. It is skipped, and so is any body whose mask excludes it.
    pub asker: Option<u32>,
    /// Restricts the query to one image of one body: its slot and offset.
    pub only: Option<(u32, DVec2)>,
    /// If they are known and few, the slots of all the bodies that can count. The grid is then not
    /// asked, and may be out of date. The world must not wrap, and the bodies must be at rest.
    pub among: Option<&'a [u32]>,
    pub one_way: OneWay,
}

/// Visits the items of a grid that a moving AABB may touch by the time `limit`.
#[inline(always)]
fn search_grid(
    grid: &Grid,
    SweptAabb { aabb, by }: SweptAabb,
    mask: u32,
    limit: &Limit,
    visit: &mut dyn FnMut(u32),
) {
    // For a short move, a walk along the cells would offer the same bodies many times.
    if by.largest() <= 4.0 * aabb.half.largest() {
        grid.overlapping_until(&aabb.swept(by).outward(), mask, limit, visit);
    } else {
        grid.along(aabb, by, mask, limit, visit);
    }
}

impl<'a> QueryContext<'a> {
    #[inline]
    pub fn new(bodies: &'a Bodies, filter: CheckedFilter<'a>, when: When) -> Self {
        Self { bodies, filter, when, asker: None, only: None, among: None, one_way: OneWay::Solid }
    }

    /// A context for the bodies that the body in `slot` interacts with.
    pub fn around(bodies: &'a Bodies, slot: u32, filter: CheckedFilter<'a>) -> Self {
        let filter = CheckedFilter { mask: filter.mask & bodies.state(slot).mask, ..filter };
        Self { asker: Some(slot), ..Self::new(bodies, filter, When::Now) }
    }

    /// Whether the body in `slot` passes the filter and interacts with the querying body.
    #[inline(always)]
    pub fn admits(&self, slot: u32) -> bool {
        let state = self.bodies.state(slot);
        self.filter.admits(self.bodies.id(slot), state.layers, state.sensor)
            && self.asker.is_none_or(|asker| {
                asker != slot
                    && self.bodies.state(asker).layers & state.mask != 0
                    && !self.bodies.are_grouped([asker, slot])
            })
    }

    #[inline]
    pub fn source(&self, slot: u32, offset: DVec2) -> HitSource {
        let (body, sensor) = (self.bodies.id(slot), self.bodies.state(slot).sensor);
        HitSource { body, cell: None, offset, sensor }
    }

    /// Visits the slot and the offset of each image that `swept` may touch by the time `limit`,
    /// some more than once.
    #[inline]
    pub fn candidates(&self, swept: SweptAabb, limit: &Limit, visit: &mut impl FnMut(u32, DVec2)) {
        let (grid, wrap) = (self.bodies.grid(), self.bodies.wrap());
        if let Some((slot, offset)) = self.only {
            return visit(slot, offset);
        } else if let Some(slots) = self.among {
            let region = swept.aabb.swept(swept.by).outward();
            let is_near = |slot: u32| self.bodies.state(slot).aabb().overlaps(&region);
            let near = slots.iter().filter(|&&slot| is_near(slot) && self.admits(slot));
            return near.for_each(|&slot| visit(slot, DVec2::ZERO));
        }
        let mut search = |offset: DVec2| {
            let (aabb, by) = (swept.aabb.moved(-offset), swept.by);
            let mut visit = |slot: u32, offset: DVec2| {
                if limit.get() != STOP && self.admits(slot) {
                    visit(slot, offset);
                }
            };
            let (path, mask) = (SweptAabb { aabb, by }, self.filter.mask);
            search_grid(grid, path, mask, limit, &mut |slot| visit(slot, offset));
            for pieces in self.pieces() {
                self.search_pieces(pieces, path, limit, |slot, more| visit(slot, offset + more));
            }
            if !self.bodies.unindexed().is_empty() {
                self.each_unindexed(path, limit, &mut |slot| visit(slot, offset));
            }
        };
        if !wrap.is_on() {
            search(DVec2::ZERO);
        } else if let Some(bounds) = self.bodies.bounds() {
            wrap.images(swept.aabb.swept(swept.by), bounds.to_f64()).for_each(search);
        }
    }

    /// Visits the slot and the offset of each image in `region` that may be within `limit`, a
    /// distance, of `aabb`; the nearer ones mostly first, and some more than once.
    pub fn candidates_near(
        &self,
        [aabb, region]: [Aabb; 2],
        limit: &Limit,
        visit: &mut impl FnMut(u32, DVec2),
    ) {
        let wrap = self.bodies.wrap();
        let Some(bounds) = self.bodies.bounds() else { return };
        if let Some((slot, offset)) = self.only {
            return visit(slot, offset);
        }
        for offset in wrap.images(region, bounds.to_f64()) {
            let mut visit = |slot: u32, offset: DVec2| {
                if self.admits(slot) {
                    visit(slot, offset);
                }
            };
            let (boxes, mask) = ([aabb, region].map(|it| it.moved(-offset)), self.filter.mask);
            self.bodies.grid().near(boxes, mask, limit, &mut |slot| visit(slot, offset));
            for pieces in self.pieces() {
                let visit = &mut pieces.by_image(
                    (wrap, self.filter.part_mask),
                    |_| true,
                    |slot, more| visit(slot, offset + more),
                );
                pieces.grid().near(boxes, mask, limit, visit);
            }
            let (region, whole) = (SweptAabb::still(boxes[1]), &Limit::new(1.0));
            self.each_unindexed(region, whole, &mut |slot| visit(slot, offset));
        }
    }

    /// The indexes of pieces that may have a body which passes the filter.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = &'a Pieces> + Clone + use<'a> {
        self.bodies.pieces(self.filter.sensors, self.filter.part_mask)
    }

    /// Visits the images whose pieces `swept` may touch by the time `limit`, admitted or not.
    #[inline(always)]
    pub fn search_pieces(
        &self,
        pieces: &Pieces,
        swept: SweptAabb,
        limit: &Limit,
        visit: impl FnMut(u32, DVec2),
    ) {
        let near = |slab: &OrientedBox| slab.is_on_the_way(swept.aabb, swept.by * limit.get());
        let visit = &mut pieces.by_image((self.bodies.wrap(), self.filter.part_mask), near, visit);
        search_grid(pieces.grid(), swept, self.filter.mask, limit, visit);
    }

    /// Visits the bodies in the way of `swept` that the grid has not caught up with.
    #[inline(never)]
    fn each_unindexed(&self, swept: SweptAabb, limit: &Limit, visit: &mut dyn FnMut(u32)) {
        for &slot in self.bodies.unindexed() {
            let aabb = Some(self.bodies.aabb(slot, true)).filter(|aabb| !aabb.is_empty());
            let Some(aabb) = aabb.map(|aabb| aabb.to_f64()) else { continue };
            let size = aabb.center.largest() + aabb.half.largest() + swept.by.largest();
            let padded = aabb.grown(f64::from(F32_ROUNDING) * size);
            if swept.aabb.time_of_entry(swept.by, padded) <= limit.get() {
                visit(slot);
            }
        }
    }

    /// Visits the shapes that `swept` may touch by the time `limit`, some more than once.
    pub fn each(&self, swept: SweptAabb, limit: &Limit, visit: Visit<'_>) {
        self.candidates(swept, limit, &mut |slot, offset| {
            self.targets(slot, offset, swept, limit, visit)
        });
    }

    /// A body's position and orientation at the query's time 0, and its motion from there.
    #[inline(always)]
    pub(super) fn start_and_motion(&self, slot: u32) -> (DVec2, Pose, DMotion) {
        let state = self.bodies.state(slot);
        let (position, pose) = (state.position.to_f64(), state.pose());
        let Some(step) = self.bodies.step_motion(slot) else {
            return (position, pose, DMotion::NONE);
        };
        match self.when {
            When::Now => (position, pose, DMotion::NONE),
            When::Moving if step.start_angle == pose.angle => {
                (self.bodies.start(slot), pose, step.motion.into())
            }
            When::Moving => {
                (self.bodies.start(slot), pose.with_angle(step.start_angle), step.motion.into())
            }
        }
    }

    /// Applies the query's part filter, and the body's disabled parts and one-way direction.
    #[inline(always)]
    fn with_filters(&self, slot: u32, shape: Placed<'a>) -> Placed<'a> {
        let CheckedFilter { part_mask: mask, sensors, .. } = self.filter;
        let disabled = self.bodies.disabled_parts().of(slot);
        let one_way = self.one_way != OneWay::Skipped;
        let part_filter = PartFilter { mask, sensors, disabled, one_way, ..PartFilter::ALL };
        let one_way =
            if self.one_way == OneWay::Solid { Vec2::ZERO } else { self.bodies.one_way(slot) };
        Placed { part_filter, one_way, ..shape }
    }

    /// One image of a body; `None` unless its collider is a single shape.
    #[inline(always)]
    pub fn target(&self, slot: u32, offset: DVec2) -> Option<Target<'a>> {
        let shape = self.bodies.slots()[slot as usize].shape()?;
        let (origin, pose, motion) = self.start_and_motion(slot);
        let shape = self.with_filters(slot, Placed::new(shape, &pose, origin + offset));
        Some(Target { shape, motion, source: self.source(slot, offset) })
    }

    /// Visits the shapes of one image of a body that `swept` may touch by the time `limit`.
    pub fn targets(
        &self,
        slot: u32,
        offset: DVec2,
        swept: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        self.targets_from(slot, offset, self.start_and_motion(slot), swept, limit, visit);
    }

    /// As [`targets`](Self::targets), for the body on one leg of its path. Times, `swept` and the
    /// targets' motions are those of the leg alone.
    pub fn targets_on(
        &self,
        slot: u32,
        offset: DVec2,
        leg: &Leg,
        swept: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        self.targets_from(slot, offset, self.start_and_motion_on(slot, leg), swept, limit, visit);
    }

    /// A body's position and orientation at the start of a leg, and its motion along it.
    pub(super) fn start_and_motion_on(&self, slot: u32, leg: &Leg) -> (DVec2, Pose, DMotion) {
        let ([start, end], pose) = (leg.times, self.bodies.state(slot).pose());
        let turning = self.bodies.step_motion(slot).filter(|step| step.motion.turn != 0.0);
        let Some(step) = turning else { return (leg.from, pose, DMotion::straight(leg.by)) };
        let turn = f64::from(step.motion.turn);
        let angle = f64::from(step.start_angle) + turn * start;
        (
            leg.from,
            pose.with_angle(angle as f32),
            DMotion { by: leg.by, turn: turn * (end - start) },
        )
    }

    /// A body at rest where it is at the query's time `t`, for [`targets_from`](Self::targets_from).
    pub(super) fn placement_at(&self, slot: u32, t: f64) -> (DVec2, Pose, DMotion) {
        let state = self.bodies.state(slot);
        let mut legs = self.bodies.legs(slot).filter(|_| self.when == When::Moving && state.moving);
        let Some(Leg { times: [start, end], from, by }) = legs.find(|leg| leg.times[1] >= t) else {
            return (state.position.to_f64(), state.pose(), DMotion::NONE);
        };
        let from = if t > start { from + by * ((t - start) / (end - start)) } else { from };
        self.start_and_motion_on(slot, &Leg { times: [t; 2], from, by: DVec2::ZERO })
    }

    /// As [`targets`](Self::targets), with the body's start and motion given.
    #[inline(always)]
    pub fn targets_from(
        &self,
        slot: u32,
        offset: DVec2,
        (origin, pose, motion): (DVec2, Pose, DMotion),
        swept: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let Some(collider) = self.bodies.collider_at(slot) else { return };
        let source = self.source(slot, offset);
        let relative = SweptAabb { by: swept.by - motion.by, ..swept };
        let within = (self.filter.for_tiles(), limit);
        collider.each_shape_along(&pose, origin + offset, relative, within, |shape, cell| {
            visit(&self.target_of(shape, motion, HitSource { cell, ..source }));
        });
    }

    /// One of a collider's placed shapes, as this query sees it.
    #[inline(always)]
    pub(super) fn target_of(
        &self,
        shape: Placed<'a>,
        motion: DMotion,
        source: HitSource,
    ) -> Target<'a> {
        let mut shape = self.with_filters(source.body.slot, shape);
        if source.cell.is_some() {
            // The one-way direction is the map's, so undo the tile's own flip or turn.
            let direction = shape.one_way.to_f64();
            shape.one_way =
                DVec2::new(shape.frame.x.dot(direction), shape.frame.y.dot(direction)).to_f32();
        }
        Target { shape, motion, source }
    }

    /// The sweep of a mover against one target, with its normal mended at a seam.
    pub fn sweep(&self, mover: &Placed<'_>, motion: DMotion, target: &Target<'_>) -> Option<Hit> {
        let toi = sweep(mover, motion, &target.shape, target.motion)?;
        Some(target.hit(self.mended(toi, &Approach::whole(mover, motion), target)))
    }

    /// The hit for a time of impact from [`Self::cast_at_slot`].
    #[inline(always)]
    pub fn plain_hit(&self, slot: u32, offset: DVec2, toi: TimeOfImpact) -> Hit {
        Hit::new(self.source(slot, offset).plain_part(0, false), toi)
    }

    /// Casts a bullet or a ray at a body that is a plain circle or box, reading only its slot.
    /// Undecided for other bodies, for a path with corners, and near a seam. The kernels are those that
    /// [`route::sweep`](crate::narrow_phase::route::sweep) would choose.
    #[inline(always)]
    pub fn cast_at_slot(
        &self,
        cast: &CircleCast,
        slot: u32,
        offset: DVec2,
    ) -> Verdict<TimeOfImpact> {
        let state = self.bodies.state(slot);
        let Some(solid) = state.upright_box() else { return Verdict::Undecided };
        if state.kind == BodyKind::Circle {
            let (origin, motion) = match self.when {
                When::Moving if state.moving => {
                    if self.bodies.is_bent(slot) {
                        return Verdict::Undecided;
                    }
                    (self.bodies.start(slot), self.bodies.motion(slot).into())
                }
                _ => (state.position.to_f64(), DMotion::NONE),
            };
            let circle = DCircle { center: DVec2::ZERO, radius: solid.radius };
            cast.against_circle(origin + offset, circle, motion, 0).into()
        } else if cast.radius == 0.0 && (!state.moving || self.when == When::Now) {
            let origin = state.position.to_f64() + offset;
            match cast.against_box(origin, &solid, DVec2::ZERO) {
                Some(toi) if may_be_at_seam(&solid, origin, toi.point, cast.by) => {
                    Verdict::Undecided
                }
                toi => toi.into(),
            }
        } else {
            Verdict::Undecided
        }
    }
}
