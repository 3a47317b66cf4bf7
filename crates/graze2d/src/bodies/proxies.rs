//! The bodies as broad-phase proxies, and the lazy update of the uniform grid that indexes them.
//!
//! Each body has one proxy, whose id is the body's slot. The proxy's AABB in the grid, or else its
//! pieces, contain the body's whole motion, unless the slot's `grid` dirty flag is set.

use super::Bodies;
use super::dirty_flags::DirtyFlags;
use super::pieces::Cut;
use super::slot::{BodyKind, State};
use crate::broad_phase::{Grid, Layers, OrientedBox, Pieces, Proxy, ProxyId, ProxySource};
use crate::collider::TileFilter;
use crate::math::simd::{LANES, prefetch, prefetch_ahead};
use crate::math::{DVec2, Ordered, Rect, Wrap};
use crate::support::id_set::IdSet;
use core::mem::take;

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
        bodies.update_scale(bodies.dirty.pairs.ids().len());
        Self { bodies, swept }
    }

    pub fn bodies(&self) -> &Bodies {
        self.bodies
    }

    /// A search also cuts an elongated body that is not large.
    fn cut(&self, slot: u32, aabb: &Rect) -> Option<Cut> {
        let Self { bodies, swept } = self;
        (bodies.cut(slot, aabb, *swept))
            .or_else(|| bodies.oriented_box(slot, *swept).map(Cut::Sections))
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
        self.bodies.dirty.altered.clear();
    }
}

impl ProxySource for BodyProxies<'_> {
    fn count(&self) -> usize {
        self.bodies.slots.len()
    }

    #[inline(always)]
    fn aabb(&self, id: ProxyId) -> Rect {
        self.bodies.aabb(id, self.swept)
    }

    #[inline(always)]
    fn get(&self, id: ProxyId) -> Proxy {
        let State { position, kind, .. } = *self.bodies.state(id);
        let aabb = self.aabb(id);
        let is_cut = (kind == BodyKind::Elongated && self.bodies.scale.is_roomy(&aabb))
            || self.bodies.cut(id, &aabb, self.swept).is_some();
        Proxy { aabb, position, is_cut, is_rigid: kind == BodyKind::Map }
    }

    #[inline(always)]
    fn layers(&self, id: ProxyId) -> Layers {
        self.bodies.state(id).filter()
    }

    #[inline(always)]
    fn may_meet(&self, ids: [ProxyId; 2]) -> bool {
        self.bodies.may_parts_meet(ids)
    }

    #[inline(always)]
    fn answered_mask(&self, id: ProxyId) -> u32 {
        self.bodies.watchers.answered(self.layers(id))
    }

    fn oriented_box(&self, id: ProxyId) -> Option<OrientedBox> {
        match self.cut(id, &self.aabb(id))? {
            Cut::Sections(oriented) => Some(oriented),
            Cut::Stretches => Some(self.bodies.track(id)),
            _ => None,
        }
    }

    fn each_piece(&self, id: ProxyId, aabb: &Rect, slack: f32, visit: &mut dyn FnMut(Rect)) {
        let Self { bodies, swept } = self;
        // These pieces serve one search, so they are worth less work than those that are stored.
        let slack = slack.at_least(bodies.spacing());
        match self.cut(id, aabb) {
            Some(cut) => {
                bodies.each_piece(id, (aabb, *swept), (cut, slack), &mut |piece, _| visit(piece));
            }
            None => visit(*aabb),
        }
    }

    #[inline(always)]
    fn is_clear_in(&self, id: ProxyId, aabb: impl FnOnce() -> Rect) -> bool {
        let Self { bodies, swept } = self;
        let aabb = || Some(aabb()).filter(|aabb| !aabb.is_empty()).map(|aabb| aabb.to_f64());
        match bodies.state(id).kind {
            BodyKind::Map => {
                aabb().is_none_or(|aabb| bodies.has_no_tile_in(id, aabb, *swept, TileFilter::ALL))
            }
            BodyKind::Elongated => (bodies.oriented_box(id, true)).is_some_and(|slab| {
                aabb().is_none_or(|aabb| !slab.is_on_the_way(aabb, DVec2::ZERO))
            }),
            _ => false,
        }
    }

    #[inline(always)]
    fn prefetch(&self, id: ProxyId) {
        prefetch(&self.bodies.slots[id as usize]);
    }

    #[inline(always)]
    fn prefetch_ahead(&self, id: ProxyId) {
        prefetch_ahead(&self.bodies.slots, id as usize);
        if self.swept {
            prefetch_ahead(&self.bodies.motions, id as usize);
        }
    }

    fn wrap(&self) -> Wrap {
        self.bodies.wrap
    }

    fn changed(&self) -> &IdSet {
        &self.bodies.dirty.pairs
    }

    #[inline(always)]
    fn is_altered(&self, id: ProxyId) -> bool {
        self.bodies.dirty.altered.contains(id)
    }

    fn grid(&self) -> &Grid {
        &self.bodies.grid
    }

    fn pieces(&self) -> &[Pieces; 2] {
        &self.bodies.pieces
    }

    fn update_grid(&mut self, skip_changed: bool) {
        self.bodies.update_grid(skip_changed);
    }
}

impl Bodies {
    /// Brings the grid and the pieces up to date, at a cost in proportion to the changes. With
    /// `skip_changed`, the bodies whose pairs are still to be found may be left out of both.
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

    /// Gives a large body pieces in place of its AABB, if that pays, and returns whether it did.
    #[inline(never)]
    fn add_pieces(&self, slot: u32, aabb: &Rect, pieces: &mut [Pieces; 2]) -> bool {
        let State { layers, sensor, .. } = *self.state(slot);
        if pieces.iter().any(Pieces::is_full) {
            return false;
        }
        let cut = self.cut_large(slot, aabb, true, !self.indexed_large.contains(slot));
        let slab = if let Some(Cut::Sections(slab)) = cut { slab } else { Default::default() };
        let add = &mut |piece, [solids, sensors]: [u32; 2]| {
            if solids | sensors != 0 {
                let pieces = &mut pieces[usize::from(sensor || solids == 0)];
                pieces.add(slot, (piece, slab), [layers, solids | sensors], self.wrap);
            }
        };
        let part_layers = self.part_layers(slot);
        match cut {
            Some(cut) => self.each_piece(slot, (aabb, true), (cut, 0.0), add),
            // Large zones often overlap, and a query that leaves them out would meet them all.
            None if sensor || part_layers[0] != u32::MAX => add(*aabb, part_layers),
            None => return false,
        }
        true
    }

    /// Moves the changed proxies one by one, or rebuilds the grid if that is cheaper.
    fn patch_grid(&mut self, skip_changed: bool) {
        self.update_scale(self.dirty.grid.ids().len());
        let (mut grid, mut pieces) = (take(&mut self.grid), take(&mut self.pieces));
        let DirtyFlags { pairs, grid: stale, .. } = &self.dirty;
        let is_skipped = |slot: u32| skip_changed && pairs.contains(slot);
        let layers = |slot: u32| self.slots[slot as usize].state.layers;
        let insertions = stale.ids().iter().filter(|&&slot| !is_skipped(slot)).count();
        // A grid that was fitted to far more bodies, or far fewer, has cells of the wrong size.
        let mut needs_rebuild = 3 * insertions > self.len() || !grid.suits(self.len());
        for slots in stale.ids().chunks(32) {
            // Prefetching several bodies at once lets their cache misses overlap.
            if slots.len() > 4 && insertions > 0 && !needs_rebuild {
                for &slot in slots {
                    prefetch(&self.slots[slot as usize]);
                    grid.prefetch_proxy(slot);
                }
                slots.iter().for_each(|&slot| grid.prefetch_move(slot, &self.aabb(slot, true)));
            }
            for &slot in slots {
                pieces.iter_mut().for_each(|pieces| pieces.remove(slot));
                let mut aabb = if is_skipped(slot) { Rect::EMPTY } else { self.aabb(slot, true) };
                if self.scale.is_large(self.state(slot).kind, &aabb) {
                    if self.add_pieces(slot, &aabb, &mut pieces) {
                        aabb = Rect::EMPTY;
                    }
                    self.indexed_large.set(slot, true);
                }
                needs_rebuild = needs_rebuild
                    || !(grid.remove(slot)
                        && (aabb.is_empty() || grid.insert(slot, aabb, layers(slot))));
                if needs_rebuild {
                    grid.set_aabb(slot, aabb);
                }
            }
        }
        if needs_rebuild {
            grid.refit(self.len(), self.occupied.iter(), layers);
        }
        pieces.iter_mut().for_each(Pieces::update_grid);
        (self.grid, self.pieces) = (grid, pieces);
        let DirtyFlags { pairs, grid: stale, .. } = &mut self.dirty;
        if skip_changed { stale.retain(|slot| pairs.contains(slot)) } else { stale.clear() }
    }
}
