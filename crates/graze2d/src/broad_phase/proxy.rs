//! The bodies whose pairs are to be found, as boxes for the indexes.

use super::oriented_box::OrientedBox;
use super::pair_key::PairKey;
use super::sweep_and_prune::Source;
use super::sweep_and_prune::strips::{StripEntry, Strips};
use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Dirty;
use crate::bodies::slot::{BodyKind, State};
use crate::math::simd::prefetch_ahead;
use crate::math::{Aabb, DVec2, Rect};
use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;
use core::ops::Range;

/// Those that have a mark, or all.
pub struct Changed<'a> {
    bodies: &'a Bodies,
    list: Option<&'a [u32]>,
    swept: bool,
    /// Unless there are none, they stand for the bodies that are not slender.
    fat_aabbs: &'a [Rect],
}

impl<'a> Changed<'a> {
    pub fn new(
        bodies: &'a Bodies,
        which: Option<Dirty>,
        swept: bool,
        fat_aabbs: &'a [Rect],
    ) -> Self {
        Self { bodies, list: which.map(|mark| bodies.dirty.list(mark)), swept, fat_aabbs }
    }

    #[inline]
    fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.count()).map(|index| self.slot(index))
    }

    #[inline(always)]
    fn rect(&self, slot: u32) -> Rect {
        match self.fat_aabbs.get(slot as usize) {
            Some(leash) if self.bodies.state(slot).kind != BodyKind::Elongated => *leash,
            _ => self.bodies.rect(slot, self.swept),
        }
    }

    #[inline]
    fn slot(&self, index: usize) -> u32 {
        self.list.map_or(index as u32, |list| list[index])
    }

    /// Appends their pairs with the bodies in the grid; with each other, only if `mutual`.
    /// Returns false rather than go on past the `most` keys.
    pub fn look_up(&self, mutual: bool, keys: &mut Vec<PairKey>, most: usize) -> bool {
        let Bodies { grid, dirty, wrap, .. } = self.bodies;
        if grid.len() == 0 {
            return true;
        }
        let is_wanted = |other: u32| mutual | !dirty.has(Dirty::Unpaired, other);
        for slot in self.slots() {
            let (&State { kind, mask, .. }, rect) = (self.bodies.state(slot), self.rect(slot));
            let mut seek = |rect: Rect| {
                grid.overlapping(&rect, mask, &mut |other| {
                    if other != slot && is_wanted(other) {
                        make_ample_room(keys, keys.len() + 1);
                        keys.push(PairKey::new(slot, other));
                    }
                })
            };
            if rect.is_empty() {
                continue;
            } else if !wrap.is_on() && kind != BodyKind::Elongated {
                seek(rect);
            } else {
                self.each_stretch(slot, &rect, &mut |rect| {
                    let offsets = wrap.images(rect.to_f64(), grid.bounds().to_f64());
                    offsets.for_each(|offset| seek(image(&rect, -offset)));
                });
            }
            if keys.len() > most {
                return false;
            }
        }
        true
    }

    /// Visits boxes that together hold the body in `rect`.
    fn each_stretch(&self, slot: u32, rect: &Rect, visit: &mut dyn FnMut(Rect)) {
        match self.band_of(slot) {
            Some(band) => band.each_stretch(rect, visit),
            None => visit(*rect),
        }
    }

    /// That of a long, thin body that does not turn.
    fn band_of(&self, slot: u32) -> Option<OrientedBox> {
        let (body, motion) = (&self.bodies.slots[slot as usize], self.bodies.motion(slot));
        let is_straight = !self.swept || motion.turn == 0.0;
        let compiled =
            body.compiled().filter(|_| is_straight && body.state.kind == BodyKind::Elongated)?;
        let (spine, frame) =
            (compiled.spine?, body.state.pose().affine(body.state.position.to_f64()));
        let back = if self.swept { self.bodies.start(slot) - frame.origin } else { DVec2::ZERO };
        let drift = if self.swept { (back + motion.displacement.to_f64()).length() } else { 0.0 };
        let radius = f64::from(spine.radius + 1e-6 * compiled.reach) * f64::from(body.state.scale);
        let [from, to] = spine.ends;
        Some(OrientedBox::around(
            [frame.point(from.to_f64()), frame.point(to.to_f64())],
            radius + drift,
            back,
        ))
    }

    /// Adds a body that has several boxes: its stretches, or its images in a wrapped world.
    #[inline(never)]
    fn add_several(&self, slot: u32, bins: &mut Strips) {
        let (rect, wrap) = (self.rect(slot), self.bodies.wrap);
        for offset in wrap.images(Aabb::spanning(DVec2::ZERO, wrap.0.into()), rect.to_f64()) {
            match self.band_of(slot).filter(|_| offset == DVec2::ZERO) {
                Some(band) => bins.add_band(image(&rect, offset), &band, slot),
                None => {
                    self.each_stretch(slot, &rect, &mut |rect| bins.add(image(&rect, offset), slot))
                }
            }
        }
    }
}

/// A box moved by whole periods, and widened by the rounding that it had before.
fn image(rect: &Rect, offset: DVec2) -> Rect {
    let bounds = rect.to_f64();
    bounds.moved(offset).grown(1.2e-7 * (bounds.center.largest() + bounds.half.largest())).outward()
}

#[inline]
fn layer_bits(state: &State) -> u64 {
    u64::from(state.layers) << 32 | u64::from(state.mask)
}

impl Source for Changed<'_> {
    fn count(&self) -> usize {
        self.list.map_or(self.bodies.slots.len(), <[u32]>::len)
    }

    fn sample(&self, index: usize) -> Rect {
        self.rect(self.slot(index))
    }

    #[inline]
    fn layers(&self, index: usize) -> u64 {
        layer_bits(self.bodies.state(self.slot(index)))
    }

    fn fill(&self, range: Range<usize>, bins: &mut Strips) {
        let (wraps, mut shared) = (self.bodies.wrap.is_on(), u64::MAX);
        let interior = self.bodies.wrap.interior();
        let (slots, mut group) = (&self.bodies.slots[..], [StripEntry::default(); Strips::GROUP]);
        for start in range.clone().step_by(Strips::GROUP) {
            let mut len = 0;
            for index in start..range.end.min(start + Strips::GROUP) {
                let slot = self.slot(index);
                prefetch_ahead(slots, slot as usize);
                let state = &slots[slot as usize].state;
                if !state.is_present() {
                    continue;
                }
                shared &= layer_bits(state);
                let rect = match self.fat_aabbs.get(slot as usize) {
                    Some(leash) => *leash,
                    None if self.swept && state.moving => self.bodies.rect(slot, true),
                    None => state.rect(),
                };
                if state.kind == BodyKind::Elongated || (wraps && !interior.holds(&rect)) {
                    self.add_several(slot, bins);
                } else {
                    group[len % Strips::GROUP] = StripEntry::new(rect, slot);
                    len += 1;
                }
            }
            bins.add_group(&group[..len]);
        }
        bins.shared_layers = shared;
    }

    /// Only a world that does not wrap has leashes, and so strays to join a sweep.
    fn each_box(&self, visit: &mut dyn FnMut(Rect, u32)) {
        for slot in self.slots().filter(|&slot| self.bodies.state(slot).is_present()) {
            self.each_stretch(slot, &self.rect(slot), &mut |rect| visit(rect, slot));
        }
    }

    #[inline]
    fn interact(&self, a: u32, b: u32) -> bool {
        self.bodies.state(a).interacts(self.bodies.state(b))
    }
}
