//! The command line, and the games and files that it names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Parser, value_parser};
use graze2d_files::{Kind, Output};

use crate::host;
use crate::playthrough::Playthrough;
use crate::replay::Replay;
use crate::rules::{Command, DEFAULT_BULLETS, MAX_BULLETS, Mode, Setup};

const AFTER_HELP: &str = "\
Examples:
  duel                                   Open the title screen
  duel --mode storm --bullets 250000     Go straight to a bigger storm
  duel ship.png                          Fit a collider to your own sprite, and fly it
  duel --headless --seed 7 --seconds 20  Let the computer play itself, with no window
  duel --mode rocks --picture rocks.png  Save the last frame of such a game
  duel --record game.json                Keep what you play...
  duel --replay game.json                ...and watch it again

Keys:
  Arrows turn, thrust and brake; Space fires. A second player has W A S D and F.
  C next collider, O overlay, P pause, R restart, Esc menu, F11 full screen.
  L open a picture or a replay, F2 save a replay, V (in the menu) watch it.
  Storm: + and - bullets, Z zoom.
  Lab: + and - circles or vertices, M solid pixels, T alpha, B border, S save the collider file.";

/// A space shooter that shows what graze2d does.
#[derive(Clone, Debug, Default, PartialEq, Parser)]
#[command(name = "duel", version, after_help = AFTER_HELP)]
pub struct Options {
    /// A picture to open in the Lab
    #[arg(value_name = "FILE.png")]
    pub image: Option<PathBuf>,
    /// Skip the title screen
    #[arg(long, value_enum, ignore_case = true)]
    pub mode: Option<Mode>,
    /// Ships flown from the keyboard; with 0 the computer plays itself [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=2), conflicts_with_all = ["headless", "picture"])]
    pub players: Option<u8>,
    /// The same seed and keys give the same game [default: 1 headless, else the time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The size of the Storm
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BULLETS, value_parser = value_parser!(u32).range(1..=i64::from(MAX_BULLETS)))]
    pub bullets: u32,
    /// Play with no window, as fast as possible, and print each hit
    #[arg(long)]
    pub headless: bool,
    /// How long a headless game lasts [default: 60, or all of a replay]
    #[arg(long, value_name = "S", value_parser = duration, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Play headless, and save the last frame with its colliders
    #[arg(long, value_name = "FILE.png")]
    pub picture: Option<PathBuf>,
    /// Save a replay of everything played
    #[arg(long, value_name = "FILE.json")]
    pub record: Option<PathBuf>,
    /// Let --picture and --record replace any file but an input
    #[arg(long)]
    pub force: bool,
    /// Play a saved replay
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["image", "mode", "players", "seed", "bullets"])]
    pub replay: Option<PathBuf>,
}

pub fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=86_400.0).contains(seconds))
        .ok_or("expected seconds from 0 to 86400")
}

impl Options {
    pub fn setup(&self, mode: Mode, players: u8, default_seed: u64) -> Setup {
        Setup { mode, players, seed: self.seed.unwrap_or(default_seed), bullets: self.bullets }
    }

    pub fn picture_file(&self) -> Option<Output<'static>> {
        self.picture.as_ref().map(|path| Output::new(path, Kind::Screenshot, self.force))
    }

    pub fn record_file(&self) -> Option<Output<'static>> {
        self.record.as_ref().map(|path| Output::new(path, Kind::Replay, self.force))
    }

    /// Whether the options name a game, so that the title screen is not needed.
    pub fn skips_title(&self) -> bool {
        self.mode.is_some()
            || self.players.is_some()
            || self.image.is_some()
            || self.replay.is_some()
    }

    /// The game or replay that the options ask for.
    pub fn playthrough(&self, players: u8, default_seed: u64) -> Result<Playthrough> {
        if let Some(path) = &self.replay {
            return open_replay(path, &host::read(path)?);
        }
        let mut play =
            Playthrough::new(self.setup(self.mode.unwrap_or(Mode::Duel), players, default_seed))?;
        if let Some(path) = &self.image {
            match Opened::read(path, host::read(path)?)? {
                Opened::Picture(load) => play.apply(load)?,
                Opened::Replay(_) => {
                    bail!("{}: this is a replay; play it with --replay", path.display())
                }
            }
        }
        Ok(play)
    }
}

fn open_replay(path: &Path, bytes: &[u8]) -> Result<Playthrough> {
    Replay::parse(bytes)
        .and_then(Playthrough::replaying)
        .with_context(|| path.display().to_string())
}

/// A file that the player has dropped, chosen or named.
pub enum Opened {
    /// The command that gives it to the Lab, which has yet to judge it.
    Picture(Command),
    Replay(Box<Playthrough>),
}

impl Opened {
    pub fn read(path: &Path, bytes: Vec<u8>) -> Result<Opened> {
        let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        if is_json || bytes.trim_ascii_start().starts_with(b"{") {
            return Ok(Opened::Replay(Box::new(open_replay(path, &bytes)?)));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Opened::Picture(Command::Load { name, png: bytes }))
    }
}
