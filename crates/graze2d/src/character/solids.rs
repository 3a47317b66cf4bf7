//! What a slide asks of the solid bodies around it.

use crate::bodies::dirty_flags::Mark;
use crate::math::{Bounds, Ordered, Wide};
use crate::narrow_phase::blocking_sweep::{block, spacing};
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::shape_pair::{Limit, ShapePair, Skin};
use crate::narrow_phase::general::{corner_normal, penetration};
use crate::narrow_phase::placed::{Move, Placed, Selection};
use crate::narrow_phase::results::{Strike, tied_with};
use crate::scene::hits::Hit;
use crate::scene::{Probe, Scene, Target, When};

impl Scene<'_> {
    fn two_way_solids(&self) -> Self {
        Self { filter: self.filter.solid_only(), one_way: Some(false), when: When::Now, ..*self }
    }

    /// Whether the mover penetrates a solid.
    pub fn holds(&self, mover: &Placed<'_>) -> bool {
        let penetrated = |solid: &Placed<'_>| penetrates(&ShapePair::new(mover, solid), Skin::PUSH);
        self.two_way_solids().any_obstacle(surroundings(mover), penetrated)
    }

    /// The mover, with no more skin than it has room for. The width lent to a part of none grows
    /// with the move, and a push that made room for it could cross a line.
    pub fn fitted<'m>(&self, mover: Placed<'m>) -> Placed<'m> {
        if mover.mesh.pieces.iter().all(|piece| piece.filled || piece.radius > 0.0) {
            return mover;
        }
        let slimmer =
            [1.0, 0.125, 0.0].map(|share| Placed { travel: mover.travel * share, ..mover });
        slimmer.into_iter().find(|mover| !self.holds(mover)).unwrap_or(mover)
    }

    /// The shortest move, of at most `farthest`, that frees the mover from all solids.
    pub fn way_out(&self, mover: &Placed<'_>, farthest: f64) -> Option<Wide> {
        if !self.holds(mover) {
            return Some(Wide::ZERO);
        }
        // The search starts at the scale of what holds the mover, so that it does not depend on
        // the rest of the world.
        let (solids, mut size) = (self.two_way_solids(), mover.reach());
        solids.any_obstacle(surroundings(mover), |solid| {
            if penetrates(&ShapePair::new(mover, solid), Skin::PUSH) {
                size = size.at_least(solid.reach());
            }
            false
        });
        let periods = self
            .bodies
            .wrap
            .0
            .map(|period| if period == 0.0 { crate::limits::COORDINATE } else { period });
        let farthest = farthest.at_most(Wide::from(periods).length());
        penetration::escape(mover, &solids, size, farthest, penetration::budget(mover.mesh.edges))
            .map(|push| push.by)
    }
}

/// A surface that stops a move.
#[derive(Clone, Copy)]
pub struct Stop {
    pub strike: Strike,
    pub hit: Hit,
    /// The surface's own position at the start of the move, and its motion during it.
    pub origin: Wide,
    pub motion: Move,
}

/// The solid bodies, as one mover meets them.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub scene: Scene<'a>,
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
        !self.scene.bodies.marks.list(Mark::Moved).is_empty()
    }

    /// Whether a solid that is at rest holds the mover.
    pub fn is_embedded(&self, at: Wide) -> bool {
        self.first_stop(at, Wide::X * self.rest, 0.0)
            .is_some_and(|stop| stop.strike.normal == Wide::ZERO)
    }

    /// The first stop of a move from `at`, with the bodies in their current poses. One-way bodies
    /// still have the last `share` of their own moves to make.
    pub fn first_stop(&self, at: Wide, by: Wide, share: f64) -> Option<Stop> {
        let lags = |target: &Target<'_>| {
            let slot = target.site.body.slot;
            share > 0.0 && self.scene.bodies.state(slot).moving && self.carrier != Some(slot)
        };
        let now = self.first(When::Now, at, by, |target| {
            Some(Selection {
                one_way: target.shape.parts.one_way && !lags(target),
                ..target.shape.parts
            })
        });
        let lagging = (share > 0.0 && self.any_moving()).then(|| {
            self.first(When::Finishing(share), at, by, |target| {
                lags(target).then_some(Selection { two_way: false, ..target.shape.parts })
            })
        });
        let mut stop =
            [now, lagging.flatten()].into_iter().flatten().min_by(|a, b| a.hit.by_time(&b.hit))?;
        if stop.strike.cornered {
            let solids = Scene { one_way: Some(false), ..self.scene };
            corner_normal::settle(&mut stop.strike, &self.mover.at(at), by, &solids);
            stop.hit.normal = Some(stop.strike.normal.narrow());
        }
        Some(stop)
    }

    /// The first stop of a move from `at`, with the bodies as they were when the step began.
    pub fn first_stop_before(&self, at: Wide, by: Wide) -> Option<Stop> {
        self.search(When::Moving, at, by, |mover, target| {
            block(mover, by, &abutting(target, target.shape.parts), self.rest)
        })
    }

    /// The first moving solid to run into a mover that stays `at` one place, but for those `done`.
    pub fn first_shove(&self, at: Wide, done: &[Option<u32>]) -> Option<Stop> {
        self.search(When::Moving, at, Wide::ZERO, |mover, target| {
            let wanted =
                target.motion.by != Wide::ZERO && !done.contains(&Some(target.site.body.slot));
            let shape = abutting(target, Selection { one_way: false, ..target.shape.parts });
            wanted.then(|| block(mover, -target.motion.by, &shape, self.rest))?
        })
    }

    /// The lowest slot of a moving solid that holds the mover, but for those `done`, and the way out
    /// of it. Such a solid has turned into the mover, or is crushing it.
    pub fn squeeze(&self, at: Wide, done: &[Option<u32>]) -> Option<(u32, Wide)> {
        let (scene, mover) = (self.scene.two_way_solids(), self.mover.at(at));
        let mut holder = None::<(u32, Wide)>;
        scene.each(Probe::still(surroundings(&mover)), &Limit::new(1.0), &mut |target| {
            let slot = target.site.body.slot;
            if scene.bodies.state(slot).moving
                && !done.contains(&Some(slot))
                && holder.is_none_or(|(lowest, _)| slot < lowest)
                && penetrates(
                    &ShapePair::new(&mover, &abutting(target, target.shape.parts)),
                    Skin::PUSH,
                )
            {
                holder = Some((slot, target.site.offset));
            }
        });
        Some((holder?.0, Scene { only: holder, ..scene }.way_out(&mover, f64::INFINITY)?))
    }

    fn first(
        &self,
        when: When,
        at: Wide,
        by: Wide,
        parts: impl for<'t> Fn(&Target<'t>) -> Option<Selection<'t>>,
    ) -> Option<Stop> {
        self.search(when, at, by, |mover, target| {
            let relative = by - target.motion.by;
            let shape = abutting(target, parts(target).filter(|_| relative != Wide::ZERO)?);
            block(mover, relative, &shape, self.rest)
        })
    }

    fn search(
        &self,
        when: When,
        at: Wide,
        by: Wide,
        test: impl Fn(&Placed<'_>, &Target<'_>) -> Option<Strike>,
    ) -> Option<Stop> {
        let (scene, mover) = (Scene { when, ..self.scene }, self.mover.at(at));
        let Probe { bounds, by } = Probe::of(&mover, Move::straight(by));
        let probe = Probe { bounds: Bounds::grown(bounds, self.rest + spacing(at)), by };
        let (limit, mut best) = (Limit::new(1.0), None::<Stop>);
        scene.each(probe, &limit, &mut |target| {
            let slot = target.site.body.slot;
            let Some(strike) = (self.except != Some(slot)).then(|| test(&mover, target)).flatten()
            else {
                return;
            };
            // A moving body that already holds the mover is dealt with as a shove or a crush.
            if strike.normal == Wide::ZERO && (scene.bodies.state(slot).moving || when != When::Now)
            {
                return;
            }
            let strike = Strike {
                point: strike.point
                    + target.motion.by * if when == When::Moving { 0.0 } else { strike.t },
                ..strike
            };
            let stop = Stop {
                strike,
                hit: target.hit(strike),
                origin: target.shape.origin(),
                motion: target.motion,
            };
            if best.is_none_or(|best| stop.hit.by_time(&best.hit).is_lt()) {
                limit.set(tied_with(strike.t));
                best = Some(stop);
            }
        });
        best
    }
}

/// Holds the mover, and the width that its parts of none are lent.
fn surroundings(mover: &Placed<'_>) -> Bounds {
    mover.bounds().grown(1e-5 * (mover.reach() + mover.travel))
}

fn abutting<'t>(target: &Target<'t>, parts: Selection<'t>) -> Placed<'t> {
    Placed { parts, abuts: true, ..target.shape }
}
