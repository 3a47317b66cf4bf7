//! Proxies: what the broad phase indexes in place of bodies.

use super::grid::Grid;
use super::oriented_box::OrientedBox;
use crate::math::{Rect, Vec2, Wrap};
use crate::support::id_set::IdSet;

/// The number of a proxy, from 0. It fits [`PROXY_BITS`].
pub type ProxyId = u32;

/// The bits of a [`ProxyId`]. The indexes keep flags in the bits above.
pub const PROXY_BITS: u32 = crate::limits::BODIES as u32 - 1;

/// An AABB that stands for a piece of a collider.
pub struct Proxy {
    /// Empty for a proxy that can meet nothing.
    pub aabb: Rect,
    /// A point that moves with the proxy, from which its velocity is found.
    pub position: Vec2,
    /// Whether it fills so little of its AABB that it is better cut along its [`OrientedBox`].
    pub is_elongated: bool,
}

/// The layers that a proxy is on, and the layers that it meets.
#[derive(Clone, Copy, Default)]
pub struct Layers {
    pub on: u32,
    pub mask: u32,
}

impl Layers {
    pub const ALL: Self = Self { on: u32::MAX, mask: u32::MAX };

    /// The layers and the mask bits that both have.
    #[inline(always)]
    pub fn shared_with(self, other: Self) -> Self {
        Self { on: self.on & other.on, mask: self.mask & other.mask }
    }

    /// Whether each one's mask has a layer of the other.
    #[inline(always)]
    pub fn interact(self, other: Self) -> bool {
        (self.on & other.mask != 0) & (other.on & self.mask != 0)
    }
}

/// All the proxies of a world, and all that the search for pairs knows of it.
pub trait Proxies: Sync {
    /// One more than the highest id.
    fn count(&self) -> usize;
    fn get(&self, id: ProxyId) -> Proxy;
    fn layers(&self, id: ProxyId) -> Layers;
    /// A tighter bound for an elongated proxy, if it has one in this step.
    fn oriented_box(&self, id: ProxyId) -> Option<OrientedBox>;
    /// Starts to load a proxy some way past `id`, for a walk in order.
    fn prefetch_ahead(&self, id: ProxyId);
    fn wrap(&self) -> Wrap;

    /// The proxies whose pairs must be found again.
    fn changed(&self) -> &IdSet;
    /// Whether a changed proxy is new or has new layers, and so may have new pairs without moving.
    fn has_new_layers(&self, id: ProxyId) -> bool;
    /// The grid as of the last [`update_grid`](Self::update_grid).
    fn grid(&self) -> &Grid;
    /// Brings the grid up to date. With `skip_changed`, the changed proxies may be left out of it.
    fn update_grid(&mut self, skip_changed: bool);
}
