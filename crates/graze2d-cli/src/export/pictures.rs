//! The picture that goes with a frame: the art's own image where an editor can show the frame from
//! it, and otherwise a copy of the frame alone.

use std::path::{Path, PathBuf};

use graze2d_files::Kind;
use graze2d_io::Frame;

use super::Export;
use crate::art::library::Item;
use crate::art::paths::{Home, has_extension};
use crate::art::reading::Reading;
use crate::art::record::{Origin, Record, Source};
use crate::png;

/// An upright rectangle of a still image.
#[derive(Clone)]
pub struct Picture {
    pub image: PathBuf,
    pub image_size: [u32; 2],
    pub rect: [u32; 4],
    /// Where its top left corner is in the frame.
    pub trim: [i32; 2],
    /// Its number among the image's frames.
    pub index: u32,
}

impl Picture {
    fn whole(image: PathBuf, image_size @ [width, height]: [u32; 2]) -> Self {
        Self { image, image_size, rect: [0, 0, width, height], trim: [0; 2], index: 0 }
    }

    pub fn is_whole(&self) -> bool {
        self.rect[2..] == self.image_size
    }

    pub fn is_trimmed(&self, frame: &Frame) -> bool {
        self.trim != [0; 2] || self.rect[2..] != frame.size()
    }

    /// The path to its image from a file that need not exist yet.
    pub fn link_from(&self, file: &Path) -> String {
        Home::of(Some(file)).store(&self.image)
    }
}

impl<'a> Export<'a> {
    fn item(&mut self, frame: &Frame) -> Option<Item> {
        self.library.at_source(&Source::load(frame.extras()).ok()??, &self.home)
    }

    /// The frame in the art's own image, if it lies upright in one that editors open.
    pub fn original(&mut self, frame: &Frame) -> Option<Picture> {
        let item = self.item(frame)?;
        let place = item.sprite().drawn().place();
        let image =
            place.as_ref().map_or(item.sprite().file().into(), |own| PathBuf::from(&own.image));
        let file = has_extension(&image, &["png", "bmp"])
            .then(|| self.library.get(&image, &Reading::default()))?
            .ok()?;
        let [still] = file.art.sprites() else { return None };
        let whole = Picture::whole(image, still.drawn().size());
        match place {
            Some(own) if own.rotation != 0 => None,
            Some(own) => {
                Some(Picture { rect: own.rect, trim: own.trim, index: own.index, ..whole })
            }
            None => Some(whole),
        }
    }

    /// Adds a copy of the frame's picture to the files, if it has one.
    pub fn copy(&mut self, frame: &'a Frame, path: PathBuf) -> Result<Option<Picture>, String> {
        let item = self.item(frame).filter(|item| !item.sprite().drawn().size().contains(&0));
        let image = item.map(|item| item.sprite().image());
        let Some(Ok(image)) = image else {
            let cause = image
                .and_then(Result::err)
                .map_or("its art is not found".into(), |error| error.to_string());
            self.losses.add(frame, format!("it has no picture: {cause}"));
            return Ok(None);
        };
        self.files.push((
            path.clone(),
            Kind::Sprite,
            png::encode(image.size(), image.rgba(), "sprite")?,
        ));
        Ok(Some(Picture::whole(path, image.size())))
    }

    /// The art, which not even `--force` replaces.
    pub fn art_paths(&self) -> Vec<PathBuf> {
        let origin = Origin::load(self.colliders.extras()).ok().flatten().unwrap_or_default();
        let listed = origin.frames.keys().map(|file| self.home.locate(file));
        listed.chain(self.library.paths().map(Into::into)).collect()
    }
}
