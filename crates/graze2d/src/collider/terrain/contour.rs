//! Marching squares, and then Douglas-Peucker simplification: a tile's samples go in, and rings
//! with the solid on their left come out, in places from the tile's first sample.
//!
//! A vertex on a side of the tile is never dropped, so neighbours meet exactly. A chord crosses the
//! same cracks as the vertices that it replaces, so rings never cross or touch.

use super::lattice::{CLEARANCE, Crack, FORWARDS, TILE, UNIT, Window, point, stepped};
use super::samples::{Samples, bits_from};
use crate::math::tolerance::terrain::{
    CHORD_TURN, LEAST_RADIUS, LONG_EDGE, NOISE, SAG, SHORT_EDGE,
};
use crate::math::{DVec2, Ordered, sqrt};
use alloc::vec::Vec;

const PIXEL: f64 = UNIT as f64;

#[derive(Clone, Copy)]
struct Vertex {
    at: DVec2,
    /// The solid sample of its crack, and the empty one.
    samples: [DVec2; 2],
    is_fixed: bool,
    /// Whether the edge that it starts is the only one in its square.
    is_alone: bool,
}

impl Vertex {
    /// Whether a chord has the solid sample on its left and the empty one on its right, by more than
    /// a distance that is multiplied by the chord's length.
    #[inline(always)]
    fn is_between_samples(&self, [a, b]: [DVec2; 2], clearance: f64) -> bool {
        let height = |sample: DVec2| (b - a).cross(sample - a);
        (height(self.samples[0]) > clearance) & (height(self.samples[1]) < -clearance)
    }
}

/// A point on whole places, which `f32` holds exactly.
fn whole(at: DVec2) -> DVec2 {
    point([at.x as i32, at.y as i32])
}

/// Visits each ring. Outside the window all is empty, so rings close along its sides.
pub fn each_ring(samples: &Samples, window: &Window, mut visit: impl FnMut(&[DVec2])) {
    let vertex = |crack: Crack, next: Crack| {
        let (axis, ends) = (crack.axis(), [crack.solid, crack.empty()]);
        let (low, mut at) = (ends[usize::from(crack.facing >= 2)], window.place(ends[0]));
        at[axis] = low[axis] * UNIT + samples.offset(axis, low);
        let is_fixed = low[1 - axis] == 0 || low[1 - axis] == window.last[1 - axis];
        let is_alone = next.solid == crack.solid
            || samples.is_solid(stepped(crack.solid, crack.facing + FORWARDS, 1));
        let ends = [point(window.place(ends[0])), point(window.place(ends[1]))];
        Vertex { at: point(at), samples: ends, is_fixed, is_alone }
    };

    // Every ring has a crack that faces -x, at the start of a run of solid samples.
    let mut unvisited = bits_from(|y| samples.rows[y] & !(samples.rows[y] << 1));
    let (mut ring, mut kept) = (Vec::with_capacity(3 * TILE), Vec::with_capacity(TILE));
    for y in 0..=TILE {
        while unvisited[y] != 0 {
            let start =
                Crack { solid: [unvisited[y].trailing_zeros() as i32, y as i32], facing: 2 };
            let mut crack = start;
            ring.clear();
            loop {
                unvisited[crack.solid[1] as usize] &=
                    !(u64::from(crack.facing == 2) << crack.solid[0]);
                let next = crack.next(FORWARDS, |sample| samples.is_solid(sample));
                if window.has(crack.empty()) {
                    ring.push(vertex(crack, next));
                } else if next.solid == crack.solid && !window.has(next.empty()) {
                    let at = point(window.place(crack.solid));
                    ring.push(Vertex { at, samples: [at; 2], is_fixed: true, is_alone: false });
                }
                crack = next;
                if crack == start {
                    break;
                }
            }
            simplify(&mut ring, &mut kept);
            visit(&kept);
        }
    }
}

/// Replaces `kept` with the vertices of a ring that are needed.
fn simplify(ring: &mut Vec<Vertex>, kept: &mut Vec<DVec2>) {
    let len = ring.len();
    match ring.iter().position(|vertex| vertex.is_fixed) {
        Some(first) => ring.rotate_left(first),
        None => (ring[0].is_fixed, ring[len / 2].is_fixed) = (true, true),
    }
    // From here on, the last vertex repeats the first.
    ring.push(ring[0]);
    collapse_noise(ring);
    halve_tight_arcs(ring);
    kept.clear();
    let mut start = 0;
    for end in (1..ring.len()).filter(|&index| ring[index].is_fixed) {
        split(&ring[start..=end], kept);
        start = end;
    }
}

/// The angle between an edge and the arc that it is a chord of, if both its ends turn as on one.
/// What lies beyond a side of the tile is unknown.
fn arc_angle(ring: &[Vertex], edge: usize) -> Option<f64> {
    let curvature = |index: usize| {
        (!ring[index].is_fixed).then(|| {
            let (before, after) =
                (ring[index].at - ring[index - 1].at, ring[index + 1].at - ring[index].at);
            let squares = before.length_squared()
                * after.length_squared()
                * (before + after).length_squared();
            2.0 * before.cross(after) / sqrt(squares)
        })
    };
    let (start, end) = (curvature(edge), curvature(edge + 1));
    let (start, end) = (start.or(end)?, end.or(start)?);
    let is_arc = start * end > 0.0 && start.abs().at_least(end.abs()) * LEAST_RADIUS * PIXEL <= 1.0;
    is_arc.then(|| 0.25 * (start + end) * (ring[edge + 1].at - ring[edge].at).length())
}

/// Shrinks to a point each short edge that is no corner. Rounding, or a picture's noise, may have
/// given it a false direction.
fn collapse_noise(ring: &mut Vec<Vertex>) {
    let mut last_point = usize::MAX;
    for index in (0..ring.len() - 1).rev() {
        let (a, b) = (ring[index], ring[index + 1]);
        // A point that was an edge must stay in its square.
        let (edge, b_stays) = (b.at - a.at, b.is_fixed || last_point == index + 1);
        // A short edge cuts a corner off its square, where both its cracks have the same sample.
        let shared = usize::from(a.samples[0] != b.samples[0]);
        if edge.length_squared() >= SHORT_EDGE * SHORT_EDGE * PIXEL * PIXEL
            || (a.is_fixed && b_stays)
            || (last_point == index + 1 && a.samples[shared] != b.samples[shared])
        {
            continue;
        }
        let at = if a.is_fixed {
            a.at
        } else if b_stays {
            b.at
        } else {
            whole(a.at + edge * 0.5)
        };
        let aside = edge.left().unit() * PIXEL;
        let mut point = Vertex {
            at,
            samples: [at + aside, at - aside],
            is_fixed: a.is_fixed | b.is_fixed,
            ..b
        };
        point.samples[shared] = a.samples[shared];
        // Whether an end may move, with the edge from `first` to the next that it is also on.
        let is_loose = |end: &Vertex, first: usize| {
            end.is_fixed || {
                let [from, to] = [ring[first].at, ring[first + 1].at];
                let (far, moved) =
                    if first < index { (first, [from, at]) } else { (first + 1, [at, to]) };
                let height = (to - from).cross(edge);
                ring[first].is_alone
                    && height * height
                        <= NOISE * NOISE * PIXEL * PIXEL * (to - from).length_squared()
                    && point.is_between_samples(moved, 0.0)
                    && ring[far].is_between_samples(moved, 0.0)
            }
        };
        if a.is_alone
            && is_loose(&a, index.wrapping_sub(1))
            && is_loose(&b, index + 1)
            && ring.len() > 4
        {
            ring[index] = point;
            ring.remove(index + 1);
            last_point = index;
        }
    }
}

/// Halves the long edges of a tight arc, whose normals would be too far from the arc's.
fn halve_tight_arcs(ring: &mut Vec<Vertex>) {
    for index in (0..ring.len() - 1).rev() {
        let (a, b) = (ring[index], ring[index + 1]);
        let edge = b.at - a.at;
        if a.is_alone
            && edge.length_squared() > LONG_EDGE * LONG_EDGE * PIXEL * PIXEL
            && let Some(angle) =
                arc_angle(ring, index).filter(|angle| angle.abs() > 0.75 * CHORD_TURN)
            && let at = whole(a.at + edge * 0.5 - edge.left() * (0.25 * angle))
            && a.is_between_samples([a.at, at], 0.0)
            && b.is_between_samples([at, b.at], 0.0)
        {
            let samples = [at + edge.left(), at - edge.left()];
            ring.insert(index + 1, Vertex { at, samples, is_fixed: false, ..a });
        }
    }
}

/// Adds the first vertex of a run, and those before the last that one chord cannot replace.
fn split(mut run: &[Vertex], kept: &mut Vec<DVec2>) {
    while let Some(index) = farthest_unless_near(run) {
        split(&run[..=index], kept);
        run = &run[index..];
    }
    kept.push(run[0].at);
}

/// The index of the vertex that is farthest from the chord of a run, unless that can replace the run.
fn farthest_unless_near(run: &[Vertex]) -> Option<usize> {
    let [first, between @ .., last] = run else { return None };
    let chord @ [a, b] = between.first().map(|_| [first.at, last.at])?;
    // Each height above the chord is multiplied by the chord's length.
    let length = (b - a).length();
    let (sag, clearance) = (SAG * PIXEL * length, f64::from(CLEARANCE / 4) * length);
    let mut is_near = first.is_between_samples(chord, 0.0) & last.is_between_samples(chord, 0.0);
    let mut farthest = (0, -1.0);
    for (index, vertex @ &Vertex { at, .. }) in between.iter().enumerate() {
        let (height, ahead) = ((b - a).cross(at - a).abs(), (at - a).dot(b - at));
        // On an arc, the turn at any vertex is the angle between the chord and the arc's ends.
        is_near &= (height <= sag)
            & (height <= CHORD_TURN * ahead)
            & vertex.is_between_samples(chord, clearance);
        if height > farthest.1 {
            farthest = (index + 1, height);
        }
    }
    (!is_near).then_some(farthest.0)
}

/// Twice the area of a ring; negative for a hole.
pub fn twice_area(ring: &[[f32; 2]]) -> f64 {
    let arm = |point: &[f32; 2]| DVec2::from(*point) - DVec2::from(ring[0]);
    ring.array_windows().map(|[a, b]| arm(a).cross(arm(b))).sum()
}
