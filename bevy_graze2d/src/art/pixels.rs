//! Fitting to a Bevy image.

use super::Lack;
use super::figure::Picture;
use bevy_color::ColorToPacked;
use bevy_image::Image;
use bevy_math::{IRect, IVec2};
use graze2d_fit::Settings;
use graze2d_io::Frame;

pub fn fit(image: &Image, region: IRect, settings: &Settings) -> Result<Picture, Lack> {
    if region.min.cmplt(IVec2::ZERO).any() || region.max.as_uvec2().cmpgt(image.size()).any() {
        return Err(Lack::fault("its sprite shows a region outside the image"));
    }
    if image.data.is_none() {
        return Err(Lack::fault(
            "its image has no pixels here: it needs RenderAssetUsages::MAIN_WORLD",
        ));
    }
    let region = region.as_urect();
    let mut rgba = Vec::new();
    for y in region.min.y..region.max.y {
        for x in region.min.x..region.max.x {
            rgba.extend(image.get_color_at(x, y)?.to_srgba().to_u8_array());
        }
    }
    let frame = Frame::fit("", region.size().to_array(), &rgba, settings)?;
    Picture::new(frame.shape(), region.size().as_vec2(), frame.pivot().into())
}
