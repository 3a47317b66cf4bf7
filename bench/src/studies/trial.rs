//! Times several cases in turn, each on a scene of its own.

use scenes::{Contender, Scene};

use crate::clock::{Times, thread_ms};
use crate::race::{Settings, WARM_UP};
use crate::report::{Cell, Table};

/// Does one frame's work, and returns the milliseconds that count.
pub type Trial<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// A trial that times `frame` on each frame of a scene.
pub fn each_frame<'a, S: Scene>(mut scene: S, mut frame: impl FnMut(&S) + 'a) -> Trial<'a> {
    Box::new(move || {
        scene.advance();
        thread_ms(|| frame(&scene))
    })
}

/// A trial of a contender that is built for the scene.
pub fn contending<'a, S: Scene, C: Contender<S> + 'a>(
    scene: S,
    build: impl FnOnce(&S) -> C,
) -> Trial<'a> {
    let mut contender = build(&scene);
    each_frame(scene, move |scene| contender.frame(scene))
}

pub fn interleave<const N: usize>(settings: Settings, mut trials: [Trial; N]) -> [Times; N] {
    let mut times = [Times::default(); N];
    for frame in 0..settings.frames.saturating_add(WARM_UP) {
        for (trial, times) in trials.iter_mut().zip(&mut times) {
            let ms = trial();
            if frame >= WARM_UP {
                times.record(ms);
            }
        }
    }
    times
}

/// A table of named cases, each with its cost as a multiple of the first's.
pub fn against_first<const N: usize>(settings: Settings, cases: [(&str, Trial); N]) -> Table {
    let names = cases.each_ref().map(|(name, _)| *name);
    let times = interleave(settings, cases.map(|(_, trial)| trial));
    let mut table = Table::new(["Case", "Mean ms", "Worst ms", "Cost"]);
    for (name, case) in names.into_iter().zip(times) {
        let cost = Cell::Ratio(case.mean() / times[0].mean());
        table.push([name.into(), case.mean().into(), case.worst.into(), cost]);
    }
    table
}
