//! The keys that fly the ships.

use miniquad::KeyCode;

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
}

impl Keys {
    pub fn press(&mut self, key: KeyCode) {
        self.down.push(key);
        self.tapped.push(key);
    }

    pub fn release(&mut self, key: KeyCode) {
        self.down.retain(|&held| held != key);
    }

    /// What the two players hold for the coming tick.
    pub fn take(&mut self) -> [Controls; 2] {
        let held = LAYOUT.map(|keys| {
            let [left, right, thrust, brake, fire] =
                keys.map(|key| self.down.contains(&key) || self.tapped.contains(&key));
            Controls { left, right, thrust, brake, fire }
        });
        self.tapped.clear();
        held
    }
}
