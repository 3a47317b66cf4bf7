//! One frame of art, before it is fitted.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use graze2d::Shape;

use super::picture::{Blit, Picture};
use super::pixels::{Image, check_size};
use crate::import::Import;
use crate::{Error, Frame, Result};

/// One frame of [`Art`](super::Art): its picture, and all that its file says about it.
#[derive(Clone, Debug)]
pub struct Sprite {
    pub(super) frame: Frame,
    pub(super) file: PathBuf,
    pub(super) picture: Picture,
    pub(super) is_drawn: bool,
    /// The default fit, once it is asked for; `None` if that failed.
    pub(super) fitted: OnceLock<Option<Frame>>,
}

impl Sprite {
    /// A sprite with no parts yet. Its pivot is the one in the options, or else `own_pivot`, or
    /// else the centre.
    pub(super) fn new(
        file: &Path,
        name: String,
        size: [u32; 2],
        own_pivot: Option<[f32; 2]>,
        import: &mut Import,
    ) -> Result<Self> {
        import.spend(1, 4096 + name.len())?;
        let pivot = import.options.pivot.or(own_pivot);
        let pivot = pivot.unwrap_or(size.map(|side| side as f32 / 2.0));
        if !pivot.iter().all(|value| value.abs() <= graze2d::limits::COORDINATE) {
            return Err(Error::new(format!("the pivot {pivot:?} is too far from the frame")));
        }
        let frame = Frame::new(name, size, pivot, Shape::default());
        let (picture, fitted) = Default::default();
        Ok(Self { frame, file: file.into(), picture, is_drawn: false, fitted })
    }

    /// Sets the picture, and accounts for the time that painting it will take.
    pub(super) fn with_blits(mut self, blits: Vec<Blit>, import: &mut Import) -> Result<Self> {
        let size = self.frame.size;
        check_size(size, import)?;
        let pixels = blits.iter().map(|blit| blit.area(size)).sum::<u64>();
        import.spend((pixels + u64::from(size[0]) * u64::from(size[1])) / 4, 1)?;
        self.picture.blits = blits;
        Ok(self)
    }

    /// Says that the parts are the whole collider, and gives them a picture for previews. It is
    /// left blank if it would take minutes to paint.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub(super) fn set_backdrop(&mut self, blits: Vec<Blit>) {
        if blits.iter().map(|blit| blit.area(self.frame.size) as f64).sum::<f64>() < 1e9 {
            self.picture.blits = blits;
        }
        self.is_drawn = true;
    }

    /// The name, which no other sprite of its [file](Self::file) has.
    pub fn name(&self) -> &str {
        &self.frame.name
    }

    /// The frame as the file gives it, with nothing fitted: the size, pivot, place, duration and
    /// properties, and only the parts that the artist drew, which are Aseprite's slices or a
    /// level's shapes.
    pub fn drawn(&self) -> &Frame {
        &self.frame
    }

    /// The file that defines the sprite. That is the file that was read, except for a map's
    /// tilesets and a sheet's other pages.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether the frame's parts are the whole collider, so that there is nothing to fit.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    /// Paints the frame: untrimmed, unrotated and without its neighbours.
    ///
    /// Pixels are decoded only now, so this is where a damaged image shows.
    pub fn image(&self) -> Result<Image> {
        self.picture.paint(self.frame.size).map_err(|error| error.in_file(&self.file))
    }

    /// The whole image that the frame is cut from, if there is one and the frame is not all of it.
    /// A background colour is best judged from this.
    pub fn sheet(&self) -> Option<&Image> {
        match &self.picture.blits[..] {
            [blit] if !self.picture.is_layered && blit.sheet.size != self.frame.size => {
                blit.sheet.image().ok()
            }
            _ => None,
        }
    }
}
