//! A terrain's outline as one shape, which has no seams.

use crate::oracle::is_inside;
use graze2d::{Part, Shape, Vec2};
use std::collections::HashMap;

/// The polygons that an outline's edges make.
pub fn joined(edges: &[[Vec2; 2]]) -> Shape {
    let key = |point: Vec2| point.to_array().map(f32::to_bits);
    let mut next: HashMap<_, _> = edges.iter().map(|&[a, b]| (key(a), b)).collect();
    let ring = |&[start, _]: &[Vec2; 2]| {
        Vec::from_iter(std::iter::successors(next.remove(&key(start)), |&at| next.remove(&key(at))))
    };
    let sides = |ring: &[Vec2]| {
        Vec::from_iter((0..ring.len()).map(|at| {
            [ring[at], ring[(at + 1) % ring.len()]].map(|end| end.to_array().map(f64::from))
        }))
    };
    let area =
        |ring: &[Vec2]| sides(ring).iter().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum::<f64>();
    let rings = edges.iter().map(ring).filter(|ring| !ring.is_empty());
    let (mut outlines, mut holes): (Vec<_>, Vec<_>) = rings.partition(|ring| area(ring) > 0.0);
    outlines.sort_by(|a, b| area(a).total_cmp(&area(b)));
    let part = |outline: &Vec<Vec2>| {
        let inside = holes.extract_if(.., |hole| is_inside(&sides(outline), sides(hole)[0][0]));
        inside.fold(Part::polygon(outline.clone()), Part::with_hole)
    };
    Shape::new(outlines.iter().map(part)).unwrap()
}
