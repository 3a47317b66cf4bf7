//! Query filters: layer masks, ignored bodies and the game's own predicates.
//! A [`Filter`] is built without errors or allocation. Each query checks once that its lists did
//! not overflow, and then works with the [`CheckedFilter`].

use crate::body_id::BodyId;
use crate::check;
use crate::collider::TileFilter;
use crate::error::Result;
use crate::support::short_list::ShortList;
use core::fmt;

type Test<'a> = &'a (dyn Fn(BodyId) -> bool + Sync);

/// Which bodies and parts a query may meet.
///
/// ```
/// use graze2d::{Body, Filter, Part, Shape, World};
///
/// let ball = Shape::new([Part::circle([0.0, 0.0], 1.0)])?;
/// let mut world = World::new();
/// world.insert(Body::new(&ball, "friend").at([3.0, 0.0]))?;
/// let foe = world.insert(Body::new(&ball, "foe").at([9.0, 0.0]))?;
///
/// let view = world.view();
/// let is_foe = |id| view.data(id) == Ok(&"foe");
/// let hit = view.ray([0.0, 0.0], [20.0, 0.0], Filter::ALL.only(&is_foe))?;
/// assert_eq!(hit.map(|hit| hit.body), Some(foe));
/// # Ok::<(), graze2d::Error>(())
/// ```
#[doc(alias("collision_groups", "QueryFilter"))]
#[derive(Clone, Copy)]
#[must_use]
pub struct Filter<'a> {
    mask: u32,
    part_mask: u32,
    sensors: bool,
    range: Option<f32>,
    ignored: ShortList<BodyId, 16>,
    tests: ShortList<Test<'a>, 4>,
}

impl<'a> Filter<'a> {
    /// Everything, sensors included.
    pub const ALL: Self = Self {
        mask: u32::MAX,
        part_mask: u32::MAX,
        sensors: true,
        range: None,
        ignored: ShortList::new(BodyId::UNUSED),
        tests: ShortList::new(&|_| true),
    };

    /// Only bodies on one of these layers.
    pub const fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Only parts on one of these layers.
    pub const fn with_part_mask(self, part_mask: u32) -> Self {
        Self { part_mask, ..self }
    }

    /// Not this body, which need not still exist. Calls add up, to 16 bodies; a query with more is
    /// an error, so use [`only`](Self::only) for a longer list.
    pub const fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: self.ignored.with(body), ..self }
    }

    /// No sensor bodies or parts.
    pub const fn solid_only(self) -> Self {
        Self { sensors: false, ..self }
    }

    /// Only bodies at most this far away, for [`nearest`](crate::View::nearest),
    /// [`nearest_to`](crate::View::nearest_to) and [`k_nearest`](crate::View::k_nearest), which
    /// then search no farther. Other queries have a reach of their own, and do not read it.
    #[doc(alias("max_distance", "within"))]
    pub const fn with_range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Only bodies for which `test` is true. It may be asked about a body any number of times.
    /// Calls add up, to 4 tests that must all be true; a query with more is an error.
    pub const fn only(self, test: &'a (dyn Fn(BodyId) -> bool + Sync)) -> Self {
        Self { tests: self.tests.with(test), ..self }
    }

    /// The range; infinite if there is none.
    pub(crate) fn checked_range(&self) -> Result<f64> {
        let Some(range) = self.range else { return Ok(f64::INFINITY) };
        check::length("filter's range", range).map(|()| range.into())
    }

    #[inline(always)]
    pub(crate) fn checked(&self) -> Result<CheckedFilter<'_>> {
        let Self { mask, part_mask, sensors, .. } = *self;
        let ignored = self.ignored.check("number of bodies that a filter ignores", "at most 16")?;
        let tests = self.tests.check("number of a filter's tests", "at most 4")?;
        Ok(CheckedFilter { mask, part_mask, sensors, ignored, tests })
    }
}

/// A checked [`Filter`], which borrows its lists and so is cheap to copy.
#[derive(Clone, Copy)]
pub struct CheckedFilter<'a> {
    pub mask: u32,
    pub part_mask: u32,
    pub sensors: bool,
    pub ignored: &'a [BodyId],
    pub tests: &'a [Test<'a>],
}

impl CheckedFilter<'_> {
    pub const ALL: Self =
        Self { mask: u32::MAX, part_mask: u32::MAX, sensors: true, ignored: &[], tests: &[] };

    pub fn solid_only(self) -> Self {
        Self { sensors: false, ..self }
    }

    #[inline(always)]
    pub fn for_tiles(&self) -> TileFilter {
        TileFilter::new(self.part_mask, self.sensors)
    }

    /// Whether a body passes. The narrow phase filters its parts later.
    #[inline]
    pub fn admits(&self, id: BodyId, layers: u32, sensor: bool) -> bool {
        (layers & self.mask != 0) & (self.part_mask != 0) & (self.sensors | !sensor)
            && self.ignored.iter().all(|&ignored| ignored != id)
            && self.tests.iter().all(|test| test(id))
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::ALL
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mask, part_mask, ignored, sensors, range, .. } = self;
        let mut fields = f.debug_struct("Filter");
        fields.field("mask", mask).field("part_mask", part_mask);
        fields
            .field("ignored", &ignored.as_slice())
            .field("sensors", sensors)
            .field("range", range);
        fields.finish_non_exhaustive()
    }
}
