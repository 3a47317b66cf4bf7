//! Aseprite's slices and tags, which its own files and its JSON both have.

use graze2d::{Part, Shape};
use serde::Deserialize;

use super::Sprite;
use crate::import::Import;
use crate::{Animation, Direction, Error, Properties, Result, Value};

/// A named rectangle that an artist drew, such as a hitbox.
#[derive(Deserialize)]
pub(super) struct Slice {
    pub name: String,
    pub data: Option<String>,
    pub keys: Vec<Key>,
}

/// Where a slice is, from one frame until its next key.
#[derive(Deserialize)]
pub(super) struct Key {
    pub frame: u32,
    pub bounds: Bounds,
    /// The pivot, measured from the top left corner of the bounds.
    pub pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Bounds {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Slice {
    /// Where it is on a frame; `None` if it is not shown there.
    pub fn key(&self, frame: u32) -> Option<&Key> {
        let key = self.keys.iter().filter(|key| key.frame <= frame).max_by_key(|key| key.frame);
        key.filter(|key| key.bounds.w > 0.0 && key.bounds.h > 0.0)
    }

    /// Whether the slice only marks the pivot, and so is no part of the collider.
    pub fn is_marker(&self, key: &Key) -> bool {
        let name = self.name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        let says_pivot = |word: &str| matches!(word, "pivot" | "origin" | "anchor");
        says_pivot(&name) || key.pivot.is_some() && words.any(says_pivot)
    }
}

/// Gives a sprite the pivot and the named rectangles that the slices have on frame `index`.
pub(super) fn apply(
    slices: &[&Slice],
    index: u32,
    sprite: &mut Sprite,
    import: &mut Import,
) -> Result<()> {
    let memory_size = |slice: &&Slice| {
        1024 + 2 * slice.name.len() + slice.keys.len() + slice.data.as_ref().map_or(0, String::len)
    };
    import.spend(1, slices.iter().map(memory_size).sum())?;

    let frame = &mut sprite.frame;
    let shown = slices.iter().filter_map(|slice| Some((slice, slice.key(index)?)));
    let (markers, boxes): (Vec<_>, Vec<_>) = shown.partition(|(slice, key)| slice.is_marker(key));

    let marked = markers.first().or_else(|| boxes.iter().find(|(_, key)| key.pivot.is_some()));
    if let (Some((_, Key { bounds, pivot, .. })), None) = (marked, import.options.pivot) {
        let pivot = pivot.unwrap_or(Point { x: bounds.w / 2.0, y: bounds.h / 2.0 });
        frame.pivot = [bounds.x + pivot.x, bounds.y + pivot.y];
    }
    let parts = boxes.iter().map(|(slice, Key { bounds, .. })| {
        let [x, y] = [bounds.x - frame.pivot[0], bounds.y - frame.pivot[1]];
        Part::rect([x, y], [x + bounds.w, y + bounds.h]).named(&slice.name)
    });
    frame.shape = Shape::new(parts)
        .map_err(|cause| Error::new(cause).at(format!("the slices of frame {index}")))?;

    let data = boxes
        .iter()
        .filter_map(|(slice, _)| Some((slice.name.clone(), Value::String(slice.data.clone()?))));
    let data: Properties = data.collect();
    if !data.is_empty() {
        frame.properties.insert("slices".into(), Value::Map(data));
    }
    Ok(())
}

/// A named range of frames, `from..=to`, which becomes an animation.
pub(super) struct Tag {
    pub name: String,
    pub from: u32,
    pub to: u32,
    pub direction: Direction,
    pub repeat: u32,
}

impl Tag {
    pub fn animation(&self, name: String, frames: impl Iterator<Item = usize>) -> Animation {
        Animation::new(name, frames).with_direction(self.direction).with_repeat(self.repeat)
    }

    pub fn warn_of_missing_frames(&self, kept: usize, import: &mut Import) {
        let Self { name, from, to, .. } = self;
        import.warn(format!(
            "tag {name:?} runs from frame {from} to {to}, which are not all there; it keeps {kept}"
        ));
    }
}
