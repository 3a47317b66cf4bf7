//! Begins and ends: the difference between the sorted overlaps of two steps.

use super::bodies::Bodies;
use super::pairs::each_meeting;
use super::scene::{Target, When};
use super::{BodyId, World};
use crate::math::{Vec2, Wide};
use crate::query::overlap::{common_point, each_overlap};
use crate::shape::PartKey;
use alloc::{sync::Arc, vec::Vec};
use core::cmp::Ordering;

/// Whether an overlap began or ended. Every begin gets exactly one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// They overlap, and did not at the last step.
    Begin,
    /// They no longer overlap or interact, or one was removed.
    End,
}

/// Two bodies began or ended overlapping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T> {
    /// Which of the two.
    pub phase: Phase,
    /// The body in the lower slot. In an end, either handle may be stale.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    /// The data of `a`, also if it was removed.
    pub data_a: T,
    /// The data of `b`, also if it was removed.
    pub data_b: T,
}

/// Two parts began or ended overlapping; see [`World::set_part_events`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartEvent<T> {
    /// Which of the two.
    pub phase: Phase,
    /// The body in the lower slot. In an end, either handle may be stale.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    /// The data of `a`, also if it was removed.
    pub data_a: T,
    /// The data of `b`, also if it was removed.
    pub data_b: T,
    /// The part of `a`.
    pub part_a: PartLabel,
    /// The part of `b`.
    pub part_b: PartLabel,
    /// The cell, if one body is a tile map.
    pub cell: Option<[u32; 2]>,
    /// A point that both parts had; for an end, at the last step at which they did.
    pub point: Vec2,
}

/// The part that an event is about. It stays valid when the body's shape has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PartLabel {
    name: Option<Arc<str>>,
    index: usize,
}

impl PartLabel {
    /// The part's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The part's index, in the shape that it last overlapped in.
    pub fn index(&self) -> usize {
        self.index
    }
}

/// The events of one step, in order of their slots. The world can change while they are read.
#[derive(Clone, Debug)]
pub struct Events<T = ()> {
    bodies: Vec<Event<T>>,
    parts: Vec<PartEvent<T>>,
}

impl<T> Events<T> {
    /// An empty buffer, to be used for every step.
    pub const fn new() -> Self {
        Self { bodies: Vec::new(), parts: Vec::new() }
    }

    /// The events about whole bodies.
    pub fn bodies(&self) -> &[Event<T>] {
        &self.bodies
    }

    /// The events about parts; none unless [`World::set_part_events`] asked for them.
    pub fn parts(&self) -> &[PartEvent<T>] {
        &self.parts
    }
}

impl<T> Default for Events<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Two parts that overlap.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PartPair {
    pub ids: [BodyId; 2],
    pub cell: Option<[u32; 2]>,
    pub keys: [PartKey; 2],
    labels: [PartLabel; 2],
    point: Vec2,
    /// Whether they only passed through each other.
    #[cfg_attr(feature = "serde", serde(skip))]
    passing: bool,
}

/// Orders by the slots first, and then puts the earlier bodies of reused slots first.
#[inline]
pub fn body_order([a, b]: [BodyId; 2]) -> (u64, u64) {
    (
        u64::from(a.slot) << 32 | u64::from(b.slot),
        u64::from(a.generation) << 32 | u64::from(b.generation),
    )
}

impl PartPair {
    pub fn order(&self) -> impl Ord + use<> {
        (body_order(self.ids), self.cell, self.keys)
    }
}

/// What has begun and not yet ended, in order.
pub struct Ledger<T> {
    pub bodies: Vec<[BodyId; 2]>,
    pub parts: Vec<PartPair>,
    /// The data of removed bodies that may still be owed an end.
    pub departed: Vec<(BodyId, T)>,
    pub part_events: bool,
    fresh_parts: Vec<PartPair>,
}

impl<T> Default for Ledger<T> {
    fn default() -> Self {
        Self {
            bodies: Vec::new(),
            parts: Vec::new(),
            departed: Vec::new(),
            part_events: false,
            fresh_parts: Vec::new(),
        }
    }
}

/// Walks what had begun and what is found now, both in order, and reports the changes. Each found
/// item says whether it only passed through.
#[inline]
fn report<I: Copy, K: Ord>(
    old: impl Iterator<Item = I>,
    found: impl Iterator<Item = (I, bool)>,
    key: impl Fn(I) -> K,
    mut emit: impl FnMut(Phase, I),
) {
    let mut old = old.peekable();
    for (item, passing) in found {
        let mut had_begun = false;
        while let Some(&before) = old.peek() {
            match key(before).cmp(&key(item)) {
                Ordering::Less => emit(Phase::End, before),
                Ordering::Equal => had_begun = true,
                Ordering::Greater => break,
            }
            old.next();
            if had_begun {
                break;
            }
        }
        if !had_begun {
            emit(Phase::Begin, item);
        }
        if passing {
            emit(Phase::End, item);
        }
    }
    old.for_each(|before| emit(Phase::End, before));
}

impl<T> World<T> {
    /// Sets whether steps also report every pair of parts that begins or ends; off by default.
    ///
    /// Parts are known by name across changes of shape, so a sword that stays in a head over two
    /// frames of an animation begins once, and a kick that follows it begins anew.
    pub fn set_part_events(&mut self, wanted: bool) {
        self.ledger.part_events = wanted;
    }

    /// Replaces `events` with the overlaps that began or ended since the last step, and ends
    /// every motion. Bodies that passed through each other get both a begin and an end.
    pub fn step(&mut self, events: &mut Events<T>)
    where
        T: Clone,
    {
        let Self { bodies, data, pairing, ledger } = self;
        pairing.update(bodies, true);
        ledger.departed.sort_unstable_by_key(|entry| entry.0);
        let data_of = |id: BodyId| match bodies.get(id) {
            Ok(_) => data[id.slot()].clone(),
            Err(_) => {
                let at = ledger.departed.binary_search_by_key(&id, |entry| entry.0).ok()?;
                Some(ledger.departed[at].1.clone())
            }
        };
        let both = |ids: [BodyId; 2]| data_of(ids[0]).zip(data_of(ids[1]));

        let overlapping = pairing.pairs.iter().map(|pair| [pair.a, pair.b]);
        let passing = pairing.passing.iter().map(|key| key.slots().map(|slot| bodies.id(slot)));
        let (mut staying, mut leaving) =
            (overlapping.clone().peekable(), passing.clone().peekable());
        let found = core::iter::from_fn(|| {
            let is_next = |ids: &[BodyId; 2]| {
                staying.peek().is_none_or(|&next| body_order(*ids) < body_order(next))
            };
            leaving
                .next_if(is_next)
                .map(|ids| (ids, true))
                .or_else(|| Some((staying.next()?, false)))
        });
        events.bodies.clear();
        report(ledger.bodies.iter().copied(), found, body_order, |phase, ids @ [a, b]| {
            events.bodies.extend(both(ids).map(|(data_a, data_b)| Event {
                phase,
                a,
                b,
                data_a,
                data_b,
            }));
        });
        ledger.bodies.clear();
        ledger.bodies.extend(overlapping.clone());

        let fresh = &mut ledger.fresh_parts;
        fresh.clear();
        if ledger.part_events {
            find_parts(bodies, &mut overlapping.chain(passing), fresh);
        }
        events.parts.clear();
        let found = fresh.iter().map(|pair| (pair, pair.passing));
        report(ledger.parts.iter(), found, PartPair::order, |phase, pair| {
            let PartPair { ids: ids @ [a, b], cell, labels: [part_a, part_b], point, .. } =
                pair.clone();
            let event = |(data_a, data_b)| PartEvent {
                phase,
                a,
                b,
                data_a,
                data_b,
                part_a,
                part_b,
                cell,
                point,
            };
            events.parts.extend(both(ids).map(event));
        });
        ledger.parts.clear();
        ledger.parts.extend(fresh.drain(..).filter(|pair| !pair.passing));

        for event in events.bodies.iter().filter(|event| event.phase == Phase::Begin) {
            [event.a, event.b].into_iter().for_each(|id| bodies.marks.announce(id.slot));
        }
        ledger.departed.clear();
        bodies.clear_motions();
    }
}

/// Finds, in order, the parts of these bodies that overlap or passed through each other.
fn find_parts(
    bodies: &Bodies,
    pairs: &mut dyn Iterator<Item = [BodyId; 2]>,
    out: &mut Vec<PartPair>,
) {
    for ids in pairs {
        let slots = ids.map(|id| id.slot);
        let mut add = |targets: [&Target<'_>; 2], parts: [usize; 2], point: Vec2, passing: bool| {
            let [a, b] = [0, 1].map(|side| {
                let piece = &targets[side].shape.mesh.pieces[parts[side]];
                (piece.key, PartLabel { name: piece.name.clone(), index: parts[side] })
            });
            let (cell, point) =
                (targets[0].site.cell.or(targets[1].site.cell), bodies.wrap.home(point));
            out.push(PartPair { ids, cell, keys: [a.0, b.0], labels: [a.1, b.1], point, passing });
        };
        each_meeting(bodies, slots, When::Now, &mut |a, b| {
            each_overlap(&a.shape, &b.shape, |parts| {
                let point = common_point(&a.shape, &b.shape, parts).unwrap_or(Wide::ZERO);
                add([a, b], parts, point.narrow(), false);
            });
        });
        if slots.iter().any(|&slot| bodies.state(slot).moving) {
            each_meeting(bodies, slots, When::Moving, &mut |a, b| {
                for part in (0..a.shape.mesh.pieces.len()).filter(|&part| a.shape.admits(part)) {
                    b.each_part(
                        &a.shape.only(part),
                        a.motion,
                        |_| true,
                        |hit| add([a, b], [part, hit.part], hit.point, true),
                    );
                }
            });
        }
    }
    let detail = |pair: &PartPair| {
        (
            pair.passing,
            pair.labels.each_ref().map(PartLabel::index),
            [pair.point.x, pair.point.y].map(f32::to_bits),
        )
    };
    out.sort_unstable_by_key(|pair| (pair.order(), detail(pair)));
    out.dedup_by_key(|pair| pair.order());
}
