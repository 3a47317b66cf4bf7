//! A contact sheet of colliders over their art.

mod card;
mod text;

use tiny_skia::{Color, Pixmap};

pub use self::card::Card;
use crate::png;
use crate::progress::in_parallel;
use crate::report::{self, Result};

const MAX_CARDS: usize = 1024;

/// The bytes of a PNG file.
pub fn draw(mut cards: Vec<Card>) -> Result<Vec<u8>> {
    if cards.len() > MAX_CARDS {
        report::warning(format_args!(
            "the preview has only the first {MAX_CARDS} frames; `graze show --frame` draws others"
        ));
        cards.truncate(MAX_CARDS);
    }
    let columns = (cards.len() as f64).sqrt().ceil().max(1.0) as u32;
    let rows = (cards.len() as u32).div_ceil(columns).max(1);
    // Room to double the largest frame, as far as the whole stays a picture that viewers open.
    let least = (640 / columns).max(224);
    let room = [0, 1].map(|axis| cards.iter().map(|card| card.extent()[axis]).fold(1.0, f32::max));
    let side = ((2.0 * room[0].max(room[1])) as u32).clamp(least, least.max(2560 / columns));
    let zoom = side as f32 / room[0].max(room[1]);
    let stage = room.map(|length| ((length * zoom).ceil() as u32).clamp(side / 2, side).max(224));

    let drawn = in_parallel("drawing", &cards, |card| card.draw(stage))?;
    let [width, height] = card::size(stage);
    let mut sheet = blank([width * columns, height * rows]);
    for (index, card) in (0..).zip(drawn) {
        let corner = (index / columns * height * columns + index % columns) * width;
        let rows = sheet.pixels_mut()[corner as usize..].chunks_mut((width * columns) as usize);
        for (row, own) in rows.zip(card.pixels().chunks(width as usize)) {
            row[..own.len()].copy_from_slice(own);
        }
    }
    // Every pixel is opaque, so premultiplied colours are the plain ones.
    Ok(png::encode([sheet.width(), sheet.height()], sheet.data(), "preview")?)
}

fn blank([width, height]: [u32; 2]) -> Pixmap {
    let mut pixmap = Pixmap::new(width, height).expect("a preview's size is bounded and not zero");
    pixmap.fill(Color::from_rgba8(24, 26, 32, 255));
    pixmap
}
