//! The bodies as broad-phase proxies, and the lazy update of the uniform grid that indexes them.
//!
//! Each body has one proxy, whose id is the body's slot. The grid's AABB for a proxy contains the
//! body's whole motion, unless the slot's `grid` dirty flag is set.

use super::Bodies;
use super::dirty_flags::DirtyFlags;
use super::slot::{BodyKind, State};
use crate::broad_phase::{Grid, Layers, OrientedBox, Proxy, ProxyId, ProxySource};
use crate::math::simd::{LANES, prefetch, prefetch_ahead};
use crate::math::tolerance::F32_ERROR;
use crate::math::{DVec2, Rect, Wrap};
use crate::support::id_set::IdSet;

/// The proxies of all the bodies, for one search for pairs.
pub struct BodyProxies<'a> {
    bodies: &'a mut Bodies,
    /// Whether the AABBs hold the bodies' whole motions, and the characters' rest gaps.
    swept: bool,
}

impl<'a> BodyProxies<'a> {
    /// With `swept`, a body that has moved counts as changed even if its pairs were found since.
    pub fn new(bodies: &'a mut Bodies, swept: bool) -> Self {
        let DirtyFlags { pairs, moved, .. } = &mut bodies.dirty;
        if swept {
            moved.ids().iter().for_each(|&slot| pairs.insert(slot));
        }
        Self { bodies, swept }
    }

    pub fn bodies(&self) -> &Bodies {
        self.bodies
    }

    pub fn sort_changed(&mut self) {
        self.bodies.dirty.pairs.sort();
    }

    /// Records that a muted pair of this body was left untested.
    pub fn mark_untested(&mut self, slot: u32) {
        self.bodies.dirty.untested.insert(slot);
    }

    /// Records that the pairs of the changed bodies have been found.
    pub fn clear_changed(self) {
        self.bodies.dirty.pairs.clear();
        self.bodies.dirty.layers.clear();
    }
}

impl ProxySource for BodyProxies<'_> {
    fn count(&self) -> usize {
        self.bodies.slots.len()
    }

    #[inline(always)]
    fn get(&self, id: ProxyId) -> Proxy {
        let State { position, kind, .. } = *self.bodies.state(id);
        let aabb = self.bodies.aabb(id, self.swept);
        Proxy { aabb, position, is_elongated: kind == BodyKind::Elongated }
    }

    #[inline(always)]
    fn layers(&self, id: ProxyId) -> Layers {
        self.bodies.state(id).filter()
    }

    /// Only an elongated body has an oriented box, and not if it is swept through a turn or corner.
    fn oriented_box(&self, id: ProxyId) -> Option<OrientedBox> {
        let (body, motion) = (&self.bodies.slots[id as usize], self.bodies.motion(id));
        let is_straight = !self.swept || (motion.turn == 0.0 && !self.bodies.is_bent(id));
        let shape =
            body.compiled().filter(|_| is_straight && body.state.kind == BodyKind::Elongated)?;
        let capsule = shape.bounding_capsule?;
        let frame = body.state.pose().affine(body.state.position.to_f64());
        let back = if self.swept { self.bodies.start(id) - frame.origin } else { DVec2::ZERO };
        // The motion ends at the stored position only to within its rounding.
        let drift = if self.swept { (back + motion.displacement.to_f64()).length() } else { 0.0 };
        let radius =
            f64::from(capsule.radius + F32_ERROR * shape.reach) * f64::from(body.state.scale);
        let ends = capsule.ends.map(|end| frame.point(end.to_f64()));
        let gap = match self.swept && self.bodies.is_character(id) {
            true => self.bodies.rest_gap_padding(id, &body.state.aabb()).into(),
            false => 0.0,
        };
        Some(OrientedBox::around(ends, radius + drift + gap, back))
    }

    #[inline(always)]
    fn prefetch_ahead(&self, id: ProxyId) {
        prefetch_ahead(&self.bodies.slots, id as usize);
    }

    fn wrap(&self) -> Wrap {
        self.bodies.wrap
    }

    fn changed(&self) -> &IdSet {
        &self.bodies.dirty.pairs
    }

    #[inline(always)]
    fn has_new_layers(&self, id: ProxyId) -> bool {
        self.bodies.dirty.layers.contains(id)
    }

    fn grid(&self) -> &Grid {
        &self.bodies.grid
    }

    fn update_grid(&mut self, skip_changed: bool) {
        self.bodies.update_grid(skip_changed);
    }
}

impl Bodies {
    /// Brings the grid up to date, at a cost in proportion to the changes. With `skip_changed`, the
    /// bodies whose pairs are still to be found may be left out of the grid.
    #[inline]
    pub fn update_grid(&mut self, skip_changed: bool) {
        if self.dirty.grid.ids().is_empty() {
            return;
        }
        if self.slots.len() > LANES { self.patch_grid(skip_changed) } else { self.rebuild_few() }
    }

    /// Rebuilds the grid of a world whose bodies all fit in one SIMD vector.
    fn rebuild_few(&mut self) {
        let mut proxies = [(Rect::EMPTY, 0); LANES];
        let proxies = &mut proxies[..self.slots.len().min(LANES)];
        for (slot, proxy) in (0..).zip(&mut *proxies) {
            *proxy = (self.aabb(slot, true), self.state(slot).layers);
        }
        self.grid.rebuild_few(proxies);
        self.dirty.grid.clear();
    }

    /// Moves the changed proxies one by one, or rebuilds the grid if that is cheaper.
    fn patch_grid(&mut self, skip_changed: bool) {
        let mut grid = core::mem::take(&mut self.grid);
        let DirtyFlags { pairs, grid: stale, .. } = &self.dirty;
        let is_skipped = |slot: u32| skip_changed && pairs.contains(slot) && stale.contains(slot);
        let aabb = |slot: u32| if is_skipped(slot) { Rect::EMPTY } else { self.aabb(slot, true) };
        let layers = |slot: u32| self.state(slot).layers;
        let insertions = stale.ids().iter().filter(|&&slot| !is_skipped(slot)).count();
        let mut patch = |slots: &[u32]| {
            // Prefetching several bodies at once lets their cache misses overlap.
            if slots.len() > 4 {
                for &slot in slots {
                    prefetch(&self.slots[slot as usize]);
                    grid.prefetch_proxy(slot);
                }
                slots.iter().for_each(|&slot| grid.prefetch_move(slot, &aabb(slot)));
            }
            slots.iter().all(|&slot| {
                let aabb = aabb(slot);
                grid.remove(slot) && (aabb.is_empty() || grid.insert(slot, aabb, layers(slot)))
            })
        };
        if 3 * insertions > self.slots.len() || !stale.ids().chunks(32).all(&mut patch) {
            grid.rebuild(self.slots.len(), aabb, layers);
        }
        self.grid = grid;
        let DirtyFlags { pairs, grid: stale, .. } = &mut self.dirty;
        if skip_changed { stale.retain(|slot| pairs.contains(slot)) } else { stale.clear() }
    }
}
