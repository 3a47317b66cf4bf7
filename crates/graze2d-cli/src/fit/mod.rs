//! `graze fit`. A first fit is an update of an empty file, so there is one path: `inputs` finds the
//! art, `plan` pairs it with the file's frames, `update` merges the two, and `outputs` writes the
//! result. `watch` does it all again whenever the art changes.

mod args;
mod inputs;
mod matching;
mod outputs;
mod plan;
mod survey;
mod update;
mod watch;

use std::path::Path;

use graze2d_io::{Colliders, Frame};

pub use self::args::Args;
use self::outputs::Outputs;
use self::plan::Plan;
use self::update::{Change, Kind, animations, frames, seal};
use crate::art::library::Library;
use crate::art::paths::Home;
use crate::art::record::{Origin, Record};
use crate::export;
use crate::preview::{self, Card};
use crate::report::{self, Failure, Result, count};

pub fn run(args: &Args) -> Result<()> {
    args.fitting.settings().map_err(Failure::Usage)?;
    if let Some(format) = args.to {
        args.export.check(format, args.out.as_deref()).map_err(Failure::Usage)?;
    }
    if args.watch { watch::run(args) } else { run_once(args, &mut Library::default()) }
}

fn run_once(args: &Args, library: &mut Library) -> Result<()> {
    let new = update(args, library)?;
    let Some(format) = args.to else { return Ok(()) };
    let job =
        export::Job { format, options: &args.export, out: args.out.as_deref(), force: args.force };
    job.run(&new, args.target(), library)
}

/// Gives the collider file, which it has written unless that is only on its way to an export.
fn update(args: &Args, library: &mut Library) -> Result<Colliders> {
    let outputs = Outputs::new(args)?;
    let is_new = |path: &Path| args.check.is_none() && !args.inputs.is_empty() && !path.exists();
    let existing = args.existing().filter(|path| !is_new(path));
    let old = existing.map(Colliders::open).transpose()?.unwrap_or_default();

    let plan = Plan::new(args, &old, library)?;
    outputs.check(library)?;
    check_names(args, &plan, &old)?;

    let mut changes = Vec::new();
    let needed = animations::edited_members(&old, &plan.sources.past);
    let steps = frames::update(&plan, args, &needed, &mut changes)?;
    let animations = animations::update(&plan, args, &old, &steps, &mut changes)?;
    if let Some(file) = &args.check {
        return check(file, &changes).map(|()| old.clone());
    }
    existing.into_iter().for_each(|file| tell(file, &changes));

    let mut new = Colliders::new();
    steps.iter().try_for_each(|step| new.push_frame(step.frame.clone()).map(drop))?;
    animations.into_iter().try_for_each(|animation| new.push_animation(animation).map(drop))?;
    new.extras_mut().clone_from(old.extras());
    let mut origin = plan.origin(&Home::of(args.target()));
    animations::record(&new, &mut origin);

    // Which picture is which matters only to hand edits, so with none, a recolouring is no news.
    let is_unedited = existing.is_none() || seal::is_intact(&old);
    let pictures = if is_unedited { &plan.sources.past.pictures } else { &origin.pictures };
    Origin { pictures: pictures.clone(), ..origin.clone() }.save(new.extras_mut());
    let is_current = new == old;
    origin.save(new.extras_mut());
    seal::remove(&mut new);
    if is_unedited && args.refit.iter().all(|name| name == args::ALL) {
        seal::add(&mut new);
    }

    let cards = steps.iter().map(|step| Card { frame: &step.frame, item: step.job.item.clone() });
    outputs.write_preview(|| preview::draw(cards.collect()))?;
    let Some(target) = args.target() else {
        return if args.to.is_some() {
            Ok(new)
        } else {
            report::print(&new.to_json()).map(|()| new)
        };
    };
    if let Some(file) = existing.filter(|_| outputs.is_in_place) {
        // Fitting takes long enough for an editor to save in the meantime.
        if Colliders::open(file)? != old {
            let cause = "it changed during the update; run again";
            return Err(format!("{}: {cause}", file.display()).into());
        }
        if is_current {
            report::note(format_args!("{}: nothing to update", file.display()));
            return Ok(new);
        }
    }
    outputs.write_colliders(&new)?;
    if existing.is_some() {
        let fitted = steps.iter().filter(|step| step.is_fitted).count();
        let outcome = match changes.is_empty() && args.keep.is_empty() && outputs.is_in_place {
            true => "nothing to update but its record of the art".into(),
            false => format!("refitted {fitted} of {}", count(steps.len(), "frame")),
        };
        report::note(format_args!("{}: {outcome}", target.display()));
    }
    Ok(new)
}

/// Refuses a name after `--refit` or `--keep` that would have no effect.
fn check_names(args: &Args, plan: &Plan, old: &Colliders) -> Result<()> {
    let frames = plan.jobs.iter().filter(|job| job.item.is_some());
    let frames = frames.map(|job| job.old.map_or(&job.name[..], |(_, old)| Frame::name(old)));
    let of_art = plan.files.iter().flat_map(|file| file.art.animations());
    let names = frames.chain(old.animations().iter().chain(of_art).map(|own| own.name()));
    for (verb, given) in [("refit", &args.refit), ("keep", &args.keep)] {
        let is_unknown =
            |name: &&String| *name != args::ALL && names.clone().all(|own| own != *name);
        if let Some((name, file)) = given.iter().find(is_unknown).zip(args.existing()) {
            let cause = "no frame or animation of that name has art";
            return Err(format!("{}: cannot {verb} {name:?}: {cause}", file.display()).into());
        }
    }
    Ok(())
}

const SETTLE: &str =
    "settle it with --update, and --refit NAME for the art or --keep NAME for the edit";

fn tell(file: &Path, changes: &[Change]) {
    for Change { subject, cause, kind } in changes {
        let remedy = match kind {
            Kind::Quiet => continue,
            Kind::Told(remedy) => remedy.to_string(),
            Kind::Conflict => {
                format!("the hand edit is kept, and --check fails until you {SETTLE}")
            }
        };
        report::warning(format_args!("{}: {subject}: {cause}; {remedy}", file.display()));
    }
}

fn check(file: &Path, changes: &[Change]) -> Result<()> {
    let file = file.display();
    for Change { subject, cause, kind } in changes {
        let remedy = if *kind == Kind::Conflict { format!("; {SETTLE}") } else { String::new() };
        report::note(format_args!("{file}: {subject} is stale: {cause}{remedy}"));
    }
    match changes {
        [] => Ok(()),
        _ => Err(format!("{file}: out of date; run `graze fit --update {file}`").into()),
    }
}
