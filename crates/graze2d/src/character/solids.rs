//! The shape casts of a slide: from a position and a move to the first solid surface that blocks
//! it. Two-way bodies are met at their current poses, while a one-way body may still be finishing
//! its move. Ties go to the lowest slot, and a normal at a corner is that of all the solids there.

use crate::collider::SweptAabb;
use crate::math::DVec2;
use crate::narrow_phase::blocking_sweep::{blocking_impact, f32_spacing};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact, tied_with};
use crate::queries::push_out::padded_aabb;
use crate::scene::{Hit, OneWay, QueryContext, Target, When};

/// A surface that stops a move.
#[derive(Clone, Copy)]
pub struct Stop {
    pub toi: TimeOfImpact,
    pub hit: Hit,
    /// The surface's own position at the start of the move, and its motion during it.
    pub origin: DVec2,
    pub motion: DMotion,
}

/// The solid bodies, as one mover meets them.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub context: QueryContext<'a>,
    pub mover: Placed<'a>,
    /// The rest gap in world units: the farthest that the mover may rest from a surface.
    pub rest_gap: f64,
    /// The slot of a body to ignore, such as the one that is carrying or pushing the mover.
    pub except: Option<u32>,
    /// The slot of a moving floor whose motion the mover has already followed.
    pub carrier: Option<u32>,
}

impl Solids<'_> {
    /// Whether the mover, placed `at` a position, is inside a solid that is at rest.
    pub fn is_embedded(&self, at: DVec2) -> bool {
        self.first_stop(at, DVec2::X * self.rest_gap, 0.0)
            .is_some_and(|stop| stop.toi.normal == DVec2::ZERO)
    }

    /// The first stop of a move from `at`, with the bodies in their current poses. One-way bodies
    /// still have the last `share` of their own moves to make.
    pub fn first_stop(&self, at: DVec2, by: DVec2, share: f64) -> Option<Stop> {
        let lags = |target: &Target<'_>| {
            let slot = target.source.body.slot;
            share > 0.0 && self.context.bodies.state(slot).moving && self.carrier != Some(slot)
        };
        let now = self.first(When::Now, at, by, |target| {
            let parts = target.shape.part_filter;
            Some(PartFilter { one_way: parts.one_way && !lags(target), ..parts })
        });
        // `any_moved` only saves work: it is also true if a body moved and was then placed.
        let lagging = (share > 0.0 && self.context.bodies.any_moved()).then(|| {
            self.first(When::Finishing(share), at, by, |target| {
                lags(target).then_some(PartFilter { two_way: false, ..target.shape.part_filter })
            })
        });
        let mut stop =
            [now, lagging.flatten()].into_iter().flatten().min_by(|a, b| a.hit.by_time(&b.hit))?;
        if stop.toi.at_corner {
            let solids = QueryContext { one_way: OneWay::Skipped, ..self.context };
            corner_normal::resolve(&mut stop.toi, &self.mover.at(at), by, &solids);
            stop.hit.normal = Some(stop.toi.normal.to_f32());
        }
        Some(stop)
    }

    /// The first stop of a move from `at`, with the bodies as they were when the step began.
    pub fn first_stop_before(&self, at: DVec2, by: DVec2) -> Option<Stop> {
        self.search(When::Moving, at, by, |mover, target| {
            blocking_impact(mover, by, &abutting(target, target.shape.part_filter), self.rest_gap)
        })
    }

    /// The first moving solid to run into a mover that stays `at` one place. Skips the slots in
    /// `followed`.
    pub fn first_shove(&self, at: DVec2, followed: &[Option<u32>]) -> Option<Stop> {
        self.search(When::Moving, at, DVec2::ZERO, |mover, target| {
            let wanted = target.motion.by != DVec2::ZERO
                && !followed.contains(&Some(target.source.body.slot));
            let shape = abutting(target, PartFilter { one_way: false, ..target.shape.part_filter });
            wanted.then(|| blocking_impact(mover, -target.motion.by, &shape, self.rest_gap))?
        })
    }

    /// The lowest slot, not in `followed`, of a moving solid that the mover penetrates, and the
    /// push out of it. Such a solid has turned into the mover, or is crushing it.
    pub fn squeeze(&self, at: DVec2, followed: &[Option<u32>]) -> Option<(u32, DVec2)> {
        let (context, mover) = (self.context.two_way_solids(), self.mover.at(at));
        let mut image = None::<(u32, DVec2)>;
        context.each(SweptAabb::still(padded_aabb(&mover)), &Limit::new(1.0), &mut |target| {
            let slot = target.source.body.slot;
            let shape = abutting(target, target.shape.part_filter);
            if context.bodies.state(slot).moving
                && !followed.contains(&Some(slot))
                && image.is_none_or(|(lowest, _)| slot < lowest)
                && penetrates(&ShapePair::new(&mover, &shape), Skin::PUSH)
            {
                image = Some((slot, target.source.offset));
            }
        });
        Some((image?.0, QueryContext { only: image, ..context }.push_out(&mover, f64::INFINITY)?))
    }

    /// The first stop among the parts that `parts` selects, using the move relative to each target.
    fn first(
        &self,
        when: When,
        at: DVec2,
        by: DVec2,
        parts: impl for<'t> Fn(&Target<'t>) -> Option<PartFilter<'t>>,
    ) -> Option<Stop> {
        self.search(when, at, by, |mover, target| {
            let relative = by - target.motion.by;
            let shape = abutting(target, parts(target).filter(|_| relative != DVec2::ZERO)?);
            blocking_impact(mover, relative, &shape, self.rest_gap)
        })
    }

    /// The earliest stop that `test` finds among the shapes in the way of the move.
    fn search(
        &self,
        when: When,
        at: DVec2,
        by: DVec2,
        test: impl Fn(&Placed<'_>, &Target<'_>) -> Option<TimeOfImpact>,
    ) -> Option<Stop> {
        let (context, mover) = (QueryContext { when, ..self.context }, self.mover.at(at));
        let mut swept = SweptAabb::of(&mover, DMotion::straight(by));
        swept.aabb = swept.aabb.grown(self.rest_gap + f32_spacing(at));
        let (limit, mut best) = (Limit::new(1.0), None::<Stop>);
        context.each(swept, &limit, &mut |target| {
            let slot = target.source.body.slot;
            let Some(mut toi) = (self.except != Some(slot)).then(|| test(&mover, target)).flatten()
            else {
                return;
            };
            // A moving body that the mover starts inside is dealt with as a shove or a crush.
            if toi.normal == DVec2::ZERO && (context.bodies.state(slot).moving || when != When::Now)
            {
                return;
            }
            let Target { shape, motion, .. } = *target;
            toi.point += motion.by * if when == When::Moving { 0.0 } else { toi.t };
            let stop = Stop { toi, hit: target.hit(toi), origin: shape.origin(), motion };
            if best.is_none_or(|best| stop.hit.by_time(&best.hit).is_lt()) {
                limit.set(tied_with(toi.t));
                best = Some(stop);
            }
        });
        best
    }
}

/// The target's shape with a part filter, marked as one that may abut other obstacles.
fn abutting<'t>(target: &Target<'t>, part_filter: PartFilter<'t>) -> Placed<'t> {
    Placed { part_filter, abuts: true, ..target.shape }
}
