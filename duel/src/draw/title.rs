//! The title screen.

use graze2d::{Pose, Vec2};

use super::buttons::{Key, Targets};
use super::canvas::{Area, Canvas};
use super::hud;
use super::palette::{BLUE, Colour, GOLD, GREY, NIGHT, RED, SLATE, WHITE};
use super::text::Style;
use crate::art;
use crate::rules::Mode;

pub struct Choice {
    pub mode: Mode,
    pub players: u8,
    pub name: &'static str,
    pub blurb: &'static str,
}

pub const ABOUT: [&str; 2] =
    ["A demo of graze2d, a 2D collision library for Rust", "Get it with: cargo add graze2d"];

pub const MENU: [Choice; 6] = [
    Choice { mode: Mode::Duel, players: 1, name: "Duel", blurb: "against the computer" },
    Choice { mode: Mode::Duel, players: 2, name: "Duel for two", blurb: "on one keyboard" },
    Choice { mode: Mode::Rocks, players: 1, name: "Rocks", blurb: "concave, spinning, bouncing" },
    Choice { mode: Mode::Storm, players: 1, name: "Storm", blurb: "100,000 live bullets" },
    Choice { mode: Mode::Lab, players: 1, name: "Lab", blurb: "fit and fly your own PNG" },
    Choice { mode: Mode::Dig, players: 1, name: "Dig", blurb: "a duel through an asteroid" },
];

/// The digit that chooses a line of the menu.
pub fn key(index: usize) -> Key {
    Key::Character(char::from(b'1' + index as u8))
}

/// Dims the backdrop, and draws the game's name with its top at `top`.
pub fn logo(canvas: &mut Canvas, top: i32, tick: u32) {
    canvas.rect(Area::WHOLE, NIGHT.faded(0.62));
    // The name, shaded in bands.
    for (band, colour) in
        (0..).zip([0xffffff, 0xfff3a8, 0xffd24a, 0xffb83d, 0xff8a3d, 0xf0662e, 0xe0445c])
    {
        canvas.clip = Area::new(0, top + 20 * band, Area::WHOLE.width, 20);
        canvas.text([650, top], Style::centred(20, Colour::hex(colour)), "DUEL");
    }
    canvas.clip = Area::WHOLE;
    for (sheet, side, colour) in [(&art::PLAYER, -1.0, BLUE), (&art::ENEMY, 1.0, RED)] {
        let place = Vec2::new(
            640.0 + side * 350.0,
            top as f32 + 70.0 + side * 6.0 * (tick as f32 * 0.04).sin(),
        );
        canvas.glow(place, 150.0, colour.faded(0.35));
        canvas.sprite(
            sheet,
            1 + tick / 4 % 2,
            Pose::new(place).with_angle(-side * std::f32::consts::FRAC_PI_2).with_scale(6.0),
            1.0,
        );
    }
}

pub fn menu(canvas: &mut Canvas, targets: &mut Targets, selected: usize, notice: Option<&str>) {
    canvas.text([640, 238], Style::centred(3, WHITE), ABOUT[0]);
    canvas.text([640, 276], Style::centred(3, GOLD), ABOUT[1]);
    for (index, choice) in MENU.iter().enumerate() {
        let (area, chosen) = (Area::new(310, 326 + 60 * index as i32, 660, 54), index == selected);
        targets.add(area, key(index));
        canvas.rect(area, if chosen { SLATE } else { NIGHT.faded(0.8) });
        canvas.frame(area, 2, if chosen { GOLD } else { SLATE });
        canvas.text([area.x + 20, area.y + 20], Style::left(2, GREY), &(index + 1).to_string());
        canvas.text(
            [area.x + 52, area.y + 12],
            Style::left(4, if chosen { GOLD } else { WHITE }),
            choice.name,
        );
        canvas.text([area.x + area.width - 20, area.y + 20], Style::right(2, GREY), choice.blurb);
    }
    if let Some(message) = notice {
        hud::notice(canvas, [640, 760], 1240, message);
    } else {
        let hint = "Choose with the arrows and Enter, a number or a click";
        canvas.text([640, 712], Style::centred(2, GREY), hint);
    }
}
