//! The three libraries' spatial indexes behind one interface, which dispatches once a query.

mod packed;
mod tree;

use std::fmt;

use parry2d::bounding_volume::Aabb;
use scenes::Vec2;

use crate::{BOX2D, PACKED, PARRY};
pub use packed::Layout;
use packed::Packed;
use tree::Tree;

/// A library's index, and how it is kept up to date.
#[derive(Clone, Copy)]
pub enum Method {
    /// Built anew in every frame.
    Packed { layout: Layout, node_size: usize },
    /// Refitted in every frame and rebuilt in some. With a margin, pairs are cached.
    Parry { margin: f32, rebuild_every: u32 },
    /// Enlarged and partly rebuilt in every frame, with cached pairs.
    Box2d { margin: f32 },
}

impl Method {
    pub const fn packed(layout: Layout) -> Self {
        Self::Packed { layout, node_size: 16 }
    }

    pub const fn parry(margin: f32) -> Self {
        Self::Parry { margin, rebuild_every: 10 }
    }

    pub fn library(self) -> &'static str {
        match self {
            Self::Packed { .. } => PACKED,
            Self::Parry { .. } => PARRY,
            Self::Box2d { .. } => BOX2D,
        }
    }

    /// The same, with parry2d if that tests the shapes.
    pub fn library_with(self, parry: bool) -> &'static str {
        match self {
            Self::Packed { .. } if parry => "packed_spatial_index + parry2d",
            Self::Box2d { .. } if parry => "Box2D + parry2d",
            _ => self.library(),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Packed { layout, node_size } => write!(f, "{layout}, node size {node_size}"),
            Self::Parry { margin, rebuild_every } => {
                write!(f, "Bvh, margin {margin}, rebuild period {rebuild_every}")
            }
            Self::Box2d { margin } => write!(f, "dynamic tree, margin {margin}"),
        }
    }
}

/// The bounds of a circle.
#[inline]
pub fn around(center: Vec2, radius: f32) -> Aabb {
    Aabb::new(center - radius, center + radius)
}

/// Boxes numbered from 0. Every query reports candidates, which may be more than the hits.
#[allow(clippy::large_enum_variant, reason = "a contender has only one")]
pub enum Index {
    Packed(Packed),
    Tree(Tree),
}

impl Index {
    pub fn new(method: Method, count: usize, bounds: impl Fn(usize) -> Aabb) -> Self {
        let boxes: Vec<Aabb> = (0..count).map(bounds).collect();
        match method {
            Method::Packed { layout, node_size } => {
                Self::Packed(Packed::new(layout, node_size, count, |item| boxes[item]))
            }
            Method::Parry { margin, rebuild_every } => {
                Self::Tree(Tree::parry(boxes, margin, rebuild_every))
            }
            Method::Box2d { margin } => Self::Tree(Tree::box2d(boxes, margin)),
        }
    }

    /// Takes new bounds for every item.
    #[inline]
    pub fn update(&mut self, bounds: impl Fn(usize) -> Aabb) {
        match self {
            Self::Packed(index) => index.update(bounds),
            Self::Tree(tree) => tree.update(bounds),
        }
    }

    /// Takes new bounds for a few items.
    pub fn update_some(&mut self, items: &[usize], bounds: impl Fn(usize) -> Aabb) {
        match self {
            Self::Packed(index) => index.update(bounds),
            Self::Tree(tree) => items.iter().for_each(|&item| tree.reinsert(item, bounds(item))),
        }
    }

    /// Visits each pair once. An index that is asked for pairs must be asked after every `update`.
    #[inline]
    pub fn pairs(&mut self, visit: impl FnMut(usize, usize)) {
        match self {
            Self::Packed(index) => index.pairs(visit),
            Self::Tree(tree) => tree.pairs(visit),
        }
    }

    #[inline]
    pub fn query(&mut self, aabb: Aabb, visit: impl FnMut(usize)) {
        match self {
            Self::Packed(index) => index.query(aabb, visit),
            Self::Tree(tree) => tree.query(aabb, visit),
        }
    }

    /// Visits the items near a capsule, without searching the whole of its bounding box.
    #[inline]
    pub fn along(&mut self, [a, b]: [Vec2; 2], radius: f32, visit: impl FnMut(usize)) {
        match self {
            _ if a == b => self.query(around(a, radius), visit),
            Self::Packed(index) => index.along(Band::new(a, b, radius), visit),
            Self::Tree(tree) => tree.along(a, b, radius, visit),
        }
    }

    /// The first item whose own box a segment meets, and when. The index must have no margin.
    #[inline]
    pub fn ray(&mut self, from: Vec2, step: Vec2) -> Option<(usize, f32)> {
        match self {
            Self::Packed(index) => index.ray(from, step),
            Self::Tree(tree) => tree.ray(from, step),
        }
    }
}

/// A cheap test of boxes against a capsule: its bounds, and the strip between its sides.
#[derive(Clone, Copy)]
pub struct Band {
    bounds: Aabb,
    origin: Vec2,
    normal: Vec2,
    radius: f32,
}

impl Band {
    fn new(a: Vec2, b: Vec2, radius: f32) -> Self {
        let bounds = Aabb::new(a.min(b) - radius, a.max(b) + radius);
        Self { bounds, origin: a, normal: (b - a).perp().normalize(), radius }
    }

    #[inline]
    fn meets(&self, aabb: Aabb) -> bool {
        let offset = (aabb.center() - self.origin).dot(self.normal).abs();
        (offset <= self.radius + aabb.half_extents().dot(self.normal.abs()))
            & overlap(&self.bounds, &aabb)
    }
}

#[inline]
fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (a.mins.cmple(b.maxs) & b.mins.cmple(a.maxs)).all()
}
