//! Fields of circles in which every overlapping pair is wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::{FRAC_PI_4, PI};

use fastrand::Rng;
use glam::Vec2;

use crate::agreement::{self, Pair};
use crate::movers::{Movers, direction, uniform, velocity};
use crate::{Scene, geometry};

const RADIUS: f32 = 4.0;

/// Circles, followed by a few outsize bodies. Everything moves.
#[derive(Clone)]
pub struct Field {
    /// The centres of all bodies.
    pub movers: Movers,
    /// The radii of all bodies.
    pub radius: Vec<f32>,
    /// For each outsize body, the offset from its centre to one end of its capsule.
    pub outsize: Vec<Vec2>,
    /// Whether there is room around the bodies for wide fat boxes to pay.
    pub sparse: bool,
}

impl Field {
    /// Equal circles, each of which overlaps one other on average.
    pub fn swarm(count: usize) -> Self {
        let side = Vec2::splat((64.0 * PI * count as f32).sqrt());
        let movers = Movers::scattered(&mut Rng::with_seed(1), count, Vec2::ZERO, side);
        Self { movers, radius: vec![RADIUS; count], outsize: Vec::new(), sparse: false }
    }

    /// Radii from 1 to 200, in 32 Gaussian clusters.
    pub fn mixed(count: usize) -> Self {
        let rng = &mut Rng::with_seed(2);
        let side = Vec2::splat(80_000.0);
        let mut movers = Movers::scattered(rng, 0, Vec2::ZERO, side);
        let clusters: Vec<Vec2> = (0..32).map(|_| movers.anywhere(rng)).collect();
        while movers.count() < count {
            let distance = 1300.0 * (-2.0 * (1.0 - rng.f32()).ln()).sqrt();
            let at = clusters[rng.usize(..clusters.len())] + direction(rng) * distance;
            if at == at.clamp(Vec2::ZERO, side) {
                movers.push(at, velocity(rng));
            }
        }
        let radius = (0..count).map(|_| 200f32.powf(rng.f32())).collect();
        Self { movers, radius, outsize: Vec::new(), sparse: true }
    }

    /// A swarm, three circles ten million units away, and one that covers them all.
    pub fn stadium(count: usize) -> Self {
        let rng = &mut Rng::with_seed(3);
        let mut field = Self::swarm(count);
        for heading in [Vec2::X, Vec2::new(-0.6, 0.8), Vec2::new(-0.6, -0.8)] {
            field.add_outsize(rng, heading * 1e7, Vec2::ZERO, RADIUS);
        }
        field.add_outsize(rng, Vec2::ZERO, Vec2::ZERO, 1.1e7);
        field
    }

    /// Circles that move along two crossing lines, each overlapping one other on average.
    pub fn lanes(count: usize) -> Self {
        let rng = &mut Rng::with_seed(4);
        let reach = Vec2::splat(RADIUS * count as f32);
        let mut movers = Movers::scattered(rng, count, -reach, reach);
        for index in 0..count {
            let lane = [Vec2::X, Vec2::Y][index % 2];
            let step = movers.velocity(index);
            movers.at[index] = (movers.position(index) * lane).into();
            movers.step[index] = (lane * step.length().copysign(step.x)).into();
        }
        Self { movers, radius: vec![RADIUS; count], outsize: Vec::new(), sparse: true }
    }

    /// A swarm and, for every 40 circles, a diagonal capsule half as long as the field is wide.
    pub fn beams(count: usize) -> Self {
        let rng = &mut Rng::with_seed(5);
        let mut field = Self::swarm(count);
        let half_length = (64.0 * PI * count as f32).sqrt() / 4.0;
        for beam in 0..count / 40 {
            let angle = [FRAC_PI_4, -FRAC_PI_4][beam % 2] + uniform(rng, -0.2..0.2);
            let at = field.movers.anywhere(rng);
            field.add_outsize(rng, at, Vec2::from_angle(angle) * half_length, 2.0);
        }
        field
    }

    fn add_outsize(&mut self, rng: &mut Rng, at: Vec2, half_axis: Vec2, radius: f32) {
        self.movers.push(at, velocity(rng));
        self.radius.push(radius);
        self.outsize.push(half_axis);
    }

    /// Whether all the bodies are equal circles, spread over an area.
    pub fn is_swarm(&self) -> bool {
        self.outsize.is_empty() && !self.sparse
    }

    /// How many bodies come before the outsize ones.
    #[inline]
    pub fn circles(&self) -> usize {
        self.radius.len() - self.outsize.len()
    }

    /// The offset from any body's centre to one end of its capsule; zero for a circle.
    #[inline]
    pub fn half_axis(&self, body: usize) -> Vec2 {
        body.checked_sub(self.circles()).map_or(Vec2::ZERO, |index| self.outsize[index])
    }

    fn gap(&self, a: usize, b: usize) -> f64 {
        let axis = |body| {
            let center = self.movers.position(body).as_dvec2();
            geometry::span(center, self.half_axis(body).as_dvec2(), [-1.0, 1.0])
        };
        geometry::between_segments(axis(a), axis(b)) - f64::from(self.radius[a] + self.radius[b])
    }
}

impl Scene for Field {
    type Hit = Pair;

    fn advance(&mut self) {
        self.movers.advance();
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        agreement::unordered_pairs([first, second], |a, b| self.gap(a, b))
    }
}

/// A swarm in which one body in a thousand moves, and others in the next frame.
#[derive(Clone)]
pub struct Idle {
    /// All the bodies.
    pub field: Field,
    /// The bodies that have moved since the last frame.
    pub moved: Vec<usize>,
    rng: Rng,
}

impl Idle {
    /// A swarm of `count` bodies.
    pub fn new(count: usize) -> Self {
        Self { field: Field::swarm(count), moved: Vec::new(), rng: Rng::with_seed(6) }
    }

    /// Reads both bodies of every pair, as a game must. It is part of each contender's frame, or
    /// one that keeps its list would be timed for no answer.
    #[inline]
    pub fn read(pairs: impl Iterator<Item = Pair>) {
        std::hint::black_box(pairs.fold(0u32, |sum, Pair(a, b)| sum.wrapping_add(a ^ b)));
    }
}

impl Scene for Idle {
    type Hit = Pair;

    fn advance(&mut self) {
        self.moved = choose(&mut self.rng, self.field.circles(), 1000);
        for &body in &self.moved {
            self.field.movers.advance_one(body);
        }
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        self.field.compare(first, second)
    }
}

/// A moving swarm of which a tenth is replaced in every frame. Contenders report the pairs that
/// began and ended; their hits are the pairs, by name, that those events leave touching.
#[derive(Clone)]
pub struct Churn {
    /// The living bodies, by place.
    pub field: Field,
    /// The name of the body in each place. No name is used twice.
    pub names: Vec<u32>,
    /// The places whose body has been replaced since the last frame.
    pub replaced: Vec<usize>,
    rng: Rng,
}

impl Churn {
    /// A swarm of `count` bodies.
    pub fn new(count: usize) -> Self {
        let names = (0..count as u32).collect();
        Self { field: Field::swarm(count), names, replaced: Vec::new(), rng: Rng::with_seed(7) }
    }
}

impl Scene for Churn {
    type Hit = Pair;

    fn advance(&mut self) {
        self.field.advance();
        self.replaced = choose(&mut self.rng, self.names.len(), 10);
        for &place in &self.replaced {
            self.field.movers.at[place] = self.field.movers.anywhere(&mut self.rng).into();
            self.names[place] += self.names.len() as u32;
        }
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        let place = |name: usize| {
            Some(name % self.names.len()).filter(|&place| self.names[place] as usize == name)
        };
        agreement::unordered_pairs([first, second], |a, b| {
            place(a).zip(place(b)).map_or(f64::INFINITY, |(a, b)| self.field.gap(a, b))
        })
    }
}

/// The pairs that a stream of events leaves touching. A begin or an end too many shows as a pair
/// that is listed twice.
#[derive(Default)]
pub struct Touching(BTreeMap<Pair, i32>);

impl Touching {
    /// Takes in one frame's events, each `true` for a begin, and lists what touches after them.
    pub fn after(&mut self, events: impl Iterator<Item = (Pair, bool)>) -> Vec<Pair> {
        for (pair, begins) in events {
            *self.0.entry(pair.sorted()).or_default() += if begins { 1 } else { -1 };
        }
        self.0.retain(|_, balance| *balance != 0);
        let listed = |(&pair, &balance)| std::iter::repeat_n(pair, 1 + usize::from(balance != 1));
        self.0.iter().flat_map(|entry: (&Pair, &i32)| listed(entry)).collect()
    }
}

/// One in `share` of the numbers below `count`, in order.
fn choose(rng: &mut Rng, count: usize, share: usize) -> Vec<usize> {
    let mut chosen = BTreeSet::new();
    while chosen.len() < count.div_ceil(share) {
        chosen.insert(rng.usize(..count));
    }
    chosen.into_iter().collect()
}
