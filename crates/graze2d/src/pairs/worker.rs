//! From candidates to the pairs that truly overlap.

use super::body_pair::{Neighbours, name_parts, pass_through, route_of};
use super::list::{PairDetail, PairList};
use crate::bodies::{Bodies, BodyKind, Slot};
use crate::broad_phase::{PairKey, Sorter};
use crate::math::simd::{prefetch, vectorized};
use crate::narrow_phase::kernels::{UprightBox, Verdict};
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::CompiledShape;
use crate::support::buffers::{keep_if, make_ample_room};
use crate::support::id_set::IdSet;
use alloc::vec::Vec;
use core::ops::Range;

/// How many candidates ahead to ask for memory, so that the waits for it overlap.
const AHEAD: usize = 24;

/// So many candidates' slots stay in the first cache until their shapes are tested.
const BATCH: usize = 256;

/// What all the judges of an update share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub bodies: &'a Bodies,
    /// Whether to find also the pairs that only pass through each other.
    pub swept: bool,
    /// Whether the candidates were found by their leashes, so that their own boxes may be apart.
    /// Never in a wrapped world.
    pub loose: bool,
}

/// One thread's share of the exact tests. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct PairWorker {
    pub found: PairList,
    pub passing: Vec<PairKey>,
    /// The keys that it last gathered.
    pub share: Vec<PairKey>,
    sorter: Sorter,
}

impl PairWorker {
    /// Decides the keys of the lists whose lower slot is in a range.
    pub fn decide_share<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [PairKey]>,
        Range { start, end }: Range<u32>,
        context: Context<'_>,
    ) {
        let mut keys = self.gather(lists, |key| key.ids()[0].wrapping_sub(start) < end - start);
        self.sort_and_decide(&mut keys, context);
        self.share = keys;
    }

    /// Decides those of some sorted keys that have a changed body.
    pub fn decide_changed(&mut self, keys: &[PairKey], changed: &IdSet, context: Context<'_>) {
        let has_changed = |slot: u32| changed.contains(slot);
        let keys = self.gather([keys].into_iter(), |key| key.ids().map(has_changed) != [false; 2]);
        self.decide(&keys, context);
        self.share = keys;
    }

    /// The `wanted` keys of the lists, in the memory of the share.
    fn gather<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [PairKey]>,
        wanted: impl Fn(PairKey) -> bool,
    ) -> Vec<PairKey> {
        let mut keys = core::mem::take(&mut self.share);
        keys.clear();
        for run in lists.flat_map(|list| list.chunks(1024)) {
            let start = keys.len();
            keys.extend_from_slice(run);
            keep_if(&mut keys, start, &wanted);
        }
        keys
    }

    pub fn sort_and_decide(&mut self, keys: &mut Vec<PairKey>, context: Context<'_>) {
        self.sorter.sort(keys, context.bodies.slots().len());
        self.decide(keys, context);
    }

    /// Decides sorted keys.
    pub fn decide(&mut self, keys: &[PairKey], context: Context<'_>) {
        let PairList { keys: hits, details } = &mut self.found;
        hits.clear();
        details.clear();
        let Some(any) = context.bodies.slots().first() else { return };
        let (mut found, mut doubts) = ([PairKey::LAST; BATCH], [([any; 2], 0); BATCH]);
        for start in (0..keys.len()).step_by(BATCH) {
            let [mut count, doubted] = match context.bodies.wrap().is_on() {
                true => by_slots::<true>(context, &keys[start..], &mut found, &mut doubts),
                false => by_slots::<false>(context, &keys[start..], &mut found, &mut doubts),
            };
            if doubted > 0 {
                count =
                    by_shapes(context.bodies, &mut found[..count], &mut doubts[..doubted], details);
            }
            if hits.len() + count > hits.capacity() {
                make_ample_room(hits, hits.len() + (keys.len() - start));
            }
            hits.extend_from_slice(&found[..count]);
        }
        self.passing.clear();
        if context.swept {
            self.find_passing(keys, context.bodies);
        }
    }

    fn find_passing(&mut self, keys: &[PairKey], bodies: &Bodies) {
        let (overlapping, missed, mut next) = (&self.found.keys[..], &mut self.passing, 0);
        make_ample_room(missed, keys.len());
        missed.extend_from_slice(keys);
        keep_if(missed, 0, |key| {
            let is_hit = overlapping.get(next).copied().unwrap_or(PairKey::LAST) == key;
            next += usize::from(is_hit);
            !is_hit
        });
        let mut len = 0;
        for index in 0..missed.len() {
            for slot in missed.get(index + AHEAD / 2).into_iter().flat_map(|later| later.ids()) {
                bodies.prefetch_moving(slot);
            }
            missed[len] = missed[index];
            len += usize::from(pass_through(bodies, missed[index].ids()));
        }
        missed.truncate(len);
    }
}

#[inline(always)]
fn slots(bodies: &Bodies, [a, b]: [u32; 2]) -> [&Slot; 2] {
    [&bodies.slots()[a as usize], &bodies.slots()[b as usize]]
}

/// A pair that only its shapes can settle, and its place among those found.
type Doubt<'a> = ([&'a Slot; 2], u8);

/// Fills `found` from as many of the first keys, but for those that their slots alone rule out.
/// Returns how many are left, and how many of those are in doubt.
#[inline(never)]
fn by_slots<'a, const WRAPS: bool>(
    Context { bodies, loose, .. }: Context<'a>,
    keys: &[PairKey],
    found: &mut [PairKey; BATCH],
    doubts: &mut [Doubt<'a>; BATCH],
) -> [usize; 2] {
    let (wrap, mut len, mut doubted) = (bodies.wrap(), 0, 0);
    for (index, key) in keys.iter().take(BATCH).enumerate() {
        if let Some(later) = keys.get(index + AHEAD) {
            slots(bodies, later.ids()).into_iter().for_each(prefetch);
        }
        let both @ [Slot { state: a, .. }, Slot { state: b, .. }] = slots(bodies, key.ids());
        let (kinds, mut apart) =
            (a.kind.bit() | b.kind.bit(), a.position.to_f64() - b.position.to_f64());
        if WRAPS {
            // Two circles that meet at any image do so at the nearest.
            apart = a.position.to_f64() - (b.position.to_f64() + wrap.nearest_period(apart));
        }
        // Written always and kept only on a hit: no branch on a coin's toss.
        found[len % BATCH] = *key;
        if kinds & BodyKind::Box.bit() != 0
            && let (Some(ours), Some(theirs)) = (a.upright_box(), b.upright_box())
            && (!WRAPS || wrap.has_one_image(a.reaches() + b.reaches()))
        {
            len += usize::from(ours.overlaps(apart, &theirs) & a.interacts(b));
            continue;
        }
        let are_round = kinds & !(BodyKind::Circle.bit() | BodyKind::Turning.bit()) == 0;
        let is_near = if loose && !are_round {
            a.aabb().overlaps(&b.aabb())
        } else {
            // The circle of a turning shape is rounded up by more than this test rounds.
            !are_round
                | UprightBox::circles_overlap(apart, a.extent.max.x.into(), b.extent.max.x.into())
        };
        let (may_hit, is_sure) = (is_near & a.interacts(b), kinds == BodyKind::Circle.bit());
        doubts[doubted % BATCH] = (both, len as u8);
        (len, doubted) = (len + usize::from(may_hit), doubted + usize::from(may_hit & !is_sure));
    }
    [len, doubted]
}

/// What the shapes say of each pair of a batch, by its place among those found.
struct Verdicts {
    misses: [bool; BATCH],
    /// Made for the first pair that may need one.
    details: Option<[PairDetail; BATCH]>,
}

impl Verdicts {
    #[inline(always)]
    fn details(&mut self) -> &mut [PairDetail; BATCH] {
        self.details.get_or_insert_with(|| [PairDetail::default(); BATCH])
    }

    /// By the general routine.
    fn decide(&mut self, bodies: &Bodies, key: PairKey, place: usize) {
        let detail = name_parts(bodies, key.ids());
        self.misses[place] = detail.is_none();
        if let Some(detail) = detail.filter(|&detail| !detail.is_default()) {
            self.details()[place] = detail;
        }
    }
}

/// Keeps the pairs that overlap at the front, and returns how many.
#[inline(never)]
fn by_shapes(
    bodies: &Bodies,
    found: &mut [PairKey],
    doubts: &mut [Doubt<'_>],
    details: &mut Vec<(PairKey, PairDetail)>,
) -> usize {
    let mut verdicts = Verdicts { misses: [false; BATCH], details: None };
    let ask = |doubt: Option<&Doubt<'_>>, prefetch: fn(&CompiledShape)| {
        doubt.into_iter().flat_map(|doubt| doubt.0).filter_map(Slot::compiled).for_each(prefetch);
    };
    (0..6).for_each(|index| ask(doubts.get(index), CompiledShape::prefetch_head));
    // Compounds of circles gather at the front of the doubts, for a loop of their own.
    let mut compounds = 0;
    for index in 0..doubts.len() {
        let (slots, place) = (doubts[index].0, usize::from(doubts[index].1));
        let route = route_of(slots);
        if route == OverlapRoute::CircleCompounds {
            doubts[compounds] = doubts[index];
            compounds += 1;
            continue;
        }
        // A shape's vertices are two steps from its slot.
        ask(doubts.get(index + 6), CompiledShape::prefetch_head);
        ask(doubts.get(index + 3), CompiledShape::prefetch_vertices);
        let near = Neighbours::new(bodies.wrap(), found[place].ids(), slots);
        let verdict = match near {
            Some(near) => near.whole_overlap(route, bodies.disabled_parts()),
            None => Verdict::Undecided,
        };
        match verdict {
            Verdict::Undecided => verdicts.decide(bodies, found[place], place),
            _ => verdicts.misses[place] = verdict == Verdict::Miss,
        }
    }
    if compounds > 0 {
        by_circles(bodies, found, &doubts[..compounds], &mut verdicts);
    }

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

#[inline(never)]
fn by_circles(bodies: &Bodies, found: &[PairKey], doubts: &[Doubt<'_>], verdicts: &mut Verdicts) {
    vectorized!(simd => for &(slots, place) in doubts {
        let (place, key) = (usize::from(place), found[usize::from(place)]);
        let verdict = match Neighbours::new(bodies.wrap(), key.ids(), slots) {
            Some(near) => near.lowest_circles(simd, bodies.disabled_parts()),
            None => Verdict::Undecided,
        };
        if matches!(verdict, Verdict::Undecided) {
            verdicts.decide(bodies, key, place);
        } else {
            verdicts.misses[place] = matches!(verdict, Verdict::Miss);
            verdicts.details()[place].parts = verdict.or_else(|| None).unwrap_or_default();
        }
    });
}
