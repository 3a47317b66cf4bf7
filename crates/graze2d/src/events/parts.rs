//! Part events: from two bodies to the pairs of their parts that touch or passed through each
//! other, and a sorted merge of two steps' pairs into begins and ends.
//! A pair is identified by its bodies, cell and part keys, so it outlives a change of shape.

use super::{PartLabel, PartPair};
use crate::bodies::{Bodies, BodyKind};
use crate::body_id::{BodyId, body_order};
use crate::math::simd::prefetch_ahead;
use crate::math::{DVec2, Hasher, Vec2};
use crate::narrow_phase::general::intersection::point_of_both;
use crate::narrow_phase::overlap::common_point;
use crate::narrow_phase::proximity::each_touch;
use crate::narrow_phase::{Limit, Placed};
use crate::pairs::onset::{Onset, each_part_contact, first_contact, needs_sweep};
use crate::scene::Target;
use crate::scene::body_pair::each_shape_pair_on;
use crate::shape::{CompiledPart, PartKey};
use alloc::vec::Vec;

/// Two parts that touch.
#[derive(Clone)]
pub struct TouchingParts {
    pub ids: [BodyId; 2],
    pub cell: Option<[u32; 2]>,
    pub keys: [PartKey; 2],
    pub labels: [PartLabel; 2],
    pub layers: [u32; 2],
    pub point: Vec2,
}

/// What tells the pairs of parts of two bodies apart: the cell and the keys.
type Place = (Option<[u32; 2]>, [PartKey; 2]);

fn compiled<'a>([a, b]: [&Target<'a>; 2], [i, j]: [usize; 2]) -> [&'a CompiledPart; 2] {
    [&a.shape.compiled.parts[i], &b.shape.compiled.parts[j]]
}

fn place(targets @ [a, b]: [&Target<'_>; 2], parts: [usize; 2]) -> Place {
    (a.shown_cell().or(b.shown_cell()), compiled(targets, parts).map(|part| part.key))
}

impl TouchingParts {
    fn new(targets @ [a, b]: [&Target<'_>; 2], indices: [usize; 2], point: Vec2) -> Self {
        let ((cell, keys), parts) = (place(targets, indices), compiled(targets, indices));
        let label = |side: usize| PartLabel {
            name: parts[side].name.clone(),
            index: targets[side].shape.compiled.shown_part(indices[side]),
        };
        let (ids, layers) = ([a.source.body, b.source.body], parts.map(|part| part.layers));
        Self { ids, cell, keys, labels: [label(0), label(1)], layers, point }
    }

    /// The pair's identity, which is also its sort key.
    #[cfg(any(feature = "serde", feature = "unstable-validate"))]
    pub fn order(&self) -> impl Ord + use<> {
        (body_order(self.ids), self.place())
    }

    fn place(&self) -> Place {
        (self.cell, self.keys)
    }

    /// Orders the pairs that share an identity, as those of two parts of one name do.
    fn tie_break(&self) -> impl Ord + use<> {
        (self.labels.each_ref().map(PartLabel::index), self.point.to_array().map(f32::to_bits))
    }

    /// A hash of everything that the pair's end event will report.
    pub fn hash(&self) -> u64 {
        let Self { ids, cell, keys, labels, layers, point } = self;
        let mut hasher = Hasher::new();
        for ((id, key), PartLabel { name, index }) in ids.iter().zip(keys).zip(labels) {
            hasher.word(id.to_bits()).word(key.0).word(*index as u64);
            hasher.word(name.is_some()).text(name.as_deref().unwrap_or_default());
        }
        let [x, y] = cell.unwrap_or_default();
        hasher.word(layers[0]).word(layers[1]);
        hasher.word(cell.is_some()).word(x).word(y).floats(&point.to_array()).finish()
    }
}

/// Visits the parts of two bodies that are within `margin` now. Each image may repeat a pair.
fn each_touching(
    bodies: &Bodies,
    slots: [u32; 2],
    margin: f64,
    mut visit: impl FnMut(TouchingParts),
) {
    each_shape_pair_on(bodies, slots, [None; 2], margin, &Limit::new(1.0), &mut |a, b| {
        each_touch(&a.shape, &b.shape, margin, |parts, point| {
            visit(TouchingParts::new([a, b], parts, bodies.wrap().wrap(point.to_f32())));
        });
    });
}

/// Replaces `out` with the parts that overlap in some pairs of bodies, sorted by slots, cell and
/// parts. `search` offers the pairs, each at least once.
pub fn list_overlaps(
    bodies: &Bodies,
    search: impl FnOnce(&mut dyn FnMut([u32; 2])),
    out: &mut Vec<PartPair>,
) {
    out.clear();
    search(&mut |slots| {
        each_touching(bodies, slots, 0.0, |pair| {
            let TouchingParts { ids: [a, b], labels: [part_a, part_b], cell, point, .. } = pair;
            let [layers_a, layers_b] = pair.layers;
            out.push(PartPair { a, b, part_a, part_b, layers_a, layers_b, cell, point });
        });
    });
    let place = |found: &PartPair| {
        (found.a, found.b, found.cell.map(|[x, y]| [y, x]), found.part_a.index, found.part_b.index)
    };
    out.sort_unstable_by_key(|found| (place(found), found.point.to_array().map(f32::to_bits)));
    out.dedup_by_key(|found| place(found));
}

/// A pair of parts that has begun in this step, or ended, or both.
pub struct PartChange {
    pub pair: TouchingParts,
    /// `None` for a pair that began in an earlier step.
    pub onset: Option<Onset>,
    pub ends: bool,
}

impl PartChange {
    fn end(pair: TouchingParts) -> Self {
        Self { pair, onset: None, ends: true }
    }
}

/// Two bodies that touch now, or did in this step.
#[derive(Clone, Copy)]
pub struct BodyContact {
    pub ids: [BodyId; 2],
    /// Whether they touch now.
    pub touches: bool,
    /// Set if they began to touch in this step.
    pub onset: Option<Onset>,
}

/// The parts of two bodies that touch now, and a point of both, if each body is one part.
#[inline(always)]
fn only_parts(bodies: &Bodies, ids: [BodyId; 2]) -> Option<([&CompiledPart; 2], Vec2)> {
    let (a, b) = (&bodies.slots()[ids[0].slot()], &bodies.slots()[ids[1].slot()]);
    let (first, second) = (a.shape()?, b.shape()?);
    let ([ours], [theirs]) = (&first.compiled().parts[..], &second.compiled().parts[..]) else {
        return None;
    };
    if bodies.wrap().is_on() || bodies.touching_gap([ids[0].slot, ids[1].slot]) > 0.0 {
        return None;
    }
    let (at, other_at) = (a.state.position.to_f64(), b.state.position.to_f64());
    let point = if a.state.kind == BodyKind::Circle && b.state.kind == BodyKind::Circle {
        // This is `common_point` for two circles, from their slots alone.
        let radii = [a.state.extent.max.x.into(), b.state.extent.max.x.into()];
        at + point_of_both(DVec2::ZERO, radii[0], other_at - at, radii[1])
    } else {
        let placed = Placed::new(first, &a.state.pose(), at);
        common_point(&placed, &Placed::new(second, &b.state.pose(), other_at), [0, 0]).unwrap_or(at)
    };
    Some(([ours, theirs], point.to_f32()))
}

/// The pairs of parts as a step finds them, one pair of bodies after another.
#[derive(Default)]
pub struct PartFinder {
    /// The pairs that touch at the end of the step, in order.
    pub touching: Vec<TouchingParts>,
    /// In the order of their pairs.
    pub changes: Vec<PartChange>,
    /// Scratch space: every contact that may be the onset of a pair.
    onsets: Vec<(TouchingParts, Onset)>,
}

impl PartFinder {
    /// Compares the parts of some pairs of bodies with `old`, the pairs that touched at the last
    /// step, which it empties as it goes. All are in order.
    pub fn update(
        &mut self,
        bodies: &Bodies,
        pairs: impl Iterator<Item = BodyContact>,
        old: &mut Vec<TouchingParts>,
    ) {
        self.touching.clear();
        self.changes.clear();
        let mut old = old.drain(..);
        for contact @ BodyContact { ids, .. } in pairs {
            prefetch_ahead(old.as_slice(), 0);
            while old.as_slice().first().is_some_and(|it| body_order(it.ids) < body_order(ids)) {
                self.changes.extend(old.next().map(PartChange::end));
            }
            let open = old.as_slice().iter().take_while(|pair| pair.ids == ids).count();
            self.compare(bodies, &contact, &old.as_slice()[..open]);
            old.by_ref().take(open).for_each(drop);
        }
        self.changes.extend(old.map(PartChange::end));
    }

    /// Appends the pairs of parts of two bodies, and how they differ from the `open` ones.
    #[inline(always)]
    fn compare(&mut self, bodies: &Bodies, contact: &BodyContact, open: &[TouchingParts]) {
        let BodyContact { ids, touches, onset } = *contact;
        if touches && let Some(([a, b], point)) = only_parts(bodies, ids) {
            let (keys, layers) = ([a.key, b.key], [a.layers, b.layers]);
            let label = |part: &CompiledPart| PartLabel { name: part.name.clone(), index: 0 };
            let pair = || TouchingParts {
                ids,
                cell: None,
                keys,
                labels: [label(a), label(b)],
                layers,
                point,
            };
            // The parts are the whole bodies, so they begin as those do.
            let begins = open.is_empty() && onset.is_some();
            if begins {
                self.changes.push(PartChange { pair: pair(), onset, ends: false });
            }
            if begins || matches!(open, [old] if old.place() == (None, keys)) {
                // Unlike `push`, this builds the pair in its place.
                return self.touching.resize_with(self.touching.len() + 1, pair);
            }
        }
        self.search(bodies, ids.map(|id| id.slot), touches, open);
    }

    /// [`compare`](Self::compare) for any two bodies.
    #[inline(never)]
    fn search(&mut self, bodies: &Bodies, slots: [u32; 2], touches: bool, open: &[TouchingParts]) {
        let Self { touching, changes, onsets } = self;
        let start = touching.len();
        if touches {
            each_touching(bodies, slots, bodies.touching_gap(slots), |pair| touching.push(pair));
            sort_distinct(touching, start);
        }
        let now = &touching[start..];
        find_onsets(bodies, slots, open, now, onsets);

        let start = changes.len();
        changes.extend(onsets.drain(..).map(|(pair, onset)| {
            let ends = !contains(now, pair.place());
            PartChange { pair, onset: Some(onset), ends }
        }));
        let ended = open.iter().filter(|pair| !contains(now, pair.place()));
        changes.extend(ended.cloned().map(PartChange::end));
        changes[start..].sort_unstable_by_key(|change| change.pair.place());
    }
}

fn contains(pairs: &[TouchingParts], place: Place) -> bool {
    pairs.binary_search_by_key(&place, TouchingParts::place).is_ok()
}

/// Sorts the pairs of two bodies, from `start` on, and keeps the first of each identity.
fn sort_distinct(pairs: &mut Vec<TouchingParts>, start: usize) {
    pairs[start..].sort_unstable_by_key(|pair| (pair.place(), pair.tie_break()));
    let mut len = pairs.len().min(start + 1);
    for index in start + 1..pairs.len() {
        if pairs[index].place() != pairs[len - 1].place() {
            pairs.swap(len, index);
            len += 1;
        }
    }
    pairs.truncate(len);
}

/// Fills `out`, which is empty, with the onset of each pair of parts that is not `open`, and that
/// touches `now` or did on the way.
fn find_onsets(
    bodies: &Bodies,
    slots: [u32; 2],
    open: &[TouchingParts],
    now: &[TouchingParts],
    out: &mut Vec<(TouchingParts, Onset)>,
) {
    let only_key = |slot: u32| match &bodies.slots()[slot as usize].compiled()?.parts[..] {
        [part] => Some(part.key),
        _ => None,
    };
    let only_keys = only_key(slots[0]).zip(only_key(slots[1]));
    if only_keys.is_some_and(|keys| contains(open, (None, keys.into()))) {
        return;
    }
    let unswept = |pair: &TouchingParts| Onset::unswept(bodies, slots, pair.point);
    if let (Some(_), [pair]) = (only_keys, now) {
        // The parts are the whole bodies, which have faster routines.
        let onset = first_contact(bodies, slots).unwrap_or_else(|| unswept(pair));
        return out.push((pair.clone(), onset));
    }
    let begun = now.iter().filter(|pair| !contains(open, pair.place()));
    out.extend(begun.map(|pair| (pair.clone(), unswept(pair))));
    if needs_sweep(bodies, slots) {
        let is_wanted = |targets: [&Target<'_>; 2], parts| !contains(open, place(targets, parts));
        each_part_contact(bodies, slots, is_wanted, |targets, parts, onset| {
            out.push((TouchingParts::new(targets, parts, onset.point), onset));
        });
    }
    out.sort_unstable_by_key(|(pair, onset)| (pair.place(), onset.order(), pair.tie_break()));
    out.dedup_by_key(|(pair, _)| pair.place());
}
