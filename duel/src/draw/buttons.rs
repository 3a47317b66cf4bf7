//! The commands on offer. Each is a key, and a button that can be clicked in its place.

use graze2d::Vec2;

use super::Status;
use super::canvas::{Area, Canvas};
use super::palette::{GOLD, GREY, SLATE};
use super::text::{self, Style};
use crate::rules::Game;

const HEIGHT: i32 = 26;
const PADDING: i32 = 7;
const GAP: i32 = 6;

/// A key that gives a command, as against one that flies a ship.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// A small Latin letter, a digit or a sign.
    Character(char),
    Escape,
    F2,
    Up,
    Down,
    Enter,
}

pub struct Button {
    pub key: Key,
    pub label: String,
}

fn button(character: char, label: &str) -> Button {
    Button { key: Key::Character(character), label: label.to_owned() }
}

fn save_replay() -> Button {
    Button { key: Key::F2, label: "save replay".to_owned() }
}

fn offered(offers: impl IntoIterator<Item = (bool, Button)>) -> Vec<Button> {
    offers.into_iter().filter_map(|(is_offered, button)| is_offered.then_some(button)).collect()
}

pub fn of_title(status: &Status) -> Vec<Button> {
    let mut buttons = vec![button('l', "open a picture or a replay")];
    if status.has_recording {
        buttons.extend([button('v', "watch your replay"), save_replay()]);
    }
    buttons
}

/// Those of a game's footer. A replay offers only what changes the view.
pub fn of_game(game: &Game, status: &Status) -> Vec<Button> {
    let (is_live, is_storm) = (status.replay.is_none(), game.storm.is_some());
    let can_pause = !status.replay.is_some_and(|replay| replay.is_over);
    let offers = [
        (is_live, button('c', "collider")),
        (true, button('o', "overlay")),
        (is_live && is_storm, button('+', "more")),
        (is_live && is_storm, button('-', "fewer")),
        (is_storm, button('z', "zoom")),
        (is_live, button('r', "restart")),
        (can_pause, button('p', if status.is_paused { "go on" } else { "pause" })),
        (is_live, save_replay()),
        (true, Button { key: Key::Escape, label: "menu".to_owned() }),
    ];
    offered(offers)
}

/// Those of the Lab's panel.
pub fn of_lab(game: &Game, status: &Status) -> Vec<Button> {
    let (is_live, picture) = (status.replay.is_none(), &game.hangar.designs[0].picture);
    let alpha = picture.settings.alpha().map_or("auto".to_owned(), |alpha| alpha.to_string());
    let offers = [
        (true, button('l', "open a PNG")),
        (true, button('s', "save the collider")),
        (is_live, button('+', "more")),
        (is_live, button('-', "fewer")),
        (true, button('m', if status.shows_mask { "show picture" } else { "show solid pixels" })),
        (is_live, button('t', &format!("alpha: {alpha}"))),
        (
            is_live,
            button('b', if picture.has_clear_border() { "border: clear" } else { "border: as is" }),
        ),
    ];
    offered(offers)
}

/// Where the buttons of a picture are.
#[derive(Default)]
pub struct Targets(Vec<(Area, Key)>);

impl Targets {
    pub fn add(&mut self, area: Area, key: Key) {
        self.0.push((area, key));
    }

    pub fn key_at(&self, point: Vec2) -> Option<Key> {
        self.0.iter().find(|(area, _)| area.is_near(point, 2.0)).map(|&(_, key)| key)
    }

    /// Draws buttons in rows, from the top left of `room`.
    pub fn draw(&mut self, canvas: &mut Canvas, room: Area, buttons: &[Button]) {
        let [mut x, mut y] = [room.x, room.y];
        for Button { key, label } in buttons {
            let name = match key {
                Key::Character(character) => format!("{} ", character.to_ascii_uppercase()),
                Key::Escape => "Esc ".to_owned(),
                _ => format!("{key:?} "),
            };
            let width = text::width(&name, 2) + text::width(label, 2) + 2 * PADDING;
            if x + width > room.x + room.width {
                [x, y] = [room.x, y + HEIGHT + GAP];
            }
            let area = Area::new(x, y, width, HEIGHT);
            canvas.rect(area, SLATE);
            let after = canvas.text([x + PADDING, y + 5], Style::left(2, GOLD), &name);
            canvas.text([after, y + 5], Style::left(2, GREY), label);
            self.add(area, *key);
            x += width + GAP;
        }
    }
}
