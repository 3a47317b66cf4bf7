//! Overlap of two parts in `f32`, eight edges at a time.
//!
//! Every test here has a margin well above its rounding and answers `None` inside it, so that it
//! can only ever agree with the `f64` test.

use super::frame::{Frame, MARGIN, Relative};
use super::placed::Placed;
use crate::math::simd::{LANES, load, set_lanes, splat, vectorized};
use crate::math::{Circle, Ordered, Pose, Rect, Vec2};
use crate::shape::{Block, Fence, Form, Mesh, Piece, UNFENCED_BLOCKS};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// Up to this many blocks a part, testing them in turn is faster than walking their trees.
const FLAT_BLOCKS: usize = 16;
const FENCED_BLOCKS: usize = 512;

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
        let Rect { min, max } = piece.core;
        let circle = Circle { center: (min + max) * 0.5, radius: (max - min).length() * 0.500_001 };
        let (blocks, fences) =
            (shape.mesh.blocks_of(piece), &shape.mesh.fences[piece.fences.clone()]);
        Some(Self {
            blocks,
            fences,
            circle,
            radius: piece.radius,
            filled: piece.filled,
            frame: Frame::of(shape)?,
        })
    }
}

/// Whether two shapes of one plain part each overlap; `None` for others, or if it is near.
#[inline(always)]
pub fn quick_overlap(a: &Mesh, pose_a: &Pose, b: &Mesh, pose_b: &Pose) -> Option<bool> {
    let apart = pose_a.position - pose_b.position;
    match (a.solo.and(b.solo)?, a.form, b.form) {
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
            }
            outlines(&Outline::whole(a, pose_a), apart, &Outline::whole(b, pose_b), size)
        }
    }
}

/// For two capsules, the first `apart` from the second.
#[inline(never)]
fn capsules(a: &Mesh, pose_a: Pose, apart: Vec2, b: &Mesh, pose_b: Pose) -> Option<bool> {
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

/// Likewise for a circle at `offset` from the shape's position.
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
pub fn clear_overlap(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> Option<bool> {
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
        outlines(&Outline::part(a, ours)?, apart.narrow(), &Outline::part(b, theirs)?, size)
    }
}

/// A circle in a part's frame.
struct Ball {
    center: Vec2,
    /// Its radius and the part's.
    reach: f32,
    margin: f32,
}

impl Ball {
    #[inline(always)]
    fn new(
        offset: Vec2,
        radius: f32,
        rounding: f32,
        frame: Option<&Frame>,
        size: f32,
    ) -> Option<Self> {
        let (shrink, center) =
            frame.map_or((1.0, offset), |frame| (frame.shrink(), frame.undo(offset)));
        frame.unwrap_or(&Frame::from(&Pose::IDENTITY)).suits(size).then_some(Self {
            center,
            reach: radius * shrink + rounding,
            margin: MARGIN * size * shrink,
        })
    }

    #[inline(always)]
    fn meets(&self, part: &Outline<'_>) -> Option<bool> {
        let Self { center, reach, margin } = *self;
        match part.blocks {
            // A circle or a capsule is one edge, which is not worth a vector.
            [block] if block.len <= 2 && !part.filled => {
                let (offset, along) = (center - block.start(0), block.end(0) - block.start(0));
                let gap = offset
                    - along * (offset.dot(along) * block.inverse[0]).at_least(0.0).at_most(1.0);
                verdict(gap.dot(gap), false, reach, margin)
            }
            blocks if blocks.len() > FENCED_BLOCKS => None,
            blocks => disc(
                blocks,
                part.fences,
                center,
                [reach, margin],
                [part.filled, center.x >= part.circle.center.x],
            ),
        }
    }
}

/// For a point at the squared distance `nearest` from the edges.
#[inline(always)]
fn verdict(nearest: f32, inside: bool, reach: f32, margin: f32) -> Option<bool> {
    let (inner, outer) = ((reach - margin).at_least(0.0), reach + margin);
    let hit = (inside & (nearest > margin * margin)) | (nearest < inner * inner);
    (hit | (nearest > outer * outer)).then_some(hit)
}

/// Whether `center` is within `reach` of the edges, or inside them if they are `filled`.
#[inline(never)]
fn disc(
    blocks: &[Block],
    fences: &[Fence],
    center: Vec2,
    [reach, margin]: [f32; 2],
    [filled, rightwards]: [bool; 2],
) -> Option<bool> {
    let outer = reach + margin;
    let (nearest, odd) = vectorized!(simd => {
        let mut probe = Probe::new(simd, center, rightwards);
        if fences.is_empty() {
            for block in blocks {
                probe.add(simd, block);
            }
        }
        // Only the blocks in reach, or on the ray out through the nearer side.
        let left = select_unpredictable(rightwards | !filled, center.x - outer, f32::NEG_INFINITY);
        let right = select_unpredictable(rightwards & filled, f32::INFINITY, center.x + outer);
        for ([min_x, min_y, max_x, max_y], blocks) in fences.iter().zip(blocks.chunks(LANES)) {
            let near = load(simd, min_x).simd_le(right)
                & load(simd, max_x).simd_ge(left)
                & load(simd, min_y).simd_le(center.y + outer)
                & load(simd, max_y).simd_ge(center.y - outer);
            for lane in set_lanes(near.to_bitmask()) {
                probe.add(simd, &blocks[lane]);
            }
        }
        (probe.nearest.reduce_min(), probe.crossings.cast_signed().simd_lt(0).to_bitmask().count_ones() % 2 == 1)
    });
    verdict(nearest, odd & filled, reach, margin)
}

/// A point's squared distance from edges, and the edges that a level ray from it crosses.
struct Probe<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    /// The sign bit, if the ray goes left.
    leftwards: u32x8<S>,
    nearest: f32x8<S>,
    /// The sign bit of each lane is the parity of its crossings.
    crossings: u32x8<S>,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, point: Vec2, rightwards: bool) -> Self {
        Self {
            x: splat(simd, point.x),
            y: splat(simd, point.y),
            leftwards: u32x8::splat(simd, u32::from(!rightwards) << 31),
            nearest: splat(simd, f32::INFINITY),
            crossings: u32x8::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, block: &Block) {
        let (ax, ay, by) = (load(simd, &block.ax), load(simd, &block.ay), load(simd, &block.by));
        let (dx, dy, wx, wy) = (load(simd, &block.bx) - ax, by - ay, self.x - ax, self.y - ay);
        self.nearest = self.nearest.min(squared_gap(wx, wy, dx, dy, load(simd, &block.inverse)));
        // The ends are on either side of the ray's line, and the edge is ahead of the point.
        let (start, end) = (wy.to_bits(), (self.y - by).to_bits());
        self.crossings ^= (start ^ end) & (end ^ self.leftwards ^ (dx * wy - dy * wx).to_bits());
    }
}

/// From the point w to the edges from the origin to d.
#[inline(always)]
fn squared_gap<S: Simd>(
    wx: f32x8<S>,
    wy: f32x8<S>,
    dx: f32x8<S>,
    dy: f32x8<S>,
    inverse: f32x8<S>,
) -> f32x8<S> {
    let t = ((wx * dx + wy * dy) * inverse).max(0.0).min(1.0);
    let (ex, ey) = (wx - dx * t, wy - dy * t);
    ex * ex + ey * ey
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
fn outlines(a: &Outline<'_>, apart: Vec2, b: &Outline<'_>, size: f32) -> Option<bool> {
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
