//! From pixels to a frame: the one path that the command, the Bevy plugin and games share.

use graze2d_fit::{Background, Bound, Mask, Mode, Settings, Symmetry};

use crate::{Error, Frame, Properties, Result, Value};

impl Frame {
    /// Fits a collider to rows of red, green, blue and alpha bytes, from the top.
    ///
    /// The frame's extras record the settings under `fit` and the result under `match`, as
    /// `graze fit` does. For art in a file, `Art::fit` also heeds its pivots, trim and slices.
    ///
    /// ```
    /// use graze2d_fit::Settings;
    /// use graze2d_io::Frame;
    ///
    /// let frame = Frame::fit("crate", [8, 4], &[255; 8 * 4 * 4], &Settings::default())?;
    /// assert_eq!(frame.shape().bounds().map(|bounds| bounds.max.into()), Some([4.0, 2.0]));
    /// # Ok::<(), graze2d_io::Error>(())
    /// ```
    ///
    /// # Errors
    /// The settings are not valid, the bytes are not of that size, or the picture is too detailed.
    pub fn fit(
        name: impl Into<String>,
        [width, height]: [u32; 2],
        rgba: &[u8],
        settings: &Settings,
    ) -> Result<Self> {
        let mask = Mask::from_rgba(width, height, rgba, settings).map_err(Error::new)?;
        Self::fit_mask(name.into(), &mask, settings)
    }

    pub(crate) fn fit_mask(name: String, mask: &Mask, settings: &Settings) -> Result<Self> {
        let fit = graze2d_fit::fit(mask, settings).map_err(Error::new)?;
        let (pivot, score) = (fit.pivot(), fit.score());
        let mut frame = Self::new(name, [mask.width(), mask.height()], pivot, fit.into_shape());
        frame.record_fit(settings);
        frame.extras.insert("match".into(), Value::Float((score * 1e4).round() / 1e4));
        Ok(frame)
    }

    /// Records the settings by the names of the command's flags.
    pub(crate) fn record_fit(&mut self, settings: &Settings) {
        let yes = || Value::Bool(true);
        let text = |text: &str| Value::String(text.into());
        let mode = match settings.mode() {
            // The decimal that was written, not the `f32` that is nearest to it.
            Mode::Match(target) => {
                target.to_string().parse().ok().map(|target| ("match", Value::Float(target)))
            }
            Mode::Exact => Some(("exact", yes())),
            Mode::Vertices(count) => Some(("vertices", Value::Int(count.into()))),
            Mode::Circles(count) => Some(("circles", Value::Int(count.into()))),
            Mode::Capsules(count) => Some(("capsules", Value::Int(count.into()))),
            Mode::Hull => Some(("hull", yes())),
            _ => None,
        };
        let bound = match settings.bound() {
            Bound::Cover => Some(("cover", yes())),
            Bound::Inside => Some(("inside", yes())),
            _ => None,
        };
        let symmetry = text(if settings.symmetry() == Symmetry::Off { "off" } else { "auto" });
        let alpha = settings.alpha();
        let alpha = alpha.map(|alpha| ("alpha", Value::Int(alpha.into())));
        let background = match settings.background() {
            Background::Color([r, g, b]) => Some(text(&format!("#{r:02x}{g:02x}{b:02x}"))),
            Background::Auto => Some(text("auto")),
            _ => None,
        };
        let background = background.map(|colour| ("background", colour));
        let keys = [mode, bound, Some(("symmetry", symmetry)), alpha, background];
        let keys = keys.into_iter().flatten().map(|(key, value)| (key.into(), value));
        self.extras.insert("fit".into(), Value::Map(Properties::from_iter(keys)));
    }
}
