//! A body's slot: its shape, pose, layers and cached AABB, in one 64-byte cache line.
//!
//! The *extent* is the body's AABB relative to its position, so a move leaves it valid. The extent
//! and the kind must be measured again after a change of shape, angle, scale or flip. It may leave
//! out the parts that are switched off.

use crate::broad_phase::Layers;
use crate::math::tolerance::{AABB_PADDING, F32_ROUNDING, ROUND_UP};
use crate::math::{Aabb, Motion, Ordered, Pose, Rect, Vec2};
use crate::narrow_phase::kernels::UprightBox;
use crate::shape::{CompiledShape, PartSet, Shape, ShapeKind};

/// What a body is, as far as its AABB and the choice of a fast path go. A *plain* body has no part
/// that is disabled, filtered by layers, a sensor or one-way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    /// A plain circle about the origin, which its extent describes exactly.
    Circle,
    /// A plain rectangle, neither rotated nor scaled, which its extent describes exactly.
    Box,
    Shape,
    /// A shape that turns. Its extent is a square just past its reach, so no turn changes it.
    Turning,
    /// A long, thin shape, which an AABB fits badly.
    Elongated,
    /// A tile map or a terrain.
    Map,
    /// A shape whose parts are all switched off.
    Off,
    /// A shape with no parts.
    Empty,
    #[default]
    Vacant,
}

impl BodyKind {
    /// The kind's bit in a bit set of kinds.
    #[inline]
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// All that a common query reads of a body, in one cache line.
#[derive(Default)]
#[repr(align(64))]
pub struct Slot {
    /// Set for a body whose collider is a shape. Only a pointer fits here, so other colliders are
    /// kept beside the slots; [`Bodies::collider`](super::Bodies::collider) finds any.
    pub(super) shape: Option<Shape>,
    pub state: State,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub position: Vec2,
    /// The AABB at the current angle, scale and flip, relative to the position.
    pub extent: Rect,
    pub angle: f32,
    /// The cosine and sine of the angle.
    pub heading: Vec2,
    pub scale: f32,
    pub layers: u32,
    pub mask: u32,
    pub generation: u32,
    pub kind: BodyKind,
    pub flip: bool,
    pub sensor: bool,
    /// Whether the body has a motion, and so its [`StepMotion`] is of this step.
    pub moving: bool,
}

const _: () = assert!(size_of::<Slot>() == 64);

/// A body's motion in this step, and the position and angle that it started from.
#[derive(Clone, Copy, Default)]
pub struct StepMotion {
    pub start: Vec2,
    pub start_angle: f32,
    pub motion: Motion,
}

impl StepMotion {
    /// The most that any angle of the turn differs from the body's stored `angle`.
    #[inline(always)]
    pub fn swing(&self, angle: f32) -> f64 {
        // The angle that the motion ends at and the stored one differ by their rounding.
        let drift = (angle - (self.start_angle + self.motion.turn)).abs();
        f64::from(self.motion.turn.abs() + drift + F32_ROUNDING * angle.abs())
    }
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self { shape: self.shape.clone(), state: self.state }
    }

    /// Leaves the reference count alone when the shape is the same.
    fn clone_from(&mut self, other: &Self) {
        self.state = other.state;
        if self.shape.as_ref().map(Shape::identity) != other.shape.as_ref().map(Shape::identity) {
            self.shape.clone_from(&other.shape);
        }
    }
}

impl Slot {
    /// The collider, if it is a shape.
    #[inline(always)]
    pub fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()
    }

    /// The compiled form of [`shape`](Self::shape).
    #[inline(always)]
    pub fn compiled(&self) -> Option<&CompiledShape> {
        self.shape.as_ref().map(Shape::compiled)
    }

    /// As [`compiled`](Self::compiled), but `None` for a plain circle or box. That meets every part,
    /// so its shape need not be read.
    #[inline(always)]
    pub(super) fn compiled_unless_plain(&self) -> Option<&CompiledShape> {
        self.compiled().filter(|_| self.state.upright_box().is_none())
    }

    /// An AABB of the body, within its proxy's AABB. Unlike the proxy's, it is the same whether the
    /// body turned to its pose or was placed there. A tile map's may be loose.
    pub fn tight_aabb(&self) -> Aabb {
        let mut state = self.state;
        if let (Some(shape), BodyKind::Turning) = (&self.shape, state.kind) {
            state.extent = shape.extent(&state.pose());
        }
        state.padded_extent().to_f64().moved(state.position.to_f64())
    }

    /// Recomputes the kind and the extent. A body that `has_turned` is likely to turn again, so it
    /// gets the loose extent of [`BodyKind::Turning`] if that wastes little. One that is
    /// [`BodyKind::Off`] stays so.
    #[inline]
    pub(super) fn measure(&mut self, disabled: PartSet, has_turned: bool) {
        let Some(shape) = &self.shape else { return };
        let (state, compiled) = (&mut self.state, shape.compiled());
        let has_disabled_parts = disabled != PartSet::NONE;
        if has_disabled_parts && let Some(extent) = shape.extent_without(disabled, &state.pose()) {
            return (state.kind, state.extent) = (BodyKind::Shape, extent);
        }
        let is_plain = compiled.is_plain && !has_disabled_parts;
        let is_upright = state.angle == 0.0 && state.scale == 1.0;
        let is_centered = compiled.reach <= 1.5 * compiled.enclosing.radius;
        state.kind = match compiled.kind {
            ShapeKind::Empty => BodyKind::Empty,
            _ if state.kind == BodyKind::Off => BodyKind::Off,
            ShapeKind::CenteredCircle if is_plain => BodyKind::Circle,
            ShapeKind::Box if is_plain && is_upright => BodyKind::Box,
            _ if compiled.bounding_capsule.is_some() => BodyKind::Elongated,
            _ if has_turned && is_centered => BodyKind::Turning,
            _ => BodyKind::Shape,
        };
        let reach = compiled.reach * state.scale * ROUND_UP;
        state.extent = match state.kind {
            BodyKind::Turning => Rect::new([-reach; 2], [reach; 2]),
            _ => shape.extent(&state.pose()),
        };
    }
}

impl State {
    #[inline]
    pub fn pose(&self) -> Pose {
        let Self { position, angle, heading, scale, flip, .. } = *self;
        Pose { position, angle, heading, scale, flip }
    }

    #[inline]
    pub(super) fn set_pose(&mut self, pose: &Pose) {
        let Pose { position, angle, heading, scale, flip } = *pose;
        *self = Self { position, angle, heading, scale, flip, ..*self };
    }

    /// Whether any query could meet the body.
    #[inline]
    pub fn is_present(&self) -> bool {
        !matches!(self.kind, BodyKind::Off | BodyKind::Empty | BodyKind::Vacant)
            & (self.layers != 0)
    }

    #[inline(always)]
    pub fn filter(&self) -> Layers {
        Layers { on: self.layers, mask: self.mask }
    }

    #[inline]
    pub fn interacts(&self, other: &Self) -> bool {
        self.filter().interact(other.filter())
    }

    #[inline]
    pub fn upright_box(&self) -> Option<UprightBox> {
        let Rect { min, max } = self.extent;
        match self.kind {
            BodyKind::Circle => Some(UprightBox::circle(max.x.into())),
            BodyKind::Box => Some(UprightBox { min: min.to_f64(), max: max.to_f64(), radius: 0.0 }),
            _ => None,
        }
    }

    /// How far the body reaches from its position along each axis.
    #[inline]
    pub fn axis_reaches(&self) -> Vec2 {
        let Rect { min, max } = self.extent;
        Vec2::new(max.x.at_least(-min.x), max.y.at_least(-min.y))
    }

    /// The extent, padded by more than its own rounding and the body's share of any gap at which a
    /// query may report a hit. So the broad phase misses no pair that the narrow phase accepts.
    #[inline]
    pub fn padded_extent(&self) -> Rect {
        let Rect { min, max } = self.extent;
        let pad = AABB_PADDING * ((min.x.abs() + min.y.abs()) + (max.x.abs() + max.y.abs()));
        Rect::new(min - Vec2::new(pad, pad), max + Vec2::new(pad, pad))
    }

    /// The world AABB of a present body. Rounding is monotonic, so AABBs that touch in exact
    /// arithmetic still touch in `f32`.
    #[inline]
    pub fn aabb(&self) -> Rect {
        let Rect { min, max } = self.padded_extent();
        Rect::new(self.position + min, self.position + max)
    }
}
