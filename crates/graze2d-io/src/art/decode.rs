//! Decodes image files to RGBA through the `image` crate. Sizes are checked before any pixel is
//! decoded.

use std::fmt;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::LoopCount;
use image::{
    AnimationDecoder, Frames, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits,
};

use super::pixels::{Image, check_size};
use super::quirks::{declare_bmp_alpha, png_palettes_are_whole, webp_sizes_agree};
use crate::import::{self, Import};
use crate::{Error, Result};

const WRONG_SIZE: &str = "the image is damaged: it is not the size that it declares";

/// The format by the file's first bytes, whatever its name says. Only TGA has no signature.
pub(super) fn format(path: &Path, bytes: &[u8]) -> Option<ImageFormat> {
    let guess = image::guess_format(bytes).ok();
    // An uncompressed TGA starts like an icon or a cursor.
    let is_tga = import::extension(path) == "tga" && !guess.is_some_and(|f| f.reading_enabled());
    if is_tga { Some(ImageFormat::Tga) } else { guess }
}

/// One picture of an animated image.
pub(super) struct Page {
    pub image: Image,
    /// In milliseconds. `None` if the file says 0, or has only this page.
    pub duration: Option<u32>,
}

/// An image file that has not been decoded.
pub(super) struct Encoded {
    path: PathBuf,
    bytes: Vec<u8>,
    format: ImageFormat,
    memory_limit: u64,
    /// A colour to make clear.
    key: Option<[u8; 3]>,
}

impl fmt::Debug for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl Encoded {
    pub fn new(
        path: &Path,
        bytes: Vec<u8>,
        format: ImageFormat,
        key: Option<[u8; 3]>,
        import: &Import,
    ) -> Self {
        let memory_limit = import.options.memory_limit;
        let bytes = declare_bmp_alpha(&bytes).unwrap_or(bytes);
        Self { path: path.into(), bytes, format, memory_limit, key }
    }

    /// Decodes every page of an animated image. `None` for a still image.
    pub fn pages(&self, import: &mut Import) -> Result<Option<Vec<Page>>> {
        let size = self.size(import)?;
        let Some(mut frames) = self.guard(|| self.animation())? else {
            return Ok(None);
        };
        let mut pages = Vec::new();
        while let Some(frame) = self.guard(|| frames.next().transpose())? {
            import.spend(size[0] * size[1] + 64, 4)?;
            let (numerator, denominator) = frame.delay().numer_denom_ms();
            let duration = (f64::from(numerator) / f64::from(denominator)).round() as u32;
            let image = self.finish(frame.into_buffer(), size)?;
            pages.push(Page { image, duration: Some(duration).filter(|&duration| duration > 0) });
        }
        match &mut pages[..] {
            [] => return Err(Error::new("the image has no frames")),
            [only] => only.duration = None,
            _ => {}
        }
        Ok(Some(pages))
    }

    /// How many times an animated image plays, or `None` if for ever.
    pub fn passes(&self) -> Option<u32> {
        let bytes = Cursor::new(&self.bytes[..]);
        let count = self.guard(|| match self.format {
            ImageFormat::Png => Ok(Some(PngDecoder::new(bytes)?.apng()?.loop_count())),
            ImageFormat::WebP => Ok(Some(WebPDecoder::new(bytes)?.loop_count())),
            _ => Ok(None),
        });
        match count.ok()? {
            Some(LoopCount::Finite(passes)) => Some(passes.get()),
            Some(LoopCount::Infinite) => None,
            // A GIF counts the passes after the first, and with no count it plays once.
            None => match gif::Decoder::new(&self.bytes[..]).ok()?.repeat() {
                gif::Repeat::Finite(more) => Some(u32::from(more) + 1),
                gif::Repeat::Infinite => None,
            },
        }
    }

    pub fn decode(&self, size: [u32; 2]) -> Result<Image> {
        let image = self.guard(|| self.reader(size).decode())?;
        self.finish(image.into_rgba8(), size)
    }

    /// Reads the size from the header and checks the file, without decoding any pixel.
    pub fn size(&self, import: &Import) -> Result<[u32; 2]> {
        let size = match self.bytes.get(12..24).map(|header| header.as_chunks().0) {
            // The PNG decoder refuses an absurd size without saying what it is.
            Some([[b'I', b'H', b'D', b'R'], width, height]) if self.format == ImageFormat::Png => {
                [*width, *height].map(u32::from_be_bytes)
            }
            _ => self.guard(|| self.reader([0, 0]).into_dimensions())?.into(),
        };
        check_size(size, import).map_err(|error| error.in_file(&self.path))?;
        if size.contains(&0) {
            return Err(Error::new("the image has no pixels").in_file(&self.path));
        }
        if self.format == ImageFormat::Png && !png_palettes_are_whole(&self.bytes) {
            let cause = "the image is damaged: its palette is not from 1 to 256 whole colours";
            return Err(Error::new(cause).in_file(&self.path));
        }
        let chunks = self.bytes.get(12..).unwrap_or_default();
        if self.format == ImageFormat::WebP && !webp_sizes_agree(chunks, size, false) {
            return Err(Error::new(WRONG_SIZE).in_file(&self.path));
        }
        Ok(size)
    }

    /// The decoder's memory limit: a few copies of the image at the deepest colour, and its
    /// metadata.
    fn limits(&self, [width, height]: [u32; 2]) -> Limits {
        let mut limits = Limits::no_limits();
        let metadata = self.memory_limit.min(64 << 20);
        limits.max_alloc = Some(u64::from(width) * u64::from(height) * 24 + metadata);
        limits
    }

    fn reader(&self, size: [u32; 2]) -> ImageReader<Cursor<&[u8]>> {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes[..]), self.format);
        reader.limits(self.limits(size));
        reader
    }

    fn animation(&self) -> ImageResult<Option<Frames<'_>>> {
        let bytes = Cursor::new(&self.bytes[..]);
        if !matches!(self.format, ImageFormat::Gif | ImageFormat::Png | ImageFormat::WebP) {
            return Ok(None);
        }
        let limits = self.limits(self.reader([0, 0]).into_dimensions()?.into());
        Ok(match self.format {
            ImageFormat::Gif => {
                let mut gif = GifDecoder::new(bytes)?;
                gif.set_limits(limits)?;
                Some(gif.into_frames())
            }
            ImageFormat::Png => {
                let png = PngDecoder::with_limits(bytes, limits)?;
                if png.is_apng()? { Some(png.apng()?.into_frames()) } else { None }
            }
            _ => Some(WebPDecoder::new(bytes)?)
                .filter(WebPDecoder::has_animation)
                .map(AnimationDecoder::into_frames),
        })
    }

    fn finish(&self, pixels: image::RgbaImage, size: [u32; 2]) -> Result<Image> {
        if pixels.dimensions() != size.into() {
            return Err(Error::new(WRONG_SIZE).in_file(&self.path));
        }
        Ok(Image { size, rgba: pixels.into_raw() }.with_colour_key(self.key))
    }

    /// Runs a decoder, and turns its errors and even a panic into an error that names the file.
    fn guard<T>(&self, decode: impl FnOnce() -> ImageResult<T>) -> Result<T> {
        let format = format!("{:?}", self.format).to_uppercase();
        let cause = match catch_unwind(AssertUnwindSafe(decode)) {
            Ok(Ok(value)) => return Ok(value),
            _ if !self.format.reading_enabled() => {
                format!("{format} images are not read; save it as PNG, GIF, BMP, WebP or TGA")
            }
            Ok(Err(cause)) => format!("cannot decode the {format} image: {cause}"),
            Err(_) => format!("cannot decode the {format} image: it is damaged"),
        };
        Err(Error::new(cause.trim_end()).in_file(&self.path))
    }
}
