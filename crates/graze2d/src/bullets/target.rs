//! A target is one image of a body, as bullets meet it in bulk: up to eight bounding circles that one
//! SIMD test checks, and what the exact test then needs. The circles hold the body through the whole
//! of its turn, and round the corners of its path. A body of over eight circles is two targets.

use super::BulletHit;
use super::batch::BulletCast;
use super::body_cast::cast_at_body;
use crate::bodies::{Bodies, Slot};
use crate::collider::{TileFilter, turning_margin};
use crate::math::simd::{LANES, Lanes, OrderedLanes, load, set_lanes, splat};
use crate::math::tolerance::{EPSILON, F32_ROUNDING, MIN_CIRCLE_PADDING, MIN_DIVISOR};
use crate::math::{Aabb, Affine, Circle, DVec2, Ordered, Vec2};
use crate::narrow_phase::kernels::circle_of;
use crate::narrow_phase::route::SweepRoute;
use crate::narrow_phase::{DMotion, Limit, Placed, route};
use crate::scene::{Hit, HitSource, PlainTarget, QueryContext, Target};
use crate::shape::CompiledShape;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// One image of a body.
#[derive(Clone, Copy)]
pub struct Image {
    pub slot: u32,
    pub offset: DVec2,
    /// Around its whole motion.
    pub aabb: Aabb,
}

/// Circles that are relative to `origin`, which moves `by`.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct TargetCircles {
    x: Lanes,
    y: Lanes,
    radius: Lanes,
    origin: Vec2,
    pub by: Vec2,
    /// A bit for each lane that holds a circle.
    lanes: u8,
}

/// What the narrow phase needs to know of a target.
#[derive(Clone, Copy)]
pub struct TargetInfo {
    pub source: HitSource,
    pub frame: Affine,
    pub motion: DMotion,
    pub form: Form,
    /// Whether it suits as a [`PlainTarget`].
    is_plain: bool,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Each lane is a part that is itself a circle, from this part on.
    Circles {
        first_part: u8,
    },
    Other,
}

impl TargetInfo {
    /// Adds a bullet's hits on the target, of whose circles it may touch these `lanes`.
    #[inline(always)]
    pub fn cast(
        &self,
        hits: &mut Vec<BulletHit>,
        context: &QueryContext<'_>,
        bullet: &BulletCast<'_>,
        lanes: u64,
    ) {
        if bullet.settings.ignored.as_slice().contains(&self.source.body) {
            return;
        }
        let body = &context.bodies.slots()[self.source.body.slot()];
        match (self.form, self.shape(body)) {
            (Form::Circles { first_part }, Some(shape)) => {
                let parts = set_lanes(lanes).map(|lane| usize::from(first_part) + lane);
                self.cast_at_circles(hits, bullet, &shape, parts);
            }
            _ => self.cast_at_edges(hits, context, bullet, body),
        }
    }

    #[inline(always)]
    fn shape<'a>(&self, body: &'a Slot) -> Option<Placed<'a>> {
        body.shape().map(|shape| Placed::mapped(shape, self.frame, body.state.scale.into()))
    }

    #[inline(never)]
    fn cast_at_edges(
        &self,
        hits: &mut Vec<BulletHit>,
        context: &QueryContext<'_>,
        bullet: &BulletCast<'_>,
        body: &Slot,
    ) {
        let HitSource { body: id, offset, .. } = self.source;
        let is_done = match body.shape() {
            Some(_) => self.is_plain && self.cast_at_plain(hits, context, bullet, body),
            None => {
                let filter = TileFilter::new(bullet.settings.part_mask, context.filter.sensors);
                context.bodies.has_no_tile_in(id.slot, bullet.aabb(), true, filter)
            }
        };
        if !is_done {
            cast_at_body(hits, &bullet.context(context), bullet, id.slot, offset, &Limit::new(1.0));
        }
    }

    /// Adds a bullet's hit on a plain target, unless it needs the full walk. Returns whether it did.
    #[inline(always)]
    fn cast_at_plain(
        &self,
        hits: &mut Vec<BulletHit>,
        context: &QueryContext<'_>,
        bullet: &BulletCast<'_>,
        body: &Slot,
    ) -> bool {
        let target = PlainTarget { source: &self.source, frame: &self.frame, motion: self.motion };
        let add = |hit| hits.push(BulletHit { bullet: bullet.index, hit });
        (bullet.settings.part_mask != 0 && !bullet.settings.piercing)
            && target.cast(body, (bullet.cast, 1.0), || bullet.context(context), add)
    }

    #[inline(always)]
    fn cast_at_circles(
        &self,
        hits: &mut Vec<BulletHit>,
        &BulletCast { index, cast, settings }: &BulletCast<'_>,
        shape: &Placed<'_>,
        near_parts: impl Iterator<Item = usize>,
    ) {
        let CompiledShape { is_plain, has_sensors, ref parts, .. } = *shape.compiled;
        for part in near_parts {
            let layers = if is_plain { u32::MAX } else { parts[part].layers };
            if layers & settings.part_mask != 0
                && let Some(toi) =
                    cast.against_circle(shape.origin(), circle_of(shape, part), self.motion, part)
            {
                let touch = self.source.plain_part(part, has_sensors && parts[part].sensor);
                hits.push(BulletHit { bullet: index, hit: Hit::new(touch, toi) });
                // Parts come in order, so no later one can beat a solid hit at time 0.
                if toi.t == 0.0 && !(has_sensors | self.source.sensor | settings.piercing) {
                    break;
                }
            }
        }
    }
}

impl TargetCircles {
    /// A bit for each circle that a bullet may touch. With no move, the circles must be still too.
    #[inline(always)]
    pub fn lanes_hit<S: Simd>(
        &self,
        simd: S,
        at: &[f32; 2],
        by: Option<&[f32; 2]>,
        radius: f32,
    ) -> u8 {
        let mut x = load(simd, &self.x) - (splat(simd, at[0]) - self.origin.x);
        let mut y = load(simd, &self.y) - (splat(simd, at[1]) - self.origin.y);
        if let Some(by) = by {
            let (dx, dy) = (splat(simd, by[0]) - self.by.x, splat(simd, by[1]) - self.by.y);
            let t =
                ((x * dx + y * dy) / (dx * dx + dy * dy + MIN_DIVISOR)).at_least(0.0).at_most(1.0);
            (x, y) = (x - t * dx, y - t * dy);
        }
        let reach = load(simd, &self.radius) + radius;
        (x * x + y * y).simd_le(reach * reach).to_bitmask() as u8 & self.lanes
    }

    /// An AABB around the circles' whole move.
    #[inline(always)]
    pub fn aabb<S: Simd>(&self, simd: S) -> Aabb {
        let (x, y, radius) = (load(simd, &self.x), load(simd, &self.y), load(simd, &self.radius));
        let min = Vec2::new((x - radius).least(), (y - radius).least());
        let max = Vec2::new((x + radius).greatest(), (y + radius).greatest());
        Aabb::spanning(min.to_f64(), max.to_f64())
            .moved(self.origin.to_f64())
            .swept(self.by.to_f64())
    }
}

impl Image {
    /// `None` if no bullet could hit the body.
    #[inline(always)]
    pub fn of(bodies: &Bodies, slot: u32, offset: DVec2) -> Option<Self> {
        let aabb = Some(bodies.aabb(slot, true)).filter(|aabb| !aabb.is_empty())?;
        // The AABB was rounded where the body is.
        let aabb = aabb.to_f64().moved(offset).grown(f64::from(F32_ROUNDING) * offset.largest());
        Some(Self { slot, offset, aabb })
    }

    /// Visits the image's targets, for bullets whose midpoints are within `padding` of any hit.
    #[inline(always)]
    pub fn each_target<S: Simd>(
        &self,
        simd: S,
        context: &QueryContext<'_>,
        padding: f64,
        mut visit: impl FnMut(TargetCircles, TargetInfo),
    ) {
        let (&Self { slot, offset, aabb }, bodies) = (self, context.bodies);
        let target = context.target(slot, offset);
        let reach = target.as_ref().map_or(0.0, |target| target.shape.reach());
        let size = aabb.half.largest() + padding + reach;
        let mut slack = EPSILON * size + MIN_CIRCLE_PADDING;
        slack += f64::from(F32_ROUNDING) * (aabb.center.largest() + offset.largest() + size);
        let Some(Target { shape, motion, source }) = target else {
            let frame = Affine { x: DVec2::X, y: DVec2::X.left(), origin: aabb.center };
            let radius = [(aabb.half.length() + slack) as f32; LANES];
            let circles = TargetCircles {
                radius,
                origin: aabb.center.to_f32(),
                lanes: 1,
                ..Default::default()
            };
            let (source, motion) = (context.source(slot, offset), DMotion::NONE);
            return visit(
                circles,
                TargetInfo { source, frame, motion, form: Form::Other, is_plain: false },
            );
        };

        // A circle that turns is bounded from the middle of its arc.
        let (mut frame, swing) = (shape.frame, (0.5 * motion.turn.abs()).at_most(2.0) as f32);
        if motion.turn != 0.0 {
            frame = frame.turned(DVec2::polar(0.5 * motion.turn));
            slack += 2.0 * turning_margin(size, motion.by, motion.turn);
        }
        let is_plain_motion = !bodies.is_bent(slot) && !bodies.has_switched_parts(slot);
        if !is_plain_motion {
            // A new part waits at the end of the move.
            slack += bodies.detour(slot).length() + motion.by.length();
        }
        let (along_x, along_y, scale) = (frame.x.to_f32(), frame.y.to_f32(), shape.scale as f32);
        let (origin, by, compiled) = (frame.origin.to_f32(), motion.by.to_f32(), shape.compiled);
        let is_circles = is_plain_motion
            && route::sweep(false, &shape, motion.turn != 0.0) == SweepRoute::Circles;
        let is_plain = !is_circles && PlainTarget::suits(bodies, &Target { shape, motion, source });
        let has_parts = is_circles || compiled.circles.len() == 1;
        let (Circle { center, radius }, mut first) = (compiled.enclosing, 0);
        loop {
            let (x, y, radius, lanes) = match compiled
                .circles
                .get(first / LANES)
                .filter(|_| has_parts)
            {
                Some(parts) => {
                    let lanes = lanes_in_play(&shape, first, parts.lanes);
                    (load(simd, &parts.x), load(simd, &parts.y), load(simd, &parts.radius), lanes)
                }
                None if first > 0 => return,
                None => (splat(simd, center.x), splat(simd, center.y), splat(simd, radius), 1),
            };
            let (x, y) = (x * along_x.x + y * along_y.x, x * along_x.y + y * along_y.y);
            let radius = (radius * scale + (x.abs() + y.abs()) * swing + slack as f32).to_array();
            let form =
                if is_circles { Form::Circles { first_part: first as u8 } } else { Form::Other };
            visit(
                TargetCircles { x: x.to_array(), y: y.to_array(), radius, origin, by, lanes },
                TargetInfo { source, frame: shape.frame, motion, form, is_plain },
            );
            first += LANES;
        }
    }
}

/// Those `lanes` of the parts from `first` on that a bullet can meet.
#[inline(always)]
fn lanes_in_play(shape: &Placed<'_>, first: usize, lanes: u8) -> u8 {
    if shape.compiled.is_plain && shape.part_filter.disabled.is_empty() {
        return lanes;
    }
    let is_met = |part: usize| shape.compiled.parts[part].mask != 0 && shape.admits(part);
    let others = set_lanes(lanes.into()).filter(|lane| !is_met(first + lane));
    others.fold(lanes, |lanes, lane| lanes & !(1 << lane))
}
