//! The values of custom properties.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Values by name, as an artist sets them in Tiled or by hand.
pub type Properties = BTreeMap<String, Value>;

/// A property's value: anything that JSON holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number. Tiled's references to objects are these.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text. Tiled's colours and files are these.
    String(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name. Tiled's class-typed properties are these.
    Map(Properties),
}

impl Value {
    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a whole number.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a number of either kind.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Float(value) = *self { Some(value) } else { Some(self.as_i64()? as f64) }
    }

    /// The value, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(value) = self { Some(value) } else { None }
    }
}
