//! A node of an eight-wide BVH, with its vector tests: AABB overlap, and the slab test for a moving
//! AABB. Each lane holds an *item*, which is a proxy's id or a child node's index, with flags in
//! the high bits. A child's lane has an AABB and layers that cover all that is under it.

use crate::broad_phase::proxy::PROXY_BITS;
use crate::math::simd::{LANES, Lanes, OrderedLanes, load, splat};
use crate::math::tolerance::{F32_ERROR, F32_ROUNDING, MIN_CELL, MIN_DIVISOR};
use crate::math::{Aabb, DVec2, Ordered, Rect};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};

/// Flags an item that is the index of a child node.
pub const CHILD: u32 = 1 << 31;
/// Flag an item whose cell is in the first column, or the first row, that its AABB covers. They let
/// a query take a proxy only from the first cell that the two share.
const FIRST_COLUMN: u32 = 1 << 29;
const FIRST_ROW: u32 = 1 << 30;
pub const FIRST_CELL: u32 = FIRST_COLUMN | FIRST_ROW;
/// The flags of a child's item. It has them all, so that no query skips it for lack of one.
pub const BRANCH: u32 = CHILD | FIRST_CELL;

#[inline(always)]
pub fn cell_flags(first_column: bool, first_row: bool) -> u32 {
    (u32::from(first_column) * FIRST_COLUMN) | (u32::from(first_row) * FIRST_ROW)
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    /// Min x, min y, max x and max y.
    sides: [Lanes; 4],
    /// The layers of all that is in each lane; 0 if the lane is free.
    pub layers: [u32; LANES],
    pub items: [u32; LANES],
}

impl Node {
    pub const EMPTY: Self =
        Self { sides: [[0.0; LANES]; 4], layers: [0; LANES], items: [0; LANES] };

    #[inline]
    pub fn aabb(&self, lane: usize) -> Rect {
        let [a, b, c, d] = &self.sides;
        Rect::new([a[lane], b[lane]], [c[lane], d[lane]])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, Rect { min, max }: Rect, layers: u32, item: u32) {
        let [a, b, c, d] = &mut self.sides;
        [a[lane], b[lane], c[lane], d[lane]] = [min.x, min.y, max.x, max.y];
        (self.layers[lane], self.items[lane]) = (layers, item);
    }

    /// The index of the node that a lane of [`children`](Self::children) leads to.
    #[inline]
    pub fn child(&self, lane: usize) -> usize {
        (self.items[lane] & !BRANCH) as usize
    }

    /// The union of the AABBs, and of the layers, of the lanes in use.
    pub fn summary(&self) -> (Rect, u32) {
        let used = (0..LANES).filter(|&lane| self.layers[lane] != 0);
        used.fold((Rect::EMPTY, 0), |(aabb, layers), lane| {
            (aabb.union(&self.aabb(lane)), layers | self.layers[lane])
        })
    }

    #[inline(always)]
    fn off_layers<S: Simd>(&self, simd: S, mask: u32) -> mask32x8<S> {
        (u32x8::simd_from(simd, self.layers) & mask).simd_eq(0)
    }

    #[inline(always)]
    pub fn children<S: Simd>(&self, simd: S) -> mask32x8<S> {
        u32x8::simd_from(simd, self.items).cast_signed().simd_lt(0)
    }

    #[inline(always)]
    pub fn proxies<S: Simd>(&self, simd: S) -> i32x8<S> {
        (u32x8::simd_from(simd, self.items) & PROXY_BITS).cast_signed()
    }

    /// The lanes that overlap `aabb`, are on a layer of `mask` and have all of the bits `flags`.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, aabb: &Rect, mask: u32, flags: u32) -> u64 {
        let [min_x, min_y, max_x, max_y] = &self.sides;
        let lanes = load(simd, min_x).simd_le(aabb.max.x)
            & load(simd, min_y).simd_le(aabb.max.y)
            & load(simd, max_x).simd_ge(aabb.min.x)
            & load(simd, max_y).simd_ge(aabb.min.y)
            & (u32x8::simd_from(simd, self.items) & flags).simd_eq(flags);
        (lanes & !self.off_layers(simd, mask)).to_bitmask()
    }

    /// The squared distance from `aabb` to each lane's, and the lanes that are on a layer of `mask`.
    #[inline(always)]
    pub fn gaps_squared<S: Simd>(&self, simd: S, aabb: &Rect, mask: u32) -> (f32x8<S>, u64) {
        let [min_x, min_y, max_x, max_y] = &self.sides;
        let x =
            (load(simd, min_x) - aabb.max.x).at_least(splat(simd, aabb.min.x) - load(simd, max_x));
        let y =
            (load(simd, min_y) - aabb.max.y).at_least(splat(simd, aabb.min.y) - load(simd, max_y));
        let (x, y) = (x.at_least(0.0), y.at_least(0.0));
        (x * x + y * y, (!self.off_layers(simd, mask)).to_bitmask())
    }

    /// The slab test: the time at which the ray enters each lane's AABB. It is infinity for a lane
    /// that the ray does not enter by the time `until`, or that is on no layer of `mask`.
    #[inline(always)]
    pub fn entry_times<S: Simd>(&self, simd: S, ray: &SlabRay, mask: u32, until: f32) -> f32x8<S> {
        let [min_x, min_y, max_x, max_y] = &self.sides;
        let [x, y] = &ray.axes;
        let [left, right] = x.times(load(simd, min_x), load(simd, max_x));
        let [bottom, top] = y.times(load(simd, min_y), load(simd, max_y));
        let enter = left.at_most(right).at_least(bottom.at_most(top)).at_least(0.0);
        let leave = left.at_least(right).at_most(bottom.at_least(top)).at_most(until);
        (enter.simd_le(leave) & !self.off_layers(simd, mask))
            .select(enter, splat(simd, f32::INFINITY))
    }
}

/// A moving AABB set up for the slab test, and grown by more than the test's rounding error.
#[derive(Clone, Copy)]
pub struct SlabRay {
    pub axes: [Axis; 2],
}

/// One axis of a [`SlabRay`]: the AABB's centre at time 0, its half size and its move.
#[derive(Clone, Copy, Default)]
pub struct Axis<T = f32> {
    pub from: T,
    pub half: T,
    /// One over the move.
    pub inverse: T,
}

impl<S: Simd> Axis<f32x8<S>> {
    /// One axis of eight rays, as [`SlabRay::new`] makes it. `length` is |x| + |y| of each move.
    #[inline(always)]
    pub fn of_rays(simd: S, from: f32x8<S>, by: f32x8<S>, length: f32x8<S>) -> Self {
        let half = (length * F32_ERROR + MIN_CELL) + from.abs() * F32_ROUNDING;
        Self { from, half, inverse: splat(simd, 1.0) / by.abs().at_least(MIN_DIVISOR).copysign(by) }
    }
}

impl Axis {
    /// The times at which the ray crosses the two sides of each lane's slab.
    #[inline(always)]
    fn times<S: Simd>(&self, min: f32x8<S>, max: f32x8<S>) -> [f32x8<S>; 2] {
        [(min - self.from - self.half) * self.inverse, (max - self.from + self.half) * self.inverse]
    }
}

impl SlabRay {
    #[inline(always)]
    pub fn new(Aabb { center, half }: Aabb, by: DVec2) -> Self {
        let [from, half, by] = [center.to_f32(), half.to_f32(), by.to_f32()];
        let margin = F32_ERROR * ((by.x.abs() + by.y.abs()) + (half.x + half.y)) + MIN_CELL;
        let axis = |from: f32, half: f32, by: f32| Axis {
            from,
            half: half + (margin + F32_ROUNDING * from.abs()),
            inverse: 1.0 / by.abs().at_least(MIN_DIVISOR).copysign(by),
        };
        Self { axes: [axis(from.x, half.x, by.x), axis(from.y, half.y, by.y)] }
    }
}
