//! Writes a tileset that is in the form of Tiled's JSON as TSX.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};
use serde_json::Value;

use crate::export::losses::Losses;

type Xml = Writer<Vec<u8>>;

pub fn tileset(tileset: &Value, tiles: &[Value], losses: &mut Losses) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
    let keys =
        ["version", "name", "tilewidth", "tileheight", "spacing", "margin", "tilecount", "columns"];
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| {
            parent(&mut xml, "tileset", attributes(tileset, &keys), |xml| {
                image(xml, tileset)?;
                tiles.iter().try_for_each(|own| tile(xml, own))
            })
        })
        .expect("writing to memory does not fail");
    let text = String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n";
    let is_forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    if text.contains(is_forbidden) {
        losses
            .add_other("XML cannot hold control characters, so those in names are replaced".into());
    }
    text.replace(is_forbidden, "\u{fffd}")
}

fn tile(xml: &mut Xml, tile: &Value) -> io::Result<()> {
    parent(xml, "tile", attributes(tile, &["id", "type"]), |xml| {
        properties(xml, tile)?;
        image(xml, tile)?;
        if let Some(group) = tile.get("objectgroup") {
            parent(xml, "objectgroup", attributes(group, &["draworder"]), |xml| {
                items(&group["objects"]).try_for_each(|own| object(xml, own))
            })?;
        }
        list(xml, ["animation", "frame"], tile, &["tileid", "duration"])
    })
}

fn object(xml: &mut Xml, object: &Value) -> io::Result<()> {
    parent(xml, "object", attributes(object, &["id", "name", "x", "y", "width", "height"]), |xml| {
        properties(xml, object)?;
        for kind in ["ellipse", "point", "polygon", "polyline"] {
            let Some(shape) = object.get(kind) else { continue };
            let points = Vec::from_iter(
                items(shape).map(|at| format!("{},{}", text(&at["x"]), text(&at["y"]))),
            );
            leaf(
                xml,
                kind,
                Vec::from_iter(shape.is_array().then(|| ("points", points.join(" ")))),
            )?;
        }
        Ok(())
    })
}

fn properties(xml: &mut Xml, owner: &Value) -> io::Result<()> {
    list(xml, ["properties", "property"], owner, &["name", "type", "value"])
}

fn image(xml: &mut Xml, owner: &Value) -> io::Result<()> {
    let keys = [("source", "image"), ("width", "imagewidth"), ("height", "imageheight")];
    let keys = keys.map(|(attribute, key)| (attribute, text(&owner[key])));
    owner.get("image").map_or(Ok(()), |_| leaf(xml, "image", keys.into()))
}

/// Writes the list under the key `outer`, if there is one, with an `inner` element for each item.
fn list(xml: &mut Xml, [outer, inner]: [&str; 2], owner: &Value, keys: &[&str]) -> io::Result<()> {
    let Some(all) = owner.get(outer) else { return Ok(()) };
    parent(xml, outer, Vec::new(), |xml| {
        items(all).try_for_each(|item| leaf(xml, inner, attributes(item, keys)))
    })
}

type Attributes<'a> = Vec<(&'a str, String)>;

fn parent(
    xml: &mut Xml,
    tag: &str,
    keys: Attributes,
    children: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let keys = keys.iter().map(|(key, value)| (*key, value.as_str()));
    xml.create_element(tag).with_attributes(keys).write_inner_content(children).map(drop)
}

fn leaf(xml: &mut Xml, tag: &str, keys: Attributes) -> io::Result<()> {
    let keys = keys.iter().map(|(key, value)| (*key, value.as_str()));
    xml.create_element(tag).with_attributes(keys).write_empty().map(drop)
}

fn attributes<'a>(object: &Value, keys: &[&'a str]) -> Attributes<'a> {
    keys.iter().filter_map(|&key| Some((key, text(object.get(key)?)))).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}
