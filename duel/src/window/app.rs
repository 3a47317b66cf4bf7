//! What the player is doing: at the title, playing, paused or watching a replay.

use std::path::PathBuf;

use anyhow::{Result, bail};
use graze2d::Vec2;

use super::keys::Keys;
use super::meter::Meter;
use super::session::{self, Session};
use crate::draw::{self, Key, MENU, Painter, Readout, Status};
use crate::host::{self, Chooser};
use crate::options::{Opened, Options};
use crate::rules::{Actor, Command, Controls, Game, Mode, Setup, TICKS_PER_SECOND};

/// A machine that falls further behind than this plays in slow motion instead of stalling.
const MAX_TICKS_A_FRAME: f64 = 6.0;
/// A notice stays for this long and the time that it takes to read, or until the next command.
const NOTICE_SECONDS: f64 = 2.0;
const CHARACTERS_READ_A_SECOND: f64 = 20.0;
const MAX_NOTICE_CHARACTERS: usize = 320;

pub struct App {
    pub keys: Keys,
    pub meter: Meter,
    pub painter: Painter,
    pub(super) status: Status,
    pub(super) session: Session,
    /// The selected line of the menu, while the title shows.
    menu: Option<usize>,
    /// The computer's game behind the title.
    backdrop: Game,
    chooser: Chooser,
    /// The time of the last update, and the part of a tick that was left over.
    clock: Option<f64>,
    spare_ticks: f64,
    /// Whether the Storm's camera has yet to close in, which it does when the player first steers.
    awaits_steering: bool,
    notice_ends: f64,
}

/// The line of the menu that a digit stands for.
fn choice_of(key: Key) -> Option<usize> {
    let Key::Character(digit) = key else { return None };
    (digit.to_digit(10)? as usize).checked_sub(1).filter(|&choice| choice < MENU.len())
}

impl App {
    pub fn new(options: Options) -> Result<App> {
        let has_picture = options.image.is_some();
        let mut app = App {
            keys: Keys::default(),
            meter: Meter::default(),
            painter: Painter::new(),
            status: Status::default(),
            backdrop: Game::new(options.setup(Mode::Rocks, 0, session::fresh_seed()))?,
            session: Session::new(options)?,
            menu: Some(0),
            chooser: Chooser::default(),
            clock: None,
            spare_ticks: 0.0,
            awaits_steering: true,
            notice_ends: 0.0,
        };
        app.enter_game();
        if has_picture {
            app.report_collider();
        }
        Ok(app)
    }

    /// Does something that may fail, and if it does, tells the player why.
    pub fn attempt(&mut self, action: impl FnOnce(&mut App) -> Result<()>) {
        if let Err(error) = action(self) {
            host::warn(&format!("error: {error:#}"));
            self.show_notice(&format!("{error:#}"));
        }
    }

    fn tell(&mut self, message: &str) {
        host::print_line(message);
        self.show_notice(message);
    }

    fn show_notice(&mut self, message: &str) {
        let notice = draw::abridged(message, MAX_NOTICE_CHARACTERS);
        let reading = notice.chars().count() as f64 / CHARACTERS_READ_A_SECOND;
        self.notice_ends = host::now() + NOTICE_SECONDS + reading;
        self.status.notice = Some(notice);
    }

    /// Plays the ticks that have fallen due.
    pub fn update(&mut self) -> Result<()> {
        if let Some(file) = self.chooser.poll()? {
            self.open(vec![file])?;
        }
        let now = host::now();
        let elapsed = now - self.clock.replace(now).unwrap_or(now);
        self.status.notice.take_if(|_| now > self.notice_ends);
        self.painter.advance_zoom(elapsed as f32);
        if self.status.is_paused {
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

    pub(super) fn tick(&mut self) -> Result<()> {
        let held = self.keys.take();
        let (None, Some(play)) = (self.menu, self.session.current_mut()) else {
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
        }
        if self.awaits_steering
            && play.game.setup.players == 1
            && play.game.ships[0].controls != Controls::default()
        {
            (self.awaits_steering, self.painter.close_up) = (false, true);
        }
        if play.is_over() {
            self.painter.change_scene();
            play.summarise()?;
        }
        Ok(())
    }

    pub fn paint(&mut self) -> Result<()> {
        let (play, status) = (self.session.current(), &mut self.status);
        status.stats = Some(self.meter.readings);
        status.has_recording = play.is_some();
        status.replay = play.and_then(|play| play.progress());
        let lag = 1.0 - self.spare_ticks as f32;
        match (self.menu, play) {
            (None, Some(play)) => {
                self.painter.is_bare =
                    host::show(|| Readout::of_game(&play.game, status).to_json());
                self.painter.game(&play.game, if play.is_over() { 0.0 } else { lag }, status)
            }
            (selected, _) => {
                self.painter.is_bare = host::show(|| Readout::of_title(status).to_json());
                self.painter.title(&self.backdrop, lag, selected.unwrap_or(0), status)
            }
        }
    }

    /// Obeys a key, or the button that stands for it.
    pub fn press(&mut self, key: Key) -> Result<()> {
        // In a game these keys fly a ship, which is no sign that a notice has been read.
        if self.menu.is_some() || !matches!(key, Key::Up | Key::Down | Key::Enter) {
            self.status.notice = None;
        }
        match (self.menu, key) {
            (_, Key::F2) => self.tell(&format!("saved {}", self.session.save_replay()?)),
            (_, Key::Character('l')) => {
                self.status.is_paused |= self.menu.is_none();
                self.chooser.open();
            }
            (Some(selected), _) => self.press_at_title(selected, key)?,
            (None, Key::Escape) => self.leave_game()?,
            (None, Key::Character(character)) => self.press_in_game(character)?,
            (None, _) => {}
        }
        Ok(())
    }

    fn press_at_title(&mut self, selected: usize, key: Key) -> Result<()> {
        match key {
            Key::Up => self.menu = Some((selected + MENU.len() - 1) % MENU.len()),
            Key::Down => self.menu = Some((selected + 1) % MENU.len()),
            Key::Escape if host::CAN_QUIT => miniquad::window::request_quit(),
            Key::Character('v') => self.turn_to(self.session.own_replay()?)?,
            _ => {
                if let Some(choice) = choice_of(key).or((key == Key::Enter).then_some(selected)) {
                    self.session.start(MENU[choice].mode, MENU[choice].players)?;
                    self.enter_game();
                }
            }
        }
        Ok(())
    }

    fn press_in_game(&mut self, character: char) -> Result<()> {
        let Some(play) = self.session.current_mut() else { return Ok(()) };
        let (status, is_lab) = (&mut self.status, play.game.setup.mode == Mode::Lab);
        match character {
            'o' => status.overlay ^= true,
            'z' => (self.awaits_steering, self.painter.close_up) = (false, !self.painter.close_up),
            'p' if status.is_paused => status.is_paused = false,
            'p' if !play.is_over() => {
                status.is_paused = true;
                play.summarise()?;
            }
            'm' if is_lab => status.shows_mask ^= true,
            's' if is_lab => {
                let name = session::save_colliders(&play.game)?;
                self.tell(&format!("saved {name}"));
            }
            _ if play.is_replay() => {}
            'r' => {
                play.apply(Command::Restart)?;
                status.is_paused = false;
            }
            'c' => self.change(Command::NextCollider).map(|()| self.status.overlay = true)?,
            '+' => self.change(Command::More)?,
            '-' => self.change(Command::Fewer)?,
            't' | 'b' if is_lab => {
                self.change(if character == 't' {
                    Command::NextAlpha
                } else {
                    Command::ToggleBackground
                })?;
                self.status.shows_mask = true;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn point_at(&mut self, point: Vec2) {
        if let (Some(selected), Some(key)) = (&mut self.menu, self.painter.key_at(point)) {
            *selected = choice_of(key).unwrap_or(*selected);
        }
    }

    pub fn click(&mut self, point: Vec2) -> Result<()> {
        self.painter.key_at(point).map_or(Ok(()), |key| self.press(key))
    }

    /// Opens a replay, or a picture in the Lab.
    pub fn open(&mut self, files: Vec<(PathBuf, Vec<u8>)>) -> Result<()> {
        match <[_; 1]>::try_from(files) {
            Ok([(path, bytes)]) => self.turn_to(Opened::read(&path, bytes)?),
            Err(none) if none.is_empty() => bail!(
                "what was dropped cannot be read: it is a folder, too large, or not a file at all"
            ),
            Err(many) => bail!("{} files were dropped; drop one picture or one replay", many.len()),
        }
    }

    fn turn_to(&mut self, opened: Opened) -> Result<()> {
        let is_picture = matches!(opened, Opened::Picture(_));
        self.session.open(opened)?;
        self.enter_game();
        if is_picture {
            self.report_collider();
        }
        Ok(())
    }

    /// Applies a command, and reports the collider if it is about that.
    fn change(&mut self, command: Command) -> Result<()> {
        let Some(play) = self.session.current_mut() else { return Ok(()) };
        let refits = command == Command::NextCollider || play.game.setup.mode == Mode::Lab;
        play.apply(command)?;
        if refits {
            self.report_collider();
        }
        Ok(())
    }

    fn report_collider(&mut self) {
        let Some(hangar) = self.session.current().map(|play| &play.game.hangar) else { return };
        host::print_line(&hangar.caption());
        if let Some(refusal) = hangar.refusal.clone() {
            self.tell(&refusal);
        }
    }

    fn enter_game(&mut self) {
        let Some(play) = self.session.current() else { return };
        let Setup { mode, seed, .. } = play.game.setup;
        host::print_line(&format!(
            "{} {mode}, seed {seed}",
            if play.is_replay() { "replaying" } else { "playing" }
        ));
        self.change_scene(None);
    }

    fn change_scene(&mut self, menu: Option<usize>) {
        (self.menu, self.keys, self.awaits_steering) = (menu, Keys::default(), true);
        (self.status.is_paused, self.status.notice) = (false, None);
        self.painter.change_scene();
    }

    /// Goes to the title, printing how the game stands and bringing any recording up to date.
    pub fn leave_game(&mut self) -> Result<()> {
        let (None, Some(play)) = (self.menu, self.session.current()) else { return Ok(()) };
        let (Setup { mode, players, .. }, summary) = (play.game.setup, play.summarise());
        let this = MENU.iter().position(|choice| (choice.mode, choice.players) == (mode, players));
        self.change_scene(Some(this.unwrap_or(0)));
        self.session.leave().and(summary)
    }
}
