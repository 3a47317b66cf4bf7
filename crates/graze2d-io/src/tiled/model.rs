//! A Tiled file as it is written. Fields have the names that Tiled's JSON gives them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess};

use super::properties::label;
use crate::Label;
use crate::Properties;
use crate::import::Entries;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Map {
    /// Read only so that it is not taken for the class.
    #[serde(rename = "type")]
    pub _kind: String,
    pub tiledversion: String,
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub hexsidelength: u32,
    pub staggeraxis: String,
    pub staggerindex: String,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
    #[serde(flatten, deserialize_with = "label")]
    pub label: Label,
}

/// A layer of any kind: only the fields of its own kind are filled.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Layer {
    pub r#type: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub encoding: String,
    pub compression: String,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    #[serde(flatten, deserialize_with = "label")]
    pub label: Label,
}

/// A block of an infinite map's cells.
#[derive(Deserialize)]
pub(crate) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

pub(crate) enum Data {
    Gids(Vec<u32>),
    /// CSV or base64.
    Text(String),
}

/// An object on a layer, or a tile's collision shape. A field that is `None` comes from the
/// template, if there is one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// Degrees clockwise, about (x, y).
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<de::IgnoredAny>,
    #[serde(flatten, deserialize_with = "label")]
    pub label: Label,
    /// The tile that `gid` stands for, once links are followed.
    #[serde(skip)]
    pub tile: Option<TileRef>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct TileRef {
    pub tileset: usize,
    pub id: u32,
    /// The top four bits of the gid: flip x, flip y, flip diagonally, turn by 120 degrees.
    pub flags: [bool; 4],
}

#[derive(Deserialize)]
pub(crate) struct Template {
    pub object: Object,
    pub tileset: Option<Tileset>,
}

/// A tileset, or with `source` a link to one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub grid: Grid,
    /// The tiles that have anything set, in order of id once links are followed.
    #[serde(deserialize_with = "tiles")]
    pub tiles: Vec<Tile>,
    /// Where JSON kept the tiles' properties before 1.2, by id.
    pub tileproperties: BTreeMap<u32, Properties>,
}

/// The grid on which the tiles' collision shapes are drawn.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Grid {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tile {
    pub id: u32,
    /// Its own image, in a collection of images, and the rectangle of it that is used.
    pub image: Option<String>,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub objectgroup: Layer,
    pub animation: Vec<Step>,
    #[serde(flatten, deserialize_with = "label")]
    pub label: Label,
}

#[derive(Deserialize)]
pub(crate) struct Step {
    pub tileid: u32,
    pub duration: u32,
}

impl Object {
    pub fn size(&self) -> [f64; 2] {
        [self.width, self.height].map(|side| side.unwrap_or(0.0))
    }

    /// The object's id and name, for messages.
    pub fn title(&self) -> String {
        match self.label.name.as_str() {
            "" => format!("object {}", self.id),
            name => format!("object {} {name:?}", self.id),
        }
    }
}

impl Tile {
    /// Whether the tile has collision shapes or a `collides` property, even a false one.
    pub fn has_shapes(&self) -> bool {
        !self.objectgroup.objects.is_empty() || self.label.effects.collides.is_some()
    }
}

impl Tileset {
    /// The tile of this id. `None` if nothing is set on it, since Tiled then does not list it.
    pub fn tile(&self, id: u32) -> Option<&Tile> {
        self.tiles.binary_search_by_key(&id, |tile| tile.id).ok().map(|index| &self.tiles[index])
    }

    pub fn tile_size(&self, id: u32) -> [u32; 2] {
        let tile = self.tile(id);
        [
            tile.and_then(|tile| tile.width.or(tile.imagewidth)).unwrap_or(self.tilewidth),
            tile.and_then(|tile| tile.height.or(tile.imageheight)).unwrap_or(self.tileheight),
        ]
    }
}

/// A list of tiles, or before 1.2 an object with their ids as keys.
fn tiles<'de, D: Deserializer<'de>>(tiles: D) -> Result<Vec<Tile>, D::Error> {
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
