//! An image of square tiles that have no shapes of their own, so that their pixels give them one.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graze2d::Part;
use graze2d_fit::{Mask, Settings};

use super::linked_image::open_sheet;
use super::picture::{Blit, Picture, Sheet};
use super::pixels::check_size;
use crate::import::Import;
use crate::{Error, Result};

/// A tile with this share of solid pixels is a whole square. Otherwise a fringe of grass or a
/// rounded corner would put a bump in every floor.
const FULL: f64 = 0.8;

pub(crate) struct TileSheet {
    pub(super) path: PathBuf,
    sheet: Arc<Sheet>,
    side: u32,
    /// The parts of each tile that was asked for, by its corner.
    fitted: BTreeMap<[u32; 2], Vec<Part>>,
}

impl TileSheet {
    pub fn open(path: &Path, side: u32, import: &mut Import) -> Result<Self> {
        check_size([side; 2], import)?;
        let sheet = open_sheet(path, None, import)?;
        Ok(Self { path: path.into(), sheet, side, fitted: BTreeMap::new() })
    }

    pub(super) fn blit(&self, corner: [u32; 2]) -> Blit {
        Blit::new(&self.sheet, corner, [self.side; 2])
    }

    /// The collider of the tile at `corner`, from its own top left corner. A blank tile is full,
    /// since it can only have been placed as an invisible wall.
    pub fn parts(&mut self, corner: [u32; 2], import: &mut Import) -> Result<&[Part]> {
        let (side, picture) =
            (self.side, Picture { blits: vec![self.blit(corner)], ..Picture::default() });
        let Entry::Vacant(entry) = self.fitted.entry(corner) else {
            return Ok(&self.fitted[&corner]);
        };
        import.spend(side * side, 4)?;
        let (image, settings) =
            (picture.paint([side; 2])?, Settings::default().with_pivot([0.0; 2]));
        let mask = Mask::from_rgba(side, side, &image.rgba, &settings).map_err(Error::new)?;
        let share = mask.solid_count() as f64 / f64::from(side * side);
        entry.insert(if share > 0.0 && share < FULL {
            // The budget also bounds the time that fits take.
            import.spend(1, 1 << 18)?;
            graze2d_fit::fit(&mask, &settings).map_err(Error::new)?.shape().parts().to_vec()
        } else {
            vec![Part::rect([0.0; 2], [side as f32; 2])]
        });
        Ok(&self.fitted[&corner])
    }
}
