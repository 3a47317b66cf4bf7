//! The shape casts of a slide: from a position and a move to the first surface that blocks it, by
//! the motion relative to each body. Ties go to the lowest slot.
//!
//! A turn is cut into slices. Over a slice the body keeps the angle that it ends at, and moves
//! straight, as its point under the mover does. So every cast is straight, and ends at true poses.

use super::blocks::{Block, Strike};
use super::nearby::Blocks;
use super::seams::each_piece;
use super::solids::{Course, Select, Solids};
use crate::collider::{SweptAabb, turning_margin};
use crate::math::tolerance::{FLAT, MIN_SLICE, OVERSHOOT, SLICE_ANGLE};
use crate::math::{DVec2, Ordered, Vec2, sqrt};
use crate::narrow_phase::blocking_sweep::{blocking_impact, f32_spacing};
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::general::{corner_normal, penetration};
use crate::narrow_phase::kernels::Verdict;
use crate::narrow_phase::sweep::sweep;
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact, tied_with};
use crate::scene::{Hit, Target};

/// What a surface does when it leaves a mover no room. The first gives way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Firmness {
    Character,
    OneWay,
    /// It crushes.
    Solid,
}

/// A surface that stops a move.
#[derive(Clone, Copy)]
pub struct Stop {
    pub toi: TimeOfImpact,
    pub hit: Hit,
    pub firmness: Firmness,
    /// The sum of both parts' radii, by which the corners of the contact are rounded.
    pub radii: f64,
    /// The surface's move in a whole step, at the speed that it has.
    pub velocity: DVec2,
    /// The move of a conveyor in a step, in the world.
    pub conveyor: DVec2,
    /// The cell, which the hit on a terrain does not name.
    pub cell: Option<[u32; 2]>,
    /// The offset of the body's image.
    pub offset: DVec2,
}

impl Stop {
    /// The slot, the cell and the part of the surface.
    pub fn place(&self) -> (u32, Option<[u32; 2]>, usize) {
        (self.hit.body.slot, self.cell, self.toi.parts[1])
    }

    /// The part of the conveyor's move that runs along the surface.
    pub fn belt(&self) -> DVec2 {
        self.conveyor - self.toi.normal * self.conveyor.dot(self.toi.normal)
    }
}

/// The outcome of a cast.
pub enum Cast {
    Clear,
    Stopped(Stop),
    /// A body in the way turns too far for one cast. A cast may span this much time.
    Slice(f64),
}

/// The time in which a body turns through one slice.
pub fn slice_of(turn: f64) -> f64 {
    (SLICE_ANGLE / turn.abs()).at_least(MIN_SLICE)
}

impl Solids<'_> {
    /// The angle through which a stop's body turns in the step.
    pub fn turn_of(&self, stop: &Stop) -> f64 {
        self.course(stop.hit.body.slot, stop.offset).motion.turn
    }

    /// The bodies that can share a seam with a stop's.
    pub fn abutting(&self, stop: &Stop) -> Self {
        let by = self.course(stop.hit.body.slot, stop.offset).motion.by;
        self.selecting(Select::Abutting(by, stop.firmness == Firmness::Character))
    }

    /// The first stop of a move that takes no time.
    pub fn first_stop(&self, at: DVec2, by: DVec2) -> Option<Stop> {
        match self.cast(at, by, 0.0) {
            Cast::Stopped(stop) => Some(stop),
            _ => None,
        }
    }

    /// Whether nothing stops a move that takes no time.
    pub fn is_clear(&self, at: DVec2, by: DVec2) -> bool {
        self.first_stop(at, by).is_none()
    }

    /// Casts a move from `at` that starts now, and takes the time `span`.
    #[inline]
    pub fn cast(&self, at: DVec2, by: DVec2, span: f64) -> Cast {
        let Some(near) = self.blocks_along(at, by) else {
            return self.cast_at_others(at, by, span, None, None);
        };
        let stop = match near.cast(at, by) {
            Verdict::Undecided => return self.cast_at_others(at, by, span, None, None),
            Verdict::Miss if !near.has_others => return Cast::Clear,
            Verdict::Miss => None,
            Verdict::Hit(strike) => {
                Some(self.stop_on_block(&strike, at + by * strike.t, near.ball.radius))
            }
        };
        match stop {
            Some(stop) if !near.has_others => Cast::Stopped(stop),
            _ => self.cast_at_others(at, by, span, Some(&near), stop),
        }
    }

    /// The stop of a ball that is `at` a position when it strikes a block.
    #[inline]
    pub fn stop_on_block(
        &self,
        &Strike { t, normal, block }: &Strike<'_>,
        at: DVec2,
        radius: f64,
    ) -> Stop {
        let Block { slot, cell, offset, .. } = *block;
        let toi = TimeOfImpact {
            t,
            point: at - normal * radius,
            normal,
            parts: [0; 2],
            at_corner: false,
        };
        let hit = Hit {
            cell: cell.map(|[y, x]| [x.into(), y.into()]),
            ..self.context.plain_hit(slot, offset, toi)
        };
        let firmness = if self.is_character(slot) { Firmness::Character } else { Firmness::Solid };
        let (velocity, conveyor) = (DVec2::ZERO, DVec2::ZERO);
        // A terrain's surface is in no one cell, but like a tile it has no ghost corners.
        let cell = hit.cell.or(self.context.bodies.is_terrain(slot).then_some([0; 2]));
        Stop { toi, hit, firmness, radii: radius + block.radius, velocity, conveyor, cell, offset }
    }

    /// [`cast`](Self::cast), where some blocks are `settled` and gave the stop `best`.
    #[inline(never)]
    fn cast_at_others(
        &self,
        at: DVec2,
        by: DVec2,
        span: f64,
        settled: Option<&Blocks<'_>>,
        mut best: Option<Stop>,
    ) -> Cast {
        let limit = Limit::new(best.map_or(1.0, |best| tied_with(best.toi.t)));
        let slice = self.each_stop((at, by), span, settled, &limit, &mut |stop| {
            if best.as_ref().is_none_or(|best| stop.hit.by_time(&best.hit).is_lt()) {
                limit.set(tied_with(stop.toi.t));
                best = Some(stop);
            }
        });
        match (slice, best) {
            (Some([entry, slice]), _) if best.is_none_or(|best| entry <= best.toi.t) => {
                Cast::Slice(slice)
            }
            (_, Some(stop)) => Cast::Stopped(self.with_true_normal(stop, at, by, span)),
            _ => Cast::Clear,
        }
    }

    /// Gives a stop at a corner the normal of all the solids there that move together.
    pub fn with_true_normal(&self, mut stop: Stop, at: DVec2, by: DVec2, span: f64) -> Stop {
        if stop.toi.at_corner {
            let (relative, solids) = (by - stop.velocity * span, self.abutting(&stop));
            corner_normal::resolve(&mut stop.toi, &self.mover.at(at), relative, &solids);
            stop.hit.normal = Some(stop.toi.normal.to_f32());
        }
        stop
    }

    /// Visits the first stop on each shape in the way. Bodies that turn too far in `span` are left
    /// out: it returns the share of the move at which the first is near, and that body's slice.
    pub fn each_stop(
        &self,
        (at, by): (DVec2, DVec2),
        span: f64,
        settled: Option<&Blocks<'_>>,
        limit: &Limit,
        visit: &mut dyn FnMut(Stop),
    ) -> Option<[f64; 2]> {
        let mover = self.mover.at(at);
        let mut swept = SweptAabb::of(&mover, DMotion::straight(by));
        swept.aabb = swept
            .aabb
            .grown(self.rest_gap + f32_spacing(at) + turning_margin(self.radius(), by, 0.0));
        let mut first_slice = None::<[f64; 2]>;
        self.images(swept, limit, &mut |slot, offset| {
            if settled.is_some_and(|blocks| blocks.settle((slot, offset))) {
                return;
            }
            let course = self.course(slot, offset);
            let mut test = |target: &Target<'_>| {
                let stop_on =
                    |shape| self.stop_on(&Target { shape, ..*target }, &course, &mover, by, span);
                let mended = |stop: Stop| self.mended(stop, target, (at, by), span);
                match stop_on(target.shape).map(mended) {
                    Some(Some(stop)) => visit(stop),
                    // Another part may stop the mover behind the buried corner.
                    Some(None) => {
                        let relative = SweptAabb { by: by - target.motion.by, ..swept };
                        each_piece(&target.shape, relative, |piece, _| {
                            stop_on(piece).and_then(mended).into_iter().for_each(&mut *visit)
                        });
                    }
                    None => {}
                }
            };
            if course.motion.turn == 0.0 || span == 0.0 {
                return self.shapes((slot, offset), &course, (swept, span), limit, &mut test);
            }
            let Some(entry) = self.time_of_approach((slot, offset), &course, (&mover, by), span)
            else {
                return;
            };
            // The farther the mover goes along the body in a slice, the more the body's angle shows.
            let turn = course.motion.turn;
            let speed = (by * (1.0 / span) - course.velocity(at, self.now, 0.0)).length();
            let slice = sqrt(self.rest_gap / (turn.abs() * speed))
                .at_most(slice_of(turn))
                .at_least(MIN_SLICE);
            if span <= OVERSHOOT * slice {
                self.shapes((slot, offset), &course, (swept, span), limit, &mut |target| {
                    self.each_chord(target, &course, &mover, span, &mut test);
                });
            } else if first_slice.is_none_or(|first| [entry, slice] < first) {
                first_slice = Some([entry, slice]);
            }
        });
        first_slice
    }

    /// The share of a move at which the mover's AABB comes near a body that turns, if it does; 0 if
    /// the body is yet to come by where the move starts. The body's own AABB will not do, since the
    /// broad phase offers a large one only near its surface.
    fn time_of_approach(
        &self,
        image: (u32, DVec2),
        course: &Course,
        (mover, by): (&Placed<'_>, DVec2),
        span: f64,
    ) -> Option<f64> {
        let (aabb, mut entry) = (mover.aabb().grown(0.5 * self.rest_gap), None);
        if aabb.time_of_entry(by, self.bounds(image.0, course)) <= 1.0 {
            let still = (SweptAabb::still(aabb), 0.0);
            self.shapes(image, course, still, &Limit::new(1.0), &mut |body| {
                let meet = |by: DVec2, span: f64| {
                    let motion =
                        DMotion { by: course.motion.by * span, turn: course.motion.turn * span };
                    sweep(&Placed::rect(aabb), DMotion::straight(by), &body.shape, motion)
                };
                let comes_by = meet(DVec2::ZERO, 1.0 - self.now).map(|_| 0.0);
                entry = comes_by.or_else(|| Some(meet(by, span)?.t));
            });
        }
        entry
    }

    /// Visits a turning shape as it moves over one slice: straight, and from clear of the mover. Its
    /// two-way parts come first, and then the one-way ones.
    fn each_chord(
        &self,
        target: &Target<'_>,
        course: &Course,
        mover: &Placed<'_>,
        span: f64,
        visit: &mut dyn FnMut(&Target<'_>),
    ) {
        let center = mover.frame.point(mover.compiled.enclosing.center.to_f64());
        let chord = course.velocity(center, self.now, span) * span;
        let start = target.shape.moved(target.motion.by - chord);
        // Its new angle takes the shape no deeper than this into the mover.
        let depth = self.rest_gap + (course.motion.turn * span).abs() * self.radius();
        let push_from = |(piece, facing): (Placed<'_>, DVec2)| {
            let pair = ShapePair::new(mover, &piece);
            let escape = |farthest: f64| {
                let budget = penetration::budget(mover.compiled.edges);
                Some(penetration::escape(mover, &piece, pair.size, farthest, budget)?.by)
            };
            match facing {
                _ if !penetrates(&pair, Skin::PUSH) => None,
                DVec2::ZERO => escape(depth + self.radius()),
                // The shortest way out of a part may be through its seam with the next.
                _ => penetration::first_free(mover, &piece, facing, depth)
                    .or_else(|| escape(depth).filter(|push| push.unit().dot(facing) > FLAT)),
            }
        };
        let (mut two_way, mut one_way) = (None, None::<DVec2>);
        each_piece(
            &start,
            SweptAabb::still(mover.padded_aabb()),
            |piece, facing| match push_from((piece, facing)) {
                push if facing == DVec2::ZERO => two_way = push,
                Some(push) if one_way.is_none_or(|best| push.length() >= best.length()) => {
                    one_way = Some(push)
                }
                _ => {}
            },
        );
        let filters = [
            PartFilter { one_way: false, ..start.part_filter },
            PartFilter { two_way: false, ..start.part_filter },
        ];
        for (part_filter, push) in filters.into_iter().zip([two_way, one_way]) {
            let push = push.unwrap_or(DVec2::ZERO);
            let shape = Placed { part_filter, ..start.moved(-push) };
            visit(&Target {
                shape,
                motion: DMotion::straight(chord + push),
                source: target.source,
            });
        }
    }

    fn stop_on(
        &self,
        target: &Target<'_>,
        course: &Course,
        mover: &Placed<'_>,
        by: DVec2,
        span: f64,
    ) -> Option<Stop> {
        let (Target { shape, motion, source }, slot) = (target, target.source.body.slot);
        let relative = Some(by - motion.by).filter(|&relative| {
            relative != DVec2::ZERO && !self.is_far(mover.origin(), relative, shape)
        })?;
        let mut toi = blocking_impact(mover, relative, shape, self.rest_gap)?;
        let part = &shape.compiled.parts[toi.parts[1]];
        let firmness = match self.is_character(slot) {
            // A character that the mover is in does not hold it.
            true if toi.normal == DVec2::ZERO => return None,
            true => Firmness::Character,
            false if shape.one_way_of(part) != Vec2::ZERO => Firmness::OneWay,
            false => Firmness::Solid,
        };
        let mut velocity = course.motion.by;
        if course.motion.turn != 0.0 && span > 0.0 {
            corner_normal::resolve(&mut toi, mover, relative, shape);
            (velocity, toi.at_corner) = (motion.by * (1.0 / span), false);
        }
        toi.point += motion.by * toi.t;

        let body_belt = self.context.bodies.traits(slot).conveyor.to_f64();
        let conveyor = match (part.conveyor.to_f64(), source.cell) {
            (DVec2::ZERO, Some(_)) => body_belt,
            (DVec2::ZERO, None) => shape.frame.vector(body_belt) * (1.0 / shape.scale),
            (belt, _) => shape.frame.vector(belt) * (1.0 / shape.scale),
        };
        let own_radius = f64::from(mover.compiled.parts[toi.parts[0]].radius) * mover.scale;
        let radii = own_radius + f64::from(part.radius) * shape.scale;
        Some(Stop {
            toi,
            hit: target.hit(toi),
            firmness,
            radii,
            velocity,
            conveyor,
            cell: source.cell,
            offset: source.offset,
        })
    }
}
