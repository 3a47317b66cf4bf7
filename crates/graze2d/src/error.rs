//! [`Error`], which every fallible call returns, and its messages.
//!
//! Calls check their input before they change anything, so an error leaves the world as it was.

use crate::body_id::BodyId;
use crate::limits;
use crate::math::Vec2;
use core::fmt;

pub(crate) type Result<T> = core::result::Result<T, Error>;

/// Why a call was refused. A refused call changes nothing. The texts are for people, and may
/// change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite, of the wrong sign or past its limit.
    #[non_exhaustive]
    Number {
        /// What the number was given as, such as `"position"`.
        what: &'static str,
        /// The number.
        value: f32,
        /// What it has to be, in words.
        expected: &'static str,
    },
    /// A part cannot be made into a shape.
    #[non_exhaustive]
    Part {
        /// The part's index.
        part: usize,
        /// What is wrong with it.
        fault: PartFault,
        /// Where, in the shape's coordinates.
        at: Vec2,
    },
    /// A shape has more than [`limits::EDGES`] edges.
    TooManyEdges,
    /// A world already has [`limits::BODIES`] bodies.
    TooManyBodies,
    /// The body was removed, or belongs to another world.
    StaleBody(BodyId),
    /// The shape has no part of this index.
    NoSuchPart(usize),
    /// The body's shape has no part of the name that was given.
    NoSuchName(BodyId),
    /// The cell lies outside the tile map.
    NoSuchCell([u32; 2]),
    /// The tile map has no shape of this index.
    NoSuchTile(usize),
    /// The call does not apply to this body or part, for the reason given.
    Unsupported(&'static str),
}

/// What is wrong with a part; see [`Error::Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartFault {
    /// A coordinate is NaN, infinite or past [`limits::COORDINATE`].
    Coordinate,
    /// The radius is negative, NaN or past [`limits::COORDINATE`].
    Radius,
    /// The one-way direction is zero or not finite.
    Direction,
    /// A polyline or ring has no points.
    NoPoints,
    /// A ring, or a rectangle with no radius, encloses nothing.
    NoArea,
    /// A rectangle's `min` exceeds its `max`.
    Inverted,
    /// Rings cross themselves or each other.
    RingsCross,
    /// Rings run along themselves or each other; they may only touch at points.
    RingsOverlap,
    /// A hole lies outside its outline, or inside another hole.
    HoleOutside,
    /// A part other than a polygon was given a hole.
    HoleWithoutPolygon,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { what, value, expected } => {
                write!(f, "the {what} must be {expected}, not {value:?}")
            }
            Self::Part { part, fault: fault @ PartFault::NoPoints, .. } => {
                write!(f, "part {part}: {fault}")
            }
            Self::Part { part, fault, at } => {
                write!(f, "part {part}, at ({:?}, {:?}): {fault}", at.x, at.y)
            }
            Self::TooManyEdges => write!(f, "a shape can have at most {} edges", limits::EDGES),
            Self::TooManyBodies => write!(f, "a world can have at most {} bodies", limits::BODIES),
            Self::StaleBody(id) => write!(f, "{id:?} was removed, or belongs to another world"),
            Self::NoSuchPart(part) => write!(f, "the shape has no part {part}"),
            Self::NoSuchName(id) => write!(
                f,
                "the shape of {id:?} has no part of that name; check its spelling and letter case, \
                 or use `preset_part_enabled` to switch a part that only another shape has"
            ),
            Self::NoSuchCell([x, y]) => write!(f, "cell ({x}, {y}) is outside the tile map"),
            Self::NoSuchTile(index) => write!(f, "the tile map has no shape {index}"),
            Self::Unsupported(reason) => f.write_str(reason),
        }
    }
}

impl fmt::Display for PartFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Coordinate => "a coordinate must be finite and at most 16777216 in magnitude",
            Self::Radius => "the radius must be finite, not negative and at most 16777216",
            Self::Direction => "the one-way direction must be finite and not zero",
            Self::NoPoints => "it has no points",
            Self::NoArea => "it has no area",
            Self::Inverted => "the rectangle's min exceeds its max",
            Self::RingsCross => "the polygon's rings cross",
            Self::RingsOverlap => "two edges run along each other; rings may only touch at points",
            Self::HoleOutside => "a hole lies outside the outline or inside another hole",
            Self::HoleWithoutPolygon => "only a polygon can have holes",
        })
    }
}

impl core::error::Error for Error {}
