//! Scores, meters, notices and banners.

use graze2d::Pose;

use super::canvas::{Area, Canvas};
use super::lines;
use super::palette::{Colour, GOLD, GREEN, GREY, NIGHT, RED, SLATE, WHITE};
use super::status::{self, Banner, FrameStats, Status, grouped, name};
use super::text::{self, Style};
use crate::rules::{Actor, FULL_SHIELD, Game, Mode, Ship};

const MARGIN: i32 = 20;
const RIGHT: i32 = Area::WHOLE.width - MARGIN;
const MIDDLE: i32 = Area::WHOLE.width / 2;
const FOOTER: Area = Area::new(0, 768, Area::WHOLE.width, 32);
pub const BUTTONS: Area = Area::new(12, FOOTER.y + 3, RIGHT, FOOTER.height);
/// Where a notice or the briefing goes: under a banner, and clear of the legend and the Storm's map.
const MESSAGE_BOTTOM: i32 = 704;
const MESSAGE_WIDTH: i32 = 596;
const LINE_HEIGHT: i32 = 24;

pub fn scores(canvas: &mut Canvas, game: &Game) {
    game.rivals().for_each(|ship| score(canvas, game, ship));
    canvas.caption([MARGIN, FOOTER.y - 26], WHITE, &game.hangar.caption());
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
        canvas.sprite(game.hangar.design(ship.actor).sheet(), 0, pose, 1.0);
    }
}

/// The Storm's headline: how many bullets, and what they cost.
fn storm(canvas: &mut Canvas, [headline, collision]: [String; 2], stats: Option<FrameStats>) {
    canvas.rect(Area::new(MIDDLE - 270, 0, 540, 84), NIGHT.faded(0.88));
    canvas.text([MIDDLE, 16], Style::centred(3, WHITE), &headline);
    if let Some(stats) = stats.filter(|stats| stats.last_second > 0) {
        let drawing = format!("drawing {:.2} ms", stats.drawing * 1e3);
        canvas.text([MIDDLE - 16, 54], Style::right(2, GREEN), &collision);
        canvas.text([MIDDLE + 16, 54], Style::left(2, GREY), &drawing);
    } else {
        canvas.text([MIDDLE, 54], Style::centred(2, GREEN), &collision);
    }
}

/// The ground of the buttons, and the frame rate.
pub fn footer(canvas: &mut Canvas, stats: &FrameStats) {
    canvas.rect(FOOTER, NIGHT.faded(0.9));
    let rate = format!("{} fps, average {:.1}", stats.last_second, stats.average);
    canvas.text([RIGHT, FOOTER.y + 9], Style::right(2, GREY), &rate);
}

/// The Storm's headline, the tag, and a notice or the briefing. Each has a place of its own.
pub fn messages(canvas: &mut Canvas, field: Area, game: &Game, status: &Status) {
    let x = field.centre().x as i32;
    if let Some(words) = status::storm(game) {
        storm(canvas, words, status.stats);
    }
    if let Some(tag) = status.tag(game) {
        let is_under_headline = matches!(game.setup.mode, Mode::Storm | Mode::Rocks);
        plate(canvas, [x, if is_under_headline { 128 } else { 48 }], &[(&tag, GOLD)], 1.0);
    }
    if let Some(message) = &status.notice {
        notice(canvas, [x, MESSAGE_BOTTOM], MESSAGE_WIDTH, message);
    }
    if let Some(strength) = status.briefing(game) {
        let keys = match game.setup.players {
            1 => "Arrows turn, thrust and brake. Space fires.",
            _ => "Player 1: arrows and Space.   Player 2: W A S D and F.",
        };
        let lines = [(keys, WHITE), (status::goal(game.setup.mode), GOLD)];
        plate(canvas, [x, MESSAGE_BOTTOM], &lines, strength);
    }
}

/// A message for the player, no wider than `width`, with the middle of its bottom edge at `foot`.
pub fn notice(canvas: &mut Canvas, foot: [i32; 2], width: i32, message: &str) {
    let lines = lines::wrapped(message, 2, width - 2 * MARGIN).into_iter();
    let area = plate(canvas, foot, &Vec::from_iter(lines.map(|line| (line, WHITE))), 1.0);
    canvas.frame(area, 2, GOLD);
}

/// Lines on a dark ground, with the middle of its bottom edge at `[x, bottom]`.
fn plate(
    canvas: &mut Canvas,
    [x, bottom]: [i32; 2],
    lines: &[(&str, Colour)],
    strength: f32,
) -> Area {
    let width = lines.iter().map(|(line, _)| text::width(line, 2)).max().unwrap_or(0) + 2 * MARGIN;
    let height = LINE_HEIGHT * lines.len() as i32 + 16;
    let area = Area::new(x - width / 2, bottom - height, width, height);
    canvas.rect(area, NIGHT.faded(strength));
    for (row, (line, colour)) in (0..).zip(lines) {
        let style = Style::centred(2, colour.faded(strength));
        canvas.text([x, area.y + 12 + LINE_HEIGHT * row], style, line);
    }
    area
}

/// A band across the field.
pub fn banner(canvas: &mut Canvas, field: Area, banner: &Banner, is_bare: bool) {
    let (middle, detail) = (field.centre().x as i32, banner.detail.filter(|_| !is_bare));
    let height = if detail.is_some() { 150 } else { 116 };
    canvas.rect(Area { y: 310, height, ..field }, NIGHT.faded(0.8));
    canvas.text([middle, 340], Style::centred(8, banner.colour), &banner.headline);
    canvas.text([middle, 422], Style::centred(2, RED), detail.unwrap_or_default());
}
