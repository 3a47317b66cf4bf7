//! Turns the keyboard's events into commands, on any layout.
//!
//! A key that types a Latin letter stands for that letter, wherever it is. Any other stands for what
//! a US keyboard has in its place. The place and the character come as two events, in an order that
//! differs from system to system.

use miniquad::KeyCode::{self, *};

use crate::draw::Key;

const US_PLACES: [KeyCode; 36] = [
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, Key1, Key2, Key3,
    Key4, Key5, Key6, Minus, Equal, KpSubtract, KpAdd,
];
const US_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz123456-+-+";
/// What the places of A to Z type in Russian, Ukrainian, Greek, Hebrew and Arabic, with a space
/// where that is no letter. On Linux, miniquad knows no places unless the first layout is Latin.
const OTHER_LAYOUTS: [&str; 5] = [
    "фисвуапршолдьтщзйкыегмцчня",
    "фисвуапршолдьтщзйкіегмцчня",
    "αβψδεφγηιξκλμνοπ ρστθωςχυζ",
    "שנבגקכעיןחלךצמםפ רדאוה סטז",
    "شﻻؤيثبلاهتنمةىخحضقسفعرصءغئ",
];

/// The place of a letter of one of the [`OTHER_LAYOUTS`].
pub fn place_of(character: char) -> Option<KeyCode> {
    let small = character.to_lowercase().next().filter(|small| small.is_alphabetic())?;
    let index = OTHER_LAYOUTS.iter().find_map(|layout| layout.chars().position(|c| c == small))?;
    Some(US_PLACES[index])
}

/// The halves of a key stroke that have come so far.
#[derive(Default)]
pub struct Keyboard {
    place: Option<KeyCode>,
    character: Option<char>,
}

impl Keyboard {
    /// Takes a key by its place, and returns the commands that are now complete.
    pub fn press(&mut self, place: KeyCode) -> [Option<Key>; 2] {
        let key = match place {
            Escape => Key::Escape,
            F2 => Key::F2,
            Up => Key::Up,
            Down => Key::Down,
            Enter | KpEnter | Space => Key::Enter,
            _ if place == Unknown || US_PLACES.contains(&place) => {
                let earlier = self.place.and_then(|_| self.finish());
                self.place = Some(place);
                return [earlier, self.character.and_then(|_| self.finish())];
            }
            _ => return [self.finish(), None],
        };
        [self.finish(), Some(key)]
    }

    /// Takes a key by what it types, and returns the commands that are now complete.
    pub fn type_character(&mut self, character: char) -> [Option<Key>; 2] {
        if character.is_control() || character == ' ' {
            return [None; 2];
        }
        let earlier = self.character.and_then(|_| self.finish());
        self.character = Some(character);
        [earlier, self.place.and_then(|_| self.finish())]
    }

    /// Ends the stroke. Call it in each frame too, for a stroke that has only one half.
    pub fn finish(&mut self) -> Option<Key> {
        let Keyboard { place, character } = std::mem::take(self);
        let meant = match character {
            Some('+' | '=') => '+',
            Some('-' | '_') => '-',
            Some(latin) if latin.is_ascii_alphanumeric() => latin.to_ascii_lowercase(),
            _ => {
                let place =
                    place.filter(|&place| place != Unknown).or(character.and_then(place_of))?;
                US_CHARACTERS.chars().zip(US_PLACES).find(|&(_, other)| other == place)?.0
            }
        };
        Some(Key::Character(meant))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_gives_one_command_on_any_layout_in_either_order() {
        let strokes = [
            (P, 'P', 'p'),
            (R, 'p', 'p'),            // Dvorak
            (Key1, '&', '1'),         // French
            (RightBracket, '+', '+'), // German
            (P, 'з', 'p'),
            (C, 'แ', 'c'), // Thai
            (Unknown, 'С', 'c'),
            (Unknown, 'π', 'p'),
            (Unknown, 'ם', 'o'),
            (Unknown, 'ق', 'r'),
        ];
        for is_place_first in [true, false] {
            let (mut keyboard, mut keys) = (Keyboard::default(), Vec::new());
            for (place, character, _) in strokes {
                keys.extend(if is_place_first {
                    [keyboard.press(place), keyboard.type_character(character)]
                } else {
                    [keyboard.type_character(character), keyboard.press(place)]
                });
                keys.push([keyboard.finish(), None]);
            }
            let keys = Vec::from_iter(keys.into_iter().flatten().flatten());
            assert_eq!(keys, strokes.map(|(.., meant)| Key::Character(meant)));
        }
        assert!(OTHER_LAYOUTS.iter().all(|layout| layout.chars().count() == 26));
    }
}
