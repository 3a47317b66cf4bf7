//! Fast pushes: two centred circles, and two small convex polygons by their separating axes.

use super::edge::Edge;
use super::frame::{Frame, MARGIN, Relative};
use super::overlap::circles_apart;
use super::placed::Placed;
use super::push::Push;
use crate::math::simd::{LANES, Lanes, load, splat, vectorized};
use crate::math::{Vec2, Wide};
use crate::shape::{Block, Form, Mesh, Posed};
use core::slice::from_ref;
use fearless_simd::{prelude::*, u32x8};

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
        if depth <= f64::from(MARGIN) * (a.reach() + b.reach()) {
            return None;
        }
        let point = b.origin() + normal * theirs;
        Some(Push { by: normal * depth, normal, point, parts: [0, 0], shortest: true })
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

struct Polygon<'a> {
    mesh: &'a Mesh,
    frame: Frame,
    at: Wide,
}

#[inline(always)]
fn polygons_push(polygons @ [a, b]: &[Polygon<'_>; 2], ordered: bool) -> Option<Option<Push>> {
    let size = a.mesh.reach * a.frame.scale + b.mesh.reach * b.frame.scale;
    if !(a.frame.suits(size) & b.frame.suits(size)) {
        None
    } else if (a.at - b.at).squared() > f64::from(size * size * 1.001) {
        Some(None)
    } else {
        near_push(polygons, size, ordered)
    }
}

#[inline(never)]
fn near_push(
    polygons @ [a, b]: &[Polygon<'_>; 2],
    size: f32,
    ordered: bool,
) -> Option<Option<Push>> {
    vectorized!(simd => match (&a.mesh.blocks[..], &b.mesh.blocks[..]) {
        // The same, with no loops left in it.
        ([ours], [theirs]) => by_faces(simd, polygons, [from_ref(ours), from_ref(theirs)], size, ordered),
        (ours, theirs) => by_faces(simd, polygons, [ours, theirs], size, ordered),
    })
}

/// The push is along the face, of either shape, that the other is least far behind.
#[inline(always)]
fn by_faces<S: Simd>(
    simd: S,
    polygons @ [a, b]: &[Polygon<'_>; 2],
    blocks: [&[Block]; 2],
    size: f32,
    ordered: bool,
) -> Option<Option<Push>> {
    let apart = (a.at - b.at).narrow();
    let maps =
        [Relative::new(&b.frame, -apart, &a.frame), Relative::new(&a.frame, apart, &b.frame)];
    let faces = [
        Faces::new(simd, blocks[0], blocks[1], &maps[0]),
        Faces::new(simd, blocks[1], blocks[0], &maps[1]),
    ];
    let (ours, theirs) =
        (load(simd, &faces[0].gaps) * a.frame.scale, load(simd, &faces[1].gaps) * b.frame.scale);
    let gap = ours.max(theirs).reduce_max();
    if gap.abs() <= MARGIN * size {
        return None;
    } else if gap > 0.0 {
        return Some(None);
    }
    let (ours, theirs) = (ours.simd_eq(gap).to_bitmask(), theirs.simd_eq(gap).to_bitmask());
    if ours * theirs != 0 && !ordered {
        return None;
    }

    // Which shape has the face is a coin's toss, so all that depends on it is arithmetic.
    let place = (theirs | ours << LANES).trailing_zeros();
    let (is_ours, lane) = (place / LANES as u32 % 2, place as usize % LANES);
    let side = 1 - is_ours as usize;
    let (owner, map) = (&polygons[side], &maps[side]);
    let away = Vec2::new(faces[side].normals[0][lane], faces[side].normals[1][lane]);
    let (block, along) =
        (&blocks[side][faces[side].blocks[lane] as usize], Vec2::new(-away.y, away.x));
    let vertex = map.point(deepest_vertex(simd, blocks[1 - side], map.back(away)));
    let (start, end) = (block.start(lane), block.end(lane));
    let ahead = along.dot(vertex - start);
    let mut point = start + along * ahead;
    if (ahead < 0.0) | (along.dot(vertex - end) > 0.0) {
        point = along_face(owner.mesh, if ahead < 0.0 { start } else { end }, away, point);
    }
    let scale = f32::from_bits(owner.frame.scale.to_bits() | is_ours << 31);
    let normal = (owner.frame.vector(away) / scale).wide();
    let by = normal * f64::from(-gap);
    let point = owner.at + owner.frame.vector(point).wide() + by * f64::from(is_ours);
    Some(Some(Push { by, normal, point, parts: [0, 0], shortest: true }))
}

/// In each lane, the face of a polygon that another is least far behind, in the first one's frame.
struct Faces {
    /// The distance to the other's deepest vertex; negative behind.
    gaps: Lanes,
    normals: [Lanes; 2],
    blocks: [u32; LANES],
}

impl Faces {
    /// The map brings `other` into the owner's frame.
    #[inline(always)]
    fn new<S: Simd>(simd: S, owner: &[Block], other: &[Block], map: &Relative) -> Self {
        let (mut widest, mut blocks) = (splat(simd, f32::NEG_INFINITY), u32x8::splat(simd, 0));
        let mut normals = [splat(simd, 0.0); 2];
        for (index, block) in (0..).zip(owner) {
            let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
            let (nx, ny) = (load(simd, &block.by) - ay, ax - load(simd, &block.bx));
            // A true division, so that the normal of a level or upright edge is exact.
            let length = (nx * nx + ny * ny).sqrt().max(1e-30);
            let (nx, ny) = (nx / length, ny / length);
            // Turning the normals spares turning each vertex.
            let ([ux, uy], shift) = map.heights(nx, ny);
            let mut deepest = [splat(simd, f32::INFINITY); 2];
            for Block { ax: xs, ay: ys, .. } in other {
                for lane in 0..LANES {
                    deepest[lane % 2] = deepest[lane % 2].min(ux * xs[lane] + uy * ys[lane]);
                }
            }
            let gaps = deepest[0].min(deepest[1]) + (shift - (nx * ax + ny * ay));
            let is_wider = length.simd_gt(1e-15) & gaps.simd_gt(widest);
            widest = is_wider.select(gaps, widest);
            if index == 0 {
                normals = [nx, ny];
            } else {
                blocks = is_wider.select(u32x8::splat(simd, index), blocks);
                normals = [is_wider.select(nx, normals[0]), is_wider.select(ny, normals[1])];
            }
        }
        let normals = [normals[0].to_array(), normals[1].to_array()];
        Self { gaps: widest.to_array(), normals, blocks: blocks.to_array() }
    }
}

/// The vertex that lies least far along `way`.
#[inline(always)]
fn deepest_vertex<S: Simd>(simd: S, blocks: &[Block], way: Vec2) -> Vec2 {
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
fn along_face(mesh: &Mesh, end: Vec2, away: Vec2, target: Vec2) -> Vec2 {
    let (end, away, target) = (end.wide(), away.wide(), target.wide());
    let edges = mesh.edges_of(&mesh.pieces[0]).map(|(a, b)| Edge { a: a.wide(), b: b.wide() });
    let is_level = |point: &Wide| away.dot(end - *point) <= f64::from(MARGIN * mesh.reach);
    let level = edges.map(|edge| edge.nearest(target)).filter(is_level);
    level
        .fold(end, |p, q| if (q - target).squared() < (p - target).squared() { q } else { p })
        .narrow()
}
