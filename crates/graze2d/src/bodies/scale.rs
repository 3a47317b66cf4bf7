//! The scale of a world: how far apart its bodies are, from a sample that is taken again as they
//! change. It says which bodies are large, and so affects speed but no result.

use super::Bodies;
use super::slot::BodyKind;
use super::watchers::Watchers;
use crate::broad_phase::{Layers, SAMPLES, spacing, spread_out};
use crate::math::simd::LANES;
use crate::math::{Ordered, Rect, Vec2};

/// A body is large if its AABB has room for this many others.
const LARGE: f32 = 16.0;
/// The sample is taken again once the bodies have changed this many times each.
const CHANGES: usize = 16;

#[derive(Clone, Copy)]
pub struct Scale {
    /// The distance between neighbouring bodies, or their size if that is more.
    spacing: f32,
    /// The area above which an AABB is large.
    pub large_area: f32,
    has_large_bodies: bool,
    /// The number of bodies at the last sample, and their changes since.
    bodies: usize,
    changes: usize,
}

impl Default for Scale {
    fn default() -> Self {
        let (spacing, large_area) = (f32::INFINITY, f32::INFINITY);
        Self { spacing, large_area, has_large_bodies: false, bodies: 0, changes: 0 }
    }
}

impl Scale {
    /// Whether a body that has this AABB is large. A tile map always is, since it may be mostly empty.
    #[inline(always)]
    pub fn is_large(&self, kind: BodyKind, aabb: &Rect) -> bool {
        let least = if kind == BodyKind::Map { 0.0 } else { self.large_area };
        // An empty AABB's sides are both negative infinity.
        aabb.size().x.at_least(0.0) * aabb.size().y > least
    }

    /// Whether an AABB has room for two other bodies.
    #[inline]
    pub fn is_roomy(&self, aabb: &Rect) -> bool {
        aabb.size().x * aabb.size().y > 2.0 * self.spacing * self.spacing
    }
}

impl Bodies {
    /// The distance between neighbouring bodies; infinite if there are too few to tell.
    pub fn spacing(&self) -> f32 {
        self.scale.spacing
    }

    /// Whether any body was large when the scale was last measured.
    pub fn has_large_bodies(&self) -> bool {
        self.scale.has_large_bodies
    }

    /// Counts some changes of bodies, and measures the scale again if that is due.
    #[inline]
    pub(super) fn update_scale(&mut self, changes: usize) {
        let (len, Scale { bodies, .. }) = (self.len(), self.scale);
        self.scale.changes += changes;
        let is_due = self.scale.changes > CHANGES * (len + SAMPLES)
            || !(bodies / 2..=bodies + bodies / 2).contains(&len);
        if is_due && self.slots.len() > LANES {
            self.measure_scale();
        }
    }

    #[inline(never)]
    fn measure_scale(&mut self) {
        let (mut points, mut sizes, mut count) = ([Vec2::ZERO; SAMPLES], [0.0; SAMPLES], 0);
        let sample =
            |size| spread_out(self.occupied.iter(), self.len(), size).map(|slot| self.state(slot));
        for state in sample(SAMPLES) {
            (points[count], sizes[count]) =
                (state.position, state.extent.size().to_f64().largest() as f32);
            count += usize::from(state.is_present());
        }
        let (_, &mut size, _) =
            sizes[..count.max(1)].select_nth_unstable_by(count / 2, f32::total_cmp);
        let more = |size| sample(size).filter(|it| it.is_present()).map(|it| it.position);
        let spacing = spacing(&points[..count], self.len(), more).at_least(size);
        // A small difference is the sample's own, and is not worth new pieces.
        let is_new = !(0.5 * self.scale.spacing..2.0 * self.scale.spacing).contains(&spacing);
        let spacing = if is_new { spacing } else { self.scale.spacing };
        let (large_area, bodies) = (LARGE * spacing * spacing, self.len());
        self.scale = Scale { spacing, large_area, bodies, ..Scale::default() };

        self.watchers = Watchers::default();
        let mut last = Layers::default();
        for slot in self.occupied.iter() {
            let state = &self.slots[slot as usize].state;
            if core::mem::replace(&mut last, state.filter()) != last {
                self.watchers.add(last);
            }
            let is_large = self.scale.is_large(state.kind, &state.extent);
            self.scale.has_large_bodies |= is_large;
            if is_large && is_new {
                self.dirty.grid.insert(slot);
                self.indexed_large.set(slot, false);
            }
        }
    }
}
