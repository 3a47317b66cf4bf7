//! Closed-form casts in `f64` for bullets and rays: a centred circle against a few circles, by the
//! ray-circle quadratic, and a ray against an axis-aligned box, by the slab test. Each returns the
//! time of impact, and is never undecided.

use super::upright_boxes::UprightBox;
use crate::math::{DCircle, DVec2, Ordered};
use crate::narrow_phase::general::intersection::point_of_both;
use crate::narrow_phase::general::segment::cast_circle;
use crate::narrow_phase::general::turning_sweep;
use crate::narrow_phase::placed::{DMotion, Placed};
use crate::narrow_phase::results::TimeOfImpact;

/// One part of a shape that is all circles, relative to the shape's position.
#[inline]
pub fn circle_of(shape: &Placed<'_>, part: usize) -> DCircle {
    let circle = shape.compiled.hull[part];
    let radius = f64::from(circle.radius * shape.scale as f32);
    DCircle { center: shape.frame.vector(circle.center.to_f64()), radius }
}

/// The normal when a point that moves `by` meets an orbiting point at time `t`. Points have no
/// surface, so the normal opposes their relative velocity.
#[cold]
fn head_on(by: DVec2, orbiter: DVec2, turn: f64, t: f64) -> DVec2 {
    let closing = by - orbiter.turned(DVec2::polar(turn * t)).left() * turn;
    if closing == DVec2::ZERO { DVec2::X } else { -closing.unit() }
}

/// A circle that moves in a straight line.
#[derive(Clone, Copy)]
pub struct CircleCast {
    pub at: DVec2,
    pub by: DVec2,
    pub radius: f64,
}

impl CircleCast {
    #[inline(always)]
    pub fn ray(from: [f32; 2], to: [f32; 2]) -> Self {
        Self { at: from.into(), by: DVec2::from(to) - from.into(), radius: 0.0 }
    }

    /// Casts against the `wanted` parts of a shape that is all circles.
    #[inline]
    pub fn against_circles(
        &self,
        target: &Placed<'_>,
        motion: DMotion,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<TimeOfImpact> {
        let mut best = None;
        for part in (0..target.compiled.hull.len()).filter(|&part| wanted(part)) {
            let toi = self.against_circle(target.origin(), circle_of(target, part), motion, part);
            best = toi.filter(|toi| toi.beats(&best)).or(best);
        }
        best
    }

    /// Casts against one circle of a shape at `origin`. `part` is the index to report.
    #[inline(always)]
    pub fn against_circle(
        &self,
        origin: DVec2,
        circle: DCircle,
        motion: DMotion,
        part: usize,
    ) -> Option<TimeOfImpact> {
        let (from, by) = (self.at - origin, self.by - motion.by);
        let reach = self.radius + circle.radius;
        let offset = from - circle.center;
        if offset.length_squared() <= reach * reach {
            let point = self.at + point_of_both(DVec2::ZERO, self.radius, -offset, circle.radius);
            return Some(TimeOfImpact::at_start(point, [0, part]));
        }
        let (t, away) = if motion.turn == 0.0 || circle.center == DVec2::ZERO {
            cast_circle(offset, by, reach, 1.0).map(|hit| (hit.t, hit.away))?
        } else {
            turning_sweep::cast_orbiting(from, by, circle.center, motion.turn, reach)?
        };

        let normal =
            if reach > 0.0 { away.unit() } else { head_on(by, circle.center, motion.turn, t) };
        let point = self.at + self.by * t - normal * self.radius;
        Some(TimeOfImpact { t, point, normal, parts: [0, part], at_corner: false })
    }

    /// The slab test: casts a point against an axis-aligned box at `origin` that moves `by`.
    #[inline(always)]
    pub fn against_box(
        &self,
        origin: DVec2,
        solid: &UprightBox,
        by: DVec2,
    ) -> Option<TimeOfImpact> {
        let (from, by) = (self.at - origin, self.by - by);
        let (low, high) = (solid.min - from, solid.max - from);
        // The times at which the point enters and leaves the slab of one axis.
        let slab = |low: f64, high: f64, by: f64| match by {
            0.0 if low > 0.0 || high < 0.0 => (f64::INFINITY, f64::NEG_INFINITY),
            0.0 => (f64::NEG_INFINITY, f64::INFINITY),
            _ => {
                // The ends are swapped by bits, because the sign of `by` is hard to predict.
                let swap = (low.to_bits() ^ high.to_bits()) & (by.to_bits() >> 63).wrapping_neg();
                let time = |end: f64| f64::from_bits(end.to_bits() ^ swap) / by;
                (time(low), time(high))
            }
        };
        let (enter_x, leave_x) = slab(low.x, high.x, by.x);
        let (enter_y, leave_y) = slab(low.y, high.y, by.y);
        let (t, leave) = (enter_x.at_least(enter_y), leave_x.at_most(leave_y));
        if t.at_least(0.0) > leave.at_most(1.0) {
            return None;
        }
        // A start inside is hard to predict too, so arithmetic gives it a normal of zero.
        let (is_outside, t) = (t > 0.0, t.at_least(0.0));
        let across_x = (enter_x > enter_y) | ((enter_x == enter_y) & (by.x.abs() >= by.y.abs()));
        let share = |across: bool| f64::from(u8::from(across & is_outside));
        let normal = -DVec2::new(share(across_x).copysign(by.x), share(!across_x).copysign(by.y));
        let at_corner = ((enter_x == enter_y) | (t == leave)) & is_outside;
        Some(TimeOfImpact { t, point: self.at + self.by * t, normal, parts: [0, 0], at_corner })
    }
}
