//! The walk that every general query shares: from two shapes to parts, and from parts to edges.

use super::segment::Segment;
use crate::math::simd::LANES;
use crate::math::tolerance::{FLAT, MIN_SKIN, SHARP_SLOPS, SKIN, SLOP, skins};
use crate::math::{Aabb, DVec2, Ordered, Rect};
use crate::narrow_phase::placed::Placed;
use crate::shape::{Branch, CompiledPart, Tree};
use core::cell::Cell;

/// The highest cost still worth a visit. A search lowers it as it finds better answers.
pub type Limit = Cell<f64>;

/// A limit that ends a search.
pub const STOP: f64 = -1.0;

/// How much of its skin each part sheds.
///
/// Shapes *penetrate* when they still overlap after shedding a skin a little thicker than the
/// rounding of their `f32` inputs. That tells touching from penetrating, with no special cases
/// for corners, flush edges or exact fits.
#[derive(Clone, Copy, PartialEq)]
pub enum Skin {
    /// The shapes as given.
    Exact,
    /// Sheds this share of the skin. A part of no width gains some instead, so that it cannot
    /// slip between two parts that have shed theirs.
    Shed(f64),
}

impl Skin {
    /// Where a push or a blocked move comes to rest.
    pub const WHOLE: Self = Self::Shed(0.0);
    /// What a push must clear; more than a move needs, so that a pushed shape can always move.
    pub const PUSH: Self = Self::Shed(0.5);
    /// What blocks a move.
    pub const BLOCK: Self = Self::Shed(1.0);
}

/// Two shapes, with positions taken relative to the first so that accuracy is the same everywhere.
#[derive(Clone, Copy)]
pub struct ShapePair<'a> {
    pub a: Placed<'a>,
    pub b: Placed<'a>,
    /// The world position that the frames are relative to.
    pub origin: DVec2,
    /// What ε is 1e-5 of.
    pub size: f64,
}

impl<'a> ShapePair<'a> {
    #[inline]
    pub fn new(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        let (origin, size) = (a.origin(), (a.reach() + a.travel) + (b.reach() + b.travel));
        Self { a: a.at(DVec2::ZERO), b: b.at(b.origin() - origin), origin, size }
    }

    /// The thickness of the skin: ε / 25.
    #[inline]
    pub fn skin(&self) -> f64 {
        (SKIN * self.size).at_least(MIN_SKIN)
    }

    /// A length above the rounding of `f64`, and far below the skin.
    #[inline]
    pub fn slop(&self) -> f64 {
        SLOP * self.size
    }

    /// The two parts, as they are when they meet each other.
    pub fn part_views(&self, [a, b]: [usize; 2], skin: Skin) -> [PartView<'_>; 2] {
        let mut sides =
            [PartView::new(&self.a, a, self.slop()), PartView::new(&self.b, b, self.slop())];
        if let Skin::Shed(share) = skin {
            let skin = self.skin();
            let thin = sides.map(|side| side.is_thin(skin));
            // Where neither can shed, they must come to rest a little apart to count as free.
            let rigid = [0, 1]
                .iter()
                .all(|&this| thin[this] || sides[this].compiled_part.has_touching_rings);
            let least = if rigid && share == 0.0 { skins::RIGID_GAP * skin } else { 0.0 };
            let seamed =
                [&self.a, &self.b].map(|shape| shape.abuts || shape.compiled.parts.len() > 1);
            for (this, side) in sides.iter_mut().enumerate() {
                let left = side.radius - share * skin;
                let widened = thin[this] && (thin[1 - this] || seamed[1 - this]);
                side.radius =
                    left.at_least(if widened { (3.0 - 1.5 * share) * skin } else { least });
                side.inset = (-left).at_least(0.0);
            }
        }
        sides
    }

    /// Visits the pairs of parts that can meet, cheapest first by `cost`: a lower bound for two
    /// boxes in the shapes' own frames, which must be widened by the given margin.
    pub fn parts(
        &self,
        skin: Skin,
        cost: impl Fn(&Rect, &Rect, f64) -> f64,
        limit: &Limit,
        mut visit: impl FnMut(&PartView<'_>, &PartView<'_>),
    ) {
        let (Some(a), Some(b)) = (self.a.compiled.part_tree(), self.b.compiled.part_tree()) else {
            return;
        };
        let margin =
            if skin == Skin::Exact { 4.0 * self.slop() } else { skins::LENT_WIDTH * self.skin() };
        let mut visit = |a: usize, b: usize| {
            if self.a.meets(a, &self.b, b) {
                let [a, b] = self.part_views([a, b], skin);
                visit(&a, &b);
            }
        };
        let trees = [(&self.a, a), (&self.b, b)].map(|(shape, tree)| {
            shape.part_filter.only.map_or(tree, |part| shape.compiled.part_leaf(part))
        });
        let cost = |a: &Rect, b: &Rect| cost(a, b, margin);
        DualTreeWalk { scales: [self.a.scale, self.b.scale], cost, limit }.start(trees, &mut visit);
    }

    /// The cost for a search by squared distance.
    #[inline]
    pub fn gap(&self) -> impl Fn(&Rect, &Rect, f64) -> f64 {
        |a, b, margin| self.a.frame.bounds(a).grown(margin).gap_squared(self.b.frame.bounds(b))
    }
}

/// One part of one shape of a pair.
#[derive(Clone, Copy)]
pub struct PartView<'a> {
    pub shape: &'a Placed<'a>,
    pub part: usize,
    pub compiled_part: &'a CompiledPart,
    pub radius: f64,
    /// How far the vertices move into the solid.
    inset: f64,
    pub slop: f64,
}

/// The edges of one block, in the pair's frame.
pub struct Edges {
    pub block: usize,
    edges: [Segment; LANES],
    len: usize,
}

impl core::ops::Deref for Edges {
    type Target = [Segment];

    #[inline]
    fn deref(&self) -> &[Segment] {
        &self.edges[..self.len]
    }
}

impl<'a> PartView<'a> {
    #[inline]
    fn new(shape: &'a Placed<'a>, part: usize, slop: f64) -> Self {
        let compiled_part = &shape.compiled.parts[part];
        Self {
            shape,
            part,
            compiled_part,
            radius: f64::from(compiled_part.radius) * shape.scale,
            inset: 0.0,
            slop,
        }
    }

    /// Whether the part has no width, or too little to shed a skin.
    #[inline]
    pub fn is_thin(&self, skin: f64) -> bool {
        !self.compiled_part.filled && self.radius < skins::THIN * skin
    }

    /// Whether neither part is rounded.
    #[inline]
    pub fn is_sharp_with(&self, other: &Self) -> bool {
        self.radius + other.radius <= SHARP_SLOPS * self.slop
    }

    #[inline]
    pub fn tree(&self) -> Tree<'a> {
        self.shape.compiled.block_tree(self.compiled_part)
    }

    /// A box around the edges that lie in `rect`.
    #[inline]
    pub fn bounds(&self, rect: &Rect) -> Aabb {
        self.shape.frame.bounds(rect).grown(self.inset + self.slop)
    }

    #[inline]
    pub fn edge(&self, block: usize, lane: usize) -> Segment {
        let Placed { compiled, frame, scale, .. } = self.shape;
        let edges = &compiled.blocks[block];
        let (mut a, mut b) = (edges.start(lane).to_f64(), edges.end(lane).to_f64());
        if self.inset > 0.0 && self.compiled_part.filled {
            let [start, end] = compiled.adjacency(block, lane).inward;
            let depth = self.inset / scale;
            (a, b) = (a + start.to_f64() * depth, b + end.to_f64() * depth);
        }
        Segment { a: frame.point(a), b: frame.point(b) }
    }

    #[inline]
    pub fn edges(&self, block: usize) -> Edges {
        let len = self.shape.compiled.blocks[block].len.min(LANES);
        let mut edges = [Segment::default(); LANES];
        (0..len).for_each(|lane| edges[lane] = self.edge(block, lane));
        Edges { block, edges, len }
    }

    /// The sign of the cross product of an edge with a direction into the solid; 0 for a line.
    #[inline]
    pub fn solid_side(&self) -> f64 {
        if self.compiled_part.filled { 1f64.copysign(self.shape.frame.determinant()) } else { 0.0 }
    }

    /// The unit directions in which the part continues from a vertex; zero where it does not.
    pub fn wedge(&self, block: usize, lane: usize) -> Wedge {
        let Placed { compiled, frame, .. } = self.shape;
        let (edges, adjacency) = (&compiled.blocks[block], compiled.adjacency(block, lane));
        let vertex = edges.start(lane).to_f64();
        let ways = [
            adjacency.before.to_f64() - vertex,
            edges.end(lane).to_f64() - vertex,
            adjacency.inward[0].to_f64(),
        ];
        Wedge(ways.map(|way| frame.vector(way).unit()))
    }

    /// Visits the pairs of blocks of this part and `other`, cheapest first by `cost`.
    #[inline]
    pub fn blocks(
        &self,
        other: &Self,
        cost: impl Fn(&Rect, &Rect) -> f64,
        limit: &Limit,
        mut visit: impl FnMut(&Edges, &Edges),
    ) {
        let descent = DualTreeWalk { scales: [self.shape.scale, other.shape.scale], cost, limit };
        descent
            .start([self.tree(), other.tree()], &mut |a, b| visit(&self.edges(a), &other.edges(b)));
    }

    /// The cost for a search by squared distance, with the boxes widened by `margin`.
    #[inline]
    pub fn gap(&self, other: &Self, margin: f64) -> impl Fn(&Rect, &Rect) -> f64 {
        move |a, b| self.bounds(a).grown(margin).gap_squared(other.bounds(b))
    }
}

/// Along the two edges at a vertex, and into the solid between them.
#[derive(Clone, Copy)]
pub struct Wedge(pub [DVec2; 3]);

impl Wedge {
    /// Whether the vertex can rest on a surface with this unit normal.
    #[inline]
    pub fn rests_on(&self, normal: DVec2) -> bool {
        self.0.iter().all(|way| way.dot(normal) >= -FLAT)
    }
}

/// Branch and bound over two trees at once.
struct DualTreeWalk<'a, C> {
    scales: [f64; 2],
    cost: C,
    limit: &'a Limit,
}

impl<C: Fn(&Rect, &Rect) -> f64> DualTreeWalk<'_, C> {
    #[inline]
    fn start(&self, [a, b]: [Tree<'_>; 2], visit: &mut impl FnMut(usize, usize)) {
        if (self.cost)(a.bounds(), b.bounds()) <= self.limit.get() {
            self.descend(a, b, visit);
        }
    }

    fn descend(&self, a: Tree<'_>, b: Tree<'_>, visit: &mut impl FnMut(usize, usize)) {
        let size = |tree: Tree<'_>, scale: f64| tree.bounds().size().to_f64().largest() * scale;
        let pairs = match (a.branch(), b.branch()) {
            (Branch::Item(a), Branch::Item(b)) => return visit(a, b),
            (Branch::Children(halves), Branch::Item(_)) => halves.map(|half| (half, b)),
            (Branch::Children(halves), _) if size(a, self.scales[0]) > size(b, self.scales[1]) => {
                halves.map(|half| (half, b))
            }
            (_, Branch::Children(halves)) => halves.map(|half| (a, half)),
        };
        let costs = pairs.map(|(a, b)| (self.cost)(a.bounds(), b.bounds()));
        let first = usize::from(costs[1] < costs[0]);
        for next in [first, 1 - first] {
            if costs[next] <= self.limit.get() {
                self.descend(pairs[next].0, pairs[next].1, visit);
            }
        }
    }
}
