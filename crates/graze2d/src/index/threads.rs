//! Splitting work among threads. Each share is computed alone and the shares are joined in order,
//! so no result depends on how many there are.

use core::ops::Range;

/// How many shares `items` are worth, given the fewest that pay for waking a thread.
#[inline]
pub fn shares(items: usize, fewest: usize) -> usize {
    #[cfg(feature = "rayon")]
    if items >= 2 * fewest {
        return rayon::current_num_threads().min(items / fewest).min(8);
    }
    let _ = (items, fewest);
    1
}

/// One of `shares` equal parts of `0..len`.
#[inline]
pub fn part(len: usize, share: usize, shares: usize) -> Range<usize> {
    let edge = |share: usize| (len as u64 * share as u64 / shares as u64) as usize;
    if shares == 1 { 0..len } else { edge(share)..edge(share + 1) }
}

/// The first `shares` workers, adding any that are missing.
#[inline]
pub fn workers<W: Default>(all: &mut alloc::vec::Vec<W>, shares: usize) -> &mut [W] {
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

/// Runs `job` on equal runs of `items`, with the index of each run's first.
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
