//! The index that persists: a grid sized to the typical box, in which each cell is a tree of
//! packets. An even scene needs one packet a cell; a crowded cell grows a tree, and boxes too big
//! for the cells share one, so no scene is worse than logarithmic.

mod bvh;
mod first_candidate;
mod node;
mod query;
mod ray_packet;

pub use first_candidate::FirstCandidate;
pub use ray_packet::RAYS;

use super::cells::Cells;
use super::sample::TypicalBoxes;
use crate::math::simd::{LANES, prefetch};
use crate::math::tolerance::{F32_ROUNDING, MIN_CELL};
use crate::math::{DVec2, Ordered, Rect, sqrt};
use crate::support::buffers::make_room;
use alloc::vec::Vec;
use bvh::{Builder, Entry};
use node::{CHILD, Node};

/// With an item's slot: whether this cell is in its first column and its first row. A query takes
/// an item only from the first cell that they share.
const FIRST: [u32; 2] = [1 << 29, 1 << 30];
const BRANCH: u32 = CHILD | FIRST[0] | FIRST[1];

/// A box over more cells than this, either way, is too big for them.
const WIDEST: u32 = 3;
/// A box is also in the cells within this share of a side, so that rays may walk them in `f32`.
const CELL_MARGIN: f64 = 1.0 / 128.0;
const DEEPEST: usize = 32;
/// The most packets that a removal searches. Among many boxes in one place, it may take more.
const REMOVAL_BUDGET: u32 = 64;

pub struct Grid {
    cells: Cells,
    /// The root for big boxes, then the root of each cell, then the rest.
    nodes: Vec<Node>,
    /// Each slot's box; empty if it is not in the grid.
    aabbs: Vec<Rect>,
    stats: Stats,
    /// While it is built: the boxes in each cell, and the items of those that need a tree.
    counts: Vec<u32>,
    crowded: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Stats {
    len: usize,
    big: usize,
    /// The most boxes that a cell had when it was built.
    deepest: usize,
    /// Items that a removal did not find. They are offered to queries until the next rebuild.
    stale: usize,
    /// Holds every box, and some that are gone.
    bounds: Rect,
    /// The tree levels that insertions may still pass before a rebuild is cheaper.
    credit: usize,
    /// The most packets before a rebuild.
    room: usize,
}

impl Stats {
    const NONE: Self =
        Self { len: 0, big: 0, deepest: 0, stale: 0, bounds: Rect::EMPTY, credit: 0, room: 0 };
}

impl Default for Grid {
    fn default() -> Self {
        let (nodes, aabbs, counts, crowded) = Default::default();
        Self { cells: Cells::ONE, nodes, aabbs, stats: Stats::NONE, counts, crowded }
    }
}

impl Grid {
    pub fn copy_from(&mut self, other: &Self) {
        (self.cells, self.stats) = (other.cells, other.stats);
        make_room(&mut self.nodes, other.stats.room);
        self.nodes.clone_from(&other.nodes);
        self.aabbs.clone_from(&other.aabbs);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.stats.len
    }

    /// A box around all the boxes, or an empty one.
    #[inline]
    pub fn bounds(&self) -> &Rect {
        &self.stats.bounds
    }

    /// The side of a cell, if there are several.
    pub fn cell_size(&self) -> Option<f64> {
        (self.cells.len() > 1).then(|| 1.0 / self.cells.density.x)
    }

    /// Visits the root packet of each tree that holds `rect`, with the item's flags there.
    #[inline]
    fn each_root(cells: &Cells, rect: &Rect, mut visit: impl FnMut(usize, u32)) {
        let pad = DVec2::splat(cells.rounding);
        let ([left, bottom], [right, top]) =
            (cells.of(rect.min.to_f64() - pad), cells.of(rect.max.to_f64() + pad));
        if right - left >= WIDEST || top - bottom >= WIDEST {
            return visit(0, FIRST[0] | FIRST[1]);
        }
        for y in bottom..top + 1 {
            for x in left..right + 1 {
                visit(
                    1 + cells.index([x, y]),
                    (u32::from(x == left) * FIRST[0]) | (u32::from(y == bottom) * FIRST[1]),
                );
            }
        }
    }

    /// Starts afresh with the box of each slot, which may be empty, and its layers, which then may
    /// not be none.
    pub fn rebuild(
        &mut self,
        proxies: usize,
        rect_of: impl Fn(u32) -> Rect,
        layers_of: impl Fn(u32) -> u32,
    ) {
        self.aabbs.clear();
        make_room(&mut self.aabbs, proxies);
        self.aabbs.extend((0..proxies as u32).map(rect_of));
        let present = (0..).zip(&self.aabbs).filter(|(_, rect)| !rect.is_empty());
        let (len, bounds) = present
            .clone()
            .fold((0, Rect::EMPTY), |(len, all), (_, rect)| (len + 1, all.union(rect)));
        self.cells = if len <= LANES * LANES { Cells::ONE } else { self.fit_cells(len, &bounds) };

        let roots = 1 + self.cells.len();
        self.nodes.clear();
        make_room(&mut self.nodes, roots + roots / 16);
        self.nodes.resize(roots, Node::EMPTY);
        self.counts.clear();
        self.counts.resize(roots, 0);
        self.crowded.clear();
        for (proxy, rect) in present {
            Self::each_root(&self.cells, rect, |root, flags| {
                let (count, node) = (&mut self.counts[root], &mut self.nodes[root]);
                match *count as usize {
                    lane @ ..LANES => node.set(lane, *rect, layers_of(proxy), proxy | flags),
                    LANES => {
                        let items = node.items.into_iter().chain([proxy | flags]);
                        self.crowded.extend(items.map(|item| Entry { root: root as u32, item }));
                    }
                    _ => self.crowded.push(Entry { root: root as u32, item: proxy | flags }),
                }
                *count += 1;
            });
        }

        self.crowded.sort_unstable_by_key(|entry| entry.root);
        let mut builder = Builder { nodes: &mut self.nodes, aabbs: &self.aabbs, layers_of };
        for entries in self.crowded.chunk_by_mut(|a, b| a.root == b.root) {
            builder.nodes[entries[0].root as usize] = Node::EMPTY;
            builder.fill(entries[0].root as usize, entries);
        }
        let deepest = self.counts[1..].iter().max().map_or(0, |&most| most as usize);
        // Room for the trees that insertions add.
        let room = self.nodes.len() + self.nodes.len() / 16 + 2;
        if room > self.nodes.capacity() {
            self.nodes.reserve_exact(room + room / 64 - self.nodes.len());
        }
        self.stats = Stats {
            len,
            big: self.counts[0] as usize,
            deepest,
            stale: 0,
            bounds,
            credit: 32 * len + 64,
            room,
        };
    }

    /// Starts afresh with up to eight slots' boxes and layers, with none of the fixed cost of
    /// sorting into cells.
    #[inline]
    pub fn rebuild_few(&mut self, proxies: &[(Rect, u32)]) {
        if self.nodes.len() != 2 {
            self.nodes.resize(2, Node::EMPTY);
        }
        self.aabbs.clear();
        self.aabbs.extend(proxies.iter().map(|proxy| proxy.0));
        let (mut len, mut bounds) = (0, Rect::EMPTY);
        self.nodes[0].layers = [0; LANES];
        let node = &mut self.nodes[1];
        node.layers = [0; LANES];
        for (lane, &(rect, layers)) in (0..LANES).zip(proxies).filter(|proxy| !proxy.1.0.is_empty())
        {
            node.set(lane, rect, layers, lane as u32 | FIRST[0] | FIRST[1]);
            (len, bounds) = (len + 1, bounds.union(&rect));
        }
        (self.cells, self.stats) = (Cells::ONE, Stats { len, bounds, room: 2, ..Stats::NONE });
    }

    /// Two or three boxes to a cell, and no cell smaller than the typical box.
    fn fit_cells(&self, len: usize, all: &Rect) -> Cells {
        let TypicalBoxes { bounds, size } =
            TypicalBoxes::of(self.aabbs.len(), |proxy| self.aabbs[proxy]);
        let (min, max) = (
            bounds.min.to_f64().at_least(all.min.to_f64()),
            bounds.max.to_f64().at_most(all.max.to_f64()),
        );
        let (span, cells) = ((max - min).at_least(DVec2::ZERO), len as f64 / 2.5);
        let side = sqrt(span.x * span.y / cells).at_least(span.largest() / cells);
        let rounding = f64::from(F32_ROUNDING) * (min.largest() + span.largest());
        let side = side
            .at_least(1.5 * DVec2::from(size).largest())
            .at_least(16.0 * rounding + f64::from(MIN_CELL));
        let count = [span.x, span.y].map(|span| (span / side) as u32 + 1);
        Cells {
            origin: min,
            density: DVec2::splat(1.0 / side),
            count,
            rounding: rounding + CELL_MARGIN * side,
        }
    }

    /// Adds a slot that is not in the grid. Returns false if the grid must be rebuilt first, and
    /// then it is of no use until it is.
    #[must_use]
    pub fn insert(&mut self, proxy: u32, rect: Rect, layers: u32) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        if proxy as usize >= self.aabbs.len() {
            make_room(&mut self.aabbs, proxy as usize + 1);
            self.aabbs.resize(proxy as usize + 1, Rect::EMPTY);
        }
        self.aabbs[proxy as usize] = rect;
        self.stats.len += 1;
        self.stats.bounds = self.stats.bounds.union(&rect);
        let mut fits = true;
        Self::each_root(&{ self.cells }, &rect, |root, flags| {
            self.stats.big += usize::from(root == 0);
            fits = fits && self.insert_under(root, rect, layers, proxy | flags);
        });
        fits
    }

    fn insert_under(&mut self, mut at: usize, rect: Rect, layers: u32, item: u32) -> bool {
        for depth in 0..DEEPEST as u32 {
            let next = self.nodes.len();
            let node = &mut self.nodes[at];
            if let Some(lane) = node.layers.iter().position(|&layers| layers == 0) {
                node.set(lane, rect, layers, item);
                return true;
            }
            if self.stats.credit == 0 || next >= self.stats.room {
                break;
            }
            self.stats.credit -= 1;
            let girth = |rect: Rect| rect.size().x + rect.size().y;
            let cost = |lane: &usize| {
                let spared =
                    if node.items[*lane] & CHILD == 0 { 0.0 } else { girth(node.rect(*lane)) };
                girth(node.rect(*lane).union(&rect)) - spared
            };
            // Ties are scattered, or boxes in one place would make one long branch.
            let first = (item.wrapping_mul(0x9e37_79b9).rotate_left(3 * depth) >> 29) as usize;
            let lanes = (first..first + LANES).map(|lane| lane % LANES);
            let lane = lanes.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
            let (old_rect, old_layers, old) =
                (node.rect(lane), node.layers[lane], node.items[lane]);
            at = if old & CHILD == 0 { next } else { (old & !BRANCH) as usize };
            node.set(lane, old_rect.union(&rect), old_layers | layers, at as u32 | BRANCH);
            if at == next {
                self.nodes.push(Node::EMPTY);
                self.nodes[at].set(0, old_rect, old_layers, old);
            }
        }
        false
    }

    /// Does nothing if the slot is not in the grid. Returns false if a rebuild is due.
    #[inline]
    #[must_use]
    pub fn remove(&mut self, proxy: u32) -> bool {
        let Some(aabbs) = self.aabbs.get_mut(proxy as usize).filter(|rect| !rect.is_empty()) else {
            return true;
        };
        let rect = core::mem::replace(aabbs, Rect::EMPTY);
        self.stats.len -= 1;
        Self::each_root(&{ self.cells }, &rect, |root, flags| {
            self.stats.big -= usize::from(root == 0);
            let found = self.remove_under(root, &rect, proxy | flags, &mut { REMOVAL_BUDGET });
            self.stats.stale += usize::from(!found);
        });
        self.stats.stale <= self.stats.len
    }

    fn remove_under(&mut self, at: usize, rect: &Rect, item: u32, budget: &mut u32) -> bool {
        *budget -= 1;
        let node = &mut self.nodes[at];
        if let Some(lane) =
            (0..LANES).find(|&lane| node.items[lane] == item && node.layers[lane] != 0)
        {
            node.layers[lane] = 0;
            return true;
        }
        (0..LANES).any(|lane| {
            let (child, around) = (self.nodes[at].items[lane], self.nodes[at].rect(lane));
            let holds = child & CHILD != 0 && around.union(rect) == around;
            holds
                && *budget > 0
                && self.remove_under((child & !BRANCH) as usize, rect, item, budget)
        })
    }

    /// Starts to load a proxy's stored box.
    #[inline]
    pub fn prefetch_proxy(&self, proxy: u32) {
        self.aabbs.get(proxy as usize).into_iter().for_each(prefetch);
    }

    /// Starts to load the cells that a proxy leaves, and those that it enters on its way to `aabb`.
    #[inline]
    pub fn prefetch_move(&self, proxy: u32, aabb: &Rect) {
        let both = self.aabbs.get(proxy as usize).into_iter().chain([aabb]);
        for aabb in both.filter(|aabb| !aabb.is_empty() && self.cells.len() > 1) {
            Self::each_root(&self.cells, aabb, |root, _| prefetch(&self.nodes[root]));
        }
    }

    /// Each slot's box, or an empty one.
    #[inline]
    pub fn boxes(&self) -> &[Rect] {
        &self.aabbs
    }
}
