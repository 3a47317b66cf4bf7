//! The broad phase for bullets, rebuilt from the bodies for each cast. A spatial hash maps the
//! midpoint of a bullet's move to nearby targets, and each target has up to eight bounding circles
//! that one SIMD test checks. Both are conservative, but only for bullets within `max_radius`,
//! `max_move` and `range`; other bullets must use the world's grid.

use super::batch::Batch;
use crate::broad_phase::SpatialHash;
use crate::collider::turning_margin;
use crate::limits;
use crate::math::simd::{LANES, Lanes, load};
use crate::math::tolerance::{
    BULLET_PADDING, EPSILON, F32_ROUNDING, MIN_CIRCLE_PADDING, MIN_DIVISOR,
};
use crate::math::{Aabb, DCircle, DVec2, Ordered, Rect, Vec2};
use crate::narrow_phase::kernels::circle_of;
use crate::narrow_phase::route::SweepRoute;
use crate::narrow_phase::{DMotion, route};
use crate::scene::{HitSource, QueryContext};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

#[derive(Default)]
pub struct Targets {
    pub spatial_hash: SpatialHash,
    /// `circles`, `infos` and `aabbs` each have one entry for each target in the spatial hash.
    pub circles: Vec<TargetCircles>,
    pub infos: Vec<TargetInfo>,
    aabbs: Vec<Rect>,
    /// The parts of each body that is only a few circles, which have a lane each.
    pub circle_parts: Vec<CirclePart>,
    /// The largest bullet radius that the spatial hash is valid for.
    pub max_radius: f32,
    /// The longest move, on each axis, that the spatial hash is valid for.
    pub max_move: f32,
    /// The region in which bullets must start.
    pub range: Rect,
    /// Whether no target moves.
    pub is_still: bool,
}

/// Up to eight circles, relative to `origin`, that bound a body or some of its parts through the
/// whole of its turn, and round the corners of its path.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct TargetCircles {
    x: Lanes,
    y: Lanes,
    radius: Lanes,
    origin: Vec2,
    by: Vec2,
    /// A bit for each lane that holds a circle.
    lanes: u64,
}

/// What the narrow phase needs to know of a target.
#[derive(Clone, Copy)]
pub struct TargetInfo {
    pub source: HitSource,
    pub layers: u32,
    pub origin: DVec2,
    pub motion: DMotion,
    /// The index in `circle_parts` of lane 0's part; `None` if the one circle bounds a whole body.
    pub first_part: Option<usize>,
    pub has_sensors: bool,
}

#[derive(Clone, Copy)]
pub struct CirclePart {
    pub circle: DCircle,
    /// The part's index in its shape.
    pub index: usize,
    pub layers: u32,
    pub sensor: bool,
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
}

/// The largest of the sizes, leaving out bad ones and outliers of over 8 times the nonzero mean.
fn max_without_outliers(sizes: impl Iterator<Item = f32> + Clone) -> f32 {
    let sizes = sizes.filter(|size| (0.0..=limits::COORDINATE).contains(size));
    let nonzero = sizes.clone().filter(|&size| size > 0.0);
    let (count, sum) = nonzero.fold((0.0, 0.0), |(n, sum), size| (n + 1.0, sum + size));
    sizes.filter(|size| size * count <= 8.0 * sum).fold(0.0, f32::at_least)
}

impl Targets {
    /// The radius and the move that cover most of a batch, estimated from a sample.
    fn typical_limits(batch: &Batch<'_>) -> [f32; 2] {
        let sample = (0..batch.at.len()).step_by(batch.at.len() / 97 + 1);
        let radius = max_without_outliers(sample.clone().map(|index| batch.settings(index).radius));
        let moves = sample.map(|index| DVec2::from(batch.by(index)).largest() as f32);
        [radius, max_without_outliers(moves)]
    }

    /// Whether many bullets of the batch are too large or too fast for the spatial hash.
    pub fn is_outgrown(&self, batch: &Batch<'_>) -> bool {
        let fits = |index| {
            batch.settings(index).radius <= self.max_radius
                && DVec2::from(batch.by(index)).largest() as f32 <= self.max_move
        };
        (0..batch.at.len()).step_by(37).filter(|&index| !fits(index)).count() > 2 && {
            let [radius, max_move] = Self::typical_limits(batch);
            radius > self.max_radius || max_move > self.max_move
        }
    }

    /// Builds the targets for about `count` bullets like those of `batch`. Returns false if it is
    /// cheaper to query the world's grid for each bullet.
    #[inline]
    pub fn prepare(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, count: usize) -> bool {
        count >= 4 * context.bodies.slots().len() + 32 && self.build(context, batch, count)
    }

    fn build(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, count: usize) -> bool {
        let bodies = context.bodies;
        let [radius, max_move] = Self::typical_limits(batch);
        (self.max_radius, self.max_move) = (radius, (max_move * 1.125).at_most(limits::COORDINATE));
        let [(left, right), (bottom, top)] = bodies.wrap().0.map(|period| {
            if period == 0.0 {
                return (-limits::COORDINATE, limits::COORDINATE);
            }
            self.max_radius = self.max_radius.at_most(period * 0.5);
            self.max_move = self.max_move.at_most(period);
            (0.0, period)
        });
        self.range = Rect::new([left, bottom], [right, top]);
        self.circles.clear();
        self.infos.clear();
        self.aabbs.clear();
        self.circle_parts.clear();

        // Bullets are looked up by their midpoints, so each AABB grows by half a move as well.
        let pad = f64::from(self.max_radius) + 0.5 * f64::from(self.max_move);
        let midpoints = self.range.to_f64().grown(0.5 * f64::from(self.max_move));
        let slots = 0..bodies.slots().len() as u32;
        for slot in slots.filter(|&slot| bodies.state(slot).is_present() && context.admits(slot)) {
            let aabb = bodies.aabb(slot, true).to_f64().grown(pad * f64::from(BULLET_PADDING));
            for offset in bodies.wrap().images(midpoints, aabb) {
                let rounding = f64::from(F32_ROUNDING)
                    * (aabb.center.largest() + aabb.half.largest() + offset.largest());
                self.add(context, slot, offset, aabb.moved(offset).grown(rounding), rounding);
            }
        }
        self.is_still = self.circles.iter().all(|packed| packed.by == Vec2::ZERO);
        self.spatial_hash.rebuild(&self.aabbs, count)
    }

    /// Adds one image of a body. `aabb` holds the midpoint of every bullet that could hit it, and
    /// `rounding` bounds the `f32` error of coordinates there.
    fn add(
        &mut self,
        context: &QueryContext<'_>,
        slot: u32,
        offset: DVec2,
        aabb: Aabb,
        rounding: f64,
    ) {
        let (source, layers) = (context.source(slot, offset), context.bodies.state(slot).layers);
        let target = context.target(slot, offset);
        let (origin, motion) =
            target.as_ref().map_or((aabb.center, DMotion::NONE), |t| (t.shape.origin(), t.motion));
        let size = aabb.half.largest() + target.as_ref().map_or(0.0, |target| target.shape.reach());
        let slack = if motion.turn == 0.0 {
            EPSILON * size
        } else {
            2.0 * turning_margin(size, motion.by, motion.turn)
        };
        let has_sensors = target.as_ref().is_some_and(|target| target.shape.compiled.has_sensors);
        let pad = (f64::from(self.max_radius) + 0.5 * f64::from(self.max_move))
            * f64::from(BULLET_PADDING);
        let mut push_target = |first_part, circles: &mut dyn Iterator<Item = DCircle>| {
            let mut packed = TargetCircles::default();
            (packed.origin, packed.by) = (origin.to_f32(), motion.by.to_f32());
            let (mut min, mut max) = (DVec2::splat(f64::INFINITY), DVec2::splat(f64::NEG_INFINITY));
            for (lane, DCircle { center, radius }) in (0..LANES).zip(circles) {
                // Bound a circle from the middle of its arc, or in a wide turn by its whole orbit.
                let (center, swing) = match motion.turn {
                    0.0 => (center, 0.0),
                    turn if turn.abs() < 2.0 => (
                        center.turned(DVec2::polar(0.5 * turn)),
                        center.length() * 0.5 * turn.abs(),
                    ),
                    _ => (DVec2::ZERO, center.length()),
                };
                (packed.x[lane], packed.y[lane]) = (center.x as f32, center.y as f32);
                packed.radius[lane] =
                    (radius + swing + slack + rounding + MIN_CIRCLE_PADDING) as f32;
                packed.lanes |= 1 << lane;
                let half = DVec2::splat(f64::from(packed.radius[lane]) + pad);
                (min, max) = (min.at_most(center - half), max.at_least(center + half));
            }
            self.circles.push(packed);
            self.infos.push(TargetInfo { source, layers, origin, motion, first_part, has_sensors });
            let around = Aabb::spanning(min, max).moved(origin).swept(motion.by);
            let (min, max) = (around.min().at_least(aabb.min()), around.max().at_most(aabb.max()));
            self.aabbs.push(Rect::new(min.to_f32(), max.at_least(min).to_f32()));
        };
        let turns = motion.turn != 0.0;
        let has_new_parts = context.bodies.has_switched_parts(slot);
        let bounding_circle = match target.map(|target| target.shape) {
            Some(shape)
                if route::sweep(false, &shape, turns) == SweepRoute::Circles
                    && !context.bodies.is_bent(slot)
                    && !has_new_parts =>
            {
                let first = self.circle_parts.len();
                let parts = shape.compiled.parts.iter().enumerate();
                let parts = parts.filter(|&(index, part)| part.mask != 0 && shape.admits(index));
                self.circle_parts.extend(parts.map(|(index, part)| CirclePart {
                    circle: circle_of(&shape, index),
                    index,
                    layers: part.layers,
                    sensor: part.sensor || source.sensor,
                }));
                for start in (first..self.circle_parts.len()).step_by(LANES) {
                    let parts = &self.circle_parts[start..];
                    push_target(Some(start), &mut parts.iter().map(|part| part.circle));
                }
                return;
            }
            Some(shape) => {
                let circle = shape.compiled.enclosing;
                let center = shape.frame.vector(circle.center.to_f64());
                // A new part waits at the end of the move.
                let wait = if has_new_parts { motion.by.length() } else { 0.0 };
                let detour = context.bodies.detour(slot).length() + wait;
                DCircle { center, radius: f64::from(circle.radius) * shape.scale + detour }
            }
            None => DCircle { center: DVec2::ZERO, radius: aabb.half.length() },
        };
        push_target(None, &mut [bounding_circle].into_iter());
    }
}
