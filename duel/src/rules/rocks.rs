//! Waves of concave rocks. The largest have a bay, with a crystal for whoever flies in.

use std::f32::consts::TAU;

use anyhow::Result;
use graze2d::{Body, BodyId, BodyOverlap, Filter, Part, Pose, Shape, Vec2};

use super::arena::{Arena, BodyData, layer};
use super::numbers::{clamp_length, heading, perpendicular};
use super::{Actor, Event, Hit, Random};

struct Size {
    radius: f32,
    /// How many shots break a rock of this size.
    hit_points: u32,
    points: u32,
}

const SIZES: [Size; 3] = [
    Size { radius: 60.0, hit_points: 6, points: 20 },
    Size { radius: 30.0, hit_points: 3, points: 50 },
    Size { radius: 15.0, hit_points: 1, points: 100 },
];
/// The wall of a bay from lip to lip, in radii, on a rock whose bay opens upwards.
const BAY: [[f32; 2]; 9] = [
    [-0.42, -0.9],
    [-0.31, -0.7],
    [-0.43, -0.44],
    [-0.38, -0.1],
    [-0.12, 0.1],
    [0.2, 0.06],
    [0.42, -0.2],
    [0.32, -0.68],
    [0.4, -0.92],
];
const CRYSTAL_AT: [f32; 2] = [0.0, -12.0];
pub const CRYSTAL_RADIUS: f32 = 5.0;
const CRYSTAL_POINTS: u32 = 500;
const TOP_SPEED: f32 = 1.2;
const TOP_SPIN: f32 = 0.04;
/// Where a wave's rocks appear: well apart, and around the ships' starts.
const SPAWN_POINTS: [[f32; 2]; 6] =
    [[110., 110.], [530., 290.], [520., 100.], [120., 300.], [320., 0.], [0., 200.]];

pub struct Rock {
    pub body: BodyId,
    /// `None` for the asteroid's debris, which one shot destroys for no points.
    size: Option<usize>,
    hit_points: u32,
    has_crystal: bool,
}

impl Rock {
    /// Where the rock's crystal would be with the rock at `pose`, if it has one.
    pub fn crystal(&self, pose: Pose) -> Option<Vec2> {
        self.has_crystal.then(|| pose.to_world(CRYSTAL_AT))
    }
}

pub struct Rocks {
    pub all: Vec<Rock>,
    pub wave: u32,
    crystal: Shape,
    overlaps: Vec<BodyOverlap>,
}

impl Rocks {
    pub fn new() -> Result<Rocks> {
        let crystal = Shape::new([Part::circle([0.0, 0.0], CRYSTAL_RADIUS)])?;
        Ok(Rocks { all: Vec::new(), wave: 0, crystal, overlaps: Vec::new() })
    }

    pub fn next_wave(&mut self, arena: &mut Arena) -> Result<()> {
        self.wave += 1;
        for &at in SPAWN_POINTS.iter().take(3 + self.wave as usize) {
            let velocity = heading(arena.random.angle()) * (0.2 + 0.06 * self.wave as f32);
            self.add(arena, 0, at.into(), velocity)?;
        }
        Ok(())
    }

    pub fn add(&mut self, arena: &mut Arena, size: usize, at: Vec2, velocity: Vec2) -> Result<()> {
        let Size { radius, hit_points, .. } = SIZES[size];
        let outline = if size == 0 {
            outline_with_bay(&mut arena.random)
        } else {
            jagged_outline(&mut arena.random)
        };
        let shape = Shape::new([
            Part::polygon(outline.into_iter().map(|point| point * radius)).named("crust")
        ])?;
        let spin = arena.random.between(0.15, 0.4) / radius
            * if arena.random.bits() & 1 == 0 { 1.0 } else { -1.0 };
        let pose = Pose::new(at).with_angle(arena.random.angle());
        let body = insert(arena, &shape, pose, (velocity, spin), radius)?;
        self.all.push(Rock { body, size: Some(size), hit_points, has_crystal: size == 0 });
        Ok(())
    }

    pub fn add_debris(
        &mut self,
        arena: &mut Arena,
        shape: &Shape,
        at: Vec2,
        velocity: Vec2,
    ) -> Result<()> {
        let spin = arena.random.between(-0.2, 0.2) / shape.reach();
        let body = insert(arena, shape, Pose::new(at), (velocity, spin), shape.reach())?;
        self.all.push(Rock { body, size: None, hit_points: 1, has_crystal: false });
        Ok(())
    }

    pub fn advance(&self, arena: &mut Arena) -> Result<()> {
        for rock in &self.all {
            let data = arena.world.data_mut(rock.body)?;
            data.velocity = clamp_length(data.velocity, TOP_SPEED);
            data.spin = data.spin.clamp(-TOP_SPIN, TOP_SPIN);
            arena.advance(rock.body)?;
        }
        Ok(())
    }

    /// Gives each crystal to the first ship that touches it.
    pub fn collect_crystals(&mut self, arena: &mut Arena) -> Result<()> {
        for rock in &mut self.all {
            let Some(point) = rock.crystal(arena.world.pose(rock.body)?) else { continue };
            let ships = Filter::ALL.with_mask(layer::SHIP);
            arena.world.view().in_shape(self.crystal.at(point)?, ships, &mut self.overlaps)?;
            if let Some(overlap) = self.overlaps.first() {
                rock.has_crystal = false;
                let by = arena.world.data(overlap.body)?.actor;
                arena.events.extend([
                    Event::Crystal { point },
                    Event::Scored { by, points: CRYSTAL_POINTS, point },
                ]);
            }
        }
        Ok(())
    }

    /// Chips the rock that was hit, or splits it in two.
    pub fn strike(&mut self, arena: &mut Arena, hit: &Hit) -> Result<()> {
        // Two shots may strike in one tick, and the first may have broken it.
        let Some(index) = self.all.iter().position(|rock| rock.body == hit.body) else {
            return Ok(());
        };
        self.all[index].hit_points -= 1;
        if self.all[index].hit_points > 0 {
            return Ok(());
        }
        let size = self.all.remove(index).size;
        let point = hit.pose.position();
        let velocity = arena.world.remove(hit.body)?.velocity;
        let Some(size) = size else { return Ok(()) };
        arena.events.push(Event::Scored { by: hit.shooter, points: SIZES[size].points, point });
        if let Some(smaller) = SIZES.get(size + 1) {
            let across = perpendicular(hit.normal.unwrap_or(Vec2::new(1.0, 0.0)));
            for way in [across, -across] {
                let speed = arena.random.between(0.25, 0.6);
                self.add(arena, size + 1, point + way * smaller.radius, velocity + way * speed)?;
            }
        }
        Ok(())
    }
}

fn insert(
    arena: &mut Arena,
    shape: &Shape,
    pose: Pose,
    (velocity, spin): (Vec2, f32),
    radius: f32,
) -> Result<BodyId> {
    let data = BodyData { actor: Actor::Rock, velocity, spin, mass: radius * radius / 80.0 };
    let body = Body::new(shape, data).at(pose).with_layers(layer::TARGET | layer::SOLID);
    Ok(arena.world.insert(body.with_mask(layer::SOLID))?)
}

/// A rough ring of unit radius around [`BAY`].
fn outline_with_bay(random: &mut Random) -> Vec<Vec2> {
    let crust =
        (2..=16).map(|step| heading(TAU * step as f32 / 18.0 + 0.05) * random.between(0.82, 1.0));
    BAY.into_iter().map(Vec2::from).chain(crust).collect()
}

/// A ring of unit radius with a dent at every fourth vertex.
fn jagged_outline(random: &mut Random) -> Vec<Vec2> {
    let vertex = |step: u32| {
        let radius = if step.is_multiple_of(4) {
            random.between(0.35, 0.65)
        } else {
            random.between(0.8, 1.0)
        };
        heading(TAU * (step as f32 + random.between(-0.3, 0.3)) / 12.0) * radius
    };
    (0..12).map(vertex).collect()
}
