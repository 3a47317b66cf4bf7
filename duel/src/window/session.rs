//! The player's own game with its recording, and the replay that is watched in its place.

use anyhow::{Context, Result, bail};
use graze2d_files::Kind;

use crate::host;
use crate::options::{Opened, Options};
use crate::playthrough::Playthrough;
use crate::rules::{Command, Game, Mode};

pub struct Session {
    options: Options,
    /// Everything played so far, as one recording. It is kept while the title or a replay shows.
    own: Option<Playthrough>,
    watched: Option<Playthrough>,
}

pub fn fresh_seed() -> u64 {
    (miniquad::date::now() * 1e3) as u64 % 1_000_000
}

impl Session {
    /// Starts the game or the replay that the options name, if they name one.
    pub fn new(options: Options) -> Result<Session> {
        let players = options.players.unwrap_or(1);
        let play = options.skips_title().then(|| options.playthrough(players, fresh_seed()));
        let (own, watched) = match play.transpose()? {
            Some(replay) if replay.is_replay() => (None, Some(replay)),
            own => (own, None),
        };
        Ok(Session { options, own, watched })
    }

    pub fn current(&self) -> Option<&Playthrough> {
        self.watched.as_ref().or(self.own.as_ref())
    }

    pub fn current_mut(&mut self) -> Option<&mut Playthrough> {
        self.watched.as_mut().or(self.own.as_mut())
    }

    /// Begins a game. The Lab is found as it was left.
    pub fn start(&mut self, mode: Mode, players: u8) -> Result<()> {
        let setup = self.options.setup(mode, players, fresh_seed());
        match &mut self.own {
            Some(own) if mode == Mode::Lab && own.game.lab().is_some() => {
                own.apply(Command::ReopenLab)
            }
            Some(own) => own.apply(Command::Start(setup)),
            None => Playthrough::new(setup).map(|own| self.own = Some(own)),
        }
    }

    /// Turns to a replay, or to a picture in the Lab. A picture that is refused changes nothing.
    pub fn open(&mut self, opened: Opened) -> Result<()> {
        self.watched = match (opened, &mut self.own) {
            (Opened::Replay(replay), _) => Some(*replay),
            (Opened::Picture(load), Some(own)) => own.apply(load).map(|()| None)?,
            (Opened::Picture(load), None) => {
                let mut own = Playthrough::new(self.options.setup(Mode::Duel, 1, fresh_seed()))?;
                own.apply(load)?;
                self.own = Some(own);
                None
            }
        };
        Ok(())
    }

    /// The player's own recording, to be watched.
    pub fn own_replay(&self) -> Result<Opened> {
        let own = self.own.as_ref().context("nothing has been played yet")?;
        Ok(Opened::Replay(Box::new(Playthrough::replaying(own.replay()?)?)))
    }

    /// Saves a replay of everything so far under a new name, and returns that name.
    pub fn save_replay(&self) -> Result<String> {
        let text = self.current().context("nothing has been played yet")?.replay()?.to_json()?;
        host::save_new("duel", "replay.json", Kind::Replay, &text)
    }

    /// Ends a replay, and brings the file of `--record` up to date.
    pub fn leave(&mut self) -> Result<()> {
        self.watched = None;
        let (Some(own), Some(file)) = (&self.own, self.options.record_file()) else {
            return Ok(());
        };
        // What a person played cannot be run again, so if the file can no longer be written, the
        // recording is saved under another name.
        if let Err(error) = host::write(&file, own.replay()?.to_json()?.as_bytes()) {
            let name = self.save_replay().with_context(|| error.to_string())?;
            bail!("{error}; the recording was saved as {name}");
        }
        Ok(())
    }
}

/// Saves the Lab's collider file under a new name, and returns that name.
pub fn save_colliders(game: &Game) -> Result<String> {
    let design = &game.hangar.designs[0];
    let (kind, text) = (Kind::Colliders(&|_| false), design.collider_file()?);
    host::save_new(&design.name, "colliders.json", kind, &text)
}
