//! Proves that a polygon's rings are sound, exactly and in O(n log n).
//!
//! A line sweeps the vertices in order and keeps the edges that it cuts, from the lowest up. Any
//! crossing shows between two neighbours there. With the solid on the left of every edge, the cut
//! edges must also alternate in direction, which catches crossings at vertices and stray holes.

use crate::error::PartFault;
use crate::math::{DVec2, Winding, orientation, quadrant_winding};
use alloc::{collections::BTreeSet, vec::Vec};
use core::cmp::Ordering::{self, Equal};
use core::ops::Bound::{Excluded, Unbounded};

type Point = [f32; 2];

/// A fault and its place.
pub type FaultAt = (PartFault, Point);

/// By x and then y.
pub fn order(a: Point, b: Point) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Equal)
}

/// The outline and then the holes, without repeated points, wound with the solid on the left.
pub fn tidy(outline: &[Point], holes: &[Vec<Point>]) -> Result<Vec<Vec<Point>>, FaultAt> {
    let rings = core::iter::once(outline).chain(holes.iter().map(Vec::as_slice));
    let tidy_ring = |(index, ring): (usize, &[Point])| {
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
    rings.enumerate().map(tidy_ring).collect()
}

/// Whether the ring turns from +x towards +y, judged exactly by its lowest edge out of its first
/// vertex in the sweep, which has the outside below it.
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

    /// Where the two cross, away from the ends of both.
    fn crossing(&self, other: &Self) -> Option<Point> {
        let splits = |a: &Self, b: &Self| a.side_of(b.low) as i8 * (a.side_of(b.high) as i8) < 0;
        (splits(self, other) && splits(other, self)).then(|| {
            let [a, b, c, d] = [self.low, self.high, other.low, other.high].map(DVec2::from);
            (a + (b - a) * ((c - a).cross(d - c) / (b - a).cross(d - c))).to_f32().into()
        })
    }
}

/// From the lowest up, among edges that the sweep line cuts. Equal edges run along each other.
/// An edge of no length is a probe: above all edges through its point if `forward`, else below.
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

/// Checks tidy rings. Returns, in order, the vertices where they touch, and the ends of the edges
/// that are touched.
pub fn validate(rings: &[Vec<Point>]) -> Result<Vec<Point>, FaultAt> {
    let mut starts: Vec<SweepEdge> =
        (0..).zip(rings).flat_map(|(i, ring)| edges_of(ring, i)).collect();
    let mut ends = starts.clone();
    starts.sort_by(|a, b| order(a.low, b.low));
    ends.sort_by(|a, b| order(a.high, b.high));
    let (mut starts, mut ends) = (&starts[..], &ends[..]);

    let mut cut = BTreeSet::new();
    let mut touches = Vec::new();
    // Reported only if no plain crossing, which is the clearer message, turns up later.
    let mut misplaced = None;
    while let Some(next_end) = ends.first() {
        let next_start = starts.first().map(|edge| edge.low);
        let at =
            next_start.filter(|&low| order(low, next_end.high).is_lt()).unwrap_or(next_end.high);
        let (ending, starting);
        (ending, ends) = ends.split_at(ends.iter().take_while(|edge| edge.high == at).count());
        (starting, starts) = starts.split_at(starts.iter().take_while(|e| e.low == at).count());

        for edge in ending {
            cut.remove(edge);
            neighbours(&cut, edge).check_crossing()?;
        }
        for edge in starting {
            if !cut.insert(*edge) {
                return Err((PartFault::RingsOverlap, at));
            }
            let Neighbours(below, above) = neighbours(&cut, edge);
            Neighbours(below, Some(edge)).check_crossing()?;
            Neighbours(Some(edge), above).check_crossing()?;
        }

        if ending.len() + starting.len() > 2 {
            touches.push(at);
        }
        let [under, over] =
            [false, true].map(|forward| SweepEdge { low: at, high: at, forward, ring: 0 });
        let below = cut.range(..under).next_back();
        let mut solid = below.is_some_and(|edge| edge.forward);
        let mut sound = true;
        for edge in cut.range(under..over) {
            if edge.low != at {
                touches.extend([at, edge.low, edge.high]);
            }
            sound &= edge.forward != solid;
            solid = edge.forward;
        }
        let above = cut.range(over..).next();
        if !sound || solid != above.is_some_and(|edge| !edge.forward) {
            let ring = ending.iter().chain(starting).map(|edge| edge.ring as usize).max();
            misplaced.get_or_insert((ring.unwrap_or(0), at));
        }
    }

    if let Some((ring, at)) = misplaced {
        let stray = ring > 0 && is_stray_hole(rings, ring);
        return Err((if stray { PartFault::HoleOutside } else { PartFault::RingsCross }, at));
    }
    touches.sort_by(|&a, &b| order(a, b));
    Ok(touches)
}

/// The edges below and above a place.
struct Neighbours<'a>(Option<&'a SweepEdge>, Option<&'a SweepEdge>);

fn neighbours<'a>(cut: &'a BTreeSet<SweepEdge>, edge: &SweepEdge) -> Neighbours<'a> {
    Neighbours(cut.range(..*edge).next_back(), cut.range((Excluded(*edge), Unbounded)).next())
}

impl Neighbours<'_> {
    fn check_crossing(self) -> Result<(), FaultAt> {
        let crossing = self.0.zip(self.1).and_then(|(below, above)| below.crossing(above));
        crossing.map_or(Ok(()), |at| Err((PartFault::RingsCross, at)))
    }
}

/// Whether a few vertices of the hole all miss the solid that the other rings leave.
fn is_stray_hole(rings: &[Vec<Point>], hole: usize) -> bool {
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
