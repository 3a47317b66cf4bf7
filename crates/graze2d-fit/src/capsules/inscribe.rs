//! The widest capsule about a given axis that stays within the solid pixels: the exact distance from
//! the axis to the nearest clear pixel, found row by row. Lengths are in capsule units.

use super::capsule::{Capsule, UNITS};
use crate::{
    pixels::{Aabb, Mirrors, Point, SAMPLES, Sprite},
    rings::segments_intersect,
};

/// The largest radius, up to the capsule's own, that keeps it and its mirror images within solid
/// pixels.
pub fn inscribed_radius(sprite: &Sprite, mirrors: Mirrors, capsule: Capsule) -> i32 {
    mirrors.scaled(UNITS / SAMPLES).images().fold(capsule.radius, |radius, image| {
        clearance(sprite, Capsule { ends: capsule.ends.map(|end| image.reflect(end)), radius })
    })
}

/// The distance from a capsule's axis to the nearest clear pixel, rounded down, or its radius if
/// that is less.
fn clearance(sprite: &Sprite, capsule @ Capsule { ends: [a, b], .. }: Capsule) -> i32 {
    let (Aabb { min, max }, mut least) = (Aabb::of([a, b]), f64::from(capsule.radius));
    let middle = (min[1] + max[1]).div_euclid(2 * UNITS);
    // Rows are taken outwards from the middle, as each clear pixel found shortens the rest.
    for direction in [-1, 1] {
        for row in (0..).map(|offset| middle + direction * offset) {
            let rise = (row * UNITS - max[1]).max(min[1] - (row + 1) * UNITS).max(0);
            if f64::from(rise) >= least {
                break;
            }
            // Along a row, pixels lie ever farther from the axis to either side of this one.
            let down = f64::from(row * UNITS + UNITS / 2 - a[1]) / f64::from(b[1] - a[1]);
            let t = if a[1] == b[1] { 0.0 } else { down.clamp(0.0, 1.0) };
            let nearest = (f64::from(a[0]) + t * f64::from(b[0] - a[0])) as i32;
            let half = (least * least - f64::from(rise) * f64::from(rise)).sqrt() as i32 + 1;
            let columns = [min[0] - half, nearest, max[0] + half].map(|x| x.div_euclid(UNITS));
            sprite.effort.spend(8);
            for to in [columns[0], columns[2]] {
                if let Some(column) = sprite.mask.first_clear(row, columns[1], to) {
                    least = least.min(gap(capsule, [column * UNITS, row * UNITS]));
                    sprite.effort.spend(if a == b { 4 } else { 24 });
                }
            }
        }
    }
    least as i32
}

/// The distance from a capsule's axis to the pixel that has this top left corner.
fn gap(capsule @ Capsule { ends: [a, b], .. }: Capsule, min @ [left, top]: Point) -> f64 {
    let max @ [right, bottom] = min.map(|v| v + UNITS);
    let to_end = |end: Point| {
        let [x, y] = [0, 1].map(|i| f64::from(end[i] - end[i].clamp(min[i], max[i])));
        (x * x + y * y).sqrt()
    };
    if a == b {
        return to_end(a);
    }
    let corners = [min, max, [left, bottom], [right, top]];
    let crosses = |&diagonal: &[Point; 2]| segments_intersect([a, b], diagonal);
    if Aabb::of([a, b]).touches(Aabb { min, max }) && corners.as_chunks().0.iter().any(crosses) {
        return 0.0;
    }
    let to_corners = corners.map(|corner| capsule.axis_distance(corner.map(f64::from)));
    to_corners.into_iter().fold(to_end(a).min(to_end(b)), f64::min)
}
