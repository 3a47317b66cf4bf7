//! Finds where the frames of a collider file lie in a sprite's image.

use bevy_math::{Rect, URect, Vec2};
use graze2d_io::{Colliders, Frame, Place, Value};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// A frame, by its index in the file, and the rectangle of the image that shows it.
pub struct Located {
    pub frame: usize,
    /// `None` for a frame that is a whole image.
    pub place: Option<Place>,
    pub rect: Rect,
}

/// How a sprite's image relates to a file's frames.
pub enum Sheet {
    /// These frames lie in it, and nothing else in it has a collider.
    Located(Vec<Located>),
    /// It was packed in another way, so its atlas indices stand for these frames.
    Numbered(BTreeMap<usize, usize>),
    /// The file has frames of several images, and none of this one.
    Missing,
}

/// What is known of a sprite's image.
pub struct Shown<'a> {
    pub path: Option<String>,
    pub size: Option<Vec2>,
    /// The cells of its atlas, or else its `rect`, if it has either.
    pub cells: &'a [URect],
    pub has_atlas: bool,
}

impl Sheet {
    pub fn of(colliders: &Colliders, shown: &Shown) -> Self {
        let frames = colliders.frames();
        let mut images = BTreeMap::<String, Vec<(usize, Option<Place>)>>::new();
        for (index, frame) in frames.iter().enumerate() {
            let place = frame.place();
            let image = place
                .as_ref()
                .map(|place| &place.image[..])
                .or(source(frame, "file").and_then(Value::as_str));
            images.entry(image.unwrap_or_default().into()).or_default().push((index, place));
        }
        let likeness =
            |image: &str| shown.path.as_ref().map_or(0, |path| common_ending(path, image));
        let best = images.keys().map(|image| likeness(image)).max().unwrap_or(0);
        let is_named = best > 0;
        let candidates = Vec::from_iter(
            images.iter().filter(|(image, _)| likeness(image) == best).map(|(_, own)| &own[..]),
        );

        let scaled = candidates.iter().filter_map(|&own| Some((own, best_scale(own, shown)?)));
        if let Some((own, (_, scale))) = scaled.min_by_key(|(_, (matches, _))| Reverse(*matches)) {
            return Self::Located(located(own, scale));
        }
        let own = match candidates[..] {
            [own] => own,
            [own, ..] if is_named => own,
            _ if shown.path.is_some() && !shown.has_atlas && images.len() > 1 => {
                return Self::Missing;
            }
            _ => return Self::Numbered((0..frames.len()).map(|index| (index, index)).collect()),
        };
        let is_repacked = shown.has_atlas && shown.cells.len() == own.len();
        match (own, shown.size) {
            (&[(frame, None)], Some(size))
                if is_named && !is_repacked && number(&frames[frame]).is_none() =>
            {
                Self::Located(vec![Located {
                    frame,
                    place: None,
                    rect: Rect { min: Vec2::ZERO, max: size },
                }])
            }
            _ if is_named && !is_repacked && is_sheet(own) => Self::Located(located(own, 1.0)),
            _ => Self::Numbered(
                own.iter()
                    .zip(0..)
                    .map(|((frame, place), order)| {
                        let own = place
                            .as_ref()
                            .map(|place| place.index as usize)
                            .or(number(&frames[*frame]));
                        (own.unwrap_or(order), *frame)
                    })
                    .collect(),
            ),
        }
    }
}

fn source<'a>(frame: &'a Frame, key: &str) -> Option<&'a Value> {
    let Value::Map(source) = frame.extras().get("source")? else { return None };
    source.get(key)
}

/// The number of a tile or a cell in a file of release 0.1.0, which has it only in the frame's name.
fn number(frame: &Frame) -> Option<usize> {
    let file = source(frame, "file")?.as_str()?;
    let is_grid =
        matches!(source(frame, "read"), Some(Value::Map(read)) if read.contains_key("grid"));
    let is_numbered =
        is_grid || [".tsx", ".tsj", ".tmx", ".tmj"].iter().any(|ending| file.ends_with(ending));
    source(frame, "name").filter(|_| is_numbered)?.as_str()?.rsplit_once('_')?.1.parse().ok()
}

/// How many names two paths share at their ends.
fn common_ending(a: &str, b: &str) -> usize {
    let names = |path| str::rsplit(path, ['/', '\\']);
    names(a).zip(names(b)).take_while(|(a, b)| a == b).count()
}

/// Whether frames lie side by side in an image, and are not the pages of an animated file.
fn is_sheet(frames: &[(usize, Option<Place>)]) -> bool {
    let is_page = |place: &Place| {
        [".aseprite", ".ase", ".gif"].iter().any(|ending| place.image.ends_with(ending))
    };
    let rects = HashSet::<_>::from_iter(
        frames
            .iter()
            .map(|(_, place)| place.as_ref().filter(|own| !is_page(own)).map(|own| own.rect)),
    );
    !rects.contains(&None) && (rects.len() > 1 || frames.len() == 1)
}

fn located(frames: &[(usize, Option<Place>)], scale: f32) -> Vec<Located> {
    let locate = |(frame, place): &(usize, Option<Place>)| {
        let [x, y, width, height] = place.as_ref()?.rect.map(|value| value as f32 * scale);
        let rect =
            Rect { min: Vec2::new(x, y).round(), max: Vec2::new(x + width, y + height).round() };
        Some(Located { frame: *frame, place: place.clone(), rect })
    };
    frames.iter().filter_map(locate).collect()
}

/// The scale at which the most frames are cells of the sprite's atlas, and how many are. It is not
/// 1 for art at another resolution than was fitted.
fn best_scale(frames: &[(usize, Option<Place>)], shown: &Shown) -> Option<(usize, f32)> {
    let first = frames.first().filter(|_| is_sheet(frames))?.1.as_ref()?;
    let cells = HashSet::<_>::from_iter(shown.cells);
    let ratios = shown.cells.iter().map(|cell| cell.width() as f32 / first.rect[2] as f32);
    let mut seen = HashSet::new();
    let scales = [1.0]
        .into_iter()
        .chain(ratios)
        .filter(|scale: &f32| scale.is_normal() && seen.insert(scale.to_bits()));
    let counted = scales.filter_map(|scale| {
        let all = located(frames, scale);
        let fits = |own: &Located| {
            scale == 1.0 || shown.size.is_none_or(|size| own.rect.max.cmple(size).all())
        };
        let matches = all.iter().filter(|own| cells.contains(&own.rect.as_urect())).count();
        (matches > 0 && all.iter().all(fits)).then_some((matches, scale))
    });
    counted.min_by_key(|(matches, _)| Reverse(*matches))
}
