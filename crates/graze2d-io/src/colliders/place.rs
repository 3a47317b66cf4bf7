//! A frame's rectangle in its sheet, which is stored among the frame's extra keys.

use serde::{Deserialize, Serialize};

use super::Frame;

const KEY: &str = "in_sheet";

/// Where a frame's picture lies in its sheet, by which an engine finds the frame for what it draws.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The sheet's image, or the animated file that the frame is a page of. In a file from
    /// `graze fit`, it is relative to that file.
    pub image: String,
    /// The frame's number among those of that image, from 0.
    pub index: u32,
    /// The left, top, width and height of its pixels, as they lie in the image.
    pub rect: [u32; 4],
    /// Where the top left corner of those pixels is in the untrimmed, unrotated picture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trim: [i32; 2],
    /// The degrees by which the packer turned the picture clockwise: 0, 90, 180 or 270.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: u32,
    /// The tile's id, if the sheet is a Tiled or LDtk tileset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile: Option<u32>,
}

#[cfg(feature = "art")]
impl Place {
    /// An upright, untrimmed rectangle of an image.
    pub(crate) fn of(image: &std::path::Path, index: usize, rect: [[u32; 2]; 2]) -> Self {
        let (image, [[x, y], [width, height]]) = (image.to_string_lossy().into(), rect);
        Self { image, index: index as u32, rect: [x, y, width, height], ..Self::default() }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Frame {
    /// Where the picture lies in its sheet, if that is known.
    pub fn place(&self) -> Option<Place> {
        crate::json::convert(self.extras.get(KEY)?).ok()
    }

    /// Sets where the picture lies in its sheet.
    #[must_use]
    pub fn with_place(mut self, place: impl Into<Option<Place>>) -> Self {
        if self.place().is_some() {
            self.extras.remove(KEY);
        }
        let value = place.into().map(|place| serde_json::from_value(serde_json::to_value(place)?));
        if let Some(Ok(value)) = value {
            // A key of the user's own that has this name stays.
            self.extras.entry(KEY.into()).or_insert(value);
        }
        self
    }
}
