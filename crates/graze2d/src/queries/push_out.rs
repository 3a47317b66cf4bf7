//! Freeing a shape from all the solid bodies around it at once.

use crate::math::tolerance::EPSILON;
use crate::math::{Aabb, DVec2, Ordered};
use crate::narrow_phase::Placed;
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::penetration;
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::scene::{OneWay, QueryContext, When};

impl QueryContext<'_> {
    pub fn two_way_solids(&self) -> Self {
        Self {
            filter: self.filter.solid_only(),
            one_way: OneWay::Skipped,
            when: When::Now,
            ..*self
        }
    }

    /// Whether the mover penetrates a solid.
    pub fn holds(&self, mover: &Placed<'_>) -> bool {
        let penetrated = |solid: &Placed<'_>| penetrates(&ShapePair::new(mover, solid), Skin::PUSH);
        self.two_way_solids().any_obstacle(surroundings(mover), penetrated)
    }

    /// The mover, with no more skin than it has room for. The width lent to a part of none grows
    /// with the move, and a push that made room for it could cross a line.
    pub fn fitted<'m>(&self, mover: Placed<'m>) -> Placed<'m> {
        if mover.compiled.parts.iter().all(|piece| piece.filled || piece.radius > 0.0) {
            return mover;
        }
        let slimmer =
            [1.0, 0.125, 0.0].map(|share| Placed { travel: mover.travel * share, ..mover });
        slimmer.into_iter().find(|mover| !self.holds(mover)).unwrap_or(mover)
    }

    /// The shortest move, of at most `farthest`, that frees the mover from all solids.
    pub fn way_out(&self, mover: &Placed<'_>, farthest: f64) -> Option<DVec2> {
        if !self.holds(mover) {
            return Some(DVec2::ZERO);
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
            .wrap()
            .0
            .map(|period| if period == 0.0 { crate::limits::COORDINATE } else { period });
        let farthest = farthest.at_most(DVec2::from(periods).length());
        penetration::escape(
            mover,
            &solids,
            size,
            farthest,
            penetration::budget(mover.compiled.edges),
        )
        .map(|push| push.by)
    }
}

/// Holds the mover, and the width that its parts of none are lent.
pub fn surroundings(mover: &Placed<'_>) -> Aabb {
    mover.bounds().grown(EPSILON * (mover.reach() + mover.travel))
}
