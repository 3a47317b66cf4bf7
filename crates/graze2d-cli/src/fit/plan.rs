//! Pairs a collider file's frames with the art, and finds the art that has no frame yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graze2d_fit::Settings;
use graze2d_io::{Colliders, Frame};

use super::inputs::{self, Found};
use super::{Args, names};
use crate::art::flags::{Fitting, Reading, is_default};
use crate::art::library::{File, Item, Library};
use crate::art::paths::{Home, identity};
use crate::art::record::{Origin, Record, Source};
use crate::report::{self, Result};

/// A frame or an animation of the art: its file's identity, and its name there.
pub type Key = (PathBuf, String);

/// One frame: of the old file, of the art, or of both.
pub struct Job<'a> {
    pub name: String,
    pub old: Option<&'a Frame>,
    /// `None` for a frame that was written by hand.
    pub link: Option<Link>,
    pub item: Option<Item>,
    pub fitting: Fitting,
    pub settings: Settings,
    pub is_forced: bool,
}

/// A [`Source`], with a path that can be opened.
#[derive(Clone)]
pub struct Link {
    pub path: PathBuf,
    pub name: String,
    pub reading: Reading,
}

impl Link {
    pub fn key(&self) -> Key {
        (identity(&self.path), self.name.clone())
    }

    pub fn source(&self, home: &Home) -> Source {
        Source { file: home.store(&self.path), name: self.name.clone(), read: self.reading.clone() }
    }

    pub fn to(item: &Item) -> Self {
        let (path, reading) = (item.sprite().file().into(), item.file.reading.clone());
        Self { path, name: item.name().into(), reading }
    }
}

pub struct Plan<'a> {
    /// The old file's frames in their order, then the new ones.
    pub jobs: Vec<Job<'a>>,
    pub files: Vec<Arc<File>>,
    inputs: Vec<(PathBuf, Reading)>,
    home: Home,
    /// Where the sources that are no longer in their place were found among the inputs.
    moved: BTreeMap<PathBuf, PathBuf>,
    past: Origin,
}

impl<'a> Plan<'a> {
    pub fn new(args: &Args, old: &'a Colliders, library: &mut Library) -> Result<Self> {
        let in_file =
            |cause| format!("{}: {cause}", args.existing().unwrap_or(Path::new("")).display());
        let past = Origin::load(old.extras()).map_err(in_file)?.unwrap_or_default();
        let home = Home::of(args.existing());
        let inputs = merge_inputs(args, &past, &home);
        let mut plan = Self {
            jobs: Vec::new(),
            files: Vec::new(),
            inputs,
            home,
            moved: BTreeMap::new(),
            past,
        };
        for frame in old.frames() {
            let job = plan.old_job(frame, args);
            plan.jobs
                .push(job.map_err(|cause| in_file(format!("frame {:?}: {cause}", frame.name())))?);
        }

        let mut found = inputs::find(&plan.inputs)?;
        plan.follow_moves(&found);
        // A file that is known already is read as it was before.
        let links = plan.jobs.iter().rev().filter_map(|job| job.link.as_ref());
        let readings: BTreeMap<_, _> =
            links.map(|link| (identity(&link.path), &link.reading)).collect();
        for file in &mut found {
            file.reading =
                readings.get(&identity(&file.path)).map_or(&file.reading, |known| known).clone();
        }
        plan.files = inputs::load(&found, library)?;
        if !args.inputs.is_empty() {
            inputs::check_layers(&args.reading.layers, &plan.files)?;
        }
        for job in &mut plan.jobs {
            if let Some(link) = job.link.as_ref().filter(|link| link.path.exists()) {
                job.item = library.get(&link.path, &link.reading)?.item(&link.name);
            }
        }
        plan.add_new(args)?;

        if let Some(name) = args
            .refit
            .iter()
            .find(|&name| !plan.jobs.iter().any(|job| job.name == *name && job.item.is_some()))
        {
            return Err(
                in_file(format!("cannot refit {name:?}: no frame of that name has art")).into()
            );
        }
        if plan.jobs.iter().all(|job| job.item.is_none()) && plan.items().is_empty() {
            let inputs: Vec<_> =
                args.inputs.iter().map(|input| input.display().to_string()).collect();
            let missing = plan.jobs.iter().find_map(|job| Some(job.link.as_ref()?.path.display()));
            return Err(match (&inputs[..], missing) {
                ([], Some(file)) => {
                    in_file(format!("its art, such as {file}, is not found; give it as INPUT"))
                }
                ([], None) => {
                    in_file("it does not say where its art is; give that as INPUT".into())
                }
                _ => format!("{}: no frames to fit were found", inputs.join(", ")),
            }
            .into());
        }
        Ok(plan)
    }

    pub fn link(&self, source: Source) -> Link {
        Link { path: self.locate(&source.file), name: source.name, reading: source.read }
    }

    /// Whether the art is gone for certain, and not perhaps on a path that is wrong from here.
    pub fn is_gone(&self, link: &Link) -> bool {
        let path = identity(&link.path);
        path.exists() || self.inputs.iter().any(|(input, _)| path.starts_with(identity(input)))
    }

    pub fn seen_animations(&self) -> BTreeSet<Key> {
        self.keys(&self.past.animations)
    }

    /// The record for the next update.
    pub fn origin(&self, home: &Home) -> Origin {
        let inputs = self.inputs.iter().map(|(path, reading)| (home.store(path), reading.clone()));
        let mut origin = Origin { inputs: inputs.collect(), ..Origin::default() };
        let mut stored = BTreeMap::new();
        for item in self.items() {
            let file = item.sprite().file();
            let file = stored.entry(file.to_owned()).or_insert_with(|| home.store(file));
            origin.frames.entry(file.clone()).or_default().push(item.name().into());
        }
        for file in self.files.iter().filter(|file| !file.art.animations().is_empty()) {
            let names = file.art.animations().iter().map(|animation| animation.name().into());
            origin.animations.insert(home.store(&file.path), names.collect());
        }
        // An input that is away for now keeps its record, while some frame waits for it.
        let waiting =
            self.jobs.iter().filter_map(|job| job.link.as_ref()).filter(|link| !self.is_gone(link));
        let waiting: BTreeSet<_> = waiting.map(|link| identity(&link.path)).collect();
        let away = |stored: &String| {
            let path = identity(&self.locate(stored));
            waiting
                .iter()
                .any(|file| file.starts_with(&path))
                .then(|| home.store(&self.locate(stored)))
        };
        origin.inputs.extend(
            self.past.inputs.iter().filter_map(|(path, how)| Some((away(path)?, how.clone()))),
        );
        for (now, past) in [
            (&mut origin.frames, &self.past.frames),
            (&mut origin.animations, &self.past.animations),
        ] {
            now.extend(past.iter().filter_map(|(path, names)| Some((away(path)?, names.clone()))));
        }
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

    /// The inputs' sprites. Two maps may share a tileset, whose tiles come once.
    fn items(&self) -> Vec<Item> {
        let mut seen = BTreeSet::new();
        self.files
            .iter()
            .flat_map(File::items)
            .filter(|item| seen.insert(Link::to(item).key()))
            .collect()
    }

    fn old_job(&self, frame: &'a Frame, args: &Args) -> std::result::Result<Job<'a>, String> {
        let is_forced = args.refit.iter().any(|name| name == frame.name());
        let mut link = Source::load(frame.extras())?.map(|source| self.link(source));
        let mut fitting = Fitting::load(frame.extras())?.unwrap_or_default();
        if is_forced {
            fitting = fitting.overridden(&args.fitting);
            if let Some(link) = link.as_mut().filter(|_| !is_default(&args.reading)) {
                link.reading = args.reading.clone();
            }
        }
        let settings = fitting.settings().map_err(|cause| format!("\"fit\": {cause}"))?;
        let (name, fitting) = (frame.name().into(), fitting.complete());
        Ok(Job { name, old: Some(frame), link, item: None, fitting, settings, is_forced })
    }

    /// Takes a missing source to be the new input whose path ends most like its own.
    fn follow_moves(&mut self, found: &[Found]) {
        let sources: BTreeSet<_> =
            self.jobs.iter().filter_map(|job| Some(job.link.as_ref()?.path.clone())).collect();
        let listed = self.past.frames.keys().map(|file| self.home.locate(file));
        let known: BTreeSet<_> =
            sources.iter().cloned().chain(listed).map(|path| identity(&path)).collect();
        let mut free: Vec<_> =
            found.iter().filter(|file| !known.contains(&identity(&file.path))).collect();
        for source in sources.into_iter().filter(|source| !source.exists()) {
            let likeness = |path: &Path| {
                path.iter().rev().zip(source.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            let best = (0..free.len()).rev().max_by_key(|&index| likeness(&free[index].path));
            if let Some(index) = best.filter(|&index| likeness(&free[index].path) > 0) {
                self.moved.insert(source, free.remove(index).path.clone());
            }
        }
        for link in self.jobs.iter_mut().filter_map(|job| job.link.as_mut()) {
            link.path = self.moved.get(&link.path).unwrap_or(&link.path).clone();
        }
    }

    fn add_new(&mut self, args: &Args) -> Result<()> {
        let items = self.items();
        let names = names::tell_apart(&Vec::from_iter(
            items.iter().map(|item| (item.sprite().file(), item.name())),
        ));
        let linked = self
            .jobs
            .iter()
            .filter_map(|job| Some((job.link.as_ref()?.key(), job.fitting.clone())));
        let linked: BTreeMap<_, _> = linked.collect();
        let by_hand = self.jobs.iter().enumerate().filter(|(_, job)| job.link.is_none());
        let by_hand: BTreeMap<_, _> =
            by_hand.map(|(index, job)| (job.name.clone(), index)).collect();
        let mut taken = self.jobs.iter().map(|job| job.name.clone()).collect();
        let seen = self.keys(&self.past.frames);

        let fitted = |job: &&Job| {
            !job.is_forced && job.item.as_ref().is_some_and(|item| !item.sprite().is_drawn())
        };
        let is_overruled = |job: &Job| job.fitting.overridden(&args.fitting) != job.fitting;
        if args.refit.is_empty() && self.jobs.iter().filter(fitted).any(is_overruled) {
            report::note(
                "note: frames keep their own settings; the flags apply to new ones and to --refit",
            );
        }
        let usual = commonest(self.jobs.iter().filter(fitted).map(|job| &job.fitting));

        for (item, name) in items.into_iter().zip(names) {
            let (link, is_forced) = (Link::to(&item), args.refit.contains(&name));
            let key = link.key();
            if linked.contains_key(&key) {
                continue;
            }
            if let Some(&index) = by_hand.get(&name) {
                let job = &mut self.jobs[index];
                (job.link, job.item) = (is_forced.then_some(link), Some(item));
            } else if is_forced || !seen.contains(&key) {
                // With no flags, a new frame is fitted like its neighbours in the sheet or the file.
                let neighbour = linked.range((key.0.clone(), String::new())..).next();
                let neighbour =
                    neighbour.filter(|((file, _), _)| *file == key.0).map(|(_, fitting)| fitting);
                let inherited = neighbour.or(usual.as_ref()).filter(|_| is_default(&args.fitting));
                let fitting = inherited.unwrap_or(&args.fitting).complete();
                let (name, settings) =
                    (names::claim(&name, &link.path, &mut taken), fitting.settings()?);
                self.jobs.push(Job {
                    name,
                    old: None,
                    link: Some(link),
                    item: Some(item),
                    fitting,
                    settings,
                    is_forced,
                });
            }
        }
        Ok(())
    }
}

/// The inputs given now, then those of earlier runs that are still there.
fn merge_inputs(args: &Args, past: &Origin, home: &Home) -> Vec<(PathBuf, Reading)> {
    let past = past.inputs.iter().map(|(path, reading)| (home.locate(path), reading.clone()));
    let mut past: BTreeMap<_, _> = past.map(|input| (identity(&input.0), input)).collect();
    let mut inputs = Vec::new();
    for path in &args.inputs {
        let before = past.remove(&identity(path)).filter(|_| is_default(&args.reading));
        inputs.push((
            path.clone(),
            before.map_or_else(|| args.reading.clone(), |(_, reading)| reading),
        ));
    }
    inputs.extend(past.into_values().filter(|(path, _)| path.exists()));
    inputs
}

fn commonest<'a>(fittings: impl Iterator<Item = &'a Fitting>) -> Option<Fitting> {
    let mut counts = BTreeMap::new();
    for fitting in fittings {
        counts.entry(format!("{fitting:?}")).or_insert((0, fitting)).0 += 1;
    }
    counts.into_values().max_by_key(|(count, _)| *count).map(|(_, fitting)| fitting.clone())
}
