//! How Tiled's JSON writes a name, a class and custom properties.

use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::{Label, Properties, Value};

/// Deserializes a label. The class is under `class` or `type` by version, and properties were an
/// object before 1.2.
pub(super) fn label<'de, D: Deserializer<'de>>(keys: D) -> Result<Label, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Keys {
        name: String,
        class: Option<String>,
        r#type: String,
        properties: Value,
    }
    let Keys { name, class, r#type, properties } = Keys::deserialize(keys)?;
    let properties = self::properties(properties).map_err(de::Error::custom)?;
    Ok(Label { name, class: class.unwrap_or(r#type), properties, ..Label::default() })
}

pub(super) fn properties(written: Value) -> Result<Properties, &'static str> {
    match written {
        Value::Map(properties) => Ok(properties),
        Value::List(list) => {
            let properties = list.into_iter().map(property).collect::<Option<_>>();
            properties.ok_or("a property needs a `name` and a `value`")
        }
        _ => Ok(Properties::new()),
    }
}

fn property(entry: Value) -> Option<(String, Value)> {
    let Value::Map(keys) = &entry else { return None };
    Some((keys.get("name")?.as_str()?.into(), typed(entry)?))
}

fn typed(entry: Value) -> Option<Value> {
    let Value::Map(mut keys) = entry else { return None };
    let value = keys.remove("value")?;
    Some(match (keys.get("type").and_then(Value::as_str), value) {
        (Some("float"), Value::Int(number)) => Value::Float(number as f64),
        (Some("list"), Value::List(items)) => {
            Value::List(items.into_iter().map(typed).collect::<Option<_>>()?)
        }
        (_, value) => value,
    })
}
