//! Plays a game with no window, as fast as possible. It prints each hit, and may save a picture and
//! a replay.

use anyhow::Result;

use crate::draw::{self, Painter, Status};
use crate::options::Options;
use crate::playthrough::Playthrough;
use crate::rules::TICKS_PER_SECOND;
use crate::{art, host};

const DEFAULT_SECONDS: f64 = 60.0;
const DEFAULT_SEED: u64 = 1;

pub fn run(options: &Options) -> Result<()> {
    let mut play = options.playthrough(0, DEFAULT_SEED)?;
    let seconds =
        options.seconds.unwrap_or(if play.is_replay() { f64::INFINITY } else { DEFAULT_SECONDS });
    let last_tick = (seconds * f64::from(TICKS_PER_SECOND)).round() as u32;
    let mut picture = options.picture_file().map(|file| (file, Painter::new()));
    let mut storm_times = Vec::new();

    // Once standard output is closed, only a file that was asked for is a reason to go on.
    let is_wanted =
        || host::is_stdout_open() || options.picture.is_some() || options.record.is_some();
    while play.ticks < last_tick && is_wanted() && play.tick(Default::default())? {
        play.game.hits().for_each(|hit| play.announce(hit));
        picture.iter_mut().for_each(|(_, painter)| painter.observe(&play.game));
        storm_times.extend(play.game.storm.as_ref().and(play.game.timings.latest()));
    }

    report_times(&play, storm_times);
    play.summarise()?;
    if let Some(file) = options.record_file() {
        host::write(&file, play.replay()?.to_json()?.as_bytes())?;
    }
    if let Some((file, mut painter)) = picture {
        painter.game(&play.game, 0.0, &Status { overlay: true, ..Status::default() })?;
        host::write(&file, &art::encode(draw::SIZE, painter.pixels())?)?;
    }
    Ok(())
}

/// Times go to standard error, so that standard output is the same in every run.
fn report_times(play: &Playthrough, mut times: Vec<f64>) {
    times.sort_unstable_by(f64::total_cmp);
    if let (Some(storm), false) = (&play.game.storm, times.is_empty()) {
        let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100] * 1e3);
        let (bullets, ships) = (storm.count(), play.game.ships.len());
        host::warn(&format!(
            "collision of {bullets} bullets with {ships} ships: median {median:.3} ms a frame, 99% within {slow:.3} ms"
        ));
    }
}
