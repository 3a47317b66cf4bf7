//! Pairs a collider file's frames with the art, and finds the art that has no frame yet.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use graze2d_fit::Settings;
use graze2d_io::{Colliders, Frame};

use super::sources::{Link, Sources, items};
use super::{Args, inputs, names};
use crate::art::flags::{Fitting, is_default};
use crate::art::library::{File, Item, Library};
use crate::art::paths::{Home, identity};
use crate::art::record::{Origin, Record, Source};
use crate::report::{self, Result};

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

pub struct Plan<'a> {
    /// The old file's frames in their order, then the new ones.
    pub jobs: Vec<Job<'a>>,
    pub files: Vec<Arc<File>>,
    pub sources: Sources,
}

impl<'a> Plan<'a> {
    pub fn new(args: &Args, old: &'a Colliders, library: &mut Library) -> Result<Self> {
        let in_file =
            |cause| format!("{}: {cause}", args.existing().unwrap_or(Path::new("")).display());
        let past = Origin::load(old.extras()).map_err(in_file)?.unwrap_or_default();
        let mut sources = Sources::new(args, past);
        let mut found = inputs::find(&sources.inputs)?;
        let recorded = old.frames().iter().filter_map(|frame| Source::load(frame.extras()).ok()?);
        sources.follow_moves(recorded.map(|source| source.file), &found);

        let mut plan = Self { jobs: Vec::new(), files: Vec::new(), sources };
        for frame in old.frames() {
            let job = plan.old_job(frame, args);
            plan.jobs
                .push(job.map_err(|cause| in_file(format!("frame {:?}: {cause}", frame.name())))?);
        }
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
        if plan.jobs.iter().all(|job| job.item.is_none()) && items(&plan.files).is_empty() {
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

    /// The record for the next update.
    pub fn origin(&self, home: &Home) -> Origin {
        self.sources.origin(&self.files, self.jobs.iter().filter_map(|job| job.link.as_ref()), home)
    }

    fn old_job(&self, frame: &'a Frame, args: &Args) -> std::result::Result<Job<'a>, String> {
        let is_forced = args.refit.iter().any(|name| name == frame.name());
        let mut link = Source::load(frame.extras())?.map(|source| self.sources.link(source));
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

    fn add_new(&mut self, args: &Args) -> Result<()> {
        let items = items(&self.files);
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
        let seen = self.sources.seen_frames();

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

fn commonest<'a>(fittings: impl Iterator<Item = &'a Fitting>) -> Option<Fitting> {
    let mut counts = BTreeMap::new();
    for fitting in fittings {
        counts.entry(format!("{fitting:?}")).or_insert((0, fitting)).0 += 1;
    }
    counts.into_values().max_by_key(|(count, _)| *count).map(|(_, fitting)| fitting.clone())
}
