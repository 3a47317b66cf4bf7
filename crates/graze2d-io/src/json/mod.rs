//! What the JSON readers share: parsing, with errors in plain words that give the line and column.

mod whole;

use serde::Serialize;
use serde::de::DeserializeOwned;
use whole::WholeFloats;

use crate::{Error, Result};

/// Parses JSON, giving the line and column of any fault.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    if text.trim().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let parsed =
        T::deserialize(WholeFloats(&mut reader)).and_then(|value| reader.end().map(|()| value));
    parsed.map_err(|fault| {
        let place = format!("line {} column {}", fault.line(), fault.column());
        let cause = fault.to_string();
        let cause = cause.strip_suffix(&format!(" at {place}")).unwrap_or(&cause);
        let types = [("u32", "a whole number from 0"), ("f32", "a number"), ("f64", "a number")];
        let plain = types
            .iter()
            .find_map(|(rust, words)| Some([cause.strip_suffix(rust)?, words].concat()));
        let quoted = || Some(format!("{cause}, found {:?}", stray_text(text, &fault)?));
        Error::new(plain.or_else(quoted).as_deref().unwrap_or(cause)).at(place)
    })
}

/// Reads a value as another type, by way of JSON. As in a file, `32.0` will do for `32`.
pub(crate) fn convert<T: DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<T> {
    T::deserialize(WholeFloats(serde_json::to_value(value)?))
}

/// Up to 20 characters of the text at a syntax error, which is often a comment, `NaN` or a merge
/// conflict.
fn stray_text(text: &str, fault: &serde_json::Error) -> Option<String> {
    let rest =
        text.lines().nth(fault.line().checked_sub(1)?)?.get(fault.column().checked_sub(1)?..)?;
    let is_stray = fault.is_syntax() && !rest.is_empty() && !rest.starts_with(['}', ']']);
    is_stray.then(|| rest.chars().take(20).collect())
}
