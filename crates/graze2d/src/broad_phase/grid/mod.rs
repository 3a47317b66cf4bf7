//! The persistent index: a uniform grid sized to the typical AABB, in which each cell is the root
//! of an eight-wide BVH. Proxies are inserted and removed one by one, or the grid is rebuilt, and
//! queries visit candidate ids. An even scene needs one node a cell. A crowded cell grows a tree,
//! and big proxies share one more, so no scene is worse than logarithmic.
//!
//! Invariant: a proxy is in every cell that its AABB touches, or else in the big proxies' tree.

mod batch;
mod bvh;
mod first_candidate;
mod layer_pyramid;
mod nearest;
mod node;
mod query;
mod ray_packet;

pub use batch::{Batch, BoxQuery};
pub use first_candidate::FirstCandidate;
pub use ray_packet::PACKET_RAYS;

use super::cells::Cells;
use super::proxy::ProxyId;
use super::sample::{SAMPLES, TypicalBoxes, spread_out};
use crate::math::simd::{LANES, prefetch};
use crate::math::tolerance::{CELL_MARGIN, F32_ROUNDING, MIN_CELL};
use crate::math::{DVec2, Ordered, Rect, sqrt};
use crate::support::buffers::make_room;
use alloc::vec::Vec;
use bvh::{Builder, Entry};
use layer_pyramid::LayerPyramid;
use node::{BRANCH, CHILD, FIRST_CELL, Node, cell_flags};

/// An AABB that spans more cells than this, on either axis, is *big*, and goes in no cell.
const MAX_SPAN: u32 = 3;
/// The most levels that an insertion descends before it asks for a rebuild.
const MAX_DEPTH: usize = 32;
/// The most nodes that a removal searches. Where many AABBs coincide, it may not find its item.
const REMOVAL_BUDGET: u32 = 64;
/// The most rebuilds that keep the cells as they are.
const MAX_CELLS_AGE: u8 = 7;

pub struct Grid {
    cells: Cells,
    /// The root for big proxies, then the root of each cell, then all the other nodes.
    nodes: Vec<Node>,
    /// Each proxy's AABB; empty if the proxy is not in the grid.
    aabbs: Vec<Rect>,
    /// It is read only if there are several cells.
    pyramid: LayerPyramid,
    stats: Stats,
    /// Scratch for a rebuild: the number of items under each root, and the items of the roots that
    /// need more than one node.
    counts: Vec<u32>,
    crowded: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Stats {
    /// The number of proxies, and how many of them are `big`: too large for the cells.
    len: usize,
    big: usize,
    /// The number of ids at the last rebuild, and the most items that any cell then had.
    ids: usize,
    fullest: usize,
    /// The rebuilds since the cells were last fitted.
    cells_age: u8,
    /// Items that a removal did not find. They are offered to queries until the next rebuild.
    stale: usize,
    /// These hold every AABB in the grid, and every layer. A removal does not shrink them.
    bounds: Rect,
    layers: u32,
    /// The tree levels that insertions may still pass before a rebuild is cheaper.
    credit: usize,
    /// The most nodes before a rebuild is due.
    room: usize,
}

impl Stats {
    const NONE: Self = Self {
        len: 0,
        big: 0,
        ids: 0,
        cells_age: 0,
        fullest: 0,
        stale: 0,
        bounds: Rect::EMPTY,
        layers: 0,
        credit: 0,
        room: 0,
    };
}

impl Default for Grid {
    fn default() -> Self {
        let (nodes, aabbs, pyramid, counts, crowded) = Default::default();
        Self { cells: Cells::ONE, nodes, aabbs, pyramid, stats: Stats::NONE, counts, crowded }
    }
}

impl Grid {
    pub fn copy_from(&mut self, other: &Self) {
        (self.cells, self.stats) = (other.cells, other.stats);
        make_room(&mut self.nodes, other.stats.room);
        self.nodes.clone_from(&other.nodes);
        self.aabbs.clone_from(&other.aabbs);
        self.pyramid.copy_from(&other.pyramid);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.stats.len
    }

    /// An AABB around all the proxies. It may be empty if there are none.
    #[inline]
    pub fn bounds(&self) -> &Rect {
        &self.stats.bounds
    }

    /// The layers that any proxy may be on.
    #[inline]
    pub fn layers(&self) -> u32 {
        self.stats.layers
    }

    /// The side of a cell, if there are several.
    pub fn cell_size(&self) -> Option<f64> {
        (self.cells.len() > 1).then(|| 1.0 / self.cells.density.x)
    }

    /// Visits the root node of each tree that `aabb` belongs in, with its item's flags there.
    #[inline]
    fn each_root(cells: &Cells, aabb: &Rect, mut visit: impl FnMut(usize, u32)) {
        let padding = DVec2::splat(cells.padding);
        let [left, bottom] = cells.of(aabb.min.to_f64() - padding);
        let [right, top] = cells.of(aabb.max.to_f64() + padding);
        if right - left >= MAX_SPAN || top - bottom >= MAX_SPAN {
            return visit(0, FIRST_CELL);
        }
        for y in bottom..top + 1 {
            for x in left..right + 1 {
                visit(1 + cells.index([x, y]), cell_flags(x == left, y == bottom));
            }
        }
    }

    /// Rebuilds the grid from the proxies below `count`. A proxy with an empty AABB is left out,
    /// and every other must be on some layer.
    pub fn rebuild(
        &mut self,
        count: usize,
        aabb_of: impl Fn(ProxyId) -> Rect,
        layers_of: impl Fn(ProxyId) -> u32,
    ) {
        self.aabbs.clear();
        make_room(&mut self.aabbs, count);
        self.aabbs.extend((0..count as ProxyId).map(aabb_of));
        self.refit(count, 0..count as ProxyId, layers_of);
    }

    /// Gives a proxy another AABB. The grid must then be [refitted](Self::refit) before any other use.
    #[inline]
    pub fn set_aabb(&mut self, id: ProxyId, aabb: Rect) {
        if id as usize >= self.aabbs.len() {
            make_room(&mut self.aabbs, id as usize + 1);
            self.aabbs.resize(id as usize + 1, Rect::EMPTY);
        }
        self.aabbs[id as usize] = aabb;
    }

    /// Whether the grid was last fitted to about this many ids.
    pub fn suits(&self, count: usize) -> bool {
        (self.stats.ids / 4..=4 * self.stats.ids).contains(&count)
    }

    /// Rebuilds the grid from the AABBs that it has. Those of all but `count` `ids` must be empty.
    pub fn refit(
        &mut self,
        count: usize,
        ids: impl Iterator<Item = ProxyId> + Clone,
        layers_of: impl Fn(ProxyId) -> u32,
    ) {
        let present = ids.filter_map(|id| Some((id, self.aabbs.get(id as usize)?)));
        let present = present.filter(|(_, aabb)| !aabb.is_empty());
        let add = |(len, all): (usize, Rect), (_, aabb)| (len + 1, all.union(aabb));
        let (len, bounds) = present.clone().fold((0, Rect::EMPTY), add);
        // Cells that were fitted to much the same proxies serve for some more rebuilds.
        let Stats { len: old_len, bounds: old, cells_age, .. } = self.stats;
        let drift = (bounds.min - old.min).to_f64().abs() + (bounds.max - old.max).to_f64().abs();
        let keeps_cells = cells_age < MAX_CELLS_AGE
            && self.cells.len() > 1
            && len.abs_diff(old_len) <= len / 64
            && drift.largest() * self.cells.density.x <= 0.25;
        if len <= LANES * LANES {
            self.cells = Cells::ONE;
        } else if !keeps_cells {
            self.cells = fit_cells(len, present.clone().map(|(_, aabb)| *aabb), &bounds);
        }
        let cells_age = if keeps_cells { cells_age + 1 } else { 0 };

        let roots = 1 + self.cells.len();
        self.nodes.clear();
        make_room(&mut self.nodes, roots + roots / 16);
        self.nodes.resize(roots, Node::EMPTY);
        self.counts.clear();
        self.counts.resize(roots, 0);
        self.crowded.clear();
        present.for_each(|(id, aabb)| {
            Self::each_root(&self.cells, aabb, |root, flags| {
                let (count, node) = (&mut self.counts[root], &mut self.nodes[root]);
                // A root takes eight items. With a ninth, all its items go to the BVH builder.
                match *count as usize {
                    lane @ ..LANES => node.set(lane, *aabb, layers_of(id), id | flags),
                    LANES => {
                        let items = node.items.into_iter().chain([id | flags]);
                        self.crowded.extend(items.map(|item| Entry { root: root as u32, item }));
                    }
                    _ => self.crowded.push(Entry { root: root as u32, item: id | flags }),
                }
                *count += 1;
            });
        });

        self.crowded.sort_unstable_by_key(|entry| entry.root);
        let mut builder = Builder { nodes: &mut self.nodes, aabbs: &self.aabbs, layers_of };
        for entries in self.crowded.chunk_by_mut(|a, b| a.root == b.root) {
            builder.nodes[entries[0].root as usize] = Node::EMPTY;
            builder.fill(entries[0].root as usize, entries);
        }
        let layers = |root: &Node| root.layers.iter().fold(0, |all, layers| all | layers);
        // The pyramid reads every cell, unless there is only one.
        let mut all = layers(&self.nodes[0]) | layers(&self.nodes[1]);
        let cells = self.nodes[1..roots].iter().map(layers).inspect(|layers| all |= layers);
        self.pyramid.rebuild(self.cells.count, cells);
        let fullest = self.counts[1..].iter().max().map_or(0, |&most| most as usize);
        // Leaves room for the nodes that insertions add.
        let room = self.nodes.len() + self.nodes.len() / 16 + 2;
        if room > self.nodes.capacity() {
            self.nodes.reserve_exact(room + room / 64 - self.nodes.len());
        }
        let big = self.counts[0] as usize;
        let credit = 32 * len + 64;
        let (ids, layers) = (count, all);
        self.stats =
            Stats { len, big, cells_age, ids, fullest, stale: 0, bounds, layers, credit, room };
    }

    /// Rebuilds the grid as one node, from the AABBs and layers of up to eight proxies. That avoids
    /// the fixed cost of sorting them into cells.
    #[inline]
    pub fn rebuild_few(&mut self, proxies: &[(Rect, u32)]) {
        if self.nodes.len() != 2 {
            self.nodes.resize(2, Node::EMPTY);
        }
        self.aabbs.clear();
        self.aabbs.extend(proxies.iter().map(|&(aabb, _)| aabb));
        let (mut len, mut bounds) = (0, Rect::EMPTY);
        self.nodes[0].layers = [0; LANES];
        let node = &mut self.nodes[1];
        node.layers = [0; LANES];
        let present = (0..LANES).zip(proxies).filter(|(_, (aabb, _))| !aabb.is_empty());
        for (lane, &(aabb, layers)) in present {
            node.set(lane, aabb, layers, lane as u32 | FIRST_CELL);
            (len, bounds) = (len + 1, bounds.union(&aabb));
        }
        let stats = Stats { len, bounds, layers: u32::MAX, room: 2, ..Stats::NONE };
        (self.cells, self.stats) = (Cells::ONE, stats);
    }

    /// Adds a proxy that is not in the grid. Returns false if it does not fit, and the grid must
    /// then be rebuilt before any other use.
    #[must_use]
    pub fn insert(&mut self, id: ProxyId, aabb: Rect, layers: u32) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        self.set_aabb(id, aabb);
        self.stats.len += 1;
        self.stats.bounds = self.stats.bounds.union(&aabb);
        self.stats.layers |= layers;
        let mut fits = true;
        Self::each_root(&{ self.cells }, &aabb, |root, flags| {
            self.stats.big += usize::from(root == 0);
            if let Some(cell) = (root as u32).checked_sub(1) {
                self.pyramid.add([cell % self.cells.count[0], cell / self.cells.count[0]], layers);
            }
            fits = fits && self.insert_under(root, aabb, layers, id | flags);
        });
        fits
    }

    /// Descends from node `at` to a free lane, always by the lane that adds the least perimeter.
    fn insert_under(&mut self, mut at: usize, aabb: Rect, layers: u32, item: u32) -> bool {
        for depth in 0..MAX_DEPTH as u32 {
            let next = self.nodes.len();
            let node = &mut self.nodes[at];
            if let Some(lane) = node.layers.iter().position(|&layers| layers == 0) {
                node.set(lane, aabb, layers, item);
                return true;
            }
            if self.stats.credit == 0 || next >= self.stats.room {
                break;
            }
            self.stats.credit -= 1;
            let half_perimeter = |aabb: Rect| aabb.size().x + aabb.size().y;
            let cost = |&lane: &usize| {
                // A child's lane only grows, but a proxy's lane becomes a whole new node.
                let is_child = node.items[lane] & CHILD != 0;
                let before = if is_child { half_perimeter(node.aabb(lane)) } else { 0.0 };
                half_perimeter(node.aabb(lane).union(&aabb)) - before
            };
            // A hash breaks ties, or coinciding AABBs would make one long branch.
            let first = (item.wrapping_mul(0x9e37_79b9).rotate_left(3 * depth) >> 29) as usize;
            let lanes = (first..first + LANES).map(|lane| lane % LANES);
            let lane = lanes.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
            let (old, old_layers) = (node.items[lane], node.layers[lane]);
            let old_aabb = node.aabb(lane);
            at = if old & CHILD == 0 { next } else { (old & !BRANCH) as usize };
            node.set(lane, old_aabb.union(&aabb), old_layers | layers, at as u32 | BRANCH);
            if at == next {
                self.nodes.push(Node::EMPTY);
                self.nodes[at].set(0, old_aabb, old_layers, old);
            }
        }
        false
    }

    /// Removes a proxy, if it is in the grid. Returns false if a rebuild is due.
    #[inline]
    #[must_use]
    pub fn remove(&mut self, id: ProxyId) -> bool {
        let Some(stored) = self.aabbs.get_mut(id as usize).filter(|aabb| !aabb.is_empty()) else {
            return true;
        };
        let aabb = core::mem::replace(stored, Rect::EMPTY);
        self.stats.len -= 1;
        Self::each_root(&{ self.cells }, &aabb, |root, flags| {
            self.stats.big -= usize::from(root == 0);
            let found = self.remove_under(root, &aabb, id | flags, &mut { REMOVAL_BUDGET });
            self.stats.stale += usize::from(!found);
        });
        self.stats.stale <= self.stats.len
    }

    /// Frees the item's lane in the tree under node `at`. Returns whether it found the item.
    fn remove_under(&mut self, at: usize, aabb: &Rect, item: u32, budget: &mut u32) -> bool {
        *budget -= 1;
        let node = &mut self.nodes[at];
        let is_item = |&lane: &usize| node.items[lane] == item && node.layers[lane] != 0;
        if let Some(lane) = (0..LANES).find(is_item) {
            node.layers[lane] = 0;
            return true;
        }
        (0..LANES).any(|lane| {
            let (child, around) = (self.nodes[at].items[lane], self.nodes[at].aabb(lane));
            let may_hold = child & CHILD != 0 && around.union(aabb) == around && *budget > 0;
            may_hold && self.remove_under((child & !BRANCH) as usize, aabb, item, budget)
        })
    }

    /// Prefetches a proxy's stored AABB.
    #[inline]
    pub fn prefetch_proxy(&self, id: ProxyId) {
        self.aabbs.get(id as usize).into_iter().for_each(prefetch);
    }

    /// Prefetches the cells that a proxy leaves, and those that it enters by moving to `aabb`.
    #[inline]
    pub fn prefetch_move(&self, id: ProxyId, aabb: &Rect) {
        let both = self.aabbs.get(id as usize).into_iter().chain([aabb]);
        for aabb in both.filter(|aabb| !aabb.is_empty() && self.cells.len() > 1) {
            Self::each_root(&self.cells, aabb, |root, _| prefetch(&self.nodes[root]));
        }
    }

    /// Each proxy's AABB; empty if the proxy is not in the grid.
    #[inline]
    pub fn aabbs(&self) -> &[Rect] {
        &self.aabbs
    }
}

/// Chooses cells that hold about 2.5 proxies each, and are at least 1.5 typical AABBs wide.
fn fit_cells(len: usize, aabbs: impl Iterator<Item = Rect>, all: &Rect) -> Cells {
    let TypicalBoxes { bounds, size } = TypicalBoxes::among(spread_out(aabbs, len, SAMPLES));
    let min = bounds.min.to_f64().at_least(all.min.to_f64());
    let max = bounds.max.to_f64().at_most(all.max.to_f64());
    let span = (max - min).at_least(DVec2::ZERO);
    let cells = len as f64 / 2.5;
    let side = sqrt(span.x * span.y / cells).at_least(span.largest() / cells);
    let rounding = f64::from(F32_ROUNDING) * (min.largest() + span.largest());
    let side = side
        .at_least(1.5 * DVec2::from(size).largest())
        .at_least(16.0 * rounding + f64::from(MIN_CELL));
    let count = [span.x, span.y].map(|span| (span / side) as u32 + 1);
    let padding = rounding + CELL_MARGIN * side;
    Cells { origin: min, density: DVec2::splat(1.0 / side), count, padding }
}
