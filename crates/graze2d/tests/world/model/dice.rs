//! Random numbers, places and motions that suit one kind of world.

use super::art::{self, Art};
use graze2d::{Motion, Pose, Vec2};
use std::rc::Rc;

/// A kind of world.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub bodies: usize,
    /// The side of the square that most bodies are in, and the period if it wraps.
    pub side: f32,
    /// The square's corner, on an axis that does not wrap.
    pub corner: f32,
    pub wraps: [bool; 2],
    pub tiles: bool,
}

impl Stage {
    pub const SMALL: Self =
        Self { bodies: 12, side: 64.0, corner: -32.0, wraps: [false; 2], tiles: false };
    pub const LARGE: Self = Self { bodies: 200, side: 384.0, ..Self::SMALL };

    pub fn periods(&self) -> [Option<f32>; 2] {
        self.wraps.map(|wraps| wraps.then_some(self.side))
    }
}

pub struct Dice {
    pub rng: fastrand::Rng,
    pub stage: Stage,
    /// What coordinates are multiples of; 0 for any. Images and tiles need one, so that their
    /// positions can be given to the pair functions exactly.
    pitch: f32,
    sprites: Vec<Rc<Art>>,
}

/// Runs `test` with dice of each seed: `usual` of them, or as many as `GRAZE_SEEDS` says.
pub fn each_seed(stage: Stage, usual: u64, test: impl Fn(Dice)) {
    let number = |name| std::env::var(name).ok().map(|text| text.parse().unwrap());
    for seed in number("GRAZE_FIRST_SEED").unwrap_or(0)..number("GRAZE_SEEDS").unwrap_or(usual) {
        println!("seed {seed}");
        let is_free = stage.wraps == [false; 2] && !stage.tiles;
        let pitch = [if is_free { 0.0 } else { 1.0 / 32.0 }, 1.0][seed as usize % 2];
        test(Dice { rng: fastrand::Rng::with_seed(seed), stage, pitch, sprites: art::sprites() });
    }
}

impl Dice {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.rng.usize(..from.len())].clone()
    }

    pub fn signed(&mut self, most: f32) -> f32 {
        (self.rng.f32() * 2.0 - 1.0) * most
    }

    pub fn vector(&mut self, most: f32) -> Vec2 {
        let vector = [self.signed(most), self.signed(most)];
        vector
            .map(
                |value| {
                    if self.pitch == 0.0 {
                        value
                    } else {
                        (value / self.pitch).round() * self.pitch
                    }
                },
            )
            .into()
    }

    /// Mostly in the square; some in one pile, and some strays.
    pub fn point(&mut self) -> Vec2 {
        let Stage { side, corner, wraps, .. } = self.stage;
        let middle = Vec2::from(wraps.map(|wraps| if wraps { 0.0 } else { corner } + side / 2.0));
        match self.rng.u32(..40) {
            0 | 1 => middle,
            2 => middle + self.vector(30.0 * side),
            _ => middle + self.vector(side / 2.0),
        }
    }

    pub fn stride(&mut self) -> Vec2 {
        let most = self.pick(&[0.0, 2.0, 2.0, 2.0, 8.0, 8.0, 30.0, 30.0, 150.0]);
        let (by, zero) = (self.vector(most), self.pick(&[0.0, -0.0]));
        self.pick(&[by, by, by, Vec2::new(by.x, zero), Vec2::new(zero, by.y)])
    }

    pub fn motion(&mut self) -> Motion {
        let most = self.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.05, 0.05, 0.6, 7.0]);
        Motion::new(self.stride()).turning(self.signed(most))
    }

    pub fn scale(&mut self) -> f32 {
        let giant = self.stage.side / 32.0 - 0.01;
        if self.one_in(40) { giant } else { self.pick(&[1.0, 1.0, 1.0, 1.0, 0.3, 1.7]) }
    }

    pub fn pose(&mut self) -> Pose {
        let angle = if self.one_in(2) { 0.0 } else { self.signed(26.0) };
        Pose::new(self.point()).with_angle(angle).with_scale(self.scale()).with_flip(self.one_in(4))
    }

    pub fn bits(&mut self) -> u32 {
        self.pick(&[!0, !0, !0, !0, !0, !0, 1, 2, 3, 1 << 31, !1, 0])
    }

    pub fn sprite(&mut self) -> Rc<Art> {
        let among = if self.one_in(4) { 2 } else { self.sprites.len() };
        self.sprites[self.rng.usize(..among)].clone()
    }
}
