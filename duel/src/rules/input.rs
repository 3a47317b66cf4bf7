//! Everything that can influence a game, which is also everything that a replay stores.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ship against ship
    Duel,
    /// Concave rocks that spin, bounce and split
    Rocks,
    /// 100,000 bullets against hundreds of ships
    Storm,
    /// Fit a collider to a picture, then fly it
    Lab,
    /// A duel on either side of an asteroid that shots dig through
    Dig,
}

impl Mode {
    /// Whether two ships play against each other.
    pub fn is_duel(self) -> bool {
        matches!(self, Mode::Duel | Mode::Dig)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub mode: Mode,
    pub seed: u64,
    /// How many ships are flown from the keyboard: 0, 1 or 2.
    pub players: u8,
    /// The size of the storm.
    pub bullets: u32,
}

/// What a pilot holds down during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    pub left: bool,
    pub right: bool,
    pub thrust: bool,
    pub brake: bool,
    pub fire: bool,
}

/// A change made between two ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Begins another game.
    Start(Setup),
    /// Goes back to the Lab, with the picture and the settings that it was left with.
    ReopenLab,
    /// Begins the next round of this game, with the same colliders.
    Restart,
    NextCollider,
    /// More bullets in the Storm; more circles or vertices in the Lab.
    More,
    Fewer,
    /// The next alpha from which the Lab's pixels are solid.
    NextAlpha,
    /// Whether the colour of the border is clear in the Lab.
    ToggleBackground,
    /// Gives the Lab a picture.
    Load {
        name: String,
        png: Vec<u8>,
    },
}
