//! Proxies: what the broad phase indexes in place of bodies. A proxy is an id, an AABB and layers.
//! Two proxies can be a pair only if their AABBs overlap and their layers interact.

use crate::math::{Rect, Vec2};

/// The number of a proxy, from 0. It fits [`PROXY_BITS`].
pub type ProxyId = u32;

/// A mask of the bits of a [`ProxyId`]. The indexes keep flags in the bits above.
pub const PROXY_BITS: u32 = crate::limits::BODIES as u32 - 1;

/// An AABB that stands for all or some of a collider.
pub struct Proxy {
    /// Empty for a proxy that can meet nothing.
    pub aabb: Rect,
    /// A point that moves with the proxy, from which its velocity is found.
    pub position: Vec2,
    /// Whether the collider fills so little of the AABB that it is cut into pieces.
    pub is_cut: bool,
    /// Whether the pieces can only move with the AABB, until the proxy is altered. They can then be
    /// as fat as it is.
    pub is_rigid: bool,
}

/// The layers that a proxy is on, and the layers that it meets.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layers {
    pub on: u32,
    pub mask: u32,
}

impl Layers {
    pub const ALL: Self = Self { on: u32::MAX, mask: u32::MAX };

    /// The layers and the mask bits that `self` and `other` have in common.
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
