//! PNG images in and out, and the game's own sheets.

use std::io::Cursor;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};

/// The longest side of a picture that the Lab takes: it fits while the player waits.
const MAX_SIDE: u32 = 4096;

/// A strip of frames of one size, side by side. A lone image is a strip of one.
#[derive(Clone)]
pub struct Sheet {
    /// The size of one frame.
    pub size: [u32; 2],
    pub frames: u32,
    /// RGBA rows of the first frame, then of the second, and so on.
    pixels: Vec<[u8; 4]>,
}

impl Sheet {
    /// Reads a PNG of any colour type and depth as one frame.
    pub fn decode(png: &[u8]) -> Result<Sheet> {
        const UNREADABLE: &str = "not a readable PNG";
        if let Ok(format) = imagesize::image_type(png)
            && format != imagesize::ImageType::Png
        {
            let format = format!("{format:?}").to_uppercase();
            bail!("this is a {format} picture, and the Lab reads only PNG; save it as one");
        }
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let (width, height) = decoder.read_header_info().context(UNREADABLE)?.size();
        ensure!(
            width.max(height) <= MAX_SIDE,
            "{width}x{height} pixels is over the limit of {MAX_SIDE} a side"
        );
        let mut reader = decoder.read_info().context(UNREADABLE)?;
        let mut bytes = vec![0; reader.output_buffer_size().context(UNREADABLE)?];
        let frame = reader.next_frame(&mut bytes).context(UNREADABLE)?;
        let bytes = &bytes[..frame.buffer_size()];
        let pixels = match frame.color_type {
            png::ColorType::GrayscaleAlpha => {
                bytes.as_chunks().0.iter().map(|&[v, a]| [v, v, v, a]).collect()
            }
            _ => bytes.as_chunks().0.to_vec(),
        };
        Ok(Sheet { size: [frame.width, frame.height], frames: 1, pixels })
    }

    /// The RGBA rows of a frame.
    pub fn frame(&self, index: u32) -> &[[u8; 4]] {
        let length = (self.size[0] * self.size[1]) as usize;
        &self.pixels[(index % self.frames) as usize * length..][..length]
    }

    /// The first frame, with the pixels for which `is_clear(x, y, pixel)` holds made clear.
    pub fn cleared(&self, is_clear: impl Fn(u32, u32, [u8; 4]) -> bool) -> Sheet {
        let width = self.size[0];
        let pixels = self.frame(0).iter().zip(0..).map(|(&pixel, index)| {
            if is_clear(index % width, index / width, pixel) { [0; 4] } else { pixel }
        });
        Sheet { size: self.size, frames: 1, pixels: pixels.collect() }
    }

    /// The middle of a frame, about which it turns.
    pub fn pivot(&self) -> [f32; 2] {
        self.size.map(|side| side as f32 / 2.0)
    }

    /// The longer side of a frame.
    pub fn span(&self) -> f32 {
        self.size[0].max(self.size[1]) as f32
    }

    /// Cuts a built-in PNG into frames that are `frame_width` pixels wide.
    fn strip(png: &[u8], frame_width: u32) -> Sheet {
        let whole = Sheet::decode(png).expect("the built-in art is valid");
        let frames = whole.size[0] / frame_width;
        let rows = || whole.pixels.chunks(frame_width as usize);
        let pixels =
            (0..frames as usize).flat_map(|i| rows().skip(i).step_by(frames as usize)).flatten();
        Sheet { size: [frame_width, whole.size[1]], frames, pixels: pixels.copied().collect() }
    }
}

/// Writes RGBA rows as a PNG.
pub fn encode(size: [u32; 2], pixels: &[[u8; 4]]) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(png)
}

macro_rules! sheet {
    ($file:literal, $frame_width:literal) => {
        LazyLock::new(|| Sheet::strip(include_bytes!(concat!("../art/", $file)), $frame_width))
    };
}

/// Coasting, then two frames of thrust.
pub static PLAYER: LazyLock<Sheet> = sheet!("player.png", 32);
/// Coasting, then two frames of thrust.
pub static ENEMY: LazyLock<Sheet> = sheet!("enemy.png", 32);
/// Two frames of the player's shot, then two of the enemy's.
pub static SHOTS: LazyLock<Sheet> = sheet!("shots.png", 32);
/// A ship's explosion.
pub static EXPLOSION: LazyLock<Sheet> = sheet!("explosion.png", 32);
/// A shot's explosion.
pub static BURST: LazyLock<Sheet> = sheet!("burst.png", 32);
/// What the Lab shows until it is given a picture.
pub static MOTH: LazyLock<Sheet> = sheet!("moth.png", 64);
pub static SKY: LazyLock<Sheet> = sheet!("sky.png", 320);
/// The printable ASCII characters, from the space on.
pub static FONT: LazyLock<Sheet> = sheet!("font.png", 6);
