//! Overlap of two parts in `f32`, eight edges at a time.
//!
//! Every test here has a margin well above its rounding and answers `None` inside it, so that it
//! can only ever agree with the `f64` test.

use super::placed::Placed;
use crate::math::simd::{LANES, load, set_lanes, splat, vectorized};
use crate::math::{Affine, Ordered, Rect, Vec2, Wide};
use crate::shape::{Block, Piece};
use fearless_simd::{f32x8, prelude::*};

/// The margin, as a share of the two shapes' reach.
pub const MARGIN: f64 = 2e-6;

/// Up to this many blocks, testing all is faster than walking their tree.
const FLAT_BLOCKS: usize = 16;

/// The map from one shape's frame to another's.
#[derive(Clone, Copy)]
pub struct Relative {
    x: Vec2,
    y: Vec2,
    origin: Vec2,
}

impl Relative {
    /// `shrink` is one over the scale of `to`.
    #[inline(always)]
    pub fn new(from: &Affine, to: &Affine, shrink: f64) -> Self {
        let map = |vector: Wide| undo(to, shrink, vector);
        Self { x: map(from.x), y: map(from.y), origin: map(from.origin - to.origin) }
    }

    #[inline(always)]
    fn point(&self, point: Vec2) -> Vec2 {
        self.x * point.x + self.y * point.y + self.origin
    }

    #[inline(always)]
    pub fn points<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> [f32x8<S>; 2] {
        [x * self.x.x + y * self.y.x + self.origin.x, x * self.x.y + y * self.y.y + self.origin.y]
    }
}

/// A world vector in the frame `to`.
#[inline(always)]
fn undo(to: &Affine, shrink: f64, vector: Wide) -> Vec2 {
    let local = Wide::new(to.x.dot(vector), to.y.dot(vector)) * (shrink * shrink);
    Vec2::new(local.x as f32, local.y as f32)
}

/// Whether lengths of `size` keep their squares' squares within `f32` in the shape's frame, and
/// that frame scales both axes alike.
#[inline(always)]
pub fn suits(shape: &Placed<'_>, size: f64) -> bool {
    let Affine { x, y, .. } = shape.frame;
    (size > 1e-5 * shape.scale) & (size < 1e8 * shape.scale) & (x.x.abs() == y.y.abs())
}

/// Whether two parts, of shapes whose bounding circles meet, overlap; `None` if it is near.
pub fn clear_overlap(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> Option<bool> {
    let (ours, theirs) = (&a.mesh.pieces[parts[0]], &b.mesh.pieces[parts[1]]);
    let ((small, ours), (large, theirs)) =
        if theirs.is_disc || ours.blocks.len() > theirs.blocks.len() {
            ((b, theirs), (a, ours))
        } else {
            ((a, ours), (b, theirs))
        };
    let size = a.reach() + b.reach();
    if !suits(large, size) {
        return None;
    }
    let shrink = 1.0 / large.scale;
    let reach = (f64::from(ours.radius) * small.scale * shrink) as f32 + theirs.radius;
    let margin = (MARGIN * size * shrink) as f32;
    if ours.is_disc {
        let center = small.frame.vector(ours.core.min.wide()) + (small.origin() - large.origin());
        let center = undo(&large.frame, shrink, center);
        return disc_against(large, theirs, center, reach, margin);
    }
    if theirs.blocks.len() > FLAT_BLOCKS || !suits(small, size) {
        return None;
    }
    let relative = Relative::new(&small.frame, &large.frame, shrink);
    let blocks = [small.mesh.blocks_of(ours), large.mesh.blocks_of(theirs)];
    if vectorized!(simd => edges_meet(simd, blocks, &relative, &theirs.core, reach, margin))? {
        return Some(true);
    }
    let [ours_first, theirs_first] = blocks.map(|blocks| blocks[0].start(0));
    if theirs.filled && disc_against(large, theirs, relative.point(ours_first), 0.0, margin)? {
        return Some(true);
    }
    let shrink = 1.0 / small.scale;
    let vertex = large.frame.vector(theirs_first.wide()) + (large.origin() - small.origin());
    let margin = (MARGIN * size * shrink) as f32;
    Some(ours.filled && disc_against(small, ours, undo(&small.frame, shrink, vertex), 0.0, margin)?)
}

/// Whether `center`, in the shape's frame, is inside the part or within `reach` of its edges.
#[inline(never)]
fn disc_against(
    shape: &Placed<'_>,
    piece: &Piece,
    center: Vec2,
    reach: f32,
    margin: f32,
) -> Option<bool> {
    let (Rect { min, max }, outer) = (piece.core, reach + margin);
    let beyond = (min.x - center.x).at_least(center.x - max.x);
    if beyond.at_least((min.y - center.y).at_least(center.y - max.y)) > outer {
        return Some(false);
    }
    let blocks = shape.mesh.blocks_of(piece);
    let (nearest, odd) = if blocks.len() <= FLAT_BLOCKS {
        vectorized!(simd => probe(simd, blocks, center))
    } else {
        probe_tree(shape, piece, center, outer)
    };
    let inner = (reach - margin).at_least(0.0);
    let inside = odd & piece.filled & (nearest > margin * margin);
    let hit = inside | (nearest < inner * inner);
    (hit | (nearest > outer * outer)).then_some(hit)
}

/// [`probe`] on the blocks that are within `reach` of the point or of the ray from it.
#[inline(never)]
fn probe_tree(shape: &Placed<'_>, piece: &Piece, point: Vec2, reach: f32) -> (f32, bool) {
    let (mut nearest, mut odd) = (f32::INFINITY, false);
    let ahead = |Rect { min, max }: &Rect| {
        (min.y - reach <= point.y) & (point.y <= max.y + reach) & (point.x <= max.x + reach)
    };
    shape.mesh.block_tree(piece).any(&ahead, &mut |block| {
        let found = vectorized!(simd => probe(simd, &shape.mesh.blocks[block..=block], point));
        (nearest, odd) = (nearest.at_most(found.0), odd ^ found.1);
        false
    });
    (nearest, odd)
}

/// The squared distance from `point` to the edges, and whether the ray from it along +x crosses
/// an odd number of them.
#[inline(always)]
fn probe<S: Simd>(simd: S, blocks: &[Block], point: Vec2) -> (f32, bool) {
    let (px, py) = (splat(simd, point.x), splat(simd, point.y));
    let mut nearest = splat(simd, f32::INFINITY);
    let mut crossings = splat(simd, 0.0).to_bits();
    for block in blocks {
        let (ax, ay, by) = (load(simd, &block.ax), load(simd, &block.ay), load(simd, &block.by));
        let (dx, dy, wx, wy) = (load(simd, &block.bx) - ax, by - ay, px - ax, py - ay);
        let t = ((wx * dx + wy * dy) * load(simd, &block.inverse)).max(0.0).min(1.0);
        let (ex, ey) = (wx - dx * t, wy - dy * t);
        nearest = nearest.min(ex * ex + ey * ey);
        // By sign bits: the ends are on either side of the ray, and the edge is ahead of the point.
        let (start, end) = (wy.to_bits(), (py - by).to_bits());
        crossings ^= (start ^ end) & (end ^ (dx * wy - dy * wx).to_bits());
    }
    let odd = crossings.cast_signed().simd_lt(0).to_bitmask().count_ones() % 2 == 1;
    (nearest.reduce_min(), odd)
}

/// Whether an edge of the first blocks is within `reach` of one of the second, which lie in `core`.
#[inline(always)]
fn edges_meet<S: Simd>(
    simd: S,
    [ours, theirs]: [&[Block]; 2],
    relative: &Relative,
    core: &Rect,
    reach: f32,
    margin: f32,
) -> Option<bool> {
    let outer = reach + margin;
    let mut unsure = false;
    for block in ours {
        let [ax, ay] = relative.points(load(simd, &block.ax), load(simd, &block.ay));
        let [bx, by] = relative.points(load(simd, &block.bx), load(simd, &block.by));
        let near = ax.min(bx).simd_le(core.max.x + outer)
            & ax.max(bx).simd_ge(core.min.x - outer)
            & ay.min(by).simd_le(core.max.y + outer)
            & ay.max(by).simd_ge(core.min.y - outer);
        let [ax, ay, bx, by] = [ax.to_array(), ay.to_array(), bx.to_array(), by.to_array()];
        for lane in set_lanes(near.to_bitmask() & ((1 << block.len.min(LANES)) - 1)) {
            let (a, b) = (Vec2::new(ax[lane], ay[lane]), Vec2::new(bx[lane], by[lane]));
            let (hit, near) = edge_against(simd, a, b, theirs, reach, margin);
            if hit {
                return Some(true);
            }
            unsure |= near;
        }
    }
    (!unsure).then_some(false)
}

/// Whether the edge clearly meets one of the blocks', and whether it may.
#[inline(always)]
fn edge_against<S: Simd>(
    simd: S,
    a: Vec2,
    b: Vec2,
    blocks: &[Block],
    reach: f32,
    margin: f32,
) -> (bool, bool) {
    let along = b - a;
    // |x| + |y| is at least the length, and saves a square root.
    let (ours, outer) = (along.x.abs() + along.y.abs(), reach + margin);
    let (mut hit, mut maybe) = (0, 0);
    for block in blocks {
        let (cx, cy) = (load(simd, &block.ax) - a.x, load(simd, &block.ay) - a.y);
        let (dx, dy) = (load(simd, &block.bx) - a.x, load(simd, &block.by) - a.y);
        let (ex, ey) = (dx - cx, dy - cy);
        let theirs = ex.abs() + ey.abs();
        // Each end's side of the other edge, times that edge's length.
        let (c, d) = (cy * along.x - cx * along.y, dy * along.x - dx * along.y);
        let start = cx * ey - cy * ex;
        let end = start + (c - d);
        // Positive when both ends are on one side; else minus the nearer end's depth.
        let (their_gap, our_gap) = (c.min(d).max(-c.max(d)), start.min(end).max(-start.max(end)));
        let lengths = theirs + ours;
        hit |= their_gap.max(our_gap).simd_lt(lengths * -margin).to_bitmask();
        maybe |= (their_gap.simd_le(lengths * margin + ours * reach)
            & our_gap.simd_le(lengths * margin + theirs * reach)
            & cx.min(dx).simd_le(along.x.at_least(0.0) + outer)
            & cx.max(dx).simd_ge(along.x.at_most(0.0) - outer)
            & cy.min(dy).simd_le(along.y.at_least(0.0) + outer)
            & cy.max(dy).simd_ge(along.y.at_most(0.0) - outer))
        .to_bitmask();
    }
    (hit != 0, maybe != 0)
}
