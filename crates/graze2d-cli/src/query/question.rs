//! The keys of each question. Each op has its own struct, so that a key of another op is refused.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::Result;
use super::body::JsonBody;

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
pub enum Op {
    Overlap,
    Contains,
    Distance,
    Push,
    Sweep,
    Pairs,
    Ray,
    Bullets,
    Slide,
}

/// The period on each axis, if it wraps.
pub type Wrap = [Option<f32>; 2];

macro_rules! questions {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            #[serde(rename = "op")]
            _op: IgnoredAny,
            $($(#[$attribute])* pub $key: $type),*
        }
    )*};
}

questions! {
    Two { a: JsonBody, b: JsonBody }
    Contains { a: JsonBody, point: [f32; 2] }
    Sweep { a: JsonBody, b: JsonBody, blocking: Option<bool> }
    Pairs { bodies: Vec<JsonBody>, wrap: Option<Wrap> }
    Ray { bodies: Vec<JsonBody>, from: [f32; 2], to: [f32; 2], wrap: Option<Wrap>, mask: Option<u32> }
    Bullets { bodies: Vec<JsonBody>, bullets: Vec<JsonBullet>, wrap: Option<Wrap>, piercing: Option<bool> }
    Slide {
        a: JsonBody,
        bodies: Vec<JsonBody>,
        wrap: Option<Wrap>,
        up: Option<[f32; 2]>,
        max_slope: Option<f32>,
        snap: Option<f32>,
        step: Option<f32>,
        drop_through: Option<bool>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a bullet: an object with at, move and radius")]
pub struct JsonBullet {
    pub at: [f32; 2],
    #[serde(default, rename = "move")]
    pub displacement: [f32; 2],
    #[serde(default)]
    pub radius: f32,
    pub mask: Option<u32>,
}

pub fn op(line: &str) -> Result<Op> {
    #[derive(Deserialize)]
    struct Head {
        op: Op,
    }
    if !line.trim_start().starts_with('{') {
        return Err(r#"a question is a JSON object on one line, such as {"op": "overlap", "a": ..., "b": ...}"#.into());
    }
    parse::<Head>(line).map(|head| head.op)
}

pub fn parse<T: DeserializeOwned>(line: &str) -> Result<T> {
    // Following the path costs time, so only a line that has failed is read that way.
    serde_json::from_str(line).map_err(|error| {
        let traced =
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(line));
        let path = traced.err().map(|error| error.path().to_string());
        let place = match path.filter(|path| path != "." && !path.contains('?')) {
            Some(path) if error.is_data() => path,
            Some(path) => format!("{path}, column {}", error.column()),
            None => format!("column {}", error.column()),
        };
        let message = error.to_string();
        let cause = match message.rsplit_once(" at line ") {
            _ if error.is_eof() => {
                "the line ends before the question does; each question takes one line"
            }
            Some((cause, _)) => cause,
            None => &message,
        };
        format!("{}: {}", shortened(&place), shortened(&plain(cause)))
    })
}

/// Serde's words for Rust's types, in those of JSON.
fn plain(cause: &str) -> String {
    const WORDS: [(&str, &str); 8] = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("duplicate field", "duplicate key"),
        ("unknown variant", "unknown value"),
        ("expected f32", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected a sequence", "expected an array"),
        ("trailing characters", "more values than expected"),
    ];
    WORDS.iter().fold(cause.into(), |text: String, (from, to)| text.replace(from, to))
}

/// A message quotes the input, which may be megabytes long.
fn shortened(text: &str) -> String {
    const KEPT: usize = 150;
    match (text.char_indices().nth(KEPT), text.char_indices().nth_back(KEPT)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &text[..head], &text[tail..])
        }
        _ => text.into(),
    }
}
