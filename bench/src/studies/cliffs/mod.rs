//! The hunt for cliffs: an ordinary scene, one change at a time, and the cost of each job as a
//! multiple of its cost without the change.

mod changes;
mod game;

use super::trial::{Trial, interleave};
use crate::race::Settings;
use crate::report::{Cell, Table};
use changes::CHANGES;
use game::{Game, Job, Plan};
use std::cell::Cell as Shared;

/// A change that multiplies a job's hits by more than this adds many, and the table says how many.
const FEW_HITS: f64 = 1.5;

pub fn cliffs(settings: Settings) -> Table {
    // The table has hundreds of cells, so each gets fewer frames.
    let settings = Settings { frames: settings.frames.div_ceil(2), ..settings };
    let mut table = Table::new(["Change"].into_iter().chain(Job::ALL.map(Job::name)));
    let ordinary = || Plan::ordinary(if settings.small { 70 } else { 2000 });
    let mut usual = vec![Cell::from("none: the ordinary scene, in ms")];
    let mut rows = Vec::new();
    for (name, change) in CHANGES {
        let mut changed = ordinary();
        change(&mut changed);
        let plans = [ordinary(), changed];
        let mut row = vec![Cell::from(*name)];
        for job in Job::ALL {
            let hits = [Shared::new(0), Shared::new(0)];
            let trials = [0, 1].map(|side| {
                let (mut game, hits) = (Game::new(plans[side].clone()), &hits[side]);
                Box::new(move || {
                    let (ms, found) = game.frame(job);
                    hits.set(hits.get() + found);
                    ms
                }) as _
            });
            let [without, with] = interleave(settings, trials).map(|times| times.mean());
            let more_hits = hits[1].get() as f64 / hits[0].get().max(1) as f64;
            let cost = Cell::Ratio(with / without);
            row.push(match more_hits > FEW_HITS {
                true => format!("{cost} ({} the hits)", Cell::Ratio(more_hits)).into(),
                false => cost,
            });
            if rows.is_empty() {
                usual.push(without.into());
            }
        }
        rows.push(row);
    }
    [usual].into_iter().chain(rows).for_each(|row| table.push(row));
    table
}

/// The ordinary scene with so many bullets, and with ships and space in proportion.
pub fn ordinary_bullets(bullets: usize) -> Trial<'static> {
    let mut game = Game::new(Plan::ordinary(bullets / 20));
    Box::new(move || game.frame(Job::Bullets).0)
}
