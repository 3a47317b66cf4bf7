//! Tells an image's solid pixels from its clear ones, by alpha and by a key colour.

use super::mask::Run;
use crate::sort::sort_by;
use crate::{Background, Settings};

type Pixel = [u8; 4];

/// The image behind a mask, and the rule that chose its solid pixels.
pub struct SourceImage {
    /// The pixels, run-length encoded row by row so that clear and flat areas take little memory.
    runs: Vec<(Pixel, u16)>,
    settings: Settings,
    /// The lowest alpha that is solid.
    pub alpha: u8,
    /// The colour that is clear.
    key: Option<[u8; 3]>,
}

impl SourceImage {
    pub fn new(width: u32, height: u32, pixels: &[Pixel], settings: &Settings) -> Self {
        let mut runs = Vec::new();
        for row in pixels.chunks(width.max(1) as usize) {
            runs.extend(row.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u16)));
        }
        let alphas = || runs.iter().map(|&([.., alpha], _)| alpha);
        let half_of_highest = || alphas().max().unwrap_or(0).div_ceil(2).max(1);
        let alpha = settings.alpha().unwrap_or_else(half_of_highest);
        let colour_at = |(x, y): (u32, u32)| {
            let [red, green, blue, _] = pixels[(y * width + x) as usize];
            [red, green, blue]
        };
        let key = match settings.background() {
            Background::Color(colour) => Some(colour),
            Background::Auto if alphas().all(|value| value >= alpha) => {
                commonest(border(width, height).map(colour_at).collect())
            }
            _ => None,
        };
        Self { runs, settings: *settings, alpha, key }
    }

    pub fn solid_runs(&self, width: u32) -> impl Iterator<Item = Run> {
        let (mut y, mut x) = (0, 0);
        self.runs.iter().filter_map(move |&([red, green, blue, alpha], length)| {
            let run = (y, x..x + i32::from(length));
            (y, x) = if run.1.end == width as i32 { (y + 1, 0) } else { (y, run.1.end) };
            (alpha >= self.alpha && Some([red, green, blue]) != self.key).then_some(run)
        })
    }

    /// The settings that the image was read with, overridden by any alpha or background in `later`.
    /// `None` if that changes nothing.
    pub fn overridden(&self, later: &Settings) -> Option<Settings> {
        let mut settings = self.settings;
        if let Some(alpha) = later.alpha() {
            settings = settings.with_alpha(alpha);
        }
        if later.background() != Background::None {
            settings = settings.with_background(later.background());
        }
        (settings != self.settings).then_some(settings)
    }

    pub fn pixels(&self) -> Vec<Pixel> {
        self.runs.iter().flat_map(|&(pixel, run)| std::iter::repeat_n(pixel, run.into())).collect()
    }
}

/// The pixels of the four sides. Corners come twice, as they are the likeliest to be background.
fn border(width: u32, height: u32) -> impl Iterator<Item = (u32, u32)> {
    let (width, height) = if width == 0 || height == 0 { (0, 0) } else { (width, height) };
    let across = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
    across.chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
}

/// The most frequent colour. The first colour of the list wins any tie that it is part of.
fn commonest(mut colours: Vec<[u8; 3]>) -> Option<[u8; 3]> {
    let first = *colours.first()?;
    sort_by(&mut colours, Ord::cmp);
    colours.chunk_by(|a, b| a == b).max_by_key(|run| (run.len(), run[0] == first)).map(|run| run[0])
}
