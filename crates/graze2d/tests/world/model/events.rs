//! Pairs and events.

use super::edits::Game;
use super::{Cell, Model, Piece, key};
use graze2d::{BodyId, Events, Phase, overlap, overlapping_parts, sweep};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

type Ids = [BodyId; 2];
type Parts = (Ids, Cell, [String; 2]);

/// What has begun and not ended.
#[derive(Clone, Default)]
pub struct Ledger {
    pub wants_parts: bool,
    pub departed: BTreeMap<BodyId, u32>,
    bodies: BTreeSet<Ids>,
    parts: BTreeSet<Parts>,
}

impl Model {
    /// Visits the pieces that are near each other and interact, the lower slot's first.
    fn each_meeting(&self, moving: bool, mut visit: impl FnMut(Ids, &Piece<'_>, &Piece<'_>)) {
        let pieces = self.all_pieces(moving);
        for (index, a) in pieces.iter().enumerate() {
            for b in pieces[index + 1..].iter().filter(|b| a.thing.interacts(b.thing)) {
                let ids = [a.thing.id, b.thing.id];
                match (a.cell, b.cell) {
                    _ if moving && a.thing.journey.is_none() && b.thing.journey.is_none() => {}
                    (Some(_), Some(_)) => {}
                    (Some(_), None) => self.images(a, b.zone()).for_each(|a| visit(ids, &a, b)),
                    (None, _) => self.images(b, a.zone()).for_each(|b| visit(ids, a, &b)),
                }
            }
        }
    }

    /// Each overlapping pair, with its first cell by rows and its lowest parts there.
    pub fn pairs(&self) -> BTreeMap<Ids, (Cell, [usize; 2])> {
        let mut pairs = BTreeMap::new();
        let order = |(cell, [a, b]): (Cell, [usize; 2])| (cell.map(|[x, y]| [y, x]), a + b, a);
        self.each_meeting(false, |ids, a, b| {
            if let Some(found) = overlap(a.posed(&a.shape(|_| true)), b.posed(&b.shape(|_| true))) {
                let found = (a.cell.or(b.cell), [found.part_a, found.part_b]);
                let best = pairs.entry(ids).or_insert(found);
                *best = std::cmp::min_by_key(*best, found, |&found| order(found));
            }
        });
        pairs
    }

    fn overlapping_parts(&self) -> BTreeSet<Parts> {
        let (mut all, mut found) = (BTreeSet::new(), Vec::new());
        self.each_meeting(false, |ids, a, b| {
            overlapping_parts(a.posed(&a.shape(|_| true)), b.posed(&b.shape(|_| true)), &mut found);
            all.extend(
                found.iter().map(|o| (ids, a.cell.or(b.cell), [a.key(o.part_a), b.key(o.part_b)])),
            );
        });
        all
    }

    /// The bodies and the parts that met at some time of the step.
    fn crossings(&self) -> (BTreeSet<Ids>, BTreeSet<Parts>) {
        let (mut bodies, mut parts) = (BTreeSet::new(), BTreeSet::new());
        self.each_meeting(true, |ids, a, b| {
            let meet = |only: Option<[usize; 2]>| {
                let [first, second] = [(a, 0), (b, 1)].map(|(piece, side)| {
                    piece.shape(|part| only.is_none_or(|only| only[side] == part))
                });
                sweep(a.posed(&first), a.motion, b.posed(&second), b.motion).unwrap().is_some()
            };
            if meet(None) {
                bodies.insert(ids);
                let count = |piece: &Piece<'_>| piece.art.shape.parts().len();
                let all = (0..count(a)).flat_map(|i| (0..count(b)).map(move |j| [i, j]));
                let met = all.filter(|&pair| self.ledger.wants_parts && meet(Some(pair)));
                parts.extend(met.map(|[i, j]| (ids, a.cell.or(b.cell), [a.key(i), b.key(j)])));
            }
        });
        (bodies, parts)
    }
}

/// Asserts that two collections are equal, naming only the differences.
#[track_caller]
fn assert_same<T: Ord + Debug>(actual: BTreeSet<T>, expected: BTreeSet<T>) {
    let [extra, missing] =
        [actual.difference(&expected), expected.difference(&actual)].map(Vec::from_iter);
    assert!(actual == expected, "extra: {extra:?}\nmissing: {missing:?}");
}

/// Applies the events to what had begun: no begin may come twice, nor an end without a begin.
/// All that is new and `met` must begin, and in the end exactly those that overlap `now` are open.
#[track_caller]
fn replay<T: Ord + Clone + Debug>(
    open: &mut BTreeSet<T>,
    events: impl Iterator<Item = (Phase, T)>,
    now: BTreeSet<T>,
    met: BTreeSet<T>,
) {
    let (new, mut begun) = (&(&now | &met) - open, BTreeSet::new());
    for (phase, pair) in events {
        let is_due = match phase {
            Phase::Begin => open.insert(pair.clone()) && begun.insert(pair.clone()),
            Phase::End => open.remove(&pair),
        };
        assert!(is_due, "{phase:?} of {pair:?}");
    }
    assert_same(begun, new);
    assert_same(open.clone(), now);
}

impl Game {
    pub fn check_pairs(&mut self) {
        let mut pairs = Vec::new();
        self.world.pairs(&mut pairs);
        assert!(self.world.iter_pairs().eq(pairs.iter().copied()));
        assert!(pairs.is_sorted_by(|p, q| (p.a, p.b) < (q.a, q.b)));
        let actual = pairs
            .iter()
            .map(|pair| ([pair.a, pair.b], (pair.cell(), [pair.part_a(), pair.part_b()])));
        assert_same(actual.collect(), self.model.pairs().into_iter().collect());
    }

    pub fn step(&mut self) -> Events<u32> {
        let (model, mut events) = (&mut self.model, Events::new());
        self.world.step(&mut events);
        let (now, (met, parts_met)) = (model.pairs().into_keys().collect(), model.crossings());
        let parts_now =
            if model.ledger.wants_parts { model.overlapping_parts() } else { BTreeSet::new() };

        let mut data = std::mem::take(&mut model.ledger.departed);
        data.extend(model.things.iter().map(|thing| (thing.id, thing.data)));
        let bodies = events.bodies().iter().map(|event| {
            assert_eq!([event.data_a, event.data_b], [data[&event.a], data[&event.b]]);
            (event.phase, [event.a, event.b])
        });
        replay(&mut model.ledger.bodies, bodies, now, met);
        let parts = events.parts().iter().map(|event| {
            assert_eq!([event.data_a, event.data_b], [data[&event.a], data[&event.b]]);
            let keys = [&event.part_a, &event.part_b].map(|part| key(part.name(), part.index()));
            (event.phase, ([event.a, event.b], event.cell, keys))
        });
        replay(&mut model.ledger.parts, parts, parts_now, parts_met);
        assert!(events.bodies().is_sorted_by_key(|event| (event.a.slot(), event.b.slot())));
        model.things.iter_mut().for_each(|thing| thing.journey = None);
        events
    }
}
