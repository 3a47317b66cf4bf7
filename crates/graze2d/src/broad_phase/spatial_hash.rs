//! A spatial hash of the bullets' targets, small enough to stay in the CPU's cache. AABBs go in,
//! and one look-up of a bullet's midpoint gives a linked list of the targets that it may hit. The
//! caller must grow each AABB by the bullets' radius and half their move. The hash is the cell's
//! coordinates modulo the table's size, so memory does not depend on how far the targets are
//! spread.

use super::cells::ROUNDER;
use super::sample::TypicalBoxes;
use crate::math::simd::{LANES, splat};
use crate::math::tolerance::{MAX_CELL_NUMBER, MIN_CELL};
use crate::math::{Ordered, Rect};
use crate::support::buffers::scratch;
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};

#[derive(Default)]
pub struct SpatialHash {
    /// The first link of each cell; 0 if it is empty.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// One over the side of a cell.
    density: f32,
    /// The table's width and height, each a power of two, less one.
    masks: [u32; 2],
}

/// An element of a cell's linked list. `next` is 0 at the end of the list.
#[derive(Clone, Copy, Default)]
struct Link {
    target: u32,
    next: u32,
}

impl SpatialHash {
    /// Rebuilds the table from the targets' AABBs, with no more cells than `bullets` look-ups pay
    /// for. Returns false if the targets lie too densely for a spatial hash to help.
    pub fn rebuild(&mut self, targets: &[Rect], bullets: usize) -> bool {
        let TypicalBoxes { bounds, size } = TypicalBoxes::of(targets.len(), |index| targets[index]);
        let farthest = |aabb: &Rect| aabb.to_f64().center.largest() + aabb.to_f64().half.largest();
        let far = targets.iter().map(farthest).fold(MIN_CELL.into(), f64::at_least) as f32;
        let mut side = (size[0].at_least(size[1]) / 5.0).at_least(2.0 * far / MAX_CELL_NUMBER);
        let max_cells = bullets.clamp(64, 1 << 17) as u64;
        let count = loop {
            let count = [bounds.size().x, bounds.size().y]
                .map(|span| u64::from(((span / side) as u32).min(1 << 20) + 1));
            let count = count.map(u64::next_power_of_two);
            if count[0] * count[1] <= max_cells {
                break count.map(|count| count as u32);
            }
            side *= 1.2;
        };
        (self.density, self.masks) = (1.0 / side, count.map(|count| count - 1));

        let heads = scratch(&mut self.heads, (count[0] * count[1]) as usize);
        heads.fill(0);
        // Link `target + 1` holds only that target. The cells with one target, which are most,
        // share those links.
        self.links.clear();
        self.links.push(Link::default());
        self.links.extend((0..targets.len() as u32).map(|target| Link { target, next: 0 }));
        let max_links = 4 * heads.len() + targets.len();
        for (target, Rect { min, max }) in (0..).zip(targets) {
            let span = |low: f32, high: f32, mask: u32| {
                let [low, high] = [low, high].map(|side| (side * self.density + ROUNDER).to_bits());
                (low..low + (high - low).min(mask) + 1).map(move |cell| (cell & mask) as usize)
            };
            for y in span(min.y, max.y, self.masks[1]) {
                let row = &mut heads[y * count[0] as usize..][..count[0] as usize];
                for x in span(min.x, max.x, self.masks[0]) {
                    let next = core::mem::replace(&mut row[x], target + 1);
                    if next != 0 {
                        row[x] = self.links.len() as u32;
                        self.links.push(Link { target, next });
                    }
                }
            }
            if self.links.len() > max_links {
                return false;
            }
        }
        true
    }

    /// Writes to `found` the index and the first link of each bullet whose midpoint is in an
    /// occupied cell, and returns how many. `moves` is empty for bullets that stand still.
    #[inline(always)]
    pub fn find_occupied<S: Simd, const N: usize>(
        &self,
        simd: S,
        starts: &[[f32; 2]],
        moves: &[[f32; 2]],
        found: &mut [[u32; 2]; N],
    ) -> usize {
        let shift = self.masks[0].count_ones();
        let (groups, rest) = starts.as_flattened().as_chunks::<{ 2 * LANES }>();
        let group_moves = moves.as_flattened().as_chunks::<{ 2 * LANES }>().0;
        let mut cells = [0; N];
        let cell_groups = cells.as_chunks_mut::<LANES>().0;
        for (group, (values, cells)) in groups.iter().zip(cell_groups).enumerate() {
            let mut a = f32x8::from_slice(simd, &values[..LANES]);
            let mut b = f32x8::from_slice(simd, &values[LANES..]);
            if let Some(moves) = group_moves.get(group) {
                a += f32x8::from_slice(simd, &moves[..LANES]) * 0.5;
                b += f32x8::from_slice(simd, &moves[LANES..]) * 0.5;
            }
            let (x, y) = a.deinterleave(b);
            let x = (x * self.density + splat(simd, ROUNDER)).to_bits() & self.masks[0];
            let y = (y * self.density + splat(simd, ROUNDER)).to_bits() & self.masks[1];
            *cells = (x | (y << shift)).to_array();
        }
        for index in starts.len() - rest.len() / 2..starts.len() {
            let [x, y] = [0, 1].map(|axis| {
                let middle =
                    starts[index][axis] + moves.get(index).map_or(0.0, |by| by[axis] * 0.5);
                (middle * self.density + ROUNDER).to_bits() & self.masks[axis]
            });
            cells[index] = x | (y << shift);
        }
        self.look_up(&cells[..starts.len()], found)
    }

    #[inline(never)]
    fn look_up<const N: usize>(&self, cells: &[u32], found: &mut [[u32; 2]; N]) -> usize {
        let (heads, mut count) = (&self.heads[..], 0);
        for (index, &cell) in (0..).zip(cells) {
            // Always written, but kept only if the cell is occupied, so there is no branch.
            let head = heads[cell as usize];
            found[count % N] = [index, head];
            count += usize::from(head != 0);
        }
        count
    }

    /// The target of a link, and the next link, which is 0 after the last.
    #[inline(always)]
    pub fn follow(&self, link: u32) -> (usize, u32) {
        let Link { target, next } = self.links[link as usize];
        (target as usize, next)
    }
}
