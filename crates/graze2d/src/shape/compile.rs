//! Checks parts and turns them into a [`Mesh`].

use super::bvh::{Branch, Node, Tree};
use super::compiled::{
    Block, CONVEX_BLOCKS, Faces, Form, Joint, Mesh, Piece, RING_BLOCKS, UNFENCED_BLOCKS,
};
use super::distance_field::Relief;
use super::part::{Geometry, Part, PartKey};
use super::part_circles::{CIRCLED_PARTS, PartCircles};
use super::rings::Flaw;
use super::{bounding_volumes, bvh, rings};
use crate::error::{Error, PartFault, Result};
use crate::math::simd::LANES;
use crate::math::{Circle, Hasher, Ordered, Rect, Vec2, Wide, orientation, round_down, round_up};
use crate::{check, limits};

type Point = [f32; 2];

pub fn blame(part: usize) -> impl Fn(Flaw) -> Error {
    move |(fault, at)| Error::Part { part, fault, at: at.into() }
}

/// Checks that there are points, and that they and the radius are within the limits.
pub fn check_numbers(
    points: impl Iterator<Item = Point>,
    radius: f32,
) -> core::result::Result<(), Flaw> {
    let mut points = points.peekable();
    let first = *points.peek().ok_or((PartFault::NoPoints, [0.0; 2]))?;
    if let Some(bad) = points.find(|point| !point.iter().copied().all(check::is_coordinate)) {
        return Err((PartFault::Coordinate, bad));
    }
    check::length("radius", radius).map_err(|_| (PartFault::Radius, first))
}

impl Mesh {
    /// Fills the mesh from `parts`, in the memory that it already has. Only polygons need more.
    pub fn rebuild(&mut self, parts: &[Part]) -> Result<()> {
        self.pieces.clear();
        self.blocks.clear();
        self.fences.clear();
        self.joints.clear();
        self.nodes.clear();
        self.hull.clear();
        self.edges = 0;
        for (index, part) in parts.iter().enumerate() {
            self.add_part(index, part)?;
        }

        let leaves = self.nodes.len();
        for (index, Piece { core, radius, .. }) in self.pieces.iter().enumerate() {
            let grow = Wide::splat((*radius).into());
            let (min, max) = (core.min.wide() - grow, core.max.wide() + grow);
            let bounds = Rect::new([min.x, min.y].map(round_down), [max.x, max.y].map(round_up));
            self.nodes.push(Node::leaf(bounds, index));
        }
        if !parts.is_empty() {
            self.root = bvh::build(&mut self.nodes, leaves, leaves + parts.len());
            self.bounds = self.nodes[self.root as usize].bounds;
        }
        for leaf in (leaves as u32..).take(parts.len()) {
            if let Branch::Item(part) = Tree::new(&self.nodes, leaf).branch() {
                self.pieces[part].leaf = leaf;
            }
        }

        self.circles.clear();
        if parts.len() <= CIRCLED_PARTS {
            self.circles.reserve_exact(parts.len().div_ceil(LANES));
            self.circles.extend(self.pieces.chunks(LANES).map(PartCircles::of));
        }

        let is_plain = |piece: &Piece| {
            piece.layers & piece.mask == u32::MAX && !piece.sensor && piece.one_way == Vec2::ZERO
        };
        self.plain = self.pieces.iter().all(is_plain);
        self.sensors = self.pieces.iter().any(|piece| piece.sensor);
        self.solo = match &self.pieces[..] {
            [piece] if piece.layers != 0 && piece.mask != 0 => Some((piece.radius, piece.filled)),
            _ => None,
        };
        self.ring = self.solo.map_or(0, |_| self.pieces[0].ring);
        self.form = self.classify();
        if matches!(self.form, Form::Box | Form::Convex) {
            self.faces = self.blocks.iter().map(Faces::of).collect();
        }
        self.hash();
        bounding_volumes::measure(self);
        if let [piece @ Piece { filled: true, .. }] = &self.pieces[..] {
            self.relief = Relief::new(self.edges_of(piece), self.edges, &piece.core);
        }
        Ok(())
    }

    fn add_part(&mut self, index: usize, part: &Part) -> Result<()> {
        let blame = blame(index);
        check_numbers(part.geometry.points(), part.radius).map_err(&blame)?;
        let first = part.geometry.points().next().unwrap_or_default();
        if part.stray_hole {
            return Err(blame((PartFault::HoleWithoutPolygon, first)));
        }
        let one_way = part.one_way.map_or(Ok(Vec2::ZERO), |way| check::direction("one-way", way));
        let one_way = one_way.map_err(|_| blame((PartFault::Direction, first)))?;

        let (first_block, first_hull, first_edge) =
            (self.blocks.len(), self.hull.len(), self.edges);
        let filled = self.add_geometry(part, &blame)?;
        let blocks = first_block..self.blocks.len();
        let leaves = self.nodes.len();
        for (index, block) in blocks.clone().zip(&self.blocks[blocks.clone()]) {
            let points = (0..block.len).flat_map(|lane| [block.start(lane), block.end(lane)]);
            let bounds = points.fold(Rect::EMPTY, |all, point| all.union(&Rect::new(point, point)));
            self.nodes.push(Node::leaf(bounds, index));
        }
        let first_fence = self.fences.len();
        for nodes in self.nodes[leaves..].chunks(LANES).filter(|_| blocks.len() > UNFENCED_BLOCKS) {
            // NaN fails every comparison, so a spare lane is never near.
            let mut fence = [[f32::NAN; LANES]; 4];
            for (lane, Node { bounds: Rect { min, max }, .. }) in nodes.iter().enumerate() {
                fence
                    .iter_mut()
                    .zip([min.x, min.y, max.x, max.y])
                    .for_each(|(side, at)| side[lane] = at);
            }
            self.fences.push(fence);
        }
        let root = bvh::build(&mut self.nodes, leaves, leaves + blocks.len());
        let core = self.nodes[root as usize].bounds;
        let mut lanes =
            blocks.clone().flat_map(|i| &self.joints[i * LANES..][..self.blocks[i].len]);
        let pinched = filled && lanes.any(|joint| joint.inward[0] == Vec2::ZERO);
        let has_holes =
            matches!(&part.geometry, Geometry::Polygon { holes, .. } if !holes.is_empty());
        let is_ring = filled && part.radius == 0.0 && !has_holes && blocks.len() <= RING_BLOCKS;
        let ring = if is_ring { (self.edges - first_edge) as u8 } else { 0 };
        let circle = bounding_volumes::enclosing(&self.hull[first_hull..]);
        self.pieces.push(Piece {
            blocks,
            fences: first_fence..self.fences.len(),
            root,
            core,
            circle,
            radius: part.radius.at_least(0.0),
            filled,
            ring,
            pinched,
            is_disc: core.min == core.max,
            sensor: part.sensor,
            layers: part.layers,
            mask: part.mask,
            one_way,
            key: part.name().map_or(index.into(), PartKey::from),
            name: part.name.clone(),
            leaf: 0,
        });
        Ok(())
    }

    /// Adds the part's edges and hull, and returns whether it is filled.
    fn add_geometry(&mut self, part: &Part, blame: &impl Fn(Flaw) -> Error) -> Result<bool> {
        let radius = part.radius;
        match part.geometry {
            Geometry::Rect { min, max } if min[0] > max[0] || min[1] > max[1] => {
                Err(blame((PartFault::Inverted, min)))
            }
            Geometry::Rect { min, max } if min[0] < max[0] && min[1] < max[1] => {
                let ring = [min, [max[0], min[1]], max, [min[0], max[1]]];
                self.count_edges(ring.len())?;
                self.add_ring(&ring, &[]);
                self.add_hull(ring, radius);
                Ok(true)
            }
            Geometry::Rect { min, .. } if radius == 0.0 => Err(blame((PartFault::NoArea, min))),
            Geometry::Polygon { ref outline, ref holes } => {
                let mut rings = rings::tidy(outline, holes).map_err(blame)?;
                self.count_edges(rings.iter().map(|ring| ring.len()).sum())?;
                let touches = rings::validate(&rings).map_err(blame)?;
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

    /// `touches` are the vertices, in order, at which the polygon's rings touch.
    fn add_ring(&mut self, ring: &[Point], touches: &[Point]) {
        let vertex = |index: usize| ring[index % ring.len()];
        let inward = |index: usize| {
            if touches.binary_search_by(|&touch| rings::order(touch, vertex(index))).is_ok() {
                return Vec2::ZERO;
            }
            let [before, here, after] =
                [index + ring.len() - 1, index, index + 1].map(|index| Wide::from(vertex(index)));
            let (arriving, leaving) = ((here - before).unit(), (after - here).unit());
            // Two forms of the bisector; each cancels to nothing where the other is at its best.
            let bisector = if arriving.dot(leaving) >= 0.0 {
                (arriving + leaving).left()
            } else {
                (leaving - arriving) * 1f64.copysign(arriving.cross(leaving))
            };
            bisector.unit().narrow()
        };
        for index in 0..ring.len() {
            let before = vertex(index + ring.len() - 1).into();
            let joint = Joint { before, inward: [inward(index), inward(index + 1)] };
            self.add_edge(index % LANES, vertex(index), vertex(index + 1), joint);
        }
    }

    fn add_line(&mut self, points: impl Iterator<Item = Point>) {
        let mut points = distinct(points).enumerate().peekable();
        let mut before = None;
        while let Some((index, start)) = points.next() {
            let end = points.peek().map_or(start, |&(_, end)| end);
            let joint = Joint { before: before.unwrap_or(start).into(), ..Joint::default() };
            self.add_edge(index % LANES, start, end, joint);
            before = Some(start);
        }
    }

    fn add_edge(&mut self, lane: usize, start: Point, end: Point, joint: Joint) {
        let [start, end] = [start, end].map(unsigned_zeros);
        if lane == 0 {
            self.blocks.push(Block::default());
            self.joints.extend([Joint::default(); LANES]);
        }
        let last = self.blocks.len() - 1;
        let block = &mut self.blocks[last];
        for (lanes, value) in [&mut block.ax, &mut block.ay, &mut block.bx, &mut block.by]
            .into_iter()
            .zip([end, end].into_iter().flatten())
        {
            lanes[lane..].fill(value);
        }
        [block.ax[lane], block.ay[lane]] = start;
        let squared = (Wide::from(end) - start.into()).squared();
        block.inverse[lane] = if squared > 1e-30 { (1.0 / squared) as f32 } else { 0.0 };
        block.len = lane + 1;
        self.joints[last * LANES + lane] = joint;
    }

    fn classify(&self) -> Form {
        match &self.pieces[..] {
            [] => Form::Empty,
            [piece] if piece.is_disc && piece.core.min == Vec2::ZERO => Form::Ball,
            pieces if pieces.iter().all(|piece| piece.is_disc) => Form::Discs,
            [_] if self.edges == 1 => Form::Capsule,
            [piece] if piece.filled && piece.radius == 0.0 && self.is_small_convex(piece) => {
                let upright = |(a, b): (Vec2, Vec2)| a.x == b.x || a.y == b.y;
                if self.edges_of(piece).all(upright) { Form::Box } else { Form::Convex }
            }
            _ => Form::General,
        }
    }

    fn is_small_convex(&self, piece: &Piece) -> bool {
        let all_left_of = |(a, b): (Vec2, Vec2)| {
            self.edges_of(piece).all(|(c, _)| orientation(a.into(), b.into(), c.into()).is_ge())
        };
        piece.blocks.len() <= CONVEX_BLOCKS && self.edges_of(piece).all(all_left_of)
    }

    fn hash(&mut self) {
        let mut hasher = Hasher::new();
        for piece in &self.pieces {
            hasher.word(piece.filled).floats(&[piece.radius]);
            for (start, end) in self.edges_of(piece) {
                hasher.floats(&[start.x, start.y, end.x, end.y]);
            }
        }
        self.geometry = hasher.finish();
        for piece in &self.pieces {
            hasher.word(piece.key.0).word(piece.layers).word(piece.mask).word(piece.sensor);
            hasher.floats(&[piece.one_way.x, piece.one_way.y]);
        }
        self.fingerprint = hasher.finish();
    }
}

/// Turns -0 into 0. Shapes that are equal then have the same hash, which decides their order.
fn unsigned_zeros(point: Point) -> Point {
    point.map(|value| value + 0.0)
}

/// The points without immediate repeats.
fn distinct(points: impl Iterator<Item = Point>) -> impl Iterator<Item = Point> {
    let mut last = None;
    points.filter(move |&point| last.replace(point) != Some(point))
}

/// The edges that a line through `points` counts as.
pub fn line_edges(points: impl Iterator<Item = Point>) -> usize {
    distinct(points).count().saturating_sub(1).max(1)
}
