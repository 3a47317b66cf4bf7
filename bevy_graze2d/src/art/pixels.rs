//! Reading a Bevy image.

use super::Lack;
use super::picture::Patch;
use bevy_color::{Alpha, ColorToPacked};
use bevy_image::Image;
use bevy_math::{IRect, IVec2, Rect, URect, Vec2};

/// The whole pixels of a region, if they can be read.
pub fn check(image: &Image, region: Rect) -> Result<URect, Lack> {
    let region = IRect::from_corners(region.min.round().as_ivec2(), region.max.round().as_ivec2());
    if region.min.cmplt(IVec2::ZERO).any() || region.max.as_uvec2().cmpgt(image.size()).any() {
        return Err(Lack::fault("its sprite shows a region outside the image"));
    }
    if image.data.is_none() {
        return Err(Lack::fault(
            "its image has no pixels here: it needs RenderAssetUsages::MAIN_WORLD",
        ));
    }
    Ok(region.as_urect())
}

/// The red, green, blue and alpha bytes of a region that passed [`check`], from the top.
pub fn rgba(image: &Image, region: URect) -> Result<Vec<u8>, Lack> {
    // The format of nearly every sprite is that of the default image, and is copied as it is.
    let is_rgba = image.texture_descriptor.format == Image::default().texture_descriptor.format;
    let bytes = image.data.as_deref().filter(|_| is_rgba).unwrap_or_default();
    let mut rgba = Vec::new();
    for y in region.min.y..region.max.y {
        let at = |x: u32| 4 * (y as usize * image.width() as usize + x as usize);
        if let Some(row) = bytes.get(at(region.min.x)..at(region.max.x)) {
            rgba.extend_from_slice(row);
            continue;
        }
        for x in region.min.x..region.max.x {
            rgba.extend(image.get_color_at(x, y)?.to_srgba().to_u8_array());
        }
    }
    Ok(rgba)
}

pub fn alpha(image: &Image, region: URect) -> Result<Vec<u8>, Lack> {
    Ok(rgba(image, region)?.as_chunks::<4>().0.iter().map(|pixel| pixel[3]).collect())
}

/// Whether a region has something visible along each of its sides, as a trimmed frame has.
pub fn is_tight(image: &Image, region: Rect) -> bool {
    let Ok(URect { min, max }) = check(image, region) else { return false };
    let sides = [
        URect::new(min.x, min.y, max.x, min.y + 1),
        URect::new(min.x, min.y, min.x + 1, max.y),
        URect::new(min.x, max.y.saturating_sub(1), max.x, max.y),
        URect::new(max.x.saturating_sub(1), min.y, max.x, max.y),
    ];
    sides
        .into_iter()
        .all(|side| alpha(image, side).is_ok_and(|side| side.iter().any(|&alpha| alpha > 0)))
}

/// At how many points of a grid a patch's collider differs from the pixels that it lies on.
pub fn misses(image: &Image, Patch { picture, rect }: &Patch) -> usize {
    const SIDE: u32 = 12;
    let differs = |index: u32| {
        let share = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let pixel = (rect.min + share * rect.size()).as_uvec2();
        let point = (share - 0.5) * picture.size * Vec2::new(1.0, -1.0);
        let part = graze2d::contains(picture.shape.at([0.0; 2]).ok()?, point).ok()?;
        Some(part.is_some() != (image.get_color_at(pixel.x, pixel.y).ok()?.alpha() >= 0.5))
    };
    (0..SIDE * SIDE).filter(|&index| differs(index) == Some(true)).count()
}
