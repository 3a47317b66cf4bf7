//! Text in the game's pixel font. Words with letters that it lacks are set in the host's fonts.

use std::cell::RefCell;
use std::rc::Rc;

use super::canvas::{Area, Canvas};
use super::palette::{Colour, NIGHT};
use crate::art::FONT;
use crate::host::{self, Lettering};

/// The height of the pixel font's capitals, and the size of a host's font that has the same.
const CAPITAL_HEIGHT: i32 = 7;
const HOST_FONT_SIZE: i32 = 10;
/// How many runs of lettering are kept from frame to frame.
const CACHED_RUNS: usize = 400;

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

/// A part of a line that is set in one way.
#[derive(Clone)]
enum Run {
    Pixels(String),
    Lettered(Rc<Lettering>),
}

impl Run {
    fn width(&self, size: i32) -> i32 {
        match self {
            Run::Pixels(text) => text.chars().map(advance).sum::<i32>() * size,
            Run::Lettered(lettering) => lettering.width,
        }
    }
}

fn is_in_font(character: char) -> bool {
    (' '..='~').contains(&character)
}

fn runs(text: &str, size: i32) -> Vec<Run> {
    let is_plain = |word: &str| word.chars().all(is_in_font);
    let words = Vec::from_iter(text.split_inclusive(' '));
    let run = |words: &[&str]| {
        if is_plain(words[0]) {
            Run::Pixels(words.concat())
        } else {
            lettered(words.concat(), size)
        }
    };
    words.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(run).collect()
}

/// Text in the host's fonts. If they lack a letter too, its code is shown, as in `\u{8239}`.
fn lettered(text: String, size: i32) -> Run {
    thread_local!(static CACHE: RefCell<Vec<(String, i32, Run)>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        if let Some((.., run)) = cache.iter().find(|old| old.0 == text && old.1 == size) {
            return run.clone();
        }
        let escape = |c| if is_in_font(c) { c.to_string() } else { c.escape_default().collect() };
        let run = match host::lettering(&text, (size * HOST_FONT_SIZE) as u32) {
            Some(lettering) => Run::Lettered(Rc::new(lettering)),
            None => Run::Pixels(text.chars().map(escape).collect()),
        };
        if cache.len() == CACHED_RUNS {
            cache.clear();
        }
        cache.push((text, size, run.clone()));
        run
    })
}

/// The inked pixels of a character that is in the font.
fn glyph_pixels(character: char) -> impl Iterator<Item = (i32, i32)> {
    let width = FONT.size[0] as i32;
    let pixels = FONT.frame(character as u32 - ' ' as u32).iter().zip(0..);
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
    width_of(&runs(text, size), size)
}

fn width_of(runs: &[Run], size: i32) -> i32 {
    runs.iter().map(|run| run.width(size)).sum()
}

impl Canvas {
    /// Small text on a dark ground, which can be read over anything. Returns where it ends.
    pub fn caption(&mut self, [x, y]: [i32; 2], colour: Colour, text: &str) -> i32 {
        self.rect(Area::new(x - 4, y - 4, width(text, 2) + 6, 25), NIGHT.faded(0.92));
        self.text([x, y], Style::left(2, colour), text)
    }

    /// Writes a line whose capitals have their top at `y`. Returns where it ends.
    pub fn text(&mut self, [x, y]: [i32; 2], style: Style, text: &str) -> i32 {
        let runs = runs(text, style.size);
        let mut left = x - width_of(&runs, style.size) * style.halves_left / 2;
        for run in runs {
            match &run {
                Run::Pixels(text) => self.pixel_text([left, y], style, text),
                Run::Lettered(lettering) => {
                    let top = y + (CAPITAL_HEIGHT - HOST_FONT_SIZE) * style.size;
                    for (&ink, index) in lettering.coverage.iter().zip(0..) {
                        let [x, y] =
                            [left + index % lettering.width, top + index / lettering.width];
                        self.rect(
                            Area::new(x, y, 1, 1),
                            style.colour.faded(f32::from(ink) / 255.0),
                        );
                    }
                }
            }
            left += run.width(style.size);
        }
        left
    }

    /// Writes in the pixel font, with a shadow.
    fn pixel_text(&mut self, [mut x, y]: [i32; 2], Style { size, colour, .. }: Style, text: &str) {
        let shadow = Colour { alpha: colour.alpha, ..NIGHT };
        for character in text.chars() {
            for (drop, colour) in [(size.min(4), shadow), (0, colour)] {
                for (column, row) in glyph_pixels(character) {
                    self.rect(
                        Area::new(x + column * size + drop, y + row * size + drop, size, size),
                        colour,
                    );
                }
            }
            x += advance(character) * size;
        }
    }
}
