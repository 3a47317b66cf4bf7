//! Messages and exit statuses. Nothing here minds a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Why a command stopped.
pub enum Failure {
    Input(String),
    Usage(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<graze2d_io::Error> for Failure {
    fn from(error: graze2d_io::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<graze2d_files::OutputError> for Failure {
    fn from(error: graze2d_files::OutputError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(message)
    }
}

pub fn exit(result: Result<()>) -> ExitCode {
    let (message, status) = match result {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Input(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    error(message);
    ExitCode::from(status)
}

pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn note(message: impl Display) {
    // Messages quote files, whose control characters must not reach a terminal.
    let line = message.to_string().replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "{line}");
}

/// Writes to standard output. A reader that has gone away has had all that it wanted.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output: {cause}").into())
        }
        _ => Ok(()),
    }
}

/// "1 frame", "2 frames".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, quoted.
pub fn some_of(names: &[&str]) -> String {
    let shown: Vec<_> = names.iter().take(8).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
