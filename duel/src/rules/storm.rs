//! The Storm's bullets: two plain arrays, swept against every ship in one call.
//!
//! Each emitter owns a run of the arrays, cut into volleys that it fires again in turn. So a
//! bullet needs no age of its own, and the number alive never changes.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Result, ensure};
use graze2d::{BulletHits, Bullets, Filter, Vec2, trig};

use super::arena::{Arena, layer};
use super::numbers::{StateHasher, heading, next_step};
use super::{Actor, Event, Field};
use crate::host;

pub const BULLET_RADIUS: f32 = 1.5;
pub const DEFAULT_BULLETS: u32 = 100_000;
pub const MAX_BULLETS: u32 = 1_000_000;
const STEPS: [u32; 9] =
    [1_000, 5_000, 10_000, 25_000, 50_000, DEFAULT_BULLETS, 200_000, 500_000, MAX_BULLETS];
const LIFE_TICKS: u32 = 600;
/// Emitters stand in a grid of this many columns and rows.
const GRID: [usize; 2] = [4, 3];
const EMITTERS: usize = GRID[0] * GRID[1];

#[derive(Clone, Copy)]
enum Pattern {
    Spiral,
    Flower,
    Rings,
    Weave,
    Star,
}

impl Pattern {
    /// Ticks between volleys: a divisor of [`LIFE_TICKS`].
    fn interval(self) -> u32 {
        match self {
            Pattern::Spiral | Pattern::Weave => 3,
            Pattern::Flower | Pattern::Star => 60,
            Pattern::Rings => 50,
        }
    }

    /// The angle and speed of the bullet at `along` (0 to 1) in the volley of this `number`.
    fn aim(self, number: u32, along: f32) -> (f32, f32) {
        // Every pattern repeats within this many volleys, which keeps its angles accurate.
        let beat = (number % 1200) as f32;
        // Which of `count` arms the bullet is in, as a share of a turn, and how far across it.
        let arm = |count: f32| ((along * count).floor() / count, (along * count).fract());
        let sine = |turns: f32| trig::sin_cos(TAU * turns).0;
        let (turns, speed) = match self {
            Pattern::Spiral => {
                let (arm, across) = arm(5.0);
                (arm + beat / 400.0 + across * 0.03, 1.15)
            }
            Pattern::Weave => {
                let (arm, across) = arm(8.0);
                (arm + 0.06 * sine(beat / 80.0) + across * 0.012, 1.1 + 0.05 * across)
            }
            Pattern::Flower => {
                let (arm, across) = arm(6.0);
                (arm + beat / 12.0 + across * 0.125, 0.85 + 0.35 * sine(across / 2.0))
            }
            Pattern::Rings => {
                let (arm, across) = arm(12.0);
                (arm + beat / 60.0 + across * 0.055, 1.15)
            }
            Pattern::Star => {
                let (arm, across) = arm(5.0);
                (arm - beat / 40.0 + across * 0.15, 1.25 - 0.7 * (across - 0.5).abs())
            }
        };
        // Neighbours differ a little in speed, so that a dense line opens into a band of bullets.
        (TAU * turns, speed * (1.12 + 0.045 * (along * 277.0).fract()))
    }
}

struct Emitter {
    position: Vec2,
    pattern: Pattern,
    angle: f32,
    bullets: Range<usize>,
}

impl Emitter {
    fn volleys(&self) -> u32 {
        LIFE_TICKS / self.pattern.interval()
    }

    /// The bullets of the volley of this `number`.
    fn volley(&self, number: u32) -> Range<usize> {
        let (slot, slots) = ((number % self.volleys()) as usize, self.volleys() as usize);
        let start = |slot| self.bullets.start + self.bullets.len() * slot / slots;
        start(slot)..start(slot + 1)
    }

    /// The numbers of the volleys in flight at `time`, oldest first, each with its age in ticks.
    fn in_flight(&self, time: u32) -> impl DoubleEndedIterator<Item = (u32, u32)> + use<> {
        let interval = self.pattern.interval();
        (time / interval + 1 - self.volleys()..=time / interval)
            .map(move |number| (number, time - number * interval))
    }

    /// The position and move of a bullet fired `age` ticks ago.
    fn launch(&self, field: Field, number: u32, along: f32, age: u32) -> ([f32; 2], [f32; 2]) {
        let (angle, speed) = self.pattern.aim(number, along);
        let velocity = heading(self.angle + angle) * speed;
        (field.wrap(self.position + velocity * age as f32).into(), velocity.into())
    }
}

/// Bullets that were fired together, and so can be drawn as one batch.
pub struct Volley<'a> {
    pub emitter: usize,
    /// From 0 when fired to 1 when spent.
    pub age: f32,
    pub positions: &'a [[f32; 2]],
    pub moves: &'a [[f32; 2]],
}

#[derive(Default)]
pub struct Storm {
    emitters: Vec<Emitter>,
    positions: Vec<[f32; 2]>,
    moves: Vec<[f32; 2]>,
    /// The storm's clock in ticks. It starts at [`LIFE_TICKS`], so that the field is full from the
    /// first tick.
    time: u32,
    hits: BulletHits,
    /// The bullets inside a ship's sensor in the last tick, in order, and whose sensor it was.
    close: Vec<(usize, Actor)>,
}

impl Storm {
    pub fn new(arena: &mut Arena, count: u32) -> Result<Storm> {
        ensure!(
            (1..=MAX_BULLETS).contains(&count),
            "a storm has from 1 to {MAX_BULLETS} bullets, not {count}"
        );
        let (count, field) = (count as usize, arena.field);
        let patterns =
            [Pattern::Spiral, Pattern::Flower, Pattern::Weave, Pattern::Rings, Pattern::Star];
        let emitter = |index: usize| Emitter {
            position: Vec2::new(
                field.0.x * ((index % GRID[0]) as f32 + 0.5) / GRID[0] as f32,
                field.0.y * ((index / GRID[0]) as f32 + 0.5) / GRID[1] as f32,
            ),
            pattern: patterns[index * 2 % patterns.len()],
            angle: arena.random.angle(),
            bullets: count * index / EMITTERS..count * (index + 1) / EMITTERS,
        };
        let mut storm = Storm {
            emitters: (0..EMITTERS).map(emitter).collect(),
            positions: vec![[0.0; 2]; count],
            moves: vec![[0.0; 2]; count],
            time: LIFE_TICKS,
            ..Storm::default()
        };
        storm.fire_volleys(field, LIFE_TICKS);
        Ok(storm)
    }

    pub fn count(&self) -> u32 {
        self.positions.len() as u32
    }

    /// The next size of storm up or down.
    pub fn next_count(&self, up: bool) -> u32 {
        next_step(&STEPS, self.count(), up)
    }

    pub fn emitters(&self) -> impl Iterator<Item = Vec2> {
        self.emitters.iter().map(|emitter| emitter.position)
    }

    pub fn volleys(&self) -> impl Iterator<Item = Volley<'_>> {
        self.emitters.iter().enumerate().flat_map(move |(index, emitter)| {
            emitter.in_flight(self.time).map(move |(number, age)| Volley {
                emitter: index,
                age: age as f32 / LIFE_TICKS as f32,
                positions: &self.positions[emitter.volley(number)],
                moves: &self.moves[emitter.volley(number)],
            })
        })
    }

    /// Runs one tick, and returns the seconds spent in the library.
    pub fn advance(&mut self, arena: &mut Arena) -> Result<f64> {
        let started = host::now();
        let bullets = Bullets::new(&self.positions, &self.moves, BULLET_RADIUS);
        arena.world.view().cast_bullets(
            bullets.with_filter(Filter::ALL.with_mask(layer::TARGET)),
            &mut self.hits,
        )?;
        let spent = host::now() - started;

        self.count_grazes(arena)?;
        let size: [f32; 2] = arena.field.0.into();
        for (position, step) in self.positions.iter_mut().zip(&self.moves) {
            for axis in 0..2 {
                // A move is far shorter than the field, so this wraps as `Field::wrap` does, in vector code.
                let moved = position[axis] + step[axis];
                let over = if moved >= size[axis] { size[axis] } else { 0.0 };
                position[axis] = moved - over + if moved < 0.0 { size[axis] } else { 0.0 };
            }
        }
        self.time += 1;
        self.fire_volleys(arena.field, 1);
        self.report_hits(arena)?;
        Ok(spent)
    }

    /// Fires the volleys that fell due in the last `ticks`.
    fn fire_volleys(&mut self, field: Field, ticks: u32) {
        for emitter in &self.emitters {
            for (number, age) in
                emitter.in_flight(self.time).rev().take_while(|&(_, age)| age < ticks)
            {
                let volley = emitter.volley(number);
                for index in volley.clone() {
                    let along = (index - volley.start) as f32 / volley.len() as f32;
                    (self.positions[index], self.moves[index]) =
                        emitter.launch(field, number, along, age);
                }
            }
        }
    }

    /// A graze is a bullet that leaves a ship's sensor without having hit the ship.
    fn count_grazes(&mut self, arena: &mut Arena) -> Result<()> {
        let hits = self.hits.hits();
        for (bullet, by) in self.close.drain(..) {
            if hits.binary_search_by_key(&bullet, |found| found.bullet).is_err() {
                arena.events.push(Event::Graze { by, point: self.positions[bullet].into() });
            }
        }
        // A bullet's solid hit, if it has one, comes after its sensors.
        let by_bullet = hits.chunk_by(|a, b| a.bullet == b.bullet);
        for met in by_bullet.filter(|met| met[met.len() - 1].hit.sensor) {
            self.close.push((met[0].bullet, arena.world.data(met[0].hit.body)?.actor));
        }
        Ok(())
    }

    /// A bullet that hits joins its emitter's newest volley.
    fn report_hits(&mut self, arena: &mut Arena) -> Result<()> {
        for found in self.hits.hits().iter().filter(|found| !found.hit.sensor) {
            let (index, hit) = (found.bullet, found.hit);
            arena.report_hit(Actor::Storm, (hit.body, hit.part), hit.point, hit.normal)?;
            let owner = self.emitters.partition_point(|emitter| emitter.bullets.end <= index);
            let emitter = &self.emitters[owner];
            let interval = emitter.pattern.interval();
            let along = arena.random.between(0.0, 1.0);
            (self.positions[index], self.moves[index]) =
                emitter.launch(arena.field, self.time / interval, along, self.time % interval);
        }
        Ok(())
    }

    pub fn hash_into(&self, hasher: &mut StateHasher) {
        self.positions.iter().chain(&self.moves).for_each(|&point| hasher.add_point(point));
    }
}
