//! Quick tests that rule out most of the bullets that the spatial hash does not take: each one's AABB
//! against the world's grid, or against every body of a tiny world. A bullet with a bad number is
//! never ruled out, so that it is reported.

use super::batch::Batch;
use crate::bodies::Bodies;
use crate::limits;
use crate::math::simd::{LANES, vectorized};
use crate::math::tolerance::{BULLET_PADDING, F32_ROUNDING};
use crate::math::{Ordered, Rect, Vec2};
use crate::scene::QueryContext;
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};

/// Of some bullets of a batch, keeps those that may touch a body, or have bad numbers.
#[inline]
pub fn keep_near(context: &QueryContext<'_>, batch: &Batch<'_>, indices: &mut Vec<u16>) {
    if !indices.is_empty() && context.bodies.unindexed().is_empty() {
        let kept = move_near_to_front(context, batch, indices);
        indices.truncate(kept);
    }
}

#[inline(never)]
fn move_near_to_front(context: &QueryContext<'_>, batch: &Batch<'_>, indices: &mut [u16]) -> usize {
    let bodies = context.bodies;
    let (grid, pieces, plain) = (bodies.grid(), context.pieces(), plain_region(bodies));
    let mut kept = 0;
    vectorized!(simd => for place in 0..indices.len() {
        let index = usize::from(indices[place]);
        let (at, by, (radius, mask)) = (batch.at[index], batch.by(index), batch.radius_and_mask(index));
        let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
            let (middle, size) = (at[axis] + by[axis] * 0.5, at[axis].abs() + by[axis].abs() + radius);
            let half = by[axis].abs() * (BULLET_PADDING - 0.5) + size * F32_ROUNDING + radius * BULLET_PADDING;
            (middle - half, middle + half)
        });
        let aabb = &Rect::new([left, bottom], [right, top]);
        let mut is_near = !(plain.contains(aabb) & (by[0].abs().at_least(by[1].abs()) <= limits::COORDINATE))
            || (grid.len() > 0 && grid.may_overlap(simd, aabb, mask));
        for pieces in pieces.clone() {
            is_near |= pieces.grid().may_overlap(simd, aabb, mask);
        }
        // Always written, but kept only if it is near, which is hard to predict.
        indices[kept] = index as u16;
        kept += usize::from(is_near);
    });
    kept
}

/// The region in which a bullet is within the limits, and meets only the bodies' own images.
fn plain_region(bodies: &Bodies) -> Rect {
    let Rect { min, max } = bodies.wrap().clear_of_images(&bodies.bounds().unwrap_or_default());
    let limited = |corner: Vec2| {
        corner.to_array().map(|at| at.at_least(-limits::COORDINATE).at_most(limits::COORDINATE))
    };
    Rect::new(limited(min), limited(max))
}

/// The most bullets that [`near_aabbs`] takes.
pub const MAX_NEAR_BULLETS: usize = 32;

/// A mask in which bit `2 * i` is set if bullet `i` may touch one of the AABBs, or has bad numbers.
#[inline(always)]
pub fn near_aabbs(batch: &Batch<'_>, aabbs: &[Rect]) -> u64 {
    const GROUP: usize = LANES / 2;
    const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
    let (radius, len) = (batch.shared.radius, batch.at.len());
    if len < GROUP || radius > limits::COORDINATE {
        return EVEN_BITS >> (64 - 2 * len);
    }
    vectorized!(simd => {
        let mut near = 0;
        for first in (0..len).step_by(GROUP) {
            // The last group overlaps the one before it. Each lane is one axis of one bullet.
            let group = first.min(len - GROUP)..first.min(len - GROUP) + GROUP;
            let at = f32x8::from_slice(simd, batch.at[group.clone()].as_flattened());
            let by = batch.by.get(group.clone()).unwrap_or(&[[0.0; 2]; GROUP]);
            let by = f32x8::from_slice(simd, by.as_flattened());
            let (middle, size) = (at + by * 0.5, at.abs() + by.abs() + radius);
            let half =
                by.abs() * (BULLET_PADDING - 0.5) + size * F32_ROUNDING + radius * BULLET_PADDING;
            let (low, high) = (middle - half, middle + half);
            let is_sound = size.simd_le(limits::COORDINATE).to_bitmask();
            let mut lanes = !(is_sound & is_sound >> 1);
            for aabb in aabbs {
                let [min, max] = corner_lanes(simd, aabb);
                let axes = (low.simd_le(max) & high.simd_ge(min)).to_bitmask();
                lanes |= axes & axes >> 1;
            }
            near |= (lanes & 0xff & EVEN_BITS) << (2 * group.start);
        }
        near
    })
}

/// The two corners of an AABB, each repeated across the lanes as x, y, x, y and so on.
#[inline(always)]
fn corner_lanes<S: Simd>(simd: S, &Rect { min, max }: &Rect) -> [f32x8<S>; 2] {
    let low = f32x8::from_slice(simd, [[min.x, min.y]; LANES / 2].as_flattened());
    [low, f32x8::from_slice(simd, [[max.x, max.y]; LANES / 2].as_flattened())]
}
