//! The minimum translation vector.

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

/// Up to this many edges a shape, the search always runs to its end.
const EXACT_EDGES: usize = 64;

/// The kernel's push for two posed shapes, which need not be placed in `f64` first.
#[inline(always)]
pub fn posed_push<'a>(a: &Posed<'a>, b: &Posed<'a>) -> Verdict<Push> {
    let polygon = |posed: &Posed<'a>| Polygon {
        compiled: posed.shape.compiled(),
        frame: Basis::from(&posed.pose),
        at: posed.pose.position.to_f64(),
    };
    let (ours, theirs) = (a.shape.compiled(), b.shape.compiled());
    let are_whole = ours.is_plain & theirs.is_plain & a.off.is_empty() & b.off.is_empty();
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

#[inline]
fn kernel<'a>(a: &Placed<'a>, b: &Placed<'a>, is_ordered: bool) -> Verdict<Push> {
    let polygon = |shape: &Placed<'a>| {
        Some(Polygon { compiled: shape.compiled, frame: Basis::of(shape)?, at: shape.origin() })
    };
    match route::push(a.compiled.kind, b.compiled.kind) {
        PushRoute::Circles | PushRoute::ConvexPolygons if !a.meets(0, b, 0) => Verdict::Miss,
        PushRoute::ConvexPolygons => match (polygon(a), polygon(b)) {
            (Some(ours), Some(theirs)) => polygons_push(&[ours, theirs], is_ordered),
            _ => Verdict::Undecided,
        },
        _ if circles_apart(a, b) => Verdict::Miss,
        PushRoute::Circles if is_ordered => circles_push(a, b),
        _ => Verdict::Undecided,
    }
}

#[inline(never)]
fn ordered(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    let swap = a.sorts_after(b);
    let (a, b) = if swap { (b, a) } else { (a, b) };
    let found = kernel(a, b, true).or_else(|| general(a, b))?;
    let Push { by, normal, point, parts: [i, j], shortest } = found;
    Some(if swap {
        Push { by: -by, normal: -normal, point: point - by, parts: [j, i], shortest }
    } else {
        found
    })
}

#[inline(never)]
fn general(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    let parts = overlap(a, b)?;
    let pair = ShapePair::new(a, b);
    let still =
        Push { by: DVec2::ZERO, normal: DVec2::X, point: a.origin(), parts, shortest: true };
    if !penetrates(&pair, Skin::PUSH) {
        return Some(Push {
            by: DVec2::ZERO,
            ..nearest_curve(&pair, skins::CONTACT * pair.skin()).unwrap_or(still)
        });
    }
    let edges = [a.compiled.edges, b.compiled.edges];
    let budget = if edges[0].max(edges[1]) <= EXACT_EDGES {
        usize::MAX
    } else {
        budget(edges[0] + edges[1])
    };
    let clear = pair.b.origin().length() + OVERSHOOT * pair.size + skins::CONTACT * pair.skin();
    let found = escape(a, b, pair.size, clear, budget).unwrap_or(still);
    // Only the width lent to parts of none stands between these shapes and a mere touch.
    Some(if found.by.length() <= skins::TOUCHING_PUSH * pair.skin() {
        Push { by: DVec2::ZERO, ..found }
    } else {
        found
    })
}
