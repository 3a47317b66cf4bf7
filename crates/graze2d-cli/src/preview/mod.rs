//! A contact sheet of colliders over their art.

mod card;
mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use tiny_skia::{Color, Pixmap, PixmapPaint, Transform};

pub use self::card::Card;
use crate::report::{self, Result};

/// Written into each preview, so that one left among the sprites is not fitted as a sprite.
const MARK: &str = "graze2d preview";
const MAX_CARDS: usize = 1024;

pub fn is_preview(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(96).read_to_end(&mut start)).is_ok()
        && start.starts_with(b"\x89PNG")
        && start.windows(MARK.len()).any(|window| window == MARK.as_bytes())
}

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

    let drawn = cards.par_iter().map(|card| card.draw(stage)).collect::<Vec<_>>();
    let drawn = drawn.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
    let [width, height] = card::size(stage);
    let mut sheet = blank([width * columns, height * rows]);
    for (index, card) in (0..).zip(drawn) {
        let [x, y] = [index % columns * width, index / columns * height].map(|at| at as i32);
        sheet.draw_pixmap(
            x,
            y,
            card.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
    Ok(encode(&sheet).map_err(|cause| format!("cannot encode the preview: {cause}"))?)
}

fn blank([width, height]: [u32; 2]) -> Pixmap {
    let mut pixmap = Pixmap::new(width, height).expect("a preview's size is bounded and not zero");
    pixmap.fill(Color::from_rgba8(24, 26, 32, 255));
    pixmap
}

/// Every pixel is opaque, so premultiplied colours are the plain ones.
fn encode(pixmap: &Pixmap) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("Software".into(), MARK.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}
