//! The first time at which two moving shapes overlap.

use super::general::shape_pair::{Limit, PartView, ShapePair, Skin};
use super::general::vertex_cast::{each_vertex_hit, entry, impact_of};
use super::general::{corner_normal, turning_sweep};
use super::kernels::{CompoundPair, cast_edges, cast_primitives};
use super::overlap::{common_point, overlap};
use super::placed::{DMotion, Placed};
use super::results::{TimeOfImpact, tied_with};
use crate::math::DVec2;
use crate::shape::ShapeKind;

/// Finds the routine for the two shapes and their motions.
pub fn sweep(
    a: &Placed<'_>,
    move_a: DMotion,
    b: &Placed<'_>,
    move_b: DMotion,
) -> Option<TimeOfImpact> {
    if let Some(radius) = a.circle_radius().filter(|_| cast_primitives::suits(a, b, move_b)) {
        return cast_primitives::cast(a, radius, move_a.by, b, move_b);
    }
    if let Some(radius) = b.circle_radius().filter(|_| cast_primitives::suits(b, a, move_a)) {
        return cast_primitives::cast(b, radius, move_b.by, a, move_a).map(TimeOfImpact::swapped);
    }
    let quick = match (a.compiled.kind, b.compiled.kind) {
        (ShapeKind::Circle, _) if move_b.turn == 0.0 => {
            cast_edges::cast(a, move_a.by, b, move_b.by)
        }
        (_, ShapeKind::Circle) if move_a.turn == 0.0 => {
            cast_edges::cast(b, move_b.by, a, move_a.by)
                .map(|found| found.map(TimeOfImpact::swapped))
        }
        _ => None,
    };
    if let Some(found) = quick {
        return found;
    }

    general(a, move_a, b, move_b)
}

#[inline(never)]
pub fn general(
    a: &Placed<'_>,
    move_a: DMotion,
    b: &Placed<'_>,
    move_b: DMotion,
) -> Option<TimeOfImpact> {
    if a.follows(b) {
        return general(b, move_b, a, move_a).map(TimeOfImpact::swapped);
    }
    if let Some(parts) = overlap(a, b) {
        return Some(TimeOfImpact::at_start(
            common_point(a, b, parts).unwrap_or(a.origin()),
            parts,
        ));
    }
    // Turning leaves a centred circle as it is.
    let [move_a, move_b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| {
        if shape.compiled.kind == ShapeKind::Circle { DMotion::straight(motion.by) } else { motion }
    });
    let by = move_a.by - move_b.by;
    let [a, b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| Placed {
        travel: motion.by.length() + motion.turn.abs() * shape.reach(),
        ..*shape
    });
    let (pair, compounds) = (ShapePair::new(&a, &b), CompoundPair::moving(&a, move_a, &b, move_b));
    if move_a.turn != 0.0 || move_b.turn != 0.0 {
        let mut may_meet = compounds.is_none();
        compounds.inspect(|compounds| compounds.each_block(|pairs| may_meet |= pairs.near != 0));
        return may_meet.then(|| turning_sweep::first_impact(&pair, move_a, move_b))?;
    }
    if by == DVec2::ZERO {
        return None;
    }

    let (limit, mut best) = (Limit::new(1.0), None);
    let mut sweep_parts = |a: &PartView<'_>, b: &PartView<'_>| {
        each_vertex_hit(a, b, by, &limit, |landing, of_first| {
            let toi = impact_of(&pair, [a, b], by, &landing, of_first, 1e3 * a.slop);
            limit.set(tied_with(toi.or_earlier(best).t));
            best = Some(toi.or_earlier(best));
        });
    };
    match compounds {
        Some(compounds) => compounds.each_pair(|parts| {
            if a.meets(parts[0], &b, parts[1]) {
                let [a, b] = pair.sides(parts, Skin::Exact);
                sweep_parts(&a, &b);
            }
        }),
        None => pair.parts(Skin::Exact, entry(&pair, by), &limit, sweep_parts),
    }
    let mut toi = best?;
    corner_normal::settle(&mut toi, &a, by, &b);
    Some(TimeOfImpact { point: toi.point + move_b.by * toi.t, ..toi })
}
