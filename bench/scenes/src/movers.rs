//! Things that drift, turn and bounce.

use std::f32::consts::TAU;
use std::ops::Range;

use fastrand::Rng;
use glam::{DVec2, Vec2};

const SPEED: Range<f32> = 0.5..2.0;
const SPIN: Range<f32> = -0.05..0.05;

/// Poses and velocities, one array for each, as a game would keep them.
#[derive(Clone, Default)]
pub struct Movers {
    /// Positions in this frame.
    pub at: Vec<[f32; 2]>,
    /// Moves from this frame to the next.
    pub step: Vec<[f32; 2]>,
    /// Angles in this frame. Empty unless the things turn.
    pub angle: Vec<f32>,
    /// Turns from this frame to the next. Empty unless the things turn.
    pub spin: Vec<f32>,
    walls: [Vec2; 2],
}

impl Movers {
    /// `count` things spread evenly between two corners, and kept there.
    pub(crate) fn scattered(rng: &mut Rng, count: usize, min: Vec2, max: Vec2) -> Self {
        let mut movers = Self { walls: [min, max], ..Self::default() };
        for _ in 0..count {
            let at = movers.anywhere(rng);
            movers.push(at, velocity(rng));
        }
        movers
    }

    pub(crate) fn turning(mut self, rng: &mut Rng) -> Self {
        self.angle = self.at.iter().map(|_| uniform(rng, 0.0..TAU)).collect();
        self.spin = self.at.iter().map(|_| uniform(rng, SPIN)).collect();
        self
    }

    /// The things of several groups, as they are in this frame.
    pub(crate) fn joined<const N: usize>(groups: &[Self; N]) -> Self {
        let mut all = Self::default();
        for group in groups {
            all.at.extend(&group.at);
            all.step.extend(&group.step);
            all.angle.extend(&group.angle);
        }
        all
    }

    pub(crate) fn push(&mut self, at: Vec2, step: Vec2) {
        self.at.push(at.into());
        self.step.push(step.into());
    }

    pub(crate) fn anywhere(&self, rng: &mut Rng) -> Vec2 {
        let [min, max] = self.walls;
        Vec2::new(uniform(rng, min.x..max.x), uniform(rng, min.y..max.y))
    }

    pub(crate) fn advance(&mut self) {
        for index in 0..self.count() {
            self.advance_one(index);
        }
        for (angle, spin) in self.angle.iter_mut().zip(&self.spin) {
            *angle = (*angle + spin) % TAU;
        }
    }

    pub(crate) fn advance_one(&mut self, index: usize) {
        let [min, max] = self.walls;
        for axis in 0..2 {
            let (at, step) = (&mut self.at[index][axis], &mut self.step[index][axis]);
            *at += *step;
            if *at < min[axis] && *step < 0.0 || *at > max[axis] && *step > 0.0 {
                *step = -*step;
            }
        }
    }

    /// The two corners that the things stay between, to within a move.
    pub fn walls(&self) -> [Vec2; 2] {
        self.walls
    }

    /// How many things there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.at.len()
    }

    /// One thing's position.
    #[inline]
    pub fn position(&self, index: usize) -> Vec2 {
        self.at[index].into()
    }

    /// One thing's move to the next frame.
    #[inline]
    pub fn velocity(&self, index: usize) -> Vec2 {
        self.step[index].into()
    }

    /// Where a point of a turning thing is in this frame.
    pub(crate) fn to_world(&self, index: usize, point: Vec2) -> DVec2 {
        let rotation = DVec2::from_angle(self.angle[index].into());
        self.position(index).as_dvec2() + rotation.rotate(point.as_dvec2())
    }
}

pub(crate) fn uniform(rng: &mut Rng, range: Range<f32>) -> f32 {
    range.start + rng.f32() * (range.end - range.start)
}

pub(crate) fn direction(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(uniform(rng, 0.0..TAU))
}

pub(crate) fn velocity(rng: &mut Rng) -> Vec2 {
    direction(rng) * uniform(rng, SPEED)
}
