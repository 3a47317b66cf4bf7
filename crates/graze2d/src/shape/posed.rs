//! [`Posed`]: a borrowed shape at a pose, which the pair queries take.
//!
//! The pose is checked against the shape when the `Posed` is made, so no query checks it again.

use super::compiled::CompiledShape;
use super::part::PartKey;
use super::{Shape, tessellate};
use crate::check;
use crate::error::Result;
use crate::math::{Circle, Pose, Rect, Vec2, round_up};

/// A shape at a checked pose, made by [`Shape::at`] or [`World::posed`](crate::World::posed).
/// Every query about two shapes takes these.
///
/// ```
/// use graze2d::{Part, Pose, Rect, Shape};
///
/// let blade = Shape::new([Part::rect([0.0, -1.0], [8.0, 1.0])])?;
/// let facing_left = blade.at(Pose::new([20.0, 0.0]).with_flip(true))?;
/// assert_eq!(facing_left.bounds(), Some(Rect::new([12.0, -1.0], [20.0, 1.0])));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Posed<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) pose: Pose,
    /// The unit one-way direction in the shape's frame, or zero.
    pub(crate) one_way: Vec2,
    /// Whether the shape is that of a sensor body.
    pub(crate) sensor: bool,
    /// Whether it is a body's shape, from a world.
    pub(crate) is_body: bool,
    /// The body's disabled parts, as sorted (slot, key) entries.
    pub(crate) disabled: &'a [(u32, PartKey)],
}

impl<'a> Posed<'a> {
    /// The shape.
    pub fn shape(&self) -> &'a Shape {
        self.shape
    }

    /// The pose.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Makes the shape block only on surfaces that face along `direction`, in the shape's frame.
    /// A part's own direction takes precedence.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn one_way(self, direction: impl Into<[f32; 2]>) -> Result<Self> {
        Ok(Self { one_way: check::direction("one-way direction", direction)?, ..self })
    }

    /// The least upright rectangle around the shape; `None` if it has no parts.
    #[doc(alias("AABB", "bounding_box"))]
    pub fn bounds(&self) -> Option<Rect> {
        let Rect { min, max } = self.shape.extent(&self.pose);
        let at = self.pose.position;
        (!self.shape.parts().is_empty()).then(|| Rect::new(at + min, at + max))
    }

    /// The smallest circle around the shape; `None` if it has no parts.
    #[doc(alias = "bounding_circle")]
    pub fn enclosing_circle(&self) -> Option<Circle> {
        self.shape.enclosing_circle().map(|Circle { center, radius }| Circle {
            center: self.pose.to_world(center),
            radius: round_up(f64::from(radius) * f64::from(self.pose.scale)),
        })
    }

    /// Calls `segment` with the part and the two ends of each line of the outline, in world
    /// space, for debug drawing. Curves are followed to within `tolerance`, using at most 4,096
    /// lines a circle. A point has no lines, and nor has a part that is switched off.
    #[doc(alias = "debug_draw")]
    pub fn outline(&self, tolerance: f32, segment: impl FnMut(usize, Vec2, Vec2)) {
        let frame = self.pose.affine(self.pose.position.to_f64());
        let tolerance = f64::from(tolerance) / f64::from(self.pose.scale);
        let compiled = self.shape.compiled();
        tessellate::outline(
            compiled,
            &frame,
            tolerance,
            skip_disabled(self.disabled, compiled, segment),
        );
    }
}

/// Wraps the callback `segment` so that it skips the parts listed in `off`.
pub(crate) fn skip_disabled(
    disabled: &[(u32, PartKey)],
    compiled: &CompiledShape,
    mut segment: impl FnMut(usize, Vec2, Vec2),
) -> impl FnMut(usize, Vec2, Vec2) {
    move |part, from, to| {
        if disabled.binary_search_by_key(&compiled.parts[part].key, |entry| entry.1).is_err() {
            segment(part, from, to);
        }
    }
}
