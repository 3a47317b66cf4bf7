//! The edges of one part against those of another.

use super::Outline;
use super::ball::{disc, squared_gap, verdict};
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::math::{Circle, Ordered, Pose, Vec2};
use crate::query::frame::{Frame, MARGIN, Relative};
use crate::shape::{Block, Mesh};
use fearless_simd::prelude::*;

/// Up to this many blocks a part, testing them in turn is faster than walking their trees.
const FLAT_BLOCKS: usize = 16;

/// For two capsules, the first `apart` from the second.
#[inline(never)]
pub fn capsules(a: &Mesh, pose_a: Pose, apart: Vec2, b: &Mesh, pose_b: Pose) -> Option<bool> {
    let ends = |mesh: &Mesh, pose: &Pose, at: Vec2| {
        let (frame, block) = (Frame::from(pose), &mesh.blocks[0]);
        (frame.vector(block.start(0)) + at, frame.vector(block.end(0)) + at)
    };
    let ((p, q), (r, s)) = (ends(a, &pose_a, apart), ends(b, &pose_b, Vec2::ZERO));
    let size =
        Some(a.reach * pose_a.scale + b.reach * pose_b.scale).filter(|&size| size > 1e-12)?;
    let (reach, margin) = (a.solo?.0 * pose_a.scale + b.solo?.0 * pose_b.scale, MARGIN * size);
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
    let hit = verdict(nearest, false, reach, margin)?;
    (hit | (ours == 1) | (theirs == 1)).then_some(hit)
}

/// The edges of a block that come within `reach` of a point.
#[inline(always)]
fn edges_near<S: Simd>(simd: S, block: &Block, point: Vec2, reach: f32) -> u64 {
    let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
    let (dx, dy) = (load(simd, &block.bx) - ax, load(simd, &block.by) - ay);
    let gaps = squared_gap(
        splat(simd, point.x) - ax,
        splat(simd, point.y) - ay,
        dx,
        dy,
        load(simd, &block.inverse),
    );
    gaps.simd_le(reach * reach).to_bitmask() & (0xff >> (LANES - block.len))
}

/// `apart` is the first's position less the second's.
#[inline(never)]
pub(super) fn outlines(a: &Outline<'_>, apart: Vec2, b: &Outline<'_>, size: f32) -> Option<bool> {
    if !(a.frame.suits(size) & b.frame.suits(size))
        || a.blocks.len().max(b.blocks.len()) > FLAT_BLOCKS
    {
        return None;
    }
    let (into_b, into_a) =
        (Relative::new(&a.frame, apart, &b.frame), Relative::new(&b.frame, -apart, &a.frame));
    // Lengths are in the second's frame, unless they are multiplied by `grow`.
    let (shrink, grow) = (a.frame.scale * b.frame.shrink(), b.frame.scale * a.frame.shrink());
    let (reach, margin) = (a.radius * shrink + b.radius, MARGIN * size * b.frame.shrink());
    let ours = Circle { center: into_b.point(a.circle.center), radius: a.circle.radius * shrink };
    let (offset, outer) = (ours.center - b.circle.center, reach + 2.0 * margin);
    let most = ours.radius + b.circle.radius + outer;
    if offset.dot(offset) > most * most {
        return Some(false);
    }
    let theirs =
        Circle { center: into_a.point(b.circle.center), radius: (b.circle.radius + outer) * grow };
    let circles = [Circle { radius: ours.radius + outer, ..ours }, theirs];
    if vectorized!(simd => edges_meet(simd, [a.blocks, b.blocks], &into_b, circles, reach, margin))?
    {
        return Some(true);
    }

    // With no edges in reach, a ring is inside only if its first vertex, and its far side, are.
    let inside = |inner: &Outline<'_>, into: &Relative, outer: &Outline<'_>, margin: f32| {
        let is_in_circle = |point: Vec2| {
            let (offset, radius) = (point - outer.circle.center, outer.circle.radius + margin);
            offset.dot(offset) <= radius * radius
        };
        let first = &inner.blocks[0];
        let (vertex, last) = (into.point(first.start(0)), &inner.blocks[inner.blocks.len() / 2]);
        if !(outer.filled & is_in_circle(vertex) & is_in_circle(into.point(last.end(LANES / 2)))) {
            return Some(false);
        }
        disc(outer.blocks, outer.fences, vertex, [0.0, margin], [true; 2])
    };
    Some(inside(a, &into_b, b, margin)? || inside(b, &into_a, a, margin * grow)?)
}

/// Whether an edge of the first blocks is within `reach` of one of the second. Each circle is in
/// the other's frame, and holds all that is in reach of its own edges.
#[inline(always)]
fn edges_meet<S: Simd>(
    simd: S,
    [ours, theirs]: [&[Block]; 2],
    relative: &Relative,
    circles: [Circle; 2],
    reach: f32,
    margin: f32,
) -> Option<bool> {
    // Lists with no branch on the tests, which are hard to predict.
    let (mut targets, mut len) = ([(0u8, 0u8); FLAT_BLOCKS], 0);
    for (index, block) in theirs.iter().enumerate() {
        let lanes = edges_near(simd, block, circles[0].center, circles[0].radius);
        targets[len % FLAT_BLOCKS] = (index as u8, lanes as u8);
        len += usize::from(lanes != 0);
    }
    let mut near = 0u128;
    for (index, block) in ours.iter().enumerate() {
        near |= u128::from(edges_near(simd, block, circles[1].center, circles[1].radius))
            << (index * LANES);
    }

    let mut unsure = false;
    for &(target, lanes) in &targets[..len] {
        let block = &theirs[usize::from(target)];
        let (cx, cy) = (load(simd, &block.ax), load(simd, &block.ay));
        let (ex, ey) = (load(simd, &block.bx) - cx, load(simd, &block.by) - cy);
        let (mut near, mut hit, their_length) = (near, 0, ex.abs() + ey.abs());
        while near != 0 {
            let edge = near.trailing_zeros() as usize;
            near &= near - 1;
            let (own, lane) = (&ours[edge / LANES], edge % LANES);
            let (a, b) = (relative.point(own.start(lane)), relative.point(own.end(lane)));
            let (along, cx, cy) = (b - a, cx - a.x, cy - a.y);
            // Each end's side of the other edge, times that edge's length.
            let (start, c, turn) =
                (cx * ey - cy * ex, cy * along.x - cx * along.y, ey * along.x - ex * along.y);
            let (end, d) = (start - turn, c + turn);
            // Positive when both ends are on one side; else minus the nearer end's depth.
            let (their_gap, our_gap) =
                (c.min(d).max(-c.max(d)), start.min(end).max(-start.max(end)));
            // |x| + |y| is at least the length, and saves a square root.
            let our_length = along.x.abs() + along.y.abs();
            let slack = (their_length + our_length) * margin;
            let gap = (their_gap - our_length * reach).max(our_gap - their_length * reach);
            let crossed = their_gap.max(our_gap).simd_lt(-slack).to_bitmask();
            hit |= crossed;
            let maybe = gap.simd_le(slack).to_bitmask() & !crossed & u64::from(lanes);
            if maybe != 0 {
                // Edges on one line get this far, however far apart they are.
                let (dx, dy, outer) = (cx + ex, cy + ey, reach + margin);
                let boxes = cx.min(dx).simd_le(along.x.at_least(0.0) + outer)
                    & cx.max(dx).simd_ge(along.x.at_most(0.0) - outer)
                    & cy.min(dy).simd_le(along.y.at_least(0.0) + outer)
                    & cy.max(dy).simd_ge(along.y.at_most(0.0) - outer);
                unsure |= maybe & boxes.to_bitmask() != 0;
            }
        }
        if hit != 0 {
            return Some(true);
        }
    }
    (!unsure).then_some(false)
}
