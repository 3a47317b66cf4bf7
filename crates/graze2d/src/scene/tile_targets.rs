//! The targets in a tile map for the queries that a walk along an AABB would serve badly: a large
//! shape that meets few of the tiles in its AABB or needs only the first, the nearest tile, and the
//! surface of a solid.
//!
//! Each is a branch and bound over the map's regions. A shape is tested against a circle around a
//! region, which is padded so that the shape meets it no later than any tile inside.

use super::context::QueryContext;
use super::hits::{BodyOverlap, HitSource};
use super::target::{Target, Visit};
use crate::bodies::Leg;
use crate::collider::{Patch, SweptAabb, TileMap, TileSearch};
use crate::math::tolerance::{EPSILON, TURNING_GAP};
use crate::math::{Aabb, Circle, DCircle, DVec2, Ordered, Pose, sqrt};
use crate::narrow_phase::distance::gap;
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, Placed};
use crate::shape::ShapeKind;
use core::cell::Cell;

/// The nearest tile is first looked for within this many cells.
const FIRST_RADIUS: f64 = 3.0;

/// Whether a patch of tiles could still change a query's result.
pub type Wanted<'a> = &'a dyn Fn(&Patch<'_>) -> bool;

/// The lowest cell at which a search of one image has found an overlap. Only a lower one can win
/// the tie with that.
pub struct LowestOverlap(Cell<Option<[u32; 2]>>);

impl LowestOverlap {
    /// For the body in `slot`, after a `known` overlap with any body. `None` inside rules out all.
    #[inline]
    pub fn new(slot: u32, known: Option<BodyOverlap>) -> Self {
        Self(Cell::new(match known {
            Some(BodyOverlap { body, .. }) if body.slot < slot => None,
            Some(BodyOverlap { body, cell: Some([x, y]), .. }) if body.slot == slot => Some([y, x]),
            _ => Some([u32::MAX; 2]),
        }))
    }

    #[inline]
    pub fn add(&self, target: &Target<'_>) {
        self.0.set(self.0.get().min(target.source.cell.map(|[x, y]| [y, x])));
    }

    #[inline]
    pub fn may_lose_at(&self, target: &Target<'_>) -> bool {
        target.source.cell.map(|[x, y]| [y, x]) <= self.0.get()
    }

    #[inline]
    pub fn may_lose_to(&self, patch: &Patch<'_>) -> bool {
        Some(patch.first_cell()) <= self.0.get()
    }
}

/// The shape for which a query looks for targets.
#[derive(Clone, Copy)]
pub struct Seeker<'a> {
    pub shape: &'a Placed<'a>,
    pub motion: DMotion,
    /// What is within this distance counts as met.
    pub margin: f64,
    pub wanted: Wanted<'a>,
    /// Whether the tiles nearest to its middle come first, and not the lowest. The search's limit
    /// must then stay at 1 until it stops.
    pub deepest_first: bool,
}

impl<'a> Seeker<'a> {
    #[inline]
    pub fn new(shape: &'a Placed<'a>, motion: DMotion) -> Self {
        Self { shape, motion, margin: 0.0, wanted: &|_| true, deepest_first: false }
    }

    /// A seeker for a test of penetration, which lends some width to parts that have none.
    #[inline]
    pub fn at_rest(shape: &'a Placed<'a>) -> Self {
        let margin = EPSILON * (shape.reach() + shape.travel);
        Self { margin, deepest_first: true, ..Self::new(shape, DMotion::NONE) }
    }

    #[inline]
    pub fn swept_aabb(&self) -> SweptAabb {
        let SweptAabb { aabb, by } = SweptAabb::of(self.shape, self.motion);
        SweptAabb { aabb: aabb.grown(self.margin), by }
    }

    /// A circle that holds all that the seeker meets where it starts.
    fn bounding_circle(&self) -> DCircle {
        let Self { shape, margin, .. } = self;
        let Circle { center, radius } = shape.compiled.enclosing;
        let radius = f64::from(radius) * shape.scale + margin + EPSILON * shape.reach();
        DCircle { center: shape.frame.point(center.to_f64()), radius }
    }

    /// A circle around a patch of a map that moves `by`. Its padding covers the inaccuracy of the
    /// test against it and of those against the tiles, twice over.
    fn circle_around(&self, patch: &Patch<'_>, by: DVec2) -> Placed<'static> {
        let (Self { shape, motion, margin, .. }, radius) = (self, patch.aabb.half.length());
        let own = shape.reach() * (1.0 + motion.turn.abs()) + shape.travel + motion.by.length();
        let size = own + by.length() + radius + margin + patch.reach;
        let accuracy = if motion.turn == 0.0 { EPSILON } else { TURNING_GAP };
        Placed::circle(patch.aabb.center, (radius + margin + 4.0 * accuracy * size) as f32)
    }
}

impl<'a> QueryContext<'a> {
    /// Whether a patch may have a part that passes the filter, and one that a shape's `mask` meets.
    #[inline]
    fn may_meet(&self, patch: &Patch<'_>, mask: u32) -> bool {
        let layers = patch.layers(self.filter.sensors);
        layers & self.filter.part_mask != 0 && layers & mask != 0
    }

    /// As [`each`](Self::each), less tiles that the seeker passes by or no longer wants.
    #[inline]
    pub fn each_met(&self, seeker: &Seeker<'_>, limit: &Limit, visit: Visit<'_>) {
        let swept = seeker.swept_aabb();
        self.candidates(swept, limit, &mut |slot, offset| {
            self.targets_met((slot, offset), None, seeker, swept, limit, visit);
        });
    }

    /// As [`targets`](Self::targets), or with a leg as [`targets_on`](Self::targets_on), less tiles
    /// that the seeker passes by or no longer wants. `swept` holds the seeker.
    #[inline]
    pub fn targets_met(
        &self,
        (slot, offset): (u32, DVec2),
        leg: Option<&Leg>,
        seeker: &Seeker<'_>,
        swept: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let placement = match leg {
            Some(leg) => self.start_and_motion_on(slot, leg),
            None => self.start_and_motion(slot),
        };
        self.targets_met_from((slot, offset), placement, seeker, swept, limit, visit);
    }

    /// As [`targets_met`](Self::targets_met), with the body's start and motion given.
    #[inline(always)]
    pub fn targets_met_from(
        &self,
        (slot, offset): (u32, DVec2),
        placement @ (origin, _, motion): (DVec2, Pose, DMotion),
        seeker: &Seeker<'_>,
        swept: SweptAabb,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        match self.bodies.map(slot).filter(|map| map.is_large(swept.aabb)) {
            None => self.targets_from(slot, offset, placement, swept, limit, visit),
            Some(map) => {
                self.tiles_met(map, (slot, offset), (origin, motion), seeker, limit, visit)
            }
        }
    }

    #[inline(never)]
    fn tiles_met(
        &self,
        map: &'a TileMap,
        (slot, offset): (u32, DVec2),
        (origin, motion): (DVec2, DMotion),
        seeker @ &Seeker { shape, wanted, .. }: &Seeker<'_>,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let (swept, mask) = (seeker.swept_aabb(), shape.compiled.masks);
        let fills_aabb = shape.kind() == ShapeKind::Box && seeker.motion.turn == 0.0;
        let is_still = seeker.motion.turn == 0.0 && swept.by == motion.by;
        let DCircle { center, radius } = seeker.bounding_circle();
        let (middle, is_circle) = (Aabb::around(center, 0.0), shape.circle_radius().is_some());
        let cost = |patch: &Patch<'_>| {
            let mut entry = swept.aabb.time_of_entry(swept.by - motion.by, patch.aabb);
            if !self.may_meet(patch, mask) || entry > limit.get() || !wanted(patch) {
                return f64::INFINITY;
            } else if is_still {
                let (gap, reach) = (middle.gap_squared(patch.aabb), radius * radius);
                if gap > reach {
                    return f64::INFINITY;
                } else if seeker.deepest_first && gap > 0.0 {
                    entry = gap / reach;
                }
            }
            if fills_aabb || (is_still && is_circle) || !patch.has_many_cells() {
                return entry;
            }
            let circle = seeker.circle_around(patch, motion.by);
            let toi = sweep(shape, seeker.motion, &circle, motion);
            toi.map_or(f64::INFINITY, |toi| toi.t.at_least(entry))
        };
        let (source, within) = (self.source(slot, offset), swept.aabb.swept(swept.by - motion.by));
        map.search(
            origin + offset,
            &TileSearch { within, cost: &cost, limit, wanted },
            &mut |tile, cell| {
                visit(&self.target_of(tile, motion, HitSource { cell: Some(cell), ..source }));
            },
        );
    }

    /// Visits the shapes of one image that may be within `limit`, a distance, of a seeker at rest.
    /// A map's tiles come nearest first.
    pub fn targets_near(
        &self,
        (slot, offset): (u32, DVec2),
        seeker @ &Seeker { shape, wanted, .. }: &Seeker<'_>,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let Some(map) = self.bodies.map(slot) else {
            return self.target(slot, offset).iter().for_each(visit);
        };
        let (aabb, mask) = (seeker.swept_aabb().aabb, shape.compiled.masks);
        let is_large = map.is_large(aabb);
        let cost = |patch: &Patch<'_>| {
            let least = sqrt(aabb.gap_squared(patch.aabb));
            if !self.may_meet(patch, mask) || least > limit.get() || !wanted(patch) {
                return f64::INFINITY;
            } else if !(is_large && patch.has_many_cells()) {
                return least;
            }
            let found = gap(shape, &seeker.circle_around(patch, DVec2::ZERO), limit.get());
            found.map_or(f64::INFINITY, |found| found.length.at_least(least))
        };
        let (origin, source) = (self.start_and_motion(slot).0 + offset, self.source(slot, offset));
        // A search within a small box starts low in the tree, and mostly finds the tile.
        let mut radius = FIRST_RADIUS * map.cell_size().to_f64().largest();
        loop {
            let within = aabb.grown(radius.at_most(limit.get()));
            map.search(
                origin,
                &TileSearch { within, cost: &cost, limit, wanted },
                &mut |tile, cell| {
                    visit(&self.target_of(
                        tile,
                        DMotion::NONE,
                        HitSource { cell: Some(cell), ..source },
                    ));
                },
            );
            if limit.get() <= radius {
                return;
            }
            radius *= 64.0;
        }
    }

    /// Visits the shapes of one image, placed at rest, whose surfaces may be within `limit`, a
    /// squared distance, of the mover. That leaves out a tile that others bury.
    pub fn exposed_targets(
        &self,
        (slot, offset): (u32, DVec2),
        placement @ (origin, _, motion): (DVec2, Pose, DMotion),
        mover: &Placed<'_>,
        limit: &Limit,
        visit: Visit<'_>,
    ) {
        let aabb = mover.padded_aabb();
        let Some(map) = self.bodies.map(slot) else {
            return self.targets_from(
                slot,
                offset,
                placement,
                SweptAabb::still(aabb),
                limit,
                visit,
            );
        };
        // A tile buries another only if it stops each part of the mover that meets any tile.
        let (mut layers, mut mask) = (u32::MAX, self.filter.part_mask);
        if !mover.compiled.is_plain {
            let parts = mover.compiled.parts.iter().enumerate();
            let parts =
                parts.filter(|(at, part)| mover.admits(*at) && part.mask & map.layers() != 0);
            parts.for_each(|(_, part)| (layers, mask) = (layers & part.layers, mask & part.mask));
        }
        let disabled = self.bodies.disabled_parts().of(slot);
        let has_holes = !disabled.is_empty()
            && map.any_filling(|part| disabled.iter().any(|off| off.1 == part.key));
        let blocks = |theirs: u32, their_mask: u32| {
            !has_holes && theirs & mask != 0 && their_mask & layers != 0
        };
        let source = self.source(slot, offset);
        map.each_exposed(origin + offset, mover, limit, &blocks, &mut |tile, cell| {
            visit(&self.target_of(tile, motion, HitSource { cell: Some(cell), ..source }));
        });
    }
}
