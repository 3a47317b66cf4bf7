//! Scenes that test the narrow phase: stars, probes in a polygon, and convex pairs.

use std::f32::consts::TAU;
use std::ops::Range;

use fastrand::Rng;
use glam::{DVec2, Vec2};

use crate::agreement::{self, Pair, Push};
use crate::movers::{Movers, uniform};
use crate::{Scene, geometry};

/// Vertices at even angles about the origin, whose distances come from the ranges in turn.
fn ring(rng: &mut Rng, vertices: usize, radii: &[Range<f32>]) -> Vec<Vec2> {
    let vertex = |i: usize| {
        let radius = uniform(rng, radii[i % radii.len()].clone());
        Vec2::from_angle(TAU * i as f32 / vertices as f32) * radius
    };
    (0..vertices).map(vertex).collect()
}

fn posed(ring: &[Vec2], movers: &Movers, index: usize) -> Vec<DVec2> {
    ring.iter().map(|&point| movers.to_world(index, point)).collect()
}

/// Turning stars, no two alike, of which every overlapping pair is wanted.
#[derive(Clone)]
pub struct Stars {
    /// Each star's 24 vertices, starting at a tip.
    pub outlines: Vec<Vec<Vec2>>,
    /// Their poses.
    pub movers: Movers,
}

impl Stars {
    /// This many stars, as dense as 2,000 in 2800².
    pub fn new(count: usize) -> Self {
        let rng = &mut Rng::with_seed(30);
        let side = Vec2::splat(2800.0 * (count as f32 / 2000.0).sqrt());
        let outlines = (0..count).map(|_| ring(rng, 24, &[16.0..20.0, 8.0..10.0])).collect();
        Self { outlines, movers: Movers::scattered(rng, count, Vec2::ZERO, side).turning(rng) }
    }
}

impl Scene for Stars {
    type Hit = Pair;

    fn advance(&mut self) {
        self.movers.advance();
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        let outline = |star: usize| posed(&self.outlines[star], &self.movers, star);
        let gap = |a, b| geometry::between_areas(&[outline(a)], &[outline(b)]);
        agreement::unordered_pairs([first, second], gap)
    }
}

/// Points or circles that drift over a concave polygon. A hit is a probe's number, paired with 0.
#[derive(Clone)]
pub struct Probes {
    /// The polygon, whose vertices lie 50 to 100 units from the origin.
    pub outline: Vec<Vec2>,
    /// The probes, within the polygon's bounding square.
    pub movers: Movers,
    /// The radius of a probe; zero for points.
    pub radius: f32,
}

impl Probes {
    /// `count` points and a polygon of this many vertices.
    pub fn points(count: usize, vertices: usize) -> Self {
        let rng = &mut Rng::with_seed(31);
        let outline = ring(rng, vertices, std::slice::from_ref(&(50.0..100.0)));
        let corner = Vec2::splat(100.0);
        Self { outline, movers: Movers::scattered(rng, count, -corner, corner), radius: 0.0 }
    }

    /// Appends the probes that pass a test. Each is written always and kept only on a hit, so that
    /// no contender waits on a branch that is a coin's toss.
    #[inline]
    pub fn collect(&self, hits: &mut Vec<Pair>, test: impl Fn([f32; 2]) -> bool) {
        let mut len = hits.len();
        hits.resize(len + self.movers.count(), Pair(0, 0));
        for (&at, probe) in self.movers.at.iter().zip(0..) {
            hits[len] = Pair(probe, 0);
            len += usize::from(test(at));
        }
        hits.truncate(len);
    }

    /// `count` circles of radius 4 and the polygon of 64 vertices.
    pub fn circles(count: usize) -> Self {
        Self { radius: 4.0, ..Self::points(count, 64) }
    }
}

impl Scene for Probes {
    type Hit = Pair;

    fn advance(&mut self) {
        self.movers.advance();
    }

    fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<(), String> {
        let outline = [self.outline.iter().map(|point| point.as_dvec2()).collect()];
        agreement::pairs([first, second], |probe, _| {
            let at = self.movers.position(probe).as_dvec2();
            geometry::to_area(at, &outline) - f64::from(self.radius)
        })
    }
}

/// Pairs of turning convex 8-gons, most of them overlapping. Bodies 2i and 2i + 1 form pair i.
#[derive(Clone)]
pub struct Convex {
    /// The 64 outlines that the bodies share, about 20 units wide.
    pub outlines: Vec<Vec<Vec2>>,
    /// Each body's outline.
    pub outline_of: Vec<usize>,
    /// Each body's pose.
    pub movers: Movers,
}

impl Convex {
    /// This many pairs.
    pub fn new(pairs: usize) -> Self {
        let rng = &mut Rng::with_seed(32);
        let octagon = |_| {
            let radii = Vec2::new(uniform(rng, 8.0..12.0), uniform(rng, 8.0..12.0));
            let angle = |i: u8| TAU / 8.0 * (f32::from(i) + uniform(rng, -0.3..0.3));
            (0..8).map(angle).map(|angle| Vec2::from_angle(angle) * radii).collect()
        };
        let outlines: Vec<Vec<Vec2>> = (0..64).map(octagon).collect();
        let outline_of = (0..2 * pairs).map(|_| rng.usize(..outlines.len())).collect();
        let movers = Movers::scattered(rng, 2 * pairs, Vec2::ZERO, Vec2::splat(24.0)).turning(rng);
        Self { outlines, outline_of, movers }
    }
}

impl Scene for Convex {
    type Hit = Push;

    fn advance(&mut self) {
        self.movers.advance();
    }

    fn compare(&self, first: &[Push], second: &[Push]) -> Result<(), String> {
        let lowest = |body: usize, axis: Vec2| {
            let outline = posed(&self.outlines[self.outline_of[body]], &self.movers, body);
            geometry::least(outline.iter().map(|point| point.dot(axis.as_dvec2())))
        };
        agreement::pushes([first, second], |pair, normal| {
            -lowest(2 * pair + 1, -normal) - lowest(2 * pair, normal)
        })
    }
}
