//! Tessellation: turns the arcs of round parts into chords, for debug drawing and for stretching.
//!
//! Chords stay within a given tolerance of the true curve, up to a limit of 4,096 for a circle.

use super::compiled::CompiledShape;
use crate::math::{Affine, DVec2, Ordered, Vec2, sqrt};
use core::f64::consts::{PI, TAU};

/// The points of an arc from the unit vector `from` through `angle`, both ends included, close
/// enough that the chords stay within `tolerance` of it. A full circle has at most 4,096 chords.
fn arc(
    center: DVec2,
    radius: f64,
    from: DVec2,
    angle: f64,
    tolerance: f64,
) -> impl Iterator<Item = DVec2> {
    // A chord over the angle a leaves a gap of at most r a² / 8.
    let step = sqrt(8.0 * tolerance / radius).at_least(TAU / 4095.0).at_most(PI / 3.0);
    let chords = (angle / step) as u32 + 1;
    let turn = move |index: u32| DVec2::polar(angle * f64::from(index) / f64::from(chords));
    (0..=chords).map(move |index| center + from.turned(turn(index)) * radius)
}

/// The outline of a capsule, ending where it starts.
pub fn capsule(a: DVec2, b: DVec2, radius: f64, tolerance: f64) -> impl Iterator<Item = DVec2> {
    let side = if a == b { DVec2::X } else { (b - a).unit().left() };
    let caps = arc(a, radius, side, PI, tolerance).chain(arc(b, radius, -side, PI, tolerance));
    caps.chain([a + side * radius])
}

/// Calls `segment` with the part's index and the two ends of each line of the outline, mapped by
/// `frame`. `tolerance` is in the shape's own units.
pub fn outline(
    compiled: &CompiledShape,
    frame: &Affine,
    tolerance: f64,
    mut segment: impl FnMut(usize, Vec2, Vec2),
) {
    let tolerance = tolerance.at_least(0.0);
    for (index, part) in compiled.parts.iter().enumerate() {
        let radius = f64::from(part.radius);
        let mut chain = |points: &mut dyn Iterator<Item = DVec2>| {
            points.reduce(|from, to| {
                if from != to {
                    segment(index, frame.point(from).to_f32(), frame.point(to).to_f32());
                }
                to
            });
        };
        for (block_index, block) in part.blocks.clone().zip(compiled.blocks_of(part)) {
            for lane in 0..block.len {
                let (a, b) = (block.start(lane).to_f64(), block.end(lane).to_f64());
                if radius == 0.0 {
                    chain(&mut [a, b].into_iter());
                } else if part.filled {
                    let before = compiled.adjacency(block_index, lane).before.to_f64();
                    let (last_normal, normal) = ((before - a).unit().left(), (a - b).unit().left());
                    let corner = libm::atan2(last_normal.cross(normal), last_normal.dot(normal));
                    if corner > 0.0 {
                        chain(&mut arc(a, radius, last_normal, corner, tolerance));
                    }
                    chain(&mut [a + normal * radius, b + normal * radius].into_iter());
                } else if a != b || part.is_circle() {
                    chain(&mut capsule(a, b, radius, tolerance));
                }
            }
        }
    }
}
