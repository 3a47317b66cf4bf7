//! Fast pushes: two centred circles, and two small convex polygons by their separating axes.

use super::edge::Edge;
use super::frame::{Frame, MARGIN, Relative};
use super::overlap::circles_apart;
use super::placed::Placed;
use super::push::Push;
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::math::{Ordered, Wide};
use crate::shape::{Block, Form};
use core::hint::select_unpredictable;
use fearless_simd::prelude::*;

/// The push for `a`, if the shapes have a fast routine and are not near a mere touch. Unless
/// they are `ordered`, it leaves the ties that their order would have to settle.
#[inline(always)]
pub fn clear_push(a: &Placed<'_>, b: &Placed<'_>, ordered: bool) -> Option<Option<Push>> {
    let (size, apart) = (a.reach() + b.reach(), a.origin() - b.origin());
    let margin = f64::from(MARGIN) * size;
    let is_convex = |shape: &Placed<'_>| matches!(shape.mesh.form, Form::Box | Form::Convex);
    let (depth, normal, point) = if is_convex(a) && is_convex(b) {
        let (ours, theirs) = (Frame::of(a)?, Frame::of(b)?);
        if circles_apart(a, b) {
            return Some(None);
        } else if !(ours.suits(size as f32) & theirs.suits(size as f32)) {
            return None;
        }
        let relative = [
            Relative::new(&theirs, -apart.narrow(), &ours),
            Relative::new(&ours, apart.narrow(), &theirs),
        ];
        let [first, second] = best_faces([&a.mesh.blocks, &b.mesh.blocks], &relative);
        let (gap_a, gap_b) =
            (f64::from(first.gap * ours.scale), f64::from(second.gap * theirs.scale));
        if gap_a.at_least(gap_b) > margin {
            return Some(None);
        } else if gap_a == gap_b && !ordered {
            return None;
        }
        // Which shape has the face is a coin's toss.
        let of_b = gap_b >= gap_a;
        let (owner, face, other) = select_unpredictable(of_b, (b, &second, a), (a, &first, b));
        let (depth, away, point) = on_face(owner, face, other);
        let (sign, pushed) = select_unpredictable(of_b, (1.0, 0.0), (-1.0, depth));
        (depth, away * sign, point - away * pushed)
    } else if circles_apart(a, b) {
        return Some(None);
    } else {
        let (ours, theirs) = (a.ball_radius()?, b.ball_radius().filter(|_| ordered)?);
        let normal = if apart == Wide::ZERO { Wide::X } else { apart.unit() };
        (ours + theirs - apart.length(), normal, b.origin() + normal * theirs)
    };
    let push = Push { by: normal * depth, normal, point, parts: [0, 0], shortest: true };
    (depth > margin).then(|| a.meets(0, b, 0).then_some(push))
}

struct Face {
    /// The distance to the other shape's deepest vertex, in the owner's frame; negative behind.
    gap: f32,
    edge: usize,
    vertex: usize,
}

/// For each shape, the face that the other is least far behind. Each map brings the other's
/// vertices into the owner's frame.
#[inline(never)]
fn best_faces([a, b]: [&[Block]; 2], maps: &[Relative; 2]) -> [Face; 2] {
    vectorized!(simd => [best_face(simd, a, b, &maps[0]), best_face(simd, b, a, &maps[1])])
}

#[inline(always)]
fn best_face<S: Simd>(simd: S, owner: &[Block], other: &[Block], relative: &Relative) -> Face {
    let mut best = Face { gap: f32::NEG_INFINITY, edge: 0, vertex: 0 };
    for (index, block) in owner.iter().enumerate() {
        let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
        let (nx, ny) = (load(simd, &block.by) - ay, ax - load(simd, &block.bx));
        let (mut deepest, mut which) = (splat(simd, f32::INFINITY), splat(simd, 0.0));
        for (group, Block { ax, ay, .. }) in other.iter().enumerate() {
            let [x, y] = relative.points(load(simd, ax), load(simd, ay));
            let (x, y, mut vertex) =
                (x.to_array(), y.to_array(), splat(simd, (group * LANES) as i32 as f32));
            for lane in 0..LANES {
                let height = nx * x[lane] + ny * y[lane];
                which = height.simd_lt(deepest).select(vertex, which);
                (deepest, vertex) = (deepest.min(height), vertex + 1.0);
            }
        }
        let inverse = load(simd, &block.inverse);
        let gaps = (deepest - (nx * ax + ny * ay)) * inverse.sqrt();
        let gaps = inverse.simd_gt(0.0).select(gaps, splat(simd, f32::NEG_INFINITY));
        let gap = gaps.reduce_max();
        let lane = gaps.simd_eq(gap).to_bitmask().trailing_zeros() as usize % LANES;
        if index == 0 || gap > best.gap {
            best = Face {
                gap,
                edge: index * LANES + lane,
                vertex: which.to_array()[lane] as i32 as usize,
            };
        }
    }
    best
}

/// The depth behind the face, its outward normal, and the point of it that the other shape touches
/// once pushed out.
#[inline(always)]
fn on_face(owner: &Placed<'_>, face: &Face, other: &Placed<'_>) -> (f64, Wide, Wide) {
    let (block, lane) = (&owner.mesh.blocks[face.edge / LANES], face.edge % LANES);
    let start = owner.frame.vector(block.start(lane).wide());
    let edge = owner.frame.vector(block.end(lane).wide()) - start;
    let vertex = other.mesh.blocks[face.vertex / LANES].start(face.vertex % LANES);
    let vertex = other.frame.vector(vertex.wide()) + (other.origin() - owner.origin());
    let along = edge.unit();
    let away = along.left() * -1f64.copysign(owner.frame.determinant());
    let (ahead, depth) = (along.dot(vertex - start), away.dot(start - vertex));
    let mut point = start + along * ahead;
    if ahead < 0.0 || ahead > edge.length() {
        let end = if ahead < 0.0 { start } else { start + edge };
        point = along_face(owner, end, away, point);
    }
    (depth, away, owner.origin() + point)
}

/// A face may be several edges in one line: this is the point of it that is nearest to `target`.
#[inline(never)]
fn along_face(owner: &Placed<'_>, end: Wide, away: Wide, target: Wide) -> Wide {
    let edges = owner.mesh.edges_of(&owner.mesh.pieces[0]).map(|(a, b)| {
        let [a, b] = [a, b].map(|end| owner.frame.vector(end.wide()));
        Edge { a, b }.nearest(target)
    });
    let level = edges.filter(|&point| away.dot(end - point) <= 2e-6 * owner.reach());
    level.fold(end, |p, q| if (q - target).squared() < (p - target).squared() { q } else { p })
}
