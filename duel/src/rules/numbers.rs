//! Random numbers, angles and hashing that give the same bits on every machine.

use std::f32::consts::TAU;

use graze2d::{Vec2, trig};

/// The SplitMix64 generator. Replays depend on its sequence, so it is fixed here.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn angle(&mut self) -> f32 {
        self.between(0.0, TAU)
    }
}

/// A running hash of the game's state.
#[derive(Default)]
pub struct StateHasher(pub u64);

impl StateHasher {
    pub fn add(&mut self, value: impl Into<u64>) {
        self.0 = Random::new(self.0 ^ value.into()).bits();
    }

    pub fn add_point(&mut self, point: impl Into<[f32; 2]>) {
        let [x, y] = point.into().map(|value| u64::from(value.to_bits()));
        self.add(x << 32 | y);
    }
}

/// The unit vector that a ship faces: angle 0 is up, and y is down.
pub fn heading(angle: f32) -> Vec2 {
    let (sin, cos) = trig::sin_cos(angle);
    Vec2::new(sin, -cos)
}

/// The shortest turn from `angle` to face along `direction`; positive is to the right.
pub fn turn_towards(angle: f32, direction: Vec2) -> f32 {
    let forward = heading(angle);
    trig::atan2(cross(forward, direction), forward.dot(direction))
}

pub fn cross(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

/// `vector` turned a quarter to the right.
pub fn perpendicular(vector: Vec2) -> Vec2 {
    Vec2::new(-vector.y, vector.x)
}

/// `vector`, shortened if it is longer than `limit`.
pub fn clamp_length(vector: Vec2, limit: f32) -> Vec2 {
    let length = vector.length();
    if length > limit { vector * (limit / length) } else { vector }
}

/// The next of the ascending `steps` above or below `value`, or `value` at either end.
pub fn next_step(steps: &[u32], value: u32, up: bool) -> u32 {
    let mut steps = steps.iter().copied();
    if up { steps.find(|&step| step > value) } else { steps.rfind(|&step| step < value) }
        .unwrap_or(value)
}
