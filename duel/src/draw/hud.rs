//! Scores, meters, hints and banners.

use graze2d::Pose;

use super::FrameStats;
use super::canvas::{Area, Canvas};
use super::palette::{Colour, GOLD, GREEN, GREY, NIGHT, RED, SLATE, WHITE};
use super::text::{self, Style, grouped};
use crate::rules::{Actor, FULL_SHIELD, Game, Mode, Outcome, Ship};

const MARGIN: i32 = 20;
const RIGHT: i32 = Area::WHOLE.width - MARGIN;
const MIDDLE: i32 = Area::WHOLE.width / 2;
const FOOTER: Area = Area::new(0, 768, Area::WHOLE.width, 32);

fn name(game: &Game, actor: Actor) -> &'static str {
    match (game.setup.players, actor == Actor::Player) {
        (2, true) => "PLAYER 1",
        (2, false) => "PLAYER 2",
        (_, true) => "PLAYER",
        (_, false) => "ENEMY",
    }
}

pub fn scores(canvas: &mut Canvas, game: &Game) {
    game.rivals().for_each(|ship| score(canvas, game, ship));
    if game.setup.mode == Mode::Rocks {
        canvas.text(
            [MIDDLE, MARGIN],
            Style::centred(3, WHITE),
            &format!("WAVE {}", game.rocks.wave),
        );
    }
}

/// The player's corner is the top left, and the enemy's mirrors it.
fn score(canvas: &mut Canvas, game: &Game, ship: &Ship) {
    let on_left = ship.actor == Actor::Player;
    let (edge, inwards) = if on_left { (MARGIN, 1) } else { (RIGHT, -1) };
    let style = if on_left { Style::left } else { Style::right };
    let from_edge = |x: i32, y, width, height| {
        Area::new((edge + inwards * x).min(edge + inwards * (x + width)), y, width, height)
    };
    if game.storm.is_some() {
        canvas.rect(from_edge(-MARGIN, 0, 290, 132), NIGHT.faded(0.88));
        canvas.rect(from_edge(0, 84, 250, 10), SLATE);
        let colour = if ship.shield < FULL_SHIELD / 3 { RED } else { GREEN };
        canvas.rect(from_edge(0, 84, (250 * ship.shield / FULL_SHIELD) as i32, 10), colour);
        canvas.text([edge, 104], style(2, GOLD), &format!("{} grazes", grouped(ship.grazes)));
    }
    canvas.text([edge, MARGIN], style(2, Colour::of(ship.actor)), name(game, ship.actor));
    canvas.text([edge, 44], style(4, WHITE), &grouped(ship.score));
    for life in 0..ship.lives as i32 {
        let pose = Pose::new([(edge + inwards * (116 + 26 * life)) as f32, 27.0]);
        canvas.sprite(&game.hangar.design(ship.actor).sheet, 0, pose, 1.0);
    }
}

/// The Storm's headline: how many bullets, and what they cost.
pub fn storm(canvas: &mut Canvas, game: &Game, bullets: u32, stats: Option<&FrameStats>) {
    canvas.rect(Area::new(MIDDLE - 270, 0, 540, 84), NIGHT.faded(0.88));
    let headline = format!("{} bullets, {} ships", grouped(bullets), game.ships.len());
    canvas.text([MIDDLE, 16], Style::centred(3, WHITE), &headline);
    let collision = stats.map_or(game.collision_time, |stats| stats.collision);
    let collision = format!("collision {:.2} ms", collision * 1e3);
    if let Some(stats) = stats {
        canvas.text([MIDDLE - 16, 54], Style::right(2, GREEN), &collision);
        canvas.text(
            [MIDDLE + 16, 54],
            Style::left(2, GREY),
            &format!("drawing {:.2} ms", stats.drawing * 1e3),
        );
    } else {
        canvas.text([MIDDLE, 54], Style::centred(2, GREEN), &collision);
    }
}

/// The keys of this mode, and the frame rate.
pub fn footer(canvas: &mut Canvas, mode: Mode, stats: &FrameStats) {
    let own: &[_] = match mode {
        Mode::Duel | Mode::Rocks | Mode::Dig => &[("R", "restart")],
        Mode::Storm => &[("+ -", "bullets"), ("Z", "zoom")],
        Mode::Lab => &[],
    };
    canvas.rect(FOOTER, NIGHT.faded(0.9));
    let keys = [("C", "collider"), ("O", "overlay")]
        .iter()
        .chain(own)
        .chain(&[("P", "pause"), ("Esc", "menu")]);
    keys.fold(MARGIN, |x, &(key, meaning)| hint(canvas, [x, FOOTER.y + 9], key, meaning));
    let rate = format!("{} fps, average {:.1}", stats.last_second, stats.average);
    canvas.text([RIGHT, FOOTER.y + 9], Style::right(2, GREY), &rate);
}

/// A key and what it does. Returns where the next may start.
pub fn hint(canvas: &mut Canvas, [x, y]: [i32; 2], key: &str, meaning: &str) -> i32 {
    let x = canvas.text([x, y], Style::left(2, GOLD), key);
    canvas.text([x + 10, y], Style::left(2, GREY), meaning) + 26
}

pub fn collider(canvas: &mut Canvas, game: &Game) {
    canvas.caption([MARGIN, FOOTER.y - 26], WHITE, &game.hangar.caption());
}

/// How to play, for the first seconds of a round.
pub fn briefing(canvas: &mut Canvas, game: &Game, x: i32) {
    let strength = (300.0 - game.arena.tick as f32) / 40.0;
    let keys = match game.setup.players {
        0 => return,
        1 => "Arrows turn, thrust and brake. Space fires.",
        _ => "Player 1: arrows and Space.   Player 2: W A S D and F.",
    };
    let goal = match game.setup.mode {
        Mode::Duel => "Five lives each. Shots wrap round the edges.",
        Mode::Rocks => "Shoot the rocks, or fly gently into a bay for its crystal.",
        Mode::Storm => "Close passes score, and mend your shield.",
        Mode::Lab => "Shoot the big copy to see which part is struck.",
        Mode::Dig => "Five lives each. Shots dig through the asteroid.",
    };
    let width = text::width(goal, 2).max(text::width(keys, 2)) + 40;
    canvas.rect(Area::new(x - width / 2, 632, width, 66), NIGHT.faded(0.88).faded(strength));
    canvas.text([x, 644], Style::centred(2, WHITE.faded(strength)), keys);
    canvas.text([x, 670], Style::centred(2, GOLD.faded(strength)), goal);
}

pub fn outcome(canvas: &mut Canvas, game: &Game, outcome: Outcome) {
    let (headline, colour) = match outcome {
        Outcome::Won(Actor::Player) if game.setup.players == 1 => ("YOU WIN".to_owned(), GREEN),
        Outcome::Won(actor) => (format!("{} WINS", name(game, actor)), Colour::of(actor)),
        Outcome::Drawn => ("A DRAW".to_owned(), WHITE),
        Outcome::Over => ("GAME OVER".to_owned(), RED),
    };
    banner(canvas, Area::WHOLE, &headline, colour, "R plays again. Esc returns to the menu.");
}

/// A band across the field.
pub fn banner(canvas: &mut Canvas, field: Area, headline: &str, colour: Colour, detail: &str) {
    let middle = field.centre().x as i32;
    canvas.rect(Area { y: 310, height: 160, ..field }, NIGHT.faded(0.8));
    canvas.text([middle, 340], Style::centred(8, colour), headline);
    canvas.text([middle, 426], Style::centred(2, WHITE), detail);
}

/// A message for the player: a file saved, or why one could not be read.
pub fn notice(canvas: &mut Canvas, message: &str) {
    let message = text::shortened(message, 2, RIGHT - 3 * MARGIN);
    let width = text::width(&message, 2) + 2 * MARGIN;
    let area = Area::new(MIDDLE - width / 2, 704, width, 40);
    canvas.rect(area, NIGHT);
    canvas.frame(area, 2, GOLD);
    canvas.text([MIDDLE, area.y + 13], Style::centred(2, WHITE), &message);
}
