//! Chooses the frames of a collider file that a sprite shows, and lays them on its image.

use super::picture::{Patch, Picture};
use super::sheets::{Located, Sheet};
use super::{Lack, pixels};
use crate::bodies::vec2;
use bevy_image::Image;
use bevy_math::{Rect, UVec2, Vec2};
use graze2d_io::{Colliders, Place};
use std::collections::HashMap;

/// The pictures of one file's frames, by the frame and by the place that it is laid at.
#[derive(Default)]
pub struct Pictures(HashMap<(usize, Option<Layout>), Result<Picture, Lack>>);

/// A place's size, trim and rotation.
type Layout = ([u32; 2], [i32; 2], u32);

pub enum Found {
    Patches(Vec<Patch>),
    /// A picture that is not the sprite's, and is drawn as if it were the whole image.
    Alone(Picture),
}

/// What a sprite shows of its image.
pub struct Cell<'a> {
    /// Its atlas's cell, or else its whole image, and the part of that in its `rect`. `None` if the
    /// image's size is not known.
    pub rects: Option<[Rect; 2]>,
    pub index: Option<usize>,
    pub image: Option<&'a Image>,
}

pub struct Frames<'a> {
    pub colliders: &'a Colliders,
    pub pictures: &'a mut Pictures,
}

impl Frames<'_> {
    pub fn index(&self, name: Option<&str>) -> Result<usize, Lack> {
        let missing = |name| Lack::Fault(format!("its collider file has no frame named {name:?}"));
        name.map_or(Ok(0), |name| self.colliders.frame_index(name).ok_or_else(|| missing(name)))
    }

    pub fn picture(&mut self, index: usize, place: Option<&Place>) -> Result<Picture, Lack> {
        let frame = self.colliders.frames().get(index).ok_or_else(|| self.missing(index))?;
        let layout = place.map(|own| ([own.rect[2], own.rect[3]], own.trim, own.rotation));
        self.pictures.0.entry((index, layout)).or_insert_with(|| Picture::new(frame, place)).clone()
    }

    fn missing(&self, index: usize) -> Lack {
        let count = self.colliders.frames().len();
        Lack::Fault(format!("its collider file has no frame {index}: it has {count}, from 0"))
    }

    pub fn find(&mut self, name: Option<&str>, sheet: &Sheet, cell: &Cell) -> Result<Found, Lack> {
        let named = name.map(|_| self.index(name)).transpose()?;
        match (sheet, named, cell.rects) {
            (Sheet::Located(all), _, Some(rects)) => self.among(all, named, rects, cell),
            (_, Some(frame), _) => self.stretched(frame, cell, false),
            (Sheet::Located(all), None, None) => {
                self.stretched(all.first().map_or(0, |own| own.frame), cell, false)
            }
            (Sheet::Missing, ..) => Err(Lack::fault(
                "its collider file has no frame of its image: fit that, or use Collider::from_frame",
            )),
            (Sheet::Numbered(frames), ..) => {
                let index = cell.index.unwrap_or(frames.keys().next().copied().unwrap_or(0));
                let has_gaps = frames.keys().next_back().is_some_and(|&last| last >= frames.len());
                match frames.get(&index) {
                    Some(&frame) => self.stretched(frame, cell, cell.index.is_some()),
                    None if has_gaps => Ok(Found::Patches(Vec::new())),
                    None => Err(self.missing(index)),
                }
            }
        }
    }

    /// For an image in which frames are known to lie.
    fn among(
        &mut self,
        all: &[Located],
        named: Option<usize>,
        rects @ [_, region]: [Rect; 2],
        cell: &Cell,
    ) -> Result<Found, Lack> {
        // A packer gives identical pictures one rectangle.
        let rank = |own: &&Located| {
            (
                Some(own.frame) != named,
                own.place.as_ref().map(|own| own.index as usize) != cell.index,
            )
        };
        let shown = rects
            .iter()
            .rev()
            .find_map(|&rect| all.iter().filter(|own| own.rect == rect).min_by_key(rank));
        let size = |frame: usize| self.colliders.frames()[frame].size();
        let chosen = match (named, shown) {
            (Some(frame), Some(shown)) if size(frame) == size(shown.frame) => vec![(frame, shown)],
            (Some(frame), Some(_)) => return Ok(Found::Alone(self.picture(frame, None)?)),
            (Some(frame), None) => {
                match all.iter().find(|own| own.frame == frame && own.place.is_none()) {
                    Some(whole) => vec![(frame, whole)],
                    None => return self.stretched(frame, cell, false),
                }
            }
            (None, Some(shown)) => vec![(shown.frame, shown)],
            (None, None) => {
                let met = all.iter().filter(|own| !own.rect.intersect(region).is_empty());
                met.map(|own| (own.frame, own)).collect()
            }
        };
        let patches = chosen
            .into_iter()
            .map(|(frame, at)| Ok(self.picture(frame, at.place.as_ref())?.at(at.rect)));
        Ok(Found::Patches(patches.collect::<Result<_, Lack>>()?))
    }

    /// Lays a frame on the cell by their sizes alone. If they have nothing in common, that is a
    /// fault only where the frame `must_match`.
    fn stretched(&mut self, index: usize, cell: &Cell, must_match: bool) -> Result<Found, Lack> {
        let whole = self.picture(index, None)?;
        let Some(rects @ [outer, _]) = cell.rects.filter(|_| whole.size.min_element() > 0.0) else {
            return Ok(Found::Alone(whole));
        };
        let frame = &self.colliders.frames()[index];
        // The sheet may have been packed again, with the frame trimmed as before but turned or not.
        let mut pictures = vec![whole.clone()];
        let is_packed = |own: &Place| own.rotation != 0 || own.rect[2..] != frame.size();
        let place = frame.place();
        let is_unplaced = place.is_none() && cell.index.is_some();
        if let Some(mut place) = place.filter(is_packed) {
            pictures.push(self.picture(index, Some(&place))?);
            place.rotation = if place.rotation == 0 { 90 } else { 0 };
            place.rect.swap(2, 3);
            pictures.push(self.picture(index, Some(&place))?);
        }
        let best = |is_like: fn(Vec2, Vec2) -> bool| {
            rects.iter().find_map(|&rect| {
                let like = pictures.iter().filter(|own| is_like(own.size, rect.size()));
                let patches = like.map(|own| {
                    own.clone().at(if own.size == whole.size {
                        rect
                    } else {
                        rescaled(own.size, rect)
                    })
                });
                likeliest(patches.collect(), cell.image, rect)
            })
        };
        let inferred = || {
            let mut patches = Vec::from_iter(best(has_proportions));
            if let Some(image) = cell.image.filter(|_| is_unplaced) {
                patches.extend(self.as_packed(index, image, outer));
            }
            likeliest(patches, cell.image, outer)
        };
        match best(|a, b| a == b).or_else(inferred) {
            Some(patch) => Ok(Found::Patches(vec![patch])),
            None if must_match => Err(Lack::Fault(format!(
                "its frame {:?} is {} and its atlas's cell {}: run `graze fit --update` on the file",
                frame.name(),
                UVec2::from(frame.size()),
                outer.size()
            ))),
            None => Ok(Found::Alone(whole)),
        }
    }

    /// A file of release 0.1.0 does not say how a frame was trimmed or turned, but its collider shows
    /// that, beside the cell's pixels.
    fn as_packed(&mut self, index: usize, image: &Image, cell: Rect) -> Option<Patch> {
        let [width, height] = self.colliders.frames()[index].size();
        let (visible, solid) =
            (pixels::bounds(image, cell, 0.0)?, pixels::bounds(image, cell, 0.5)?);
        // A packer may leave a margin of a pixel or two as it trims.
        let is_cut = |size: Vec2| {
            cell.size().cmple(size).all() && visible.size().abs_diff_eq(cell.size(), 4.0)
        };
        let lay = |rotation| {
            let mut place = Place::default();
            place.rotation = rotation;
            place.rect = if rotation == 0 { [0, 0, width, height] } else { [0, 0, height, width] };
            let picture = self.picture(index, Some(&place)).ok()?;
            if picture.size == cell.size() {
                return Some(picture.at(cell));
            }
            let bounds = picture.shape.bounds()?;
            let bounds = Rect { min: vec2(bounds.min), max: vec2(bounds.max) };
            // A fit may stray from its pixels on each side.
            let slack = 3.0 + 0.1 * solid.size().max_element();
            let center = solid.center() - bounds.center() * Vec2::new(1.0, -1.0);
            let rect = Rect::from_center_size(center, picture.size);
            (bounds.size().abs_diff_eq(solid.size(), slack) && is_cut(picture.size))
                .then(|| picture.at(rect))
        };
        likeliest([0, 90, 270].into_iter().filter_map(lay).collect(), Some(image), cell)
    }
}

/// The patch that best matches a region's pixels, which are read only if there is a choice.
fn likeliest(patches: Vec<Patch>, image: Option<&Image>, region: Rect) -> Option<Patch> {
    let image = image.filter(|_| patches.len() > 1);
    patches.into_iter().min_by_key(|own| image.map(|image| pixels::misses(image, own, region)))
}

/// Where a trimmed picture lies on its cell at another resolution. Each was trimmed to its own faint
/// edge, so a round scale that comes within two pixels is truer than the ratio of their sizes.
fn rescaled(size: Vec2, cell: Rect) -> Rect {
    let ratio = cell.size().element_sum() / size.element_sum();
    let round = |ratio: f32| (2.0 * ratio).round() / 2.0;
    let scale = if ratio < 1.0 { round(ratio.recip()).recip() } else { round(ratio) };
    let is_near = (size * scale).abs_diff_eq(cell.size(), 2.0 * scale.max(1.0));
    if is_near { Rect::from_center_size(cell.center(), size * scale) } else { cell }
}

/// Whether one size is the other at another resolution, to the two pixels by which trims differ.
fn has_proportions(a: Vec2, b: Vec2) -> bool {
    a.perp_dot(b).abs() < 2.0 * a.max(b).max_element()
}
