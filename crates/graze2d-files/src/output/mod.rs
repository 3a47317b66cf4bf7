//! The one rule for what this project's programs write: without `--force`, replace only an empty
//! file or our own unedited output of that kind, and never an input.

mod lock;
mod seal;

use std::fmt::{self, Display};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub use lock::Lock;
use same_file::Handle;
use seal::Seal;

use crate::{MAX_FILE_BYTES, disk};

/// Why a file was not written or locked. It displays as one line, `FILE: cause`.
#[derive(Debug)]
pub struct OutputError(String);

type Result<T> = std::result::Result<T, OutputError>;

impl OutputError {
    fn new(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

impl Display for OutputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OutputError {}

/// What an output holds. All but collider files are sealed with a digest as they are written.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// A PNG of colliders over their art.
    Preview,
    /// A PNG of the game.
    Screenshot,
    /// An SVG that ends with `</svg>` and a line feed.
    Drawing,
    /// A JSON object whose closing brace is on a line of its own.
    Replay,
    /// A JSON object for the named engine, whose closing brace is on a line of its own.
    JsonExport(&'static str),
    /// A Tiled tileset that ends with `</tileset>` and a line feed.
    Tileset,
    /// A Godot scene that ends with a line feed.
    Scene,
    /// A PNG of one frame, for an export.
    Sprite,
    /// A collider file. The function says whether the old bytes are one that nobody has edited.
    Colliders(&'a dyn Fn(&[u8]) -> bool),
}

impl Kind<'_> {
    fn name(self) -> &'static str {
        match self {
            Self::Preview => "preview",
            Self::Screenshot => "screenshot",
            Self::Drawing => "drawing",
            Self::Replay => "replay",
            Self::JsonExport(_) => "export of this format",
            Self::Tileset => "tileset",
            Self::Scene => "scene",
            Self::Sprite => "sprite",
            Self::Colliders(_) => "collider file",
        }
    }

    fn seal(self) -> Option<Seal> {
        match self {
            Self::Preview | Self::Screenshot | Self::Sprite => Some(Seal::Png(self.name())),
            Self::Drawing => Some(Seal::Svg),
            Self::Replay => Some(Seal::Json),
            Self::JsonExport(format) => Some(Seal::JsonExport(format)),
            Self::Tileset => Some(Seal::Tileset),
            Self::Scene => Some(Seal::Scene),
            Self::Colliders(_) => None,
        }
    }

    fn is_unedited(self, old: &[u8]) -> bool {
        match self {
            Self::Colliders(is_unedited) => is_unedited(old),
            _ => self.seal().is_some_and(|seal| seal.is_intact(old)),
        }
    }
}

/// A file that a command was asked to write.
pub struct Output<'a> {
    path: PathBuf,
    kind: Kind<'a>,
    force: bool,
}

impl<'a> Output<'a> {
    /// Touches nothing yet. With `force`, the file may be replaced whatever it holds.
    pub fn new(path: impl Into<PathBuf>, kind: Kind<'a>, force: bool) -> Self {
        Self { path: path.into(), kind, force }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if the file is one of these, under any name or link, and even with `force`.
    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        // Opening a pipe would wait for its other end.
        let files = inputs.into_iter().filter(|input| input.as_ref().is_file());
        self.spare_open(files.flat_map(Handle::from_path))
    }

    /// Fails if the shell gave the file as standard input.
    pub fn spare_standard_input(&self) -> Result<()> {
        self.spare_open(Handle::stdin().into_iter())
    }

    fn spare_open(&self, mut inputs: impl Iterator<Item = Handle>) -> Result<()> {
        let is_input = |this| inputs.any(|input| input == this);
        if self.path.is_file() && Handle::from_path(&self.path).is_ok_and(is_input) {
            return Err(self.error("this is an input, which not even --force replaces"));
        }
        Ok(())
    }

    /// Fails if another output of the same command is this file too, which need not exist yet.
    pub fn avoid(&self, other: &Output) -> Result<()> {
        let target = |path: &Path| {
            let target = disk::follow_links(path).ok()?;
            Some(disk::folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
        };
        let is_device = self.path.exists() && !self.path.is_file();
        if !is_device && target(&self.path).is_some_and(|this| Some(this) == target(&other.path)) {
            let [this, other] = [self.kind, other.kind].map(Kind::name);
            return Err(self.error(format!("the {this} and the {other} need a file each")));
        }
        Ok(())
    }

    /// Fails if [`write`](Self::write) would, so that slow work need not start.
    pub fn check(&self) -> Result<()> {
        self.apply_rule()?;
        disk::temporary_for(&self.path).map(drop).map_err(|cause| self.unwritable(cause))
    }

    fn apply_rule(&self) -> Result<()> {
        if self.path.is_dir() {
            return Err(self.unwritable("it is a folder"));
        }
        if !disk::folder_of(&self.path).is_dir() {
            return Err(self.unwritable("its folder does not exist"));
        }
        // A device or a pipe holds nothing that could be lost.
        if self.force || !self.path.is_file() {
            return Ok(());
        }
        let name = self.kind.name();
        let cause = match disk::read(&self.path, MAX_FILE_BYTES) {
            Ok(old) if old.is_empty() || self.kind.is_unedited(&old) => return Ok(()),
            Err(cause) if cause.kind() != ErrorKind::FileTooLarge => {
                format!("it exists and cannot be read: {cause}")
            }
            _ => format!("it exists, and is not an unedited {name} that this program made"),
        };
        Err(self.error(format!("{cause}; choose another name, or replace it with --force")))
    }

    /// Checks again, and replaces the file in one step.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.apply_rule()?;
        let written = match self.kind.seal() {
            Some(seal) => disk::write_atomic(&self.path, &seal.apply(bytes)),
            None => {
                // A larger collider file could not be opened again.
                disk::check_size(bytes.len() as u64, MAX_FILE_BYTES).map_err(|e| self.error(e))?;
                disk::write_atomic(&self.path, bytes)
            }
        };
        written.map_err(|cause| self.unwritable(cause))
    }

    /// Whether the file already is what [`write`](Self::write) would make of these bytes.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        let sealed = self.kind.seal().map(|seal| seal.apply(bytes));
        let old = self.path.is_file().then(|| disk::read(&self.path, MAX_FILE_BYTES));
        matches!(old, Some(Ok(old)) if old == sealed.as_deref().unwrap_or(bytes))
    }

    fn error(&self, cause: impl Display) -> OutputError {
        OutputError::new(&self.path, cause)
    }

    fn unwritable(&self, cause: impl Display) -> OutputError {
        self.error(format_args!("cannot write: {cause}"))
    }
}
