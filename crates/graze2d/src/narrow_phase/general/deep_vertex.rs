//! Vertices that lie deep in the other part, for the penetration search of long outlines.
//!
//! A vertex at depth d stays inside for any displacement shorter than d, so it rules out a whole
//! circle of displacements, where two short edges that cross rule out a sliver. A deep vertex is
//! found by a pattern search along the outline. It need not be the deepest.

use super::intersection::encloses;
use super::shape_pair::{EdgeId, PartView};
use crate::math::{Aabb, DVec2, sqrt};
use crate::shape::{Branch, Tree};

/// The work of testing a point against one block, in the search's units of one pair of edges.
const BLOCK_WORK: usize = 16;

/// The squared distance from a point to a part's nearest edge, and that edge.
fn nearest_edge(part: &PartView<'_>, point: DVec2, work: &mut usize) -> (f64, EdgeId) {
    let mut best = (f64::INFINITY, EdgeId { block: part.part.blocks.start, lane: 0 });
    descend(part, part.tree(), point, &mut best, work);
    best
}

fn descend(
    part: &PartView<'_>,
    tree: Tree<'_>,
    point: DVec2,
    best: &mut (f64, EdgeId),
    work: &mut usize,
) {
    match tree.branch() {
        Branch::Item(block) => {
            *work += BLOCK_WORK;
            for (lane, edge) in part.edges(block).iter().enumerate() {
                let squared = (edge.nearest(point) - point).length_squared();
                if squared < best.0 {
                    *best = (squared, EdgeId { block, lane });
                }
            }
        }
        Branch::Children(halves) => {
            let gaps =
                halves.map(|half| Aabb::around(point, 0.0).gap_squared(part.aabb(half.aabb())));
            let first = usize::from(gaps[1] < gaps[0]);
            for next in [first, 1 - first] {
                if gaps[next] < best.0 {
                    descend(part, halves[next], point, best, work);
                }
            }
        }
    }
}

/// How far a vertex of `own` can move and surely still overlap `other`; negative if it does not.
pub fn depth(own: &PartView<'_>, vertex: EdgeId, other: &PartView<'_>, work: &mut usize) -> f64 {
    let point = own.edge(vertex).a;
    let distance = sqrt(nearest_edge(other, point, work).0);
    let radii = own.radius + other.radius - 4.0 * own.slop;
    if encloses(other, point) { radii + distance } else { radii - distance }
}

/// A deep vertex of `own` and its depth, from the stretch of outline that passes `near` a point.
pub fn deep_vertex(
    own: &PartView<'_>,
    other: &PartView<'_>,
    near: DVec2,
    work: &mut usize,
) -> (f64, EdgeId) {
    let (start, blocks) = (nearest_edge(own, near, work).1, &own.part.blocks);
    let mut best = (depth(own, start, other, work), start);
    let mut try_vertex = |vertex: EdgeId, best: &mut (f64, EdgeId)| {
        let found = depth(own, vertex, other, work);
        if found > best.0 {
            *best = (found, vertex);
        }
        found > 0.0
    };
    let stepped = |from: EdgeId, step: usize, is_back: bool| {
        let step = if is_back { blocks.len() - step } else { step };
        EdgeId { block: blocks.start + (from.block - blocks.start + step) % blocks.len(), lane: 0 }
    };
    // Steps double each way until the outline has come out again, and then halve around the best.
    let mut longest = 0;
    for is_back in [false, true] {
        let (mut step, mut misses) = (1, 0);
        while step < blocks.len() && misses < 2 {
            match try_vertex(stepped(start, step, is_back), &mut best) {
                true => (longest, misses) = (longest.max(step), 0),
                false => misses += 1,
            }
            step *= 2;
        }
    }
    while longest > 1 {
        longest /= 2;
        for vertex in [false, true].map(|is_back| stepped(best.1, longest, is_back)) {
            try_vertex(vertex, &mut best);
        }
    }
    let block = best.1.block;
    for lane in 0..own.shape.compiled.blocks[block].len {
        try_vertex(EdgeId { block, lane }, &mut best);
    }
    best
}
