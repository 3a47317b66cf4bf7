//! The moves of a crowd's members among the walls, which are all other solid bodies, at rest in
//! their current poses. A member that is clear of walls moves freely, and any other slides.

use super::member::{Freedom, Member};
use crate::bodies::{Bodies, NO_SHAPE};
use crate::character::slider::move_and_slide;
use crate::character::{Slid, Slide};
use crate::error::Result;
use crate::math::tolerance::ALONG_A_WALL;
use crate::math::{Aabb, DVec2, Ordered, Vec2};
use crate::narrow_phase::Placed;
use crate::narrow_phase::blocking_sweep::rest_gap;
use crate::narrow_phase::general::minkowski::Obstacles;
use crate::narrow_phase::overlap::overlap;
use crate::scene::{CheckedFilter, QueryContext, When};

/// Walls are looked for this share of a member's radius past its own move. Few pushes are longer.
const USUAL_PUSH: f64 = 0.25;
/// A member has room if it can move by this many rest gaps: more than it may rest from a wall.
const ROOM: f64 = 2.0;

pub struct Walls<'a> {
    pub bodies: &'a Bodies,
    /// Leaves out sensors and the crowd.
    pub filter: CheckedFilter<'a>,
    pub slid: &'a mut Slid,
}

impl<'a> Walls<'a> {
    /// The walls that a member meets, and its shape where it is now.
    fn around(&self, member: &Member) -> Result<(QueryContext<'a>, Placed<'a>)> {
        let around = QueryContext::around(self.bodies, member.id.slot, self.filter);
        let context = QueryContext { when: When::Now, ..around };
        let shape = context.target(member.id.slot, DVec2::ZERO).ok_or(NO_SHAPE)?.shape;
        Ok((context, shape.at(member.position.to_f64())))
    }

    /// Finds the member's clearance, and makes its own move. That also frees it from any wall.
    pub fn walk(&mut self, member: &mut Member) -> Result<()> {
        let (by, radius) = (member.own_move, member.bounds.radius);
        if by == DVec2::ZERO && member.freedom == Freedom::Fixed {
            return Ok(());
        }
        let (context, shape) = self.around(member)?;
        let clearance = by.length().at_most(radius) + USUAL_PUSH * radius;
        let center = shape.origin() + member.bounds.center;
        let reach = radius + clearance + rest_gap(&shape, clearance);
        let (circle, mut is_clear) = (Placed::circle(center, reach as f32), true);
        Obstacles::each(&context, Aabb::around(center, reach), &mut |wall| {
            is_clear &= overlap(&circle, wall).is_none();
            is_clear
        });
        if is_clear {
            member.clearance = clearance;
        }
        let end =
            if is_free(member, by) { self.ahead(member, by) } else { self.slide(member, by)? };
        end.put(member);
        member.own_move = member.moved;
        Ok(())
    }

    /// Pushes a member, and limits its freedom by the walls that it meets. Along an `axis`, it
    /// stops at the first.
    pub fn push(&mut self, member: &mut Member, by: DVec2, axis: Option<DVec2>) -> Result<()> {
        let mut end = self.ahead(member, by);
        if end.by != DVec2::ZERO && !is_free(member, by) {
            end = self.slide(member, by)?;
            let first = self.stops(by).next();
            let freedom = if self.slid.is_stuck() { Freedom::Fixed } else { member.freedom };
            member.freedom = self.stops(by).map(|stop| stop.1).fold(freedom, Freedom::against);
            if let Some((t, _)) = first.filter(|_| axis.is_some()) {
                end = self.slide(member, by * t)?;
            }
        }
        end.put(member);
        Ok(())
    }

    /// Whether a push in this direction would move the member.
    pub fn has_room(&mut self, member: &Member, direction: DVec2) -> bool {
        let mut is_open = || {
            let by = direction * (ROOM * rest_gap(&self.around(member)?.1, 0.0));
            self.slide(member, by).map(|_| !self.slid.is_stuck() && self.stops(by).count() == 0)
        };
        member.freedom != Freedom::Fixed && (is_free(member, DVec2::ZERO) || is_open() == Ok(true))
    }

    /// Where a move ends if nothing is in its way.
    fn ahead(&self, member: &Member, by: DVec2) -> End {
        self.end(member, self.bodies.wrap().wrap_f64(member.position.to_f64() + by), by)
    }

    /// The end at `position`, by the way round the world that is most like the move `roughly`.
    fn end(&self, member: &Member, position: Vec2, roughly: DVec2) -> End {
        let by = position.to_f64() - member.position.to_f64();
        End { position, by: by - self.bodies.wrap().nearest_periods(by - roughly) }
    }

    /// Where a slide ends.
    fn slide(&mut self, member: &Member, by: DVec2) -> Result<End> {
        let (context, shape) = self.around(member)?;
        let is_sensor = self.bodies.state(member.id.slot).sensor;
        move_and_slide(&context, &shape, is_sensor, &Slide::new(by.to_f32()), self.slid)?;
        let last = self.slid.path().last().map_or(shape.origin(), |last| last.to_f64());
        Ok(self.end(member, self.slid.position(), last - shape.origin()))
    }

    /// The times and normals of the walls that the last slide, `by` so much, ran into.
    fn stops(&self, by: DVec2) -> impl Iterator<Item = (f64, DVec2)> {
        let hits = self.slid.touched().iter();
        let hits = hits.filter_map(|hit| Some((hit.t.into(), hit.normal?.to_f64())));
        hits.filter(move |(_, normal)| normal.dot(by) < -ALONG_A_WALL * by.length())
    }
}

/// Where a move ends.
struct End {
    position: Vec2,
    /// The move that leads there, not wrapped.
    by: DVec2,
}

impl End {
    fn put(self, member: &mut Member) {
        (member.position, member.moved) = (self.position, member.moved + self.by);
    }
}

/// Whether a move starts and ends within the member's clearance.
fn is_free(member: &Member, by: DVec2) -> bool {
    let farthest = member.moved.length_squared().at_least((member.moved + by).length_squared());
    member.clearance > 0.0 && farthest <= member.clearance * member.clearance
}
