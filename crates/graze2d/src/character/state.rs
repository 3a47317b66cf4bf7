//! The working state of one slide, which the sibling files share, and its record of the path and
//! of what was touched. Positions are `f64` until the slide ends, and velocities are moves a step.

use super::casts::Stop;
use super::solids::Solids;
use super::upright::Upright;
use super::{Slid, Slide};
use crate::bodies::Waypoint;
use crate::math::DVec2;
use crate::math::tolerance::{EPSILON, F64_ROUNDING};
use crate::scene::Hit;

pub struct Slider<'a> {
    pub solids: Solids<'a>,
    pub slide: &'a Slide<'a>,
    /// `None` for a slide with no up direction.
    pub upright: Option<Upright>,
    /// The mover's position at the time `solids.now`.
    pub at: DVec2,
    /// Where its path starts, once it has been freed.
    pub start: DVec2,
    /// The mover's own velocity. Only a landing, a drop or a bounce changes it.
    pub own: DVec2,
    /// The own velocity as the last surfaces turned it.
    pub next: DVec2,
    pub ground: Ground,
    /// The longest time that one cast may span, which is under 1 near a body that turns.
    pub slice: f64,
    /// How much farther corner correction may shift the mover.
    pub correction: f64,
    /// Whether the mover has touched a surface that moves.
    pub has_met_motion: bool,
    /// ε for this slide, in world units. A shorter move counts as no move.
    pub epsilon: f64,
    /// The normals of the last two surfaces that the mover rests on, latest first; zero for none.
    pub resting: [DVec2; 2],
    pub out: &'a mut Slid,
}

/// What a character stands on.
#[derive(Clone, Copy, Default)]
pub struct Ground {
    /// The floor that it goes with. It does so for all of the step in which it jumps or walks off.
    pub floor: Option<Stop>,
    /// The velocity that the floor gives it.
    pub carry: DVec2,
    /// Whether it has stood on a floor in this step, and is not jumping.
    pub is_grounded: bool,
    /// The height that a slope or a step has given it since it was last known to be on a floor.
    pub climbed: f64,
    /// The height, along `up`, of the last contact point that supported it.
    pub footing: Option<f64>,
}

impl<'a> Slider<'a> {
    /// Empties `out`, and starts its path.
    #[inline(always)]
    pub fn new(solids: Solids<'a>, slide: &'a Slide<'a>, out: &'a mut Slid) -> Self {
        let at = solids.mover.origin();
        out.restart(at.to_f32());
        Self {
            solids,
            slide,
            upright: Upright::new(slide),
            at,
            start: at,
            own: slide.by.to_f64(),
            next: slide.by.to_f64(),
            ground: Ground::default(),
            slice: 1.0,
            has_met_motion: false,
            correction: slide.corner_correction.into(),
            epsilon: EPSILON * (solids.mover.reach() + solids.mover.travel),
            resting: [DVec2::ZERO; 2],
            out,
        }
    }

    /// The velocity that the mover has if nothing is in its way.
    pub fn wanted(&self) -> DVec2 {
        self.own + self.ground.carry
    }

    /// Whether a character's own velocity takes it upwards.
    pub fn is_rising(&self) -> bool {
        self.upright.is_some_and(|upright| self.own.dot(upright.up) > 0.0)
    }

    /// Moves in no time and without a test.
    pub fn shift(&mut self, by: DVec2) {
        self.advance(by, self.solids.now);
    }

    /// Moves without a test until the time `until`, and extends the path.
    pub fn advance(&mut self, by: DVec2, until: f64) {
        let carried = self.ground.carry * (until - self.solids.now);
        if let (Some(footing), Some(upright)) = (&mut self.ground.footing, &self.upright) {
            *footing += carried.dot(upright.up);
        }
        let leaves = |normal| (by - carried).dot(normal).abs() > self.epsilon;
        self.resting = self.resting.map(|old| if leaves(old) { DVec2::ZERO } else { old });
        (self.at, self.solids.now) = (self.at + by, until);
        self.out.extend_path(Waypoint { t: until as f32, position: self.at.to_f32() });
    }

    /// Records a surface that the mover now rests on.
    pub fn rest_on(&mut self, normal: DVec2) {
        let [last, earlier] = self.resting;
        if normal != DVec2::ZERO {
            let is_new = last != DVec2::ZERO && last.dot(normal) < 1.0 - F64_ROUNDING;
            self.resting = [normal, if is_new { last } else { earlier }];
        }
    }

    /// Makes sure that the last surface on record was touched now.
    pub fn touch_again(&mut self, stop: &Stop) {
        let t = self.solids.now as f32;
        if self.out.touched.last().is_none_or(|last| last.t < t) {
            self.out.touched.push(Hit { t, ..stop.hit });
        }
    }

    /// Records a surface as touched now, unless it just was, and returns the hit.
    pub fn touch(&mut self, stop: &Stop) -> Hit {
        self.has_met_motion |= stop.velocity != DVec2::ZERO;
        let hit = Hit { t: self.solids.now as f32, ..stop.hit };
        let same = |other: &Hit| {
            (other.body, other.cell, other.part, other.normal)
                == (hit.body, hit.cell, hit.part, hit.normal)
        };
        if !self.out.touched.iter().rev().take(4).any(same) {
            self.out.touched.push(hit);
        }
        hit
    }
}
