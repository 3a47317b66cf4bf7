//! The solid pixels of an image, at one bit each.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};

use super::{Aabb, Point, source_image::SourceImage};
use crate::{Error, MAX_SIDE, Settings};

/// The most pixels in a speck: an island that a collider may leave out.
const MAX_SPECK: usize = 4;

/// A row, and some columns of it.
pub type Run = (i32, Range<i32>);

/// Which pixels of an image are solid. Masks with the same solid pixels are equal.
///
/// A mask that was read from an image keeps a packed copy of the image, for a [`fit`](crate::fit)
/// that asks for another alpha or background.
///
/// ```
/// use graze2d_fit::{Mask, Settings};
///
/// let rgba = [255, 0, 0, 255, 255, 0, 0, 40];
/// let mask = Mask::from_rgba(2, 1, &rgba, &Settings::default())?;
/// assert_eq!(mask, Mask::from_fn(2, 1, |x, _| x == 0)?);
/// # Ok::<(), graze2d_fit::Error>(())
/// ```
#[derive(Clone)]
pub struct Mask {
    width: u32,
    height: u32,
    /// Rows of `stride` words, the leftmost pixel in the lowest bit. Bits past the width are clear.
    words: Vec<u64>,
    /// The image that the mask was read from, if there was one.
    source: Option<Arc<SourceImage>>,
}

impl Mask {
    /// Reads rows of red, green, blue and alpha bytes, from the top and with no padding, using the
    /// settings' alpha threshold and background.
    ///
    /// # Errors
    /// A side is over [`MAX_SIDE`], the buffer has the wrong length, or the settings fail
    /// [`Settings::check`].
    pub fn from_rgba(
        width: u32,
        height: u32,
        rgba: &[u8],
        settings: &Settings,
    ) -> Result<Self, Error> {
        settings.check()?;
        check_size(width, height)?;
        let expected = width as usize * height as usize * 4;
        if rgba.len() != expected {
            return Err(Error::BufferLength { expected, found: rgba.len() });
        }
        let pixels = rgba.as_chunks::<4>().0;
        let source = SourceImage::new(width, height, pixels, settings);
        let mask = Self::from_runs([width as i32, height as i32], source.solid_runs(width));
        Ok(Self { source: Some(Arc::new(source)), ..mask })
    }

    /// Asks `solid(x, y)` about each pixel, row by row from the top left.
    ///
    /// # Errors
    /// A side is over [`MAX_SIDE`].
    pub fn from_fn(
        width: u32,
        height: u32,
        mut solid: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, Error> {
        check_size(width, height)?;
        Ok(Self::from_words(width, height, |word, y| {
            (64 * word..width.min(64 * word + 64))
                .fold(0, |bits, x| bits | u64::from(solid(x, y)) << (x % 64))
        }))
    }

    /// The mask whose solid pixels are these runs, each a row and some columns. They are clipped to
    /// the size, which has no limit.
    pub(crate) fn from_runs([width, height]: Point, runs: impl Iterator<Item = Run>) -> Self {
        let mut mask = Self::from_words(width as u32, height as u32, |_, _| 0);
        for (y, columns) in runs.filter(|(y, _)| (0..height).contains(y)) {
            let (mut x, end) = (columns.start.max(0), columns.end.min(width));
            while x < end {
                let count = (end - x).min(64 - x % 64);
                let word = y as usize * stride(mask.width) as usize + x as usize / 64;
                mask.words[word] |= u64::MAX >> (64 - count) << (x % 64);
                x += count;
            }
        }
        mask
    }

    /// Combines two masks of one size, 64 pixels at a time.
    pub(crate) fn merged(mut self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(own, &other)| *own = merge(*own, other));
        self
    }

    fn from_words(width: u32, height: u32, mut bits: impl FnMut(u32, u32) -> u64) -> Self {
        let mut words = Vec::with_capacity((stride(width) * height) as usize);
        for y in 0..height {
            words.extend((0..stride(width)).map(|word| bits(word, y)));
        }
        Self { width, height, words, source: None }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The lowest alpha that was taken as solid; 128 for a mask from [`from_fn`](Self::from_fn).
    pub fn alpha(&self) -> u8 {
        self.source.as_ref().map_or(128, |source| source.alpha)
    }

    /// Whether this pixel is solid. Pixels outside the image are not.
    #[inline]
    pub fn is_solid(&self, x: u32, y: u32) -> bool {
        x < self.width
            && y < self.height
            && self.words[(y * stride(self.width) + x / 64) as usize] >> (x % 64) & 1 == 1
    }

    /// The number of solid pixels.
    pub fn solid_count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// A copy without the source image, read again first if `settings` has another alpha or
    /// background.
    pub(crate) fn with_settings(&self, settings: &Settings) -> Result<Self, Error> {
        let mask = if let Some(source) = &self.source
            && let Some(settings) = source.overridden(settings)
        {
            Self::from_rgba(self.width, self.height, source.pixels().as_flattened(), &settings)?
        } else {
            self.clone()
        };
        Ok(Self { source: None, ..mask })
    }

    pub(crate) fn at(&self, [x, y]: Point) -> bool {
        self.is_solid(x as u32, y as u32)
    }

    /// The words of a row, which end in at least one clear bit. Empty outside the image.
    pub(crate) fn row(&self, y: i32) -> &[u64] {
        let stride = stride(self.width) as usize;
        if y as u32 >= self.height { &[] } else { &self.words[y as usize * stride..][..stride] }
    }

    /// The runs of solid pixels, in reading order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        let (mut y, mut x) = (0, 0);
        std::iter::from_fn(move || {
            while y < self.height as i32 {
                match self.row(y).get(x as usize / 64).map(|bits| bits >> (x % 64)) {
                    None => (y, x) = (y + 1, 0),
                    Some(0) => x += 64 - x % 64,
                    Some(bits) => {
                        let start = x + bits.trailing_zeros() as i32;
                        x = self.first_clear(y, start, i32::MAX)?;
                        return Some((y, start..x));
                    }
                }
            }
            None
        })
    }

    /// The first clear pixel of row `y` on the way from column `from` to column `to`, either way.
    pub(crate) fn first_clear(&self, y: i32, from: i32, to: i32) -> Option<i32> {
        let (row, mut x) = (self.row(y), from);
        while (from.min(to)..=from.max(to)).contains(&x) {
            let bits = row.get((x >> 6) as usize).copied().unwrap_or(0);
            if bits >> (x & 63) & 1 == 0 {
                return Some(x);
            }
            x += match to < from {
                true => -((bits << (63 - (x & 63))).leading_ones() as i32),
                false => (bits >> (x & 63)).trailing_ones() as i32,
            };
        }
        None
    }

    /// The corners of the box round each row's solid pixels, in pixels.
    pub(crate) fn row_corners(&self) -> impl Iterator<Item = Point> {
        let corners = |y| {
            let row = self.row(y);
            let first = row.iter().position(|&bits| bits != 0)?;
            let last = row.iter().rposition(|&bits| bits != 0)?;
            let left = first as i32 * 64 + row[first].trailing_zeros() as i32;
            let right = last as i32 * 64 + 64 - row[last].leading_zeros() as i32;
            Some([[left, y], [right, y], [left, y + 1], [right, y + 1]])
        };
        (0..self.height as i32).filter_map(corners).flatten()
    }

    /// The box round the solid pixels, in pixels.
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::of(self.row_corners())
    }

    /// The mask without its islands of up to [`MAX_SPECK`] pixels. Islands are 8-connected.
    pub(crate) fn without_specks(&self) -> Self {
        let mut kept = self.clone();
        let mut island = Vec::new();
        // A speck's pixels are all in short runs. The flood fill from one stops once the island is
        // too large for a speck.
        for (y, columns) in self.runs().filter(|(_, columns)| columns.len() <= MAX_SPECK) {
            island.clear();
            island.push([columns.start, y]);
            let mut visited = 0;
            while visited < island.len() && island.len() <= MAX_SPECK {
                let [x, y] = island[visited];
                for beside in (0..9).map(|i| [x + i % 3 - 1, y + i / 3 - 1]) {
                    if self.at(beside) && !island.contains(&beside) {
                        island.push(beside);
                    }
                }
                visited += 1;
            }
            if island.len() <= MAX_SPECK {
                for &[x, y] in &island {
                    let word = y as usize * stride(self.width) as usize + x as usize / 64;
                    kept.words[word] &= !(1 << (x % 64));
                }
            }
        }
        kept
    }

    /// The mask at half the size. A pixel is solid if at least `min_solid` (1 to 4) of its 2×2
    /// block are.
    pub(crate) fn downsampled(&self, min_solid: u32) -> Self {
        let half_word = |word: u32, y: u32| {
            let bits = |y: u32| self.row(y as i32).get(word as usize).copied().unwrap_or(0);
            let (a, c) = (bits(2 * y), bits(2 * y + 1));
            let (b, d) = (a >> 1, c >> 1);
            even_bits(match min_solid {
                1 => a | b | c | d,
                2 => (a & b) | (c & d) | ((a | b) & (c | d)),
                3 => (a & b & (c | d)) | (c & d & (a | b)),
                _ => a & b & c & d,
            })
        };
        Self::from_words(self.width.div_ceil(2), self.height.div_ceil(2), |word, y| {
            half_word(2 * word, y) | half_word(2 * word + 1, y) << 32
        })
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, &self.words) == (other.width, other.height, &other.words)
    }
}

impl Eq for Mask {}

impl Hash for Mask {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width, self.height, &self.words).hash(state);
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({}x{}, {} solid)", self.width, self.height, self.solid_count())
    }
}

/// The words in a row, with room for at least one clear bit after the last pixel.
fn stride(width: u32) -> u32 {
    width / 64 + 1
}

fn check_size(width: u32, height: u32) -> Result<(), Error> {
    if width.max(height) > MAX_SIDE {
        return Err(Error::TooLarge { size: [width, height] });
    }
    Ok(())
}

/// Bits 0, 2, 4... packed into the low half.
fn even_bits(bits: u64) -> u64 {
    let bits = bits & 0x5555_5555_5555_5555;
    let bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
    let bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
    let bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
    let bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
    (bits | bits >> 16) & 0xffff_ffff
}
