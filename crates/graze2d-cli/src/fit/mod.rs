//! `graze fit`. A first fit is an update of an empty file, so there is one path:
//! `inputs` finds the art, `plan` pairs it with the file's frames, `frames` and `animations`
//! merge the two, and this module writes the result.

mod animations;
mod frames;
mod inputs;
mod names;
mod plan;
mod sources;
mod stamp;
mod survey;

use std::path::{Path, PathBuf};

use graze2d_io::Colliders;
use graze2d_io::internal::write_atomic;

use self::plan::Plan;
use crate::art::flags::Fitting;
use crate::art::library::Library;
use crate::art::paths::{Home, identity};
use crate::art::reading::Reading;
use crate::art::record::Record;
use crate::preview::{self, Card};
use crate::report::{self, Failure, Result, count};

const EXAMPLES: &str = "\
Match is the intersection over union of a collider and the solid pixels.

Examples:
  graze fit ship.png --circles 3 --out ship.json --preview preview.png
  graze fit sprites/ --vertices 16 --out colliders.json
  graze fit walk.png --grid 32x32 --pivot 16,32 --background auto
  graze fit hero.aseprite --layer hitbox --exact
  graze fit --update colliders.json
  graze fit --update colliders.json --refit boss --circles 8
  graze fit --check colliders.json";

/// Fit colliders to images, sheets, Aseprite files or Tiled files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Images, folders, JSON or XML sheets, .aseprite files, or Tiled maps and tilesets
    #[arg(value_name = "INPUT", required_unless_present_any = ["update", "check"])]
    inputs: Vec<PathBuf>,

    /// Write the collider file here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Draw the colliders over the art, with each frame's match
    #[arg(long, value_name = "FILE.png")]
    preview: Option<PathBuf>,

    /// Refit the frames whose art changed, each by its own settings, and keep hand edits
    #[arg(long, value_name = "FILE")]
    update: Option<PathBuf>,

    /// With --update, refit this frame by the flags given, dropping edits to its parts
    #[arg(long, value_name = "FRAME", requires = "update")]
    refit: Vec<String>,

    /// Change nothing, and fail if --update has work to do
    #[arg(long, value_name = "FILE", conflicts_with_all = ["update", "out", "preview"])]
    check: Option<PathBuf>,

    #[command(flatten)]
    fitting: Fitting,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    /// The collider file that is being brought up to date.
    fn existing(&self) -> Option<&Path> {
        self.update.as_deref().or(self.check.as_deref())
    }

    fn target(&self) -> Option<&Path> {
        self.out.as_deref().or(self.existing()).filter(|&path| path != Path::new("-"))
    }
}

/// One way in which a collider file lags its art.
struct Change {
    /// Such as `frame "ship"`.
    subject: String,
    cause: &'static str,
    /// What an update does about it, if that deserves a warning.
    remedy: Option<&'static str>,
}

pub fn run(args: &Args) -> Result<()> {
    args.fitting.settings().map_err(Failure::Usage)?;
    check_outputs(args)?;
    let is_new = |path: &Path| args.check.is_none() && !args.inputs.is_empty() && !path.exists();
    let existing = args.existing().filter(|path| !is_new(path));
    let old = existing.map(Colliders::open).transpose()?.unwrap_or_default();

    let mut library = Library::default();
    let plan = Plan::new(args, &old, &mut library)?;
    for output in args.target().into_iter().chain(args.preview.as_deref()) {
        if library.has_read(output) {
            return Err(format!(
                "{}: this is an input, and would be overwritten",
                output.display()
            )
            .into());
        }
    }

    let home = Home::of(args.target());
    let mut changes = Vec::new();
    let kept = animations::edited_members(&old);
    let steps = frames::compare(&plan, &kept, &mut changes)?;
    let scripts = animations::compare(&plan, &old, &steps, &mut changes)?;
    if let Some(file) = &args.check {
        return check(file, &changes);
    }

    let fitted = steps.iter().filter(|step| step.needs_fit()).count();
    let mut new = Colliders::new();
    for frame in frames::apply(&steps, &home)? {
        new.push_frame(frame)?;
    }
    for script in scripts {
        new.push_animation(script.finish(&home))?;
    }
    new.extras_mut().clone_from(old.extras());
    plan.origin(&home).save(new.extras_mut());
    for Change { subject, cause, remedy } in &changes {
        if let (Some(remedy), Some(file)) = (remedy, existing) {
            report::warning(format_args!("{}: {subject}: {cause}; {remedy}", file.display()));
        }
    }

    if let Some(path) = &args.preview {
        let cards = new.frames().iter().zip(&steps).map(|(frame, step)| Card {
            frame,
            item: step.job.item.clone(),
            settings: step.job.settings,
        });
        write_atomic(path, &preview::draw(cards.collect())?)?;
    }
    let Some(target) = args.target() else { return report::print(&new.to_json()) };
    if let Some(file) = existing.filter(|_| args.out.is_none()) {
        // Fitting takes long enough for an editor to save in the meantime.
        if Colliders::open(file)? != old {
            return Err(
                format!("{}: it changed during the update; run again", file.display()).into()
            );
        }
        if new == old {
            report::note(format_args!("{}: nothing to update", file.display()));
            return Ok(());
        }
    }
    new.save(target)?;
    if existing.is_some() {
        let frames = count(new.frames().len(), "frame");
        report::note(format_args!("{}: refitted {fitted} of {frames}", target.display()));
    }
    Ok(())
}

/// Fails before the slow work if the result would have nowhere to go.
fn check_outputs(args: &Args) -> Result<()> {
    let outputs = [args.target().filter(|_| args.check.is_none()), args.preview.as_deref()];
    if let Some(preview) = outputs[1].map(identity)
        && [args.target(), args.existing()]
            .into_iter()
            .flatten()
            .any(|file| identity(file) == preview)
    {
        return Err(Failure::Usage("the preview and the collider file are the same file".into()));
    }
    // In `graze fit --out *.png`, the shell makes the first sprite the output.
    if let Some(path) = outputs[0].filter(|path| is_picture(path)) {
        let cause = "this is a picture's name, and the collider file is JSON; --preview draws one";
        return Err(format!("{}: {cause}", path.display()).into());
    }
    for path in outputs.into_iter().flatten() {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        if path.is_dir() || !folder.is_dir() {
            let cause = if path.is_dir() { "it is a folder" } else { "its folder does not exist" };
            return Err(format!("{}: cannot write: {cause}", path.display()).into());
        }
    }
    Ok(())
}

fn is_picture(path: &Path) -> bool {
    let pictures = ["png", "gif", "bmp", "webp", "tga", "aseprite", "ase"];
    path.extension().is_some_and(|own| pictures.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn check(file: &Path, changes: &[Change]) -> Result<()> {
    let file = file.display();
    for Change { subject, cause, .. } in changes {
        report::note(format_args!("{file}: {subject} is stale: {cause}"));
    }
    match changes {
        [] => Ok(()),
        _ => Err(format!("{file}: out of date; run `graze fit --update {file}`").into()),
    }
}
