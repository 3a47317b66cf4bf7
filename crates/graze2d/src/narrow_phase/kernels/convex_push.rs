//! Minimum translation vectors: in closed form for two centred circles, and by the separating axis
//! test (SAT) in `f32`, eight faces at a time, for two small convex polygons. Each returns the push
//! for the first shape, and is undecided within the margin of a touch.

use super::basis::Basis;
use super::verdict::Verdict;
use crate::math::simd::{LANES, Lanes, OrderedLanes, load, splat, vectorized};
use crate::math::tolerance::{CLEARLY_APART, KERNEL_MARGIN};
use crate::math::{DVec2, Vec2};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::Push;
use crate::shape::{CompiledShape, EdgeBlock, Faces};
use core::slice::from_ref;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// The push for the first of two centred circles.
pub fn circles_push(a: &Placed<'_>, b: &Placed<'_>) -> Verdict<Push> {
    let (Some(ours), Some(theirs)) = (a.circle_radius(), b.circle_radius()) else {
        return Verdict::Undecided;
    };
    let apart = a.origin() - b.origin();
    let normal = if apart == DVec2::ZERO { DVec2::X } else { apart.unit() };
    let depth = ours + theirs - apart.length();
    if depth <= f64::from(KERNEL_MARGIN) * (a.reach() + b.reach()) {
        return Verdict::Undecided;
    }
    let point = b.origin() + normal * theirs;
    Verdict::Hit(Push { by: normal * depth, normal, point, parts: [0, 0], shortest: true })
}

/// A convex polygon in the world.
pub struct Polygon<'a> {
    pub compiled: &'a CompiledShape,
    pub basis: Basis,
    pub at: DVec2,
}

/// The push for the first of two convex polygons. Unless they are `ordered` by
/// [`Placed::sorts_after`], a tie between a face of each is left undecided.
#[inline(always)]
pub fn polygons_push(polygons @ [a, b]: &[Polygon<'_>; 2], ordered: bool) -> Verdict<Push> {
    let size = a.compiled.reach * a.basis.scale + b.compiled.reach * b.basis.scale;
    if !(a.basis.is_in_range(size) & b.basis.is_in_range(size)) {
        Verdict::Undecided
    } else if (a.at - b.at).length_squared() > f64::from(size * size * CLEARLY_APART) {
        Verdict::Miss
    } else {
        near_push(polygons, size, ordered)
    }
}

#[inline(never)]
fn near_push(polygons: &[Polygon<'_>; 2], size: f32, ordered: bool) -> Verdict<Push> {
    vectorized!(simd => {
        let [a, b] = [polygons[0].compiled, polygons[1].compiled];
        match ([&a.blocks[..], &b.blocks], [&a.faces[..], &b.faces]) {
            // The same routine, compiled with no loops for polygons of up to eight vertices.
            ([[ours], [theirs]], [[our_faces], [their_faces]]) => {
                let blocks = [from_ref(ours), from_ref(theirs)];
                let faces = [from_ref(our_faces), from_ref(their_faces)];
                separating_axes(simd, polygons, blocks, faces, size, ordered)
            }
            (blocks, faces) => separating_axes(simd, polygons, blocks, faces, size, ordered),
        }
    })
}

/// The push is along the normal of the face, of either polygon, with the greatest separation.
#[inline(always)]
fn separating_axes<S: Simd>(
    simd: S,
    polygons @ [a, b]: &[Polygon<'_>; 2],
    blocks: [&[EdgeBlock]; 2],
    faces: [&[Faces]; 2],
    size: f32,
    ordered: bool,
) -> Verdict<Push> {
    let apart = (a.at - b.at).to_f32();
    let (our_gaps, ours) = BestFaces::of(simd, faces[0], &a.basis, blocks[1], &b.basis, -apart);
    let (their_gaps, theirs) = BestFaces::of(simd, faces[1], &b.basis, blocks[0], &a.basis, apart);
    let best = [ours, theirs];
    let gap = our_gaps.at_least(their_gaps).greatest();
    if gap >= -KERNEL_MARGIN * size {
        return if gap > KERNEL_MARGIN * size { Verdict::Miss } else { Verdict::Undecided };
    }
    let (ours, theirs) = (our_gaps.simd_eq(gap).to_bitmask(), their_gaps.simd_eq(gap).to_bitmask());
    if ours * theirs != 0 && !ordered {
        return Verdict::Undecided;
    }

    // Which polygon owns the face is hard to predict, so all that depends on it is arithmetic.
    let bit = (theirs | ours << LANES).trailing_zeros();
    let (is_ours, lane) = (bit / LANES as u32 % 2, bit as usize % LANES);
    let side = 1 - is_ours as usize;
    let (owner, other) = (&polygons[side], &polygons[1 - side]);
    let BestFaces { normals, blocks: indices } = &best[side];
    let index = if blocks[0].len() + blocks[1].len() == 2 { 0 } else { indices[lane] as usize };
    let (away, block) = (faces[side][index].normal(lane), &blocks[side][index]);
    let direction = Vec2::new(normals[0][lane], normals[1][lane]);
    let vertex = other.basis.vector(deepest_vertex(simd, blocks[1 - side], direction));
    let scale = f32::from_bits(owner.basis.scale.to_bits() | is_ours << 31);
    let normal = (owner.basis.vector(away) / scale).to_f64();
    let by = normal * f64::from(-gap);
    let mut point = other.at + vertex.to_f64() + by * f64::from(1 - is_ours);

    // The vertex is past an end of the edge only if two faces are parallel, or nearly so.
    let (along, start, end) = (Vec2::new(-away.y, away.x), block.start(lane), block.end(lane));
    let ahead = along.dot(owner.basis.local(vertex + (other.at - owner.at).to_f32()) - start);
    if (ahead < 0.0) | (ahead > along.dot(end - start)) {
        let nearer = if ahead < 0.0 { start } else { end };
        let on_face = nearest_on_face(owner.compiled, nearer, away, start + along * ahead);
        point = owner.at + owner.basis.vector(on_face).to_f64() + by * f64::from(is_ours);
    }
    Verdict::Hit(Push { by, normal, point, parts: [0, 0], shortest: true })
}

/// In each lane, the face of a polygon that has the greatest separation from another polygon.
struct BestFaces {
    /// The x and y of the face's normal, in the other polygon's frame and of any length.
    normals: [Lanes; 2],
    /// The index of the block that has the face.
    blocks: [u32; LANES],
}

impl BestFaces {
    /// Returns the faces with their separations: the signed distances to the other polygon's
    /// deepest vertices, negative behind a face. `apart` is the other's position minus the owner's.
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        faces: &[Faces],
        basis: &Basis,
        other: &[EdgeBlock],
        other_basis: &Basis,
        apart: Vec2,
    ) -> (f32x8<S>, Self) {
        let (across, along) = (basis.transposed(other_basis.x), basis.transposed(other_basis.y));
        let (apart, inverse_scale) = (basis.transposed(apart), basis.inverse_scale());
        let (mut best, mut blocks) = (splat(simd, 0.0), u32x8::splat(simd, 0));
        let mut normals = [best; 2];
        for (index, Faces { x, y, offsets }) in (0..).zip(faces) {
            // Mapping the normals to the other's frame saves mapping each of its vertices.
            let (x, y) = (load(simd, x), load(simd, y));
            let (ux, uy) = (x * across.x + y * across.y, x * along.x + y * along.y);
            let mut deepest = least_height(&other[0], ux, uy);
            for block in &other[1..] {
                deepest = deepest.at_most(least_height(block, ux, uy));
            }
            let shift =
                (x * apart.x + y * apart.y) * inverse_scale - load(simd, offsets) * basis.scale;
            let gaps = deepest * inverse_scale + shift;
            if index == 0 {
                (best, normals) = (gaps, [ux, uy]);
            } else {
                let is_better = gaps.simd_gt(best);
                best = is_better.select(gaps, best);
                blocks = is_better.select(u32x8::splat(simd, index), blocks);
                normals = [is_better.select(ux, normals[0]), is_better.select(uy, normals[1])];
            }
        }
        let normals = [normals[0].to_array(), normals[1].to_array()];
        (best, Self { normals, blocks: blocks.to_array() })
    }
}

/// For the vector in each lane, the least dot product with any of the block's vertices.
#[inline(always)]
fn least_height<S: Simd>(block: &EdgeBlock, x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
    let EdgeBlock { ax, ay, .. } = block;
    let mut heights = [x; LANES];
    for lane in 0..LANES {
        heights[lane] = x * ax[lane] + y * ay[lane];
    }
    let [a, b, c, d, e, f, g, h] = heights;
    a.at_most(b).at_most(c.at_most(d)).at_most(e.at_most(f).at_most(g.at_most(h)))
}

/// The vertex that lies least far along `direction`: the support point opposite to it.
#[inline(always)]
fn deepest_vertex<S: Simd>(simd: S, blocks: &[EdgeBlock], direction: Vec2) -> Vec2 {
    let (mut least, mut vertex) = (f32::INFINITY, Vec2::ZERO);
    for (index, block) in blocks.iter().enumerate() {
        let heights = load(simd, &block.ax) * direction.x + load(simd, &block.ay) * direction.y;
        let height = heights.least();
        if index == 0 || height < least {
            let lane = heights.simd_eq(height).to_bitmask().trailing_zeros() as usize % LANES;
            (least, vertex) = (height, block.start(lane));
        }
    }
    vertex
}

/// The point nearest to `target` on the face through `end` with the normal `away`. A face may be
/// several collinear edges.
#[inline(never)]
fn nearest_on_face(compiled: &CompiledShape, end: Vec2, away: Vec2, target: Vec2) -> Vec2 {
    let (end, away, target) = (end.to_f64(), away.to_f64(), target.to_f64());
    let edges = compiled.edges_of(&compiled.parts[0]);
    let edges = edges.map(|(a, b)| Segment { a: a.to_f64(), b: b.to_f64() });
    let margin = f64::from(KERNEL_MARGIN * compiled.reach);
    let on_face = edges.map(|edge| edge.nearest(target)).filter(|&p| away.dot(end - p) <= margin);
    let squared = |point: DVec2| (point - target).length_squared();
    on_face.fold(end, |p, q| if squared(q) < squared(p) { q } else { p }).to_f32()
}
