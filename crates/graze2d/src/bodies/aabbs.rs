//! The AABBs of bodies, at rest and swept over the step's motion, for the broad phase.
//!
//! Each is conservative: it covers the body's turn, the rounding of `f32`, and any gap at which the
//! narrow phase may report a hit.

use super::Bodies;
use super::slot::{BodyKind, Slot, StepMotion};
use crate::collider::turning_margin;
use crate::math::tolerance::{F32_ROUNDING, FOOTPRINT_PADDING, OVERSHOOT, REST_GAP};
use crate::math::{Aabb, DVec2, Motion, Ordered, Rect, Vec2};

impl Bodies {
    /// Where the body's motion starts; in a wrapped world, the image that leads to its position.
    #[inline]
    pub fn start(&self, slot: u32) -> DVec2 {
        let state = self.state(slot);
        let Some(step) = self.step_motion(slot) else { return state.position.to_f64() };
        let start = step.start.to_f64();
        let end = start + step.motion.displacement.to_f64();
        start - self.wrap.nearest_periods(end - state.position.to_f64())
    }

    /// An AABB at the start of the body's motion. Moved along with the position, it contains the
    /// body all through the motion, turn and corners included.
    #[inline]
    pub fn start_aabb(&self, slot: u32) -> Aabb {
        let Slot { shape, state } = &self.slots[slot as usize];
        let Motion { displacement, turn } = self.motion(slot);
        let start = self.start(slot);
        let detour = self.detour(slot);
        let widened = |aabb: Aabb| Aabb { half: aabb.half + detour, ..aabb };
        let aabb = state.padded_extent().to_f64().moved(start);
        let is_turning = turn != 0.0 && state.kind != BodyKind::Circle;
        let Some(shape) = shape.as_ref().filter(|_| is_turning) else { return widened(aabb) };
        let reach = f64::from(shape.reach() * state.scale);
        let swing = self.motions[slot as usize].swing(state.angle);
        // No point moves farther than its arc. For a wide swing, the whole circle is used instead.
        let aabb = if swing < 0.5 { aabb.grown(reach * swing) } else { Aabb::around(start, reach) };
        widened(aabb).grown(turning_margin(
            reach,
            displacement.to_f64().abs() + detour * 2.0,
            turn.into(),
        ))
    }

    /// How far a body's points stray from where a straight motion at its present angle has them,
    /// plus its share of any gap at which a sweep reports a hit. `reach` is that of its shape.
    #[inline(always)]
    pub fn stray(&self, slot: u32, reach: f64) -> f64 {
        let (state, mut stray) = (self.state(slot), FOOTPRINT_PADDING * reach);
        let Some(step) = self.step_motion(slot) else { return stray };
        let (Motion { displacement, turn }, mut detour) = (step.motion, DVec2::ZERO);
        if self.is_bent(slot) {
            detour = self.detour(slot);
            stray += detour.length();
        }
        if turn != 0.0 && state.kind != BodyKind::Circle {
            let by = displacement.to_f64().abs() + detour * 2.0;
            stray += reach * step.swing(state.angle) + turning_margin(reach, by, turn.into());
        }
        stray
    }

    /// A body's AABB, empty if no query could meet the body. With `swept`, it covers the motion,
    /// and a character's rest gap.
    #[inline(always)]
    pub fn aabb(&self, slot: u32, swept: bool) -> Rect {
        let state = self.state(slot);
        if !state.is_present() {
            Rect::EMPTY
        } else if swept && self.is_character(slot) {
            self.character_aabb(slot)
        } else if swept && state.moving {
            self.swept_aabb(slot)
        } else {
            state.aabb()
        }
    }

    fn character_aabb(&self, slot: u32) -> Rect {
        let state = self.state(slot);
        let aabb = if state.moving { self.swept_aabb(slot) } else { state.aabb() };
        let pad = self.rest_gap_padding(slot, &aabb);
        Rect::new(aabb.min - Vec2::new(pad, pad), aabb.max + Vec2::new(pad, pad))
    }

    /// An extent of all a body's parts, those that are switched off included. Tolerances follow it.
    #[inline]
    pub fn whole_extent(&self, slot: u32) -> Rect {
        let Slot { shape, state } = &self.slots[slot as usize];
        match shape {
            Some(shape) if self.disabled_parts.any_of(slot) => shape.extent(&state.pose()),
            _ => state.extent,
        }
    }

    /// More than a body's rest gap and the rounding of two AABBs, anywhere in `region`. The extent's
    /// sides add up to more than both the diameter and the reach.
    pub(super) fn rest_gap_padding(&self, slot: u32, region: &Rect) -> f32 {
        let Rect { min, max } = self.whole_extent(slot);
        let sides = (min.x.abs() + min.y.abs()) + (max.x.abs() + max.y.abs());
        let farthest = region.min.to_f64().largest().at_least(region.max.to_f64().largest()) as f32;
        (OVERSHOOT * REST_GAP) as f32 * sides + 2.0 * F32_ROUNDING * farthest + f32::MIN_POSITIVE
    }

    fn swept_aabb(&self, slot: u32) -> Rect {
        let state = self.state(slot);
        let StepMotion { start, motion, .. } = self.motions[slot as usize];
        let end = start + motion.displacement;
        let has_wrapped = self.wrap.is_on()
            && self.wrap.nearest_periods_in_span((end - state.position).to_f64()) != DVec2::ZERO;
        if motion.turn != 0.0 || has_wrapped || self.is_bent(slot) {
            let swept = self.start_aabb(slot).swept(motion.displacement.to_f64());
            return swept.outward().union(&state.aabb());
        }
        // The motion ends at the stored position only to within its rounding, so cover both.
        let point = |at: Vec2| Rect::new(at, at);
        let path = point(start).union(&point(end)).union(&point(state.position));
        let pad = F32_ROUNDING * (end.x.abs() + end.y.abs());
        let (Rect { min, max }, pad) = (state.padded_extent(), Vec2::new(pad, pad));
        Rect::new(path.min - pad + min, path.max + pad + max)
    }
}
