//! The boxes around bodies and their motions, and the upkeep of the grid that holds them.

use super::Bodies;
use super::dirty_flags::Dirty;
use super::slot::{BodyKind, Slot, StepMotion};
use crate::math::simd::LANES;
use crate::math::{Aabb, DVec2, Motion, Rect, Vec2};

impl Bodies {
    /// Where the body's motion starts; in a wrapped world, the image that leads to its position.
    #[inline]
    pub fn start(&self, slot: u32) -> DVec2 {
        let state = self.state(slot);
        let Some(track) = self.track(slot) else { return state.position.to_f64() };
        let start = track.start.to_f64();
        start
            - self.wrap.nearest_periods(
                start + track.motion.displacement.to_f64() - state.position.to_f64(),
            )
    }

    /// A box that holds the body all through its motion, if it moves along with the position.
    #[inline]
    pub fn start_bounds(&self, slot: u32) -> Aabb {
        let (Slot { shape, state }, Motion { displacement, turn }) =
            (&self.slots[slot as usize], self.motion(slot));
        let extent = state.safe_extent().to_f64().moved(self.start(slot));
        let Some(shape) = shape.as_ref().filter(|_| turn != 0.0 && state.kind != BodyKind::Circle)
        else {
            return extent;
        };
        // The angle that the motion ends at and the stored one differ by their rounding.
        let reach = f64::from(shape.reach() * state.scale);
        let start_angle = self.tracks[slot as usize].start_angle;
        let swing = f64::from(
            turn.abs() + (state.angle - (start_angle + turn)).abs() + 2e-7 * state.angle.abs(),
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
    pub fn rect(&self, slot: u32, swept: bool) -> Rect {
        let state = self.state(slot);
        if !state.is_present() {
            Rect::EMPTY
        } else if swept && state.moving {
            self.swept_rect(slot)
        } else {
            state.rect()
        }
    }

    fn swept_rect(&self, slot: u32) -> Rect {
        let (state, StepMotion { start, motion, .. }) =
            (self.state(slot), &self.tracks[slot as usize]);
        if motion.turn != 0.0 || self.wrap.is_on() {
            return self
                .start_bounds(slot)
                .swept(motion.displacement.to_f64())
                .outward()
                .union(&state.rect());
        }
        let end = *start + motion.displacement;
        let path = Rect::new(*start, *start)
            .union(&Rect::new(end, end))
            .union(&Rect::new(state.position, state.position));
        let pad = 2.4e-7 * (end.x.abs() + end.y.abs());
        let (Rect { min, max }, pad) = (state.safe_extent(), Vec2::new(pad, pad));
        Rect::new(path.min - pad + min, path.max + pad + max)
    }

    /// Brings the grid up to date, at a cost that follows the changes. Bodies with the mark
    /// `except` may be left out of it.
    #[inline]
    pub fn index(&mut self, except: Option<Dirty>) {
        if !self.dirty.list(Dirty::Unindexed).is_empty() {
            if self.slots.len() <= LANES { self.reindex_few() } else { self.reindex(except) }
        }
    }

    fn reindex_few(&mut self) {
        let mut few = [(Rect::EMPTY, 0); LANES];
        let few = &mut few[..self.slots.len().min(LANES)];
        for (slot, entry) in (0..).zip(&mut *few) {
            *entry = (self.rect(slot, true), self.state(slot).layers);
        }
        self.grid.rebuild_few(few);
        self.dirty.clear(Dirty::Unindexed, None);
    }

    fn reindex(&mut self, except: Option<Dirty>) {
        let mut grid = core::mem::take(&mut self.grid);
        let stale = self.dirty.list(Dirty::Unindexed);
        let waits = |slot: u32| {
            except.is_some_and(|mark| {
                self.dirty.has(mark, slot) && self.dirty.has(Dirty::Unindexed, slot)
            })
        };
        let rect = |slot: u32| if waits(slot) { Rect::EMPTY } else { self.rect(slot, true) };
        let layers = |slot: u32| self.state(slot).layers;
        let arriving = stale.iter().filter(|&&slot| !waits(slot)).count();
        let patched = 3 * arriving <= self.slots.len()
            && stale.iter().all(|&slot| {
                let rect = rect(slot);
                grid.remove(slot) && (rect.is_empty() || grid.insert(slot, rect, layers(slot)))
            });
        if !patched {
            grid.rebuild(self.slots.len(), rect, layers);
        }
        self.grid = grid;
        self.dirty.clear(Dirty::Unindexed, except);
    }
}

/// More than the gap at which a turning sweep may report a hit, for one shape's share of ε.
#[inline]
pub fn turning_margin(reach: f64, by: DVec2, turn: f64) -> f64 {
    1e-3 * (reach * (1.0 + turn.abs()) + 1.5 * by.largest())
}
