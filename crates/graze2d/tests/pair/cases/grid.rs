//! Shapes on whole numbers, where edges and vertices coincide.

use super::free::untidy;
use super::{Random, Rng};
use crate::oracle::whole::{Whole, is_polygon};
use crate::oracle::{Kind, Outline};

pub fn floats(point: Whole) -> [f32; 2] {
    point.map(|x| x as f32)
}

pub fn point(rng: &mut Rng, range: i64) -> Whole {
    [rng.i64(-range..=range), rng.i64(-range..=range)]
}

pub fn points(rng: &mut Rng, count: u32, range: i64) -> Vec<Whole> {
    (0..count).map(|_| point(rng, range)).collect()
}

fn outline(kind: Kind, points: &[Whole], radius: i64) -> Outline {
    Outline::new(kind, points.iter().copied().map(floats).collect(), radius as f32)
}

pub fn polygon(rng: &mut Rng, rings: &[Vec<Whole>], radius: i64) -> Outline {
    let points =
        rings.iter().map(|ring| untidy(rng, ring.iter().copied().map(floats).collect())).collect();
    Outline { kind: Kind::Polygon, points, radius: radius as f32 }
}

pub fn shape(rng: &mut Rng) -> Vec<Outline> {
    match rng.u32(..200) {
        0 => pixels(rng, 12),
        1..30 => pixels(rng, 4),
        30..60 => tiles(rng),
        60..160 => vec![part(rng, 3)],
        _ => (0..rng.u32(2..4)).map(|_| part(rng, 3)).collect(),
    }
}

/// Any part with coordinates up to about `range`.
pub fn part(rng: &mut Rng, range: i64) -> Outline {
    let radius = rng.i64(0..=range * 2 / 3);
    let rounding = if rng.one_in(6) { radius } else { 0 };
    match rng.u32(..10) {
        0 | 1 => outline(Kind::Circle, &points(rng, 1, range / 2), radius),
        2 => outline(Kind::Capsule, &points(rng, 2, range), radius),
        3 => outline(Kind::Polyline, &points(rng, 3, range), rounding),
        4..7 => {
            let min = [rng.i64(-range..=0), rng.i64(-range..=0)];
            outline(Kind::Rect, &[min, min.map(|x| x + rng.i64(1..=range + 1))], rounding)
        }
        _ if range > 8 => {
            let [p, q] = [point(rng, range), point(rng, range)];
            let corners =
                vec![[-range, p[1].min(range - 1)], [range, q[1].min(range - 1)], [p[0], range]];
            polygon(rng, &[corners], rounding)
        }
        _ => {
            let count = rng.u32(3..7);
            let framed = count == 3 && rng.bool();
            let frame = vec![[-range, -range], [range, -range], [range, range], [-range, range]];
            loop {
                let ring = points(rng, count, range);
                let rings = if framed { vec![frame.clone(), ring] } else { vec![ring] };
                if is_polygon(&rings) {
                    return polygon(rng, &rings, rounding);
                }
            }
        }
    }
}

/// Squares and slopes side by side: seams, slots and exact fits.
fn tiles(rng: &mut Rng) -> Vec<Outline> {
    let side = rng.i64(1..=2);
    let mut parts = Vec::new();
    for cell in (0..9).filter(|&cell| cell == 1 || rng.bool()).collect::<Vec<i64>>() {
        let [x, y] = [(cell % 3 - 1) * side, (cell / 3 - 1) * side];
        let mut corners = vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
        parts.push(if rng.one_in(5) {
            corners.remove(rng.u32(..4) as usize);
            polygon(rng, &[corners], 0)
        } else {
            outline(Kind::Rect, &[corners[0], corners[2]], 0)
        });
    }
    parts
}

/// The outline of a random blot of pixels: holes, collinear points and rings that touch.
fn pixels(rng: &mut Rng, side: i64) -> Vec<Outline> {
    const STEPS: [Whole; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
    let add = |p: Whole, q: Whole| [p[0] + q[0], p[1] + q[1]];
    let mut solid = vec![[0, 0]];
    for _ in 0..side * side * side / 2 {
        let next = add(rng.pick(&solid), rng.pick(&STEPS));
        if next.iter().all(|x| (-side / 2..side / 2).contains(x)) && !solid.contains(&next) {
            solid.push(next);
        }
    }
    let mut borders = Vec::new();
    for &pixel in &solid {
        for (heading, corner) in [[0, 0], [1, 0], [1, 1], [0, 1]].into_iter().enumerate() {
            if !solid.contains(&add(pixel, STEPS[(heading + 3) % 4])) {
                borders.push((add(pixel, corner), heading));
            }
        }
    }
    borders.sort_unstable();
    // At a pinch, one way of turning makes a ring touch itself, and the other makes two rings touch.
    let turns = rng.pick(&[[1, 0, 3], [3, 0, 1]]);
    let (zoom, mut unused, mut rings) = (rng.i64(1..=2), borders.clone(), Vec::new());
    while let Some(mut border) = unused.first().copied() {
        let mut ring = Vec::new();
        while let Ok(place) = unused.binary_search(&border) {
            let (corner, heading) = unused.remove(place);
            ring.push(corner.map(|x| x * zoom));
            let onward = turns.map(|turn| (add(corner, STEPS[heading]), (heading + turn) % 4));
            border =
                onward.into_iter().find(|next| borders.contains(next)).expect("borders form rings");
        }
        rings.push(ring);
    }
    vec![polygon(rng, &rings, 0)]
}
