//! Bounded reads and atomic writes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The size of the largest collider or metadata file: 256 MiB.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Fails with [`FileTooLarge`](io::ErrorKind::FileTooLarge) if `bytes` is over `limit`.
pub fn check_size(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes > limit {
        let cause = format!("the file is too large: the limit is {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

/// Reads a whole file or pipe of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len(), limit)?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Replaces a file in one step, so that a failure leaves the old one whole.
///
/// It follows symbolic links and keeps the file's permissions. A device or a pipe is written to.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some(mut temporary) = temporary_for(path)? else { return fs::write(path, bytes) };
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    // Unlike `persist`, this replaces on Windows a file that another program is reading.
    fs::rename(temporary.path(), follow_links(path)?)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// An empty temporary file that can be renamed over `path`, and is otherwise deleted. `None` for a
/// device or a pipe.
pub(crate) fn temporary_for(path: &Path) -> io::Result<Option<NamedTempFile>> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(None);
    }
    if old.is_some() {
        // A rename asks only the folder's permission, and would replace a read-only file.
        File::options().append(true).open(path)?;
    }
    // The file is made beside the target, since a rename is atomic only within one file system.
    // `create_new` gives it the permissions of any new file, where `tempfile` would make it
    // private.
    let temporary = tempfile::Builder::new()
        .prefix(".graze-")
        .make_in(folder_of(&follow_links(path)?), |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some(temporary))
}

pub(crate) fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// Follows symbolic links. Unlike `canonicalize`, this also follows a link to a file that does not
/// exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("the symbolic links form a loop"))
}
