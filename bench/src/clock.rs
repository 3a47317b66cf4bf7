//! Time and threads.

use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of this many threads. graze2d uses the pool from which it is called.
pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}

/// The milliseconds that pass during `work`.
pub fn wall_ms(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// The milliseconds for which this thread runs during `work`, which other programs disturb less.
#[cfg(unix)]
pub fn thread_ms(work: impl FnOnce()) -> f64 {
    use rustix::time::{ClockId, clock_gettime};
    let start = clock_gettime(ClockId::ThreadCPUTime);
    work();
    let spent = clock_gettime(ClockId::ThreadCPUTime) - start;
    spent.tv_sec as f64 * 1e3 + spent.tv_nsec as f64 / 1e6
}

// Windows counts a thread's time too coarsely.
#[cfg(not(unix))]
pub use wall_ms as thread_ms;

/// The mean and the worst of some times, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub count: u32,
    pub total: f64,
    pub worst: f64,
}

impl Times {
    pub fn record(&mut self, ms: f64) {
        self.count += 1;
        self.total += ms;
        self.worst = self.worst.max(ms);
    }

    pub fn mean(&self) -> f64 {
        self.total / f64::from(self.count)
    }
}
