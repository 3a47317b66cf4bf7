//! Circles and rays in a level of resting boxes.

use fastrand::Rng;
use glam::Vec2;

use crate::agreement::{self, GRAZE, Pair, Strike};
use crate::movers::{Movers, uniform};
use crate::{Scene, geometry};

/// The radius of a circle in the level.
pub const CIRCLE_RADIUS: f32 = 8.0;

const RAY_LENGTH: f32 = 500.0;

/// A resting box.
#[derive(Clone, Copy)]
pub struct Block {
    /// Its centre.
    pub center: Vec2,
    /// Half its width and height.
    pub half: Vec2,
}

/// Boxes as dense as 50,000 in 8192², and things that roam among them.
fn populate(blocks: usize, roamers: usize) -> (Vec<Block>, Movers) {
    let rng = &mut Rng::with_seed(20);
    let side = Vec2::splat(8192.0 * (blocks as f32 / 50_000.0).sqrt());
    let roamers = Movers::scattered(rng, roamers, Vec2::ZERO, side).turning(rng);
    let block = |_| Block {
        center: roamers.anywhere(rng),
        half: Vec2::new(uniform(rng, 4.0..16.0), uniform(rng, 4.0..16.0)),
    };
    ((0..blocks).map(block).collect(), roamers)
}

/// Every overlapping pair of a circle and a box is wanted, in that order.
#[derive(Clone)]
pub struct Level {
    /// The boxes.
    pub blocks: Vec<Block>,
    /// The circles.
    pub circles: Movers,
}

impl Level {
    /// A level of this many boxes, with a circle for every 50.
    pub fn new(blocks: usize) -> Self {
        let (blocks, circles) = populate(blocks, blocks / 50);
        Self { blocks, circles }
    }
}

impl Scene for Level {
    type Hit = Pair;

    fn advance(&mut self) {
        self.circles.advance();
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        agreement::pairs([first, second], |circle, block| {
            let Block { center, half } = self.blocks[block];
            let at = self.circles.position(circle).as_dvec2();
            geometry::to_box(at, center.as_dvec2(), half.as_dvec2()) - f64::from(CIRCLE_RADIUS)
        })
    }
}

/// The nearest box along each ray is wanted.
#[derive(Clone)]
pub struct Rays {
    /// The boxes.
    pub blocks: Vec<Block>,
    /// Each ray's start and end.
    pub segments: Vec<[[f32; 2]; 2]>,
    sources: Movers,
}

impl Rays {
    /// This many rays, which drift and turn in a level of half as many boxes.
    pub fn new(rays: usize) -> Self {
        let (blocks, sources) = populate(rays / 2, rays);
        let mut scene = Self { blocks, segments: Vec::new(), sources };
        scene.advance();
        scene
    }
}

impl Scene for Rays {
    type Hit = Strike;

    fn advance(&mut self) {
        self.sources.advance();
        let segment = |(&from, &angle): (&[f32; 2], &f32)| {
            [from, (Vec2::from(from) + Vec2::from_angle(angle) * RAY_LENGTH).into()]
        };
        self.segments.clear();
        self.segments.extend(self.sources.at.iter().zip(&self.sources.angle).map(segment));
    }

    fn compare(&self, first: &[Strike], second: &[Strike]) -> Result<(), String> {
        agreement::strikes([first, second], GRAZE, |strike, times| {
            let [from, to] = self.segments[strike.mover as usize].map(|p| Vec2::from(p).as_dvec2());
            let Block { center, half } = self.blocks[strike.target as usize];
            let path = geometry::span(from, to - from, times);
            Some(geometry::path_to_box(path, center.as_dvec2(), half.as_dvec2()))
        })
    }
}
