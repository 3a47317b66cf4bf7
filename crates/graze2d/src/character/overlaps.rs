//! The static tests of a slide: whether the mover is in a two-way solid now, and those solids as
//! the obstacles of a push. Obstacles come by slot, image and cell, whatever the broad phase's
//! order.

use super::nearby::Blocks;
use super::solids::Solids;
use crate::collider::SweptAabb;
use crate::math::tolerance::EPSILON;
use crate::math::{Aabb, DVec2, round_up, sqrt};
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::minkowski::Obstacles;
use crate::narrow_phase::general::segment::Segment;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, STOP};
use crate::scene::{Seeker, Target, in_order, is_near};

/// A shape that is this many times the mover's size is mostly far, even if its bounds are not.
const LARGE_SHAPE: f64 = 8.0;

impl Solids<'_> {
    /// Visits the two-way shapes of one image that are near `region` now, until `limit` is lowered.
    /// It may leave out those that a `mover` in the region does not touch.
    pub fn two_way_shapes(
        &self,
        image @ (slot, offset): (u32, DVec2),
        (region, mover): (Aabb, Option<&Placed<'_>>),
        limit: &Limit,
        visit: &mut dyn FnMut(&Target<'_>) -> bool,
    ) {
        let visit = &mut |target: &Target<'_>| {
            if limit.get() != STOP && !visit(&Target { shape: two_way(&target.shape), ..*target }) {
                limit.set(STOP);
            }
        };
        let (context, still) = (&self.context, SweptAabb::still(region));
        self.shapes_by(image, &self.course(slot, offset), 0.0, visit, |start, visit| match mover {
            Some(mover) => {
                context.targets_met_from(image, start, &Seeker::at_rest(mover), still, limit, visit)
            }
            None => context.targets_from(slot, offset, start, still, limit, visit),
        });
    }

    /// Whether the mover's bounding circle passes a shape by, on a move from a position.
    #[inline]
    pub fn is_far(&self, at: DVec2, by: DVec2, shape: &Placed<'_>) -> bool {
        let circle =
            |shape: &Placed<'_>| shape.frame.vector(shape.compiled.enclosing.center.to_f64());
        let (center, slack) = (
            at + circle(&self.mover),
            EPSILON * (self.mover.reach() + self.mover.travel + shape.reach()),
        );
        let radius = self.radius() + slack;
        let reach = radius + f64::from(shape.compiled.enclosing.radius) * shape.scale;
        let path = Segment { a: center, b: center + by };
        !path.is_within(reach, shape.origin() + circle(shape))
            || path.aabb().gap_squared(shape.aabb()) > radius * radius
            || (reach > LARGE_SHAPE * radius && {
                let circle = Placed::circle(center, round_up(radius));
                sweep(&circle, DMotion::straight(by), shape, DMotion::NONE).is_none()
            })
    }

    /// Whether the mover, placed `at` a position, is in a two-way solid now.
    #[inline]
    pub fn is_penetrating(&self, at: DVec2, skin: Skin) -> bool {
        let Some(near) = self.blocks_along(at, DVec2::ZERO) else {
            return self.penetrates_others(at, skin, None);
        };
        match near.is_in(at, skin) {
            Verdict::Hit(()) => true,
            Verdict::Miss => near.has_others && self.penetrates_others(at, skin, Some(&near)),
            Verdict::Undecided => self.penetrates_others(at, skin, None),
        }
    }

    #[inline(never)]
    fn penetrates_others(&self, at: DVec2, skin: Skin, settled: Option<&Blocks<'_>>) -> bool {
        let (mover, limit) = (self.mover.at(at), Limit::new(1.0));
        let region = mover.padded_aabb();
        self.images(SweptAabb::still(region), &limit, &mut |slot, offset| {
            if settled.is_some_and(|blocks| blocks.settle((slot, offset))) {
                return;
            }
            self.two_way_shapes((slot, offset), (region, Some(&mover)), &limit, &mut |target| {
                self.is_far(at, DVec2::ZERO, &target.shape)
                    || !penetrates(&ShapePair::new(&mover, &target.shape), skin)
            });
        });
        limit.get() == STOP
    }

    /// Visits the images whose two-way parts are near `region` now, by slot, until `visit` returns
    /// false.
    pub fn each_in_order(&self, region: Aabb, visit: &mut dyn FnMut((u32, DVec2)) -> bool) {
        let search = |add: &mut dyn FnMut(u32)| {
            self.images(SweptAabb::still(region), &Limit::new(1.0), &mut |slot, _| add(slot));
        };
        in_order(&search, &mut |slot| {
            let aabb = self.bounds(slot, &self.course(slot, DVec2::ZERO));
            let images = self.context.bodies.wrap().images(region, aabb);
            let mut near = images.filter(|&offset| aabb.moved(offset).overlaps(region));
            near.all(|offset| {
                let (image, mut is_clear) = ((slot, offset), false);
                if self.context.bodies.slots()[slot as usize].shape().is_some() {
                    self.two_way_shapes(image, (region, None), &Limit::new(1.0), &mut |target| {
                        is_clear = !is_near(&target.shape, region);
                        true
                    });
                }
                is_clear || visit(image)
            })
        });
    }
}

impl Obstacles for Solids<'_> {
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let limit = Limit::new(1.0);
        self.each_in_order(region, &mut |image| {
            self.two_way_shapes(image, (region, None), &limit, &mut |target| visit(&target.shape));
            limit.get() != STOP
        });
    }

    fn each_touching(&self, mover: &Placed<'_>, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let (region, limit) = (mover.padded_aabb(), Limit::new(1.0));
        self.each_in_order(region, &mut |image| {
            self.two_way_shapes(image, (region, Some(mover)), &limit, &mut |target| {
                visit(&target.shape)
            });
            limit.get() != STOP
        });
    }

    fn each_exposed(&self, mover: &Placed<'_>, limit: &Limit, visit: &mut dyn FnMut(&Placed<'_>)) {
        self.each_in_order(mover.padded_aabb().grown(sqrt(limit.get())), &mut |image| {
            let visit = &mut |target: &Target<'_>| visit(&two_way(&target.shape));
            self.shapes_by(image, &self.course(image.0, image.1), 0.0, visit, |start, visit| {
                self.context.exposed_targets(image, start, mover, limit, visit);
            });
            limit.get() != STOP
        });
    }
}

/// The shape without its one-way parts.
#[inline]
fn two_way<'a>(shape: &Placed<'a>) -> Placed<'a> {
    Placed { part_filter: PartFilter { one_way: false, ..shape.part_filter }, ..*shape }
}
