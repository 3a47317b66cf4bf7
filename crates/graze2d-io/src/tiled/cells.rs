//! Decodes a tile layer's CSV or base64 data, compressed or not, into gids. A *gid* is Tiled's
//! global tile id, with flip flags in its top four bits; 0 is an empty cell.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};

use super::model::{Chunk, Data, Layer};
use crate::import::Import;
use crate::{Error, Result};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A rectangle of cells. A finite layer is one, and an infinite layer has one for each chunk.
pub(crate) struct Block {
    pub corner: [i64; 2],
    pub size: [u32; 2],
    gids: Vec<u32>,
}

impl Block {
    /// The column, row and gid of each cell that has a tile.
    pub fn cells(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let ([left, top], width) = (self.corner, i64::from(self.size[0]));
        let filled = (0..).zip(&self.gids).filter(|(_, gid)| *gid << 4 != 0);
        filled.map(move |(index, &gid)| ([left + index % width, top + index / width], gid))
    }
}

pub(super) fn decode(layer: &mut Layer, import: &mut Import) -> Result<Vec<Block>> {
    let (width, height) = (layer.width, layer.height);
    let whole = layer.data.take().map(|data| Chunk { x: 0, y: 0, width, height, data });
    let blocks = whole.into_iter().chain(layer.chunks.drain(..)).map(|chunk| {
        let Chunk { x, y, width, height, data } = chunk;
        let count = u64::from(width) * u64::from(height);
        let gids = match (data, layer.encoding.as_str()) {
            (Data::Gids(gids), _) => gids,
            (Data::Text(text), "csv") => csv(&text)?,
            (Data::Text(text), "base64") => base64(&text, &layer.compression, count, import)?,
            (_, other) => return Err(Error::new(format!("the encoding {other:?} is not known"))),
        };
        if gids.len() as u64 != count {
            return Err(Error::new(format!("{} tiles for {width}x{height} cells", gids.len())));
        }
        Ok(Block { corner: [x.into(), y.into()], size: [width, height], gids })
    });
    blocks.collect()
}

fn csv(text: &str) -> Result<Vec<u32>> {
    let fields = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    let refuse = |index, field| Error::new(format!("cell {index}: {field:?} is not a tile id"));
    let fields = fields.filter(|field| !field.is_empty()).enumerate();
    fields.map(|(index, field)| field.parse().map_err(|_| refuse(index, field))).collect()
}

fn base64(text: &str, compression: &str, count: u64, import: &mut Import) -> Result<Vec<u32>> {
    let text: String = text.split_whitespace().collect();
    let packed = BASE64.decode(text).map_err(|cause| Error::new(cause).at("bad base64"))?;
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|cause| Error::new(cause).at("the compressed data is damaged"))?,
        ),
        other => return Err(Error::new(format!("the compression {other:?} is not known"))),
    };
    import.spend(count, 4)?;
    let bytes = import.unpack(stream, count * 4)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
