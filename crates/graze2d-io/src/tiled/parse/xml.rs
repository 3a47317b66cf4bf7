//! Parses Tiled's XML maps (TMX), tilesets (TSX) and templates (TX) into the model.

use roxmltree::Node;
use serde::de::IgnoredAny;

use crate::Label;
use crate::import::xml::{Attribute, children, error, optional, or_default, required};
use crate::tiled::model::*;
use crate::{Properties, Result, Value};

/// The deepest nesting of groups or class properties that is read, since each level takes stack.
const MAX_DEPTH: usize = 48;

pub(super) fn map(node: Node) -> Result<Map> {
    Ok(Map {
        tiledversion: or_default(node, "tiledversion")?,
        orientation: or_default(node, "orientation")?,
        width: required(node, "width")?,
        height: required(node, "height")?,
        tilewidth: required(node, "tilewidth")?,
        tileheight: required(node, "tileheight")?,
        hexsidelength: or_default(node, "hexsidelength")?,
        staggeraxis: or_default(node, "staggeraxis")?,
        staggerindex: or_default(node, "staggerindex")?,
        layers: layers(node)?,
        tilesets: all(node, "tileset", tileset)?,
        label: label(node)?,
        ..Map::default()
    })
}

pub(super) fn template(node: Node) -> Result<Template> {
    let object = first(node, "object", object)?.ok_or_else(|| error(node, "it has no <object>"))?;
    Ok(Template { object, tileset: first(node, "tileset", tileset)? })
}

pub(super) fn tileset(node: Node) -> Result<Tileset> {
    let offset = |node: Node| Ok(Point { x: or_default(node, "x")?, y: or_default(node, "y")? });
    let grid = |node: Node| {
        let (width, height) = (or_default(node, "width")?, or_default(node, "height")?);
        Ok(Grid { orientation: or_default(node, "orientation")?, width, height })
    };
    Ok(Tileset {
        firstgid: or_default(node, "firstgid")?,
        source: optional(node, "source")?,
        name: or_default(node, "name")?,
        tilewidth: or_default(node, "tilewidth")?,
        tileheight: or_default(node, "tileheight")?,
        margin: or_default(node, "margin")?,
        spacing: or_default(node, "spacing")?,
        image: of_image(node, "source")?,
        transparentcolor: of_image(node, "trans")?,
        tileoffset: first(node, "tileoffset", offset)?.unwrap_or_default(),
        objectalignment: or_default(node, "objectalignment")?,
        tilerendersize: or_default(node, "tilerendersize")?,
        fillmode: or_default(node, "fillmode")?,
        grid: first(node, "grid", grid)?.unwrap_or_default(),
        tiles: all(node, "tile", tile)?,
        ..Tileset::default()
    })
}

fn tile(node: Node) -> Result<Tile> {
    let step = |node: Node| {
        Ok(Step { tileid: required(node, "tileid")?, duration: required(node, "duration")? })
    };
    Ok(Tile {
        id: required(node, "id")?,
        image: of_image(node, "source")?,
        imagewidth: of_image(node, "width")?,
        imageheight: of_image(node, "height")?,
        x: or_default(node, "x")?,
        y: or_default(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        objectgroup: first(node, "objectgroup", layer)?.unwrap_or_default(),
        animation: first(node, "animation", |node| all(node, "frame", step))?.unwrap_or_default(),
        label: label(node)?,
    })
}

fn layers(parent: Node) -> Result<Vec<Layer>> {
    check_depth(parent)?;
    let is_layer =
        |node: &Node| matches!(node.tag_name().name(), "layer" | "objectgroup" | "group");
    parent.children().filter(is_layer).map(layer).collect()
}

fn layer(node: Node) -> Result<Layer> {
    let mut layer = Layer {
        r#type: node.tag_name().name().replace("layer", "tilelayer"),
        offsetx: or_default(node, "offsetx")?,
        offsety: or_default(node, "offsety")?,
        parallaxx: optional(node, "parallaxx")?,
        parallaxy: optional(node, "parallaxy")?,
        width: or_default(node, "width")?,
        height: or_default(node, "height")?,
        objects: all(node, "object", object)?,
        layers: layers(node)?,
        label: label(node)?,
        ..Layer::default()
    };
    if let Some(node) = children(node, "data").next() {
        layer.encoding = or_default(node, "encoding")?;
        layer.compression = or_default(node, "compression")?;
        let is_text = !layer.encoding.is_empty();
        let data = |node: Node| match is_text {
            true => Ok(Data::Text(text(node))),
            false => all(node, "tile", |tile| or_default(tile, "gid")).map(Data::Gids),
        };
        layer.chunks = all(node, "chunk", |node| {
            let (width, height) = (required(node, "width")?, required(node, "height")?);
            Ok(Chunk {
                x: required(node, "x")?,
                y: required(node, "y")?,
                width,
                height,
                data: data(node)?,
            })
        })?;
        // An infinite map's layer has chunks in place of data, or nothing if it is empty.
        if node.document().root_element().attribute("infinite") != Some("1")
            && layer.chunks.is_empty()
        {
            layer.data = Some(data(node)?);
        }
    }
    Ok(layer)
}

fn object(node: Node) -> Result<Object> {
    let has = |tag| children(node, tag).next().is_some();
    Ok(Object {
        id: or_default(node, "id")?,
        template: optional(node, "template")?,
        x: or_default(node, "x")?,
        y: or_default(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        gid: optional(node, "gid")?,
        ellipse: has("ellipse"),
        capsule: has("capsule"),
        point: has("point"),
        polygon: first(node, "polygon", points)?,
        polyline: first(node, "polyline", points)?,
        text: has("text").then_some(IgnoredAny),
        label: label(node)?,
        tile: None,
    })
}

fn points(node: Node) -> Result<Vec<Point>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: f64::parse(x)?, y: f64::parse(y)? })
    };
    let refuse = |pair| error(node, format!("a point must be two numbers as x,y, not {pair:?}"));
    let text: String = required(node, "points")?;
    text.split_whitespace().map(|pair| point(pair).ok_or_else(|| refuse(pair))).collect()
}

fn label(node: Node) -> Result<Label> {
    let class = node.attribute("class").or(node.attribute("type")).unwrap_or_default().into();
    let (name, properties) = (or_default(node, "name")?, properties(node)?);
    Ok(Label { name, class, properties, ..Label::default() })
}

fn properties(owner: Node) -> Result<Properties> {
    let nodes = children(owner, "properties").flat_map(|list| children(list, "property"));
    nodes.map(|node| Ok((required(node, "name")?, value(node)?))).collect()
}

fn value(node: Node) -> Result<Value> {
    check_depth(node)?;
    Ok(match node.attribute("type") {
        Some("bool") => Value::Bool(or_default(node, "value")?),
        Some("int" | "object") => Value::Int(or_default::<f64>(node, "value")? as i64),
        Some("float") => Value::Float(or_default(node, "value")?),
        Some("class") => Value::Map(properties(node)?),
        Some("list") => Value::List(all(node, "item", value)?),
        // Text of several lines is the element's content.
        _ => Value::String(optional(node, "value")?.unwrap_or_else(|| text(node))),
    })
}

fn text(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}

fn of_image<T: Attribute>(owner: Node, name: &str) -> Result<Option<T>> {
    Ok(first(owner, "image", |image| optional(image, name))?.flatten())
}

fn first<T>(
    parent: Node,
    tag: &'static str,
    read: impl Fn(Node) -> Result<T>,
) -> Result<Option<T>> {
    children(parent, tag).next().map(read).transpose()
}

fn all<T>(parent: Node, tag: &'static str, read: impl Fn(Node) -> Result<T>) -> Result<Vec<T>> {
    children(parent, tag).map(read).collect()
}

fn check_depth(node: Node) -> Result<()> {
    match node.ancestors().nth(MAX_DEPTH) {
        Some(_) => Err(error(node, format!("nested more than {MAX_DEPTH} deep"))),
        None => Ok(()),
    }
}
