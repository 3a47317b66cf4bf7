//! What the player is doing: at the title, playing, paused or watching a replay.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use graze2d::Vec2;
use graze2d_io::internal::Kind;
use miniquad::KeyCode;

use super::keys::Keys;
use super::meter::Meter;
use crate::draw::{self, MENU, Painter};
use crate::host;
use crate::options::{self, Options};
use crate::playthrough::Playthrough;
use crate::rules::{Actor, Command, Controls, Game, Mode, Setup, TICKS_PER_SECOND};

/// A machine that falls further behind than this plays in slow motion instead of stalling.
const MAX_TICKS_A_FRAME: f64 = 6.0;
const NOTICE_SECONDS: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Scene {
    Title { selected: usize },
    Playing,
    Paused,
}

pub struct App {
    pub keys: Keys,
    pub meter: Meter,
    pub painter: Painter,
    options: Options,
    scene: Scene,
    /// Everything played so far, as one recording. It is kept while the title shows.
    play: Option<Playthrough>,
    /// The player's own game, set aside while a dropped replay is watched.
    shelved: Option<Playthrough>,
    /// The computer's game behind the title.
    backdrop: Game,
    /// The time of the last update, and the part of a tick that was left over.
    clock: Option<f64>,
    spare_ticks: f64,
    /// Whether the Storm's camera has yet to close in, which it does when the player first steers.
    awaits_steering: bool,
    notice: Option<(String, f64)>,
}

fn fresh_seed() -> u64 {
    (miniquad::date::now() * 1e3) as u64 % 1_000_000
}

fn save_replay(text: &str) -> Result<String> {
    host::save_new("duel", "replay.json", Kind::Replay, text)
}

impl App {
    pub fn new(options: Options) -> Result<App> {
        let play = options
            .skips_title()
            .then(|| options.playthrough(options.players.unwrap_or(1), fresh_seed()));
        let mut app = App {
            keys: Keys::default(),
            meter: Meter::default(),
            painter: Painter::new(false),
            scene: Scene::Title { selected: 0 },
            play: play.transpose()?,
            shelved: None,
            backdrop: Game::new(options.setup(Mode::Rocks, 0, fresh_seed()))?,
            clock: None,
            spare_ticks: 0.0,
            awaits_steering: true,
            notice: None,
            options,
        };
        app.enter_game();
        Ok(app)
    }

    /// Does something that may fail, and if it does, tells the player why.
    pub fn attempt(&mut self, action: impl FnOnce(&mut App) -> Result<()>) {
        if let Err(error) = action(self) {
            host::warn(&format!("error: {error:#}"));
            self.notice = Some((format!("{error:#}"), host::now()));
        }
    }

    fn tell(&mut self, message: String) {
        host::print_line(&message);
        self.notice = Some((message, host::now()));
    }

    /// Plays the ticks that have fallen due.
    pub fn update(&mut self) -> Result<()> {
        let now = host::now();
        let elapsed = now - self.clock.replace(now).unwrap_or(now);
        self.painter.advance_zoom(elapsed as f32);
        if self.scene == Scene::Paused {
            self.keys.take();
            return Ok(());
        }
        self.spare_ticks =
            MAX_TICKS_A_FRAME.min(self.spare_ticks + elapsed * f64::from(TICKS_PER_SECOND));
        while self.spare_ticks >= 1.0 {
            self.spare_ticks -= 1.0;
            self.tick().inspect_err(|_| self.attempt(App::leave_game))?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let held = self.keys.take();
        let (Scene::Playing, Some(play)) = (self.scene, &mut self.play) else {
            self.backdrop.tick(held)?;
            self.painter.observe(&self.backdrop);
            return Ok(());
        };
        if play.is_over() {
            return Ok(());
        }
        if play.tick(held)? {
            play.game
                .hits()
                .filter(|hit| hit.shooter != Actor::Storm)
                .for_each(|hit| play.announce(hit));
            self.painter.observe(&play.game);
            self.meter.count_tick(play.game.collision_time);
        }
        if self.awaits_steering
            && play.game.setup.players == 1
            && play.game.ships[0].controls != Controls::default()
        {
            (self.awaits_steering, self.painter.close_up) = (false, true);
        }
        if play.is_over() { play.summarise() } else { Ok(()) }
    }

    pub fn paint(&mut self) -> Result<()> {
        let lag = 1.0 - self.spare_ticks as f32;
        match (self.scene, &self.play) {
            (Scene::Title { selected }, _) => self.painter.title(&self.backdrop, lag, selected)?,
            (scene, Some(play)) => {
                self.painter.game(
                    &play.game,
                    if play.is_over() { 0.0 } else { lag },
                    Some(&self.meter.readings),
                )?;
                if play.is_over() {
                    self.painter.banner(&play.game, "END OF REPLAY", "Esc returns to the menu.");
                } else if scene == Scene::Paused && !self.painter.overlay {
                    // With the overlay on, a pause is for looking closely, so nothing covers the field.
                    self.painter.banner(&play.game, "PAUSED", "P goes on. O shows the colliders.");
                }
            }
            (_, None) => {}
        }
        if let Some((message, _)) =
            self.notice.as_ref().filter(|(_, since)| host::now() - since < NOTICE_SECONDS)
        {
            self.painter.notice(message);
        }
        Ok(())
    }

    /// Handles the keys that are known by their place on the keyboard.
    pub fn press(&mut self, key: KeyCode) -> Result<()> {
        match (self.scene, key) {
            (Scene::Title { selected }, KeyCode::Up | KeyCode::Down) => {
                let step = if key == KeyCode::Up { MENU.len() - 1 } else { 1 };
                self.scene = Scene::Title { selected: (selected + step) % MENU.len() };
            }
            (Scene::Title { selected }, KeyCode::Enter | KeyCode::KpEnter | KeyCode::Space) => {
                self.choose(selected)?
            }
            (Scene::Title { .. }, KeyCode::Escape) if host::CAN_QUIT => {
                miniquad::window::request_quit()
            }
            (Scene::Playing | Scene::Paused, KeyCode::Escape) => self.leave_game()?,
            (_, KeyCode::F2) => {
                let text =
                    self.play.as_ref().context("nothing has been played yet")?.replay_file()?;
                self.tell(format!("saved {}", save_replay(&text)?));
            }
            _ => {}
        }
        Ok(())
    }

    /// Handles the keys that are known by what they type, whatever the keyboard's layout.
    pub fn type_character(&mut self, character: char) -> Result<()> {
        let (Scene::Playing | Scene::Paused, Some(play)) = (self.scene, &mut self.play) else {
            let number = character
                .to_digit(10)
                .map(|digit| digit as usize)
                .filter(|n| (1..=MENU.len()).contains(n));
            return number.map_or(Ok(()), |number| self.choose(number - 1));
        };
        match character.to_ascii_lowercase() {
            'o' => self.painter.overlay ^= true,
            'z' => (self.awaits_steering, self.painter.close_up) = (false, !self.painter.close_up),
            'p' if self.scene == Scene::Paused => self.scene = Scene::Playing,
            'p' => {
                self.scene = Scene::Paused;
                play.summarise()?;
            }
            's' if play.game.setup.mode == Mode::Lab => {
                let design = &play.game.hangar.designs[0];
                let (kind, text) = (Kind::Colliders(&|_| false), design.collider_file()?);
                let name = host::save_new(&design.name, "colliders.json", kind, &text)?;
                self.tell(format!("saved {name}"));
            }
            _ if play.is_replay() => {}
            'r' => {
                play.apply(Command::Restart)?;
                self.scene = Scene::Playing;
            }
            'c' => self.change(Command::NextCollider).map(|()| self.painter.overlay = true)?,
            '+' | '=' => self.change(Command::More)?,
            '-' | '_' => self.change(Command::Fewer)?,
            _ => {}
        }
        Ok(())
    }

    pub fn point_at(&mut self, point: Vec2) {
        if let (Scene::Title { selected }, Some(choice)) = (&mut self.scene, draw::choice_at(point))
        {
            *selected = choice;
        }
    }

    pub fn click(&mut self, point: Vec2) -> Result<()> {
        match (self.scene, draw::choice_at(point)) {
            (Scene::Title { .. }, Some(choice)) => self.choose(choice),
            _ => Ok(()),
        }
    }

    /// Opens a dropped replay, or a dropped picture in the Lab.
    pub fn open(&mut self, file: Option<(PathBuf, Vec<u8>)>) -> Result<()> {
        let (path, bytes) = file.context("what was dropped is not a file that can be read")?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            let replay = options::open_replay(&path, &bytes)?;
            self.leave_game()?;
            self.shelved = self.play.replace(replay);
        } else {
            if self.play.as_ref().is_some_and(Playthrough::is_replay) {
                self.leave_game()?;
            }
            if self.play.is_none() {
                self.play =
                    Some(Playthrough::new(self.options.setup(Mode::Duel, 1, fresh_seed()))?);
            }
            self.change(options::load_command(&path, bytes))?;
        }
        self.enter_game();
        Ok(())
    }

    /// Applies a command, and prints the collider if that changed it.
    fn change(&mut self, command: Command) -> Result<()> {
        let Some(play) = &mut self.play else { return Ok(()) };
        let before = play.game.hangar.caption();
        play.apply(command)?;
        let after = play.game.hangar.caption();
        if after != before {
            host::print_line(&after);
        }
        Ok(())
    }

    fn choose(&mut self, choice: usize) -> Result<()> {
        let setup = self.options.setup(MENU[choice].mode, MENU[choice].players, fresh_seed());
        match &mut self.play {
            Some(play) => play.apply(Command::Start(setup))?,
            None => self.play = Some(Playthrough::new(setup)?),
        }
        self.enter_game();
        Ok(())
    }

    fn enter_game(&mut self) {
        let Some(play) = &self.play else { return };
        let Setup { mode, seed, .. } = play.game.setup;
        host::print_line(&format!(
            "{} {mode}, seed {seed}",
            if play.is_replay() { "replaying" } else { "playing" }
        ));
        self.scene = Scene::Playing;
        self.keys = Keys::default();
        self.awaits_steering = true;
        self.painter.close_up = false;
    }

    /// Goes to the title, printing how the game stands and bringing any recording up to date.
    pub fn leave_game(&mut self) -> Result<()> {
        let (Scene::Playing | Scene::Paused, Some(play)) = (self.scene, &self.play) else {
            return Ok(());
        };
        let is_this = |choice: &draw::Choice| {
            (choice.mode, choice.players) == (play.game.setup.mode, play.game.setup.players)
        };
        self.scene = Scene::Title { selected: MENU.iter().position(is_this).unwrap_or(0) };
        play.summarise()?;
        if play.is_replay() {
            self.play = self.shelved.take();
        } else if let Some(file) = self.options.record_file() {
            let text = play.replay_file()?;
            // What a person played cannot be run again, so if the file can no longer be written,
            // the recording is saved under another name.
            if let Err(error) = host::write(&file, text.as_bytes()) {
                let name = save_replay(&text).with_context(|| error.to_string())?;
                bail!("{error}; the recording was saved as {name}");
            }
        }
        Ok(())
    }
}
