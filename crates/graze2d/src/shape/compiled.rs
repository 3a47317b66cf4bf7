//! The compiled form in which every shape is queried. Each part is a run of edges with a radius
//! (the Minkowski sum of its *core* and a circle), and may be filled.
//!
//! Edges are stored eight to a block as structures of arrays, with a BVH over each part's blocks
//! and another over the parts, each both binary and wide. Coordinates are the shape's own. Rings
//! have the solid on the left.

use super::bvh::{Node, Tree};
use super::distance_field::DistanceField;
use super::part::PartKey;
use super::part_circles::PartCircles;
use super::wide_bvh::WideNode;
use crate::math::simd::{LANES, Lanes, fetch};
use crate::math::tolerance::MIN_EDGE;
use crate::math::{Circle, Ordered, Pose, Rect, Vec2, sqrt};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

/// Up to eight consecutive edges of one ring or line, one array per coordinate.
///
/// Every vertex starts exactly one edge, so a line ends with an edge of no length and a circle is
/// only that. Spare lanes hold edges of no length at the last point.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct EdgeBlock {
    pub ax: Lanes,
    pub ay: Lanes,
    pub bx: Lanes,
    pub by: Lanes,
    /// One over each squared length; 0 for an edge too short for that to be finite.
    pub inverse_length_squared: Lanes,
    pub len: usize,
    /// A circle around the edges, to within the rounding of their coordinates.
    pub circle: Circle,
}

impl EdgeBlock {
    #[inline]
    pub fn start(&self, lane: usize) -> Vec2 {
        Vec2::new(self.ax[lane], self.ay[lane])
    }

    #[inline]
    pub fn end(&self, lane: usize) -> Vec2 {
        Vec2::new(self.bx[lane], self.by[lane])
    }

    fn points(&self) -> impl Iterator<Item = Vec2> {
        (0..self.len).map(|lane| self.start(lane)).chain([self.end(LANES - 1)])
    }

    pub fn aabb(&self) -> Rect {
        self.points().fold(Rect::EMPTY, |all, point| all.union(&Rect::new(point, point)))
    }

    /// Sets the circle, once the block has all its edges, and returns their AABB.
    pub fn measure(&mut self) -> Rect {
        let aabb = self.aabb();
        let center = (aabb.min + aabb.max) * 0.5;
        let squares = self.points().map(|point| (point - center).to_f64().length_squared());
        self.circle = Circle { center, radius: sqrt(squares.fold(0.0, f64::at_least)) as f32 };
        aabb
    }
}

/// The edges of one part, as a kernel searches them.
#[derive(Clone, Copy)]
pub enum EdgeSet<'a> {
    /// Up to [`FEW_BLOCKS`].
    Few(&'a [EdgeBlock]),
    /// The root of their wide BVH.
    Tree(u32),
}

/// The face planes of one block of a convex polygon's edges, for the separating axis test.
#[derive(Clone)]
#[repr(align(32))]
pub struct Faces {
    /// The outward unit normals.
    pub x: Lanes,
    pub y: Lanes,
    /// Each plane's offset from the origin along its normal; infinite for a spare lane, or an edge
    /// too short to have a normal.
    pub offsets: Lanes,
}

impl Faces {
    pub fn of(block: &EdgeBlock) -> Self {
        let mut faces = Self { x: [0.0; LANES], y: [0.0; LANES], offsets: [f32::INFINITY; LANES] };
        for lane in 0..block.len {
            let (start, end) = (block.start(lane).to_f64(), block.end(lane).to_f64());
            let length = (end - start).length();
            if length > MIN_EDGE {
                // A true division, so that the normal of a level or upright edge is exact.
                let outward = [end.y - start.y, start.x - end.x];
                let normal = Vec2::from(outward.map(|value| (value / length) as f32));
                (faces.x[lane], faces.y[lane]) = (normal.x, normal.y);
                faces.offsets[lane] = normal.to_f64().dot(start) as f32;
            }
        }
        faces
    }

    #[inline]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }
}

/// An edge's link to its neighbours, like the ghost vertices of a Box2D chain.
#[derive(Clone, Copy, Default)]
pub struct Adjacency {
    /// The vertex before the edge's start; the start itself if there is none.
    pub before: Vec2,
    /// The unit vectors that bisect the solid at the start and at the end; zero on a line, and
    /// where rings touch.
    pub inward: [Vec2; 2],
}

/// One part. A filled part's rings have the solid on their left.
#[derive(Clone)]
pub struct CompiledPart {
    /// The part's range in [`CompiledShape::blocks`].
    pub blocks: Range<usize>,
    /// The root of the wide BVH over the part's blocks; `None` for [`FEW_BLOCKS`] or fewer.
    pub wide_root: Option<u32>,
    /// The root node of the BVH over the part's blocks.
    pub root: u32,
    /// The AABB of the edges, without the radius.
    pub core_aabb: Rect,
    /// The bounding circle of the edges, without the radius.
    pub circle: Circle,
    pub radius: f32,
    pub filled: bool,
    pub kind: ShapeKind,
    /// The number of vertices of a small polygon.
    pub vertices: u8,
    /// Whether its rings touch, so that some vertices have no inward direction.
    pub has_touching_rings: bool,

    pub sensor: bool,
    pub layers: u32,
    pub mask: u32,
    /// The unit direction of a one-way part, or zero.
    pub one_way: Vec2,
    /// The move of a conveyor's surface in a step, or zero.
    pub conveyor: Vec2,
    pub key: PartKey,
    pub name: Option<Arc<str>>,
    /// The part's leaf node in the BVH over the parts.
    pub leaf: u32,
}

/// What a shape or a part is, as far as the choice of a routine goes. A shape of one part has
/// that part's kind, or a narrower one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShapeKind {
    #[default]
    Empty,
    /// A shape that is one circle about its origin, and so is the same at every angle.
    CenteredCircle,
    /// One circle.
    Circle,
    /// One edge that has a length.
    Capsule,
    /// A shape that is one rectangle with no radius.
    Box,
    /// A shape that is one convex [`SmallPolygon`](Self::SmallPolygon).
    Convex,
    /// One filled ring with no radius, of at most [`SMALL_POLYGON_BLOCKS`] blocks.
    SmallPolygon,
    /// Any other single part.
    OtherPart,
    /// Several circles, few enough to have [`PartCircles`].
    Circles,
    /// Several parts of any kinds, few enough to have [`PartCircles`].
    Compound,
    /// Too many parts to have [`PartCircles`].
    ManyParts,
}

impl ShapeKind {
    pub const ALL: [Self; Self::ManyParts as usize + 1] = [
        Self::Empty,
        Self::CenteredCircle,
        Self::Circle,
        Self::Capsule,
        Self::Box,
        Self::Convex,
        Self::SmallPolygon,
        Self::OtherPart,
        Self::Circles,
        Self::Compound,
        Self::ManyParts,
    ];
}

pub const SMALL_POLYGON_BLOCKS: usize = 4;

/// Up to this many blocks, testing them all is faster than testing their AABBs first.
pub const FEW_BLOCKS: usize = 4;

/// The order of the fields lets a test of two small shapes read only the first cache line.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct CompiledShape {
    pub kind: ShapeKind,
    /// Whether every part is on every layer, has a full mask, and is neither a sensor nor one-way.
    pub is_plain: bool,
    /// Whether any part is a sensor.
    pub has_sensors: bool,
    /// The number of vertices of a small polygon.
    pub vertices: u8,
    /// The radius of the only part, and whether it is filled. `None` for any other number of parts,
    /// or if the part has no layers or an empty mask.
    pub single_part: Option<(f32, bool)>,
    /// The largest magnitude of a coordinate or radius.
    pub largest: f32,
    /// The distance from the origin to the farthest point, rounded up.
    pub reach: f32,
    /// The radius of a circle about the origin that lies well within the shape; 0 if there is none.
    pub inner_radius: f32,
    /// The smallest circle around the shape.
    pub enclosing: Circle,
    pub blocks: Vec<EdgeBlock>,
    /// The bounding circle of each part; empty for [`ShapeKind::ManyParts`].
    pub circles: Vec<PartCircles>,
    /// One for each part, of which only polygons of many edges are not empty; or none at all.
    pub distance_fields: Vec<DistanceField>,
    /// The nodes of all the shape's wide BVHs.
    pub wide_nodes: Vec<WideNode>,
    /// The root of the wide BVH over the parts, if there are several.
    pub wide_root: Option<u32>,
    /// One for each block of a box or a convex polygon.
    pub faces: Vec<Faces>,
    pub aabb: Rect,
    /// The smallest circle around the shape that is centred on its centroid.
    pub about_centroid: Circle,
    pub parts: Vec<CompiledPart>,
    /// One for each lane of each block.
    pub adjacencies: Vec<Adjacency>,
    /// The nodes of all the shape's BVHs.
    pub nodes: Vec<Node>,
    /// The root node of the BVH over the parts, whose AABBs include their radii.
    pub root: u32,
    /// Circles with the same convex hull as the shape.
    pub hull: Vec<Circle>,
    /// Set only for an elongated shape, which an AABB would fit badly.
    pub bounding_capsule: Option<BoundingCapsule>,
    /// The largest diameter of a part. A round sensor does not count, since its AABB suits it.
    pub widest_part: f32,
    /// The layers of any part that is no sensor, and of any that is. One with no mask has none.
    pub layers: [u32; 2],
    /// The layers that any part can meet.
    pub masks: u32,
    /// Whether it is a tile of a terrain. Results name neither such a tile nor its parts.
    pub is_fragment: bool,
    pub edges: usize,
    /// A hash of the edges and radii.
    pub geometry_hash: u64,
    /// A hash of all that affects a query.
    pub fingerprint: u64,
}

/// A capsule that contains the whole shape.
#[derive(Clone, Copy)]
pub struct BoundingCapsule {
    pub ends: [Vec2; 2],
    pub radius: f32,
}

impl CompiledPart {
    #[inline]
    pub fn is_circle(&self) -> bool {
        self.kind == ShapeKind::Circle
    }

    /// Whether each part's mask has a layer of the other part.
    #[inline]
    pub fn interacts(&self, other: &Self) -> bool {
        self.mask & other.layers != 0 && other.mask & self.layers != 0
    }
}

impl CompiledShape {
    /// The sort key that puts two shapes in a fixed order, unless both are circles. Their poses
    /// break a tie.
    #[inline(always)]
    pub fn precedence(&self) -> u128 {
        (self.edges as u128) << 64 | u128::from(self.geometry_hash)
    }

    /// The index by which results name a part.
    #[inline(always)]
    pub fn shown_part(&self, index: usize) -> usize {
        if self.is_fragment { 0 } else { index }
    }

    /// Whether any part of one shape may interact with any of the other.
    #[inline]
    pub fn may_interact(&self, other: &Self) -> bool {
        let meets = |a: &Self, b: &Self| a.masks & (b.layers[0] | b.layers[1]) != 0;
        (self.is_plain & other.is_plain) || (meets(self, other) && meets(other, self))
    }

    /// The shape's kind at a pose. A rotated box counts as a convex polygon.
    #[inline(always)]
    pub fn kind_at(&self, pose: &Pose) -> ShapeKind {
        let is_tilted_box = self.kind == ShapeKind::Box && pose.heading.y != 0.0;
        if is_tilted_box { ShapeKind::Convex } else { self.kind }
    }

    /// Prefetches the first cache line, which is all that a test of two simple shapes reads here.
    #[inline]
    pub fn prefetch_head(&self) {
        fetch(&self.kind);
    }

    /// Prefetches the vertices of a small shape.
    #[inline]
    pub fn prefetch_vertices(&self) {
        if self.blocks.len() <= SMALL_POLYGON_BLOCKS {
            self.blocks.iter().for_each(|block| fetch(&block.ax[0]));
        }
    }

    /// The BVH over the parts; `None` for a shape with no parts.
    #[inline]
    pub fn part_tree(&self) -> Option<Tree<'_>> {
        (!self.parts.is_empty()).then(|| Tree::new(&self.nodes, self.root))
    }

    /// A BVH that holds only this part.
    #[inline]
    pub fn part_leaf(&self, part: u32) -> Tree<'_> {
        Tree::new(&self.nodes, self.parts[part as usize].leaf)
    }

    #[inline]
    pub fn block_tree(&self, part: &CompiledPart) -> Tree<'_> {
        Tree::new(&self.nodes, part.root)
    }

    #[inline]
    pub fn blocks_of(&self, part: &CompiledPart) -> &[EdgeBlock] {
        &self.blocks[part.blocks.clone()]
    }

    #[inline(always)]
    pub fn edge_set(&self, part: &CompiledPart) -> EdgeSet<'_> {
        part.wide_root.map_or_else(|| EdgeSet::Few(self.blocks_of(part)), EdgeSet::Tree)
    }

    #[inline]
    pub fn adjacency(&self, block: usize, lane: usize) -> &Adjacency {
        &self.adjacencies[block * LANES + lane]
    }

    /// The start and end of each edge of a part.
    pub fn edges_of(&self, part: &CompiledPart) -> impl Iterator<Item = (Vec2, Vec2)> {
        let blocks = self.blocks_of(part).iter();
        blocks.flat_map(|block| (0..block.len).map(|lane| (block.start(lane), block.end(lane))))
    }
}
