//! The parts of Tiled's JSON that have more than one form.

use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess};

use crate::import::Entries;
use crate::tiled::Label;
use crate::tiled::model::{Data, Tile};
use crate::{Properties, Value};

/// The class is under `class` or `type` by version, and properties were an object before 1.2.
pub(in crate::tiled) fn label<'de, D: Deserializer<'de>>(keys: D) -> Result<Label, D::Error> {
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

pub(in crate::tiled) fn properties(written: Value) -> Result<Properties, &'static str> {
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

/// A list of tiles, or before 1.2 an object with their ids as keys.
pub(in crate::tiled) fn tiles<'de, D: Deserializer<'de>>(tiles: D) -> Result<Vec<Tile>, D::Error> {
    let Entries(tiles) = Entries::<u32, Tile>::deserialize(tiles)?;
    Ok(tiles.into_iter().map(|(id, tile)| Tile { id: id.unwrap_or(tile.id), ..tile }).collect())
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(data: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of tile ids, or base64 text")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Data, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Data::Gids)
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.into()))
            }
        }
        data.deserialize_any(Visitor)
    }
}
