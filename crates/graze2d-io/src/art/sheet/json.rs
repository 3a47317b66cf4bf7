//! TexturePacker's JSON, hash and array, with what Aseprite, PixiJS and Phaser add to it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Entry, open_image, turned};
use crate::art::slices::{self, Point, Slice, Tag};
use crate::art::{Sprite, numbered};
use crate::import::{Entries, Import};
use crate::json;
use crate::{Animation, Art, Direction, Error, Result, Value};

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
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame of a sheet")]
struct FrameKeys {
    #[serde(alias = "name")]
    filename: Option<String>,
    frame: Region,
    rotated: Option<bool>,
    sprite_source_size: Option<Point>,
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
    x: u32,
    y: u32,
    #[serde(alias = "width")]
    w: u32,
    #[serde(alias = "height")]
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    #[serde(alias = "width")]
    w: u32,
    #[serde(alias = "height")]
    h: u32,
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
        let name = frame.filename.as_deref().filter(|_| frame.duration.is_some())?;
        let numbered = name.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let title = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some(((title, &name[numbered.len()..]), numbered[title.len()..].parse().ok()?))
    }
    let pattern = |frame| split(frame).map(|(pattern, _)| pattern);
    if frames.windows(2).all(|pair| pattern(&pair[0]) == pattern(&pair[1])) {
        frames.sort_by_key(|frame| split(frame).map(|(_, number)| number));
    }
}

pub(in crate::art) fn read(path: &Path, text: &str, import: &mut Import) -> Result<Art> {
    let File { frames, mut textures, meta, animations } = json::parse(text)?;
    let Page { image, size, scale, frame_tags, slices, .. } = meta;
    textures.push(Page { image, size, scale, frames, ..Page::default() });

    let mut art = Art::default();
    for page in textures {
        let Some(Frames(frames)) = page.frames.filter(|frames| !frames.0.is_empty()) else {
            continue;
        };
        let declared = page.size.map(|size| [size.w, size.h]);
        let sheet = open_image(path, page.image.as_deref(), declared, import)?;
        let scale = number(&page.scale).filter(|&scale| scale != 1.0);
        let count = art.sprites.len() + frames.len();
        for (index, keys) in frames.into_iter().enumerate() {
            let unnamed = || numbered(path, art.sprites.len(), count);
            let name =
                keys.filename.clone().filter(|name| !name.is_empty()).unwrap_or_else(unnamed);
            let mut sprite = entry(name, &keys).into_sprite(path, &sheet, index, import)?;
            sprite.frame.duration = keys.duration.map(|duration| duration.round() as u32);
            sprite
                .frame
                .properties
                .extend(scale.map(|scale| ("scale".into(), Value::Float(scale))));
            set_mesh(&mut sprite, &keys, import)?;
            art.sprites.push(sprite);
        }
    }
    if art.sprites.is_empty() {
        return Err(Error::new("the sheet has no frames"));
    }

    slices::apply(&slices, &mut art.sprites, import)?;
    for TagKeys { name, from, to, direction, repeat } in frame_tags {
        let (direction, repeat) = (direction.unwrap_or_default(), number(&repeat).unwrap_or(0.0));
        let tag = Tag { name, from, to, direction, repeat: repeat as u32 };
        art.animations.extend(tag.animation(art.sprites.len(), import)?);
    }
    let indices =
        art.sprites.iter().enumerate().map(|(index, sprite)| (sprite.frame.name(), index));
    let indices: BTreeMap<_, _> = indices.rev().collect();
    for (name, members) in animations {
        // A sheet that spills onto several pages lists every page's frames on the first.
        if let Some(missing) = members.iter().find(|member| !indices.contains_key(member.as_str()))
        {
            import.warn(format!(
                "animation {name:?} has frames not in this sheet, such as {missing:?}"
            ));
        }
        let frames = members.iter().filter_map(|member| indices.get(member.as_str()).copied());
        art.animations.push(Animation::new(name, frames));
    }
    Ok(art)
}

/// A number, which exporters write bare or in quotes.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|value| value.is_finite())
}

fn entry(name: String, keys: &FrameKeys) -> Entry {
    let (Region { x, y, w, h }, rotated) = (keys.frame, keys.rotated == Some(true));
    let mut entry = Entry {
        name,
        corner: [x, y],
        // JSON gives the size from before the turn.
        stored: turned([w, h], rotated),
        rotated,
        // Only the corner of `spriteSourceSize` is used: Flash puts the untrimmed size there.
        trim: keys.sprite_source_size.map_or([0.0; 2], |trim| [trim.x.into(), trim.y.into()]),
        untrimmed: keys.source_size.map(|size| [size.w, size.h]),
        pivot: None,
    };
    // Packers round the fraction to six digits; thousandths of a pixel undo that.
    let pixels =
        |fraction: f32, side: u32| ((fraction as f64 * side as f64 * 1e3).round() / 1e3) as f32;
    let [width, height] = entry.size();
    entry.pivot = keys.pivot.or(keys.anchor).map(|at| [pixels(at.x, width), pixels(at.y, height)]);
    entry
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
