//! Fast pushes: two centred circles, and two small convex polygons by their separating axes.

use super::edge::Edge;
use super::frame::{Frame, MARGIN, Relative};
use super::overlap::circles_apart;
use super::placed::Placed;
use super::push::Push;
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::math::{Ordered, Wide};
use crate::shape::{Block, Form, Mesh, Posed};
use core::hint::select_unpredictable;
use fearless_simd::prelude::*;

/// The push for `a`, if the shapes have a fast routine and are not near a mere touch. Unless
/// they are `ordered`, it leaves the ties that their order would have to settle.
#[inline]
pub fn clear_push(a: &Placed<'_>, b: &Placed<'_>, ordered: bool) -> Option<Option<Push>> {
    let found = if is_convex(a.mesh) && is_convex(b.mesh) {
        let polygon = |shape: &Placed<'_>| Some((Frame::of(shape)?, shape.origin()));
        let ((ours, at), (theirs, other_at)) = (polygon(a)?, polygon(b)?);
        let polygons = [
            Polygon { mesh: a.mesh, frame: ours, at },
            Polygon { mesh: b.mesh, frame: theirs, at: other_at },
        ];
        polygons_push(&polygons, ordered)?
    } else if circles_apart(a, b) {
        None
    } else {
        let (ours, theirs) = (a.ball_radius()?, b.ball_radius().filter(|_| ordered)?);
        let apart = a.origin() - b.origin();
        let normal = if apart == Wide::ZERO { Wide::X } else { apart.unit() };
        let depth = ours + theirs - apart.length();
        Some(push_by(depth, normal, b.origin() + normal * theirs, (a.reach() + b.reach()) as f32)?)
    };
    Some(found.filter(|_| a.meets(0, b, 0)))
}

/// [`clear_push`] for two whole shapes, which need not be placed in `f64` first.
#[inline(always)]
pub fn quick_push(a: &Posed<'_>, b: &Posed<'_>) -> Option<Option<Push>> {
    #[inline(always)]
    fn polygon<'a>(Posed { shape, pose, .. }: &Posed<'a>) -> Option<Polygon<'a>> {
        let (mesh, at) = (shape.mesh(), pose.position.wide());
        (is_convex(mesh) & mesh.plain).then(|| Polygon { mesh, frame: Frame::from(pose), at })
    }
    polygons_push(&[polygon(a)?, polygon(b)?], false)
}

#[inline(always)]
fn is_convex(mesh: &Mesh) -> bool {
    matches!(mesh.form, Form::Box | Form::Convex)
}

/// `None` if it is near a mere touch of shapes of this `size`.
#[inline(always)]
fn push_by(depth: f64, normal: Wide, point: Wide, size: f32) -> Option<Push> {
    let push = Push { by: normal * depth, normal, point, parts: [0, 0], shortest: true };
    (depth > f64::from(MARGIN * size)).then_some(push)
}

struct Polygon<'a> {
    mesh: &'a Mesh,
    frame: Frame,
    at: Wide,
}

#[inline(never)]
fn polygons_push(polygons @ [a, b]: &[Polygon<'_>; 2], ordered: bool) -> Option<Option<Push>> {
    let (size, apart) =
        (a.mesh.reach * a.frame.scale + b.mesh.reach * b.frame.scale, (a.at - b.at).narrow());
    if !(a.frame.suits(size) & b.frame.suits(size)) {
        return None;
    } else if apart.dot(apart) > size * size * 1.001 {
        return Some(None);
    }
    vectorized!(simd => {
        let maps = [Relative::new(&b.frame, -apart, &a.frame), Relative::new(&a.frame, apart, &b.frame)];
        let face = best_face(simd, [&a.mesh.blocks, &b.mesh.blocks], &maps, [a.frame.scale, b.frame.scale]);
        if face.gap > MARGIN * size {
            Some(None)
        } else if face.is_tied && !ordered {
            None
        } else {
            // Which shape has the face is a coin's toss.
            let owner = usize::from(face.of_second);
            let (depth, away, point) = on_face(&polygons[owner], &face, &polygons[1 - owner]);
            let (sign, pushed) = ([-1.0, 1.0][owner], [1.0, 0.0][owner] * depth);
            push_by(depth, away * sign, point - away * pushed, size).map(Some)
        }
    })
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
#[inline(always)]
fn best_face<S: Simd>(
    simd: S,
    shapes: [&[Block]; 2],
    maps: &[Relative; 2],
    scales: [f32; 2],
) -> Face {
    let first = widest_gap(simd, shapes[0], shapes[1], &maps[0]);
    let second = widest_gap(simd, shapes[1], shapes[0], &maps[1]);
    let gaps = [first.0 * scales[0], second.0 * scales[1]];
    let of_second = gaps[1] >= gaps[0];
    let (owner, edge) =
        (usize::from(of_second), select_unpredictable(of_second, second.1, first.1));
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
fn on_face(owner: &Polygon<'_>, face: &Face, other: &Polygon<'_>) -> (f64, Wide, Wide) {
    let (block, lane) = (&owner.mesh.blocks[face.edge / LANES], face.edge % LANES);
    let frame = owner.frame.wide();
    let start = frame.vector(block.start(lane).wide());
    let edge = frame.vector(block.end(lane).wide()) - start;
    let vertex = other.mesh.blocks[face.vertex / LANES].start(face.vertex % LANES);
    let vertex = other.frame.wide().vector(vertex.wide()) + (other.at - owner.at);
    let along = edge.unit();
    let away = along.left() * -1f64.copysign(frame.determinant());
    let (ahead, depth) = (along.dot(vertex - start), away.dot(start - vertex));
    let mut point = start + along * ahead;
    if (ahead < 0.0) | (ahead > edge.length()) {
        point = along_face(owner, if ahead < 0.0 { start } else { start + edge }, away, point);
    }
    (depth, away, owner.at + point)
}

/// A face may be several edges in one line: this is the point of it that is nearest to `target`.
#[inline(never)]
fn along_face(
    Polygon { mesh, frame, .. }: &Polygon<'_>,
    end: Wide,
    away: Wide,
    target: Wide,
) -> Wide {
    let edges = mesh.edges_of(&mesh.pieces[0]).map(|(a, b)| {
        let [a, b] = [a, b].map(|end| frame.wide().vector(end.wide()));
        Edge { a, b }.nearest(target)
    });
    let flat = f64::from(MARGIN * mesh.reach * frame.scale);
    let level = edges.filter(|&point| away.dot(end - point) <= flat);
    level.fold(end, |p, q| if (q - target).squared() < (p - target).squared() { q } else { p })
}
