//! Depenetration: the minimum translation vector (MTV) that frees a shape from all solid bodies at
//! once, so that a seam between two of them is never a way out. The search itself is
//! [`penetration::escape`]. Sensors and one-way bodies do not count.

use crate::limits;
use crate::math::tolerance::skins;
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::penetration;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::narrow_phase::results::Push;
use crate::narrow_phase::{Limit, Placed, STOP};
use crate::scene::{OneWay, QueryContext, Seeker, When};

impl QueryContext<'_> {
    /// This context without sensors and one-way bodies, and with the rest in their current poses.
    pub fn two_way_solids(&self) -> Self {
        let filter = self.filter.solid_only();
        Self { filter, one_way: OneWay::Skipped, when: When::Now, ..*self }
    }

    /// Whether the mover penetrates a solid.
    pub fn is_penetrating(&self, mover: &Placed<'_>) -> bool {
        self.two_way_solids().penetrates_any(mover)
    }

    /// Whether it penetrates anything that this context admits.
    pub(super) fn penetrates_any(&self, mover: &Placed<'_>) -> bool {
        let penetrated = |solid: &Placed<'_>| penetrates(&ShapePair::new(mover, solid), Skin::PUSH);
        let limit = Limit::new(1.0);
        self.each_met(&Seeker::at_rest(mover), &limit, &mut |target| {
            if limit.get() != STOP && penetrated(&Placed { abuts: true, ..target.shape }) {
                limit.set(STOP);
            }
        });
        limit.get() == STOP
    }

    /// Whether the mover at most touches the solids. A line is lent a width for the test of
    /// penetration, and a push that only undoes that is a touch.
    pub fn fits(&self, mover: &Placed<'_>) -> bool {
        if !self.is_penetrating(mover) {
            return true;
        }
        let (solids, mut skin) = (self.two_way_solids(), 0.0);
        solids.each_penetrated(mover, |pair| skin = pair.skin().at_least(skin));
        skin > 0.0 && solids.escape(mover, skins::TOUCHING_PUSH * skin).is_some()
    }

    /// Visits the mover paired with each shape that it penetrates, in no fixed order, except tiles
    /// that others bury.
    fn each_penetrated(&self, mover: &Placed<'_>, mut visit: impl FnMut(&ShapePair<'_>)) {
        self.each_exposed_at(mover, &mut |solid| {
            let pair = ShapePair::new(mover, solid);
            if penetrates(&pair, Skin::PUSH) {
                visit(&pair);
            }
        });
    }

    /// Shrinks the mover's skin until it penetrates nothing, if that helps. A part of zero width is
    /// lent a width that grows with `travel`, and a push to make room for that could cross a line.
    pub fn with_fitting_skin<'m>(&self, mover: Placed<'m>) -> Placed<'m> {
        if mover.compiled.parts.iter().all(|part| part.filled || part.radius > 0.0) {
            return mover;
        }
        let slimmer =
            [1.0, 0.125, 0.0].map(|share| Placed { travel: mover.travel * share, ..mover });
        slimmer.into_iter().find(|mover| !self.is_penetrating(mover)).unwrap_or(mover)
    }

    /// The shortest move, of at most `farthest`, that frees the mover from all solids.
    pub fn push_out(&self, mover: &Placed<'_>, farthest: f64) -> Option<DVec2> {
        if !self.is_penetrating(mover) {
            return Some(DVec2::ZERO);
        }
        self.two_way_solids().escape(mover, farthest).map(|push| push.by)
    }

    /// The way out of all that this context admits, for a mover that penetrates some of that.
    pub(super) fn escape(&self, mover: &Placed<'_>, farthest: f64) -> Option<Push> {
        // The search starts at the size of the solids that the mover is in, so that its result does
        // not depend on the rest of the world.
        let mut size = mover.reach();
        self.each_penetrated(mover, |pair| size = size.at_least(pair.b.reach()));
        let span = |period| if period == 0.0 { limits::COORDINATE } else { period };
        let farthest = farthest.at_most(DVec2::from(self.bodies.wrap().0.map(span)).length());
        let budget = penetration::budget(mover.compiled.edges);
        penetration::escape(mover, self, size, farthest, budget)
    }
}
