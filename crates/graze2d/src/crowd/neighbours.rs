//! The pairs of members that are near each other, by a spatial hash of their bounding circles.
//!
//! A cell holds any usual member, so each looks only at its own cell and four beside it. The rest
//! ask a grid: those that are large or at the seam of a wrapped world, and all if a cell is
//! crowded. The pairs come out sorted, and include every two whose neighbourhoods overlap.

use super::member::Member;
use crate::broad_phase::{Grid, Layers, PairKey, Sorter};
use crate::math::tolerance::{F32_ROUNDING, MIN_CELL, ROUND_UP};
use crate::math::{Ordered, Rect, Vec2, Wrap, floor};
use crate::support::buffers::{self, into_starts, scratch};
use alloc::vec::Vec;

/// A member is usual if its radius is at most this many times the mean.
const USUAL_RADIUS: f64 = 1.5;
/// The most members in a bucket. Past that, the grid's layers may rule out most pairs.
const CROWDED: u32 = 64;

/// A member's neighbourhood, rounded outwards.
#[derive(Clone, Copy, Default)]
struct Entry {
    center: Vec2,
    radius: f32,
    member: u32,
    bucket: u32,
}

#[derive(Default)]
pub struct NeighbourSearch {
    /// The usual members, and the same in the order of their buckets.
    unsorted: Vec<Entry>,
    entries: Vec<Entry>,
    /// Where each bucket ends.
    ends: Vec<u32>,
    unusual: Vec<u32>,
    grid: Grid,
    sorter: Sorter,
    pairs: Vec<PairKey>,
}

impl NeighbourSearch {
    pub fn find(&mut self, members: &[Member], wrap: Wrap) -> &[PairKey] {
        self.pairs.clear();
        let width = self.sort_into_buckets(members, wrap);
        self.pair_usual(width);
        if !self.unusual.is_empty() {
            self.pair_unusual(members, wrap);
        }
        self.sorter.sort(&mut self.pairs, members.len());
        &self.pairs
    }

    /// Returns the step from a cell's bucket to that of the cell in the next row.
    fn sort_into_buckets(&mut self, members: &[Member], wrap: Wrap) -> usize {
        let solid = || (0..).zip(members).filter(|(_, member)| member.layers.mask != 0);
        let (sum, count) =
            solid().fold((0.0, 0u32), |(sum, count), (_, it)| (sum + it.bounds.radius, count + 1));
        let (largest, interior) = (USUAL_RADIUS * sum / f64::from(count), wrap.interior());
        self.unsorted.clear();
        self.unusual.clear();
        let mut side = MIN_CELL;
        for (member, it) in solid() {
            let aabb = it.neighbourhood();
            if it.bounds.radius > largest || (wrap.is_on() && !interior.contains(&aabb.outward())) {
                buffers::push(&mut self.unusual, member);
                continue;
            }
            let radius =
                aabb.half.x as f32 * ROUND_UP + F32_ROUNDING * aabb.center.largest() as f32;
            side = side.at_least(2.0 * radius);
            buffers::push(
                &mut self.unsorted,
                Entry { center: aabb.center.to_f32(), radius, member, bucket: 0 },
            );
        }

        let buckets = (self.unsorted.len() + 16).next_power_of_two();
        let (width, density) = (buckets.isqrt() | 1, 1.0 / f64::from(side));
        let ends = scratch(&mut self.ends, buckets);
        ends.fill(0);
        for Entry { center, bucket, .. } in &mut self.unsorted {
            let [x, y] = center.to_array().map(|at| floor(f64::from(at) * density) as usize);
            *bucket = (x.wrapping_add(y.wrapping_mul(width)) & (buckets - 1)) as u32;
            ends[*bucket as usize] += 1;
        }
        if ends.iter().any(|&count| count > CROWDED) {
            self.unsorted
                .drain(..)
                .for_each(|entry| buffers::push(&mut self.unusual, entry.member));
        }
        into_starts(ends);
        let entries = scratch(&mut self.entries, self.unsorted.len());
        for entry @ &Entry { bucket, .. } in &self.unsorted {
            entries[ends[bucket as usize] as usize] = *entry;
            ends[bucket as usize] += 1;
        }
        width
    }

    fn pair_usual(&mut self, width: usize) {
        let (len, buckets) = (self.unsorted.len(), (self.unsorted.len() + 16).next_power_of_two());
        let (entries, ends, mut found) = (&self.entries[..len], &self.ends, 0);
        // Buckets past the last start again from the first, and so do the entries.
        let end = |bucket: usize| {
            ends[bucket & (buckets - 1)] as usize + if bucket < buckets { 0 } else { len }
        };
        for (at, own) in (1..).zip(entries) {
            let room = scratch(&mut self.pairs, found + 5 * CROWDED as usize);
            let bucket = own.bucket as usize;
            for others in [at..end(bucket + 1), end(bucket + width - 2)..end(bucket + width + 1)] {
                for other in others {
                    let other = &entries[if other < len { other } else { other - len }];
                    let (apart, reach) = (own.center - other.center, own.radius + other.radius);
                    room[found] = PairKey::new(own.member, other.member);
                    found += usize::from(apart.x * apart.x + apart.y * apart.y <= reach * reach);
                }
            }
        }
        self.pairs.truncate(found);
    }

    fn pair_unusual(&mut self, members: &[Member], wrap: Wrap) {
        let Self { grid, unusual, pairs, .. } = self;
        let aabb = |index: u32| match &members[index as usize] {
            Member { layers: Layers { mask: 0, .. }, .. } => Rect::EMPTY,
            member => member.neighbourhood().outward(),
        };
        grid.rebuild(members.len(), aabb, |index| members[index as usize].layers.on);
        for &index in &*unusual {
            let (region, mask) =
                (members[index as usize].neighbourhood(), members[index as usize].layers.mask);
            for offset in wrap.images(region, grid.bounds().to_f64()) {
                grid.overlapping(&region.moved(-offset).outward(), mask, &mut |other| {
                    if other != index {
                        buffers::push(pairs, PairKey::new(index, other));
                    }
                });
            }
        }
    }
}
