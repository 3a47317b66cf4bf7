//! The one form in which every shape is queried: edges with a radius, optionally filled.

use super::bvh::{Node, Tree};
use super::distance_field::DistanceField;
use super::part::PartKey;
use super::part_circles::PartCircles;
use crate::math::simd::{LANES, Lanes, prefetch};
use crate::math::tolerance::MIN_EDGE;
use crate::math::{Circle, Pose, Rect, Vec2};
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
    pub inverse: Lanes,
    pub len: usize,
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
}

/// The lines of a block's edges, in a convex polygon.
#[derive(Clone)]
#[repr(align(32))]
pub struct Faces {
    /// The outward unit normals.
    pub x: Lanes,
    pub y: Lanes,
    /// How far each line is along its normal; infinite for an edge too short to have one.
    pub heights: Lanes,
}

impl Faces {
    pub fn of(block: &EdgeBlock) -> Self {
        let mut faces = Self { x: [0.0; LANES], y: [0.0; LANES], heights: [f32::INFINITY; LANES] };
        for lane in 0..block.len {
            let (start, end) = (block.start(lane).to_f64(), block.end(lane).to_f64());
            let length = (end - start).length();
            if length > MIN_EDGE {
                // A true division, so that the normal of a level or upright edge is exact.
                let normal = Vec2::new(
                    ((end.y - start.y) / length) as f32,
                    ((start.x - end.x) / length) as f32,
                );
                (faces.x[lane], faces.y[lane]) = (normal.x, normal.y);
                faces.heights[lane] = normal.to_f64().dot(start) as f32;
            }
        }
        faces
    }

    #[inline]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }
}

/// What an edge needs to know of its neighbours.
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
    pub blocks: Range<usize>,
    /// Empty if the blocks are too few to need them.
    pub block_aabbs: Range<usize>,
    pub root: u32,
    /// Around the edges, without the radius.
    pub core_aabb: Rect,
    /// Likewise.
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
    /// A unit vector, or zero.
    pub one_way: Vec2,
    pub key: PartKey,
    pub name: Option<Arc<str>>,
    /// Its node in the tree of pieces.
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
    /// Too many parts for that.
    ManyParts,
}

pub const SMALL_POLYGON_BLOCKS: usize = 4;

/// So few blocks are quicker to test than their fences.
pub const FEW_BLOCKS: usize = 3;

/// Min x, min y, max x and max y of eight blocks.
pub type BlockAabbs = [Lanes; 4];

/// In this order, so that a test of two small shapes reads only the first cache line.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct CompiledShape {
    pub kind: ShapeKind,
    /// Whether every part is solid both ways and on every layer, with a full mask.
    pub is_plain: bool,
    /// Whether any part is a sensor.
    pub has_sensors: bool,
    /// The number of vertices of a small polygon.
    pub vertices: u8,
    /// If the shape is one part, with some layer and some mask: its radius, and whether it is filled.
    pub single_part: Option<(f32, bool)>,
    /// The largest magnitude of a coordinate or radius.
    pub largest: f32,
    /// The distance from the origin to the farthest point, rounded up.
    pub reach: f32,
    /// A circle of this radius about the origin lies well within the shape, unless it is 0.
    pub inner_radius: f32,
    pub enclosing: Circle,
    pub blocks: Vec<EdgeBlock>,
    /// Empty for a shape of very many parts.
    pub circles: Vec<PartCircles>,
    pub block_aabbs: Vec<BlockAabbs>,
    /// One for each block of a box or a convex polygon.
    pub faces: Vec<Faces>,
    /// Only for a lone polygon.
    pub distance_field: DistanceField,
    pub bounds: Rect,
    pub about_centroid: Circle,
    pub parts: Vec<CompiledPart>,
    /// One for each lane of each block.
    pub adjacencies: Vec<Adjacency>,
    pub nodes: Vec<Node>,
    /// The tree over the pieces, whose boxes include their radii.
    pub root: u32,
    /// Circles with the same convex hull as the shape.
    pub hull: Vec<Circle>,
    /// Holds the whole shape, and is worth testing only when the shape is long and thin.
    pub bounding_capsule: Option<BoundingCapsule>,
    pub edges: usize,
    /// A hash of the edges and radii.
    pub geometry: u64,
    /// A hash of all that affects a query.
    pub fingerprint: u64,
}

/// A capsule.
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

    /// Whether each one's mask has a layer of the other.
    #[inline]
    pub fn interacts(&self, other: &Self) -> bool {
        self.mask & other.layers != 0 && other.mask & self.layers != 0
    }
}

impl CompiledShape {
    /// What orders two shapes that are not both circles, before their poses do.
    #[inline(always)]
    pub fn precedence(&self) -> u128 {
        (self.edges as u128) << 64 | u128::from(self.geometry)
    }

    /// The kind of the shape at a pose, at which a box that is not upright counts as any convex polygon.
    #[inline(always)]
    pub fn kind_at(&self, pose: &Pose) -> ShapeKind {
        let is_tilted_box = self.kind == ShapeKind::Box && pose.heading.y != 0.0;
        if is_tilted_box { ShapeKind::Convex } else { self.kind }
    }

    /// Starts to bring all that a test of two simple shapes reads here into the cache.
    #[inline]
    pub fn prefetch_head(&self) {
        prefetch(&self.kind);
    }

    /// Likewise for the vertices of a small shape.
    #[inline]
    pub fn prefetch_vertices(&self) {
        self.blocks.iter().take(SMALL_POLYGON_BLOCKS).for_each(|block| prefetch(&block.ax));
    }

    /// `None` for a shape with no parts.
    #[inline]
    pub fn part_tree(&self) -> Option<Tree<'_>> {
        (!self.parts.is_empty()).then(|| Tree::new(&self.nodes, self.root))
    }

    /// The tree of one piece alone.
    #[inline]
    pub fn part_leaf(&self, part: u32) -> Tree<'_> {
        Tree::new(&self.nodes, self.parts[part as usize].leaf)
    }

    #[inline]
    pub fn block_tree(&self, piece: &CompiledPart) -> Tree<'_> {
        Tree::new(&self.nodes, piece.root)
    }

    #[inline]
    pub fn blocks_of(&self, piece: &CompiledPart) -> &[EdgeBlock] {
        &self.blocks[piece.blocks.clone()]
    }

    #[inline]
    pub fn adjacency(&self, block: usize, lane: usize) -> &Adjacency {
        &self.adjacencies[block * LANES + lane]
    }

    /// The start and end of each edge of a piece.
    pub fn edges_of(&self, piece: &CompiledPart) -> impl Iterator<Item = (Vec2, Vec2)> {
        let blocks = self.blocks_of(piece).iter();
        blocks.flat_map(|block| (0..block.len).map(|lane| (block.start(lane), block.end(lane))))
    }
}
