//! An advisory file lock, by which programs that read a file and then replace it take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use same_file::Handle;

use super::{OutputError, Result};
use crate::disk;

/// An advisory lock, held until it is dropped or the process ends.
///
/// Take it before reading the file. It covers one replacement of that file.
#[must_use]
pub struct Lock {
    _held: Handle,
}

impl Lock {
    /// Waits for its turn at a file, which need not exist. Calls `on_wait` once if it has to wait.
    pub fn take(path: impl AsRef<Path>, on_wait: impl FnOnce()) -> Result<Self> {
        let path = path.as_ref();
        Self::wait(path, on_wait).map_err(|cause| OutputError::new(path, cause))
    }

    fn wait(path: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let mut on_wait = Some(on_wait);
        loop {
            let file = open_lock_target(path)?;
            // Any other error means a file system with no locks, which is no reason not to write.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                on_wait.take().into_iter().for_each(|tell| tell());
                file.lock()?;
            }
            // The last holder may have replaced or made the file, so check that the lock is on the
            // current one.
            let held = Handle::from_file(file)?;
            if held == Handle::from_file(open_lock_target(path)?)? {
                return Ok(Self { _held: held });
            }
        }
    }
}

/// Opens what is locked: the file, or its folder until the file exists. A killed program therefore
/// leaves no lock file behind.
#[cfg(not(windows))]
fn open_lock_target(path: &Path) -> io::Result<File> {
    let target = disk::follow_links(path)?;
    File::open(if target.is_file() { target } else { disk::folder_of(&target) })
}

/// Windows locks no folder, and a locked file cannot be read, so a temporary file stands for it.
#[cfg(windows)]
fn open_lock_target(path: &Path) -> io::Result<File> {
    let target = disk::follow_links(path)?;
    let name = target.file_name().unwrap_or_default();
    let whole = disk::folder_of(&target).canonicalize()?.join(name);
    let digest = crc32fast::hash(whole.to_string_lossy().to_lowercase().as_bytes());
    let lock_file = std::env::temp_dir().join(format!("graze2d-{digest:08x}.lock"));
    File::options().write(true).create(true).truncate(false).open(lock_file)
}
