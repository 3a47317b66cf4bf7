//! What a penetration search has learnt: convex regions of displacements at which the mover
//! penetrates, and for long outlines the deep vertices that give large ones.
//!
//! Every point inside a region is blocked. The lists are short, and keep what was found last.

use super::curve_walk::Region;
use super::deep_vertex::{deep_vertex, depth};
use super::shape_pair::{EdgeId, PartView};
use crate::math::tolerance::skins;
use crate::math::{Aabb, DCircle, DVec2, Ordered};
use core::cell::Cell;

/// Puts an item first in a list, and drops the last if the list is full.
fn push_front<T: Copy>(list: &[Cell<Option<T>>], item: T) {
    list.iter().try_fold(item, |new, old| old.replace(Some(new)));
}

/// The first item that passes a test. It moves to the front, so that it is kept longest.
fn promote<T: Copy>(list: &[Cell<Option<T>>], test: impl Fn(&T) -> bool) -> Option<T> {
    let (at, item) = list.iter().map_while(Cell::get).enumerate().find(|(_, item)| test(item))?;
    push_front(&list[..=at], item);
    Some(item)
}

#[derive(Default)]
pub struct Blocked {
    /// The latest regions found, newest first, each with the length of the step that leaves it.
    /// Neighbouring curves mostly lie in the same regions.
    regions: [Cell<Option<(Region, f64)>>; 12],
    /// Likewise, the circles from deep vertices.
    circles: [Cell<Option<(DCircle, f64)>>; 16],
    /// The latest deep vertices, each with whether it is the mover's.
    vertices: [Cell<Option<(EdgeId, bool)>>; 2],
    /// How often those have failed to show that the mover is blocked.
    misses: Cell<u32>,
}

impl Blocked {
    pub fn add(&self, region: Region, stride: f64) {
        push_front(&self.regions, (region, stride));
    }

    /// A known region that holds a displacement, with its step.
    pub fn region_at(&self, at: DVec2) -> Option<(Region, f64)> {
        let region = |&(DCircle { center, radius }, stride): &(DCircle, f64)| {
            (Region::Circle { center, radius }, stride)
        };
        let circle = promote(&self.circles, |circle| region(circle).0.contains(at));
        let mut regions = self.regions.iter().map_while(Cell::get);
        circle.as_ref().map(region).or_else(|| regions.find(|(region, _)| region.contains(at)))
    }

    /// Whether a known circle holds a whole box of displacements.
    #[inline]
    pub fn covers(&self, aabb: Aabb) -> bool {
        let holds = |&(DCircle { center, radius }, _): &(DCircle, f64)| {
            ((aabb.center - center).abs() + aabb.half).length_squared() < radius * radius
        };
        promote(&self.circles, holds).is_some()
    }

    /// The radius of the largest known circle about zero displacement.
    pub fn least_push(&self) -> f64 {
        let circles = self.circles.iter().map_while(Cell::get);
        circles.map(|(circle, _)| circle.radius - circle.center.length()).fold(0.0, f64::at_least)
    }

    /// The circle that a known deep vertex gives, for two parts with the first displaced by `at`.
    pub fn try_vertices(
        &self,
        [a, b]: [&PartView<'_>; 2],
        at: DVec2,
        stride: f64,
        work: &mut usize,
    ) -> Option<Region> {
        self.vertices.iter().map_while(Cell::get).find_map(|(vertex, of_first)| {
            let (own, other) = if of_first { (a, b) } else { (b, a) };
            // It may have been found on another obstacle, but any vertex of this part will do.
            let is_vertex = own.part.blocks.contains(&vertex.block)
                && vertex.lane < own.shape.compiled.blocks[vertex.block].len;
            self.add_circle(at, is_vertex.then(|| depth(own, vertex, other, work))?, stride)
        })
    }

    /// Looks for a deeper vertex near a point at which two parts overlap. It does so ever more
    /// rarely, since near the way out no vertex is deep.
    pub fn seek_vertex(
        &self,
        [a, b]: [&PartView<'_>; 2],
        near: DVec2,
        at: DVec2,
        stride: f64,
        work: &mut usize,
    ) {
        self.misses.set(self.misses.get() + 1);
        if self.misses.get().is_power_of_two() {
            let (ours, theirs) = (deep_vertex(a, b, near, work), deep_vertex(b, a, near, work));
            let ((depth, vertex), of_first) =
                if ours.0 >= theirs.0 { (ours, true) } else { (theirs, false) };
            if self.add_circle(at, depth, stride).is_some() {
                push_front(&self.vertices, (vertex, of_first));
            }
        }
    }

    /// Adds a circle, unless it is so small that a walk would crawl through such circles.
    fn add_circle(&self, center: DVec2, radius: f64, stride: f64) -> Option<Region> {
        (radius > skins::DEEP / skins::WALK_STEP * stride).then(|| {
            push_front(&self.circles, (DCircle { center, radius }, stride));
            Region::Circle { center, radius }
        })
    }
}
