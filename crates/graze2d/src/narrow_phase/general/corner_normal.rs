//! The normal of a hit at a sharp corner.
//!
//! Several surfaces meet there, and some may be seams. Turning each way from the direction that
//! the mover came from, the first surface is a real one; the normal is that of the two which is
//! most opposed to the motion.

use super::intersection::penetrates;
use super::minkowski::{CurveKind, Obstacles, each_curve};
use super::shape_pair::{Limit, ShapePair, Skin, Wedge};
use crate::math::tolerance::{CORNER_LEAN, CORNER_REGION, F64_ROUNDING, FLAT, skins};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::TimeOfImpact;

/// Gives a cornered strike its normal. The mover is at its start, and the obstacles are at rest.
#[inline]
pub fn resolve(toi: &mut TimeOfImpact, mover: &Placed<'_>, by: DVec2, obstacles: &dyn Obstacles) {
    if toi.at_corner {
        let corner = Corner { mover, moved: by * toi.t, heading: by.unit(), obstacles };
        toi.normal = corner.normal().unwrap_or(toi.normal);
    }
}

/// Of the surfaces that a mover moves into at a corner, the most opposed that is `wanted`.
pub fn surface(
    mover: &Placed<'_>,
    by: DVec2,
    t: f64,
    solid: &Placed<'_>,
    wanted: impl Fn(DVec2) -> bool,
) -> Option<DVec2> {
    let (heading, mut best) = (by.unit(), None::<DVec2>);
    Corner { mover, moved: by * t, heading, obstacles: solid }.each_surface(|_, normal, _| {
        if wanted(normal) && normal.dot(heading) < best.map_or(-FLAT, |best| best.dot(heading)) {
            best = Some(normal);
        }
    });
    best
}

/// Of the sides that part a mover's vertex from an obstacle's, the normal most opposed to `by`.
pub fn between_wedges([mover, obstacle]: [Wedge; 2], by: DVec2) -> Option<DVec2> {
    let sides = mover.0[..2].iter().chain(&obstacle.0[..2]).filter(|&&way| way != DVec2::ZERO);
    let normals = sides.flat_map(|way| [way.left(), -way.left()]);
    normals
        .filter(|&normal| mover.rests_on(normal) && obstacle.rests_on(-normal))
        .reduce(|best, next| if next.dot(by) < best.dot(by) { next } else { best })
}

struct Corner<'a> {
    mover: &'a Placed<'a>,
    moved: DVec2,
    heading: DVec2,
    obstacles: &'a dyn Obstacles,
}

impl Corner<'_> {
    fn normal(&self) -> Option<DVec2> {
        // For each way of turning: how far ahead the first surface leads, and its normal.
        let (mut first, mut scale) = ([None::<(f64, DVec2)>; 2], 0.0);
        self.each_surface(|way, normal, near| {
            // A surface that faces the mover keeps it on the same hand all along its way.
            let turn = &mut first[usize::from(way.cross(normal) > 0.0)];
            if turn.is_none_or(|(ahead, _)| way.dot(self.heading) < ahead) {
                *turn = Some((way.dot(self.heading), normal));
            }
            scale = near.at_least(scale);
        });
        let opposed =
            |a: DVec2, b: DVec2| if b.dot(self.heading) < a.dot(self.heading) { b } else { a };
        let mut normal = first.into_iter().flatten().map(|(_, normal)| normal).reduce(opposed);

        // A mover that starts here came from nowhere, and may have a solid behind it too.
        let stride = 64.0 * scale;
        if self.moved.largest() < stride && !self.is_free(self.heading * -stride) {
            let mut real = None;
            self.each_surface(|way, normal, _| {
                if self.is_free((way + normal * CORNER_LEAN) * stride) {
                    real = Some(real.map_or(normal, |best| opposed(best, normal)));
                }
            });
            normal = real.or(normal);
        }
        normal.filter(|normal| normal.dot(self.heading) < -F64_ROUNDING)
    }

    /// Visits the mover, displaced `by` so much from the corner, with each obstacle near it.
    fn each_pair(&self, by: DVec2, mut visit: impl FnMut(&ShapePair<'_>) -> bool) {
        let (mover, moved) = (self.mover, self.moved + by);
        let region =
            mover.bounds().moved(moved).grown(CORNER_REGION * (mover.reach() + mover.travel));
        self.obstacles.each(region, &mut |obstacle| {
            let pair = ShapePair::new(mover, obstacle);
            visit(&ShapePair { a: pair.a.moved(moved), ..pair })
        });
    }

    /// Visits the tangent and the normal of each surface that leads from the corner and does not
    /// face away, with the distance that counts as at the corner.
    fn each_surface(&self, mut visit: impl FnMut(DVec2, DVec2, f64)) {
        self.each_pair(DVec2::ZERO, |pair| {
            let near = skins::SAME_PLACE * pair.skin();
            each_curve(pair, Skin::Exact, &Limit::new(near * near), drop, |curve| {
                let normal = curve.normal(DVec2::ZERO);
                for way in [normal.left(), -normal.left()] {
                    if normal.dot(self.heading) <= FLAT && leads(&curve.track, way, near) {
                        visit(way, normal, near);
                    }
                }
            });
            true
        });
    }

    fn is_free(&self, by: DVec2) -> bool {
        let mut free = true;
        self.each_pair(by, |pair| {
            free &= !penetrates(pair, Skin::BLOCK);
            free
        });
        free
    }
}

/// Whether a curve passes within `near` of no displacement, and goes on along its tangent `way`.
fn leads(track: &CurveKind, way: DVec2, near: f64) -> bool {
    match *track {
        CurveKind::Line { edge, .. } => {
            edge.is_within(near, DVec2::ZERO) && way.dot(edge.a).at_least(way.dot(edge.b)) > near
        }
        CurveKind::Arc { center, radius, wedges } => {
            let onward = way * (4.0 * FLAT) - center.unit();
            radius > near
                && (center.length() - radius).abs() <= near
                && wedges.iter().all(|wedge| wedge.rests_on(onward))
        }
    }
}
