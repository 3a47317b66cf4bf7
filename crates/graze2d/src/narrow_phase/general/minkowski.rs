//! Contact curves: the displacements of a mover at which one of its vertices rests on an edge or
//! a vertex of an obstacle, or the other way round. The boundary of the free displacements is made
//! of pieces of these.

use super::segment::Segment;
use super::shape_pair::{Edges, Limit, PartView, ShapePair, Skin, Wedge};
use crate::math::simd::LANES;
use crate::math::{Aabb, DVec2, Rect};
use crate::narrow_phase::placed::Placed;

/// Shapes that together are in a mover's way.
pub trait Obstacles {
    /// Calls `visit` on at least those that touch `region`, until it returns false.
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool);
}

impl Obstacles for Placed<'_> {
    fn each(&self, _: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        visit(self);
    }
}

#[derive(Clone, Copy)]
pub enum CurveKind {
    Line {
        edge: Segment,
        normal: DVec2,
    },
    /// Of the circle, only the normals on which both wedges rest.
    Arc {
        center: DVec2,
        radius: f64,
        wedges: [Wedge; 2],
    },
}

#[derive(Clone, Copy)]
pub struct ContactCurve {
    pub track: CurveKind,
    pub parts: [usize; 2],
    /// The resting vertex, relative to the mover's position.
    vertex: DVec2,
    /// The radius of the vertex's part.
    radius: f64,
    on_mover: bool,
}

impl ContactCurve {
    /// The normal, out of the obstacle, at a point of the curve.
    pub fn normal(&self, at: DVec2) -> DVec2 {
        match self.track {
            CurveKind::Line { normal, .. } => normal,
            CurveKind::Arc { center, .. } => (at - center).unit(),
        }
    }

    /// Where the shapes touch once the mover is displaced to `at`, relative to where it was.
    pub fn touch(&self, at: DVec2) -> DVec2 {
        let outward = self.normal(at) * self.radius;
        if self.on_mover { self.vertex + at - outward } else { self.vertex + outward }
    }
}

/// Visits the pair's curves that may come within `limit`, a squared distance, of no displacement.
/// `count` is told of the pairs of edges tried.
pub fn each_curve(
    pair: &ShapePair<'_>,
    skin: Skin,
    limit: &Limit,
    count: impl Fn(usize),
    mut visit: impl FnMut(&ContactCurve),
) {
    pair.parts(skin, pair.gap(), limit, |a, b| {
        let reach = a.radius + b.radius;
        let cost =
            |ours: &Rect, theirs: &Rect| a.bounds(ours).grown(reach).gap_squared(b.bounds(theirs));
        a.blocks(b, cost, limit, |ours, theirs| {
            count(ours.len() * theirs.len());
            let blocks = Blocks { reach, parts: [a.part, b.part], limit };
            blocks.curves((a, ours), (b, theirs), true, &mut visit);
            blocks.curves((b, theirs), (a, ours), false, &mut visit);
        });
    });
}

struct Blocks<'a> {
    reach: f64,
    parts: [usize; 2],
    limit: &'a Limit,
}

impl Blocks<'_> {
    /// The curves of one block's vertices on the other's edges; and on its vertices, if the first
    /// is the mover's.
    fn curves(
        &self,
        (resting, vertices): (&PartView<'_>, &Edges),
        (ground, edges): (&PartView<'_>, &Edges),
        on_mover: bool,
        visit: &mut impl FnMut(&ContactCurve),
    ) {
        let Self { reach, parts, limit } = *self;
        let sign = if on_mover { 1.0 } else { -1.0 };
        let mut normals = [None; LANES];
        for (index, vertex) in vertices.iter().map(|edge| edge.a).enumerate() {
            let mut wedge = None;
            let mut offer = |track| {
                visit(&ContactCurve { track, parts, vertex, radius: resting.radius, on_mover })
            };
            for (lane, edge) in edges.iter().enumerate() {
                if Aabb::around(vertex, reach).gap_squared(edge.bounds()) > limit.get() {
                    continue;
                }
                let wedge = *wedge.get_or_insert_with(|| resting.wedge(vertices.block, index));
                let left = *normals[lane].get_or_insert_with(|| edge.along().unit().left());
                for side in [1.0, -1.0] {
                    let away = left * side;
                    if side != ground.solid_side() && away != DVec2::ZERO && wedge.rests_on(away) {
                        let [a, b] =
                            [edge.a, edge.b].map(|end| (end + away * reach - vertex) * sign);
                        offer(CurveKind::Line { edge: Segment { a, b }, normal: away * sign });
                    }
                }
                if on_mover && reach > 0.0 {
                    let under = Wedge(ground.wedge(edges.block, lane).0.map(|way| -way));
                    offer(CurveKind::Arc {
                        center: edge.a - vertex,
                        radius: reach,
                        wedges: [wedge, under],
                    });
                }
            }
        }
    }
}
