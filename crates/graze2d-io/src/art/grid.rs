//! Reads a plain image as one frame, as the pages of an animation, or as the cells of a grid.

use std::path::Path;

use image::ImageFormat;

use super::decode::Encoded;
use super::picture::{Blit, Sheet};
use super::{Art, Sprite, numbered};
use crate::import::Import;
use crate::{Animation, Error, Place, Result};

pub(super) fn read(
    path: &Path,
    bytes: Vec<u8>,
    format: ImageFormat,
    import: &mut Import,
) -> Result<Art> {
    let encoded = Encoded::new(path, bytes, format, None, import);
    let passes = encoded.passes();
    let pages: Vec<_> = match encoded.pages(import)? {
        Some(pages) => {
            pages.into_iter().map(|page| (Sheet::ready(page.image), page.duration)).collect()
        }
        None => vec![(Sheet::lazy(encoded, import)?, None)],
    };
    let whole = pages[0].0.size;
    let (size, corners) = match import.options.grid {
        Some(cell) => (cell, cut(whole, cell, import)?),
        None => (whole, vec![[0, 0]]),
    };

    let mut art = Art::default();
    for (sheet, duration) in &pages {
        for &corner in &corners {
            let name = numbered(path, art.sprites.len(), pages.len() * corners.len());
            let mut sprite = Sprite::new(path, name, size, None, import)?
                .with_blits(vec![Blit::new(sheet, corner, size)], import)?;
            let is_whole = pages.len() == 1 && import.options.grid.is_none();
            let place = (!is_whole).then(|| Place::of(path, art.sprites.len(), [corner, size]));
            sprite.frame = sprite.frame.with_duration(*duration).with_place(place);
            art.sprites.push(sprite);
        }
    }
    if pages.len() > 1 {
        art.animations.extend((0..corners.len()).map(|cell| {
            let frames = (cell..art.sprites.len()).step_by(corners.len());
            Animation::new(numbered(path, cell, corners.len()), frames).with_repeat(passes)
        }));
    }
    Ok(art)
}

/// The top left corners of a grid's cells.
pub(super) fn cut(whole: [u32; 2], cell: [u32; 2], import: &mut Import) -> Result<Vec<[u32; 2]>> {
    let (margin, spacing) = (import.options.margin, import.options.spacing);
    let [columns, rows] = starts(whole, cell, margin, spacing);
    let sizes = format!("{}x{} cells", cell[0], cell[1]);
    let image = format!("the {}x{} image", whole[0], whole[1]);
    let (Some(right), Some(bottom)) = (columns.last(), rows.last()) else {
        return Err(Error::new(format!("a grid of {sizes} does not fit in {image}")));
    };
    let [across, down] = [whole[0] - right - cell[0], whole[1] - bottom - cell[1]];
    if across.max(down) > margin.max(spacing) {
        import.warn(format!(
            "{sizes} do not divide {image}: {across} pixels at the right and {down} at the \
             bottom are left out"
        ));
    }
    import.spend(columns.len() * rows.len(), 8)?;
    Ok(rows.iter().flat_map(|&y| columns.iter().map(move |&x| [x, y])).collect())
}

/// Where each whole column and each whole row of a grid starts.
pub(super) fn starts(whole: [u32; 2], cell: [u32; 2], margin: u32, spacing: u32) -> [Vec<u32>; 2] {
    [0, 1].map(|axis| match whole[axis].checked_sub(cell[axis]) {
        Some(last) if cell[axis] > 0 => {
            (margin..=last).step_by(cell[axis].saturating_add(spacing) as usize).collect()
        }
        _ => Vec::new(),
    })
}
