//! Round parts as straight edges: for drawing, and for scaling each axis on its own.

use super::compiled::Mesh;
use crate::math::{Affine, Ordered, Vec2, Wide, sqrt};
use core::f64::consts::{PI, TAU};

/// The points of an arc from the unit vector `from` through `angle`, both ends included, close
/// enough that the chords stay within `tolerance` of it. A full circle has at most 4,096 chords.
fn arc(
    center: Wide,
    radius: f64,
    from: Wide,
    angle: f64,
    tolerance: f64,
) -> impl Iterator<Item = Wide> {
    // A chord over the angle a leaves a gap of at most r a² / 8.
    let step = sqrt(8.0 * tolerance / radius).at_least(TAU / 4095.0).at_most(PI / 3.0);
    let chords = (angle / step) as u32 + 1;
    let turn = move |index: u32| Wide::polar(angle * f64::from(index) / f64::from(chords));
    (0..=chords).map(move |index| center + from.turned(turn(index)) * radius)
}

/// The outline of a capsule, ending where it starts.
pub fn stadium(a: Wide, b: Wide, radius: f64, tolerance: f64) -> impl Iterator<Item = Wide> {
    let side = if a == b { Wide::X } else { (b - a).unit().left() };
    let caps = arc(a, radius, side, PI, tolerance).chain(arc(b, radius, -side, PI, tolerance));
    caps.chain([a + side * radius])
}

/// Calls `segment` with the part and the ends of each straight piece of the outline.
pub fn outline(
    mesh: &Mesh,
    frame: &Affine,
    tolerance: f64,
    mut segment: impl FnMut(usize, Vec2, Vec2),
) {
    let tolerance = tolerance.at_least(0.0);
    for (part, piece) in mesh.pieces.iter().enumerate() {
        let radius = f64::from(piece.radius);
        let mut chain = |points: &mut dyn Iterator<Item = Wide>| {
            points.reduce(|from, to| {
                if from != to {
                    segment(part, frame.point(from).narrow(), frame.point(to).narrow());
                }
                to
            });
        };
        for index in piece.blocks.clone() {
            let block = &mesh.blocks[index];
            for lane in 0..block.len {
                let (a, b) = (block.start(lane).wide(), block.end(lane).wide());
                if radius == 0.0 {
                    chain(&mut [a, b].into_iter());
                } else if piece.filled {
                    let before = mesh.joint(index, lane).before.wide();
                    let (was, now) = ((before - a).unit().left(), (a - b).unit().left());
                    let corner = libm::atan2(was.cross(now), was.dot(now));
                    if corner > 0.0 {
                        chain(&mut arc(a, radius, was, corner, tolerance));
                    }
                    chain(&mut [a + now * radius, b + now * radius].into_iter());
                } else if a != b || piece.is_disc {
                    chain(&mut stadium(a, b, radius, tolerance));
                }
            }
        }
    }
}
