//! Shapes that are stored as trees.

use std::f64::consts::TAU;

use super::free::{any_part, polygon, star};
use super::{Random, Rng};
use crate::oracle::{Kind, Outline, Point};

/// A long outline or line, a polygon of many holes, a few detailed islands, or very many parts.
pub fn shape(rng: &mut Rng, size: f64) -> Vec<Outline> {
    let edges = if rng.one_in(40) { rng.u32(520..600) } else { rng.u32(33..100) };
    let rounding = if rng.one_in(5) { (size * 0.02) as f32 } else { 0.0 };
    let center = if rng.bool() { Point::ZERO } else { rng.within(size) };
    let rough = |rng: &mut Rng, edges| {
        let near = rng.pick(&[0.5, 0.9, 0.98]);
        vec![star(rng, edges, near, 1.0)]
    };
    let filled = |rng: &mut Rng, rings: Vec<Vec<Point>>, size: f64, center| {
        let scaled = |ring: &Vec<Point>| ring.iter().map(|&point| point * size).collect();
        polygon(rng, rings.iter().map(scaled).collect(), center, rounding)
    };
    let rings = match rng.u32(..16) {
        0 => return (0..rng.u32(17..140)).map(|_| any_part(rng, size, size * 0.1)).collect(),
        1 | 2 => {
            let line = spiral(rng, 2 * edges)[0][..edges as usize].to_vec();
            let points = line.iter().map(|&point| (center + point * size).rounded()).collect();
            return vec![Outline::new(Kind::Polyline, points, rounding)];
        }
        3..6 => {
            let island = |_| {
                let edges = rng.pick(&[5, 20, 45, 60]);
                let (rings, center) = (rough(rng, edges), rng.within(size));
                filled(rng, rings, size * 0.5, center)
            };
            return (0..3).map(island).collect();
        }
        6..8 => spiral(rng, edges),
        8..10 => sieve(rng, edges),
        _ => rough(rng, edges),
    };
    vec![filled(rng, rings, size, center)]
}

/// A band that winds outwards to the unit circle, as one ring of about this many edges.
pub fn spiral(rng: &mut Rng, edges: u32) -> Vec<Vec<Point>> {
    let (half, phase) = (edges / 2, rng.between(0.0, TAU));
    let turns = rng.between(0.5, (f64::from(half) / 12.0).sqrt());
    let side = |lift: f64| {
        (0..half).map(move |step| {
            let gone = turns * f64::from(step) / f64::from(half);
            Point::polar((gone + lift) / (turns + 1.0), phase + TAU * gone)
        })
    };
    vec![side(1.0).chain(side(0.6).rev()).collect()]
}

/// A square within the unit circle and a grid of holes, of about this many edges in all.
pub fn sieve(rng: &mut Rng, edges: u32) -> Vec<Vec<Point>> {
    let side = rng.u32(1..=(edges / 5).isqrt());
    let (cell, each) = (1.4 / f64::from(side), edges / (side * side));
    let hole = |index: u32| {
        let [x, y] = [index % side, index / side].map(|at| (f64::from(at) + 0.5) * cell - 0.7);
        star(rng, each, 0.3 * cell, 0.45 * cell).iter().map(|&point| point + Point(x, y)).collect()
    };
    let square = vec![Point(-0.7, -0.7), Point(0.7, -0.7), Point(0.7, 0.7), Point(-0.7, 0.7)];
    [square].into_iter().chain((0..side * side).map(hole)).collect()
}
