//! Shape compilation: checks a list of parts and builds its [`CompiledShape`].
//!
//! Each part becomes blocks of edges, their adjacencies and a BVH. The shape then gets a BVH over
//! its parts, a kind, hashes and bounding volumes. Equal parts always compile to equal hashes.

use super::bvh::{Branch, Node, Tree};
use super::compiled::{
    Adjacency, CompiledPart, CompiledShape, EdgeBlock, FEW_BLOCKS, Faces, SMALL_POLYGON_BLOCKS,
    ShapeKind,
};
use super::distance_field::DistanceField;
use super::part::{Geometry, Part, PartKey};
use super::part_circles::{MAX_PARTS_WITH_CIRCLES, PartCircles};
use super::rings::FaultAt;
use super::{bounding_volumes, bvh, rings, wide_bvh};
use crate::error::{Error, PartFault, Result};
use crate::math::simd::LANES;
use crate::math::tolerance::MIN_DIVISOR;
use crate::math::{Circle, DVec2, Hasher, Ordered, Rect, Vec2, orientation, round_down, round_up};
use crate::{check, limits};
use alloc::vec::Vec;
use core::ops::Range;

type Point = [f32; 2];

/// Turns a fault into the error for the part of this index.
pub fn part_error(part: usize) -> impl Fn(FaultAt) -> Error {
    move |(fault, at)| Error::Part { part, fault, at: at.into() }
}

/// Checks that there are points, and that they and the radius are within the limits.
pub fn check_numbers(
    points: impl Iterator<Item = Point>,
    radius: f32,
) -> core::result::Result<(), FaultAt> {
    let mut points = points.peekable();
    let first = *points.peek().ok_or((PartFault::NoPoints, [0.0; 2]))?;
    if let Some(bad) = points.find(|point| !point.iter().copied().all(check::is_coordinate)) {
        return Err((PartFault::Coordinate, bad));
    }
    check::length("radius", radius).map_err(|_| (PartFault::Radius, first))
}

impl CompiledShape {
    /// A tile of a terrain, which is compiled while a game runs. Its rings are not checked: they must
    /// have the solid on their left, and neither cross nor touch. It is never a mover, so it has no
    /// hull, and the terrain's samples serve as its distance field.
    pub fn fragment(parts: &[Part]) -> Self {
        let blocks =
            parts.iter().map(|part| part.geometry.points().size_hint().0.div_ceil(LANES)).sum();
        let mut shape = Self {
            is_fragment: true,
            parts: Vec::with_capacity(parts.len()),
            blocks: Vec::with_capacity(blocks),
            adjacencies: Vec::with_capacity(blocks * LANES),
            nodes: Vec::with_capacity(2 * (blocks + parts.len())),
            ..Self::default()
        };
        // Its numbers are within the limits, as its terrain's are.
        let _ = shape.add_parts(parts);
        bounding_volumes::measure_roughly(&mut shape);
        shape
    }

    /// Compiles `parts` into the memory that `self` already has. Only polygons need scratch memory.
    pub fn rebuild(&mut self, parts: &[Part]) -> Result<()> {
        self.parts.clear();
        self.blocks.clear();
        self.wide_nodes.clear();
        self.adjacencies.clear();
        self.nodes.clear();
        self.hull.clear();
        self.edges = 0;
        self.add_parts(parts)?;
        self.hash();
        bounding_volumes::measure(self);
        self.distance_fields = DistanceField::of_parts(self);
        Ok(())
    }

    fn add_parts(&mut self, parts: &[Part]) -> Result<()> {
        for (index, part) in parts.iter().enumerate() {
            self.add_part(index, part)?;
        }

        let leaves = self.nodes.len();
        for (index, CompiledPart { core_aabb, radius, .. }) in self.parts.iter().enumerate() {
            let grow = DVec2::splat((*radius).into());
            let (min, max) = (core_aabb.min.to_f64() - grow, core_aabb.max.to_f64() + grow);
            let aabb = Rect::new([min.x, min.y].map(round_down), [max.x, max.y].map(round_up));
            self.nodes.push(Node::leaf(aabb, index));
        }
        if !parts.is_empty() {
            self.root = bvh::build(&mut self.nodes, leaves, leaves + parts.len());
            self.aabb = self.nodes[self.root as usize].aabb;
        }
        for leaf in (leaves as u32..).take(parts.len()) {
            if let Branch::Item(part) = Tree::new(&self.nodes, leaf).branch() {
                self.parts[part].leaf = leaf;
            }
        }

        self.wide_root = (parts.len() > 1).then(|| {
            let tree = Tree::new(&self.nodes, self.root);
            wide_bvh::over_parts(&mut self.wide_nodes, tree, parts.len())
        });

        self.circles.clear();
        if parts.len() <= MAX_PARTS_WITH_CIRCLES {
            self.circles.reserve_exact(parts.len().div_ceil(LANES));
            self.circles.extend(self.parts.chunks(LANES).map(part_circles));
        }

        let is_plain = |part: &CompiledPart| {
            part.layers & part.mask == u32::MAX && !part.sensor && part.one_way == Vec2::ZERO
        };
        self.is_plain = self.parts.iter().all(is_plain);
        self.has_sensors = self.parts.iter().any(|part| part.sensor);
        (self.layers, self.masks) = ([0; 2], 0);
        for part in self.parts.iter().filter(|part| part.mask != 0) {
            self.layers[usize::from(part.sensor)] |= part.layers;
            self.masks |= part.mask;
        }
        self.single_part = match &self.parts[..] {
            [part] if part.layers != 0 && part.mask != 0 => Some((part.radius, part.filled)),
            _ => None,
        };
        self.vertices = self.parts.first().map_or(0, |part| part.vertices);
        self.kind = self.classify();
        if matches!(self.kind, ShapeKind::Box | ShapeKind::Convex) {
            self.faces = self.blocks.iter().map(Faces::of).collect();
        }
        Ok(())
    }

    fn add_part(&mut self, index: usize, part: &Part) -> Result<()> {
        let to_error = part_error(index);
        if !self.is_fragment {
            check_numbers(part.geometry.points(), part.radius).map_err(&to_error)?;
        }
        let first = part.geometry.points().next().unwrap_or_default();
        if part.has_invalid_hole {
            return Err(to_error((PartFault::HoleWithoutPolygon, first)));
        }
        let one_way = part.one_way.map_or(Ok(Vec2::ZERO), |way| check::direction("one-way", way));
        let one_way = one_way.map_err(|_| to_error((PartFault::Direction, first)))?;

        check::point("conveyor", part.conveyor)
            .map_err(|_| to_error((PartFault::Coordinate, first)))?;

        let (first_block, first_hull, first_edge) =
            (self.blocks.len(), self.hull.len(), self.edges);
        let filled = self.add_geometry(part, &to_error)?;
        let blocks = first_block..self.blocks.len();
        let root = self.add_block_tree(blocks.clone());
        let wide_root = (blocks.len() > FEW_BLOCKS).then(|| {
            wide_bvh::over_blocks(&mut self.wide_nodes, &self.blocks, blocks.clone(), filled)
        });
        let core_aabb = self.nodes[root as usize].aabb;
        let mut lanes =
            blocks.clone().flat_map(|i| &self.adjacencies[i * LANES..][..self.blocks[i].len]);
        let has_touching_rings = filled && lanes.any(|adjacency| adjacency.inward[0] == Vec2::ZERO);
        let has_holes =
            matches!(&part.geometry, Geometry::Polygon { holes, .. } if !holes.is_empty());
        let edges = self.edges - first_edge;
        let is_small = blocks.len() <= SMALL_POLYGON_BLOCKS;
        let kind = match filled {
            false if core_aabb.min == core_aabb.max => ShapeKind::Circle,
            false if edges == 1 => ShapeKind::Capsule,
            true if is_small && part.radius == 0.0 && !has_holes => ShapeKind::SmallPolygon,
            _ => ShapeKind::OtherPart,
        };
        let circle = match self.is_fragment {
            true => bounding_volumes::around(&core_aabb),
            false => bounding_volumes::enclosing(&self.hull[first_hull..]),
        };
        self.parts.push(CompiledPart {
            blocks,
            wide_root,
            root,
            core_aabb,
            circle,
            radius: part.radius.at_least(0.0),
            filled,
            kind,
            vertices: edges as u8,
            has_touching_rings,

            sensor: part.sensor,
            layers: part.layers,
            mask: part.mask,
            one_way,
            conveyor: part.conveyor,
            key: part.name().map_or(self.shown_part(index).into(), PartKey::from),
            name: part.name.clone(),
            leaf: 0,
        });
        Ok(())
    }

    /// Adds the BVH over one part's blocks. Returns the root node.
    fn add_block_tree(&mut self, blocks: Range<usize>) -> u32 {
        let leaves = self.nodes.len();
        self.nodes
            .extend(blocks.clone().map(|index| Node::leaf(self.blocks[index].measure(), index)));
        bvh::build(&mut self.nodes, leaves, leaves + blocks.len())
    }

    /// Adds the part's edges and hull, and returns whether it is filled.
    fn add_geometry(&mut self, part: &Part, to_error: impl Fn(FaultAt) -> Error) -> Result<bool> {
        let radius = part.radius;
        match part.geometry {
            Geometry::Rect { min, max } if min[0] > max[0] || min[1] > max[1] => {
                Err(to_error((PartFault::Inverted, min)))
            }
            Geometry::Rect { min, max } if min[0] < max[0] && min[1] < max[1] => {
                let ring = [min, [max[0], min[1]], max, [min[0], max[1]]];
                self.count_edges(ring.len())?;
                self.add_ring(&ring, &[]);
                self.add_hull(ring, radius);
                Ok(true)
            }
            Geometry::Rect { min, .. } if radius == 0.0 => Err(to_error((PartFault::NoArea, min))),
            Geometry::Polygon { ref outline, ref holes } if self.is_fragment => {
                for ring in core::iter::once(outline).chain(holes) {
                    self.count_edges(ring.len())?;
                    self.add_ring(ring, &[]);
                }
                Ok(true)
            }
            Geometry::Polygon { ref outline, ref holes } => {
                let mut rings = rings::normalize(outline, holes).map_err(&to_error)?;
                self.count_edges(rings.iter().map(|ring| ring.len()).sum())?;
                let touches = rings::validate(&rings).map_err(&to_error)?;
                rings.iter().for_each(|ring| self.add_ring(ring, &touches));
                self.add_hull(bounding_volumes::convex_hull(&mut rings[0]), radius);
                Ok(true)
            }
            ref line => {
                self.count_edges(line_edges(line.points()))?;
                self.add_line(line.points());
                self.add_hull(distinct(line.points()), radius);
                Ok(false)
            }
        }
    }

    fn count_edges(&mut self, more: usize) -> Result<()> {
        self.edges += more;
        if self.edges > limits::EDGES { Err(Error::TooManyEdges) } else { Ok(()) }
    }

    fn add_hull(&mut self, points: impl IntoIterator<Item = Point>, radius: f32) {
        let circle = |point| Circle { center: unsigned_zeros(point).into(), radius: radius + 0.0 };
        self.hull.extend(points.into_iter().map(circle));
    }

    /// `touches` are the sorted vertices at which the polygon's rings touch.
    fn add_ring(&mut self, ring: &[Point], touches: &[Point]) {
        let direction = |from: Point, to: Point| (DVec2::from(to) - from.into()).unit();
        let inward = |at: Point, arriving: DVec2, leaving: DVec2| {
            if touches.binary_search_by(|&touch| rings::order(touch, at)).is_ok() {
                return Vec2::ZERO;
            }
            // The sum cancels at a hairpin and the difference at a straight vertex, so pick one.
            let bisector = if arriving.dot(leaving) >= 0.0 {
                (arriving + leaving).left()
            } else {
                (leaving - arriving) * 1f64.copysign(arriving.cross(leaving))
            };
            bisector.unit().to_f32()
        };
        let after = |index: usize| if index + 1 == ring.len() { 0 } else { index + 1 };
        let (mut before, mut along) = (ring[ring.len() - 1], direction(ring[0], ring[1]));
        let mut at_start = inward(ring[0], direction(before, ring[0]), along);
        for (index, &start) in ring.iter().enumerate() {
            let end = ring[after(index)];
            let next = direction(end, ring[after(after(index))]);
            let adjacency =
                Adjacency { before: before.into(), inward: [at_start, inward(end, along, next)] };
            self.add_edge(index % LANES, start, end, adjacency);
            (before, along, at_start) = (start, next, adjacency.inward[1]);
        }
        self.pad_last_block();
    }

    fn add_line(&mut self, points: impl Iterator<Item = Point>) {
        let mut points = distinct(points).enumerate().peekable();
        let mut before = None;
        while let Some((index, start)) = points.next() {
            let end = points.peek().map_or(start, |&(_, end)| end);
            let adjacency =
                Adjacency { before: before.unwrap_or(start).into(), ..Adjacency::default() };
            self.add_edge(index % LANES, start, end, adjacency);
            before = Some(start);
        }
        self.pad_last_block();
    }

    /// Makes the spare lanes edges of no length at the last point.
    fn pad_last_block(&mut self) {
        let Some(block) = self.blocks.last_mut() else { return };
        let Vec2 { x, y } = block.end(block.len - 1);
        for lane in block.len..LANES {
            [block.ax[lane], block.ay[lane], block.bx[lane], block.by[lane]] = [x, y, x, y];
        }
    }

    #[inline(always)]
    fn add_edge(&mut self, lane: usize, start: Point, end: Point, adjacency: Adjacency) {
        let [start, end] = [start, end].map(unsigned_zeros);
        if lane == 0 {
            self.blocks.push(EdgeBlock::default());
            self.adjacencies.extend([Adjacency::default(); LANES]);
        }
        let last = self.blocks.len() - 1;
        let block = &mut self.blocks[last];
        [block.bx[lane], block.by[lane]] = end;
        [block.ax[lane], block.ay[lane]] = start;
        let squared = (DVec2::from(end) - start.into()).length_squared();
        block.inverse_length_squared[lane] =
            if squared > MIN_DIVISOR.into() { (1.0 / squared) as f32 } else { 0.0 };
        block.len = lane + 1;
        self.adjacencies[last * LANES + lane] = adjacency;
    }

    fn classify(&self) -> ShapeKind {
        let is_upright = |(a, b): (Vec2, Vec2)| a.x == b.x || a.y == b.y;
        match &self.parts[..] {
            [] => ShapeKind::Empty,
            [part] if part.is_circle() && part.core_aabb.min == Vec2::ZERO => {
                ShapeKind::CenteredCircle
            }
            [part] if self.is_fragment => part.kind,
            [part] if part.kind == ShapeKind::SmallPolygon && self.is_convex(part) => {
                if self.edges_of(part).all(is_upright) { ShapeKind::Box } else { ShapeKind::Convex }
            }
            [part] => part.kind,
            _ if self.circles.is_empty() => ShapeKind::ManyParts,
            parts if parts.iter().all(CompiledPart::is_circle) => ShapeKind::Circles,
            _ => ShapeKind::Compound,
        }
    }

    fn is_convex(&self, part: &CompiledPart) -> bool {
        let all_left_of = |(a, b): (Vec2, Vec2)| {
            self.edges_of(part).all(|(c, _)| orientation(a.into(), b.into(), c.into()).is_ge())
        };
        self.edges_of(part).all(all_left_of)
    }

    fn hash(&mut self) {
        let mut hasher = Hasher::new();
        for part in &self.parts {
            hasher.word(part.filled).floats(&[part.radius]);
            for (start, end) in self.edges_of(part) {
                hasher.floats(&[start.x, start.y, end.x, end.y]);
            }
        }
        self.geometry_hash = hasher.finish();
        for part in &self.parts {
            hasher.word(part.key.0).word(part.layers).word(part.mask).word(part.sensor);
            hasher.floats(&part.one_way.to_array()).floats(&part.conveyor.to_array());
        }
        self.fingerprint = hasher.finish();
    }
}

/// Turns -0 into 0, so that equal shapes have the same hash. The hash decides the order of a pair.
fn unsigned_zeros(point: Point) -> Point {
    point.map(|value| value + 0.0)
}

/// The points without immediate repeats.
fn distinct(points: impl Iterator<Item = Point>) -> impl Iterator<Item = Point> {
    let mut last = None;
    points.filter(move |&point| last.replace(point) != Some(point))
}

/// The number of edges that a line through `points` counts as: at least one.
pub fn line_edges(points: impl Iterator<Item = Point>) -> usize {
    distinct(points).count().saturating_sub(1).max(1)
}

/// The bounding circles of up to eight parts.
fn part_circles(parts: &[CompiledPart]) -> PartCircles {
    let mut circles = PartCircles::default();
    for (lane, part) in (0..LANES).zip(parts) {
        [circles.x[lane], circles.y[lane]] = part.circle.center.into();
        circles.radius[lane] = part.circle.radius + part.radius;
        (circles.layers[lane], circles.mask[lane]) = (part.layers, part.mask);
        circles.lanes |= 1 << lane;
        circles.exact |= u8::from(part.is_circle()) << lane;
    }
    circles
}
