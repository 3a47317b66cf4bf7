//! The seams of one-way surfaces. Each one-way part decides alone whether it holds a mover. So a
//! round foot that has sunk into one part would catch on the corner of the next, which is buried.

use super::casts::{Firmness, Stop};
use super::solids::{Select, Solids};
use crate::collider::SweptAabb;
use crate::math::tolerance::{FLOOR_DEPTH, SAME_PLANE};
use crate::math::{DVec2, Vec2};
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{Limit, PartFilter, Placed};

/// The two-way parts of a shape together, and then each one-way part with the unit direction that
/// it faces. A mover may rest on one of those while it is deep in another.
pub fn pieces<'a>(shape: &Placed<'a>) -> impl Iterator<Item = (Placed<'a>, DVec2)> {
    let part_filter = PartFilter { one_way: false, ..shape.part_filter };
    let one_way = shape.compiled.parts.iter().enumerate().filter_map(|(index, part)| {
        let facing = Some(shape.one_way_of(part)).filter(|&facing| facing != Vec2::ZERO)?;
        Some((shape.only(index), shape.frame.vector(facing.to_f64()).unit()))
    });
    [(Placed { part_filter, ..*shape }, DVec2::ZERO)].into_iter().chain(one_way)
}

impl Solids<'_> {
    /// Whether a stop on `shape` is at the corner of a one-way part, where that meets another which
    /// the mover is passing through. The mover is then `at` a position, at the time `when`.
    pub fn is_buried_corner(&self, stop: &Stop, shape: &Placed<'_>, at: DVec2, when: f64) -> bool {
        let (part, point) = (&shape.compiled.parts[stop.hit.part], stop.toi.point);
        let facing = || shape.frame.vector(shape.one_way_of(part).to_f64()).unit();
        if stop.firmness != Firmness::OneWay || stop.toi.normal.dot(facing()) >= SAME_PLANE {
            return false;
        }
        let near = FLOOR_DEPTH * self.rest_gap;
        let frame = shape.moved(stop.velocity * (when - self.now)).frame;
        let mut vertices = shape.compiled.edges_of(part).map(|edge| frame.point(edge.0.to_f64()));
        let reach = f64::from(part.radius) * shape.scale + self.rest_gap;
        if !vertices.any(|vertex| (vertex - point).length() <= reach) {
            return false;
        }

        let solids = Solids { now: when, ..self.selecting(Select::OneWayParts) };
        let (corner, limit, mut is_buried) =
            (Placed::circle(point, near as f32), Limit::new(1.0), false);
        let region = SweptAabb::still(corner.aabb());
        solids.images(region, &limit, &mut |slot, offset| {
            let course = solids.course(slot, offset);
            solids.shapes((slot, offset), &course, (region, 0.0), &limit, &mut |target| {
                is_buried |= pieces(&target.shape).any(|(piece, facing)| {
                    let lifted = self.mover.at(at + facing * self.rest_gap);
                    let place = (slot, target.source.cell, piece.part_filter.only);
                    place != (stop.hit.body.slot, stop.hit.cell, Some(stop.hit.part as u32))
                        && overlap(&corner, &piece).is_some()
                        && overlap(&lifted, &piece).is_some()
                });
            });
        });
        is_buried
    }
}
