//! Fast pushes: two centred circles, and two small convex polygons by their separating axes.

use super::edge::Edge;
use super::lanes::{MARGIN, Relative, suits};
use super::overlap::circles_apart;
use super::placed::Placed;
use super::push::Push;
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::math::{Ordered, Wide};
use crate::shape::{Block, CONVEX_BLOCKS, Form};
use fearless_simd::prelude::*;

/// The push for `a`, if the shapes have a fast routine and are not near a mere touch.
pub fn clear_push(a: &Placed<'_>, b: &Placed<'_>) -> Option<Option<Push>> {
    if circles_apart(a, b) {
        return Some(None);
    }
    let size = a.reach() + b.reach();
    let is_convex = |shape: &Placed<'_>| {
        matches!(shape.mesh.form, Form::Box | Form::Convex) && suits(shape, size)
    };
    let (depth, normal, point) = match (a.ball_radius(), b.ball_radius()) {
        (Some(ours), Some(theirs)) => {
            let apart = a.origin() - b.origin();
            let normal = if apart == Wide::ZERO { Wide::X } else { apart.unit() };
            (ours + theirs - apart.length(), normal, b.origin() + normal * theirs)
        }
        _ if is_convex(a) && is_convex(b) => {
            let faces = [(a, b), (b, a)]
                .map(|(owner, other)| vectorized!(simd => best_face(simd, owner, other)));
            if faces[0].gap.at_least(faces[1].gap) > MARGIN * size {
                return Some(None);
            }
            // Chosen by index, because which shape has the face is a coin's toss.
            let of_b = usize::from(faces[1].gap >= faces[0].gap);
            let (depth, away, point) = on_face([a, b][of_b], &faces[of_b], [b, a][of_b]);
            (depth, away * [-1.0, 1.0][of_b], point - away * [depth, 0.0][of_b])
        }
        _ => return None,
    };
    let push = Push { by: normal * depth, normal, point, parts: [0, 0], shortest: true };
    (depth > MARGIN * size).then(|| a.meets(0, b, 0).then_some(push))
}

struct Face {
    /// The distance to the other shape's deepest vertex; negative behind the face.
    gap: f64,
    edge: usize,
    vertex: usize,
}

/// The face of `owner` that `other` is least far behind.
#[inline(always)]
fn best_face<S: Simd>(simd: S, owner: &Placed<'_>, other: &Placed<'_>) -> Face {
    let relative = Relative::new(&other.frame, &owner.frame, 1.0 / owner.scale);
    let mut best = Face { gap: f64::NEG_INFINITY, edge: 0, vertex: 0 };
    for (index, block) in owner.mesh.blocks.iter().take(CONVEX_BLOCKS).enumerate() {
        let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
        let (nx, ny) = (load(simd, &block.by) - ay, ax - load(simd, &block.bx));
        let (mut deepest, mut which) = (splat(simd, f32::INFINITY), splat(simd, 0.0));
        for (first, Block { ax, ay, .. }) in (0..).step_by(LANES).zip(&other.mesh.blocks) {
            let [x, y] = relative.points(load(simd, ax), load(simd, ay));
            let (x, y) = (x.to_array(), y.to_array());
            for lane in 0..LANES {
                let height = nx * x[lane] + ny * y[lane];
                which = height.simd_lt(deepest).select(splat(simd, (first + lane) as f32), which);
                deepest = deepest.min(height);
            }
        }
        let inverse = load(simd, &block.inverse);
        let gaps = (deepest - (nx * ax + ny * ay)) * inverse.sqrt();
        let gaps = inverse.simd_gt(0.0).select(gaps, splat(simd, f32::NEG_INFINITY));
        let widest = gaps.reduce_max();
        let lane = gaps.simd_eq(widest).to_bitmask().trailing_zeros() as usize % LANES;
        let gap = f64::from(widest) * owner.scale;
        if gap > best.gap {
            best =
                Face { gap, edge: index * LANES + lane, vertex: which.to_array()[lane] as usize };
        }
    }
    best
}

/// The depth behind the face, its outward normal, and the point of it that the other shape touches
/// once pushed out.
#[inline(always)]
fn on_face(owner: &Placed<'_>, face: &Face, other: &Placed<'_>) -> (f64, Wide, Wide) {
    let (block, lane) = (&owner.mesh.blocks[face.edge / LANES], face.edge % LANES);
    let [a, b] = [block.start(lane), block.end(lane)].map(|end| owner.frame.vector(end.wide()));
    let vertex = other.mesh.blocks[face.vertex / LANES].start(face.vertex % LANES);
    let vertex = other.frame.vector(vertex.wide()) + (other.origin() - owner.origin());
    let away = (a - b).unit().left() * 1f64.copysign(owner.frame.determinant());
    (away.dot(a - vertex), away, owner.origin() + Edge { a, b }.nearest(vertex))
}
