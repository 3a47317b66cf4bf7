//! Two capsules.

use super::circle_part::compare_distance;
use super::frame::{Basis, MARGIN};
use crate::math::{Ordered, Pose, Vec2};
use crate::shape::CompiledShape;

/// For two capsules, the first `apart` from the second.
#[inline(never)]
pub fn capsules(
    a: &CompiledShape,
    pose_a: Pose,
    apart: Vec2,
    b: &CompiledShape,
    pose_b: Pose,
) -> Option<bool> {
    let ends = |compiled: &CompiledShape, pose: &Pose, at: Vec2| {
        let (frame, block) = (Basis::from(pose), &compiled.blocks[0]);
        (frame.vector(block.start(0)) + at, frame.vector(block.end(0)) + at)
    };
    let ((p, q), (r, s)) = (ends(a, &pose_a, apart), ends(b, &pose_b, Vec2::ZERO));
    let size =
        Some(a.reach * pose_a.scale + b.reach * pose_b.scale).filter(|&size| size > 1e-12)?;
    let (reach, margin) =
        (a.single_part?.0 * pose_a.scale + b.single_part?.0 * pose_b.scale, MARGIN * size);
    // Each end, from the start of the other's edge.
    let ends = [(p - r, s - r), (q - r, s - r), (r - p, q - p), (s - p, q - p)];
    let side = |(end, edge): (Vec2, Vec2)| {
        // The edge's direction is only as good as its own ends.
        let slack = margin * ((edge.x.abs() + edge.y.abs()) + (end.x.abs() + end.y.abs()));
        let side = edge.x * end.y - edge.y * end.x;
        i32::from(side > slack) - i32::from(side < -slack)
    };
    let (ours, theirs) = (side(ends[0]) * side(ends[1]), side(ends[2]) * side(ends[3]));
    if ours + theirs == -2 {
        return Some(true);
    }
    let mut nearest = f32::INFINITY;
    for (end, edge) in ends {
        let t = end.dot(edge) / edge.dot(edge).at_least(1e-37);
        let gap = end - edge * t.at_least(0.0).at_most(1.0);
        nearest = nearest.at_most(gap.dot(gap));
    }
    let hit = compare_distance(nearest, false, reach, margin)?;
    (hit | (ours == 1) | (theirs == 1)).then_some(hit)
}
