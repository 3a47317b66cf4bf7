//! Begin and end events, found by merging two frames' sorted pairs.

use scenes::Pair;
use scenes::field::Touching;

#[derive(Default)]
pub struct PairDiffer {
    now: Vec<u64>,
    before: Vec<u64>,
    events: Vec<(u64, bool)>,
    touching: Touching,
}

impl PairDiffer {
    /// Finds the events of a frame, whose pairs `find` must [`add`](Self::add).
    #[inline]
    pub fn renew(&mut self, find: impl FnOnce(&mut Self)) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        find(self);
        let Self { now, before, events, .. } = self;
        now.sort_unstable();
        now.dedup();
        events.clear();
        let mut old = before.iter().copied().peekable();
        for &pair in now.iter() {
            while let Some(ended) = old.next_if(|&old| old < pair) {
                events.push((ended, false));
            }
            if old.next_if_eq(&pair).is_none() {
                events.push((pair, true));
            }
        }
        events.extend(old.map(|ended| (ended, false)));
    }

    #[inline]
    pub fn add(&mut self, pair: Pair) {
        let Pair(a, b) = pair.sorted();
        self.now.push(u64::from(a) << 32 | u64::from(b));
    }

    /// The pairs that the events so far leave touching. It must be asked once a frame.
    pub fn touching(&mut self) -> Vec<Pair> {
        let unpack = |&(key, begins): &(u64, bool)| (Pair((key >> 32) as u32, key as u32), begins);
        self.touching.after(self.events.iter().map(unpack))
    }
}
