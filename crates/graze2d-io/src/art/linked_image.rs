//! Opens the image that a sheet's metadata or a tileset links to, in any format that is read.

use std::path::Path;
use std::sync::Arc;

use super::aseprite;
use super::decode::{Encoded, format};
use super::picture::Sheet;
use crate::import::Import;
use crate::{Error, Result};

/// Opens an image that another file links to, with the colour `key` made clear.
pub(super) fn open_sheet(
    path: &Path,
    key: Option<[u8; 3]>,
    import: &mut Import,
) -> Result<Arc<Sheet>> {
    let bytes = import.open(path)?;
    import.spend(bytes.len(), 1)?;
    match format(path, &bytes) {
        Some(format) => Sheet::lazy(Encoded::new(path, bytes, format, key, import), import),
        None if aseprite::has_magic(&bytes) => {
            let image =
                aseprite::first_frame(&bytes, import).map_err(|error| error.in_file(path))?;
            Ok(Sheet::ready(image.with_colour_key(key)))
        }
        None => Err(Error::new("not a PNG, GIF, BMP, WebP, TGA or Aseprite image").in_file(path)),
    }
}
