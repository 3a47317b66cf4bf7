//! The sweep of one strip. A counting sort puts the entries in buckets along one axis, and each
//! entry is tested, eight at a time, against those after it up to the bucket where its AABB ends.
//! If they crowd into few buckets, a full sort comes first. A strip's entries go in, and pair keys
//! come out.

use super::strips::{CONTINUED, StripEntry, Strips};
use crate::broad_phase::lane_hits;
use crate::broad_phase::lane_hits::{LaneHits, MAX_LANE_HITS};
use crate::broad_phase::oriented_box::OrientedBox;
use crate::broad_phase::pair_key::PairKey;
use crate::broad_phase::proxy::{Layers, PROXY_BITS, ProxyId};
use crate::broad_phase::sample::TypicalBoxes;
use crate::math::Ordered;
use crate::math::simd::{LANES, vectorized};
use crate::math::tolerance::{MAX_CELL_NUMBER, MIN_CELL};
use crate::support::buffers::{into_starts, make_ample_room, scratch};
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// The settings that the sweeps of all the strips share.
pub(super) struct Rules<'a> {
    pub typical: TypicalBoxes,
    /// A thread gives up once it has more keys than this.
    pub max_pairs: usize,
    /// A proxy's layers; `None` if all the proxies interact.
    pub layers: Option<&'a (dyn Fn(ProxyId) -> Layers + Sync)>,
    /// The strips that hold the oriented boxes; `None` if there are no oriented boxes.
    pub oriented: Option<&'a [Strips]>,
}

/// One thread's pairs and scratch space. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Sweeper {
    pub keys: Vec<PairKey>,
    pub finished: bool,
    entries: Vec<StripEntry>,
    columns: Columns,
    /// The bucket in which each entry starts, and where each bucket ends.
    starts: Vec<u32>,
    ends: Vec<u32>,
    lane_hits: Vec<LaneHits>,
}

/// The entries in order of their buckets, as a structure of arrays with one vector of padding.
#[derive(Default)]
struct Columns {
    sides: [Vec<f32>; 4],
    /// The terms of the oriented boxes; filled only if there are any.
    oriented_boxes: [Vec<f32>; 4],
    /// The layers and the masks; filled only if some proxies do not interact.
    layers: [Vec<u32>; 2],
    items: Vec<u32>,
    /// The bucket in which each entry stops.
    stops: Vec<u32>,
}

/// Equal intervals of the sweep axis. The first and the last extend outwards without end.
#[derive(Clone, Copy, Default)]
struct Buckets {
    along_y: bool,
    start: f32,
    /// One over the width of a bucket.
    per_width: f32,
    /// The number of the last bucket.
    last: f32,
}

impl Buckets {
    /// Chooses one to three buckets for each entry. The axis is x, unless the entries are far more
    /// spread along y, as they can be where strip numbers wrap around.
    fn fit(entries: &[StripEntry], TypicalBoxes { bounds, size }: &TypicalBoxes) -> Self {
        let (mut least, mut most) = ([f32::MAX; 4], [f32::MIN; 4]);
        for StripEntry { sides, .. } in entries.iter().step_by((1 + entries.len() / 64).min(5)) {
            least = core::array::from_fn(|side| least[side].at_most(sides[side]));
            most = core::array::from_fn(|side| most[side].at_least(sides[side]));
        }
        // The start and the width of the range of the AABBs' minima, without any far outliers.
        let range = |axis: usize, low: f32, high: f32| {
            let has_outliers = most[axis] - least[axis] > 2.0 * (high - low);
            if has_outliers { (low, high - low) } else { (least[axis], most[axis] - least[axis]) }
        };
        let (x, y) = (range(0, bounds.min.x, bounds.max.x), range(1, bounds.min.y, bounds.max.y));
        let along_y = x.1 * size[1] * 16.0 < y.1 * size[0];
        let (start, width) = if along_y { y } else { x };
        let len = entries.len() as f32;
        let count = (width / size[usize::from(along_y)]).at_least(len).at_most(3.0 * len);
        let count = count.at_most(MAX_CELL_NUMBER) as u32 as f32;
        Self { along_y, start, per_width: count / width.at_least(MIN_CELL), last: count - 1.0 }
    }

    #[inline(always)]
    fn of(&self, place: f32) -> u32 {
        // Adding 2²³ leaves the rounded number in the low bits, which is faster than a cast.
        let bucket = ((place - self.start) * self.per_width).at_least(0.0).at_most(self.last);
        (bucket + 8_388_608.0).to_bits() & 0x7f_ffff
    }
}

impl Sweeper {
    /// Appends the pairs of one strip. Gives up and returns false if there are over `max_pairs`, or
    /// if the strip is crowded and layers may rule out most of its pairs.
    pub(super) fn sweep<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [StripEntry]>,
        rules: &Rules<'_>,
    ) -> bool {
        self.entries.clear();
        for run in runs {
            let len = self.entries.len() + run.len();
            make_ample_room(&mut self.entries, len);
            self.entries.extend_from_slice(run);
        }
        self.entries.len() < 2 || self.sweep_entries(rules)
    }

    fn sweep_entries(&mut self, rules: &Rules<'_>) -> bool {
        // Sorting into buckets is enough, unless the entries crowd into a few of them.
        let buckets = Buckets::fit(&self.entries, &rules.typical);
        let (len, found) = (self.entries.len(), self.keys.len());
        self.arrange(buckets, rules);
        if vectorized!(simd => self.scan::<_, false>(simd, buckets, 12 * len, rules)) {
            return true;
        }

        self.keys.truncate(found);
        let axis = usize::from(buckets.along_y);
        self.entries.sort_unstable_by(|a, b| a.sides[axis].total_cmp(&b.sides[axis]));
        self.arrange(buckets, rules);
        let budget = if rules.layers.is_some() { 32 * len } else { usize::MAX };
        vectorized!(simd => self.scan::<_, true>(simd, buckets, budget, rules))
    }

    /// Copies the entries into the columns by a stable counting sort on their buckets.
    fn arrange(&mut self, buckets: Buckets, rules: &Rules<'_>) {
        let (axis, len) = (usize::from(buckets.along_y), self.entries.len());
        let ends = scratch(&mut self.ends, buckets.last as usize + 1);
        ends.fill(0);
        let starts = scratch(&mut self.starts, len);
        for (start, entry) in starts.iter_mut().zip(&self.entries) {
            *start = buckets.of(entry.sides[axis]);
            ends[*start as usize] += 1;
        }
        into_starts(ends);
        let Columns { sides: [min_x, min_y, max_x, max_y], oriented_boxes, layers, items, stops } =
            &mut self.columns;
        let (min_x, min_y) = (scratch(min_x, len + LANES), scratch(min_y, len + LANES));
        let (max_x, max_y) = (scratch(max_x, len + LANES), scratch(max_y, len + LANES));
        let items = scratch(items, len + LANES);
        for (&start, &StripEntry { sides, item }) in starts.iter().zip(&self.entries) {
            let end = &mut ends[start as usize];
            let at = *end as usize;
            *end += 1;
            [min_x[at], min_y[at], max_x[at], max_y[at]] = sides;
            items[at] = item;
        }
        let maxima = if buckets.along_y { max_y } else { max_x };
        for (stop, &max) in scratch(stops, len).iter_mut().zip(&*maxima) {
            *stop = buckets.of(max);
        }
        // The padding overlaps nothing.
        min_x[len..].fill(f32::INFINITY);

        if let Some(strips) = rules.oriented {
            let [a, b, c, d] = oriented_boxes.each_mut().map(|terms| scratch(terms, len + LANES));
            for (at, item) in items[..len].iter_mut().enumerate() {
                let oriented;
                (oriented, *item) = Strips::resolve(strips, *item);
                [a[at], b[at], c[at], d[at]] = oriented.terms;
            }
        }
        if let Some(layers_of) = rules.layers {
            let [ons, masks] = layers.each_mut().map(|column| scratch(column, len + LANES));
            for ((on, mask), item) in ons.iter_mut().zip(masks).zip(&items[..len]) {
                Layers { on: *on, mask: *mask } = layers_of(item & PROXY_BITS);
            }
        }
    }

    /// Sweeps the columns. Each entry may test one vector of eight for free, and the scan returns
    /// false once it has used `budget` more, or found too many pairs. `SORTED` says that the entries
    /// are fully sorted, so that an entry's tests can stop within a bucket.
    #[inline(always)]
    fn scan<S: Simd, const SORTED: bool>(
        &mut self,
        simd: S,
        buckets: Buckets,
        mut budget: usize,
        rules: &Rules<'_>,
    ) -> bool {
        let (len, axis) = (self.entries.len(), usize::from(buckets.along_y));
        let side = |side: usize| &self.columns.sides[side][..len + LANES];
        let (min_x, min_y, max_x, max_y) = (side(0), side(1), side(2), side(3));
        let (starts, stops) = (side(axis), side(axis + 2));
        let (lane_hits, mut count) = (scratch(&mut self.lane_hits, MAX_LANE_HITS), 0);
        let ends = &self.ends[..];
        for (index, &stop) in self.columns.stops[..len].iter().enumerate() {
            let (mut base, end) = (index + 1, ends[stop as usize] as usize);
            loop {
                let lanes = f32x8::from_slice(simd, &min_x[base..base + LANES])
                    .simd_le(max_x[index])
                    & f32x8::from_slice(simd, &max_x[base..base + LANES]).simd_ge(min_x[index])
                    & f32x8::from_slice(simd, &min_y[base..base + LANES]).simd_le(max_y[index])
                    & f32x8::from_slice(simd, &max_y[base..base + LANES]).simd_ge(min_y[index]);
                // Always written, but kept only if a lane is set, so there is no branch.
                let lanes = lanes.to_bitmask() as u32;
                lane_hits[count] = LaneHits { index: index as u32, base: base as u32, lanes };
                count += usize::from(lanes != 0);
                if count == MAX_LANE_HITS {
                    core::hint::cold_path();
                    self.columns.expand(lane_hits, &mut self.keys, rules);
                    count = 0;
                    if self.keys.len() > rules.max_pairs {
                        return false;
                    }
                }
                base += LANES;
                if base >= end || (SORTED && starts[base] > stops[index]) {
                    break;
                }
                let Some(rest) = budget.checked_sub(1) else { return false };
                budget = rest;
            }
        }
        self.columns.expand(&mut lane_hits[..count], &mut self.keys, rules);
        self.keys.len() <= rules.max_pairs
    }
}

impl Columns {
    /// Appends the keys of the lane hits that pass the oriented-box and layer tests.
    #[inline(never)]
    fn expand(&self, mut lane_hits: &mut [LaneHits], keys: &mut Vec<PairKey>, rules: &Rules<'_>) {
        if rules.layers.is_some() {
            let kept = vectorized!(simd => self.test_layers(simd, lane_hits));
            lane_hits = &mut lane_hits[..kept];
        }
        if rules.oriented.is_some() {
            let kept = vectorized!(simd => self.test_oriented_boxes(simd, lane_hits));
            lane_hits = &mut lane_hits[..kept];
        }
        let items = &self.items[..];
        lane_hits::expand(lane_hits, keys, |index, base, lane| {
            let (a, b) = (items[index], items[base + lane]);
            let (is_new, a, b) = (a & b & CONTINUED == 0, a & PROXY_BITS, b & PROXY_BITS);
            (PairKey::new(a, b), is_new & (a != b))
        });
    }

    /// Clears the lanes of entries that do not interact. Moves the lane hits that are left to the
    /// front, and returns how many.
    #[inline(always)]
    fn test_layers<S: Simd>(&self, simd: S, lane_hits: &mut [LaneHits]) -> usize {
        let ([ons, masks], mut kept) = (&self.layers, 0);
        for at in 0..lane_hits.len() {
            let hits = lane_hits[at];
            let (index, base) = (hits.index as usize, hits.base as usize);
            let seen = u32x8::from_slice(simd, &ons[base..base + LANES]) & masks[index];
            let seeing = u32x8::from_slice(simd, &masks[base..base + LANES]) & ons[index];
            let lanes = hits.lanes & !((seen.simd_eq(0) | seeing.simd_eq(0)).to_bitmask() as u32);
            lane_hits[kept] = LaneHits { lanes, ..hits };
            kept += usize::from(lanes != 0);
        }
        kept
    }

    /// Clears the lanes in which either AABB misses the other entry's oriented box. Moves the lane
    /// hits that are left to the front, and returns how many.
    #[inline(always)]
    fn test_oriented_boxes<S: Simd>(&self, simd: S, lane_hits: &mut [LaneHits]) -> usize {
        /// Four columns' values for the entry itself, splatted, and for the eight others.
        #[inline(always)]
        fn gather<S: Simd>(simd: S, columns: [&[f32]; 4], hits: &LaneHits) -> [[f32x8<S>; 4]; 2] {
            let [a, b, c, d] = columns;
            let (index, base) = (hits.index as usize, hits.base as usize);
            let others = [
                f32x8::from_slice(simd, &a[base..base + LANES]),
                f32x8::from_slice(simd, &b[base..base + LANES]),
                f32x8::from_slice(simd, &c[base..base + LANES]),
                f32x8::from_slice(simd, &d[base..base + LANES]),
            ];
            [OrientedBox::splat(simd, [a[index], b[index], c[index], d[index]]), others]
        }
        // The slices have one length, so that one bounds check serves them all.
        let len = self.items.len().min(self.oriented_boxes[0].len());
        let ([a, b, c, d], [e, f, g, h]) = (&self.sides, &self.oriented_boxes);
        let sides = [&a[..len], &b[..len], &c[..len], &d[..len]];
        let terms = [&e[..len], &f[..len], &g[..len], &h[..len]];
        let mut kept = 0;
        for at in 0..lane_hits.len() {
            let hits = lane_hits[at];
            let [own_aabb, aabbs] = gather(simd, sides, &hits);
            let [own_box, boxes] = gather(simd, terms, &hits);
            let near = OrientedBox::meets(own_box, aabbs) & OrientedBox::meets(boxes, own_aabb);
            let lanes = hits.lanes & near.to_bitmask() as u32;
            lane_hits[kept] = LaneHits { lanes, ..hits };
            kept += usize::from(lanes != 0);
        }
        kept
    }
}
