//! Pairs and events.

use super::contacts::Contact;
use super::edits::Game;
use super::{Cell, Model, Piece, Zone, key};
use graze2d::{BodyId, Events, PartPair, Phase, Vec2, overlap, overlapping_parts};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

pub type Ids = [BodyId; 2];
pub type Parts = (Ids, Cell, [String; 2]);
/// A part's index, key and layers.
type Label = (usize, String, u32);

/// What has begun and not ended.
#[derive(Clone, Default)]
pub struct Ledger {
    pub wants_parts: bool,
    pub departed: BTreeMap<BodyId, u32>,
    bodies: BTreeSet<Ids>,
    parts: BTreeSet<Parts>,
    /// The layers of each two parts, when they last touched.
    layers: BTreeMap<Parts, [u32; 2]>,
}

/// The numbers of each layer of `a`, with each of `b`.
pub fn layer_pairs(a: u32, b: u32) -> impl Iterator<Item = [u32; 2]> {
    let layers = |bits: u32| (0..32).filter(move |layer| bits >> layer & 1 != 0);
    layers(a).flat_map(move |ours| layers(b).map(move |theirs| [ours, theirs]))
}

impl Model {
    pub fn are_layers_muted(&self, a: u32, b: u32) -> bool {
        layer_pairs(a, b).all(|pair| self.muted_layers.contains(&pair))
    }

    /// Visits the pieces that are near each other and interact, the lower slot's first.
    pub fn each_meeting(&self, moving: bool, mut visit: impl FnMut(Ids, &Piece<'_>, &Piece<'_>)) {
        let pieces = self.all_pieces(moving);
        let strays = Vec::from_iter(pieces.iter().map(|piece| piece.thing.stray()));
        for (index, a) in pieces.iter().enumerate() {
            let others = pieces.iter().zip(&strays).skip(index + 1);
            for (b, stray) in others.filter(|(b, _)| a.thing.interacts(b.thing)) {
                let ids = [a.thing.id, b.thing.id];
                let zone = |piece: &Piece<'_>| {
                    let zone = piece.zone();
                    Zone { radius: zone.radius + strays[index] + stray, ..zone }
                };
                match (a.cell, b.cell) {
                    (Some(_), Some(_)) => {}
                    (Some(_), None) => self.images(a, zone(b)).for_each(|a| visit(ids, &a, b)),
                    (None, _) => self.images(b, zone(a)).for_each(|b| visit(ids, a, &b)),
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

    /// The parts that overlap, by index and with their layers.
    fn overlapping_parts(&self) -> BTreeSet<(Ids, Cell, [Label; 2])> {
        let (mut all, mut found) = (BTreeSet::new(), Vec::new());
        self.each_meeting(false, |ids, a, b| {
            overlapping_parts(a.posed(&a.shape(|_| true)), b.posed(&b.shape(|_| true)), &mut found);
            all.extend(found.iter().map(|found| {
                let parts = [(a, found.part_a), (b, found.part_b)];
                (ids, a.cell.or(b.cell), parts.map(|(it, i)| (i, it.key(i), it.part(i).layers())))
            }));
        });
        all
    }
}

/// Asserts that two collections are equal, naming only the differences.
#[track_caller]
fn assert_same<T: Ord + Debug>(actual: BTreeSet<T>, expected: BTreeSet<T>) {
    let [extra, missing] =
        [actual.difference(&expected), expected.difference(&actual)].map(Vec::from_iter);
    assert!(actual == expected, "extra: {extra:?}\nmissing: {missing:?}");
}

/// An event about a pair of bodies or of parts.
#[derive(Debug)]
struct Report<T> {
    phase: Phase,
    pair: T,
    slots: [usize; 2],
    t: f32,
    point: Option<Vec2>,
    normal: Option<Vec2>,
}

/// Applies the events to what had begun: no begin may come twice, nor an end without a begin.
/// All that is new and met must begin, on time, and in the end those that touch are open.
#[track_caller]
fn replay<T: Ord + Clone + Debug>(
    open: &mut BTreeSet<T>,
    events: &[Report<T>],
    contacts: &BTreeMap<T, Contact>,
) {
    let mut begun = BTreeSet::new();
    let is_due = |(pair, contact): &(&T, &Contact)| contact.must_begin() && !open.contains(pair);
    let due = Vec::from_iter(contacts.iter().filter(is_due));
    assert!(events.is_sorted_by_key(|event| (event.t, event.slots)), "{events:?}");
    for (index, event @ Report { pair, .. }) in events.iter().enumerate() {
        if event.phase == Phase::Begin {
            assert!(open.insert(pair.clone()) && begun.insert(pair.clone()), "{event:?}");
            let contact = contacts.get(pair);
            let is_right = |it: &Contact| it.allows(event.t, event.point.unwrap(), event.normal);
            assert!(contact.is_some_and(is_right), "{event:?} for {contact:?}");
        } else {
            let begin = begun.contains(pair).then(|| &events[index - 1]);
            assert!(open.remove(pair) && begin.is_none_or(|it| it.pair == *pair), "{event:?}");
            assert_eq!((event.t, event.normal), (begin.map_or(0.0, |begin| begin.t), None));
        }
    }
    for (pair, contact) in due {
        assert!(begun.contains(pair), "no begin of {pair:?} for {contact:?}");
    }
    for (pair, contact) in contacts.iter().filter(|(_, contact)| contact.touches[0]) {
        assert!(open.contains(pair), "{pair:?} is not open for {contact:?}");
    }
    for pair in &*open {
        assert!(contacts.get(pair).is_some_and(|contact| contact.touches[1]), "{pair:?} is open");
    }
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

    /// The parts that overlap now, in the whole world and for one body.
    pub fn check_part_pairs(&mut self, index: usize) {
        let (id, mut found) = (self.model.things[index].id, Vec::new());
        let entry = |found: &PartPair| {
            let parts = [(&found.part_a, found.layers_a), (&found.part_b, found.layers_b)];
            let parts = parts.map(|(it, layers)| (it.index(), key(it.name(), it.index()), layers));
            ([found.a, found.b], found.cell, parts)
        };
        let is_in_order = |found: &[PartPair]| {
            let place =
                |(ids, cell, parts): (Ids, Cell, _)| (ids, cell.map(|[x, y]| [y, x]), parts);
            found.iter().map(entry).map(place).is_sorted_by(|a, b| a < b)
        };
        let all = self.model.overlapping_parts();
        self.world.part_pairs(&mut found);
        assert!(is_in_order(&found));
        assert_same(found.iter().map(entry).collect(), all.clone());

        let own = all.into_iter().filter(|it| it.0.contains(&id)).map(|([a, b], cell, [i, j])| {
            if a == id { ([a, b], cell, [i, j]) } else { ([b, a], cell, [j, i]) }
        });
        self.world.view().part_pairs_of(id, &mut found).unwrap();
        assert!(is_in_order(&found));
        assert_same(found.iter().map(entry).collect(), own.collect());
    }

    pub fn step(&mut self) -> Events<u32> {
        let (model, mut events) = (&mut self.model, Events::new());
        self.world.step(&mut events);
        let (body_contacts, part_contacts) = model.contacts();

        let mut data = std::mem::take(&mut model.ledger.departed);
        data.extend(model.things.iter().map(|thing| (thing.id, thing.data)));
        let bodies = events.bodies().iter().map(|event| {
            let &graze2d::Event { phase, a, b, t, point, normal, .. } = event;
            assert_eq!([event.data_a, event.data_b], [data[&a], data[&b]]);
            assert_eq!(point.is_some(), phase == Phase::Begin);
            Report { phase, pair: [a, b], slots: [a.slot(), b.slot()], t, point, normal }
        });
        replay(&mut model.ledger.bodies, &Vec::from_iter(bodies), &body_contacts);

        let layers = &mut model.ledger.layers;
        let parts = events.parts().iter().map(|event| {
            let &graze2d::PartEvent { phase, a, b, t, point, normal, .. } = event;
            assert_eq!([event.data_a, event.data_b], [data[&a], data[&b]]);
            let keys = [&event.part_a, &event.part_b].map(|part| key(part.name(), part.index()));
            let pair = ([a, b], event.cell, keys);
            if phase == Phase::Begin {
                layers.extend(part_contacts.get(&pair).map(|it| (pair.clone(), it.layers)));
            }
            assert_eq!(layers.get(&pair), Some(&[event.layers_a, event.layers_b]), "{event:?}");
            Report { phase, pair, slots: [a.slot(), b.slot()], t, point: Some(point), normal }
        });
        replay(&mut model.ledger.parts, &Vec::from_iter(parts), &part_contacts);
        let open = model.ledger.parts.iter();
        *layers = open.map(|pair| (pair.clone(), part_contacts[pair].layers)).collect();

        for thing in &mut model.things {
            (thing.journey, thing.corners) = (None, Vec::new());
            thing.parts_before = thing.parts_in_play(&model.tile_set);
        }
        events
    }
}
