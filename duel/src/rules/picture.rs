//! A picture, and the rule that says which of its pixels are solid.

use std::rc::Rc;

use anyhow::{Result, ensure};
use graze2d_fit::{Background, Mask, Settings};
use graze2d_io::Frame;

use crate::art::Sheet;

/// The lowest alphas that may count as solid, after the automatic one.
const ALPHA_STEPS: [u8; 6] = [1, 32, 64, 128, 192, 255];

#[derive(Clone)]
pub struct Picture {
    /// What is drawn: the original, with any background colour made clear.
    pub sheet: Rc<Sheet>,
    pub mask: Rc<Mask>,
    /// The alpha and background that gave the mask.
    pub settings: Settings,
    original: Rc<Sheet>,
}

impl Picture {
    /// Takes the colour of the border as the background, if nothing else is clear.
    pub fn new(sheet: Sheet) -> Result<Picture> {
        let plain = Picture::read(Rc::new(sheet), Settings::default())?;
        ensure!(plain.mask.solid_count() > 0, "the picture is blank: every pixel is clear");
        Ok(plain.with_other_background().unwrap_or(plain))
    }

    fn read(original: Rc<Sheet>, settings: Settings) -> Result<Picture> {
        let ([width, height], pixels) = (original.size, original.frame(0));
        let mask = Mask::from_rgba(width, height, pixels.as_flattened(), &settings)?;
        let is_background =
            |x, y, [.., alpha]: [u8; 4]| alpha >= mask.alpha() && !mask.is_solid(x, y);
        let sheet = if settings.background() == Background::None {
            original.clone()
        } else {
            Rc::new(original.cleared(is_background))
        };
        Ok(Picture { sheet, mask: Rc::new(mask), settings, original })
    }

    pub fn has_clear_border(&self) -> bool {
        self.settings.background() != Background::None
    }

    /// The picture with the colour of its border solid if that was clear, and the other way round.
    pub fn with_other_background(&self) -> Result<Picture> {
        let background = if self.has_clear_border() { Background::None } else { Background::Auto };
        let other =
            Picture::read(self.original.clone(), self.settings.with_background(background))?;
        ensure!(other.mask.solid_count() > 0, "the picture is all of the border's colour");
        ensure!(
            self.has_clear_border() || other.mask != self.mask,
            "the picture has clear pixels, so no colour is taken as its background"
        );
        Ok(other)
    }

    /// The picture with the next alpha threshold that leaves a solid pixel, and at last the
    /// automatic one.
    pub fn with_next_alpha(&self) -> Result<Picture> {
        let automatic = Settings::default().with_background(self.settings.background());
        for alpha in ALPHA_STEPS.into_iter().filter(|&alpha| Some(alpha) > self.settings.alpha()) {
            let next = Picture::read(self.original.clone(), automatic.with_alpha(alpha))?;
            if next.mask.solid_count() > 0 {
                return Ok(next);
            }
        }
        Picture::read(self.original.clone(), automatic)
    }

    /// Fits as `graze fit` does. The frame records the settings, by which `graze show` finds the
    /// same solid pixels.
    pub fn fit(&self, name: &str, mode: graze2d_fit::Mode) -> Result<Frame> {
        let (size, rgba) = (self.original.size, self.original.frame(0).as_flattened());
        Ok(Frame::fit(name, size, rgba, &self.settings.with_mode(mode))?)
    }
}
