//! The name, class and custom properties of anything in a map, and how Tiled's JSON writes them.

use serde::Deserialize;
use serde::de::{self, Deserializer};

use super::effects::Effects;
use crate::{Properties, Value};

/// What a map says about a tile, an object, a layer or itself, apart from geometry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) properties: Properties,
    /// What the properties do to parts, once links are followed.
    pub(crate) effects: Effects,
}

impl Label {
    /// The name, if it has one. Tiles have none.
    pub fn name(&self) -> Option<&str> {
        (!self.name.is_empty()).then_some(&self.name)
    }

    /// The class (the "type" in some versions of Tiled), if it has one.
    pub fn class(&self) -> Option<&str> {
        (!self.class.is_empty()).then_some(&self.class)
    }

    /// The custom properties, with the defaults of its class in the Tiled project.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Whether the label has a class or any property.
    pub(crate) fn has_meaning(&self) -> bool {
        !self.class.is_empty() || !self.properties.is_empty()
    }

    /// Takes the class and the properties that it lacks from a template, tile, group or class.
    pub(crate) fn inherit(&mut self, from: &Self) {
        self.effects = self.effects.or(from.effects);
        if self.class.is_empty() {
            self.class.clone_from(&from.class);
        }
        for (key, value) in &from.properties {
            self.properties.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }

    /// About how many bytes a copy takes.
    pub(crate) fn memory_size(&self) -> usize {
        fn map(properties: &Properties) -> usize {
            properties.iter().map(|(key, item)| 512 + key.len() + value(item)).sum()
        }
        fn value(item: &Value) -> usize {
            match item {
                Value::String(text) => text.len(),
                Value::List(items) => items.iter().map(|item| 32 + value(item)).sum(),
                Value::Map(properties) => map(properties),
                _ => 0,
            }
        }
        128 + self.name.len() + self.class.len() + map(&self.properties)
    }
}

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
