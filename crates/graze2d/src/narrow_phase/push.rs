//! The minimum translation vector (MTV), here called a push: the shortest move that takes the first
//! of two placed shapes out of the second.
//!
//! Two circles have a closed form, and two convex polygons use separating axes. Other pairs search
//! the boundary of their Minkowski difference. Shapes that only touch get a push of zero.

use super::general::intersection::penetrates;
use super::general::penetration::{budget, escape, nearest_curve};
use super::general::shape_pair::{ShapePair, Skin};
use super::kernels::Verdict;
use super::kernels::basis::Basis;
use super::kernels::convex_push::{Polygon, circles_push, polygons_push};
use super::overlap::overlap;
use super::placed::{Placed, circles_apart};
use super::results::Push;
use super::route;
use super::route::PushRoute;
use crate::math::DVec2;
use crate::math::tolerance::{OVERSHOOT, skins};
use crate::shape::Posed;

/// If neither shape has more edges than this, the search has no budget and always finds the
/// shortest push.
const EXACT_EDGES: usize = 64;

/// The kernel's push for two posed shapes, which need not be placed in `f64` first.
#[inline(always)]
pub fn posed_push<'a>(a: &Posed<'a>, b: &Posed<'a>) -> Verdict<Push> {
    let polygon = |posed: &Posed<'a>| Polygon {
        compiled: posed.shape.compiled(),
        basis: Basis::from(&posed.pose),
        at: posed.pose.position.to_f64(),
    };
    let (ours, theirs) = (a.shape.compiled(), b.shape.compiled());
    let are_whole = ours.is_plain & theirs.is_plain & a.disabled.is_empty() & b.disabled.is_empty();
    match route::push(ours.kind, theirs.kind) {
        PushRoute::ConvexPolygons if are_whole => polygons_push(&[polygon(a), polygon(b)], false),
        _ => Verdict::Undecided,
    }
}

/// The push for `a`, or `None` if the shapes are apart.
#[inline(never)]
pub fn push(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    // Putting the shapes in order costs as much as a kernel, and only ties need it.
    kernel(a, b, false).or_else(|| ordered(a, b))
}

fn kernel<'a>(a: &Placed<'a>, b: &Placed<'a>, is_ordered: bool) -> Verdict<Push> {
    let polygon = |shape: &Placed<'a>| {
        Some(Polygon { compiled: shape.compiled, basis: Basis::of(shape)?, at: shape.origin() })
    };
    match route::push(a.compiled.kind, b.compiled.kind) {
        PushRoute::Circles | PushRoute::ConvexPolygons if !a.can_meet(0, b, 0) => Verdict::Miss,
        PushRoute::ConvexPolygons => match (polygon(a), polygon(b)) {
            (Some(ours), Some(theirs)) => polygons_push(&[ours, theirs], is_ordered),
            _ => Verdict::Undecided,
        },
        _ if circles_apart(a, b) => Verdict::Miss,
        PushRoute::Circles if is_ordered => circles_push(a, b),
        _ => Verdict::Undecided,
    }
}

/// Finds the push with the shapes in their canonical order, which settles ties.
#[inline(never)]
fn ordered(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    let swap = a.sorts_after(b);
    let (a, b) = if swap { (b, a) } else { (a, b) };
    let found = kernel(a, b, true).or_else(|| general(a, b))?;
    Some(if swap { found.swapped() } else { found })
}

#[inline(never)]
fn general(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    let parts = overlap(a, b)?;
    let pair = ShapePair::new(a, b);
    let fallback =
        Push { by: DVec2::ZERO, normal: DVec2::X, point: a.origin(), parts, shortest: true };
    if !penetrates(&pair, Skin::PUSH) {
        let touch = nearest_curve(&pair, skins::CONTACT * pair.skin()).unwrap_or(fallback);
        return Some(Push { by: DVec2::ZERO, ..touch });
    }
    let edges = [a.compiled.edges, b.compiled.edges];
    let is_exact = edges[0].max(edges[1]) <= EXACT_EDGES;
    let budget = if is_exact { usize::MAX } else { budget(edges[0] + edges[1]) };
    // A move of this length surely separates the shapes.
    let farthest = pair.b.origin().length() + OVERSHOOT * pair.size + skins::CONTACT * pair.skin();
    let found = escape(a, b, pair.size, farthest, budget).unwrap_or(fallback);
    // Lines and points are given a tiny radius for the test. A push that only undoes it is a touch.
    let is_touch = found.by.length() <= skins::TOUCHING_PUSH * pair.skin();
    Some(if is_touch { Push { by: DVec2::ZERO, ..found } } else { found })
}
