//! Fitting from pixels. It needs no [`Context`](crate::Context), so a binding can ship it apart.

pub use graze2d_fit::{Background, Bound, Mode, Symmetry};
use graze2d_fit::{Fit, Mask};

use crate::parts::parts_of;
use crate::records::Point;
use crate::{Error, Part, Result};

#[derive(Clone, Copy)]
pub struct Settings {
    /// `None` is the library's default.
    pub mode: Option<Mode>,
    pub bound: Bound,
    pub symmetry: Symmetry,
    pub background: Background,
    pub alpha: Option<u32>,
    pub pivot: Option<Point>,
}

/// Keeps the last fit, whose parts it lends.
#[derive(Default)]
pub struct Fitter(Option<Fit>);

impl Fitter {
    /// The parts, the pivot and the match.
    pub fn fit(
        &mut self,
        size: [u32; 2],
        rgba: &[u8],
        settings: Settings,
    ) -> Result<(Vec<Part<'_>>, Point, f32)> {
        let Settings { mode, bound, symmetry, background, alpha, pivot } = settings;
        let mut settings = graze2d_fit::Settings::new(mode.unwrap_or_default());
        settings = settings.with_bound(bound).with_symmetry(symmetry).with_background(background);
        settings = pivot.map_or(settings, |pivot| settings.with_pivot(pivot));
        if let Some(alpha) = alpha {
            let too_high = |_| Error(format!("the alpha must be from 1 to 255, not {alpha}"));
            settings = settings.with_alpha(alpha.try_into().map_err(too_high)?);
        }
        let mask = Mask::from_rgba(size[0], size[1], rgba, &settings)?;
        let fit = self.0.insert(graze2d_fit::fit(&mask, &settings)?);
        Ok((parts_of(fit.shape())?, fit.pivot(), fit.score() as f32))
    }
}
