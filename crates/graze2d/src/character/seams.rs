//! Seams that the corner's normal does not mend: those under a round mover, which meets a flat and
//! the next corner at once, and those of one-way parts, which each decide alone whether they hold.

use super::casts::{Firmness, Stop};
use super::solids::{Select, Solids};
use crate::collider::SweptAabb;
use crate::math::tolerance::{EPSILON, FLAT, FLOOR_DEPTH, OVERSHOOT, SAME_PLANE};
use crate::math::{Aabb, DVec2, Rect, Vec2};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact};
use crate::scene::{Approach, Target, flat_at};

/// Visits the two-way parts of a shape together, and then each one-way part near `swept` with the
/// unit direction that it faces. A mover may rest on one of those while it is deep in another.
pub fn each_piece<'a>(
    shape: &Placed<'a>,
    swept: SweptAabb,
    mut visit: impl FnMut(Placed<'a>, DVec2),
) {
    let part_filter = PartFilter { one_way: false, ..shape.part_filter };
    visit(Placed { part_filter, ..*shape }, DVec2::ZERO);
    let Some(parts) = shape.compiled.part_tree() else { return };
    let aabb = swept.aabb.grown(EPSILON * shape.reach());
    parts.any(&|node| aabb.time_of_entry(swept.by, shape.frame.aabb(node)) <= 1.0, &mut |index| {
        let facing = shape.one_way_of(&shape.compiled.parts[index]);
        if facing != Vec2::ZERO {
            visit(shape.only(index), shape.frame.vector(facing.to_f64()).unit());
        }
        false
    });
}

impl Solids<'_> {
    /// A stop of a move from a position, with the flat's normal if it is at a seam. `None` if it is on a
    /// corner of a one-way part that another buries.
    pub fn mended(
        &self,
        mut stop: Stop,
        target: &Target<'_>,
        (at, by): (DVec2, DVec2),
        span: f64,
    ) -> Option<Stop> {
        let (Target { shape, motion, .. }, toi) = (target, stop.toi);
        let is_one_way = stop.firmness == Firmness::OneWay;
        if is_one_way
            && self.is_buried_corner(&stop, shape, at + by * toi.t, self.now + span * toi.t)
        {
            return None;
        }
        if toi.normal == DVec2::ZERO || (stop.radii == 0.0 && !is_one_way) {
            return Some(stop);
        }

        // The seam is found with the target at rest, among the bodies that move as it does.
        let (mover, relative) = (self.mover.at(at), by - motion.by);
        let (toi, still) = (
            TimeOfImpact { point: toi.point - motion.by * toi.t, ..toi },
            Target { motion: DMotion::NONE, ..*target },
        );
        let neighbours = |region: SweptAabb, visit: &mut dyn FnMut(&Target<'_>)| match self
            .turn_of(&stop)
            * span
        {
            0.0 => self.abutting(&stop).each_near(region, visit),
            _ => visit(&still),
        };
        match flat_at(
            &toi,
            &Approach::whole(&mover, DMotion::straight(relative)),
            &still,
            &neighbours,
        ) {
            Some(flat) if flat.dot(relative.unit()) < -FLAT => {
                (stop.toi.normal, stop.hit.normal, stop.toi.at_corner) =
                    (flat, Some(flat.to_f32()), false);
                Some(stop)
            }
            Some(flat) if is_one_way && flat.dot(toi.normal) < SAME_PLANE => None,
            _ => Some(stop),
        }
    }

    /// Visits the shapes that are near a region now, in no fixed order.
    fn each_near(&self, region: SweptAabb, visit: &mut dyn FnMut(&Target<'_>)) {
        let limit = Limit::new(1.0);
        self.images(region, &limit, &mut |slot, offset| {
            self.shapes((slot, offset), &self.course(slot, offset), (region, 0.0), &limit, visit);
        });
    }

    /// Whether a stop on `shape` is at the corner of a one-way part, where that meets another which
    /// the mover is passing through. The mover is then `at` a position, at the time `when`.
    fn is_buried_corner(&self, stop: &Stop, shape: &Placed<'_>, at: DVec2, when: f64) -> bool {
        let (part, point) = (&shape.compiled.parts[stop.toi.parts[1]], stop.toi.point);
        let facing = || shape.frame.vector(shape.one_way_of(part).to_f64()).unit();
        if stop.toi.normal.dot(facing()) >= SAME_PLANE {
            return false;
        }
        let near = FLOOR_DEPTH * self.rest_gap;
        let frame = shape.moved(stop.velocity * (when - self.now)).frame;
        let reach = f64::from(part.radius) * shape.scale + self.rest_gap;
        let is_near =
            |node: &Rect| frame.aabb(node).overlaps(Aabb::around(point, OVERSHOOT * reach));
        let is_at_vertex = shape.compiled.block_tree(part).any(&is_near, &mut |block| {
            let block = &shape.compiled.blocks[block];
            (0..block.len)
                .any(|lane| (frame.point(block.start(lane).to_f64()) - point).length() <= reach)
        });
        if !is_at_vertex {
            return false;
        }

        let solids = Solids { now: when, ..self.selecting(Select::OneWayParts) };
        let (corner, mut is_buried) = (Placed::circle(point, near as f32), false);
        solids.each_near(
            SweptAabb::still(corner.aabb()),
            &mut |Target { shape, source, .. }| {
                each_piece(shape, SweptAabb::still(corner.padded_aabb()), |piece, facing| {
                    let place = (source.body, source.cell, piece.part_filter.only);
                    is_buried |= place
                        != (stop.hit.body, stop.cell, Some(stop.toi.parts[1] as u32))
                        && overlap(&corner, &piece).is_some()
                        && overlap(&self.mover.at(at + facing * self.rest_gap), &piece).is_some();
                });
            },
        );
        is_buried
    }
}
