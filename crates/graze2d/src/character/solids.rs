//! What a slide asks of the solid bodies around it.

use crate::collider::SweptAabb;
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::blocking_sweep::{block, spacing};
use crate::narrow_phase::general::corner_normal;
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::{DMotion, Limit, PartFilter, Placed, TimeOfImpact, tied_with};
use crate::queries::push_out::surroundings;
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
    /// The rest gap.
    pub rest: f64,
    /// A body that is not in the way, because it is what moves the mover.
    pub except: Option<u32>,
    /// A moving body whose motion the mover has already followed.
    pub carrier: Option<u32>,
}

impl Solids<'_> {
    /// It is also true if a body has moved and was then placed, so no result may depend on it.
    pub fn any_moving(&self) -> bool {
        self.context.bodies.any_moved()
    }

    /// Whether a solid that is at rest holds the mover.
    pub fn is_embedded(&self, at: DVec2) -> bool {
        self.first_stop(at, DVec2::X * self.rest, 0.0)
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
            Some(PartFilter {
                one_way: target.shape.part_filter.one_way && !lags(target),
                ..target.shape.part_filter
            })
        });
        let lagging = (share > 0.0 && self.any_moving()).then(|| {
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
            block(mover, by, &abutting(target, target.shape.part_filter), self.rest)
        })
    }

    /// The first moving solid to run into a mover that stays `at` one place, but for those `done`.
    pub fn first_shove(&self, at: DVec2, done: &[Option<u32>]) -> Option<Stop> {
        self.search(When::Moving, at, DVec2::ZERO, |mover, target| {
            let wanted =
                target.motion.by != DVec2::ZERO && !done.contains(&Some(target.source.body.slot));
            let shape = abutting(target, PartFilter { one_way: false, ..target.shape.part_filter });
            wanted.then(|| block(mover, -target.motion.by, &shape, self.rest))?
        })
    }

    /// The lowest slot of a moving solid that holds the mover, but for those `done`, and the way out
    /// of it. Such a solid has turned into the mover, or is crushing it.
    pub fn squeeze(&self, at: DVec2, done: &[Option<u32>]) -> Option<(u32, DVec2)> {
        let (context, mover) = (self.context.two_way_solids(), self.mover.at(at));
        let mut holder = None::<(u32, DVec2)>;
        context.each(SweptAabb::still(surroundings(&mover)), &Limit::new(1.0), &mut |target| {
            let slot = target.source.body.slot;
            if context.bodies.state(slot).moving
                && !done.contains(&Some(slot))
                && holder.is_none_or(|(lowest, _)| slot < lowest)
                && penetrates(
                    &ShapePair::new(&mover, &abutting(target, target.shape.part_filter)),
                    Skin::PUSH,
                )
            {
                holder = Some((slot, target.source.offset));
            }
        });
        Some((holder?.0, QueryContext { only: holder, ..context }.way_out(&mover, f64::INFINITY)?))
    }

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
            block(mover, relative, &shape, self.rest)
        })
    }

    fn search(
        &self,
        when: When,
        at: DVec2,
        by: DVec2,
        test: impl Fn(&Placed<'_>, &Target<'_>) -> Option<TimeOfImpact>,
    ) -> Option<Stop> {
        let (context, mover) = (QueryContext { when, ..self.context }, self.mover.at(at));
        let SweptAabb { bounds, by } = SweptAabb::of(&mover, DMotion::straight(by));
        let probe = SweptAabb { bounds: Aabb::grown(bounds, self.rest + spacing(at)), by };
        let (limit, mut best) = (Limit::new(1.0), None::<Stop>);
        context.each(probe, &limit, &mut |target| {
            let slot = target.source.body.slot;
            let Some(toi) = (self.except != Some(slot)).then(|| test(&mover, target)).flatten()
            else {
                return;
            };
            // A moving body that already holds the mover is dealt with as a shove or a crush.
            if toi.normal == DVec2::ZERO && (context.bodies.state(slot).moving || when != When::Now)
            {
                return;
            }
            let toi = TimeOfImpact {
                point: toi.point
                    + target.motion.by * if when == When::Moving { 0.0 } else { toi.t },
                ..toi
            };
            let stop = Stop {
                toi,
                hit: target.hit(toi),
                origin: target.shape.origin(),
                motion: target.motion,
            };
            if best.is_none_or(|best| stop.hit.by_time(&best.hit).is_lt()) {
                limit.set(tied_with(toi.t));
                best = Some(stop);
            }
        });
        best
    }
}

fn abutting<'t>(target: &Target<'t>, parts: PartFilter<'t>) -> Placed<'t> {
    Placed { part_filter: parts, abuts: true, ..target.shape }
}
