//! Fast pushes: two centred circles, and two small convex polygons by their separating axes.

use super::basis::Basis;
use super::verdict::Verdict;
use crate::math::simd::{LANES, Lanes, load, splat, vectorized};
use crate::math::tolerance::{CLEARLY_APART, KERNEL_MARGIN};
use crate::math::{DVec2, Vec2};
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::Push;
use crate::shape::{CompiledShape, EdgeBlock, Faces};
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
    pub frame: Basis,
    pub at: DVec2,
}

/// The push for the first of two convex polygons. Unless they are `ordered` by
/// [`Placed::sorts_after`], a tie between a face of each is left undecided.
#[inline(always)]
pub fn polygons_push(polygons @ [a, b]: &[Polygon<'_>; 2], ordered: bool) -> Verdict<Push> {
    let size = a.compiled.reach * a.frame.scale + b.compiled.reach * b.frame.scale;
    if !(a.frame.suits(size) & b.frame.suits(size)) {
        Verdict::Undecided
    } else if (a.at - b.at).squared() > f64::from(size * size * CLEARLY_APART) {
        Verdict::Miss
    } else {
        near_push(polygons, size, ordered)
    }
}

#[inline(never)]
fn near_push(polygons @ [a, b]: &[Polygon<'_>; 2], size: f32, ordered: bool) -> Verdict<Push> {
    let (blocks, faces) =
        ([&a.compiled.blocks[..], &b.compiled.blocks], [&a.compiled.faces[..], &b.compiled.faces]);
    vectorized!(simd => by_faces(simd, polygons, blocks, faces, size, ordered))
}

/// The push is along the face, of either shape, that the other is least far behind.
#[inline(always)]
fn by_faces<S: Simd>(
    simd: S,
    polygons @ [a, b]: &[Polygon<'_>; 2],
    blocks: [&[EdgeBlock]; 2],
    faces: [&[Faces]; 2],
    size: f32,
    ordered: bool,
) -> Verdict<Push> {
    let apart = (a.at - b.at).to_f32();
    let (our_gaps, ours) = Widest::of(simd, faces[0], &a.frame, blocks[1], &b.frame, -apart);
    let (their_gaps, theirs) = Widest::of(simd, faces[1], &b.frame, blocks[0], &a.frame, apart);
    let widest = [ours, theirs];
    let gap = our_gaps.max(their_gaps).reduce_max();
    if gap >= -KERNEL_MARGIN * size {
        return if gap > KERNEL_MARGIN * size { Verdict::Miss } else { Verdict::Undecided };
    }
    let (ours, theirs) = (our_gaps.simd_eq(gap).to_bitmask(), their_gaps.simd_eq(gap).to_bitmask());
    if ours * theirs != 0 && !ordered {
        return Verdict::Undecided;
    }

    // Which shape has the face is a coin's toss, so all that depends on it is arithmetic.
    let place = (theirs | ours << LANES).trailing_zeros();
    let (is_ours, lane) = (place / LANES as u32 % 2, place as usize % LANES);
    let side = 1 - is_ours as usize;
    let (owner, other, Widest { ways, blocks: indices }) =
        (&polygons[side], &polygons[1 - side], &widest[side]);
    let index = if blocks[0].len() + blocks[1].len() == 2 { 0 } else { indices[lane] as usize };
    let (away, block) = (faces[side][index].normal(lane), &blocks[side][index]);
    let way = Vec2::new(ways[0][lane], ways[1][lane]);
    let vertex = other.frame.vector(deepest_vertex(simd, blocks[1 - side], way));
    let scale = f32::from_bits(owner.frame.scale.to_bits() | is_ours << 31);
    let normal = (owner.frame.vector(away) / scale).to_f64();
    let by = normal * f64::from(-gap);
    let mut point = other.at + vertex.to_f64() + by * f64::from(1 - is_ours);

    // The vertex is past an end of the edge only if two faces are level, or nearly so.
    let (along, start, end) = (Vec2::new(-away.y, away.x), block.start(lane), block.end(lane));
    let ahead = along.dot(owner.frame.undo(vertex + (other.at - owner.at).to_f32()) - start);
    if (ahead < 0.0) | (ahead > along.dot(end - start)) {
        let nearer = if ahead < 0.0 { start } else { end };
        let on_face = along_face(owner.compiled, nearer, away, start + along * ahead);
        point = owner.at + owner.frame.vector(on_face).to_f64() + by * f64::from(is_ours);
    }
    Verdict::Hit(Push { by, normal, point, parts: [0, 0], shortest: true })
}

/// In each lane, the face of a polygon that another is least far behind.
struct Widest {
    /// Its normal, in the other's frame and of any length.
    ways: [Lanes; 2],
    blocks: [u32; LANES],
}

impl Widest {
    /// With the distances from those faces to the other's deepest vertices, negative behind.
    /// `apart` is the other's position less the owner's.
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        faces: &[Faces],
        frame: &Basis,
        other: &[EdgeBlock],
        other_frame: &Basis,
        apart: Vec2,
    ) -> (f32x8<S>, Self) {
        let ([across, along], apart) = (frame.back_axes(other_frame), frame.back(apart));
        let (mut widest, mut blocks) = (splat(simd, 0.0), u32x8::splat(simd, 0));
        let mut ways = [widest; 2];
        for (index, Faces { x, y, heights }) in (0..).zip(faces) {
            // Turning the normals spares turning each vertex.
            let (x, y) = (load(simd, x), load(simd, y));
            let (ux, uy) = (x * across.x + y * across.y, x * along.x + y * along.y);
            let mut deepest = least_height(&other[0], ux, uy);
            for block in &other[1..] {
                deepest = deepest.min(least_height(block, ux, uy));
            }
            let shift =
                (x * apart.x + y * apart.y) * frame.shrink() - load(simd, heights) * frame.scale;
            let gaps = deepest * frame.shrink() + shift;
            if index == 0 {
                (widest, ways) = (gaps, [ux, uy]);
            } else {
                let is_wider = gaps.simd_gt(widest);
                widest = is_wider.select(gaps, widest);
                blocks = is_wider.select(u32x8::splat(simd, index), blocks);
                ways = [is_wider.select(ux, ways[0]), is_wider.select(uy, ways[1])];
            }
        }
        let ways = [ways[0].to_array(), ways[1].to_array()];
        (widest, Self { ways, blocks: blocks.to_array() })
    }
}

/// Of the block's vertices, along the vector in each lane.
#[inline(always)]
fn least_height<S: Simd>(
    EdgeBlock { ax, ay, .. }: &EdgeBlock,
    x: f32x8<S>,
    y: f32x8<S>,
) -> f32x8<S> {
    let mut heights = [x; LANES];
    for lane in 0..LANES {
        heights[lane] = x * ax[lane] + y * ay[lane];
    }
    let [a, b, c, d, e, f, g, h] = heights;
    a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)))
}

/// The vertex that lies least far along `way`.
#[inline(always)]
fn deepest_vertex<S: Simd>(simd: S, blocks: &[EdgeBlock], way: Vec2) -> Vec2 {
    let (mut least, mut vertex) = (f32::INFINITY, Vec2::ZERO);
    for (index, block) in blocks.iter().enumerate() {
        let heights = load(simd, &block.ax) * way.x + load(simd, &block.ay) * way.y;
        let height = heights.reduce_min();
        if index == 0 || height < least {
            let lane = heights.simd_eq(height).to_bitmask().trailing_zeros() as usize % LANES;
            (least, vertex) = (height, block.start(lane));
        }
    }
    vertex
}

/// A face may be several edges in one line: this is the point of it that is nearest to `target`.
#[inline(never)]
fn along_face(compiled: &CompiledShape, end: Vec2, away: Vec2, target: Vec2) -> Vec2 {
    let (end, away, target) = (end.to_f64(), away.to_f64(), target.to_f64());
    let edges = compiled
        .edges_of(&compiled.parts[0])
        .map(|(a, b)| Segment { a: a.to_f64(), b: b.to_f64() });
    let is_level =
        |point: &DVec2| away.dot(end - *point) <= f64::from(KERNEL_MARGIN * compiled.reach);
    let level = edges.map(|edge| edge.nearest(target)).filter(is_level);
    level
        .fold(end, |p, q| if (q - target).squared() < (p - target).squared() { q } else { p })
        .to_f32()
}
