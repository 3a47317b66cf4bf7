//! The host in a browser. The other half is `web/page/page.js`.
//!
//! Messages pass both ways as JSON through miniquad's clipboard, which the page takes over. That
//! needs no foreign functions of our own, and so no `unsafe`.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use graze2d_io::internal::{Kind, Output};
use serde_json::{Value, json};

/// A desktop program can be left from its title screen; a page cannot.
pub const CAN_QUIT: bool = false;

/// Sends a message to the page.
pub fn post(message: &Value) {
    miniquad::window::clipboard_set(&message.to_string());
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
