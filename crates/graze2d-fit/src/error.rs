//! The crate's error type and its messages.

use std::fmt;

use crate::limits::{MAX_PIVOT, MAX_SIDE};

/// Why a mask or a fit could not be made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A side of the image is longer than [`MAX_SIDE`].
    #[non_exhaustive]
    TooLarge {
        /// Width and height in pixels.
        size: [u32; 2],
    },
    /// The buffer does not hold four bytes for each pixel.
    #[non_exhaustive]
    BufferLength {
        /// Width × height × 4.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// The match to reach is not above 0 and at most 1.
    Match(f32),
    /// The budget is under three vertices.
    TooFewVertices(u32),
    /// The budget is zero circles or capsules.
    NoCircles,
    /// A hull was asked to stay inside the pixels that it encloses.
    HullInside,
    /// The alpha threshold is 0, which every pixel reaches.
    ZeroAlpha,
    /// The pivot is not finite, or is more than 32,768 pixels from the image's corner on an axis.
    Pivot([f32; 2]),
    /// The outline has too many vertices to keep, or to simplify to the match that was asked for.
    #[non_exhaustive]
    TooDetailed {
        /// The vertices of the exact outline.
        vertices: u64,
        /// The most that this mode accepts.
        limit: u64,
    },
    /// The library refused the fitted parts. This is a bug: please report it with the image.
    Shape(graze2d::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { size: [width, height] } => {
                write!(f, "the image is {width}x{height}; the limit is {MAX_SIDE} pixels a side")
            }
            Self::BufferLength { expected, found } => {
                write!(f, "an RGBA image of this size has {expected} bytes, not {found}")
            }
            Self::Match(value) => write!(f, "the match must be above 0 and at most 1, not {value}"),
            Self::TooFewVertices(count) => {
                write!(f, "a polygon needs at least 3 vertices, not {count}")
            }
            Self::NoCircles => f.write_str("the number of circles or capsules must be at least 1"),
            Self::HullInside => f.write_str(
                "a hull encloses the solid pixels, so it cannot stay inside them; \
                 ask for a match, vertices or circles instead",
            ),
            Self::ZeroAlpha => f.write_str(
                "the alpha threshold must be from 1 to 255; at 0 clear pixels would be solid",
            ),
            Self::Pivot([x, y]) => {
                write!(f, "the pivot must be from -{MAX_PIVOT} to {MAX_PIVOT} pixels, not {x},{y}")
            }
            Self::TooDetailed { vertices, limit } => write!(
                f,
                "the image is too detailed: its outline has {vertices} vertices and the limit for \
                 this mode is {limit}; ask for a number of vertices or circles, or for the hull"
            ),
            Self::Shape(error) => write!(f, "the fitted parts are not a valid shape: {error}"),
        }
    }
}

impl std::error::Error for Error {}
