//! Moving vertices against edges: the first contact of two shapes is always one of those.

use super::edge::{Arrival, cast_circle};
use super::pair::{Limit, STOP, Side};
use crate::math::{Affine, Bounds, Ordered, Rect, Wide};

/// The first contact of a sweep.
#[derive(Clone, Copy)]
pub struct Strike {
    pub t: f64,
    /// In the world.
    pub point: Wide,
    /// Out of the second shape; zero if the shapes started in contact.
    pub normal: Wide,
    pub parts: [usize; 2],
    /// Whether it is at a sharp corner, where the normal depends on all the surfaces that meet.
    pub cornered: bool,
}

impl Strike {
    pub fn at_start(point: Wide, parts: [usize; 2]) -> Self {
        Self { t: 0.0, point, normal: Wide::ZERO, parts, cornered: false }
    }

    /// The same contact, with the shapes in the other order.
    pub fn swapped(self) -> Self {
        Self { normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }

    /// Times are compared as they are reported, so that equal ones go to the lowest part. Starting
    /// in contact comes before meeting a surface at once.
    #[inline]
    pub fn beats(&self, best: &Option<Self>) -> bool {
        let key = |strike: &Self| {
            let has_normal = strike.normal != Wide::ZERO;
            (strike.t as f32, has_normal, super::pair::rank(strike.parts), strike.cornered)
        };
        best.as_ref().is_none_or(|best| key(self) < key(best))
    }

    /// The earlier of two strikes. Two surfaces that are met at once make a corner.
    #[inline]
    pub fn or_earlier(self, best: Option<Self>) -> Self {
        self.or_earlier_by(0.0, best)
    }

    /// Likewise, if times that differ by `moment` count as at once.
    #[inline]
    pub fn or_earlier_by(self, moment: f64, best: Option<Self>) -> Self {
        let Some(other) = best else { return self };
        let first = if self.beats(&best) { self } else { other };
        let at_once = (self.t as f32 == other.t as f32 || (self.t - other.t).abs() < moment)
            && first.normal != Wide::ZERO;
        let differ = self.cornered || other.cornered || self.normal.dot(other.normal) < 1.0 - 1e-12;
        Self { cornered: first.cornered || (at_once && differ), ..first }
    }
}

/// The latest time that could tie with `t`.
#[inline]
pub fn tied_with(t: f64) -> f64 {
    (t * (1.0 + 2e-7)).at_most(1.0)
}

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
