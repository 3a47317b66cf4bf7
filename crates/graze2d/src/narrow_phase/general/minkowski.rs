//! The Minkowski difference of two shapes, as a stream of contact curves. A contact curve is the
//! segment or arc of a mover's displacements at which a vertex of one shape rests on an edge or a
//! vertex of the other.
//!
//! The boundary of the free displacements lies on these curves, but a curve may also run through
//! displacements at which the shapes penetrate elsewhere.

use super::segment::Segment;
use super::shape_pair::{EdgeId, Edges, Limit, PartView, ShapePair, Skin, Wedge};
use crate::math::simd::LANES;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::placed::Placed;

/// Shapes that together are in a mover's way.
pub trait Obstacles {
    /// Calls `visit` on at least the shapes that touch `region`, until `visit` returns false.
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool);
}

impl Obstacles for Placed<'_> {
    fn each(&self, _: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        visit(self);
    }
}

#[derive(Clone, Copy)]
pub enum CurveKind {
    /// A vertex on an edge.
    Line { edge: Segment, normal: DVec2 },
    /// A vertex on a vertex. The arc holds only the normals on which both wedges rest.
    Arc { center: DVec2, radius: f64, wedges: [Wedge; 2] },
}

#[derive(Clone, Copy)]
pub struct ContactCurve {
    pub kind: CurveKind,
    pub parts: [usize; 2],
    /// The resting vertex, relative to the mover's position.
    vertex: DVec2,
    /// The radius of the vertex's part.
    radius: f64,
    /// Whether the resting vertex is the mover's.
    on_mover: bool,
}

impl ContactCurve {
    /// The normal, out of the obstacle, at a point of the curve.
    pub fn normal(&self, at: DVec2) -> DVec2 {
        match self.kind {
            CurveKind::Line { normal, .. } => normal,
            CurveKind::Arc { center, .. } => (at - center).unit(),
        }
    }

    /// Where the shapes touch once the mover is displaced by `at`, relative to the mover's start.
    pub fn touch(&self, at: DVec2) -> DVec2 {
        let outward = self.normal(at) * self.radius;
        if self.on_mover { self.vertex + at - outward } else { self.vertex + outward }
    }
}

/// Visits the pair's curves that may come within `limit`, a squared distance, of zero displacement.
/// `count` receives the number of edge pairs tried.
pub fn each_curve(
    pair: &ShapePair<'_>,
    skin: Skin,
    limit: &Limit,
    count: impl Fn(usize),
    mut visit: impl FnMut(&ContactCurve),
) {
    pair.parts(skin, pair.gap(), limit, |a, b| {
        a.blocks(b, a.gap(b, a.radius + b.radius), limit, |ours, theirs| {
            count(ours.len() * theirs.len());
            block_curves((a, ours), (b, theirs), true, limit, &mut visit);
            block_curves((b, theirs), (a, ours), false, limit, &mut visit);
        });
    });
}

/// Visits the curves of one block's vertices on another block's edges. If the vertices are the
/// mover's, it also visits their arcs around the other block's vertices.
fn block_curves(
    (resting, vertices): (&PartView<'_>, &Edges),
    (ground, edges): (&PartView<'_>, &Edges),
    on_mover: bool,
    limit: &Limit,
    visit: &mut impl FnMut(&ContactCurve),
) {
    let (radius, reach) = (resting.radius, resting.radius + ground.radius);
    let (sign, parts) = match on_mover {
        true => (1.0, [resting.index, ground.index]),
        false => (-1.0, [ground.index, resting.index]),
    };
    let mut normals = [None; LANES];
    for (index, vertex) in vertices.iter().map(|edge| edge.a).enumerate() {
        let (id, mut wedge) = (EdgeId { block: vertices.block, lane: index }, None);
        let mut offer = |kind| visit(&ContactCurve { kind, parts, vertex, radius, on_mover });
        for (lane, edge) in edges.iter().enumerate() {
            if Aabb::around(vertex, reach).gap_squared(edge.aabb()) > limit.get() {
                continue;
            }
            let wedge = *wedge.get_or_insert_with(|| resting.wedge(id));
            let left = *normals[lane].get_or_insert_with(|| edge.along().unit().left());
            for side in [1.0, -1.0] {
                let away = left * side;
                if side != ground.solid_side() && away != DVec2::ZERO && wedge.rests_on(away) {
                    let edge = edge.map(|end| (end + away * reach - vertex) * sign);
                    offer(CurveKind::Line { edge, normal: away * sign });
                }
            }
            if on_mover && reach > 0.0 {
                let Wedge(under) = ground.wedge(EdgeId { block: edges.block, lane });
                let wedges = [wedge, Wedge(under.map(|direction| -direction))];
                offer(CurveKind::Arc { center: edge.a - vertex, radius: reach, wedges });
            }
        }
    }
}
