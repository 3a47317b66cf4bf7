//! Two small polygons that reach only a little way into each other, as most that meet do.

use super::basis::Basis;
use super::operand::Operand;
use super::verdict::Verdict;
use crate::math::simd::{LANES, load, splat, vectorized};
use crate::math::tolerance::{KERNEL_MARGIN, KERNEL_SIZES, MIN_POLYGON_SPAN};
use crate::math::{Ordered, Vec2};
use crate::shape::{EdgeBlock, SMALL_POLYGON_BLOCKS};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*};

/// A part that is a small polygon, and the frame of its shape.
pub struct SmallRing<'a> {
    pub blocks: &'a [EdgeBlock],
    pub vertices: u8,
    pub frame: Basis,
}

impl<'a> From<&Operand<'a>> for SmallRing<'a> {
    #[inline(always)]
    fn from(part: &Operand<'a>) -> Self {
        Self { blocks: part.blocks(), vertices: part.vertices(), frame: part.basis }
    }
}

/// Whether two rings overlap; `None` if it is near, or one may be in the other.
/// `apart` is the first's position less the second's, and at most about `size`, their reaches
/// together.
#[inline(never)]
pub fn rings([first, second]: &[SmallRing<'_>; 2], apart: Vec2, size: f32) -> Verdict {
    let length = apart.x.abs() + apart.y.abs();
    // So that the areas below stay within `f32`.
    let scale = first.frame.scale.at_least(second.frame.scale);
    if !((length > MIN_POLYGON_SPAN * size)
        & (size > MIN_POLYGON_SPAN)
        & (size.at_least(scale) < KERNEL_SIZES.end))
    {
        return Verdict::Undecided;
    }
    // Each is laid out with x towards the other, and all lengths times that of `apart`.
    let (distance, margin) = (apart.dot(apart), KERNEL_MARGIN * (size + length) * length);
    // An area multiplies the rounding of a place by lengths of up to twice the size.
    let slack = 8.0 * margin * (size * length);
    vectorized!(simd => {
        let (mut ours, mut theirs) = (Ring::BLANK, Ring::BLANK);
        let our_front = ours.lay_out(simd, first, -apart);
        let their_front = theirs.lay_out(simd, second, apart);
        let depth = our_front + their_front - distance + margin;
        if depth < 0.0 {
            return Verdict::Miss;
        }
        let (a, b) = (ours.front(simd, first, our_front, depth), theirs.front(simd, second, their_front, depth));
        let mut gap = least_gap(simd, [&ours, &theirs], [a.window, b.window], distance);
        // One comparison, or the compiler would branch on the hit, which is a coin's toss.
        if select_unpredictable(a.fits_window() & b.fits_window(), 0, gap.to_bits() as i32) > 0 {
            for i in a.blocks() {
                for j in b.blocks() {
                    gap = gap.at_most(least_gap(simd, [&ours, &theirs], [i, j], distance));
                }
            }
            if gap > slack && (a.is_all() || b.is_all()) {
                return Verdict::Undecided;
            }
        }
        Verdict::new(gap.abs() > slack, gap < 0.0)
    })
}

/// The vertices of a ring that reach as far as the other does. Only their edges can meet it.
struct Front {
    /// A bit for each vertex, twice round.
    near: u64,
    count: u32,
    /// The first of the eight edges around the foremost vertex.
    window: usize,
}

impl Front {
    /// Then also some vertex is not near, so the ring is not inside the other.
    #[inline(always)]
    fn fits_window(&self) -> bool {
        self.near >> self.window & ((1 << self.count) - 1) & !0b1111_1110 == 0
    }

    #[inline(always)]
    fn is_all(&self) -> bool {
        self.near.trailing_ones() >= self.count
    }

    /// The first edge of each block that has a near vertex.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = usize> {
        let firsts = (0..Ring::MOST.min(self.count as usize)).step_by(LANES);
        firsts.filter(|first| self.near >> first & 0x1ff != 0)
    }
}

/// The vertices in order, and then the first eight again.
struct Ring {
    x: [f32; Self::LEN],
    y: [f32; Self::LEN],
}

impl Ring {
    const MOST: usize = SMALL_POLYGON_BLOCKS * LANES;
    const LEN: usize = Self::MOST + LANES;
    const BLANK: Self = Self { x: [0.0; Self::LEN], y: [0.0; Self::LEN] };

    /// Fills it about the shape's position, with x along `axis`. Returns the greatest x.
    #[inline(always)]
    fn lay_out<S: Simd>(
        &mut self,
        simd: S,
        &SmallRing { blocks, vertices, frame }: &SmallRing<'_>,
        axis: Vec2,
    ) -> f32 {
        let (along, across) = (frame.back(axis), frame.back(Vec2::new(-axis.y, axis.x)));
        let mut front = splat(simd, f32::NEG_INFINITY);
        for (index, block) in (0..SMALL_POLYGON_BLOCKS).zip(blocks) {
            let (x, y) = (load(simd, &block.ax), load(simd, &block.ay));
            let (x, y) = (x * along.x + y * along.y, x * across.x + y * across.y);
            x.store_slice(&mut self.x[index * LANES..][..LANES]);
            y.store_slice(&mut self.y[index * LANES..][..LANES]);
            front = front.max(x);
        }
        let count = usize::from(vertices).min(Self::MOST);
        self.x.copy_within(..LANES, count);
        self.y.copy_within(..LANES, count);
        front.reduce_max()
    }

    /// The vertices that are within `depth` of the `front`.
    #[inline(always)]
    fn front<S: Simd>(&self, simd: S, ring: &SmallRing<'_>, front: f32, depth: f32) -> Front {
        let (mut foremost, mut near) = (0, 0);
        for index in 0..SMALL_POLYGON_BLOCKS.min(ring.blocks.len()) {
            let x = f32x8::from_slice(simd, &self.x[index * LANES..][..LANES]);
            foremost |= x.simd_eq(front).to_bitmask() << (index * LANES);
            near |= x.simd_ge(front - depth).to_bitmask() << (index * LANES);
        }
        let count = u32::from(ring.vertices);
        let (all, back) = ((1 << count) - 1, (count / 2).min(LANES as u32 / 2));
        let start = foremost.trailing_zeros() + count - back;
        let window = start.min(start.wrapping_sub(count)) as usize % Self::MOST;
        Front { near: (near & all) * ((1 << count) + 1), count, window }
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
