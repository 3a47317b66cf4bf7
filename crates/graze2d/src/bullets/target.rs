//! A target is one image of a body, as bullets meet it in bulk: up to eight bounding circles that one
//! SIMD test checks, and what the exact test then needs. The circles hold the body through the whole
//! of its turn, and round the corners of its path. A body of over eight circles is two targets.

use super::BulletHit;
use super::batch::BulletCast;
use super::body_cast::cast_at_body;
use crate::bodies::{Bodies, Slot};
use crate::collider::turning_margin;
use crate::math::simd::{LANES, Lanes, load, set_lanes};
use crate::math::tolerance::{EPSILON, F32_ROUNDING, MIN_CIRCLE_PADDING, MIN_DIVISOR};
use crate::math::{Aabb, Affine, DVec2, Ordered, Vec2};
use crate::narrow_phase::kernels::circle_of;
use crate::narrow_phase::route::SweepRoute;
use crate::narrow_phase::{DMotion, Limit, Placed, TimeOfImpact, route};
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
    lanes: u64,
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
            None => context.bodies.has_no_tile_in(id.slot, &bullet.aabb(), true),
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
        let (source, mut first) = (&self.source, None::<TimeOfImpact>);
        for part in near_parts {
            let layers = if is_plain { u32::MAX } else { parts[part].layers };
            if layers & settings.part_mask != 0
                && let Some(toi) =
                    cast.against_circle(shape.origin(), circle_of(shape, part), self.motion, part)
            {
                let is_sensor = source.sensor || (has_sensors && parts[part].sensor);
                if is_sensor || settings.piercing {
                    let hit = Hit::new(source.plain_touch(part, is_sensor), toi);
                    hits.push(BulletHit { bullet: index, hit });
                } else if toi.t == 0.0 && !has_sensors {
                    // Parts come in order, so no later one can beat a hit at time 0.
                    first = first.filter(|first| first.t as f32 == 0.0).or(Some(toi));
                    break;
                } else if first.is_none_or(|first| (toi.t as f32) < first.t as f32) {
                    first = Some(toi);
                }
            }
        }
        if let Some(toi) = first {
            let hit = Hit::new(source.plain_touch(toi.parts[1], false), toi);
            hits.push(BulletHit { bullet: index, hit });
        }
    }
}

impl TargetCircles {
    /// A bit for each circle that a bullet may touch. `STILL` promises that neither side moves.
    #[inline(always)]
    pub fn lanes_hit<S: Simd, const STILL: bool>(
        &self,
        simd: S,
        at: Vec2,
        by: Vec2,
        radius: f32,
    ) -> u64 {
        let (from, by) = (at - self.origin, by - self.by);
        let (mut x, mut y) = (load(simd, &self.x) - from.x, load(simd, &self.y) - from.y);
        if !STILL {
            let inverse = 1.0 / by.dot(by).at_least(MIN_DIVISOR);
            let t = ((x * by.x + y * by.y) * inverse).max(0.0).min(1.0);
            (x, y) = (x - t * by.x, y - t * by.y);
        }
        let reach = load(simd, &self.radius) + radius;
        (x * x + y * y).simd_le(reach * reach).to_bitmask() & self.lanes
    }

    /// An AABB around the circles' whole move.
    #[inline(always)]
    pub fn aabb(&self) -> Aabb {
        let reach = |centers: &Lanes, sign: f32| {
            let [a, b, c, d, e, f, g, h]: Lanes =
                core::array::from_fn(|lane| centers[lane] * sign + self.radius[lane]);
            let [a, b, c, d] = [a.at_least(e), b.at_least(f), c.at_least(g), d.at_least(h)];
            f64::from(a.at_least(c).at_least(b.at_least(d)) * sign)
        };
        let [min, max] =
            [-1.0, 1.0].map(|sign| DVec2::new(reach(&self.x, sign), reach(&self.y, sign)));
        Aabb::spanning(min, max).moved(self.origin.to_f64()).swept(self.by.to_f64())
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
    pub fn each_target(
        &self,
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
        let ([along_x, along_y], scale) =
            ([frame.x, frame.y].map(DVec2::to_f32), shape.scale as f32);
        let placed = |x: &Lanes, y: &Lanes, radius: &Lanes, lanes: u8| {
            let center = |lane: usize| along_x * x[lane] + along_y * y[lane];
            let [x, y]: [Lanes; 2] = [
                core::array::from_fn(|lane| center(lane).x),
                core::array::from_fn(|lane| center(lane).y),
            ];
            let radius = core::array::from_fn(|lane| {
                radius[lane] * scale + (x[lane].abs() + y[lane].abs()) * swing + slack as f32
            });
            let (origin, by) = (frame.origin.to_f32(), motion.by.to_f32());
            TargetCircles { x, y, radius, origin, by, lanes: lanes.into() }
        };

        let compiled = shape.compiled;
        let form = Form::Other;
        let is_plain = PlainTarget::suits(bodies, &Target { shape, motion, source });
        let info = TargetInfo { source, frame: shape.frame, motion, form, is_plain };
        let is_circles = route::sweep(false, &shape, motion.turn != 0.0) == SweepRoute::Circles;
        if !(is_circles && is_plain_motion) && compiled.circles.len() != 1 {
            let (Vec2 { x, y }, radius) = (compiled.enclosing.center, compiled.enclosing.radius);
            return visit(placed(&[x; LANES], &[y; LANES], &[radius; LANES], 1), info);
        }
        for (first, parts) in (0..).step_by(LANES).zip(&compiled.circles) {
            let mut lanes = parts.lanes;
            if !(compiled.is_plain && shape.part_filter.disabled.is_empty()) {
                let is_met = |part: usize| compiled.parts[part].mask != 0 && shape.admits(part);
                let others = set_lanes(lanes.into()).filter(|lane| !is_met(first + lane));
                lanes = others.fold(lanes, |lanes, lane| lanes & !(1 << lane));
            }
            let form = if is_circles && is_plain_motion {
                Form::Circles { first_part: first as u8 }
            } else {
                form
            };
            visit(placed(&parts.x, &parts.y, &parts.radius, lanes), TargetInfo { form, ..info });
        }
    }
}
