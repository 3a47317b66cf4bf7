//! Decoded RGBA pixels, and the limits on their size.

use std::fmt;

use crate::import::Import;
use crate::{Error, Result};

pub(super) const MAX_SIDE: u32 = 16_384;

/// Pixels, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) size: [u32; 2],
    pub(super) rgba: Vec<u8>,
}

impl Image {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Four bytes a pixel: red, green, blue and alpha, not premultiplied.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The image with the pixels of `colour` made clear.
    pub(super) fn with_colour_key(mut self, colour: Option<[u8; 3]>) -> Self {
        if let Some(colour) = colour {
            let pixels = self.rgba.as_chunks_mut::<4>().0.iter_mut();
            pixels.filter(|pixel| pixel[..3] == colour).for_each(|pixel| pixel[3] = 0);
        }
        self
    }

    pub(super) fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.size[0], self.size[1])
    }
}

pub(super) fn check_size([width, height]: [u32; 2], import: &Import) -> Result<()> {
    let size = format!("{width}x{height} pixels is too large");
    if width.max(height) > MAX_SIDE {
        return Err(Error::new(format!("{size}: the limit is {MAX_SIDE} a side")));
    }
    if u64::from(width * height) * 4 > import.options.memory_limit {
        return Err(Error::new(format!("{size} for the memory limit")));
    }
    Ok(())
}
