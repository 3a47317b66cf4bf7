//! The pairs of parts behind part events.

use super::{PartLabel, Phase, body_order};
use crate::math::{Vec2, Wide};
use crate::query::overlap::{common_point, each_overlap};
use crate::shape::PartKey;
use crate::world::bodies::Bodies;
use crate::world::pairs::each_meeting;
use crate::world::scene::{Target, When};
use crate::world::{BodyId, Hit};
use alloc::vec::Vec;

/// Two parts that overlap.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PartPair {
    pub ids: [BodyId; 2],
    pub cell: Option<[u32; 2]>,
    pub keys: [PartKey; 2],
    pub labels: [PartLabel; 2],
    pub point: Vec2,
    /// Whether they only passed through each other.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub passing: bool,
}

impl PartPair {
    pub fn order(&self) -> impl Ord + use<> {
        (body_order(self.ids), self.cell, self.keys)
    }
}

/// Walks what had begun and what is found now, both in order, and reports the changes.
pub fn report(old: &[PartPair], found: &[PartPair], mut emit: impl FnMut(Phase, &PartPair)) {
    let mut old = old.iter().peekable();
    for pair in found {
        while let Some(before) = old.next_if(|before| before.order() < pair.order()) {
            emit(Phase::End, before);
        }
        if old.next_if(|before| before.order() == pair.order()).is_none() {
            emit(Phase::Begin, pair);
        }
        if pair.passing {
            emit(Phase::End, pair);
        }
    }
    old.for_each(|before| emit(Phase::End, before));
}

/// Appends, in order, the parts of two bodies that overlap or passed through each other.
pub fn find(bodies: &Bodies, ids: [BodyId; 2], out: &mut Vec<PartPair>) {
    let (slots, start) = (ids.map(|id| id.slot), out.len());
    let pair = |targets: [&Target<'_>; 2], parts: [usize; 2], point: Vec2, passing: bool| {
        let [a, b] = [0, 1].map(|side| {
            let piece = &targets[side].shape.mesh.pieces[parts[side]];
            (piece.key, PartLabel { name: piece.name.clone(), index: parts[side] })
        });
        let (cell, point) =
            (targets[0].site.cell.or(targets[1].site.cell), bodies.wrap.home(point));
        PartPair { ids, cell, keys: [a.0, b.0], labels: [a.1, b.1], point, passing }
    };
    each_meeting(bodies, slots, When::Now, &mut |a, b| {
        each_overlap(&a.shape, &b.shape, |parts| {
            let point = common_point(&a.shape, &b.shape, parts).unwrap_or(Wide::ZERO);
            out.push(pair([a, b], parts, point.narrow(), false));
        });
    });
    let is_one_part = |&slot: &u32| {
        bodies.slots[slot as usize].shape.as_ref().is_some_and(|shape| shape.parts().len() == 1)
    };
    let is_complete = out.len() > start && slots.iter().all(is_one_part);
    if !is_complete && slots.iter().any(|&slot| bodies.state(slot).moving) {
        each_meeting(bodies, slots, When::Moving, &mut |a, b| {
            for part in (0..a.shape.mesh.pieces.len()).filter(|&part| a.shape.admits(part)) {
                let add = |hit: Hit| out.push(pair([a, b], [part, hit.part], hit.point, true));
                b.each_part(&a.shape.only(part), a.motion, |_| true, add);
            }
        });
    }
    let detail = |pair: &PartPair| {
        let indices = pair.labels.each_ref().map(PartLabel::index);
        (pair.passing, indices, pair.point.to_array().map(f32::to_bits))
    };
    out[start..].sort_unstable_by_key(|pair| (pair.order(), detail(pair)));
}
