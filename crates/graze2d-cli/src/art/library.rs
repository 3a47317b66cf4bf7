//! Files of art, each read once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graze2d_fit::{Mask, Settings};
use graze2d_io::{Art, Image, Sprite};
use rayon::prelude::*;

use super::paths::{Home, identity};
use super::reading::Reading;
use super::record::Source;

/// A file, read in one way.
pub struct File {
    pub path: PathBuf,
    pub reading: Reading,
    pub art: Art,
    /// The index of each of its own sprites, by name.
    names: BTreeMap<String, usize>,
}

/// A sprite, with the file that it was read from.
#[derive(Clone)]
pub struct Item {
    pub file: Arc<File>,
    pub index: usize,
}

#[derive(Default)]
pub struct Library {
    files: BTreeMap<(PathBuf, String), graze2d_io::Result<Arc<File>>>,
}

fn key(path: &Path, reading: &Reading) -> (PathBuf, String) {
    (identity(path), format!("{reading:?}"))
}

fn open(path: &Path, reading: &Reading) -> graze2d_io::Result<Arc<File>> {
    let art = Art::open(path, &reading.options())?;
    let own = art.sprites().iter().enumerate().filter(|(_, sprite)| sprite.file() == path);
    let names = own.map(|(index, sprite)| (sprite.name().into(), index)).collect();
    Ok(Arc::new(File { path: path.into(), reading: reading.clone(), art, names }))
}

impl Library {
    /// Reads files in parallel, ahead of [`get`](Self::get).
    pub fn preload<'a>(&mut self, files: impl Iterator<Item = (&'a Path, &'a Reading)>) {
        let mut wanted: BTreeMap<_, _> = files.map(|file| (key(file.0, file.1), file)).collect();
        wanted.retain(|key, _| !self.files.contains_key(key));
        let opened =
            wanted.into_par_iter().map(|(key, (path, reading))| (key, open(path, reading)));
        self.files.par_extend(opened);
    }

    pub fn get(&mut self, path: &Path, reading: &Reading) -> graze2d_io::Result<Arc<File>> {
        self.files.entry(key(path, reading)).or_insert_with(|| open(path, reading)).clone()
    }

    /// The sprite that a frame of the collider file at `home` came from, if it is still there.
    pub fn at_source(&mut self, source: &Source, home: &Home) -> Option<Item> {
        let path = Some(home.locate(&source.file)).filter(|path| path.is_file())?;
        self.get(&path, &source.read).ok()?.item(&source.name)
    }

    /// Whether a file that exists is broken art.
    pub fn has_failed(&self) -> bool {
        let is_broken = |error: &graze2d_io::Error| {
            !error.is_unrecognized() && error.file().is_some_and(Path::exists)
        };
        self.files.values().any(|file| file.as_ref().is_err_and(is_broken))
    }

    /// The files that were read as art, themselves or through a link.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.values().flatten().flat_map(|file| file.paths())
    }
}

impl File {
    /// The files that it links to, and itself.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.art.linked_files().iter().chain([&self.path]).map(Path::new)
    }

    pub fn items(self: &Arc<Self>) -> impl Iterator<Item = Item> {
        (0..self.art.sprites().len()).map(|index| Item { file: self.clone(), index })
    }

    pub fn item(self: &Arc<Self>, name: &str) -> Option<Item> {
        self.names.get(name).map(|&index| Item { file: self.clone(), index })
    }
}

impl Item {
    pub fn sprite(&self) -> &Sprite {
        &self.file.art.sprites()[self.index]
    }

    /// Its name in its own file.
    pub fn name(&self) -> &str {
        self.sprite().name()
    }

    /// How messages name it: a lone image by its file alone.
    pub fn title(&self) -> String {
        let file = self.sprite().file().display();
        match self.file.art.sprites().len() {
            1 => file.to_string(),
            _ => format!("{file}: frame {:?}", self.name()),
        }
    }

    /// Its picture, and which pixels of that are solid.
    pub fn pixels(&self, settings: &Settings) -> Result<(Image, Mask), String> {
        self.sprite().pixels(settings).map_err(|error| error.to_string())
    }
}
