//! The host on a desktop: the system's clock, standard streams and files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result};
use graze2d_files::{Kind, MAX_FILE_BYTES, Output};

pub use graze2d_files::decode_text;

/// A desktop program can be left from its title screen; a page cannot.
pub const CAN_QUIT: bool = true;

static STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Ends the program with an error.
pub fn fail(error: &anyhow::Error) {
    warn(&format!("error: {error:#}"));
    std::process::exit(1);
}

/// Offers the display's words to be shown beside the canvas. A window has no such place.
pub fn show(_readout: impl FnOnce() -> serde_json::Value) -> bool {
    false
}

/// Seconds since some fixed moment.
pub fn now() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub fn print_line(line: &str) {
    match writeln!(io::stdout(), "{line}") {
        Ok(()) => {}
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            STDOUT_CLOSED.store(true, Relaxed)
        }
        Err(cause) => fail(&anyhow::Error::new(cause).context("standard output")),
    }
}

/// Whether standard output still has a reader.
pub fn is_stdout_open() -> bool {
    !STDOUT_CLOSED.load(Relaxed)
}

pub fn warn(line: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    graze2d_files::read(path, MAX_FILE_BYTES).with_context(|| path.display().to_string())
}

pub fn write(file: &Output, bytes: &[u8]) -> Result<()> {
    Ok(file.write(bytes)?)
}

/// Saves text in the working folder under a name that is not yet taken, and returns that name.
pub fn save_new(stem: &str, extension: &str, kind: Kind, text: &str) -> Result<String> {
    // A replay may have supplied the stem, so it must not lead out of the folder.
    let stem = stem.replace(['/', '\\', ':'], "_");
    let name = |number| {
        if number == 1 {
            format!("{stem}.{extension}")
        } else {
            format!("{stem}-{number}.{extension}")
        }
    };
    let free =
        (1..u32::MAX).map(name).map(PathBuf::from).find(|path| path.symlink_metadata().is_err());
    let path = free.context("no free file name")?;
    write(&Output::new(&path, kind, false), text.as_bytes())?;
    Ok(std::path::absolute(&path).unwrap_or(path).display().to_string())
}
