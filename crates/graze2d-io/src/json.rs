//! What the JSON readers share.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer};

use crate::{Error, Result};

/// Parses JSON, giving the line and column of any fault.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    if text.trim().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    serde_json::from_str(text).map_err(|fault| {
        let place = format!("line {} column {}", fault.line(), fault.column());
        let cause = fault.to_string();
        Error::new(cause.strip_suffix(&format!(" at {place}")).unwrap_or(&cause)).at(place)
    })
}

/// A whole number, which scripts also write as `32.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Whole(pub u32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Whole;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a whole number from 0 to {}", u32::MAX)
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Whole, E> {
                if f64::from(number as u32) == number {
                    return Ok(Whole(number as u32));
                }
                Err(E::invalid_value(de::Unexpected::Other(&number.to_string()), &self))
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Whole, E> {
                self.visit_f64(number as f64)
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Whole, E> {
                self.visit_f64(number as f64)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
