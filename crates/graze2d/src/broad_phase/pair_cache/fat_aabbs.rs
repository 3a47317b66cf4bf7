//! A body's leash is a box that it should keep within for several updates. So long as it does, it
//! can meet only the bodies that a search with that box found.

use super::margin_tuner::{Plan, UPDATES};
use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Dirty;
use crate::bodies::slot::BodyKind;
use crate::math::simd::prefetch_ahead;
use crate::math::{Ordered, Rect, Vec2};
use crate::support::buffers::make_room;
use alloc::vec::Vec;

/// Where a body was when it last got a leash, which gives its course.
#[derive(Clone, Copy, Default)]
struct Anchor {
    position: Vec2,
    /// By the clock; 0 for never.
    time: u32,
}

#[derive(Default)]
pub struct FatAabbs {
    /// By slot, for those with the mark [`Dirty::Leashed`]. A slender body's is empty, since it is
    /// searched for as a band.
    pub boxes: Vec<Rect>,
    anchors: Vec<Anchor>,
    /// Counts the updates.
    pub clock: u32,
}

impl FatAabbs {
    /// Gives new leashes to the bodies that have a mark, or to all.
    pub fn tie(&mut self, bodies: &mut Bodies, which: Option<Dirty>, swept: bool, plan: &Plan) {
        let (updates, stride, trust) = (UPDATES, plan.stride, plan.trust);
        let slots = bodies.slots.len();
        if self.boxes.len() < slots {
            make_room(&mut self.boxes, slots);
            self.boxes.resize(slots, Rect::EMPTY);
            make_room(&mut self.anchors, slots);
            self.anchors.resize(slots, Anchor::default());
        }
        let (slack, farthest) = (updates * stride * (1.0 - trust), 1.5 * updates * stride * trust);
        for index in 0..which.map_or(slots, |mark| bodies.dirty.list(mark).len()) {
            let slot = which.map_or(index as u32, |mark| bodies.dirty.list(mark)[index]);
            bodies.dirty.set(Dirty::Leashed, slot);
            let (state, anchor) = (bodies.state(slot), &mut self.anchors[slot as usize]);
            let age = self.clock.wrapping_sub(anchor.time).max(1) as f32;
            let ahead = if anchor.time == 0 { 0.0 } else { updates * trust / age };
            let Vec2 { x, y } = (state.position - anchor.position) * ahead;
            let [x, y] = [x, y].map(|lead| lead.at_least(-farthest).at_most(farthest));
            *anchor = Anchor { position: state.position, time: self.clock };

            let is_slender = state.kind == BodyKind::Elongated;
            let Rect { min, max } = if is_slender { Rect::EMPTY } else { bodies.rect(slot, swept) };
            self.boxes[slot as usize] = Rect::new(
                min + Vec2::new(x.at_most(0.0) - slack, y.at_most(0.0) - slack),
                max + Vec2::new(x.at_least(0.0) + slack, y.at_least(0.0) + slack),
            );
        }
    }

    /// For a body that may meet others without moving: a new one, or one with new layers.
    #[inline]
    pub fn cut(&mut self, slot: u32) {
        if let Some(leash) = self.boxes.get_mut(slot as usize) {
            *leash = Rect::EMPTY;
        }
    }

    /// Gives the mark [`Dirty::Stray`] to the changed bodies that are not within a leash, and to no
    /// others. Returns false as soon as they are more than the `most`.
    pub fn mark_strays(&self, bodies: &mut Bodies, swept: bool, most: usize) -> bool {
        bodies.dirty.clear(Dirty::Stray, None);
        let mut from = 0;
        for _ in 0..=most {
            let changed = &bodies.dirty.list(Dirty::Unpaired)[from..];
            let Some(at) = changed.iter().position(|&slot| {
                prefetch_ahead(&bodies.slots, slot as usize);
                !(bodies.dirty.has(Dirty::Leashed, slot)
                    && self.boxes[slot as usize].holds(&bodies.rect(slot, swept)))
            }) else {
                return true;
            };
            bodies.dirty.set(Dirty::Stray, changed[at]);
            from += at + 1;
        }
        false
    }
}
