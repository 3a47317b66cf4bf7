//! From the paths on the command line to files of art.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graze2d_io::{Art, Colliders};
use walkdir::WalkDir;

use crate::art::library::{File, Library};
use crate::art::paths::{has_extension, identity};
use crate::art::reading::Reading;
use crate::report::{self, Result};
use crate::{export, png};

/// Pictures that would be missed if a folder's were skipped without a word.
const OTHER_PICTURES: [&str; 9] =
    ["jpg", "jpeg", "tif", "tiff", "psd", "svg", "avif", "kra", "xcf"];

pub struct Found {
    pub path: PathBuf,
    /// The index of the input that it is or is in.
    pub input: usize,
    pub reading: Reading,
    /// Whether it was named itself, rather than met in a folder.
    is_named: bool,
}

/// Each input's files, once each. A folder's come in natural order: `walk2` before `walk10`.
pub fn find<'a>(inputs: impl Iterator<Item = &'a Path>) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for (index, input) in inputs.enumerate() {
        let is_named = !input.is_dir();
        let paths = if is_named { vec![input.into()] } else { walk(input)? };
        found.extend(paths.into_iter().map(|path| Found {
            path,
            input: index,
            reading: Reading::default(),
            is_named,
        }));
    }
    let named = found.iter().filter(|file| file.is_named).map(|file| identity(&file.path));
    let (named, mut seen) = (named.collect::<BTreeSet<_>>(), BTreeSet::new());
    found.retain(|file| {
        let file_identity = identity(&file.path);
        (file.is_named || !named.contains(&file_identity)) && seen.insert(file_identity)
    });
    Ok(found)
}

/// Every file of a folder, but for hidden ones and LDtk's backups.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_backup = |entry: &walkdir::DirEntry| {
        let project = entry.path().parent().map(|own| own.with_added_extension("ldtk"));
        entry.file_name() == "backups" && project.is_some_and(|project| project.is_file())
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by(move |a, b| natord::compare(&name(a), &name(b)).then(a.path().cmp(b.path())))
        .into_iter()
        .filter_entry(|entry| {
            entry.depth() == 0 || !(name(entry).starts_with('.') || is_backup(entry))
        });
    let mut paths = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            // A link back to a parent, or to nothing, hides no art.
            Err(fault) if !fault.path().is_some_and(Path::is_symlink) => {
                return Err(fault.to_string().into());
            }
            _ => {}
        }
    }
    Ok(paths)
}

/// The files of a folder that may be art, and that this command did not make.
fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files_in(folder)?;
    for path in paths.iter().filter(|path| has_extension(path, &OTHER_PICTURES)) {
        report::warning(format_args!("{}: skipped; export it as PNG", path.display()));
    }
    paths.retain(|path| {
        Art::has_known_extension(path) && !png::is_ours(path) && !export::is_ours(path)
    });
    Ok(paths)
}

/// Reads the files. In a folder, other programs' JSON and XML are passed over, and so is an image
/// that belongs to a sheet.
pub fn load(found: &[Found], library: &mut Library) -> Result<Vec<Arc<File>>> {
    library.preload(found.iter().map(|file| (file.path.as_path(), &file.reading)));
    let results: Vec<_> = found.iter().map(|file| library.get(&file.path, &file.reading)).collect();
    let linked = results.iter().flatten().flat_map(|file| file.art.linked_files());
    let linked: BTreeSet<_> = linked.map(|path| identity(path)).collect();

    let (mut files, mut foreign) = (Vec::new(), Vec::new());
    for (Found { path, is_named, .. }, result) in found.iter().zip(results) {
        let is_foreign = result.as_ref().is_err_and(|error| error.is_unrecognized());
        let is_sheet = result.as_ref().is_ok_and(|file| is_sheet(file));
        if *is_named || is_sheet || !(is_foreign || linked.contains(&identity(path))) {
            files.push(result?);
        } else if is_foreign {
            foreign.push(path);
        }
    }
    foreign.into_iter().for_each(|path| warn_of_unread_sheet(path, &files));
    let mut warned = BTreeSet::new();
    let warnings = files.iter().flat_map(|file| file.art.warnings());
    warnings.filter(|&warning| warned.insert(warning)).for_each(report::warning);
    Ok(files)
}

/// Whether it is a packer's metadata, which another page of its sheet may link to.
fn is_sheet(file: &File) -> bool {
    let place = file.art.sprites().first().and_then(|sprite| sprite.drawn().place());
    place.is_some_and(|place| place.tile.is_none() && Path::new(&place.image) != file.path)
}

/// Another program's file that speaks of frames and names an image is likely to be its sheet.
fn warn_of_unread_sheet(path: &Path, files: &[Arc<File>]) {
    let bytes = std::fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    if !text.contains("frame") || Colliders::from_bytes(&bytes).is_ok() {
        return;
    }
    let words = BTreeSet::from_iter(text.split(['"', '/', '\\', '<', '>']).map(OsStr::new));
    let is_named = |image: &&Path| image.file_name().is_some_and(|name| words.contains(name));
    if let Some(image) = files.iter().map(|file| file.path.as_path()).find(is_named) {
        report::warning(format_args!(
            "{}: skipped, since it is no kind of sheet that can be read; {} is fitted without it",
            path.display(),
            image.display()
        ));
    }
}

/// A layer that no file has is a mistake, where one that only some have is not.
pub fn check_layers<'a>(
    mut wanted: impl Iterator<Item = &'a String>,
    files: &[Arc<File>],
) -> Result<()> {
    let layers = files.iter().flat_map(|file| file.art.layers()).map(String::as_str);
    let layers = Vec::from_iter(layers.collect::<BTreeSet<_>>());
    let Some(missing) = wanted.find(|name| !layers.contains(&name.as_str())) else {
        return Ok(());
    };
    let place = match files {
        [file] => file.path.display().to_string(),
        _ => "the inputs".into(),
    };
    Err(match layers[..] {
        [] => format!(
            "{place}: no layer {missing:?}; only Aseprite, Tiled and LDtk files have layers"
        ),
        _ => format!("{place}: no layer {missing:?}; there are {}", report::some_of(&layers)),
    }
    .into())
}
