//! The overlap query: two placed shapes in, the pairs of their parts that share a point out.
//!
//! Bounding circles or BVHs pick the pairs of parts. An `f32` kernel decides the clear cases and
//! the general edge test decides the near ones, so the answer does not depend on the kernel.

use super::general::intersection::{point_of_both, witness};
use super::general::shape_pair::{Limit, ShapePair, Skin};
use super::general::tree_walk::Region;
use super::kernels::{CompoundPair, UprightBox, Verdict, part_overlap, whole_overlap};
use super::placed::{Placed, circles_apart};
use super::results::rank;
use super::route;
use super::route::OverlapRoute;
use crate::math::DVec2;
use crate::shape::Posed;

/// [`overlap`] for two posed shapes. The kernels decide most pairs straight from the poses.
#[inline(always)]
pub fn posed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    let shapes = [a.shape.compiled(), b.shape.compiled()];
    let apart = a.pose.position - b.pose.position;
    let verdict = match route::overlap(shapes[0].kind_at(&a.pose), shapes[1].kind_at(&b.pose)) {
        _ if !(a.disabled.is_empty() & b.disabled.is_empty()) => Verdict::Undecided,
        OverlapRoute::UprightBoxes => return upright_overlap(&a.into(), &b.into()),
        route => whole_overlap(route, shapes, [&a.pose, &b.pose], apart),
    };
    if verdict == Verdict::Undecided {
        return placed_overlap(a, b);
    }
    (verdict != Verdict::Miss).then_some([0, 0])
}

/// The slow path of [`posed_overlap`]. It takes the poses by value, so that the fast path can keep
/// them in registers.
#[inline(never)]
fn placed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    overlap(&a.into(), &b.into())
}

/// The lowest pair of parts that overlap.
#[inline]
pub fn overlap(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    match route::overlap(a.kind(), b.kind()) {
        OverlapRoute::UprightBoxes => upright_overlap(a, b),
        OverlapRoute::Compounds | OverlapRoute::CircleCompounds => {
            match CompoundPair::at_rest(a, b) {
                Some(compounds) => lowest_of_compounds(a, b, &compounds),
                None => lowest_by_trees(a, b),
            }
        }
        _ if circles_apart(a, b) => None,
        OverlapRoute::PartTrees => lowest_by_trees(a, b),
        _ => (a.can_meet(0, b, 0) && parts_overlap(a, b, [0, 0])).then_some([0, 0]),
    }
}

#[inline(always)]
fn upright_overlap(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    let is_hit = UprightBox::of(a)?.overlaps(a.origin() - b.origin(), &UprightBox::of(b)?);
    (is_hit & a.can_meet(0, b, 0)).then_some([0, 0])
}

#[inline]
fn lowest_of_compounds(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &CompoundPair<'_>,
) -> Option<[usize; 2]> {
    let swapped = a.sorts_after(b);
    let mut best = None;
    let rank = |[i, j]: [usize; 2]| rank(if swapped { [j, i] } else { [i, j] });
    compounds.each_block(|mut pairs| {
        while pairs.near != 0 {
            let bit = pairs.lowest(swapped);
            let parts = pairs.at(bit);
            if best.is_some_and(|best| rank(best) < rank(parts)) {
                break;
            }
            pairs.near &= !(1 << bit);
            if near_parts_overlap(a, b, compounds, parts) {
                best = Some(parts);
                break;
            }
        }
    });
    best
}

/// Whether two parts whose bounding circles are near can meet, and do overlap.
#[inline(always)]
fn near_parts_overlap(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &CompoundPair<'_>,
    parts: [usize; 2],
) -> bool {
    a.can_meet(parts[0], b, parts[1])
        && (compounds.surely_overlap(parts) || parts_overlap(a, b, parts))
}

/// The lowest pair of parts that overlap, found by walking both shapes' BVHs.
fn lowest_by_trees(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    if a.sorts_after(b) {
        return lowest_by_trees(b, a).map(|[b, a]| [a, b]);
    }
    let mut best = None;
    near_parts(a, b, |parts| {
        if best.is_none_or(|best| rank(parts) < rank(best)) && parts_overlap(a, b, parts) {
            best = Some(parts);
        }
    });
    best
}

/// Visits every pair of parts that overlap, in no set order.
pub fn each_overlap(a: &Placed<'_>, b: &Placed<'_>, mut visit: impl FnMut([usize; 2])) {
    if a.compiled.parts.len() == 1 && b.compiled.parts.len() == 1 {
        return overlap(a, b).into_iter().for_each(visit);
    }
    if let Some(compounds) = CompoundPair::at_rest(a, b) {
        return compounds.each_pair(|parts| {
            if near_parts_overlap(a, b, &compounds, parts) {
                visit(parts);
            }
        });
    }
    near_parts(a, b, |parts| {
        if parts_overlap(a, b, parts) {
            visit(parts);
        }
    });
}

/// Visits the pairs of parts that can meet and whose AABBs overlap.
fn near_parts(a: &Placed<'_>, b: &Placed<'_>, mut visit: impl FnMut([usize; 2])) {
    let pair = ShapePair::new(a, b);
    let region = Some(Region::along(DVec2::ZERO, 0.0));
    pair.parts_in(region, Skin::Exact, pair.gap(), &Limit::new(0.0), |a, b| {
        visit([a.index, b.index])
    });
}

/// Whether two parts overlap. A kernel decides the clear cases, and `f64` the near ones.
#[inline]
fn parts_overlap(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> bool {
    part_overlap(a, b, parts).or_else(|| point_within(a, b, parts, 0.0).map(drop)).is_some()
}

/// A world point that the two parts share, if they overlap. A kernel rounds differently, so parts
/// that it finds to touch may be up to a skin apart here.
pub fn common_point(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> Option<DVec2> {
    if let (Some(ours), Some(theirs)) = (a.circle_radius(), b.circle_radius()) {
        let apart = b.origin() - a.origin();
        return Some(a.origin() + point_of_both(DVec2::ZERO, ours, apart, theirs));
    }
    if let (Some(ours), Some(theirs)) = (a.part_circle(parts[0]), b.part_circle(parts[1])) {
        let (from, first, to, second) =
            if a.sorts_after(b) { (b, theirs, a, ours) } else { (a, ours, b, theirs) };
        let center = second.center + (to.origin() - from.origin());
        let point = point_of_both(first.center, first.radius, center, second.radius);
        return Some(from.origin() + point);
    }
    point_within(a, b, parts, 0.0).or_else(|| point_within(a, b, parts, 1.0))
}

/// A world point that the parts share once one is made thicker by the given number of `skins`.
#[inline(never)]
fn point_within(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2], skins: f64) -> Option<DVec2> {
    if a.sorts_after(b) {
        return point_within(b, a, [parts[1], parts[0]], skins);
    }
    let pair = ShapePair::new(a, b);
    let [mut a, b] = pair.part_views(parts, Skin::Exact);
    a.radius += skins * pair.skin();
    witness(&a, &b, &mut 0).map(|witness| pair.origin + witness.point(&a, &b))
}
