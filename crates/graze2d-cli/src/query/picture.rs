//! The file of `--draw`. If it fails, that is reported at once and the questions are still answered.

use std::fmt::Display;
use std::mem;
use std::path::Path;

use graze2d_files::{Kind, Output};
use serde_json::Value;

use super::Result;
use super::body::Files;
use super::draw::Sketch;

#[derive(Default)]
pub enum Picture {
    /// The first question has yet to come.
    Blank(Output<'static>),
    /// Only `--force` replaces what the file holds, so it may be an input of a later question. The
    /// SVG waits for the last.
    Waiting(Output<'static>, String),
    /// Written, or never asked for.
    #[default]
    Done,
    Failed,
}

impl Picture {
    /// Fails if the file holds the questions, which come from standard input if they have no path.
    pub fn new(path: &Path, force: bool, questions: Option<&Path>) -> Result<Self> {
        let output = Output::new(path, Kind::Drawing, force);
        let spared = match questions {
            Some(questions) => output.spare([questions]),
            None => output.spare_standard_input(),
        };
        spared.map_err(|error| error.to_string())?;
        Ok(output.check().map_or_else(Self::failed, |()| Self::Blank(output)))
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Blank(_))
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Waiting(..))
    }

    /// Fails the picture if a question names its file, even a question with a mistake in it.
    pub fn spare_files_of(&mut self, question: &str, files: &Files) {
        if let Self::Blank(output) | Self::Waiting(output, _) = self
            && let Ok(question) = serde_json::from_str(question)
            && let Err(error) = output.spare(named(&question).iter().map(|file| files.locate(file)))
        {
            *self = Self::failed(error);
        }
    }

    /// Takes the sketch of a question, or `None` if it has an error. Only the first counts.
    pub fn draw(&mut self, sketch: Option<&Sketch>) {
        *self = match (mem::take(self), sketch) {
            (Self::Blank(output), None) => {
                Self::undrawn(&output, "the first question has an error")
            }
            (Self::Blank(output), Some(sketch)) => {
                match Output::new(output.path(), Kind::Drawing, false).check() {
                    Ok(()) => Self::written(&output, &sketch.to_svg()),
                    Err(_) => Self::Waiting(output, sketch.to_svg()),
                }
            }
            (other, _) => other,
        };
    }

    /// Ends the questions, and says whether all went well.
    pub fn finish(self) -> bool {
        let end = match self {
            Self::Blank(output) => Self::undrawn(&output, "there is no question"),
            Self::Waiting(output, svg) => Self::written(&output, &svg),
            other => other,
        };
        matches!(end, Self::Done)
    }

    fn written(output: &Output, svg: &str) -> Self {
        output.write(svg.as_bytes()).map_or_else(Self::failed, |()| Self::Done)
    }

    fn undrawn(output: &Output, cause: &str) -> Self {
        Self::failed(format!("{}: not drawn: {cause}", output.path().display()))
    }

    fn failed(message: impl Display) -> Self {
        crate::report::error(message);
        Self::Failed
    }
}

/// The value of every key `file` or `image`, at any depth.
fn named(json: &Value) -> Vec<&Path> {
    match json {
        Value::Array(items) => items.iter().flat_map(named).collect(),
        Value::Object(keys) => {
            let own =
                ["file", "image"].map(|key| keys.get(key).and_then(Value::as_str).map(Path::new));
            own.into_iter().flatten().chain(keys.values().flat_map(named)).collect()
        }
        _ => Vec::new(),
    }
}
