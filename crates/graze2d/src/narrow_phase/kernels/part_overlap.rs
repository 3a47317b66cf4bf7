//! Runs the overlap kernel that a route names, on two parts.

use super::capsules::capsules;
use super::circle_part::circle_overlap;
use super::operand::Operand;
use super::small_polygons::rings;
use super::verdict::Verdict;
use crate::math::tolerance::{CLEARLY_APART, MIN_DIVISOR};
use crate::math::{Ordered, Pose, Vec2};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::route;
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::{CompiledShape, ShapeKind};

/// Whether two whole shapes overlap, if each is one part. `apart` is the first one's position less
/// the second's, and stands in for the positions in the poses.
#[inline(always)]
pub fn whole_overlap(
    route: OverlapRoute,
    [a, b]: [&CompiledShape; 2],
    poses: [&Pose; 2],
    apart: Vec2,
) -> Verdict {
    let (Some(first), Some(second)) = (Operand::whole(a, poses[0]), Operand::whole(b, poses[1]))
    else {
        return Verdict::Undecided;
    };
    if !(a.is_plain | b.is_plain) && !a.parts[0].interacts(&b.parts[0]) {
        return Verdict::Miss;
    }
    run(route, &first, &second, apart)
}

/// Whether two parts of any shapes overlap, whatever their layers.
pub fn part_overlap(a: &Placed<'_>, b: &Placed<'_>, [i, j]: [usize; 2]) -> Verdict {
    let (Some(first), Some(second)) = (Operand::part(a, i), Operand::part(b, j)) else {
        return Verdict::Undecided;
    };
    let route = route::overlap(a.compiled.parts[i].kind, b.compiled.parts[j].kind);
    run(route, &first, &second, (a.origin() - b.origin()).to_f32())
}

#[inline(always)]
fn run(route: OverlapRoute, a: &Operand<'_>, b: &Operand<'_>, apart: Vec2) -> Verdict {
    let size = a.reach() + b.reach();
    match route {
        OverlapRoute::FirstCircle => circle_against(a, b, apart, size),
        OverlapRoute::SecondCircle => circle_against(b, a, -apart, size),
        OverlapRoute::Capsules => capsules(a, b, apart, size),
        OverlapRoute::SmallPolygons | OverlapRoute::General => {
            // The circles inside and around the shapes, about their positions, settle many pairs.
            let inner = a.shape.inner_radius * a.basis.scale + b.shape.inner_radius * b.basis.scale;
            if a.shape.inner_radius.at_most(b.shape.inner_radius) > 0.0
                && apart.dot(apart) < inner * inner
            {
                Verdict::Hit(())
            } else if apart.dot(apart) > size * size * CLEARLY_APART + MIN_DIVISOR {
                Verdict::Miss
            } else if route == OverlapRoute::SmallPolygons {
                rings(&[a.into(), b.into()], apart, size)
            } else {
                Verdict::Undecided
            }
        }
        _ => Verdict::Undecided,
    }
}

#[inline(always)]
fn circle_against(circle: &Operand<'_>, part: &Operand<'_>, apart: Vec2, size: f32) -> Verdict {
    let offset = match circle.shape.kind {
        ShapeKind::CenteredCircle => apart,
        _ => apart + circle.basis.vector(circle.center()),
    };
    circle_overlap(offset, circle.radius * circle.basis.scale, part, size)
}
