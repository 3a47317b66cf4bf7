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
        let face =
            best_face([&a.mesh.blocks, &b.mesh.blocks], &relative, [ours.scale, theirs.scale]);
        if f64::from(face.gap) > margin {
            return Some(None);
        } else if face.is_tied && !ordered {
            return None;
        }
        // Which shape has the face is a coin's toss.
        let of_b = face.of_second;
        let (owner, other) = select_unpredictable(of_b, (b, a), (a, b));
        let (depth, away, point) = on_face(owner, &face, other);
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

/// The face of either shape that the other is least far behind.
struct Face {
    /// The distance to the other's deepest vertex; negative behind.
    gap: f32,
    of_second: bool,
    /// Whether the first shape has as good a face.
    is_tied: bool,
    edge: usize,
    vertex: usize,
}

/// Each map brings the other's vertices into that shape's frame.
#[inline(never)]
fn best_face(shapes: [&[Block]; 2], maps: &[Relative; 2], scales: [f32; 2]) -> Face {
    vectorized!(simd => {
        let first = widest_gap(simd, shapes[0], shapes[1], &maps[0]);
        let second = widest_gap(simd, shapes[1], shapes[0], &maps[1]);
        let gaps = [first.0 * scales[0], second.0 * scales[1]];
        let of_second = gaps[1] >= gaps[0];
        let (owner, edge) = (usize::from(of_second), select_unpredictable(of_second, second.1, first.1));
        let block = &shapes[owner][edge / LANES];
        let along = block.end(edge % LANES) - block.start(edge % LANES);
        let (mut least, mut vertex) = (f32::INFINITY, 0);
        for (index, Block { ax, ay, .. }) in shapes[1 - owner].iter().enumerate() {
            let [x, y] = maps[owner].points(load(simd, ax), load(simd, ay));
            let heights = x * along.y - y * along.x;
            let height = heights.reduce_min();
            let lane = heights.simd_eq(height).to_bitmask().trailing_zeros() as usize % LANES;
            vertex = select_unpredictable(height < least, index * LANES + lane, vertex);
            least = least.at_most(height);
        }
        Face { gap: gaps[owner], of_second, is_tied: gaps[0] == gaps[1], edge, vertex }
    })
}

/// The widest gap from a face of `owner` to `other`, in the owner's frame, and that edge.
#[inline(always)]
fn widest_gap<S: Simd>(simd: S, owner: &[Block], other: &[Block], map: &Relative) -> (f32, usize) {
    let (mut widest, mut edge) = (f32::NEG_INFINITY, 0);
    for (index, block) in owner.iter().enumerate() {
        let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
        let (nx, ny) = (load(simd, &block.by) - ay, ax - load(simd, &block.bx));
        // Turning the normals spares turning each vertex.
        let ([ux, uy], shift) = map.heights(nx, ny);
        let mut deepest = [splat(simd, f32::INFINITY); 2];
        for Block { ax: xs, ay: ys, .. } in other {
            for lane in 0..LANES {
                deepest[lane % 2] = deepest[lane % 2].min(ux * xs[lane] + uy * ys[lane]);
            }
        }
        let inverse = load(simd, &block.inverse);
        let gaps = (deepest[0].min(deepest[1]) + (shift - (nx * ax + ny * ay))) * inverse.sqrt();
        let gaps = inverse.simd_gt(0.0).select(gaps, splat(simd, f32::NEG_INFINITY));
        let gap = gaps.reduce_max();
        let lane = gaps.simd_eq(gap).to_bitmask().trailing_zeros() as usize % LANES;
        edge = select_unpredictable(gap > widest, index * LANES + lane, edge);
        widest = widest.at_least(gap);
    }
    (widest, edge)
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
