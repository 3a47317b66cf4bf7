//! Shapes in general position.

use std::f64::consts::TAU;

use super::{Random, Rng};
use crate::oracle::{Kind, Outline, Point};

/// Mostly a few edges; one in a hundred is large enough to be stored as a tree.
pub fn shape(rng: &mut Rng, size: f64) -> Vec<Outline> {
    match rng.u32(..100) {
        0 => large(rng, size),
        1..65 => vec![any_part(rng, size * 0.3, size)],
        _ => (0..rng.u32(2..5)).map(|_| any_part(rng, size * 0.7, size * 0.5)).collect(),
    }
}

/// The shapes that have routines of their own.
pub fn convex(rng: &mut Rng, size: f64) -> Vec<Outline> {
    let kind = rng.pick(&[0, 0, 2, 3, 3, 4, 4]);
    vec![part(rng, kind, size * 0.3, size)]
}

/// A polygon of up to four blocks of edges, or just over: spiky, nearly round, `convex`, or a coil.
pub fn lone_ring(rng: &mut Rng, size: f64, convex: bool) -> Vec<Outline> {
    let (count, roughness) = (rng.u32(3..35), rng.pick(&[0.15, 0.5, 0.9]));
    let ring = if convex {
        // The oracle of pushes is slow with many edges.
        let count = if rng.one_in(8) { count } else { 3 + count / 3 };
        star(rng, count, size, size)
    } else if count >= 12 && rng.one_in(4) {
        let (step, inner) = (rng.between(3.0, 5.8) / f64::from(count / 2), rng.between(0.5, 0.9));
        let rim = |length| (0..count / 2).map(move |i| Point::polar(length, step * f64::from(i)));
        rim(size).chain(rim(size * inner).rev()).collect()
    } else {
        star(rng, count, size * roughness, size)
    };
    let center = if rng.bool() { Point::ZERO } else { rng.within(2.0 * size) };
    vec![polygon(rng, vec![ring], center, 0.0)]
}

/// As the fitter makes them: up to three vectors of circles, or a few islands.
pub fn compound(rng: &mut Rng, size: f64) -> Vec<Outline> {
    let (count, kinds): (_, &[u32]) = match rng.u32(..6) {
        0 | 1 => (rng.u32(2..6), &[3, 4, 5, 5, 7]),
        2 => (rng.u32(1..20), &[0, 0, 0, 1]),
        _ => (rng.pick(&[3, 8, 8, 9]), &[0]),
    };
    let one = |_| {
        let kind = rng.pick(kinds);
        part(rng, kind, size, size * 0.3)
    };
    (0..count).map(one).collect()
}

pub fn any_part(rng: &mut Rng, spread: f64, size: f64) -> Outline {
    let kind = rng.u32(..10);
    part(rng, kind, spread, size)
}

fn part(rng: &mut Rng, kind: u32, spread: f64, size: f64) -> Outline {
    let center = if rng.one_in(4) { Point::ZERO } else { rng.within(spread) };
    let radius = (size * rng.magnitude(0.01, 0.6)) as f32;
    let rounding = if rng.one_in(4) { radius * 0.5 } else { 0.0 };
    let count = rng.u32(3..9);
    let scatter =
        |rng: &mut Rng, count| (0..count).map(|_| (center + rng.within(size)).rounded()).collect();
    let rings = match kind {
        0 => {
            return Outline::new(
                Kind::Circle,
                vec![center.rounded()],
                (size * rng.between(0.2, 1.0)) as f32,
            );
        }
        1 => return Outline::new(Kind::Circle, vec![center.rounded()], rounding),
        2 => {
            return Outline::new(
                Kind::Capsule,
                scatter(rng, 2),
                if rng.one_in(4) { 0.0 } else { radius },
            );
        }
        3 => {
            let half = Point(rng.magnitude(0.03, 1.0), rng.between(0.2, 1.0)) * size;
            return Outline::new(
                Kind::Rect,
                vec![(center - half).rounded(), (center + half).rounded()],
                rounding,
            );
        }
        4 => {
            let (squash, heading) = (rng.between(0.1, 1.0), rng.direction());
            vec![
                star(rng, count, size, size)
                    .iter()
                    .map(|p| Point(p.0, p.1 * squash).times(heading))
                    .collect(),
            ]
        }
        5 | 6 => vec![star(rng, count + 2, size * 0.15, size)],
        // An outline of six or more points from 0.8 out stays clear of the disc of 0.5.
        7 => vec![
            star(rng, count.max(6), size * 0.8, size),
            star(rng, count.min(5), size * 0.25, size * 0.5),
        ],
        8 => vec![horseshoe(rng, size)],
        _ => {
            return Outline::new(
                Kind::Polyline,
                scatter(rng, count.min(5)),
                if rng.bool() { 0.0 } else { radius * 0.3 },
            );
        }
    };
    polygon(rng, rings, center, rounding)
}

fn large(rng: &mut Rng, size: f64) -> Vec<Outline> {
    let count = rng.u32(40..260);
    let roughness = rng.pick(&[0.5, 0.9, 0.98, 1.0]);
    let outline = star(rng, count, size * roughness, size);
    let rounding = if rng.one_in(4) { (size * 0.02) as f32 } else { 0.0 };
    match rng.u32(..4) {
        0 => (0..count / 6).map(|_| any_part(rng, size, size * 0.15)).collect(),
        1 => vec![Outline::new(
            Kind::Polyline,
            outline.iter().map(|p| p.rounded()).collect(),
            rounding,
        )],
        2 => {
            let hole = star(rng, count / 3, size * 0.35, size * 0.45);
            vec![polygon(rng, vec![outline, hole], Point::ZERO, rounding)]
        }
        _ => vec![polygon(rng, vec![outline], Point::ZERO, rounding)],
    }
}

/// A ring that every ray from the origin crosses once.
pub fn star(rng: &mut Rng, count: u32, near: f64, far: f64) -> Vec<Point> {
    let phase = rng.between(0.0, TAU);
    let vertex = |i| {
        let angle = phase + (f64::from(i) + rng.between(0.0, 0.45)) * TAU / f64::from(count);
        Point::polar(rng.between(near, far), angle)
    };
    (0..count).map(vertex).collect()
}

/// A bay whose mouth is narrower than its inside.
fn horseshoe(rng: &mut Rng, size: f64) -> Vec<Point> {
    let (phase, step, inner) =
        (rng.between(0.0, TAU), rng.between(0.8, 1.5), rng.between(0.5, 0.95));
    let rim = |length: f64| (0..5).map(move |i| Point::polar(length, phase + step * f64::from(i)));
    rim(size).chain(rim(size * inner).rev()).collect()
}

pub fn polygon(rng: &mut Rng, rings: Vec<Vec<Point>>, center: Point, radius: f32) -> Outline {
    let points = rings
        .iter()
        .map(|ring| untidy(rng, ring.iter().map(|&p| (center + p).rounded()).collect()))
        .collect();
    Outline { kind: Kind::Polygon, points, radius }
}

/// The same ring as someone else might write it.
pub fn untidy(rng: &mut Rng, mut ring: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    let place = rng.u32(..ring.len() as u32) as usize;
    ring.rotate_left(place);
    if rng.bool() {
        ring.reverse();
    }
    if rng.one_in(8) {
        ring.insert(place, ring[place]);
    }
    if rng.one_in(8) {
        ring.push(ring[0]);
    }
    ring
}
