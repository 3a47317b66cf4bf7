//! Overlap of two capsules in `f32`, by the distance between their segments. That distance is zero
//! if the segments cross, and otherwise the least from an end of one to the other. The kernel is
//! undecided within the margin of a touch.

use super::circle_part::compare_distance;
use super::operand::Operand;
use super::verdict::Verdict;
use crate::math::tolerance::{KERNEL_MARGIN, MIN_SQUARED_LENGTH, SQUARABLE_SIZES};
use crate::math::{Ordered, Vec2};

/// `apart` is the first shape's position minus the second's, and `size` the sum of their reaches.
#[inline(always)]
pub fn capsules_overlap(a: &Operand<'_>, b: &Operand<'_>, apart: Vec2, size: f32) -> Verdict {
    if !SQUARABLE_SIZES.contains(&size) {
        return Verdict::Undecided;
    }
    let ends = |part: &Operand<'_>, at: Vec2| {
        let edge = &part.blocks()[0];
        [part.basis.vector(edge.start(0)) + at, part.basis.vector(edge.end(0)) + at]
    };
    let reach = a.radius * a.basis.scale + b.radius * b.basis.scale;
    segments_within(ends(a, apart), ends(b, Vec2::ZERO), reach, KERNEL_MARGIN * size)
}

/// Whether two segments cross, or come within `reach` of each other.
#[inline(never)]
fn segments_within([p, q]: [Vec2; 2], [r, s]: [Vec2; 2], reach: f32, margin: f32) -> Verdict {
    // Each end relative to the start of the other segment, with the vector along that segment.
    let ends = [(p - r, s - r), (q - r, s - r), (r - p, q - p), (s - p, q - p)];
    // Which side of the segment's line the end is on: 1 or -1, or 0 if rounding could decide.
    let side = |(end, edge): (Vec2, Vec2)| {
        // The cross product's error grows with the lengths of both vectors.
        let slack = margin * ((edge.x.abs() + edge.y.abs()) + (end.x.abs() + end.y.abs()));
        let side = edge.x * end.y - edge.y * end.x;
        i32::from(side > slack) - i32::from(side < -slack)
    };
    // Each product is -1 if a segment's ends are surely on opposite sides of the other's line.
    let (ours, theirs) = (side(ends[0]) * side(ends[1]), side(ends[2]) * side(ends[3]));
    if ours + theirs == -2 {
        return Verdict::Hit(());
    }
    let mut nearest = f32::INFINITY;
    for (end, edge) in ends {
        let t = end.dot(edge) / edge.dot(edge).at_least(MIN_SQUARED_LENGTH);
        let gap = end - edge * t.at_least(0.0).at_most(1.0);
        nearest = nearest.at_most(gap.dot(gap));
    }
    match compare_distance(nearest, false, reach, margin) {
        // Far ends prove a miss only if the segments surely do not cross.
        Verdict::Miss if ours != 1 && theirs != 1 => Verdict::Undecided,
        verdict => verdict,
    }
}
