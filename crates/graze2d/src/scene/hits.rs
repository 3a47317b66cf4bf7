//! The results of queries on a world, and their order.
//! Ties are broken by slot, cell, part and image, so that no result depends on the order in which
//! the broad phase offered its candidates. Those between the tiles of a terrain, which results do not
//! tell apart, are broken by the points and normals.

use crate::body_id::BodyId;
use crate::math::{DVec2, Vec2};
use crate::narrow_phase::distance::Gap;
use crate::narrow_phase::{Contact, Placed, ShapeHit, TimeOfImpact};
use core::cmp::Ordering;

/// Which body, tile and image a shape stands for.
#[derive(Clone, Copy)]
pub struct HitSource {
    pub body: BodyId,
    pub cell: Option<[u32; 2]>,
    pub offset: DVec2,
    /// Whether the whole body is a sensor.
    pub sensor: bool,
}

impl HitSource {
    /// The [`BodyOverlap`] that names a part of `shape`.
    #[inline]
    pub fn part(&self, shape: &Placed<'_>, part: usize) -> BodyOverlap {
        let source = Self { cell: self.shown_cell(shape), ..*self };
        source.plain_part(shape.compiled.shown_part(part), shape.compiled.parts[part].sensor)
    }

    /// The cell that results name. A terrain is one surface, and shows none.
    #[inline]
    pub fn shown_cell(&self, shape: &Placed<'_>) -> Option<[u32; 2]> {
        self.cell.filter(|_| !shape.compiled.is_fragment)
    }

    /// The [`BodyOverlap`] that names a part, for a caller that knows whether the part is a sensor.
    #[inline]
    pub fn plain_part(&self, part: usize, sensor: bool) -> BodyOverlap {
        let Self { body, cell, offset, .. } = *self;
        BodyOverlap { body, part, cell, sensor: sensor | self.sensor, offset: offset.to_f32() }
    }
}

/// The key that breaks ties: the slot, the cell as `[row, column]`, and the part.
type Place = (u32, Option<[u32; 2]>, usize);

/// Declares the result types, which all start with the fields that name what was met.
macro_rules! results {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// The body.
            pub body: BodyId,
            /// The index of the part, in the body's shape or the tile's; 0 for a terrain.
            pub part: usize,
            /// The cell, if the body is a tile map.
            pub cell: Option<[u32; 2]>,
            /// Whether the body or the part is a sensor.
            pub sensor: bool,
            /// In a wrapped world, the whole periods from the body to the image of it that was
            /// met. Points are on that image.
            pub offset: Vec2,
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Found for $name {
            #[inline]
            fn met(&self) -> BodyOverlap {
                let Self { body, part, cell, sensor, offset, .. } = *self;
                BodyOverlap { body, part, cell, sensor, offset }
            }
        }
    )*};
}

results! {
    /// A part of a body that overlaps a point, a rectangle, a shape or another body. Every other
    /// result of a query converts into one, for [`World::part`](crate::World::part).
    BodyOverlap {}

    /// The first contact of a ray, a sweep, a bullet or a slide with a body. For two shapes outside a
    /// world, it is a [`ShapeHit`].
    #[doc(alias("RayHit", "RaycastHit"))]
    Hit {
        /// The time, from 0 to 1.
        t: f32,
        /// Where they then touch.
        point: Vec2,
        /// The unit normal out of the body; `None` if they started in contact.
        normal: Option<Vec2>,
        /// The index of the mover's own part; 0 for a ray or a bullet.
        own_part: usize,
    }

    /// A body and its distance.
    Near {
        /// The length of the gap; 0 on or inside the body.
        distance: f32,
        /// The body's nearest point.
        point: Vec2,
    }

    /// A body and the way out of it.
    #[doc(alias = "MTV")]
    BodyContact {
        /// The contact, with the body as the second shape.
        contact: Contact,
    }
}

macro_rules! overlap_from {
    ($($name:ident),*) => {$(
        impl From<$name> for BodyOverlap {
            fn from(found: $name) -> Self {
                found.met()
            }
        }
    )*};
}

overlap_from!(Hit, Near, BodyContact);

/// A result of a query, which names a part of a body.
pub trait Found {
    fn met(&self) -> BodyOverlap;

    #[inline]
    fn place(&self) -> Place {
        let BodyOverlap { body, cell, part, .. } = self.met();
        (body.slot, cell.map(|[x, y]| [y, x]), part)
    }

    /// Orders results by slot, cell, part and then image.
    #[inline]
    fn by_place(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (self.met().offset, other.met().offset);
        let image = || ours.y.total_cmp(&theirs.y).then(ours.x.total_cmp(&theirs.x));
        self.place().cmp(&other.place()).then_with(image)
    }
}

/// A point as a key that has a total order.
fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

impl Hit {
    #[inline]
    pub(crate) fn new(met: BodyOverlap, toi: TimeOfImpact) -> Self {
        let BodyOverlap { body, part, cell, sensor, offset } = met;
        let ShapeHit { t, point, normal, part_a: own_part, .. } = ShapeHit::new(toi);
        Self { body, part, cell, sensor, offset, t, point, normal, own_part }
    }

    #[inline]
    pub(crate) fn by_time(&self, other: &Self) -> Ordering {
        let rest = |hit: &Self| (hit.own_part, hit.normal.map(bits), bits(hit.point));
        let order = self.t.total_cmp(&other.t).then_with(|| self.by_place(other));
        order.then_with(|| rest(self).cmp(&rest(other)))
    }
}

impl Near {
    pub(crate) fn new(
        BodyOverlap { body, part, cell, sensor, offset }: BodyOverlap,
        gap: &Gap,
    ) -> Self {
        let (distance, point) = (gap.length as f32, gap.points[1].to_f32());
        Self { body, part, cell, sensor, offset, distance, point }
    }

    pub(crate) fn by_distance(&self, other: &Self) -> Ordering {
        let order = self.distance.total_cmp(&other.distance).then_with(|| self.by_place(other));
        order.then_with(|| bits(self.point).cmp(&bits(other.point)))
    }
}

impl BodyContact {
    pub(crate) fn new(
        BodyOverlap { body, part, cell, sensor, offset }: BodyOverlap,
        contact: Contact,
    ) -> Self {
        Self { body, part, cell, sensor, offset, contact }
    }

    pub(crate) fn by_place_and_point(&self, other: &Self) -> Ordering {
        let rest = |Self { contact, .. }: &Self| {
            (contact.part_a, [contact.point, contact.normal].map(bits))
        };
        self.by_place(other).then_with(|| rest(self).cmp(&rest(other)))
    }
}

/// Keeps the first result, by `order`, of each body or cell, or with `each_part` of each part.
/// Sorts the kept results to the front of `found`, and returns their number.
pub fn keep_firsts<T: Copy, F: Found>(
    found: &mut [T],
    of: impl Fn(&T) -> &F,
    each_part: bool,
    order: impl Fn(&F, &F) -> Ordering,
) -> usize {
    let group = |item: &T| {
        let (slot, cell, part) = of(item).place();
        (slot, cell, if each_part { part } else { 0 })
    };
    found.sort_unstable_by(|a, b| group(a).cmp(&group(b)).then_with(|| order(of(a), of(b))));
    let kept = dedup_by_key(found, group);
    found[..kept].sort_unstable_by(|a, b| order(of(a), of(b)));
    kept
}

/// `Vec::dedup_by_key` for a slice: moves the kept items to the front, and returns their number.
#[inline]
pub fn dedup_by_key<T: Copy, K: PartialEq>(items: &mut [T], key: impl Fn(&T) -> K) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        if kept == 0 || key(&items[kept - 1]) != key(&items[index]) {
            items[kept] = items[index];
            kept += 1;
        }
    }
    kept
}
