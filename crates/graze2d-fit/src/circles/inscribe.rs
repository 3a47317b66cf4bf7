//! The largest inscribed circle about a given centre: the exact distance to the nearest clear
//! pixel, found from the row prefix sums. Lengths are in circle units.

use super::UNITS;
use crate::pixels::{Mirrors, Point, SAMPLES, Sprite};

/// The largest radius, up to `limit`, that keeps a circle and its mirror images within solid
/// pixels.
pub fn inscribed_radius(sprite: &Sprite, mirrors: Mirrors, center: Point, limit: i32) -> i32 {
    let images = mirrors.scaled(UNITS / SAMPLES).images();
    images.fold(limit, |limit, image| clearance(sprite, image.reflect(center), limit))
}

/// The distance from a point to the nearest clear pixel, rounded down, or `limit` if that is less.
fn clearance(sprite: &Sprite, [x, y]: Point, limit: i32) -> i32 {
    let gap =
        |at: i32, pixel: i32| i64::from((pixel * UNITS - at).max(at - (pixel + 1) * UNITS).max(0));
    let [column, middle] = [x, y].map(|v| v.div_euclid(UNITS));
    let mut square = i64::from(limit).pow(2);
    // Rows are taken outwards from the centre, as each clear pixel found shortens the rest.
    for offset in 0.. {
        let rises = [middle - offset, middle + offset + 1].map(|row| (row, gap(y, row).pow(2)));
        if rises.iter().all(|&(_, rise)| rise >= square) {
            break;
        }
        sprite.effort.spend(12);
        for (row, rise) in rises {
            if rise >= square {
                continue;
            }
            let half = ((square - rise) as f64).sqrt() as i32;
            let left = (x - half - 1).div_euclid(UNITS);
            let right = (x + half).div_euclid(UNITS) + 1;
            let sums = sprite.sums.row(row);
            if sums.solid_pixels(left, right) < right - left {
                // The nearest clear pixel on each side, by bisecting the length of the solid run.
                for side in [-1, 1] {
                    let (mut solid, mut mixed) = (0, right - left + 1);
                    while mixed - solid > 1 {
                        let run = (solid + mixed) / 2;
                        let first = if side < 0 { column + 1 - run } else { column };
                        if sums.solid_pixels(first, first + run) == run {
                            solid = run;
                        } else {
                            mixed = run;
                        }
                        sprite.effort.spend(4);
                    }
                    square = square.min(rise + gap(x, column + side * solid).pow(2));
                }
            }
        }
    }
    square.isqrt() as i32
}
