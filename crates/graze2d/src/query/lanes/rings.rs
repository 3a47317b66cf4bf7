//! Two small polygons that reach only a little way into each other, as most that meet do.

use crate::math::Vec2;
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::query::frame::{Frame, MARGIN};
use crate::shape::{Mesh, RING_BLOCKS};
use fearless_simd::{f32x8, prelude::*};

/// Whether two [lone rings](Mesh::ring) overlap, if the eight edges that face the other on each
/// settle it. `apart` is the first's position less the second's, and `size` their reaches together.
#[inline]
pub fn rings(meshes: [&Mesh; 2], frames: &[Frame; 2], apart: Vec2, size: f32) -> Option<bool> {
    let length = apart.x.abs() + apart.y.abs();
    if !(length > 1e-9 && size > 1e-9) {
        return None;
    }
    // Each is laid out with x towards the other. That shrinks lengths by up to √2.
    let axis = apart * (1.0 / length);
    let (distance, margin) = (axis.dot(apart), MARGIN * (size + length));
    vectorized!(simd => {
        let (mut ours, mut theirs) = (Ring::BLANK, Ring::BLANK);
        let our_front = ours.lay_out(simd, meshes[0], &frames[0], -axis);
        let their_front = theirs.lay_out(simd, meshes[1], &frames[1], axis);
        let depth = our_front + their_front - distance + margin;
        if depth < 0.0 {
            return Some(false);
        }
        let (our_start, ours_suffice) = ours.window(simd, meshes[0], our_front, depth);
        let (their_start, theirs_suffice) = theirs.window(simd, meshes[1], their_front, depth);
        let gap = least_gap(simd, [&ours, &theirs], [our_start, their_start], distance);
        // The areas multiply the rounding of a place by lengths of up to twice the size.
        let slack = 8.0 * margin * size;
        let hit = gap < -slack;
        (hit | ((gap > slack) & ours_suffice & theirs_suffice)).then_some(hit)
    })
}

/// The vertices in order, and then the first eight again.
struct Ring {
    x: [f32; Self::LEN],
    y: [f32; Self::LEN],
}

impl Ring {
    const MOST: usize = RING_BLOCKS * LANES;
    const LEN: usize = Self::MOST + LANES;
    const BLANK: Self = Self { x: [0.0; Self::LEN], y: [0.0; Self::LEN] };

    /// Fills it about the shape's position, with x along `axis`. Returns the greatest x.
    #[inline(always)]
    fn lay_out<S: Simd>(&mut self, simd: S, mesh: &Mesh, frame: &Frame, axis: Vec2) -> f32 {
        let (along, across) = (frame.back(axis), frame.back(Vec2::new(-axis.y, axis.x)));
        let mut front = splat(simd, f32::NEG_INFINITY);
        for (index, block) in (0..RING_BLOCKS).zip(&mesh.blocks) {
            let (x, y) = (load(simd, &block.ax), load(simd, &block.ay));
            let (x, y) = (x * along.x + y * along.y, x * across.x + y * across.y);
            x.store_slice(&mut self.x[index * LANES..][..LANES]);
            y.store_slice(&mut self.y[index * LANES..][..LANES]);
            front = front.max(x);
        }
        let count = usize::from(mesh.ring).min(Self::MOST);
        self.x.copy_within(..LANES, count);
        self.y.copy_within(..LANES, count);
        front.reduce_max()
    }

    /// The first of eight edges around the foremost vertex; and whether all the other edges, and
    /// so some vertex, are more than `depth` behind it.
    #[inline(always)]
    fn window<S: Simd>(&self, simd: S, mesh: &Mesh, front: f32, depth: f32) -> (usize, bool) {
        let (mut foremost, mut near) = (0, 0);
        for index in 0..RING_BLOCKS.min(mesh.blocks.len()) {
            let x = f32x8::from_slice(simd, &self.x[index * LANES..][..LANES]);
            foremost |= x.simd_eq(front).to_bitmask() << (index * LANES);
            near |= x.simd_ge(front - depth).to_bitmask() << (index * LANES);
        }
        let count = u32::from(mesh.ring);
        let (all, back) = ((1 << count) - 1, (count / 2).min(LANES as u32 / 2));
        let start = foremost.trailing_zeros() + count - back;
        let start = start.min(start.wrapping_sub(count));
        let near = ((near & all) * ((1 << count) + 1)) >> start & all;
        (start as usize % Self::MOST, near & !0b1111_1110 == 0)
    }
}

/// Of every two edges in the windows: positive if one is wholly to a side of the other's line, and
/// negative if they cross. It is four times the area that the deciding end makes with that line.
#[inline(always)]
fn least_gap<S: Simd>(simd: S, [a, b]: [&Ring; 2], [i, j]: [usize; 2], distance: f32) -> f32 {
    // The second is turned half round, into the first one's layout.
    let (x, y) =
        (f32x8::from_slice(simd, &b.x[j..][..LANES]), f32x8::from_slice(simd, &b.y[j..][..LANES]));
    let ex = x - f32x8::from_slice(simd, &b.x[j + 1..][..LANES]);
    let ey = y - f32x8::from_slice(simd, &b.y[j + 1..][..LANES]);
    let x = x - distance;
    // From the start of each of their edges to one of our vertices.
    let (mut wx, mut wy) = (x + a.x[i], y + a.y[i]);
    let (mut side, mut least) = (ex * wy - ey * wx, splat(simd, f32::INFINITY));
    for vertex in i + 1..i + 1 + LANES {
        let (next_x, next_y) = (x + a.x[vertex], y + a.y[vertex]);
        let next_side = ex * next_y - ey * next_x;
        // Their start's side of our edge. Their end's is `turn` more.
        let (start, turn) = (wx * next_y - wy * next_x, side - next_side);
        let farther = (side + next_side).abs().max((start + start + turn).abs());
        least = least.min(farther - turn.abs());
        (wx, wy, side) = (next_x, next_y, next_side);
    }
    least.reduce_min()
}
