//! Moving vertices against edges: the first contact of two shapes is always one of those.

use super::segment::{PointHit, cast_circle};
use super::shape_pair::{Limit, PartView, STOP, ShapePair};
use crate::math::tolerance::SHARP_SLOPS;
use crate::math::{Aabb, Affine, DVec2, Ordered, Rect};
use crate::narrow_phase::results::TimeOfImpact;

/// The straight move of each vertex, as a map from its place in the shape.
#[derive(Clone, Copy)]
pub struct VertexMotion(pub Affine);

impl VertexMotion {
    pub fn uniform(by: DVec2) -> Self {
        Self(Affine { x: DVec2::ZERO, y: DVec2::ZERO, origin: by })
    }

    /// When anything in `rect`, which starts in `start`, can first touch `target`.
    #[inline]
    pub fn entry(&self, rect: &Rect, start: Aabb, target: Aabb) -> f64 {
        let moves = self.0.bounds(rect);
        Aabb { half: start.half + moves.half, ..start }.entry(moves.center, target)
    }
}

/// A vertex that arrives at an edge, each given as its block and lane.
pub struct VertexHit {
    pub arrival: PointHit,
    pub vertex: (usize, usize),
    pub edge: (usize, usize),
    /// Where the vertex then is.
    pub at: DVec2,
}

/// Visits each landing of a vertex of `mover` on `target` by t = `limit`.
///
/// With `padding`, the target is that much thicker, and a vertex that starts in it lands at once
/// and ends the search.
#[inline]
pub fn cast_vertices(
    mover: &PartView<'_>,
    shift: &VertexMotion,
    target: &PartView<'_>,
    padding: Option<f64>,
    limit: &Limit,
    mut visit: impl FnMut(VertexHit),
) {
    let (reach, slop) = (mover.radius + target.radius + padding.unwrap_or(0.0), mover.slop);
    let solid = target.solid_side();
    let cost = |a: &Rect, b: &Rect| shift.entry(a, mover.bounds(a).grown(reach), target.bounds(b));
    mover.blocks(target, cost, limit, |vertices, edges| {
        let block = &mover.shape.compiled.blocks[vertices.block];
        for (index, point) in vertices.iter().map(|edge| edge.a).enumerate() {
            let by = shift.0.point(block.start(index).to_f64());
            let path = Aabb::around(point, reach + 2.0 * slop).swept(by * limit.get());
            for (lane, edge) in edges.iter().enumerate().filter(|(_, e)| path.overlaps(e.bounds()))
            {
                let mut arrive = |arrival: PointHit| {
                    let (vertex, edge) = ((vertices.block, index), (edges.block, lane));
                    visit(VertexHit { arrival, vertex, edge, at: point + by * arrival.t });
                };
                if padding.is_some() && edge.is_within(reach, point) {
                    let (mut away, mut from_end) = (point - edge.nearest(point), None);
                    // Between sharp parts that offset is only rounding, and the edge has the normal.
                    if mover.is_sharp_with(target) && edge.a != edge.b {
                        let left = edge.along().left();
                        let side = if left.dot(away).abs() > SHARP_SLOPS * slop * left.largest() {
                            -away
                        } else {
                            by
                        };
                        away = left
                            * -1f64.copysign(if solid == 0.0 { left.dot(side) } else { solid });
                        from_end = Some(0.0);
                    }
                    arrive(PointHit { t: 0.0, away, from_end });
                    return limit.set(STOP);
                }
                if let Some(arrival) = edge.cast_face(point, by, reach, solid, slop, limit.get()) {
                    arrive(arrival);
                }
                if let Some(arrival) =
                    cast_circle(point - edge.a, by, reach.at_least(slop), limit.get())
                {
                    arrive(arrival);
                }
            }
        }
    });
}

/// The cost for a search by time, with the first shape moving `by`.
pub fn entry(pair: &ShapePair<'_>, by: DVec2) -> impl Fn(&Rect, &Rect, f64) -> f64 {
    move |a, b, margin| {
        Aabb::entry(pair.a.frame.bounds(a).grown(margin), by, pair.b.frame.bounds(b))
    }
}

/// Visits the landings of each part's vertices on the other, saying whether the vertex is the
/// first part's. Each is seen from the part that has the edge.
#[inline]
pub fn each_vertex_hit(
    a: &PartView<'_>,
    b: &PartView<'_>,
    by: DVec2,
    limit: &Limit,
    mut visit: impl FnMut(VertexHit, bool),
) {
    // Vertices against a disc are the disc against the ends of edges, which the other pass covers.
    for (mover, target, by, of_first, needed) in [
        (a, b, by, true, a.compiled_part.is_circle() || !b.compiled_part.is_circle()),
        (b, a, -by, false, !a.compiled_part.is_circle()),
    ] {
        if needed {
            cast_vertices(mover, &VertexMotion::uniform(by), target, None, limit, |landing| {
                visit(landing, of_first)
            });
        }
    }
}

/// A landing as a contact, with the second shape at rest. Within `sharp` of the end of an edge,
/// it is at the corner.
pub fn impact_of(
    pair: &ShapePair<'_>,
    [a, b]: [&PartView<'_>; 2],
    by: DVec2,
    landing: &VertexHit,
    of_first: bool,
    sharp: f64,
) -> TimeOfImpact {
    let VertexHit { arrival, at, .. } = *landing;
    let pointed = a.radius + b.radius <= sharp;
    let away = arrival.away.unit() * if of_first { 1.0 } else { -1.0 };
    let normal = if pointed && arrival.from_end.is_none() { -by.unit() } else { away };
    let point = if of_first { at - away * a.radius } else { at + by * arrival.t + away * b.radius };
    let at_corner = pointed && arrival.from_end.is_none_or(|from_end| from_end <= sharp);
    TimeOfImpact {
        t: arrival.t,
        point: pair.origin + point,
        normal,
        parts: [a.part, b.part],
        at_corner,
    }
}
