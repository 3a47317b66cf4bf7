//! Overlap of two parts in `f32`, eight edges at a time.
//!
//! Every test here has a margin well above its rounding and answers `None` inside it, so that it
//! can only ever agree with the `f64` test.

pub mod capsules;
pub mod cast_edges;
pub mod cast_primitives;
pub mod circle_part;
pub mod compound;
pub mod convex_push;
pub mod frame;
pub mod part_pairs;
pub mod small_polygons;

pub use compound::{Compound, CompoundPair, Lowest};

use super::placed::Placed;
use crate::math::{Circle, Ordered, Pose, Vec2};
use crate::shape::{BlockAabbs, CompiledPart, CompiledShape, EdgeBlock, FEW_BLOCKS, ShapeKind};
use capsules::capsules;
use circle_part::LocalCircle;
use frame::Basis;
use small_polygons::{SmallRing, rings};

/// One part, in its shape's frame.
#[derive(Clone, Copy)]
struct Outline<'a> {
    blocks: &'a [EdgeBlock],
    block_aabbs: &'a [BlockAabbs],
    /// Around the edges.
    circle: Circle,
    radius: f32,
    filled: bool,
    frame: Basis,
}

impl<'a> Outline<'a> {
    /// Reads nothing but the head of the mesh.
    #[inline(always)]
    fn whole(compiled: &'a CompiledShape, pose: &Pose) -> Self {
        let (radius, filled) = compiled.single_part.unwrap_or_default();
        let blocks = &compiled.blocks[..];
        let block_aabbs = if blocks.len() > FEW_BLOCKS { &compiled.block_aabbs[..] } else { &[] };
        Self {
            blocks,
            block_aabbs,
            circle: compiled.enclosing,
            radius,
            filled,
            frame: Basis::from(pose),
        }
    }

    #[inline]
    fn part(shape: &Placed<'a>, piece: &CompiledPart) -> Option<Self> {
        let (blocks, block_aabbs) = (
            shape.compiled.blocks_of(piece),
            &shape.compiled.block_aabbs[piece.block_aabbs.clone()],
        );
        Some(Self {
            blocks,
            block_aabbs,
            circle: piece.circle,
            radius: piece.radius,
            filled: piece.filled,
            frame: Basis::of(shape)?,
        })
    }
}

/// Whether two shapes of one part each overlap; `None` for others, or if it is near. `apart` is the
/// first's position less the second's, and stands in for those of the poses.
#[inline(always)]
pub fn quick_overlap(
    a: &CompiledShape,
    pose_a: &Pose,
    apart: Vec2,
    b: &CompiledShape,
    pose_b: &Pose,
) -> Option<bool> {
    match (a.single_part.and(b.single_part)?, a.kind, b.kind) {
        _ if !(a.plain | b.plain) && !a.parts[0].interacts(&b.parts[0]) => Some(false),
        (_, ShapeKind::Circle, _) => quick_ball(apart, a.largest * pose_a.scale, b, pose_b),
        (_, _, ShapeKind::Circle) => quick_ball(-apart, b.largest * pose_b.scale, a, pose_a),
        (_, ShapeKind::Capsule, ShapeKind::Capsule) => capsules(a, *pose_a, apart, b, *pose_b),
        _ => {
            let (size, inner) = (
                a.reach * pose_a.scale + b.reach * pose_b.scale,
                a.inner * pose_a.scale + b.inner * pose_b.scale,
            );
            if a.inner.at_most(b.inner) > 0.0 && apart.dot(apart) < inner * inner {
                return Some(true);
            } else if apart.dot(apart) > size * size * 1.001 + 1e-30 {
                return Some(false);
            }
            let are_rings = a.ring.min(b.ring) > 0;
            are_rings
                .then(|| rings(&[whole_ring(a, pose_a), whole_ring(b, pose_b)], apart, size))?
        }
    }
}

#[inline(always)]
fn whole_ring<'a>(compiled: &'a CompiledShape, pose: &Pose) -> SmallRing<'a> {
    SmallRing { blocks: &compiled.blocks, vertices: compiled.ring, frame: pose.into() }
}

/// As [`quick_overlap`], for a circle at `offset` from the shape's position.
#[inline(always)]
pub fn quick_ball(
    offset: Vec2,
    radius: f32,
    compiled: &CompiledShape,
    pose: &Pose,
) -> Option<bool> {
    let ((rounding, _), size) = (compiled.single_part?, radius + compiled.reach * pose.scale);
    // The map from the world would take longer than the look at the relief.
    let is_upright = (pose.angle == 0.0) & (pose.scale == 1.0) & !pose.flip;
    let ball = match is_upright {
        true => LocalCircle::new(offset, radius, rounding, None, size)?,
        false => LocalCircle::new(offset, radius, rounding, Some(&Basis::from(pose)), size)?,
    };
    match compiled.distance_field.settles(ball.center, ball.reach, ball.margin) {
        None => ball.meets(&Outline::whole(compiled, pose)),
        settled => settled,
    }
}

/// Whether two parts overlap; `None` if it is near.
pub fn clear_overlap<'a>(a: &Placed<'a>, b: &Placed<'a>, parts: [usize; 2]) -> Option<bool> {
    let (ours, theirs) = (&a.compiled.parts[parts[0]], &b.compiled.parts[parts[1]]);
    let ((a, ours), (b, theirs)) =
        if theirs.is_circle { ((b, theirs), (a, ours)) } else { ((a, ours), (b, theirs)) };
    let (size, apart) = ((a.reach() + b.reach()) as f32, a.origin() - b.origin());
    if ours.is_circle {
        let offset = (apart + a.frame.vector(ours.core.min.to_f64())).to_f32();
        let part = Outline::part(b, theirs)?;
        let ball = LocalCircle::new(
            offset,
            ours.radius * a.scale as f32,
            part.radius,
            Some(&part.frame),
            size,
        )?;
        b.compiled
            .distance_field
            .settles(ball.center, ball.reach, ball.margin)
            .or_else(|| ball.meets(&part))
    } else {
        let ring = |shape: &Placed<'a>, piece: &CompiledPart| {
            let (blocks, frame) = (shape.compiled.blocks_of(piece), Basis::of(shape)?);
            (piece.ring > 0).then_some(SmallRing { blocks, vertices: piece.ring, frame })
        };
        rings(&[ring(a, ours)?, ring(b, theirs)?], apart.to_f32(), size)
    }
}
