//! The broad phase's view of a world: proxies by id, which of them have changed, and the grid. The
//! body store implements it, so the broad phase needs to know nothing of bodies or shapes.

use super::grid::Grid;
use super::oriented_box::OrientedBox;
use super::pieces::Pieces;
use super::proxy::{Layers, Proxy, ProxyId};
use crate::math::{Rect, Wrap};
use crate::support::id_set::IdSet;

/// All the proxies of a world, and all that the search for pairs knows of it.
pub trait ProxySource: Sync {
    /// One more than the highest id.
    fn count(&self) -> usize;
    fn get(&self, id: ProxyId) -> Proxy;
    /// The AABB of [`get`](Self::get) alone.
    fn aabb(&self, id: ProxyId) -> Rect;
    fn prefetch(&self, id: ProxyId);
    fn layers(&self, id: ProxyId) -> Layers;
    /// False if two proxies cannot meet, whatever their layers, until one is altered.
    fn may_meet(&self, ids: [ProxyId; 2]) -> bool;
    /// A proxy's mask, perhaps less the layers on which no proxy has a mask for it.
    fn answered_mask(&self, id: ProxyId) -> u32;
    /// A tighter bound for an elongated or a fast proxy, if it has one in this step.
    fn oriented_box(&self, id: ProxyId) -> Option<OrientedBox>;
    /// Visits AABBs that together hold a proxy that is cut, and has this `aabb`. They need be no
    /// tighter than `slack`.
    fn each_piece(&self, id: ProxyId, aabb: &Rect, slack: f32, visit: &mut dyn FnMut(Rect));
    /// Whether a proxy can quickly tell that it has nothing in an AABB, as a tile map or a long,
    /// thin one can.
    fn is_clear_in(&self, id: ProxyId, aabb: impl FnOnce() -> Rect) -> bool;
    /// Prefetches a proxy some way past `id`, for a loop that goes through the ids in order.
    fn prefetch_ahead(&self, id: ProxyId);
    fn wrap(&self) -> Wrap;

    /// The proxies whose pairs must be found again.
    fn changed(&self) -> &IdSet;
    /// Whether a changed proxy is new, or has new layers or pieces, and so may have new pairs
    /// without moving.
    fn is_altered(&self, id: ProxyId) -> bool;
    /// The grid and the pieces, as of the last [`update_grid`](Self::update_grid).
    fn grid(&self) -> &Grid;
    fn pieces(&self) -> &[Pieces; 2];
    /// Brings both up to date. With `skip_changed`, the changed proxies may be left out of them.
    fn update_grid(&mut self, skip_changed: bool);
}
