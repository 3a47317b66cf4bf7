//! Where a collider file's art was, and where it is now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Args;
use super::inputs::Found;
use crate::art::flags::is_default;
use crate::art::library::{File, Item};
use crate::art::paths::{Home, identity};
use crate::art::reading::Reading;
use crate::art::record::{Origin, Source};

/// A frame or an animation of the art: its file's identity, and its name there.
pub type Key = (PathBuf, String);

/// A [`Source`], with a path that can be opened.
#[derive(Clone)]
pub struct Link {
    pub path: PathBuf,
    pub name: String,
    pub reading: Reading,
}

impl Link {
    pub fn to(item: &Item) -> Self {
        let (path, reading) = (item.sprite().file().into(), item.file.reading.clone());
        Self { path, name: item.name().into(), reading }
    }

    pub fn key(&self) -> Key {
        (identity(&self.path), self.name.clone())
    }

    pub fn source(&self, home: &Home) -> Source {
        Source { file: home.store(&self.path), name: self.name.clone(), read: self.reading.clone() }
    }
}

/// The sprites of some files. Two maps may share a tileset, whose tiles come once.
pub fn items(files: &[Arc<File>]) -> Vec<Item> {
    let mut seen = BTreeSet::new();
    files.iter().flat_map(File::items).filter(|item| seen.insert(Link::to(item).key())).collect()
}

pub struct Sources {
    /// The inputs given now, then those of earlier runs that are still there.
    pub inputs: Vec<(PathBuf, Reading)>,
    home: Home,
    /// Where the files that are no longer in their place were found among the inputs.
    moved: BTreeMap<PathBuf, PathBuf>,
    past: Origin,
}

impl Sources {
    pub fn new(args: &Args, past: Origin) -> Self {
        let home = Home::of(args.existing());
        let earlier =
            past.inputs.iter().map(|(path, reading)| (home.locate(path), reading.clone()));
        let mut earlier: BTreeMap<_, _> =
            earlier.map(|input| (identity(&input.0), input)).collect();
        let mut inputs = Vec::new();
        for path in &args.inputs {
            let before = earlier.remove(&identity(path)).filter(|_| is_default(&args.reading));
            inputs
                .push((path.clone(), before.map_or_else(|| args.reading.clone(), |input| input.1)));
        }
        inputs.extend(earlier.into_values().filter(|(path, _)| path.exists()));
        Self { inputs, home, moved: BTreeMap::new(), past }
    }

    /// Takes each missing file to be the new input whose path ends most like its own.
    pub fn follow_moves(&mut self, recorded: impl Iterator<Item = String>, found: &[Found]) {
        let stored: BTreeSet<_> = recorded.chain(self.past.frames.keys().cloned()).collect();
        let paths: Vec<_> = stored.iter().map(|file| self.home.locate(file)).collect();
        let known: BTreeSet<_> = paths.iter().map(|path| identity(path)).collect();
        let mut free: Vec<_> =
            found.iter().filter(|file| !known.contains(&identity(&file.path))).collect();
        for missing in paths.into_iter().filter(|path| !path.exists()) {
            let likeness = |path: &Path| {
                path.iter().rev().zip(missing.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            let best = (0..free.len()).rev().max_by_key(|&index| likeness(&free[index].path));
            if let Some(index) = best.filter(|&index| likeness(&free[index].path) > 0) {
                self.moved.insert(missing, free.remove(index).path.clone());
            }
        }
    }

    pub fn link(&self, source: Source) -> Link {
        Link { path: self.locate(&source.file), name: source.name, reading: source.read }
    }

    /// Whether art that was not found is gone for certain, and not perhaps just away.
    pub fn is_gone(&self, link: &Link) -> bool {
        let path = identity(&link.path);
        path.exists() || self.inputs.iter().any(|(input, _)| path.starts_with(identity(input)))
    }

    pub fn seen_frames(&self) -> BTreeSet<Key> {
        self.keys(&self.past.frames)
    }

    pub fn seen_animations(&self) -> BTreeSet<Key> {
        self.keys(&self.past.animations)
    }

    /// The record for the next update, in a file at `home` whose frames have these `links`.
    pub fn origin<'a>(
        &self,
        files: &[Arc<File>],
        links: impl Iterator<Item = &'a Link>,
        home: &Home,
    ) -> Origin {
        let inputs = self.inputs.iter().map(|(path, reading)| (home.store(path), reading.clone()));
        let mut origin = Origin { inputs: inputs.collect(), ..Origin::default() };
        for item in items(files) {
            origin
                .frames
                .entry(home.store(item.sprite().file()))
                .or_default()
                .push(item.name().into());
        }
        for file in files.iter().filter(|file| !file.art.animations().is_empty()) {
            let names = file.art.animations().iter().map(|animation| animation.name().into());
            origin.animations.insert(home.store(&file.path), names.collect());
        }

        // Art that is away keeps its record while some frame waits for it.
        let waiting: BTreeSet<_> =
            links.filter(|link| !self.is_gone(link)).map(|link| identity(&link.path)).collect();
        let away = |stored: &str| {
            let (path, place) = (self.locate(stored), identity(&self.locate(stored)));
            waiting.iter().any(|file| file.starts_with(&place)).then(|| home.store(&path))
        };
        carry_over(&self.past.inputs, &mut origin.inputs, away);
        carry_over(&self.past.frames, &mut origin.frames, away);
        carry_over(&self.past.animations, &mut origin.animations, away);
        origin
    }

    fn locate(&self, stored: &str) -> PathBuf {
        let path = self.home.locate(stored);
        self.moved.get(&path).cloned().unwrap_or(path)
    }

    fn keys(&self, listed: &BTreeMap<String, Vec<String>>) -> BTreeSet<Key> {
        let files = listed.iter().map(|(file, names)| (identity(&self.locate(file)), names));
        files
            .flat_map(|(file, names)| names.iter().map(move |name| (file.clone(), name.clone())))
            .collect()
    }
}

fn carry_over<T: Clone>(
    past: &BTreeMap<String, T>,
    now: &mut BTreeMap<String, T>,
    path: impl Fn(&str) -> Option<String>,
) {
    now.extend(past.iter().filter_map(|(stored, value)| Some((path(stored)?, value.clone()))));
}
