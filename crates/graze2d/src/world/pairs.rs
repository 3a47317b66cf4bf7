//! All overlapping pairs. They are remembered, and only those of changed bodies are found again.

use super::bodies::Bodies;
use super::marks::Mark;
use super::scene::{Probe, Scene, Target, When};
use super::slot::{Kind, Slot};
use super::{BodyId, Filter};
use crate::index::{Key, Proxy, Sorter, Source, Strips, make_room, threads};
use crate::math::simd::prefetch;
use crate::math::{Bounds, Rect, Wide, sqrt};
use crate::query::overlap::{overlap, posed_overlap};
use crate::query::pair::{Limit, rank};
use crate::query::placed::Simple;
use crate::query::sweep::sweep;
use alloc::vec::Vec;
use core::ops::Range;

/// Two bodies that overlap, from [`World::pairs`](crate::World::pairs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// The body in the lower slot.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    parts: [u32; 2],
    /// The row and the column.
    cell: Option<[u16; 2]>,
}

impl Pair {
    /// The lowest parts of `a` and `b` that overlap.
    pub fn parts(&self) -> [usize; 2] {
        self.parts.map(|part| part as usize)
    }

    /// If one body is a tile map, its first cell, by rows, that the other overlaps.
    pub fn cell(&self) -> Option<[u32; 2]> {
        self.cell.map(|[y, x]| [x.into(), y.into()])
    }

    #[inline]
    fn key(&self) -> Key {
        Key::new(self.a.slot, self.b.slot)
    }
}

/// How many items ahead to ask for memory, so that the waits for it overlap.
const AHEAD: usize = 8;

#[derive(Default)]
pub struct Pairing {
    /// In order. Right for every two bodies without the mark [`Mark::Unpaired`].
    pub pairs: Vec<Pair>,
    /// After an update with motions: the pairs, in order, that met on the way but do not overlap.
    pub passing: Vec<Key>,
    strips: Strips,
    from_grid: Vec<Key>,
    judges: Vec<Judge>,
    spare: Vec<Pair>,
}

/// One thread's share of the exact tests. Aligned, so that threads share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Judge {
    keys: Vec<Key>,
    sorter: Sorter,
    pairs: Vec<Pair>,
    passing: Vec<Key>,
}

impl Pairing {
    pub fn copy_to(&self, out: &mut Vec<Pair>) {
        out.clear();
        make_room(out, self.pairs.len());
        out.extend_from_slice(&self.pairs);
    }

    /// Finds the pairs of the changed bodies; with `swept`, also those that pass through each other.
    pub fn update(&mut self, bodies: &mut Bodies, swept: bool) {
        self.passing.clear();
        if swept {
            (0..bodies.marks.list(Mark::Moved).len()).for_each(|index| {
                bodies.marks.set(Mark::Unpaired, bodies.marks.list(Mark::Moved)[index])
            });
        }
        let changed = bodies.marks.list(Mark::Unpaired).len();
        if changed == 0 {
            return;
        }
        let everything = 3 * changed >= bodies.slots.len();
        self.find_candidates(bodies, everything, swept);
        if everything {
            // The old pairs are of no use, so the judge fills their memory.
            let judge = &mut threads::workers(&mut self.judges, 1)[0];
            core::mem::swap(&mut self.pairs, &mut judge.pairs);
            self.judge(bodies, swept);
            core::mem::swap(&mut self.pairs, &mut self.judges[0].pairs);
        } else {
            self.judge(bodies, swept);
            self.merge(bodies);
        }
        bodies.marks.clear(Mark::Unpaired, None);
    }

    /// Changed bodies are swept against each other, and look the others up in the grid.
    fn find_candidates(&mut self, bodies: &mut Bodies, everything: bool, swept: bool) {
        let finished = self.strips.sweep(&Changed::new(bodies, everything, swept));
        self.from_grid.clear();
        if finished && everything {
            return;
        }
        if !finished {
            self.strips.discard();
        }
        bodies.index(finished.then_some(Mark::Unpaired));
        let changed = Changed::new(bodies, everything, swept);
        let Bodies { grid, marks, wrap, .. } = &*bodies;
        for index in (0..changed.count()).filter(|_| grid.len() > 0) {
            if index + AHEAD < changed.count() {
                grid.prefetch(&bodies.state(changed.slot(index + AHEAD)).rect());
            }
            let slot = changed.slot(index);
            let state = bodies.state(slot);
            let mut visit = |other: u32| {
                let was_swept = finished && marks.has(Mark::Unpaired, other);
                if !was_swept && other != slot {
                    self.from_grid.push(Key::new(slot, other));
                }
            };
            changed.each_box(slot, |rect| {
                if !wrap.is_on() {
                    return grid.overlapping(&rect, state.mask, &mut visit);
                }
                for offset in wrap.images(rect.wide(), grid.bounds().wide()) {
                    grid.overlapping(&image(&rect, -offset), state.mask, &mut visit);
                }
            });
        }
    }

    /// Leaves the pairs among the candidates with the first judge.
    fn judge(&mut self, bodies: &Bodies, swept: bool) {
        let lists = || self.strips.keys().chain([&self.from_grid[..]]);
        let count = lists().map(<[Key]>::len).sum();
        let shares = threads::shares(count, 4096);
        let judges = threads::workers(&mut self.judges, shares);
        threads::each(judges, |share, judge| {
            judge.keys.clear();
            if shares == 1 {
                make_room(&mut judge.keys, count);
                lists().for_each(|keys| judge.keys.extend_from_slice(keys));
            } else {
                // The lower of two slots is more often low, so the low shares are narrower.
                let edge = |share: usize| {
                    (bodies.slots.len() as f64 * (1.0 - sqrt(1.0 - share as f64 / shares as f64)))
                        as u32
                };
                judge.take(lists(), count, edge(share)..edge(share + 1));
            }
            judge.sorter.sort(&mut judge.keys, bodies.slots.len());
            judge.test(bodies, swept);
        });
        let Some((first, rest)) = judges.split_first_mut() else { return };
        self.passing.extend_from_slice(&first.passing);
        for judge in rest {
            first.pairs.extend_from_slice(&judge.pairs);
            self.passing.extend_from_slice(&judge.passing);
        }
    }

    /// Replaces the changed bodies' pairs with the new ones.
    fn merge(&mut self, bodies: &Bodies) {
        let (fresh, merged) = (&self.judges[0].pairs, &mut self.spare);
        let is_kept = |pair: &Pair| {
            !(bodies.marks.has(Mark::Unpaired, pair.a.slot)
                | bodies.marks.has(Mark::Unpaired, pair.b.slot))
        };
        merged.clear();
        make_room(merged, self.pairs.len() + fresh.len());
        let mut fresh = &fresh[..];
        for kept in self.pairs.split(|pair| !is_kept(pair)) {
            // Whole runs are copied between the places where a new pair goes.
            let mut kept = kept;
            while let (Some(last), Some(new)) = (kept.last(), fresh.first())
                && new.key() < last.key()
            {
                let before;
                (before, kept) = kept.split_at(kept.partition_point(|pair| pair.key() < new.key()));
                merged.extend_from_slice(before);
                merged.push(*new);
                fresh = &fresh[1..];
            }
            if !kept.is_empty() {
                merged.extend_from_slice(kept);
            }
        }
        merged.extend_from_slice(fresh);
        core::mem::swap(&mut self.pairs, merged);
    }
}

impl Judge {
    /// Takes the keys whose lower slot is in `range`.
    fn take<'k>(
        &mut self,
        lists: impl Iterator<Item = &'k [Key]>,
        count: usize,
        range: Range<u32>,
    ) {
        make_room(&mut self.keys, count + 1);
        self.keys.resize(count + 1, Key::default());
        let mut len = 0;
        for &key in lists.flatten() {
            self.keys[len] = key;
            len += usize::from(key.slots()[0].wrapping_sub(range.start) < range.end - range.start);
        }
        self.keys.truncate(len);
    }

    fn test(&mut self, bodies: &Bodies, swept: bool) {
        let nobody = BodyId::from_bits(0);
        let blank = Pair { a: nobody, b: nobody, parts: [0; 2], cell: None };
        make_room(&mut self.pairs, self.keys.len());
        self.pairs.resize(self.keys.len(), blank);
        self.passing.clear();
        let (wraps, mut len) = (bodies.wrap.is_on(), 0);
        let body = |slot: u32| &bodies.slots[slot as usize];
        let bodies_at = |index: usize| {
            self.keys.get(index).map(|key| (body(key.slots()[0]), body(key.slots()[1])))
        };
        for (index, &key) in self.keys.iter().enumerate() {
            if let Some((a, b)) = bodies_at(index + 3 * AHEAD) {
                prefetch(a);
                prefetch(b);
            }
            let slots = key.slots();
            let (a, b) = (&body(slots[0]).state, &body(slots[1]).state);
            let mut pair = Pair { a: bodies.id(slots[0]), b: bodies.id(slots[1]), ..blank };
            let apart = a.position.wide() - b.position.wide();
            let hit = if (a.kind == Kind::Ball) & (b.kind == Kind::Ball) & !wraps {
                Simple::balls_overlap(apart, a.extent.max.x.into(), b.extent.max.x.into())
                    & a.interacts(b)
            } else if let (Some(first), Some(second), false) = (a.simple(), b.simple(), wraps) {
                first.overlaps(apart, &second) & a.interacts(b)
            } else {
                // A shape's edges are two steps from its slot.
                if let Some((a, b)) = bodies_at(index + AHEAD) {
                    [a, b].into_iter().filter_map(Slot::mesh).for_each(|mesh| {
                        prefetch(&mesh.form);
                        prefetch(&mesh.fences);
                    });
                }
                if let Some((a, b)) = bodies_at(index + AHEAD / 2) {
                    [a, b]
                        .into_iter()
                        .filter_map(Slot::mesh)
                        .for_each(|mesh| prefetch(&mesh.blocks[..mesh.blocks.len().min(3)]));
                }
                a.interacts(b) && (wraps || !a.circles_apart(b)) && name_parts(bodies, &mut pair)
            };
            // Written always and kept only on a hit: no branch on a coin's toss.
            self.pairs[len] = pair;
            len += usize::from(hit);
            if swept
                && (a.moving | b.moving)
                && !hit
                && a.interacts(b)
                && pass_through(bodies, slots)
            {
                self.passing.push(key);
            }
        }
        self.pairs.truncate(len);
    }
}

/// Whether the bodies overlap; if so, fills in the parts and the cell.
#[inline(never)]
fn name_parts(bodies: &Bodies, pair: &mut Pair) -> bool {
    let slots = [pair.a.slot, pair.b.slot];
    let (a, b) = (&bodies.slots[pair.a.slot()], &bodies.slots[pair.b.slot()]);
    if let (Some(first), Some(second), false) =
        (&a.shape, &b.shape, bodies.wrap.is_on() || !bodies.off.is_empty())
    {
        let parts = posed_overlap(first, &a.state.pose(), second, &b.state.pose());
        pair.parts = parts.map_or([0; 2], |[a, b]| [a as u32, b as u32]);
        return parts.is_some();
    }
    let mut best = None;
    each_meeting(bodies, slots, When::Now, &mut |a, b| {
        let cell = a.site.cell.or(b.site.cell).map(|[x, y]| [y as u16, x as u16]);
        if best.is_none_or(|(first, _)| cell <= first)
            && let Some(parts) = overlap(&a.shape, &b.shape)
            && best.is_none_or(|(first, lowest)| (cell, rank(parts)) < (first, rank(lowest)))
        {
            best = Some((cell, parts));
        }
    });
    best.map(|(cell, parts)| (pair.cell, pair.parts) = (cell, parts.map(|part| part as u32)))
        .is_some()
}

#[inline(never)]
fn pass_through(bodies: &Bodies, slots: [u32; 2]) -> bool {
    let mut met = false;
    each_meeting(bodies, slots, When::Moving, &mut |a, b| {
        met = met || sweep(&a.shape, a.motion, &b.shape, b.motion).is_some();
    });
    met
}

/// Visits the shapes of two bodies that may meet, over all images and tiles, in the slots' order.
pub fn each_meeting(
    bodies: &Bodies,
    slots: [u32; 2],
    when: When,
    visit: &mut dyn FnMut(&Target<'_>, &Target<'_>),
) {
    let scene = Scene::new(bodies, Filter::ALL, when);
    let swapped = bodies.state(slots[0]).kind == Kind::Tiles;
    let [own, other] = if swapped { [slots[1], slots[0]] } else { slots };
    let Some(mover) = scene.target(own, Wide::ZERO) else { return };
    let probe = Probe::of(&mover.shape, mover.motion);
    let mut meet = |offset: Wide| {
        scene.targets(other, offset, probe, &Limit::new(1.0), &mut |target| {
            if swapped { visit(target, &mover) } else { visit(&mover, target) }
        });
    };
    if !bodies.wrap.is_on() {
        return meet(Wide::ZERO);
    }
    let theirs = bodies.rect(other, when != When::Now);
    if !theirs.is_empty() {
        bodies.wrap.images(probe.bounds.swept(probe.by), theirs.wide()).for_each(meet);
    }
}

/// A box moved by whole periods, and widened by the rounding that it had before.
fn image(rect: &Rect, offset: Wide) -> Rect {
    let bounds = rect.wide();
    bounds.moved(offset).grown(1.2e-7 * (bounds.center.largest() + bounds.half.largest())).outward()
}

/// The bodies to be swept: those that changed, or all.
struct Changed<'a> {
    bodies: &'a Bodies,
    list: Option<&'a [u32]>,
    swept: bool,
}

impl<'a> Changed<'a> {
    fn new(bodies: &'a Bodies, everything: bool, swept: bool) -> Self {
        Self { bodies, list: (!everything).then(|| bodies.marks.list(Mark::Unpaired)), swept }
    }

    #[inline]
    fn slot(&self, index: usize) -> u32 {
        self.list.map_or(index as u32, |list| list[index])
    }

    /// Visits boxes that together hold the body.
    #[inline(always)]
    fn each_box(&self, slot: u32, mut visit: impl FnMut(Rect)) {
        let rect = self.bodies.rect(slot, self.swept);
        if self.bodies.state(slot).kind == Kind::Slender && !rect.is_empty() {
            self.each_stretch(slot, rect, &mut visit);
        } else if !rect.is_empty() {
            visit(rect);
        }
    }

    /// The proxies of a body that has several: its stretches, and its images in a wrapped `world`.
    #[inline(never)]
    fn push_several(&self, slot: u32, world: Option<Bounds>, out: &mut Vec<Proxy>) {
        self.each_box(slot, |rect| match world {
            None => out.push(Proxy { rect, slot }),
            Some(world) => {
                let offsets = self.bodies.wrap.images(world, rect.wide());
                out.extend(offsets.map(|offset| Proxy { rect: image(&rect, offset), slot }));
            }
        });
    }

    /// A long diagonal shape fills little of its box, so it is cut into stretches.
    fn each_stretch(&self, slot: u32, whole: Rect, visit: &mut dyn FnMut(Rect)) {
        let (state, motion) = (self.bodies.state(slot), self.bodies.motion(slot));
        let shape = self.bodies.slots[slot as usize]
            .shape
            .as_ref()
            .filter(|_| !self.swept || motion.turn == 0.0);
        let Some((reach, spine)) =
            shape.and_then(|shape| Some((shape.reach(), shape.mesh().spine?)))
        else {
            return visit(whole);
        };
        let (frame, scale) = (state.pose().affine(state.position.wide()), f64::from(state.scale));
        let [from, to] = spine.ends.map(|end| frame.point(end.wide()));
        let back = if self.swept { self.bodies.start(slot) - frame.origin } else { Wide::ZERO };
        let drift = if self.swept { (back + motion.displacement.wide()).largest() } else { 0.0 };
        let radius = f64::from(spine.radius + 1e-6 * reach) * scale + drift;
        let span = (to - from).abs();
        let count = ((span.x.min(span.y) / (6.0 * radius + back.largest())) as u32).clamp(1, 32);
        let at = |index: u32| from + (to - from) * (f64::from(index) / f64::from(count));
        (0..count).for_each(|index| {
            visit(Bounds::spanning(at(index), at(index + 1)).grown(radius).swept(back).outward())
        });
    }
}

impl Source for Changed<'_> {
    fn count(&self) -> usize {
        self.list.map_or(self.bodies.slots.len(), <[u32]>::len)
    }

    fn sample(&self, index: usize) -> Rect {
        self.bodies.rect(self.slot(index), self.swept)
    }

    fn proxies(&self, range: Range<usize>, out: &mut Vec<Proxy>) -> [u64; 2] {
        let wrap = self.bodies.wrap;
        let world = wrap.is_on().then(|| Bounds::spanning(Wide::ZERO, wrap.0.into()));
        let [mut some, mut all] = [0, u64::MAX];
        for slot in range.map(|index| self.slot(index)) {
            let state = self.bodies.state(slot);
            if !state.is_present() {
                continue;
            }
            let bits = u64::from(state.layers) << 32 | u64::from(state.mask);
            (some, all) = (some | bits, all & bits);
            if world.is_none() && state.kind != Kind::Slender {
                out.push(Proxy { rect: self.bodies.rect(slot, self.swept), slot });
            } else {
                self.push_several(slot, world, out);
            }
        }
        [some, all]
    }

    #[inline]
    fn interact(&self, a: u32, b: u32) -> bool {
        self.bodies.state(a).interacts(self.bodies.state(b))
    }
}
