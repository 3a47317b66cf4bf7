//! Parses a Tiled file, XML or JSON, into the model. The syntax and the kind of file are told from
//! the contents.

mod xml;

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::model::{Map, Template, Tileset};
use crate::import::xml::{is_xml, parse as parse_xml};
use crate::json::parse as parse_json;
use crate::{Error, Result};

#[allow(clippy::large_enum_variant, reason = "one exists at a time, and is unpacked at once")]
pub(super) enum File {
    Map(Map),
    Tileset(Tileset),
    Template(Template),
}

pub(super) fn file(text: &str) -> Result<File> {
    let unknown = || Err(Error::unrecognized("not a Tiled map, tileset or template"));
    if is_xml(text) {
        let document = parse_xml(text)?;
        let root = document.root_element();
        return match root.tag_name().name() {
            "map" => xml::map(root).map(File::Map),
            "tileset" => xml::tileset(root).map(File::Tileset),
            "template" => xml::template(root).map(File::Template),
            _ => unknown(),
        };
    }
    let keys: BTreeMap<String, IgnoredAny> = parse_json(text)?;
    match ["layers", "tilewidth", "object"].map(|key| keys.contains_key(key)) {
        [true, true, _] => parse_json(text).map(File::Map),
        [false, true, _] => parse_json(text).map(File::Tileset),
        [_, _, true] => parse_json(text).map(File::Template),
        _ => unknown(),
    }
}
