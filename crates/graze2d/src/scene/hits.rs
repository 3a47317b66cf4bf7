//! What the queries on a world return.

use crate::body_id::BodyId;
use crate::math::{DVec2, Vec2};
use crate::narrow_phase::distance::Gap;
use crate::narrow_phase::{Contact, Impact, Placed, TimeOfImpact};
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
    #[inline]
    pub fn touch(&self, shape: &Placed<'_>, part: usize) -> Touch {
        self.plain_touch(part, shape.compiled.parts[part].sensor)
    }

    #[inline]
    pub fn plain_touch(&self, part: usize, sensor: bool) -> Touch {
        let Self { body, cell, offset, .. } = *self;
        Touch { body, part, cell, sensor: sensor | self.sensor, offset: offset.to_f32() }
    }
}

/// What ties are settled by: the slot, the cell by rows, and the part.
type Place = (u32, Option<[u32; 2]>, usize);

/// Every result starts with the fields that name what was met.
macro_rules! results {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// The body.
            pub body: BodyId,
            /// The index of the part, in the body's shape or the tile's.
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
            fn touch(&self) -> Touch {
                let Self { body, part, cell, sensor, offset, .. } = *self;
                Touch { body, part, cell, sensor, offset }
            }
        }
    )*};
}

results! {
    /// A part of a body that overlaps what was asked about.
    Touch {}

    /// The first contact of a ray, a sweep, a bullet or a slide with a body.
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
    BodyContact {
        /// The contact, with the body as the second shape.
        contact: Contact,
    }
}

macro_rules! touch_from {
    ($($name:ident),*) => {$(
        impl From<$name> for Touch {
            fn from(found: $name) -> Self {
                found.touch()
            }
        }
    )*};
}

touch_from!(Hit, Near, BodyContact);

pub trait Found {
    fn touch(&self) -> Touch;

    #[inline]
    fn place(&self) -> Place {
        let Touch { body, cell, part, .. } = self.touch();
        (body.slot, cell.map(|[x, y]| [y, x]), part)
    }

    /// A total order, whatever order the index offered things in.
    #[inline]
    fn by_place(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (self.touch().offset, other.touch().offset);
        let image = || ours.y.total_cmp(&theirs.y).then(ours.x.total_cmp(&theirs.x));
        self.place().cmp(&other.place()).then_with(image)
    }
}

impl Hit {
    #[inline]
    pub(crate) fn new(
        Touch { body, part, cell, sensor, offset }: Touch,
        toi: TimeOfImpact,
    ) -> Self {
        let Impact { t, point, normal, part_a: own_part, .. } = Impact::new(toi);
        Self { body, part, cell, sensor, offset, t, point, normal, own_part }
    }

    #[inline]
    pub(crate) fn by_time(&self, other: &Self) -> Ordering {
        self.t.total_cmp(&other.t).then_with(|| self.by_place(other))
    }
}

impl Near {
    pub(crate) fn new(Touch { body, part, cell, sensor, offset }: Touch, gap: &Gap) -> Self {
        Self {
            body,
            part,
            cell,
            sensor,
            offset,
            distance: gap.length as f32,
            point: gap.points[1].to_f32(),
        }
    }

    pub(crate) fn by_distance(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.by_place(other))
    }
}

impl BodyContact {
    pub(crate) fn new(Touch { body, part, cell, sensor, offset }: Touch, contact: Contact) -> Self {
        Self { body, part, cell, sensor, offset, contact }
    }
}

/// Sorts `found` by `order`, keeping only the first of each body or cell, or with `each_part` of
/// each part. Returns how many are kept, at the front.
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
    let mut kept = 0;
    for index in 0..found.len() {
        if kept == 0 || group(&found[kept - 1]) != group(&found[index]) {
            found[kept] = found[index];
            kept += 1;
        }
    }
    found[..kept].sort_unstable_by(|a, b| order(of(a), of(b)));
    kept
}
