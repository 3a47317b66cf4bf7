//! The moves of a crowd's members among the walls, which are all other solid bodies, at rest in
//! their current poses.
//!
//! A member surveys the walls within a clearance, which lasts for several moves. With none there it
//! moves freely, and a ball among blocks glides along them by the slide's kernel. Any other slides.

use super::member::{Freedom, Member, Survey};
use crate::bodies::{Bodies, NO_SHAPE};
use crate::character::blocks::{Ball, Block};
use crate::character::slider::move_and_slide;
use crate::character::{Slid, Slide};
use crate::collider::{SweptAabb, TileFilter};
use crate::error::Result;
use crate::math::tolerance::{ALONG_A_WALL, EPSILON};
use crate::math::{Aabb, DVec2, Ordered, Rect, Vec2};
use crate::narrow_phase::blocking_sweep::{rest_gap, rest_gap_of};
use crate::narrow_phase::general::shape_pair::Skin;
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::overlap::overlap;
use crate::narrow_phase::{Limit, Placed, STOP};
use crate::scene::{CheckedFilter, OneWay, QueryContext};
use crate::support::buffers;
use crate::support::short_list::ShortList;
use alloc::vec::Vec;

/// Walls are looked for this share of a member's radius past its move. Few pushes are longer.
const USUAL_PUSH: f64 = 0.25;
/// A member has room if it can move by this many rest gaps: more than it may rest from a wall.
const ROOM: f64 = 2.0;
/// The most blocks that a member glides among.
const MAX_BLOCKS: usize = 8;

/// The normals of the walls that a glide met.
type Stops = ShortList<DVec2, 3>;

pub struct Walls<'a> {
    pub bodies: &'a Bodies,
    /// Leaves out sensors and the crowd.
    pub filter: CheckedFilter<'a>,
    /// The slots of all the walls, if they are few enough to need no grid.
    pub few: Option<&'a [u32]>,
    /// The blocks of all the surveys, each relative to the place of its survey.
    pub blocks: &'a mut Vec<Block>,
    pub slid: &'a mut Slid,
}

impl<'a> Walls<'a> {
    /// The walls that a member meets.
    #[inline]
    fn around(&self, member: &Member) -> QueryContext<'a> {
        QueryContext {
            among: self.few,
            ..QueryContext::around(self.bodies, member.id.slot, self.filter)
        }
    }

    /// A member's shape where it is now.
    fn shape(&self, member: &Member) -> Result<Placed<'a>> {
        let target = self.around(member).target(member.id.slot, DVec2::ZERO).ok_or(NO_SHAPE)?;
        Ok(target.shape.at(member.position.to_f64()))
    }

    /// Whether some walls surely have nothing in an AABB.
    #[inline]
    fn are_clear_of(&self, walls: &[u32], aabb: &Rect) -> bool {
        let solids = TileFilter::new(u32::MAX, false);
        walls.iter().all(|&slot| {
            !self.bodies.state(slot).aabb().overlaps(aabb)
                || self.bodies.has_no_tile_in(slot, aabb.to_f64(), false, solids)
        })
    }

    /// Finds the walls around a member that is to make a move of this length.
    fn survey(&mut self, member: &Member, length: f64) -> Survey {
        let (radius, position) = (member.bounds.radius, member.position.to_f64());
        let (clearance, center) =
            (length.at_most(radius) + USUAL_PUSH * radius, position + member.bounds.center);
        let reach = radius
            + clearance
            + rest_gap_of(radius, radius + member.bounds.center.length() + clearance, position);
        let region = Aabb::around(center, reach);
        if self.few.is_some_and(|few| self.are_clear_of(few, &region.outward())) {
            return Survey { from: member.moved, clearance, ..Survey::default() };
        }
        let ball = member.is_ball.then(|| Ball::new(radius, clearance, position)).flatten();
        let (limit, start) = (Limit::new(1.0), self.blocks.len());
        let context = QueryContext { one_way: OneWay::Blocking, ..self.around(member) };
        context.each(SweptAabb::still(region), &limit, &mut |wall| {
            let Some(block) = ball.and_then(|ball| ball.block_of(wall)) else {
                if limit.get() != STOP
                    && overlap(&Placed::circle(center, reach as f32), &wall.shape).is_some()
                {
                    limit.set(STOP);
                }
                return;
            };
            let is_same = |old: &Block| {
                (old.slot, old.cell, old.offset) == (block.slot, block.cell, block.offset)
            };
            if block.is_within(reach, center) && !self.blocks[start..].iter().any(is_same) {
                buffers::push(self.blocks, Block { center: block.center - position, ..block });
                if self.blocks.len() > start + MAX_BLOCKS {
                    limit.set(STOP);
                }
            }
        });
        let is_in_a_wall = |ball: Ball| {
            ball.is_in(&self.blocks[start..], DVec2::ZERO, Skin::PUSH) != Verdict::Miss
        };
        let must_slide = limit.get() == STOP || ball.is_some_and(is_in_a_wall);
        self.blocks.truncate(if must_slide { start } else { usize::MAX });
        Survey {
            from: member.moved,
            clearance,
            must_slide,
            blocks: [start, self.blocks.len()].map(|at| at as u32),
        }
    }

    /// Makes a member's own move. That also frees it from any wall.
    pub fn walk(&mut self, member: &mut Member) -> Result<()> {
        let by = member.own_move;
        if by == DVec2::ZERO && member.freedom == Freedom::Fixed {
            return Ok(());
        }
        member.survey = self.survey(member, by.length());
        let end = match self.glide(member, by, &mut Stops::new(DVec2::ZERO)) {
            Some(end) => end,
            None => self.slide(member, by)?,
        };
        end.put(member);
        member.own_move = member.moved;
        Ok(())
    }

    /// Pushes a member, and limits its freedom by the walls that it meets. Along an `axis`, it
    /// stops at the first. Returns whether its freedom has changed.
    #[inline]
    pub fn push(&mut self, member: &mut Member, by: DVec2, axis: Option<DVec2>) -> Result<bool> {
        let end = self.ahead(member, by);
        if end.by == DVec2::ZERO || is_free(member, by) {
            end.put(member);
            return Ok(false);
        }
        self.push_near_walls(member, by, axis)
    }

    #[inline(never)]
    fn push_near_walls(
        &mut self,
        member: &mut Member,
        by: DVec2,
        axis: Option<DVec2>,
    ) -> Result<bool> {
        if !is_surveyed(member, by) && !member.survey.must_slide {
            member.survey = self.survey(member, by.length());
        }
        let (before, mut stops) = (member.freedom, Stops::new(DVec2::ZERO));
        let glided =
            self.glide(member, by, &mut stops).filter(|_| axis.is_none() || stops.count() == 0);
        let end = if let Some(end) = glided {
            let normals = stops.as_slice().iter().copied();
            member.freedom =
                normals.filter(|&normal| opposes(normal, by)).fold(before, Freedom::against);
            end
        } else {
            let end = self.slide(member, by)?;
            let first = self.stops(by).next();
            let freedom = if self.slid.is_stuck() { Freedom::Fixed } else { before };
            member.freedom = self.stops(by).map(|stop| stop.1).fold(freedom, Freedom::against);
            match first.filter(|_| axis.is_some()) {
                Some((t, _)) => self.slide(member, by * t)?,
                None => end,
            }
        };
        end.put(member);
        Ok(member.freedom != before)
    }

    /// Whether a push in this direction would move the member.
    pub fn has_room(&mut self, member: &Member, direction: DVec2) -> bool {
        let mut is_open = || {
            let by = direction * (ROOM * rest_gap(&self.shape(member)?, 0.0));
            self.slide(member, by).map(|_| !self.slid.is_stuck() && self.stops(by).count() == 0)
        };
        member.freedom != Freedom::Fixed && (is_free(member, DVec2::ZERO) || is_open() == Ok(true))
    }

    /// Where a move ends if nothing is in its way.
    #[inline]
    fn ahead(&self, member: &Member, by: DVec2) -> End {
        let (wrap, end) = (self.bodies.wrap(), member.position.to_f64() + by);
        self.end(member, if wrap.is_on() { wrap.wrap_f64(end) } else { end.to_f32() }, by)
    }

    /// The end at `position`, by the way round the world that is most like the move `roughly`.
    #[inline]
    fn end(&self, member: &Member, position: Vec2, roughly: DVec2) -> End {
        let (wrap, by) = (self.bodies.wrap(), position.to_f64() - member.position.to_f64());
        End {
            position,
            by: if wrap.is_on() { by - wrap.nearest_periods(by - roughly) } else { by },
        }
    }

    /// Where a move ends that stays within the member's survey; `None` if it takes a slide.
    #[inline]
    fn glide(&self, member: &Member, by: DVec2, stops: &mut Stops) -> Option<End> {
        if is_free(member, by) {
            return Some(self.ahead(member, by));
        }
        let Survey { from, clearance, must_slide, blocks: [first, end] } = member.survey;
        let (blocks, start) = (&self.blocks[first as usize..end as usize], member.moved - from);
        if must_slide || !is_surveyed(member, by) {
            return None;
        }
        let ball = Ball::new(member.bounds.radius, clearance, member.position.to_f64())?;
        let (mut at, mut velocity, mut left, mut resting) = (start, by, 1.0, [DVec2::ZERO; 2]);
        loop {
            let strike = match ball.cast(blocks, at, velocity * left) {
                Verdict::Miss => break at += velocity * left,
                Verdict::Hit(strike) if stops.count() < stops.capacity() => strike,
                _ => return None,
            };
            let step = velocity * (left * strike.t);
            (at, left) = (at + step, left * (1.0 - strike.t));
            stops.push(strike.normal);
            let has_left = step.dot(resting[0]) > EPSILON * ball.radius;
            resting = [strike.normal, if has_left { DVec2::ZERO } else { resting[0] }];
            velocity = by - strike.normal * by.dot(strike.normal).at_most(0.0);
            // In a corner, neither wall lets it go on along the other.
            if velocity.dot(resting[1]) < 0.0 && step.largest() <= EPSILON * ball.radius {
                break;
            }
        }
        // The nearest `f32` position may be in a wall, and the next one free.
        let away = (resting[0] + resting[1])
            * f64::from(member.position.x.abs().at_least(member.position.y.abs()) * f32::EPSILON);
        let mut ends =
            [0.0, 0.5, 1.0].into_iter().map(|share| self.ahead(member, at - start + away * share));
        ends.find(|end| ball.is_in(blocks, start + end.by, Skin::PUSH) == Verdict::Miss)
    }

    /// Where a slide ends.
    fn slide(&mut self, member: &Member, by: DVec2) -> Result<End> {
        let (context, shape) = (self.around(member), self.shape(member)?);
        let is_sensor = self.bodies.state(member.id.slot).sensor;
        move_and_slide(&context, &shape, is_sensor, &Slide::new(by.to_f32()), self.slid)?;
        let last = self.slid.path().last().map_or(shape.origin(), |last| last.to_f64());
        Ok(self.end(member, self.slid.position(), last - shape.origin()))
    }

    /// The times and normals of the walls that the last slide, `by` so much, ran into.
    fn stops(&self, by: DVec2) -> impl Iterator<Item = (f64, DVec2)> {
        let hits = self.slid.touched().iter();
        let hits = hits.filter_map(|hit| Some((hit.t.into(), hit.normal?.to_f64())));
        hits.filter(move |&(_, normal)| opposes(normal, by))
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

/// Whether a move goes into a wall with this normal, and not along it.
fn opposes(normal: DVec2, by: DVec2) -> bool {
    normal.dot(by) < -ALONG_A_WALL * by.length()
}

/// Whether a move stays within the member's clearance, however it turns.
fn is_surveyed(member: &Member, by: DVec2) -> bool {
    (member.moved - member.survey.from).length() + by.length() <= member.survey.clearance
}

/// Whether a move starts and ends within a clearance that holds no wall.
#[inline]
fn is_free(member: &Member, by: DVec2) -> bool {
    let Survey { from, clearance, must_slide, blocks: [first, end] } = member.survey;
    let start = member.moved - from;
    let farthest = start.length_squared().at_least((start + by).length_squared());
    !must_slide & (first == end) & (farthest < clearance * clearance)
}
