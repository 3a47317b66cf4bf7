//! Pairs a collider file's frames with the art, and finds the art that has no frame yet.

mod arrange;
mod identify;
pub mod names;
mod recognise;
pub mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use graze2d_io::{Colliders, Frame};

use self::identify::Moves;
use self::recognise::{Known, Present};
use self::sources::{Link, Sources, items};
use super::update::{Side, stamp};
use super::{Args, inputs};
use crate::art::digest::{self, Digest};
use crate::art::flags::{Fitting, is_default};
use crate::art::library::{File, Item, Library};
use crate::art::paths::{Home, identity};
use crate::art::record::{Origin, Record, Source};
use crate::report::{self, Result};

/// One frame: of the old file, of the art, or of both.
pub struct Job<'a> {
    /// Its name in the new file.
    pub name: String,
    /// The frame in the old file, with its index there.
    pub old: Option<(usize, &'a Frame)>,
    /// Where its art is now, or else was. `None` for a frame that was written by hand.
    pub link: Option<Link>,
    pub item: Option<Item>,
    pub fitting: Fitting,
    /// Who wins its conflicts, if the user has said.
    pub winner: Option<Side>,
    /// The colours that its picture had at the last update.
    pub picture: Option<Digest>,
}

pub struct Plan<'a> {
    /// In the order of the new file.
    pub jobs: Vec<Job<'a>>,
    pub files: Vec<Arc<File>>,
    pub sources: Sources,
    pub moves: Moves,
    known: Vec<Known>,
    present: Vec<Present>,
}

impl<'a> Plan<'a> {
    pub fn new(args: &Args, old: &'a Colliders, library: &mut Library) -> Result<Self> {
        let in_file =
            |cause| format!("{}: {cause}", args.existing().unwrap_or(Path::new("")).display());
        let past = Origin::load(old.extras()).map_err(in_file)?.unwrap_or_default();
        let mut sources = Sources::new(args, past).map_err(in_file)?;
        let mut jobs = Vec::new();
        for (index, frame) in old.frames().iter().enumerate() {
            let job = Job::of_frame(index, frame, &sources, args);
            jobs.push(job.map_err(|cause| in_file(format!("frame {:?}: {cause}", frame.name())))?);
        }
        keep_fitting_tiles(&mut jobs, library);
        sources.learn_readings(jobs.iter().filter_map(|job| job.link.as_ref()));
        let files = inputs::load(&sources.find(&args.reading)?, library)?;
        if !args.inputs.is_empty() {
            inputs::check_layers(args.reading.named_layers(), &files)?;
        }
        let present = recognise::present(items(&files))?;

        // A frame follows its own source even if no input leads there.
        let read = files.iter().map(|file| identity(&file.path));
        let read =
            BTreeSet::from_iter(read.chain(present.iter().map(|it| it.sighting.file.clone())));
        for job in &mut jobs {
            if job.link.as_ref().is_some_and(|link| !read.contains(&identity(&link.path))) {
                job.look_up(library)?;
            }
        }
        let mut known = recognise::known(&jobs, &sources);
        let moves = recognise::recognise(&mut known, &present, &jobs)?;

        let mut plan = Self { jobs, files, sources, moves, known, present };
        plan.follow(args, library)?;
        plan.add_new(args);
        arrange::arrange(&mut plan.jobs, &plan.known, &plan.present, &plan.sources);
        if plan.present.is_empty() && plan.jobs.iter().all(|job| job.item.is_none()) {
            return Err(plan.why_empty(args, in_file).into());
        }
        Ok(plan)
    }

    /// The record for the next update.
    pub fn origin(&self, home: &Home) -> Origin {
        let links = self.jobs.iter().filter(|job| job.item.is_none());
        let links = links.filter_map(|job| job.link.as_ref());
        let mut origin = self.sources.origin(&self.files, &self.present, links, home);
        let lost = self.known.iter().filter(|known| known.jobs.is_empty() && known.now.is_none());
        let lost = lost.filter(|known| known.link.gone || self.sources.is_gone(&known.link));
        origin.deleted = lost.filter_map(|known| known.colours).collect();
        origin
    }

    /// Gives the old file's frames the sprites that they were recognised as.
    fn follow(&mut self, args: &Args, library: &mut Library) -> Result<()> {
        for known in &self.known {
            for &index in &known.jobs {
                let job = &mut self.jobs[index];
                let then = job.link.as_ref().unwrap_or(&known.link);
                let own = (!self.sources.is_usual(then)).then(|| then.reading.clone());
                job.picture = known.colours;
                if let Some(now) = known.now {
                    let item = &self.present[now].item;
                    (job.link, job.item) = (Some(Link::to(item)), Some(item.clone()));
                }
                if let Some((link, reading)) = job.link.as_mut().zip(own) {
                    link.reading = reading;
                    job.look_up(library)?;
                }
            }
        }
        let is_reread =
            |job: &&mut Job| job.winner == Some(Side::Art) && !is_default(&args.reading);
        for job in self.jobs.iter_mut().filter(is_reread).filter(|job| job.item.is_some()) {
            job.link.iter_mut().for_each(|link| link.reading.override_with(&args.reading));
            job.look_up(library)?;
        }
        Ok(())
    }

    fn add_new(&mut self, args: &Args) {
        let fitted = self.jobs.iter().filter(|job| {
            job.winner != Some(Side::Art)
                && job.item.as_ref().is_some_and(|item| !item.sprite().is_drawn())
        });
        let is_overruled =
            |job: &Job| job.fitting.overridden(&args.fitting).complete() != job.fitting;
        if args.refit.is_empty() && fitted.clone().any(is_overruled) {
            report::note(
                "note: frames keep their own settings; the flags apply to new ones and to --refit",
            );
        }
        // With no flags, a new frame is fitted like most of its sheet, or else of the file.
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (link, job) in fitted.clone().filter_map(|job| job.link.as_ref().zip(Some(job))) {
            by_file.entry(identity(&link.path)).or_default().push(&job.fitting);
        }
        let usual = commonest(fitted.map(|job| &job.fitting));
        let by_file = by_file.into_iter().map(|(file, all)| (file, commonest(all.into_iter())));
        let by_file = BTreeMap::from_iter(by_file);

        let by_hand = self.jobs.iter().enumerate().filter(|(_, job)| job.link.is_none());
        let by_hand = BTreeMap::from_iter(by_hand.map(|(index, job)| (job.name.clone(), index)));
        let known = BTreeMap::from_iter(self.known.iter().filter_map(|it| Some((it.now?, it))));
        for (index, Present { item, title, sighting }) in self.present.iter().enumerate() {
            let (known, winner) = (known.get(&index), args.winner(title));
            if known.is_some_and(|known| !known.jobs.is_empty()) {
                continue;
            }
            let (link, is_wanted) = (Link::to(item), winner == Some(Side::Art));
            if let Some(&index) = by_hand.get(title) {
                let is_seen = known.is_some_and(|known| known.colours == sighting.colours);
                if !is_seen && winner.is_none() && args.check.is_none() {
                    report::warning(format_args!(
                        "frame {title:?} has no source, so it does not follow {}; --refit it to do so",
                        link.path.display()
                    ));
                }
                let job = &mut self.jobs[index];
                (job.link, job.item) = (is_wanted.then_some(link), Some(item.clone()));
            } else if is_wanted || known.is_none() {
                let inherited = by_file.get(&sighting.file).unwrap_or(&usual).as_ref();
                let inherited = inherited.filter(|_| is_default(&args.fitting));
                self.jobs.push(Job {
                    name: title.clone(),
                    old: None,
                    link: Some(link),
                    item: Some(item.clone()),
                    fitting: inherited.unwrap_or(&args.fitting).complete(),
                    winner,
                    picture: None,
                });
            }
        }
    }

    fn why_empty(&self, args: &Args, in_file: impl Fn(String) -> String) -> String {
        let inputs = Vec::from_iter(args.inputs.iter().map(|input| input.display().to_string()));
        let missing = self.jobs.iter().find_map(|job| Some(job.link.as_ref()?.path.display()));
        match (&inputs[..], missing) {
            ([], Some(file)) => {
                in_file(format!("its art, such as {file}, is not found; give it as INPUT"))
            }
            ([], None) => in_file("it does not say where its art is; give that as INPUT".into()),
            _ => format!("{}: no frames to fit were found", inputs.join(", ")),
        }
    }
}

impl<'a> Job<'a> {
    fn of_frame(
        index: usize,
        frame: &'a Frame,
        sources: &Sources,
        args: &Args,
    ) -> std::result::Result<Self, String> {
        let fitting = Fitting::load(frame.extras())?.unwrap_or_default();
        fitting.settings().map_err(|cause| format!("\"fit\": {cause}"))?;
        Ok(Self {
            name: frame.name().into(),
            old: Some((index, frame)),
            link: Source::load(frame.extras())?.map(|source| sources.link(source)),
            item: None,
            fitting: fitting.complete(),
            winner: args.winner(frame.name()),
            picture: None,
        })
    }

    /// Takes the sprite that its link names, read in the link's own way.
    fn look_up(&mut self, library: &mut Library) -> Result<()> {
        if let Some(link) = self.link.as_mut().filter(|link| link.path.is_file()) {
            self.item = library.get(&link.path, &link.reading)?.item(&link.name);
            if self.item.is_some() {
                (link.gone, link.picture) = (false, None);
            }
        }
        Ok(())
    }
}

/// When a tileset gains its first shape, the other tiles that were fitted go on being fitted.
fn keep_fitting_tiles(jobs: &mut [Job], library: &mut Library) {
    let fitted = jobs.iter().filter(|job| job.old.is_some_and(|(_, old)| stamp::is_fitted(old)));
    let links = Vec::from_iter(fitted.filter_map(|job| job.link.clone()).filter(|link| !link.gone));
    library.preload(links.iter().map(|link| (link.path.as_path(), &link.reading)));
    let has_shapes = |link: &&Link| {
        let file = library.get(&link.path, &link.reading);
        file.is_ok_and(|file| file.art.sprites().first().is_some_and(|sprite| sprite.is_drawn()))
    };
    let tilesets = BTreeSet::from_iter(links.iter().filter(has_shapes).map(|link| &link.path));
    let links = jobs.iter_mut().filter_map(|job| job.link.as_mut());
    links
        .filter(|link| tilesets.contains(&link.path))
        .for_each(|link| link.reading.all_tiles = true);
}

/// The settings for a new frame among frames that have these.
fn commonest<'a>(fittings: impl Iterator<Item = &'a Fitting>) -> Option<Fitting> {
    let mut counts = BTreeMap::new();
    for fitting in fittings.map(Fitting::inherited) {
        counts.entry(digest::json(&fitting)).or_insert((0, fitting)).0 += 1;
    }
    counts.into_values().max_by_key(|(count, _)| *count).map(|(_, fitting)| fitting)
}
