//! [`Part`], one primitive of a shape as the caller describes it, and [`PartKey`], its identity.
//!
//! Every part is a core (a point, segments or a filled polygon) grown by a radius. The builders
//! here never fail: a part is checked when its shape is built.

use crate::math::{Hasher, Vec2};
use alloc::{sync::Arc, vec::Vec};

/// The points that define a [`Part`], as they were given.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Geometry {
    /// All within the radius of a point.
    Circle {
        /// The centre.
        center: [f32; 2],
    },
    /// All within the radius of a segment.
    Capsule {
        /// One end.
        a: [f32; 2],
        /// The other end.
        b: [f32; 2],
    },
    /// A filled rectangle.
    Rect {
        /// The corner with the least coordinates.
        min: [f32; 2],
        /// The corner with the greatest coordinates.
        max: [f32; 2],
    },
    /// A filled polygon, convex or not.
    Polygon {
        /// The outer ring, in either winding.
        outline: Vec<[f32; 2]>,
        /// The inner rings, in either winding.
        holes: Vec<Vec<[f32; 2]>>,
    },
    /// An open chain of segments.
    Polyline {
        /// The ends and the joints, in order.
        points: Vec<[f32; 2]>,
    },
}

impl Geometry {
    /// Every point given, those of holes included.
    pub(crate) fn points(&self) -> impl Iterator<Item = [f32; 2]> {
        let (pair, list, holes): (_, &[_], &[_]) = match self {
            Self::Circle { center } => (None, core::slice::from_ref(center), &[]),
            Self::Capsule { a, b } | Self::Rect { min: a, max: b } => (Some([*a, *b]), &[], &[]),
            Self::Polygon { outline, holes } => (None, outline, holes),
            Self::Polyline { points } => (None, points, &[]),
        };
        pair.into_iter().flatten().chain(list.iter().chain(holes.iter().flatten()).copied())
    }
}

/// One piece of a [`Shape`](crate::Shape). It is checked when the shape is built.
///
/// ```
/// use graze2d::Part;
///
/// const HIT: u32 = 1;
/// const HURT: u32 = 2;
/// let sword = Part::capsule([4.0, 0.0], [20.0, 0.0], 1.5).named("sword");
/// let sword = sword.with_layers(HIT).with_mask(HURT);
/// let frame = Part::polygon([[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]])
///     .with_hole([[3.0, 3.0], [6.0, 3.0], [6.0, 6.0]]);
/// graze2d::Shape::new([sword, frame])?;
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias = "fixture")]
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Part {
    pub(crate) geometry: Geometry,
    pub(crate) radius: f32,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) layers: u32,
    pub(crate) mask: u32,
    pub(crate) sensor: bool,
    pub(crate) one_way: Option<Vec2>,
    pub(crate) conveyor: Vec2,
    /// Whether a part other than a polygon was given a hole. Building the shape reports the error.
    pub(crate) has_invalid_hole: bool,
}

fn collect(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Vec<[f32; 2]> {
    points.into_iter().map(Into::into).collect()
}

impl Part {
    fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            radius: 0.0,
            name: None,
            layers: u32::MAX,
            mask: u32::MAX,
            sensor: false,
            one_way: None,
            conveyor: Vec2::ZERO,
            has_invalid_hole: false,
        }
    }

    /// A filled circle; a point if the radius is 0.
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Geometry::Circle { center: center.into() }).rounded(radius)
    }

    /// All within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Geometry::Capsule { a: a.into(), b: b.into() }).rounded(radius)
    }

    /// A filled rectangle.
    #[doc(alias = "box")]
    pub fn rect(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self::new(Geometry::Rect { min: min.into(), max: max.into() })
    }

    /// A filled polygon, convex or not, in either winding. Repeated and collinear points are
    /// accepted, and the ring may touch itself at points.
    pub fn polygon(outline: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(Geometry::Polygon { outline: collect(outline), holes: Vec::new() })
    }

    /// An open chain of segments, with no inside.
    #[doc(alias = "chain")]
    pub fn polyline(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(Geometry::Polyline { points: collect(points) })
    }

    /// Cuts a hole in a polygon. It may touch the other rings at points.
    pub fn with_hole(mut self, ring: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        match &mut self.geometry {
            Geometry::Polygon { holes, .. } => holes.push(collect(ring)),
            _ => self.has_invalid_hole = true,
        }
        self
    }

    /// A copy with other points, and the same radius, name, layers and flags.
    pub fn with_geometry(&self, geometry: Geometry) -> Self {
        Self { geometry, name: self.name.clone(), ..*self }
    }

    /// Sets the radius: the part is all within this distance of its geometry.
    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Names the part. A body knows its parts by name across changes of shape, and treats parts
    /// that share a name as one.
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Sets the layers that the part is on, a bit each; all by default.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the layers of the parts that it meets; all by default.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets whether the part is only reported, and blocks no slide and stops no bullet.
    #[doc(alias = "trigger")]
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Makes the part block only on surfaces that face along `direction`, in the shape's frame.
    pub fn one_way(self, direction: impl Into<[f32; 2]>) -> Self {
        Self { one_way: Some(direction.into().into()), ..self }
    }

    /// Makes the part's surface carry the characters on it by this move a step, in the shape's frame.
    /// So a flipped tile runs the other way.
    #[doc(alias("belt", "surface_velocity", "tangent_speed"))]
    pub fn conveyor(self, by: impl Into<[f32; 2]>) -> Self {
        Self { conveyor: by.into().into(), ..self }
    }

    /// The points that define the part.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The radius of a circle or capsule, or the rounding of another part.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The layers that the part is on.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The layers of the parts that it meets.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Whether the part is a sensor.
    #[doc(alias = "is_trigger")]
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// The direction of a one-way part.
    pub fn one_way_direction(&self) -> Option<Vec2> {
        self.one_way
    }

    /// The move of a conveyor's surface in a step; zero for any other part.
    pub fn conveyor_move(&self) -> Vec2 {
        self.conveyor
    }
}

/// A part as a body knows it across changes of shape: by its name, or by its index if it has none.
///
/// It converts from a `&str` or a `usize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartKey(pub(crate) u64);

impl PartKey {
    /// Set in the hash of a name, and never in an index.
    const NAMED: u64 = 1 << 63;

    pub(crate) fn index(self) -> Option<usize> {
        (self.0 & Self::NAMED == 0).then_some(self.0 as usize)
    }
}

impl From<&str> for PartKey {
    fn from(name: &str) -> Self {
        Self(Hasher::new().text(name).finish() | Self::NAMED)
    }
}

impl From<usize> for PartKey {
    fn from(index: usize) -> Self {
        Self((index as u64).min(Self::NAMED - 1))
    }
}
