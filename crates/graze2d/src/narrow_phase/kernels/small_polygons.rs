//! Overlap of two small polygons, convex or not, by edge crossings in `f32`.
//!
//! Both are projected on the axis between their positions, which may separate them. If not, only
//! the edges that reach into the shared interval can cross, and those usually fit one window of
//! eight edges each. Undecided near a touch, or if one polygon may be inside the other.

use super::basis::Basis;
use super::operand::Operand;
use super::verdict::Verdict;
use crate::math::simd::{LANES, OrderedLanes, load, splat, vectorized};
use crate::math::tolerance::{KERNEL_MARGIN, KERNEL_SIZES, MIN_POLYGON_SPAN};
use crate::math::{Ordered, Vec2};
use crate::shape::{EdgeBlock, SMALL_POLYGON_BLOCKS};
use core::hint::select_unpredictable;
use fearless_simd::{f32x8, prelude::*};

/// A part that is a small polygon, and the basis of its shape.
pub struct SmallPolygon<'a> {
    blocks: &'a [EdgeBlock],
    vertices: u8,
    basis: Basis,
}

impl<'a> From<&Operand<'a>> for SmallPolygon<'a> {
    #[inline(always)]
    fn from(part: &Operand<'a>) -> Self {
        Self { blocks: part.blocks(), vertices: part.vertices(), basis: part.basis }
    }
}

/// Whether two polygons overlap. `apart` is the first shape's position minus the second's. It is at
/// most about `size`, the sum of their reaches.
#[inline(never)]
pub fn polygons_overlap(polygons: &[SmallPolygon<'_>; 2], apart: Vec2, size: f32) -> Verdict {
    let [first, second] = polygons;
    let length = apart.x.abs() + apart.y.abs();
    // These limits keep the areas below from underflowing or overflowing `f32`.
    let scale = first.basis.scale.at_least(second.basis.scale);
    let is_large_enough = (length > MIN_POLYGON_SPAN * size) & (size > MIN_POLYGON_SPAN);
    if !(is_large_enough & (size.at_least(scale) < KERNEL_SIZES.end)) {
        return Verdict::Undecided;
    }
    // Each polygon is laid out with x towards the other. The axis is not normalised, so all lengths
    // are multiplied by that of `apart`, and `distance` is its square.
    let (distance, margin) = (apart.dot(apart), KERNEL_MARGIN * (size + length) * length);
    // An area multiplies the rounding of a coordinate by lengths of up to twice the size.
    let slack = 8.0 * margin * (size * length);
    vectorized!(simd => {
        let (mut ours, mut theirs) = (Ring::ZERO, Ring::ZERO);
        let our_front = ours.lay_out(simd, first, -apart);
        let their_front = theirs.lay_out(simd, second, apart);
        let depth = our_front + their_front - distance + margin;
        if depth < 0.0 {
            return Verdict::Miss;
        }
        let a = ours.front(simd, first, our_front, depth);
        let b = theirs.front(simd, second, their_front, depth);
        let mut gap = least_gap(simd, [&ours, &theirs], [a.window, b.window], distance);
        // Try all near blocks if the windows show no crossing and leave out some near edge. It is
        // one comparison, or the compiler would branch on the hit, which is hard to predict.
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

/// The vertices of a ring that reach the other's interval on the axis. Only their edges can cross.
struct Front {
    /// A bit for each near vertex, repeated once so that a shift can wrap round the ring.
    near: u64,
    count: u32,
    /// The first of the eight edges around the foremost vertex.
    window: usize,
}

impl Front {
    /// Whether the window holds both edges of every near vertex. The window's first vertex is then
    /// not near, so the ring is not inside the other.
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
        let firsts = (0..Ring::MAX_VERTICES.min(self.count as usize)).step_by(LANES);
        firsts.filter(|first| self.near >> first & 0x1ff != 0)
    }
}

/// A polygon's vertices in order, and then the first eight again so that a window can wrap round.
struct Ring {
    x: [f32; Self::LEN],
    y: [f32; Self::LEN],
}

impl Ring {
    const MAX_VERTICES: usize = SMALL_POLYGON_BLOCKS * LANES;
    const LEN: usize = Self::MAX_VERTICES + LANES;
    const ZERO: Self = Self { x: [0.0; Self::LEN], y: [0.0; Self::LEN] };

    /// Fills the ring with the vertices about the shape's position, with x along `axis`. Returns
    /// the greatest x.
    #[inline(always)]
    fn lay_out<S: Simd>(&mut self, simd: S, polygon: &SmallPolygon<'_>, axis: Vec2) -> f32 {
        let &SmallPolygon { blocks, vertices, basis } = polygon;
        let along = basis.transposed(axis);
        let across = basis.transposed(Vec2::new(-axis.y, axis.x));
        let mut front = splat(simd, f32::NEG_INFINITY);
        for (index, block) in (0..SMALL_POLYGON_BLOCKS).zip(blocks) {
            let (x, y) = (load(simd, &block.ax), load(simd, &block.ay));
            let (x, y) = (x * along.x + y * along.y, x * across.x + y * across.y);
            x.store_slice(&mut self.x[index * LANES..][..LANES]);
            y.store_slice(&mut self.y[index * LANES..][..LANES]);
            front = front.at_least(x);
        }
        let count = usize::from(vertices).min(Self::MAX_VERTICES);
        self.x.copy_within(..LANES, count);
        self.y.copy_within(..LANES, count);
        front.greatest()
    }

    /// The vertices that are within `depth` of the `front`.
    #[inline(always)]
    fn front<S: Simd>(&self, simd: S, polygon: &SmallPolygon<'_>, front: f32, depth: f32) -> Front {
        let (mut foremost, mut near) = (0, 0);
        for index in 0..SMALL_POLYGON_BLOCKS.min(polygon.blocks.len()) {
            let x = f32x8::from_slice(simd, &self.x[index * LANES..][..LANES]);
            foremost |= x.simd_eq(front).to_bitmask() << (index * LANES);
            near |= x.simd_ge(front - depth).to_bitmask() << (index * LANES);
        }
        let count = u32::from(polygon.vertices);
        let (all, behind) = ((1 << count) - 1, (count / 2).min(LANES as u32 / 2));
        let start = foremost.trailing_zeros() + count - behind;
        let window = start.min(start.wrapping_sub(count)) as usize % Self::MAX_VERTICES;
        Front { near: (near & all) * ((1 << count) + 1), count, window }
    }
}

/// The least gap over all pairs of edges in the windows that start at `i` and `j`. A gap is
/// positive if one edge is wholly to one side of the other's line, and negative if the edges cross.
/// Its magnitude is four times the area that the deciding end makes with that line.
#[inline(always)]
fn least_gap<S: Simd>(simd: S, [a, b]: [&Ring; 2], [i, j]: [usize; 2], distance: f32) -> f32 {
    // The second ring is turned half round, into the first one's layout.
    let x = f32x8::from_slice(simd, &b.x[j..][..LANES]);
    let y = f32x8::from_slice(simd, &b.y[j..][..LANES]);
    let ex = x - f32x8::from_slice(simd, &b.x[j + 1..][..LANES]);
    let ey = y - f32x8::from_slice(simd, &b.y[j + 1..][..LANES]);
    let x = x - distance;
    // w runs from the start of each of the second ring's edges to a vertex of the first.
    let (mut wx, mut wy) = (x + a.x[i], y + a.y[i]);
    let (mut side, mut least) = (ex * wy - ey * wx, splat(simd, f32::INFINITY));
    for vertex in i + 1..i + 1 + LANES {
        let (next_x, next_y) = (x + a.x[vertex], y + a.y[vertex]);
        let next_side = ex * next_y - ey * next_x;
        // Which side of the first ring's edge each start is on. Each end's side is `turn` more.
        let (start, turn) = (wx * next_y - wy * next_x, side - next_side);
        let farther = (side + next_side).abs().at_least((start + start + turn).abs());
        least = least.at_most(farther - turn.abs());
        (wx, wy, side) = (next_x, next_y, next_side);
    }
    least.least()
}
