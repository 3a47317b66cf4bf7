//! Where a collider file's art was, where to look for it now, and how each file of it is read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::recognise::Present;
use crate::art::digest::Digest;
use crate::art::flags::is_default;
use crate::art::library::{File, Item};
use crate::art::paths::{Home, identity};
use crate::art::reading::Reading;
use crate::art::record::{Origin, Source};
use crate::fit::Args;
use crate::fit::inputs::{self, Found};
use crate::report;

/// A frame or an animation of the art: its file's identity, and its name there.
pub type Key = (PathBuf, String);

/// A [`Source`], with a path that can be opened.
#[derive(Clone, Default)]
pub struct Link {
    pub path: PathBuf,
    pub name: String,
    pub reading: Reading,
    pub gone: bool,
    pub picture: Option<Digest>,
}

impl Link {
    pub fn new(path: PathBuf, name: &str, reading: Reading) -> Self {
        Self { path, name: name.into(), reading, gone: false, picture: None }
    }

    pub fn to(item: &Item) -> Self {
        Self::new(item.sprite().file().into(), item.name(), item.file.reading.clone())
    }

    pub fn key(&self) -> Key {
        (identity(&self.path), self.name.clone())
    }

    pub fn source(&self, home: &Home) -> Source {
        let Self { path, name, reading: read, gone, picture } = self.clone();
        Source { file: home.store(&path), name, read, gone, picture }
    }
}

/// The sprites of some files. Two maps may share a tileset, whose tiles come once.
pub fn items(files: &[Arc<File>]) -> Vec<Item> {
    let mut seen = BTreeSet::new();
    files.iter().flat_map(File::items).filter(|item| seen.insert(Link::to(item).key())).collect()
}

struct Input {
    path: PathBuf,
    reading: Reading,
    /// Whether the file does not list it yet.
    is_new: bool,
    /// Whether the reading flags apply to the frames that it has already.
    is_reread: bool,
}

pub struct Sources {
    pub past: Origin,
    /// The inputs given now, then those of earlier runs that are still there.
    inputs: Vec<Input>,
    home: Home,
    /// How each file was read, but for frames that were refitted in a way of their own.
    usual: BTreeMap<PathBuf, Reading>,
}

impl Sources {
    pub fn new(args: &Args, past: Origin) -> Result<Self, String> {
        let home = Home::of(args.existing());
        let earlier = past.inputs.iter().map(|(path, reading)| {
            let (path, reading) = (home.locate(path), reading.clone());
            (identity(&path), Input { path, reading, is_new: false, is_reread: false })
        });
        let mut earlier = BTreeMap::from_iter(earlier.filter(|(path, _)| path.exists()));
        // With --refit FRAME, the flags are for that frame.
        let is_reread = args.refit.is_empty() || args.refits_all();
        let mut inputs = Vec::new();
        for path in &args.inputs {
            let before = earlier.remove(&identity(path)).map(|input| input.reading);
            let (is_new, reading) = (before.is_none(), before.unwrap_or(args.reading.clone()));
            inputs.push(Input { path: path.clone(), reading, is_new, is_reread });
        }
        if inputs.is_empty() && is_reread && !is_default(&args.reading) {
            if earlier.len() > 1 && !args.refits_all() {
                return Err("it has several inputs; give the one that --grid, --pivot and the \
                            other reading flags are for as INPUT"
                    .into());
            }
            earlier.values_mut().for_each(|input| input.is_reread = true);
        }
        inputs.extend(earlier.into_values());
        for input in inputs.iter_mut().filter(|input| input.is_reread) {
            input.reading.override_with(&args.reading);
        }
        Ok(Self { past, inputs, home, usual: BTreeMap::new() })
    }

    /// Takes the usual reading of each file from the `links` of its frames.
    pub fn learn_readings<'a>(&mut self, links: impl Iterator<Item = &'a Link>) {
        let rank =
            |link: &Link| (!link.gone, self.past.inputs.values().any(|own| *own == link.reading));
        let mut links = Vec::from_iter(links);
        links.reverse();
        links.sort_by_key(|link| rank(link));
        self.usual =
            links.iter().map(|link| (identity(&link.path), link.reading.clone())).collect();
    }

    pub fn is_usual(&self, link: &Link) -> bool {
        self.usual.get(&identity(&link.path)) == Some(&link.reading) || link.gone
    }

    /// The inputs' files. One that is known, or has moved, is read as before but for the `flags`.
    pub fn find(&self, flags: &Reading) -> report::Result<Vec<Found>> {
        let missing = self.usual.iter().filter(|(path, _)| !path.exists());
        let missing = BTreeMap::from_iter(missing.map(|(path, usual)| (path.file_name(), usual)));
        let mut found = inputs::find(self.inputs.iter().map(|input| input.path.as_path()))?;
        for file in &mut found {
            let input = &self.inputs[file.input];
            let moved = missing.get(&file.path.file_name()).copied().filter(|_| input.is_new);
            let known = self.usual.get(&identity(&file.path)).or(moved);
            file.reading = known.unwrap_or(&input.reading).clone();
            if input.is_reread {
                file.reading.override_with(flags);
            }
        }
        Ok(found)
    }

    pub fn link(&self, Source { file, name, read: reading, gone, picture }: Source) -> Link {
        Link { path: self.home.locate(&file), name, reading, gone, picture }
    }

    /// Whether art that was not found is gone for certain, and not perhaps just away.
    pub fn is_gone(&self, link: &Link) -> bool {
        let path = identity(&link.path);
        path.exists() || self.inputs.iter().any(|input| path.starts_with(identity(&input.path)))
    }

    /// The sprites that the last update saw, and those that stay deleted, with their colours.
    pub fn seen_frames(&self) -> Vec<(Link, Option<Digest>)> {
        let mut seen = Vec::new();
        for (file, names) in &self.past.frames {
            let (path, pictures) = (self.home.locate(file), self.past.pictures.get(file));
            for (index, name) in names.iter().enumerate() {
                let colours = pictures.and_then(|pictures| *pictures.get(index)?);
                seen.push((Link::new(path.clone(), name, Reading::default()), colours));
            }
        }
        let deleted = self.past.deleted.iter().copied().map(Some);
        seen.extend(
            deleted.map(|picture| (Link { gone: true, picture, ..Link::default() }, picture)),
        );
        seen
    }

    pub fn seen_animations(&self) -> BTreeSet<Key> {
        let files = self.past.animations.iter();
        let files = files.map(|(file, names)| (identity(&self.home.locate(file)), names));
        files
            .flat_map(|(file, names)| names.iter().map(move |name| (file.clone(), name.clone())))
            .collect()
    }

    /// The record for the next update, in a file at `home` that has these `lost` links.
    pub fn origin<'a>(
        &self,
        files: &[Arc<File>],
        sprites: &[Present],
        lost: impl Iterator<Item = &'a Link>,
        home: &Home,
    ) -> Origin {
        let inputs =
            self.inputs.iter().map(|input| (home.store(&input.path), input.reading.clone()));
        let mut origin = Origin { inputs: inputs.collect(), ..Origin::default() };
        for Present { item, sighting, .. } in sprites {
            let file = home.store(item.sprite().file());
            origin.frames.entry(file.clone()).or_default().push(item.name().into());
            origin.pictures.entry(file).or_default().push(sighting.colours);
        }
        for file in files.iter().filter(|file| !file.art.animations().is_empty()) {
            let names = file.art.animations().iter().map(|animation| animation.name().into());
            origin.animations.insert(home.store(&file.path), names.collect());
        }

        // Art that is away keeps its record while some frame waits for it.
        let waiting = lost.filter(|link| !link.gone && !self.is_gone(link));
        let waiting = BTreeSet::from_iter(waiting.map(|link| identity(&link.path)));
        let away = |stored: &str| {
            let path = self.home.locate(stored);
            let place = identity(&path);
            waiting.iter().any(|file| file.starts_with(&place)).then(|| home.store(&path))
        };
        carry_over(&self.past.inputs, &mut origin.inputs, away);
        carry_over(&self.past.frames, &mut origin.frames, away);
        carry_over(&self.past.pictures, &mut origin.pictures, away);
        carry_over(&self.past.animations, &mut origin.animations, away);
        origin
    }
}

fn carry_over<T: Clone>(
    past: &BTreeMap<String, T>,
    now: &mut BTreeMap<String, T>,
    path: impl Fn(&str) -> Option<String>,
) {
    now.extend(past.iter().filter_map(|(stored, value)| Some((path(stored)?, value.clone()))));
}
