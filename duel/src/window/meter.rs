//! Counts frames and times over each second.

use crate::draw::FrameStats;

#[derive(Default)]
pub struct Meter {
    pub readings: FrameStats,
    /// When the first frame ended.
    start: Option<f64>,
    frames: u64,
    second: Second,
}

/// The second that is being counted.
#[derive(Default)]
struct Second {
    number: u64,
    frames: u32,
    collisions: Vec<f64>,
    drawing: f64,
}

impl Meter {
    pub fn count_tick(&mut self, collision: f64) {
        self.second.collisions.push(collision);
    }

    /// Counts a frame that ended at `now`. Both times are in seconds.
    pub fn count_frame(&mut self, now: f64, drawing: f64) {
        let elapsed = now - *self.start.get_or_insert(now);
        if elapsed as u64 > self.second.number {
            let mut past = std::mem::replace(
                &mut self.second,
                Second { number: elapsed as u64, ..Second::default() },
            );
            self.readings.last_second = past.frames;
            self.readings.average = self.frames as f64 / elapsed;
            self.readings.drawing = past.drawing / f64::from(past.frames);
            // The median, because one tick that the system interrupts would swamp a mean.
            past.collisions.sort_by(f64::total_cmp);
            if let Some(&median) = past.collisions.get(past.collisions.len() / 2) {
                self.readings.collision = median;
            }
        }
        self.frames += 1;
        self.second.frames += 1;
        self.second.drawing += drawing;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_last_second_apart_from_the_average() {
        let mut meter = Meter::default();
        let (fast, slow) =
            ((0..64).map(|i| f64::from(i) / 64.0), (0..=16).map(|i| 1.0 + f64::from(i) / 16.0));
        for time in fast.chain(slow) {
            meter.count_tick(0.25);
            meter.count_frame(100.0 + time, 0.5);
        }
        let FrameStats { last_second, average, collision, drawing } = meter.readings;
        assert_eq!((last_second, average, collision, drawing), (16, 40.0, 0.25, 0.5));
    }
}
