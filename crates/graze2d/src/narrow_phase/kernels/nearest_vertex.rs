//! The vertex of a part that is nearest to a point, within a reach. Vector code in `f32` picks out
//! the vertices that may be in reach, and `f64` compares those, so the answer is exact.

use super::wide_walk::Around;
use crate::math::simd::{OrderedLanes, load, set_lanes, vectorized};
use crate::math::tolerance::F32_ERROR;
use crate::math::{DVec2, Vec2};
use crate::shape::{CompiledPart, CompiledShape, EdgeBlock, EdgeSet};
use fearless_simd::prelude::*;

/// The point, the reach and the vertex are all in the shape's own frame.
#[inline]
pub fn nearest_vertex(
    shape: &CompiledShape,
    part: &CompiledPart,
    point: DVec2,
    reach: f64,
) -> Option<DVec2> {
    let rounded = Vec2::new(point.x as f32, point.y as f32);
    let outer = (reach + f64::from(F32_ERROR) * (reach + point.largest())) as f32;
    let mut search = Search { point, rounded, outer, least: reach * reach, nearest: None };
    match shape.edge_set(part) {
        EdgeSet::Few(blocks) => vectorized!(simd => for block in blocks {
            search.add(simd, block);
        }),
        EdgeSet::Tree(root) => vectorized!(simd => {
            let mut walk = Around::new(&shape.wide_nodes, root, rounded, outer);
            while let Some(block) = walk.next(simd) {
                search.add(simd, &shape.blocks[block]);
            }
        }),
    }
    search.nearest
}

struct Search {
    point: DVec2,
    /// The point in `f32`, and a reach that allows for its rounding.
    rounded: Vec2,
    outer: f32,
    /// The squared distance of the nearest vertex so far, or the squared reach.
    least: f64,
    nearest: Option<DVec2>,
}

impl Search {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, block: &EdgeBlock) {
        let (x, y) =
            (load(simd, &block.ax) - self.rounded.x, load(simd, &block.ay) - self.rounded.y);
        for lane in set_lanes(x.abs().at_least(y.abs()).simd_le(self.outer).to_bitmask()) {
            let vertex = block.start(lane).to_f64();
            let squared = (vertex - self.point).length_squared();
            if squared <= self.least {
                (self.least, self.nearest) = (squared, Some(vertex));
            }
        }
    }
}
