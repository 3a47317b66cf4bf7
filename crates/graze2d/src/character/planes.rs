//! The velocity solver. Each contact is a plane with its surface's velocity u, and allows the
//! velocities v with (v - u) · n ≥ 0. In two dimensions the best v lies on one plane or on two.

use super::casts::{Firmness, Stop};
use super::upright::Upright;
use crate::math::tolerance::{F64_ROUNDING, GRAZING, ROUND_A_CORNER, SAME_NORMAL};
use crate::math::{DVec2, Ordered};

#[derive(Clone, Copy)]
pub struct Plane {
    pub stop: Stop,
    /// Whether a character can stand there: on a floor, or with a round foot on a ledge's corner.
    pub supports: bool,
}

impl Plane {
    pub fn normal(&self) -> DVec2 {
        self.stop.toi.normal
    }

    fn allows(&self, velocity: DVec2) -> bool {
        let rounding = F64_ROUNDING * (velocity.largest() + self.stop.velocity.largest());
        (velocity - self.stop.velocity).dot(self.normal()) >= -rounding
    }

    /// Turns the `wanted` velocity along the plane.
    pub fn deflect(&self, wanted: DVec2, upright: Option<&Upright>) -> DVec2 {
        let (relative, normal) = (wanted - self.stop.velocity, self.normal());
        self.stop.velocity
            + match upright {
                Some(upright) => upright.redirect(relative, normal, self.supports),
                None => relative - normal * relative.dot(normal).at_most(0.0),
            }
    }

    /// The one velocity that stays on both planes; `None` if they are parallel, or nearly so.
    fn meet(&self, other: &Self) -> Option<DVec2> {
        let [ours, theirs] = [self, other].map(|plane| plane.stop.velocity.dot(plane.normal()));
        let sine = self.normal().cross(other.normal());
        let along = self.normal().left() * theirs - other.normal().left() * ours;
        (sine.abs() > GRAZING).then(|| along * (1.0 / sine))
    }
}

/// The planes that a mover has met since it last moved.
#[derive(Clone, Copy, Default)]
pub struct Planes([Option<Plane>; 6]);

impl Planes {
    pub fn iter(&self) -> impl Iterator<Item = &Plane> + Clone {
        self.0.iter().flatten()
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|plane| *plane = None);
    }

    pub fn is_still(&self) -> bool {
        self.iter().all(|plane| plane.stop.velocity == DVec2::ZERO)
    }

    /// Adds a plane, or renews it. Returns whether it is a new one that there was room for.
    pub fn add(&mut self, plane: Plane) -> bool {
        let is_same = |old: &&mut Plane| {
            let likeness = old.normal().dot(plane.normal());
            match plane.stop.velocity == DVec2::ZERO {
                true => likeness > 1.0 - SAME_NORMAL && old.stop.velocity == DVec2::ZERO,
                // A surface that turns differs a little from one cast to the next.
                false => likeness > ROUND_A_CORNER && old.stop.hit.body == plane.stop.hit.body,
            }
        };
        if let Some(old) = self.0.iter_mut().flatten().find(is_same) {
            *old = plane;
            return false;
        }
        self.0.iter_mut().find(|place| place.is_none()).map(|place| *place = Some(plane)).is_some()
    }

    pub fn filter(&self, keep: impl Fn(&Plane) -> bool) -> Self {
        Self(self.0.map(|plane| plane.filter(&keep)))
    }

    /// The planes as a mover with the velocity `frame` sees them, where none comes towards it.
    pub fn without_pushes(&self, frame: DVec2) -> Self {
        Self(self.0.map(|plane| {
            let mut plane = plane?;
            let speed = (plane.stop.velocity - frame).dot(plane.normal()).at_most(0.0);
            plane.stop.velocity = plane.normal() * speed;
            Some(plane)
        }))
    }

    /// The velocity nearest to `wanted` that all the planes allow; `None` if they leave no room.
    pub fn solve(&self, wanted: DVec2, upright: Option<&Upright>) -> Option<DVec2> {
        let on_one = self.iter().map(|plane| plane.deflect(wanted, upright)).chain([wanted]);
        let on_two = self.iter().enumerate().flat_map(|(index, plane)| {
            self.iter().take(index).filter_map(|earlier| plane.meet(earlier))
        });
        // In a slot whose sides move together, the mover goes with them.
        let along = self.iter().map(|plane| plane.stop.velocity).chain([DVec2::ZERO]);
        let is_allowed = |&velocity: &DVec2| self.iter().all(|plane| plane.allows(velocity));
        let error = |velocity: &DVec2| (*velocity - wanted).length_squared();
        let by_error = |a: &DVec2, b: &DVec2| error(a).total_cmp(&error(b));
        let best = on_one.filter(is_allowed).min_by(by_error);
        best.or_else(|| on_two.chain(along).filter(is_allowed).min_by(by_error))
    }

    /// Of planes that leave no room, the character or one-way surface that gives way: one whose
    /// going is enough, if there is one, and a floor last. `None` if the solids alone leave none.
    pub fn weakest(&self, wanted: DVec2, upright: Option<&Upright>) -> Option<&Plane> {
        self.filter(|plane| plane.stop.firmness == Firmness::Solid).solve(wanted, upright)?;
        let soft = self.iter().filter(|plane| plane.stop.firmness != Firmness::Solid);
        soft.min_by_key(|plane| {
            let others = self.filter(|other| other.stop.hit != plane.stop.hit);
            (others.solve(wanted, upright).is_none(), plane.stop.firmness, plane.supports)
        })
    }
}
