//! Parses an Aseprite file's bytes into layers, frames, cels, tags and slices. Pixels stay
//! compressed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::bytes::Bytes;
use crate::art::slices::{Bounds, Key, Point, Slice, Tag};
use crate::{Direction, Error, Result};

// The types of chunk that are read.
const OLD_PALETTE_8_BIT: u16 = 0x0004;
const OLD_PALETTE_6_BIT: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(super) type Palette = [[u8; 4]; 256];

#[derive(Default)]
pub(super) struct File<'a> {
    pub size: [u32; 2],
    pub bytes_per_pixel: usize,
    pub clear_index: u8,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    flags: u32,
    has_new_palette: bool,
}

pub(super) struct Layer {
    pub name: String,
    /// How many groups the layer is nested in.
    pub depth: usize,
    pub opacity: u8,
    pub is_visible: bool,
    pub is_background: bool,
    pub is_reference: bool,
    pub tileset: Option<u32>,
}

pub(super) struct Frame<'a> {
    pub duration: u16,
    pub palette: Rc<Palette>,
    /// The cels, by the index of their layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

/// The image of one layer in one frame.
pub(super) struct Cel<'a> {
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    Pixels {
        size: [u32; 2],
        data: &'a [u8],
        is_compressed: bool,
    },
    Link {
        frame: usize,
    },
    /// The masks pick a tile's index, then its x, y and diagonal flips.
    Tiles {
        size: [u32; 2],
        bytes_per_tile: usize,
        masks: [u32; 4],
        data: &'a [u8],
    },
}

/// A tilemap layer's tiles, stacked in one tall image.
pub(super) struct Tileset<'a> {
    pub tile_size: [u32; 2],
    pub count: u32,
    pub data: Option<&'a [u8]>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut bytes = Bytes(bytes);
        let mut header = Bytes(bytes.take(128).map_err(|error| error.at("the header"))?);
        header.take(6)?;
        let count = header.word()?;
        let mut file = Self { size: header.size()?, ..Self::default() };
        file.bytes_per_pixel = match header.word()? {
            depth @ (8 | 16 | 32) => usize::from(depth / 8),
            depth => return Err(Error::new(format!("{depth} bits a pixel is not 8, 16 or 32"))),
        };
        file.flags = header.dword()?;
        let speed = header.word()?;
        header.take(8)?;
        file.clear_index = header.byte()?;
        if count == 0 || file.size.contains(&0) {
            return Err(Error::new("the sprite has no frames, or no size"));
        }
        for index in 0..count {
            let frame = bytes.block().and_then(|block| file.frame(block, speed));
            file.frames.push(frame.map_err(|error| error.at(format!("frame {index}")))?);
        }
        Ok(file)
    }

    fn frame(&mut self, mut bytes: Bytes<'a>, speed: u16) -> Result<Frame<'a>> {
        if bytes.word()? != 0xF1FA {
            return Err(Error::new("its header is damaged"));
        }
        let old_count = bytes.word()?;
        let duration = bytes.word()?;
        let _reserved = bytes.word()?;
        let count = bytes.dword()?;
        let palette = self.frames.last().map(|previous| previous.palette.clone());
        let mut frame = Frame {
            duration: if duration == 0 { speed } else { duration },
            palette: palette.unwrap_or_else(|| Rc::new([[0, 0, 0, 255]; 256])),
            cels: BTreeMap::new(),
        };
        let mut previous = 0;
        for index in 0..if count == 0 { old_count.into() } else { count } {
            let mut read = || {
                let mut chunk = bytes.block()?;
                let kind = chunk.word()?;
                self.chunk(kind, std::mem::replace(&mut previous, kind), chunk, &mut frame)
            };
            read().map_err(|error| error.at(format!("chunk {index}")))?;
        }
        Ok(frame)
    }

    fn chunk(
        &mut self,
        kind: u16,
        previous: u16,
        bytes: Bytes<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<()> {
        match kind {
            OLD_PALETTE_8_BIT | OLD_PALETTE_6_BIT if !self.has_new_palette => {
                let brightness = if kind == OLD_PALETTE_8_BIT { 1 } else { 4 };
                old_palette(bytes, brightness, Rc::make_mut(&mut frame.palette))?
            }
            LAYER => self.layers.push(layer(bytes, self.flags)?),
            CEL => frame.cels.extend([cel(bytes)?]),
            TAGS => self.tags.extend(tags(bytes)?),
            PALETTE => {
                self.has_new_palette = true;
                palette(bytes, Rc::make_mut(&mut frame.palette))?
            }
            USER_DATA if previous == SLICE => {
                let text = user_text(bytes)?;
                self.slices.last_mut().into_iter().for_each(|slice| slice.data = text.clone());
            }
            SLICE => self.slices.push(slice(bytes)?),
            TILESET => self.tilesets.extend([tileset(bytes)?]),
            _ => {}
        }
        Ok(())
    }
}

fn layer(mut bytes: Bytes, file_flags: u32) -> Result<Layer> {
    let (flags, kind, depth) = (bytes.word()?, bytes.word()?, bytes.word()?);
    bytes.take(6)?;
    let [opacity, ..] = bytes.array::<4>()?;
    let has_opacity = file_flags & if kind == 1 { 2 } else { 1 } != 0;
    Ok(Layer {
        name: bytes.string()?,
        depth: depth.into(),
        opacity: if has_opacity { opacity } else { 255 },
        is_visible: flags & 1 != 0,
        is_background: flags & 8 != 0,
        is_reference: flags & 64 != 0,
        tileset: (kind == 2).then(|| bytes.dword()).transpose()?,
    })
}

fn cel(mut bytes: Bytes<'_>) -> Result<(usize, Cel<'_>)> {
    let layer = bytes.word()?;
    let at = [bytes.short()?, bytes.short()?];
    let opacity = bytes.byte()?;
    let kind = bytes.word()?;
    let z_index = bytes.short()?;
    bytes.take(5)?;
    let content = match kind {
        0 | 2 => Content::Pixels { size: bytes.size()?, data: bytes.0, is_compressed: kind == 2 },
        1 => Content::Link { frame: bytes.word()?.into() },
        3 => {
            let (size, bits) = (bytes.size()?, bytes.word()?);
            if ![8, 16, 32].contains(&bits) {
                return Err(Error::new(format!("{bits} bits a tile is not 8, 16 or 32")));
            }
            let masks = [bytes.dword()?, bytes.dword()?, bytes.dword()?, bytes.dword()?];
            bytes.take(10)?;
            Content::Tiles { size, bytes_per_tile: usize::from(bits / 8), masks, data: bytes.0 }
        }
        _ => return Err(Error::new(format!("cels of type {kind} are not known"))),
    };
    Ok((layer.into(), Cel { at, opacity, z_index, content }))
}

fn tags(mut bytes: Bytes) -> Result<Vec<Tag>> {
    let count = bytes.word()?;
    bytes.take(8)?;
    let mut tag = || {
        let [from, to] = bytes.size()?;
        let direction = match bytes.byte()? {
            1 => Direction::Reverse,
            2 => Direction::PingPong,
            3 => Direction::PingPongReverse,
            _ => Direction::Forward,
        };
        let repeat = bytes.word()?.into();
        bytes.take(10)?;
        Ok(Tag { name: bytes.string()?, from, to, direction, repeat })
    };
    (0..count).map(|_| tag()).collect()
}

fn palette(mut bytes: Bytes, palette: &mut Palette) -> Result<()> {
    let (_, first, last) = (bytes.dword()?, bytes.dword()?, bytes.dword()?);
    bytes.take(8)?;
    // A palette may be longer, but a pixel's index is one byte.
    for index in first..=last.min(255) {
        let flags = bytes.word()?;
        palette[index as usize] = bytes.array()?;
        if flags & 1 != 0 {
            bytes.string()?;
        }
    }
    Ok(())
}

fn old_palette(mut bytes: Bytes, brightness: u8, palette: &mut Palette) -> Result<()> {
    let mut index = 0;
    for _ in 0..bytes.word()? {
        index += usize::from(bytes.byte()?);
        // A count of 0 means 256.
        for _ in 0..=bytes.byte()?.wrapping_sub(1) {
            let [red, green, blue] = bytes.array()?.map(|level| level.saturating_mul(brightness));
            if let Some(colour) = palette.get_mut(index) {
                *colour = [red, green, blue, 255];
            }
            index += 1;
        }
    }
    Ok(())
}

fn user_text(mut bytes: Bytes) -> Result<Option<String>> {
    (bytes.dword()? & 1 != 0).then(|| bytes.string()).transpose()
}

fn slice(mut bytes: Bytes) -> Result<Slice> {
    let (count, flags, _) = (bytes.dword()?, bytes.dword()?, bytes.dword()?);
    let name = bytes.string()?;
    let mut key = || {
        let frame = bytes.dword()?;
        let (x, y) = (bytes.long()? as f32, bytes.long()? as f32);
        let bounds = Bounds { x, y, w: bytes.dword()? as f32, h: bytes.dword()? as f32 };
        let nine_patch = if flags & 1 != 0 { 16 } else { 0 };
        bytes.take(nine_patch)?;
        let pivot = match flags & 2 {
            0 => None,
            _ => Some(Point { x: bytes.long()? as f32, y: bytes.long()? as f32 }),
        };
        Ok(Key { frame, bounds, pivot })
    };
    Ok(Slice { name, data: None, keys: (0..count).map(|_| key()).collect::<Result<_>>()? })
}

fn tileset(mut bytes: Bytes<'_>) -> Result<(u32, Tileset<'_>)> {
    let id = bytes.dword()?;
    let flags = bytes.dword()?;
    let count = bytes.dword()?;
    let tile_size = bytes.size()?;
    bytes.take(16)?;
    bytes.string()?;
    let external_link = if flags & 1 != 0 { 8 } else { 0 };
    bytes.take(external_link)?;
    let data = match flags & 2 {
        0 => None,
        _ => Some(bytes.dword().and_then(|length| bytes.take(length as usize))?),
    };
    Ok((id, Tileset { tile_size, count, data }))
}
