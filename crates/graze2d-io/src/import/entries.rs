//! Reads a collection that a format may write either as a JSON list or as a JSON object.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// The entries of a JSON list or of a JSON object, in the file's order, with their keys if any.
pub(crate) struct Entries<K, T>(pub Vec<(Option<K>, T)>);

impl<'de, K: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Entries<K, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<K, T>(PhantomData<(K, T)>);

impl<'de, K: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<K, T> {
    type Value = Entries<K, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| list.next_element().transpose());
        entries.map(|entry| Ok((None, entry?))).collect::<Result<_, _>>().map(Entries)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        let keyed = entries.map(|entry| entry.map(|(key, value)| (Some(key), value)));
        keyed.collect::<Result<_, _>>().map(Entries)
    }
}
