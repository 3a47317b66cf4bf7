//! The search for neighbours against all pairs, and the batches against one contact after another.

use super::contact::Contacts;
use super::member::{Freedom, Member, Survey};
use super::neighbours::NeighbourSearch;
use crate::body_id::BodyId;
use crate::broad_phase::{Layers, PairKey};
use crate::math::{DCircle, DVec2, Vec2, Wrap};
use fastrand::Rng;
use std::vec::Vec;

fn member(position: Vec2, radius: f64, inverse_weight: f64) -> Member {
    Member {
        id: BodyId::UNUSED,
        position,
        bounds: DCircle { center: DVec2::ZERO, radius },
        own_move: DVec2::ZERO,
        moved: DVec2::ZERO,
        survey: Survey::default(),
        is_ball: true,
        layers: Layers::ALL,
        max_push: radius,
        inverse_weight,
        freedom: Freedom::Plane,
    }
}

#[test]
fn every_two_neighbours_are_found() {
    let search = &mut NeighbourSearch::default();
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (count, span) = (rng.usize(..300), [3.0, 100.0, 400.0][rng.usize(..3)]);
        let (start, has_giants) = ([0.0, -200.0, 3e6][rng.usize(..3)], rng.bool());
        let wrap = Wrap([if start == 0.0 && span > 3.0 && rng.bool() { span } else { 0.0 }; 2]);
        let members = Vec::from_iter((0..count).map(|_| {
            let radius = if has_giants && rng.u8(..30) == 0 { 30.0 } else { 2.0 + 3.0 * rng.f64() };
            member(Vec2::from([(); 2].map(|_| start + span * rng.f32())), radius, 1.0)
        }));
        let pairs = search.find(&members, wrap);
        assert!(pairs.is_sorted());
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [ours, theirs] = [a, b].map(|index| members[index].neighbourhood());
            let apart = ours.center - theirs.center;
            if (apart - wrap.nearest_periods(apart)).length() <= ours.half.x + theirs.half.x {
                assert!(
                    pairs.binary_search(&PairKey::new(a as u32, b as u32)).is_ok(),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn batches_give_what_solving_the_contacts_in_turn_does() {
    let contacts = &mut Contacts::default();
    for seed in 0..50 {
        let rng = &mut Rng::with_seed(seed);
        let count = rng.usize(2..200);
        let members = Vec::from_iter((0..count).map(|_| member(Vec2::ZERO, 1.0, 0.1 + rng.f64())));
        let mut list = Vec::from_iter((0..rng.usize(..4 * count)).map(|_| {
            let a = rng.usize(..count);
            let b = (a + rng.usize(1..count)) % count;
            ([a, b], DVec2::polar(7.0 * rng.f64()), rng.f64() - 0.3, 0.0f64)
        }));
        contacts.clear(count);
        for &(pair, normal, parting, _) in &list {
            contacts.add(&members, pair.map(|index| index as u32), normal, parting);
        }
        let mut pushes = std::vec![DVec2::ZERO; count];
        for relaxation in [1.5, 1.5, 1.0] {
            contacts.sweep(relaxation as f32);
            for ([a, b], normal, parting, force) in &mut list {
                let [ours, theirs] = [*a, *b].map(|index| members[index].inverse_weight);
                let lack = *parting - (pushes[*a] - pushes[*b]).dot(*normal);
                let more = (relaxation * lack / (ours + theirs)).max(-*force);
                *force += more;
                pushes[*a] += *normal * (ours * more);
                pushes[*b] -= *normal * (theirs * more);
            }
        }
        for (&push, expected) in contacts.pushes.iter().zip(pushes) {
            assert!((DVec2::from(push) - expected).length() < 1e-4, "seed {seed}");
        }
    }
}
