//! The Minkowski difference of two shapes, as a stream of contact curves. A contact curve is the
//! segment or arc of a mover's displacements at which a vertex of one shape rests on an edge or a
//! vertex of the other.
//!
//! The boundary of the free displacements lies on these curves, but a curve may also run through
//! displacements at which the shapes penetrate elsewhere.

use super::segment::Segment;
use super::shape_pair::{EdgeId, Edges, Limit, PartView, STOP, ShapePair, Skin, Wedge};
use crate::math::simd::LANES;
use crate::math::{Aabb, DVec2, Rect, sqrt};
use crate::narrow_phase::placed::Placed;

/// Shapes that together are in a mover's way.
pub trait Obstacles {
    /// Calls `visit` on at least the shapes that touch `region`, until `visit` returns false.
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool);

    /// Calls `visit` on at least the shapes that the mover touches, until `visit` returns false.
    fn each_touching(&self, mover: &Placed<'_>, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        self.each(mover.padded_aabb(), visit);
    }

    /// Calls `visit` on at least the shapes whose exposed surface is within `limit`, a squared
    /// distance, of the mover's AABB. `visit` may lower the limit.
    fn each_exposed(&self, mover: &Placed<'_>, limit: &Limit, visit: &mut dyn FnMut(&Placed<'_>)) {
        self.each(mover.padded_aabb().grown(sqrt(limit.get())), &mut |obstacle| {
            visit(obstacle);
            limit.get() != STOP
        });
    }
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
    visit: impl FnMut(&ContactCurve),
) {
    each_open_curve(pair, skin, limit, count, |_| false, visit);
}

/// As [`each_curve`], less the curves in boxes of displacements that `is_blocked` rules out.
pub fn each_open_curve(
    pair: &ShapePair<'_>,
    skin: Skin,
    limit: &Limit,
    count: impl Fn(usize),
    is_blocked: impl Fn(Aabb) -> bool,
    mut visit: impl FnMut(&ContactCurve),
) {
    pair.parts(skin, pair.gap(), limit, |a, b| {
        let cost = |ours: &Rect, theirs: &Rect| {
            let (ours, theirs) = (a.aabb(ours).grown(a.radius + b.radius), b.aabb(theirs));
            let moves = Aabb { center: theirs.center - ours.center, half: ours.half + theirs.half };
            let gap = ours.gap_squared(theirs);
            if gap <= limit.get() && is_blocked(moves) { f64::INFINITY } else { gap }
        };
        a.blocks(b, cost, limit, |ours, theirs| {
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
    visit: &mut dyn FnMut(&ContactCurve),
) {
    let (radius, reach) = (resting.radius, resting.radius + ground.radius);
    let (sign, parts) = match on_mover {
        true => (1.0, [resting.index, ground.index]),
        false => (-1.0, [ground.index, resting.index]),
    };
    let obstacle = if on_mover { ground } else { resting };
    let is_buried =
        |feature: Segment| obstacle.shape.buried != [false; 4] && is_on_seam(obstacle, feature);
    let mut normals = [None; LANES];
    for (index, vertex) in vertices.iter().map(|edge| edge.a).enumerate() {
        if !on_mover && is_buried(Segment { a: vertex, b: vertex }) {
            continue;
        }
        let (id, mut wedge) = (EdgeId { block: vertices.block, lane: index }, None);
        let mut offer = |kind| visit(&ContactCurve { kind, parts, vertex, radius, on_mover });
        for (lane, edge) in edges.iter().enumerate() {
            if Aabb::around(vertex, reach).gap_squared(edge.aabb()) > limit.get()
                || (on_mover && is_buried(*edge))
            {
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
            if on_mover && reach > 0.0 && !is_buried(Segment { a: edge.a, b: edge.a }) {
                let Wedge(under) = ground.wedge(EdgeId { block: edges.block, lane });
                let wedges = [wedge, Wedge(under.map(|direction| -direction))];
                offer(CurveKind::Arc { center: edge.a - vertex, radius: reach, wedges });
            }
        }
    }
}

/// Whether an edge or a vertex lies along a buried side of its shape. Nothing rests there, except on
/// the exposed edges that end there.
fn is_on_seam(view: &PartView<'_>, feature: Segment) -> bool {
    let (whole, own) = (view.shape.aabb().grown(-view.slop), feature.aabb());
    let (before, after) = (whole.min() - own.max(), own.min() - whole.max());
    let beyond = [before.x, before.y, after.x, after.y];
    (0..4).any(|side| view.shape.buried[side] && beyond[side] >= 0.0)
}
