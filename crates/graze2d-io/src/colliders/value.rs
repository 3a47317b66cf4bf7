//! The values of custom properties.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, json};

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

    /// The value as a type of yours, such as a struct for one of Tiled's classes.
    ///
    /// ```
    /// use graze2d_io::Value;
    ///
    /// let cell = Value::List(vec![Value::Int(3), Value::Float(32.0)]);
    /// assert_eq!(cell.read_as::<[u32; 2]>()?, [3, 32]);
    /// assert!(cell.read_as::<String>().is_err());
    /// # Ok::<(), graze2d_io::Error>(())
    /// ```
    pub fn read_as<T: DeserializeOwned>(&self) -> Result<T> {
        json::convert(self).map_err(Error::new)
    }
}
