use super::BodyId;
use core::fmt;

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
#[derive(Clone, Copy)]
#[must_use]
pub struct Filter<'a> {
    pub(super) mask: u32,
    pub(super) part_mask: u32,
    pub(super) ignored: Option<BodyId>,
    pub(super) sensors: bool,
    pub(super) test: Option<&'a (dyn Fn(BodyId) -> bool + Sync)>,
}

impl<'a> Filter<'a> {
    /// Everything, sensors included.
    pub const ALL: Self =
        Self { mask: u32::MAX, part_mask: u32::MAX, ignored: None, sensors: true, test: None };

    /// Only bodies on one of these layers.
    pub const fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Only parts on one of these layers.
    pub const fn with_part_mask(self, part_mask: u32) -> Self {
        Self { part_mask, ..self }
    }

    /// Not this body, which need not still exist. It replaces any body given before.
    pub const fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: Some(body), ..self }
    }

    /// No sensor bodies or parts.
    pub const fn solid_only(self) -> Self {
        Self { sensors: false, ..self }
    }

    /// Only bodies for which `test` is true. It may be asked about a body any number of times,
    /// and replaces any test given before.
    pub const fn only(self, test: &'a (dyn Fn(BodyId) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Leaves the parts to be judged.
    #[inline]
    pub(super) fn admits(&self, id: BodyId, layers: u32, sensor: bool) -> bool {
        (layers & self.mask != 0)
            & (self.part_mask != 0)
            & (self.sensors | !sensor)
            & (self.ignored != Some(id))
            && self.test.is_none_or(|test| test(id))
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::ALL
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mask, part_mask, ignored, sensors, .. } = self;
        let mut fields = f.debug_struct("Filter");
        fields.field("mask", mask).field("part_mask", part_mask).field("ignored", ignored);
        fields.field("sensors", sensors).finish_non_exhaustive()
    }
}
