//! [`Pose`], the transform from a shape's frame to the world, and [`Motion`], its change in a step.
//!
//! A pose caches the cosine and sine of its angle, so the two are only ever set together.

use super::affine::Affine;
use super::dvec2::DVec2;
use super::trig;
use super::vec2::Vec2;

/// Where a shape is. It applies, in order: flip, scale, rotation, position.
///
/// The numbers are checked by the call that takes the pose.
///
/// ```
/// use graze2d::{Pose, Vec2};
///
/// let pose = Pose::new([100.0, 50.0]).with_flip(true).with_scale(2.0);
/// assert_eq!(pose.to_world([3.0, 1.0]), Vec2::new(94.0, 52.0));
/// ```
#[doc(alias("transform", "isometry"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pose {
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
    /// The cosine and sine of the angle.
    pub(crate) heading: Vec2,
    pub(crate) scale: f32,
    pub(crate) flip: bool,
}

impl Pose {
    /// At the origin, as drawn.
    pub const IDENTITY: Self = Self {
        position: Vec2::ZERO,
        angle: 0.0,
        heading: Vec2::new(1.0, 0.0),
        scale: 1.0,
        flip: false,
    };

    /// At `position`, as drawn.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>) -> Self {
        Self::IDENTITY.with_position(position)
    }

    /// Sets the position.
    #[doc(alias = "translation")]
    #[inline]
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into().into(), ..self }
    }

    /// Sets the angle, in radians. A positive angle turns +x towards +y.
    #[doc(alias = "rotation")]
    #[inline(always)]
    pub fn with_angle(self, angle: f32) -> Self {
        let (sin, cos) = trig::sin_cos(angle);
        Self { angle, heading: Vec2::new(cos, sin), ..self }
    }

    /// Sets the scale, which must be positive and applies to radii too.
    #[inline]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets whether the shape's x becomes -x.
    #[doc(alias = "mirror")]
    #[inline]
    pub fn with_flip(self, flip: bool) -> Self {
        Self { flip, ..self }
    }

    /// Where the shape's origin is.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The angle, in radians.
    #[inline]
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// The scale.
    #[inline]
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether the shape's x becomes -x.
    #[inline]
    pub fn is_flipped(&self) -> bool {
        self.flip
    }

    /// Where a point of the shape lies in the world.
    #[doc(alias = "transform_point")]
    pub fn to_world(&self, point: impl Into<[f32; 2]>) -> Vec2 {
        self.affine(self.position.to_f64()).point(point.into().into()).to_f32()
    }

    /// The pose as an affine map, with `origin` in place of the position.
    #[inline]
    pub(crate) fn affine(&self, origin: DVec2) -> Affine {
        let x = self.heading.to_f64() * f64::from(self.scale);
        Affine { x: if self.flip { -x } else { x }, y: x.left(), origin }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A displacement and a turn about the body's position, both uniform over t = 0..1.
///
/// ```
/// let motion = graze2d::Motion::new([2.0, 0.0]).turning(0.02);
/// assert_eq!(motion.turn(), 0.02);
/// ```
#[doc(alias = "velocity")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Motion {
    pub(crate) displacement: Vec2,
    pub(crate) turn: f32,
}

impl Motion {
    /// Standing still.
    pub const NONE: Self = Self { displacement: Vec2::ZERO, turn: 0.0 };

    /// A straight move.
    #[inline]
    pub fn new(displacement: impl Into<[f32; 2]>) -> Self {
        Self { displacement: displacement.into().into(), turn: 0.0 }
    }

    /// Sets the signed turn, in radians. It may exceed a full circle, up to
    /// [`TURN`](crate::limits::TURN).
    #[inline]
    pub fn turning(self, turn: f32) -> Self {
        Self { turn, ..self }
    }

    /// How far the position moves.
    #[inline]
    pub fn displacement(&self) -> Vec2 {
        self.displacement
    }

    /// The turn, in radians.
    #[inline]
    pub fn turn(&self) -> f32 {
        self.turn
    }
}

impl<P: Into<[f32; 2]>> From<P> for Pose {
    #[inline]
    fn from(position: P) -> Self {
        Self::new(position)
    }
}

impl<P: Into<[f32; 2]>> From<P> for Motion {
    #[inline]
    fn from(displacement: P) -> Self {
        Self::new(displacement)
    }
}

/// `angle + turn`, brought back to within ±π once it passes four full turns and loses accuracy.
#[inline]
pub fn add_angles(angle: f32, turn: f32) -> f32 {
    if turn == 0.0 {
        return angle;
    }
    let sum = angle + turn;
    if sum.abs() <= 4.0 * core::f32::consts::TAU {
        return sum;
    }
    let heading = DVec2::polar(angle.into()).turned(DVec2::polar(turn.into()));
    libm::atan2(heading.y, heading.x) as f32
}

/// The turn of at most half a circle that leads from one angle to another.
pub fn shorter_turn(from: f32, to: f32) -> f32 {
    // By their headings, since the difference of two huge angles has lost its remainder.
    let [from, to] = [from, to].map(|angle| DVec2::polar(angle.into()));
    libm::atan2(from.cross(to), from.dot(to)) as f32
}
