//! Collision response. The library gives each overlapping pair's contact, and the game pushes the
//! bodies apart and applies one frictionless impulse.

use anyhow::Result;
use graze2d::{BodyContact, BodyId, Contact, Filter, Pair, Shape, Vec2};

use super::arena::{Arena, BodyData};
use super::numbers::{cross, perpendicular};
use super::{Actor, Event};

const RESTITUTION: f32 = 0.8;
/// A ship that meets a rock faster than this, in pixels a tick, crashes; slower, it only bumps.
const CRASH_SPEED: f32 = 1.6;

#[derive(Default)]
pub struct Bounces {
    pairs: Vec<Pair>,
    contacts: Vec<BodyContact>,
}

impl Bounces {
    pub fn resolve(&mut self, arena: &mut Arena) -> Result<()> {
        arena.world.pairs(&mut self.pairs);
        for pair in &self.pairs {
            // The asteroid has no one shape to ask with, so it is always the second.
            let [a, b] = if arena.world.terrain(pair.a).is_ok() {
                [pair.b, pair.a]
            } else {
                [pair.a, pair.b]
            };
            let view = arena.world.view();
            view.contacts(view.posed(a)?, Filter::ALL.only(&|body| body == b), &mut self.contacts)?;
            if let Some(found) = self.contacts.first() {
                bounce(arena, [a, b], &found.contact)?;
            }
        }
        Ok(())
    }
}

/// One of the two bodies in a bounce.
struct Side {
    data: BodyData,
    position: Vec2,
    /// The vector from the body's position to the contact point.
    arm: Vec2,
    /// The inverse of the moment of inertia. It is 0 for ships, which only their pilots turn.
    inverse_inertia: f32,
}

impl Side {
    fn new(arena: &Arena, body: BodyId, point: Vec2) -> Result<Side> {
        let (data, position) = (*arena.world.data(body)?, arena.position(body)?);
        let reach = arena.world.shape(body).map_or(0.0, Shape::reach);
        let inverse_inertia =
            if data.actor == Actor::Rock { 2.0 / (data.mass * reach * reach) } else { 0.0 };
        Ok(Side { data, position, arm: arena.field.offset(position, point), inverse_inertia })
    }

    /// How fast the contact point moves along `normal`.
    fn speed(&self, normal: Vec2) -> f32 {
        let spin = if self.inverse_inertia > 0.0 { self.data.spin } else { 0.0 };
        (self.data.velocity + perpendicular(self.arm) * spin).dot(normal)
    }

    /// How much a unit impulse along `normal` changes the contact point's speed.
    fn inverse_effective_mass(&self, normal: Vec2) -> f32 {
        let torque = cross(self.arm, normal);
        1.0 / self.data.mass + torque * torque * self.inverse_inertia
    }
}

fn bounce(arena: &mut Arena, bodies: [BodyId; 2], contact: &Contact) -> Result<()> {
    let &Contact { point, normal, push, .. } = contact;
    let sides @ [a, b] =
        &[Side::new(arena, bodies[0], point)?, Side::new(arena, bodies[1], point)?];
    let closing = (b.speed(normal) - a.speed(normal)).max(0.0);
    let impulse = normal
        * ((1.0 + RESTITUTION) * closing
            / (a.inverse_effective_mass(normal) + b.inverse_effective_mass(normal)));

    for (index, (sign, part)) in
        [(1.0, contact.part_a), (-1.0, contact.part_b)].into_iter().enumerate()
    {
        let (body, side, other) = (bodies[index], &sides[index], sides[1 - index].data);
        if side.data.actor == Actor::Asteroid {
            continue;
        }
        let share = other.mass / (side.data.mass + other.mass);
        arena.world.place_at(body, side.position + push * (sign * share))?;
        let data = arena.world.data_mut(body)?;
        data.velocity += impulse * (sign / data.mass);
        data.spin += sign * cross(side.arm, impulse) * side.inverse_inertia;
        if closing > CRASH_SPEED && data.actor != Actor::Rock && other.actor == Actor::Rock {
            arena.report_hit(Actor::Rock, (body, part), point, Some(normal * -sign))?;
        }
    }
    if closing > 0.0 {
        arena.events.push(Event::Bounce { point, normal });
    }
    Ok(())
}
