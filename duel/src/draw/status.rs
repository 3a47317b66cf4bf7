//! What the display tells the player besides the game itself, in words that the canvas and a touch
//! screen's page share.

use super::palette::{Colour, GREEN, RED, WHITE};
use crate::playthrough::Progress;
use crate::rules::{Actor, Design, Game, Mode, Outcome, seconds};

/// The frame rate, and the mean seconds that a frame of the last second took to draw.
#[derive(Clone, Copy, Default)]
pub struct FrameStats {
    /// Frames in the last whole second.
    pub last_second: u32,
    /// Frames a second since the start.
    pub average: f64,
    pub drawing: f64,
}

/// The state of the window. The default is for a picture made without one.
#[derive(Default)]
pub struct Status {
    pub is_paused: bool,
    pub replay: Option<Progress>,
    /// Whether something has been played, which can be watched or saved.
    pub has_recording: bool,
    /// Whether colliders and contacts are drawn.
    pub overlay: bool,
    /// Whether the Lab shows its solid pixels in place of the picture.
    pub shows_mask: bool,
    /// A file that was saved, or why something could not be done.
    pub notice: Option<String>,
    pub stats: Option<FrameStats>,
}

pub struct Banner {
    pub headline: String,
    pub colour: Colour,
    pub detail: Option<&'static str>,
}

impl Status {
    /// The one banner that is shown across the field, if any is.
    pub fn banner(&self, game: &Game) -> Option<Banner> {
        let plain = |headline: &str, colour| (headline.to_owned(), colour);
        let ended = self.replay.filter(|replay| replay.is_over);
        let (headline, colour) = match game.outcome.map(|(outcome, _)| outcome) {
            _ if ended.is_some() => plain("END OF REPLAY", WHITE),
            Some(Outcome::Won(Actor::Player)) if game.setup.players == 1 => plain("YOU WIN", GREEN),
            Some(Outcome::Won(actor)) => (format!("{} WINS", name(game, actor)), Colour::of(actor)),
            Some(Outcome::Drawn) => plain("A DRAW", WHITE),
            Some(Outcome::Over) => plain("GAME OVER", RED),
            // With the overlay on, a pause is for looking closely, so only its tag is shown.
            None if self.is_paused && !self.overlay => plain("PAUSED", WHITE),
            None => return None,
        };
        let detail = ended
            .is_some_and(|replay| replay.differs)
            .then_some("It did not end as recorded: it was edited, or made by another version.");
        Some(Banner { headline, colour, detail })
    }

    /// A small mark for a replay, and for a pause that has no banner.
    pub fn tag(&self, game: &Game) -> Option<String> {
        let replay = self.replay.map(|Progress { ticks, length, .. }| {
            format!("REPLAY {:.1} of {:.1} s", seconds(ticks), seconds(length))
        });
        let is_unsaid = self.is_paused && (self.overlay || game.outcome.is_some());
        let words = Vec::from_iter(replay.into_iter().chain(is_unsaid.then(|| "PAUSED".into())));
        (!words.is_empty()).then(|| words.join(", "))
    }

    /// How strongly the way to play is shown: in a round's first seconds, while nothing else is.
    pub fn briefing(&self, game: &Game) -> Option<f32> {
        let is_busy = self.is_paused || self.replay.is_some() || self.notice.is_some();
        let strength = (300.0 - game.arena.tick as f32) / 40.0;
        (game.setup.players > 0 && !is_busy && strength > 0.0).then_some(strength)
    }
}

pub fn name(game: &Game, actor: Actor) -> &'static str {
    match (game.setup.players, actor == Actor::Player) {
        (2, true) => "PLAYER 1",
        (2, false) => "PLAYER 2",
        (_, true) => "PLAYER",
        (_, false) => "ENEMY",
    }
}

pub fn goal(mode: Mode) -> &'static str {
    match mode {
        Mode::Duel => "Five lives each. Shots wrap round the edges.",
        Mode::Rocks => "Shoot the rocks, or fly gently into a bay for its crystal.",
        Mode::Storm => "Hits wear your shield down. Close passes score.",
        Mode::Lab => "Shoot the big copy to see where it is struck.",
        Mode::Dig => "Five lives each. Shots dig through the asteroid.",
    }
}

/// The Storm's size, and what its collisions cost.
pub fn storm(game: &Game) -> Option<[String; 2]> {
    let bullets = grouped(game.storm.as_ref()?.count());
    let time = game.timings.median().map(|time| format!("collision {:.2} ms", time * 1e3));
    Some([
        format!("{bullets} bullets, {} ships", game.ships.len()),
        time.unwrap_or_else(|| "collision not yet timed".to_owned()),
    ])
}

/// Which pixels of the Lab's picture are solid.
pub fn solid_pixels(design: &Design) -> String {
    let mask = &design.picture.mask;
    format!("solid pixels: {}, from alpha {}", grouped(mask.solid_count() as u32), mask.alpha())
}

/// A number with commas between its thousands.
pub fn grouped(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
