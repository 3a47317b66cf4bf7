//! Part events: from two bodies to the pairs of their parts that overlap or passed through each
//! other, and a sorted merge of two steps' pairs into begins and ends.
//! A pair is identified by its bodies, cell and part keys, so it outlives a change of shape.

use super::{PartLabel, Phase};
use crate::bodies::Bodies;
use crate::body_id::{BodyId, body_order};
use crate::math::{DVec2, Hasher, Vec2};
use crate::narrow_phase::kernels::CompoundPair;
use crate::narrow_phase::overlap::{common_point, each_overlap};
use crate::narrow_phase::sweep::sweep;
use crate::scene::body_pair::each_shape_pair;
use crate::scene::{Hit, Target, When};
use crate::shape::{CompiledPart, PartKey};
use alloc::vec::Vec;

/// Two parts that overlap.
#[derive(Clone)]
pub struct PartPair {
    pub ids: [BodyId; 2],
    pub cell: Option<[u32; 2]>,
    pub keys: [PartKey; 2],
    pub labels: [PartLabel; 2],
    pub point: Vec2,
    /// Whether the parts passed through each other during the step, and do not overlap at its end.
    pub passing: bool,
}

impl PartPair {
    /// The pair's identity, which is also its sort key.
    pub fn order(&self) -> impl Ord + use<> {
        (body_order(self.ids), self.cell, self.keys)
    }

    /// A hash of everything that the pair's end event will report.
    pub fn hash(&self) -> u64 {
        let Self { ids, cell, keys, labels, point, passing: _ } = self;
        let mut hasher = Hasher::new();
        for ((id, key), PartLabel { name, index }) in ids.iter().zip(keys).zip(labels) {
            hasher.word(id.to_bits()).word(key.0).word(*index as u64);
            hasher.word(name.is_some()).text(name.as_deref().unwrap_or_default());
        }
        let [x, y] = cell.unwrap_or_default();
        hasher.word(cell.is_some()).word(x).word(y).floats(&point.to_array()).finish()
    }
}

/// Merges the sorted pairs of the last step and of this one, and emits each begin and end.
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

/// Appends, in order, the parts of two bodies that overlap or passed through each other. A pair may
/// be appended more than once, and then the first is the one to keep.
pub fn find(bodies: &Bodies, ids: [BodyId; 2], out: &mut Vec<PartPair>) {
    let (slots, start) = (ids.map(|id| id.slot), out.len());
    let pair = |targets: [&Target<'_>; 2], parts: [usize; 2], point: Vec2, passing: bool| {
        let [a, b] = [0, 1].map(|body| &targets[body].shape.compiled.parts[parts[body]]);
        let label = |part: &CompiledPart, index| PartLabel { name: part.name.clone(), index };
        let labels = [label(a, parts[0]), label(b, parts[1])];
        let cell = targets[0].source.cell.or(targets[1].source.cell);
        let point = bodies.wrap().wrap(point);
        PartPair { ids, cell, keys: [a.key, b.key], labels, point, passing }
    };
    each_shape_pair(bodies, slots, When::Now, &mut |a, b| {
        each_overlap(&a.shape, &b.shape, |parts| {
            let point = common_point(&a.shape, &b.shape, parts).unwrap_or(DVec2::ZERO);
            out.push(pair([a, b], parts, point.to_f32(), false));
        });
    });
    let tie_break = |pair: &PartPair| {
        let indices = pair.labels.each_ref().map(PartLabel::index);
        (pair.passing, indices, pair.point.to_array().map(f32::to_bits))
    };
    let sort = |pairs: &mut [PartPair]| pairs.sort_unstable_by_key(|p| (p.order(), tie_break(p)));
    sort(&mut out[start..]);

    // Sweep for the parts that passed through each other, unless there can be none.
    let is_one_part = |&slot: &u32| {
        bodies.slots()[slot as usize].shape().is_some_and(|shape| shape.parts().len() == 1)
    };
    let overlapping = start..out.len();
    let is_complete = !overlapping.is_empty() && slots.iter().all(is_one_part);
    if is_complete || !slots.iter().any(|&slot| bodies.state(slot).moving) {
        return;
    }
    each_shape_pair(bodies, slots, When::Moving, &mut |a, b| {
        let Some(compounds) = CompoundPair::moving(&a.shape, a.motion, &b.shape, b.motion) else {
            for part in (0..a.shape.compiled.parts.len()).filter(|&part| a.shape.admits(part)) {
                let add = |hit: Hit| out.push(pair([a, b], [part, hit.part], hit.point, true));
                b.sweep_each_part(&a.shape.only(part), a.motion, false, add);
            }
            return;
        };
        compounds.each_pair(|parts @ [i, j]| {
            let keys = [a.shape.compiled.parts[i].key, b.shape.compiled.parts[j].key];
            let key = (a.source.cell.or(b.source.cell), keys);
            let known = &out[overlapping.clone()];
            if a.shape.can_meet(i, &b.shape, j)
                && known.binary_search_by_key(&key, |pair| (pair.cell, pair.keys)).is_err()
                && let Some(toi) = sweep(&a.shape.only(i), a.motion, &b.shape.only(j), b.motion)
            {
                out.push(pair([a, b], parts, toi.point.to_f32(), true));
            }
        });
    });
    if out.len() > overlapping.end {
        sort(&mut out[start..]);
    }
}
