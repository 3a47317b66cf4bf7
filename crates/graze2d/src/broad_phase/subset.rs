//! The proxies that one search for pairs covers, and their queries of the grid. A proxy enters a
//! search as its AABB or its fat AABB; a cut one as its pieces; and one at the edge of a wrapped
//! world once for each image. Together those hold the proxy.

use super::grid::{Batch, BoxQuery};
use super::pair_key::PairKey;
use super::proxy::{Proxy, ProxyId};
use super::proxy_source::ProxySource;
use crate::math::tolerance::F32_ROUNDING;
use crate::math::{Aabb, DVec2, Rect, Vec2};
use crate::support::buffers::keep_if;
use alloc::vec::Vec;

pub struct Subset<'a, P> {
    pub proxies: &'a P,
    /// `None` for all the proxies.
    pub ids: Option<&'a [ProxyId]>,
    /// By id, the AABBs to use in place of the proxies' own; empty if the search uses none.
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
            Some(&aabb) if !proxy.is_cut => Proxy { aabb, ..proxy },
            _ => proxy,
        }
    }

    /// Visits AABBs that together hold a proxy, before any wrapping. They need be no tighter than
    /// `slack`.
    #[inline]
    pub fn each_aabb(&self, id: ProxyId, slack: f32, mut visit: impl FnMut(Rect)) {
        let Proxy { aabb, is_cut, .. } = self.get(id);
        if is_cut && !aabb.is_empty() {
            let fat = self.fat_aabbs.get(id as usize).filter(|fat| !fat.is_empty());
            self.proxies.each_piece(id, &aabb, slack, &mut |piece| {
                visit(fat.map_or(piece, |fat| fattened(&piece, &aabb, fat)));
            });
        } else if !aabb.is_empty() {
            visit(aabb);
        }
    }

    /// Whether a pair from a grid is worth keeping. The grids know no masks, and a proxy that rests
    /// may be clear of the other's fat AABB for as long as that lasts.
    #[inline(always)]
    fn may_meet(&self, [a, b]: [ProxyId; 2]) -> bool {
        let (proxies, changed) = (self.proxies, self.proxies.changed());
        let [resting, other] = if changed.contains(a) { [b, a] } else { [a, b] };
        let is_lasting = !self.fat_aabbs.is_empty() && !changed.contains(resting);
        proxies.layers(a).interact(proxies.layers(b))
            && (!is_lasting
                || proxies.may_meet([a, b])
                    && !proxies.is_clear_in(resting, || self.get(other).aabb))
    }

    /// Appends the pairs of these proxies with the grid's proxies, of which the changed ones count
    /// only if `with_changed`. Gives up and returns false once there are over `max_pairs`.
    pub fn query_grid(
        &self,
        batch: &mut Batch,
        with_changed: bool,
        out: &mut Vec<PairKey>,
        max_pairs: usize,
    ) -> bool {
        let proxies = self.proxies;
        let (grid, pieces, changed) = (proxies.grid(), proxies.pieces(), proxies.changed());
        let grids =
            [grid, pieces[0].grid(), pieces[1].grid()].into_iter().filter(|grid| grid.len() > 0);
        let bounds = grids.clone().fold(Rect::EMPTY, |all, grid| all.union(grid.bounds()));
        let layers = grids.fold(0, |all, grid| all | grid.layers());
        if bounds.is_empty() {
            return true;
        }
        let wanted = |other: ProxyId| (other, with_changed | !changed.contains(other));
        let run = |batch: &mut Batch, out: &mut Vec<PairKey>| {
            let start = out.len();
            batch.run(grid, out, wanted);
            for pieces in pieces {
                batch.run(pieces.grid(), out, |piece| wanted(pieces.owner(piece)));
            }
            batch.queries.clear();
            out[start..].iter().flat_map(|key| key.ids()).for_each(|id| proxies.prefetch(id));
            keep_if(out, start, |key| self.may_meet(key.ids()));
            out.len() <= max_pairs
        };
        let (wrap, plain) = (proxies.wrap(), proxies.wrap().clear_of_images(&bounds));
        for id in self.iter() {
            let mask = proxies.answered_mask(id);
            if mask & layers == 0 {
                continue;
            }
            let mut add = |aabb: Rect| batch.queries.push(BoxQuery { aabb, id, mask });
            self.each_aabb(id, 0.0, |aabb| match wrap.is_on() && !plain.contains(&aabb) {
                true => wrap
                    .images(aabb.to_f64(), bounds.to_f64())
                    .for_each(|offset| add(image(&aabb, -offset))),
                false => add(aabb),
            });
            if batch.queries.len() >= Batch::FULL && !run(batch, out) {
                return false;
            }
        }
        run(batch, out)
    }
}

/// A piece, with the margins that a `fat` AABB has around the `whole` one.
fn fattened(piece: &Rect, whole: &Rect, fat: &Rect) -> Rect {
    let moved =
        |piece: Vec2, whole: Vec2, fat: Vec2| piece.to_f64() + (fat.to_f64() - whole.to_f64());
    let (min, max) = (moved(piece.min, whole.min, fat.min), moved(piece.max, whole.max, fat.max));
    let farthest = fat.min.to_f64().largest() + fat.max.to_f64().largest();
    Aabb::spanning(min, max).grown(f64::from(F32_ROUNDING) * farthest).outward()
}

/// An AABB moved by whole periods, and grown by the rounding error of its old coordinates.
pub fn image(aabb: &Rect, offset: DVec2) -> Rect {
    let aabb = aabb.to_f64();
    let rounding = f64::from(F32_ROUNDING) * (aabb.center.largest() + aabb.half.largest());
    aabb.moved(offset).grown(rounding).outward()
}
