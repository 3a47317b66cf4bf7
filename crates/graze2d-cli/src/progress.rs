//! Slow work on all cores, with its progress shown.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::report::Result;

/// Works on all cores, with a progress bar if standard error is a terminal. The error, if any,
/// is that of the first task in order, so that it is the same on every run.
pub fn in_parallel<'a, T: Sync, U: Send>(
    activity: &'static str,
    tasks: &'a [T],
    work: impl Fn(&'a T) -> std::result::Result<U, String> + Send + Sync,
) -> Result<Vec<U>> {
    let style =
        ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {pos}/{len} frames, {elapsed}");
    let bar = ProgressBar::new(tasks.len() as u64)
        .with_style(
            style.expect("the template is valid").progress_chars("=> ").tick_chars("|/-\\ "),
        )
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear);
    // One huge frame may take seconds.
    bar.enable_steady_tick(Duration::from_millis(100));
    let results = tasks.par_iter().with_max_len(1).map(work).inspect(|_| bar.inc(1));
    Ok(results.collect::<Vec<_>>().into_iter().collect::<std::result::Result<_, _>>()?)
}
