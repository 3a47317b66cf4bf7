//! Counts frames and their drawing time over each second.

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
    drawing: f64,
}

impl Meter {
    /// Counts a frame that ended at `now`. Both times are in seconds.
    pub fn count_frame(&mut self, now: f64, drawing: f64) {
        let elapsed = now - *self.start.get_or_insert(now);
        if elapsed as u64 > self.second.number {
            let past = std::mem::replace(
                &mut self.second,
                Second { number: elapsed as u64, ..Second::default() },
            );
            self.readings.last_second = past.frames;
            self.readings.average = self.frames as f64 / elapsed;
            self.readings.drawing = past.drawing / f64::from(past.frames);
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
            meter.count_frame(100.0 + time, 0.5);
        }
        let FrameStats { last_second, average, drawing } = meter.readings;
        assert_eq!((last_second, average, drawing), (16, 40.0, 0.5));
    }
}
