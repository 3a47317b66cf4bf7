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

pub use compound::{Compound, Compounds, Lowest};

use super::placed::Placed;
use crate::math::{Circle, Ordered, Pose, Vec2};
use crate::shape::{Block, Fence, Form, Mesh, Piece, UNFENCED_BLOCKS};
use capsules::capsules;
use circle_part::Ball;
use frame::Frame;
use small_polygons::{SmallRing, rings};

/// One part, in its shape's frame.
#[derive(Clone, Copy)]
struct Outline<'a> {
    blocks: &'a [Block],
    fences: &'a [Fence],
    /// Around the edges.
    circle: Circle,
    radius: f32,
    filled: bool,
    frame: Frame,
}

impl<'a> Outline<'a> {
    /// Reads nothing but the head of the mesh.
    #[inline(always)]
    fn whole(mesh: &'a Mesh, pose: &Pose) -> Self {
        let (radius, filled) = mesh.solo.unwrap_or_default();
        let blocks = &mesh.blocks[..];
        let fences = if blocks.len() > UNFENCED_BLOCKS { &mesh.fences[..] } else { &[] };
        Self { blocks, fences, circle: mesh.enclosing, radius, filled, frame: Frame::from(pose) }
    }

    #[inline]
    fn part(shape: &Placed<'a>, piece: &Piece) -> Option<Self> {
        let (blocks, fences) =
            (shape.mesh.blocks_of(piece), &shape.mesh.fences[piece.fences.clone()]);
        Some(Self {
            blocks,
            fences,
            circle: piece.circle,
            radius: piece.radius,
            filled: piece.filled,
            frame: Frame::of(shape)?,
        })
    }
}

/// Whether two shapes of one part each overlap; `None` for others, or if it is near. `apart` is the
/// first's position less the second's, and stands in for those of the poses.
#[inline(always)]
pub fn quick_overlap(
    a: &Mesh,
    pose_a: &Pose,
    apart: Vec2,
    b: &Mesh,
    pose_b: &Pose,
) -> Option<bool> {
    match (a.solo.and(b.solo)?, a.form, b.form) {
        _ if !(a.plain | b.plain) && !a.pieces[0].interacts(&b.pieces[0]) => Some(false),
        (_, Form::Ball, _) => quick_ball(apart, a.largest * pose_a.scale, b, pose_b),
        (_, _, Form::Ball) => quick_ball(-apart, b.largest * pose_b.scale, a, pose_a),
        (_, Form::Capsule, Form::Capsule) => capsules(a, *pose_a, apart, b, *pose_b),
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
fn whole_ring<'a>(mesh: &'a Mesh, pose: &Pose) -> SmallRing<'a> {
    SmallRing { blocks: &mesh.blocks, vertices: mesh.ring, frame: pose.into() }
}

/// As [`quick_overlap`], for a circle at `offset` from the shape's position.
#[inline(always)]
pub fn quick_ball(offset: Vec2, radius: f32, mesh: &Mesh, pose: &Pose) -> Option<bool> {
    let ((rounding, _), size) = (mesh.solo?, radius + mesh.reach * pose.scale);
    // The map from the world would take longer than the look at the relief.
    let is_upright = (pose.angle == 0.0) & (pose.scale == 1.0) & !pose.flip;
    let ball = match is_upright {
        true => Ball::new(offset, radius, rounding, None, size)?,
        false => Ball::new(offset, radius, rounding, Some(&Frame::from(pose)), size)?,
    };
    match mesh.relief.settles(ball.center, ball.reach, ball.margin) {
        None => ball.meets(&Outline::whole(mesh, pose)),
        settled => settled,
    }
}

/// Whether two parts overlap; `None` if it is near.
pub fn clear_overlap<'a>(a: &Placed<'a>, b: &Placed<'a>, parts: [usize; 2]) -> Option<bool> {
    let (ours, theirs) = (&a.mesh.pieces[parts[0]], &b.mesh.pieces[parts[1]]);
    let ((a, ours), (b, theirs)) =
        if theirs.is_disc { ((b, theirs), (a, ours)) } else { ((a, ours), (b, theirs)) };
    let (size, apart) = ((a.reach() + b.reach()) as f32, a.origin() - b.origin());
    if ours.is_disc {
        let offset = (apart + a.frame.vector(ours.core.min.wide())).narrow();
        let part = Outline::part(b, theirs)?;
        let ball =
            Ball::new(offset, ours.radius * a.scale as f32, part.radius, Some(&part.frame), size)?;
        b.mesh.relief.settles(ball.center, ball.reach, ball.margin).or_else(|| ball.meets(&part))
    } else {
        let ring = |shape: &Placed<'a>, piece: &Piece| {
            let (blocks, frame) = (shape.mesh.blocks_of(piece), Frame::of(shape)?);
            (piece.ring > 0).then_some(SmallRing { blocks, vertices: piece.ring, frame })
        };
        rings(&[ring(a, ours)?, ring(b, theirs)?], apart.narrow(), size)
    }
}
