//! Whether bodies keep so slow a pace that their neighbours are worth keeping, and for how long.
//! No result depends on what is decided here.

use crate::math::{Ordered, Rect};
use crate::world::bodies::Bodies;
use crate::world::marks::Mark;

const SAMPLES: usize = 16;

/// Fewer bodies are not worth the watching.
const FEWEST: usize = 64;

/// Costs from profiles, in exact tests of a pair. For a body: its share of a sweep or of a search
/// of the grid, the making of its leash, and the check of that. Then the finding of a candidate.
const SWEEP: f32 = 3.5;
const LOOK_UP: f32 = 6.0;
const TIE: f32 = 1.0;
const CHECK: f32 = 0.7;
const CANDIDATE: f32 = 1.9;

/// The most [`Plan::trust`].
const FAITH: u8 = 2;

/// A search whose candidates should last.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// How many updates they should serve.
    pub updates: f32,
    /// How far a side of a box may move in one.
    pub stride: f32,
    /// The share of a leash that lies along the body's course, rather than all around it.
    pub trust: f32,
    /// More candidates than this show the plan to be wrong.
    pub most: usize,
    /// How many times as many candidates the leashes should give.
    growth: f32,
}

#[derive(Default)]
pub struct Pace {
    /// Some of the bodies that changed for the last update, and their boxes.
    samples: [(u32, Rect); SAMPLES],
    /// How far the sides of all but the fastest of them have moved since.
    stride: f32,
    /// Their mean width and height.
    size: f32,
    /// The candidates a body, without leashes; 0 before any search.
    crowding: f32,
    /// Rises when bodies hold their courses, and falls when they do not.
    faith: u8,
    /// The searches to make without a plan, and how many that was after the last failure.
    wait: u8,
    penalty: u8,
}

impl Pace {
    /// Takes note of the bodies that have changed for an update.
    pub fn watch(&mut self, bodies: &Bodies, swept: bool) {
        let changed = bodies.marks.list(Mark::Unpaired);
        self.stride = f32::INFINITY;
        // In a wrapped world, no quick test would rule out the extra candidates.
        if changed.len() < FEWEST || bodies.wrap.is_on() {
            return;
        }
        let (mut fastest, mut second, mut sizes) = (0f32, 0f32, 0.0);
        for (step, sample) in self.samples.iter_mut().enumerate() {
            let (slot, was) = *sample;
            let has_changed =
                (slot as usize) < bodies.slots.len() && bodies.marks.has(Mark::Unpaired, slot);
            let now = if has_changed { bodies.rect(slot, swept) } else { Rect::EMPTY };
            let mut stride = f32::INFINITY;
            if !now.is_empty() && !was.is_empty() {
                let sides = [now.min - was.min, now.max - was.max];
                stride = sides[0].wide().largest().at_least(sides[1].wide().largest()) as f32;
                sizes += now.size().x + now.size().y;
            }
            (fastest, second) =
                (fastest.at_least(stride), second.at_least(fastest.at_most(stride)));
            let slot = changed[step * changed.len() / SAMPLES + step % (FEWEST / SAMPLES)];
            *sample = (slot, bodies.rect(slot, swept));
        }
        (self.stride, self.size) = (second, sizes / (2 * SAMPLES) as f32);
    }

    /// The cheapest plan for `count` bodies, which are `all` or only some; `None` if it is cheaper
    /// to search for every update.
    pub fn plan(&mut self, count: usize, all: bool) -> Option<Plan> {
        self.wait = self.wait.saturating_sub(1);
        if self.wait > 0 || self.crowding == 0.0 {
            return None;
        }
        // Against bodies at rest, only one of two boxes grows.
        let (search, grown) = if all { (SWEEP, 1.0) } else { (LOOK_UP, 0.5) };
        let trust = [0.0, 0.67, 0.89][usize::from(self.faith)];
        let stride = self.stride.at_least(self.size / 256.0);
        // The costs are rough, so only a clear gain counts.
        let (mut least, mut best) = (0.75 * (search + self.crowding * (CANDIDATE + 1.0)), None);
        for updates in [2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0] {
            // On one axis, the usual body moves half as far as the fast ones.
            let longer = updates * stride * (2.0 * (1.0 - trust) + 0.5 * trust);
            let side = 1.0 + grown * longer / self.size;
            let (growth, candidates) = (side * side, side * side * self.crowding);
            let cost = (search + TIE + candidates * CANDIDATE) / updates + candidates + CHECK;
            if cost < least && longer <= 4.0 * self.size {
                let most = ((2.0 * candidates + 1.0) * count as f32) as usize;
                (least, best) = (cost, Some(Plan { updates, stride, trust, most, growth }));
            }
        }
        best
    }

    /// Takes note of what a search for `count` bodies found.
    pub fn found(&mut self, plan: Option<Plan>, candidates: usize, count: usize) {
        let growth = plan.map_or(1.0, |plan| plan.growth);
        self.crowding = (candidates + 1) as f32 / (count as f32 * growth);
    }

    /// Takes note of how many updates a plan served. Each failure in a row doubles the wait.
    pub fn review(&mut self, plan: &Plan, served: usize) {
        let has_held = served as f32 >= 0.75 * plan.updates;
        self.faith =
            if has_held { FAITH.min(self.faith + 1) } else { self.faith.saturating_sub(1) };
        self.penalty = if served > 1 { 0 } else { (2 * self.penalty + 2).min(126) };
        self.wait = self.penalty;
    }
}
