//! Depenetration at the start of a slide: the shortest jump out of the solids as they start.
//!
//! A jump never takes the centre of the mover's bounds through a solid, if that centre is free. The
//! mover gets clear of other characters too, if there is room nearby, but is never stuck in one.

use super::solids::{Select, Solids};
use super::state::Slider;
use crate::bodies::Waypoint;
use crate::limits;
use crate::math::tolerance::{FLOOR_DEPTH, NEAR_WAY_OUT, SQUEEZED_WAY_OUT};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::Limit;
use crate::narrow_phase::general::intersection::penetrates;
use crate::narrow_phase::general::penetration::{budget, escape_if};
use crate::narrow_phase::general::shape_pair::{ShapePair, Skin};
use crate::support::short_list::ShortList;

/// What a mover starts in.
struct Buried {
    /// The first few bodies.
    slots: ShortList<u32, 8>,
    /// The greatest reach of the mover and those shapes.
    size: f64,
    in_character: bool,
    in_solid: bool,
    in_moving_solid: bool,
}

impl Solids<'_> {
    fn buried(&self, at: DVec2) -> Buried {
        let (mover, slots) = (self.mover.at(at), ShortList::new(0));
        let (in_character, in_solid, in_moving_solid) = (false, false, false);
        let mut buried =
            Buried { slots, size: mover.reach(), in_character, in_solid, in_moving_solid };
        self.each_in_order(mover.padded_aabb(), &mut |image @ (slot, _)| {
            // One tile stands for its map.
            self.two_way_shapes(
                image,
                (mover.padded_aabb(), Some(&mover)),
                &Limit::new(1.0),
                &mut |target| {
                    if self.is_far(at, DVec2::ZERO, &target.shape)
                        || !penetrates(&ShapePair::new(&mover, &target.shape), Skin::PUSH)
                    {
                        return true;
                    }
                    let is_solid = !self.is_character(slot);
                    buried.size = buried.size.at_least(target.shape.reach());
                    buried.in_character |= !is_solid;
                    buried.in_solid |= is_solid;
                    buried.in_moving_solid |=
                        is_solid && !self.course(slot, DVec2::ZERO).is_still();
                    if buried.slots.as_slice().last() != Some(&slot) {
                        buried.slots = buried.slots.with(slot);
                    }
                    false
                },
            );
            true
        });
        buried
    }

    /// The shortest `allowed` move, of at most `farthest`, that frees the mover. The search starts
    /// at `size`, so that its result does not depend on the rest of the world.
    pub fn way_out(
        &self,
        at: DVec2,
        size: f64,
        farthest: f64,
        allowed: &dyn Fn(DVec2) -> bool,
    ) -> Option<DVec2> {
        if !self.is_penetrating(at, Skin::PUSH) {
            return Some(DVec2::ZERO);
        }
        let span = |period| if period == 0.0 { limits::COORDINATE } else { period };
        let farthest =
            farthest.at_most(DVec2::from(self.context.bodies.wrap().0.map(span)).length());
        let (mover, budget) = (self.mover.at(at), budget(self.mover.compiled.edges));
        Some(escape_if(&mover, self, size, farthest, budget, allowed)?.by)
    }
}

impl Slider<'_> {
    /// Jumps to the nearest free place, where the path then starts. Returns false, and marks the
    /// mover as stuck, if there is none.
    pub fn recover(&mut self) -> bool {
        if !self.solids.is_penetrating(self.at, Skin::PUSH) {
            return true;
        }
        let buried = self.sort_out_characters();
        let solids = self.solids.selecting(Select::NoCharacters);
        let near = NEAR_WAY_OUT * solids.radius() + FLOOR_DEPTH * solids.rest_gap;
        let mut farthest = f64::from(self.slide.max_recovery);
        if buried.in_moving_solid {
            // A way out that is much longer than that from any one body means that a press has it.
            let depth = |&slot: &u32| {
                let alone = solids.selecting(Select::Only(slot));
                alone.way_out(self.at, buried.size, farthest, &|_| true).map_or(0.0, DVec2::length)
            };
            let depth = buried.slots.as_slice().iter().map(depth).fold(0.0, f64::at_least);
            farthest = farthest.at_most(SQUEEZED_WAY_OUT * depth + FLOOR_DEPTH * solids.rest_gap);
        }

        let anchor = self.anchor(self.at);
        let is_in_sight = |by: DVec2| self.is_in_sight(anchor, by);
        let search = |solids: &Solids<'_>, farthest: f64, allowed: &dyn Fn(DVec2) -> bool| {
            let shortest = solids.way_out(self.at, buried.size, farthest, &|_| true)?;
            let other = || solids.way_out(self.at, buried.size, farthest.at_most(near), allowed);
            Some(shortest).filter(|&by| allowed(by)).or_else(other)
        };
        // A character that stands up in a tunnel is not taken to the tunnel's mouth.
        if self.upright.is_some() && anchor.is_some() {
            farthest = farthest.at_most(near);
        }
        let found = match buried.in_character {
            false => search(&self.solids, farthest, &is_in_sight),
            // No character pushes another down through a one-way floor.
            true => search(&self.solids, farthest.at_most(near), &|by| {
                is_in_sight(by) && self.solids.selecting(Select::OneWayParts).is_clear(self.at, by)
            }),
        };
        let Some(by) = found.or_else(|| search(&solids, farthest, &is_in_sight)) else {
            (self.out.stuck, self.out.crushed) = (true, buried.in_moving_solid);
            return false;
        };
        self.at += by;
        self.start = self.at;
        self.out.waypoints[0] = Waypoint { t: 0.0, position: self.at.to_f32() };
        self.rest_on(by.unit());
        true
    }

    /// Leaves out the characters that the mover need not get clear of, and returns what it is in.
    fn sort_out_characters(&mut self) -> Buried {
        let buried = self.solids.buried(self.at);
        if !buried.in_character {
            return buried;
        }
        // One that was pushed into the mover in this step pushes it in turn.
        let followed = Solids { follows_characters: true, ..self.solids };
        let has_come = |&slot: &u32| {
            followed.is_character(slot)
                && !followed.selecting(Select::Only(slot)).is_penetrating(self.at, Skin::BLOCK)
                && !followed.course(slot, DVec2::ZERO).is_still()
        };
        self.solids.follows_characters = buried.slots.as_slice().iter().any(has_come);
        // One that is on top of it, or has it against a wall, is left to get clear itself.
        for &slot in buried.slots.as_slice().iter().filter(|&&slot| followed.is_character(slot)) {
            let alone = self.solids.selecting(Select::Only(slot));
            let push = || alone.way_out(self.at, buried.size, f64::INFINITY, &|_| true);
            let is_blocked = |push| {
                !buried.in_solid
                    && !self.solids.selecting(Select::NoCharacters).is_clear(self.at, push)
            };
            if let Some(upright) = self.upright
                && push().is_some_and(|push| upright.is_floor(-push.unit()) || is_blocked(push))
            {
                self.solids.passed = self.solids.passed.with((slot, None));
            }
        }
        self.solids.buried(self.at)
    }

    /// Whether a jump takes an [`anchor`](Self::anchor) through no solid.
    pub fn is_in_sight(&self, anchor: Option<DVec2>, by: DVec2) -> bool {
        let point = self.solids.selecting(Select::NoCharacters).for_point().with_one_way(false);
        anchor.is_none_or(|anchor| point.is_clear(anchor, by))
    }

    /// The free point that a jump must not take through a solid: the centre of the mover's bounds,
    /// or else the foot of a character that stands on the ground.
    pub fn anchor(&self, at: DVec2) -> Option<DVec2> {
        let point = self.solids.selecting(Select::NoCharacters).for_point();
        let center = at + self.solids.center();
        if !point.is_penetrating(center, Skin::BLOCK) {
            return Some(center);
        }
        let (upright, height) = (self.upright?, FLOOR_DEPTH * self.solids.rest_gap);
        let foot = at + self.solids.foot(upright.up) + upright.up * height;
        let floor = point.first_stop(foot, upright.up * (-2.0 * height))?;
        upright.is_floor(floor.toi.normal).then_some(foot)
    }
}
