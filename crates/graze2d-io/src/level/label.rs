//! The name, class and custom properties of anything in a level.

use super::effects::Effects;
use crate::{Properties, Value};

/// What a level says about a tile, an object, a layer or itself, apart from geometry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) properties: Properties,
    /// What the properties do to parts, once links are followed.
    pub(crate) effects: Effects,
}

impl Label {
    /// The name, if it has one. Tiles have none, and an LDtk entity's is its `iid`.
    pub fn name(&self) -> Option<&str> {
        (!self.name.is_empty()).then_some(&self.name)
    }

    /// The class (the "type" in some versions of Tiled), if it has one. In LDtk it is the name of
    /// an entity's definition, of an IntGrid value or of a tile's tag.
    pub fn class(&self) -> Option<&str> {
        (!self.class.is_empty()).then_some(&self.class)
    }

    /// The custom properties, with the defaults of its class in the Tiled project; or LDtk's
    /// fields.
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

    /// An entry for a frame's `objects` property, if the object has a class or properties.
    #[cfg(feature = "art")]
    pub(crate) fn describe(
        &self,
        parts: std::ops::Range<usize>,
        import: &mut crate::import::Import,
    ) -> crate::Result<Option<Value>> {
        if !self.has_meaning() {
            return Ok(None);
        }
        import.spend(1, 1024 + self.memory_size())?;
        let text = |text: &str| (!text.is_empty()).then(|| Value::String(text.into()));
        let keys = [
            ("name", text(&self.name)),
            ("class", text(&self.class)),
            (
                "properties",
                (!self.properties.is_empty()).then(|| Value::Map(self.properties.clone())),
            ),
            ("parts", Some(Value::List(parts.map(|part| Value::Int(part as i64)).collect()))),
        ];
        let keys: Properties =
            keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        Ok(Some(Value::Map(keys)))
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
