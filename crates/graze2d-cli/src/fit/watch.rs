//! `graze fit --watch`: updates the outputs whenever the art changes.
//!
//! It polls the files' times and sizes. That sees every way of saving, renames included, and works
//! on network drives and in containers, which send no events.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use graze2d_io::{Art, Colliders};

use super::{Args, inputs, run_once};
use crate::art::library::Library;
use crate::art::paths::{Home, identity};
use crate::art::record::{Origin, Record};
use crate::report::{self, Failure, Result};

const POLL: Duration = Duration::from_millis(150);

/// When each file was last changed, and its size.
type Snapshot = BTreeMap<PathBuf, (SystemTime, u64)>;

/// Ends only on an error that no change to the art can mend.
pub fn run(args: &Args) -> Result<()> {
    if args.target().or(args.out.as_deref()).is_none_or(|path| path == Path::new("-")) {
        return Err(Failure::Usage(
            "--watch needs a file to keep up to date: give --out or --update".into(),
        ));
    }
    let mut args = args.clone();
    let outputs = [args.target(), args.out.as_deref(), args.preview.as_deref()];
    let outputs = outputs.into_iter().flatten().map(identity).collect();
    let mut watcher = Watcher { paths: args.inputs.iter().cloned().collect(), outputs };
    for round in 0.. {
        watcher.add_inputs_of(args.existing());
        let (started, mut seen, mut library) =
            (SystemTime::now(), watcher.snapshot(), Library::default());
        match run_once(&args, &mut library) {
            Ok(()) => args = next(args),
            Err(failure) if round == 0 && !library.has_failed() => return Err(failure),
            // An editor may be halfway through saving.
            Err(Failure::Input(message) | Failure::Usage(message)) => report::error(message),
        }
        // An edit of the collider file shows in the preview and the export.
        let file = || args.existing().and_then(stamp);
        let written = file();
        if round == 0 {
            report::note("watching the art for changes; press Ctrl-C to stop");
        }
        // A linked file is known only now. If it changed during the run, it is still news.
        watcher.paths.extend(library.paths().map(Into::into));
        drop(library);
        for (path, stamp) in watcher.snapshot() {
            if !(started..=SystemTime::now()).contains(&stamp.0) {
                seen.entry(path).or_insert(stamp);
            }
        }
        let seen = (seen, written);
        let mut last = seen.clone();
        loop {
            sleep(POLL);
            let now = (watcher.snapshot(), file());
            if now != seen && now == last {
                break;
            }
            last = now;
        }
    }
    Ok(())
}

/// The arguments for the runs after one that worked. They update what it wrote, and so keep any
/// edit that is made in the meantime.
fn next(args: Args) -> Args {
    let update = args.target().map(Into::into);
    Args { update, refit: Vec::new(), keep: Vec::new(), force: false, ..args }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

struct Watcher {
    /// Files and folders. One that is gone stays, since it may come back.
    paths: BTreeSet<PathBuf>,
    outputs: BTreeSet<PathBuf>,
}

impl Watcher {
    fn add_inputs_of(&mut self, colliders: Option<&Path>) {
        let file = colliders.and_then(|path| Colliders::open(path).ok());
        let origin = file.and_then(|file| Origin::load(file.extras()).ok()?).unwrap_or_default();
        let home = Home::of(colliders);
        self.paths.extend(origin.inputs.keys().map(|input| home.locate(input)));
    }

    fn snapshot(&self) -> Snapshot {
        let (folders, files): (Vec<_>, Vec<_>) = self.paths.iter().partition(|path| path.is_dir());
        let within =
            folders.into_iter().flat_map(|folder| inputs::files_in(folder).unwrap_or_default());
        let is_art = |path: &PathBuf| {
            Art::has_known_extension(path) || path.extension().is_some_and(|own| own == "ldtkl")
        };
        let is_output = |path: &PathBuf| {
            self.outputs
                .iter()
                .any(|own| own.file_name() == path.file_name() && *own == identity(path))
        };
        let all =
            within.filter(is_art).chain(files.into_iter().cloned()).filter(|path| !is_output(path));
        all.filter_map(|path| Some((path.clone(), stamp(&path)?))).collect()
    }
}
