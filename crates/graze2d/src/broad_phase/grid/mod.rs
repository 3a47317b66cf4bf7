//! The index that persists: a grid sized to the typical box, in which each cell is a tree of
//! packets. An even scene needs one packet a cell; a crowded cell grows a tree, and boxes too big
//! for the cells share one, so no scene is worse than logarithmic.

mod bvh;
mod first_candidate;
mod node;
mod query;
mod ray_packet;

pub use first_candidate::Lead;
pub use ray_packet::RAYS;

use super::cells::Cells;
use super::sample::Typical;
use crate::math::simd::LANES;
use crate::math::{Ordered, Rect, Wide, sqrt};
use crate::support::buffers::make_room;
use alloc::vec::Vec;
use bvh::{Builder, Entry};
use node::{CHILD, Packet};

/// With an item's slot: whether this cell is in its first column and its first row. A query takes
/// an item only from the first cell that they share.
const FIRST: [u32; 2] = [1 << 29, 1 << 30];
const BRANCH: u32 = CHILD | FIRST[0] | FIRST[1];

/// A box over more cells than this, either way, is too big for them.
const WIDEST: u32 = 3;
/// A box is also in the cells within this share of a side, so that rays may walk them in `f32`.
const SPILL: f64 = 1.0 / 128.0;
const DEEPEST: usize = 32;
/// The most packets that a removal searches. Among many boxes in one place, it may take more.
const PATIENCE: u32 = 64;

pub struct Grid {
    cells: Cells,
    /// The root for big boxes, then the root of each cell, then the rest.
    packets: Vec<Packet>,
    /// Each slot's box; empty if it is not in the grid.
    stored: Vec<Rect>,
    tally: Tally,
    /// While it is built: the boxes in each cell, and the items of those that need a tree.
    counts: Vec<u32>,
    crowded: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Tally {
    len: usize,
    big: usize,
    /// The most boxes that a cell had when it was built.
    deepest: usize,
    /// Items that a removal did not find. They are offered to queries until the next rebuild.
    ghosts: usize,
    /// Holds every box, and some that are gone.
    bounds: Rect,
    /// The tree levels that insertions may still pass before a rebuild is cheaper.
    credit: usize,
    /// The most packets before a rebuild.
    room: usize,
}

impl Tally {
    const NONE: Self =
        Self { len: 0, big: 0, deepest: 0, ghosts: 0, bounds: Rect::EMPTY, credit: 0, room: 0 };
}

impl Default for Grid {
    fn default() -> Self {
        let (packets, stored, counts, crowded) = Default::default();
        Self { cells: Cells::ONE, packets, stored, tally: Tally::NONE, counts, crowded }
    }
}

impl Grid {
    pub fn copy_from(&mut self, other: &Self) {
        (self.cells, self.tally) = (other.cells, other.tally);
        make_room(&mut self.packets, other.tally.room);
        self.packets.clone_from(&other.packets);
        self.stored.clone_from(&other.stored);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.tally.len
    }

    /// A box around all the boxes, or an empty one.
    #[inline]
    pub fn bounds(&self) -> &Rect {
        &self.tally.bounds
    }

    /// The side of a cell, if there are several.
    pub fn cell_size(&self) -> Option<f64> {
        (self.cells.len() > 1).then(|| 1.0 / self.cells.density.x)
    }

    /// Visits the root packet of each tree that holds `rect`, with the item's flags there.
    #[inline]
    fn homes(cells: &Cells, rect: &Rect, mut visit: impl FnMut(usize, u32)) {
        let pad = Wide::splat(cells.rounding);
        let ([left, bottom], [right, top]) =
            (cells.of(rect.min.wide() - pad), cells.of(rect.max.wide() + pad));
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
        slots: usize,
        rect_of: impl Fn(u32) -> Rect,
        layers_of: impl Fn(u32) -> u32,
    ) {
        self.stored.clear();
        make_room(&mut self.stored, slots);
        self.stored.extend((0..slots as u32).map(rect_of));
        let present = (0..).zip(&self.stored).filter(|(_, rect)| !rect.is_empty());
        let (len, bounds) = present
            .clone()
            .fold((0, Rect::EMPTY), |(len, all), (_, rect)| (len + 1, all.union(rect)));
        self.cells = if len <= LANES * LANES { Cells::ONE } else { self.fit_cells(len, &bounds) };

        let roots = 1 + self.cells.len();
        self.packets.clear();
        make_room(&mut self.packets, roots + roots / 16);
        self.packets.resize(roots, Packet::EMPTY);
        self.counts.clear();
        self.counts.resize(roots, 0);
        self.crowded.clear();
        for (slot, rect) in present {
            Self::homes(&self.cells, rect, |root, flags| {
                let (count, packet) = (&mut self.counts[root], &mut self.packets[root]);
                match *count as usize {
                    lane @ ..LANES => packet.set(lane, *rect, layers_of(slot), slot | flags),
                    LANES => {
                        let items = packet.items.into_iter().chain([slot | flags]);
                        self.crowded.extend(items.map(|item| Entry { root: root as u32, item }));
                    }
                    _ => self.crowded.push(Entry { root: root as u32, item: slot | flags }),
                }
                *count += 1;
            });
        }

        self.crowded.sort_unstable_by_key(|entry| entry.root);
        let mut builder = Builder { packets: &mut self.packets, stored: &self.stored, layers_of };
        for entries in self.crowded.chunk_by_mut(|a, b| a.root == b.root) {
            builder.packets[entries[0].root as usize] = Packet::EMPTY;
            builder.fill(entries[0].root as usize, entries);
        }
        let deepest = self.counts[1..].iter().max().map_or(0, |&most| most as usize);
        // Room for the trees that insertions add.
        let room = self.packets.len() + self.packets.len() / 16 + 2;
        if room > self.packets.capacity() {
            self.packets.reserve_exact(room + room / 64 - self.packets.len());
        }
        self.tally = Tally {
            len,
            big: self.counts[0] as usize,
            deepest,
            ghosts: 0,
            bounds,
            credit: 32 * len + 64,
            room,
        };
    }

    /// Starts afresh with up to eight slots' boxes and layers, with none of the fixed cost of
    /// sorting into cells.
    #[inline]
    pub fn rebuild_few(&mut self, slots: &[(Rect, u32)]) {
        if self.packets.len() != 2 {
            self.packets.resize(2, Packet::EMPTY);
        }
        self.stored.clear();
        self.stored.extend(slots.iter().map(|slot| slot.0));
        let (mut len, mut bounds) = (0, Rect::EMPTY);
        self.packets[0].layers = [0; LANES];
        let packet = &mut self.packets[1];
        packet.layers = [0; LANES];
        for (lane, &(rect, layers)) in (0..LANES).zip(slots).filter(|slot| !slot.1.0.is_empty()) {
            packet.set(lane, rect, layers, lane as u32 | FIRST[0] | FIRST[1]);
            (len, bounds) = (len + 1, bounds.union(&rect));
        }
        (self.cells, self.tally) = (Cells::ONE, Tally { len, bounds, room: 2, ..Tally::NONE });
    }

    /// Two or three boxes to a cell, and no cell smaller than the typical box.
    fn fit_cells(&self, len: usize, all: &Rect) -> Cells {
        let Typical { bounds, size } = Typical::of(self.stored.len(), |slot| self.stored[slot]);
        let (min, max) =
            (bounds.min.wide().at_least(all.min.wide()), bounds.max.wide().at_most(all.max.wide()));
        let (span, cells) = ((max - min).at_least(Wide::ZERO), len as f64 / 2.5);
        let side = sqrt(span.x * span.y / cells).at_least(span.largest() / cells);
        let rounding = 1.2e-7 * (min.largest() + span.largest());
        let side =
            side.at_least(1.5 * Wide::from(size).largest()).at_least(16.0 * rounding + 1e-20);
        let count = [span.x, span.y].map(|span| (span / side) as u32 + 1);
        Cells {
            origin: min,
            density: Wide::splat(1.0 / side),
            count,
            rounding: rounding + SPILL * side,
        }
    }

    /// Adds a slot that is not in the grid. Returns false if the grid must be rebuilt first, and
    /// then it is of no use until it is.
    #[must_use]
    pub fn insert(&mut self, slot: u32, rect: Rect, layers: u32) -> bool {
        if self.packets.is_empty() {
            return false;
        }
        if slot as usize >= self.stored.len() {
            make_room(&mut self.stored, slot as usize + 1);
            self.stored.resize(slot as usize + 1, Rect::EMPTY);
        }
        self.stored[slot as usize] = rect;
        self.tally.len += 1;
        self.tally.bounds = self.tally.bounds.union(&rect);
        let mut fits = true;
        Self::homes(&{ self.cells }, &rect, |root, flags| {
            self.tally.big += usize::from(root == 0);
            fits = fits && self.insert_under(root, rect, layers, slot | flags);
        });
        fits
    }

    fn insert_under(&mut self, mut at: usize, rect: Rect, layers: u32, item: u32) -> bool {
        for depth in 0..DEEPEST as u32 {
            let next = self.packets.len();
            let packet = &mut self.packets[at];
            if let Some(lane) = packet.layers.iter().position(|&layers| layers == 0) {
                packet.set(lane, rect, layers, item);
                return true;
            }
            if self.tally.credit == 0 || next >= self.tally.room {
                break;
            }
            self.tally.credit -= 1;
            let girth = |rect: Rect| rect.size().x + rect.size().y;
            let cost = |lane: &usize| {
                let spared =
                    if packet.items[*lane] & CHILD == 0 { 0.0 } else { girth(packet.rect(*lane)) };
                girth(packet.rect(*lane).union(&rect)) - spared
            };
            // Ties are scattered, or boxes in one place would make one long branch.
            let first = (item.wrapping_mul(0x9e37_79b9).rotate_left(3 * depth) >> 29) as usize;
            let lanes = (first..first + LANES).map(|lane| lane % LANES);
            let lane = lanes.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
            let (old_rect, old_layers, old) =
                (packet.rect(lane), packet.layers[lane], packet.items[lane]);
            at = if old & CHILD == 0 { next } else { (old & !BRANCH) as usize };
            packet.set(lane, old_rect.union(&rect), old_layers | layers, at as u32 | BRANCH);
            if at == next {
                self.packets.push(Packet::EMPTY);
                self.packets[at].set(0, old_rect, old_layers, old);
            }
        }
        false
    }

    /// Does nothing if the slot is not in the grid. Returns false if a rebuild is due.
    #[inline]
    #[must_use]
    pub fn remove(&mut self, slot: u32) -> bool {
        let Some(stored) = self.stored.get_mut(slot as usize).filter(|rect| !rect.is_empty())
        else {
            return true;
        };
        let rect = core::mem::replace(stored, Rect::EMPTY);
        self.tally.len -= 1;
        Self::homes(&{ self.cells }, &rect, |root, flags| {
            self.tally.big -= usize::from(root == 0);
            let found = self.remove_under(root, &rect, slot | flags, &mut { PATIENCE });
            self.tally.ghosts += usize::from(!found);
        });
        self.tally.ghosts <= self.tally.len
    }

    fn remove_under(&mut self, at: usize, rect: &Rect, item: u32, patience: &mut u32) -> bool {
        *patience -= 1;
        let packet = &mut self.packets[at];
        if let Some(lane) =
            (0..LANES).find(|&lane| packet.items[lane] == item && packet.layers[lane] != 0)
        {
            packet.layers[lane] = 0;
            return true;
        }
        (0..LANES).any(|lane| {
            let (child, around) = (self.packets[at].items[lane], self.packets[at].rect(lane));
            let holds = child & CHILD != 0 && around.union(rect) == around;
            holds
                && *patience > 0
                && self.remove_under((child & !BRANCH) as usize, rect, item, patience)
        })
    }

    /// Each slot's box, or an empty one.
    #[inline]
    pub fn boxes(&self) -> &[Rect] {
        &self.stored
    }
}
