//! The host in a browser. The other half is `web/page/page.js`.
//!
//! Messages pass both ways as JSON through miniquad's clipboard, which the page takes over. That
//! needs no foreign functions of our own, and so no `unsafe`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use graze2d_files::{Kind, Output};
use serde_json::{Value, json};

use super::Lettering;

/// A desktop program can be left from its title screen; a page cannot.
pub const CAN_QUIT: bool = false;

/// Sends a message to the page.
pub fn post(message: &Value) {
    miniquad::window::clipboard_set(&message.to_string());
}

/// Sends a message, which the page answers before it returns.
pub fn ask(question: &Value) -> Value {
    post(question);
    serde_json::from_str(&miniquad::window::clipboard_get().unwrap_or_default()).unwrap_or_default()
}

/// Offers the display's words to be shown beside the canvas, and returns whether they are.
pub fn show(readout: impl FnOnce() -> Value) -> bool {
    let is_touched = ask(&json!({"isTouched": true})) == true;
    if is_touched {
        post(&json!({"readout": readout()}));
    }
    is_touched
}

/// One line in the browser's font of `size` pixels.
pub fn lettering(text: &str, size: u32) -> Option<Lettering> {
    let answer = ask(&json!({"letter": {"text": text, "size": size}}));
    let coverage = BASE64_STANDARD.decode(answer["coverage"].as_str()?).ok()?;
    Some(Lettering { width: answer["width"].as_u64()? as i32, coverage })
}

/// The browser's dialog for choosing a file.
#[derive(Default)]
pub struct Chooser {}

impl Chooser {
    pub fn open(&mut self) {
        post(&json!({"choose": true}));
    }

    /// There is nothing to wait for: the page hands the file over as if it had been dropped.
    pub fn poll(&mut self) -> Result<Option<(PathBuf, Vec<u8>)>> {
        Ok(None)
    }
}

/// Replaces the game with an error message.
pub fn fail(error: &anyhow::Error) {
    post(&json!({"error": format!("{error:#}")}));
}

/// Seconds since some fixed moment.
pub fn now() -> f64 {
    miniquad::date::now()
}

pub fn print_line(line: &str) {
    post(&json!({"say": line}));
}

/// A console is never closed.
pub fn is_stdout_open() -> bool {
    true
}

pub fn warn(line: &str) {
    print_line(line);
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    bail!("{}: a page cannot open a file by its name; drop the file on the page", path.display())
}

/// The page hands over text as UTF-8. The browser's decoder spares the site one of its own.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Ok(str::from_utf8(bytes)?.into())
}

/// Offers the file as a download.
pub fn write(file: &Output, bytes: &[u8]) -> Result<()> {
    let name = file.path().to_string_lossy();
    post(&json!({"download": name, "base64": BASE64_STANDARD.encode(bytes)}));
    Ok(())
}

/// Offers text as a download, for which the browser finds a free name.
pub fn save_new(stem: &str, extension: &str, kind: Kind, text: &str) -> Result<String> {
    let name = format!("{stem}.{extension}");
    write(&Output::new(&name, kind, false), text.as_bytes())?;
    Ok(name)
}
