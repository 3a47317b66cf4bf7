//! Paths as collider files store them.

use std::path::{self, Component, Path, PathBuf};

/// What two paths share exactly when they name the same file. That of a missing file starts with
/// its folder's, which has no links, and on Windows has a prefix.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((folder, name)) => identity(&Path::new(".").join(folder)).join(name),
        None => absolute(path),
    })
}

/// Whether a path has one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

pub fn is_picture(path: &Path) -> bool {
    has_extension(path, &["png", "gif", "bmp", "webp", "tga", "aseprite", "ase"])
}

/// An absolute path without `..`, by its text alone.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match component {
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// The folder of a collider file, to which its sources are relative so that a project can move.
pub struct Home(Option<PathBuf>);

impl Home {
    /// Standard output and devices have no folder, and keep paths as they were typed.
    pub fn of(file: Option<&Path>) -> Self {
        let file = file.filter(|file| file.is_file() || !file.exists());
        Self(file.and_then(Path::parent).map(Into::into))
    }

    pub fn store(&self, path: &Path) -> String {
        let relative = self.0.as_ref().and_then(|folder| {
            let folder = Path::new(".").join(folder);
            // The path as typed keeps the project's symbolic links, but `..` may not undo one.
            pathdiff::diff_paths(absolute(path), absolute(&folder))
                .filter(|relative| identity(&folder.join(relative)) == identity(path))
                .or_else(|| pathdiff::diff_paths(identity(path), identity(&folder)))
        });
        let path = relative.as_deref().unwrap_or(path.strip_prefix(".").unwrap_or(path));
        let text = path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
        if text.is_empty() { ".".into() } else { text }
    }

    /// A file made by redirecting standard output has paths from the working directory.
    pub fn locate(&self, stored: &str) -> PathBuf {
        let beside = self.0.as_deref().unwrap_or(Path::new("")).join(stored);
        if !beside.exists() && Path::new(stored).exists() { stored.into() } else { beside }
    }
}
