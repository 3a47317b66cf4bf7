//! Packed sheets (texture atlases): an image, and metadata that says where each frame is. Each
//! format's reader makes an `Entry` for each frame, which becomes an upright, untrimmed sprite.

pub(super) mod atlas;
pub(super) mod json;
pub(super) mod pages;
pub(super) mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::Sprite;
use super::linked_image::open_sheet;
use super::picture::{Blit, Sheet};
use crate::import::xml::Attribute;
use crate::import::{Affine, Import, linked};
use crate::{Error, Place, Result};

/// One image of a sheet.
struct Texture {
    path: PathBuf,
    sheet: Arc<Sheet>,
}

impl Texture {
    fn new(
        path: PathBuf,
        sheet: Arc<Sheet>,
        declared: Option<[u32; 2]>,
        import: &mut Import,
    ) -> Self {
        if let Some([width, height]) = declared.filter(|&size| size != sheet.size) {
            let [across, down] = sheet.size;
            import.warn(format!(
                "made for a {width}x{height} image, but its image is {across}x{down}"
            ));
        }
        Self { path, sheet }
    }
}

/// A place or a length in an image. A scaled sheet may have fractions, which PixiJS drops.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Pixels(u32);

impl TryFrom<f64> for Pixels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_valid = (0.0..=u32::MAX.into()).contains(&number);
        let refuse = || format!("expected {}, not {number}", Self::EXPECTED);
        is_valid.then_some(Self(number as u32)).ok_or_else(refuse)
    }
}

impl Attribute for Pixels {
    const EXPECTED: &str = "a number of pixels from 0 up";
    fn parse(text: &str) -> Option<Self> {
        f64::parse(text)?.try_into().ok()
    }
}

/// One frame, in terms that every sheet format comes down to.
struct Entry {
    name: String,
    /// The rectangle in the sheet, as it lies there.
    corner: [u32; 2],
    stored: [u32; 2],
    /// The quarter turns clockwise that the packer gave the frame, from 0 to 3.
    turns: u32,
    /// Where the kept pixels start within the untrimmed frame.
    trim: [f64; 2],
    untrimmed: Option<[u32; 2]>,
    pivot: Option<[f32; 2]>,
}

impl Entry {
    fn size(&self) -> [u32; 2] {
        self.untrimmed.unwrap_or(turned(self.stored, self.turns % 2 == 1))
    }

    /// The sprite that is number `index` of its texture.
    fn into_sprite(
        self,
        path: &Path,
        Texture { path: image, sheet }: &Texture,
        index: usize,
        import: &mut Import,
    ) -> Result<Sprite> {
        let [x, y] = self.corner;
        let [width, height] = self.stored;
        let size = self.size();
        let beyond =
            x.saturating_add(width) > sheet.size[0] || y.saturating_add(height) > sheet.size[1];
        let place = format!("frame {:?}", self.name);
        if beyond && !self.stored.contains(&0) {
            let [across, down] = sheet.size;
            let cause = format!("{width}x{height} at {x},{y} is outside the {across}x{down} image");
            return Err(Error::new(cause).at(place));
        }
        let flips = [self.turns >= 2, matches!(self.turns, 1 | 2), self.turns % 2 == 1];
        let upright = Affine::flips(self.stored.map(f64::from), flips);
        let blit = Blit {
            place: upright.then(&Affine::shift(self.trim.map(f64::round))),
            ..Blit::new(sheet, self.corner, self.stored)
        };
        let mut sprite = Sprite::new(path, self.name, size, self.pivot, import)
            .and_then(|sprite| sprite.with_blits(vec![blit], import))
            .map_err(|error| error.at(place))?;
        sprite.frame = sprite.frame.with_place(Place {
            trim: self.trim.map(|offset| offset.round() as i32),
            rotation: 90 * self.turns,
            ..Place::of(image, index, [self.corner, self.stored])
        });
        Ok(sprite)
    }
}

fn turned([width, height]: [u32; 2], rotated: bool) -> [u32; 2] {
    if rotated { [height, width] } else { [width, height] }
}

/// Opens a sheet's image. Sheets are often renamed or moved after export, so if the link is dead
/// it tries the same name in this folder, then the metadata's own name.
fn open_image(
    path: &Path,
    link: Option<&str>,
    declared: Option<[u32; 2]>,
    import: &mut Import,
) -> Result<Texture> {
    let beside = path.with_extension("png");
    let link = link.filter(|link| !link.is_empty());
    let named = link.map_or(beside.clone(), |link| linked(path, link));
    let opened = open_sheet(&named, None, import).map(|sheet| (named.clone(), sheet));
    let (path, sheet) = opened.or_else(|error| {
        let here = path.with_file_name(named.file_name().unwrap_or_default());
        let is_missing = !import.opened.contains(&named);
        let mut others = [here, beside].into_iter().filter(|_| is_missing);
        let (other, sheet) = others
            .find_map(|other| Some((other.clone(), open_sheet(&other, None, import).ok()?)))
            .ok_or(error)?;
        import.warn(format!("{} is missing; using {}", named.display(), other.display()));
        Ok((other, sheet))
    })?;
    Ok(Texture::new(path, sheet, declared, import))
}
