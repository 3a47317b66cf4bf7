//! The bodies as shapes in a query's way. Wrapping, tile maps, layers and motions are dealt with
//! here, so that each query sees only one placed shape after another.

use super::filter::CheckedFilter;
use super::hits::{Hit, HitSource};
use super::target::{Target, Visit};
use crate::bodies::{Bodies, BodyKind};
use crate::collider::SweptAabb;
use crate::math::{DCircle, DVec2, Pose, Vec2};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::kernels::{CircleCast, Verdict};
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, STOP, TimeOfImpact};

/// Where the bodies are during a query.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// At rest in their current poses.
    Now,
    /// On their motions, from the start.
    Moving,
    /// On this last share of their moves, in their current orientations.
    Finishing(f64),
}

/// What a query makes of one-way bodies and parts.
#[derive(Clone, Copy, PartialEq)]
pub enum OneWay {
    /// The query does not block, so they count as any other.
    Solid,
    /// They block on the surfaces that face along their direction.
    Blocking,
    Skipped,
}

#[derive(Clone, Copy)]
pub struct QueryContext<'a> {
    pub bodies: &'a Bodies,
    pub filter: CheckedFilter<'a>,
    pub when: When,
    /// The slot of the body that asks, which must be in each target's mask.
    pub asker: Option<u32>,
    /// One body alone, at one offset.
    pub only: Option<(u32, DVec2)>,

    pub one_way: OneWay,
}

impl<'a> QueryContext<'a> {
    #[inline]
    pub fn new(bodies: &'a Bodies, filter: CheckedFilter<'a>, when: When) -> Self {
        Self { bodies, filter, when, asker: None, only: None, one_way: OneWay::Solid }
    }

    /// What the body in `slot` interacts with.
    pub fn around(bodies: &'a Bodies, slot: u32, filter: CheckedFilter<'a>) -> Self {
        let filter = CheckedFilter { mask: filter.mask & bodies.state(slot).mask, ..filter };
        Self { asker: Some(slot), ..Self::new(bodies, filter, When::Now) }
    }

    #[inline]
    pub fn admits(&self, slot: u32) -> bool {
        let state = self.bodies.state(slot);
        self.filter.admits(self.bodies.id(slot), state.layers, state.sensor)
            && self.asker.is_none_or(|asker| {
                asker != slot && self.bodies.state(asker).layers & state.mask != 0
            })
    }

    #[inline]
    pub fn source(&self, slot: u32, offset: DVec2) -> HitSource {
        HitSource {
            body: self.bodies.id(slot),
            cell: None,
            offset,
            sensor: self.bodies.state(slot).sensor,
        }
    }

    /// Visits the slot and the offset of each image that the probe may touch by the time `limit`,
    /// some more than once.
    #[inline]
    pub fn candidates(&self, probe: SweptAabb, limit: &Limit, visit: &mut impl FnMut(u32, DVec2)) {
        let (grid, wrap) = (self.bodies.grid(), self.bodies.wrap());
        if let Some((slot, offset)) = self.only {
            return visit(slot, offset);
        }

        let mut search = |offset: DVec2| {
            let (bounds, by) = (probe.bounds.moved(-offset), probe.by);
            let mut visit = |slot: u32| {
                if limit.get() != STOP && self.admits(slot) {
                    visit(slot, offset);
                }
            };
            // A box that moves little would be offered the same bodies from several cells.
            if by.largest() <= 4.0 * bounds.half.largest() {
                grid.overlapping(&bounds.swept(by).outward(), self.filter.mask, &mut visit);
            } else {
                grid.along(bounds, by, self.filter.mask, limit, &mut visit);
            }
        };
        if !wrap.is_on() {
            search(DVec2::ZERO);
        } else if grid.len() > 0 {
            wrap.images(probe.bounds.swept(probe.by), grid.bounds().to_f64()).for_each(search);
        }
    }

    /// Visits the shapes that the probe may touch by the time `limit`, some more than once.
    pub fn each(&self, probe: SweptAabb, limit: &Limit, visit: Visit<'_>) {
        self.candidates(probe, limit, &mut |slot, offset| {
            self.targets(slot, offset, probe, limit, visit)
        });
    }

    /// Where a body starts, how it is turned there, and how it moves.
    #[inline]
    fn start_and_motion(&self, slot: u32) -> (DVec2, Pose, DMotion) {
        let state = self.bodies.state(slot);
        let (position, pose) = (state.position.to_f64(), state.pose());
        let Some(track) = self.bodies.step_motion(slot) else {
            return (position, pose, DMotion::NONE);
        };
        match self.when {
            When::Now => (position, pose, DMotion::NONE),
            When::Moving if track.start_angle == pose.angle => {
                (self.bodies.start(slot), pose, track.motion.into())
            }
            When::Moving => {
                (self.bodies.start(slot), pose.with_angle(track.start_angle), track.motion.into())
            }
            When::Finishing(share) => {
                let by = track.motion.displacement.to_f64() * share;
                (position - by, pose, DMotion::straight(by))
            }
        }
    }

    #[inline]
    fn with_filters<'s>(&self, slot: u32, shape: Placed<'s>) -> Placed<'s>
    where
        'a: 's,
    {
        let (CheckedFilter { part_mask: mask, sensors, .. }, off) =
            (self.filter, self.bodies.disabled_parts().of(slot));
        let parts = PartFilter {
            mask,
            sensors,
            off,
            one_way: self.one_way != OneWay::Skipped,
            ..PartFilter::ALL
        };
        let one_way =
            if self.one_way == OneWay::Solid { Vec2::ZERO } else { self.bodies.one_way(slot) };
        Placed { part_filter: parts, one_way, ..shape }
    }

    /// An image of a body, if its collider is one shape.
    #[inline]
    pub fn target(&self, slot: u32, offset: DVec2) -> Option<Target<'a>> {
        let shape = self.bodies.slots()[slot as usize].shape()?;
        let (origin, pose, motion) = self.start_and_motion(slot);
        let shape = self.with_filters(slot, Placed::new(shape, &pose, origin + offset));
        Some(Target { shape, motion, source: self.source(slot, offset) })
    }

    /// Visits the shapes of an image of a body that a moving box may touch by the time `limit`.
    pub fn targets(
        &self,
        slot: u32,
        offset: DVec2,
        probe: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let Some(collider) = self.bodies.collider_at(slot) else { return };
        let (origin, pose, motion) = self.start_and_motion(slot);
        let source = self.source(slot, offset);
        let path = SweptAabb { by: probe.by - motion.by, ..probe };
        collider.each_shape_along(&pose, origin + offset, path, limit, |shape, cell| {
            let mut shape = self.with_filters(slot, shape);
            if cell.is_some() {
                // The body's own direction is not mirrored along with a tile.
                let way = shape.one_way.to_f64();
                shape.one_way = DVec2::new(shape.frame.x.dot(way), shape.frame.y.dot(way)).to_f32();
            }
            visit(&Target { shape, motion, source: HitSource { cell, ..source } });
        });
    }

    /// The seams between a map's tiles are no surfaces, so the normal at a tile's corner is the
    /// whole map's.
    #[inline]
    pub fn resolve_normal(
        &self,
        toi: &mut TimeOfImpact,
        mover: &Placed<'_>,
        by: DVec2,
        target: &Target<'_>,
    ) {
        let HitSource { body, cell, offset, .. } = target.source;
        if toi.at_corner && cell.is_some() {
            // Nor does water on a floor change the floor's normal.
            let is_sensor = target.source.touch(&target.shape, toi.parts[1]).sensor;
            let filter = if is_sensor { self.filter } else { self.filter.solid_only() };
            let map = Self { only: Some((body.slot, offset)), filter, ..*self };
            corner_normal::resolve(
                toi,
                &Placed { travel: by.length(), ..*mover },
                by - target.motion.by,
                &map,
            );
        }
    }

    /// The sweep of a mover against one target.
    pub fn sweep(&self, mover: &Placed<'_>, motion: DMotion, target: &Target<'_>) -> Option<Hit> {
        let mut toi = sweep(mover, motion, &target.shape, target.motion)?;
        self.resolve_normal(&mut toi, mover, motion.by, target);
        Some(target.hit(toi))
    }

    /// A hit from [`Target::each_part`], with the whole map's normal if it is on a tile.
    pub fn with_map_normal(
        &self,
        hit: Hit,
        mover: &Placed<'_>,
        motion: DMotion,
        target: &Target<'_>,
    ) -> Hit {
        let part = Target { shape: target.shape.only(hit.part), ..*target };
        hit.cell.and_then(|_| self.sweep(mover, motion, &part)).unwrap_or(hit)
    }

    #[inline(always)]
    pub fn plain_hit(&self, slot: u32, offset: DVec2, toi: TimeOfImpact) -> Hit {
        Hit::new(self.source(slot, offset).plain_touch(0, false), toi)
    }

    /// The sweep of a bullet or a ray against a body that is a plain circle or box, read from its slot
    /// alone. It runs the kernels that [`route::sweep`](crate::narrow_phase::route::sweep) names for those.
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
                    (self.bodies.start(slot), self.bodies.motion(slot).into())
                }
                _ => (state.position.to_f64(), DMotion::NONE),
            };
            let circle = DCircle { center: DVec2::ZERO, radius: solid.radius };
            cast.against_circle(origin + offset, circle, motion, 0).into()
        } else if cast.radius == 0.0 && (!state.moving || self.when == When::Now) {
            cast.against_box(state.position.to_f64() + offset, &solid, DVec2::ZERO).into()
        } else {
            Verdict::Undecided
        }
    }
}
