//! Reads libGDX and Spine atlases, in the old dialect (`xy`, `size`, `orig`, `offset`) and the new
//! (`bounds`, `offsets`).
//!
//! A line with no colon names a page's image if it is the first or follows a blank line, and
//! otherwise a region. The `key: values` lines after it describe it.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Entry, Pixels, Texture, open_image, turned};
use crate::art::linked_image::open_sheet;
use crate::import::xml::Attribute;
use crate::import::{self, Import, PIXEL_EXTENSIONS, linked};
use crate::{Animation, Art, Error, Result, Value};

/// A page or a region.
struct Section<'a> {
    name: &'a str,
    line: usize,
    /// Each key's line and values.
    keys: BTreeMap<&'a str, (usize, &'a str)>,
}

/// Spine adds `.txt` for Unity, which knows no other extension for text.
pub(in crate::art) fn has_extension(path: &Path) -> bool {
    let extension = import::extension(path);
    extension == "atlas"
        || extension == "txt" && import::extension(&path.with_extension("")) == "atlas"
}

/// Whether a text is meant as such an atlas. Other engines use the extension too.
pub(in crate::art) fn is_atlas(text: &str) -> bool {
    lines(text).any(|line| match line.split_once(':') {
        Some((key, _)) => matches!(key.trim(), "xy" | "bounds"),
        None => names_image(line),
    })
}

/// Java, whose reader sets the rules, ends a line at a lone carriage return too.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r')).map(str::trim)
}

fn names_image(line: &str) -> bool {
    let extension = import::extension(Path::new(line));
    PIXEL_EXTENSIONS.iter().chain(&["jpg", "jpeg"]).any(|known| *known == extension)
}

pub(in crate::art) fn read(path: &Path, text: &str, import: &mut Import) -> Result<Art> {
    if !is_atlas(text) {
        return Err(Error::unrecognized("not a libGDX or Spine atlas"));
    }
    import.spend(lines(text).count(), 128)?;
    let pages = pages(text);
    let mut art = Art::default();
    let mut runs = BTreeMap::<&str, Vec<_>>::new();
    for (page, regions) in &pages {
        let size = page
            .values("size")?
            .map(|size| size.map(|Pixels(side)| side))
            .filter(|size| *size != [0; 2]);
        // With several pages, the image that has the atlas's name is only the first of them.
        let texture = if pages.len() == 1 {
            open_image(path, Some(page.name), size, import)?
        } else {
            let image = linked(path, page.name);
            let sheet = open_sheet(&image, None, import)?;
            Texture::new(image, sheet, size, import)
        };
        let scale = page.values::<f64, 1>("scale")?.filter(|&scale| scale != [1.0]);
        for (place, region) in regions.iter().enumerate() {
            let index =
                region.values::<i32, 1>("index")?.map(|[index]| index).filter(|&index| index >= 0);
            if let Some(index) = index {
                runs.entry(region.name).or_default().push((index, art.sprites.len()));
            }
            let mut sprite = region.entry(index)?.into_sprite(path, &texture, place, import)?;
            sprite
                .frame
                .properties
                .extend(scale.map(|[scale]| ("scale".into(), Value::Float(scale))));
            art.sprites.push(sprite);
        }
    }
    if art.sprites.is_empty() {
        return Err(Error::new("the atlas has no regions"));
    }
    for (name, mut frames) in runs.into_iter().filter(|(_, frames)| frames.len() > 1) {
        frames.sort_unstable();
        art.animations.push(Animation::new(name, frames.into_iter().map(|(_, frame)| frame)));
    }
    Ok(art)
}

/// Each page with its regions. A blank line that an editor put before a region starts no page.
fn pages(text: &str) -> Vec<(Section<'_>, Vec<Section<'_>>)> {
    let mut sections: Vec<(bool, Section)> = Vec::new();
    let mut follows_blank = true;
    for (line, text) in (1..).zip(lines(text)) {
        match (text.split_once(':'), sections.last_mut()) {
            _ if text.is_empty() => follows_blank = true,
            (Some((key, values)), Some((_, last))) => {
                last.keys.insert(key.trim(), (line, values.trim()));
                follows_blank = false;
            }
            (Some(_), None) => {}
            (None, _) => {
                sections.push((
                    std::mem::take(&mut follows_blank),
                    Section { name: text, line, keys: BTreeMap::new() },
                ));
            }
        }
    }
    let mut pages: Vec<(_, Vec<_>)> = Vec::new();
    for (follows_blank, section) in sections {
        let is_placed = ["xy", "bounds"].iter().any(|key| section.keys.contains_key(key));
        match pages.last_mut() {
            Some((_, regions)) if is_placed || !(follows_blank || names_image(section.name)) => {
                regions.push(section)
            }
            _ => pages.push((section, Vec::new())),
        }
    }
    pages
}

impl Section<'_> {
    fn values<T: Attribute, const N: usize>(&self, key: &str) -> Result<Option<[T; N]>> {
        let Some(&(line, text)) = self.keys.get(key) else { return Ok(None) };
        let values: Option<Vec<T>> = text.split(',').take(N + 1).map(T::parse).collect();
        let refuse = || {
            let each = if N == 1 { String::new() } else { format!("{N} values, each ") };
            Error::new(format!("line {line}: `{key}` must be {each}{}, not {text:?}", T::EXPECTED))
        };
        values.and_then(|values| values.try_into().ok()).map(Some).ok_or_else(refuse)
    }

    /// A region's frame. An index joins its name, as it did in the name of the packed file.
    fn entry(&self, index: Option<i32>) -> Result<Entry> {
        let both = |new, old: [&str; 2]| -> Result<[Option<[f64; 2]>; 2]> {
            Ok(match self.values(new)? {
                Some([a, b, c, d]) => [Some([a, b]), Some([c, d])],
                None => [self.values(old[0])?, self.values(old[1])?],
            })
        };
        let refuse = |cause: &str| {
            Error::new(cause).at(format!("line {}: region {:?}", self.line, self.name))
        };
        let [Some(corner), Some(size)] = both("bounds", ["xy", "size"])? else {
            return Err(refuse("it needs `bounds`, or `xy` and `size`"));
        };
        let [offset, whole] = both("offsets", ["offset", "orig"])?;
        let ([left, bottom], whole) =
            (offset.unwrap_or_default(), whole.filter(|size| *size != [0.0; 2]).unwrap_or(size));
        let pixels = |[x, y]: [f64; 2]| {
            let [x, y] =
                [x, y].map(|value| Pixels::try_from(value).map_err(|cause| refuse(&cause)));
            Ok::<_, Error>([x?.0, y?.0])
        };
        let rotation = self.keys.get("rotate").map_or("0", |&(_, text)| text);
        let degrees = i32::parse(rotation)
            .or(bool::parse(rotation).map(|is_turned| 90 * i32::from(is_turned)));
        let degrees = degrees.filter(|degrees| degrees % 90 == 0);
        let degrees =
            degrees.ok_or_else(|| refuse("`rotate` must be true, false or a multiple of 90"))?;
        // The degrees are counter-clockwise, and the offset is from the bottom.
        let turns = (degrees / -90).rem_euclid(4) as u32;
        Ok(Entry {
            name: index.map_or(self.name.into(), |index| format!("{}_{index}", self.name)),
            corner: pixels(corner)?,
            stored: turned(pixels(size)?, turns % 2 == 1),
            turns,
            trim: [left, whole[1] - size[1] - bottom],
            untrimmed: Some(pixels(whole)?),
            pivot: None,
        })
    }
}
