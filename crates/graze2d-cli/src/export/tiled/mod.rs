//! A Tiled tileset whose tiles carry the colliders. It is built in the form of Tiled's JSON, which
//! `xml` turns into a `.tsx`. Properties have the names that `graze fit` reads.

mod objects;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use graze2d_files::Kind;
use graze2d_io::{Animation, Direction, Frame, Properties};
use serde_json::{Value, json};

use super::names::file_stems;
use super::pictures::Picture;
use super::{Export, in_frame};
use crate::art::paths::has_extension;

/// The widest margin or spacing that is looked for, in pixels.
const MAX_GAP: u32 = 64;

pub fn write(export: &mut Export, path: &Path) -> Result<(), String> {
    let (frames, name) =
        (export.frames.clone(), path.file_stem().unwrap_or_default().to_string_lossy());
    let originals =
        frames.iter().map(|frame| export.original(frame).filter(|own| !own.is_trimmed(frame)));
    let originals = Vec::from_iter(originals);
    let side = |axis: usize| frames.iter().fold(1, |side, frame| frame.size()[axis].max(side));
    let mut tileset = json!({
        "type": "tileset", "version": "1.8", "name": name, "tilewidth": side(0), "tileheight": side(1),
        "margin": 0, "spacing": 0, "columns": 0, "tilecount": frames.len(),
    });
    let image = |keys: &mut Value, picture: &Picture| {
        keys["image"] = picture.link_from(path).into();
        [keys["imagewidth"], keys["imageheight"]] = picture.image_size.map(Value::from);
    };

    let mut tiles = Vec::new();
    if let Some((grid, sheet)) = Grid::of(&originals).zip(originals[0].as_ref()) {
        image(&mut tileset, sheet);
        let keys = [
            ("margin", grid.margin),
            ("spacing", grid.spacing),
            ("columns", grid.size[0]),
            ("tilecount", grid.size[0] * grid.size[1]),
        ];
        keys.into_iter().for_each(|(key, value)| tileset[key] = value.into());
        tiles.extend(grid.ids.into_iter().map(|id| json!({"id": id})));
    } else {
        // Only Tiled 1.9 and later can show part of an image as a tile of a collection.
        let stems = file_stems(export.colliders);
        for (id, (&frame, original)) in frames.iter().zip(originals).enumerate() {
            let copy = path.with_file_name(format!("{name}-pictures/{}.png", stems[frame.name()]));
            let picture = match original.filter(Picture::is_whole) {
                None => export.copy(frame, copy)?,
                original => original,
            };
            let mut tile = json!({"id": id});
            picture.iter().for_each(|picture| image(&mut tile, picture));
            tiles.push(tile);
        }
    }
    for (tile, &frame) in tiles.iter_mut().zip(&frames) {
        describe(tile, frame, export).map_err(|cause| in_frame(frame, cause))?;
    }
    add_animations(&mut tiles, export);
    tiles.sort_by_key(|tile| tile["id"].as_u64());

    let (kind, text) = if has_extension(path, &["tsx", "xml"]) {
        (Kind::Tileset, xml::tileset(&tileset, &tiles, &mut export.losses))
    } else {
        let keys = tileset
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("\"{key}\": {value}"));
        let tiles = format!(
            "\"tiles\": [{}\n  ]",
            super::lines(tiles.iter().map(Value::to_string), "    ")
        );
        (Kind::JsonExport("tiled"), format!("{{{}\n}}\n", super::lines(keys.chain([tiles]), "  ")))
    };
    export.files.push((path.into(), kind, text.into()));
    Ok(())
}

/// Frames of one size that lie in the cells of one image.
struct Grid {
    margin: u32,
    spacing: u32,
    /// The columns and rows.
    size: [u32; 2],
    /// Each frame's cell.
    ids: Vec<u32>,
}

impl Grid {
    /// Prefers the grid that the frames were cut by, so that tiles keep their numbers in maps.
    fn of(pictures: &[Option<Picture>]) -> Option<Self> {
        let pictures = pictures.iter().map(Option::as_ref).collect::<Option<Vec<_>>>()?;
        let first = pictures[0];
        if first.is_whole()
            || pictures
                .iter()
                .any(|own| (&own.image, &own.rect[2..]) != (&first.image, &first.rect[2..]))
        {
            return None;
        }
        let with_gaps = |(margin, spacing): (u32, u32)| {
            let step = [first.rect[2] + spacing, first.rect[3] + spacing];
            let size = [0, 1]
                .map(|i| (first.image_size[i] + spacing).saturating_sub(margin) / step[i].max(1));
            let id = |own: &&Picture| {
                let cell = |i: usize| {
                    let at = own.rect[i].checked_sub(margin)?;
                    Some(at.checked_div(step[i])?)
                        .filter(|&cell| cell * step[i] == at && cell < size[i])
                };
                Some(cell(1)? * size[0] + cell(0)?)
            };
            let ids = pictures.iter().map(id).collect::<Option<Vec<_>>>()?;
            (BTreeSet::from_iter(&ids).len() == ids.len()).then_some(Self {
                margin,
                spacing,
                size,
                ids,
            })
        };
        let gaps =
            (0..=MAX_GAP).flat_map(|spacing| (0..=MAX_GAP).map(move |margin| (margin, spacing)));
        gaps.filter_map(with_gaps)
            .min_by_key(|grid| !pictures.iter().map(|own| &own.index).eq(&grid.ids))
    }
}

fn describe<'a>(tile: &mut Value, frame: &'a Frame, export: &mut Export<'a>) -> Result<(), String> {
    let mut own = frame.properties().clone();
    own.entry("name".into()).or_insert(graze2d_io::Value::String(frame.name().into()));
    if frame.pivot() != frame.size().map(|side| side as f32 / 2.0) {
        export.losses.add(frame, "a tile has no pivot, so that is left out");
    }
    if own
        .values()
        .any(|value| matches!(value, graze2d_io::Value::List(_) | graze2d_io::Value::Map(_)))
    {
        export.losses.add(frame, "properties that are lists or objects are written as JSON text");
    }
    tile["properties"] = properties(&own);
    if let Some(class) = frame.class() {
        tile["type"] = class.into();
    }
    let objects = objects::of(frame, &mut export.losses)?;
    if !objects.is_empty() {
        tile["objectgroup"] = json!({
            "type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true,
            "x": 0, "y": 0, "objects": objects,
        });
    }
    Ok(())
}

fn properties(all: &Properties) -> Value {
    use graze2d_io::Value::*;
    let property = |(name, value): (&std::string::String, &graze2d_io::Value)| {
        let (kind, value) = match value {
            Bool(_) => ("bool", json!(value)),
            Int(number) if i32::try_from(*number).is_ok() => ("int", json!(value)),
            Int(_) | Float(_) => ("float", json!(value)),
            String(_) => ("string", json!(value)),
            _ => ("string", json!(value).to_string().into()),
        };
        json!({"name": name, "type": kind, "value": value})
    };
    all.iter().map(property).collect()
}

/// An animation belongs to a tile, so each goes to the first of its tiles that has none.
fn add_animations(tiles: &mut [Value], export: &mut Export) {
    let all = export.colliders.frames();
    let places = BTreeMap::from_iter(export.frames.iter().map(|frame| frame.name()).zip(0..));
    for animation in export.colliders.animations() {
        let steps = steps(animation).map(|step| {
            let frame = &all[animation.frames()[step]];
            let duration = animation.durations().get(step).copied().or(frame.duration());
            Some((*places.get(frame.name())?, duration.unwrap_or(100)))
        });
        let steps: Vec<(usize, u32)> = steps.collect::<Option<_>>().unwrap_or_default();
        let name = animation.name();
        let Some(&(owner, _)) = steps.iter().find(|step| tiles[step.0].get("animation").is_none())
        else {
            export.losses.add_other(format!(
                "animation {name:?} is left out: it needs all its frames, and one to itself"
            ));
            continue;
        };
        tiles[owner]["animation"] = steps
            .iter()
            .map(|&(at, time)| json!({"tileid": tiles[at]["id"], "duration": time}))
            .collect();
        if animation.repeat().is_some() {
            export.losses.add_other(format!("animation {name:?} loops for ever in Tiled"));
        }
    }
}

/// The steps of one loop, as places in the animation's list of frames.
fn steps(animation: &Animation) -> impl Iterator<Item = usize> {
    use Direction::*;
    let (count, direction) = (animation.frames().len(), animation.direction());
    let back = (1..count.saturating_sub(1))
        .rev()
        .filter(move |_| matches!(direction, PingPong | PingPongReverse));
    (0..count).chain(back).map(move |step| {
        if matches!(direction, Reverse | PingPongReverse) { count - 1 - step } else { step }
    })
}
