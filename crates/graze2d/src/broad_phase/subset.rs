//! The proxies that one search is for, and the boxes that stand for them in it.
//!
//! A proxy has several boxes if it is elongated, or if it reaches over the edge of a wrapped world.

use super::pair_key::PairKey;
use super::proxy::{Proxy, ProxyId};
use super::proxy_source::ProxySource;
use crate::math::tolerance::F32_ROUNDING;
use crate::math::{DVec2, Rect};
use crate::support::buffers;
use alloc::vec::Vec;

pub struct Subset<'a, P> {
    pub proxies: &'a P,
    /// `None` for all the proxies.
    pub ids: Option<&'a [ProxyId]>,
    /// By id, the boxes to use in place of the proxies' own; empty if the search uses none.
    pub fat_aabbs: &'a [Rect],
}

impl<'a, P: ProxySource> Subset<'a, P> {
    pub fn changed_or_all(proxies: &'a P, all: bool, fat_aabbs: &'a [Rect]) -> Self {
        Self { proxies, ids: (!all).then(|| proxies.changed().ids()), fat_aabbs }
    }

    pub fn len(&self) -> usize {
        self.ids.map_or(self.proxies.count(), <[_]>::len)
    }

    #[inline(always)]
    pub fn id(&self, index: usize) -> ProxyId {
        self.ids.map_or(index as ProxyId, |ids| ids[index])
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = ProxyId> {
        (0..self.len()).map(|index| self.id(index))
    }

    /// The proxy, with its fat AABB if it has one.
    #[inline(always)]
    pub fn get(&self, id: ProxyId) -> Proxy {
        let proxy = self.proxies.get(id);
        match self.fat_aabbs.get(id as usize) {
            Some(&aabb) if !proxy.is_elongated => Proxy { aabb, ..proxy },
            _ => proxy,
        }
    }

    /// Visits boxes that together hold a proxy, before any wrapping.
    #[inline]
    pub fn each_box(&self, id: ProxyId, mut visit: impl FnMut(Rect)) {
        let Proxy { aabb, is_elongated, .. } = self.get(id);
        match is_elongated.then(|| self.proxies.oriented_box(id)).flatten() {
            Some(oriented) => oriented.each_section(&aabb, visit),
            None if aabb.is_empty() => {}
            None => visit(aabb),
        }
    }

    /// Appends the pairs of these proxies with those in the grid; with changed ones, only if
    /// `with_changed`. Returns false rather than go on past `most` pairs.
    pub fn query_grid(&self, with_changed: bool, pairs: &mut Vec<PairKey>, most: usize) -> bool {
        let (grid, wrap, changed) =
            (self.proxies.grid(), self.proxies.wrap(), self.proxies.changed());
        grid.len() == 0
            || self.iter().all(|id| {
                let mut query = |aabb: Rect| {
                    grid.overlapping(&aabb, self.proxies.layers(id).mask, &mut |other| {
                        if other != id && (with_changed || !changed.contains(other)) {
                            buffers::push(pairs, PairKey::new(id, other));
                        }
                    })
                };
                self.each_box(id, |aabb| match wrap.is_on() {
                    true => wrap
                        .images(aabb.to_f64(), grid.bounds().to_f64())
                        .for_each(|offset| query(image(&aabb, -offset))),
                    false => query(aabb),
                });
                pairs.len() <= most
            })
    }
}

/// A box moved by whole periods, and widened by the rounding that it had before.
pub fn image(aabb: &Rect, offset: DVec2) -> Rect {
    let aabb = aabb.to_f64();
    aabb.moved(offset)
        .grown(f64::from(F32_ROUNDING) * (aabb.center.largest() + aabb.half.largest()))
        .outward()
}
