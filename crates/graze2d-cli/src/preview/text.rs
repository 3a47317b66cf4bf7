//! Captions in a built-in bitmap font, so that a preview is the same on every machine.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use tiny_skia::{ColorU8, Pixmap};

/// A letter's width and height at scale 1.
pub const SIZE: u32 = 8;

/// Writes a line from its top left corner. One that is too long loses its middle.
pub fn write(
    pixmap: &mut Pixmap,
    [left, top]: [u32; 2],
    scale: u32,
    [r, g, b]: [u8; 3],
    text: &str,
) {
    let (width, height) = (pixmap.width(), pixmap.height());
    let room = (width.saturating_sub(left + 4) / (SIZE * scale)) as usize;
    let mut letters: Vec<_> = spelled(text).chars().collect();
    if letters.len() > room {
        letters.splice(room / 2..letters.len() - room.saturating_sub(1) / 2, ['~']);
    }
    for (column, letter) in (0..).zip(letters) {
        let glyph = glyph(letter).unwrap_or_default();
        for (dx, dy) in (0..SIZE * scale).flat_map(|dy| (0..SIZE * scale).map(move |dx| (dx, dy))) {
            let (x, y) = (left + column * SIZE * scale + dx, top + dy);
            if glyph[(dy / scale) as usize] >> (dx / scale) & 1 == 1 && x < width && y < height {
                pixmap.pixels_mut()[(y * width + x) as usize] =
                    ColorU8::from_rgba(r, g, b, 255).premultiply();
            }
        }
    }
}

fn glyph(letter: char) -> Option<[u8; 8]> {
    (BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)))
        .or(GREEK_FONTS.get(letter).or(HIRAGANA_FONTS.get(letter)))
}

/// The text, with the letters that the font lacks spelled in Latin ones.
fn spelled(text: &str) -> String {
    let spell = |letter| match glyph(letter) {
        Some(_) => String::from(letter),
        None => deunicode::deunicode_char(letter).unwrap_or("?").into(),
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_in_another_script_can_be_read() {
        assert_eq!(super::spelled("Корабль_é_Łódź"), "Korabl'_é_Lódz");
    }
}
