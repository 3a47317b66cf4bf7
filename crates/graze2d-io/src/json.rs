//! What the JSON readers share.

use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Parses JSON, giving the line and column of any fault.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    if text.trim().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    let parsed = serde_json::from_str(text).or_else(|fault| match fault.is_data() {
        true => serde_json::from_slice(&without_zero_fractions(text)),
        false => Err(fault),
    });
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

/// What stands where JSON allows no such thing: often a comment, `NaN` or a merge conflict.
fn stray_text(text: &str, fault: &serde_json::Error) -> Option<String> {
    let rest =
        text.lines().nth(fault.line().checked_sub(1)?)?.get(fault.column().checked_sub(1)?..)?;
    let is_stray = fault.is_syntax() && !rest.is_empty() && !rest.starts_with(['}', ']']);
    is_stray.then(|| rest.chars().take(20).collect())
}

/// Scripts write whole numbers as `32.0`. This blanks such fractions, which keeps every column.
fn without_zero_fractions(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            b'.' if !in_string => {
                let end =
                    at + 1 + bytes[at + 1..].iter().take_while(|&&digit| digit == b'0').count();
                if end > at + 1 && !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) {
                    bytes[at..end].fill(b' ');
                }
            }
            _ => {}
        }
        at += 1;
    }
    bytes
}
