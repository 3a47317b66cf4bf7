//! Round parts as straight edges: for drawing, and for scaling each axis on its own.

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
pub fn stadium(a: DVec2, b: DVec2, radius: f64, tolerance: f64) -> impl Iterator<Item = DVec2> {
    let side = if a == b { DVec2::X } else { (b - a).unit().left() };
    let caps = arc(a, radius, side, PI, tolerance).chain(arc(b, radius, -side, PI, tolerance));
    caps.chain([a + side * radius])
}

/// Calls `segment` with the part and the ends of each straight piece of the outline.
pub fn outline(
    compiled: &CompiledShape,
    frame: &Affine,
    tolerance: f64,
    mut segment: impl FnMut(usize, Vec2, Vec2),
) {
    let tolerance = tolerance.at_least(0.0);
    for (part, piece) in compiled.parts.iter().enumerate() {
        let radius = f64::from(piece.radius);
        let mut chain = |points: &mut dyn Iterator<Item = DVec2>| {
            points.reduce(|from, to| {
                if from != to {
                    segment(part, frame.point(from).to_f32(), frame.point(to).to_f32());
                }
                to
            });
        };
        for index in piece.blocks.clone() {
            let block = &compiled.blocks[index];
            for lane in 0..block.len {
                let (a, b) = (block.start(lane).to_f64(), block.end(lane).to_f64());
                if radius == 0.0 {
                    chain(&mut [a, b].into_iter());
                } else if piece.filled {
                    let before = compiled.adjacency(index, lane).before.to_f64();
                    let (was, now) = ((before - a).unit().left(), (a - b).unit().left());
                    let corner = libm::atan2(was.cross(now), was.dot(now));
                    if corner > 0.0 {
                        chain(&mut arc(a, radius, was, corner, tolerance));
                    }
                    chain(&mut [a + now * radius, b + now * radius].into_iter());
                } else if a != b || piece.is_circle() {
                    chain(&mut stadium(a, b, radius, tolerance));
                }
            }
        }
    }
}
