//! Fat AABBs: boxes that are larger than their proxies, and stretched along their velocities.
//! Proxies and margins go in, and one fat AABB for each proxy comes out. While a proxy stays within
//! its fat AABB, it can meet only what a search with that box found.

use super::margin_tuner::Margins;
use crate::broad_phase::proxy::{Proxy, ProxyId};
use crate::broad_phase::proxy_source::ProxySource;
use crate::broad_phase::subset::Subset;
use crate::math::{Ordered, Rect, Vec2};
use crate::support::buffers::make_room;
use crate::support::id_set::IdSet;
use alloc::vec::Vec;

/// Where a proxy was when it last got a fat AABB, which gives its velocity.
#[derive(Clone, Copy, Default)]
struct LastSeen {
    position: Vec2,
    /// The number of that update; 0 for never.
    time: u32,
}

#[derive(Default)]
pub struct FatAabbs {
    /// The proxies that have a fat AABB.
    pub members: IdSet,
    /// The fat AABBs, by id. That of a cut proxy is empty unless it is rigid, so that it escapes
    /// whenever it changes.
    pub aabbs: Vec<Rect>,
    last_seen: Vec<LastSeen>,
    /// Counts the updates.
    pub time: u32,
}

impl FatAabbs {
    /// Recomputes the fat AABBs of some proxies, so that their cached pairs stay valid for several
    /// updates.
    pub fn renew(&mut self, subset: &Subset<'_, impl ProxySource>, margins: &Margins) {
        let count = subset.proxies.count();
        if self.aabbs.len() < count {
            make_room(&mut self.aabbs, count);
            self.aabbs.resize(count, Rect::EMPTY);
            make_room(&mut self.last_seen, count);
            self.last_seen.resize(count, LastSeen::default());
            self.members.grow(count);
        }
        let Margins { updates, speed, forward_share, .. } = *margins;
        let all_round = updates * speed * (1.0 - forward_share);
        let max_ahead = 1.5 * updates * speed * forward_share;
        for id in subset.iter() {
            self.members.insert(id);
            let Proxy { aabb, position, is_cut, is_rigid } = subset.proxies.get(id);
            let now = LastSeen { position, time: self.time };
            let last = core::mem::replace(&mut self.last_seen[id as usize], now);
            let age = self.time.wrapping_sub(last.time).max(1) as f32;
            let factor = if last.time == 0 { 0.0 } else { updates * forward_share / age };
            let ahead = (position - last.position) * factor;
            let [x, y] =
                ahead.to_array().map(|ahead| ahead.at_least(-max_ahead).at_most(max_ahead));

            let Rect { min, max } = if is_cut && !is_rigid { Rect::EMPTY } else { aabb };
            self.aabbs[id as usize] = Rect::new(
                min + Vec2::new(x.at_most(0.0) - all_round, y.at_most(0.0) - all_round),
                max + Vec2::new(x.at_least(0.0) + all_round, y.at_least(0.0) + all_round),
            );
        }
    }

    /// Whether a proxy's cached pairs still include all that it can meet.
    #[inline(always)]
    pub fn holds(&self, proxies: &impl ProxySource, id: ProxyId) -> bool {
        self.members.contains(id)
            && !proxies.is_altered(id)
            && self.aabbs[id as usize].contains(&proxies.aabb(id))
    }
}
