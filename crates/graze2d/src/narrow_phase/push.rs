//! The minimum translation vector.

use super::general::intersection::penetrates;
use super::general::penetration::{budget, escape, nearest_curve};
use super::general::shape_pair::{ShapePair, Skin};
use super::kernels::convex_push;
use super::overlap::overlap;
use super::placed::Placed;
use super::results::Push;
use crate::math::DVec2;

/// Up to this many edges a shape, the search always runs to its end.
const EXACT_EDGES: usize = 64;

/// The push for `a`, or `None` if the shapes are apart.
#[inline(never)]
pub fn push(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    convex_push::clear_push(a, b, false).unwrap_or_else(|| ordered(a, b))
}

#[inline(never)]
fn ordered(a: &Placed<'_>, b: &Placed<'_>) -> Option<Push> {
    let swap = a.follows(b);
    let (a, b) = if swap { (b, a) } else { (a, b) };
    let found = convex_push::clear_push(a, b, true).unwrap_or_else(|| general(a, b))?;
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
            ..nearest_curve(&pair, 16.0 * pair.skin()).unwrap_or(still)
        });
    }
    let edges = [a.compiled.edges, b.compiled.edges];
    let budget = if edges[0].max(edges[1]) <= EXACT_EDGES {
        usize::MAX
    } else {
        budget(edges[0] + edges[1])
    };
    let clear = pair.b.origin().length() + 1.01 * pair.size + 16.0 * pair.skin();
    let found = escape(a, b, pair.size, clear, budget).unwrap_or(still);
    // Only the width lent to parts of none stands between these shapes and a mere touch.
    Some(if found.by.length() <= 6.01 * pair.skin() {
        Push { by: DVec2::ZERO, ..found }
    } else {
        found
    })
}
