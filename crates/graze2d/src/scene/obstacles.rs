//! The bodies near a region, in a fixed order, as obstacles for a push or for a corner's normal.
//!
//! Those searches depend on the order of their obstacles, and a push counts them against its
//! budget. What the broad phase offers, and in which order, depends on its history. So obstacles
//! are visited by slot, then image, then cell, and chosen by AABBs that depend on the bodies alone.

use super::context::QueryContext;
use super::hits::dedup_by_key;
use crate::collider::SweptAabb;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::general::minkowski::Obstacles;
use crate::narrow_phase::{Limit, Placed, STOP};

impl QueryContext<'_> {
    /// Whether any shape near `region` passes `test`. Shapes are tried in no fixed order.
    pub fn any_obstacle(&self, region: Aabb, mut test: impl FnMut(&Placed<'_>) -> bool) -> bool {
        let limit = Limit::new(1.0);
        self.each(SweptAabb::still(region), &limit, &mut |target| {
            if limit.get() != STOP && test(&Placed { abuts: true, ..target.shape }) {
                limit.set(STOP);
            }
        });
        limit.get() == STOP
    }
}

impl Obstacles for QueryContext<'_> {
    fn each(&self, region: Aabb, visit: &mut dyn FnMut(&Placed<'_>) -> bool) {
        let mut visit_image = |image: (u32, DVec2)| {
            !QueryContext { only: Some(image), ..*self }.any_obstacle(region, |shape| !visit(shape))
        };
        if let Some(image) = self.only {
            visit_image(image);
            return;
        }
        let search = |add: &mut dyn FnMut(u32)| {
            self.candidates(SweptAabb::still(region), &Limit::new(1.0), &mut |slot, _| add(slot));
        };
        in_order(&search, &mut |slot| {
            let aabb = self.bodies.slots()[slot as usize].tight_aabb();
            let images = self.bodies.wrap().images(region, aabb);
            let mut near = images.filter(|&offset| aabb.moved(offset).overlaps(region));
            near.all(|offset| visit_image((slot, offset)))
        });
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
