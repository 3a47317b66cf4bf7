//! The solid bodies as one slide sees them: which of them count, and where each is at a time of the
//! step. A character is met where it ends, and any other body along its motion.

use super::nearby::{Blocks, Nearby};
use crate::collider::SweptAabb;
use crate::math::{Aabb, DVec2, Ordered, Pose};
use crate::narrow_phase::blocking_sweep::rest_gap;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed};
use crate::scene::{OneWay, QueryContext, Target, When};
use crate::support::short_list::ShortList;

/// A choice among the bodies that a mover may meet.
#[derive(Clone, Copy, PartialEq)]
pub enum Select {
    All,
    NoCharacters,
    OneWayParts,
    Only(u32),
    Except(u32),
    /// Those that can share a seam: they move by this much in the step, and are all characters or none.
    Abutting(DVec2, bool),
}

/// A character that is still to be slid in this step, and the move that its floor will give it.
#[derive(Clone, Copy, Default)]
pub struct Rider {
    pub slot: u32,
    pub offset: DVec2,
    pub by: DVec2,
}

/// A body's motion over the whole step, and the position at which that ends.
#[derive(Clone, Copy)]
pub struct Course {
    pub end: DVec2,
    pub motion: DMotion,
}

impl Course {
    pub fn is_still(&self) -> bool {
        self.motion.by == DVec2::ZERO && self.motion.turn == 0.0
    }

    fn position(&self, time: f64) -> DVec2 {
        self.end - self.motion.by * (1.0 - time)
    }

    /// The mean velocity, from `time` on for `span`, of the body's point that is then at `point`.
    pub fn velocity(&self, point: DVec2, time: f64, span: f64) -> DVec2 {
        let (DMotion { by, turn }, arm) = (self.motion, point - self.position(time));
        match turn * span {
            0.0 => by + arm.left() * turn,
            angle => by + (arm.turned(DVec2::polar(angle)) - arm) * (1.0 / span),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Solids<'a> {
    /// With [`When::Now`], all bodies are at rest where they end.
    pub context: QueryContext<'a>,
    pub nearby: Option<&'a Nearby>,
    pub mover: Placed<'a>,
    /// Whether the mover is the one that `nearby` was gathered for.
    pub is_own_mover: bool,
    /// The rest gap in world units: the farthest that the mover may rest from a surface.
    pub rest_gap: f64,
    /// The time, from 0 to 1.
    pub now: f64,
    pub select: Select,
    /// Whether characters too are met along their motions. That is for a mover that rides along
    /// with them, or that one of them was pushed into.
    pub follows_characters: bool,
    pub riders: ShortList<Rider, 4>,
    /// The slots and cells of the characters and one-way surfaces that the mover passes through.
    pub passed: ShortList<(u32, Option<[u32; 2]>), 8>,
}

impl<'a> Solids<'a> {
    #[inline(always)]
    pub fn new(context: QueryContext<'a>, mover: Placed<'a>) -> Self {
        Self {
            context,
            nearby: None,
            mover,
            is_own_mover: true,
            rest_gap: rest_gap(&mover, mover.travel),
            now: 0.0,
            select: Select::All,
            follows_characters: false,
            riders: ShortList::new(Rider::default()),
            passed: ShortList::new((0, None)),
        }
    }

    pub fn selecting(&self, select: Select) -> Self {
        Self { select, ..*self }
    }

    /// The same bodies, as a point meets them.
    pub fn for_point(&self) -> Self {
        let travel = self.mover.reach() + self.mover.travel;
        Self {
            mover: Placed { travel, ..Placed::circle(DVec2::ZERO, 0.0) },
            is_own_mover: false,
            ..*self
        }
    }

    pub fn is_character(&self, slot: u32) -> bool {
        self.context.bodies.traits(slot).character
    }

    /// Whether the body is a character whose move in this step is not yet known or foreseen.
    pub fn is_waiting(&self, slot: u32) -> bool {
        self.context.when != When::Now
            && self.is_character(slot)
            && !self.context.bodies.state(slot).moving
            && self.rider(slot).is_none()
    }

    fn rider(&self, slot: u32) -> Option<&Rider> {
        self.riders.as_slice().iter().find(|rider| rider.slot == slot)
    }

    /// The course of one image of a body.
    pub fn course(&self, slot: u32, offset: DVec2) -> Course {
        let (bodies, state) = (self.context.bodies, self.context.bodies.state(slot));
        let position = state.position.to_f64();
        if !state.moving || self.context.when == When::Now {
            let by = self.rider(slot).map_or(DVec2::ZERO, |rider| rider.by);
            return Course { end: position + offset + by, motion: DMotion::straight(by) };
        }
        let motion = match self.is_character(slot) {
            true if !self.follows_characters => DMotion::NONE,
            true => DMotion::straight(position - bodies.start(slot)),
            false => {
                DMotion { by: position - bodies.start(slot), turn: bodies.motion(slot).turn.into() }
            }
        };
        Course { end: position + offset, motion }
    }

    /// A box around all of a body's course. It depends on the body alone, and lies within the box
    /// that the broad phase has, so a choice by it does not depend on the broad phase's history.
    pub fn bounds(&self, slot: u32, course: &Course) -> Aabb {
        let body = &self.context.bodies.slots()[slot as usize];
        let mut aabb = body.tight_aabb().moved(course.end - body.state.position.to_f64());
        if let Some(shape) = body.shape().filter(|_| course.motion.turn != 0.0) {
            let reach = f64::from(shape.reach() * body.state.scale);
            let [swung, circle] =
                [aabb.grown(reach * course.motion.turn.abs()), Aabb::around(course.end, reach)];
            aabb = Aabb::spanning(
                swung.min().at_least(circle.min()),
                swung.max().at_most(circle.max()),
            );
        }
        aabb.swept(-course.motion.by)
    }

    /// The blocks along a move, if the mover is a ball and they all count and are at rest.
    #[inline]
    pub fn blocks_along(&self, at: DVec2, by: DVec2) -> Option<Blocks<'a>> {
        let is_plain = matches!(self.select, Select::All) & self.is_own_mover;
        let nearby =
            self.nearby.filter(|_| is_plain && self.riders.count() + self.passed.count() == 0);
        nearby.filter(|it| !(self.follows_characters & it.has_characters))?.blocks_along(at, by)
    }

    /// Visits the slot and the offset of each image that `swept` may touch by the time `limit`,
    /// some more than once.
    pub fn images(&self, swept: SweptAabb, limit: &Limit, visit: &mut impl FnMut(u32, DVec2)) {
        let mut visit_other = |slot: u32, offset: DVec2| {
            if self.rider(slot).is_none() {
                visit(slot, offset);
            }
        };
        match self.nearby.and_then(|nearby| nearby.solids_along(swept)) {
            Some(images) => images.iter().for_each(|&(slot, offset)| visit_other(slot, offset)),
            None => self.context.candidates(swept, limit, &mut visit_other),
        }
        self.riders.as_slice().iter().for_each(|rider| visit(rider.slot, rider.offset));
    }

    /// Visits the shapes of one image that `swept` may touch from now on for `span`. Each is where
    /// it is now, with its move for that span, but already at the angle that it then ends at.
    pub fn shapes(
        &self,
        (slot, offset): (u32, DVec2),
        course: &Course,
        (swept, span): (SweptAabb, f64),
        limit: &Limit,
        visit: &mut dyn FnMut(&Target<'_>),
    ) {
        self.shapes_by((slot, offset), course, span, visit, |start, visit| {
            self.context.targets_from(slot, offset, start, swept, limit, visit);
        });
    }

    /// As [`shapes`](Self::shapes), for those that `walk` finds with the body placed as given.
    #[inline(always)]
    pub fn shapes_by(
        &self,
        (slot, offset): (u32, DVec2),
        course: &Course,
        span: f64,
        visit: &mut dyn FnMut(&Target<'_>),
        walk: impl FnOnce((DVec2, Pose, DMotion), &mut dyn FnMut(&Target<'_>)),
    ) {
        let is_selected = match self.select {
            Select::All | Select::OneWayParts => true,
            Select::NoCharacters => !self.is_character(slot),

            Select::Only(only) => slot == only,
            Select::Except(except) => slot != except,
            Select::Abutting(by, are_characters) => {
                (course.motion.by - by).largest() <= self.rest_gap
                    && self.is_character(slot) == are_characters
            }
        };
        if !is_selected {
            return;
        }
        let DMotion { by, turn } = course.motion;
        let pose = self.context.bodies.state(slot).pose();
        let start = (course.position(self.now) - offset, pose, DMotion::straight(by * span));
        walk(start, &mut |target| {
            let is_passed = self.passed.as_slice().contains(&(slot, target.source.cell));
            if is_passed && self.is_character(slot) {
                return;
            }
            let mut shape = Placed { abuts: true, ..target.shape };
            shape.part_filter = PartFilter {
                one_way: shape.part_filter.one_way && !is_passed,
                two_way: self.select != Select::OneWayParts,
                ..shape.part_filter
            };
            if turn != 0.0 {
                shape.frame = shape.frame.turned(DVec2::polar(turn * (self.now + span - 1.0)));
            }
            visit(&Target { shape, ..*target });
        });
    }

    /// The same bodies, with those that are one-way or without them.
    pub fn with_one_way(&self, blocks: bool) -> Self {
        let one_way = if blocks { OneWay::Blocking } else { OneWay::Skipped };
        Self { context: QueryContext { one_way, ..self.context }, ..*self }
    }

    /// The radius of a circle around the mover.
    pub fn radius(&self) -> f64 {
        f64::from(self.mover.compiled.enclosing.radius) * self.mover.scale
    }

    /// How far the mover's solid parts reach from its position along a unit `direction`.
    pub fn support(&self, direction: DVec2) -> f64 {
        let Placed { compiled, frame, scale, part_filter, .. } = &self.mover;
        let reach = |center: DVec2, radius: f32| {
            frame.vector(center).dot(direction) + f64::from(radius) * scale
        };
        let farthest = if compiled.is_plain && part_filter.disabled.is_empty() {
            let hull = compiled.hull.iter();
            hull.map(|circle| reach(circle.center.to_f64(), circle.radius)).reduce(f64::at_least)
        } else {
            let parts = compiled.parts.iter().enumerate().filter(|part| self.mover.admits(part.0));
            let reaches = parts.flat_map(|(_, part)| {
                compiled.edges_of(part).map(|(start, _)| reach(start.to_f64(), part.radius))
            });
            reaches.reduce(f64::at_least)
        };
        farthest.unwrap_or(0.0)
    }

    /// The middle of the mover's bounds along a unit `direction`, from its position.
    pub fn middle(&self, direction: DVec2) -> DVec2 {
        direction * (0.5 * (self.support(direction) - self.support(-direction)))
    }

    /// The centre of the mover's bounds, from its position.
    pub fn center(&self) -> DVec2 {
        self.middle(DVec2::X) + self.middle(DVec2::X.left())
    }

    /// The middle of the underside of the mover's bounds, from its position.
    pub fn foot(&self, up: DVec2) -> DVec2 {
        self.middle(up.left()) - up * self.support(-up)
    }
}
