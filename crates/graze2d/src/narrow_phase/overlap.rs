//! Whether two shapes share a point.

use super::general::intersection::{point_of_both, witness};
use super::general::shape_pair::{Limit, ShapePair, Skin};
use super::kernels;
use super::kernels::CompoundPair;
use super::placed::{Placed, circles_apart};
use super::results::rank;
use crate::math::DVec2;
use crate::shape::Posed;

/// [`overlap`] for two posed shapes, which can mostly do without `f64`.
#[inline(always)]
pub fn posed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    let apart = a.pose.position - b.pose.position;
    match kernels::quick_overlap(a.shape.compiled(), &a.pose, apart, b.shape.compiled(), &b.pose) {
        Some(hit) if a.off.is_empty() & b.off.is_empty() => hit.then_some([0, 0]),
        _ => placed_overlap(a, b),
    }
}

/// It takes copies, so that a caller's quick path can keep the poses in registers.
#[inline(never)]
fn placed_overlap(a: Posed<'_>, b: Posed<'_>) -> Option<[usize; 2]> {
    overlap(&a.into(), &b.into())
}

/// The lowest pair of parts that overlap.
#[inline]
pub fn overlap(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    if let Some(compounds) = CompoundPair::at_rest(a, b) {
        return lowest_of_compounds(a, b, &compounds);
    }
    if let (Some(first), Some(second)) = (a.upright_box(), b.upright_box()) {
        let hit = first.overlaps(a.origin() - b.origin(), &second) && a.meets(0, b, 0);
        return hit.then_some([0, 0]);
    }
    if circles_apart(a, b) {
        None
    } else if a.compiled.parts.len() == 1 && b.compiled.parts.len() == 1 {
        (a.meets(0, b, 0) && parts_overlap(a, b, [0, 0])).then_some([0, 0])
    } else {
        lowest_parts(a, b)
    }
}

#[inline]
fn lowest_of_compounds(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &CompoundPair<'_>,
) -> Option<[usize; 2]> {
    let (mut best, swapped) = (None::<[usize; 2]>, a.follows(b));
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

/// For two parts whose circles are near.
#[inline(always)]
fn near_parts_overlap(
    a: &Placed<'_>,
    b: &Placed<'_>,
    compounds: &CompoundPair<'_>,
    parts: [usize; 2],
) -> bool {
    a.meets(parts[0], b, parts[1])
        && (compounds.surely_overlap(parts) || parts_overlap(a, b, parts))
}

/// For shapes of very many parts, by their trees.
fn lowest_parts(a: &Placed<'_>, b: &Placed<'_>) -> Option<[usize; 2]> {
    if a.follows(b) {
        return lowest_parts(b, a).map(|[b, a]| [a, b]);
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

fn near_parts(a: &Placed<'_>, b: &Placed<'_>, mut visit: impl FnMut([usize; 2])) {
    let pair = ShapePair::new(a, b);
    pair.parts(Skin::Exact, pair.gap(), &Limit::new(0.0), |a, b| visit([a.part, b.part]));
}

/// Vector code decides the clear cases, and `f64` the near ones.
#[inline]
fn parts_overlap(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> bool {
    kernels::clear_overlap(a, b, parts).unwrap_or_else(|| point_within(a, b, parts, 0.0).is_some())
}

/// A world point that the two parts share, if they overlap. A fast routine rounds differently, so
/// parts that it finds to touch may be up to a skin apart here.
pub fn common_point(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2]) -> Option<DVec2> {
    if let (Some(ours), Some(theirs)) = (a.circle_radius(), b.circle_radius()) {
        return Some(
            a.origin() + point_of_both(DVec2::ZERO, ours, b.origin() - a.origin(), theirs),
        );
    }
    if let (Some(ours), Some(theirs)) = (a.disc(parts[0]), b.disc(parts[1])) {
        let [(from, (center, radius)), (to, (other_center, other_radius))] =
            if a.follows(b) { [(b, theirs), (a, ours)] } else { [(a, ours), (b, theirs)] };
        let other_center = other_center + (to.origin() - from.origin());
        return Some(from.origin() + point_of_both(center, radius, other_center, other_radius));
    }
    point_within(a, b, parts, 0.0).or_else(|| point_within(a, b, parts, 1.0))
}

/// A world point of one part that is within so many `skins` of the other.
#[inline(never)]
fn point_within(a: &Placed<'_>, b: &Placed<'_>, parts: [usize; 2], skins: f64) -> Option<DVec2> {
    if a.follows(b) {
        return point_within(b, a, [parts[1], parts[0]], skins);
    }
    let pair = ShapePair::new(a, b);
    let [mut a, b] = pair.sides(parts, Skin::Exact);
    a.radius += skins * pair.skin();
    witness(&a, &b, &mut 0).map(|witness| pair.origin + witness.point(&a, &b))
}
