//! The normal of a hit at a sharp corner.
//!
//! Several surfaces meet there, and some may be seams. Turning each way from the direction that
//! the mover came from, the first surface is a real one; the normal is that of the two which is
//! most opposed to the motion.

use super::cast::Strike;
use super::curve::{Obstacles, Track, each_curve};
use super::pair::{Limit, Pair, Skin, Wedge};
use super::placed::Placed;
use crate::math::{Ordered, Wide};

/// Gives a cornered strike its normal. The mover is at its start, and the obstacles are at rest.
#[inline]
pub fn settle(strike: &mut Strike, mover: &Placed<'_>, by: Wide, obstacles: &dyn Obstacles) {
    if strike.cornered {
        strike.normal =
            adjoining(mover, by * strike.t, by.unit(), obstacles).unwrap_or(strike.normal);
    }
}

fn adjoining(
    mover: &Placed<'_>,
    moved: Wide,
    heading: Wide,
    obstacles: &dyn Obstacles,
) -> Option<Wide> {
    // For each way of turning: how far ahead the first surface leads, and its normal.
    let mut first: [Option<(f64, Wide)>; 2] = [None; 2];
    let region = mover.bounds().moved(moved).grown(1e-4 * (mover.reach() + mover.travel));
    obstacles.each(region, &mut |obstacle| {
        let mut pair = Pair::new(mover, obstacle);
        pair.a = pair.a.moved(moved);
        let near = 8.0 * pair.skin();
        each_curve(&pair, Skin::Exact, &Limit::new(near * near), drop, |curve| {
            let normal = curve.normal(Wide::ZERO);
            if normal.dot(heading) > Wedge::FLAT {
                return;
            }
            for way in [normal.left(), -normal.left()] {
                // A surface that faces the mover keeps it on the same hand all along its way.
                let turn = &mut first[usize::from(way.cross(normal) > 0.0)];
                if turn.is_none_or(|(ahead, _)| way.dot(heading) < ahead)
                    && leads(&curve.track, way, near)
                {
                    *turn = Some((way.dot(heading), normal));
                }
            }
        });
        true
    });
    let normals = first.into_iter().flatten().map(|(_, normal)| normal);
    let opposed = normals.reduce(|a, b| if b.dot(heading) < a.dot(heading) { b } else { a });
    opposed.filter(|normal| normal.dot(heading) < -1e-9)
}

/// Whether a curve passes within `near` of no displacement, and goes on along its tangent `way`.
fn leads(track: &Track, way: Wide, near: f64) -> bool {
    match *track {
        Track::Line { edge, .. } => {
            edge.is_within(near, Wide::ZERO) && way.dot(edge.a).at_least(way.dot(edge.b)) > near
        }
        Track::Arc { center, radius, wedges } => {
            let onward = way * (4.0 * Wedge::FLAT) - center.unit();
            radius > near
                && (center.length() - radius).abs() <= near
                && wedges.iter().all(|wedge| wedge.rests_on(onward))
        }
    }
}
