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

/// The box around the pixels of a region that have over this share of its highest alpha.
pub fn bounds(image: &Image, region: Rect, share: f32) -> Option<Rect> {
    let region = check(image, region).ok()?;
    let alphas = alpha(image, region).ok()?;
    let (least, width) =
        ((f32::from(*alphas.iter().max()?) * share) as u8, region.width() as usize);
    let pixel = |index: usize| {
        let min = region.min.as_vec2() + Vec2::new((index % width) as f32, (index / width) as f32);
        Rect { min, max: min + 1.0 }
    };
    (0..alphas.len()).filter(|&index| alphas[index] > least).map(pixel).reduce(|a, b| a.union(b))
}

/// At how many points of a grid over a region a patch's collider differs from the pixels.
pub fn misses(image: &Image, Patch { picture, rect }: &Patch, region: Rect) -> usize {
    const SIDE: u32 = 12;
    let differs = |index: u32| {
        let share = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let at = region.min + share * region.size();
        let point = (at - rect.center()) / rect.size() * picture.size * Vec2::new(1.0, -1.0);
        let part = graze2d::contains(picture.shape.at([0.0; 2]).ok()?, point).ok()?;
        Some(part.is_some() != (image.get_color_at(at.x as u32, at.y as u32).ok()?.alpha() >= 0.5))
    };
    (0..SIDE * SIDE).filter(|&index| differs(index) == Some(true)).count()
}
