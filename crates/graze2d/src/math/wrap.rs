//! Wrap-around: a body stands for all its images, a whole number of periods apart.

use super::aabb::Aabb;
use super::dvec2::DVec2;
use super::rect::Rect;
use super::scalar::{Ordered, floor};
use super::tolerance::{F32_ERROR, ROUND_UP};
use super::vec2::Vec2;
use core::hint::select_unpredictable;

/// The period on each axis; 0 where the world does not wrap.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wrap(pub [f32; 2]);

impl Wrap {
    pub fn periods(&self) -> [Option<f32>; 2] {
        self.0.map(|period| (period > 0.0).then_some(period))
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0[0].to_bits() | self.0[1].to_bits() != 0
    }

    /// The image of `point` that lies in the world.
    #[inline]
    pub fn wrap(&self, point: Vec2) -> Vec2 {
        if self.is_on() { self.wrap_f64(point.to_f64()) } else { point }
    }

    pub fn wrap_f64(&self, point: DVec2) -> Vec2 {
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
    pub fn nearest_periods(&self, apart: DVec2) -> DVec2 {
        let nearest_periods = |apart: f64, period: f64| {
            if period == 0.0 { 0.0 } else { floor(apart / period + 0.5) as f64 * period }
        };
        DVec2::new(
            nearest_periods(apart.x, self.0[0].into()),
            nearest_periods(apart.y, self.0[1].into()),
        )
    }

    /// The same for two points of the world's span, with no division.
    #[inline(always)]
    pub fn nearest_period(&self, apart: DVec2) -> DVec2 {
        let nearest_period = |apart: f64, period: f64| {
            select_unpredictable(2.0 * apart.abs() > period, period.copysign(apart), 0.0)
        };
        DVec2::new(
            nearest_period(apart.x, self.0[0].into()),
            nearest_period(apart.y, self.0[1].into()),
        )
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
            _ => [(ROUND_UP - 1.0) * period, period / ROUND_UP],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }

    /// The offsets at which an image of `target` overlaps `region`, and perhaps a few more. Without
    /// wrapping that is zero alone.
    #[inline]
    pub fn images(&self, region: Aabb, target: Aabb) -> impl Iterator<Item = DVec2> + use<> {
        let (apart, half) = (region.center - target.center, region.half + target.half);
        let axis = |apart: f64, half: f64, period: f64| {
            let laps = if period == 0.0 {
                0..1
            } else {
                // Nothing that passed its checks spans more, and a wider search finds nothing new.
                let (apart, half) =
                    (apart / period, (half / period + f64::from(F32_ERROR)).at_most(96.0));
                floor(apart - half).saturating_add(1)..floor(apart + half).saturating_add(1)
            };
            laps.map(move |laps| laps as f64 * period)
        };
        let xs = axis(apart.x, half.x, self.0[0].into());
        axis(apart.y, half.y, self.0[1].into())
            .flat_map(move |y| xs.clone().map(move |x| DVec2::new(x, y)))
    }

    /// `region` with all that is within `distance` of it, but no more than a period around it.
    pub fn grow(&self, region: Aabb, distance: f64) -> Aabb {
        let margin = self.clip(Aabb::around(DVec2::ZERO, distance)).half;
        Aabb { half: region.half + margin, ..region }
    }

    /// `region`, cut down to a period each way from its centre.
    pub fn clip(&self, region: Aabb) -> Aabb {
        let clip =
            |half: f64, period: f32| if period == 0.0 { half } else { half.at_most(period.into()) };
        Aabb {
            half: DVec2::new(clip(region.half.x, self.0[0]), clip(region.half.y, self.0[1])),
            ..region
        }
    }
}
