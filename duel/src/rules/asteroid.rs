//! The asteroid between two rivals: a terrain that shots dig through. Small pieces of it drift off.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::Result;
use graze2d::{Body, BodyId, Island, Part, Shape, Terrain, Vec2};

use super::arena::{Arena, BodyData, layer};
use super::numbers::{clamp_length, heading};
use super::rocks::Rocks;
use super::{Actor, Event};

/// Two pixels of terrain to one of the field, which is one for each pixel of the window.
const CELL_SIZE: f32 = 0.5;
/// The mean half width and half height.
const HALF: [f32; 2] = [92.0, 150.0];
/// A few craters side by side make a tunnel that a ship fits.
const CRATER_RADIUS: f32 = 15.0;
/// The pixels of terrain in a loose piece that drifts off. A smaller one is dust, and a larger one stays.
const DEBRIS: Range<u32> = 120..8000;
const DEBRIS_SPEED: f32 = 0.3;

pub struct Asteroid {
    pub body: BodyId,
    blast: Shape,
    islands: Vec<Island>,
}

impl Asteroid {
    /// A lump with a few caves, in the middle of the field.
    pub fn new(arena: &mut Arena) -> Result<Asteroid> {
        let (middle, phases) = (arena.field.0 * 0.5, [0; 3].map(|_| arena.random.angle()));
        let corner = |step: u16| {
            let angle = TAU * f32::from(step) / 160.0;
            let waves = [(3.0, 0.07), (7.0, 0.05), (13.0, 0.02)].into_iter().zip(phases);
            let bulge: f32 = waves
                .map(|((count, height), phase)| height * heading(count * angle + phase).x)
                .sum();
            let way = heading(angle) * (1.0 + bulge);
            middle + Vec2::new(way.x * HALF[0], way.y * HALF[1])
        };
        let lump = Shape::new([Part::polygon((0..160).map(corner))])?;
        let size = arena.field.0.to_array().map(|side| (side / CELL_SIZE) as u32);
        let mut terrain = Terrain::from_shape(size, CELL_SIZE, &lump)?;
        for y in [-100.0, -50.0, 50.0, 100.0] {
            let [a, b] = [0; 2].map(|_| {
                Vec2::new(arena.random.between(-30.0, 30.0), y + arena.random.between(-9.0, 9.0))
            });
            terrain.carve(
                Shape::new([Part::capsule(a, b, arena.random.between(7.0, 14.0))])?.at(middle)?,
            )?;
        }

        // So heavy that no bounce changes its speed.
        let data = BodyData { actor: Actor::Asteroid, velocity: Vec2::ZERO, spin: 0.0, mass: 1e12 };
        let body =
            Body::terrain(terrain, data).with_layers(layer::TARGET | layer::SOLID | layer::GROUND);
        let blast = Shape::new([Part::circle([0.0, 0.0], CRATER_RADIUS)])?;
        Ok(Asteroid {
            body: arena.world.insert(body.with_mask(layer::SOLID))?,
            blast,
            islands: Vec::new(),
        })
    }

    /// Makes a crater for each shot that struck in this tick.
    pub fn dig(&mut self, arena: &mut Arena, rocks: &mut Rocks) -> Result<()> {
        for index in 0..arena.events.len() {
            let Event::Dig { point, .. } = arena.events[index] else { continue };
            arena.world.cut(self.body, self.blast.at(point)?, &mut self.islands)?;
            for Island { shape, position, area, .. } in &self.islands {
                if DEBRIS.contains(area) {
                    let velocity = clamp_length(arena.field.offset(point, *position), DEBRIS_SPEED);
                    rocks.add_debris(arena, shape, *position, velocity)?;
                } else if *area >= DEBRIS.end {
                    arena.world.fill(self.body, shape.at(*position)?)?;
                }
            }
        }
        Ok(())
    }
}
