//! What the readers of other programs' files share: options, linked files, warnings and a memory
//! budget.

mod affine;
mod entries;
mod options;
pub(crate) mod xml;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub(crate) use affine::Affine;
pub(crate) use entries::Entries;
pub use options::ReadOptions;

use crate::{Error, MAX_FILE_BYTES, Result};

/// The extensions of files that hold pixels, which may be larger than metadata.
pub(crate) const PIXEL_EXTENSIONS: [&str; 8] =
    ["png", "apng", "gif", "bmp", "webp", "tga", "aseprite", "ase"];

/// Room for the largest image, uncompressed at 16 bits a channel.
const MAX_PIXEL_FILE_BYTES: u64 = 2560 << 20;

/// The state of reading one file and the files that it links to.
pub(crate) struct Import<'a> {
    pub options: &'a ReadOptions,
    files: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    /// The bytes that may still be allocated. A few bytes of input could otherwise ask for any
    /// amount.
    budget: u64,
    /// Whether the paths are those of the disk, whose folders can be searched.
    pub is_on_disk: bool,
    pub opened: BTreeSet<PathBuf>,
    pub layers: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

impl<'a> Import<'a> {
    pub fn new(
        options: &'a ReadOptions,
        files: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Self {
        let (opened, layers, warnings) = Default::default();
        let budget = options.memory_limit;
        Self { options, files, budget, is_on_disk: false, opened, layers, warnings }
    }

    pub fn on_disk(self) -> Self {
        Self { is_on_disk: true, ..self }
    }

    pub fn open(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = (self.files)(path)
            .and_then(|bytes| {
                graze2d_files::check_size(bytes.len() as u64, limit(path)).map(|()| bytes)
            })
            .map_err(|cause| Error::new(cause).in_file(path))?;
        self.opened.insert(path.into());
        Ok(bytes)
    }

    /// Charges the memory budget for `count` things of about `bytes` each. Call it before they are
    /// made.
    pub fn spend(&mut self, count: impl TryInto<u64>, bytes: usize) -> Result<()> {
        let cost = count.try_into().unwrap_or(u64::MAX).saturating_mul(bytes as u64);
        self.budget = self.budget.checked_sub(cost).ok_or_else(|| {
            let limit = self.options.memory_limit >> 20;
            Error::new(format!("too large: the contents would take over {limit} MiB of memory"))
        })?;
        Ok(())
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.warnings.insert(warning.to_string());
    }

    /// Records that a layer exists, and returns whether the options chose it, by its name or as
    /// `group/name`.
    pub fn names_layer(&mut self, name: &str, path: &str) -> bool {
        self.layers.extend([name.into(), path.into()]);
        self.options.layers.iter().any(|wanted| wanted == name || wanted == path)
    }

    /// Warns of each name that was to be solid or a sensor, and that the file lacks.
    pub fn warn_of_unknown_layers(&mut self) {
        for name in self.options.solid_layers.iter().chain(&self.options.sensor_layers) {
            if !self.layers.contains(name) {
                self.warn(format!("no layer {name:?}; there are {:?}", self.layers));
            }
        }
    }

    /// Takes exactly `length` bytes from a decompressor.
    pub fn unpack(&mut self, packed: impl Read, length: u64) -> Result<Vec<u8>> {
        self.spend(length, 1)?;
        let mut bytes = Vec::new();
        let read = packed.take(length + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Error::new(cause).at("the compressed data is damaged"))?;
        if bytes.len() as u64 != length {
            return Err(Error::new(format!(
                "the data is not the {length} bytes that it should be"
            )));
        }
        Ok(bytes)
    }
}

/// Reads from disk. Only `root` may be a pipe or a device: a link to one could wait for ever.
pub(crate) fn from_disk(root: &Path) -> impl FnMut(&Path) -> io::Result<Vec<u8>> {
    move |path| {
        if path != root && !path.metadata()?.is_file() {
            return Err(io::Error::other("not a file"));
        }
        graze2d_files::read(path, limit(path))
    }
}

fn limit(path: &Path) -> u64 {
    let has_pixels = PIXEL_EXTENSIONS.contains(&extension(path).as_str());
    if has_pixels { MAX_PIXEL_FILE_BYTES } else { MAX_FILE_BYTES }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is an LDtk project or level, which may also be saved as `.json`.
pub(crate) fn is_ldtk(path: &Path, text: &str) -> bool {
    let has_keys = text.contains("\"jsonVersion\"") && text.contains("\"defs\"");
    matches!(extension(path).as_str(), "ldtk" | "ldtkl")
        || has_keys && text.trim_start().starts_with('{')
}

/// Whether an editor's version, such as `1.10.2`, is older than `release`. A build that has no
/// such number is taken as new.
pub(crate) fn is_before(version: &str, release: &[u32]) -> bool {
    let numbers = version.split(|letter: char| !letter.is_ascii_digit());
    let numbers = Vec::from_iter(numbers.filter_map(|number| number.parse::<u32>().ok()));
    !version.contains(".x") && numbers.len() > 1 && numbers[..] < *release
}

/// The file that a link in `file` names. Links saved on Windows may have backslashes.
pub(crate) fn linked(file: &Path, link: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for component in file.with_file_name(link.replace('\\', "/")).components() {
        match (component, path.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) if !path.is_symlink() => {
                path.pop();
            }
            _ => path.push(component),
        }
    }
    path
}
