//! A JSON object whose keys stay in the order given, the main ones first.

use std::io;

use graze2d::Vec2;
use serde::Serialize;
use serde_json::ser::Formatter;

pub struct Answer {
    /// `"key":value` pairs, each followed by a comma.
    members: Vec<u8>,
    error: Option<String>,
}

impl Answer {
    pub fn new() -> Self {
        Self { members: Vec::new(), error: None }
    }

    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.members.extend_from_slice(format!("\"{key}\":").as_bytes());
        let mut serializer =
            serde_json::Serializer::with_formatter(&mut self.members, ShortNumbers);
        value.serialize(&mut serializer).expect("plain data can be written to memory");
        self.members.push(b',');
        self
    }

    pub fn with_vector(self, key: &str, vector: Option<Vec2>) -> Self {
        self.with(key, vector.map(<[f32; 2]>::from))
    }

    pub fn failing(self, message: String) -> Self {
        Self { error: Some(message), ..self }
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub fn into_line(mut self, number: u64) -> Vec<u8> {
        if let Some(message) = self.error.take() {
            self = self.with("error", format!("line {number}: {message}"));
        }
        self.members.pop();
        [b"{", &self.members[..], b"}\n"].concat()
    }
}

/// Writes the fewest digits that read back as the same `f32`, and -0 as 0.
struct ShortNumbers;

impl Formatter for ShortNumbers {
    fn write_f32<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        if value != 0.0 && value.abs() < 1e-5 {
            write!(writer, "{value:e}")
        } else {
            write!(writer, "{}", value + 0.0)
        }
    }
}
