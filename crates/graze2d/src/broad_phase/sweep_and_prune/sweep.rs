//! The sweep of one strip, eight candidates at a time.

use super::lane_hits;
use super::lane_hits::{LaneHits, MAX_LANE_HITS};
use super::strips::{CONTINUED, StripEntry, Strips};
use crate::broad_phase::oriented_box::OrientedBox;
use crate::broad_phase::pair_key::PairKey;
use crate::broad_phase::proxy::PROXY_BITS;
use crate::broad_phase::sample::TypicalBoxes;
use crate::math::Ordered;
use crate::math::simd::{LANES, vectorized};
use crate::math::tolerance::{MAX_CELL_NUMBER, MIN_CELL};
use crate::support::buffers::{into_starts, keep_if, make_ample_room, scratch};
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};

/// What holds for all the strips.
pub(super) struct Rules<'a> {
    pub typical: TypicalBoxes,
    /// The most keys that are wanted of one thread.
    pub most: usize,
    /// Whether two slots interact; `None` if all do.
    pub admit: Option<&'a (dyn Fn(u32, u32) -> bool + Sync)>,
    /// Where the bands are; `None` if there are none.
    pub bands: Option<&'a [Strips]>,
}

/// Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Sweeper {
    pub keys: Vec<PairKey>,
    pub finished: bool,
    entries: Vec<StripEntry>,
    columns: Columns,
    /// Where each bucket ends.
    ends: Vec<u32>,
    lane_hits: Vec<LaneHits>,
}

/// The proxies in order of their buckets, one array for each number.
#[derive(Default)]
struct Columns {
    sides: [Vec<f32>; 4],
    bands: [Vec<f32>; 4],
    slots: Vec<u32>,
}

/// Equal stretches of one axis. Those at the ends take all that lies beyond.
#[derive(Clone, Copy, Default)]
struct Buckets {
    upright: bool,
    start: f32,
    per_width: f32,
    last: f32,
}

impl Buckets {
    /// Along the axis on which the boxes are most spread, which wrapped strips may make y.
    fn fit(entries: &[StripEntry], TypicalBoxes { bounds, size }: &TypicalBoxes) -> Self {
        let (mut least, mut most) = ([f32::MAX; 4], [f32::MIN; 4]);
        for StripEntry { sides, .. } in entries {
            least = core::array::from_fn(|side| least[side].at_most(sides[side]));
            most = core::array::from_fn(|side| most[side].at_least(sides[side]));
        }
        let range = |axis: usize, low: f32, high: f32| {
            let has_strays = most[axis] - least[axis] > 2.0 * (high - low);
            if has_strays { (low, high - low) } else { (least[axis], most[axis] - least[axis]) }
        };
        let (x, y) = (range(0, bounds.min.x, bounds.max.x), range(1, bounds.min.y, bounds.max.y));
        let upright = x.1 * size[1] * 16.0 < y.1 * size[0];
        let ((start, width), len) = (if upright { y } else { x }, entries.len() as f32);
        let count = (width / size[usize::from(upright)]).at_least(len).at_most(3.0 * len);
        let count = count.at_most(MAX_CELL_NUMBER) as u32 as f32;
        Self { upright, start, per_width: count / width.at_least(MIN_CELL), last: count - 1.0 }
    }

    #[inline(always)]
    fn of(&self, place: f32) -> usize {
        // Adding 2²³ leaves the rounded number in the low bits, which is faster than a cast.
        let bucket = ((place - self.start) * self.per_width).at_least(0.0).at_most(self.last);
        ((bucket + 8_388_608.0).to_bits() & 0x7f_ffff) as usize
    }
}

impl Sweeper {
    /// Appends the pairs of one strip. It returns false rather than find more than the most, or try
    /// very many if not all slots interact.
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
        // Sorting into buckets is enough, unless the boxes crowd into a few of them.
        let buckets = Buckets::fit(&self.entries, &rules.typical);
        let (len, found) = (self.entries.len(), self.keys.len());
        self.arrange(buckets, rules);
        if vectorized!(simd => self.scan::<_, false>(simd, buckets, 12 * len, rules)) {
            return true;
        }

        self.keys.truncate(found);
        let axis = usize::from(buckets.upright);
        self.entries.sort_unstable_by(|a, b| a.sides[axis].total_cmp(&b.sides[axis]));
        self.arrange(buckets, rules);
        let budget = if rules.admit.is_some() { 32 * len } else { usize::MAX };
        vectorized!(simd => self.scan::<_, true>(simd, buckets, budget, rules))
    }

    /// A stable counting sort.
    fn arrange(&mut self, buckets: Buckets, rules: &Rules<'_>) {
        let (axis, len) = (usize::from(buckets.upright), self.entries.len());
        let ends = scratch(&mut self.ends, buckets.last as usize + 1);
        ends.fill(0);
        self.entries.iter().for_each(|entry| ends[buckets.of(entry.sides[axis])] += 1);
        into_starts(ends);
        let Columns { sides, bands, slots } = &mut self.columns;
        let [min_x, min_y, max_x, max_y] = sides.each_mut().map(|side| scratch(side, len + LANES));
        let slots = scratch(slots, len + LANES);
        for &StripEntry { sides, proxy } in &self.entries {
            let end = &mut ends[buckets.of(sides[axis])];
            let at = *end as usize;
            *end += 1;
            [min_x[at], min_y[at], max_x[at], max_y[at]] = sides;
            slots[at] = proxy;
        }
        min_x[len..].fill(f32::INFINITY);

        let Some(bins) = rules.bands else { return };
        let [a, b, c, d] = bands.each_mut().map(|terms| scratch(terms, len + LANES));
        for (at, proxy) in slots[..len].iter_mut().enumerate() {
            let band;
            (band, *proxy) = Strips::oriented_box_of(bins, *proxy);
            [a[at], b[at], c[at], d[at]] = band.terms;
        }
    }

    /// Returns false after `patience` extra vectors.
    #[inline(always)]
    fn scan<S: Simd, const SORTED: bool>(
        &mut self,
        simd: S,
        buckets: Buckets,
        mut budget: usize,
        rules: &Rules<'_>,
    ) -> bool {
        let (len, axis) = (self.entries.len(), usize::from(buckets.upright));
        let side = |side: usize| &self.columns.sides[side][..len + LANES];
        let (min_x, min_y, max_x, max_y) = (side(0), side(1), side(2), side(3));
        let (starts, stops) = (side(axis), side(axis + 2));
        let (lane_hits, mut count) = (scratch(&mut self.lane_hits, MAX_LANE_HITS), 0);
        for index in 0..len {
            let (left, bottom, right, top) =
                (min_x[index], min_y[index], max_x[index], max_y[index]);
            let (mut base, end) = (index + 1, self.ends[buckets.of(stops[index])] as usize);
            loop {
                let lanes = f32x8::from_slice(simd, &min_x[base..base + LANES]).simd_le(right)
                    & f32x8::from_slice(simd, &max_x[base..base + LANES]).simd_ge(left)
                    & f32x8::from_slice(simd, &min_y[base..base + LANES]).simd_le(top)
                    & f32x8::from_slice(simd, &max_y[base..base + LANES]).simd_ge(bottom);
                // Written always and kept only if it has lanes: no branch on the candidates.
                let lanes = lanes.to_bitmask() as u32;
                lane_hits[count] = LaneHits { index: index as u32, base: base as u32, lanes };
                count += usize::from(lanes != 0);
                if count == MAX_LANE_HITS {
                    self.columns.expand(lane_hits, &mut self.keys, rules);
                    count = 0;
                    if self.keys.len() > rules.most {
                        return false;
                    }
                }
                base += LANES;
                if base >= end || (SORTED && starts[base] > stops[index]) {
                    break;
                }
                let Some(left) = budget.checked_sub(1) else { return false };
                budget = left;
            }
        }
        self.columns.expand(&mut lane_hits[..count], &mut self.keys, rules);
        self.keys.len() <= rules.most
    }
}

impl Columns {
    #[inline(never)]
    fn expand(&self, mut lane_hits: &mut [LaneHits], keys: &mut Vec<PairKey>, rules: &Rules<'_>) {
        if rules.bands.is_some() {
            let kept = vectorized!(simd => self.test_oriented_boxes(simd, lane_hits));
            lane_hits = &mut lane_hits[..kept];
        }
        let (slots, start) = (&self.slots[..], keys.len());
        lane_hits::expand(lane_hits, keys, |index, base, lane| {
            let (a, b) = (slots[index], slots[base + lane]);
            let (is_new, a, b) = (a & b & CONTINUED == 0, a & PROXY_BITS, b & PROXY_BITS);
            (PairKey::new(a, b), is_new & (a != b))
        });
        if let Some(admit) = rules.admit {
            keep_if(keys, start, |key| admit(key.ids()[0], key.ids()[1]));
        }
    }

    /// Drops the lanes in which a box misses the other's band. Returns how many meetings are left.
    #[inline(always)]
    fn test_oriented_boxes<S: Simd>(&self, simd: S, lane_hits: &mut [LaneHits]) -> usize {
        #[inline(always)]
        fn gather<S: Simd>(
            simd: S,
            [a, b, c, d]: [&[f32]; 4],
            meeting: &LaneHits,
        ) -> [[f32x8<S>; 4]; 2] {
            let (index, base) = (meeting.index as usize, meeting.base as usize);
            let others = [
                f32x8::from_slice(simd, &a[base..base + LANES]),
                f32x8::from_slice(simd, &b[base..base + LANES]),
                f32x8::from_slice(simd, &c[base..base + LANES]),
                f32x8::from_slice(simd, &d[base..base + LANES]),
            ];
            [OrientedBox::splat(simd, [a[index], b[index], c[index], d[index]]), others]
        }
        // Of one length, so that one check of an index serves all.
        let len = self.slots.len().min(self.bands[0].len());
        let ([a, b, c, d], [e, f, g, h]) = (&self.sides, &self.bands);
        let (sides, terms) = (
            [&a[..len], &b[..len], &c[..len], &d[..len]],
            [&e[..len], &f[..len], &g[..len], &h[..len]],
        );
        let mut kept = 0;
        for at in 0..lane_hits.len() {
            let meeting = lane_hits[at];
            let ([own_box, boxes], [own_band, bands]) =
                (gather(simd, sides, &meeting), gather(simd, terms, &meeting));
            let near = OrientedBox::meets(own_band, boxes) & OrientedBox::meets(bands, own_box);
            let lanes = meeting.lanes & near.to_bitmask() as u32;
            lane_hits[kept] = LaneHits { lanes, ..meeting };
            kept += usize::from(lanes != 0);
        }
        kept
    }
}
