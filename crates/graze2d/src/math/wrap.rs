//! Wrap-around (periodic boundaries). A body stands for all its *images*: copies of it a whole
//! number of periods apart.
//!
//! [`Wrap`] brings positions into the world's span, `0..period` on each axis that wraps, and finds
//! the offsets of the images that a query has to test.

use super::aabb::Aabb;
use super::dvec2::DVec2;
use super::rect::Rect;
use super::scalar::{Ordered, floor};
use super::tolerance::{F32_ERROR, ONE_IMAGE_REACH, ROUND_UP};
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

    /// The image of `point` that lies in the world's span.
    #[inline]
    pub fn wrap(&self, point: Vec2) -> Vec2 {
        if self.is_on() { self.wrap_f64(point.to_f64()) } else { point }
    }

    pub fn wrap_f64(&self, point: DVec2) -> Vec2 {
        let wrap_axis = |value: f64, period: f32| {
            if period == 0.0 || (value >= 0.0 && (value as f32) < period) {
                return value as f32;
            }
            let rest = libm::fmod(value, period.into());
            let wrapped = (if rest < 0.0 { rest + f64::from(period) } else { rest }) as f32;
            // Rounding to `f32` can reach the period itself. Adding zero turns -0 into 0.
            if wrapped < period { wrapped + 0.0 } else { 0.0 }
        };
        Vec2::new(wrap_axis(point.x, self.0[0]), wrap_axis(point.y, self.0[1]))
    }

    /// The multiple of the period that is nearest to `apart`, on each axis (the minimum image).
    #[inline]
    pub fn nearest_periods(&self, apart: DVec2) -> DVec2 {
        let nearest = |apart: f64, period: f64| {
            if period == 0.0 { 0.0 } else { floor(apart / period + 0.5) as f64 * period }
        };
        DVec2::new(nearest(apart.x, self.0[0].into()), nearest(apart.y, self.0[1].into()))
    }

    /// [`nearest_periods`](Self::nearest_periods) without a division. `apart` must be the
    /// difference of two points in the world's span.
    #[inline(always)]
    pub fn nearest_periods_in_span(&self, apart: DVec2) -> DVec2 {
        let nearest = |apart: f64, period: f64| {
            select_unpredictable(2.0 * apart.abs() > period, period.copysign(apart), 0.0)
        };
        DVec2::new(nearest(apart.x, self.0[0].into()), nearest(apart.y, self.0[1].into()))
    }

    /// Whether two bodies can touch only at the nearest image. `reach` is the sum of their reaches
    /// along each axis.
    #[inline]
    pub fn has_one_image(&self, reach: Vec2) -> bool {
        let mut axes = self.0.into_iter().zip([reach.x, reach.y]);
        axes.all(|(period, reach)| period == 0.0 || reach < ONE_IMAGE_REACH * period)
    }

    /// The world's span less a margin for rounding. An AABB inside it does not cross the seam.
    pub fn interior(&self) -> Rect {
        let [x, y] = self.0.map(|period| match period {
            0.0 => [f32::NEG_INFINITY, f32::INFINITY],
            _ => [(ROUND_UP - 1.0) * period, period / ROUND_UP],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }

    /// The part of the interior that holds no image of `bounds` but its own.
    #[inline]
    pub fn clear_of_images(&self, bounds: &Rect) -> Rect {
        let Rect { min, max } = self.interior();
        // What reaches past one side of the world comes in at the other.
        let past = |Vec2 { x, y }| Vec2::new(x.at_least(0.0), y.at_least(0.0));
        Rect::new(min + past(bounds.max - max), max - past(min - bounds.min))
    }

    /// The offsets at which an image of `target` overlaps `region`, and perhaps a few more. Without
    /// wrapping that is zero alone.
    #[inline]
    pub fn images(&self, region: Aabb, target: Aabb) -> impl Iterator<Item = DVec2> + use<> {
        let (apart, half) = (region.center - target.center, region.half + target.half);
        let axis = |apart: f64, half: f64, period: f64| {
            let counts = if period == 0.0 {
                0..1
            } else {
                // The limits on sizes and moves keep every real contact within 96 periods.
                let half = (half / period + f64::from(F32_ERROR)).at_most(96.0);
                let apart = apart / period;
                floor(apart - half).saturating_add(1)..floor(apart + half).saturating_add(1)
            };
            counts.map(move |count| count as f64 * period)
        };
        let xs = axis(apart.x, half.x, self.0[0].into());
        axis(apart.y, half.y, self.0[1].into())
            .flat_map(move |y| xs.clone().map(move |x| DVec2::new(x, y)))
    }

    /// The offsets at which an image of `target` is in the way of `region` as that moves `by`, and
    /// perhaps a few more. It takes one row of images at a time, in the order of the move.
    #[inline]
    pub fn images_along(
        &self,
        region: Aabb,
        by: DVec2,
        target: Aabb,
    ) -> impl Iterator<Item = DVec2> + use<> {
        let (across, down) = (Self([self.0[0], 0.0]), Self([0.0, self.0[1]]));
        let sign = 1f64.copysign(by.y);
        let mirrored = |aabb: Aabb| Aabb { center: aabb.center * sign, ..aabb };
        down.images(mirrored(region.swept(by)), mirrored(target)).flat_map(move |row| {
            let row = row * sign + DVec2::ZERO;
            let (apart, half) =
                (target.center.y + row.y - region.center.y, region.half.y + target.half.y);
            let time = |height: f64| (height / by.y).at_least(0.0).at_most(1.0);
            let [from, to] =
                if by.y == 0.0 { [0.0, 1.0] } else { [apart - half, apart + half].map(time) };
            let in_row = region.moved(by * from).swept(by * (to - from));
            across.images(in_row, target).map(move |column| column + row)
        })
    }

    /// `region` grown by `distance`, but by at most a period along an axis that wraps.
    pub fn grow(&self, region: Aabb, distance: f64) -> Aabb {
        let margin = self.clip(Aabb::around(DVec2::ZERO, distance)).half;
        Aabb { half: region.half + margin, ..region }
    }

    /// `region`, cut down to a period each way from its centre.
    pub fn clip(&self, region: Aabb) -> Aabb {
        let clip =
            |half: f64, period: f32| if period == 0.0 { half } else { half.at_most(period.into()) };
        let half = DVec2::new(clip(region.half.x, self.0[0]), clip(region.half.y, self.0[1]));
        Aabb { half, ..region }
    }
}
