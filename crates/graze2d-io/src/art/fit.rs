//! Fits a collider to each sprite, and joins it with the parts that the artist drew.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use graze2d::Shape;
use graze2d_fit::{Background, Mask, Settings};

use super::{Art, Image, Sprite};
use crate::{Colliders, Error, Frame, Result};

impl Art {
    /// Fits every sprite, and gives the frames and animations that `graze fit` would.
    ///
    /// # Errors
    /// Those of [`Sprite::fit`].
    pub fn fit(&self, settings: &Settings) -> Result<Colliders> {
        let (mut colliders, cache) = (Colliders::new(), FitCache::default());
        for sprite in &self.sprites {
            let mut frame = cache.fit(sprite, settings, None)?;
            // Names are unique only within a file, and a map's tilesets are several.
            let numbered = (2..).map(|number| format!("{} ({number})", sprite.name()));
            let mut names = [sprite.name().into()].into_iter().chain(numbered);
            frame.name =
                names.find(|name| colliders.frame_index(name).is_none()).unwrap_or_default();
            colliders.push_frame(frame)?;
        }
        for animation in &self.animations {
            colliders.push_animation(animation.clone())?;
        }
        Ok(colliders)
    }
}

impl Sprite {
    /// The sprite's frame, with a collider: parts fitted to the picture, and then the parts that
    /// the artist drew, all about the sprite's own pivot. A sprite that [is drawn](Self::is_drawn)
    /// has only the drawn parts.
    ///
    /// # Errors
    /// The image is damaged, or [`Frame::fit`] fails. A pivot in the settings cannot move drawn
    /// parts: give that to [`ReadOptions::with_pivot`](crate::ReadOptions::with_pivot).
    pub fn fit(&self, settings: &Settings) -> Result<Frame> {
        FitCache::default().fit(self, settings, None)
    }

    /// The sprite's frame as [`fit`](Self::fit) gives it with the default settings. The first call
    /// runs the fit. If that fails, this is the frame [as drawn](Self::drawn).
    pub fn frame(&self) -> &Frame {
        let fit = || self.fit(&Settings::default()).ok();
        self.fitted.get_or_init(fit).as_ref().unwrap_or(&self.frame)
    }

    /// The sprite's picture, and the mask of the pixels that [`fit`](Self::fit) takes as solid.
    ///
    /// # Errors
    /// The image is damaged, or the settings are not valid.
    pub fn pixels(&self, settings: &Settings) -> Result<(Image, Mask)> {
        let image @ Image { size: [width, height], .. } = self.image()?;
        let mask =
            Mask::from_rgba(width, height, &image.rgba, &self.with_sheet_background(settings));
        Ok((image, mask.map_err(|cause| Error::new(cause).in_file(&self.file))?))
    }

    /// The settings, with an automatic background judged from the whole sheet. A frame's own
    /// border would mislead where the sprite fills its cell.
    fn with_sheet_background(&self, settings: &Settings) -> Settings {
        if settings.background() == Background::Auto
            && let (Some(sheet), [blit]) = (self.sheet(), &self.picture.blits[..])
        {
            return settings
                .with_background(*blit.sheet.background.get_or_init(|| background_of(sheet)));
        }
        *settings
    }
}

/// Fits sprites, and those that have the same solid pixels, pivot and settings only once. Threads
/// may share it.
#[derive(Debug, Default)]
pub struct FitCache(Mutex<BTreeMap<[u64; 2], Slot>>);

/// One fit. A thread that needs it while it is being made waits for it.
type Slot = Arc<OnceLock<Result<Frame>>>;

impl FitCache {
    /// Gives what [`Sprite::fit`] does. If you have the `mask` that [`Sprite::pixels`] gives for
    /// these settings, it saves painting the sprite again.
    pub fn fit(&self, sprite: &Sprite, settings: &Settings, mask: Option<&Mask>) -> Result<Frame> {
        let in_sprite =
            |error: Error| error.at(format!("frame {:?}", sprite.name())).in_file(&sprite.file);
        let drawn = &sprite.frame;
        let pivot = settings.pivot().unwrap_or(drawn.pivot);
        if pivot != drawn.pivot && !drawn.shape.parts().is_empty() {
            let cause = "it has drawn parts, so its pivot must be set by `ReadOptions::with_pivot`";
            return Err(in_sprite(Error::new(cause)));
        }
        let mut frame = Frame { pivot, ..drawn.clone() };
        if sprite.is_drawn || drawn.size.contains(&0) {
            return Ok(frame);
        }
        let mask = match mask {
            Some(mask) => mask,
            None => &sprite.pixels(settings).map(|(_, mask)| mask)?,
        };
        let keyed = sprite.with_sheet_background(settings).with_pivot(pivot);
        let fitted = self.fit_once(mask, &keyed).map_err(in_sprite)?;
        frame.shape = match drawn.shape.parts() {
            [] => fitted.shape,
            slices => Shape::new(fitted.shape.parts().iter().chain(slices).cloned())
                .map_err(|cause| in_sprite(Error::new(cause)))?,
        };
        frame.extras.extend(fitted.extras);
        frame.record_fit(settings);
        Ok(frame)
    }

    fn fit_once(&self, mask: &Mask, settings: &Settings) -> Result<Frame> {
        // With 128 bits, no two different inputs share a key.
        let key = [0, 1].map(|half: u8| {
            let mut hasher = DefaultHasher::new();
            (half, mask, format!("{settings:?}")).hash(&mut hasher);
            hasher.finish()
        });
        let slot =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(|| Frame::fit_mask(String::new(), mask, settings)).clone()
    }
}

/// The colour that an automatic background clears in an image.
fn background_of(Image { size: [width, height], rgba }: &Image) -> Background {
    let settings = Settings::default().with_alpha(1).with_background(Background::Auto);
    let cleared = Mask::from_rgba(*width, *height, rgba, &settings).ok().and_then(|mask| {
        (0..).zip(rgba.as_chunks().0).find_map(|(at, &[red, green, blue, alpha])| {
            (alpha > 0 && !mask.is_solid(at % width, at / width)).then_some([red, green, blue])
        })
    });
    cleared.map_or(Background::None, Background::Color)
}
