//! The true result of a sequence of edits, by i_overlay's polygon booleans, and random edits. It
//! shares no code with the library.

use crate::between;
use fastrand::Rng;
use graze2d::{Brush, Motion, Part, Pose, Shape, Terrain, TerrainEdit};
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::single::SingleFloatOverlay;
use std::f64::consts::TAU;

pub type Point = [f64; 2];
type Ring = Vec<Point>;

/// The corners that stand for a circle. At a radius of 40 they are within 0.003 of it.
const CORNERS: u32 = 256;

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn along(from: Point, by: Point, share: f64) -> Point {
    [from[0] + by[0] * share, from[1] + by[1] * share]
}

pub fn length(vector: Point) -> f64 {
    vector[0].hypot(vector[1])
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn distance_to(edges: &[[Point; 2]], point: Point) -> f64 {
    let squared = |&[a, b]: &[Point; 2]| {
        let (edge, arm) = (minus(b, a), minus(point, a));
        let apart = along(arm, edge, -(dot(arm, edge) / dot(edge, edge)).clamp(0.0, 1.0));
        dot(apart, apart)
    };
    edges.iter().map(squared).fold(f64::MAX, f64::min).sqrt()
}

/// By the even-odd rule.
pub fn is_inside(edges: &[[Point; 2]], [x, y]: Point) -> bool {
    let crosses = |[a, b]: &&[Point; 2]| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
    };
    edges.iter().filter(crosses).count() % 2 == 1
}

fn hull(mut points: Vec<Point>) -> Ring {
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let mut ring = Ring::new();
    for _ in 0..2 {
        let start = ring.len();
        for &point in &points {
            while matches!(ring[start..], [.., a, b] if cross(minus(b, a), minus(point, a)) <= 0.0)
            {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }
    ring
}

pub struct Edit {
    shape: Shape,
    /// The same shape as convex pieces: some points, and a radius around their hull.
    pieces: Vec<(Vec<[f32; 2]>, f32)>,
    pose: Pose,
    motion: Motion,
    pub fills: bool,
}

impl Edit {
    /// Half of the edits lie on whole and half pixels, where they meet each other and the samples.
    pub fn random(rng: &mut Rng, size: [u32; 2]) -> Self {
        let is_aligned = rng.bool();
        let mut number = |low: f32, high: f32| match between(rng, low, high) {
            value if is_aligned => (value / 2.5).round() * 2.5,
            value => value,
        };
        let at = size.map(|side| number(-10.0, side as f32 + 10.0));
        let (radius, x, y) = (number(8.0, 30.0), number(3.0, 50.0), number(3.0, 50.0));
        let by = [number(-60.0, 60.0), number(-60.0, 60.0)];
        let corners = |[left, top]: [f32; 2], [right, bottom]: [f32; 2]| {
            vec![[left, top], [right, top], [right, bottom], [left, bottom]]
        };
        let whole = corners([0.0; 2], [x, y]);
        let (parts, pieces) = match rng.u32(..7) {
            0 | 1 => (vec![Part::circle([0.0; 2], radius)], vec![(vec![[0.0; 2]], radius)]),
            2 => {
                (vec![Part::capsule([-x, 0.0], [x, y], 9.0)], vec![(vec![[-x, 0.0], [x, y]], 9.0)])
            }
            3 => (vec![Part::rect([0.0; 2], [x, y])], vec![(whole, 0.0)]),
            4 => (vec![Part::rect([0.0; 2], [x, y]).rounded(8.5)], vec![(whole, 8.5)]),
            5 => {
                let halves = [[[-x, 0.0], [0.0, y]], [[0.0; 2], [y, y]]];
                let parts = halves.map(|[min, max]| Part::rect(min, max));
                (parts.into(), halves.map(|[min, max]| (corners(min, max), 0.0)).into())
            }
            _ => {
                let (min, max) = ([-10.0; 2], [x + 10.0, y + 10.0]);
                let sides = [
                    (min, [max[0], 0.0]),
                    (min, [0.0, max[1]]),
                    ([x, -10.0], max),
                    ([-10.0, y], max),
                ];
                let frame = Part::polygon(corners(min, max)).with_hole(whole);
                (vec![frame], sides.map(|(min, max)| (corners(min, max), 0.0)).into())
            }
        };
        let mut pose = Pose::new(at).with_flip(rng.bool());
        if !is_aligned {
            pose = pose.with_angle(between(rng, -4.0, 4.0)).with_scale(between(rng, 1.0, 1.3));
        }
        let motion = if rng.u32(..3) == 0 { Motion::new(by) } else { Motion::NONE };
        Self { shape: Shape::new(parts).unwrap(), pieces, pose, motion, fills: rng.u32(..5) < 2 }
    }

    pub fn turning(self, turn: f32) -> Self {
        Self { motion: self.motion.turning(turn), ..self }
    }

    pub fn brush(&self) -> Brush<'_> {
        Brush::swept(self.shape.at(self.pose).unwrap(), self.motion)
    }

    pub fn apply(&self, terrain: &mut Terrain) -> TerrainEdit {
        if self.fills { terrain.fill(self.brush()) } else { terrain.carve(self.brush()) }.unwrap()
    }

    /// The pieces where they are at each of some times, with a hull around each.
    pub fn rings_at(&self, times: &[f64]) -> Vec<Ring> {
        let Self { pose, motion, .. } = self;
        let place = |[x, y]: [f32; 2], t: f64| {
            let (sin, cos) = (f64::from(pose.angle()) + f64::from(motion.turn()) * t).sin_cos();
            let [x, y] = [if pose.is_flipped() { -x } else { x }, y]
                .map(|at| f64::from(at) * f64::from(pose.scale()));
            let [from, by] =
                [pose.position(), motion.displacement()].map(|it| it.to_array().map(f64::from));
            along(along(from, by, t), [x * cos - y * sin, x * sin + y * cos], 1.0)
        };
        let ring = |(points, radius): &(Vec<[f32; 2]>, f32)| {
            let centers =
                times.iter().flat_map(|&t| points.iter().map(move |&point| place(point, t)));
            let circle = |center: Point| {
                let angles = (0..if *radius > 0.0 { CORNERS } else { 1 })
                    .map(|at| TAU * f64::from(at) / f64::from(CORNERS));
                angles.map(move |angle| {
                    along(center, [angle.cos(), angle.sin()], (radius * pose.scale()).into())
                })
            };
            hull(centers.flat_map(circle).collect())
        };
        self.pieces.iter().map(ring).collect()
    }
}

/// Rings with the solid on their left.
pub struct Truth {
    rings: Vec<Ring>,
    border: Vec<Ring>,
}

impl Truth {
    pub fn new(size: [u32; 2], is_solid: bool) -> Self {
        let [width, height] = size.map(f64::from);
        let border = vec![vec![[0.0; 2], [width, 0.0], [width, height], [0.0, height]]];
        Self { rings: if is_solid { border.clone() } else { Vec::new() }, border }
    }

    pub fn apply(&mut self, brush: Vec<Ring>, fills: bool) {
        let rule = if fills { OverlayRule::Union } else { OverlayRule::Difference };
        let shapes = self.rings.overlay(&brush, rule, FillRule::NonZero);
        self.rings =
            shapes.overlay(&self.border, OverlayRule::Intersect, FillRule::NonZero).concat();
    }

    pub fn edges(&self) -> Vec<[Point; 2]> {
        let edges = |ring: &Ring| {
            Vec::from_iter((0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]))
        };
        self.rings.iter().flat_map(edges).collect()
    }

    pub fn area(&self) -> f64 {
        self.edges().iter().map(|&[a, b]| cross(a, b) / 2.0).sum()
    }

    /// Points about a pixel apart, with their outward normals, where the surface is straight or has
    /// a radius of 8 or more for 4 pixels each way, and its wall and its gap are 2 pixels thick.
    pub fn smooth_points(&self) -> Vec<[Point; 2]> {
        let (edges, mut found) = (self.edges(), Vec::new());
        for ring in &self.rings {
            let edge = |at: usize| minus(ring[(at + 1) % ring.len()], ring[at % ring.len()]);
            let is_smooth = |start: usize, mut gone: f64, step: usize| {
                let mut at = start;
                while gone < 4.0 {
                    let (a, b) = (edge(at), edge(at + step));
                    // On a circle the edges are short, and each turns as much from the last.
                    let is_round =
                        cross(a, b).abs().atan2(dot(a, b)) <= 1.01 * TAU / f64::from(CORNERS);
                    if !is_round || length(a).max(length(b)) > 1.0 {
                        return false;
                    }
                    (at, gone) = (at + step, gone + length(b));
                }
                true
            };
            let mut gone = 0.0;
            for at in 0..ring.len() {
                let (run, [x, y]) = (length(edge(at)), edge(at));
                while gone < run {
                    let (point, normal) =
                        (along(ring[at], [x, y], gone / run), [y / run, -x / run]);
                    // A sliver of no thickness is as far from that point as the surface is.
                    let has_room = |side: f64| {
                        let aside = along(point, normal, side);
                        distance_to(&edges, aside) > 0.99
                            && is_inside(&edges, aside) == (side < 0.0)
                    };
                    if is_smooth(at, run - gone, 1)
                        && is_smooth(at, gone, ring.len() - 1)
                        && has_room(1.0)
                        && has_room(-1.0)
                    {
                        found.push([point, normal]);
                    }
                    gone += 1.1;
                }
                gone -= run;
            }
        }
        found
    }
}
