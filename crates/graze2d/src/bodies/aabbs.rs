//! The AABBs of bodies and of their motions.

use super::Bodies;
use super::slot::{BodyKind, Slot, StepMotion};
use crate::collider::turning_margin;
use crate::math::tolerance::F32_ROUNDING;
use crate::math::{Aabb, DVec2, Motion, Rect, Vec2};

impl Bodies {
    /// Where the body's motion starts; in a wrapped world, the image that leads to its position.
    #[inline]
    pub fn start(&self, slot: u32) -> DVec2 {
        let state = self.state(slot);
        let Some(step) = self.step_motion(slot) else { return state.position.to_f64() };
        let start = step.start.to_f64();
        start
            - self.wrap.nearest_periods(
                start + step.motion.displacement.to_f64() - state.position.to_f64(),
            )
    }

    /// A box that holds the body all through its motion, if it moves along with the position.
    #[inline]
    pub fn start_aabb(&self, slot: u32) -> Aabb {
        let (Slot { shape, state }, Motion { displacement, turn }) =
            (&self.slots[slot as usize], self.motion(slot));
        let extent = state.padded_extent().to_f64().moved(self.start(slot));
        let Some(shape) = shape.as_ref().filter(|_| turn != 0.0 && state.kind != BodyKind::Circle)
        else {
            return extent;
        };
        // The angle that the motion ends at and the stored one differ by their rounding.
        let reach = f64::from(shape.reach() * state.scale);
        let start_angle = self.motions[slot as usize].start_angle;
        let swing = f64::from(
            turn.abs()
                + (state.angle - (start_angle + turn)).abs()
                + F32_ROUNDING * state.angle.abs(),
        );
        let bounds = if swing < 0.5 {
            extent.grown(reach * swing)
        } else {
            Aabb::around(self.start(slot), reach)
        };
        bounds.grown(turning_margin(reach, displacement.to_f64(), turn.into()))
    }

    /// The box of a body, empty if no query could meet it; with `swept`, of its whole motion.
    #[inline(always)]
    pub fn aabb(&self, slot: u32, swept: bool) -> Rect {
        let state = self.state(slot);
        if !state.is_present() {
            Rect::EMPTY
        } else if swept && state.moving {
            self.swept_aabb(slot)
        } else {
            state.aabb()
        }
    }

    fn swept_aabb(&self, slot: u32) -> Rect {
        let (state, StepMotion { start, motion, .. }) =
            (self.state(slot), &self.motions[slot as usize]);
        if motion.turn != 0.0 || self.wrap.is_on() {
            return self
                .start_aabb(slot)
                .swept(motion.displacement.to_f64())
                .outward()
                .union(&state.aabb());
        }
        let end = *start + motion.displacement;
        let path = Rect::new(*start, *start)
            .union(&Rect::new(end, end))
            .union(&Rect::new(state.position, state.position));
        let pad = F32_ROUNDING * (end.x.abs() + end.y.abs());
        let (Rect { min, max }, pad) = (state.padded_extent(), Vec2::new(pad, pad));
        Rect::new(path.min - pad + min, path.max + pad + max)
    }
}
