//! The crate's one error type, which gathers the file and the place as it is passed up.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written. It displays as one line, `FILE: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    message: String,
    unrecognized: bool,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { file: None, message: cause.to_string(), unrecognized: false }
    }

    pub(crate) fn unrecognized(cause: impl Display) -> Self {
        Self { unrecognized: true, ..Self::new(cause) }
    }

    /// Puts a place, such as a frame or a line, before the cause.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Names the file. If the error already names another file, `file` linked to that one, and both
    /// are shown.
    pub(crate) fn in_file(self, file: &Path) -> Self {
        match &self.file {
            Some(inner) if inner != file => Self { file: Some(file.into()), ..Self::new(&self) },
            _ => Self { file: Some(file.into()), ..self },
        }
    }

    /// The file that was asked for, if the call took a path.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Whether the file is of another kind altogether, rather than a broken one of the right kind.
    pub fn is_unrecognized(&self) -> bool {
        self.unrecognized
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{}: {}", file.display(), self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
