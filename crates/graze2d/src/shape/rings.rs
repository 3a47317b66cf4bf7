//! Polygon validation by a sweep line (Shamos-Hoey), with exact predicates, in O(n log n).
//!
//! An outline and holes go in; out come the points where rings touch, or a fault. The line visits
//! the vertices by x and then y, and keeps the *active* edges that it cuts, from the lowest up. Any
//! crossing shows between two neighbours there. With the solid left of every edge, active edges
//! must also alternate in direction, which catches crossings at vertices and misplaced holes.

use crate::error::PartFault;
use crate::math::{DVec2, Winding, orientation, quadrant_winding};
use alloc::{collections::BTreeSet, vec::Vec};
use core::cmp::Ordering::{self, Equal};
use core::ops::Bound::{Excluded, Unbounded};

type Point = [f32; 2];

/// A fault and its place.
pub type FaultAt = (PartFault, Point);

/// Puts points in [`order`].
pub fn sort(points: &mut [Point]) {
    points.sort_by(|&a, &b| order(a, b));
}

/// The order of the sweep: by x and then y.
pub fn order(a: Point, b: Point) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Equal)
}

/// The outline and then the holes, without repeated points, wound with the solid on the left.
pub fn normalize(outline: &[Point], holes: &[Vec<Point>]) -> Result<Vec<Vec<Point>>, FaultAt> {
    let rings = core::iter::once(outline).chain(holes.iter().map(Vec::as_slice));
    let normalize_ring = |(index, ring): (usize, &[Point])| {
        let mut ring = ring.to_vec();
        ring.dedup();
        let first = *ring.first().ok_or((PartFault::NoPoints, [0.0; 2]))?;
        if ring.last() == Some(&first) {
            ring.pop();
        }
        if !ring.iter().skip(2).any(|&point| orientation(first, ring[1], point) != Equal) {
            return Err((PartFault::NoArea, first));
        }
        if is_positive(&ring) != (index == 0) {
            ring.reverse();
        }
        Ok(ring)
    };
    rings.enumerate().map(normalize_ring).collect()
}

/// Whether the ring turns from +x towards +y. The lowest edge out of the sweep's first vertex has
/// the outside below it, so that edge's direction decides exactly.
fn is_positive(ring: &[Point]) -> bool {
    let edges = edges_of(ring, 0);
    let lowest = edges.min_by(|a, b| order(a.low, b.low).then(orientation(a.low, b.high, a.high)));
    lowest.is_some_and(|edge| edge.forward)
}

#[derive(Clone, Copy)]
struct SweepEdge {
    /// The end that the sweep meets first.
    low: Point,
    high: Point,
    /// Whether the ring runs from `low` to `high`, so that the solid is above.
    forward: bool,
    ring: u32,
}

fn edges_of(ring: &[Point], index: usize) -> impl Iterator<Item = SweepEdge> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(move |(&a, &b)| {
        let forward = order(a, b).is_lt();
        let (low, high) = if forward { (a, b) } else { (b, a) };
        SweepEdge { low, high, forward, ring: index as u32 }
    })
}

impl SweepEdge {
    fn side_of(&self, point: Point) -> Ordering {
        orientation(self.low, self.high, point)
    }

    /// The point where the two edges cross; `None` if they miss or only touch.
    fn crossing(&self, other: &Self) -> Option<Point> {
        let splits = |a: &Self, b: &Self| a.side_of(b.low) as i8 * (a.side_of(b.high) as i8) < 0;
        (splits(self, other) && splits(other, self)).then(|| {
            let [a, b, c, d] = [self.low, self.high, other.low, other.high].map(DVec2::from);
            (a + (b - a) * ((c - a).cross(d - c) / (b - a).cross(d - c))).to_f32().into()
        })
    }
}

/// Orders active edges from the lowest up. Equal edges run along each other. An edge of no length
/// is a search key: it sorts above all edges through its point if `forward`, and else below them.
impl Ord for SweepEdge {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.low == self.high {
            let tie = if self.forward { Ordering::Greater } else { Ordering::Less };
            return other.side_of(self.low).then(tie);
        }
        if other.low == other.high || order(self.low, other.low).is_lt() {
            return other.cmp(self).reverse();
        }
        other.side_of(self.low).then_with(|| other.side_of(self.high))
    }
}

impl PartialOrd for SweepEdge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SweepEdge {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other) == Equal
    }
}

impl Eq for SweepEdge {}

/// Checks normalized rings. Returns, sorted, the vertices where rings touch and the ends of the
/// edges that are touched.
pub fn validate(rings: &[Vec<Point>]) -> Result<Vec<Point>, FaultAt> {
    let mut starts: Vec<SweepEdge> =
        (0..).zip(rings).flat_map(|(i, ring)| edges_of(ring, i)).collect();
    let mut ends = starts.clone();
    let sort_by = |edges: &mut [SweepEdge], end: fn(&SweepEdge) -> Point| {
        edges.sort_by(|a, b| order(end(a), end(b)));
    };
    sort_by(&mut starts, |edge| edge.low);
    sort_by(&mut ends, |edge| edge.high);
    let (mut starts, mut ends) = (&starts[..], &ends[..]);

    let mut active = BTreeSet::new();
    let mut touches = Vec::new();
    // The first ring and vertex at which directions fail to alternate. It is reported only if the
    // sweep finds no crossing, because a crossing makes the clearer message.
    let mut misplaced = None;
    while let Some(next_end) = ends.first() {
        let next_start = starts.first().map(|edge| edge.low);
        let at =
            next_start.filter(|&low| order(low, next_end.high).is_lt()).unwrap_or(next_end.high);
        let (ending, starting);
        (ending, ends) = ends.split_at(ends.iter().take_while(|edge| edge.high == at).count());
        (starting, starts) = starts.split_at(starts.iter().take_while(|e| e.low == at).count());

        for edge in ending {
            active.remove(edge);
            let (below, above) = neighbours(&active, edge);
            check_crossing(below, above)?;
        }
        for edge in starting {
            if !active.insert(*edge) {
                return Err((PartFault::RingsOverlap, at));
            }
            let (below, above) = neighbours(&active, edge);
            check_crossing(below, Some(edge))?;
            check_crossing(Some(edge), above)?;
        }

        if ending.len() + starting.len() > 2 {
            touches.push(at);
        }
        let [under, over] =
            [false, true].map(|forward| SweepEdge { low: at, high: at, forward, ring: 0 });
        let below = active.range(..under).next_back();
        let mut solid = below.is_some_and(|edge| edge.forward);
        let mut alternates = true;
        for edge in active.range(under..over) {
            if edge.low != at {
                touches.extend([at, edge.low, edge.high]);
            }
            alternates &= edge.forward != solid;
            solid = edge.forward;
        }
        let above = active.range(over..).next();
        if !alternates || solid != above.is_some_and(|edge| !edge.forward) {
            let ring = ending.iter().chain(starting).map(|edge| edge.ring as usize).max();
            misplaced.get_or_insert((ring.unwrap_or(0), at));
        }
    }

    if let Some((ring, at)) = misplaced {
        let is_outside = ring > 0 && is_hole_outside(rings, ring);
        return Err((if is_outside { PartFault::HoleOutside } else { PartFault::RingsCross }, at));
    }
    sort(&mut touches);
    Ok(touches)
}

/// The active edges just below and just above `edge`.
fn neighbours<'a>(
    active: &'a BTreeSet<SweepEdge>,
    edge: &SweepEdge,
) -> (Option<&'a SweepEdge>, Option<&'a SweepEdge>) {
    (active.range(..*edge).next_back(), active.range((Excluded(*edge), Unbounded)).next())
}

fn check_crossing(below: Option<&SweepEdge>, above: Option<&SweepEdge>) -> Result<(), FaultAt> {
    let crossing = below.zip(above).and_then(|(below, above)| below.crossing(above));
    crossing.map_or(Ok(()), |at| Err((PartFault::RingsCross, at)))
}

/// Whether none of the hole's first eight vertices is inside the solid that the other rings bound.
/// It only chooses the error message.
fn is_hole_outside(rings: &[Vec<Point>], hole: usize) -> bool {
    let in_solid = |&vertex: &Point| {
        let others = (0..).zip(rings).filter(|&(index, _)| index != hole);
        let turns = others.map(|(_, ring)| match quadrant_winding(ring, vertex) {
            Winding::OnRing => None,
            Winding::Turns(turns) => Some(turns),
        });
        turns.sum::<Option<i32>>() == Some(1)
    };
    !rings[hole].iter().take(8).any(in_solid)
}
