//! The files that `graze fit` writes, and its turn at the one that it updates.

use std::path::Path;

use graze2d_files::{Kind, Lock, Output};
use graze2d_io::Colliders;

use super::Args;
use super::update::seal;
use crate::art::library::Library;
use crate::art::paths::{identity, is_picture};
use crate::report::{self, Failure, Result};

pub struct Outputs<'a> {
    args: &'a Args,
    colliders: Option<Output<'static>>,
    preview: Option<Output<'static>>,
    /// Whether the collider file that is written is the one that is read.
    pub is_in_place: bool,
    lock: Option<Lock>,
}

impl<'a> Outputs<'a> {
    /// Waits for any other update of the same file, so call it before reading that.
    pub fn new(args: &'a Args) -> Result<Self> {
        let target = args.target().filter(|_| args.check.is_none());
        if let Some(preview) = args.preview.as_deref().map(identity)
            && args
                .out
                .as_deref()
                .into_iter()
                .chain(args.existing())
                .any(|file| identity(file) == preview)
        {
            return Err(Failure::Usage(
                "the preview and the collider file are the same file".into(),
            ));
        }
        // In `graze fit --out *.png`, the shell makes the first sprite the output.
        if let Some(path) = target.filter(|path| is_picture(path)) {
            let cause =
                "this is a picture's name, and the collider file is JSON; --preview draws one";
            return Err(format!("{}: {cause}", path.display()).into());
        }
        let is_in_place = target.is_some() && target.map(identity) == args.existing().map(identity);
        // An update keeps the edits that the rule for outputs guards.
        let force = args.force || is_in_place;
        let colliders = target.map(|path| Output::new(path, Kind::Colliders(&is_unedited), force));
        let preview =
            args.preview.as_ref().map(|path| Output::new(path, Kind::Preview, args.force));
        let mut outputs = Self { args, colliders, preview, is_in_place, lock: None };
        if let Some(output) = outputs.colliders.as_ref().filter(|_| is_in_place) {
            // The check opens the file, so it waits its turn too. Its message is the clearer one.
            let lock = lock(output.path());
            output.check()?;
            outputs.lock = Some(lock?);
        }
        Ok(outputs)
    }

    /// Fails before the slow work if a result would have nowhere to go.
    pub fn check(&self, art: &Library) -> Result<()> {
        let read = self.args.existing().filter(|_| !self.is_in_place);
        for output in self.preview.iter().chain(&self.colliders) {
            output.spare(art.paths().chain(read))?;
            output.check()?;
        }
        Ok(())
    }

    pub fn write_preview(&self, draw: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        self.preview.as_ref().map_or(Ok(()), |output| Ok(output.write(&draw()?)?))
    }

    pub fn write_colliders(&self, file: &Colliders) -> Result<()> {
        let Some(output) = &self.colliders else { return Ok(()) };
        let _turn = self.lock.is_none().then(|| lock(output.path())).transpose()?;
        Ok(output.write(file.to_json().as_bytes())?)
    }
}

fn lock(path: &Path) -> Result<Lock> {
    let tell = || report::note(format_args!("{}: waiting for another graze", path.display()));
    Ok(Lock::take(path, tell)?)
}

fn is_unedited(bytes: &[u8]) -> bool {
    Colliders::from_bytes(bytes).is_ok_and(|file| seal::is_intact(&file))
}
