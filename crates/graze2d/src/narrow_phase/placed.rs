//! The input of every query: a compiled shape, its affine frame in `f64` world space, and a filter
//! that selects its parts. A [`Placed`] only borrows the geometry, so it is cheap to copy and move.
//! It is the private, `f64` form of a [`Posed`], and can also stand for a tile or a bullet.

use crate::math::tolerance::{EPSILON, F32_ERROR};
use crate::math::{Aabb, Affine, Circle, DCircle, DVec2, Motion, Pose, Vec2};
use crate::shape::{CompiledPart, CompiledShape, PartKey, Posed, Shape, ShapeKind};

/// Which parts of a shape take part in a query.
#[derive(Clone, Copy)]
pub struct PartFilter<'a> {
    /// A part must be on one of these layers.
    pub mask: u32,
    pub sensors: bool,
    pub one_way: bool,
    pub two_way: bool,
    /// The parts that are switched off, each with its body's slot.
    pub disabled: &'a [(u32, PartKey)],
    /// The index of the one part to select, if the query is about one part.
    pub only: Option<u32>,
}

impl PartFilter<'_> {
    pub const ALL: Self = Self {
        mask: u32::MAX,
        sensors: true,
        one_way: true,
        two_way: true,
        disabled: &[],
        only: None,
    };
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub compiled: &'a CompiledShape,
    pub frame: Affine,
    /// The most that `frame` stretches any length.
    pub scale: f64,
    pub part_filter: PartFilter<'a>,
    /// The one-way direction of the parts that have none of their own, or zero.
    pub one_way: Vec2,
    /// Whether the shape may share a seam with other shapes of one obstacle, as a tile does.
    pub abuts: bool,
    /// The sides of the shape's AABB, towards -x, -y, +x and +y, that are known to be such seams.
    pub buried: [bool; 4],
    /// The length of the shape's move. It adds to the pair's size, and so to the tolerance.
    pub travel: f64,
}

impl<'a> From<Posed<'a>> for Placed<'a> {
    #[inline]
    fn from(posed: Posed<'a>) -> Self {
        let origin = posed.pose.position.to_f64();
        let part_filter = PartFilter { disabled: posed.disabled, ..PartFilter::ALL };
        Self { part_filter, one_way: posed.one_way, ..Self::new(posed.shape, &posed.pose, origin) }
    }
}

impl<'a> Placed<'a> {
    /// The shape with the pose's angle, scale and flip, but at `origin`.
    #[inline]
    pub fn new(shape: &'a Shape, pose: &Pose, origin: DVec2) -> Self {
        Self::mapped(shape, pose.affine(origin), pose.scale.into())
    }

    /// `scale` is the most that `frame` stretches any length.
    #[inline]
    pub fn mapped(shape: &'a Shape, frame: Affine, scale: f64) -> Self {
        Self::of_compiled(shape.compiled(), frame, scale)
    }

    #[inline]
    pub fn of_compiled(compiled: &'a CompiledShape, frame: Affine, scale: f64) -> Self {
        Self {
            compiled,
            frame,
            scale,
            part_filter: PartFilter::ALL,
            one_way: Vec2::ZERO,
            abuts: false,
            buried: [false; 4],
            travel: 0.0,
        }
    }

    /// A circle, or a point. Adding zero turns a radius of -0 into 0.
    #[inline]
    pub fn circle(center: DVec2, radius: f32) -> Self {
        Self::new(Shape::unit_circle(), &Pose::IDENTITY.with_scale(radius + 0.0), center)
    }

    /// A filled box.
    pub fn rect(aabb: Aabb) -> Self {
        let size = aabb.half * 2.0;
        let (x, y) = (DVec2::new(size.x, 0.0), DVec2::new(0.0, size.y));
        Self::mapped(Shape::unit_square(), Affine { x, y, origin: aabb.min() }, size.largest())
    }

    #[inline]
    pub fn origin(&self) -> DVec2 {
        self.frame.origin
    }

    #[inline]
    pub fn at(&self, origin: DVec2) -> Self {
        Self { frame: Affine { origin, ..self.frame }, ..*self }
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        self.at(self.origin() + by)
    }

    #[inline]
    pub fn only(&self, part: usize) -> Self {
        Self { part_filter: PartFilter { only: Some(part as u32), ..self.part_filter }, ..*self }
    }

    /// The shape without its sensor parts, or with no parts at all if the whole `is_sensor`.
    #[inline]
    pub fn solid(&self, is_sensor: bool) -> Self {
        let mask = if is_sensor { 0 } else { self.part_filter.mask };
        Self { part_filter: PartFilter { sensors: false, mask, ..self.part_filter }, ..*self }
    }

    /// The distance from the shape's origin to its farthest point, in world units.
    #[inline]
    pub fn reach(&self) -> f64 {
        f64::from(self.compiled.reach) * self.scale
    }

    /// An AABB of the shape. It is not the tightest one if the shape is rotated.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        self.frame.aabb(&self.compiled.aabb)
    }

    /// The tightest AABB, if the shape is one convex part.
    pub fn convex_aabb(&self) -> Option<Aabb> {
        let around = |circle: &Circle| {
            Aabb::around(
                self.frame.point(circle.center.to_f64()),
                f64::from(circle.radius) * self.scale,
            )
        };
        let union =
            |a: Aabb, b: Aabb| Aabb::spanning(a.min().at_most(b.min()), a.max().at_least(b.max()));
        let is_convex = matches!(
            self.compiled.kind,
            ShapeKind::CenteredCircle
                | ShapeKind::Circle
                | ShapeKind::Capsule
                | ShapeKind::Box
                | ShapeKind::Convex
        );
        is_convex.then(|| self.compiled.hull.iter().map(around).reduce(union))?
    }

    /// The AABB, grown by ε to cover the width that is lent to parts of zero width.
    #[inline]
    pub fn padded_aabb(&self) -> Aabb {
        self.aabb().grown(EPSILON * (self.reach() + self.travel))
    }

    /// The radius, if the shape is a circle about its origin.
    #[inline]
    pub fn circle_radius(&self) -> Option<f64> {
        (self.compiled.kind == ShapeKind::CenteredCircle)
            .then(|| f64::from(self.compiled.largest * self.scale as f32))
    }

    /// One part, relative to the position, if that part is a circle.
    #[inline]
    pub fn part_circle(&self, part: usize) -> Option<DCircle> {
        let part = &self.compiled.parts[part];
        part.is_circle().then(|| DCircle {
            center: self.frame.vector(part.core_aabb.min.to_f64()),
            radius: f64::from(part.radius) * self.scale,
        })
    }

    /// The kind of the shape as placed: a box that is not upright counts as a convex polygon.
    #[inline]
    pub fn kind(&self) -> ShapeKind {
        let Affine { x, y, .. } = self.frame;
        let is_tilted_box = self.compiled.kind == ShapeKind::Box && (x.y != 0.0 || y.x != 0.0);
        if is_tilted_box { ShapeKind::Convex } else { self.compiled.kind }
    }

    /// Whether the part filter selects a part.
    #[inline]
    pub fn admits(&self, index: usize) -> bool {
        let PartFilter { mask, sensors, one_way, two_way, only, .. } = self.part_filter;
        let part = &self.compiled.parts[index];
        part.layers & mask != 0
            && (sensors || !part.sensor)
            && ((one_way & two_way)
                || if self.one_way_of(part) == Vec2::ZERO { two_way } else { one_way })
            && only.is_none_or(|only| only as usize == index)
            && !self.is_disabled(index)
    }

    /// Whether a part is switched off.
    #[inline]
    pub fn is_disabled(&self, index: usize) -> bool {
        let (disabled, key) = (self.part_filter.disabled, &self.compiled.parts[index].key);
        !disabled.is_empty() && disabled.binary_search_by_key(key, |entry| entry.1).is_ok()
    }

    /// Whether every part is selected, on every layer and with a full mask.
    #[inline(always)]
    fn is_whole(&self) -> bool {
        let PartFilter { mask, one_way, two_way, disabled, only, .. } = self.part_filter;
        self.compiled.is_plain
            & (mask != 0)
            & one_way
            & two_way
            & disabled.is_empty()
            & only.is_none()
    }

    /// Whether both parts are selected, and each one's mask has a layer of the other.
    #[inline(always)]
    pub fn can_meet(&self, part: usize, other: &Self, other_part: usize) -> bool {
        (self.is_whole() && other.is_whole()) || self.filters_meet(part, other, other_part)
    }

    fn filters_meet(&self, part: usize, other: &Self, other_part: usize) -> bool {
        self.compiled.parts[part].interacts(&other.compiled.parts[other_part])
            && self.admits(part)
            && other.admits(other_part)
    }

    /// A part's one-way direction in the shape's frame, or zero if the part is solid both ways.
    #[inline]
    pub fn one_way_of(&self, part: &CompiledPart) -> Vec2 {
        if part.one_way == Vec2::ZERO { self.one_way } else { part.one_way }
    }

    /// The canonical order of two shapes. Routines run on the shapes in this order, so that
    /// swapping the arguments changes no bit of the result.
    #[inline]
    pub fn sorts_after(&self, other: &Self) -> bool {
        let key = |shape @ Self { compiled, frame: Affine { x, y, origin }, .. }: &Self| {
            // A circle sorts by its radius, so that a bullet, which is the unit circle scaled,
            // sorts like a shape of that radius.
            let identity = shape.circle_radius().ok_or(compiled.precedence());
            // The fingerprint comes last, so that names and layers change no bit either.
            (identity, [origin.x, origin.y, x.x, x.y, y.x, y.y], compiled.fingerprint)
        };
        key(self) > key(other)
    }
}

/// A checked [`Motion`], in `f64`.
#[derive(Clone, Copy, Default)]
pub struct DMotion {
    pub by: DVec2,
    pub turn: f64,
}

impl DMotion {
    pub const NONE: Self = Self::straight(DVec2::ZERO);

    #[inline]
    pub const fn straight(by: DVec2) -> Self {
        Self { by, turn: 0.0 }
    }
}

impl From<Motion> for DMotion {
    #[inline]
    fn from(motion: Motion) -> Self {
        Self { by: motion.displacement.to_f64(), turn: motion.turn.into() }
    }
}

/// Whether the shapes' bounding circles are clear of each other, or either shape is empty.
#[inline(always)]
pub fn circles_apart(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    let center = |shape: &Placed<'_>| shape.frame.vector(shape.compiled.enclosing.center.to_f64());
    let radius = |shape: &Placed<'_>| f64::from(shape.compiled.enclosing.radius) * shape.scale;
    let reach = radius(a) + radius(b) + f64::from(F32_ERROR) * (a.reach() + b.reach());
    ((a.origin() - b.origin()) + (center(a) - center(b))).length_squared() > reach * reach
        || a.compiled.kind == ShapeKind::Empty
        || b.compiled.kind == ShapeKind::Empty
}
