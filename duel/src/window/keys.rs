//! The keys that fly the ships.

use miniquad::KeyCode;

use super::keyboard::place_of;
use crate::rules::Controls;

/// Left, right, thrust, brake and fire, for each player.
const LAYOUT: [[KeyCode; 5]; 2] = [
    [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down, KeyCode::Space],
    [KeyCode::A, KeyCode::D, KeyCode::W, KeyCode::S, KeyCode::F],
];

#[derive(Default)]
pub struct Keys {
    down: Vec<KeyCode>,
    /// The keys pressed since the last tick, so that a tap between two ticks still counts.
    tapped: Vec<KeyCode>,
    /// The places of the letters typed since a key of unknown place was last released.
    guessed: Vec<KeyCode>,
}

impl Keys {
    pub fn press(&mut self, key: KeyCode) {
        self.down.push(key);
        self.tapped.push(key);
    }

    /// Notes a letter's place, which counts while a key is down whose own place is unknown.
    pub fn type_character(&mut self, character: char) {
        self.guessed.extend(place_of(character).filter(|place| !self.guessed.contains(place)));
    }

    pub fn release(&mut self, key: KeyCode) {
        self.down.retain(|&held| held != key);
        self.guessed.retain(|&held| held != key && key != KeyCode::Unknown);
    }

    /// What the two players hold for the coming tick.
    pub fn take(&mut self) -> [Controls; 2] {
        if self.down.contains(&KeyCode::Unknown) {
            self.tapped.extend(&self.guessed);
        }
        let held = LAYOUT.map(|keys| {
            let [left, right, thrust, brake, fire] =
                keys.map(|key| self.down.contains(&key) || self.tapped.contains(&key));
            Controls { left, right, thrust, brake, fire }
        });
        self.tapped.clear();
        held
    }
}
