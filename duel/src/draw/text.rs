//! Text in the game's pixel font.

use super::canvas::{Area, Canvas};
use super::palette::{Colour, NIGHT};
use crate::art::FONT;

/// How a line is set: the size of a font pixel, its colour, and which end is at the given place.
#[derive(Clone, Copy)]
pub struct Style {
    size: i32,
    colour: Colour,
    /// Halves of the line's width that lie left of the place.
    halves_left: i32,
}

impl Style {
    pub fn left(size: i32, colour: Colour) -> Style {
        Style { size, colour, halves_left: 0 }
    }

    pub fn centred(size: i32, colour: Colour) -> Style {
        Style { size, colour, halves_left: 1 }
    }

    pub fn right(size: i32, colour: Colour) -> Style {
        Style { size, colour, halves_left: 2 }
    }
}

/// The inked pixels of a character; one that the font lacks is shown as a question mark.
fn glyph_pixels(character: char) -> impl Iterator<Item = (i32, i32)> {
    let known = if (' '..='~').contains(&character) { character } else { '?' };
    let width = FONT.size[0] as i32;
    let pixels = FONT.frame(known as u32 - ' ' as u32).iter().zip(0..);
    pixels.filter(|(pixel, _)| pixel[3] > 0).map(move |(_, index)| (index % width, index / width))
}

/// Digits are equally wide, so that a changing number stays still.
fn advance(character: char) -> i32 {
    if character.is_ascii_digit() {
        6
    } else {
        glyph_pixels(character).map(|(x, _)| x + 2).max().unwrap_or(4)
    }
}

pub fn width(text: &str, size: i32) -> i32 {
    text.chars().map(advance).sum::<i32>() * size
}

/// `text`, cut in the middle if it would be wider than `room`.
pub fn shortened(text: &str, size: i32, room: i32) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let characters: Vec<char> = text.chars().collect();
    let kept = (room / size / 6 - 1) as usize / 2;
    characters[..kept]
        .iter()
        .chain(&['.'; 3])
        .chain(&characters[characters.len() - kept..])
        .collect()
}

/// A number with commas between its thousands.
pub fn grouped(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

impl Canvas {
    /// Small text on a dark ground, which can be read over anything. Returns where it ends.
    pub fn caption(&mut self, [x, y]: [i32; 2], colour: Colour, text: &str) -> i32 {
        self.rect(Area::new(x - 4, y - 4, width(text, 2) + 6, 25), NIGHT.faded(0.92));
        self.text([x, y], Style::left(2, colour), text)
    }

    /// Writes a line, with a shadow, whose top is at `y`. Returns where it ends.
    pub fn text(
        &mut self,
        [x, y]: [i32; 2],
        Style { size, colour, halves_left }: Style,
        text: &str,
    ) -> i32 {
        let mut left = x - width(text, size) * halves_left / 2;
        let shadow = Colour { alpha: colour.alpha, ..NIGHT };
        for character in text.chars() {
            for (drop, colour) in [(size.min(4), shadow), (0, colour)] {
                for (column, row) in glyph_pixels(character) {
                    self.rect(
                        Area::new(left + column * size + drop, y + row * size + drop, size, size),
                        colour,
                    );
                }
            }
            left += advance(character) * size;
        }
        left
    }
}
