//! The walk that every general query shares, by [branch and bound](super::tree_walk): from two
//! shapes to pairs of parts, and from two parts to pairs of edge blocks.
//!
//! The caller gives a cost, a lower bound for two AABBs, and a [`Limit`] that it may lower as it
//! goes. Every pair whose cost stays within the limit is visited, the cheaper branch first.

use super::segment::Segment;
use super::tree_walk::{Region, Side, TreeWalk};
use crate::math::simd::LANES;
use crate::math::tolerance::{F32_ERROR, FLAT, MIN_SKIN, SHARP_SLOPS, SKIN, SLOP, skins};
use crate::math::{Aabb, DCircle, DVec2, Ordered, Rect};
use crate::narrow_phase::placed::Placed;
use crate::shape::{CompiledPart, Tree};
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
    /// Sheds this share of the skin. A line or a point is lent some width instead, so that it
    /// cannot slip through the seam between two parts that have shed their skins.
    Shed(f64),
}

impl Skin {
    /// Sheds nothing, but lends width. A push or a blocked move comes to rest on these shapes.
    pub const WHOLE: Self = Self::Shed(0.0);
    /// The shapes that a push must separate. They are larger than those that block a move, so a
    /// pushed shape can always move.
    pub const PUSH: Self = Self::Shed(0.5);
    /// The shapes that block a move.
    pub const BLOCK: Self = Self::Shed(1.0);
}

/// Two shapes, with positions relative to the first, so that accuracy is the same everywhere.
#[derive(Clone, Copy)]
pub struct ShapePair<'a> {
    pub a: Placed<'a>,
    pub b: Placed<'a>,
    /// The world position that the frames are relative to.
    pub origin: DVec2,
    /// The pair's size in world units: both reaches plus both moves. The tolerance ε is 1e-5 of it.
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
    fn slop(&self) -> f64 {
        SLOP * self.size
    }

    /// Views of one part of each shape, with their skins shed or their widths lent.
    pub fn part_views(&self, [a, b]: [usize; 2], skin: Skin) -> [PartView<'_>; 2] {
        let slop = self.slop();
        let mut views = [PartView::new(&self.a, a, slop), PartView::new(&self.b, b, slop)];
        let Skin::Shed(share) = skin else { return views };
        let skin = self.skin();
        let thin = views.map(|view| view.is_thin(skin));
        // Two parts that cannot shed must come to rest a little apart to count as free.
        let rigid = (0..2).all(|this| thin[this] || views[this].part.has_touching_rings);
        let least = if rigid && share == 0.0 { skins::RIGID_GAP * skin } else { 0.0 };
        let lent = skins::LENT_RADIUS * (1.0 - 0.5 * share) * skin;
        let seamed = [&self.a, &self.b].map(|shape| shape.abuts || shape.compiled.parts.len() > 1);
        for (this, view) in views.iter_mut().enumerate() {
            // The skin comes off the radius first, and the rest moves the vertices inwards.
            let remaining = view.radius - share * skin;
            let is_widened = thin[this] && (thin[1 - this] || seamed[1 - this]);
            view.radius = remaining.at_least(if is_widened { lent } else { least });
            view.inset = (-remaining).at_least(0.0);
        }
        views
    }

    /// Visits the pairs of parts that can meet, cheapest first. `cost` takes two AABBs in the
    /// shapes' own frames and a margin to grow them by, and returns a lower bound.
    #[inline]
    pub fn parts(
        &self,
        skin: Skin,
        cost: impl Fn(&Rect, &Rect, f64) -> f64,
        limit: &Limit,
        visit: impl FnMut(&PartView<'_>, &PartView<'_>),
    ) {
        self.parts_in(None, skin, cost, limit, visit);
    }

    /// As [`parts`](Self::parts). With a region, those outside it may be left out, and the rest may
    /// come in any order.
    pub fn parts_in(
        &self,
        region: Option<Region>,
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
            if self.a.can_meet(a, &self.b, b) {
                let [a, b] = self.part_views([a, b], skin);
                visit(&a, &b);
            }
        };
        let sides = [Side::of_parts(&self.a, a), Side::of_parts(&self.b, b)];
        let region = region.map(|region| Region { gap: region.gap + margin, ..region });
        let cost = |a: &Rect, b: &Rect| cost(a, b, margin);
        TreeWalk { sides, cost: &cost, limit }.run(region, &mut visit);
    }

    /// The cost for a search of parts by squared distance.
    #[inline]
    pub fn gap(&self) -> impl Fn(&Rect, &Rect, f64) -> f64 {
        |a, b, margin| self.a.frame.aabb(a).grown(margin).gap_squared(self.b.frame.aabb(b))
    }
}

/// One part of one shape of a pair.
#[derive(Clone, Copy)]
pub struct PartView<'a> {
    pub shape: &'a Placed<'a>,
    pub index: usize,
    pub part: &'a CompiledPart,
    /// In world units, after any skin is shed or width is lent.
    pub radius: f64,
    /// How far the vertices move into the solid, in world units.
    pub inset: f64,
    pub slop: f64,
}

/// An edge of a shape, or the vertex that starts that edge.
#[derive(Clone, Copy)]
pub struct EdgeId {
    pub block: usize,
    pub lane: usize,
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
    fn new(shape: &'a Placed<'a>, index: usize, slop: f64) -> Self {
        let part = &shape.compiled.parts[index];
        Self { shape, index, part, radius: f64::from(part.radius) * shape.scale, inset: 0.0, slop }
    }

    /// The unit direction in the world that a one-way part faces; zero for any other part.
    #[inline]
    pub fn one_way(&self) -> DVec2 {
        self.shape.frame.vector(self.shape.one_way_of(self.part).to_f64()).unit()
    }

    /// Whether the part has no width, or too little to shed a skin.
    #[inline]
    pub fn is_thin(&self, skin: f64) -> bool {
        !self.part.filled && self.radius < skins::THIN * skin
    }

    /// Whether neither part is rounded.
    #[inline]
    pub fn is_sharp_with(&self, other: &Self) -> bool {
        self.radius + other.radius <= SHARP_SLOPS * self.slop
    }

    #[inline]
    pub fn tree(&self) -> Tree<'a> {
        self.shape.compiled.block_tree(self.part)
    }

    /// An AABB, in the pair's frame, of the edges that lie in `local`. It leaves out the radius.
    #[inline]
    pub fn aabb(&self, local: &Rect) -> Aabb {
        self.shape.frame.aabb(local).grown(self.inset + self.slop)
    }

    /// A circle around the edges of a block, in the pair's frame. It leaves out the radius.
    #[inline]
    pub fn block_circle(&self, block: usize) -> DCircle {
        let Placed { compiled, frame, scale, .. } = self.shape;
        let DCircle { center, radius } = (&compiled.blocks[block].circle).into();
        let rounding = f64::from(F32_ERROR) * self.shape.reach() + 2.0 * self.slop;
        DCircle { center: frame.point(center), radius: radius * scale + self.inset + rounding }
    }

    /// How far the vertices move into the solid, in the shape's own units.
    #[inline]
    pub fn local_inset(&self) -> f64 {
        self.inset / self.shape.scale
    }

    #[inline]
    pub fn edge(&self, id: EdgeId) -> Segment {
        self.local_edge(id).map(|end| self.shape.frame.point(end))
    }

    /// An edge in the shape's own frame.
    #[inline]
    pub fn local_edge(&self, EdgeId { block, lane }: EdgeId) -> Segment {
        let edges = &self.shape.compiled.blocks[block];
        let (mut a, mut b) = (edges.start(lane).to_f64(), edges.end(lane).to_f64());
        if self.inset > 0.0 && self.part.filled {
            let [start, end] = self.shape.compiled.adjacency(block, lane).inward;
            let depth = self.local_inset();
            (a, b) = (a + start.to_f64() * depth, b + end.to_f64() * depth);
        }
        Segment { a, b }
    }

    #[inline]
    pub fn edges(&self, block: usize) -> Edges {
        let len = self.shape.compiled.blocks[block].len.min(LANES);
        let mut edges = [Segment::default(); LANES];
        (0..len).for_each(|lane| edges[lane] = self.edge(EdgeId { block, lane }));
        Edges { block, edges, len }
    }

    /// The sign of the cross product of an edge with a direction into the solid; 0 for a line.
    #[inline]
    pub fn solid_side(&self) -> f64 {
        if self.part.filled { 1f64.copysign(self.shape.frame.determinant()) } else { 0.0 }
    }

    /// The unit directions in which the part continues from a vertex; zero where it does not.
    pub fn wedge(&self, EdgeId { block, lane }: EdgeId) -> Wedge {
        let Placed { compiled, frame, .. } = self.shape;
        let (edges, adjacency) = (&compiled.blocks[block], compiled.adjacency(block, lane));
        let vertex = edges.start(lane).to_f64();
        let (previous, next) =
            (adjacency.before.to_f64() - vertex, edges.end(lane).to_f64() - vertex);
        Wedge(
            [previous, next, adjacency.inward[0].to_f64()].map(|local| frame.vector(local).unit()),
        )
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
        self.block_pairs(other, None, cost, limit, |a, b| visit(&self.edges(a), &other.edges(b)));
    }

    /// As [`blocks`](Self::blocks), for the blocks' indices. With a region, those outside it may be
    /// left out, and the rest may come in any order.
    #[inline]
    pub fn block_pairs(
        &self,
        other: &Self,
        region: Option<Region>,
        cost: impl Fn(&Rect, &Rect) -> f64,
        limit: &Limit,
        mut visit: impl FnMut(usize, usize),
    ) {
        let sides =
            [Side::of_blocks(self.shape, self.part), Side::of_blocks(other.shape, other.part)];
        let margin = self.inset + other.inset + 2.0 * self.slop;
        let region = region.map(|region| Region { gap: region.gap + margin, ..region });
        TreeWalk { sides, cost: &cost, limit }.run(region, &mut visit);
    }

    /// The cost for a search of blocks by squared distance, with this part's AABBs grown by
    /// `margin`.
    #[inline]
    pub fn gap(&self, other: &Self, margin: f64) -> impl Fn(&Rect, &Rect) -> f64 {
        move |a, b| self.aabb(a).grown(margin).gap_squared(other.aabb(b))
    }
}

/// The three unit directions at a vertex: along its two edges, and into the solid between them.
#[derive(Clone, Copy)]
pub struct Wedge(pub [DVec2; 3]);

impl Wedge {
    /// Whether the vertex can rest on a surface with this unit normal: no direction points into it.
    #[inline]
    pub fn rests_on(&self, normal: DVec2) -> bool {
        self.0.iter().all(|direction| direction.dot(normal) >= -FLAT)
    }
}
