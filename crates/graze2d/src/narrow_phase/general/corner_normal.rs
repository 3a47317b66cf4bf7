//! The normal of a hit at a sharp corner, which avoids ghost collisions at seams.
//!
//! Several surfaces of the Minkowski difference meet at the corner, and some may be seams inside a
//! solid. Turning each way from the direction that the mover came from, the first surface is a real
//! one. Of those two, the one most opposed to the motion gives the normal.

use super::intersection::penetrates;
use super::minkowski::{CurveKind, Obstacles, each_curve};
use super::shape_pair::{Limit, ShapePair, Skin, Wedge};
use crate::math::tolerance::{CORNER_LEAN, CORNER_REGION, CORNER_STEP, F64_ROUNDING, FLAT, skins};
use crate::math::{DVec2, Ordered};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::results::TimeOfImpact;

/// Sets the normal of a hit at a corner. The mover is at its start, and the obstacles are at rest.
#[inline]
pub fn resolve(toi: &mut TimeOfImpact, mover: &Placed<'_>, by: DVec2, obstacles: &dyn Obstacles) {
    if toi.at_corner {
        let corner = Corner { mover, moved: by * toi.t, heading: by.unit(), obstacles };
        toi.normal = corner.normal().unwrap_or(toi.normal);
    }
}

/// The `wanted` normal most opposed to `by`, of the surfaces that a mover runs into at time `t`.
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

/// The normal most opposed to `by`, of the edges that separate a mover's vertex from an obstacle's.
pub fn between_wedges([mover, obstacle]: [Wedge; 2], by: DVec2) -> Option<DVec2> {
    let edges = mover.0[..2].iter().chain(&obstacle.0[..2]).filter(|&&edge| edge != DVec2::ZERO);
    let normals = edges.flat_map(|edge| [edge.left(), -edge.left()]);
    normals
        .filter(|&normal| mover.rests_on(normal) && obstacle.rests_on(-normal))
        .reduce(|best, next| if next.dot(by) < best.dot(by) { next } else { best })
}

struct Corner<'a> {
    mover: &'a Placed<'a>,
    /// The mover's displacement from its start to the corner.
    moved: DVec2,
    /// The unit direction of the move.
    heading: DVec2,
    obstacles: &'a dyn Obstacles,
}

impl Corner<'_> {
    fn normal(&self) -> Option<DVec2> {
        // The first surface clockwise and anticlockwise: its tangent · heading, and its normal.
        let (mut first, mut scale) = ([None::<(f64, DVec2)>; 2], 0.0);
        self.each_surface(|tangent, normal, near| {
            // For a surface that faces the mover, this sign tells which way round it is reached.
            let turn = &mut first[usize::from(tangent.cross(normal) > 0.0)];
            if turn.is_none_or(|(ahead, _)| tangent.dot(self.heading) < ahead) {
                *turn = Some((tangent.dot(self.heading), normal));
            }
            scale = near.at_least(scale);
        });
        let opposed =
            |a: DVec2, b: DVec2| if b.dot(self.heading) < a.dot(self.heading) { b } else { a };
        let mut normal = first.into_iter().flatten().map(|(_, normal)| normal).reduce(opposed);

        // A mover that starts at the corner has no clear path behind it, and may have a solid
        // there. A surface is then real only if the space just off it is free.
        let stride = CORNER_STEP * scale;
        if self.moved.largest() < stride && !self.is_free(self.heading * -stride) {
            let mut real = None;
            self.each_surface(|tangent, normal, _| {
                if self.is_free((tangent + normal * CORNER_LEAN) * stride) {
                    real = Some(real.map_or(normal, |best| opposed(best, normal)));
                }
            });
            normal = real.or(normal);
        }
        normal.filter(|normal| normal.dot(self.heading) < -F64_ROUNDING)
    }

    /// Visits the mover, displaced `by` from the corner, paired with each obstacle near it.
    fn each_pair(&self, by: DVec2, mut visit: impl FnMut(&ShapePair<'_>) -> bool) {
        let (mover, moved) = (self.mover, self.moved + by);
        let aabb = mover.aabb().moved(moved).grown(CORNER_REGION * (mover.reach() + mover.travel));
        self.obstacles.each(aabb, &mut |obstacle| {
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
                for tangent in [normal.left(), -normal.left()] {
                    if normal.dot(self.heading) <= FLAT
                        && leads_from_corner(&curve.kind, tangent, near)
                    {
                        visit(tangent, normal, near);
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

/// Whether a curve passes within `near` of zero displacement, and goes on along `tangent`.
fn leads_from_corner(kind: &CurveKind, tangent: DVec2, near: f64) -> bool {
    match *kind {
        CurveKind::Line { edge, .. } => {
            edge.is_within(near, DVec2::ZERO)
                && tangent.dot(edge.a).at_least(tangent.dot(edge.b)) > near
        }
        CurveKind::Arc { center, radius, wedges } => {
            let onward = tangent * (4.0 * FLAT) - center.unit();
            radius > near
                && (center.length() - radius).abs() <= near
                && wedges.iter().all(|wedge| wedge.rests_on(onward))
        }
    }
}
