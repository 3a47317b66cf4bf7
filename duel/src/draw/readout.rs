//! The display as text and buttons. A touch screen's page shows it beside the canvas, where the
//! canvas's own words would be too small to read or to tap.

use serde_json::{Value, json};

use super::buttons::{self, Button, Key};
use super::status::{self, Status, grouped};
use super::{lines, title};
use crate::rules::{Game, Mode};

pub struct Readout {
    /// What most needs reading: a notice, a pause or a replay.
    alerts: Vec<String>,
    lines: Vec<String>,
    buttons: Vec<Button>,
    /// What the page is laid out for: "title", "watching", or "flying" with pads to steer by.
    scene: &'static str,
}

impl Readout {
    pub fn of_title(status: &Status) -> Readout {
        let choices = title::MENU.iter().enumerate().map(|(index, choice)| Button {
            key: title::key(index),
            label: format!("{}: {}", choice.name, choice.blurb),
        });
        Readout {
            alerts: Vec::from_iter(status.notice.clone()),
            lines: title::ABOUT.map(String::from).into(),
            buttons: choices.chain(buttons::of_title(status)).collect(),
            scene: "title",
        }
    }

    pub fn of_game(game: &Game, status: &Status) -> Readout {
        let detail = status.banner(game).and_then(|banner| banner.detail).map(String::from);
        let alerts = [status.tag(game), detail, status.notice.clone()];
        let mut lines = Vec::from_iter(status::storm(game).into_iter().flatten());
        let mut buttons = Vec::new();
        if game.setup.mode == Mode::Lab {
            buttons = buttons::of_lab(game, status);
            lines.push(status::solid_pixels(&game.hangar.designs[0]));
        } else {
            lines.extend(game.rivals().map(|ship| {
                let (name, score) = (status::name(game, ship.actor), grouped(ship.score));
                let shield = game.storm.as_ref().map(|_| format!(", shield {}", ship.shield));
                format!("{name} {score}, lives {}{}", ship.lives, shield.unwrap_or_default())
            }));
        }
        lines.extend((game.setup.mode == Mode::Rocks).then(|| format!("wave {}", game.rocks.wave)));
        lines.push(lines::abridged(&game.hangar.caption(), 160));
        lines.extend(status.stats.map(|stats| format!("{} fps", stats.last_second)));
        lines.extend(status.briefing(game).map(|_| status::goal(game.setup.mode).to_owned()));
        buttons.extend(buttons::of_game(game, status));
        Readout {
            alerts: alerts.into_iter().flatten().collect(),
            lines,
            buttons,
            scene: if status.replay.is_none() && game.setup.players > 0 {
                "flying"
            } else {
                "watching"
            },
        }
    }

    /// For `web/page/touch.js`. A key is named as in a browser's keyboard events.
    pub fn to_json(&self) -> Value {
        let buttons = self.buttons.iter().map(|Button { key, label }| match key {
            Key::Character(character) => json!([character, label]),
            _ => json!([format!("{key:?}"), label]),
        });
        let buttons = Vec::from_iter(buttons);
        json!({"alerts": self.alerts, "lines": self.lines, "buttons": buttons, "scene": self.scene})
    }
}
