//! Whether bodies keep so slow a pace that their neighbours are worth keeping, and for how long.
//! No result depends on what is decided here.

use crate::bodies::Bodies;
use crate::bodies::dirty_flags::Dirty;
use crate::math::{Ordered, Rect};

const SAMPLES: usize = 16;

/// Fewer bodies are not worth the watching.
const FEWEST: usize = 64;

/// The updates that the candidates of one search should serve.
pub const UPDATES: f32 = 8.0;

/// A search whose candidates should last.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// How far a side of a box may move in one.
    pub stride: f32,

    /// The share of a leash that lies along the body's course, rather than all around it.
    pub trust: f32,
    /// More candidates than this show the plan to be wrong.
    pub most: usize,
}

#[derive(Default)]
pub struct MarginTuner {
    /// Some of the bodies that changed for the last update, and their boxes.
    samples: [(u32, Rect); SAMPLES],
    /// How far the sides of all but the fastest of them have moved since.
    stride: f32,
    /// Their mean width and height.
    size: f32,
    /// The candidates a body, without leashes; 0 before any search.
    crowding: f32,

    /// Whether the last plan lasted, which shows that bodies hold their courses.
    has_held: bool,
    /// The searches to make without a plan, and how many that was after the last failure.
    wait: u8,
    penalty: u8,
}

impl MarginTuner {
    /// Takes note of the bodies that have changed for an update.
    pub fn watch(&mut self, bodies: &Bodies, swept: bool) {
        let changed = bodies.dirty.list(Dirty::Unpaired);
        self.stride = f32::INFINITY;
        // In a wrapped world, no quick test would rule out the extra candidates.
        if changed.len() < FEWEST || bodies.wrap.is_on() {
            return;
        }
        let (mut fastest, mut second, mut sizes) = (0f32, 0f32, 0.0);
        for (step, sample) in self.samples.iter_mut().enumerate() {
            let (slot, was) = *sample;
            let has_changed =
                (slot as usize) < bodies.slots.len() && bodies.dirty.has(Dirty::Unpaired, slot);
            let now = if has_changed { bodies.rect(slot, swept) } else { Rect::EMPTY };
            let mut stride = f32::INFINITY;
            if !now.is_empty() && !was.is_empty() {
                let sides = [now.min - was.min, now.max - was.max];
                stride = sides[0].to_f64().largest().at_least(sides[1].to_f64().largest()) as f32;
                sizes += now.size().x + now.size().y;
            }
            (fastest, second) =
                (fastest.at_least(stride), second.at_least(fastest.at_most(stride)));
            let slot = changed[step * changed.len() / SAMPLES + step % (FEWEST / SAMPLES)];
            *sample = (slot, bodies.rect(slot, swept));
        }
        (self.stride, self.size) = (second, sizes / (2 * SAMPLES) as f32);
    }

    /// A plan for `count` bodies; `None` if they are so fast that a leash would be twice their size.
    pub fn plan(&mut self, count: usize) -> Option<Plan> {
        self.wait = self.wait.saturating_sub(1);
        let stride = self.stride.at_least(self.size / 256.0);
        let most = ((5.0 * self.crowding + 1.0) * count as f32) as usize;
        let trust = if self.has_held { 0.89 } else { 0.67 };
        let is_slow = UPDATES * stride <= self.size;
        (is_slow && self.wait == 0 && self.crowding > 0.0).then_some(Plan { stride, trust, most })
    }

    /// Takes note of what a search for `count` bodies found without leashes.
    pub fn found(&mut self, candidates: usize, count: usize) {
        self.crowding = (candidates + 1) as f32 / count as f32;
    }

    /// Takes note of how many updates a plan served. Each failure in a row doubles the wait.
    pub fn review(&mut self, served: usize) {
        self.has_held = served as f32 >= 0.75 * UPDATES;
        self.penalty = if served > 1 { 0 } else { (2 * self.penalty + 2).min(126) };
        self.wait = self.penalty;
    }
}
