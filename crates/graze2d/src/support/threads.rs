//! Fork-join helpers over rayon, which run on the calling thread without the `rayon` feature. Work
//! is split into *shares*, one for each worker. Each share is computed alone and the shares are
//! joined in order, so no result depends on the number of threads.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many shares to split `items` into, from 1 to 8, so that each has at least `fewest`.
#[inline]
pub fn shares(items: usize, fewest: usize) -> usize {
    #[cfg(feature = "rayon")]
    if items >= 2 * fewest {
        return rayon::current_num_threads().min(items / fewest).min(8);
    }
    let _ = (items, fewest);
    1
}

/// The range of one share, when `0..len` is split into `shares` equal ranges.
#[inline]
pub fn share_range(len: usize, share: usize, shares: usize) -> Range<usize> {
    let edge = |share: usize| (len as u64 * share as u64 / shares as u64) as usize;
    if shares == 1 { 0..len } else { edge(share)..edge(share + 1) }
}

/// The first `shares` workers, adding any that are missing.
#[inline]
pub fn workers<W: Default>(all: &mut Vec<W>, shares: usize) -> &mut [W] {
    if all.len() < shares {
        all.resize_with(shares, W::default);
    }
    &mut all[..shares]
}

/// Runs `job` on each worker, with its index.
#[inline]
pub fn each<W: Send>(workers: &mut [W], job: impl Fn(usize, &mut W) + Sync) {
    #[cfg(feature = "rayon")]
    if workers.len() > 1 {
        use rayon::prelude::*;
        return workers.par_iter_mut().enumerate().for_each(|(index, worker)| job(index, worker));
    }
    workers.iter_mut().enumerate().for_each(|(index, worker)| job(index, worker));
}

/// Runs `job` on runs of `items`, with the index of each run's first item. The runs are `fewest`
/// long on several threads; on one thread, all the items are one run.
#[inline]
pub fn each_run<T: Send>(items: &mut [T], fewest: usize, job: impl Fn(usize, &mut [T]) + Sync) {
    #[cfg(feature = "rayon")]
    if shares(items.len(), fewest) > 1 {
        use rayon::prelude::*;
        return items.par_chunks_mut(fewest).enumerate().for_each(|(i, run)| job(i * fewest, run));
    }
    let _ = fewest;
    job(0, items);
}

/// Appends `more`, on several threads if it is large.
#[inline]
pub fn append<T: Copy + Send + Sync>(items: &mut Vec<T>, more: &[T]) {
    #[cfg(feature = "rayon")]
    if shares(size_of_val(more), 1 << 15) > 1 {
        use rayon::prelude::*;
        return items.par_extend(more.par_iter().with_min_len((1 << 15) / size_of::<T>()).copied());
    }
    items.extend_from_slice(more);
}

/// Numbered tasks for workers that may not be equally fast. The first worker takes them from the
/// front and the others from the back, so the first one's results are already in their place.
pub struct Tasks {
    count: usize,
    taken: AtomicUsize,
    back: AtomicUsize,
}

impl Tasks {
    pub fn new(count: usize) -> Self {
        Self { count, taken: AtomicUsize::new(0), back: AtomicUsize::new(count) }
    }

    /// The tasks that a worker takes, one at a time, until none are left.
    pub fn of(&self, worker: usize) -> impl Iterator<Item = usize> {
        let turns = (0..).take_while(|_| self.taken.fetch_add(1, Relaxed) < self.count);
        turns.map(move |turn| if worker == 0 { turn } else { self.back.fetch_sub(1, Relaxed) - 1 })
    }

    /// The tasks that workers other than the first took, once all have finished.
    pub fn of_others(self) -> Range<usize> {
        self.back.into_inner()..self.count
    }
}
