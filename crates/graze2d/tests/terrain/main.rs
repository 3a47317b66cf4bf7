//! Destructible terrain, with y down.

mod accuracy;
mod edits;
mod islands;
mod one_shape;
mod oracle;
mod pictures;
mod queries;
mod stored;
mod walking;

use fastrand::Rng;
use graze2d::{Body, BodyId, Filter, Hit, Part, PixelRect, Shape, Terrain, Vec2, World};

fn shape(part: Part) -> Shape {
    Shape::new([part]).unwrap()
}

fn ball(radius: f32) -> Shape {
    shape(Part::circle([0.0; 2], radius))
}

fn rect(min: [f32; 2], max: [f32; 2]) -> Shape {
    shape(Part::rect(min, max))
}

/// A terrain that is solid from `top` down.
fn ground(size: [u32; 2], top: f32) -> Terrain {
    Terrain::from_shape(size, 1.0, &rect([0.0, top], size.map(|side| side as f32))).unwrap()
}

fn world_of(terrain: &Terrain) -> (World, BodyId) {
    let mut world = World::new();
    let id = world.insert(Body::terrain(terrain.clone(), ())).unwrap();
    (world, id)
}

fn hash(terrain: &Terrain) -> u64 {
    world_of(terrain).0.state_hash()
}

fn outline(world: &World, id: BodyId) -> Vec<[Vec2; 2]> {
    let mut edges = Vec::new();
    world.outline(id, 0.1, |_, a, b| edges.push([a, b])).unwrap();
    edges
}

fn ray(world: &mut World, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<Hit> {
    world.view().ray(from, to, Filter::ALL).unwrap()
}

fn alphas(terrain: &Terrain) -> Vec<u8> {
    let size = terrain.size();
    let mut out = vec![7; (size[0] * size[1]) as usize];
    terrain.read_alpha(PixelRect { corner: [0; 2], size }, &mut out).unwrap();
    out
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn vector(rng: &mut Rng, most: f32) -> Vec2 {
    Vec2::new(between(rng, -most, most), between(rng, -most, most))
}

fn degrees_apart(a: Vec2, b: Vec2) -> f32 {
    (a.x * b.y - a.y * b.x).abs().atan2(a.dot(b)).to_degrees()
}

/// The seeds of a random test: `usual` of them, or as many as `GRAZE_SEEDS` says.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GRAZE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
