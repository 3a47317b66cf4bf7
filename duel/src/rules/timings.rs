//! How long the latest ticks spent on collisions. The rules never read it.

use std::collections::VecDeque;

use super::TICKS_PER_SECOND;

/// Times in seconds, oldest first.
#[derive(Default)]
pub struct Timings(VecDeque<f64>);

impl Timings {
    pub fn push(&mut self, time: f64) {
        if self.0.len() == TICKS_PER_SECOND as usize {
            self.0.pop_front();
        }
        self.0.push_back(time);
    }

    pub fn latest(&self) -> Option<f64> {
        self.0.back().copied()
    }

    /// The median, because one tick that the system interrupts would swamp a mean.
    pub fn median(&self) -> Option<f64> {
        let mut times = Vec::from(self.0.clone());
        times.sort_unstable_by(f64::total_cmp);
        times.get(times.len() / 2).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_of_the_last_second_and_ignores_an_interruption() {
        let mut timings = Timings::default();
        [[4.0; 100], [0.25; 100]].concat()[..159].iter().for_each(|&time| timings.push(time));
        timings.push(90.0);
        assert_eq!((timings.median(), timings.latest()), (Some(0.25), Some(90.0)));
    }
}
