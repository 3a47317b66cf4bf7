//! Dispatch for the overlap kernels: takes two parts and their route, and runs the kernel that the
//! route names. The verdict is undecided if the route has no kernel here.

use super::capsules::capsules_overlap;
use super::circle_part::circle_overlap;
use super::operand::Operand;
use super::outlines::outlines_overlap;
use super::small_polygons::polygons_overlap;
use super::verdict::Verdict;
use crate::math::tolerance::{CLEARLY_APART, MIN_DIVISOR};
use crate::math::{Ordered, Pose, Vec2};
use crate::narrow_phase::placed::Placed;
use crate::narrow_phase::route;
use crate::narrow_phase::route::OverlapRoute;
use crate::shape::{CompiledShape, ShapeKind};

/// Whether two shapes overlap; undecided unless each is one part. `apart` is the first shape's
/// position minus the second's, and the positions in the poses are ignored.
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
    run(route, &first, &second, apart, 0.0)
}

/// Whether two shapes are surely more than `gap` apart; false unless each is one part. The other
/// arguments are those of [`whole_overlap`].
#[inline(always)]
pub fn wholes_apart([a, b]: [&CompiledShape; 2], poses: [&Pose; 2], apart: Vec2, gap: f32) -> bool {
    let (Some(mut first), Some(second)) =
        (Operand::whole(a, poses[0]), Operand::whole(b, poses[1]))
    else {
        return false;
    };
    // The first part is rounded by the gap, which the kernel for small polygons cannot take.
    first.radius += gap * first.basis.inverse_scale();
    let route = match route::overlap(a.parts[0].kind, b.parts[0].kind) {
        OverlapRoute::SmallPolygons | OverlapRoute::UprightBoxes => OverlapRoute::Outlines,
        route => route,
    };
    run(route, &first, &second, apart, gap) == Verdict::Miss
}

/// Whether two parts of any shapes overlap, whatever their layers.
pub fn part_overlap(a: &Placed<'_>, b: &Placed<'_>, [i, j]: [usize; 2]) -> Verdict {
    let (Some(first), Some(second)) = (Operand::part(a, i), Operand::part(b, j)) else {
        return Verdict::Undecided;
    };
    let route = route::overlap(a.compiled.parts[i].kind, b.compiled.parts[j].kind);
    run(route, &first, &second, (a.origin() - b.origin()).to_f32(), 0.0)
}

/// `growth` is how far the operands' radii take them past their shapes' reaches.
#[inline(always)]
fn run(route: OverlapRoute, a: &Operand<'_>, b: &Operand<'_>, apart: Vec2, growth: f32) -> Verdict {
    let size = a.reach() + b.reach() + growth;
    match route {
        OverlapRoute::FirstCircle => circle_against(a, b, apart, size),
        OverlapRoute::SecondCircle => circle_against(b, a, -apart, size),
        OverlapRoute::Capsules => capsules_overlap(a, b, apart, size),
        OverlapRoute::SmallPolygons | OverlapRoute::Outlines => {
            // Each shape's inner and outer circles, about its position, settle many pairs.
            let inner = a.shape.inner_radius * a.basis.scale + b.shape.inner_radius * b.basis.scale;
            let have_inner = a.shape.inner_radius.at_most(b.shape.inner_radius) > 0.0;
            if have_inner && apart.dot(apart) < inner * inner {
                Verdict::Hit(())
            } else if apart.dot(apart) > size * size * CLEARLY_APART + MIN_DIVISOR {
                Verdict::Miss
            } else if route == OverlapRoute::SmallPolygons {
                polygons_overlap(&[a.into(), b.into()], apart, size)
            } else {
                outlines_overlap(a, b, apart, size)
            }
        }
        // The caller runs the kernels of these routes, which are not for one pair of parts in
        // `f32`.
        OverlapRoute::UprightBoxes
        | OverlapRoute::Compounds
        | OverlapRoute::CircleCompounds
        | OverlapRoute::PartTrees => Verdict::Undecided,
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
