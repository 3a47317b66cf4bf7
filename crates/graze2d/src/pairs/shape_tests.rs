//! The tests of a batch's candidates that only their shapes can settle. They are binned by their
//! `narrow_phase::route`: `CircleCompounds`, `SmallPolygons` and the rest each get a loop of their
//! own. A pair that its kernel leaves undecided gets the full overlap query.

use super::body_pair::{BodyPair, find_overlap, route_of};
use super::list::PairDetail;
use crate::bodies::{Bodies, Slot};
use crate::broad_phase::PairKey;
use crate::math::simd::{FETCH_WAITS, vectorized};
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::CompiledShape;
use crate::support::buffers::keep_if;
use alloc::vec::Vec;

/// The candidates in a batch: few enough that their slots stay in the L1 cache between passes, and
/// that a place in the batch fits a `u8`.
pub const BATCH: usize = 256;

/// How many pairs ahead to prefetch vertices, so that the cache misses overlap.
const AHEAD: usize = if FETCH_WAITS { BATCH } else { 6 };

#[inline(always)]
fn prefetch_shapes([a, b]: [&Slot; 2], prefetch: fn(&CompiledShape)) {
    a.compiled().into_iter().for_each(prefetch);
    b.compiled().into_iter().for_each(prefetch);
}

/// A pair that only its shapes can settle.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    pub slots: [&'a Slot; 2],
    /// The pair's index in the batch's `found`.
    pub place: u8,
    /// Set when the pairs are binned.
    pub route: OverlapRoute,
}

/// The results of the shape tests for a batch, by each pair's index in `found`.
struct Verdicts {
    misses: [bool; BATCH],
    /// The parts and the cell that each pair names. It is made on first use, since most pairs name
    /// part 0 of each body and no cell.
    details: Option<[PairDetail; BATCH]>,
}

impl Verdicts {
    #[inline(always)]
    fn details(&mut self) -> &mut [PairDetail; BATCH] {
        self.details.get_or_insert_with(|| [PairDetail::default(); BATCH])
    }

    /// Settles a pair by the full overlap query, which reaches the general routine if it must.
    fn settle(&mut self, bodies: &Bodies, key: PairKey, place: usize) {
        let detail = find_overlap(bodies, key.ids());
        self.misses[place] = detail.is_none();
        if let Some(detail) = detail.filter(|&detail| !detail.is_default()) {
            self.details()[place] = detail;
        }
    }
}

/// Tests the pending pairs' shapes, and appends their details. Moves the pairs that overlap to the
/// front of `found`, and returns how many.
#[inline(never)]
pub fn test_shapes(
    bodies: &Bodies,
    found: &mut [PairKey],
    pending: &mut [Pending<'_>],
    details: &mut Vec<(PairKey, PairDetail)>,
) -> usize {
    let mut verdicts = Verdicts { misses: [false; BATCH], details: None };
    // A shape's vertices are two pointers away from its slot, so prefetching takes two steps.
    pending.iter().for_each(|pair| prefetch_shapes(pair.slots, CompiledShape::prefetch_head));
    let (mut bins, mut counts) = ([[0; BATCH]; 3], [0; 3]);
    for (index, Pending { slots, route, .. }) in pending.iter_mut().enumerate() {
        *route = route_of(*slots);
        let bin = match route {
            OverlapRoute::CircleCompounds => 0,
            OverlapRoute::SmallPolygons => 1,
            _ => 2,
        };
        bins[bin][counts[bin] % BATCH] = index as u8;
        counts[bin] += 1;
    }
    let bin =
        |bin: usize| bins[bin][..counts[bin]].iter().map(|&index| pending[usize::from(index)]);
    test_circles(bodies, found, bin(0), &mut verdicts);
    test_wholes(bodies, found, bin(1), |_| OverlapRoute::SmallPolygons, &mut verdicts);
    test_wholes(bodies, found, bin(2), |route| route, &mut verdicts);

    if let Some(all) = &verdicts.details {
        // A miss has the default detail.
        let start = details.len();
        details.extend(found.iter().copied().zip(all.iter().copied()));
        keep_if(details, start, |(_, detail)| !detail.is_default());
    }
    let mut len = 0;
    for (index, &missed) in verdicts.misses[..found.len()].iter().enumerate() {
        found[len] = found[index];
        len += usize::from(!missed);
    }
    len
}

/// Tests pairs of bodies by the kernels for shapes of one part.
#[inline(never)]
fn test_wholes<'a>(
    bodies: &Bodies,
    found: &[PairKey],
    pairs: impl Iterator<Item = Pending<'a>> + Clone,
    route: impl Fn(OverlapRoute) -> OverlapRoute,
    out: &mut Verdicts,
) {
    let fetch = |pair: Pending<'_>| prefetch_shapes(pair.slots, CompiledShape::prefetch_vertices);
    let mut later = pairs.clone();
    later.by_ref().take(AHEAD).for_each(fetch);
    for Pending { slots, place, route: own } in pairs {
        later.next().into_iter().for_each(fetch);
        let (place, key) = (usize::from(place), found[usize::from(place)]);
        let verdict = match BodyPair::new(bodies.wrap(), key.ids(), slots) {
            Some(pair) => pair.whole_overlap(route(own), bodies.disabled_parts()),
            None => Verdict::Undecided,
        };
        match verdict {
            Verdict::Undecided => out.settle(bodies, key, place),
            _ => out.misses[place] = verdict == Verdict::Miss,
        }
    }
}

#[inline(never)]
fn test_circles<'a>(
    bodies: &Bodies,
    found: &[PairKey],
    pairs: impl Iterator<Item = Pending<'a>>,
    out: &mut Verdicts,
) {
    vectorized!(simd => for Pending { slots, place, .. } in pairs {
        let (place, key) = (usize::from(place), found[usize::from(place)]);
        let verdict = match BodyPair::new(bodies.wrap(), key.ids(), slots) {
            Some(pair) => pair.lowest_circles(simd, bodies.disabled_parts()),
            None => Verdict::Undecided,
        };
        if matches!(verdict, Verdict::Undecided) {
            out.settle(bodies, key, place);
        } else {
            out.misses[place] = matches!(verdict, Verdict::Miss);
            out.details()[place].parts = verdict.or_else(|| None).unwrap_or_default();
        }
    });
}
