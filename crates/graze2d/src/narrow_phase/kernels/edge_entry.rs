//! A ray against eight capsules in `f32`: how far a point goes along a path before it is within
//! reach of each edge of a part. The edge that it reaches first is visited first.
//!
//! The caller's reach includes a margin for the rounding here, so each distance is a lower bound of
//! the true one. At that distance the point is within a rounding of the reach.

use super::wide_walk::{Along, Keys, Path};
use crate::math::simd::{LANES, OrderedLanes, load, splat};
use crate::math::tolerance::MIN_DIVISOR;
use crate::shape::{CompiledPart, CompiledShape, EdgeBlock, EdgeSet, FEW_BLOCKS};
use fearless_simd::{prelude::*, u32x8};

/// An edge that a path may run into.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub block: &'a EdgeBlock,
    pub lane: usize,
    /// The length of the path before that.
    pub distance: f32,
}

/// A circle on a path. Its reach includes the radius of the part that it is cast at.
#[derive(Clone, Copy)]
pub struct Ray<'a> {
    pub path: &'a Path,
    pub reach: f32,
    /// An edge that is this near the start is entered there. It is a little more than the reach, or
    /// `None` if no edge is so near.
    pub start_reach: Option<f32>,
}

impl Ray<'_> {
    /// Visits the edges of up to [`FEW_BLOCKS`] that are entered within a length of `limit`.
    /// `visit` returns the length that is still of interest, and so does this.
    #[inline(always)]
    pub fn each_entry<S: Simd>(
        &self,
        simd: S,
        blocks: &[EdgeBlock],
        mut limit: f32,
        mut visit: impl FnMut(Entry<'_>) -> f32,
    ) -> f32 {
        let mut least = u32x8::splat(simd, Keys::NONE);
        let mut keys = [[Keys::NONE; LANES]; FEW_BLOCKS];
        for (group, block) in (0..FEW_BLOCKS).zip(blocks) {
            let found = self.keys_of(simd, block, group);
            (keys[group], least) = (found.to_array(), least.min(found));
        }
        let (mut key, mut left) = (least.reduce_min(), u32::MAX);
        while key <= Keys::last_within(limit) {
            let place = Keys::place(key);
            let (block, lane) = (&blocks[place / LANES], place % LANES);
            if lane < block.len {
                limit = visit(Entry { block, lane, distance: Keys::distance(key) });
            }
            let mut within = 0;
            for (group, keys) in keys.iter().enumerate() {
                let lanes = u32x8::simd_from(simd, *keys).simd_le(Keys::last_within(limit));
                within |= (lanes.to_bitmask() as u32) << (group * LANES);
            }
            left &= within & !(1 << place);
            let Some(&next) = keys.as_flattened().get(left.trailing_zeros() as usize) else {
                break;
            };
            key = next;
        }
        limit
    }

    /// [`each_entry`](Self::each_entry) for all the edges of a part.
    #[inline(always)]
    pub fn each_entry_of<S: Simd>(
        &self,
        simd: S,
        shape: &CompiledShape,
        part: &CompiledPart,
        mut limit: f32,
        mut visit: impl FnMut(Entry<'_>) -> f32,
    ) -> f32 {
        let root = match shape.edge_set(part) {
            EdgeSet::Few(blocks) => return self.each_entry(simd, blocks, limit, visit),
            EdgeSet::Tree(root) => root,
        };
        let mut blocks = Along::new(&shape.wide_nodes, root, self.path, self.reach);
        while let Some(block) = blocks.next(simd, limit) {
            limit = self.each_entry(simd, &shape.blocks[block..=block], limit, &mut visit);
        }
        limit
    }

    #[inline(always)]
    fn keys_of<S: Simd>(&self, simd: S, block: &EdgeBlock, group: usize) -> u32x8<S> {
        let (&Path { from, heading, .. }, reach) = (self.path, self.reach);
        let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
        let (dx, dy) = (load(simd, &block.bx) - ax, load(simd, &block.by) - ay);
        let (x, y) = (ax - from.x, ay - from.y);
        // u runs along the path and v across it, from its start.
        let (u, v) = (x * heading.x + y * heading.y, y * heading.x - x * heading.y);
        let (du, dv) = (dx * heading.x + dy * heading.y, dy * heading.x - dx * heading.y);
        let inverse = load(simd, &block.inverse_length_squared);

        // The share of the edge at which the circle that the path enters first has its centre.
        let rise = du * (inverse.sqrt() * -reach) - v * splat(simd, 1.0).copysign(dv);
        let run = dv.abs().at_least(MIN_DIVISOR);
        let share = rise.at_least(0.0).at_most(run) / run;
        let aside = v + dv * share;
        let depth = (splat(simd, reach * reach) - aside * aside).at_least(0.0).sqrt();
        // An edge that is entered before the start is behind it, and its sign rules it out.
        let crosses = v.at_most(v + dv).simd_le(reach) & v.at_least(v + dv).simd_ge(-reach);
        let mut distance = crosses.select((u + du * share) - depth, splat(simd, -1.0));
        if let Some(reach) = self.start_reach {
            let nearest = (-(x * dx + y * dy) * inverse).at_least(0.0).at_most(1.0);
            let (x, y) = (x + dx * nearest, y + dy * nearest);
            distance = (x * x + y * y).simd_le(reach * reach).select(splat(simd, 0.0), distance);
        }
        Keys::of(simd, distance, group)
    }
}
