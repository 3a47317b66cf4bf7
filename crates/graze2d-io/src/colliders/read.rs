//! Parses a collider file's text into [`Colliders`], checking its version and every shape.

use graze2d::{Part, Shape};
use serde::Deserialize;

use super::{Animation, Colliders, Direction, FORMAT, Frame, JsonPart, Properties, VERSION, Value};
use crate::json;
use crate::{Error, Result};

/// Read first and alone, so that a newer file is refused for its version and not for a new key.
#[derive(Deserialize)]
#[serde(expecting = "a collider file")]
struct Header {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

#[derive(Deserialize)]
struct FileKeys {
    frames: Vec<FrameKeys>,
    animations: Option<Vec<AnimationKeys>>,
    #[serde(flatten)]
    extras: Properties,
}

#[derive(Deserialize)]
#[serde(expecting = "a frame")]
struct FrameKeys {
    name: String,
    size: Option<[u32; 2]>,
    pivot: Option<[f32; 2]>,
    duration: Option<u32>,
    class: Option<String>,
    properties: Option<Properties>,
    parts: Vec<JsonPart>,
    #[serde(flatten)]
    extras: Properties,
}

#[derive(Deserialize)]
#[serde(expecting = "an animation")]
struct AnimationKeys {
    name: String,
    frames: Vec<u32>,
    direction: Option<Direction>,
    repeat: Option<u32>,
    durations: Option<Vec<u32>>,
    #[serde(flatten)]
    extras: Properties,
}

pub(super) fn colliders(text: &str) -> Result<Colliders> {
    check_header(&json::parse(text)?)?;
    let FileKeys { frames, animations, mut extras } = json::parse(text)?;
    extras.retain(|key, _| key != "format" && key != "version");
    let mut colliders = Colliders { extras, ..Colliders::new() };

    for (index, keys) in frames.into_iter().enumerate() {
        let shape = Shape::new(keys.parts.into_iter().map(Part::from))
            .map_err(|cause| Error::new(cause).at(format!("frame {index} {:?}", keys.name)))?;
        let size = keys.size.unwrap_or_default();
        let pivot = keys.pivot.unwrap_or(size.map(|side| side as f32 / 2.0));
        let frame = Frame::new(keys.name, size, pivot, shape)
            .with_duration(keys.duration)
            .with_class(&keys.class.unwrap_or_default())
            .with_properties(keys.properties.unwrap_or_default());
        colliders.push_frame(Frame { extras: keys.extras, ..frame })?;
    }
    for keys in animations.into_iter().flatten() {
        let animation = Animation::new(keys.name, keys.frames.iter().map(|&index| index as usize))
            .with_direction(keys.direction.unwrap_or_default())
            .with_repeat(keys.repeat)
            .with_durations(keys.durations.into_iter().flatten());
        colliders.push_animation(Animation { extras: keys.extras, ..animation })?;
    }
    Ok(colliders)
}

fn check_header(header: &Header) -> Result<()> {
    if header.format.as_str() != Some(FORMAT) {
        let cause = format!("not a collider file: it lacks \"format\": \"{FORMAT}\"");
        return Err(Error::unrecognized(cause));
    }
    match header.version.as_f64() {
        Some(version) if version == f64::from(VERSION) => Ok(()),
        Some(version) if version > f64::from(VERSION) => Err(Error::new(format!(
            "the file is version {version}, newer than version {VERSION}, which this release \
             reads; upgrade graze2d"
        ))),
        _ => Err(Error::new(format!("\"version\" must be the number {VERSION}"))),
    }
}
