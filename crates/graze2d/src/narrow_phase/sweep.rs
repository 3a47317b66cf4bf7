//! The shape cast, or continuous collision detection: the time of impact, from 0 to 1, at which two
//! placed shapes with given motions first overlap.
//!
//! A centred circle or a ray runs a kernel, whatever it is cast at. Other straight moves cast each
//! shape's vertices against the other's edges, and other turns use conservative advancement.
//! No speed tunnels.

use super::general::shape_pair::{Limit, PartView, ShapePair, Skin};
use super::general::tree_walk::Region;
use super::general::vertex_cast::{each_vertex_hit, entry_time, impact_of};
use super::general::{corner_normal, turning_sweep};
use super::kernels::{CircleCast, CompoundPair, UprightBox, Verdict, cast_edges};
use super::overlap::{common_point, overlap};
use super::placed::{DMotion, Placed};
use super::results::{TimeOfImpact, tied_with};
use super::route;
use super::route::SweepRoute;
use crate::math::DVec2;
use crate::math::tolerance::SHARP_SLOPS;
use crate::shape::ShapeKind;

/// Runs the kernel that the route names, if any, and otherwise the general routine.
#[inline]
pub fn sweep(
    a: &Placed<'_>,
    move_a: DMotion,
    b: &Placed<'_>,
    move_b: DMotion,
) -> Option<TimeOfImpact> {
    let verdict = match (a.circle_radius(), b.circle_radius()) {
        (Some(radius), _) => sweep_circle(a, radius, move_a.by, b, move_b),
        (_, Some(radius)) => {
            sweep_circle(b, radius, move_b.by, a, move_a).map(TimeOfImpact::swapped)
        }
        _ => Verdict::Undecided,
    };
    verdict.or_else(|| general(a, move_a, b, move_b))
}

fn sweep_circle(
    circle: &Placed<'_>,
    radius: f64,
    by: DVec2,
    target: &Placed<'_>,
    motion: DMotion,
) -> Verdict<TimeOfImpact> {
    let cast = CircleCast { at: circle.origin(), by, radius };
    match route::sweep(circle.reach() == 0.0, target, motion.turn != 0.0) {
        SweepRoute::Circles => {
            cast.against_circles(target, motion, |part| circle.can_meet(0, target, part)).into()
        }
        SweepRoute::RayBox => {
            let solid = UprightBox::of(target).filter(|_| circle.can_meet(0, target, 0));
            solid.and_then(|solid| cast.against_box(target.origin(), &solid, motion.by)).into()
        }
        SweepRoute::Edges => cast_edges::cast(cast, circle, target, motion),
        SweepRoute::General => Verdict::Undecided,
    }
}

#[inline(never)]
fn general(
    a: &Placed<'_>,
    move_a: DMotion,
    b: &Placed<'_>,
    move_b: DMotion,
) -> Option<TimeOfImpact> {
    if a.sorts_after(b) {
        return general(b, move_b, a, move_a).map(TimeOfImpact::swapped);
    }
    if let Some(parts) = overlap(a, b) {
        let point = common_point(a, b, parts).unwrap_or(a.origin());
        return Some(TimeOfImpact::at_start(point, parts));
    }
    // Turning leaves a centred circle as it is.
    let [move_a, move_b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| {
        let is_circle = shape.compiled.kind == ShapeKind::CenteredCircle;
        if is_circle { DMotion::straight(motion.by) } else { motion }
    });
    let by = move_a.by - move_b.by;
    let [a, b] = [(a, move_a), (b, move_b)].map(|(shape, motion)| Placed {
        travel: motion.by.length() + motion.turn.abs() * shape.reach(),
        ..*shape
    });
    let pair = ShapePair::new(&a, &b);
    let compounds = CompoundPair::moving(&a, move_a, &b, move_b);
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
        each_vertex_hit(a, b, by, &limit, |hit, of_first| {
            let toi = impact_of(&pair, [a, b], by, &hit, of_first, SHARP_SLOPS * a.slop);
            let first = toi.or_earlier(best);
            limit.set(tied_with(first.t));
            best = Some(first);
        });
    };
    match compounds {
        Some(compounds) => compounds.each_pair(|parts| {
            if a.can_meet(parts[0], &b, parts[1]) {
                let [a, b] = pair.part_views(parts, Skin::Exact);
                sweep_parts(&a, &b);
            }
        }),
        None => pair.parts_in(
            Some(Region::along(by, 0.0)),
            Skin::Exact,
            entry_time(&pair, by),
            &limit,
            sweep_parts,
        ),
    }
    let mut toi = best?;
    corner_normal::resolve(&mut toi, &a, by, &b);
    Some(TimeOfImpact { point: toi.point + move_b.by * toi.t, ..toi })
}
