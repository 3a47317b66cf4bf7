//! Fits colliders to a sprite: pixels become a [`Mask`], and [`fit`] turns that into a
//! [`graze2d::Shape`] of polygons, circles or capsules.
//!
//! ```
//! use graze2d_fit::{Mask, Mode, Settings, fit};
//!
//! // An opaque white image, 48 pixels wide and 16 high.
//! let rgba = vec![255; 48 * 16 * 4];
//! let settings = Settings::new(Mode::Circles(3));
//! let fitted = fit(&Mask::from_rgba(48, 16, &rgba, &settings)?, &settings)?;
//! assert_eq!(fitted.shape().parts().len(), 3);
//! assert!(fitted.score() > 0.8);
//! let shape: graze2d::Shape = fitted.into_shape();
//! # Ok::<(), graze2d_fit::Error>(())
//! ```
//!
//! Units are pixels, y down: pixel (i, j) is the square from (i, j) to (i + 1, j + 1). The crate
//! uses no files, clocks or threads. Searches stop after a counted amount of work, so the same
//! pixels and settings give the same parts on every platform, within one version of the crate.

mod capsules;
mod distance;
mod effort;
mod error;
mod fit;
mod limits;
mod pixels;
mod polygons;
mod random;
mod rings;
mod score;
mod settings;
mod sort;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use distance::worst_distance;
pub use error::Error;
pub use fit::{Fit, fit};
pub use limits::MAX_SIDE;
pub use pixels::Mask;
pub use score::score;
pub use settings::{Background, Bound, Mode, Settings, Symmetry};
