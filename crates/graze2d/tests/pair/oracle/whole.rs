//! Exact answers on whole numbers, in integer arithmetic.

use super::{Outline, Point};

pub type Whole = [i64; 2];
type Edge = (Whole, Whole);

fn turn(o: Whole, p: Whole, q: Whole) -> i64 {
    (p[0] - o[0]) * (q[1] - o[1]) - (p[1] - o[1]) * (q[0] - o[0])
}

fn along(o: Whole, p: Whole, q: Whole) -> i64 {
    (p[0] - o[0]) * (q[0] - o[0]) + (p[1] - o[1]) * (q[1] - o[1])
}

fn within(point: Whole, (p, q): Edge, radius: i64) -> bool {
    let beside = along(p, q, point) > 0 && along(q, p, point) > 0;
    along(p, point, point).min(along(q, point, point)) <= radius * radius
        || (beside && turn(p, q, point).pow(2) <= radius * radius * along(p, q, q))
}

fn cross((p, q): Edge, (r, s): Edge) -> bool {
    turn(p, q, r).signum() * turn(p, q, s).signum() < 0
        && turn(r, s, p).signum() * turn(r, s, q).signum() < 0
}

fn edges(ring: &[Whole]) -> Vec<Edge> {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])).collect()
}

/// Counts signed crossings of a ray so steep that it meets no other whole point.
fn crossings(edges: &[Edge], point: Whole) -> i32 {
    let far = [point[0] + 1, point[1] + (1 << 24)];
    let crossed = edges.iter().filter(|&&edge| cross(edge, (point, far)));
    crossed.map(|&(p, q)| turn(p, q, point).signum() as i32).sum()
}

/// The winding number, or `None` on the ring.
pub fn winding(ring: &[Whole], point: Whole) -> Option<i32> {
    let edges = edges(ring);
    edges.iter().all(|&edge| !within(point, edge, 0)).then(|| crossings(&edges, point))
}

/// A part at its place in the world.
pub struct Part {
    edges: Vec<Edge>,
    radius: i64,
    filled: bool,
}

impl Part {
    pub fn new(outline: &Outline, place: impl Fn(Point) -> Point) -> Self {
        let whole = |p: Point| place(p).rounded().map(|x| x as i64);
        let edges = outline.edges().into_iter().map(|(p, q)| (whole(p), whole(q))).collect();
        Self { edges, radius: outline.radius as i64, filled: outline.is_filled() }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let reaches = |a: &Self, b: &Self| {
            a.edges.iter().any(|&(p, q)| b.is_near(p, a.radius) || b.is_near(q, a.radius))
        };
        reaches(self, other)
            || reaches(other, self)
            || self.edges.iter().any(|&e| other.edges.iter().any(|&f| cross(e, f)))
    }

    pub fn is_near(&self, point: Whole, range: i64) -> bool {
        self.edges.iter().any(|&edge| within(point, edge, self.radius + range))
            || (self.filled && crossings(&self.edges, point) % 2 != 0)
    }
}

/// Whether an outline and its holes, on a grid of at most 16 units, make a polygon: no edges cross
/// or run along each other, each ring winds once around all that it encloses, and the holes lie
/// inside the outline and apart.
pub fn is_polygon(rings: &[Vec<Whole>]) -> bool {
    const ZOOM: i64 = 1 << 12;
    let zoomed =
        |ring: &Vec<Whole>| edges(&ring.iter().map(|p| p.map(|x| x * ZOOM)).collect::<Vec<_>>());
    let rings: Vec<Vec<Edge>> = rings.iter().map(zoomed).collect();
    let all: Vec<Edge> = rings.iter().flatten().copied().filter(|(p, q)| p != q).collect();
    let share_a_length = |(p, q): Edge, (r, s): Edge| {
        turn(p, q, r) == 0 && turn(p, q, s) == 0 && p.min(q).max(r.min(s)) < p.max(q).min(r.max(s))
    };
    if (0..all.len())
        .any(|i| all[..i].iter().any(|&edge| cross(edge, all[i]) || share_a_length(edge, all[i])))
    {
        return false;
    }
    // Every face borders a stretch of some edge, so it holds one of the probes beside them.
    let mut senses = vec![0; rings.len()];
    for &(p, q) in &all {
        let step = [0, 1].map(|axis| (q[axis] - p[axis]) / ZOOM);
        for (side, share) in [1, -1]
            .into_iter()
            .flat_map(|side| (0..16).map(move |i| (side, ZOOM * (2 * i + 1) / 32)))
        {
            let probe = [
                p[0] + step[0] * share - side * step[1].signum(),
                p[1] + step[1] * share + side * step[0].signum(),
            ];
            let mut solid = 0;
            for (index, ring) in rings.iter().enumerate() {
                let winding = crossings(ring, probe);
                if winding.abs() > 1 || winding * senses[index] < 0 {
                    return false;
                }
                senses[index] += winding;
                solid += if index == 0 { winding.abs() } else { -winding.abs() };
            }
            if solid < 0 {
                return false;
            }
        }
    }
    senses.iter().all(|&sense| sense != 0)
}
