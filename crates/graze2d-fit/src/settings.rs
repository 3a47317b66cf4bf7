//! The options of a fit, and the checks on them that need no image.

use crate::{Error, limits::MAX_PIVOT};

/// What kind of collider to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mode {
    /// The polygons with the fewest vertices found that reach this match (above 0, at most 1), and
    /// lose or add nothing that a player would aim at.
    ///
    /// Their [`worst_distance`](crate::worst_distance) is at most 2% of the longer side of the solid
    /// pixels, or 1.5 pixels if that is more. Each 0.01 of match below 0.95 allows 1% more.
    Match(f32),
    /// The outline of the solid pixels themselves, holes and islands included.
    Exact,
    /// The best polygons found with at most this many vertices, all rings counted.
    Vertices(u32),
    /// The best compound found of at most this many circles.
    Circles(u32),
    /// The convex hull of the solid pixels.
    Hull,
    /// The best compound found of at most this many capsules, for limbs and long ships. One of no
    /// length is a circle.
    Capsules(u32),
}

impl Default for Mode {
    fn default() -> Self {
        Self::Match(0.95)
    }
}

/// Which side of the art's edge the collider must keep to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bound {
    /// Either side: whatever matches best.
    #[default]
    Free,
    /// The collider contains the whole of every solid pixel.
    Cover,
    /// The collider stays within the solid pixels: a forgiving hitbox.
    Inside,
}

/// Whether a mirror-symmetric sprite gets a symmetric collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Keep the sprite's left-right and top-bottom symmetry, forgiving a few stray edge pixels.
    #[default]
    Auto,
    /// Take the best match, however lopsided.
    Off,
}

/// The colour to treat as clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Background {
    /// Only alpha decides.
    #[default]
    None,
    /// Pixels of exactly this red, green and blue are clear.
    Color([u8; 3]),
    /// The commonest colour on the border, unless alpha already makes some pixel clear.
    Auto,
}

/// How to read an image and what to fit to it.
///
/// The default is a match of 0.95, unbounded, with automatic symmetry, solid from half of the
/// image's highest alpha, no background colour and the pivot at the centre.
///
/// ```
/// use graze2d_fit::{Bound, Mode, Settings};
///
/// let hitbox = Settings::new(Mode::Circles(3)).with_bound(Bound::Inside).with_pivot([8.0, 16.0]);
/// assert!(hitbox.check().is_ok());
/// assert!(hitbox.with_mode(Mode::Hull).check().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    mode: Mode,
    bound: Bound,
    symmetry: Symmetry,
    alpha: Option<u8>,
    background: Background,
    pivot: Option<[f32; 2]>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Mode::default())
    }
}

impl Settings {
    /// This mode, with the defaults for everything else.
    pub const fn new(mode: Mode) -> Self {
        Self {
            mode,
            bound: Bound::Free,
            symmetry: Symmetry::Auto,
            alpha: None,
            background: Background::None,
            pivot: None,
        }
    }

    /// Sets the kind of collider.
    #[must_use]
    pub const fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Makes the collider cover the solid pixels, or stay inside them.
    #[must_use]
    pub const fn with_bound(self, bound: Bound) -> Self {
        Self { bound, ..self }
    }

    /// Sets whether symmetry is kept.
    #[must_use]
    pub const fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Makes pixels solid from this alpha (1 to 255) up, whatever the image's highest alpha is.
    #[must_use]
    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self { alpha: Some(alpha), ..self }
    }

    /// Sets the colour to treat as clear.
    #[must_use]
    pub const fn with_background(self, background: Background) -> Self {
        Self { background, ..self }
    }

    /// Sets the point that becomes the shape's origin, in pixels from the image's top left corner.
    #[must_use]
    pub fn with_pivot(self, pivot: impl Into<[f32; 2]>) -> Self {
        Self { pivot: Some(pivot.into()), ..self }
    }

    /// The kind of collider.
    pub const fn mode(&self) -> Mode {
        self.mode
    }

    /// The side of the art's edge to keep to.
    pub const fn bound(&self) -> Bound {
        self.bound
    }

    /// Whether symmetry is kept.
    pub const fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The lowest alpha that is solid, or `None` for half of the image's highest, rounded up.
    pub const fn alpha(&self) -> Option<u8> {
        self.alpha
    }

    /// The colour to treat as clear.
    pub const fn background(&self) -> Background {
        self.background
    }

    /// The pivot, or `None` for the centre of the image.
    pub const fn pivot(&self) -> Option<[f32; 2]> {
        self.pivot
    }

    /// Finds the mistakes that need no image. [`fit`](crate::fit) does this too.
    ///
    /// # Errors
    /// A value is out of range, or [`Mode::Hull`] is combined with [`Bound::Inside`].
    pub fn check(&self) -> Result<(), Error> {
        match self.mode {
            Mode::Match(value) if !(value > 0.0 && value <= 1.0) => {
                return Err(Error::Match(value));
            }
            Mode::Vertices(count @ 0..3) => return Err(Error::TooFewVertices(count)),
            Mode::Circles(0) | Mode::Capsules(0) => return Err(Error::NoCircles),
            Mode::Hull if self.bound == Bound::Inside => return Err(Error::HullInside),
            _ => {}
        }
        match self.pivot {
            Some(pivot) if !pivot.iter().all(|v| v.abs() <= MAX_PIVOT) => Err(Error::Pivot(pivot)),
            _ if self.alpha == Some(0) => Err(Error::ZeroAlpha),
            _ => Ok(()),
        }
    }
}
