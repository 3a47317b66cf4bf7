//! Moving vertices against edges: the first contact of two shapes is always one of those.

use super::segment::{Arrival, cast_circle};
use super::shape_pair::{Limit, STOP, ShapePair, Side};
use crate::math::{Affine, Bounds, Ordered, Rect, Wide};
use crate::narrow_phase::results::Strike;

/// The straight move of each vertex, as a map from its place in the shape.
#[derive(Clone, Copy)]
pub struct Shift(pub Affine);

impl Shift {
    pub fn uniform(by: Wide) -> Self {
        Self(Affine { x: Wide::ZERO, y: Wide::ZERO, origin: by })
    }

    /// When anything in `rect`, which starts in `start`, can first touch `target`.
    #[inline]
    pub fn entry(&self, rect: &Rect, start: Bounds, target: Bounds) -> f64 {
        let moves = self.0.bounds(rect);
        Bounds { half: start.half + moves.half, ..start }.entry(moves.center, target)
    }
}

/// A vertex that arrives at an edge, each given as its block and lane.
pub struct Landing {
    pub arrival: Arrival,
    pub vertex: (usize, usize),
    pub edge: (usize, usize),
    /// Where the vertex then is.
    pub at: Wide,
}

/// Visits each landing of a vertex of `mover` on `target` by t = `limit`.
///
/// With `padding`, the target is that much thicker, and a vertex that starts in it lands at once
/// and ends the search.
#[inline]
pub fn land(
    mover: &Side<'_>,
    shift: &Shift,
    target: &Side<'_>,
    padding: Option<f64>,
    limit: &Limit,
    mut visit: impl FnMut(Landing),
) {
    let (reach, slop) = (mover.radius + target.radius + padding.unwrap_or(0.0), mover.slop);
    let solid = target.solid_side();
    let cost = |a: &Rect, b: &Rect| shift.entry(a, mover.bounds(a).grown(reach), target.bounds(b));
    mover.blocks(target, cost, limit, |vertices, edges| {
        let block = &mover.shape.mesh.blocks[vertices.block];
        for (index, point) in vertices.iter().map(|edge| edge.a).enumerate() {
            let by = shift.0.point(block.start(index).wide());
            let path = Bounds::around(point, reach + 2.0 * slop).swept(by * limit.get());
            for (lane, edge) in edges.iter().enumerate().filter(|(_, e)| path.overlaps(e.bounds()))
            {
                let mut arrive = |arrival: Arrival| {
                    let (vertex, edge) = ((vertices.block, index), (edges.block, lane));
                    visit(Landing { arrival, vertex, edge, at: point + by * arrival.t });
                };
                if padding.is_some() && edge.is_within(reach, point) {
                    let (mut away, mut lip) = (point - edge.nearest(point), None);
                    // Between sharp parts that offset is only rounding, and the edge has the normal.
                    if mover.is_sharp_with(target) && edge.a != edge.b {
                        let left = edge.along().left();
                        let side = if left.dot(away).abs() > 1e3 * slop * left.largest() {
                            -away
                        } else {
                            by
                        };
                        away = left
                            * -1f64.copysign(if solid == 0.0 { left.dot(side) } else { solid });
                        lip = Some(0.0);
                    }
                    arrive(Arrival { t: 0.0, away, lip });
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
pub fn entry(pair: &ShapePair<'_>, by: Wide) -> impl Fn(&Rect, &Rect, f64) -> f64 {
    move |a, b, margin| {
        Bounds::entry(pair.a.frame.bounds(a).grown(margin), by, pair.b.frame.bounds(b))
    }
}

/// Visits the landings of each part's vertices on the other, saying whether the vertex is the
/// first part's. Each is seen from the part that has the edge.
#[inline]
pub fn each_landing(
    a: &Side<'_>,
    b: &Side<'_>,
    by: Wide,
    limit: &Limit,
    mut visit: impl FnMut(Landing, bool),
) {
    // Vertices against a disc are the disc against the ends of edges, which the other pass covers.
    for (mover, target, by, of_first, needed) in [
        (a, b, by, true, a.piece.is_disc || !b.piece.is_disc),
        (b, a, -by, false, !a.piece.is_disc),
    ] {
        if needed {
            land(mover, &Shift::uniform(by), target, None, limit, |landing| {
                visit(landing, of_first)
            });
        }
    }
}

/// A landing as a contact, with the second shape at rest. Within `sharp` of the end of an edge,
/// it is at the corner.
pub fn strike_of(
    pair: &ShapePair<'_>,
    [a, b]: [&Side<'_>; 2],
    by: Wide,
    landing: &Landing,
    of_first: bool,
    sharp: f64,
) -> Strike {
    let Landing { arrival, at, .. } = *landing;
    let pointed = a.radius + b.radius <= sharp;
    let away = arrival.away.unit() * if of_first { 1.0 } else { -1.0 };
    let normal = if pointed && arrival.lip.is_none() { -by.unit() } else { away };
    let point = if of_first { at - away * a.radius } else { at + by * arrival.t + away * b.radius };
    let cornered = pointed && arrival.lip.is_none_or(|lip| lip <= sharp);
    Strike { t: arrival.t, point: pair.origin + point, normal, parts: [a.part, b.part], cornered }
}
