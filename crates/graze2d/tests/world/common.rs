use graze2d::{Body, BodyId, Events, Part, Phase, Shape, Tile, TileMap, World};

pub type Named = World<&'static str>;

pub fn shape(part: Part) -> Shape {
    Shape::new([part]).unwrap()
}

pub fn ball(radius: f32) -> Shape {
    shape(Part::circle([0.0, 0.0], radius))
}

pub fn add(world: &mut Named, name: &'static str, shape: &Shape, at: [f32; 2]) -> BodyId {
    world.insert(Body::new(shape, name).at(at)).unwrap()
}

/// Cells of 16 units, in which `#` is a block and `/` a slope.
pub fn level(rows: &[&str]) -> TileMap {
    let block = shape(Part::rect([0.0, 0.0], [16.0, 16.0]));
    let slope = shape(Part::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]]));
    let size = [rows[0].len() as u32, rows.len() as u32];
    let mut map = TileMap::new(size, [16.0, 16.0], [block, slope]).unwrap();
    for (y, row) in (0..).zip(rows) {
        for (x, sign) in (0..).zip(row.chars()) {
            map.set([x, y], "#/".find(sign).map(Tile::new)).unwrap();
        }
    }
    map
}

/// A step's events in words: `+a b` for a begin, `-a b` for an end, and `a.part` for a part.
pub fn step<T: Clone + std::fmt::Display>(world: &mut World<T>) -> Vec<String> {
    let mut events = Events::new();
    world.step(&mut events);
    let sign = |phase| if phase == Phase::Begin { '+' } else { '-' };
    let bodies =
        events.bodies().iter().map(|e| format!("{}{} {}", sign(e.phase), e.data_a, e.data_b));
    let parts = events.parts().iter().map(|e| {
        let [a, b] = [&e.part_a, &e.part_b].map(|part| part.name().unwrap_or("?"));
        format!("{}{}.{a} {}.{b}", sign(e.phase), e.data_a, e.data_b)
    });
    bodies.chain(parts).collect()
}

pub const NOTHING: [&str; 0] = [];

/// The seeds of a random test: `usual` of them, or as many as `GRAZE_SEEDS` says.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GRAZE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// A random vector of up to `most` either way on each axis.
pub fn vector(rng: &mut fastrand::Rng, most: f32) -> graze2d::Vec2 {
    graze2d::Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5) * (2.0 * most)
}
