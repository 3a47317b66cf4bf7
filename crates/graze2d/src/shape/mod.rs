//! Shapes: how they are described, checked and compiled for queries.
//!
//! A list of [`Part`]s goes in. A [`Shape`] holds that list and its `CompiledShape`: edges in SIMD
//! blocks, a BVH, bounding volumes and perhaps a distance field. The two always agree, and queries
//! read only the compiled form.

mod bounding_volumes;
mod bvh;
mod compile;
mod compiled;
mod distance_field;
mod part;
mod part_circles;
mod posed;
mod rings;
mod stretch;
mod tessellate;
mod wide_bvh;

pub use part::{Geometry, Part, PartKey};
pub use posed::Posed;

pub(crate) use bounding_volumes::extent_of;
pub(crate) use bvh::{Branch, Node, Tree};
pub(crate) use compiled::{
    BoundingCapsule, CompiledPart, CompiledShape, EdgeBlock, EdgeSet, FEW_BLOCKS, Faces,
    SMALL_POLYGON_BLOCKS, ShapeKind,
};
pub(crate) use distance_field::DistanceField;
pub(crate) use part_circles::{PartCircles, PartSet};
pub(crate) use posed::skip_disabled;
pub(crate) use tessellate::outline;
pub(crate) use wide_bvh::{Link, MAX_DEPTH, WideNode};

use crate::error::{Error, Result};
use crate::math::tolerance::FOOTPRINT_PADDING;
use crate::math::{Circle, Pose, Rect, Vec2};
use crate::{check, limits};
use alloc::{borrow::ToOwned, boxed::Box, sync::Arc, vec::Vec};
use core::fmt;
use once_cell::race::OnceBox;

/// A solid, closed set of points: the union of its [`Part`]s.
///
/// A shape is checked once, never changes and is shared, so a clone costs a reference count.
///
/// ```
/// use graze2d::{Part, Shape};
///
/// let ship = Shape::new([
///     Part::circle([0.0, 0.0], 8.0).named("hull"),
///     Part::circle([-6.0, 6.0], 3.0).named("left engine"),
///     Part::circle([6.0, 6.0], 3.0).named("right engine"),
/// ])?;
/// assert_eq!(ship.part_index("left engine"), Some(1));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias("collider", "hitbox"))]
#[derive(Clone, Default)]
pub struct Shape(Arc<Data>);

#[derive(Clone, Default)]
#[repr(C)]
struct Data {
    compiled: CompiledShape,
    parts: Vec<Part>,
}

impl Shape {
    /// The union of `parts`. With none, the shape is valid and hits nothing.
    ///
    /// # Errors
    /// [`Error::Part`] names the first bad part and the place; or there are too many edges.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Result<Self> {
        let parts: Vec<Part> = parts.into_iter().take(limits::EDGES + 1).collect();
        let mut compiled = CompiledShape::default();
        // Most shapes are one small part, and a growing vector would start with room for four.
        compiled.parts.reserve_exact(parts.len());
        compiled.blocks.reserve_exact(parts.len());
        compiled.rebuild(&parts)?;
        Ok(Self(Arc::new(Data { compiled, parts })))
    }

    /// The shape at `pose`, which may be just a position.
    ///
    /// # Errors
    /// If a number in the pose is not finite, the scale is not positive, or a limit is passed.
    #[inline(always)]
    pub fn at(&self, pose: impl Into<Pose>) -> Result<Posed<'_>> {
        let pose = pose.into();
        pose.check(self.compiled().largest)?;
        Ok(Posed {
            shape: self,
            pose,
            one_way: Vec2::ZERO,
            sensor: false,
            is_body: false,
            disabled: &[],
        })
    }

    /// The parts, as they were given. Results refer to them by their index here.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// The index of the first part with this name.
    pub fn part_index(&self, name: &str) -> Option<usize> {
        self.parts().iter().position(|part| part.name() == Some(name))
    }

    /// The number of edges. A circle counts as one.
    pub fn edge_count(&self) -> usize {
        self.compiled().edges
    }

    /// The least upright rectangle around the shape; `None` if it has no parts.
    #[doc(alias("AABB", "bounding_box"))]
    pub fn bounds(&self) -> Option<Rect> {
        self.compiled().part_tree().map(|tree| *tree.aabb())
    }

    /// The distance from the shape's origin to its farthest point.
    pub fn reach(&self) -> f32 {
        self.compiled().reach
    }

    /// The smallest circle around the shape; `None` if it has no parts.
    #[doc(alias = "bounding_circle")]
    pub fn enclosing_circle(&self) -> Option<Circle> {
        self.bounds().map(|_| self.compiled().enclosing)
    }

    /// The smallest circle around the shape that is centred on its centroid; `None` if it has no
    /// parts. Where parts overlap, the centroid counts the area of each.
    pub fn centroid_circle(&self) -> Option<Circle> {
        self.bounds().map(|_| self.compiled().about_centroid)
    }

    /// The shape rebuilt with a scale of its own on each axis; a negative one mirrors. So
    /// `[1.0, -1.0]` turns a shape drawn with y down into one with y up, exactly.
    ///
    /// Unless the two magnitudes are equal, round parts become polygons that stay within
    /// `tolerance` of the true curve (at most 4,096 edges each). Every part keeps its index; a
    /// rounded rectangle, polygon or polyline also adds a part of the same name for each edge.
    ///
    /// ```
    /// use graze2d::{Part, Shape};
    ///
    /// let ellipse = Shape::new([Part::circle([0.0, 0.0], 5.0)])?.stretched([2.0, 1.0], 0.01)?;
    /// assert!((ellipse.reach() - 10.0).abs() < 0.01);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a scale is zero, the tolerance is not positive, or the result is not a valid shape.
    pub fn stretched(&self, scale: impl Into<[f32; 2]>, tolerance: f32) -> Result<Self> {
        let scale = scale.into();
        for value in scale {
            check::that(value != 0.0 && value.is_finite(), "scale", value, "finite and not zero")?;
        }
        check::positive("tolerance", tolerance)?;
        let Data { parts, compiled } = &*self.0;
        let parts = stretch::stretch(parts, compiled, scale.into(), tolerance.into());
        Self::new(parts.ok_or(Error::TooManyEdges)?)
    }

    #[inline]
    pub(crate) fn compiled(&self) -> &CompiledShape {
        &self.0.compiled
    }

    /// An address that clones share.
    #[inline]
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// The posed shape's AABB relative to its position, to within 2e-7 of its reach. It is empty if
    /// the shape has no parts.
    #[inline]
    pub(crate) fn extent(&self, pose: &Pose) -> Rect {
        extent_of(self.compiled().hull.iter().copied(), pose)
    }

    /// An extent that holds the parts which are not `disabled`, and their share of any gap at which a
    /// query reports a hit. `None` unless that is much smaller than the whole shape's.
    #[inline(never)]
    pub(crate) fn extent_without(&self, disabled: PartSet, pose: &Pose) -> Option<Rect> {
        let CompiledShape { parts, nodes, aabb, reach, .. } = self.compiled();
        let enabled = parts.iter().enumerate().filter(|part| !disabled.contains(part.0));
        let aabbs = enabled.map(|(_, part)| &nodes[part.leaf as usize].aabb);
        let rest @ Rect { min, max } = aabbs.fold(Rect::EMPTY, |all, aabb| all.union(aabb));
        let girth = |aabb: &Rect| aabb.size().x + aabb.size().y;
        let corners = [min, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y), max];
        let radius = FOOTPRINT_PADDING as f32 * reach;
        (!rest.is_empty() && 2.0 * girth(&rest) < girth(aabb))
            .then(|| extent_of(corners.into_iter().map(|center| Circle { center, radius }), pose))
    }

    /// Replaces the points and radius of a capsule or polyline part, in place unless the shape is
    /// shared. Once the numbers are found valid, `check` gets the old compiled shape, and may
    /// refuse the change.
    pub(crate) fn reshape_line(
        &mut self,
        part: usize,
        points: &[[f32; 2]],
        radius: f32,
        check: impl FnOnce(&CompiledShape) -> Result<()>,
    ) -> Result<()> {
        let old = &self.parts().get(part).ok_or(Error::NoSuchPart(part))?.geometry;
        if !matches!(old, Geometry::Capsule { .. } | Geometry::Polyline { .. }) {
            return Err(Error::Unsupported("only a capsule or a polyline can be reshaped"));
        }
        compile::check_numbers(points.iter().copied(), radius)
            .map_err(compile::part_error(part))?;
        let other_edges = self.edge_count() - compile::line_edges(old.points());
        if other_edges + compile::line_edges(points.iter().copied()) > limits::EDGES {
            return Err(Error::TooManyEdges);
        }
        check(self.compiled())?;

        let Data { parts, compiled } = Arc::make_mut(&mut self.0);
        match (&mut parts[part].geometry, points) {
            (Geometry::Polyline { points: old }, _) => points.clone_into(old),
            (geometry, &[a, b]) => *geometry = Geometry::Capsule { a, b },
            (geometry, _) => *geometry = Geometry::Polyline { points: points.to_vec() },
        }
        parts[part].radius = radius;
        compiled.rebuild(parts)
    }

    /// The circle of radius 1 about the origin. Scaled, it is any point, ray or bullet.
    #[inline]
    pub(crate) fn unit_circle() -> &'static Self {
        static CIRCLE: OnceBox<Shape> = OnceBox::new();
        CIRCLE.get_or_init(|| Self::constant(Part::circle([0.0; 2], 1.0)))
    }

    /// The square from (0, 0) to (1, 1). Stretched, it is any rectangle.
    pub(crate) fn unit_square() -> &'static Self {
        static SQUARE: OnceBox<Shape> = OnceBox::new();
        SQUARE.get_or_init(|| Self::constant(Part::rect([0.0; 2], [1.0; 2])))
    }

    /// The solid tile of a terrain.
    pub(crate) fn fragment(square: Part) -> Self {
        let parts = Vec::from([square]);
        Self(Arc::new(Data { compiled: CompiledShape::fragment(&parts), parts }))
    }

    fn constant(part: Part) -> Box<Self> {
        Box::new(Self::new([part]).unwrap_or_default())
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity() || self.parts() == other.parts()
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shape").field(&self.parts()).finish()
    }
}
