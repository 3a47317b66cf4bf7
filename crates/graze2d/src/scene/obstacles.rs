//! The bodies near a region, in a fixed order, as obstacles for a push or for a corner's normal.
//!
//! Those searches depend on the order of their obstacles, and a push counts them against its
//! budget. What the broad phase offers, and in which order, depends on its history. So obstacles
//! are visited by slot, then image, then cell, and chosen by tests that depend on the bodies alone.

use super::context::QueryContext;
use super::hits::dedup_by_key;
use super::target::Target;
use super::tile_targets::Seeker;
use crate::collider::SweptAabb;
use crate::math::tolerance::OBSTACLE_PADDING;
use crate::math::{Aabb, DVec2, sqrt};
use crate::narrow_phase::general::minkowski::Obstacles;
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{Limit, Placed, STOP};
use crate::shape::ShapeKind;

impl QueryContext<'_> {
    /// Visits the shapes whose exposed surface may touch the mover, in no fixed order.
    pub fn each_exposed_at(&self, mover: &Placed<'_>, visit: &mut dyn FnMut(&Placed<'_>)) {
        self.candidates(
            SweptAabb::still(mover.padded_aabb()),
            &Limit::new(1.0),
            &mut |slot, offset| {
                self.exposed_in((slot, offset), mover, &Limit::new(0.0), visit);
            },
        );
    }

    fn exposed_in(
        &self,
        image: (u32, DVec2),
        mover: &Placed<'_>,
        limit: &Limit,
        visit: &mut dyn FnMut(&Placed<'_>),
    ) {
        self.exposed_targets(image, self.start_and_motion(image.0), mover, limit, &mut |target| {
            visit(&Placed { abuts: true, ..target.shape });
        });
    }

    /// Visits the images near `region` in order, until `visit` returns false.
    fn each_image(&self, region: Aabb, visit: &mut dyn FnMut((u32, DVec2)) -> bool) {
        if let Some(image) = self.only {
            visit(image);
            return;
        }
        let search = |add: &mut dyn FnMut(u32)| {
            self.candidates(SweptAabb::still(region), &Limit::new(1.0), &mut |slot, _| add(slot));
        };
        in_order(&search, &mut |slot| {
            let aabb = self.bodies.slots()[slot as usize].tight_aabb();
            let images = self.bodies.wrap().images(region, aabb);
            let mut near = images.filter(|&offset| aabb.moved(offset).overlaps(region));
            near.all(|offset| {
                self.target(slot, offset).is_some_and(|target| !is_near(&target.shape, region))
                    || visit((slot, offset))
            })
        });
    }
}

impl Obstacles for QueryContext<'_> {
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let (swept, limit) = (SweptAabb::still(region), Limit::new(1.0));
        self.each_image(region, &mut |(slot, offset)| {
            self.targets(slot, offset, swept, &limit, &mut |target| offer(target, &limit, visit));
            limit.get() != STOP
        });
    }

    fn each_touching(&self, mover: &Placed<'_>, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let (seeker, limit) = (Seeker::at_rest(mover), Limit::new(1.0));
        let swept = SweptAabb::still(mover.padded_aabb());
        self.each_image(swept.aabb, &mut |image| {
            self.targets_met(image, None, &seeker, swept, &limit, &mut |target| {
                offer(target, &limit, visit)
            });
            limit.get() != STOP
        });
    }

    fn each_exposed(&self, mover: &Placed<'_>, limit: &Limit, visit: &mut dyn FnMut(&Placed<'_>)) {
        self.each_image(mover.padded_aabb().grown(sqrt(limit.get())), &mut |image| {
            self.exposed_in(image, mover, limit, visit);
            limit.get() != STOP
        });
    }
}

/// Whether a body's shape counts as an obstacle in a region. Its AABB will not do, since the broad
/// phase offers a large body only near its surface or inside, and how near depends on its history.
pub fn is_near(shape: &Placed<'_>, region: Aabb) -> bool {
    let (aabb, region) = (shape.aabb(), region.grown(OBSTACLE_PADDING * shape.reach()));
    let beyond = (aabb.center - region.center).abs() + aabb.half - region.half;
    match shape.kind() {
        ShapeKind::CenteredCircle => Aabb::around(shape.origin(), shape.reach()).overlaps(region),
        ShapeKind::Box => aabb.overlaps(region),
        _ => {
            (beyond.x <= 0.0 && beyond.y <= 0.0) || overlap(&Placed::rect(region), shape).is_some()
        }
    }
}

/// Visits a target as an obstacle, unless an earlier visit has ended the walk.
fn offer(target: &Target<'_>, limit: &Limit, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
    if limit.get() != STOP && !visit(&Placed { abuts: true, ..target.shape }) {
        limit.set(STOP);
    }
}

/// Offers slots in any order, some more than once. Every call must offer the same slots.
type Search<'a> = &'a dyn Fn(&mut dyn FnMut(u32));

/// Visits each slot of a search once, the lowest first, until `visit` returns false. To avoid
/// allocating, it sorts in a buffer on the stack, and repeats the search if the slots do not fit.
pub fn in_order(search: Search<'_>, visit: &mut dyn FnMut(u32) -> bool) {
    let mut rest = visit_lowest::<32>(0, search, visit);
    while let Some(start) = rest {
        rest = visit_lowest::<2048>(start, search, visit);
    }
}

/// Visits the lowest slots from `start` on that fit the buffer. Returns the next `start`, if any.
#[inline(never)]
fn visit_lowest<const CAPACITY: usize>(
    start: u32,
    search: Search<'_>,
    visit: &mut dyn FnMut(u32) -> bool,
) -> Option<u32> {
    let (mut slots, mut len, mut end) = ([0; CAPACITY], 0, u32::MAX);
    search(&mut |slot| {
        if (start..end).contains(&slot) {
            slots[len] = slot;
            len += 1;
        }
        if len == CAPACITY {
            len = sort_distinct(&mut slots);
            if len > CAPACITY / 2 {
                (len, end) = (CAPACITY / 2, slots[CAPACITY / 2]);
            }
        }
    });
    let len = sort_distinct(&mut slots[..len]);
    (slots[..len].iter().all(|&slot| visit(slot)) && end != u32::MAX).then_some(end)
}

/// Sorts the distinct slots to the front, and returns their number.
fn sort_distinct(slots: &mut [u32]) -> usize {
    slots.sort_unstable();
    dedup_by_key(slots, |&slot| slot)
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, vec::Vec};

    #[test]
    fn each_slot_is_visited_once_and_in_order_however_many_there_are() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, range) in [(0, 1), (20, 9), (33, 1000), (500, 3), (9000, 6000)] {
            let offered = Vec::from_iter((0..count).map(|_| rng.u32(..range)));
            let expected = Vec::from_iter(BTreeSet::from_iter(offered.iter().copied()));
            for wanted in [usize::MAX, expected.len() / 2 + 1] {
                let mut visited = Vec::new();
                super::in_order(&|add| offered.iter().copied().for_each(add), &mut |slot| {
                    visited.push(slot);
                    visited.len() < wanted
                });
                assert_eq!(visited, expected[..wanted.min(expected.len())]);
            }
        }
    }
}
