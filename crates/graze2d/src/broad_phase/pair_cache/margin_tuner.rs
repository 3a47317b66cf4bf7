//! Decides from a sample of the moving proxies whether fat AABBs pay, and how wide their margins
//! are. After margins that fail at once, it backs off exponentially. Its choices affect speed but
//! no result.

use crate::broad_phase::proxy::ProxyId;
use crate::broad_phase::proxy_source::ProxySource;
use crate::math::tolerance::MIN_CELL;
use crate::math::{Ordered, Rect, Vec2};

/// Fat AABBs pay only if they should last at least this many updates.
const MIN_UPDATES: f32 = 8.0;
/// Margins are sized to last at most this many updates.
const MAX_UPDATES: f32 = 16.0;

const SAMPLES: usize = 16;

/// With fewer changed proxies, sampling costs more than caching saves.
const MIN_CHANGED: usize = 64;

/// How far fat AABBs reach past their proxies.
#[derive(Clone, Copy)]
pub struct Margins {
    /// The number of updates that the fat AABBs should last.
    pub updates: f32,
    /// How far a side of an AABB may move in one update, in world units.
    pub speed: f32,
    /// The share of the margin that lies along a proxy's velocity, rather than all round it.
    pub forward_share: f32,
    /// A search that finds more pairs than this gives up, as the margins are too wide for a crowd.
    pub max_pairs: usize,
}

#[derive(Default)]
pub struct MarginTuner {
    /// Some of the proxies that changed for the last update, and their AABBs then.
    samples: [(ProxyId, Rect); SAMPLES],
    /// How far the second fastest sample's sides have moved since; infinity if that is unknown.
    speed: f32,
    /// The mean of the samples' widths and heights.
    size: f32,
    /// The pairs for each proxy in the last search without margins; 0 before any.
    pairs_per_proxy: f32,
    /// Whether the last fat AABBs lasted about as planned, which shows that velocities are steady.
    has_lasted: bool,
    /// The searches still to make without margins.
    wait: u8,
    /// What `wait` was set to after the last failure.
    backoff: u8,
}

impl MarginTuner {
    /// Measures the speed and size of the changed proxies.
    pub fn sample(&mut self, proxies: &impl ProxySource) {
        let changed = proxies.changed().ids();
        self.speed = f32::INFINITY;
        // A wrapped world has no quick AABB test to rule out the extra pairs of fat AABBs.
        if changed.len() < MIN_CHANGED || proxies.wrap().is_on() {
            return;
        }
        let (mut fastest, mut second, mut sizes) = (0f32, 0f32, 0.0);
        for (step, sample) in self.samples.iter_mut().enumerate() {
            let (id, was) = *sample;
            let now = if proxies.changed().contains(id) { proxies.aabb(id) } else { Rect::EMPTY };
            let mut speed = f32::INFINITY;
            if !now.is_empty() && !was.is_empty() {
                let [min, max] = [now.min - was.min, now.max - was.max].map(Vec2::to_f64);
                speed = min.largest().at_least(max.largest()) as f32;
                sizes += now.size().x + now.size().y;
            }
            second = second.at_least(fastest.at_most(speed));
            fastest = fastest.at_least(speed);
            let id = changed[step * changed.len() / SAMPLES + step % (MIN_CHANGED / SAMPLES)];
            *sample = (id, proxies.aabb(id));
        }
        (self.speed, self.size) = (second, sizes / (2 * SAMPLES) as f32);
    }

    /// The margins for a search for `count` proxies. `None` while backing off, or if a typical
    /// proxy moves by more than its own size in [`MIN_UPDATES`] updates.
    pub fn margins(&mut self, count: usize) -> Option<Margins> {
        self.wait = self.wait.saturating_sub(1);
        let speed = self.speed.at_least(self.size / 256.0).at_least(MIN_CELL);
        let updates = (self.size / speed).at_most(MAX_UPDATES);
        let pays = updates >= MIN_UPDATES && self.wait == 0 && self.pairs_per_proxy > 0.0;
        pays.then_some(Margins {
            updates,
            speed,
            forward_share: if self.has_lasted { 0.89 } else { 0.67 },
            max_pairs: ((5.0 * self.pairs_per_proxy + 1.0) * count as f32) as usize,
        })
    }

    /// Records how many pairs a search for `count` proxies found without margins.
    pub fn record_search(&mut self, pairs: usize, count: usize) {
        self.pairs_per_proxy = (pairs + 1) as f32 / count as f32;
    }

    /// Records how many updates the last margins served. Each failure in a row doubles the wait.
    pub fn record_lifetime(&mut self, margins: &Margins, updates: usize) {
        self.has_lasted = updates as f32 >= 0.75 * margins.updates;
        self.backoff = if updates > 1 { 0 } else { (2 * self.backoff + 2).min(126) };
        self.wait = self.backoff;
    }
}
