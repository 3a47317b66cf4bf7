//! Wrap-around: a body stands for all its images, a whole number of periods apart.

use crate::error::Result;
use crate::math::{Bounds, Circle, Ordered, Pose, Rect, Vec2, Wide, check, floor};
use crate::shape::{Shape, extent_of};
use core::hint::select_unpredictable;

/// The period on each axis; 0 where the world does not wrap.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wrap(pub [f32; 2]);

impl Wrap {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0[0].to_bits() | self.0[1].to_bits() != 0
    }

    /// The image of `point` that lies in the world.
    #[inline]
    pub fn home(&self, point: Vec2) -> Vec2 {
        if self.is_on() { self.wide_home(point.wide()) } else { point }
    }

    pub fn wide_home(&self, point: Wide) -> Vec2 {
        let home = |value: f64, period: f32| {
            if period == 0.0 || (value >= 0.0 && (value as f32) < period) {
                return value as f32;
            }
            let rest = libm::fmod(value, period.into());
            let home = (if rest < 0.0 { rest + f64::from(period) } else { rest }) as f32;
            if home < period { home + 0.0 } else { 0.0 }
        };
        Vec2::new(home(point.x, self.0[0]), home(point.y, self.0[1]))
    }

    /// The whole periods nearest to `apart`.
    #[inline]
    pub fn laps(&self, apart: Wide) -> Wide {
        let laps = |apart: f64, period: f64| {
            if period == 0.0 { 0.0 } else { floor(apart / period + 0.5) as f64 * period }
        };
        Wide::new(laps(apart.x, self.0[0].into()), laps(apart.y, self.0[1].into()))
    }

    /// The same for two points of the world's span, with no division.
    #[inline(always)]
    pub fn lap(&self, apart: Wide) -> Wide {
        let lap = |apart: f64, period: f64| {
            select_unpredictable(2.0 * apart.abs() > period, period.copysign(apart), 0.0)
        };
        Wide::new(lap(apart.x, self.0[0].into()), lap(apart.y, self.0[1].into()))
    }

    /// Whether two bodies that reach so far together, on each axis, can meet only at the image
    /// whose position is nearest.
    #[inline]
    pub fn has_one_image(&self, reach: Vec2) -> bool {
        let mut axes = self.0.into_iter().zip([reach.x, reach.y]);
        axes.all(|(period, reach)| period == 0.0 || reach < 0.49 * period)
    }

    /// A box within which a body has no other image in the world's span.
    pub fn interior(&self) -> Rect {
        let [x, y] = self.0.map(|period| match period {
            0.0 => [f32::NEG_INFINITY, f32::INFINITY],
            _ => [1e-5 * period, 0.999_99 * period],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }

    /// The offsets at which an image of `target` overlaps `region`, and perhaps a few more. Without
    /// wrapping that is zero alone.
    #[inline]
    pub fn images(&self, region: Bounds, target: Bounds) -> impl Iterator<Item = Wide> + use<> {
        let (apart, half) = (region.center - target.center, region.half + target.half);
        let axis = |apart: f64, half: f64, period: f64| {
            let laps = if period == 0.0 {
                0..1
            } else {
                // Nothing that passed its checks spans more, and a wider search finds nothing new.
                let (apart, half) = (apart / period, (half / period + 1e-6).at_most(96.0));
                floor(apart - half).saturating_add(1)..floor(apart + half).saturating_add(1)
            };
            laps.map(move |laps| laps as f64 * period)
        };
        let xs = axis(apart.x, half.x, self.0[0].into());
        axis(apart.y, half.y, self.0[1].into())
            .flat_map(move |y| xs.clone().map(move |x| Wide::new(x, y)))
    }

    /// `region` with all that is within `distance` of it, but no more than a period around it.
    pub fn grow(&self, region: Bounds, distance: f64) -> Bounds {
        let margin = self.clip(Bounds::around(Wide::ZERO, distance)).half;
        Bounds { half: region.half + margin, ..region }
    }

    /// `region`, cut down to a period each way from its centre.
    pub fn clip(&self, region: Bounds) -> Bounds {
        let clip =
            |half: f64, period: f32| if period == 0.0 { half } else { half.at_most(period.into()) };
        Bounds {
            half: Wide::new(clip(region.half.x, self.0[0]), clip(region.half.y, self.0[1])),
            ..region
        }
    }

    /// Whether a circle of this radius is at most a period wide.
    #[inline(always)]
    pub fn holds(&self, radius: f32) -> bool {
        !self.is_on() || self.0.iter().all(|&period| period == 0.0 || radius <= period * 0.5)
    }

    #[inline]
    pub fn check_radius(&self, radius: f32) -> Result<()> {
        check::that(
            self.holds(radius),
            "radius in a wrapped world",
            radius,
            "at most half a period",
        )
    }

    /// Checks a shape at one end of a motion that has this `turn`.
    #[inline]
    pub fn check_shape(&self, shape: &Shape, pose: &Pose, turn: f32) -> Result<()> {
        if self.holds(shape.reach() * pose.scale) {
            return Ok(());
        }
        self.check_circles(shape.mesh().hull.iter().copied(), pose, turn)
    }

    /// Likewise for circles that have the convex hull of a shape. There is at least one.
    #[inline(never)]
    pub fn check_circles(
        &self,
        circles: impl Iterator<Item = Circle>,
        pose: &Pose,
        turn: f32,
    ) -> Result<()> {
        let mut reach = 0f32;
        let measure =
            |circle: &Circle| reach = reach.at_least(circle.center.length() + circle.radius);
        let Rect { min, max } = extent_of(circles.inspect(measure), pose);
        self.check_width("width of a body along an axis that wraps", max - min)?;
        let reach = reach * pose.scale;
        let along = |min: f32, max: f32| (max.at_least(-min) + reach * turn.abs()).at_most(reach);
        self.check_reach(Vec2::new(along(min.x, max.x), along(min.y, max.y)))
    }

    /// With room for the rounding of an extent.
    pub fn check_width(&self, what: &'static str, size: Vec2) -> Result<()> {
        self.check_span(what, size, 1.000_01, "at most a period")
    }

    pub fn check_reach(&self, reaches: Vec2) -> Result<()> {
        let what = "reach of a shape along an axis that wraps, with its turn";
        self.check_span(what, reaches, 16.0, "at most 16 periods")
    }

    #[inline]
    pub fn check_move(&self, by: Vec2) -> Result<()> {
        self.check_span("move in a wrapped world", by, 16.0, "at most 16 periods")
    }

    #[inline]
    fn check_span(
        &self,
        what: &'static str,
        span: Vec2,
        periods: f32,
        expected: &'static str,
    ) -> Result<()> {
        let mut axes = self.0.into_iter().zip([span.x, span.y]);
        axes.try_for_each(|(period, span)| {
            check::that(period == 0.0 || span.abs() <= periods * period, what, span, expected)
        })
    }
}
