//! The general linear cast. Two parts that start apart first touch where a vertex of one meets an
//! edge or a vertex of the other, so each vertex is cast as a ray against the other part's edges,
//! thickened by both radii. Takes two parts and a motion, and visits every hit up to a time limit.

use super::segment::{PointHit, Segment, cast_circle};
use super::shape_pair::{EdgeId, Limit, PartView, STOP, ShapePair};
use super::tree_walk::Region;
use crate::math::simd::LANES;
use crate::math::tolerance::SHARP_SLOPS;
use crate::math::{Aabb, Affine, DVec2, Ordered, Rect};
use crate::narrow_phase::kernels::VertexPaths;
use crate::narrow_phase::results::TimeOfImpact;

/// The straight move of each vertex, as an affine map of its position in the shape's frame.
#[derive(Clone, Copy)]
pub struct VertexMotion(pub Affine);

impl VertexMotion {
    fn uniform(by: DVec2) -> Self {
        Self(Affine { x: DVec2::ZERO, y: DVec2::ZERO, origin: by })
    }

    /// The earliest time at which a vertex in `local` can touch `target`. `start` holds those
    /// vertices at t = 0.
    #[inline]
    pub fn entry_time(&self, local: &Rect, start: Aabb, target: Aabb) -> f64 {
        let moves = self.0.aabb(local);
        Aabb { half: start.half + moves.half, ..start }.time_of_entry(moves.center, target)
    }
}

/// A moving vertex that hits an edge, or the vertex that starts that edge.
pub struct VertexHit {
    pub point_hit: PointHit,
    pub vertex: EdgeId,
    pub edge: EdgeId,
    /// Where the vertex is at the time of the hit.
    pub at: DVec2,
}

/// Visits each hit of a vertex of `mover` on `target`, up to t = `limit`.
///
/// With `padding`, the target is that much thicker, and a vertex that starts within the padding
/// hits at t = 0 and ends the search.
#[inline]
pub fn cast_vertices(
    mover: &PartView<'_>,
    motion: &VertexMotion,
    target: &PartView<'_>,
    padding: Option<f64>,
    limit: &Limit,
    mut visit: impl FnMut(VertexHit),
) {
    let (reach, slop) = (mover.radius + target.radius + padding.unwrap_or(0.0), mover.slop);
    let solid = target.solid_side();
    let cost =
        |a: &Rect, b: &Rect| motion.entry_time(a, mover.aabb(a).grown(reach), target.aabb(b));
    let mut paths = None;
    let region = Region { motion: motion.0, gap: reach };
    mover.block_pairs(target, Some(region), cost, limit, |ours, theirs| {
        let paths = paths.get_or_insert_with(|| {
            let reach = reach + 2.0 * slop + mover.inset + target.inset;
            VertexPaths::new(mover.shape, &motion.0, target.shape, reach)
        });
        let block = &mover.shape.compiled.blocks[ours];
        let mut near = paths.near(block, &target.shape.compiled.blocks[theirs], limit.get() as f32);
        while near != 0 {
            let bit = near.trailing_zeros() as usize;
            near &= near - 1;
            let vertex = EdgeId { block: ours, lane: bit / LANES };
            let id = EdgeId { block: theirs, lane: bit % LANES };
            let (point, edge) = (mover.edge(vertex).a, target.edge(id));
            let by = motion.0.point(block.start(vertex.lane).to_f64());
            let path = Aabb::around(point, reach + 2.0 * slop).swept(by * limit.get());
            if !path.overlaps(edge.aabb()) {
                continue;
            }
            let mut report = |point_hit: PointHit| {
                visit(VertexHit { point_hit, vertex, edge: id, at: point + by * point_hit.t });
            };
            if padding.is_some() && edge.is_within(reach, point) {
                report(hit_at_start([mover, target], point, by, &edge));
                return limit.set(STOP);
            }
            if let Some(hit) = edge.cast_face(point, by, reach, solid, slop, limit.get()) {
                report(hit);
            }
            if let Some(hit) = cast_circle(point - edge.a, by, reach.at_least(slop), limit.get()) {
                report(hit);
            }
        }
    });
}

/// The hit of a vertex of `mover` that starts within reach of an edge of `target`.
fn hit_at_start(
    [mover, target]: [&PartView<'_>; 2],
    at: DVec2,
    by: DVec2,
    edge: &Segment,
) -> PointHit {
    let away = at - edge.nearest(at);
    if !mover.is_sharp_with(target) || edge.a == edge.b {
        return PointHit { t: 0.0, away, from_end: None };
    }
    // Between sharp parts that offset may be only rounding, so the edge gives the normal. A line
    // faces the side that the vertex is clearly on, or else the side that it comes from.
    let (left, solid) = (edge.along().left(), target.solid_side());
    let is_clear = left.dot(away).abs() > SHARP_SLOPS * mover.slop * left.largest();
    let inward = if solid == 0.0 { left.dot(if is_clear { -away } else { by }) } else { solid };
    PointHit { t: 0.0, away: left * -1f64.copysign(inward), from_end: Some(0.0) }
}

/// The cost for a search of parts by time, with the first shape moving `by`.
pub fn entry_time(pair: &ShapePair<'_>, by: DVec2) -> impl Fn(&Rect, &Rect, f64) -> f64 {
    move |a, b, margin| pair.a.frame.aabb(a).grown(margin).time_of_entry(by, pair.b.frame.aabb(b))
}

/// Visits the hits of each part's vertices on the other, with whether the vertex is the first
/// part's. Each hit is given as if the part that has the edge were at rest.
#[inline]
pub fn each_vertex_hit(
    a: &PartView<'_>,
    b: &PartView<'_>,
    by: DVec2,
    limit: &Limit,
    mut visit: impl FnMut(VertexHit, bool),
) {
    // Casting vertices against a circle would repeat the cast of that circle against the vertices.
    for (mover, target, by, of_first, needed) in [
        (a, b, by, true, a.part.is_circle() || !b.part.is_circle()),
        (b, a, -by, false, !a.part.is_circle()),
    ] {
        if needed {
            let motion = VertexMotion::uniform(by);
            cast_vertices(mover, &motion, target, None, limit, |hit| visit(hit, of_first));
        }
    }
}

/// Converts a vertex hit to a time of impact, with the second shape at rest. The hit is at a corner
/// if both radii together, and its distance from an end of the edge, are within `sharp`.
pub fn impact_of(
    pair: &ShapePair<'_>,
    [a, b]: [&PartView<'_>; 2],
    by: DVec2,
    hit: &VertexHit,
    of_first: bool,
    sharp: f64,
) -> TimeOfImpact {
    let VertexHit { point_hit: PointHit { t, away, from_end }, at, .. } = *hit;
    let is_sharp = a.radius + b.radius <= sharp;
    let away = away.unit() * if of_first { 1.0 } else { -1.0 };
    let normal = if is_sharp && from_end.is_none() { -by.unit() } else { away };
    let point = if of_first { at - away * a.radius } else { at + by * t + away * b.radius };
    let at_corner = is_sharp && from_end.is_none_or(|from_end| from_end <= sharp);
    TimeOfImpact { t, point: pair.origin + point, normal, parts: [a.index, b.index], at_corner }
}
