//! Fast sweeps for bullets and rays: a centred circle against a few circles, and a point against
//! an upright box.

use crate::math::{Ordered, Wide};
use crate::narrow_phase::general::intersection::point_of_both;
use crate::narrow_phase::general::segment::cast_circle;
use crate::narrow_phase::general::turning_sweep;
use crate::narrow_phase::placed::{Move, Placed, Simple};
use crate::narrow_phase::results::Strike;

/// The most circles that are tested one by one.
pub const DISCS: usize = 16;

/// Whether the shape is a few circles, with the same index in its hull as among its parts.
#[inline]
pub fn is_few_discs(shape: &Placed<'_>) -> bool {
    shape.mesh.is_circles() && shape.mesh.hull.len() <= DISCS
}

/// Whether [`cast`] handles the centred circle `ball` against `target`.
#[inline]
pub fn suits(ball: &Placed<'_>, target: &Placed<'_>, motion: Move) -> bool {
    is_few_discs(target) || (ball.reach() == 0.0 && motion.turn == 0.0 && target.simple().is_some())
}

#[inline]
pub fn cast(
    ball: &Placed<'_>,
    radius: f64,
    by: Wide,
    target: &Placed<'_>,
    motion: Move,
) -> Option<Strike> {
    let shot = Shot { at: ball.origin(), by, radius };
    if !is_few_discs(target) {
        let solid = target.simple().filter(|_| ball.meets(0, target, 0))?;
        return shot.against_box(target.origin(), &solid, motion.by);
    }
    let mut best = None;
    for part in (0..target.mesh.hull.len()).filter(|&part| ball.meets(0, target, part)) {
        let strike = shot.against_disc(target.origin(), Disc::of(target, part), motion, part);
        best = strike.filter(|strike| strike.beats(&best)).or(best);
    }
    best
}

/// A circle of a shape, relative to the shape's position.
#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub center: Wide,
    pub radius: f64,
}

impl Disc {
    #[inline]
    pub fn of(shape: &Placed<'_>, part: usize) -> Self {
        let circle = shape.mesh.hull[part];
        let radius = f64::from(circle.radius * shape.scale as f32);
        Self { center: shape.frame.vector(circle.center.wide()), radius }
    }
}

/// The normal when a point that moves `by` so much meets one that orbits, at the time `t`.
#[cold]
fn head_on(by: Wide, orbiter: Wide, turn: f64, t: f64) -> Wide {
    let closing = by - orbiter.turned(Wide::polar(turn * t)).left() * turn;
    if closing == Wide::ZERO { Wide::X } else { -closing.unit() }
}

/// A circle that moves in a straight line.
#[derive(Clone, Copy)]
pub struct Shot {
    pub at: Wide,
    pub by: Wide,
    pub radius: f64,
}

impl Shot {
    #[inline(always)]
    pub fn ray(from: [f32; 2], to: [f32; 2]) -> Self {
        Self { at: from.into(), by: Wide::from(to) - from.into(), radius: 0.0 }
    }

    /// Against a circle of a shape at `origin`.
    #[inline(always)]
    pub fn against_disc(
        &self,
        origin: Wide,
        disc: Disc,
        motion: Move,
        part: usize,
    ) -> Option<Strike> {
        let (from, by, reach) = (self.at - origin, self.by - motion.by, self.radius + disc.radius);
        let offset = from - disc.center;
        if offset.squared() <= reach * reach {
            let point = self.at + point_of_both(Wide::ZERO, self.radius, -offset, disc.radius);
            return Some(Strike::at_start(point, [0, part]));
        }
        let (t, away) = if motion.turn == 0.0 || disc.center == Wide::ZERO {
            cast_circle(offset, by, reach, 1.0).map(|arrival| (arrival.t, arrival.away))?
        } else {
            turning_sweep::cast_orbiting(from, by, disc.center, motion.turn, reach)?
        };

        let normal =
            if reach > 0.0 { away.unit() } else { head_on(by, disc.center, motion.turn, t) };
        let point = self.at + self.by * t - normal * self.radius;
        Some(Strike { t, point, normal, parts: [0, part], cornered: false })
    }

    /// A point against an upright box at `origin` that moves `by`.
    #[inline(always)]
    pub fn against_box(&self, origin: Wide, solid: &Simple, by: Wide) -> Option<Strike> {
        let (from, by) = (self.at - origin, self.by - by);
        let (low, high) = (solid.min - from, solid.max - from);
        let span = |low: f64, high: f64, by: f64| match by {
            0.0 if low > 0.0 || high < 0.0 => (f64::INFINITY, f64::NEG_INFINITY),
            0.0 => (f64::NEG_INFINITY, f64::INFINITY),
            _ => {
                // Swapped by bits, because the direction is a coin's toss.
                let swap = (low.to_bits() ^ high.to_bits()) & (by.to_bits() >> 63).wrapping_neg();
                (
                    f64::from_bits(low.to_bits() ^ swap) / by,
                    f64::from_bits(high.to_bits() ^ swap) / by,
                )
            }
        };
        let (x, y) = (span(low.x, high.x, by.x), span(low.y, high.y, by.y));
        let (t, leave) = (x.0.at_least(y.0), x.1.at_most(y.1));
        if t.at_least(0.0) > leave.at_most(1.0) {
            return None;
        }
        // A start inside is a coin's toss too.
        let (is_outside, t) = (t > 0.0, t.at_least(0.0));
        let across_x = (x.0 > y.0) | ((x.0 == y.0) & (by.x.abs() >= by.y.abs()));
        let share = |across: bool| f64::from(u8::from(across & is_outside));
        let normal = -Wide::new(share(across_x).copysign(by.x), share(!across_x).copysign(by.y));
        let cornered = ((x.0 == y.0) | (t == leave)) & is_outside;
        Some(Strike { t, point: self.at + self.by * t, normal, parts: [0, 0], cornered })
    }
}
