//! The targets laid out for a stream of bullets: a screen that skips empty space, and circles
//! that reject most of the rest in one vector.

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
    /// One of each of these for each target on the screen.
    pub covers: Vec<TargetCircles>,
    pub infos: Vec<TargetInfo>,
    rects: Vec<Rect>,
    /// The parts of bodies that are a few circles.
    pub discs: Vec<CirclePart>,
    /// The screen holds for bullets of at most this radius, and this move on each axis.
    pub radius: f32,
    pub stride: f32,
    /// And only for those that start in here.
    pub range: Rect,
    /// Whether no target moves.
    pub is_still: bool,
}

/// Up to eight circles around a body or some of its parts, all through its turn.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct TargetCircles {
    x: Lanes,
    y: Lanes,
    radius: Lanes,
    origin: Vec2,
    by: Vec2,
    lanes: u64,
}

/// What the exact test needs.
#[derive(Clone, Copy)]
pub struct TargetInfo {
    pub source: HitSource,
    pub layers: u32,
    pub origin: DVec2,
    pub motion: DMotion,
    /// Where the parts that the cover's lanes stand for start; `None` if it is just a bound.
    pub discs: Option<usize>,
    pub has_sensors: bool,
}

#[derive(Clone, Copy)]
pub struct CirclePart {
    pub disc: DCircle,
    pub part: usize,
    pub layers: u32,
    pub sensor: bool,
}

impl TargetCircles {
    /// The circles that a bullet may touch.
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
            let t = ((x * by.x + y * by.y) * (1.0 / by.dot(by).at_least(MIN_DIVISOR)))
                .max(0.0)
                .min(1.0);
            (x, y) = (x - t * by.x, y - t * by.y);
        }
        let reach = load(simd, &self.radius) + radius;
        (x * x + y * y).simd_le(reach * reach).to_bitmask() & self.lanes
    }
}

/// The largest of some sizes, leaving out those that are bad or far above the rest.
fn usual_most(sizes: impl Iterator<Item = f32> + Clone) -> f32 {
    let sizes = sizes.filter(|size| (0.0..=limits::COORDINATE).contains(size));
    let (count, sum) = sizes
        .clone()
        .filter(|&size| size > 0.0)
        .fold((0.0, 0.0), |(n, sum), size| (n + 1.0, sum + size));
    sizes.filter(|size| size * count <= 8.0 * sum).fold(0.0, f32::at_least)
}

impl Targets {
    /// The radius and the stride that suit most of a batch, judged from a sample.
    fn needs(batch: &Batch<'_>) -> [f32; 2] {
        let sample = (0..batch.at.len()).step_by(batch.at.len() / 97 + 1);
        let radius = usual_most(sample.clone().map(|index| batch.settings(index).radius));
        [radius, usual_most(sample.map(|index| DVec2::from(batch.by(index)).largest() as f32))]
    }

    /// Whether many bullets of the batch are too large or too fast for the screen.
    pub fn is_outgrown(&self, batch: &Batch<'_>) -> bool {
        let fits = |index| {
            batch.settings(index).radius <= self.radius
                && DVec2::from(batch.by(index)).largest() as f32 <= self.stride
        };
        (0..batch.at.len()).step_by(37).filter(|&index| !fits(index)).count() > 2 && {
            let [radius, stride] = Self::needs(batch);
            radius > self.radius || stride > self.stride
        }
    }

    /// Lays out the scene for about `count` bullets like those of `batch`. Returns false if asking
    /// the world's own index for each is cheaper.
    #[inline]
    pub fn prepare(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, count: usize) -> bool {
        count >= 4 * context.bodies.slots().len() + 32 && self.draw(context, batch, count)
    }

    fn draw(&mut self, context: &QueryContext<'_>, batch: &Batch<'_>, count: usize) -> bool {
        let (bodies, [radius, stride]) = (context.bodies, Self::needs(batch));
        (self.radius, self.stride) = (radius, (stride * 1.125).at_most(limits::COORDINATE));
        let [(left, right), (bottom, top)] = bodies.wrap().0.map(|period| {
            if period == 0.0 {
                return (-limits::COORDINATE, limits::COORDINATE);
            }
            (self.radius, self.stride) =
                (self.radius.at_most(period * 0.5), self.stride.at_most(period));
            (0.0, period)
        });
        self.range = Rect::new([left, bottom], [right, top]);
        self.covers.clear();
        self.infos.clear();
        self.rects.clear();
        self.discs.clear();

        let pad = f64::from(self.radius) + 0.5 * f64::from(self.stride);
        let middles = self.range.to_f64().grown(0.5 * f64::from(self.stride));
        for slot in (0..bodies.slots().len() as u32)
            .filter(|&slot| bodies.state(slot).is_present() && context.admits(slot))
        {
            let bounds = bodies.aabb(slot, true).to_f64().grown(pad * f64::from(BULLET_PADDING));
            for offset in bodies.wrap().images(middles, bounds) {
                let rounding = f64::from(F32_ROUNDING)
                    * (bounds.center.largest() + bounds.half.largest() + offset.largest());
                self.add(context, slot, offset, bounds.moved(offset).grown(rounding), rounding);
            }
        }
        self.is_still = self.covers.iter().all(|cover| cover.by == Vec2::ZERO);
        self.spatial_hash.draw(&self.rects, count)
    }

    fn add(
        &mut self,
        context: &QueryContext<'_>,
        slot: u32,
        offset: DVec2,
        bounds: Aabb,
        rounding: f64,
    ) {
        let (source, layers) = (context.source(slot, offset), context.bodies.state(slot).layers);
        let target = context.target(slot, offset);
        let (origin, motion) = target
            .as_ref()
            .map_or((bounds.center, DMotion::NONE), |t| (t.shape.origin(), t.motion));
        let size =
            bounds.half.largest() + target.as_ref().map_or(0.0, |target| target.shape.reach());
        let slack = if motion.turn == 0.0 {
            EPSILON * size
        } else {
            2.0 * turning_margin(size, motion.by, motion.turn)
        };
        let has_sensors = target.as_ref().is_some_and(|target| target.shape.compiled.has_sensors);
        let pad =
            (f64::from(self.radius) + 0.5 * f64::from(self.stride)) * f64::from(BULLET_PADDING);
        let mut stand = |discs: Option<usize>, circles: &mut dyn Iterator<Item = DCircle>| {
            let mut cover = TargetCircles {
                origin: origin.to_f32(),
                by: motion.by.to_f32(),
                ..TargetCircles::default()
            };
            let (mut min, mut max) = (DVec2::splat(f64::INFINITY), DVec2::splat(f64::NEG_INFINITY));
            for (lane, DCircle { center, radius }) in (0..LANES).zip(circles) {
                // Around the middle of its arc; or, for a wide turn, the whole orbit.
                let (center, swing) = match motion.turn {
                    0.0 => (center, 0.0),
                    turn if turn.abs() < 2.0 => (
                        center.turned(DVec2::polar(0.5 * turn)),
                        center.length() * 0.5 * turn.abs(),
                    ),
                    _ => (DVec2::ZERO, center.length()),
                };
                (cover.x[lane], cover.y[lane]) = (center.x as f32, center.y as f32);
                cover.radius[lane] =
                    (radius + swing + slack + rounding + MIN_CIRCLE_PADDING) as f32;
                cover.lanes |= 1 << lane;
                let half = DVec2::splat(f64::from(cover.radius[lane]) + pad);
                (min, max) = (min.at_most(center - half), max.at_least(center + half));
            }
            self.covers.push(cover);
            self.infos.push(TargetInfo { source, layers, origin, motion, discs, has_sensors });
            let around = Aabb::spanning(min, max).moved(origin).swept(motion.by);
            let (min, max) =
                (around.min().at_least(bounds.min()), around.max().at_most(bounds.max()));
            self.rects.push(Rect::new(min.to_f32(), max.at_least(min).to_f32()));
        };
        match target.map(|target| target.shape) {
            Some(shape)
                if route::sweep(false, &shape, motion.turn != 0.0) == SweepRoute::Circles =>
            {
                let first = self.discs.len();
                let parts = shape
                    .compiled
                    .parts
                    .iter()
                    .enumerate()
                    .filter(|&(part, piece)| piece.mask != 0 && shape.admits(part));
                self.discs.extend(parts.map(|(part, piece)| CirclePart {
                    disc: circle_of(&shape, part),
                    part,
                    layers: piece.layers,
                    sensor: piece.sensor || source.sensor,
                }));
                for start in (first..self.discs.len()).step_by(LANES) {
                    stand(Some(start), &mut self.discs[start..].iter().map(|part| part.disc));
                }
            }
            Some(shape) => {
                let circle = shape.compiled.enclosing;
                let center = shape.frame.vector(circle.center.to_f64());
                stand(
                    None,
                    &mut [DCircle { center, radius: f64::from(circle.radius) * shape.scale }]
                        .into_iter(),
                );
            }
            None => stand(
                None,
                &mut [DCircle { center: DVec2::ZERO, radius: bounds.half.length() }].into_iter(),
            ),
        }
    }
}
