//! Reads TexturePacker's JSON atlases, hash and array, with what Aseprite, PixiJS and Phaser add to
//! them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Entry, Pixels, open_image, turned};
use crate::art::frame_names::split_number;
use crate::art::slices::{Point, Slice, Tag};
use crate::art::timeline::Timeline;
use crate::art::{Sprite, numbered};
use crate::import::{Entries, Import, is_before};
use crate::json;
use crate::{Art, Direction, Error, Result, Value};

#[derive(Deserialize)]
struct File {
    frames: Option<Frames>,
    /// Phaser's sheets, which may have several images.
    #[serde(default)]
    textures: Vec<Page>,
    #[serde(default)]
    meta: Page,
    /// PixiJS's animations: the names of their frames.
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Page {
    image: Option<String>,
    size: Option<Size>,
    scale: Value,
    frames: Option<Frames>,
    frame_tags: Vec<TagKeys>,
    slices: Vec<Slice>,
    layers: Vec<Value>,
    app: Value,
    version: Value,
    #[serde(rename = "related_multi_packs")]
    other_pages: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame of a sheet")]
struct FrameKeys {
    #[serde(alias = "name")]
    filename: Option<String>,
    frame: Region,
    rotated: Option<bool>,
    trimmed: Option<bool>,
    sprite_source_size: Option<Trim>,
    source_size: Option<Size>,
    /// A fraction of the untrimmed size, as is `anchor`.
    pivot: Option<Point>,
    anchor: Option<Point>,
    duration: Option<f64>,
    #[serde(default)]
    vertices: Vec<[f64; 2]>,
    #[serde(default)]
    triangles: Vec<[usize; 3]>,
}

#[derive(Clone, Copy, Deserialize)]
struct Region {
    x: Pixels,
    y: Pixels,
    #[serde(alias = "width")]
    w: Pixels,
    #[serde(alias = "height")]
    h: Pixels,
}

#[derive(Clone, Copy, Deserialize)]
struct Trim {
    x: f64,
    y: f64,
    w: Option<f64>,
    h: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    #[serde(alias = "width")]
    w: Pixels,
    #[serde(alias = "height")]
    h: Pixels,
}

#[derive(Deserialize)]
struct TagKeys {
    name: String,
    from: u32,
    to: u32,
    direction: Option<Direction>,
    #[serde(default)]
    repeat: Value,
}

/// The frames in the order that tags count by.
#[derive(Deserialize)]
#[serde(from = "Entries<String, FrameKeys>")]
struct Frames(Vec<FrameKeys>);

impl From<Entries<String, FrameKeys>> for Frames {
    fn from(Entries(entries): Entries<String, FrameKeys>) -> Self {
        let is_object = entries.iter().any(|(key, _)| key.is_some());
        let named = |(key, mut frame): (Option<_>, FrameKeys)| {
            frame.filename = key.or(frame.filename);
            frame
        };
        let mut frames: Vec<_> = entries.into_iter().map(named).collect();
        if is_object {
            restore_order(&mut frames);
        }
        Self(frames)
    }
}

/// Tools that sort an object's keys put `hero 10` before `hero 2`, and tags would then count
/// wrongly. Aseprite's frames, which have durations, are put back in the order of their numbers.
fn restore_order(frames: &mut [FrameKeys]) {
    fn split(frame: &FrameKeys) -> Option<((&str, &str), u32)> {
        split_number(frame.filename.as_deref().filter(|_| frame.duration.is_some())?)
    }
    let pattern = |frame| split(frame).map(|(pattern, _)| pattern);
    if frames.windows(2).all(|pair| pattern(&pair[0]) == pattern(&pair[1])) {
        frames.sort_by_key(|frame| split(frame).map(|(_, number)| number));
    }
}

/// Whether JSON is a sheet of this kind, even a broken one. A `frames` key is not enough, since
/// other programs' files have one too.
pub(in crate::art) fn is_sheet(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Outline {
        frames: Option<Entries<IgnoredAny, Mark>>,
        #[serde(default)]
        textures: Vec<Outline>,
    }
    #[derive(Deserialize)]
    struct Mark {
        frame: Option<BTreeMap<String, IgnoredAny>>,
    }
    json::parse(text).is_ok_and(|file: Outline| {
        let frames = file.textures.iter().chain([&file]).flat_map(|page| &page.frames);
        frames.flat_map(|frames| &frames.0).any(|(_, mark)| mark.frame.is_some())
    })
}

/// The animations that a file lists by their frames' names, which may be in other files.
pub(super) struct Listed {
    /// The names of each animation's frames.
    pub animations: BTreeMap<String, Vec<String>>,
    /// Links to the sheet's other files.
    pub other_pages: Vec<String>,
}

/// One file's frames and tags, and the animations that it lists by their frames' names.
pub(super) fn read_page(path: &Path, text: &str, import: &mut Import) -> Result<(Art, Listed)> {
    let File { frames, mut textures, meta, animations } = json::parse(text)?;
    let Page { image, size, scale, frame_tags, slices, layers, app, version, other_pages, .. } =
        meta;
    textures.push(Page { image, size, scale, frames, ..Page::default() });

    let mut art = Art::default();
    for page in textures {
        let Some(Frames(frames)) = page.frames.filter(|frames| !frames.0.is_empty()) else {
            continue;
        };
        let declared = page.size.map(|size| [size.w.0, size.h.0]);
        let sheet = open_image(path, page.image.as_deref(), declared, import)?;
        let scale = number(&page.scale).filter(|&scale| scale != 1.0);
        let count = art.sprites.len() + frames.len();
        for (index, keys) in frames.into_iter().enumerate() {
            let unnamed = || numbered(path, art.sprites.len(), count);
            let name =
                keys.filename.clone().filter(|name| !name.is_empty()).unwrap_or_else(unnamed);
            let mut sprite = entry(name, &keys).into_sprite(path, &sheet, index, import)?;
            sprite.frame.duration = keys.duration.map(|duration| duration.round() as u32);
            if let Some(scale) = scale {
                sprite.frame.properties.insert("scale".into(), Value::Float(scale));
            }
            set_mesh(&mut sprite, &keys, import)?;
            art.sprites.push(sprite);
        }
    }
    if art.sprites.is_empty() {
        return Err(Error::new("the sheet has no frames"));
    }

    let tags = frame_tags.into_iter().map(|TagKeys { name, from, to, direction, repeat }| {
        let (direction, repeat) = (direction.unwrap_or_default(), number(&repeat).unwrap_or(0.0));
        Tag { name, from, to, direction, repeat: repeat as u32 }
    });
    let names = Vec::from_iter(art.sprites.iter().map(Sprite::name));
    let app = app.as_str().unwrap_or("aseprite").to_lowercase();
    let timeline = if app.contains("aseprite") || app.contains("libresprite") {
        let layers = layers.iter().filter_map(|layer| match layer {
            Value::Map(keys) => Some(keys.get("name")?.as_str()?.into()),
            _ => None,
        });
        let version = version.as_str().unwrap_or_default();
        let is_old = is_before(version, &[1, 2, 35])
            || version.starts_with("1.3-beta") && is_before(version, &[1, 3, 15]);
        Timeline::from_names(&names, &Vec::from_iter(layers), tags.collect(), is_old)
    } else {
        Timeline::in_order(names.len(), tags.collect())
    };
    art.animations = timeline.apply(&slices, &mut art.sprites, import)?;
    Ok((art, Listed { animations, other_pages }))
}

/// A number, which exporters write bare or in quotes.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|value| value.is_finite())
}

fn entry(name: String, keys: &FrameKeys) -> Entry {
    let Region { x, y, w, h } = keys.frame;
    let rotated = keys.rotated == Some(true);
    let pad = inner_padding(keys);
    // PixiJS and Phaser ignore both sizes of a frame that says it is not trimmed.
    let is_trimmed = keys.trimmed != Some(false);
    let trim = keys.sprite_source_size.filter(|_| is_trimmed);
    let mut entry = Entry {
        name,
        corner: [x.0, y.0].map(|start| start.saturating_add(pad)),
        // JSON gives the size from before the turn.
        stored: turned([w.0, h.0].map(|side| side - 2 * pad), rotated),
        turns: rotated.into(),
        // Only the corner of `spriteSourceSize` is used: Flash puts the untrimmed size there.
        trim: trim.map_or([0.0; 2], |trim| [trim.x, trim.y]),
        untrimmed: keys.source_size.filter(|_| is_trimmed).map(|size| [size.w.0, size.h.0]),
        pivot: None,
    };
    // Packers round the fraction to six digits; thousandths of a pixel undo that.
    let pixels =
        |fraction: f32, side: u32| ((fraction as f64 * side as f64 * 1e3).round() / 1e3) as f32;
    let [width, height] = entry.size();
    entry.pivot = keys.pivot.or(keys.anchor).map(|at| [pixels(at.x, width), pixels(at.y, height)]);
    entry
}

/// The pixels of inner padding on each side of a frame. Aseprite, whose frames have durations,
/// counts that padding in `frame` but not in `spriteSourceSize`.
fn inner_padding(keys: &FrameKeys) -> u32 {
    let Some(Trim { w: Some(w), h: Some(h), .. }) = keys.sprite_source_size else { return 0 };
    let [across, down] = [f64::from(keys.frame.w.0) - w, f64::from(keys.frame.h.0) - h];
    let is_padded =
        keys.duration.is_some() && w.min(h) >= 0.0 && across == down && down % 2.0 == 0.0;
    if is_padded { (across / 2.0) as u32 } else { 0 }
}

fn set_mesh(sprite: &mut Sprite, keys: &FrameKeys, import: &mut Import) -> Result<()> {
    for triangle in &keys.triangles {
        let [Some(a), Some(b), Some(c)] = triangle.map(|corner| keys.vertices.get(corner)) else {
            let cause = "a triangle names a vertex that is not there";
            return Err(Error::new(cause).at(format!("frame {:?}", sprite.frame.name)));
        };
        sprite.picture.mesh.push([*a, *b, *c]);
    }
    import.spend(sprite.picture.mesh_area(sprite.frame.size) / 4, 1)
}
