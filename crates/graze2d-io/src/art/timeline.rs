//! Works out which frame of which Aseprite document each picture of a sheet shows, and from that
//! gives the sprites their slices and turns tags into animations.
//!
//! Tags and slices count a document's own frames. But a sheet may hold several documents, hold each
//! layer or tag apart, or leave out blank frames, and only the frames' names show this. Each export
//! of a document, a layer or a tag numbers its frames from 0.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Sprite;
use super::frame_names::{Name, has_word};
use super::slices::{self, Slice, Tag};
use crate::import::Import;
use crate::{Animation, Result};

/// Pictures that were exported together: of one document, and perhaps of one layer or tag.
struct Export {
    document: usize,
    layer: String,
    tag: Option<String>,
    /// Each picture's index in the sheet, by its frame number.
    pictures: BTreeMap<u32, usize>,
    /// The document's frame that has the number 0, if that is known.
    start: Option<u32>,
}

pub(super) struct Timeline {
    titles: Vec<String>,
    exports: Vec<Export>,
    tags: Vec<Tag>,
    /// Whether tags count the pictures that are there, as they did before Aseprite 1.2.35.
    tags_skip_blanks: bool,
}

impl Timeline {
    /// The timeline of one document whose frames are the pictures in order, as in an `.aseprite`
    /// file or another program's sheet.
    pub fn in_order(count: usize, tags: Vec<Tag>) -> Self {
        let pictures = (0..).zip(0..count).collect();
        let export =
            Export { document: 0, layer: String::new(), tag: None, pictures, start: Some(0) };
        Self { titles: vec![String::new()], exports: vec![export], tags, tags_skip_blanks: false }
    }

    pub fn from_names(
        names: &[&str],
        layers: &[String],
        tags: Vec<Tag>,
        tags_skip_blanks: bool,
    ) -> Self {
        let by_default = names.iter().map(|name| Name::by_default(name, layers));
        let by_default: Option<Vec<_>> = by_default.collect();
        let is_default = by_default.is_some();
        let Some(names) = by_default.or_else(|| Name::all_custom(names, layers, &tags)) else {
            return Self::in_order(names.len(), tags);
        };

        let mut timeline = Self { titles: Vec::new(), exports: Vec::new(), tags, tags_skip_blanks };
        let mut repeats = BTreeMap::<_, usize>::new();
        let mut exports = BTreeMap::new();
        let mut documents = BTreeMap::new();
        for (picture, name @ Name { title, layer, tag, number }) in names.iter().enumerate() {
            // A list of frames may hold two documents of one title.
            let copy = *repeats.entry(name).and_modify(|count| *count += 1).or_default();
            let export = *exports.entry((title, layer, tag, copy)).or_insert_with(|| {
                let document = *documents.entry((title, copy)).or_insert_with(|| {
                    timeline.titles.push(title.clone());
                    timeline.titles.len() - 1
                });
                let (layer, tag, pictures) = (layer.clone(), tag.clone(), BTreeMap::new());
                let start = tag.is_none().then_some(0);
                timeline.exports.push(Export { document, layer, tag, pictures, start });
                timeline.exports.len() - 1
            });
            timeline.exports[export].pictures.insert(*number, picture);
        }
        timeline.count_from_zero(is_default);

        // Custom names may have been misread, so fall back on the sheet's order if only that fits
        // the tags.
        let fits = |tag| (0..timeline.titles.len()).any(|document| timeline.may_own(document, tag));
        let fits_in_order = |tag: &Tag| (tag.to as usize) < names.len();
        if !is_default && !timeline.tags.iter().all(fits) && timeline.tags.iter().all(fits_in_order)
        {
            return Self::in_order(names.len(), timeline.tags);
        }
        timeline
    }

    /// Renumbers frames that were named from 1 or more, as by `{frame1}`. With the default names, a
    /// first number of 1 is likelier to mean that a blank frame was left out.
    fn count_from_zero(&mut self, is_default: bool) {
        let numbers = || self.exports.iter().flat_map(|export| export.pictures.keys().copied());
        let (first, last) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
        let reach = self.tags.iter().map(|tag| tag.to).max();
        let is_covered =
            self.tags.iter().any(|tag| tag.from == 0) && reach == Some(last.saturating_sub(1));
        let is_tagged = self.exports.iter().any(|export| export.tag.is_some());
        let fits_as_it_is = reach == Some(last) || is_tagged && first > 1;
        if first > 0 && !fits_as_it_is && (!is_default || is_covered) {
            for export in &mut self.exports {
                export.pictures = export.pictures.iter().map(|(n, &at)| (n - first, at)).collect();
            }
        }
    }

    /// Gives the sprites their slices, and makes an animation of each tag in each layer.
    pub fn apply(
        mut self,
        slices: &[Slice],
        sprites: &mut [Sprite],
        import: &mut Import,
    ) -> Result<Vec<Animation>> {
        import.spend(self.exports.len(), 16 * (self.tags.len() + slices.len()))?;
        // A document's tags are sorted by their start, the longer first.
        let key = |tag: &Tag| (tag.from, Reverse(tag.to));
        let follows = |a: &Tag, b: &Tag| key(a) <= key(b) && a.name != b.name;
        let owners = self.owners(&self.tags, follows, |document, tag| self.may_own(document, tag));
        for export in &mut self.exports {
            let mut tags = self.tags.iter().zip(&owners);
            let own =
                tags.find(|(tag, owner)| **owner == Some(export.document) && export.is_of(tag));
            if let Some((tag, _)) = own {
                // `{frame}` counts the whole document unless tags were exported apart.
                let is_whole = export.pictures.keys().all(|n| (tag.from..=tag.to).contains(n));
                let is_relative = export.pictures.keys().all(|&n| n <= tag.to - tag.from);
                export.start = Some(if is_whole && !is_relative { 0 } else { tag.from });
            }
        }
        if import.options.slices {
            self.apply_slices(slices, sprites, import)?;
        }

        let mut animations = Vec::new();
        for (tag, owner) in self.tags.iter().zip(owners) {
            match owner {
                Some(document) => animations.extend(self.animations(tag, document, import)?),
                None => import.warn(format!(
                    "tag {:?} is left out, since the sheet does not say which sprite has it; \
                     export with the tag name {{title}}-{{tag}}, or one sprite to a sheet",
                    tag.name
                )),
            }
        }
        Ok(animations)
    }

    fn animations(
        &self,
        tag: &Tag,
        document: usize,
        import: &mut Import,
    ) -> Result<Vec<Animation>> {
        // A tag that was exported apart plays its own pictures, and not an overlapping tag's.
        let is_apart = self.exports_of(document).any(|export| export.is_of(tag));
        let mut layers = BTreeMap::<&str, BTreeMap<u32, usize>>::new();
        for export in self.exports_of(document).filter(|export| !is_apart || export.is_of(tag)) {
            let counted = export.frames().zip(0..).map(|((frame, picture), place)| {
                (if self.tags_skip_blanks && export.tag.is_none() { place } else { frame }, picture)
            });
            let played =
                counted.filter(|(frame, _)| is_apart || (tag.from..=tag.to).contains(frame));
            layers.entry(&export.layer).or_default().extend(played);
        }
        let has_layers = layers.len() > 1;
        layers.retain(|_, frames| !frames.is_empty());
        let kept = layers.values().map(BTreeMap::len).max().unwrap_or(0);
        if kept == 0 || self.length(document).is_some_and(|length| tag.to >= length) {
            tag.warn_of_missing_frames(kept, import);
        }

        let is_shared = self.titles.len() > 1
            && self.tags.iter().filter(|other| other.name == tag.name).count() > 1;
        let title = if is_shared { format!("{}/", self.titles[document]) } else { String::new() };
        let animations = layers.into_iter().map(|(layer, frames)| {
            import.spend(frames.len(), 64)?;
            let layer = if has_layers { format!(" ({layer})") } else { String::new() };
            Ok(tag.animation(format!("{title}{}{layer}", tag.name), frames.into_values()))
        });
        animations.collect()
    }

    fn apply_slices(
        &self,
        all: &[Slice],
        sprites: &mut [Sprite],
        import: &mut Import,
    ) -> Result<()> {
        let may_own = |document, slice: &Slice| {
            let length = self.length(document).unwrap_or(u32::MAX);
            slice.keys.iter().all(|key| key.frame < length)
        };
        let owners = self.owners(all, |a, b| a.name != b.name, may_own);
        for export in &self.exports {
            let mut own = Vec::new();
            for (slice, &owner) in all.iter().zip(&owners) {
                let is_still = slice.keys.iter().all(|key| key.frame == 0);
                let remedy = match owner {
                    None => "which sprite has it; export one sprite to a sheet",
                    Some(owner) if owner != export.document => continue,
                    _ if export.start.is_none() && !is_still => {
                        "where the exported tag starts; export the list of tags too"
                    }
                    _ => {
                        own.push(slice);
                        continue;
                    }
                };
                let name = &slice.name;
                import.warn(format!(
                    "slice {name:?} is left out, since the sheet does not say {remedy}"
                ));
            }
            for (number, &picture) in &export.pictures {
                let frame = export.start.unwrap_or(0).saturating_add(*number);
                slices::apply(&own, frame, &mut sprites[picture], import)?;
            }
        }
        Ok(())
    }

    /// The document that owns each tag or slice, or `None` if that is not certain. Items are listed
    /// document by document, so the owner is certain if the earliest possible one is also the
    /// latest. `follows` says whether two neighbours can be of one document.
    fn owners<T>(
        &self,
        items: &[T],
        follows: impl Fn(&T, &T) -> bool,
        may_own: impl Fn(usize, &T) -> bool,
    ) -> Vec<Option<usize>> {
        let count = self.titles.len();
        if count == 1 {
            return vec![Some(0); items.len()];
        }
        let breaks = |at: usize| at > 0 && at < items.len() && !follows(&items[at - 1], &items[at]);
        let (mut low, mut high) = (0, count);
        let earliest = Vec::from_iter((0..items.len()).map(|at| {
            let from = low + usize::from(breaks(at));
            low = (from..count).find(|&document| may_own(document, &items[at])).unwrap_or(count);
            low
        }));
        let mut owners = Vec::from_iter((0..items.len()).rev().map(|at| {
            let below = high.saturating_sub(usize::from(breaks(at + 1)));
            let latest = (0..below).rfind(|&document| may_own(document, &items[at]));
            high = latest.map_or(0, |document| document + 1);
            latest.filter(|&document| document == earliest[at])
        }));
        owners.reverse();
        owners
    }

    fn may_own(&self, document: usize, tag: &Tag) -> bool {
        if self.exports.iter().any(|export| export.is_of(tag)) {
            return self.exports_of(document).any(|export| export.is_of(tag));
        }
        // With `{title}` in the tags' names, they all start with a title.
        let title_of = |tag: &Tag| {
            let titles = self.titles.iter().filter(|title| !title.is_empty());
            titles.filter(|&title| has_word(&tag.name, title)).max_by_key(|title| title.len())
        };
        match title_of(tag).filter(|_| self.tags.iter().all(|tag| title_of(tag).is_some())) {
            Some(title) => *title == self.titles[document],
            None => self.length(document).is_none_or(|length| tag.to < length),
        }
    }

    /// How many frames a document has. `None` if any of it was exported tag by tag.
    fn length(&self, document: usize) -> Option<u32> {
        let lasts = self.exports_of(document).map(|export| {
            export.pictures.keys().next_back().filter(|_| export.tag.is_none()).copied()
        });
        lasts.collect::<Option<Vec<_>>>()?.into_iter().max().map(|last| last.saturating_add(1))
    }

    fn exports_of(&self, document: usize) -> impl Iterator<Item = &Export> {
        self.exports.iter().filter(move |export| export.document == document)
    }
}

impl Export {
    /// Whether these pictures were exported for this tag: the names agree, and the tag is long
    /// enough to have them all.
    fn is_of(&self, tag: &Tag) -> bool {
        let is_named = |own: &str| {
            let title = tag.name.strip_suffix(own);
            title.is_some_and(|title| title.is_empty() || title.ends_with(['-', '/', ':']))
        };
        let fits = |last: u32| self.pictures.len() - 1 <= last as usize;
        self.tag.as_deref().is_some_and(is_named) && tag.to.checked_sub(tag.from).is_some_and(fits)
    }

    /// Each picture's frame in its document, and its index in the sheet. Empty if `start` is not
    /// known.
    fn frames(&self) -> impl Iterator<Item = (u32, usize)> {
        let pictures = self.pictures.iter();
        pictures.filter_map(|(number, &picture)| Some((self.start?.checked_add(*number)?, picture)))
    }
}
